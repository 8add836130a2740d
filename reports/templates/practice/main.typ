<% set first = evidence.values()|first %>
<% set sizes = first.data.sizes %>
<% set middle = (sizes|length - 1) // 2 %>
== Which rule at which sample size <practice-rules>

*Aim.* Shapiro's results are limits, and a user has one batch of a given size. We ask how many errors each rule makes at that size, and how much a prior helps or harms.

*Design.* For each model we draw samples of size << sizes|series >>, and give every rule the same ones. The smallest size has << first.data.replicates[0]|counted("sample") >> and the largest << first.data.replicates[-1] >>. The _good_ prior is a beta density that peaks at the true $theta$. The _bad_ prior peaks one half away from it. Each is worth << settings.prior_weight|sig(3) >> labelled observations. The rules are:

- the _exact_ Bayes rule, with those priors and the uniform one;
- its _expansion_ at the MLE (section 5, with the corrected $gamma_2$), and the same after two _Newton_ steps from a moment estimate (section 6);
- the _plug-in_ rule (section 7), at the MLE and at the moment estimate, which here uses the share of values with $y > 1$;
- the _limit_ at the MLE, which gives to $g$ the $n t_0 (hat(theta))$ values with the largest ratios.

On average no rule can beat the one that knows $theta$. A rule's _regret_ is its error rate minus that rule's.

<% call derivation("Regret without the labels") %>
Given the sample, value $i$ comes from $g$ with probability $p_i = Psi(y_i, theta)$. The better label for it is wrong with probability $min(p_i, 1 - p_i)$, and the other label costs $abs(2 p_i - 1)$ more. So a sample's regret is
$ 1/n sum_(i in D) abs(2 p_i - 1), $
where $D$ holds the values that the rule labels differently from the rule that knows $theta$. This has the same mean as a count of the extra errors, and less noise. Adding the error rate with $theta$ known,
$ theta tilde(G)(k) + (1 - theta)(1 - tilde(H)(k)), $
gives the rule's own error rate.
<% endcall %>

<% call figure("regret", alt="One panel for each model shows the regret of five rules against the sample size, on logarithmic axes.") %>
The cost of not knowing $theta$.
<% if reproduced("practice.good_prior", "practice.rates_converge") %>The Bayes and plug-in rules differ on small batches, and hardly at all on large ones.<% endif %>
Bars are 99.9% Monte Carlo intervals. The vertical scale is linear below 0.01.
<% endcall %>

<% set hurt = [] %><% set unhurt = [] %>
<% for name, e in evidence.items() %>
<% if e.measurements["small.bad"].low > 0 %><% set _ = hurt.append(name) %><% elif e.measurements["small.bad"].high < 0 %><% set _ = unhurt.append(name) %><% endif %>
<% endfor %>
<% if reproduced("practice.good_prior") %>At $n = << sizes[0] >>$ the Bayes rule with the good prior makes fewer errors than the plug-in rule. <% endif %><% if hurt %>With the bad prior and $n = << sizes[0] >>$ it makes more errors than the plug-in rule in << hurt|length|counted("model") >> (<< hurt|series >>). <% endif %><% if unhurt %>Even the bad prior beats the plug-in rule in << unhurt|length|counted("model") >> (<< unhurt|series >>). <% endif %><% if reproduced("practice.rates_converge") %>By $n = << sizes[-1] >>$ the two rules' error rates agree under all three priors. <% endif %>These comparisons hold at the stated $theta$ and priors. They do not show that either rule is better in general.

<< claim_list(["practice.good_prior", "practice.bad_prior", "practice.bad_prior.counterexample", "practice.rates_converge", "practice.labels_agree", "practice.known_rate"]) >>

<% for name, e in evidence.items() %>
<% set caption %>Every rule in the model "<< name >>", where the error rate with $theta$ known is << e.data.known_rate|percent >>. Add that to a regret to get the error rate at any size. The last column counts the undefined samples at the three sizes.<% endset %>
<% call(row) table("rules-" ~ loop.index, ["Rule", "Error rate, $n = " ~ sizes[0] ~ "$", "Regret, $n = " ~ sizes[0] ~ "$", "Regret, $n = " ~ sizes[middle] ~ "$", "Regret, $n = " ~ sizes[-1] ~ "$", "Undefined"], caption) %>
<% for rule in e.data.rules.values() %>
<< row(rule.name, rule.rate[0]|percent, rule.regret[0]|percent, rule.regret[middle]|percent, rule.regret[-1]|percent, [rule.regret[0], rule.regret[middle], rule.regret[-1]]|map(attribute="undefined")|join(" / ")) >>
<% endfor %>
<% endcall %>
<% endfor %>

=== Where the approximations are undefined <practice-undefined>

The paper's approximations assume an estimate of $theta$ inside $(0, 1)$, and a correction $gamma_2 \/ n$ small enough to leave an increasing probability. A sample that breaks either assumption is counted as undefined, and still scored as a user would meet it: an estimate outside $(0, 1)$ is brought back to the interval, and an expansion that fails gives way to the plug-in rule. The exact rule is defined for every sample.

<% call figure("undefined", alt="One panel for each of four approximate rules shows the share of samples where it is undefined against the sample size, with a line for each model.") %>
The share of samples on which each approximation is undefined. At $n = << sizes[0] >>$ the MLE is 0 or 1 in << first.data.rules["plugin.mle"].undefined[0]|percent >> of the samples of the model "<< evidence|first >>". Bars are 99.9% Monte Carlo intervals.
<% endcall %>

<% include "practice/usable.typ" %>

<% set data = (evidence.values()|first).data %>
<% set without = [] %>
<% for name, e in evidence.items() if not e.data.limits %><% set _ = without.append("“" ~ name ~ "”") %><% endfor %>
<% set starts = evidence.values()|selectattr("data.limits")|map(attribute="data.limits.uniform.usable_from")|list %>
== How large a sample the limits need <practice-usable>

Theorem 3, corrected, says that $t_n$ is about normal with mean $t_0$ and variance $V \/ n$, whatever the prior, where $V = B + A^2 \/ I + 2 A Delta \/ I$. For a discrete ratio with no atom at the cut, $V = B$. On the same samples we compare that with the exact rule's actual $t_n$. We call the limit _usable_ at a size if, there and at every larger size tried, the root mean square of $t_n - t_0$ is within << (100 * data.spread_margin)|fixed(0) >>% of $sqrt(V \/ n)$, and the limit's 95% interval holds $t_n$ in at least << (100 * data.least_coverage)|fixed(0) >>% of samples. The whole Monte Carlo interval must meet each bound, so the answer errs towards a larger size. It speaks of spread and coverage only: at a small $n$ the few values that $t_n$ can take are still far from a normal curve.
<% if without %>There is no such limit in << without|series >>.<% endif %>

<% call figure("usable", alt="One panel for each model shows the actual spread of the Bayes rule's proportion divided by the limiting one, against the sample size, for three priors.") %>
The root mean square of $t_n - t_0$, divided by its limiting value. The grey band is the margin.
<% if starts and none not in starts %>With a uniform prior, the limit is usable from $n = << starts|max >>$ in every model shown.<% else %>With a uniform prior, this run finds no size from which the limit is usable in every model shown.<% endif %>
Bars are 99.9% Monte Carlo intervals.
<% endcall %>

<% if without|length < evidence|length %>
<% set caption %>The smallest size tried from which the normal limit is usable, if any, and how often its 95% interval holds $t_n$ at the smallest and largest sizes.<% endset %>
<% call(row) table("usable-from", ["Model", "Prior", "Usable from $n$", "Coverage, $n = " ~ data.sizes[0] ~ "$", "Coverage, $n = " ~ data.sizes[-1] ~ "$"], caption, left=2) %>
<% for name, e in evidence.items() %>
<% for prior, fit in e.data.limits.items() %>
<< row(name if loop.first else "", prior, fit.usable_from or "none", fit.coverage[0]|percent, fit.coverage[-1]|percent) >>
<% endfor %>
<% endfor %>
<% endcall %>
<% endif %>

<< claim_list(["practice.limit_usable"]) >>

= How we judge a claim <method>

We turned each statement that a computation can test into a _claim_: a quantity to measure, the
value that the statement gives it, and a margin. The claims are kept in a ledger, apart from the
code that measures them. Where we believe that a paper is wrong, its statement and our correction
are two claims, judged by the same standard.

== Verdicts <verdicts>

A simulated quantity comes with a 99.9% Monte Carlo interval, and the verdict depends on where
the whole interval lies.

- A claim is #badge("reproduced") when the interval lies within the margin.
- It is #badge("refuted") when the interval lies outside the margin.
- It is #badge("inconclusive") otherwise, so too few replicates can never pass a claim.
- It is #badge("not run") when this run lacks the study, a model or a setting that it needs.

An exact quantity is an interval of no width, and a printed number is reproduced when ours rounds
to it. A claim about several models or cases must hold in each, and we quote the worst. A margin must
allow for the bias of a finite sample, yet exclude the rival formula. Its reason stands beside a
main claim, and a minor claim points to a note (M1, M2, …) in an appendix.

A limit theorem can be examined only at finite sample sizes, so a verdict on one states its $n$
and is evidence, not proof. We read a rate of convergence as the slope of a line fitted on
logarithmic axes, and "with probability tending to one" as a high probability at the largest $n$.
We judge normality by a bound on the Kolmogorov distance, never by a test that fails to reject.

In the text, "$plus.minus$" gives one Monte Carlo standard error, and that error decides how many
digits are printed. It is "?" where the replicates are too few to estimate it, and such a value
has no bar in a figure.
Intervals for proportions are exact, those for medians and Kolmogorov
distances are distribution-free, and the rest use the central limit theorem.

== We judge a transcription <transcription>

We worked from machine transcriptions of scanned copies, which have visibly lost some superscripts
and transposes. "As printed" in this report means as those transcriptions have it. Where a loss
was plain from the context, we restored it and count no error.

<% if refuted("shapiro.theorem3", "shapiro.theorem3.remark", "shapiro.eq4.2") -%>
The sign in Shapiro's (4.2) is very unlikely to be a slip of transcription: the same sign accounts
for the variance in Theorem 3 and for the different formula in the remark after it.
<% endif -%>
For an error in a single coefficient or table cell, such as a lost factor in Shapiro's $gamma_2$ or
a last digit in Sorum and Buehler's Table 1, we cannot tell who made it. The exponent $2 i nu$ in
Shapiro's Proposition 1 is probably $2^i nu$ with its superscript lost. A missing condition is
less likely to be the transcription's, as long as the sentence around it is whole. Anyone who cites
an error from this report should first look at the original page.

== Steps inside the proofs <shapiro-proofs>

The proofs state some bounds and limits that can be checked directly. Those that involve no sample are checked on a grid of $w$ and $theta$. One is the display after Lemma 2, which turns $Psi(w, hat(theta)) <= 1 slash 2$ into
$ (1 - theta) hat(theta) (w - k) + k (hat(theta) - theta) <= 0. $

<< claim_list(["shapiro.lemma1.domination", "shapiro.lemma2.moments", "shapiro.lemma2.bound", "shapiro.lemma2.event", "shapiro.lemma4.correction", "shapiro.lemma4.normality"]) >>

<% if refuted("shapiro.lemma4.bracket") and refuted("shapiro.theorem5.bound") %>Two other steps need repair, and neither repair changes a result.<% else %>We test two other steps both as printed and in a repaired form.<% endif %> The proof of Lemma 4 traps the expansion between $gamma_0 - 1 slash n$ and $gamma_0 + 1 slash n$, which needs $|gamma_2| <= 1$ at the cut. The proof has only shown that $gamma_2$ is bounded, and the argument goes through with any constant above $|gamma_2|$ at the cut in place of 1. We test the step with the corrected $gamma_2$.

The proof of Theorem 5(i) bounds the change in $gamma_0$ between two estimates. With $D(theta) = theta w + 1 - theta$, that change is exactly
$ (w |hat(theta) - hat(theta)^*|) / (D(hat(theta)) D(hat(theta)^*)). $
The printed bound omits the factor $w$, and takes the denominator at the largest ratio in the range, where the smallest is needed. Both slips alter only a bounded factor, so the order of the bound stands. Either could be the transcription's.

<< claim_list(["shapiro.lemma4.bracket", "shapiro.lemma4.bracket.corrected", "shapiro.theorem5.bound", "shapiro.theorem5.bound.corrected"]) >>

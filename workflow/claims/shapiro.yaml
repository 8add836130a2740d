# Shapiro's statements that are judged on samples from the config's models, in the paper's order.
study: shapiro
claims:
  # Section 3: the limit of the rule
  - id: shapiro.lemma1
    place: Lemma 1
    statement: The posterior probability that θ is within 0.05 of its true value tends to 1.
    measurement: mass_near
    models: &all [separated, exponential, spread, atom]
    quantity: mean probability
    test: at_least
    printed: 0.95
    reason: &likely A probability that tends to 1 must reach 0.95 at the largest n.
    expected: reproduced
  - id: shapiro.lemma1.domination
    place: After Lemma 1, and the proof of Lemma 3
    statement: Near the true θ, the first five derivatives of log f are within their bounds G₁ to G₅.
    measurement: domination
    models: *all
    quantity: greatest ratio to the bound
    test: at_most
    printed: 1
    reason: &ratio This is the greatest ratio of the two sides on a grid, so it needs no margin.
    expected: reproduced
  - id: shapiro.theorem2
    place: Theorem 2
    statement: The share tₙ that the Bayes rule gives to g tends to t₀.
    measurement: limit.exact
    models: &regular [separated, exponential, spread]
    quantity: mean share
    test: within
    margin: 0.01
    reason: &limit >-
      The bias is of order 1/n, well inside this margin, and the natural rival, θ itself, is at
      least three margins away in each model.
    expected: reproduced
  - id: shapiro.theorem2.concentration
    place: Theorem 2
    statement: The distance from tₙ to t₀ falls to zero in single samples, and not only on average.
    measurement: rate.exact
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -0.25
    reason: &vanishes >-
      An error that does not vanish has a log-log slope of 0, and one of order 1/√n has −0.5. The
      threshold is halfway.
    expected: reproduced
  - id: shapiro.theorem2.uniform
    place: Theorem 2
    statement: The greatest distance over t between φₙ(t) and its limit falls to zero.
    measurement: rate.uniform
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -0.25
    reason: *vanishes
    expected: reproduced
  - id: shapiro.theorem2.degenerate
    place: After Theorem 2
    statement: With all of the prior's mass at the true θ, tₙ has the same limit t₀.
    measurement: limit.degenerate
    models: *regular
    quantity: mean share
    test: within
    margin: 0.01
    reason: *limit
    expected: reproduced
  - id: shapiro.theorem2.atom
    place: Condition A6
    statement: >-
      Theorem 2 needs A6. With an atom at the cut, half of all samples give the whole atom to g,
      and the rest give none of it.
    measurement: atom.jumps
    models: [atom]
    quantity: share of samples
    test: within
    printed: 0.5
    margin: 0.25
    reason: If tₙ converged, this frequency would tend to 0 or to 1. The margin is halfway to both.
    expected: reproduced
  - id: shapiro.theorem2.atom.rate
    place: Condition A6
    statement: With an atom at the cut, the distance from tₙ to t₀ does not fall as n grows.
    measurement: rate.exact
    models: [atom]
    quantity: log-log slope
    test: within
    printed: 0
    margin: 0.25
    reason: *vanishes
    expected: reproduced

  # Section 4: asymptotic normality
  - id: shapiro.lemma2
    place: Lemma 2
    statement: Near t₀, putting the MLE in place of θ's posterior changes φₙ by O(1/n).
    measurement: rate.lemma2
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -1
    margin: 0.25
    reason: &order >-
      An order is an upper bound on the log-log slope. The margin is halfway to the next
      slower power of √n.
    expected: reproduced
  - id: shapiro.lemma2.moments
    place: Proof of Lemma 2
    statement: The posterior's first and second moments about the MLE are both O(1/n).
    measurement: [rate.mean, rate.square]
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -1
    margin: 0.25
    reason: *order
    expected: reproduced
  - id: shapiro.lemma2.bound
    place: Proof of Lemma 2
    statement: The second derivative of Ψ in θ is within the bound that the proof gives for it.
    measurement: curvature
    models: [separated]  # The inequality is the same for every model.
    quantity: greatest ratio to the bound
    test: at_most
    printed: 1
    reason: *ratio
    expected: reproduced
  - id: shapiro.lemma2.event
    place: After Lemma 2
    statement: >-
      With the MLE in place of θ's posterior, φₙ is at most 1/2 just when the displayed sum of the
      quantile's error and the MLE's is at most 0.
    measurement: event.mismatches
    models: *regular
    quantity: number of points that differ
    test: within
    printed: 0
    margin: 0
    reason: This counts the points of a grid where the events differ, and an identity allows none.
    expected: reproduced
  - id: shapiro.eq4.1
    place: Equation (4.1)
    statement: The MLE's error is the mean score over the Fisher information, with coefficient +1.
    measurement: coefficient.mle
    models: *regular
    quantity: fitted coefficient
    test: within
    printed: 1
    margin: 0.25
    reason: &coefficient The usual margin for a slope. It excludes a wrong sign or a factor of 2.
    expected: reproduced
  - id: shapiro.eq4.1.remainder
    place: Equation (4.1)
    statement: The remainder in (4.1) falls to zero.
    measurement: rate.remainder.mle
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -0.25
    reason: *vanishes
    expected: reproduced
  - id: shapiro.eq4.1.variance
    place: Equation (4.1)
    statement: The MLE's limiting variance is 1/I.
    measurement: variance.mle
    models: *regular
    quantity: variance
    test: within
    margin: 10%
    reason: &variance The usual margin for a variance. It covers a bias of order 1/n.
    expected: reproduced
  - id: shapiro.eq4.2
    place: Equation (4.2)
    statement: The sample quantile's error is the printed sum of indicators, with coefficient +1.
    measurement: coefficient.quantile
    models: *regular
    quantity: fitted coefficient
    test: within
    printed: 1
    margin: 0.25
    reason: *coefficient
    expected: refuted
    error: The sum in the sample quantile’s representation has the wrong sign.
  - id: shapiro.eq4.2.corrected
    place: Equation (4.2), corrected
    statement: The sample quantile's error is the printed sum of indicators, with coefficient −1.
    measurement: coefficient.quantile
    models: *regular
    quantity: fitted coefficient
    test: within
    printed: -1
    margin: 0.25
    reason: *coefficient
    expected: reproduced
  - id: shapiro.eq4.2.remainder
    place: Equation (4.2), corrected
    statement: With the minus sign, the remainder in (4.2) falls to zero.
    measurement: rate.remainder.quantile
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -0.125
    reason: &bahadur >-
      A remainder that does not vanish has a log-log slope of 0, and Bahadur's has −0.25. The
      threshold is halfway.
    expected: reproduced
  - id: shapiro.eq4.2.shift
    place: After (4.2)
    statement: >-
      Raising t by u/√n lowers the order statistic by u/√n, divided by the ratio's density at the
      cut.
    measurement: shift
    models: *regular
    quantity: mean scaled shift
    test: within
    margin: 10%
    reason: >-
      The shift is scaled by √n/u. The margin covers the rounding of ranks and the curvature of
      the quantile function.
    expected: reproduced
  - id: shapiro.eq4.2.shift.concentration
    place: After (4.2)
    statement: That shift is the limit in single samples, and not only on average.
    measurement: rate.shift
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -0.125
    reason: *bahadur
    expected: reproduced
  - id: shapiro.theorem3
    place: Theorem 3
    statement: The limiting variance of √n(tₙ − t₀) is B + A²/I − 2AΔ/I.
    measurement: variance.printed
    models: *regular
    quantity: variance
    test: within
    margin: 10%
    reason: &rival >-
      The usual margin for a variance. It covers a bias of order 1/n, and excludes the rival
      formula in every model.
    expected: refuted
    error: The sign in (4.2) reverses a covariance, so the printed variance is too small.
  - id: shapiro.theorem3.corrected
    place: Theorem 3, corrected
    statement: The limiting variance of √n(tₙ − t₀) is B + A²/I + 2AΔ/I.
    measurement: variance.corrected
    models: *regular
    quantity: variance
    test: within
    margin: 10%
    reason: *rival
    expected: reproduced
  - id: shapiro.theorem3.mean
    place: Theorem 3, the mean
    statement: The limit of √n(tₙ − t₀) has mean 0.
    measurement: centre
    models: *regular
    quantity: standardised mean
    test: within
    printed: 0
    margin: 0.25
    reason: In standard deviations. It covers the pull of the prior, which is of order 1/√n.
    expected: reproduced
  - id: shapiro.theorem3.normality
    place: Theorem 3, the shape
    statement: The limit of √n(tₙ − t₀) is normal.
    measurement: normal.exact
    models: *regular
    quantity: Kolmogorov distance
    test: at_most
    printed: 0.05
    reason: &normal >-
      A bound on the Kolmogorov distance from the normal with the same mean and variance. It
      covers a skewness of order 1/√n, and excludes the uniform and Laplace shapes.
    expected: reproduced
  - id: shapiro.theorem3.remark
    place: Remark after Theorem 3
    statement: With t₀ taken at the MLE, the limiting variance of √n(tₙ − t₀) is B + 3Δ²/I.
    measurement: residual.printed
    models: *regular
    quantity: variance
    test: within
    margin: 10%
    reason: *rival
    expected: refuted
    error: The sign in (4.2) makes this second variance too large.
  - id: shapiro.theorem3.remark.corrected
    place: Remark after Theorem 3, corrected
    statement: With t₀ taken at the MLE, the limiting variance of √n(tₙ − t₀) is B − Δ²/I.
    measurement: residual.corrected
    models: *regular
    quantity: variance
    test: within
    margin: 10%
    reason: *rival
    expected: reproduced
  - id: shapiro.theorem3.remark.normality
    place: Remark after Theorem 3, the shape
    statement: With t₀ taken at the MLE or at a moment estimate, √n(tₙ − t₀) still has a normal limit.
    measurement: [normal.residual.mle, normal.residual.indicator]
    models: *regular
    quantity: Kolmogorov distance
    test: at_most
    printed: 0.05
    reason: *normal
    expected: reproduced

  # Section 5: the expansion
  - id: shapiro.lemma3.leading
    place: Lemma 3, the leading term
    statement: The leading term γ₀ alone is within O(1/n) of the exact rule, since γ₁ is zero.
    measurement: rate.leading
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -1
    margin: 0.25
    reason: *order
    expected: reproduced
  - id: shapiro.lemma3
    place: Lemma 3
    statement: >-
      With the printed γ₂, the expansion is within O(1/n²) of the exact rule, uniformly over a
      range of ratios.
    measurement: rate.fixed.printed
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -2
    margin: 0.25
    reason: *order
    expected: refuted
    error: All three terms of the expansion’s coefficient γ₂ have wrong factors.
  - id: shapiro.lemma3.corrected
    place: Lemma 3, corrected
    statement: With the corrected γ₂, the expansion is within O(1/n²) over the same ratios.
    measurement: rate.fixed.corrected
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -2
    margin: 0.25
    reason: *order
    expected: reproduced
  - id: shapiro.lemma3.shares
    place: After Lemma 3
    statement: With the printed γ₂, the expansion is within O(1/n²) of φₙ over a range of t.
    measurement: rate.ranked.printed
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -2
    margin: 0.25
    reason: *order
    expected: refuted
    error: With the printed γ₂, the expansion’s error is of order 1/n, not 1/n².
  - id: shapiro.lemma3.shares.corrected
    place: After Lemma 3, corrected
    statement: With the corrected γ₂, the expansion is within O(1/n²) of φₙ over a range of t.
    measurement: rate.ranked.corrected
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -2
    margin: 0.25
    reason: *order
    expected: reproduced
  - id: shapiro.lemma4
    place: Lemma 4
    statement: With either γ₂, the share that the expansion gives to g is within O(1/√n) of t₀.
    measurement: [rate.lemma4.printed, rate.lemma4.corrected]
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -0.5
    margin: 0.25
    reason: *order
    expected: reproduced
  - id: shapiro.lemma4.correction
    place: Proof of Lemma 4
    statement: >-
      Either γ₂ is bounded over a range of t, so the expansion is within O(1/n) of its leading term.
    measurement: [rate.correction.printed, rate.correction.corrected]
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -1
    margin: 0.25
    reason: *order
    expected: reproduced
  - id: shapiro.lemma4.normality
    place: Proof of Lemma 4
    statement: The shares that γ₀ − 1/n and γ₀ + 1/n give to g are asymptotically normal.
    measurement: [normal.bracket.lower, normal.bracket.upper]
    models: *regular
    quantity: Kolmogorov distance
    test: at_most
    printed: 0.05
    reason: *normal
    expected: reproduced
  - id: shapiro.lemma4.bracket
    place: Proof of Lemma 4
    statement: The expansion's cut is eventually between the cuts of γ₀ − 1/n and γ₀ + 1/n.
    measurement: bracketed.printed
    models: &tilted [exponential]  # γ₂ is largest here; a small one hides these errors.
    quantity: share of samples
    test: at_least
    printed: 0.95
    reason: *likely
    expected: refuted
    error: The bracket ±1/n needs a constant factor, though the lemma stands.
  - id: shapiro.lemma4.bracket.corrected
    place: Proof of Lemma 4, corrected
    statement: >-
      The expansion's cut is eventually between the cuts of γ₀ − M/n and γ₀ + M/n, where M is 1
      plus the size of γ₂ at the cut.
    measurement: bracketed.corrected
    models: *regular
    quantity: share of samples
    test: at_least
    printed: 0.95
    reason: *likely
    expected: reproduced
  - id: shapiro.theorem4
    place: Theorem 4
    statement: >-
      With the printed γ₂, the expansion and the exact rule differ in at most one label, with
      probability tending to 1.
    measurement: within_one.expansion.printed
    models: *tilted
    quantity: share of samples
    test: at_least
    printed: 0.95
    reason: *likely
    expected: refuted
    error: With the printed γ₂, the approximation keeps missing by more than one label.
  - id: shapiro.theorem4.corrected
    place: Theorem 4, corrected
    statement: >-
      With the corrected γ₂, the expansion and the exact rule differ in at most one label, with
      probability tending to 1.
    measurement: within_one.expansion.corrected
    models: *regular
    quantity: share of samples
    test: at_least
    printed: 0.95
    reason: *likely
    expected: reproduced
  - id: shapiro.theorem4.remark
    place: Remark after Theorem 4
    statement: >-
      The allowance of one label cannot be improved, so the probability that the two rules agree
      exactly does not tend to 1.
    measurement: identical
    models: *regular
    quantity: share of samples
    test: at_most
    printed: 0.95
    reason: *likely
    expected: refuted
    error: With the right γ₂, the one-label bound improves to exact agreement.
  - id: shapiro.theorem4.remark.corrected
    place: Remark after Theorem 4, corrected
    statement: >-
      With the corrected γ₂, the expansion and the exact rule agree in every label, with
      probability tending to 1.
    measurement: identical
    models: *regular
    quantity: share of samples
    test: at_least
    printed: 0.95
    reason: *likely
    expected: reproduced

  # Section 6: Newton's steps in place of the MLE
  - id: shapiro.theorem5.i
    place: Theorem 5(i)
    statement: >-
      With either γ₂, an estimate within O(1/n²) of the MLE changes the expansion by O(1/n²),
      uniformly over a range of t.
    measurement: [rate.newton.printed, rate.newton.corrected]
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -2
    margin: 0.25
    reason: *order
    expected: reproduced
  - id: shapiro.theorem5.bound
    place: Proof of Theorem 5(i)
    statement: The change in γ₀ is within the proof's bound, which is taken at the largest ratio.
    measurement: bounded.printed
    models: *regular
    quantity: share of samples
    test: at_least
    printed: 0.95
    reason: &inequality A true inequality holds in every sample. The threshold is the usual 0.95.
    expected: refuted
    error: A bound omits a factor and uses the wrong ratio, though its order stands.
  - id: shapiro.theorem5.bound.corrected
    place: Proof of Theorem 5(i), corrected
    statement: >-
      The change in γ₀ is within the proof's bound, once that is taken at the smallest ratio and
      multiplied by the largest.
    measurement: bounded.corrected
    models: *regular
    quantity: share of samples
    test: at_least
    printed: 0.95
    reason: *inequality
    expected: reproduced
  - id: shapiro.theorem5
    place: Theorem 5(ii)
    statement: >-
      With the printed γ₂ and two Newton steps from a moment estimate, at most one label differs
      from the exact rule's, with probability tending to 1.
    measurement: within_one.newton.printed
    models: *tilted
    quantity: share of samples
    test: at_least
    printed: 0.95
    reason: *likely
    expected: refuted
    error: It inherits the printed γ₂, and fails as Theorem 4 does.
  - id: shapiro.theorem5.corrected
    place: Theorem 5(ii), corrected
    statement: >-
      With the corrected γ₂ and two Newton steps from a moment estimate, at most one label differs
      from the exact rule's, with probability tending to 1.
    measurement: within_one.newton.corrected
    models: *regular
    quantity: share of samples
    test: at_least
    printed: 0.95
    reason: *likely
    expected: reproduced
  - id: shapiro.boes
    place: Shapiro’s section 6
    statement: Boes's estimator is centred on θ, whether Q is an indicator or a power of x.
    measurement: [boes.mean.indicator, boes.mean.power]
    models: *regular
    quantity: mean estimate
    test: within
    margin: 0.01
    reason: The estimator is unbiased, so this is only the margin used for every limit.
    expected: reproduced
  - id: shapiro.boes.consistency
    place: Shapiro’s section 6
    statement: Boes's estimator converges to θ, for either Q.
    measurement: [rate.boes.indicator, rate.boes.power]
    models: *all
    quantity: log-log slope
    test: at_most
    printed: -0.25
    reason: *vanishes
    expected: reproduced
  - id: shapiro.boes.rate
    place: Shapiro’s section 6
    statement: Boes's estimator is within O(1/√n) of the MLE, for either Q.
    measurement: [rate.boes_to_mle.indicator, rate.boes_to_mle.power]
    models: *all
    quantity: log-log slope
    test: at_most
    printed: -0.5
    margin: 0.25
    reason: *order
    expected: reproduced
  - id: shapiro.boes.variance
    place: Shapiro’s section 6, extended
    statement: Boes's estimator has limiting variance Var Q over the squared gap of Q's two means.
    measurement: [boes.variance.indicator, boes.variance.power]
    models: *regular
    quantity: variance
    test: within
    margin: 10%
    reason: *variance
    expected: reproduced

  # Section 7: Hannan and Robbins's rule
  - id: shapiro.section7.degenerate
    place: Shapiro’s section 7
    statement: >-
      With a degenerate prior, no label of the Bayes rule differs from the cut at (1 − θ)/θ.
    measurement: degenerate.mismatches
    models: *all
    quantity: number of labels that differ
    test: within
    printed: 0
    margin: 0
    reason: This counts the labels that differ, and an identity allows none.
    expected: reproduced
  - id: shapiro.hannan_robbins
    place: Shapiro’s section 7
    statement: The plug-in rule's share tends to t₀, with the MLE or with a moment estimator.
    measurement: [limit.plugin.mle, limit.plugin.indicator, limit.plugin.power]
    models: *regular
    quantity: mean share
    test: within
    margin: 0.01
    reason: *limit
    expected: reproduced
  - id: shapiro.hannan_robbins.concentration
    place: Shapiro’s section 7
    statement: The plug-in rule's distance from t₀ falls to zero, with each estimator.
    measurement: [rate.plugin.mle, rate.plugin.indicator, rate.plugin.power]
    models: *regular
    quantity: log-log slope
    test: at_most
    printed: -0.25
    reason: *vanishes
    expected: reproduced
  - id: shapiro.hannan_robbins.normality
    place: Shapiro’s section 7
    statement: The plug-in rule's share is asymptotically normal, with each estimator.
    measurement: [normal.plugin.mle, normal.plugin.indicator, normal.plugin.power]
    models: *regular
    quantity: Kolmogorov distance
    test: at_most
    printed: 0.05
    reason: *normal
    expected: reproduced
  - id: shapiro.hannan_robbins.variance
    place: Shapiro’s section 7, extended
    statement: With the MLE, the plug-in rule has the Bayes rule's limiting variance.
    measurement: variance.plugin.mle
    models: *regular
    quantity: variance
    test: within
    margin: 10%
    reason: *variance
    expected: reproduced
  - id: shapiro.hannan_robbins.variance.moment
    place: Shapiro’s section 7, extended
    statement: >-
      With a moment estimator, the plug-in rule's limiting variance is
      B + A² Var(Q)/δ² + 2A Cov(1{y > k}, Q)/δ, where δ is the difference of Q's two means.
    measurement: [variance.plugin.indicator, variance.plugin.power]
    models: *regular
    quantity: variance
    test: within
    margin: 10%
    reason: *variance
    expected: reproduced

untestable:
  - id: shapiro.conditions
    place: Shapiro’s sections 1 and 2
    statement: The model, the loss, and conditions A1 to A7.
    reason: >-
      They are definitions and assumptions. A model can meet them or not, and a discrete one shows
      what happens without A6.
  - id: shapiro.almost_surely
    place: Lemmas 1 and 3, Theorem 2, and Shapiro’s sections 6 and 7
    statement: The limits and bounds hold almost surely, from some sample size on.
    reason: >-
      That describes whole infinite sequences, and no finite sample tells it from convergence in
      probability, which is what we test.
  - id: shapiro.every_model
    place: Throughout
    statement: The results hold for every g, h, prior, estimator and Q that meet the conditions.
    reason: One model can refute such a statement, but no finite list of them can establish it.
  - id: shapiro.johnson
    place: After Lemma 1
    statement: Under A1, the mixtures meet Johnson's Assumptions 1 to 9.
    reason: >-
      The paper does not state them. We test the dominating functions that it gives for them, and
      the conclusions that it draws.
  - id: shapiro.lemma3.higher_terms
    place: Lemma 3
    statement: An expansion exists to every order K, with some constant D.
    reason: >-
      The coefficients beyond K = 3 are not given, so there is no formula to compute. We test K = 1
      and K = 3.
  - id: shapiro.unnamed_constants
    place: Proofs of Theorems 2, 4 and 5
    statement: Certain factors, called K and R, converge, are bounded, or stay away from zero.
    reason: The proofs do not define them. We test the statements that they are used to prove.
  - id: shapiro.theorem4.events
    place: Proof of Theorem 4
    statement: >-
      Near t₀ the expansion's error is eventually below the smallest step of either curve.
    reason: >-
      The chance that this fails falls more slowly than 1/√n, with an unknown constant, so no
      threshold at a finite n follows from it. We test its two parts, Lemmas 3 and 5.

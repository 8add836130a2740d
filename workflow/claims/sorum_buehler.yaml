# Sorum and Buehler (1968), in the paper's order, then our own statements about their estimator.
# With 200,000 replicates each simulated margin is at least 7 standard errors wide, so an interval
# of 3.3 standard errors leaves it with a chance of about 1 in 10,000 at most.
study: sorum_buehler
claims:
  - id: sorum_buehler.theorem1
    place: Theorem 1
    statement: In every row of Table 1, neither estimator's variance is below the conditional Cramér–Rao bound.
    quantity: smallest ratio of variance to bound
    measurement: cramer_rao
    test: at_least
    printed: 1
    reason: &inequality The values are exact, so the inequality gets no slack.
    expected: reproduced
  - id: sorum_buehler.theorem1.coordinates
    place: Remark after Theorem 1
    statement: "The bound does not depend on the coordinates: in Example 1, dropping the first observation in place of the last leaves it unchanged."
    quantity: largest change
    measurement: example1.coordinates
    test: within
    printed: 0
    margin: 1.0e-9
    reason: &rounding The margin allows for floating-point rounding only.
    expected: reproduced
  - id: sorum_buehler.theorem2
    place: Theorem 2
    statement: With no condition on the supports, the variance of a conditionally unbiased estimator is at least the Chapman–Robbins bound (5).
    quantity: variance
    measurement: theorem2
    test: at_least
    reason: *inequality
    expected: refuted
    error: The Chapman–Robbins bound needs a condition on the supports. Without it, an estimator of zero variance can have a positive bound.
  - id: sorum_buehler.theorem2.corrected
    place: Theorem 2
    statement: If the support at θ + h must lie within that at θ, the bound holds, in Table 1 and in the counterexample's family.
    quantity: smallest ratio of variance to bound
    measurement: [theorem2.normal, theorem2.nested]
    test: at_least
    printed: 1
    reason: *inequality
    expected: reproduced

  - id: sorum_buehler.definition1
    place: Remark after Definition 2
    statement: A sufficient statistic is conditionally sufficient.
    quantity: number of exceptions
    measurement: definition1
    <<: &never
      test: within
      printed: 0
      margin: 0
      reason: The count is exact, and one exception refutes the statement.
    expected: reproduced
  - id: sorum_buehler.definition2
    place: Definition 2
    statement: Completeness alone, which is all that the definition asks for, gives Theorem 5's conclusion.
    quantity: number of exceptions
    measurement: definition2
    <<: *never
    expected: refuted
    error: The definition of a conditionally complete sufficient statistic omits sufficiency. A constant satisfies it, and Theorem 5 then fails.
  - id: sorum_buehler.definition2.corrected
    place: Definition 2
    statement: Completeness together with conditional sufficiency gives Theorem 5's conclusion.
    quantity: number of exceptions
    measurement: definition2.corrected
    <<: *never
    expected: reproduced
  - id: sorum_buehler.theorem3
    place: Theorem 3
    statement: A complete sufficient statistic stays complete given any event.
    quantity: number of exceptions
    measurement: theorem3
    <<: *never
    expected: reproduced
  - id: sorum_buehler.theorem4
    place: Theorem 4
    statement: Averaging an estimator given R and a conditionally sufficient statistic keeps its mean and adds no variance.
    quantity: number of exceptions
    measurement: theorem4
    <<: *never
    expected: reproduced
  - id: sorum_buehler.lemma1
    place: Lemma 1
    statement: Conditionally unbiased estimators that are based on a conditionally complete sufficient statistic coincide.
    quantity: number of exceptions
    measurement: lemma1
    <<: *never
    expected: reproduced
  - id: sorum_buehler.theorem5
    place: Theorem 5
    statement: Given a statistic that is conditionally both complete and sufficient, whatever is estimable has a unique UMVU estimator based on it.
    quantity: number of exceptions
    measurement: theorem5
    <<: *never
    expected: reproduced

  - id: sorum_buehler.example1
    place: Example 1
    statement: For R = x₁ + x₂ + 2x₃, the bound on the conditional variance of an estimator of μ is 3.
    quantity: bound
    measurement: example1.bound
    test: within
    printed: 3
    margin: 1.0e-9
    reason: *rounding
    expected: reproduced
  - id: sorum_buehler.example1.eq11
    place: Equation (11)
    statement: Given R, the mean of x₁ is as printed.
    quantity: mean
    measurement: example1.eq11
    test: within
    margin: 5%
    reason: The margin covers the window's width, and excludes the unconditional mean.
    expected: reproduced
  - id: sorum_buehler.example1.eq12
    place: Equation (12)
    statement: Given R, the variance of x₁ and its covariance with x₂ are as printed.
    quantity: moment
    measurement: [example1.eq12.variance, example1.eq12.covariance]
    test: within
    margin: 0.07
    reason: The unconditional values, 1 and 0, are each 1/6 away.
    expected: reproduced
  - id: sorum_buehler.example1.eq15
    place: Equations (14) and (15)
    statement: The formulas apply to any coefficients that are not all equal.
    quantity: number of vectors for which (12) has no inverse
    measurement: example1.singular
    <<: *never
    expected: refuted
    error: The last coefficient of Example 1 must not be zero, or the matrix that these formulas invert is singular.
  - id: sorum_buehler.example1.eq15.corrected
    place: Equations (14) and (15)
    statement: If the last coefficient is not zero, (14) is the conditional score and V is n − b²/d.
    quantity: largest discrepancy
    measurement: [example1.eq14, example1.eq15]
    test: within
    printed: 0
    margin: 1.0e-9
    reason: *rounding
    expected: reproduced
  - id: sorum_buehler.example1.attained
    place: Example 1
    statement: Given R, the estimator x₁ + x₂ − x₃ has mean μ and a variance equal to the bound.
    quantity: moment
    measurement: [example1.estimator.mean, example1.estimator.variance]
    test: within
    margin: 10%
    reason: This is the usual margin for a variance, and it excludes the mean that the sample average has.
    expected: reproduced
  - id: sorum_buehler.example1.bias
    place: Example 1
    statement: Given R, the sample average is biased, and the bias is b(r − bμ)/(nd).
    quantity: bias
    measurement: example1.bias
    test: within
    margin: 10%
    reason: The margin covers the window's width, and excludes no bias.
    expected: reproduced

  - id: sorum_buehler.eq17
    place: Equations (16) and (17)
    statement: In every row of Table 1, the share q of p-variate observations that the rule misclassifies has mean 1 − Φ(C).
    quantity: mean
    measurement: mean_count
    test: within
    margin: 5%
    reason: There is no bias to cover, and the error rates of neighbouring rows differ by far more.
    expected: reproduced
  - id: sorum_buehler.eq18
    place: Equations (18) and (19)
    statement: In one dimension the error rate is as printed, whichever training mean is the larger.
    quantity: error rate
    measurement: [eq18.above, eq18.below]
    test: within
    margin: 5%
    reason: There is no bias to cover, and the margin excludes the formula's other branch.
    expected: reproduced
  - id: sorum_buehler.no_test_data
    place: Sorum and Buehler's section 4.2.1
    statement: Without test data, the error rate has no conditionally unbiased estimator.
    quantity: number of values of R that admit one
    measurement: estimable.untested
    <<: *never
    expected: reproduced
  - id: sorum_buehler.test_data
    place: Sorum and Buehler's section 4.2.1
    statement: With one test observation, such an estimator always exists.
    quantity: number of values of R that admit one
    measurement: estimable.tested
    <<: *never
    printed: 4
    expected: reproduced
  - id: sorum_buehler.var_count
    place: Sorum and Buehler's section 4.2.1
    statement: In every row of Table 1, the simulated variance of q is that of a binomial proportion.
    quantity: variance
    measurement: var_count
    test: within
    margin: 10%
    reason: &variance This is the usual margin for a variance, and it tells the two estimators apart in every row.
    expected: reproduced
  - id: sorum_buehler.any_distribution
    place: Sorum and Buehler's section 4.2.1
    statement: The count q is unbiased without normality too, for skewed and for heavy-tailed margins.
    quantity: bias
    measurement: [right.m80.count.bias, left.m80.count.bias, heavy.m80.count.bias]
    test: within
    printed: 0
    margin: 0.005
    reason: &bias The margin is 5% of the error rate.
    expected: reproduced
  - id: sorum_buehler.eq21
    place: Equations (20) and (21)
    statement: In every row of Table 1, the score of the test sample has mean square m.
    quantity: mean square
    measurement: information
    test: within
    margin: 10%
    reason: This is the usual margin for a variance.
    expected: reproduced
  - id: sorum_buehler.eq23
    place: Equations (22) and (23)
    statement: The Cramér–Rao bound is f²(C)/m, in one dimension as printed, and in more.
    quantity: largest relative discrepancy
    measurement: dimensions
    test: within
    printed: 0
    margin: 1.0e-7
    reason: The difference is relative, and the margin allows for a numerical derivative.
    expected: reproduced
  - id: sorum_buehler.eq24
    place: Equation (24)
    statement: In every row of Table 1, the mean square difference between q and the UMVU estimator is the difference of their variances, as it must be for a conditional expectation.
    quantity: mean square
    measurement: gain
    test: within
    margin: 10%
    reason: This is the usual margin for a variance.
    expected: reproduced
  - id: sorum_buehler.eq25
    place: Equation (25)
    statement: In every row of Table 1, the UMVU estimator is conditionally unbiased.
    quantity: mean
    measurement: mean_umvu
    test: within
    margin: 5%
    reason: There is no bias to cover, and the margin excludes the plug-in estimator, which is (25) without its factor in m.
    expected: reproduced
  - id: sorum_buehler.eq25.m1
    place: Equation (25)
    statement: The formula serves for any test sample.
    quantity: number of sizes m up to 20 at which it is undefined
    measurement: eq25.undefined
    <<: *never
    expected: refuted
    error: The estimator's formula divides by zero for a single test observation, where the estimator is the plain count.
  - id: sorum_buehler.eq25.m1.corrected
    place: Equation (25)
    statement: At m = 1 the UMVU estimator is q, and (26) is the variance of q.
    quantity: largest discrepancy
    measurement: eq25.single
    test: within
    printed: 0
    margin: 1.0e-9
    reason: *rounding
    expected: reproduced
  - id: sorum_buehler.eq26
    place: Equation (26)
    statement: In every row of Table 1, the simulated variance of the UMVU estimator is as printed.
    quantity: variance
    measurement: var_umvu
    test: within
    margin: 10%
    reason: *variance
    expected: reproduced
  - id: sorum_buehler.eq26.integral
    place: Equation (26)
    statement: In every row of Table 1, the printed difference of bivariate normal probabilities equals the integral that we compute.
    quantity: largest relative discrepancy
    measurement: eq26
    test: within
    printed: 0
    margin: 1.0e-9
    reason: *rounding
    expected: reproduced
  - id: sorum_buehler.improvement
    place: Sorum and Buehler's section 4.2.3
    statement: In every row of Table 1, the UMVU estimator varies no more than q.
    quantity: largest ratio of their variances
    measurement: improvement
    test: at_most
    printed: 1
    reason: *inequality
    expected: reproduced

  - id: sorum_buehler.beyond.unbiased
    place: Beyond the paper
    statement: For normal margins of unknown variance, the UMVU estimator is unbiased.
    quantity: bias
    measurement: [normal.m80.umvu.bias, normal.m320.umvu.bias]
    test: within
    printed: 0
    margin: 0.005
    reason: *bias
    expected: reproduced
  - id: sorum_buehler.beyond.coverage
    place: Beyond the paper
    statement: For normal margins, the noncentral t interval covers the error rate in 95% of test sets.
    quantity: coverage
    measurement: [normal.m5.umvu.coverage, normal.m80.umvu.coverage]
    test: within
    printed: 0.95
    margin: 0.02
    reason: The interval is exact, and the margin excludes twice or half the stated share of misses.
    expected: reproduced
  - id: sorum_buehler.beyond.wins
    place: Beyond the paper
    statement: For normal margins, the UMVU estimator's mean squared error is the fraction of the count's that the planning function predicts.
    quantity: fraction
    measurement: [normal.m20.umvu.mse, normal.m80.umvu.mse]
    test: within
    margin: 15%
    reason: The margin excludes both the count and the estimator for a known variance.
    expected: reproduced
  - id: sorum_buehler.beyond.loses
    place: Beyond the paper
    statement: For skewed or heavy-tailed margins and 320 test observations, the UMVU estimator loses to the count.
    quantity: ratio of its mean squared error to the count's
    measurement: [right.m320.umvu.mse, left.m320.umvu.mse, heavy.m320.umvu.mse]
    test: at_least
    printed: 1
    reason: At 1 the two estimators tie.
    expected: reproduced

untestable:
  - id: sorum_buehler.regularity
    place: Sorum and Buehler's section 2
    statement: The data can be given smooth coordinates of which R is the last, and their conditional density is regular.
    reason: These are assumptions, and the paper leaves the regularity conditions to a reference.
  - id: sorum_buehler.generality
    place: Theorems 1 to 5 and Lemma 1
    statement: The results hold for every model that meets their conditions, and for every estimator.
    reason: A computation can refute such a statement, but can confirm it only for the models tried.
  - id: sorum_buehler.continuous_completeness
    place: Equations (8) and (9), and their section 4.2.3
    statement: Completeness implies conditional completeness for densities too, and the test sample's mean is conditionally complete.
    reason: It concerns every integrable function. We check the discrete case, and that the resulting estimator is unbiased and nearly meets a lower bound.
  - id: sorum_buehler.practice
    place: Sorum and Buehler's section 4.2.1
    statement: Testing a rule on further observations of known origin did not seem to be a widely used method.
    reason: It is a remark on the practice of 1968.

study: theory
claims:
  - id: shapiro.theorem1
    place: Theorem 1
    statement: >-
      The Bayes rule gives g the n·tₙ observations with the largest ratios: in no sample does any
      other labelling have a smaller expected loss.
    measurement: theorem1.rule
    quantity: number of samples with a better labelling
    test: within
    printed: 0
    margin: 0
    reason: It is stated of every sample, so we count those with an excess above rounding, 10⁻⁹.
    expected: reproduced
  - id: shapiro.theorem1.probability
    place: Proof of Theorem 1
    statement: >-
      An observation's probability of g is the posterior mean of Ψ at its ratio: in no sample does
      that differ from the sum over all labellings.
    measurement: theorem1.probability
    quantity: number of samples that differ
    test: within
    printed: 0
    margin: 0
    reason: It is an identity, so we count the samples with a difference above rounding, 10⁻⁹.
    expected: reproduced
  - id: shapiro.section5.cost
    place: Shapiro’s section 5
    statement: Computing tₙ exactly takes more than 2ⁿ operations.
    measurement: cost.printed
    quantity: number of operations
    test: at_least
    reason: The count is exact, and one correct method that takes fewer refutes the statement.
    expected: refuted
    error: The exact rule takes a multiple of n² operations, not more than 2ⁿ.
  - id: shapiro.section5.cost.corrected
    place: Shapiro’s section 5
    statement: Given the prior's moments, at most 4n² operations give tₙ exactly, for n of 10 or more.
    measurement: cost.corrected
    quantity: number of operations
    test: at_most
    reason: The count is exact. The recursion has three triangular tables, with two operations a cell.
    expected: reproduced
  - id: shapiro.section5.cost.agreement
    place: Shapiro’s section 5, checked
    statement: >-
      The counted recursion is right: at no size do its probabilities differ from those by
      quadrature.
    measurement: cost.agreement
    quantity: number of sizes that differ
    test: within
    printed: 0
    margin: 0
    reason: We count the sizes with a difference above rounding, 10⁻⁹.
    expected: reproduced
  - id: shapiro.lemma5
    place: Lemma 5
    statement: >-
      The chance that no gap near the cut is below M/n^(1+δ) follows the proof's formula, with the
      density at the cut as a factor in the exponent, and so tends to 1 when δ > 1 − ν.
    measurement: [lemma5.exponential, lemma5.normal, lemma5.uniform]
    quantity: probability
    test: within
    margin: 0.05
    reason: >-
      The limit is too slow to reach, so we test the finite-n formula. The margin covers the
      density's change across the window, and excludes an exponent of half or twice the size.
    expected: reproduced
  - id: shapiro.lemma5.proof
    place: Proof of Lemma 5
    statement: >-
      For the proof's standard exponential variables, that chance is about exp(−2M·n^(1−δ−ν)).
    measurement: lemma5.proof
    quantity: probability
    test: within
    margin: 0.05
    reason: >-
      It covers the rounding of the window to whole ranks, and excludes an exponent of half or
      twice the size.
    expected: reproduced
  - id: shapiro.lemma5.limit
    place: Lemma 5
    statement: With δ = 3/2, where the limit is quick, the chance does come close to 1.
    measurement: [lemma5.limit.exponential, lemma5.limit.normal, lemma5.limit.uniform]
    quantity: probability
    test: at_least
    printed: 0.95
    reason: The usual threshold for a probability that tends to 1.
    expected: reproduced
  - id: shapiro.proposition1
    place: Proposition 1
    statement: >-
      From a start within order n^(−ν) of the MLE, Newton's step i is within order n^(−2iν) of it.
    measurement: [proposition1.printed.step1, proposition1.printed.step2, proposition1.printed.step3]
    quantity: log-log slope
    test: at_most
    margin: 0.25
    reason: The usual margin for a slope, on one side only, because the statement is an upper bound.
    expected: reproduced
  - id: shapiro.proposition1.corrected
    place: Proposition 1
    statement: Each step doubles the exponent, so the error at step i is of order n^(−2ⁱν).
    measurement:
      [proposition1.corrected.step1, proposition1.corrected.step2, proposition1.corrected.step3]
    quantity: log-log slope
    test: within
    margin: 0.25
    reason: The usual margin for a slope. At the third step the printed exponent is 1 away.
    expected: reproduced

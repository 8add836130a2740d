"""Section 2: the Bayes rule is one cut (Theorem 1), and what it costs (section 5's opening)."""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
from scipy import special
lazy from scipy import stats

from misclass.checks import Floats
from misclass.mixture.exact import classify
from misclass.mixture.priors import DiscretePrior
from misclass.replication import montecarlo
from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.montecarlo import failures
from misclass.replication.shapiro import TheorySettings
from misclass.replication.study import Arrays

MEASUREMENTS = (
    *("theorem1.rule", "theorem1.probability"),
    *("cost.printed", "cost.corrected", "cost.agreement"),
    *("theorem1.rule.plugged", "theorem1.probability.plugged"),
)

ROUNDING = 1e-9
COST_SIZES = (5, 10, 20, 40)
# Samples enumerated at once, each with a table of 2^n risks.
BLOCK = 60


def labellings(n: int) -> Floats:
    """All 2^n rows of n zeros and ones.

    >>> labellings(2).tolist()
    [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]
    """
    return ((np.arange(2**n)[:, None] >> np.arange(n)) & 1).astype(float)


def simulate(settings: TheorySettings, rng: np.random.Generator) -> Arrays:
    """Samples that are small enough for section 2's sum over all labellings."""
    few = math.ceil(settings.replicates / settings.thinning)
    blocks = [min(BLOCK, few - start) for start in range(0, few, BLOCK)]
    checks = [check(rng, samples, settings.enumerated) for samples in blocks]
    return {name: np.vstack([each[name] for each in checks]) for name in checks[0]}


def check(rng: np.random.Generator, samples: int, n: int) -> dict[str, Floats]:
    """By sample and prior: the cut rule's excess risk, and the library's error in a probability.

    The rival of each takes Ψ at θ's posterior mean, in place of the posterior mean of Ψ.
    """
    log_ratio = np.sort([_log_ratio(rng, index % 3, n) for index in range(samples)])
    z = labellings(n)
    found: dict[str, list[Floats]] = defaultdict(list)
    for prior, log_moments in _priors(n):
        posterior = special.softmax(
            log_ratio @ z.T + log_moments[z.sum(axis=1).astype(int)], axis=1
        )
        enumerated = posterior @ z
        # Row i, column j is the expected number of wrong labels if sample i gets labelling j.
        risk = (1 - enumerated) @ z.T + enumerated @ (1 - z).T
        fit = classify(log_ratio, prior)
        plugged = special.expit(log_ratio + special.logit(fit.theta)[:, None])
        for suffix, probability, labels in (
            ("", fit.probability, fit.labels),
            (".plugged", plugged, plugged > 0.5),
        ):
            rules = np.array([cut_rule(probability), labels])
            own = np.abs(rules - enumerated).sum(axis=2).max(axis=0)
            found[f"excess_risk{suffix}"].append(own - risk.min(axis=1))
            found[f"difference{suffix}"].append(np.abs(probability - enumerated).max(axis=1))
    return {name: np.column_stack(columns) for name, columns in found.items()}


def cut_rule(expected_psi: Floats) -> Floats:
    """(0, ..., 0, 1, ..., 1) with n·t_n ones, from E[Ψ(W_i, θ) | x] in increasing order of W_i."""
    n = expected_psi.shape[1]
    at_most_half = expected_psi[:, ::-1] <= 0.5
    ones = np.where(at_most_half.any(axis=1), at_most_half.argmax(axis=1), n)
    rule: Floats = (np.arange(n) >= n - ones[:, None]).astype(float)
    return rule


def _log_ratio(rng: np.random.Generator, kind: int, n: int) -> Floats:
    """A sample's log ratios: monotone in x, not monotone, or discrete with many ties."""
    from_g = rng.random(n) < rng.random()
    if kind == 0:
        return np.asarray(rng.normal(from_g * 1.0) - 0.5)
    if kind == 1:
        return 4 / 9 * rng.normal(0, 1 + 2 * from_g) ** 2 - float(np.log(3))
    log_ratio: Floats = (2 * rng.binomial(3, 0.25 + 0.5 * from_g) - 3) * np.log(3)
    return log_ratio


def _priors(n: int) -> list[tuple[Any, Floats]]:
    """Each prior with log ∫θ^k (1-θ)^(n-k) dΛ for k = 0, ..., n, up to a constant."""
    k = np.arange(n + 1)
    points, weights = np.array([0.1, 0.8]), np.array([0.7, 0.3])
    moments = (points ** k[:, None] * (1 - points) ** (n - k[:, None])) @ weights
    shapes = [(1, 1), (2, 6), (0.5, 0.5)]
    betas = [(stats.beta(a, b), special.betaln(a + k, b + n - k)) for a, b in shapes]
    return [*betas, (DiscretePrior(points, weights), np.log(moments))]


@dataclass
class Counter:
    """Exact arithmetic that counts each addition, multiplication, division and comparison."""

    operations: int = 0

    def do(
        self, operation: Callable[[Fraction, Fraction], Fraction], a: Fraction, b: Fraction
    ) -> Fraction:
        self.operations += 1
        return operation(a, b)

    def add_product(self, a: Fraction, b: Fraction, c: Fraction) -> Fraction:
        return self.do(operator.add, a, self.do(operator.mul, b, c))


def uniform_moments(n: int) -> list[Fraction]:
    """∫θ^k (1-θ)^(n-k) dθ for k = 0, ..., n."""
    return [Fraction(1, (n + 1) * math.comb(n, k)) for k in range(n + 1)]


def by_recursion(
    ratios: Sequence[Fraction], moments: Sequence[Fraction]
) -> tuple[list[Fraction], int]:
    """Each P(Z_i = 1 | x), and the operations that t_n takes this way.

    Section 2's weight for a labelling is the product of its ratios times the moment for their
    number. `before[i][k]` sums the products over the labellings of the first i observations with
    k ones, and `after[k]` sums the weights of all ways to go on from there.
    """
    count, zero = Counter(), Fraction(0)
    before = [[Fraction(1)]]
    for y in ratios[:-1]:
        pairs = zip([*before[-1], zero], [zero, *before[-1]], strict=True)
        before.append([count.add_product(without, y, with_it) for without, with_it in pairs])
    after, weights = list(moments), []
    for y, products in zip(ratios[::-1], before[::-1], strict=True):
        weight = zero
        for product, rest in zip(products, after[1:], strict=True):
            weight = count.add_product(weight, product, rest)
        weights.append(count.do(operator.mul, y, weight))
        after = [count.add_product(after[k], y, after[k + 1]) for k in range(len(products))]
    probabilities = [count.do(operator.truediv, weight, after[0]) for weight in weights[::-1]]
    # t_n takes a comparison with 1/2 and an addition for each observation, and one division.
    return probabilities, count.operations + 2 * len(ratios) + 1


def example_ratios(n: int) -> list[Fraction]:
    """n ratios on both sides of 1. The count of operations does not depend on their values."""
    return [Fraction(1 + 7 * i % 11, 2 + 5 * i % 13) for i in range(n)]


def measure(settings: TheorySettings, outcomes: Arrays) -> Evidence:
    """The samples that break Theorem 1, and the operations that the exact t_n takes."""

    def beyond_rounding(name: str) -> Measurement:
        return failures(~(outcomes[name] <= ROUNDING).all(axis=1), settings.enumerated)

    rows, wrong = [], []
    for n in COST_SIZES:
        ratios = example_ratios(n)
        probabilities, operations = by_recursion(ratios, uniform_moments(n))
        quadrature = classify(np.log(np.array(ratios, dtype=float))).probability
        wrong.append(not np.abs(np.array(probabilities, dtype=float) - quadrature).max() < ROUNDING)
        rows.append({"n": n, "operations": operations, "labellings": 2**n})
    # A method that is cheap but wrong would show nothing.
    count = montecarlo.estimate(np.nan, np.inf, 0) if any(wrong) else montecarlo.exact(operations)
    found = {
        "theorem1.rule": beyond_rounding("excess_risk"),
        "theorem1.probability": beyond_rounding("difference"),
        "theorem1.rule.plugged": beyond_rounding("excess_risk.plugged"),
        "theorem1.probability.plugged": beyond_rounding("difference.plugged"),
        "cost.printed": replace(count, printed=2**n, n=n),
        "cost.corrected": replace(count, printed=4 * n**2, n=n),
        "cost.agreement": failures(np.array(wrong), n),
    }
    data = {"theorem1": {"labellings": 2**settings.enumerated}, "cost": {"rows": rows}}
    return Evidence(found, data)

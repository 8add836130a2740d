"""Section 3, checked on small discrete models for every conditioning event.

Any non-empty set of sample points is the event R = r for some statistic R, so going through them
all covers every R.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, product
from math import comb, prod

from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.montecarlo import exact
from misclass.replication.sorum_buehler import ErrorSettings
from misclass.replication.study import Arrays

MEASUREMENTS = (
    *("events", "definition1", "theorem3", "theorem4", "lemma1", "theorem5"),
    *("definition2", "definition2.corrected", "definition2.cases"),
)

Point = tuple[int, ...]
Statistic = Callable[[Point], Hashable]
Vector = list[Fraction]

THETAS = [Fraction(k, 6) for k in range(1, 6)]
# A model is independent binomial counts with these numbers of trials. Their total is complete
# and sufficient.
MODELS = ((1, 1, 1), (1, 2))
# Statistics that are, given most events: neither, or only one, of complete and sufficient.
RIVALS: tuple[Statistic, ...] = (lambda x: 0, lambda x: sum(x[1:]), lambda x: x)


def null_space(rows: Sequence[Vector]) -> list[Vector]:
    """A basis of the vectors that are orthogonal to all `rows`. NumPy's would round."""
    size = len(rows[0])
    basis = [[Fraction(i == j) for j in range(size)] for i in range(size)]
    for row in rows:
        products = [dot(row, vector) for vector in basis]
        if any(products):
            index = next(i for i, product in enumerate(products) if product)
            pivot, scale = basis.pop(index), products.pop(index)
            basis = [
                [a - product / scale * b if b else a for a, b in zip(vector, pivot, strict=True)]
                for vector, product in zip(basis, products, strict=True)
            ]
    return basis


def dot(row: Vector, vector: Vector) -> Fraction:
    """The inner product."""
    return sum((a * b for a, b in zip(row, vector, strict=True) if b), Fraction())


@dataclass(frozen=True)
class Conditional:
    """The points at which R = r, and their positive probabilities given that, in a row for each θ.

    An estimator is a vector of its values at the points.
    """

    points: Sequence[Point]
    laws: list[Vector]

    @cached_property
    def zeros(self) -> list[Vector]:
        """A basis of the estimators whose mean is 0 under every θ."""
        return null_space(self.laws)

    def cells(self, statistic: Statistic) -> list[list[int]]:
        """The points' indices, grouped by the value of `statistic`."""
        values = [statistic(point) for point in self.points]
        return [[i for i, v in enumerate(values) if v == value] for value in dict.fromkeys(values)]

    def is_sufficient(self, statistic: Statistic) -> bool:
        """Definition 1: given R and the statistic, the law of the data is free of θ."""
        first = self.laws[0]
        return all(
            law[i] * first[cell[0]] == first[i] * law[cell[0]]
            for cell in self.cells(statistic)
            for i in cell[1:]
            for law in self.laws[1:]
        )

    def null_dimension(self, statistic: Statistic) -> int:
        """The number of independent f that satisfy (6). By (7), completeness means none."""
        cells = self.cells(statistic)
        laws = [[sum((law[i] for i in cell), Fraction()) for cell in cells] for law in self.laws]
        return len(null_space(laws))

    def average(self, estimator: Vector, statistic: Statistic) -> Vector:
        """E(estimator | R, T) under the first θ: Theorem 4's estimator, if T is sufficient."""
        law, result = self.laws[0], list(estimator)
        for cell in self.cells(statistic):
            value = sum((law[i] * estimator[i] for i in cell), Fraction()) / sum(
                law[i] for i in cell
            )
            for i in cell:
                result[i] = value
        return result

    def is_estimable(self, estimand: Vector) -> bool:
        """Whether some estimator has mean `estimand`, which holds one value for each θ."""
        rows = [[*law, -value] for law, value in zip(self.laws, estimand, strict=True)]
        return any(vector[-1] for vector in null_space(rows))


def condition(points: Sequence[Point], weights: Sequence[Vector]) -> Conditional:
    """Normalise the points' probabilities, which come in a row for each θ."""
    totals = map(sum, weights)
    laws = [[w / total for w in row] for row, total in zip(weights, totals, strict=True)]
    return Conditional(points, laws)


def given(trials: Sequence[int], points: Sequence[Point]) -> Conditional:
    """The model, given that the sample is one of `points`."""
    ways = [prod(map(comb, trials, point, strict=True)) for point in points]
    odds = [theta / (1 - theta) for theta in THETAS]
    weights = [[w * odd ** sum(x) for w, x in zip(ways, points, strict=True)] for odd in odds]
    return condition(points, weights)


def sample_space(trials: Sequence[int]) -> list[Point]:
    """Every outcome of the model."""
    return list(product(*(range(n + 1) for n in trials)))


def events() -> Iterator[Conditional]:
    """Each model, given each non-empty event."""
    for trials in MODELS:
        space = sample_space(trials)
        for size in range(1, len(space) + 1):
            yield from (given(trials, points) for points in combinations(space, size))


def improves(law: Conditional, statistic: Statistic) -> bool:
    """Theorem 4, for each point's indicator: averaging keeps the mean and adds no variance."""
    for i in range(len(law.points)):
        averaged = law.average([Fraction(i == j) for j in range(len(law.points))], statistic)
        squares = [value * value for value in averaged]
        if any(dot(row, averaged) != row[i] or dot(row, squares) > row[i] for row in law.laws):
            return False
    return True


def is_unique(law: Conditional, statistic: Statistic) -> bool:
    """Lemma 1: two estimators with one mean differ by one of `zeros`, which must average to 0."""
    return not any(any(law.average(zero, statistic)) for zero in law.zeros)


def is_best(law: Conditional, statistic: Statistic) -> bool:
    """Theorem 5: whatever is estimable has one UMVU estimator, a function of the statistic."""
    cells = law.cells(statistic)
    # As many independent functions of the statistic as independent estimands...
    if len(cells) != len(law.points) - len(law.zeros) or law.null_dimension(statistic):
        return False
    # ...and each is uncorrelated with every estimator of 0, which is what makes it UMVU.
    return not any(
        sum(row[i] * zero[i] for i in cell if zero[i])
        for cell, zero, row in product(cells, law.zeros, law.laws)
    )


def exceptions(statistic: Statistic) -> dict[str, Measurement]:
    """The number of events in which each statement fails."""
    laws = list(events())
    complete = [(law, rival) for law in laws for rival in RIVALS if not law.null_dimension(rival)]
    failing = [(law, rival) for law, rival in complete if not is_best(law, rival)]
    counts = {
        "events": len(laws),
        "definition1": sum(not law.is_sufficient(statistic) for law in laws),
        "theorem3": sum(law.null_dimension(statistic) > 0 for law in laws),
        "theorem4": sum(not improves(law, statistic) for law in laws),
        "lemma1": sum(not is_unique(law, statistic) for law in laws),
        "theorem5": sum(not is_best(law, statistic) for law in laws),
        "definition2.cases": len(complete),
        "definition2": len(failing),
        "definition2.corrected": sum(law.is_sufficient(rival) for law, rival in failing),
    }
    return {name: exact(count) for name, count in counts.items()}


def measure(settings: ErrorSettings, outcomes: Arrays) -> Evidence:
    """Each statement's exceptions for the total, in exact rational arithmetic."""
    return Evidence(exceptions(sum), {"rao_blackwell": {"thetas": list(map(str, THETAS))}})

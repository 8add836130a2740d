"""Section 3, checked on small discrete models for every conditioning event.

Any non-empty set of sample points is the event R = r for some statistic R, so going through them
all covers every R.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import comb, prod

from misclass.replication.evidence import Measurement
from misclass.replication.montecarlo import exact
from misclass.replication.sorum_buehler.finite import Conditional, Point, Statistic, condition, dot

THETAS = [Fraction(k, 6) for k in range(1, 6)]
# A model is independent binomial counts with these numbers of trials. Their total is complete
# and sufficient.
MODELS = ((1, 1, 1), (1, 2))
# Statistics that are, given most events: neither, or only one, of complete and sufficient.
RIVALS: tuple[Statistic, ...] = (lambda x: 0, lambda x: sum(x[1:]), lambda x: x)


def given(trials: Sequence[int], points: Sequence[Point]) -> Conditional:
    """The model, given that the sample is one of `points`."""
    ways = [prod(map(comb, trials, point)) for point in points]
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


def estimable_errors(tests: int) -> int:
    """For how many values of R a rule's error rate has a conditionally unbiased estimator.

    R counts the successes in three training trials, and the rule predicts their majority.
    """
    trials, count = (1,) * (3 + tests), 0
    for r in range(4):
        law = given(trials, [x for x in sample_space(trials) if sum(x[:3]) == r])
        count += law.is_estimable([1 - theta if r >= 2 else theta for theta in THETAS])
    return count


def measure(statistic: Statistic = sum) -> dict[str, Measurement]:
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
        "estimable.untested": estimable_errors(tests=0),
        "estimable.tested": estimable_errors(tests=1),
    }
    return {name: exact(count) for name, count in counts.items()}

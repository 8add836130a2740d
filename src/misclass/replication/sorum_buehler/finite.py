"""Conditional laws on a finite sample space, in exact rational arithmetic."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

Point = tuple[int, ...]
Statistic = Callable[[Point], Hashable]
Vector = list[Fraction]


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

"""Section 5's claim on cost: the exact t_n in a counted, polynomial number of operations."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction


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

"""Many polynomials at once, with their coefficients along the first axis, lowest first."""

from functools import lru_cache

import numpy as np

from misclass.checks import Floats


def horner(coefficients: Floats, x: Floats) -> Floats:
    """The polynomial with `coefficients` along the first axis, lowest first, in place."""
    value = coefficients[-1] * (x if len(coefficients) > 1 else np.ones_like(x))
    for coefficient in coefficients[-2:0:-1]:
        value += coefficient
        value *= x
    if len(coefficients) > 1:
        value += coefficients[0]
    return value  # type: ignore[no-any-return]


def derivative(coefficients: Floats) -> Floats:
    """The derivative's coefficients, for a column of them for each polynomial."""
    if len(coefficients) == 1:
        return np.zeros_like(coefficients)
    return coefficients[1:] * np.arange(1.0, len(coefficients))[:, None]


def powers(x: Floats, degree: int) -> Floats:
    """The powers of rows of x, from 0 to `degree`, as shape (rows, powers, columns)."""
    table = np.empty((degree + 1, *x.shape))
    table[0], table[1], top = 1, x, 1
    while top < degree:
        more = min(top, degree - top)
        np.multiply(table[1 : more + 1], table[top], out=table[top + 1 : top + more + 1])
        top += more
    return table.swapaxes(0, 1)


def economise(coefficients: Floats, allowed: Floats) -> Floats:
    """Shorten each column's polynomial, moving it by at most `allowed` on [-1, 1].

    A multiple of the Chebyshev polynomial T_j cancels x^j, and is nowhere larger than 2^(1-j).
    """
    basis, inverse, spending = _chebyshev_basis(len(coefficients))
    multiples = inverse @ coefficients
    size = max(1, np.count_nonzero((spending @ np.abs(multiples) > allowed).any(axis=1)))
    shorter: Floats = coefficients[:size] - basis[:size, size:] @ multiples[size:]
    return shorter


@lru_cache(maxsize=64)
def _chebyshev_basis(size: int) -> tuple[Floats, Floats, Floats]:
    """The monic T_j as columns; the inverse; and the cost of dropping each and all above it."""
    basis, inverse, share = np.eye(size), np.eye(size), np.append([0, 0.5], np.full(size, 0.25))
    # With T_j monic, x·T_j = T_(j+1) + share_j·T_(j-1).
    for j in range(1, size - 1):
        basis[1:, j + 1], inverse[1:, j + 1] = basis[:-1, j], inverse[:-1, j]
        basis[:, j + 1] -= share[j] * basis[:, j - 1]
        inverse[:-1, j + 1] += share[1:size] * inverse[1:, j]
    # The second term is the rounding of T_j's own coefficients, which grow as it shrinks.
    cost = 0.5 ** np.arange(-1, size - 1) + 2e-16 * np.abs(basis).sum(axis=0)
    return basis, inverse, np.triu(np.tile(cost, (size, 1)))

"""Small numerical tools. SciPy's equivalents take longer to import than a million rows to label."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import ArrayLike, NDArray

from misclass.floats import Floats

Index = NDArray[np.intp]
Mask = NDArray[np.bool_]


def expit(logit: Floats) -> Floats:
    """θ from its logit, to full relative precision. `expit(-logit)` is 1-θ."""
    theta: Floats = 1 / (1 + np.exp(-logit))
    return theta


def logit(theta: Floats) -> Floats:
    """log θ/(1-θ)."""
    return np.log(theta) - np.log1p(-theta)


def span(low: Floats, high: Floats) -> Floats:
    """The distance in θ between two logits, without cancellation."""
    return expit(high) * expit(-low) * -np.expm1(low - high)


def normalise(log_weight: NDArray[Any]) -> tuple[Floats, Floats]:
    """Weights that sum to 1 along the last axis, and the log of their former sum."""
    top = log_weight.max(axis=-1, keepdims=True)
    weight = np.exp(log_weight - top)
    total = weight.sum(axis=-1, keepdims=True)
    return weight / total, (top + np.log(total))[..., 0]


def horner(coefficients: Floats, x: Floats) -> Floats:
    """The polynomial with `coefficients` along the first axis, lowest first, in place."""
    value = coefficients[-1] * (x if len(coefficients) > 1 else np.ones_like(x))
    for coefficient in coefficients[-2:0:-1]:
        value += coefficient
        value *= x
    if len(coefficients) > 1:
        value += coefficients[0]
    return value  # type: ignore[no-any-return]


def economise(coefficients: Floats, allowed: Floats) -> Floats:
    """Shorten each column's polynomial, moving it by at most `allowed` on [-1, 1].

    A multiple of the Chebyshev polynomial T_j cancels x^j, and is nowhere larger than 2^(1-j).
    """
    spent = np.zeros(coefficients.shape[1])
    for degree in range(len(coefficients) - 1, 0, -1):
        spent += np.abs(coefficients[degree]) * _cost(degree)
        if (spent > allowed).any():
            break
        coefficients = coefficients[:-1] - _monic_chebyshev(degree)[:-1, None] * coefficients[-1]
    return coefficients


@cache
def _cost(degree: int) -> float:
    """That bound, plus the rounding of T_j's own coefficients, which grow as it shrinks."""
    return float(0.5 ** (degree - 1) + 2e-16 * np.abs(_monic_chebyshev(degree)).sum())


@cache
def _monic_chebyshev(degree: int) -> Floats:
    powers: Floats = chebyshev.cheb2poly(np.append(np.zeros(degree), 0.5 ** (degree - 1)))
    return powers


def search_rows(table: Floats, rows: Index, values: Floats) -> Index:
    """For each value, how many entries in its row of the row-sorted `table` lie below it."""
    # NumPy orders complex numbers by real part first, so that one search serves all rows.
    keys = np.arange(len(table))[:, None] + 1j * table
    below: Index = np.searchsorted(keys.ravel(), rows + 1j * values) - rows * table.shape[1]
    return below


def solve(
    newton: Callable[[Floats, Index], tuple[Floats, Mask]],
    start: Floats,
    low: ArrayLike,
    high: ArrayLike,
    resolution: float = 1e-13,
) -> Floats:
    """Find many roots at once by Newton's method, bisecting where it strays or stalls.

    `newton(x, which)` gives, for the unfinished problems `which`, a step that points to the root
    and whether that step is the last one needed.
    """
    root = np.empty_like(start)
    x, which = start, np.arange(len(start))
    below, above = np.broadcast_to(low, x.shape), np.broadcast_to(high, x.shape)
    last = before_last = np.full(x.shape, np.inf)
    for _ in range(300):
        step, done = newton(x, which)
        below, above = np.where(step > 0, x, below), np.where(step < 0, x, above)
        target = x + step
        trusted = done | ((below < target) & (target < above) & (np.abs(step) <= before_last / 2))
        target = np.where(trusted, np.clip(target, below, above), (below + above) / 2)
        root[which] = target
        going = ~done & (above - below > resolution * (1 + np.abs(x)))
        if not going.any():
            return root
        last, before_last = np.abs(target - x)[going], last[going]
        x, which, below, above = target[going], which[going], below[going], above[going]
    raise ValueError("a root search on the posterior of θ did not converge")

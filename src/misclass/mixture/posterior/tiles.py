"""Passes over the data in pieces that stay in the processor's cache."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from misclass.mixture.inputs import Floats

TILE = 32768
# OpenBLAS splits longer dot products between threads, and the last digit would follow their number.
RUN = 8192
# Priors stay above θ = 1e-130, so any larger log ratio means "from g" to all digits.
CERTAIN = 400.0


@dataclass(frozen=True)
class Ratios:
    """Likelihood ratios y = g/h of shape (batches, n), with each batch's extremes as columns."""

    y: Floats
    least: Floats
    most: Floats


def tiles(shape: tuple[int, ...]) -> Iterator[tuple[slice, slice]]:
    """Row and column slices that cover an array in order."""
    batches, n = shape
    height = max(1, TILE // n)
    edges = [0, n] if n <= RUN else sorted({*range(0, n, TILE), n - n % RUN, n})
    for top in range(0, batches, height):
        for left, right in pairwise(edges):
            yield slice(top, top + height), slice(left, right)


def dot(a: Floats, b: Floats) -> Floats:
    """The dot products of the rows of two tiles."""
    if a.shape[1] <= RUN:
        return np.vecdot(a, b)  # type: ignore[no-any-return]
    shape = len(a), -1, RUN
    return np.vecdot(a.reshape(shape), b.reshape(shape)).sum(axis=1)  # type: ignore[no-any-return]


def exponentiate(log_ratio: Floats, out: Floats) -> Ratios:
    """Write the ratios to `out`."""
    least, most = np.full((len(out), 1), np.inf), np.zeros((len(out), 1))
    cap = np.exp(CERTAIN)
    for rows, columns in tiles(out.shape):
        y = np.exp(log_ratio[rows, columns], out=out[rows, columns])
        top = y.max(axis=1, keepdims=True)
        if top.max() > cap:
            np.minimum(y, cap, out=y)
        np.maximum(most[rows], top, out=most[rows])
        np.minimum(least[rows], y.min(axis=1, keepdims=True), out=least[rows])
    return Ratios(out, np.minimum(least, cap), np.minimum(most, cap))


def scores(y: Floats, odds: Floats) -> Floats:
    """θ times each observation's score, at the θ whose `odds` are (1-θ)/θ."""
    score = y - 1
    score /= y + odds
    return score


def power_sums(v: Floats, order: int) -> Floats:
    """Each row's sums of v, v², ... up to the even power `order`, as shape (order, rows)."""
    sums = np.empty((order, len(v)))
    sums[0], sums[1] = v.sum(axis=1), dot(v, v)
    power = v
    for j in range(2, order, 2):
        higher = power * v
        sums[j], sums[j + 1] = dot(power, higher), dot(higher, higher)
        power = higher
    return sums

"""Passes over the data in pieces that stay in the processor's cache."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from misclass.floats import Floats

TILE = 32768
# OpenBLAS splits longer dot products between threads, and the last digit would follow their number.
RUN = 8192
# Priors stay above θ = 1e-130, so any larger log ratio means "from g" to all digits.
CERTAIN = 400.0
_ONES = np.ones(RUN)


@dataclass(frozen=True)
class Ratios:
    """Likelihood ratios y = g/h of shape (batches, n), with each batch's extremes as columns."""

    y: Floats
    least: Floats
    most: Floats


@contextmanager
def tiled_arithmetic() -> Iterator[None]:
    """Allow overflow to inf, and keep NumPy from copying a tile's rows into its buffer.

    It does that to broadcast a column along rows shorter than half the buffer, at three times the
    cost. Leaving `errstate` restores the buffer's size.
    """
    with np.errstate(all="ignore"):
        np.setbufsize(512)
        yield


def tiles(shape: tuple[int, ...]) -> Iterator[tuple[slice, slice]]:
    """Row and column slices that cover an array in order."""
    batches, n = shape
    height = max(1, TILE // n)
    edges = [0, n] if n <= RUN else sorted({*range(0, n, TILE), n - n % RUN, n})
    for top in range(0, batches, height):
        for left, right in pairwise(edges):
            yield slice(top, top + height), slice(left, right)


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
    """Each row's sums of v, v², ... up to the power `order`, as shape (order, rows)."""
    runs = v.reshape(len(v), -1, min(v.shape[1], RUN))
    sums = np.empty((order, *runs.shape[:2]))
    np.vecdot(runs, _ONES[: runs.shape[2]], out=sums[0])
    np.vecdot(runs, runs, out=sums[1])
    power = square = runs * runs
    for j in range(2, order):
        if j > 2 and j % 2 == 0:
            power = np.multiply(power, square, out=None if power is square else power)
        np.vecdot(power, square if j % 2 else runs, out=sums[j])
    return sums.sum(axis=2)  # type: ignore[no-any-return]

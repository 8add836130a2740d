"""The score of θ: its power sums, taken in pieces that stay in the cache, and its zero."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from misclass.checks import Floats, Index, Mask
from misclass.mixture.numerics.roots import solve

TILE = 32768
# OpenBLAS splits longer dot products between threads, and the last digit would follow their number.
RUN = 8192
# Priors stay above θ = 1e-130, so any larger ratio means "from g" to all digits.
CERTAIN = math.exp(400)
_ONES = np.ones(RUN)

STRIDE = 32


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


def tiles(shape: tuple[int, ...], size: int = TILE) -> Iterator[tuple[slice, slice]]:
    """Row and column slices that cover an array in order."""
    batches, n = shape
    height = max(1, size // n)
    for top in range(0, batches, height):
        for left in range(0, n, size):
            yield slice(top, top + height), slice(left, left + size)


def to_ratios(log_ratio: Floats, out: Floats | None = None) -> Floats:
    """y from log y, kept finite."""
    y: Floats = np.exp(log_ratio, out=out)
    return np.minimum(y, CERTAIN, out=y) if y.max() > CERTAIN else y


def exponentiate(log_ratio: Floats, out: Floats) -> Ratios:
    """Write the ratios to `out`."""
    least, most = np.empty((2, len(out), -(-out.shape[1] // TILE)))
    for rows, columns in tiles(out.shape):
        y = to_ratios(log_ratio[rows, columns], out[rows, columns])
        y.min(axis=1, out=least[rows, columns.start // TILE])
        y.max(axis=1, out=most[rows, columns.start // TILE])
    return Ratios(out, least.min(axis=1, keepdims=True), most.max(axis=1, keepdims=True))


def scores(y: Floats, odds: Floats) -> Floats:
    """θ times each observation's score, at the θ whose `odds` are (1-θ)/θ."""
    score = y - 1
    score /= y + odds
    return score


def power_sums(v: Floats, order: int) -> Floats:
    """Each row's sums of v, v², ... up to the power `order`, as shape (order, rows)."""
    count = -(-v.shape[1] // RUN)
    if spare := -v.shape[1] % count:
        v = np.concatenate([v, np.zeros((len(v), spare))], axis=1)
    runs = v.reshape(len(v), count, -1)
    sums = np.empty((order, *runs.shape[:2]))
    np.vecdot(runs, _ONES[: runs.shape[2]], out=sums[0])
    np.vecdot(runs, runs, out=sums[1])
    power = square = runs * runs
    for j in range(2, order):
        if j > 2 and j % 2 == 0:
            power = np.multiply(power, square, out=None if power is square else power)
        np.vecdot(power, square if j % 2 else runs, out=sums[j])
    return sums[:, :, 0] if count == 1 else sums.sum(axis=2)


@dataclass(frozen=True)
class Mode:
    """The logit of the mode, and the sums of the scores' first three powers at the logit `seen`."""

    logit: Floats
    seen: Floats
    sums: Floats


def _within_two_deviations(step: Floats, deviations: Floats) -> Mask:
    """Within two standard deviations, or so near that the last step leaves less than one."""
    return (deviations <= 2) | ((deviations <= 12) & (np.abs(step) <= 0.03))


def precisely(step: Floats, _: Floats) -> Mask:
    """Convergence is quadratic, so that the last step leaves rounding error alone."""
    return np.abs(step) <= 1e-8


def find_mode(
    y: Floats,
    alpha: float,
    beta: float,
    enough: Callable[[Floats, Floats], Mask] = _within_two_deviations,
) -> Mode:
    """Each batch's mode, which must lie inside (0, 1)."""
    batches, n = y.shape
    reach = math.log(n + alpha + beta) + 1
    low, high = math.log(alpha or 1e-20) - reach, reach - math.log(beta or 1e-20)
    if n >= TILE:
        few = np.ascontiguousarray(y[:, ::STRIDE])
        start = find_mode(few, max(alpha, 1) / STRIDE, max(beta, 1) / STRIDE).logit.clip(low, high)
    else:
        start = np.full(batches, math.log((n / 2 + alpha) / (n / 2 + beta)))
    seen, derivatives = np.empty(batches), np.empty((3, batches))

    def newton(at: Floats, which: Index) -> tuple[Floats, Mask]:
        odds = np.exp(-at)
        sums = _derivatives(y, which, odds[:, None])
        seen[which], derivatives[:, which] = at, sums
        step, deviations = _step(odds, sums[0], sums[1], alpha, beta)
        return step, enough(step, deviations)

    return Mode(solve(newton, start, low, high), seen, derivatives)


def _derivatives(y: Floats, which: Index, odds: Floats) -> Floats:
    sums = np.zeros((3, len(which)))
    for rows, columns in tiles((len(which), y.shape[1])):
        tile = y[rows if len(which) == len(y) else which[rows], columns]
        sums[:, rows] += power_sums(scores(tile, odds[rows]), 3)
    return sums


def _step(
    odds: Floats, slope: Floats, curvature: Floats, alpha: float, beta: float
) -> tuple[Floats, Floats]:
    """Jump to the mode of the θ^A (1-θ)^B that matches both derivatives.

    Unlike a parabola, this stays inside (0, 1), and lands on a mode near an end in one step.
    Also returns the length of the step in standard deviations.
    """
    theta = 1 / (1 + odds)
    shared = np.maximum(odds * theta * (curvature - slope), np.maximum(-slope, 0))
    a, b = slope + shared + alpha, shared * odds + beta
    step = np.log(a * odds / b)
    return step, np.abs(step) * theta * np.sqrt(a * odds * odds + b)


def mle_logit(y: Floats) -> Floats:
    """The logit of each batch's estimate, from the ratios themselves."""
    inward = np.zeros((2, len(y)))
    for rows, columns in tiles(y.shape):
        excess = y[rows, columns] - 1
        inward[0, rows] += excess.sum(axis=1)
        excess /= y[rows, columns]
        inward[1, rows] -= excess.sum(axis=1)
    from_zero, from_one = inward > 0
    estimate = np.select([from_zero, from_one], [np.inf, -np.inf], 0.0)
    inside = from_zero & from_one
    if inside.any():
        estimate[inside] = find_mode(y if inside.all() else y[inside], 0, 0, precisely).logit
    return estimate

"""The maximum of the likelihood times θ^α (1-θ)^β."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from misclass.floats import Floats
from misclass.mixture.posterior.numerics import Index, Mask, expit, solve
from misclass.mixture.posterior.tiles import TILE, power_sums, scores, tiles

STRIDE = 32


@dataclass(frozen=True)
class Mode:
    """The logit of the mode, and the sums of the scores' first three powers at the logit `seen`."""

    logit: Floats
    seen: Floats
    sums: Floats


def roughly(step: Floats, deviations: Floats) -> Mask:
    """Within a standard deviation, or so near that the last step leaves less than one."""
    return (deviations <= 1) | ((deviations <= 12) & (np.abs(step) <= 0.03))


def precisely(step: Floats, _: Floats) -> Mask:
    """Convergence is quadratic, so that the last step leaves rounding error alone."""
    return np.abs(step) <= 1e-8


def find_mode(
    y: Floats, alpha: float, beta: float, enough: Callable[[Floats, Floats], Mask] = roughly
) -> Mode:
    """Each batch's mode, which must lie inside (0, 1)."""
    batches, n = y.shape
    reach = np.log(n + alpha + beta) + 1
    low, high = np.log(alpha or 1e-20) - reach, reach - np.log(beta or 1e-20)
    if n >= TILE:
        few = np.ascontiguousarray(y[:, ::STRIDE])
        start = find_mode(few, max(alpha, 1) / STRIDE, max(beta, 1) / STRIDE).logit
    else:
        start = np.full(batches, np.log((n / 2 + alpha) / (n / 2 + beta)))
    seen, derivatives = np.empty(batches), np.empty((3, batches))

    def newton(at: Floats, which: Index) -> tuple[Floats, Mask]:
        sums = _derivatives(y, which, np.exp(-at)[:, None])
        seen[which], derivatives[:, which] = at, sums
        step, deviations = _step(at, sums[0], sums[1], alpha, beta)
        return step, enough(step, deviations)

    return Mode(solve(newton, np.clip(start, low, high), low, high), seen, derivatives)


def _derivatives(y: Floats, which: Index, odds: Floats) -> Floats:
    sums = np.zeros((3, len(which)))
    for rows, columns in tiles((len(which), y.shape[1])):
        tile = y[rows if len(which) == len(y) else which[rows], columns]
        sums[:, rows] += power_sums(scores(tile, odds[rows]), 3)
    return sums


def _step(
    at: Floats, slope: Floats, curvature: Floats, alpha: float, beta: float
) -> tuple[Floats, Floats]:
    """Jump to the mode of the θ^A (1-θ)^B that matches both derivatives.

    Unlike a parabola, this stays inside (0, 1), and lands on a mode near an end in one step.
    Also returns the length of the step in standard deviations.
    """
    theta, rest = expit(at), expit(-at)
    a = np.maximum(theta * slope + rest * curvature, np.maximum(slope, 0)) + alpha
    b = np.maximum(rest * (curvature - slope), np.maximum(-slope, 0)) * rest / theta + beta
    step = np.log(a / b) - at
    return step, np.abs(step) * np.sqrt(a * rest**2 + b * theta**2)

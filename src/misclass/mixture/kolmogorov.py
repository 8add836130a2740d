"""Kolmogorov distances between a batch and the mixture that is supposed to have produced it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, kolmogorov

from misclass.mixture.calibrated.calibration import Calibration
from misclass.mixture.inputs import Floats

# A batch is first compared at this many of its values, since a model's cdf can be slow.
PROBES = 2048


class Gap(NamedTuple):
    """Where two distribution functions differ most: the shares of each at or below `at`.

    If `strict`, they are the shares below it.
    """

    at: float
    observed: float
    expected: float
    strict: bool = False

    @property
    def distance(self) -> float:
        return abs(self.observed - self.expected)


def p_value(distance: float, size: float) -> float:
    """Kolmogorov's limiting tail probability, which errs high for small or discrete samples."""
    return float(kolmogorov(distance * np.sqrt(size)))


def gap_from_model(x: Floats, cdf: Callable[[Floats], Floats]) -> Gap:
    """The exact widest gap between a sample and `cdf`, evaluated at (values, left limits)."""
    values, counts = np.unique(x, return_counts=True)
    at_most = counts.cumsum() / len(x)
    observed = np.stack([at_most, at_most - counts / len(x)])
    probes = np.unique(np.linspace(0, len(values) - 1, min(PROBES, len(values))).astype(int))
    expected = cdf(values[probes])
    # Both functions rise, so the values at two probes bound every gap between them.
    reach = np.maximum(
        observed[1, probes[1:]] - expected[0, :-1], expected[1, 1:] - observed[0, probes[:-1]]
    )
    suspect = np.repeat(reach > np.abs(observed[:, probes] - expected).max(), np.diff(probes))
    if suspect.any():
        more = np.flatnonzero(suspect)
        probes, expected = np.r_[probes, more], np.hstack([expected, cdf(values[more])])
    side, index = np.unravel_index(np.abs(observed[:, probes] - expected).argmax(), expected.shape)
    where = probes[index]
    return Gap(values[where], observed[side, where], float(expected[side, index]), bool(side))


def gap_from_reference(score: Floats, g: Floats, h: Floats) -> tuple[Gap, float]:
    """The gap from the nearest mixture of two sorted reference classes, and a p-value.

    The p-value is the largest over θ, so that no estimate of θ is relied on. At each θ the
    three samples' noise adds up to that of one sample of size 1/(1/n + θ²/m_g + (1-θ)²/m_h).
    """
    batch = np.sort(score)
    # The mixture is constant between reference scores, so the widest gap is at or just below one.
    at = np.unique(np.concatenate([g, h]))
    at = at[np.linspace(0, len(at) - 1, min(PROBES, len(at))).astype(int)]
    observed, of_g, of_h = (
        np.r_[sample.searchsorted(at, "right"), sample.searchsorted(at, "left")] / len(sample)
        for sample in (batch, g, h)
    )

    def distances(theta: Floats) -> Floats:
        widest: Floats = np.abs(observed - of_h - theta[:, None] * (of_g - of_h)).max(axis=1)
        return widest

    def squared_statistics(theta: Floats) -> Floats:
        return distances(theta) ** 2 / (
            1 / len(batch) + theta**2 / len(g) + (1 - theta) ** 2 / len(h)
        )

    expected = of_h + _minimise(distances)[0] * (of_g - of_h)
    index = int(np.abs(observed - expected).argmax())
    gap = Gap(at[index % len(at)], observed[index], expected[index], index >= len(at))
    return gap, p_value(np.sqrt(_minimise(squared_statistics)[1]), 1)


def gap_from_logistic(calibration: Calibration) -> tuple[Gap, float, str]:
    """The gap between the smaller reference class and its logistic fit, a p-value, and its name.

    The other class's gap is the mirror image, scaled down by the ratio of their sizes.
    """
    g, h = calibration.g, calibration.h
    name, sample, sign = ("g", g, 1) if len(g) <= len(h) else ("h", h, -1)
    at, counts = np.unique(np.concatenate([g, h]), return_counts=True)
    fitted = counts * expit(sign * (calibration.log_ratio(at) + np.log(len(g) / len(h))))
    expected = fitted.cumsum() / fitted.sum()
    observed = sample.searchsorted(at, "right") / len(sample)
    index = np.abs(observed - expected).argmax()
    gap = Gap(at[index], observed[index], expected[index])
    return gap, p_value(gap.distance, len(sample)), name


def _minimise(function: Callable[[Floats], Floats]) -> tuple[float, float]:
    """The least point in [0, 1], to within 1e-5, and the value there, by ever finer grids."""
    low, high = 0.0, 1.0
    for _ in range(4):
        theta = np.linspace(low, high, 33)
        values = function(theta)
        best = int(values.argmin())
        low, high = theta[max(best - 1, 0)], theta[min(best + 1, 32)]
    return float(theta[best]), float(values[best])

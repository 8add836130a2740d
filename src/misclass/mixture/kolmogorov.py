"""Kolmogorov distances between a batch and the mixture that is supposed to have produced it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, kolmogorov

from misclass.floats import Floats
from misclass.mixture.calibrated.calibration import Calibration
from misclass.mixture.posterior.numerics import Index

# A batch is first compared at this many of its values, since a model's cdf can be slow. Where the
# widest gap may lie between two of them, the next round tries this many more.
PROBES, SPLIT = 256, 16
# A reference class is thinned to this many scores, which can hide 1/1000 of a distance.
REFERENCE_PROBES = 1024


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
    x = np.sort(x)
    at = np.unique(_thinned(x, PROBES))
    while True:
        ranks = _ranks(x, at)
        observed, expected = ranks / len(x), cdf(at)
        gap = _widest(at, observed, expected)
        # Both functions rise, so the values at two probes bound every gap between them.
        reach = np.maximum(observed[1, 1:] - expected[0, :-1], expected[1, 1:] - observed[0, :-1])
        first, last = ranks[0, :-1], ranks[1, 1:] - 1
        suspect = (reach > gap.distance) & (first <= last)
        if not suspect.any():
            return gap
        at = np.union1d(at, x[np.linspace(first[suspect], last[suspect], SPLIT).astype(int)])


def gap_from_reference(score: Floats, g: Floats, h: Floats) -> tuple[Gap, float]:
    """The gap from the nearest mixture of two sorted reference classes, and a p-value.

    The p-value is the largest over θ, so that no estimate of θ is relied on. At each θ the
    three samples' noise adds up to that of one sample of size 1/(1/n + θ²/m_g + (1-θ)²/m_h).
    """
    batch = np.sort(score)
    # The mixture is constant between reference scores, so the widest gap is at or just below one.
    at = np.union1d(_thinned(g, REFERENCE_PROBES), _thinned(h, REFERENCE_PROBES))
    observed, of_g, of_h = (_ranks(sample, at).ravel() / len(sample) for sample in (batch, g, h))

    def distances(theta: Floats) -> Floats:
        widest: Floats = np.abs(observed - of_h - theta[:, None] * (of_g - of_h)).max(axis=1)
        return widest

    def squared_statistics(theta: Floats) -> Floats:
        return distances(theta) ** 2 / (
            1 / len(batch) + theta**2 / len(g) + (1 - theta) ** 2 / len(h)
        )

    expected = of_h + _minimise(distances)[0] * (of_g - of_h)
    gap = _widest(at, observed, expected)
    return gap, p_value(np.sqrt(_minimise(squared_statistics)[1]), 1)


def gap_from_logistic(calibration: Calibration) -> tuple[Gap, float, str]:
    """The gap between the smaller reference class and its logistic fit, a p-value, and its name.

    The other class's gap is the mirror image, scaled down by the ratio of their sizes.
    """
    g, h = calibration.g, calibration.h
    name, sample, sign = ("g", g, 1) if len(g) <= len(h) else ("h", h, -1)
    at, counts = np.unique(np.concatenate([g, h]), return_counts=True)
    fitted = counts * expit(sign * (calibration.log_ratio(at) + np.log(len(g) / len(h))))
    observed = sample.searchsorted(at, "right") / len(sample)
    gap = _widest(at, observed, fitted.cumsum() / fitted.sum())
    return gap, p_value(gap.distance, len(sample)), name


def _thinned(sample: Floats, most: int) -> Floats:
    """Values at evenly spaced ranks of a sorted sample, its ends included."""
    ranks: Index = np.linspace(0, len(sample) - 1, min(most, len(sample))).round().astype(np.intp)
    return sample[ranks]


def _ranks(sample: Floats, at: Floats) -> Index:
    """How much of a sorted sample is at or below each point, and how much below it, as two rows."""
    return np.stack([sample.searchsorted(at, "right"), sample.searchsorted(at, "left")])


def _widest(at: Floats, observed: Floats, expected: Floats) -> Gap:
    """The widest gap among shares at or below each point, and then any shares below each."""
    index = int(np.abs(observed - expected).argmax())
    return Gap(at[index % len(at)], observed.item(index), expected.item(index), index >= len(at))


def _minimise(function: Callable[[Floats], Floats]) -> tuple[float, float]:
    """The least point in [0, 1], to within 1e-5, and the value there, by ever finer grids."""
    low, high = 0.0, 1.0
    for _ in range(4):
        theta = np.linspace(low, high, 33)
        values = function(theta)
        best = int(values.argmin())
        low, high = theta[max(best - 1, 0)], theta[min(best + 1, 32)]
    return float(theta[best]), float(values[best])

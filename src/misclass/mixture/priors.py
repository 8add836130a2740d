"""Priors for θ: what users may pass, and how each is integrated."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy import stats

from misclass.checks import Floats, as_batches, require
from misclass.mixture.numerics.beta_prior import Beta, beta
from misclass.mixture.numerics.density_prior import Density, checked, histogram
from misclass.mixture.numerics.discrete_prior import Atoms
lazy from misclass.mixture.distributions import frozen_twin

SMALLEST_THETA = 1e-100
BETA_RANGE = (1e-6, 1e12)


@dataclass(frozen=True, init=False, eq=False)
class DiscretePrior:
    """A prior that puts θ on finitely many points of [0, 1]. One point is a known θ.

    Parameters
    ----------
    points
        Values of θ. 0 and 1 are allowed; any other is at least 1e-100.
    weights
        Their probabilities, or any multiple of them. Equal by default.

    Examples
    --------
    >>> DiscretePrior([0.0, 0.2], [3, 1]).weights
    array([0.75, 0.25])
    """

    points: Floats
    weights: Floats

    def __init__(self, points: ArrayLike, weights: ArrayLike | None = None) -> None:
        theta = _vector(points, "points")
        mass = np.ones(len(theta)) if weights is None else _vector(weights, "weights")
        if len(mass) != len(theta):
            raise ValueError(f"there are {len(theta)} points but {len(mass)} weights")
        require((theta >= 0) & (theta <= 1), theta, "points", "is outside [0, 1]")
        require(
            (theta == 0) | (theta >= SMALLEST_THETA), theta, "points", "is below 1e-100 but not 0"
        )
        require((mass >= 0) & np.isfinite(mass), mass, "weights", "is negative or infinite")
        if not mass.any():
            raise ValueError("weights are all 0")
        mass /= mass.max()
        for name, values in (("points", theta), ("weights", mass / mass.sum())):
            values.flags.writeable = False
            object.__setattr__(self, name, values)


def _vector(values: ArrayLike, name: str) -> Floats:
    array, single = as_batches(np.atleast_1d(values), name)
    if not single:
        raise ValueError(f"{name} must have one dimension, not shape {array.shape}")
    return array[0].copy()  # type: ignore[no-any-return]


def prepare(prior: Any) -> Beta | Density | Atoms:
    """Check a user's prior, and choose how to integrate over it."""
    if prior is None:
        return beta(1.0, 1.0)
    if isinstance(prior, DiscretePrior):
        return _atoms(prior)
    prior = frozen_twin(prior, "prior")
    if isinstance(prior, stats.rv_continuous) and not prior.numargs:
        prior = prior()
    family = getattr(prior, "dist", None)
    if not isinstance(family, stats.rv_continuous):
        raise ValueError(
            "prior must be a frozen continuous scipy.stats distribution, such as beta(2, 5), "
            f"or a DiscretePrior, not {prior!r}"
        )
    low, high = _support(prior)
    if type(family) is stats.rv_histogram:
        return _histogram(prior, low, high)
    _check_range(low, high)
    if (low, high) == (0, 1):
        if type(family) is type(stats.beta):
            return _beta(prior)
        if type(family) in (type(stats.uniform), type(stats.arcsine)):
            return beta(1.0, 1.0) if family.name == "uniform" else beta(0.5, 0.5)
    return Density(checked(prior, max(low, 0.0), min(high, 1.0)))


def _support(prior: Any) -> tuple[float, float]:
    low, high = prior.support()
    if np.ndim(low) or np.ndim(high):
        raise ValueError("prior must be one distribution, but its parameters are arrays")
    if not low < high:
        raise ValueError(f"prior has invalid parameters: {prior.args} {prior.kwds or ''}".strip())
    return float(low), float(high)


def _check_range(low: float, high: float) -> None:
    # A shifted and scaled distribution may overshoot an end by rounding alone.
    if low < -1e-15 or high > 1 + 1e-15:
        raise ValueError(f"prior must lie within [0, 1], but its support is [{low}, {high}]")


def _beta(prior: Any) -> Beta:
    given = dict(zip("ab", prior.args, strict=False)) | prior.kwds
    a, b = float(given["a"]), float(given["b"])
    if min(a, b) < BETA_RANGE[0] or max(a, b) > BETA_RANGE[1]:
        raise ValueError(f"prior is beta({a}, {b}), but its parameters must be from 1e-6 to 1e12")
    return beta(a, b)


def _histogram(prior: Any, low: float, high: float) -> Density:
    # SciPy has no public name for the bins. Heights come from the pdf, as the cdf loses tiny ones.
    edges = np.asarray(prior.dist._hbins, dtype=float)
    mass = prior.dist.pdf(edges[:-1] + np.diff(edges) / 2) * np.diff(edges)
    if not (np.isfinite(mass) & (mass >= 0)).all():
        raise ValueError("prior is a histogram with a negative or undefined height")
    if (low, high) != (edges[0], edges[-1]):
        edges = np.interp(edges, edges[[0, -1]], [low, high])
    starts, ends = edges[:-1][mass > 0], edges[1:][mass > 0]
    _check_range(starts[0], ends[-1])
    if ends[0] < SMALLEST_THETA:
        raise ValueError(f"prior has a bin that ends at {ends[0]}, below the limit of 1e-100")
    return Density(histogram(starts.clip(0, 1), ends.clip(0, 1), mass[mass > 0]))


def _atoms(prior: DiscretePrior) -> Atoms:
    points, index = np.unique(np.append(prior.points, [0.0, 1.0]), return_inverse=True)
    log_weight = np.log(np.bincount(index, np.append(prior.weights, [0.0, 0.0])))
    inside = np.flatnonzero(np.isfinite(log_weight[1:-1])) + 1
    return Atoms(points[inside], log_weight[inside], log_weight[[0, -1]])

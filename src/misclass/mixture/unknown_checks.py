"""The samples and priors that `classify_unknown` accepts."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from misclass.checks import Floats, Mask, require
from misclass.mixture.distributions import as_frozen, parameters
from misclass.mixture.numerics.two_components import FAMILIES, Family
from misclass.mixture.pieces import Narrow

# Past these limits float64 cannot place the nodes finely enough, or reach the prior's tail.
WIDEST_NORMAL = 1e7
WIDEST_SPREAD = 1e9
LARGEST_COUNT = 1e10
WIDEST_EXPONENTIAL = 1e30
SMALLEST_SHAPE = 0.1
# A tighter prior on θ makes a ridge that is too thin for the lattice.
LARGEST_SHAPE = {"prior": 1e3, "component_prior": 1e6}


def check_sample(
    x: Floats, members: Sequence[Narrow | slice], family: str, sigma: float | None
) -> None:
    """Refuse a family, a sigma, or batches of observations that do not belong together."""

    def in_batch(test: Callable[[Floats], Mask | np.bool_]) -> Mask:
        valid, flat = np.empty(x.size, dtype=bool), x.ravel()
        for rows in members:
            valid[rows] = test(flat[rows])
        return valid.reshape(x.shape)

    if not isinstance(family, str) or family not in FAMILIES:
        raise ValueError(f"family must be one of {', '.join(FAMILIES)}, not {family!r}")
    check = partial(require, values=x, name="x")
    check(np.isfinite(x), reason="is not a finite number")
    if family == "normal" and sigma is None:
        check(np.abs(x) < 1e300, reason="is too large: a value is at most 1e300")
        reason = "is the only value in its batch: spreads need two values, or a known sigma"
        check(in_batch(lambda x: x.min() < x.max()), reason=reason)
        near = in_batch(_near_median)
        check(near, reason=f"is over {WIDEST_SPREAD:g} times farther from the median than is usual")
    elif family == "normal":
        if not (isinstance(sigma, Real) and 0 < float(sigma) < math.inf):
            raise ValueError(
                "sigma, the standard deviation within a component, must be a positive number, "
                f"not {sigma!r}"
            )
        near = in_batch(partial(_near_median, sigma=float(sigma)))
        check(near, reason=f"is over {WIDEST_NORMAL:g} sigma from the median")
    elif sigma is not None:
        raise ValueError(f"sigma is {sigma!r}, but only the normal family has one")
    else:
        check(x >= 0, reason=f"is negative, unlike any value of the {family} family")
    if family == "poisson":
        check(x == np.floor(x), reason="is not a whole number, as a count must be")
        check(x <= LARGEST_COUNT, reason=f"is too large: a count is at most {LARGEST_COUNT:g}")
    elif family == "exponential":
        check(
            in_batch(lambda x: x.max() > 0),
            reason="is the largest: the sample needs a positive value",
        )
        tiny = in_batch(lambda x: (x > 0) & (x < x.max() / WIDEST_EXPONENTIAL))
        check(~tiny, reason=f"is over {WIDEST_EXPONENTIAL:g} times smaller than the largest")


def _near_median(x: Floats, sigma: float | None = None) -> Mask:
    """Without `sigma`, the scale is about the median distance of the distinct values from there."""
    # The lower median cannot overflow.
    median = float(np.partition(x, (x.size - 1) // 2)[(x.size - 1) // 2])
    if sigma is None:
        distances = np.unique(np.abs(np.r_[x[:: x.size // 1000 + 1], x.min(), x.max()] - median))
        reach = WIDEST_SPREAD * float(np.median(distances[distances > 0]))
    else:
        reach = WIDEST_NORMAL * sigma
    return (median - reach <= x) & (x <= median + reach)


def default_prior(x: Floats, name: str) -> tuple[float, float]:
    """A prior that spans the sample, and is too weak to pull a component off its observations.

    Like any conjugate prior, it is given as the mean and number of some imagined observations.
    `x` are the sorted distinct values.
    """
    low, high = float(x[0]), float(x[-1])
    if name == "normal":
        return (low + high) / 2, max(high - low, 1.0) ** -2
    if name == "poisson":
        return max(high, 1.0), 1 / max(high, 1.0)
    return low or float(x[1]), 0.25


def given_prior(prior: Any, family: Family, origin: float, unit: float) -> tuple[float, float]:
    *shape, loc, scale = _parameters(prior, "component_prior", family.conjugate)
    if not family.power:
        mean, spread = (loc - origin) / unit, scale / unit
        if abs(mean) > WIDEST_NORMAL or not 1 / WIDEST_NORMAL <= spread <= WIDEST_NORMAL:
            raise ValueError(
                f"component_prior is norm({loc}, {scale}): its mean must be within "
                f"{WIDEST_NORMAL:g} units of the data, and its scale within that factor of a unit, "
                "which is sigma or else the range of the data"
            )
        return mean, spread**-2
    if loc != 0:
        raise ValueError(f"component_prior must have loc 0, not {loc}: pass its scale as scale=")
    if family.power == 1:
        return shape[0] * scale, 1 / scale
    return scale / unit / shape[0], shape[0]


def beta_shapes(prior: Any) -> tuple[float, float]:
    if prior is None:
        return 1.0, 1.0
    prior = as_frozen(prior, "prior")
    if prior.dist.name == "uniform" and prior.support() == (0, 1):
        return 1.0, 1.0
    a, b, loc, scale = _parameters(prior, "prior", "beta")
    if (loc, scale) != (0, 1):
        raise ValueError(f"prior must have loc 0 and scale 1, not {loc} and {scale}")
    return a, b


def _parameters(frozen: Any, argument: str, name: str) -> list[float]:
    """The shapes, loc and scale of a frozen scipy.stats distribution, which must be `name`."""
    frozen = as_frozen(frozen, argument)
    if frozen.dist.name != name:
        raise ValueError(f"{argument} must be a scipy.stats.{name}, not {frozen.dist.name}")
    given, low, high = parameters(frozen), SMALLEST_SHAPE, LARGEST_SHAPE[argument]
    for key, value in given.items():
        if key not in ("loc", "scale") and not low <= value <= high:
            raise ValueError(
                f"{argument}'s shape {key} must be from {low:g} to {high:g}, not {value}"
            )
    return [float(value) for value in given.values()]

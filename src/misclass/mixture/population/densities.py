"""Log densities and their difference, kept right where the densities themselves underflow."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import special

from misclass.floats import Floats
from misclass.mixture.population.distributions import (
    Distribution,
    is_discrete,
    parameters,
    shape_names,
)

# Just above the log of the smallest normal float.
UNDERFLOW = -700.0
# SciPy makes a dozen temporary arrays in a call. At this size they stay in the cache.
_BLOCK = 2**15
_LOG_ROOT_2PI = math.log(2 * math.pi) / 2

# SciPy takes the log of these densities after computing them, so it gives -inf in their tails.
_TAILS: dict[str, Callable[..., Floats]] = {
    "dlaplace": lambda z, a: np.log(np.tanh(a / 2)) - a * abs(z),
    "foldnorm": lambda z, c: np.logaddexp(-((z - c) ** 2) / 2, -((z + c) ** 2) / 2) - _LOG_ROOT_2PI,
    "hypsecant": lambda z: math.log(2 / math.pi) - np.logaddexp(z, -z),
    "invweibull": lambda z, c: np.log(c) - (c + 1) * np.log(z) - z**-c,
    "laplace": lambda z: -abs(z) - math.log(2),
    "levy": lambda z: -1.5 * np.log(z) - 0.5 / z - _LOG_ROOT_2PI,
    "levy_l": lambda z: -1.5 * np.log(-z) + 0.5 / z - _LOG_ROOT_2PI,
    "logser": lambda z, p: z * np.log(p) - np.log(-z * np.log1p(-p)),
    "moyal": lambda z: -(z + np.exp(-z)) / 2 - _LOG_ROOT_2PI,
    "pareto": lambda z, b: np.log(b) - (b + 1) * np.log(z),
    "planck": lambda z, rate: np.log(-np.expm1(-rate)) - rate * z,
    "rice": lambda z, b: np.log(z * special.i0e(z * b)) - (z - b) ** 2 / 2,
}


def log_density(distribution: Distribution, x: Floats) -> Floats:
    """The log of the density, or of the mass function, at each point of the array `x`."""
    discrete = is_discrete(distribution)
    with np.errstate(all="ignore"):
        values: Floats = distribution.logpmf(x) if discrete else distribution.logpdf(x)
        formula = _TAILS.get(distribution.dist.name)
        if formula is not None and (lost := values < UNDERFLOW).any():
            lost &= _inside(distribution, x)
            given = parameters(distribution)
            shapes = [given[name] for name in shape_names(distribution.dist)]
            scale = given.get("scale", 1)
            values[lost] = formula((x[lost] - given["loc"]) / scale, *shapes) - math.log(scale)
    return values


def log_ratio(g: Distribution, h: Distribution, x: Floats) -> Floats:
    """log g - log h at each point of the finite vector `x`, and nan where that is undefined."""
    if is_discrete(g) and x.size > _BLOCK:
        # Counts repeat, and looking one up costs far less than SciPy's log-gamma functions.
        low, high = x.min(), x.max()
        if high - low < _BLOCK - 1 and (x == np.floor(x)).all():
            table = _direct(g, h, low + np.arange(high - low + 1))
            return np.asarray(table[(x - low).astype(np.intp)])
    formula = _normal_log_ratio if g.dist.name == h.dist.name == "norm" else _direct
    ratio = np.empty(x.size)
    with np.errstate(all="ignore"):
        for start in range(0, x.size, _BLOCK):
            ratio[start : start + _BLOCK] = formula(g, h, x[start : start + _BLOCK])
    return ratio


def _direct(g: Distribution, h: Distribution, x: Floats) -> Floats:
    with np.errstate(all="ignore"):
        log_g, log_h = log_density(g, x), log_density(h, x)
        ratio = log_g - log_h
        if np.isfinite(ratio).all():
            return ratio
        poles = (log_g == np.inf) & (log_h == np.inf)
        if poles.any():
            ratio[poles] = _ratio_at_poles(g, h, x[poles])
        ratio[_too_small_to_compare(g, x, log_g, log_h)] = np.nan
        ratio[_too_small_to_compare(h, x, log_h, log_g)] = np.nan
    return ratio


def identical(g: Distribution, h: Distribution) -> bool:
    """Whether g and h are one distribution to within rounding, whatever their families."""
    # The second look is dearer, and only a pair that passes the first needs it.
    return all(_agree_at_quantiles(g, h, points) for points in (3, 301))


def _agree_at_quantiles(g: Distribution, h: Distribution, points: int) -> bool:
    # Uneven levels keep the quantiles off the round numbers where densities jump.
    levels = (np.arange(points) + 0.382) / points
    with np.errstate(all="ignore"):
        x = np.concatenate([g.ppf(levels), h.ppf(levels)])
        gaps = [np.nanmax(abs(gap), initial=0) for gap in (g.cdf(x) - h.cdf(x), log_ratio(g, h, x))]
    # SciPy computes some cdfs by quadrature, and some densities with cancellation, but not both.
    return bool(min(gaps) < 1e-13 and max(gaps) < 1e-7)


def why_undefined(g: Distribution, h: Distribution, value: float) -> str:
    """The predicate of a sentence on a value whose log ratio is nan."""
    x = np.array([value])
    if any(_inside(distribution, x)[0] for distribution in (g, h)):
        return "is a value where both g and h are zero or too small to compare"
    return "is a value which neither g nor h allows"


def _inside(distribution: Distribution, x: Floats) -> NDArray[np.bool_]:
    low, high = distribution.support()
    if is_discrete(distribution):
        return np.asarray((low <= x) & (x <= high) & (x % 1 == 0))
    return np.asarray((low < x) & (x < high))


def _normal_log_ratio(g: Distribution, h: Distribution, x: Floats) -> Floats:
    """A difference of two squares, factored so that nothing cancels far from the means."""
    (mean_g, sd_g), (mean_h, sd_h) = (map(float, parameters(d).values()) for d in (g, h))
    shift = (mean_g - mean_h) / sd_g
    if sd_g == sd_h:
        return shift * ((x - mean_h) / sd_h - shift / 2)
    z = (x - mean_h) / sd_h
    difference = z * ((sd_g - sd_h) / sd_g) + shift
    return difference * (z + (x - mean_g) / sd_g) / 2 + math.log(sd_h / sd_g)


def _ratio_at_poles(g: Distribution, h: Distribution, x: Floats) -> Floats:
    """Where both densities are infinite, a value is one rounded onto the pole: step off it."""
    step = np.maximum(np.spacing(abs(x)), 1e-300)
    above, below = (log_density(g, near) - log_density(h, near) for near in (x + step, x - step))
    return np.where(np.isnan(above), below, above)


def _too_small_to_compare(
    distribution: Distribution, x: Floats, own: Floats, other: Floats
) -> NDArray[np.bool_]:
    """Where a density may have underflowed to zero and yet be the larger of the two."""
    family = distribution.dist
    method = "_logpmf" if is_discrete(distribution) else "_logpdf"
    inherited = getattr(family, method).__qualname__.startswith("rv_")
    if not inherited or family.name in _TAILS or np.isfinite(distribution.support()).all():
        return np.zeros(x.shape, dtype=bool)
    return _inside(distribution, x) & np.isneginf(own) & (other < UNDERFLOW)

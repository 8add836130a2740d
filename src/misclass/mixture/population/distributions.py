"""Checks on frozen `scipy.stats` distributions, and what the mixture needs to know of them."""

from typing import Any

import numpy as np

Distribution = Any


def shape_names(family: Any) -> list[str]:
    """The names of a family's parameters, other than loc and scale."""
    return str(family.shapes or "").replace(",", " ").split()


def parameters(distribution: Distribution) -> dict[str, Any]:
    """Every parameter by name, however it was passed. A discrete distribution has no scale."""
    names = [*shape_names(distribution.dist), "loc", "scale"]
    given = dict(zip(names, distribution.args, strict=False)) | distribution.kwds
    defaults = {"loc": 0} if is_discrete(distribution) else {"loc": 0, "scale": 1}
    return {name: (defaults | given)[name] for name in names if name in defaults | given}


def is_discrete(distribution: Distribution) -> bool:
    """Whether the distribution has a mass function in place of a density."""
    return hasattr(distribution.dist, "logpmf")


def as_frozen(distribution: Any, name: str) -> Distribution:
    """Return one valid frozen distribution, or raise a ValueError that calls it `name`."""
    from scipy import stats

    families = (stats.rv_continuous, stats.rv_discrete)
    if isinstance(distribution, families) and not distribution.shapes:
        distribution = distribution()
    if not isinstance(getattr(distribution, "dist", None), families):
        raise ValueError(
            f"{name} must be a frozen univariate scipy.stats distribution such as norm(2, 1), "
            f"not {distribution!r}"
        )
    if problem := _problem(distribution):
        given = ", ".join(f"{key}={value}" for key, value in parameters(distribution).items())
        raise ValueError(f"{name} has invalid parameters ({given}): {problem}")
    return distribution


def _problem(distribution: Distribution) -> str | None:
    given = parameters(distribution)
    loc, scale = given["loc"], given.get("scale", 1)
    with np.errstate(all="ignore"):
        low, high = distribution.support()
    if np.ndim(low) or np.ndim(high) or np.ndim(loc) or np.ndim(scale):
        return "they describe several distributions, not one"
    if not np.isfinite(loc):
        return "loc must be finite"
    if not 0 < scale < np.inf:
        return "scale must be positive and finite"
    if is_discrete(distribution) and loc % 1:
        return "loc must be a whole number"
    if not low <= high or _infinite_shape_fails(distribution):
        return f"see the ranges that scipy.stats.{distribution.dist.name} allows"
    return None


def _infinite_shape_fails(distribution: Distribution) -> bool:
    """SciPy accepts an infinite shape both where it has a meaning (t, truncnorm) and elsewhere."""
    if all(np.isfinite(value).all() for value in parameters(distribution).values()):
        return False
    with np.errstate(all="ignore"):
        return not 0 < distribution.ppf(0.75) - distribution.ppf(0.25) < np.inf

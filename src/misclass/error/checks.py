"""Checks on what users pass to the estimators of an error rate."""

import numpy as np
from numpy.typing import ArrayLike

from misclass.floats import Floats, as_floats, require


def reals(values: ArrayLike, name: str) -> Floats:
    """Return `values` as float64, with no NaN. The result must not be written to."""
    array = as_floats(values, name)
    require(~np.isnan(array), array, name, "is not a number")
    return array


def finite(values: ArrayLike, name: str) -> Floats:
    """Return finite numbers."""
    array = reals(values, name)
    require(np.isfinite(array), array, name, "is not finite")
    return array


def positive(values: ArrayLike, name: str) -> Floats:
    """Return finite, positive numbers."""
    array = finite(values, name)
    require(array > 0, array, name, "is not positive")
    return array


def probabilities(values: ArrayLike, name: str) -> Floats:
    """Return numbers strictly between 0 and 1."""
    array = reals(values, name)
    require((array > 0) & (array < 1), array, name, "is not strictly between 0 and 1")
    return array


def sizes(values: ArrayLike, name: str = "m", least: int = 1) -> Floats:
    """Return numbers of observations, as floats."""
    array = finite(values, name)
    whole = (array >= least) & (array == np.floor(array))
    require(whole, array, name, f"is not a whole number of at least {least}")
    return array


def scalar(array: Floats, name: str) -> float:
    """Return the one number that `array` must be."""
    if array.ndim:
        raise ValueError(f"{name} must be one number, not an array of shape {array.shape}")
    return float(array)


def broadcast(**arrays: Floats) -> tuple[Floats, ...]:
    """Broadcast named arrays to one shape."""
    try:
        return tuple(np.broadcast_arrays(*arrays.values()))
    except ValueError:
        shapes = " and ".join(f"{name} of shape {a.shape}" for name, a in arrays.items())
        raise ValueError(f"{shapes} do not broadcast together") from None

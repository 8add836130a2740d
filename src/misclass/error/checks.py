"""Checks on what users pass to the estimators of an error rate."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from misclass.floats import as_floats

Floats = NDArray[np.float64]


def require(holds: ArrayLike, values: Floats, name: str, fault: str = "") -> None:
    """Name the first element of `values` for which `holds` is false."""
    if np.all(holds):
        return
    index = tuple(np.argwhere(np.logical_not(holds))[0])
    position = f"[{', '.join(map(str, index))}]" if index else ""
    raise ValueError(f"{name}{position} is {values[index]}{fault}")


def reals(values: ArrayLike, name: str) -> Floats:
    """Return `values` as float64, with no NaN. The result must not be written to."""
    array = as_floats(values, name)
    require(~np.isnan(array), array, name)
    return array


def finite(values: ArrayLike, name: str) -> Floats:
    """Return finite numbers."""
    array = reals(values, name)
    require(np.isfinite(array), array, name, ", but must be finite")
    return array


def positive(values: ArrayLike, name: str) -> Floats:
    """Return finite, positive numbers."""
    array = finite(values, name)
    require(array > 0, array, name, ", but must be positive")
    return array


def probabilities(values: ArrayLike, name: str) -> Floats:
    """Return numbers strictly between 0 and 1."""
    array = reals(values, name)
    require((array > 0) & (array < 1), array, name, ", but must be strictly between 0 and 1")
    return array


def sizes(values: ArrayLike, name: str = "m", least: int = 1) -> Floats:
    """Return numbers of observations, as floats."""
    array = finite(values, name)
    whole = (array >= least) & (array == np.floor(array))
    require(whole, array, name, f", but must be a whole number of at least {least}")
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

"""Whatever users pass as numbers, as an array of floats."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

# NumPy would cast these kinds to floats that mean something else.
_NOT_REAL = {"c": "complex ones", "M": "dates", "m": "durations"}


def as_floats(values: ArrayLike, name: str) -> NDArray[np.float64]:
    """Return `values` as float64, with NaN where masked. The result must not be written to."""
    try:
        array = np.asanyarray(values)
        if array.dtype.kind in _NOT_REAL:
            raise TypeError(f"it holds {_NOT_REAL[array.dtype.kind]}")
        return np.asarray(np.ma.filled(array.astype(float, copy=False), np.nan))
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be real numbers in rows of equal length: {error}") from None

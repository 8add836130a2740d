"""Users' numbers as arrays of floats, and the error that names a bad one."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

# NumPy would cast these kinds to floats that mean something else.
_NOT_REAL = {"c": "complex ones", "M": "dates", "m": "durations"}


class BadValue(ValueError):
    """One unusable value, with its position, so that a caller can name the row it came from."""

    def __init__(self, name: str, position: tuple[int, ...], value: object, reason: str) -> None:
        super().__init__(name, position, value, reason)
        self.name, self.position, self.value, self.reason = name, position, value, reason

    def __str__(self) -> str:
        clause = f"which {self.reason}".removeprefix("which is a value ")
        return f"{self.name}{list(self.position) or ''} is {self.value!r}, {clause}"


def require(valid: NDArray[np.bool_], values: NDArray[np.generic], name: str, reason: str) -> None:
    """Raise `BadValue` for the first of `values` that is not `valid`."""
    if not valid.all():
        position = tuple(map(int, np.unravel_index(np.argmin(valid), valid.shape)))
        raise BadValue(name, position, values.item(position), reason)


def as_floats(values: ArrayLike, name: str) -> Floats:
    """Return `values` as float64, with NaN where masked. The result must not be written to."""
    try:
        array = np.asanyarray(values)
        if array.dtype.kind in _NOT_REAL:
            raise TypeError(f"it holds {_NOT_REAL[array.dtype.kind]}")
        return np.asarray(np.ma.filled(array.astype(float, copy=False), np.nan))
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be real numbers in rows of equal length: {error}") from None

"""Checks on what users pass to the rules and estimators."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from misclass.floats import as_floats

Floats = NDArray[np.float64]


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


def as_batches(values: ArrayLike, name: str = "log_ratio") -> tuple[Floats, bool]:
    """Return `values` as float64 of shape (batches, n), and whether they were a single batch.

    The result may be a view of the input, and must not be written to.
    """
    array = as_floats(values, name)
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} must have shape (n,) or (batches, n), not {array.shape}")
    if array.size == 0:
        raise ValueError(f"{name} is empty: its shape is {array.shape}")
    if np.isnan(array.min()):
        position = ", ".join(map(str, np.argwhere(np.isnan(array))[0]))
        raise ValueError(f"{name}[{position}] is nan")
    return np.atleast_2d(array), array.ndim == 1


def unbatch(values: NDArray[Any], single: bool) -> Any:
    """Drop the batch axis of a result if the input had none. One number becomes a Python one."""
    if not single:
        return values
    return values[0].item() if values.ndim == 1 else values[0]


def for_each_batch(values: ArrayLike, batches: int, name: str) -> Floats:
    """Return further values, of shape (k,) or (batches, k), as one row for each batch."""
    rows = as_batches(values, name)[0]
    if len(rows) not in (1, batches):
        raise ValueError(f"{name} has {len(rows)} rows, but there are {batches} batches")
    return np.broadcast_to(rows, (batches, rows.shape[1]))

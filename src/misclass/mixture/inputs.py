"""Checks on what users pass to the rules and estimators."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from misclass.floats import Floats, as_floats, require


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
        require(~np.isnan(array), array, name, "is not a number")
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

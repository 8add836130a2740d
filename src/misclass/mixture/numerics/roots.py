"""Searches for many roots at once."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from misclass.checks import Floats, Index, Mask


def search_rows(table: Floats, rows: Index, values: Floats) -> Index:
    """For each value, how many entries in its row of the row-sorted `table` lie below it."""
    # NumPy orders complex numbers by real part first, so that one search serves all rows.
    keys = np.arange(len(table))[:, None] + 1j * table
    below: Index = np.searchsorted(keys.ravel(), rows + 1j * values) - rows * table.shape[1]
    return below


def solve(
    newton: Callable[[Floats, Index], tuple[Floats, Mask]],
    start: Floats,
    low: ArrayLike,
    high: ArrayLike,
    resolution: float = 1e-13,
) -> Floats:
    """Find many roots at once by Newton's method, bisecting where it strays or stalls.

    `newton(x, which)` gives, for the unfinished problems `which`, a step that points to the root
    and whether that step is the last one needed.
    """
    root = np.empty_like(start)
    x, which = start, np.arange(len(start))
    below, above = low, high
    last = before_last = np.full(x.shape, np.inf)
    for _ in range(300):
        step, done = newton(x, which)
        below, above = np.where(step > 0, x, below), np.where(step < 0, x, above)
        target = np.maximum(x + step, below)
        target = np.minimum(target, above)
        if done.all():
            root[which] = target
            return root
        trusted = done | ((below < target) & (target < above) & (np.abs(step) <= before_last / 2))
        target = np.where(trusted, target, (below + above) / 2)
        done = done | ~(above - below > resolution * (1 + np.abs(x)))
        x, last, before_last = target, np.abs(target - x), last
        if done.any():
            root[which] = x
            going = np.flatnonzero(~done)
            if not len(going):
                return root
            x, which, below, above = x[going], which[going], below[going], above[going]
            last, before_last = last[going], before_last[going]
    raise ValueError("a root search on the posterior of θ did not converge")

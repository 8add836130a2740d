"""The posterior of θ for any smooth likelihood with one main peak, to about four digits."""

from collections.abc import Callable
from typing import Any

import numpy as np

from misclass.checks import Floats
from misclass.mixture.numerics.logits import Window, normalise
from misclass.mixture.numerics.posterior import Posterior, on_points
from misclass.mixture.numerics.quadrature import Cells, arcsine_cells
from misclass.mixture.priors import DiscretePrior, prepare

# The window closes in on where the density is within this many nats of its peak: 5.7 SDs if normal.
DEPTH = 16.0
SEARCH = arcsine_cells(32, 1)
# Under a uniform prior the density is smooth. Any other enters by its mass in each of many cells,
# so that it may jump or be unbounded.
SMOOTH, FINE = arcsine_cells(12, 6), arcsine_cells(512, 1)


def tabulate(log_likelihood: Callable[[Floats], Floats], prior: Any, batches: int) -> Posterior:
    """Each batch's posterior under a user's `prior`.

    `log_likelihood` takes and gives arrays of shape (batches, k). It is called a few times, and
    last at the result's `theta`, so that its other work can be averaged with the result's `weight`.
    """
    with np.errstate(all="ignore"):
        prepare(prior)  # Refuses what the exact rule refuses.
    if isinstance(prior, DiscretePrior):
        points, index = np.unique(prior.points, return_inverse=True)
        with np.errstate(divide="ignore"):
            log_prior = np.log(np.bincount(index, prior.weights))
        values = log_likelihood(np.tile(points, (batches, 1)))
        return on_points(points, normalise(values + log_prior)[0])

    def log_masses(cells: Cells, window: Window) -> Floats:
        values = log_likelihood(window.at(*cells.shares(cells.nodes.ravel())).theta)
        return values + _log_prior(prior, cells, window)

    support = (0.0, 1.0) if prior is None else np.clip(prior.support(), 0, 1)
    low, high = (np.full((batches, 1), float(end)) for end in support)
    edges = np.append(SEARCH.low, 1)
    for _ in range(20):
        values = log_masses(SEARCH, Window(low, 1 - high, high - low)) - SEARCH.log_lengths().T
        held = values > values.max(axis=1, keepdims=True) - DEPTH
        first = np.maximum(held.argmax(axis=1, keepdims=True) - 1, 0)
        last = np.minimum(len(edges) - held[:, ::-1].argmax(axis=1, keepdims=True), len(edges) - 1)
        low, high = low + (high - low) * edges[first], high - (high - low) * (1 - edges[last])
        if (last - first).min() >= 8:
            break
    cells, window = SMOOTH if prior is None else FINE, Window(low, 1 - high, high - low)
    weight, _ = normalise(log_masses(cells, window))
    return Posterior(cells, weight, window, "smooth" if prior is None else "broken", slack=2000)


def _log_prior(prior: Any, cells: Cells, window: Window) -> Floats:
    if prior is None:
        return cells.log_lengths().ravel()
    edges = window.at(*cells.shares(np.append(cells.low, 1))).theta
    below = prior.cdf(edges)
    above = prior.sf(edges) if hasattr(prior, "sf") else prior.ccdf(edges)
    # Each tail is differenced where it is small, or its far cells would round to nothing.
    masses = np.where(below[:, 1:] < 0.5, np.diff(below), -np.diff(above))
    with np.errstate(divide="ignore"):
        log_masses: Floats = np.log(masses.clip(0))
    return log_masses

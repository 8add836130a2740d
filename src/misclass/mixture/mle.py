"""The maximum likelihood estimate of θ."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from misclass.floats import Floats
from misclass.mixture.inputs import as_batches, unbatch
from misclass.mixture.posterior.mode import find_mode, precisely
from misclass.mixture.posterior.numerics import expit
from misclass.mixture.posterior.tiles import exponentiate, tiled_arithmetic, tiles


def theta_mle(log_ratio: ArrayLike) -> Any:
    """The maximum likelihood estimate θ^ in [0, 1].

    Parameters
    ----------
    log_ratio
        log g(x) - log h(x), of shape (n,) or (batches, n).

    Returns
    -------
    float, or an array with one value a batch
        Exactly 0 or 1 where the maximum is on the boundary, and 1/2 where every log ratio is 0,
        so that the likelihood is flat.

    Examples
    --------
    >>> round(theta_mle([2.0, -1.0, -3.0, 0.5]), 6)
    0.389831
    >>> theta_mle([-1.0, -2.0])
    0.0
    """
    values, single = as_batches(log_ratio)
    with tiled_arithmetic():
        y = exponentiate(values, np.empty(values.shape)).y
        return unbatch(expit(mle_logit(y)), single)


def mle_logit(y: Floats) -> Floats:
    """The logit of each batch's estimate, from the ratios themselves."""
    inward = np.zeros((2, len(y)))
    for rows, columns in tiles(y.shape):
        excess = y[rows, columns] - 1
        inward[0, rows] += excess.sum(axis=1)
        excess /= y[rows, columns]
        inward[1, rows] -= excess.sum(axis=1)
    from_zero, from_one = inward > 0
    estimate = np.select([from_zero, from_one], [np.inf, -np.inf], 0.0)
    inside = from_zero & from_one
    if inside.any():
        estimate[inside] = find_mode(y if inside.all() else y[inside], 0, 0, precisely).logit
    return estimate

"""Ratios and a classifier's probabilities, as the log ratios that the rules take."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit

from misclass.floats import Floats, require
from misclass.mixture.inputs import as_batches


def as_numbers(values: ArrayLike, name: str) -> Floats:
    """Return `values` as checked floats in their own shape, (n,) or (batches, n)."""
    batches, single = as_batches(values, name)
    return batches[0] if single else batches


def from_ratio(ratio: ArrayLike) -> Floats:
    """Log ratios from the density ratios y = g/h. A ratio of 0 or infinity is a known label.

    Examples
    --------
    >>> from_ratio([0, 1, 2]).round(3).tolist()
    [-inf, 0.0, 0.693]
    """
    values = as_numbers(ratio, "ratio")
    require(values >= 0, values, "ratio", "is negative")
    with np.errstate(divide="ignore"):
        return np.log(values)


def from_probability(probability: ArrayLike, train_prior: float) -> Floats:
    """Log ratios from a classifier's probabilities of g: logit(p) - logit(train_prior).

    Parameters
    ----------
    probability
        Of shape (n,) or (batches, n). Exactly 0 or 1 is a known label.
    train_prior
        The share of g in the data on which the probabilities are calibrated.

    Examples
    --------
    >>> from_probability([0, 0.2, 0.5, 1], train_prior=0.2).round(3).tolist()
    [-inf, 0.0, 1.386, inf]
    """
    if not 0 < train_prior < 1:
        raise ValueError(f"train_prior must be strictly between 0 and 1, not {train_prior!r}")
    values = as_numbers(probability, "probability")
    require((values >= 0) & (values <= 1), values, "probability", "is not between 0 and 1")
    log_ratio: Floats = logit(values) - logit(train_prior)
    return log_ratio

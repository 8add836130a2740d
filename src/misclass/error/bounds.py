"""The Chapman-Robbins bound of Sorum and Buehler's Theorem 2, for their normal example."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
lazy from scipy.optimize.elementwise import find_minimum

from misclass.checks import Floats
from misclass.error.variances import distances_and_sizes


def chapman_robbins_bound(c: ArrayLike, m: ArrayLike) -> Any:
    """Return bound (5) on the variance of a conditionally unbiased estimator of 1 - F(c).

    For m normal test observations it is the supremum over h of (F(c) - F(c - h))² / (exp(mh²) - 1).
    The limit as h → 0 is the Cramér-Rao bound, so it is never below that. Theorem 2 needs the
    support at θ + h to lie within that at θ, which the paper omits and normal laws satisfy.

    Parameters
    ----------
    c, m
        As for `error_variances`. They broadcast.

    Examples
    --------
    >>> print(f"{chapman_robbins_bound(c=2.0, m=5):.6f}")
    0.000845
    """
    c, m = distances_and_sizes(c, m)
    # The one peak is near h = c/(m + 1), and about 1/√m wide.
    guess, width = c / (m + 1), 2 / np.sqrt(m)
    best = find_minimum(
        lambda h, c, m: -_log_ratio(h, c, m),
        (-width, guess, 2 * guess + width),
        args=(c, m),
        tolerances={"fatol": 1e-13, "frtol": 1e-15},
    )
    return np.exp(-best.f_x)


def _log_ratio(h: Floats, c: Floats, m: Floats) -> Floats:
    """The log of 1/E(B), for B of equation (4), continued through h = 0."""
    exponent = m * h * h
    log_divergence = np.log(m) + exponent + np.log(special.exprel(-exponent))
    return np.asarray(2 * _log_mean_density(c - h / 2, np.abs(h)) - log_divergence)


def _log_mean_density(centre: Floats, width: Floats) -> Floats:
    """The log of |A| of equation (3): the mean of f over an interval."""
    # Over a short interval the two values of F cancel, and two terms of the series leave 1e-11.
    short = width * (1 + np.abs(centre)) < 1e-2
    series = -(centre**2 + np.log(2 * np.pi)) / 2 + np.log1p(
        short * width**2 * (centre**2 - 1) / 24
    )
    width = np.where(short, 1.0, width)
    near, far = (special.log_ndtr(sign * width / 2 - np.abs(centre)) for sign in (1, -1))
    return np.asarray(np.where(short, series, near + np.log(-np.expm1(far - near) / width)))

"""Estimators of an error rate and their intervals, as functions of sufficient statistics.

`ratio` is the mean of m margins over a standard deviation: the known one, or the sample's with
divisor m - 1. Every function broadcasts over its first argument. `estimate_error` checks the input.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
lazy from scipy.optimize.elementwise import find_root

from misclass.checks import Floats
from misclass.error.variances import FARTHEST


def count_interval(errors: ArrayLike, m: int, level: float = 0.95) -> tuple[Floats, Floats]:
    """Return Clopper and Pearson's interval for the rate behind `errors` out of `m`.

    Examples
    --------
    >>> np.round(count_interval(0, 20), 3).tolist()
    [0.0, 0.168]
    """
    errors, tail = np.asarray(errors), (1 - level) / 2
    low = np.where(errors > 0, special.betaincinv(errors, m - errors + 1, tail), 0.0)
    high = np.where(errors < m, special.betainccinv(errors + 1, m - errors, tail), 1.0)
    return low[()], high[()]


def umvu_known(ratio: ArrayLike, m: int) -> Floats:
    """Return φ~ of equation (25), the UMVU estimate for a known variance.

    (25) divides by zero at m = 1, where the one margin is sufficient and the estimate is q.

    Examples
    --------
    >>> print(f"{umvu_known(1.0, 10):.4f}", umvu_known(1.0, 1))
    0.1459 0.0
    """
    ratio = np.asarray(ratio, dtype=float)
    return np.asarray(1.0 * (ratio <= 0) if m == 1 else special.ndtr(-ratio / np.sqrt(1 - 1 / m)))


def umvu_unknown(ratio: ArrayLike, m: int) -> Floats:
    """Return the UMVU estimate for an unknown variance, from m ≥ 3 margins.

    Like (24), it is the chance that the first margin is negative, given the sufficient statistic.
    Given the mean and standard deviation, that margin has a shifted, scaled, symmetric beta law.

    References
    ----------
    It appears in Lieberman and Resnikoff (1955), Sampling plans for inspection by variables,
    JASA 50, 457-516.

    Examples
    --------
    >>> print(f"{umvu_unknown(0.75, 4):.4f}")
    0.2500
    """
    x = 0.5 - np.asarray(ratio, dtype=float) * np.sqrt(m) / (2 * (m - 1))
    return np.asarray(special.betainc(m / 2 - 1, m / 2 - 1, np.clip(x, 0, 1)))


def known_interval(ratio: ArrayLike, m: int, level: float = 0.95) -> tuple[Floats, Floats]:
    """Return the exact interval for the error rate of normal margins with a known variance.

    Examples
    --------
    >>> np.round(known_interval(1.0, 25), 3).tolist()
    [0.082, 0.272]
    """
    ratio, half = np.asarray(ratio, dtype=float), -special.ndtri((1 - level) / 2) / np.sqrt(m)
    return special.ndtr(-ratio - half), special.ndtr(-ratio + half)


def unknown_interval(ratio: ArrayLike, m: int, level: float = 0.95) -> tuple[Floats, Floats]:
    """Return the exact interval for the error rate of normal margins with an unknown variance.

    It holds the rates 1 - F(c) for which `ratio` is in neither tail of `ratio_cdf`.

    References
    ----------
    Johnson and Welch (1940), Applications of the non-central t-distribution, Biometrika 31,
    362-389.

    Examples
    --------
    >>> np.round(unknown_interval(1.0, 25), 3).tolist()
    [0.07, 0.305]
    """
    ratio, tail = np.asarray(ratio, dtype=float), (1 - level) / 2
    # The law of -ratio is that of ratio with -c for c, so one tail gives both ends.
    return special.ndtr(-_largest_c(ratio, m, tail)), special.ndtr(_largest_c(-ratio, m, tail))


def ratio_cdf(ratio: ArrayLike, m: int, c: ArrayLike) -> Floats:
    """Return P(mean / sd ≤ ratio) for m margins from N(c, 1): a noncentral t probability."""
    ratio, c = np.asarray(ratio, dtype=float), np.asarray(c, dtype=float)
    cdf = special.nctdtr(m - 1, np.sqrt(m) * c, np.sqrt(m) * ratio)
    # SciPy gives NaN far out in the tails, where the probability rounds to 0 or 1. It also does
    # for a noncentrality above some 60,000, which takes an m so large that the ratio is normal.
    limit = special.ndtr((ratio - c) * np.sqrt(m) / np.hypot(1, ratio / np.sqrt(2)))
    return np.where(np.isnan(cdf), limit if m > 10**6 else ratio > c, cdf)


def _largest_c(ratio: Floats, m: int, tail: float) -> Floats:
    """Solve `ratio_cdf` = `tail` for c. SciPy's own inverse, nctdtrinc, keeps only 3 digits."""
    # c = ratio·sd - (mean - c), and each of the two terms leaves its range with less than half
    # the tail's probability. So the root is bracketed, and closely enough for nctdtr to be quick.
    sd = np.sqrt(special.chdtri(m - 1, [tail / 4, 1 - tail / 4]) / (m - 1))
    ends, slack = np.multiply.outer(sd, ratio), -special.ndtri(tail / 4) / np.sqrt(m)
    low, high = np.clip([ends.min(axis=0) - slack, ends.max(axis=0) + slack], -FARTHEST, FARTHEST)
    root = find_root(
        lambda c, r: ratio_cdf(r, m, c) - tail,
        (low, high),
        args=(ratio,),
        tolerances={"xatol": 1e-13},
    )
    # Only clipping can lose the bracket, and then the root is beyond FARTHEST too.
    return np.where(root.status == -1, np.copysign(FARTHEST, ratio), root.x)

"""Sorum and Buehler's quantities from their definitions, by mpmath and adaptive quadrature."""

import mpmath as mp
import numpy as np
from scipy import integrate, stats


def variances(c, m):
    """Var q, (26) and (23). (26) is Mehler's series in the correlation 1/m, to 50 digits."""
    with mp.workdps(50):
        c, m = mp.mpf(c), mp.mpf(m)
        count = mp.ncdf(c) * mp.ncdf(-c) / m
        # Hermite polynomials over the root of k!, by their recurrence.
        total, previous, current = 0, mp.mpf(0), mp.mpf(1)
        for k in range(1, 900 if m < 10 else 200):
            total += current**2 / (k * m**k)
            previous, current = current, (c * current - mp.sqrt(k - 1) * previous) / mp.sqrt(k)
        umvu = count if m == 1 else mp.npdf(c) ** 2 * total
        return float(count), float(umvu), float(mp.npdf(c) ** 2 / m)


def chapman_robbins(c, m):
    """The largest value of (5), by ternary search in 40 digits."""
    with mp.workdps(40):

        def bound(h):
            return (mp.ncdf(h - c) - mp.ncdf(-c)) ** 2 / mp.expm1(m * h * h)

        low, high = mp.mpf(0), (c + 1) / mp.sqrt(m)
        for _ in range(80):
            left, right = (2 * low + high) / 3, (low + 2 * high) / 3
            low, high = (left, high) if bound(left) < bound(right) else (low, right)
        return float(bound((low + high) / 2))


def ratio_cdf(ratio, m, c):
    """P(mean / sd ≤ ratio) for m values from N(c, 1), integrating over the quantiles of sd."""
    sd = stats.chi(m - 1, scale=(m - 1) ** -0.5)

    def given(u):
        return stats.norm.cdf(np.sqrt(m) * (ratio * sd.ppf(u) - c))

    return float(integrate.tanhsinh(given, 0, 1, atol=1e-11).integral)


def moment(estimator, c, m, power):
    """E estimator(mean / sd)^power for m values from N(c, 1), by the trapezoid rule."""
    ratio = np.linspace(-(m - 1), m - 1, 2001) / np.sqrt(m)
    if m > 50:
        ratio = c + np.linspace(-8, 12, 2001) * np.sqrt((1 + c * c / 2) / m)
    t = stats.nct(m - 1, np.sqrt(m) * c)
    cdf = t.cdf(np.sqrt(m) * ratio)
    # SciPy leaves gaps in the far tails.
    cdf = np.interp(ratio, ratio[~np.isnan(cdf)], cdf[~np.isnan(cdf)])
    # By parts, since the cdf is more reliable than the density.
    values = estimator(ratio) ** power
    return float(values[-1] - np.trapezoid(cdf, values))

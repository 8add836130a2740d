"""Shapiro's limits from their definitions, by mpmath's quadrature, roots and derivatives."""

from itertools import pairwise

import mpmath as mp


def normal(mean=0, sd=1):
    return lambda x: mp.npdf(x, mean, sd)


def student(df, loc=0, scale=1):
    def density(x):
        kernel = (1 + ((x - loc) / scale) ** 2 / df) ** (-mp.mpf(df + 1) / 2)
        return kernel / (scale * mp.sqrt(df) * mp.beta(0.5, df / 2))

    return density


def laplace(loc=0, scale=1):
    return lambda x: mp.exp(-abs(x - loc) / scale) / (2 * scale)


def gamma(shape, scale=1):
    return lambda x: (x / scale) ** (shape - 1) * mp.exp(-x / scale) / (scale * mp.gamma(shape))


def beta(a, b):
    constant = mp.beta(a, b)
    return lambda x: x ** (a - 1) * (1 - x) ** (b - 1) / constant if 0 < x < 1 else mp.mpf(0)


def triangle(peak):
    return lambda x: 2 * x / peak if x < peak else 2 * (1 - x) / (1 - peak)


def _bisect(function, low, high):
    rising = function(high) > 0
    for _ in range(70):
        middle = (low + high) / 2
        low, high = (low, middle) if (function(middle) > 0) == rising else (middle, high)
    return low


@mp.workdps(20)
def limits(g, h, theta, breaks, brackets):
    """`breaks` are the support's ends and kinks, and each bracket holds one root of g/h = k."""
    theta = mp.mpf(theta)
    k = (1 - theta) / theta

    def f(x):
        return theta * g(x) + (1 - theta) * h(x)

    def squared_score(x):
        return (g(x) - h(x)) ** 2 / f(x) if f(x) else 0

    roots = [_bisect(lambda x: g(x) - k * h(x), mp.mpf(a), mp.mpf(b)) for a, b in brackets]
    points = sorted([*map(mp.mpf, breaks), *roots])
    above_g = above_h = 0
    for a, b in pairwise(points):
        inside = b - 1 if mp.isinf(a) else a + 1 if mp.isinf(b) else (a + b) / 2
        if g(inside) > k * h(inside):
            above_g += mp.quad(g, [a, b])
            above_h += mp.quad(h, [a, b])
    t0, delta = theta * above_g + (1 - theta) * above_h, above_g - above_h
    information = mp.quad(squared_score, points)
    density = sum(f(root) / abs(mp.diff(lambda x: g(x) / h(x), root)) for root in roots)
    a, b = density / theta**2, t0 * (1 - t0)
    values = {
        "proportion": t0,
        "fisher_information": information,
        "separation": delta,
        "ratio_density": density,
        "variance": b + a**2 / information + 2 * a * delta / information,
        "residual_variance": b - delta**2 / information,
    }
    return {name: float(value) for name, value in values.items()}


@mp.workdps(50)
def normal_shift(d, theta):
    """N(d, 1) against N(0, 1), with enough digits for any cancellation or remote tail."""
    d, theta = mp.mpf(d), mp.mpf(theta)
    k = (1 - theta) / theta
    root = mp.log(k) / d + d / 2
    above_g, above_h = mp.ncdf(d - root), mp.ncdf(-root)
    t0, delta = theta * above_g + (1 - theta) * above_h, above_g - above_h

    def overlap(x):
        return mp.npdf(x) / (theta + (1 - theta) * mp.exp(d * d / 2 - d * x))

    shared = mp.quad(overlap, [d / 2 + step for step in (-16, -6, -2, 0, 2, 6, 16)])
    information = (1 - shared) / (theta * (1 - theta))
    a = (theta * mp.npdf(root - d) + (1 - theta) * mp.npdf(root)) / (k * d * theta**2)
    values = {
        "proportion": t0,
        "fisher_information": information,
        "cut_sensitivity": a,
        "variance": t0 * (1 - t0) + a * (a + 2 * delta) / information,
        "residual_variance": t0 * (1 - t0) - delta**2 / information,
    }
    return {name: float(value) for name, value in values.items()}

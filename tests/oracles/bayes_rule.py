"""Two slow routes to the Bayes rule's probabilities and the posterior mean of θ."""

from itertools import pairwise

import mpmath
import numpy as np

Long = np.longdouble


def beta_moment(a, b):
    return lambda k, m: mpmath.beta(mpmath.mpf(a) + k, mpmath.mpf(b) + m)


def discrete_moment(points, weights):
    pairs = [(mpmath.mpf(t), w) for t, w in zip(points, weights, strict=True)]
    return lambda k, m: sum(w * t**k * (1 - t) ** m for t, w in pairs)


@mpmath.workdps(50)
def by_counting(log_ratio, moment):
    """The paper's sum over labellings, grouped by how many are g. moment(k, m) is E θ^k (1-θ)^m."""
    n = len(log_ratio)
    pairs = [(mpmath.exp(min(x, 0)), mpmath.exp(min(-x, 0))) for x in map(float, log_ratio)]
    moments = [moment(k, n - k) for k in range(n + 1)]

    def symmetric(factors):
        sums = [mpmath.mpf(1)]
        for g, h in factors:
            sums = [a * h + b * g for a, b in zip([*sums, 0], [0, *sums], strict=True)]
        return sums

    everything = symmetric(pairs)
    total = mpmath.fdot(everything, moments)
    probability = [
        pairs[i][0] * mpmath.fdot(symmetric(pairs[:i] + pairs[i + 1 :]), moments[1:]) / total
        for i in range(n)
    ]
    mean = mpmath.fdot(everything, [moment(k + 1, n - k) for k in range(n + 1)]) / total
    return np.array(probability, dtype=float), float(mean)


def beta_density(a, b):
    return lambda log_theta, log_rest: (Long(a) - 1) * log_theta + (Long(b) - 1) * log_rest


def posterior_nodes(values, counts, log_density, breaks=(0, 1)):
    """Logits of θ and their weights, by brute force in extended precision.

    Each piece between breaks gets a fixed mesh, and ever finer ones around its highest point.
    """
    x = np.clip(np.asarray(values, Long), -2e4, 2e4)
    g, h = np.exp(np.minimum(x, 0)), np.exp(np.minimum(-x, 0))

    def log_integrand(s):
        log_theta, log_rest = -np.logaddexp(0, -s), -np.logaddexp(0, s)
        mixed = np.outer(np.exp(log_theta), g) + np.outer(np.exp(log_rest), h)
        with np.errstate(divide="ignore"):
            prior = log_density(log_theta, log_rest)
        return np.log(mixed) @ np.asarray(counts, Long) + prior + log_theta + log_rest

    reach = min(np.abs(x[np.abs(x) < 1e3]).max(initial=0) + 40, 800)
    half = np.append(np.arange(0, reach, 2), np.geomspace(reach, 6000, 40))
    fixed = np.append(-half, half).astype(Long)
    with np.errstate(divide="ignore"):
        ends = np.clip(np.log(np.array(breaks, Long) / (1 - np.array(breaks, Long))), -6000, 6000)
    points, weights = np.polynomial.legendre.leggauss(14)
    logits, log_weight = [], []
    for low, high in pairwise(ends):
        mesh = np.unique(np.append(fixed[(low < fixed) & (fixed < high)], [low, high]))
        for width in 4.0 ** -np.arange(-1, 14):
            middles = (mesh[1:] + mesh[:-1]) / 2
            heights = log_integrand(middles)
            best = heights.argmax()
            mesh = np.union1d(mesh, np.clip(middles[best] + width * np.arange(-24, 25), low, high))
            if width < 0.1 and np.sum(heights > heights[best] - 2) > 12:
                break
        logits.append((mesh[:-1, None] + np.outer(np.diff(mesh), points + 1) / 2).ravel())
        log_weight.append(
            log_integrand(logits[-1]) + np.log(np.outer(np.diff(mesh), weights)).ravel()
        )
    weight = np.exp(np.concatenate(log_weight) - np.concatenate(log_weight).max())
    return np.concatenate(logits), weight / weight.sum()


def by_quadrature(values, counts, log_density, breaks=(0, 1)):
    """The probability at each of the distinct log ratios, and the posterior mean."""
    logits, weight = posterior_nodes(values, counts, log_density, breaks)
    logits, weight = logits[weight > 1e-320], weight[weight > 1e-320]
    shifted = np.clip(np.add.outer(np.append(values, 0).astype(Long), logits), -1e4, 1e4)
    means = ((1 / (1 + np.exp(-shifted))) @ weight).astype(float)
    return means[:-1], means[-1]

"""Slow, direct versions of the reference route's likelihood and of the known-ratio posterior."""

import numpy as np
from scipy.optimize import brentq, minimize_scalar


def empirical_log_likelihood(g, h, batch, theta, intercept, slope):
    """Qin's likelihood, with H's masses found from their Lagrange multiplier."""
    w_g, w_h, w_batch = (np.exp(intercept + slope * sample) for sample in (g, h, batch))
    excess = np.concatenate([w_g, w_h, w_batch]) - 1
    if not excess.min() < 0 < excess.max():
        return -1e9
    ends = (-1 / excess.max() * (1 - 1e-9), -1 / excess.min() * (1 - 1e-9))
    multiplier = brentq(lambda t: np.sum(excess / (1 + t * excess)), *ends)
    masses = 1 / (len(excess) * (1 + multiplier * excess))
    return np.log(masses).sum() + np.log(w_g).sum() + np.log(1 - theta + theta * w_batch).sum()


def empirical_profile(g, h, batch, theta, slope):
    """That likelihood at its best intercept, and the intercept."""
    grid = -slope * np.linspace(min(g.min(), h.min()), max(g.max(), h.max()), 40)

    def loss(intercept):
        return -empirical_log_likelihood(g, h, batch, theta, intercept, slope)

    best = np.argmin([loss(intercept) for intercept in grid])
    found = minimize_scalar(loss, bracket=grid[best - 1 : best + 2])
    return -found.fun, found.x


def known_ratio_posterior(log_ratio, density):
    """θ's posterior on a fine grid, and each observation's probability, by the midpoint rule."""
    theta = (np.arange(4000) + 0.5) / 4000
    from_g = theta[:, None] * np.exp(log_ratio)
    mixture = from_g + 1 - theta[:, None]
    log_likelihood = np.log(mixture).sum(axis=1)
    mass = np.exp(log_likelihood - log_likelihood.max()) * density(theta)
    mass /= mass.sum()
    return theta, mass, mass @ (from_g / mixture)

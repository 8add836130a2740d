"""Gauss rules on (0, 1) for the weight x^(a-1) (1-x)^(b-1)."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from misclass.floats import Floats


@dataclass(frozen=True)
class GaussRule:
    """Nodes x and 1-x, each to full relative precision, and the logs of their weights.

    A function's masses at the nodes, times `tail`, give its two highest coefficients in the
    orthonormal polynomials. The rule is exact to twice that degree, so that its error is about
    their square.
    """

    x: Floats
    rest: Floats
    log_weight: Floats
    tail: Floats


@lru_cache(maxsize=512)
def gauss_rule(size: int, a: float = 1.0, b: float = 1.0) -> GaussRule:
    """The rule with `size` nodes. SciPy's works on (-1, 1), and so loses nodes close to an end."""
    x, values = _from_zero(size, a, b)
    rest, mirrored = _from_zero(size, b, a)
    rest = rest[::-1]
    mirrored = mirrored[:, ::-1] * (-1.0) ** np.arange(size)[:, None]
    values = np.where(x < 0.5, values, mirrored)
    x, rest = np.where(x < 0.5, x, 1 - rest), np.where(x < 0.5, 1 - x, rest)
    log_total = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return GaussRule(x, rest, log_total - np.log((values**2).sum(axis=0)), values[-2:].copy())


def _from_zero(size: int, a: float, b: float) -> tuple[Floats, Floats]:
    """The nodes, and the orthonormal polynomials there, both accurate near 0.

    The Jacobi matrix factors into bidiagonal ones, whose singular values keep relative precision.
    """
    k = np.arange(1, size)
    later = (k + a) * (k - 1 + a + b) / ((2 * k - 1 + a + b) * (2 * k + a + b))
    diagonal = np.sqrt(np.append(a / (a + b), later))
    upper = np.sqrt(k * (k - 1 + b) / ((2 * k - 2 + a + b) * (2 * k - 1 + a + b)))
    x = np.linalg.svd(np.diag(diagonal) + np.diag(upper, 1), compute_uv=False)[::-1] ** 2
    values = np.ones((size, size))
    companion = np.full(size, 1 / diagonal[0])
    for j in range(1, size):
        values[j] = (x * companion - diagonal[j - 1] * values[j - 1]) / upper[j - 1]
        companion = (values[j] - upper[j - 1] * companion) / diagonal[j]
    return x, values

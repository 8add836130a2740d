"""Gauss rules, and cells of θ or of its logit to apply them on."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from misclass.checks import Floats, Index, Mask
from misclass.mixture.numerics.logits import expit

NODES = 16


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


@dataclass(frozen=True)
class Cells:
    """Ordered intervals of logit θ, or if `linear` of θ, with `order` Gauss nodes in each.

    They may have gaps between them. A cell of no width is an atom.
    """

    low: Floats
    high: Floats
    order: int = NODES
    linear: bool = False

    @cached_property
    def nodes(self) -> Floats:
        """The nodes' coordinates, of shape (cells, order)."""
        return self.low[:, None] + (self.high - self.low)[:, None] * gauss_rule(self.order).x

    def shares(self, at: Floats) -> tuple[Floats, Floats]:
        """θ and 1-θ at some coordinates."""
        return (at, 1 - at) if self.linear else (expit(at), expit(-at))

    def jacobian(self, at: Floats) -> Floats:
        """The derivative of θ in the coordinate."""
        return np.ones_like(at) if self.linear else expit(at) * expit(-at)

    def log_lengths(self) -> Floats:
        """The log of the length of θ that each node stands for."""
        stretch = self.jacobian(self.nodes) * (self.high - self.low)[:, None]
        return np.log(stretch) + gauss_rule(self.order).log_weight

    def __getitem__(self, which: Index | Mask) -> Cells:
        return replace(self, low=self.low[which], high=self.high[which])

    def split(self, parts: Index) -> Cells:
        """Cut each cell into its number of equal parts."""
        whole = np.repeat(np.arange(len(parts)), parts)
        part = np.arange(len(whole)) - (np.cumsum(parts) - parts)[whole]
        low, high, count = self.low[whole], self.high[whole], parts[whole]
        top = np.where(part + 1 == count, high, low + (high - low) * ((part + 1) / count))
        return replace(self, low=low + (high - low) * (part / count), high=top)


@lru_cache(maxsize=64)
def arcsine_cells(count: int, order: int = NODES) -> Cells:
    """Cells of θ, even in arcsin √θ: on that scale no likelihood is sharper near an end."""
    edges = np.sin(np.linspace(0, np.pi / 2, count + 1)) ** 2
    return Cells(edges[:-1], edges[1:], order, linear=True)

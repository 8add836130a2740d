"""The prior mass in cells of logit θ, for histograms and for any other scipy distribution."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.polynomial import legendre

from misclass.floats import Floats
from misclass.mixture.posterior.gauss import gauss_rule
from misclass.mixture.posterior.numerics import expit, logit, normalise, span
from misclass.mixture.posterior.profile import NODES, Cells
from misclass.mixture.posterior.rough import REACH

EPS = float(np.finfo(float).eps)
# Probes stand this share of a cell inside its ends, where a density may be infinite.
INSET = 1e-9


@dataclass(frozen=True)
class Masses:
    """Logs of the prior mass at each node; of bounds on each cell's mass; and of its error."""

    nodes: Floats
    least: Floats
    most: Floats
    error: Floats


@dataclass(frozen=True)
class Histogram:
    """A density that is constant in θ on each of its bins."""

    cells: Cells
    log_density: Floats
    support: tuple[float, float]

    def masses(self, cells: Cells) -> Masses:
        """The masses in cells that each lie within a bin."""
        height = self.log_density[np.searchsorted(self.cells.low, cells.low, side="right") - 1]
        total = height + np.log(span(cells.low, cells.high))
        exact = np.full(total.shape, -np.inf)
        return Masses(height[:, None] + cells.log_lengths(), total, total, exact)


def histogram(low: Floats, high: Floats, mass: Floats) -> Histogram:
    """The histogram with these bins, all of positive mass."""
    cells = _cells(low, high)
    # Widths come from the logits, so that their rounding moves no mass between narrow bins.
    log_density = np.log(mass) - np.log(span(cells.low, cells.high))
    return Histogram(cells, log_density, (float(low[0]), float(high[-1])))


@dataclass(frozen=True)
class Checked:
    """A scipy distribution, whose density is trusted only where it is smooth and fits its cdf.

    `ceiling` is the highest density whose rounding error can excuse a disagreement.
    """

    cells: Cells
    distribution: Any
    support: tuple[float, float]
    ceiling: float

    def masses(self, cells: Cells) -> Masses:
        """The masses by Gauss's rule, with what the probes and the cdf say of their error."""
        length = (cells.high - cells.low)[:, None]
        logits = np.hstack([cells.logits, cells.low[:, None] + length * [INSET, 1 - INSET]])
        log_density = self._log_density(logits)
        nodes = log_density[:, :NODES] + cells.log_lengths()
        total = np.nan_to_num(normalise(nodes)[1], nan=-np.inf)
        edges = np.clip(expit(np.array([cells.low, cells.high])), *self.support)
        by_cdf = np.diff(self.distribution.cdf(edges), axis=0)[0]
        top = log_density.max(axis=1)
        rounding = 32 * EPS * (1 + np.minimum(np.exp(top), self.ceiling))
        unexplained = np.log(np.maximum(np.abs(by_cdf - np.exp(total)) - rounding, 0))
        width = span(cells.low, cells.high)
        box = top + np.log(width)
        bumps = box + np.log(_roughness(log_density, edges[1] / width))
        least = np.minimum(total, np.log(np.maximum(by_cdf, 0) + rounding))
        return Masses(
            nodes, least, np.logaddexp(box, unexplained), np.logaddexp(bumps, unexplained)
        )

    def _log_density(self, logits: Floats) -> Floats:
        """Near 1, floats are too coarse for the nodes: interpolate between the two around each."""
        theta = np.clip(expit(logits), *self.support)
        log_density: Floats = self.distribution.logpdf(theta)
        coarse = logits > 7
        if coarse.any():
            steps = expit(-logits[coarse]) / (EPS / 2)
            around = np.clip(1 - (np.floor(steps) + np.c_[[0, 1]]) * (EPS / 2), *self.support)
            shares = np.log([1 - steps % 1, steps % 1])
            log_density[coarse] = np.logaddexp(*(self.distribution.logpdf(around) + shares))
        if not (log_density < np.inf).all():
            where = theta[~(log_density < np.inf)][0]
            raise ValueError(f"prior has no finite density at θ = {where}")
        return log_density


def checked(distribution: Any, low: float, high: float) -> Checked:
    """Prepare a frozen continuous distribution on [low, high]."""
    if low < np.exp(-REACH) and not distribution.cdf(np.exp(-REACH)) < 1e-25:
        raise ValueError("prior has mass below θ = 1e-130, which only a Beta prior may have")
    quartiles = distribution.ppf([0.25, 0.75])
    ceiling = float(30 / (quartiles[1] - quartiles[0]))
    return Checked(_cells(np.array([low]), np.array([high])), distribution, (low, high), ceiling)


def _cells(low: Floats, high: Floats) -> Cells:
    return Cells(np.maximum(logit(low), -REACH), np.minimum(logit(high), REACH))


def _roughness(log_density: Floats, leverage: Floats) -> Floats:
    """How far the polynomial through the nodes misses the probes, beyond rounding, as a share.

    `leverage` is θ over the cell's width: by that factor, the rounding of θ moves a node.
    """
    top = log_density.max(axis=1, keepdims=True)
    density = np.nan_to_num(np.exp(log_density - top))
    basis = legendre.legvander(
        2 * np.append(gauss_rule(NODES).x, [INSET, 1 - INSET]) - 1, NODES - 1
    )
    to_probes = np.linalg.solve(basis[:NODES].T, basis[NODES:].T)
    miss = np.abs(density[:, :NODES] @ to_probes - density[:, NODES:]).max(axis=1)
    size = np.abs(np.nan_to_num(top[:, 0], neginf=0))
    rounding = 64 * EPS * (1 + size + leverage * np.ptp(density, axis=1))
    return np.maximum(miss - rounding, 0)  # type: ignore[no-any-return]

"""The prior mass in cells of logit θ, for histograms and for any other scipy distribution."""

from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.polynomial import legendre

from misclass.checks import Floats
from misclass.mixture.numerics.binned_likelihood import (
    NEGLIGIBLE,
    REACH,
    BinnedLikelihood,
    bin_ratios,
    hull,
)
from misclass.mixture.numerics.likelihood import Likelihood, converge
from misclass.mixture.numerics.logits import Thetas, Window, expit, logit, normalise, span
from misclass.mixture.numerics.posterior import Posterior, Update
from misclass.mixture.numerics.quadrature import NODES, Cells, gauss_rule
from misclass.mixture.numerics.score import exponentiate, mle_logit

EPS = float(np.finfo(float).eps)
# Probes stand this share of a cell inside its ends, where a density may be infinite.
INSET = 1e-9

# A cell is smooth when the log likelihood varies by at most VARIATION, and it is no wider than
# WIDEST, which keeps it clear of the poles of Ψ at a distance of π.
VARIATION, WIDEST = 8.0, 4.0
# The shares of the posterior by which one cell's prior mass, and its highest terms, may be wrong.
PRIOR_ERROR, RESOLVED = 1e-13, 1e-9
# A cdf that is rougher than this is wrong, not rounded.
MOST_NOISE = 1e-10
MOST_CELLS, MOST_ROUNDS = 200_000, 40
# Between integrands this far apart in log y, a cell's share rises by at most exp(STEP/2).
STEP = 20
FAILURE = (
    "prior cannot be integrated to 1e-10 with these data: its density is unbounded, too binned, or "
    "at odds with its cdf. A Beta, rv_histogram or DiscretePrior has no such limit"
)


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

    `ceiling` is the highest density whose rounding error can excuse a disagreement, and `noise` is
    the cdf's own rounding error.
    """

    cells: Cells
    distribution: Any
    support: tuple[float, float]
    ceiling: float
    noise: float

    def masses(self, cells: Cells) -> Masses:
        """The masses by Gauss's rule, with what the probes and the cdf say of their error."""
        length = (cells.high - cells.low)[:, None]
        logits = np.hstack([cells.nodes, cells.low[:, None] + length * [INSET, 1 - INSET]])
        log_density = self._log_density(logits)
        nodes = log_density[:, :NODES] + cells.log_lengths()
        total = np.nan_to_num(normalise(nodes)[1], nan=-np.inf)
        edges = np.clip(expit(np.array([cells.low, cells.high])), *self.support)
        by_cdf = np.diff(self.distribution.cdf(edges), axis=0)[0]
        top = log_density.max(axis=1)
        rounding = self.noise + 32 * EPS * (1 + np.minimum(np.exp(top), self.ceiling))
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
    cells = _cells(np.array([low]), np.array([high]))
    return Checked(cells, distribution, (low, high), ceiling, _noise(distribution, low, high))


def _noise(distribution: Any, low: float, high: float) -> float:
    """A cdf's rounding error, from third differences over steps too short for it to bend.

    A formula may cancel: that of `triang(c)` loses a factor of 1/(1-c).
    """
    around = low + (high - low) * expit(np.arange(-14, 14, 0.1))
    values = distribution.cdf(around[:, None] + 2.0**-36 * np.arange(4))
    return float(np.fmin(2 * np.abs(np.diff(values, 3)).max(), MOST_NOISE))


def _cells(low: Floats, high: Floats) -> Cells:
    return Cells(np.maximum(logit(low), -REACH), np.minimum(logit(high), REACH))


def _roughness(log_density: Floats, leverage: Floats) -> Floats:
    """How far the polynomial through the nodes misses the probes, beyond rounding, as a share.

    `leverage` is θ over the cell's width: by that factor, the rounding of θ moves a node.
    """
    top = log_density.max(axis=1, keepdims=True)
    density = np.nan_to_num(np.exp(log_density - top))
    miss = np.abs(density[:, :NODES] @ _to_probes() - density[:, NODES:]).max(axis=1)
    size = np.abs(np.nan_to_num(top[:, 0], neginf=0))
    rounding = 64 * EPS * (1 + size + leverage * np.ptp(density, axis=1))
    return np.maximum(miss - rounding, 0)  # type: ignore[no-any-return]


@cache
def _to_probes() -> Floats:
    """From values at a cell's nodes to those of their polynomial at its probes."""
    points = np.append(gauss_rule(NODES).x, [INSET, 1 - INSET])
    basis = legendre.legvander(2 * points - 1, NODES - 1)
    return np.asarray(np.linalg.solve(basis[:NODES].T, basis[NODES:].T))


@dataclass(frozen=True)
class Density:
    """A prior with a density."""

    shape: Histogram | Checked

    @property
    def size(self) -> int:
        """About how many nodes a batch may need."""
        return NODES * (len(self.shape.cells.low) + 64)

    def update(self, log_ratio: Floats, out: Floats) -> Update:
        """Write each observation's probability to `out`."""
        # Among bins on very different scales, a middle one may decide the probability at y ≈ 1/θ.
        depth = -int(self.shape.cells.high[0])
        between = tuple(range(-STEP, depth, STEP)) if depth > STEP / 2 else ()
        ratios, binned = exponentiate(log_ratio, out), bin_ratios(log_ratio, between)
        cells, low, high = self._locate(binned, np.clip(mle_logit(ratios.y), -REACH, REACH))
        middle, log_prior = (cells.low + cells.high) / 2, self.shape.masses(cells).least
        centre, radius = hull(middle, log_prior + binned.log(middle), low, high)

        def weigh(likelihood: Likelihood) -> tuple[Thetas, Floats]:
            nonlocal cells
            for _ in range(MOST_ROUNDS):
                nodes, log_weight = self._weigh(cells, low, high, likelihood)
                weight, _ = normalise(log_weight)
                tail = weight.reshape(len(out), -1, NODES) @ gauss_rule(NODES).tail.T
                coarse = np.abs(tail).max(axis=(0, 2)) > RESOLVED
                if not coarse.any():
                    return nodes, weight
                cells = _split(cells, 1 + coarse)
            raise ValueError(FAILURE)

        likelihood, nodes, weight = converge(ratios, centre, radius, weigh)
        likelihood.write_probability(out, nodes, weight)
        posterior = partial(self._posterior, cells, low, high, likelihood)
        return Update((weight * nodes.theta).sum(axis=1), posterior)

    def _locate(self, binned: BinnedLikelihood, mle: Floats) -> tuple[Cells, Floats, Floats]:
        """Smooth cells that hold all the posterior mass, and each batch's span of them."""
        peak, floor = binned.log_each(mle), np.full((1, len(mle), 1), -np.inf)
        pending, finished = self.shape.cells, []
        for _ in range(MOST_ROUNDS):
            masses = self.shape.masses(pending)
            least, most = _bounds(binned, pending, mle[:, None], peak)
            floor = np.maximum(floor, (least + masses.least).max(axis=2, keepdims=True))
            share = np.nan_to_num(most - floor, posinf=1e300).max(axis=0)
            matters = share + masses.most > -NEGLIGIBLE
            variation = np.where(matters, most[0] - least[0], 0).max(axis=0)
            excess = np.maximum(variation / VARIATION, (pending.high - pending.low) / WIDEST)
            unsure = share.max(axis=0) + masses.error > np.log(PRIOR_ERROR)
            parts = np.where(unsure, 8, np.minimum(np.ceil(excess), 8)).astype(np.intp)
            done, more = matters.any(axis=0) & (parts <= 1), matters.any(axis=0) & (parts > 1)
            finished.append((pending[done], (most + masses.most)[..., done]))
            if not more.any():
                return _collect(finished, floor)
            pending = _split(pending[more], parts[more])
        raise ValueError(FAILURE)

    def _weigh(
        self, cells: Cells, low: Floats, high: Floats, likelihood: Likelihood
    ) -> tuple[Thetas, Floats]:
        logits, centre = cells.nodes.ravel(), likelihood.centre
        inside, shared = (low <= logits) & (logits <= high), Thetas.at(logits)
        nodes = Thetas(
            np.where(inside, shared.theta, centre.theta), np.where(inside, shared.rest, centre.rest)
        )
        log_weight = self.shape.masses(cells).nodes.ravel() + likelihood.log(nodes)
        return nodes, np.where(inside, log_weight, -np.inf)

    def _posterior(
        self, cells: Cells, low: Floats, high: Floats, likelihood: Likelihood
    ) -> Posterior:
        weight, _ = normalise(self._weigh(cells, low, high, likelihood)[1])
        return Posterior(cells, weight, Window.unit(len(low)), "broken", self.shape.support)


def _bounds(
    binned: BinnedLikelihood, cells: Cells, mle: Floats, peak: Floats
) -> tuple[Floats, Floats]:
    """Bounds on the log integrands in each cell: the likelihood has a single peak."""
    edges, index = np.unique([cells.low, cells.high], return_inverse=True)
    ends = binned.log(edges)[:, index.reshape(2, -1)]
    most = np.where((cells.low <= mle) & (mle <= cells.high), peak, -np.inf)
    most = np.maximum(most, ends.max(axis=1))
    return binned.integrands(ends.min(axis=1), cells.low), binned.integrands(most, cells.high)


def _split(cells: Cells, parts: np.ndarray) -> Cells:
    if (parts - 1).sum() > MOST_CELLS:
        raise ValueError(FAILURE)
    return cells.split(parts)


def _collect(finished: list[tuple[Cells, Floats]], floor: Floats) -> tuple[Cells, Floats, Floats]:
    """Put the cells in order, without those that later ones have made negligible."""
    low = np.concatenate([cells.low for cells, _ in finished])
    high = np.concatenate([cells.high for cells, _ in finished])
    most = np.concatenate([bound for _, bound in finished], axis=2)
    matters = (most - floor).max(axis=0) > -NEGLIGIBLE
    if not matters.any(axis=1).all():
        raise ValueError(FAILURE)
    kept = np.flatnonzero(matters.any(axis=0) & (low < high))
    return (
        Cells(low, high)[kept[np.argsort(low[kept])]],
        np.where(matters, low, np.inf).min(axis=1, keepdims=True),
        np.where(matters, high, -np.inf).max(axis=1, keepdims=True),
    )

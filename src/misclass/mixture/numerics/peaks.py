"""The peaks of the posterior of two unknown components, and the integral around a lone one."""

from collections.abc import Callable
from functools import cache, partial
from itertools import combinations
from typing import NamedTuple, Protocol

import numpy as np

from misclass.checks import Floats, Index, Mask
from misclass.mixture.numerics.logits import normalise
from misclass.mixture.numerics.two_components import (
    DEPTH,
    AccuracyError,
    Mixtures,
    Panels,
    Quadrature,
)

# The log likelihood is near 0 where the model fits. Below this, its rounding error passes 1e-6.
WORST_FIT = -1e10
# The search for peaks needs only a rough likelihood.
SEARCH_ORDER, SEARCH_TOLERANCE = 8, 3.0
# Where a start fits far better than most, those this far behind for each observation are dropped.
START_DEFICIT = 0.15
# The multiples of Newton's step that `climb` tries.
STRIDES = np.array([0, 0.01, 0.1, 0.4, 1, 2.5])
# It gives up on a start that this many more of its last step would still leave far too low.
PATIENCE = 10


class Model(Protocol):
    """A posterior on points that begin with logit θ and the two links."""

    def mixtures(self, points: Floats) -> Mixtures: ...

    def log_posterior(self, points: Floats, panels: Panels) -> Floats: ...


class Peaks(NamedTuple):
    """Peaks of a log density. The rows of each basis are independent steps of one SD."""

    points: Floats
    bases: Floats
    heights: Floats


def find_peaks(model: Model, sample: Panels, points: Floats, bases: Floats) -> Peaks:
    """From these starts, the posterior's peaks that could hold mass, the highest first."""

    def height(points: Floats, _: Index | None = None) -> Floats:
        rows = points.reshape(-1, points.shape[-1])
        # The log of the gap keeps a peak off the boundary where the links are equal.
        value = model.log_posterior(rows, panels) + np.log(rows[:, 2] - rows[:, 1])
        return np.asarray(np.fmax(value, -np.inf).reshape(points.shape[:-1]))

    def finer(panels: Panels, points: Floats, tolerance: float) -> Panels:
        weights = np.full(len(points), 1 / len(points))
        return panels.refine(model.mixtures(points), weights, tolerance)

    size, coarse = sample.size, Panels.of(sample.values, sample.ranks, SEARCH_ORDER)
    panels = finer(coarse, points, max(SEARCH_TOLERANCE, size / 1000))
    heights = height(points)
    hopeful = heights >= heights.max() - START_DEFICIT * size - 2 * DEPTH
    if 0 < hopeful.mean() < 0.6:
        points, bases = points[hopeful], bases[hopeful]
        panels = finer(coarse, points, SEARCH_TOLERANCE)
    peaks = Peaks(points, bases, heights)
    while True:
        peaks = climb(height, peaks.points, peaks.bases, merge=True)
        if finer(panels, peaks.points, 2 * SEARCH_TOLERANCE) is panels:
            break
        panels = finer(panels, peaks.points, SEARCH_TOLERANCE / 2)
        # A peak that owed its height to the panels' error may have driven out the true one.
        if height(peaks.points[:1])[0] < peaks.heights[0] - DEPTH / 2:
            peaks = Peaks(points, bases, heights)
    if not peaks.heights[0] > WORST_FIT:
        raise AccuracyError("no two components come anywhere near fitting the data")
    return peaks


def climb(
    log_density: Callable[[Floats, Index], Floats],
    start: Floats,
    basis: Floats,
    *,
    merge: bool = False,
) -> Peaks:
    """Newton's method from many starts at once, with derivatives from differences.

    Parameters
    ----------
    log_density
        From points of shape (starts, k, d), and which starts they belong to, to (starts, k).
    start, basis
        Of shapes (starts, d) and (starts, d, d). The rows of a basis are steps of about one
        standard deviation, in independent directions.
    merge
        Whether all starts climb one function. Those that meet are then merged, and those that stay
        too low to matter are dropped. The highest comes first.
    """

    def overtaken(rows: Index, reach: Floats | float = 2.0) -> Mask:
        offsets = (place - place[rows, None]) @ np.linalg.inv(basis[rows])
        rank = np.argsort(np.argsort(-height, kind="stable"))
        near = reach**2 > np.vecdot(offsets, offsets).T
        return np.asarray((near & (rank[:, None] < rank[rows])).any(axis=0))

    place, basis, height = start.copy(), basis.copy(), np.full(len(start), -np.inf)
    stencil, to_gradient, to_hessian = _stencil(start.shape[1])
    rows = np.arange(len(start))
    for turn in range(100):
        here, axes = place[rows, None], basis[rows]
        values = np.fmax(log_density(here + stencil @ axes, rows), -np.inf)
        height[rows] = values[:, 0]
        rises = values - values[:, :1]
        rises = np.fmax(rises, -1e4).clip(max=1e4)
        bends, turned = np.linalg.eigh(-(rises @ to_hessian).reshape(axes.shape))
        scales = np.abs(bends).clip(1 / 9, 64) ** -0.5
        turned = turned.mT * scales[..., None]
        slope = np.vecdot(turned, (rises @ to_gradient)[:, None])
        basis[rows] = axes = turned @ axes
        sharp, flat = np.abs(bends).max(axis=1) > 4, (bends[:, 0] < 1 / 9) & (turn < 10)
        going = (sharp | flat | (np.vecdot(slope, slope) > 0.1)) & (values[:, 0] > -np.inf)
        if not going.any():
            break
        rows, unsettled, slope = rows[going], (sharp | flat)[going], slope[going]
        length = np.sqrt(np.vecdot(slope, slope))
        step = (slope / np.maximum(length / 100, 1)[:, None])[:, None] @ axes[going]
        trials = here[going] + STRIDES[:, None] * step
        values = np.fmax(log_density(trials, rows), -np.inf)
        place[rows] = trials[np.arange(rows.size), values.argmax(axis=1)]
        height[rows] = values.max(axis=1)
        gain = height[rows] - values[:, 0]
        # A steep slope that leads nowhere was measured too widely.
        stuck = (gain <= 0.01) & (length > 2)
        basis[rows[stuck]] /= 8
        # A steep step that gains little may have jumped the peak, to the same height beyond it.
        going = unsettled | (length > 2) | (gain > 0.5)
        if merge:
            hopeless = (height[rows] + PATIENCE * gain < height.max() - 2 * DEPTH) & (turn > 0)
            # A long step lands only roughly where it is bound.
            behind = (hopeless & ~stuck) | overtaken(rows, 2 + np.sqrt(gain) / 2)
            height[rows[behind]] = -np.inf
            going &= ~behind
        rows = rows[going]
        if not rows.size:
            break
    if not merge:
        return Peaks(place, basis, height)
    order = np.argsort(-height, kind="stable")[: np.sum(height >= height.max() - 2 * DEPTH)]
    order = order[~overtaken(order)]
    return Peaks(place[order], basis[order], height[order])


@cache
def _stencil(size: int) -> tuple[Floats, Floats, Floats]:
    """Points around 0, and the matrices from a function there to its gradient and flat Hessian."""
    axes = np.eye(size) / 3
    steps = np.array([*axes, *(a + b for a, b in combinations(axes, 2))])
    points = np.vstack([np.zeros(size), steps, -steps])
    products = (points[:, :, None] * points[:, None]).reshape(len(points), -1) / 2
    return points, np.linalg.pinv(points).T, np.linalg.pinv(products).T


def gauss_hermite(
    model: Model,
    panels: Panels,
    peaks: Peaks,
    lead: float,
    orders: tuple[int, ...],
    tolerance: float,
) -> Quadrature | None:
    """The posterior by product rules of rising order, or None if it is too far from normal.

    It must have one peak, with a `lead` over a single component that leaves no mass near there.
    Each rule takes its centre and axes from the one before (Naylor and Smith 1982, Appl. Statist.
    31, 214-225), and two in a row must agree in the mass and in every probability.
    """
    if len(peaks.points) > 1 or lead < 2 * DEPTH:
        return None

    condensed = panels.without_sample()
    centre, axes, size = peaks.points[0], _triangle(peaks.bases[0]), peaks.points.shape[1]
    before: Floats = np.array(np.inf)
    for order in orders:
        points, weights, log_mass = _apply(model, condensed, centre, axes, *_hermite(order, size))
        mixtures = model.mixtures(points)
        probability = mixtures.probability(weights, panels.rule[0])
        now = np.append(probability, log_mass / 10)
        if (error := np.abs(now - before).max()) <= tolerance:
            means, peak = weights @ mixtures.rows[:, 1:], model.mixtures(peaks.points)
            logits = partial(_logits, model, condensed, centre, axes, order)
            return Quadrature(
                mixtures, weights, panels, probability, means, peak, lead, error, logits
            )
        before, centre = now, weights @ points
        axes = _triangle((points - centre) * np.sqrt(weights)[:, None])
    return None


def _apply(
    model: Model, panels: Panels, centre: Floats, axes: Floats, nodes: Floats, log_weights: Floats
) -> tuple[Floats, Floats, Floats]:
    """A rule's points about `centre`, their posterior weights, and the log of the whole mass."""
    points = centre + nodes @ axes
    log_density = np.fmax(model.log_posterior(points, panels), -np.inf)
    weights, log_mass = normalise(log_density + log_weights)
    return points, weights, log_mass + np.log(np.abs(np.diag(axes))).sum()


def _logits(
    model: Model, panels: Panels, centre: Floats, axes: Floats, order: int
) -> tuple[Floats, Floats]:
    """Logits of θ, and their masses. The axes are triangular, so only the first moves θ."""
    inner, log_weights = _hermite(min(order, 9 - centre.size), centre.size - 1)
    grid = np.linspace(-6, 6, 97)
    nodes = np.column_stack([grid.repeat(len(inner)), np.tile(inner, (grid.size, 1))])
    weights = _apply(model, panels, centre, axes, nodes, np.tile(log_weights, grid.size))[1]
    return centre[0] + axes[0, 0] * grid, weights.reshape(grid.size, -1).sum(axis=1)


def _triangle(steps: Floats) -> Floats:
    """Independent steps with the same covariance, as the rows of an upper triangular matrix."""
    return np.asarray(np.linalg.qr(steps, "r"))


@cache
def _hermite(order: int, size: int) -> tuple[Floats, Floats]:
    """The nodes that count in a product rule, and their log weights for a plain integral."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(order)
    index = np.indices((order,) * size).reshape(size, -1).T
    log_weights = np.log(weights)[index].sum(axis=1)
    kept = log_weights > -0.8 * DEPTH
    return nodes[index[kept]], (log_weights + (nodes[index] ** 2).sum(axis=1) / 2)[kept]

"""The posterior of (θ, α, β) in a one-parameter exponential family, by the trapezoid rule.

Given (θ, α, β), the log odds that x is from g are a line in x, a - dx, where d > 0 is the gap
between the natural parameters. The mixtures that share a line are exponential tilts of one
another, and their likelihoods differ only through n and the sample mean. So the integral along the
tilts costs nothing per observation, and what is left is a density on the plane of lines.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from misclass.checks import Floats, Index
from misclass.mixture.numerics.peaks import climb, find_peaks, gauss_hermite
from misclass.mixture.numerics.two_components import (
    BLOCK,
    DEPTH,
    AccuracyError,
    Family,
    Mixtures,
    Panels,
    Quadrature,
    advantage,
    log_add,
    log_shares,
)

# The lattice and the panels may each use half of the 1e-6 that `classify_unknown` promises.
TOLERANCE = 5e-7
ORDER, HERMITE_ORDERS = 16, (3, 5, 6, 8, 10, 13, 16)
# The rule along a tilt must agree this well with that of twice the step, whose error is far larger.
AGREEMENT, NEGLIGIBLE_END = 1e-6, 1e-10
# Log distances are REACH·sinh(coordinate / REACH), which shortens their exponential tails.
REACH = 6.0
# The lattice's first step in standard deviations, and its limit in the plane's coordinates.
STEP, LONGEST_STEP = 0.5, 0.18
MOST_POINTS = 1_000_000
# The lattice grows by square tiles. `_BORDERS` says which of a tile's points touch each neighbour.
SIDE = 6
_TILE = np.indices((SIDE, SIDE)).reshape(2, -1).T
_MOVES = np.array([(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j])
_BORDERS = ((_MOVES == 0) | (_TILE[:, None] == (_MOVES > 0) * (SIDE - 1))).all(axis=2)


@dataclass(frozen=True)
class Model:
    """The prior, and the size and mean of the sample.

    θ is Beta(*shapes). Each link y has the conjugate prior density f_y(prior_mean)^prior_count,
    that of `prior_count` imagined observations, and the pair is restricted to α < β.
    """

    family: Family
    shapes: tuple[float, float]
    prior_mean: float
    prior_count: float
    size: float
    sample_mean: float

    def estimate(self, count: Floats | float, total: Floats | float) -> Floats:
        """The mean at the conjugate posterior's peak, for observations with this count and sum."""
        return np.asarray((total + self.prior_count * self.prior_mean) / (count + self.prior_count))

    @cached_property
    def centre(self) -> float:
        """A mean that lies between the estimates of α and β, whatever the labels."""
        return float(self.estimate(self.size / 2, self.size * self.sample_mean / 2))

    def log_prior(self, links: Floats) -> Floats:
        """The log prior density of pairs of links."""
        both = self.family.log_density(np.asarray(self.prior_mean), links)
        return self.prior_count * (both[:, 0] + both[:, 1])

    def mixtures(self, points: Floats) -> Mixtures:
        return Mixtures(self.family, points)

    def log_posterior(self, points: Floats, panels: Panels) -> Floats:
        (first, second), (a, b) = log_shares(points[:, 0]), self.shapes
        value = a * first + b * second + self.log_prior(points[:, 1:])
        value += self.mixtures(points).log_likelihood(panels)
        return np.where(points[:, 1] < points[:, 2], value, -np.inf)

    def gain(self, x: Floats | float, link: Floats, shift: Floats) -> Floats:
        """log f_(link+shift)(x) - log f_link(x), without cancellation."""
        mean = self.family.mean(link)
        if self.family.power == 0:
            return shift * (x - mean - 0.5 * shift)
        if self.family.power == 1:
            return np.asarray((x - mean) * shift - mean * (np.expm1(shift) - shift))
        return np.asarray(-shift - x / mean * np.expm1(-shift))


def integrate(model: Model, values: Floats, ranks: NDArray[np.signedinteger]) -> Quadrature:
    """The posterior for a sample with these sorted distinct values and ranks, as in `Panels`."""
    panels = Panels.of(values, ranks, ORDER)
    found = find_peaks(model, panels, *_starts(model, panels))
    peaks, shares = model.mixtures(found.points), np.exp(found.heights - found.heights[0])
    panels = panels.refine(peaks, shares + TOLERANCE, TOLERANCE / 10)
    lead = advantage(peaks[:1], model.family.link(np.array([model.centre])), panels)
    if near_normal := gauss_hermite(model, panels, found, lead, HERMITE_ORDERS, TOLERANCE):
        error = (panels.errors(near_normal.mixtures, panels.edges) @ near_normal.weights).sum()
        if error <= TOLERANCE:
            return replace(near_normal, error=near_normal.error + error)
    return _on_lattice(model, panels, peaks, lead)


def _on_lattice(model: Model, panels: Panels, peaks: Mixtures, lead: float) -> Quadrature:
    """Shorten the steps until half of the lattice gives what the whole of it gives."""
    # The last seed lies where the components nearly coincide, which need not be a peak.
    steps, seeds = _first_lattice(model, panels, np.vstack([_locate(model, peaks), [-3.0, -3.0]]))
    points = seeds
    for _ in range(16):
        index, weights, links = _cover(model, panels, points, steps)
        lines, points = _lines(model, index * steps)[0], np.vstack([seeds, index * steps])
        # With alternating signs, a sum is the difference from the rule on half of the points.
        signs = 1 - 2 * (np.column_stack([0 * index[:, 0], index, index.sum(axis=1)]) % 2)
        signed = signs * weights[:, None]
        sums = lines.probability(signed, panels.rule[0])
        errors = np.abs(np.vstack([sums, signed.sum(axis=0)])).max(axis=0)[1:]
        panel_error = (panels.errors(lines, panels.edges) @ weights).sum()
        if panel_error > TOLERANCE:
            panels = panels.refine(lines, weights, TOLERANCE / 4)
        elif errors.max() <= TOLERANCE:
            return Quadrature(
                mixtures=lines,
                weights=weights,
                panels=panels,
                probability=sums[:, 0],
                means=weights @ links,
                peak=peaks[:1],
                lead=lead,
                error=float(errors.max() + panel_error),
                logits=partial(_logits, model, index * steps, weights),
            )
        if errors.max() > TOLERANCE:
            # The diagonal difference blames both axes, and so counts only if it stands alone.
            blame = errors[:2] if errors[:2].max() > TOLERANCE else errors[[2, 2]]
            # The log of the error is about inversely proportional to the step.
            factor = np.clip(0.9 * np.log(blame) / np.log(TOLERANCE), 0.4, 0.8)
            steps = steps * np.where(blame > TOLERANCE / 10, factor, 1)
    raise AccuracyError("shorter steps do not make it settle")


def _starts(model: Model, panels: Panels) -> tuple[Floats, Floats]:
    """Mixtures fitted to the two sides of some cuts of the ordered sample, and their bases.

    The cuts are spread over the ranks, crowd towards both ends, and include the likeliest
    labellings, each of which is a peak of its own when the components are narrow.
    """
    family, m = model.family, panels.values.size
    stride, reach = m // 512 + 1, (panels.values[-1] - panels.values[0]) / 512
    wide = np.flatnonzero(np.diff(panels.values) > reach) + 1
    totals = panels.counts(0, m)
    totals *= panels.values
    reference, shapes = family.link(np.asarray(model.centre)), np.array(model.shapes)[:, None]

    def gather(*parts: Index) -> Index:
        return np.unique(np.concatenate([[0, m], *parts]))

    def sides(cuts: Index) -> tuple[Floats, Floats, Floats]:
        between, total = np.add.reduceat(totals, cuts[:-1]), np.zeros((2, cuts.size))
        total[0, 1:], total[1, -2::-1] = between.cumsum(), between[::-1].cumsum()
        count = np.array([panels.ranks[cuts], model.size - panels.ranks[cuts]])
        return model.estimate(count, total), count + model.prior_count, count + shapes

    def likeliest(cuts: Index) -> Index:
        means, sizes, shares = sides(cuts)
        gains = sizes * model.gain(means, reference, family.link(means) - reference)
        score = (gains + shares * np.log(shares)).sum(axis=0)
        best = np.argsort(score)[-8:]
        best = best[score[best] > score.max() - 2 * DEPTH]
        return np.asarray(cuts[best])

    cuts = likeliest(gather(np.arange(0, m, stride), wide))
    if stride > 1:
        cuts = likeliest(gather(cuts, np.arange(cuts[-1] - stride, cuts[-1] + stride).clip(0, m)))
    ends = 8 ** np.arange(int(math.log(m, 8) + 0.5))
    spread = panels.place(np.ceil(np.arange(7) * (model.size / 6)) - 1).clip(max=m - 1) + 1
    means, sizes, shares = sides(gather(spread, ends, m - ends, cuts))
    sds = (sizes * means ** (family.power % 2)) ** -0.5
    sds = np.minimum(sds, 1) if family.power else sds
    # An empty side has the prior's mean, which may be out of order.
    lower, upper = family.link(means)
    push = np.maximum(lower - upper + sds.sum(axis=0) / 2, 0) / sds.sum(axis=0) * sds
    rows = np.column_stack([np.log(shares[0] / shares[1]), lower - push[0], upper + push[1]])
    scales = np.column_stack([(1 / shares).sum(axis=0) ** 0.5, *sds])
    return rows, scales[:, None] * np.eye(3)


def _middle(model: Model) -> float:
    """The log distance at coordinate 0: a fraction of a standard deviation."""
    return -1 - (0.5 * float(np.log1p(model.centre)) if model.family.power == 1 else 0)


def _lines(model: Model, points: Floats) -> tuple[Mixtures, Floats, Floats]:
    """For points of the plane: a mixture on each line, its log variance, and log ∂(a, d)/∂point.

    That mixture is the one whose mean is `centre`, and the coordinates are the log distances of α
    and β from there. The boundary α = β and the ends of θ are then smooth tails. With V the
    family's variance, da dd = Var·dα dβ / (θ(1-θ)(β-α)·V(α)V(β)).
    """
    left, right = _middle(model) + REACH * np.sinh(points.T / REACH)
    stretch, power = np.log(np.cosh(points.T / REACH)).sum(axis=0), model.family.power
    if power:
        # α = centre / (1 + e^left) and β = centre·(1 + e^right) keep both positive.
        scale, (rest, shrink) = np.log(model.centre), log_shares(left)
        lower, upper = scale + shrink, scale - log_shares(right)[1]
        left, right, stretch = scale + rest, scale + right, stretch + shrink
    else:
        lower, upper = model.centre - np.exp(left), model.centre + np.exp(right)
    gap = log_add(left, right)
    variance = log_add(log_add(right + power * lower, left + power * upper) - gap, left + right)
    jacobian = variance + gap - power * (lower + upper) + stretch
    return Mixtures(model.family, np.column_stack([right - left, lower, upper])), variance, jacobian


def _locate(model: Model, mixtures: Mixtures) -> Floats:
    """The points of the plane that have these mixtures' α and β."""
    means = model.family.mean(mixtures.rows[:, 1:])
    gaps = np.abs(means - model.centre)
    if model.family.power:
        gaps /= np.column_stack([means[:, 0], np.full(len(means), model.centre)])
    return np.asarray(REACH * np.arcsinh((np.log(gaps.clip(1e-12)) - _middle(model)) / REACH))


def _tilt(model: Model, rows: Floats, shift: Floats) -> tuple[Floats, Floats, Floats]:
    """Tilt mixtures by a shift in β's link, with a row of shifts for each.

    Returns the log of prior times likelihood over the untilted one's, logit θ, and α's shift.
    """
    logit, lower, upper = rows.T[..., None]
    curved = model.family.power == 2
    follow = -np.log1p(np.exp(lower - upper) * np.expm1(-shift)) if curved else shift
    first, second = log_shares(logit)
    first = first - model.gain(model.sample_mean, lower, follow)
    second = second - model.gain(model.sample_mean, upper, shift)
    total, (a, b) = log_add(first, second), model.shapes
    prior = model.gain(model.prior_mean, lower, follow) + model.gain(model.prior_mean, upper, shift)
    value = model.prior_count * prior + a * (first - total) + b * (second - total)
    value += curved * follow - model.size * total
    return np.fmax(value, -np.inf), first - second, follow


def _tilt_peaks(model: Model, rows: Floats, log_variance: Floats) -> Floats:
    """The place, width and log height of the highest peak along each mixture's tilts, as rows."""

    def search(rows: Floats, start: Floats, width: Floats) -> Floats:
        place, basis, height = climb(
            lambda shift, which: _tilt(model, rows[which], shift[..., 0])[0],
            start[:, None],
            width[:, None, None],
        )
        return np.array([place[:, 0], np.abs(basis[:, 0, 0]), height])

    logit, lower, upper = rows.T
    curved, count = model.family.power == 2, model.size + sum(model.shapes) + 2 * model.prior_count
    width = np.fmin(np.exp(curved * upper - log_variance / 2) / np.sqrt(count), 1)
    peaks = search(rows, np.zeros_like(width), width)
    if curved:
        # α stays finite as β grows, so that even a θ near 1 comes back to 1/2, near this shift.
        start = log_add(lower - upper, logit) - np.log(-np.expm1(lower - upper))
        there = _tilt(model, rows, start[:, None])[0][:, 0]
        if (some := np.flatnonzero(there > peaks[2] - 2 * DEPTH)).size:
            other = search(rows[some], start[some], np.ones(some.size))
            peaks[:, some] = np.where(other[2] > peaks[2, some] + 0.1, other, peaks[:, some])
    return peaks


def _tilt_rules(
    model: Model, rows: Floats, peaks: Floats, slack: Floats
) -> Iterator[tuple[Index, Floats, Floats, list[Floats]]]:
    """The trapezoid rule along the tilts, with tolerances that are multiplied by `slack`.

    Yields some mixtures' positions, their log integrals, their nodes' shares of them, and at the
    nodes logit θ and the shifts of both links. One that never settles is left out.
    """
    pending = np.ones(len(rows), dtype=bool)
    for level in range(8):
        half, step = (16 + 6 * level) * 2**level, 0.4 / 2**level
        grid, which = np.arange(-half, half + 1) * step / 3, np.flatnonzero(pending)
        size = max(BLOCK // grid.size, 1)
        for some in (which[start : start + size] for start in range(0, which.size, size)):
            place, width, top = peaks[:, some, None]
            shift = place + width * (3 * np.sinh(grid))
            value, logit, follow = _tilt(model, rows[some], shift)
            terms = np.exp(np.maximum(value - top, -300)) * np.cosh(grid)
            total = terms.sum(axis=1, keepdims=True)
            terms /= total
            excess = np.abs(terms @ (-1.0) ** np.arange(grid.size)) / AGREEMENT
            good = excess + (terms[:, 0] + terms[:, -1]) / NEGLIGIBLE_END <= slack[some]
            pending[some[good]] = False
            nodes = [np.where(terms > 1e-100, part, 0)[good] for part in (logit, follow, shift)]
            yield some[good], (top + np.log(total * width * step))[good, 0], terms[good], nodes
        if not pending.any():
            return


def _density(model: Model, panels: Panels, points: Floats, top: float) -> Floats:
    """A row for each point of the plane: its log density, and its means of both links.

    Far below `top` a point gets only Laplace's approximation along its tilts, and no means.
    """
    lines, log_variance, base = _lines(model, points)
    links = lines.rows[:, 1:]
    base += model.log_prior(links) + (model.family.power == 2) * links[:, 0]
    base += lines.log_likelihood(panels)
    peaks = _tilt_peaks(model, lines.rows, log_variance)
    table = np.full((len(points), 3), np.nan)
    table[:, 0] = np.fmax(base + peaks[2] + np.log(2.5 * peaks[1]), -np.inf)
    depth = max(top, table[:, 0].max()) - table[:, 0]
    needed = np.flatnonzero(depth < DEPTH + 4)
    # A point with little weight can have a large relative error and still do no harm.
    slack = np.exp(depth[needed] - 8).clip(1, 1e4)
    rules = _tilt_rules(model, lines.rows[needed], peaks[:, needed], slack)
    for some, log_integral, shares, (_, *shifts) in rules:
        rows = needed[some]
        table[rows, 0] = base[rows] + log_integral
        table[rows, 1:] = links[rows] + np.vecdot(shares, shifts).T
    return table


def _first_lattice(model: Model, panels: Panels, seeds: Floats) -> tuple[Floats, Floats]:
    """Steps that suit the highest peak, and the points that the lattice must start from."""
    heights = _density(model, panels, seeds, np.inf)[:, 0]
    peak, basis, _ = climb(
        lambda points, _: _density(model, panels, points[0], np.inf)[None, :, 0],
        seeds[None, heights.argmax()],
        np.eye(2)[None] * min(3 / np.sqrt(model.size), 0.3),
    )
    sds = 1 / np.linalg.norm(np.linalg.inv(basis[0]), axis=1)
    seeds = np.vstack([peak, seeds[heights > heights.max() - 2 * DEPTH]])
    return np.minimum(STEP * sds, LONGEST_STEP), seeds


def _cover(
    model: Model, panels: Panels, seeds: Floats, steps: Floats
) -> tuple[NDArray[np.int64], Floats, Floats]:
    """Spread tiles of the lattice outwards from `seeds`, until all their borders are empty.

    Returns the points that have mass, as multiples of `steps`, their weights and their mean links.
    """

    def distinct(tiles: NDArray[np.int64]) -> set[tuple[int, int]]:
        return set(zip(tiles[:, 0].tolist(), tiles[:, 1].tolist(), strict=True))

    tiles = distinct(np.floor((seeds / steps + 0.5) / SIDE).astype(np.int64))
    seen: set[tuple[int, int]] = set()
    indices, tables, top = [], [], -np.inf
    while tiles:
        seen |= tiles
        if len(seen) * SIDE**2 > MOST_POINTS:
            raise AccuracyError(f"it needs over {MOST_POINTS:,} nodes")
        corners = np.array(sorted(tiles))
        indices.append((corners[:, None] * SIDE + _TILE).reshape(-1, 2))
        tables.append(_density(model, panels, indices[-1] * steps, top))
        values = tables[-1][:, 0].reshape(len(corners), -1)
        top = max(top, values.max())
        tile, move = np.nonzero((values > top - DEPTH) @ _BORDERS)
        tiles = distinct(corners[tile] + _MOVES[move]) - seen
    index, table = np.vstack(indices), np.vstack(tables)
    keep = table[:, 0] > top - DEPTH
    if not keep.any() or np.isnan(table[keep]).any():
        raise AccuracyError("its tails are too long for floating point")
    weights = np.exp(table[keep, 0] - top)
    return index[keep], weights / weights.sum(), table[keep, 1:]


def _logits(model: Model, points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """logit θ at every node of the whole rule, and the nodes' weights."""
    heavy = weights > 1e-7 / weights.size
    (lines, log_variance, _), weights = _lines(model, points[heavy]), weights[heavy]
    peaks = _tilt_peaks(model, lines.rows, log_variance)
    rules = _tilt_rules(model, lines.rows, peaks, np.full(weights.size, 1e3))
    parts = [(nodes[0], shares * weights[some, None]) for some, _, shares, nodes in rules]
    logits, masses = (np.concatenate(part, axis=None) for part in zip(*parts, strict=True))
    return logits, masses

"""Coordinates on the real line in which any two densities are smooth and well scaled.

The line is cut at anchors: each distribution's median, origin and ends. A ray leaves each anchor on
each side, and a point on it is x = anchor ± exp(u). Poles and power-law tails are straight lines
in (u, log density), and a point keeps its precision however close it is to a large anchor.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import ArrayLike, NDArray

from misclass.checks import Floats, Index, Mask
from misclass.mixture.distributions import Distribution, log_density, parameters, shape_names

# The log of a mass that rounds to zero.
NOTHING = -750.0
# Distances in a distribution's own units. The square of the last is still a float.
_REACHES = 10.0 ** np.array([1, 2, 3, 4, 6, 9, 14, 20, 40, 80, 150])

Statistic = Callable[[Floats], ArrayLike]

# Lobatto's rule has nodes on a cell's ends, so no jump can hide between two cells.
_DEGREE = 16
_ROOTS = np.r_[-1, legendre.Legendre.basis(_DEGREE).deriv().roots().real, 1]
_TO_SERIES = np.linalg.inv(legendre.legvander(_ROOTS, _DEGREE))
_TO_SLOPES = legendre.legvander(_ROOTS, _DEGREE - 1) @ legendre.legder(_TO_SERIES)
_WEIGHTS = _TO_SERIES[0]

# The rule integrates exp(u) over a range of 12 to 1e-15, and the logistic curve over 6 to 1e-13.
_DENSITY_RANGE, _RATIO_RANGE = 12, 6
# Enough for a histogram of a thousand bins.
MOST_CELLS = 300_000
_MASS_ERROR = 2e-8


@dataclass(frozen=True)
class _Standard:
    """A distribution with loc 0 and scale 1, and its landmarks."""

    distribution: Distribution
    loc: float
    scale: float
    width: float  # the interquartile range
    corners: Floats  # where the density may have a pole, a jump or a kink
    centre: float
    reach: tuple[float, float]  # no mass beyond these, where SciPy's formulas may break down


@dataclass(frozen=True)
class _Component:
    """One distribution seen along the rays. Each array has one entry a ray."""

    standard: _Standard
    start: Floats  # the anchor, in standard units
    floor: Floats  # nearer to a corner than this, floats are too coarse: follow the power law
    power: Floats

    def log_density(self, ray: Index, sign: Floats, u: Floats) -> Floats:
        standard, start, power = self.standard, self.start[ray], self.power[ray]
        log_scale = np.log(standard.scale)
        z = start + sign * np.maximum(np.exp(u - log_scale), self.floor[ray])
        values = log_density(standard.distribution, np.clip(z, *standard.reach))
        # This also undoes the rounding of z, which matters beside a pole.
        values += np.where(power != 0, power * (u - log_scale - np.log(abs(z - start))), 0)
        alive = (standard.reach[0] <= z) & (z <= standard.reach[1]) & (values < np.inf)
        return np.where(alive, values - log_scale, -np.inf)


@dataclass(frozen=True)
class Axis:
    """The rays that cover the line, and the two densities along them."""

    anchor: Floats
    sign: Floats
    end: Floats  # the largest u on each ray
    middle: Floats  # a u near which the densities are likely to change
    components: tuple[_Component, ...]

    def log_densities(self, ray: Index, u: Floats) -> Floats:
        """log g and log h, on a new first axis. `ray` broadcasts against `u`."""
        with np.errstate(all="ignore"):
            return np.stack([c.log_density(ray, self.sign[ray], u) for c in self.components])

    def position(self, ray: Index, u: Floats) -> Floats:
        """The points as values of x, none rounded onto its anchor."""
        anchor = self.anchor[ray]
        return anchor + self.sign[ray] * np.maximum(np.exp(u), np.spacing(abs(anchor)))


def lay_out(g: Distribution, h: Distribution) -> Axis:
    """The axis for a continuous pair."""
    with np.errstate(all="ignore"):
        pair = _standardise(g), _standardise(h)
        origin = min(pair, key=lambda s: s.scale * s.width).loc
        marks = np.unique(np.concatenate([s.loc - origin + s.scale * _marks(s) for s in pair]))
        marks = marks[np.append(True, ~_same(marks[1:], marks[:-1]))]
        anchor, sign = np.repeat(marks, 2), np.tile([-1.0, 1.0], marks.size)
        halves = np.repeat(np.log(np.diff(marks) / 2), 2)
        unit = max(np.log(s.scale) for s in pair)
        far = min(unit + np.log(_REACHES[-1]), 700)
        return Axis(
            anchor + origin,
            sign,
            np.r_[far, halves, far],
            np.r_[unit, halves, unit],
            tuple(_along(s, s.loc - origin, anchor, sign) for s in pair),
        )


def _standardise(distribution: Distribution) -> _Standard:
    given = parameters(distribution)
    standard = distribution.dist(*(given[name] for name in shape_names(distribution.dist)))
    low, high = standard.support()
    corners = np.array([z for z in (low, 0.0, high) if np.isfinite(z) and low <= z <= high], float)
    lower, centre, upper = standard.ppf([0.25, 0.5, 0.75])
    step = max(upper - lower, 1.0)
    reach = _reach(standard, centre, -step), _reach(standard, centre, step)
    loc, scale = float(given["loc"]), float(given["scale"])
    return _Standard(standard, loc, scale, upper - lower, corners, centre, reach)


def _reach(standard: Distribution, centre: float, step: float) -> float:
    """The first rung of a ladder at which the mass has run out, or else the last."""
    for distance in step * _REACHES:
        height = log_density(standard, np.array([centre + distance]))[0]
        if not height + np.log(abs(distance)) > NOTHING:
            break
    return float(centre + distance)


def _marks(standard: _Standard) -> Floats:
    """The corners, and the median unless a corner's rays already see the bulk of the mass."""
    if (abs(standard.corners - standard.centre) <= standard.width).any():
        return standard.corners
    return np.append(standard.corners, standard.centre)


def _same(a: Floats, b: Floats) -> NDArray[np.bool_]:
    return abs(a - b) <= 4 * np.spacing(abs(a))


def _along(standard: _Standard, loc: float, anchor: Floats, sign: Floats) -> _Component:
    start, floor = (anchor - loc) / standard.scale, np.zeros(anchor.size)
    for corner in standard.corners:
        here = _same(anchor, loc + standard.scale * corner)
        start[here], floor[here] = corner, max(4096 * np.spacing(abs(corner)), 1e-100)
    near, further = log_density(standard.distribution, start + sign * floor * [[1], [2]])
    power = (further - near) / np.log(2)
    # A density that falls faster than this, like exp(-1/z), has no mass there to follow.
    return _Component(standard, start, floor, np.where(abs(power) < 1000, power, 0))


@dataclass(frozen=True)
class Mesh:
    """Intervals on the rays of an axis. The other arrays end in the axes (cell, node)."""

    ray: Index
    u: Floats
    log_mass: Floats  # of g and of h, for each unit of u
    log_ratio: Floats
    mass: Floats  # of g and of h: the quadrature weights

    def take(self, chosen: Mask | Index) -> Mesh:
        """Some of the cells."""
        ray, u, ratio = self.ray[chosen], self.u[chosen], self.log_ratio[chosen]
        return Mesh(ray, u, self.log_mass[:, chosen], ratio, self.mass[:, chosen])


def evaluate(axis: Axis, ray: Index, start: Floats, stop: Floats) -> Mesh:
    """The cells from `start` to `stop` on each ray."""
    width = (stop - start)[:, None]
    u = start[:, None] + width * (1 + _ROOTS) / 2
    logs = axis.log_densities(ray[:, None], u)
    with np.errstate(all="ignore"):
        ratio = np.nan_to_num(logs[0] - logs[1], posinf=np.inf, neginf=-np.inf)
        logs += u
        return Mesh(ray, u, logs, ratio, np.exp(logs) * (abs(width) * _WEIGHTS))


def join(parts: list[Mesh]) -> Mesh:
    """All the cells of `parts`, in order."""
    return Mesh(
        np.concatenate([part.ray for part in parts]),
        np.concatenate([part.u for part in parts]),
        np.concatenate([part.log_mass for part in parts], axis=1),
        np.concatenate([part.log_ratio for part in parts]),
        np.concatenate([part.mass for part in parts], axis=1),
    )


def roughness(values: Floats) -> Floats:
    """The size of each cell's last Legendre coefficients, an estimate of what its nodes miss."""
    return np.asarray(abs(values @ _TO_SERIES[-3:].T).sum(axis=-1))


def build(axis: Axis, statistic: Statistic | None = None) -> Mesh:
    """Cells that resolve g, h and `statistic`, or a ValueError if their masses are not both 1."""
    cells, count = _first_cells(axis), 0
    done: list[Mesh] = []
    while cells.ray.size:
        with np.errstate(all="ignore"):
            split = _unresolved(axis, cells, statistic, siblings=bool(done))
        done.append(cells.take(~split & cells.mass.any(axis=(0, 2))))
        count += 4 * int(split.sum())
        if count > MOST_CELLS:
            raise ValueError(f"g and h are too rough to integrate in {MOST_CELLS:,} intervals")
        edges = np.linspace(cells.u[split, 0], cells.u[split, -1], 5, axis=1)
        ray = np.repeat(cells.ray[split], 4)
        cells = evaluate(axis, ray, edges[:, :-1].ravel(), edges[:, 1:].ravel())
    mesh = join(done)
    check_total(mesh.mass.sum(axis=(1, 2)))
    return mesh


def check_total(totals: Floats) -> None:
    """Refuse a rule that lost or invented mass, as with a peak missed or a faulty density."""
    for name, total in zip("gh", totals, strict=True):
        if not abs(total - 1) < _MASS_ERROR:
            raise ValueError(f"{name} cannot be integrated accurately: its mass comes to {total}")


def apply(statistic: Statistic, x: Floats, mass: Floats) -> Floats:
    """The statistic at the points that have mass, and 0 at the rest, where it may be undefined."""
    values, alive = np.zeros(x.shape), mass.any(axis=0)
    with np.errstate(all="ignore"):
        values[alive] = statistic(x[alive])
    return values


def _first_cells(axis: Axis) -> Mesh:
    steps = 2.0 ** np.arange(21)
    edges = axis.middle[:, None] + np.r_[-steps[::-1], 0, steps]
    edges = np.minimum(edges, axis.end[:, None])
    ray, index = np.nonzero(np.diff(edges))
    return evaluate(axis, ray, edges[ray, index], edges[ray, index + 1])


def _unresolved(axis: Axis, cells: Mesh, statistic: Statistic | None, siblings: bool) -> Mask:
    logs = np.maximum(cells.log_mass, NOTHING)
    mass, width = cells.mass.sum(axis=-1), cells.u[:, -1] - cells.u[:, 0]
    rough = roughness(logs)
    if statistic is not None:
        values = apply(statistic, axis.position(cells.ray[:, None], cells.u), cells.mass)
        rough = np.fmax(rough, roughness(values) / abs(values).max(axis=-1))
    inexact = (rough > 1e-11) & (rough * mass > 1e-14)
    if siblings:
        # A kink or a jump spoils one quarter of a cell. Rounding noise spoils all four.
        noise = ((rough > 1e-11) & (rough < 1e-7)).reshape(2, -1, 4).all(axis=-1)
        inexact &= ~np.repeat(noise, 4, axis=1)
    split = inexact.any(axis=0) | (_too_steep(cells, logs, mass) & (width > 1e-6))
    split |= _turns(cells) & mass.any(axis=0)
    return np.asarray(split & (width > 1e-14 * (1 + abs(cells.u[:, 0]))))


def _too_steep(cells: Mesh, logs: Floats, mass: Floats) -> Mask:
    """Limits on the range in a cell, which give even the far tails their relative accuracy."""
    ratio = cells.log_ratio
    steep = (np.ptp(logs, axis=-1) > _DENSITY_RANGE) & (logs.max(axis=-1) > NOTHING + 40)
    # Beside an anchor where nothing happens, the mass falls only because exp(u) does.
    steep &= ~((mass < 1e-20) & (np.ptp(cells.log_mass - cells.u, axis=-1) < 1e-8))
    sharp = (np.ptp(np.clip(ratio, -50, 50), axis=-1) > _RATIO_RANGE) & mass.all(axis=0)
    # Far out, some of SciPy's formulas flicker between zero and a rounding error.
    flickers = (mass < 1e-14) & (np.diff(logs == NOTHING, axis=-1).sum(axis=-1) > 1)
    return np.asarray((steep & ~flickers).any(axis=0) | (sharp & ~flickers.any(axis=0)))


def _turns(cells: Mesh) -> Mask:
    """Where the ratio rises and falls by more than rounding, so that two roots could hide."""
    slopes = cells.log_ratio @ _TO_SLOPES.T
    size = abs(cells.log_mass - cells.u).max(axis=(0, 2))
    noise = 1e-12 * (1 + size) + 300 * roughness(cells.log_ratio)
    return np.asarray(np.minimum(slopes.max(axis=-1), -slopes.min(axis=-1)) > noise)

"""Coordinates on the real line in which any two densities are smooth and well scaled.

The line is cut at anchors: each distribution's median, origin and ends. A ray leaves each anchor on
each side, and a point on it is x = anchor ± exp(u). Poles and power-law tails are straight lines
in (u, log density), and a point keeps its precision however close it is to a large anchor.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from misclass.floats import Floats
from misclass.mixture.population.densities import log_density
from misclass.mixture.population.distributions import Distribution, parameters, shape_names

Indices = NDArray[np.intp]

# The log of a mass that rounds to zero.
NOTHING = -750.0
# Distances in a distribution's own units. The square of the last is still a float.
_REACHES = 10.0 ** np.array([1, 2, 3, 4, 6, 9, 14, 20, 40, 80, 150])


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

    def log_density(self, ray: Indices, sign: Floats, u: Floats) -> Floats:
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

    def log_densities(self, ray: Indices, u: Floats) -> Floats:
        """log g and log h, on a new first axis. `ray` broadcasts against `u`."""
        with np.errstate(all="ignore"):
            return np.stack([c.log_density(ray, self.sign[ray], u) for c in self.components])

    def position(self, ray: Indices, u: Floats) -> Floats:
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
    if distribution.dist.name == "vonmises":
        raise ValueError("vonmises repeats along the whole line: use vonmises_line for its limits")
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

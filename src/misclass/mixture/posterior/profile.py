"""A continuous posterior as a polynomial on each of many cells: its cdf and shortest interval."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.polynomial import legendre

from misclass.floats import Floats
from misclass.mixture.posterior.gauss import gauss_rule
from misclass.mixture.posterior.numerics import Index, Mask, expit, horner, search_rows, solve, span
from misclass.mixture.posterior.points import Window

NODES = 16
# Masses, and relative widths, that differ by less than this are equal.
SAME_MASS, SAME_WIDTH = 1e-12, 1e-10


@dataclass(frozen=True)
class Cells:
    """Ordered intervals of logits, which may have gaps between them."""

    low: Floats
    high: Floats

    @cached_property
    def logits(self) -> Floats:
        """The Gauss nodes, of shape (cells, NODES)."""
        return self.low[:, None] + (self.high - self.low)[:, None] * gauss_rule(NODES).x

    def log_lengths(self) -> Floats:
        """The log of the length of θ that each node stands for."""
        jacobian = expit(self.logits) * expit(-self.logits) * (self.high - self.low)[:, None]
        return np.log(jacobian) + gauss_rule(NODES).log_weight

    def __getitem__(self, which: Index | Mask) -> "Cells":
        return Cells(self.low[which], self.high[which])

    def split(self, parts: Index) -> "Cells":
        """Cut each cell into its number of equal parts."""
        whole = np.repeat(np.arange(len(parts)), parts)
        part = np.arange(len(whole)) - (np.cumsum(parts) - parts)[whole]
        low, high, count = self.low[whole], self.high[whole], parts[whole]
        top = np.where(part + 1 == count, high, low + (high - low) * ((part + 1) / count))
        return Cells(low + (high - low) * (part / count), top)


@dataclass(frozen=True)
class Profile:
    """Posterior weights of shape (batches, cells·NODES) on cells in the logit of a window."""

    cells: Cells
    weight: Floats
    window: Window
    support: tuple[float, float] = (0.0, 1.0)
    # Whether the density may jump or bend where cells meet.
    broken: bool = False

    def nodes(self) -> tuple[Floats, Floats]:
        """Logits of θ and their weights."""
        logits = self.cells.logits.ravel()
        return -np.log(self.window.at(expit(logits), expit(-logits)).odds), self.weight

    def cdf(self, theta: Floats) -> Floats:
        """P(θ <= theta | x)."""
        inside = np.maximum(theta - self.window.below, 0)
        at = np.log(inside / np.maximum(1 - theta - self.window.above, 0))
        cell = np.maximum(np.searchsorted(self.cells.low, at) - 1, 0)
        rows = np.arange(len(at))[:, None]
        share = (at - self.cells.low[cell]) / (self.cells.high - self.cells.low)[cell]
        partial = horner(self._integrals[:, rows, cell], 2 * np.clip(share, 0, 1) - 1)
        total = np.clip(self._cumulative[rows, cell] + partial, 0, 1)
        return np.select([at <= self.cells.low[0], at >= self.cells.high[-1]], [0.0, 1.0], total)

    def interval(self, level: float) -> Floats:
        """The shortest interval, found among candidates for the mass to its left."""
        left = np.tile(np.linspace(0, 1 - level, 65 if self.broken else 9), (len(self.weight), 1))
        if self.broken:
            edges = np.hstack([self._cumulative, self._cumulative - level])
            edges = edges[:, ((edges > 0) & (edges < 1 - level)).any(axis=0)]
            left = np.sort(np.hstack([left, np.clip(edges, 0, 1 - level)]))
        rows = np.repeat(np.arange(len(left)), left.shape[1])
        minima_rows, minima = self._local_minima(rows, left.ravel(), level)
        rows, mass = np.append(rows, minima_rows), np.append(left, minima)
        low, high, _ = self._ends(rows, mass, level)
        width, shortest = span(low, high), np.full(len(left), np.inf)
        np.minimum.at(shortest, rows, width)
        order = np.lexsort((mass, width > shortest[rows] * (1 + SAME_WIDTH), rows))
        best = order[np.searchsorted(rows[order], np.arange(len(left)))]
        return self._as_theta(low[best], high[best])

    def _local_minima(self, rows: Index, left: Floats, level: float) -> tuple[Index, Floats]:
        """Between neighbouring candidates, the masses at which both ends have the same density."""
        between = np.flatnonzero(np.diff(left) > 100 * SAME_MASS)
        rows, low, high = rows[between], left[between], left[between + 1]
        low, high = low + 10 * SAME_MASS, high - 10 * SAME_MASS
        turns = self._ends(rows, low, level)[2] > 1e-8
        turns[turns] = self._ends(rows[turns], high[turns], level)[2] < -1e-8
        rows, low, high = rows[turns], low[turns], high[turns]

        def newton(at: Floats, which: Index) -> tuple[Floats, Mask]:
            nudge = 1e-5 * np.minimum(at - low[which], high[which] - at) + 1e-16
            pair = self._ends(np.tile(rows[which], 2), np.append(at, at + nudge), level)
            gain, ahead = pair[2].reshape(2, -1)
            step = np.where(gain > ahead, gain * nudge / (gain - ahead), np.copysign(1, gain))
            return step, np.abs(gain) < 1e-6

        return rows, solve(newton, (low + high) / 2, low, high)

    def _ends(self, rows: Index, left: Floats, level: float) -> tuple[Floats, Floats, Floats]:
        """An interval's logits, and its log density ratio: positive if moving right shortens it."""
        side = np.repeat([SAME_MASS, -SAME_MASS], len(rows))
        at, density = self._quantile(np.tile(rows, 2), np.append(left, left + level), side)
        low, high = at.reshape(2, -1)
        return low, np.maximum(low, high), np.diff(np.log(density).reshape(2, -1), axis=0)[0]

    def _quantile(self, rows: Index, mass: Floats, side: Floats) -> tuple[Floats, Floats]:
        """Logits with `mass` below them, on the given `side` of a gap, and θ's density there."""
        cell = search_rows(self._cumulative, rows, mass + side) - 1
        cell = np.clip(cell, 0, len(self.cells.low) - 1)
        integral = self._integrals[:, rows, cell]
        derivative = integral[1:] * np.arange(1, NODES + 1)[:, None]
        total = np.maximum(self._masses[rows, cell], 1e-300)
        goal = np.clip(mass - self._cumulative[rows, cell], 0, total)

        def newton(at: Floats, which: Index) -> tuple[Floats, Mask]:
            gap = goal[which] - horner(integral[:, which], at)
            step = gap / np.maximum(horner(derivative[:, which], at), 1e-300)
            # Where the density vanishes, a gap of rounding error alone would be a long step.
            small, reached = np.abs(step) < 1e-7, np.abs(gap) <= 1e-13 * total[which]
            return np.where(reached & ~small, 0, step), small | reached

        position = solve(newton, 2 * goal / total - 1, -1.0, 1.0)
        half = (self.cells.high - self.cells.low)[cell] / 2
        at = self.cells.low[cell] + half * (position + 1)
        density = horner(derivative, position) / (half * expit(at) * expit(-at))
        return at, np.maximum(density, 1e-300)

    def _as_theta(self, low: Floats, high: Floats) -> Floats:
        if not self.broken:
            # The outermost cells stand for all the mass beyond them, and so go in whole.
            first, last = self.cells.high[0], self.cells.low[-1]
            low = np.where(low < first, -np.inf, np.minimum(low, last))
            high = np.where(high > last, np.inf, np.maximum(high, first))
        # The cells stop short of the window's ends, by a negligible share of the interval.
        width = span(low, high)
        low = np.where(expit(low) < 1e-9 * width, -np.inf, low)
        high = np.where(expit(-high) < 1e-9 * width, np.inf, high)
        logits = np.stack([low, high], axis=1)
        ends = self.window.at(expit(logits), expit(-logits))
        theta = np.where(ends.theta < 0.5, ends.theta, 1 - ends.rest)
        # Next to 1, the gap between two floats can hold real mass: round outwards.
        outwards = np.nextafter(theta, [0.0, 1.0])
        return np.clip(np.where(ends.rest < 1e-8, outwards, theta), *self.support)

    @cached_property
    def _masses(self) -> Floats:
        return self.weight.reshape(len(self.weight), -1, NODES).sum(axis=2)  # type: ignore[no-any-return]

    @cached_property
    def _cumulative(self) -> Floats:
        """The mass below each cell, and then the total."""
        return np.cumulative_sum(self._masses, axis=1, include_initial=True)

    @cached_property
    def _integrals(self) -> Floats:
        """The mass from each cell's start, as a polynomial on [-1, 1]: (powers, batches, cells)."""
        to_legendre, to_powers = _integration_matrices()
        weight = self.weight.reshape(len(self.weight), -1, NODES)
        return np.moveaxis(weight @ to_legendre @ to_powers, -1, 0)


@cache
def _integration_matrices() -> tuple[Floats, Floats]:
    """Masses to Legendre coefficients, and those to powers. Their product would lose 6 digits."""
    values = legendre.legvander(2 * gauss_rule(NODES).x - 1, NODES - 1)
    to_powers = np.zeros((NODES, NODES + 1))
    for degree, unit in enumerate(np.eye(NODES)):
        powers = legendre.leg2poly(legendre.legint(unit, lbnd=-1))
        to_powers[degree, : len(powers)] = powers
    return values * (np.arange(NODES) + 0.5), to_powers

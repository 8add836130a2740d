"""θ's posterior distribution: its cdf, its shortest interval, its mode, and the cut it implies."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

import numpy as np
from numpy.polynomial import legendre

from misclass.checks import Floats, Index, Mask
from misclass.mixture.numerics.cut import find_cut, mean_psi
from misclass.mixture.numerics.logits import Window, expit, span
from misclass.mixture.numerics.polynomials import derivative, horner
from misclass.mixture.numerics.quadrature import Cells, gauss_rule
from misclass.mixture.numerics.roots import search_rows, solve

# Masses, and relative widths, that differ by less than this are equal.
SAME_MASS, SAME_WIDTH = 1e-12, 1e-10
# A spike that lies wholly within this outer share of the posterior is not its mode.
OUTER = 1e-3
# How many intervals are tried before each local minimum of the width is refined.
CANDIDATES = {"unimodal": 2, "smooth": 9, "broken": 65}


@dataclass(frozen=True)
class Posterior:
    """Some batches' posteriors of θ, each a polynomial density on every one of some cells.

    Attributes
    ----------
    cells
        They cover each batch's `window`, as if it were [0, 1]. One window may serve them all.
    weight
        The posterior mass at their nodes, of shape (batches, cells·order).
    form
        Whether the density has one peak, is only smooth, or may jump or bend where cells meet.
    graded
        The same posterior on cells that shrink towards 0 and 1, if these do not.
    slack
        How many times looser than for the exact rule an interval's searches may be.
    """

    cells: Cells
    weight: Floats
    window: Window
    form: Literal["unimodal", "smooth", "broken"]
    support: tuple[float, float] = (0.0, 1.0)
    graded: Callable[[], Posterior] | None = None
    slack: float = 1.0

    @cached_property
    def theta(self) -> Floats:
        """θ at the nodes, with a row for each window."""
        return self.window.at(*self.cells.shares(self.cells.nodes.ravel())).theta

    def mean(self) -> Floats:
        """E[θ | x]."""
        return np.asarray(np.vecdot(self.weight, self.theta))

    def cdf(self, theta: Floats) -> Floats:
        """P(θ <= theta | x), of shape (batches, len(theta))."""
        cells, window = self.cells, self.window
        if cells.linear:
            at = np.where(theta < 1 - window.above, (theta - window.below) / window.width, 1)
        else:
            inside = np.maximum(theta - window.below, 0)
            at = np.log(inside / np.maximum(1 - theta - window.above, 0))
        at = np.broadcast_to(at, (len(self.weight), len(theta)))
        rows = np.repeat(np.arange(len(at)), at.shape[1])
        cell, position = self._locate(at.ravel())
        total = self._cumulative[rows, cell] + horner(self._integral(rows, cell), position)
        total = np.clip(total, 0, 1).reshape(at.shape)
        return np.select([at < cells.low[0], at >= cells.high[-1]], [0.0, 1.0], total)

    def interval(self, level: float) -> Floats:
        """The shortest closed interval with that mass, the leftmost on ties: (batches, 2).

        It is sought among candidates for the mass to its left. Where the density is constant on
        each cell, one of its ends is a cell's edge.
        """
        flat, batches = self.cells.order == 1, len(self.weight)
        left = np.tile(
            np.linspace(0, 1 - level, 2 if flat else CANDIDATES[self.form]), (batches, 1)
        )
        if self.form == "broken":
            edges = np.hstack([self._cumulative, self._cumulative - level])
            edges = edges[:, ((edges > 0) & (edges < 1 - level)).any(axis=0)]
            left = np.sort(np.hstack([left, np.clip(edges, 0, 1 - level)]))
        rows, mass = np.repeat(np.arange(batches), left.shape[1]), left.ravel()
        low, high, gain, _ = self._ends(rows, mass, level)
        if not flat:
            more_rows, more_mass, guess = self._local_minima(rows, mass, gain, level)
            more_low, more_high, _, _ = self._ends(more_rows, more_mass, level, guess)
            rows, mass = np.append(rows, more_rows), np.append(mass, more_mass)
            low, high = np.append(low, more_low), np.append(high, more_high)
        width, shortest = self._width(low, high), np.full(batches, np.inf)
        np.minimum.at(shortest, rows, width)
        rounding = 4e-16 * high if self.cells.linear else 0
        tied = np.flatnonzero(width <= shortest[rows] * (1 + SAME_WIDTH) + rounding)
        tied = tied[np.lexsort((mass[tied], rows[tied]))]
        best = tied[np.searchsorted(rows[tied], np.arange(batches))]
        return self._as_theta(low[best], high[best])

    def mode(self) -> Floats:
        """Where the density, or for atoms the mass, is highest. If it is flat, the mean."""
        cells, at = self.cells, self.cells.nodes.ravel()
        if (cells.low == cells.high).all():
            highest = self.weight >= self.weight.max(axis=1, keepdims=True) - SAME_MASS
            return np.take_along_axis(self.theta, highest.argmax(axis=1)[:, None], 1)[:, 0]
        density = self.weight * np.exp(-cells.log_lengths().ravel())
        if self._open_ended:
            # The outermost cells also hold the mass beyond them, which is no part of their density.
            density[:, : cells.order] = density[:, cells.order, None]
            density[:, -cells.order :] = density[:, -cells.order - 1, None]
        best = _highest(density, self.weight)
        below, above = np.append(cells.low[0], at)[best], np.append(at, cells.high[-1])[best + 1]
        if cells.order > 1:
            peak = self._peak(at[best], below, above)
        else:
            peak = np.select([best == 0, best == len(at) - 1], [below, above], at[best])
        if self._open_ended:
            # A slope in the logit vanishes towards an end, and is lost in rounding there.
            peak = np.select([peak < cells.high[0], peak > cells.low[-1]], [-np.inf, np.inf], peak)
        theta = self.window.at(*cells.shares(peak[:, None])).theta[:, 0]
        mean, level = self.mean(), density.min(axis=1) >= density.max(axis=1) * (1 - 1e-9)
        # Cells of logits stop short of 0 and 1, by a negligible share of the posterior's scale.
        ends = [level, theta < 1e-9 * mean, 1 - theta < 1e-9 * (1 - mean)]
        return np.select(ends, [mean, 0.0, 1.0], theta).clip(*self.support)

    def mean_psi(self, log_ratio: Floats) -> Floats:
        """E[Ψ(w, θ) | x] at log w of shape (batches, k)."""
        return mean_psi(*(self.graded() if self.graded else self)._odds(), log_ratio)

    def cut(self, level: Floats) -> Floats:
        """The log w at which E[Ψ(w, θ) | x] crosses `level`; ±inf if atoms at 0 or 1 forbid it."""
        # At an uneven level, Ψ has its pole close to an end.
        fine = self.graded() if self.graded and np.abs(level - 0.5).max() > 0.2 else self
        return find_cut(*fine._odds(), level)

    def _odds(self) -> tuple[Floats, Floats]:
        return self.window.at(*self.cells.shares(self.cells.nodes.ravel())).odds, self.weight

    def _local_minima(
        self, rows: Index, left: Floats, gain: Floats, level: float
    ) -> tuple[Index, Floats, Floats]:
        """Between neighbouring candidates, the masses at which both ends have the same density.

        Also returns the last ends that were tried.
        """
        between = np.flatnonzero(np.diff(left) > 100 * SAME_MASS)
        rows, low, high = rows[between], left[between], left[between + 1]
        if self.form == "broken":
            low, high = low + 10 * SAME_MASS, high - 10 * SAME_MASS
            first, last = self._ends(rows, low, level)[2], np.zeros(len(rows))
            last[first > 0] = self._ends(rows[first > 0], high[first > 0], level)[2]
        else:
            first, last = gain[between], gain[between + 1]
        turns = (first > 1e-8) & (last < -1e-8)
        rows, low, width = rows[turns], low[turns], (high - low)[turns]
        first, last = np.minimum(first[turns], 1e3), np.maximum(last[turns], -1e3)
        tried = np.full((2, len(rows)), np.nan)

        # The gain's place between its first and last values is nearly straight in the mass's
        # place, if both are taken as logits: in a tail as well as where the density stops.
        def newton(at: Floats, which: Index) -> tuple[Floats, Mask]:
            share = expit(at)
            left = low[which] + width[which] * share
            *ends, gain, slope = self._ends(rows[which], left, level, tried[:, which])
            tried[:, which] = ends
            slope *= width[which] * share * (1 - share)
            top, bottom = first[which], last[which]
            slope *= 1 / (top - gain) + 1 / (gain - bottom)
            step = (np.log1p(-gain / top) - np.log1p(-gain / bottom)) / slope
            # At a cliff the slope is infinite, and Newton's step would be no step at all.
            sound = (slope < 0) & np.isfinite(slope + step)
            step = np.where(sound, step, np.copysign(np.inf, gain))
            return step, (np.abs(gain) < 1e-5 * self.slack) & (np.abs(step) < 1e-3 * self.slack)

        share = expit(solve(newton, np.zeros(len(rows)), -30, 30, 1e-10))
        return rows, low + width * share, tried

    def _ends(
        self, rows: Index, left: Floats, level: float, guess: Floats | float = np.nan
    ) -> tuple[Floats, ...]:
        """An interval's ends, and the log ratio of their densities with its derivative in `left`.

        That ratio, the gain, is positive if moving right shortens the interval.
        """
        side = np.repeat([SAME_MASS * min(1, 100 * level), -SAME_MASS * level], len(rows))
        found = self._quantile(
            np.tile(rows, 2), np.append(left, left + level), side, np.ravel(guess)
        )
        (low, high), log_density, slope = (part.reshape(2, -1) for part in found)
        return low, np.maximum(low, high), log_density[1] - log_density[0], slope[1] - slope[0]

    def _quantile(
        self, rows: Index, mass: Floats, side: Floats, guess: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """Points with `mass` below them, on the given `side` of a gap.

        Also returns θ's log density there, and its derivative in the mass.
        """
        cells = self.cells
        cell = np.clip(search_rows(self._cumulative, rows, mass + side) - 1, 0, len(cells.low) - 1)
        if self.form == "unimodal":
            cell[mass <= 0], cell[mass >= 1] = 0, len(cells.low) - 1
        integral = self._integral(rows, cell)
        density = derivative(integral)
        total = np.maximum(self._masses[rows, cell], 1e-300)
        goal = np.where(mass < 1, np.clip(mass - self._cumulative[rows, cell], 0, total), total)

        def newton(at: Floats, which: Index) -> tuple[Floats, Mask]:
            some = slice(None) if len(which) == len(rows) else which
            mass, height = (
                (integral, density)
                if len(which) == len(rows)
                else (integral.take(which, 1), density.take(which, 1))
            )
            gap = goal[some] - horner(mass, at)
            step = gap / np.maximum(horner(height, at), 1e-300)
            # Where the density vanishes, a gap of rounding error alone would be a long step.
            small = np.abs(step) < 1e-7 * self.slack**1.5
            reached = np.abs(gap) <= 1e-13 * total[some]
            return np.where(reached & ~small, 0, step), small | reached

        low, high = cells.low[cell], cells.high[cell]
        position, half = 2 * goal / total - 1, (high - low) / 2
        if cells.order > 1:
            # The start is exact for a density that is exponential across the cell, as in a tail.
            first, last = (self.weight[rows, cell * cells.order + i] for i in (0, cells.order - 1))
            rate = np.log(last / first) / (2 * gauss_rule(cells.order).x[-1] - 1)
            start = 2 * np.log1p(goal / total * np.expm1(rate)) / rate - 1
            start = np.where((abs(start) < 1) & (abs(rate) > 1e-3), start, position)
            start = np.where((low < guess) & (guess < high), (guess - low) / half - 1, start)
            position = np.where(abs(position) < 1, solve(newton, start, -1.0, 1.0), position)
        at = np.where(position < 1, low + half * (position + 1), high)
        height = np.maximum(horner(density, position), 1e-300)
        slope = horner(derivative(density), position) / height - half * self._stretching(at)
        return at, np.log(height / (half * cells.jacobian(at))), slope / height

    def _peak(self, start: Floats, below: Floats, above: Floats) -> Floats:
        """The density's maximum between two points, for each batch."""

        def newton(at: Floats, rows: Index) -> tuple[Floats, Mask]:
            cell, position = self._locate(at)
            half = (self.cells.high - self.cells.low)[cell] / 2
            density = derivative(self._integral(rows, cell))
            height, first = horner(density, position), derivative(density)
            rise = horner(first, position) / height / half
            bend = horner(derivative(first), position) / height / half**2 - rise**2
            if not self.cells.linear:
                rise, bend = rise - self._stretching(at), bend + 2 * self.cells.jacobian(at)
            step = np.where(bend < 0, -rise / bend, np.copysign(np.inf, rise))
            return step, np.abs(step) < 1e-7 * half

        # Most peaks that a bracket's end holds are at 0 or 1, where bisection would only creep.
        rows = np.arange(len(start))
        at_low, at_high = below == self.cells.low[0], above == self.cells.high[-1]
        at_low[at_low] = newton(below[at_low], rows[at_low])[0] <= 0
        at_high[at_high] = newton(above[at_high], rows[at_high])[0] >= 0
        below, above = np.where(at_high, above, below), np.where(at_low, below, above)
        peak = solve(newton, np.clip(start, below, above), below, above)
        return self._or_edge(peak, start) if self.form == "broken" else peak

    def _or_edge(self, peak: Floats, start: Floats) -> Floats:
        """Where the density jumps, a search can cross the edge at which it is highest."""
        cells, rows = self.cells, np.arange(len(start))

        def height(cell: Index, position: Floats, at: Floats) -> Floats:
            density = horner(derivative(self._integral(rows, cell)), position)
            return density / ((cells.high - cells.low)[cell] * cells.jacobian(at))

        own, (cell, position) = self._locate(start)[0], self._locate(peak)
        side = np.sign(peak - start)
        edge = np.where(side < 0, cells.low[own], cells.high[own])
        higher = height(own, side, edge) > height(cell, position, peak) * (1 + 1e-9)
        return np.where((peak > cells.high[cell]) | ((cell != own) & higher), edge, peak)

    def _stretching(self, at: Floats) -> Floats | float:
        """The derivative of the log of the cells' Jacobian."""
        return 0.0 if self.cells.linear else -np.tanh(at / 2)

    def _width(self, low: Floats, high: Floats) -> Floats:
        return high - low if self.cells.linear else span(low, high)

    @property
    def _open_ended(self) -> bool:
        """Whether the outermost cells stand for all the mass beyond them."""
        return self.form != "broken" and not self.cells.linear

    def _as_theta(self, low: Floats, high: Floats) -> Floats:
        if self._open_ended:
            first, last = self.cells.high[0], self.cells.low[-1]
            low = np.where(low < first, -np.inf, np.minimum(low, last))
            high = np.where(high > last, np.inf, np.maximum(high, first))
        if not self.cells.linear:
            # The cells stop short of the window's ends, by a negligible share of the interval.
            width = span(low, high)
            low = np.where(expit(low) < 1e-9 * width, -np.inf, low)
            high = np.where(expit(-high) < 1e-9 * width, np.inf, high)
        ends = self.window.at(*self.cells.shares(np.stack([low, high], axis=1)))
        theta = np.where(ends.theta < 0.5, ends.theta, 1 - ends.rest)
        if self.cells.order > 1:
            # Next to 1, the gap between two floats can hold real mass: round outwards.
            theta = np.where(ends.rest < 1e-8, np.nextafter(theta, [0.0, 1.0]), theta)
        return np.clip(theta, *self.support)

    def _locate(self, at: Floats) -> tuple[Index, Floats]:
        """The last cell that starts at or before each point, and the position in it on [-1, 1]."""
        cell = np.maximum(np.searchsorted(self.cells.low, at, side="right") - 1, 0)
        low, high = self.cells.low[cell], self.cells.high[cell]
        return cell, np.where(at >= high, 1, 2 * np.clip((at - low) / (high - low), 0, 1) - 1)

    def _integral(self, rows: Index, cell: Index) -> Floats:
        """The mass from some cells' starts, as polynomials on [-1, 1]: (powers, len(rows))."""
        to_legendre, to_powers = _integration_matrices(self.cells.order)
        weight = self.weight.reshape(-1, self.cells.order).take(
            rows * len(self.cells.low) + cell, 0
        )
        integral: Floats = to_powers @ (to_legendre @ weight.T)
        return integral

    @cached_property
    def _masses(self) -> Floats:
        order = self.cells.order
        return (self.weight.reshape(-1, order) @ np.ones(order)).reshape(len(self.weight), -1)

    @cached_property
    def _cumulative(self) -> Floats:
        """The mass below each cell, and then the total."""
        return np.cumulative_sum(self._masses, axis=1, include_initial=True)


@dataclass(frozen=True)
class Update:
    """Some batches' posterior means, and the way to their whole posteriors on demand."""

    mean: Floats
    posterior: Callable[[], Posterior]


def on_points(points: Floats, weight: Floats) -> Posterior:
    """The posterior with weights of shape (batches, points) on ordered points."""
    return Posterior(Cells(points, points, 1, True), weight, Window.unit(len(weight)), "broken")


def _highest(density: Floats, weight: Floats) -> Index:
    """The node of greatest density, ignoring a spike in a tail unless the density rises to it."""
    above = np.cumsum(weight, axis=1)
    before, after = above < OUTER, above - weight > 1 - OUTER
    best = np.where(before | after, -1, density).argmax(axis=1)
    first, last = before.sum(axis=1), weight.shape[1] - 1 - after.sum(axis=1)
    rising = np.flatnonzero((best == first) | (best == last))
    hidden = before[rising] & (best != first)[rising, None]
    hidden |= after[rising] & (best != last)[rising, None]
    best[rising] = np.where(hidden, -1, density[rising]).argmax(axis=1)
    return np.asarray(best)


@cache
def _integration_matrices(order: int) -> tuple[Floats, Floats]:
    """Masses to Legendre coefficients, and those to powers. Their product would lose 6 digits."""
    values = legendre.legvander(2 * gauss_rule(order).x - 1, order - 1)
    to_powers = np.zeros((order + 1, order))
    for degree, unit in enumerate(np.eye(order)):
        powers = legendre.leg2poly(legendre.legint(unit, lbnd=-1))
        to_powers[: len(powers), degree] = powers
    return (values * (np.arange(order) + 0.5)).T, to_powers

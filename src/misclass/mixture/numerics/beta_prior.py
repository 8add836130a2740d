"""The posterior under a Beta prior.

Beta(a, b) is a whole number of known labels of each kind, times a Beta weight with parameters in
(0, 1]. The rest of each integrand is then a log-concave polynomial, so that a Gauss rule for that
weight is exact for short batches, and converges fast on a window around the mode for long ones.
"""

import math
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from misclass.checks import Floats
from misclass.mixture.numerics.likelihood import Likelihood, converge, whole
from misclass.mixture.numerics.logits import Thetas, Window, normalise
from misclass.mixture.numerics.posterior import Posterior, Update
from misclass.mixture.numerics.quadrature import NODES, Cells, arcsine_cells, gauss_rule
from misclass.mixture.numerics.score import exponentiate, find_mode, to_ratios

# One rule on [0, 1] is the cheaper way up to the first degree, and for a few batches the second.
SHORT_DEGREE, MOST_DEGREE = 200, 2000
# Batches are few if their observations, times the root of the degree, are at most this many.
FEW = 60_000
# A node with less of the posterior than this moves no probability, however small.
NO_WEIGHT = 1e-35
UNIT = Window.unit(1)
# Outside the window, the log density is at least this far below its top.
DROP = 31.0
# The series reaches at least this many standard deviations, which bounds the terms that it needs.
DEVIATIONS = 9
WINDOW_CELLS = 12
SIDES = np.array([-1.0, 1.0]).reshape(2, 1, 1)
SIZES = (56, 84, 128, 192, 288, 432)
# The rule's error is about the square of the highest coefficients that it can see.
RESOLVED = 1e-7


@dataclass(frozen=True)
class Beta:
    """Beta(a + from_g, b + from_h), with a and b in (0, 1]."""

    a: float
    b: float
    from_g: int
    from_h: int

    @property
    def size(self) -> int:
        """About how many nodes a batch may need."""
        return _graded_cells(*self._tails).nodes.size

    @property
    def _tails(self) -> tuple[float, float]:
        """The posterior's mass within ε of each end falls at least as fast as this power of ε."""
        return 1.0 if self.from_g else self.a, 1.0 if self.from_h else self.b

    def update(self, log_ratio: Floats, out: Floats) -> Update:
        """Write each observation's probability to `out`."""
        degree = log_ratio.shape[1] + self.from_g + self.from_h + 1
        if degree <= SHORT_DEGREE or (degree <= MOST_DEGREE and out.size * degree**0.5 <= FEW):
            return self._on_all(to_ratios(log_ratio), degree, out)
        ratios = exponentiate(log_ratio, out)
        window, centre, radius = self._locate(ratios.y)
        likelihood, nodes, weight = converge(ratios, centre, radius, partial(self._weigh, window))
        likelihood.write_probability(out, nodes, weight)
        posterior = partial(self._posterior, window, likelihood, WINDOW_CELLS)
        return Update(np.vecdot(weight, nodes.theta), posterior)

    def _on_all(self, y: Floats, degree: int, out: Floats) -> Update:
        """The same by one rule on all of [0, 1], which needs no search and no series."""
        likelihood, rule = whole(y), gauss_rule(rule_size(degree), self.a, self.b)
        nodes = Thetas(rule.x[None], rule.rest[None])
        weight, _ = normalise(rule.log_weight + self._log_polynomial(likelihood, nodes))
        if degree > SHORT_DEGREE:
            matters = weight.max(axis=0) > NO_WEIGHT
            nodes = Thetas(rule.x[None, matters], rule.rest[None, matters])
            weight = weight.compress(matters, axis=1)
        likelihood.write_probability(out, nodes, weight)
        return Update(np.vecdot(weight, nodes.theta), partial(self._from_ratios, y, degree))

    def _locate(self, y: Floats) -> tuple[Window, Thetas, Floats]:
        """A window outside which the posterior is provably negligible, and a centre and radius."""
        mode = find_mode(y, self.from_g + 1, self.from_h + 1)
        seen, centre = Thetas.at(mode.seen[:, None]), Thetas.at(mode.logit[:, None])
        sums, against = mode.sums[:, :, None], -seen.theta / seen.rest
        if self.from_g or self.from_h:
            sums = sums + self.from_g + self.from_h * against ** np.arange(1, 4)[:, None, None]
        slope, curvature, cubes = sums
        skew = cubes / np.maximum(curvature, 1e-300)
        reach = seen.theta * _reach(SIDES * slope, curvature, SIDES * skew)
        # A window that comes close to an end takes it in, where the Gauss rule absorbs the weight.
        room = np.array([seen.theta, seen.rest])
        reach = np.where(reach > 0.75 * room, room, reach)
        below, above = room - reach
        radius = (reach - SIDES * centre.minus(seen)).max(axis=0)
        least = DEVIATIONS * seen.theta / np.sqrt(curvature + 1 + against * against)
        return Window(below, above, reach[0] + reach[1]), centre, np.maximum(radius, least)

    def _weigh(self, window: Window, likelihood: Likelihood) -> tuple[Thetas, Floats]:
        """Nodes and weights of the smallest Gauss rule that resolves every batch."""
        for size in SIZES:
            table = _rules(size, self.a, self.b)
            if table.shape[1] > 1:
                table = table[:, ((window.below == 0) + 2 * (window.above == 0))[:, 0]]
            nodes = window.at(table[0], table[1])
            log_weight = table[2] + self._log_polynomial(likelihood, nodes)
            if self.a < 1:
                log_weight += (self.a - 1) * np.log(nodes.theta) * (window.below > 0)
            if self.b < 1:
                log_weight += (self.b - 1) * np.log(nodes.rest) * (window.above > 0)
            weight, _ = normalise(log_weight)
            if np.abs(np.vecdot(weight, table[3:])).max() <= RESOLVED:
                return nodes, weight
        raise ValueError("the integral over the posterior of θ did not converge")

    def _log_polynomial(self, likelihood: Likelihood, nodes: Thetas) -> Floats:
        """The log likelihood of the data and of the prior's known labels."""
        total, centre = likelihood.log(nodes), likelihood.centre
        if self.from_g:
            total += self.from_g * _log_share(nodes.theta, nodes.minus(centre), centre.theta)
        if self.from_h:
            total += self.from_h * _log_share(nodes.rest, -nodes.minus(centre), centre.rest)
        return total

    def _from_ratios(self, y: Floats, degree: int) -> Posterior:
        """Until it is asked for, the ratios take half the memory of their likelihood."""
        if degree <= SHORT_DEGREE:
            return self._posterior(UNIT, whole(y), math.ceil(degree**0.5))
        return self._posterior(self._locate(y)[0], whole(y), WINDOW_CELLS)

    def _posterior(self, window: Window, likelihood: Likelihood, count: int) -> Posterior:
        """With whole parameters the density is a polynomial, which a few cells of θ resolve."""
        graded = partial(self._graded, window, likelihood)
        if self.a < 1 or self.b < 1:
            return graded()
        cells = arcsine_cells(count)
        weight, _ = normalise(self._log_masses(cells, window, likelihood))
        if np.abs(weight.reshape(-1, NODES) @ gauss_rule(NODES).tail.T).max() > RESOLVED:
            return graded()
        return Posterior(cells, weight, window, "unimodal", graded=graded)

    def _graded(self, window: Window, likelihood: Likelihood) -> Posterior:
        a, b = self._tails
        cells = _graded_cells(a, b)
        total = self._log_masses(cells, window, likelihood)
        # The outermost cells stand in for the geometric series of those beyond them.
        total[:, :NODES] -= np.log(-np.expm1(-4 * a))
        total[:, -NODES:] -= np.log(-np.expm1(-4 * b))
        return Posterior(cells, normalise(total)[0], window, "smooth")

    def _log_masses(self, cells: Cells, window: Window, likelihood: Likelihood) -> Floats:
        nodes = window.at(*cells.shares(cells.nodes.ravel()))
        total = cells.log_lengths().ravel() + self._log_polynomial(likelihood, nodes)
        if self.a < 1 or self.b < 1:
            total += (self.a - 1) * np.log(nodes.theta) + (self.b - 1) * np.log(nodes.rest)
        return total


def beta(a: float, b: float) -> Beta:
    """Split Beta(a, b) into known labels and a weight."""
    from_g, from_h = math.ceil(a) - 1, math.ceil(b) - 1
    return Beta(a - from_g, b - from_h, from_g, from_h)


def rule_size(degree: int) -> int:
    """The nodes that integrate each θ^k (1-θ)^(degree-k) exactly, or to 1e-13 of itself.

    Every integrand is a sum of those with positive terms, and so is as accurate.
    """
    return min(degree // 2 + 1, 4 * (int(degree**0.5) + 1))


@lru_cache(maxsize=64)
def _rules(size: int, a: float, b: float) -> Floats:
    """Nodes, log weights and tails, for windows that reach neither end, 0, 1 and both."""
    shapes = [(1.0, 1.0)] if a == b == 1 else [(1.0, 1.0), (a, 1.0), (1.0, b), (a, b)]
    rules = [gauss_rule(size, *shape) for shape in shapes]
    return np.stack([(r.x, r.rest, r.log_weight, *r.tail) for r in rules], axis=1)


def _reach(slope: Floats, curvature: Floats, skew: Floats) -> Floats:
    """The distance d, in units of θ, within which the log density falls by DROP.

    A score v adds v·d - ∫ v²t/(1 + v·t) dt over (0, d). With `skew` = Σv³/Σv², Jensen's inequality
    makes the fall at least curvature·d²/(2 + 4·skew·d/3) - slope·d.
    """
    bend = DROP * 2 / 3 * skew
    root = np.sqrt((slope - bend) ** 2 + 2 * DROP * curvature)
    return 2 * DROP / np.maximum(root - slope - bend, 1e-300)


def _log_share(value: Floats, difference: Floats, reference: Floats) -> Floats:
    """log(value / reference), accurate enough to be multiplied by a large count."""
    close = np.abs(difference) < reference / 2
    return np.where(close, np.log1p(difference / reference), np.log(value / reference))


@lru_cache(maxsize=64)
def _graded_cells(a: float, b: float) -> Cells:
    """Cells in the logit of a window: fine in the middle, and as far out as the weight goes."""
    middle = np.array([0.3, 0.6, 0.95, 1.35, 1.8, 2.4, 3.2, 4.2, 5.7])
    left, right = (np.append(middle, np.arange(8, min(600, 8 + 30 / c), 4)) for c in (a, b))
    edges = np.concatenate([-left[::-1], [0], right])
    return Cells(edges[:-1], edges[1:])

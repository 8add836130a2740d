"""The likelihood of a mixture of two unknown members of a family, and its posterior as nodes.

A member is named by its link: the mean of a normal, and the log of the mean of a Poisson or an
exponential. A normal whose spread is unknown also has the log of its standard deviation.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import pairwise

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray
from scipy import special
lazy from scipy.interpolate import make_lsq_spline

from misclass.checks import Floats, Index, Mask
from misclass.mixture.numerics.logits import expit

# Arrays of this many numbers stay in the processor's cache.
BLOCK = 12_000
# With fewer than this, the number of NumPy calls matters more than their work.
FEW = 500
# A point whose log density is this far below the highest carries no mass that matters.
DEPTH = 26.0


class AccuracyError(ValueError):
    """The posterior could not be integrated to the promised accuracy."""

    def __str__(self) -> str:
        return (
            f"the posterior could not be integrated accurately, because {self.args[0]}. "
            "Check that the family, sigma and priors are on the scale of the data"
        )


@dataclass(frozen=True)
class Family:
    """A family of densities, each a function of x and then of a member's parameters.

    Attributes
    ----------
    power
        The variance is the mean to this power. Above 0, the link is the log of the mean.
    log_density
        Less a term in x alone, which keeps it small where the fit is good.
    log_base
        That term.
    conjugate
        The scipy.stats name of the conjugate prior for the mean.
    """

    power: int
    log_density: Callable[..., Floats]
    log_base: Callable[[Floats], Floats]
    cdf: Callable[..., Floats]
    conjugate: str

    def link(self, mean: Floats) -> Floats:
        return np.log(mean) if self.power else mean

    def mean(self, link: Floats) -> Floats:
        return np.exp(link) if self.power else link


def _normal(x: Floats, mean: Floats, log_sd: Floats | None = None) -> Floats:
    if log_sd is None:
        return -0.5 * (x - mean) ** 2
    return np.asarray(-log_sd - ((x - mean) * (np.exp(-log_sd) * 0.5**0.5)) ** 2)


def _poisson(x: Floats, link: Floats) -> Floats:
    base = np.where(x > 0, x, 1.0)
    excess = link - np.log(base)
    return np.asarray(x * excess - base * np.expm1(excess))


def _exponential(x: Floats, link: Floats) -> Floats:
    return np.asarray(-link - x * np.exp(-link))


def _normal_base(x: Floats) -> Floats:
    return np.full_like(x, -0.5 * np.log(2 * np.pi))


def _poisson_base(x: Floats) -> Floats:
    return np.asarray(special.xlogy(x, x) - np.where(x > 0, x, 1) - special.gammaln(x + 1))


def _normal_cdf(x: Floats, mean: Floats, log_sd: Floats | float = 0) -> Floats:
    return np.asarray(special.ndtr((x - mean) * np.exp(-log_sd)))


def _poisson_cdf(x: Floats, link: Floats) -> Floats:
    at_most = special.pdtr(np.floor(x), np.exp(link))
    return np.asarray(np.where(x < 0, 0, at_most))


def _exponential_cdf(x: Floats, link: Floats) -> Floats:
    scaled = np.maximum(x, 0) * np.exp(-link)
    return np.asarray(-np.expm1(-scaled))


# A result holds its family, and a lambda could not be pickled with it.
FAMILIES = {
    "normal": Family(0, _normal, _normal_base, _normal_cdf, "norm"),
    "poisson": Family(1, _poisson, _poisson_base, _poisson_cdf, "gamma"),
    "exponential": Family(2, _exponential, np.zeros_like, _exponential_cdf, "invgamma"),
}


def log_add(a: Floats, b: Floats) -> Floats:
    """np.logaddexp, but faster on all but a few numbers."""
    if a.size < FEW:
        return np.asarray(np.logaddexp(a, b))
    high = np.maximum(a, b)
    # Far enough down, exp leaves its fast path.
    high += np.log1p(np.exp(np.fmax(np.minimum(a, b) - high, -40)))
    return np.asarray(high)


def log_shares(logit: Floats) -> tuple[Floats, Floats]:
    """log θ and log(1-θ)."""
    excess = np.log1p(np.exp(-np.abs(logit)))
    return np.minimum(logit, 0) - excess, np.minimum(-logit, 0) - excess


@dataclass(frozen=True)
class Mixtures:
    """Mixtures, one a row: logit θ, the links of g and h, and any log SDs of g and h."""

    family: Family
    rows: Floats

    def __getitem__(self, which: slice | Index) -> Mixtures:
        return Mixtures(self.family, self.rows[which])

    def log_terms(self, x: Floats) -> Floats:
        """log θg(x) and log (1-θ)h(x), with a row for each x and a column for each mixture."""
        terms = self._log_densities(x)
        terms += np.array(log_shares(self.rows[:, 0]))[:, None]
        return terms

    def log_odds(self, x: Floats) -> Floats:
        """The difference of those two."""
        of_g, of_h = self._log_densities(x)
        return np.asarray(of_g - of_h + self.rows[:, 0])

    def log_likelihood(self, panels: Panels) -> Floats:
        nodes, weights = panels.rule
        parts = [weights @ log_add(*some.log_terms(nodes)) for _, some in self._blocks(nodes)]
        return np.concatenate(parts)

    def probability(self, weights: Floats, x: Floats) -> Floats:
        """Sums of P(g | x) over the mixtures: a row for each x, and `weights`' other axis."""
        total = np.zeros((x.size, *weights.shape[1:]))
        for rows, some in self._blocks(x):
            total += expit(some.log_odds(x).clip(-300, 300)) @ weights[rows]
        return total

    def _log_densities(self, x: Floats) -> Floats:
        pairs = np.ascontiguousarray(self.rows.T[1:]).reshape(-1, 2, 1, len(self.rows))
        return self.family.log_density(x[:, None], *pairs)

    def _blocks(self, x: Floats) -> Iterator[tuple[slice, Mixtures]]:
        size = max(BLOCK // x.size, 1)
        for start in range(0, len(self.rows), size):
            yield slice(start, start + size), self[start : start + size]


@dataclass(frozen=True)
class Panels:
    """A sample condensed to a few weighted nodes, for sums of smooth functions over it.

    Its sorted distinct `values` are cut into panels at the positions `edges`. A panel with at most
    `order` of them keeps them, and any other takes that many Chebyshev points, with weights that
    make the sum of a polynomial exact. `ranks` count the observations below each value, and last
    all of them.
    """

    values: Floats
    ranks: NDArray[np.signedinteger]
    order: int
    edges: Index
    # Each panel's rule, shared with the refinements, which keep most panels.
    _known: dict[tuple[int, int], tuple[Floats, Floats]] = field(default_factory=dict)

    @classmethod
    def of(cls, values: Floats, ranks: NDArray[np.signedinteger], order: int) -> Panels:
        """One panel, or none to speak of if the sample is too small to gain from any."""
        few = values.size <= 2 * order
        return cls(values, ranks, values.size if few else order, np.array([0, values.size]))

    @property
    def size(self) -> int:
        """The number of observations."""
        return int(self.ranks[-1])

    def counts(self, start: int, stop: int) -> Floats:
        """How often each of these values occurs."""
        ranks = self.ranks[start : stop + 1]
        return np.diff(ranks).astype(float)

    def place(self, ranks: Floats | Index) -> Index:
        """The positions of the values that have these ranks in the whole sample, from 0."""
        return self.ranks.searchsorted(ranks.astype(self.ranks.dtype), "right") - 1

    @cached_property
    def rule(self) -> tuple[Floats, Floats]:
        """The nodes and their weights."""
        panels = list(pairwise(self.edges.tolist()))
        self._known.update({key: self._rule(*key) for key in panels if key not in self._known})
        nodes, weights = zip(*map(self._known.__getitem__, panels), strict=True)
        return np.concatenate(nodes), np.concatenate(weights)

    def without_sample(self) -> Panels:
        """Only the `rule` and the `size`, which a result can keep without holding the data."""
        whole = {(0, 0): self.rule}
        return Panels(np.empty(0), np.array([self.size]), self.order, np.zeros(2, int), whole)

    def interpolate(self, at_nodes: Floats) -> Iterator[tuple[int, Floats]]:
        """A function at the distinct values, from that at the nodes, in runs with their starts."""
        for start, stop in pairwise(self.edges.tolist()):
            size = min(stop - start, self.order)
            known, at_nodes = at_nodes[:size], at_nodes[size:]
            if size == stop - start:
                yield start, known
                continue
            series = (_chebyshev(self.order)[1] @ known).reshape(-1, 4)
            for first, _, outer, inner in self._polynomials(start, stop):
                yield first, (series @ inner * outer).sum(axis=0)

    def refine(self, mixtures: Mixtures, weights: Floats, tolerance: float) -> Panels:
        """Halve panels until the mean error in these mixtures' log likelihoods is in tolerance.

        Returns itself if it already is.
        """
        edges = self.edges
        while (errors := self.errors(mixtures, edges) @ weights).sum() > tolerance:
            wide = errors >= tolerance / np.count_nonzero(errors)
            low, high = self.values[edges[:-1][wide]], self.values[edges[1:][wide] - 1]
            middles = self.values.searchsorted((low + high) / 2)
            edges = np.array(sorted({*edges.tolist(), *middles.tolist()}))
        return self if edges is self.edges else replace(self, edges=edges)

    def errors(self, mixtures: Mixtures, edges: Index) -> Floats:
        """Each panel's error in each mixture's log likelihood, estimated on the safe side.

        But for a polynomial, that sums log(1 + e^L), where the log odds L are a line or parabola.
        Interpolation converges as ρ^-order, with ρ the size of the Bernstein ellipse that reaches
        the singularity at L = iπ (Trefethen, Approximation Theory and Approximation Practice, 8).
        """
        starts, stops = edges[:-1], edges[1:]
        sizes = (self.ranks[stops] - self.ranks[starts]) * (stops - starts > self.order)
        if not sizes.any():
            return np.zeros((sizes.size, len(mixtures.rows)))
        low, high = self.values[starts], self.values[stops - 1]
        if mixtures.rows.shape[1] == 3:
            odds = mixtures.log_odds(np.concatenate([low, high])).reshape(2, sizes.size, -1)
            axis = np.sqrt(odds**2 + np.pi**2).sum(axis=0) / np.abs(odds[1] - odds[0])
        else:
            odds = mixtures.log_odds(np.concatenate([low, (low + high) / 2, high]))
            left, middle, right = odds = odds.reshape(3, sizes.size, -1)
            slope, bend = (right - left) / 2, (right + left) / 2 - middle
            constant = middle - np.pi * 1j
            pivot = -(slope + np.copysign(1, slope) * np.sqrt(slope**2 - 4 * bend * constant)) / 2
            roots = (constant / pivot, pivot / bend)
            axis = np.fmin(*(abs(root - 1) + abs(root + 1) for root in roots)) / 2
            vertex = np.fmax(-slope / (2 * bend), -1)
            vertex = np.fmin(vertex, 1)
            middle += vertex * (slope + vertex * bend)
        # Where one component is all but certain throughout, the function is all but a polynomial.
        certainty = np.maximum(odds.min(axis=0), -odds.max(axis=0))
        digits = np.fmax(self.order * np.arccosh(np.maximum(axis, 1)), certainty)
        return np.asarray(sizes[:, None] * np.exp(-np.fmin(digits, 100)))

    def _rule(self, start: int, stop: int) -> tuple[Floats, Floats]:
        if stop - start <= self.order:
            return self.values[start:stop], self.counts(start, stop)
        points, transform = _chebyshev(self.order)
        parts = self._polynomials(start, stop)
        moments = sum(outer * self.counts(*run) @ inner.T for *run, outer, inner in parts)
        low, high = self.values[start], self.values[stop - 1]
        return low + (high - low) / 2 * (points + 1), np.ravel(moments) @ transform

    def _polynomials(self, start: int, stop: int) -> Iterator[tuple[int, int, Floats, Floats]]:
        low, high = self.values[start], self.values[stop - 1]
        for first in range(start, stop, BLOCK // 2):
            last = min(first + BLOCK // 2, stop)
            centred = (self.values[first:last] - low) * (2 / (high - low)) - 1
            yield first, last, *_factors(centred, self.order)


def _factors(x: Floats, order: int) -> tuple[Floats, Floats]:
    """Powers of the Chebyshev polynomial T₄(x), and the first four of x, as rows.

    Their products are a well-conditioned basis of polynomials on [-1, 1], which a matrix product
    sums without forming them.
    """
    outer, inner = np.empty((max(-(-order // 4), 2), x.size)), np.empty((4, x.size))
    outer[0], inner[0], inner[1] = 1, 1, x
    square = np.square(x, out=inner[2])
    np.multiply(square, x, out=inner[3])
    outer[1] = 8 * square * (square - 1) + 1
    for power in range(2, len(outer)):
        np.multiply(outer[power - 1], outer[1], out=outer[power])
    return outer, inner


@cache
def _chebyshev(order: int) -> tuple[Floats, Floats]:
    """The Chebyshev points, and the matrix from a function there to its series in `_factors`."""
    points = chebyshev.chebpts1(order)
    outer, inner = _factors(points, order)
    basis = (outer[:, None] * inner).reshape(-1, order)
    return points, np.pad(np.linalg.inv(basis[:order].T), [(0, len(basis) - order), (0, 0)])


@dataclass(frozen=True)
class Parabolas(Mixtures):
    """Mixtures of normals, for quick sums over very many, with each term off by up to 1e-7.

    The log odds are a parabola in x, so that one matrix product gives them all. Mixtures so narrow
    that the powers of x would cancel take the plain way.
    """

    def log_likelihood(self, panels: Panels) -> Floats:
        (nodes, weights), (first, second, narrow) = panels.rule, self._coefficients
        # log(e^a + e^b) = (a + b)/2 + |a - b|/2 + log(1 + e^-|a - b|)
        total = weights @ np.vander(nodes, 3) @ (first + second) / 2
        for rows, odds in self._odds_against(nodes):
            total[rows] += weights @ np.abs(odds, out=odds) / 2
            rest = np.exp(-np.minimum(odds.astype(np.float32), 40))
            total[rows] += weights @ np.log(1 + rest, out=rest)
        if narrow.any():
            total[narrow] = self[np.flatnonzero(narrow)].log_likelihood(panels)
        return np.asarray(total)

    def probability(self, weights: Floats, x: Floats) -> Floats:
        narrow = self._coefficients[2]
        total = self[np.flatnonzero(narrow)].probability(weights[narrow], x)
        weights = np.where(narrow, 0, weights)
        for rows, odds in self._odds_against(x):
            odds[:] = 1 / (1 + np.exp(odds.astype(np.float32).clip(-80, 80)))
            total += odds @ weights[rows]
        return total

    def _odds_against(self, x: Floats) -> Iterator[tuple[slice, Floats]]:
        (first, second, _), powers = self._coefficients, np.vander(x, 3)
        size = max(2 * BLOCK // x.size, 1)
        for start in range(0, len(self.rows), size):
            rows = slice(start, start + size)
            yield rows, powers @ (second[:, rows] - first[:, rows])

    @cached_property
    def _coefficients(self) -> tuple[Floats, Floats, Mask]:
        """Those of log θg(x) and log (1-θ)h(x), and which mixtures are too narrow for them."""
        columns = np.ascontiguousarray(self.rows.T)
        means, log_sds = columns[1:3], columns[3:]
        bends = np.exp(-2 * log_sds) / -2
        constants = np.array(log_shares(columns[0])) - log_sds + bends * means**2
        first, second = np.stack([bends, -2 * bends * means, constants], axis=1)
        return first, second, (bends * (1 + means**2)).min(axis=0) < -1e8


@dataclass(frozen=True)
class Quadrature:
    """A posterior as weighted mixtures, which is what either integration gives.

    Attributes
    ----------
    probability
        P(g | sample) at the panels' nodes.
    means
        The posterior means of the parameters that follow logit θ in a mixture's row.
    peak
        The mixture at the posterior's highest peak.
    lead
        Its log likelihood over that of a single component.
    error
        An estimate of the largest numerical error in a probability.
    logits
        Computes values of logit θ and their weights, for θ's own distribution.
    plausible
        For a ridge, computes the least and greatest θ within a given log density of its top.
    """

    mixtures: Mixtures
    weights: Floats
    panels: Panels
    probability: Floats
    means: Floats
    peak: Mixtures
    lead: float
    error: float
    logits: Callable[[], tuple[Floats, ...]]
    plausible: Callable[[float], Floats] | None = None

    @property
    def one_component(self) -> bool:
        """Whether the BIC prefers a single component."""
        extra = (self.peak.rows.size + 1) / 2
        return bool(2 * self.lead <= extra * np.log(self.panels.size))


def advantage(peak: Mixtures, single: Floats, panels: Panels) -> float:
    """The log likelihood of the mixture `peak` over that of one member, `single`."""
    both = Mixtures(peak.family, np.vstack([peak.rows, np.append(0, single.repeat(2))]))
    return float(np.subtract(*both.log_likelihood(panels)))


def smooth_cdf(logits: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """A fine grid of logit θ and the distribution function there, from weighted nodes.

    The nodes' own distribution function is a staircase. Its normal scores, which are a straight
    line if the posterior is normal, are fitted with a cubic spline by least squares.
    """
    order = np.argsort(logits)
    logits, weights = logits[order], weights[order] / weights.sum()
    shares = weights.cumsum() - weights / 2
    knots = np.interp(special.ndtr(np.r_[-4, np.linspace(-2.4, 2.4, 9), 4]), shares, logits)
    # A span much longer than most is a trough between peaks, whose sides need knots of their own.
    spans = np.diff(knots)
    parts = np.ceil(spans / min(3 * np.median(spans), 2.0)).clip(1, 40)
    knots = np.interp(np.arange(parts.sum() + 1), np.append(0, parts.cumsum()), knots)
    grid = np.interp(np.arange(64 * knots.size - 63) / 64, np.arange(knots.size), knots)
    scores = special.ndtri(np.interp(grid, logits, shares))
    padded, trust = np.pad(knots, 3, "edge"), np.exp(-(scores**2) / 4)
    return grid, np.maximum.accumulate(
        special.ndtr(make_lsq_spline(grid, scores, padded, w=trust)(grid))
    )

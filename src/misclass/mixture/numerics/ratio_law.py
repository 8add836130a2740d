"""The distribution of the log ratio under g and under h: the paper's G~ and H~, on a log scale."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
lazy from scipy.optimize.elementwise import find_root

from misclass.checks import Floats, Index, Mask
from misclass.mixture.distributions import Distribution, log_density, parameters
from misclass.mixture.numerics import mesh
from misclass.mixture.numerics.mesh import NOTHING, Axis, check_total
from misclass.mixture.result import TIE

# The rules' tie in probability, as a distance between log ratios.
LOG_TIE = 4 * TIE
_CUTS_AT_ONCE = 2**14

# Points are summed one by one this far from the median. A power-law tail goes on in blocks that
# each grow by `_GROWTH`, with an error below 1e-8 of that tail's mass.
_DENSE = 2**20
_GROWTH = 1e-4
_FURTHEST = 2.0**62
_SPLIT = 1000


@dataclass(frozen=True)
class Nodes:
    """Weighted points that stand for g and h in any integral that jumps only at given cuts."""

    x: Floats
    log_ratio: Floats
    mass: Floats  # of g and of h
    band: Index  # how many of the cuts lie below the point's log ratio


class RatioLaw(Protocol):
    """What the limits need to know of a pair, continuous or discrete."""

    @property
    def atoms(self) -> Floats:
        """The sorted values that the log ratio takes with positive probability."""

    def nodes(self, cuts: Floats) -> Nodes:
        """A quadrature rule for the sorted `cuts`."""


def bands(nodes: Nodes, cuts: int) -> Floats:
    """The mass of g and of h in each of the intervals that the cuts leave, from the lowest."""
    mass = np.stack([np.bincount(nodes.band, part, cuts + 1) for part in nodes.mass])
    return np.asarray(mass / mass.sum(axis=1, keepdims=True))


def on_atom(law: RatioLaw, cuts: Floats) -> Mask:
    """Which cuts tie with an atom of the log ratio."""
    low, high = np.searchsorted(law.atoms, [cuts - LOG_TIE, cuts + LOG_TIE])
    return np.asarray(high > low)


def tails(law: RatioLaw, cuts: Floats) -> Floats:
    """P(log ratio > cut) under g and under h, on a new first axis. A tie is not above the cut."""
    levels, back = np.unique(cuts + LOG_TIE * on_atom(law, cuts), return_inverse=True)
    above = np.full((2, levels.size), np.nan)
    known = np.flatnonzero(~np.isnan(levels))
    for start in range(0, known.size, _CUTS_AT_ONCE):
        part = known[start : start + _CUTS_AT_ONCE]
        sums = bands(law.nodes(levels[part]), part.size)[:, ::-1].cumsum(axis=1)[:, ::-1]
        above[:, part] = sums[:, 1:] / sums[:, :1]
    return above[:, back.reshape(np.shape(cuts))]


@dataclass(frozen=True, eq=False)
class ContinuousLaw:
    """A mesh on whose cells the log ratio is monotone, so that each cut has one root at most."""

    axis: Axis
    cells: mesh.Mesh

    @cached_property
    def atoms(self) -> Floats:
        """The plateaus, as between two Laplace densities. A mere turning point has less mass."""
        low, high = self._ends
        with np.errstate(invalid="ignore"):
            flat = (high - low < LOG_TIE) & (self.cells.mass.sum(axis=(0, 2)) > 3e-5)
        return np.unique(low[flat])

    @cached_property
    def _ends(self) -> Floats:
        """Each cell's least and greatest log ratio. A sliver that holds a jump counts as flat."""
        ratio = self.cells.log_ratio
        with np.errstate(invalid="ignore"):
            span = np.ptp(ratio, axis=-1)
            smooth = (span < 1e-4) | (mesh.roughness(ratio) < 1e-4 * span)
        ends = np.sort(ratio[:, [0, -1]], axis=1).T
        return np.where(smooth & np.isfinite(span), ends, ratio[:, ratio.shape[1] // 2])

    def nodes(self, cuts: Floats) -> Nodes:
        """The mesh's nodes, with each cell that a cut crosses divided at the root."""
        first, last = np.searchsorted(cuts, self._ends)
        whole = first == last
        pieces, band = self._divide(self.cells.take(~whole), first[~whole], last[~whole], cuts)
        cells = mesh.join([self.cells.take(whole), pieces])
        return Nodes(
            self.axis.position(cells.ray[:, None], cells.u).ravel(),
            cells.log_ratio.ravel(),
            cells.mass.reshape(2, -1),
            np.repeat(np.append(first[whole], band), cells.u.shape[1]),
        )

    def _divide(
        self, cells: mesh.Mesh, first: Index, last: Index, cuts: Floats
    ) -> tuple[mesh.Mesh, Index]:
        """One piece of each cell for each band from `first` to `last`, and those bands."""
        count = last - first + 1
        cell = np.repeat(np.arange(count.size), count)
        band = first[cell] + np.arange(cell.size) - (count.cumsum() - count)[cell]
        rising = (cells.log_ratio[:, :1] < cells.log_ratio[:, -1:])[cell]
        u, ratio = (np.where(rising, a[cell], a[cell, ::-1]) for a in (cells.u, cells.log_ratio))
        inner = np.flatnonzero(band < last[cell])
        start, stop, ray = u[:, 0].copy(), u[:, -1].copy(), cells.ray[cell]
        if inner.size:
            roots = self._roots(ray[inner], u[inner], ratio[inner], cuts[band[inner]])
            stop[inner] = start[inner + 1] = roots
        return mesh.evaluate(self.axis, ray, start, stop), band

    def _roots(self, ray: Index, u: Floats, ratio: Floats, cut: Floats) -> Floats:
        """Where each row's log ratio, which rises along its nodes `u`, meets its cut."""

        def excess(at: Floats, ray: Floats, cut: Floats) -> Floats:
            log_g, log_h = self.axis.log_densities(ray.astype(np.intp), at)
            return np.asarray((log_g - log_h - cut) / (1 + abs(cut)))

        rows, above = np.arange(cut.size), (ratio > cut[:, None]).argmax(axis=1)
        bracket = np.sort([u[rows, above - 1], u[rows, above]], axis=0)
        tolerances = {"xatol": 1e-14, "fatol": 1e-15}
        found = find_root(excess, tuple(bracket), args=(ray, cut), tolerances=tolerances)
        # Rounding can spoil a bracket only when the root is at one of its ends.
        nearer = np.where(abs(found.f_bracket[0]) < abs(found.f_bracket[1]), *found.bracket)
        return np.asarray(np.where(found.success, found.x, nearer))


@dataclass(frozen=True, eq=False)
class DiscreteLaw:
    """The blocks of a discrete pair, with their masses under g and h. Most hold one point."""

    pair: tuple[Distribution, Distribution]
    edges: Floats
    x: Floats
    log_ratio: Floats
    mass: Floats

    @cached_property
    def atoms(self) -> Floats:
        """Every value of the log ratio."""
        return np.unique(self.log_ratio)

    def nodes(self, cuts: Floats) -> Nodes:
        """The blocks' middles, once those on either side of a cut are single points."""
        band = np.searchsorted(cuts, self.log_ratio)
        crossings = np.flatnonzero(np.diff(band))
        around = np.searchsorted(self.edges, self.x[crossings], side="right")[:, None] + [-1, 1]
        low, high = self.edges[np.minimum(around, len(self.edges) - 1)].T
        wide = high - low > 2
        finer = np.setdiff1d(np.linspace(low[wide], high[wide], _SPLIT).round(), self.edges)
        if finer.size and not any(hasattr(each.dist, "xk") for each in self.pair):
            return _sum_blocks(*self.pair, np.union1d(self.edges, finer)).nodes(cuts)
        return Nodes(self.x, self.log_ratio, self.mass, band)


def enumerate_pair(g: Distribution, h: Distribution) -> DiscreteLaw:
    """The law of a discrete pair, or a ValueError if their masses do not both sum to 1."""
    return _sum_blocks(g, h, np.union1d(_edges(g), _edges(h)))


def _sum_blocks(g: Distribution, h: Distribution, edges: Floats) -> DiscreteLaw:
    width = np.append(np.ceil(np.diff(edges)), 1)
    x = edges + (width - 1) // 2
    logs = np.stack([log_density(g, x), log_density(h, x)])
    mass = np.exp(logs) * width
    # A block of even width has two middle points.
    even = width % 2 == 0
    second = np.exp([log_density(each, x[even] + 1) for each in (g, h)]) * width[even]
    mass[:, even] = (mass[:, even] + second) / 2
    check_total(mass.sum(axis=1))
    alive = mass.any(axis=0)
    return DiscreteLaw((g, h), edges, x[alive], logs[0, alive] - logs[1, alive], mass[:, alive])


def _edges(distribution: Distribution) -> Floats:
    """The first point of each block."""
    if hasattr(distribution.dist, "xk"):
        listed = distribution.dist.xk + parameters(distribution)["loc"]
        # The point after each listed one ends its block.
        return np.union1d(listed, listed + 1).astype(float)
    centre = float(distribution.median())
    return np.concatenate([centre + sign * _steps(distribution, centre, sign) for sign in (-1, 1)])


def _steps(distribution: Distribution, centre: float, sign: int) -> Floats:
    """Distances from the median, out to where the mass ends."""
    reach = 16.0
    while reach < _FURTHEST:
        if not log_density(distribution, np.array([centre + sign * reach]))[0] > NOTHING:
            break
        reach *= 4
    blocks = np.exp(np.arange(np.log(_DENSE), np.log(reach), _GROWTH)).round()
    return np.append(np.arange(min(reach, _DENSE) + 1), blocks)

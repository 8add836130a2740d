"""The distribution of the log ratio under g and under h: the paper's G~ and H~, on a log scale."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from misclass.floats import Floats
from misclass.mixture.classification import TIE
from misclass.mixture.population import mesh
from misclass.mixture.population.axis import Axis, Indices

# The rules' tie in probability, as a distance between log ratios.
LOG_TIE = 4 * TIE
_CUTS_AT_ONCE = 2**14


@dataclass(frozen=True)
class Nodes:
    """Weighted points that stand for g and h in any integral that jumps only at given cuts."""

    x: Floats
    log_ratio: Floats
    mass: Floats  # of g and of h
    band: Indices  # how many of the cuts lie below the point's log ratio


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


def on_atom(law: RatioLaw, cuts: Floats) -> mesh.Mask:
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
    cells: mesh.Cells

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
        self, cells: mesh.Cells, first: Indices, last: Indices, cuts: Floats
    ) -> tuple[mesh.Cells, Indices]:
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

    def _roots(self, ray: Indices, u: Floats, ratio: Floats, cut: Floats) -> Floats:
        """Where each row's log ratio, which rises along its nodes `u`, meets its cut."""
        from scipy.optimize.elementwise import find_root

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

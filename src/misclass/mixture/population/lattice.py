"""The distribution of the log ratio for a discrete pair, by summing over the support."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from misclass.floats import Floats
from misclass.mixture.population.axis import NOTHING
from misclass.mixture.population.densities import log_density
from misclass.mixture.population.distributions import Distribution, parameters
from misclass.mixture.population.mesh import check_total
from misclass.mixture.population.ratio_law import Nodes

# Points are summed one by one this far from the median. A power-law tail goes on in blocks that
# each grow by `_GROWTH`, with an error below 1e-8 of that tail's mass.
_DENSE = 2**20
_GROWTH = 1e-4
_FURTHEST = 2.0**62
_SPLIT = 1000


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

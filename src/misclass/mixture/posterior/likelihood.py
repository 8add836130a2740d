"""The likelihood on a window of θ, at a cost per node that does not grow with n.

About a centre θc, an observation's likelihood is proportional to 1 + v·z, where z in [-1, 1] is
the position in the window and v the observation's score, scaled to match. Observations with a
small |v| collapse to a series. The others are near, and are kept whole. They are few at any n:
Σv² is the window's squared half-width in standard errors.
"""

from dataclasses import dataclass

import numpy as np

from misclass.floats import Floats
from misclass.mixture.posterior.near import Near, gather
from misclass.mixture.posterior.numerics import Index
from misclass.mixture.posterior.points import Points
from misclass.mixture.posterior.series import Series, expand_series
from misclass.mixture.posterior.tiles import Ratios

HALF = Points(*np.full((2, 1, 1), 0.5))
# Up to this many observations cost less kept whole than a series of their own would.
SHORT = 100


@dataclass(frozen=True)
class Likelihood:
    """Each batch's likelihood about its `centre`. With no `series`, every observation is near.

    `places` holds the batch, column and slot of each near observation.
    """

    centre: Points
    near: Near
    series: Series | None = None
    places: tuple[Index, Index, Index] | None = None

    def log(self, nodes: Points) -> Floats:
        """log L(θ) - log L(θc)."""
        total = self.near.log_brackets(self.centre.odds / nodes.odds)
        total += self.near.count[:, None] * np.log(nodes.rest / self.centre.rest)
        if self.series is not None:
            total += self.series.log(nodes)
        return total

    def write_probability(self, y: Floats, nodes: Points, weight: Floats) -> None:
        """Overwrite the ratios `y` with E[Ψ(y, θ) | x], for the posterior `weight` on `nodes`."""
        near = self.near.probability(self.centre.odds / nodes.odds, weight)
        if self.series is None or self.places is None:
            y[:] = near
            return
        self.series.write_probability(y, nodes, weight)
        batch, column, slot = self.places
        y[batch, column] = near[batch, slot]


def whole(y: Floats, centre: Points = HALF) -> Likelihood:
    """The likelihood of short batches on all of [0, 1]."""
    return Likelihood(centre, gather(y, centre.odds, np.full(len(y), y.shape[1])))


def expand(ratios: Ratios, centre: Points, radius: Floats) -> Likelihood:
    """The likelihood within `radius` of `centre`."""
    y = ratios.y
    if y.shape[1] <= SHORT:
        return whole(y, centre)
    series, near = expand_series(ratios, centre, radius)
    batch, column = np.divmod(near, y.shape[1])
    count = np.bincount(batch, minlength=len(y))
    slot = np.arange(len(batch)) - (np.cumsum(count) - count)[batch]
    kept = np.zeros((len(y), count.max()))
    kept[batch, slot] = y[batch, column]
    return Likelihood(centre, gather(kept, centre.odds, count), series, (batch, column, slot))

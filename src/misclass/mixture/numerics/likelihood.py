"""The likelihood on a window of θ: a series for the small scores, and a product for the others.

Large scores are few at any n, since Σv² is the window's squared half-width in standard errors.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from misclass.checks import Floats, Index
from misclass.mixture.numerics.logits import Thetas
from misclass.mixture.numerics.product import Product, gather
from misclass.mixture.numerics.score import Ratios
from misclass.mixture.numerics.series import Series, expand_series

# Up to this many observations cost less kept whole than a series of their own would.
SHORT = 100
# A series also has a fixed cost, which is that of keeping this many more whole in all.
FEW = 1000
MOST_TERMS = 1000
HALF = Thetas(*np.full((2, 1, 1), 0.5))


@dataclass(frozen=True)
class Likelihood:
    """Each batch's likelihood about its `centre`. With no `series`, it is all `product`.

    `places` holds the batch, column and slot of each of its factors.
    """

    centre: Thetas
    product: Product | None
    series: Series | None = None
    places: tuple[Index, Index, Index] | None = None

    def log(self, nodes: Thetas) -> Floats:
        """log L(θ) - log L(θc)."""
        if self.product is None:
            assert self.series is not None
            return self.series.log(nodes)
        total = self.product.log(nodes)
        if self.series is not None:
            total += self.series.log(nodes)
        return total

    def write_probability(self, y: Floats, nodes: Thetas, weight: Floats) -> None:
        """Overwrite the ratios `y` with E[Ψ(y, θ) | x], for the posterior `weight` on `nodes`."""
        if self.series is not None:
            self.series.write_probability(y, nodes, weight)
        if self.product is None:
            return
        kept = self.product.probability(nodes, weight)
        if self.places is None:
            y[:] = kept
        else:
            batch, column, slot = self.places
            y[batch, column] = kept[batch, slot]


def whole(y: Floats, centre: Thetas = HALF) -> Likelihood:
    """The likelihood of short batches on all of [0, 1]."""
    return Likelihood(centre, gather(y, centre))


def expand(ratios: Ratios, centre: Thetas, radius: Floats) -> Likelihood:
    """The likelihood within `radius` of `centre`."""
    y = ratios.y
    if y.shape[1] <= SHORT + FEW // len(y):
        return whole(y, centre)
    series, large = expand_series(ratios, centre, radius)
    if not large.size:
        return Likelihood(centre, None, series)
    batch, column = np.divmod(large, y.shape[1])
    count = np.bincount(batch, minlength=len(y))
    slot = np.arange(len(batch)) - (np.cumsum(count) - count)[batch]
    kept = np.zeros((len(y), count.max()))
    kept[batch, slot] = y[batch, column]
    return Likelihood(centre, gather(kept, centre, count), series, (batch, column, slot))


def converge(
    ratios: Ratios,
    centre: Thetas,
    radius: Floats,
    weigh: Callable[[Likelihood], tuple[Thetas, Floats]],
    *,
    partial: bool = False,
) -> tuple[Likelihood, Thetas, Floats]:
    """Lengthen the series until its remainder is negligible under the posterior that it gives.

    `weigh` gives that posterior's nodes and their weights.
    """
    likelihood = expand(ratios, centre, radius)
    while True:
        nodes, weight = weigh(likelihood)
        series = likelihood.series
        if series is None or not (short := series.too_short(nodes, weight, partial)).any():
            return likelihood, nodes, weight
        if 2 * len(series.sums) > MOST_TERMS:
            raise ValueError("the series for the likelihood of θ did not converge")
        likelihood = replace(likelihood, series=series.lengthen(ratios.y, short))

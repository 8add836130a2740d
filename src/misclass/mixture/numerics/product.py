"""The likelihood of θ as a plain product, with each factor evaluated at every node."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from misclass.checks import Floats, Index
from misclass.mixture.numerics.logits import Thetas
from misclass.mixture.numerics.score import RUN, TILE


@dataclass(frozen=True)
class Product:
    """Some observations of each batch, about a `centre` θc.

    `shares` holds Ψ and 1-Ψ there, of shape (batches, slots, 2). Relative to the centre, a factor
    is Ψ·θ/θc + (1-Ψ)(1-θ)/(1-θc). A batch fills `count` slots, or with no count all of them, and
    an empty slot has Ψ = 0. Nodes have a row for each batch, or one row for all.
    """

    centre: Thetas
    shares: Floats
    count: Index | None = None

    @property
    def sizes(self) -> Index:
        """How many observations each batch has here."""
        return np.full(len(self.shares), self.shares.shape[1]) if self.count is None else self.count

    def log(self, nodes: Thetas) -> Floats:
        """Its observations' log L(θ) - log L(θc)."""
        terms = self._terms(nodes)
        total = np.zeros((len(self.shares), terms.shape[2]))
        # A factor lies between its two terms, which bounds how many multiply safely.
        group = int(700 / max(np.log(terms.max()), -np.log(terms.min()), 1e-3)) or 1
        for rows, slots, factors in self._factors(terms):
            if self.count is not None:
                factors[np.arange(slots.start, slots.stop)[:, None] >= self.count[rows]] = 1
            spare = len(factors) % group
            if spare:
                total[rows] += np.log(factors[:spare].prod(axis=0))
            if spare < len(factors):
                groups = factors[spare:].reshape(group, -1, *factors.shape[1:])
                total[rows] += np.log(groups.prod(axis=0)).sum(axis=0)
        return total

    def probability(self, nodes: Thetas, weight: Floats) -> Floats:
        """E[Ψ | x] for each slot. Both its sums have positive terms, so that no digit is lost."""
        probability, terms = np.empty(self.shares.shape[:2]), self._terms(nodes)
        weights = terms * weight[:, None]
        for rows, slots, factors in self._factors(terms):
            np.divide(1, factors, out=factors)
            sums = _weigh(factors.swapaxes(0, 1)[:, :, None], weights[rows, None])
            sums *= self.shares[rows, slots]
            probability[rows, slots] = sums[..., 0] / (sums[..., 0] + sums[..., 1])
        return probability

    def _terms(self, nodes: Thetas) -> Floats:
        """θ/θc and (1-θ)/(1-θc), of shape (rows, 2, nodes)."""
        terms = np.array([nodes.theta / self.centre.theta, nodes.rest / self.centre.rest])
        return terms.swapaxes(0, 1)

    def _factors(self, terms: Floats) -> Iterator[tuple[Index | slice, slice, Floats]]:
        """The (slots, batches, nodes) array, in pieces that stay in the cache."""
        room = max(1, 2 * TILE // terms.shape[2])
        for rows, filled in self._rows(room):
            own = terms[rows] if len(terms) > 1 else terms
            for first in range(0, filled, room):
                slots = slice(first, min(first + room, filled))
                shares = self.shares[rows, slots]
                factors = np.empty((shares.shape[1], len(shares), terms.shape[2]))
                np.matmul(shares, own, out=factors.swapaxes(0, 1))
                yield rows, slots, factors

    def _rows(self, room: int) -> Iterator[tuple[Index | slice, int]]:
        """As many batches at a time as fill `room` slots, with the most slots that one fills."""
        batches, filled, _ = self.shares.shape
        if self.count is None:
            step = max(1, room // filled)
            yield from ((slice(top, top + step), filled) for top in range(0, batches, step))
            return
        top, order = 0, np.argsort(-self.count, kind="stable")
        while top < batches and (filled := int(self.count[order[top]])):
            rows = order[top : top + max(1, room // filled)]
            yield rows, filled
            top += len(rows)


def _weigh(values: Floats, weight: Floats) -> Floats:
    """Dot products over the nodes. A matrix product might round tied observations differently."""
    total: Floats = np.vecdot(values[..., :RUN], weight[..., :RUN])
    for first in range(RUN, values.shape[-1], RUN):
        total += np.vecdot(values[..., first : first + RUN], weight[..., first : first + RUN])
    return total


def gather(y: Floats, centre: Thetas, count: Index | None = None) -> Product:
    """The observations with ratios `y`, which are 0 in empty slots."""
    total = y + centre.odds
    shares = np.empty((*y.shape, 2))
    np.divide(y, total, out=shares[..., 0])
    np.divide(centre.odds, total, out=shares[..., 1])
    return Product(centre, shares, count)

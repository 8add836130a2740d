"""Observations whose likelihood factors are evaluated at every node, with no series."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from misclass.floats import Floats
from misclass.mixture.posterior.numerics import Index
from misclass.mixture.posterior.tiles import RUN, TILE


@dataclass(frozen=True)
class Near:
    """Ψ and 1-Ψ at the centre, of shape (batches, slots, 2); a batch fills `count` slots.

    Where θ's odds are `tilt` times the centre's, an observation's likelihood is proportional to
    (1-θ)(Ψ·tilt + 1-Ψ). An empty slot has Ψ = 0, so that its bracket is 1.
    """

    shares: Floats
    count: Index

    def log_brackets(self, tilt: Floats) -> Floats:
        """The log of the product of each batch's brackets, at nodes of shape (batches, nodes)."""
        total = np.zeros(tilt.shape)
        # A bracket lies between 1 and the tilt, which bounds how many can be multiplied safely.
        group = int(700 / max(np.log(tilt.max()), -np.log(tilt.min()), 1e-3)) or 1
        for rows, _, brackets in self._brackets(tilt):
            for first in range(0, brackets.shape[1], group):
                total[rows] += np.log(brackets[:, first : first + group].prod(axis=1))
        return total

    def probability(self, tilt: Floats, weight: Floats) -> Floats:
        """E[Ψ | x] for each slot. Both its sums have positive terms, so that no digit is lost."""
        probability = np.empty(self.shares.shape[:2])
        tilted = weight * tilt
        for rows, slots, brackets in self._brackets(tilt):
            np.divide(1, brackets, out=brackets)
            to_g = self.shares[rows, slots, 0] * _weigh(brackets, tilted[rows, None])
            to_h = self.shares[rows, slots, 1] * _weigh(brackets, weight[rows, None])
            probability[rows, slots] = to_g / (to_g + to_h)
        return probability

    def _brackets(self, tilt: Floats) -> Iterator[tuple[Index | slice, slice, Floats]]:
        """Cache-sized pieces of the (batches, slots, nodes) array, fullest batches first."""
        room = max(1, 2 * TILE // tilt.shape[1])
        order = np.argsort(-self.count, kind="stable")
        even = self.count[order[0]] == self.count[order[-1]]
        top, factors = 0, np.stack([tilt, np.ones_like(tilt)], axis=1)
        while top < len(order) and (filled := int(self.count[order[top]])):
            bottom = top + max(1, room // filled)
            rows = slice(top, bottom) if even else order[top:bottom]
            for first in range(0, filled, room):
                slots = slice(first, min(first + room, filled))
                yield rows, slots, self.shares[rows, slots] @ factors[rows]
            top = bottom


def _weigh(values: Floats, weight: Floats) -> Floats:
    """Dot products over the nodes. A matrix product might round tied observations differently."""
    total: Floats = np.vecdot(values[..., :RUN], weight[..., :RUN])
    for first in range(RUN, values.shape[-1], RUN):
        total += np.vecdot(values[..., first : first + RUN], weight[..., first : first + RUN])
    return total


def gather(y: Floats, odds: Floats, count: Index) -> Near:
    """The observations with ratios `y`, which are 0 in empty slots, about a centre with `odds`."""
    total = y + odds
    return Near(np.stack([y / total, odds / total], axis=2), count)

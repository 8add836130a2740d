"""A cheap likelihood on all of (0, 1), to find the posterior's mass under any prior."""

from dataclasses import dataclass

import numpy as np

from misclass.checks import Floats
from misclass.mixture.numerics.logits import Thetas, expit, normalise
from misclass.mixture.numerics.score import TILE, tiles

# Nodes have logits within ±REACH. Log ratios 40 beyond that act as known labels there.
REACH = 300.0
# What holds less than exp(-NEGLIGIBLE) of an integral is left out.
NEGLIGIBLE = 38.0


@dataclass(frozen=True)
class BinnedLikelihood:
    """Each batch's counts on a shared grid of ratios `y`, and its least log ratio as a column."""

    y: Floats
    counts: Floats
    least: Floats
    between: tuple[int, ...] = ()

    def log(self, logits: Floats) -> Floats:
        """The log likelihood, within 1/2 of the truth plus a constant: (batches, len(logits))."""
        total = -self.counts.sum(axis=1, keepdims=True) * np.logaddexp(0, -logits)
        step = max(1, 4 * TILE // len(self.y))
        for first in range(0, len(logits), step):
            part = slice(first, first + step)
            total[:, part] += self.counts @ np.log(self.y[:, None] + np.exp(-logits[part]))
        return total

    def log_each(self, logits: Floats) -> Floats:
        """The log likelihood at one logit for each batch, as a column."""
        terms = np.log(self.y + np.exp(-logits)[:, None]) - np.logaddexp(0, -logits)[:, None]
        return (self.counts * terms).sum(axis=1, keepdims=True)

    def integrands(self, log_likelihood: Floats, logits: Floats) -> Floats:
        """The logs of L, and of L·Ψ for the least y and at each log ratio `between`.

        A part of the prior that is negligible for the first may decide a tiny probability.
        """
        log_ratios: list[Floats | int] = [self.least, *self.between]
        tilted = (log_likelihood - np.logaddexp(0, -w - logits) for w in log_ratios)
        return np.stack([log_likelihood, *tilted])


def bin_ratios(log_ratio: Floats, between: tuple[int, ...] = ()) -> BinnedLikelihood:
    """Share each log ratio between its neighbours on a grid: an error of spacing²/32 at most."""
    batches, n = log_ratio.shape
    least = np.clip(log_ratio.min(axis=1, keepdims=True), -3 * REACH, REACH)
    low, high = np.clip([least.min(), log_ratio.max()], -REACH - 40, REACH + 40)
    spacing = 4 / np.sqrt(n)
    size = int((high - low) / spacing) + 2
    counts = np.zeros(batches * size)
    for rows, columns in tiles(log_ratio.shape):
        position = (np.clip(log_ratio[rows, columns], low, high) - low) / spacing
        index = position.astype(np.intp)
        share = (position - index).ravel()
        index += size * np.arange(batches)[rows, None]
        np.add.at(counts, index.ravel(), 1 - share)
        np.add.at(counts[1:], index.ravel(), share)
    table = counts.reshape(batches, size)
    used = np.flatnonzero(table.any(axis=0))
    return BinnedLikelihood(np.exp(low + spacing * used), table[:, used], least, between)


def hull(logits: Floats, log_weight: Floats, low: Floats, high: Floats) -> tuple[Thetas, Floats]:
    """A centre at the binned posterior's mean, and a radius out to the logits low and high."""
    weight, _ = normalise(log_weight)
    mean = np.log((weight * expit(logits)).sum(axis=1) / (weight * expit(-logits)).sum(axis=1))
    middle, ends = np.clip(mean[:, None], low, high), np.hstack([low, high])
    centre = Thetas(expit(middle), expit(-middle))
    radius = np.abs(Thetas(expit(ends), expit(-ends)).minus(centre)).max(axis=1, keepdims=True)
    return centre, np.maximum(radius, 1e-15 * centre.theta * centre.rest)

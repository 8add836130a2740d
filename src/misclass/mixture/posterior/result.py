"""What the work on each kind of prior leaves behind."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from misclass.floats import Floats
from misclass.mixture.posterior.likelihood import Likelihood, expand
from misclass.mixture.posterior.numerics import Index, Mask, expit, normalise, solve
from misclass.mixture.posterior.points import Points
from misclass.mixture.posterior.tiles import TILE, Ratios

FARTHEST = 700.0
# Nodes resolve Ψ up to this log ratio, beyond which only a Beta prior's tail or an end is left.
TAIL = 500.0
MOST_TERMS = 1000


class Distribution(Protocol):
    """Some batches' posteriors of θ, in enough detail for any question."""

    def nodes(self) -> tuple[Floats, Floats]:
        """Logits of θ and their weights, a row for each batch."""

    def cdf(self, theta: Floats) -> Floats:
        """P(θ <= theta | x), of shape (batches, len(theta))."""

    def interval(self, level: float) -> Floats:
        """The ends of the shortest interval with that mass, of shape (batches, 2)."""


@dataclass(frozen=True)
class Posterior:
    """Some batches' posterior means, and the way to their whole distributions on demand."""

    mean: Floats
    distribution: Callable[[], Distribution]


def converge(
    ratios: Ratios,
    centre: Points,
    radius: Floats,
    weigh: Callable[[Likelihood], tuple[Points, Floats]],
    *,
    partial: bool = False,
) -> tuple[Likelihood, Points, Floats]:
    """Lengthen the series until its remainder is negligible under the posterior that it gives."""
    likelihood = expand(ratios, centre, radius)
    while True:
        nodes, log_weight = weigh(likelihood)
        weight, _ = normalise(log_weight)
        series = likelihood.series
        if series is None or not (short := series.too_short(nodes, weight, partial)).any():
            return likelihood, nodes, weight
        if 2 * len(series.sums) > MOST_TERMS:
            raise ValueError("the series for the likelihood of θ did not converge")
        likelihood = replace(likelihood, series=series.lengthen(ratios.y, short))


def mean_psi(logits: Floats, weight: Floats, log_ratio: Floats) -> Floats:
    """E[Ψ(w, θ) | x] at log w of shape (batches, k)."""
    mean = np.empty(log_ratio.shape)
    odds, against = np.exp(-logits)[:, None], np.exp(-np.clip(log_ratio, -FARTHEST, FARTHEST))
    step = max(1, TILE // weight.size)
    for first in range(0, log_ratio.shape[1], step):
        part = slice(first, first + step)
        mean[:, part] = (weight[:, None] / (1 + odds * against[:, part, None])).sum(axis=2)
    return np.where(np.isinf(log_ratio), log_ratio > 0, np.minimum(mean, 1))


def find_cut(logits: Floats, weight: Floats, level: Floats) -> Floats:
    """The log w at which E[Ψ(w, θ) | x] crosses `level`, or ±inf if atoms at the ends forbid it."""
    odds = np.exp(-logits)
    goal = np.log(level) - np.log1p(-level)

    def newton(at: Floats, which: Index) -> tuple[Floats, Mask]:
        against = odds[which] * np.exp(-at)[:, None]
        psi, rest = 1 / (1 + against), 1 / (1 + 1 / against)
        weighted = weight[which] * psi
        to_g, to_h = weighted.sum(axis=1), (weight[which] * rest).sum(axis=1)
        gap = goal[which] - np.log(to_g / to_h)
        slope = (weighted * rest).sum(axis=1) / (to_g * to_h)
        step = np.where(slope > 0, gap / slope, np.copysign(np.inf, gap))
        return step, np.abs(step) < 1e-7

    start = goal - (weight * np.clip(logits, -FARTHEST, FARTHEST)).sum(axis=1)
    cut = solve(newton, np.clip(start, -FARTHEST, FARTHEST), -FARTHEST, FARTHEST)
    far = np.flatnonzero(np.abs(cut) > TAIL)
    if len(far):
        side = np.sign(cut[far])
        towards = logits[far] * side[:, None] + TAIL
        cut[far] = side * _tail_cut(towards, weight[far], expit(-side * goal[far]))
    return cut


def _tail_cut(logits: Floats, weight: Floats, goal: Floats) -> Floats:
    """The log w above TAIL at which E[1-Ψ] falls to `goal`, from the logits of Ψ at TAIL.

    Out there it is a power of w: w^-a in the tail of a Beta prior, and a constant for an atom.
    """
    rest = weight * expit(-logits)
    power = np.vecdot(rest, expit(logits)) / rest.sum(axis=1)
    return np.where(power > 1e-20, TAIL + np.log(rest.sum(axis=1) / goal) / power, np.inf)


def hull(logits: Floats, log_weight: Floats, low: Floats, high: Floats) -> tuple[Points, Floats]:
    """A centre at the rough posterior's mean, and a radius that reaches the logits low and high."""
    weight, _ = normalise(log_weight)
    mean = np.log((weight * expit(logits)).sum(axis=1) / (weight * expit(-logits)).sum(axis=1))
    middle, ends = np.clip(mean[:, None], low, high), np.hstack([low, high])
    centre = Points(expit(middle), expit(-middle))
    radius = np.abs(Points(expit(ends), expit(-ends)).minus(centre)).max(axis=1, keepdims=True)
    return centre, np.maximum(radius, 1e-15 * centre.theta * centre.rest)

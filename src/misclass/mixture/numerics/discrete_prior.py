"""The posterior under a prior on finitely many points."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from misclass.checks import Floats, Mask
from misclass.mixture.numerics.binned_likelihood import NEGLIGIBLE, bin_ratios, hull
from misclass.mixture.numerics.likelihood import Likelihood, converge
from misclass.mixture.numerics.logits import Thetas, logit, normalise
from misclass.mixture.numerics.posterior import Update, on_points
from misclass.mixture.numerics.score import exponentiate, tiles

# Subtracting this and adding it back rounds a term to a multiple of 2⁻¹⁶. Sums of such multiples
# are exact up to 2³⁷, and the remainders are too small for their sum's rounding to matter.
_COARSE = 2.0**36
# Sums are taken in this unit, in which none overflows.
_UNIT = 2.0**64
# Plain sums keep 1e-10 while the number of terms, times the range of θ compared, is below this.
_PLAIN_SUM = 10_000


@dataclass(frozen=True)
class Atoms:
    """A prior on ordered points inside (0, 1), and log weights at 0 and 1 that may be -inf."""

    points: Floats
    log_weight: Floats
    log_ends: Floats

    @property
    def size(self) -> int:
        """How many nodes a batch may need."""
        return len(self.points) + 2

    def update(self, log_ratio: Floats, out: Floats) -> Update:
        """Write each observation's probability to `out`."""
        if len(self.points):
            points, weight, centre, log_mass = self._update_inside(log_ratio, out)
        else:
            out[:], points, weight = 0, self.points, np.zeros((len(out), 0))
            centre, log_mass = Thetas(*np.full((2, len(out), 1), 0.5)), np.full(len(out), -np.inf)
        if np.isfinite(self.log_ends).any():
            log_prior = np.column_stack([np.tile(self.log_ends, (len(out), 1)), log_mass])
            log_likelihood = _log_likelihoods(log_ratio, centre, log_prior > -np.inf)
            shares, _ = normalise(log_prior + log_likelihood)
            zero, one, inside = shares.T[:, :, None]
            out *= inside
            out += one
            out /= inside + one + zero
            points, weight = np.hstack([0, points, 1]), np.hstack([zero, weight * inside, one])
        return Update((weight * points).sum(axis=1), partial(on_points, points, weight))

    def _update_inside(
        self, log_ratio: Floats, out: Floats
    ) -> tuple[Floats, Floats, Thetas, Floats]:
        """Given 0 < θ < 1: the points that matter, their weights, θc and log Σ prior·L/L(θc)."""
        logits, log_prior = logit(self.points), self.log_weight
        if len(logits) > 1:
            binned = bin_ratios(log_ratio)
            guess = binned.integrands(log_prior + binned.log(logits), logits)
        else:
            guess = np.zeros((2, len(out), 1))
        # For every y, a point's L·Ψ is negligible if a higher point's L dwarfs its own, or if a
        # lower point's L·Ψ does so at the least y.
        higher = np.maximum.accumulate(guess[0, :, ::-1], axis=1)[:, ::-1]
        lower = np.maximum.accumulate(guess[1], axis=1)
        matters = (guess[0] > higher - NEGLIGIBLE) & (guess[1] > lower - NEGLIGIBLE)
        low = np.where(matters, logits, np.inf).min(axis=1, keepdims=True)
        high = np.where(matters, logits, -np.inf).max(axis=1, keepdims=True)
        kept = matters.any(axis=0)
        theta = np.where(matters, self.points, self.points[matters.argmax(axis=1), None])[:, kept]
        nodes = Thetas(theta, 1 - theta)

        log_mass = np.empty(len(out))

        def weigh(likelihood: Likelihood) -> tuple[Thetas, Floats]:
            log_weight = log_prior[kept] + likelihood.log(nodes)
            weight, log_mass[:] = normalise(np.where(matters[:, kept], log_weight, -np.inf))
            return nodes, weight

        centre, radius = hull(logits, guess[0], low, high)
        ratios, has_ends = exponentiate(log_ratio, out), bool(np.isfinite(self.log_ends).any())
        likelihood, _, weight = converge(ratios, centre, radius, weigh, partial=has_ends)
        # Observations that the series does not cover are summed plainly, which many can spoil.
        factors = likelihood.product.sizes if likelihood.product else 0
        for row in np.flatnonzero(factors > _PLAIN_SUM):
            _reweigh(weight[row], log_ratio[row], theta[row], log_prior[kept])
        likelihood.write_probability(out, nodes, weight)
        return self.points[kept], weight, centre, log_mass


def _reweigh(weight: Floats, log_ratio: Floats, theta: Floats, log_prior: Floats) -> None:
    """Share the weight out again, by exact sums, where a batch leaves distant points undecided."""
    rivals = weight > 1e-4
    if rivals.any() and len(log_ratio) * np.ptp(theta[rivals]) > _PLAIN_SUM:
        nodes = Thetas(theta[None, rivals], 1 - theta[None, rivals])
        allowed = np.arange(2 + rivals.sum())[None] >= 2
        exact = _log_likelihoods(log_ratio[None], nodes, allowed)[0, 2:]
        weight[rivals] = weight[rivals].sum() * normalise(exact + log_prior[rivals])[0]


def _log_likelihoods(log_ratio: Floats, nodes: Thetas, allowed: Mask) -> Floats:
    """log L at 0, at 1 and at each node, less the largest that is `allowed`, for each batch.

    Each factor is scaled by 1/max(y, 1), and at the ends no log ratio may be capped. The sums are
    large and nearly equal where it matters, so each is kept as an exact part and a remainder.
    """
    coarse, fine = np.zeros((2, *allowed.shape))
    for rows, columns in tiles(log_ratio.shape):
        tile = log_ratio[rows, columns]
        for place, terms in enumerate(_log_factors(tile, nodes.theta[rows], nodes.rest[rows])):
            rounded = (terms - _COARSE) + _COARSE
            coarse[rows, place] += (rounded / _UNIT).sum(axis=1)
            fine[rows, place] += np.where(rounded > -np.inf, terms - rounded, 0).sum(axis=1)
    # With only the ends to compare, their sums may be past the exact range. L(1)/L(0) is Π y.
    huge = ~allowed[:, 2] & (coarse[:, :2].max(axis=1) < -_COARSE / _UNIT)
    for row in np.flatnonzero(huge):
        if np.isfinite(log_ratio[row]).all():
            coarse[row, :2], fine[row] = (0, math.fsum(log_ratio[row] / _UNIT)), 0
    coarse[~allowed] = -np.inf
    return np.asarray((coarse - coarse.max(axis=1, keepdims=True)) * _UNIT + fine)


def _log_factors(log_ratio: Floats, thetas: Floats, rests: Floats) -> Iterator[Floats]:
    """Each observation's log (θy + 1-θ)/max(y, 1): at 0, at 1, and at each column of θ."""
    yield np.minimum(-log_ratio, 0)
    yield np.minimum(log_ratio, 0)
    below, size = log_ratio < 0, np.abs(log_ratio)
    for theta, rest in zip(thetas.T[:, :, None], rests.T[:, :, None], strict=True):
        weak, strong = np.where(below, theta, rest), np.where(below, rest, theta)
        loss = weak * np.expm1(-size)
        yield np.where(loss > -0.5, np.log1p(loss), np.log(strong + weak * np.exp(-size)))

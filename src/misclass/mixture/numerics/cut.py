"""The probability of g as a function of the ratio w, and the cut where it crosses a level.

A posterior is given here by its `weight` on nodes with `odds` (1-θ)/θ, a row for each batch.
One row of odds may serve them all.
"""

import numpy as np

from misclass.checks import Floats, Index, Mask
from misclass.mixture.numerics.logits import expit, logit
from misclass.mixture.numerics.roots import solve
from misclass.mixture.numerics.score import TILE

FARTHEST = 700.0
# Nodes resolve Ψ up to this log ratio, beyond which only a Beta prior's tail or an end is left.
TAIL = 500.0


def mean_psi(odds: Floats, weight: Floats, log_ratio: Floats) -> Floats:
    """E[Ψ(w, θ) | x] at log w of shape (batches, k)."""
    mean = np.empty(log_ratio.shape)
    odds, against = odds[:, None], np.exp(-np.clip(log_ratio, -FARTHEST, FARTHEST))
    step = max(1, TILE // weight.size)
    for first in range(0, log_ratio.shape[1], step):
        part = slice(first, first + step)
        mean[:, part] = (weight[:, None] / (1 + odds * against[:, part, None])).sum(axis=2)
    return np.where(np.isinf(log_ratio), log_ratio > 0, np.minimum(mean, 1))


def find_cut(odds: Floats, weight: Floats, level: Floats) -> Floats:
    """The log w at which it crosses `level`, or ±inf if atoms at the ends forbid that."""
    goal = logit(level)

    def newton(at: Floats, which: Index) -> tuple[Floats, Mask]:
        some = slice(None) if len(which) == len(weight) else which
        rest = (odds[some] if len(odds) > 1 else odds) * np.exp(-at)[:, None]
        # An atom at θ = 0 has infinite odds, and Ψ = 0.
        psi = 1 + np.minimum(rest, 1e300, out=rest)
        np.reciprocal(psi, out=psi)
        rest *= psi
        psi *= weight[some]
        to_g, to_h = psi @ np.ones(psi.shape[1]), np.vecdot(weight[some], rest)
        gap = goal[some] - np.log(to_g / to_h)
        slope = np.vecdot(psi, rest) / (to_g * to_h)
        step = np.where(slope > 0, gap / slope, np.copysign(np.inf, gap))
        return step, np.abs(step) < 1e-6

    logits = -np.log(odds)
    start = goal - np.vecdot(weight, np.clip(logits, -FARTHEST, FARTHEST))
    cut = solve(newton, np.clip(start, -FARTHEST, FARTHEST), -FARTHEST, FARTHEST)
    far = np.flatnonzero(np.abs(cut) > TAIL)
    if len(far):
        side = np.sign(cut[far])
        towards = np.broadcast_to(logits, weight.shape)[far] * side[:, None] + TAIL
        cut[far] = side * _tail_cut(towards, weight[far], expit(-side * goal[far]))
    return cut


def _tail_cut(logits: Floats, weight: Floats, goal: Floats) -> Floats:
    """The log w above TAIL at which E[1-Ψ] falls to `goal`, from the logits of Ψ at TAIL.

    Out there it is a power of w: w^-a in the tail of a Beta prior, and a constant for an atom.
    """
    rest = weight * expit(-logits)
    power = np.vecdot(rest, expit(logits)) / rest.sum(axis=1)
    cut: Floats = np.where(power > 1e-20, TAIL + np.log(rest.sum(axis=1) / goal) / power, np.inf)
    return cut

"""The two-groups model on the scale of normal scores, where the null is N(0, 1).

Everything here takes a row for each batch. `side` is where g may lie: -1 below the null, 1 above
it, or 0 for both.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, expit, ndtr, ndtri

from misclass.checks import Floats, Index
from misclass.mixture.pieces import Narrow, descending, slices

# Scores are counted at the nearest node. The outer two bins are unbounded.
NODES = np.linspace(-8, 8, 81)
SPACING = 0.2
EDGES = NODES[:-1] + SPACING / 2
NULL_MASS = -np.diff(ndtr(-np.r_[-np.inf, EDGES, np.inf][40:]))
NULL_MASS = np.r_[NULL_MASS[:0:-1], NULL_MASS]

# g is a mixture of shifted nulls, and of the null's tails beyond smoothed steps. The tails serve
# for a g that is narrower than the null, as a noncentral t or F is on this scale.
SHIFTS = np.array([1, 1.5, 2, 2.5, 3, 4, 5, 6.5])
STEPS, STEP_WIDTH = np.array([1, 1.5, 2, 2.5, 3]), 0.25
# g has one pseudo-count in all, of which a tail gets this much for each part that a shift gets.
STEP_SHARE = 0.3
# The gain in log likelihood at which an asymmetric g gets as much weight as a symmetric one.
ASYMMETRY = 4.5
# The tails whose counts bound θ from below, as scores.
TAILS = np.array([0.5, 1.2, 2, 2.8, 3.6, 4.6])
_BLOCK = 256


def bin_counts(share: Floats) -> Floats:
    """How many of each batch are nearest to each node, from the null's cdf at each value."""
    index = ndtr(EDGES).searchsorted(share) + len(NODES) * np.arange(len(share))[:, None]
    counts = np.bincount(index.ravel(), minlength=len(share) * len(NODES))
    return counts.reshape(len(share), -1).astype(float)


class Curves(NamedTuple):
    """A fit, at each node. Each curve rises on both sides of its lowest node.

    Attributes
    ----------
    log_ratio
        The log of f/h. Its least value is that of 1 - θ.
    evidence
        Minus the log of the local false discovery rate, (1-θ)h/f.
    extremity
        The p-value that orders the calls, as a two-sided normal score. It is the null probability
        of a ratio f/h that is at least as large.

    The last two take f as fitted to the *other* values. If it had a say, a lone extreme value
    would vouch for itself and choose its own side, and a batch of nulls would give a call up to
    twice as often as it should.
    """

    log_ratio: Floats
    evidence: Floats
    extremity: Floats


def fit(counts: Floats, side: int) -> Curves:
    """Fit the model to counts from `bin_counts`."""
    blocks = [_fit(counts[at : at + _BLOCK], side) for at in range(0, len(counts), _BLOCK)]
    ratio, left_out, p = map(np.concatenate, zip(*blocks, strict=True))
    lowest = ratio.argmin(axis=1, keepdims=True)
    evidence = left_out / ratio.min(axis=1, keepdims=True)
    evidence = np.log(evidence.clip(1))
    return Curves(_valley(np.log(ratio)), _valley(evidence, lowest), _valley(-ndtri(p / 2)))


def _fit(counts: Floats, side: int) -> tuple[Floats, Floats, Floats]:
    """f/h, the same with a value at the node left out, and that value's p-value."""
    # The null's pseudo-count grows, so that noise in the centre is not taken for weak effects.
    null_count = 10 + np.sqrt(counts.sum(axis=1, keepdims=True)) / 2
    ratio, left_out = penalised_fit(counts, side, null_count)
    if side:
        return ratio, left_out, np.broadcast_to(ndtr(-side * NODES), ratio.shape)
    log_ratio, level = _valley(np.log(ratio)), np.log(left_out)
    above, below = (ndtr(-crossing(log_ratio[:, ::sign], level)) for sign in (1, -1))
    beyond = np.arange(len(NODES)) - log_ratio.argmin(axis=1, keepdims=True)
    p = np.where(beyond < 0, ndtr(NODES) + above, ndtr(-NODES) + below)
    p = np.where(beyond == 0, 1, np.minimum(p, 1))
    # Telling the sides apart costs power where they are alike, so it has to earn its weight.
    symmetric, symmetric_out = ((own + ratio[:, ::-1]) / 2 for own in (ratio, left_out))
    gain = np.log(ratio / symmetric)
    logit = np.vecdot(counts, gain)[:, None] - ASYMMETRY
    # A value's part in the logit lies between its gains in and out of the fit: take the safe one.
    weight = expit(logit)
    weight_out = expit(logit - np.where(gain > 0, gain, np.log(left_out / symmetric_out)))
    return (
        weight * ratio + (1 - weight) * symmetric,
        weight_out * left_out + (1 - weight_out) * symmetric_out,
        1 / (weight_out / p + (1 - weight_out) / (2 * ndtr(-np.abs(NODES)))),
    )


@cache
def components(side: int) -> tuple[Floats, Floats]:
    """Each component's ratio to the null at each node, the null first, and g's pseudo-counts."""
    ratios = np.vstack(
        [np.exp(SHIFTS[:, None] * NODES), ndtr((NODES - STEPS[:, None]) / STEP_WIDTH)]
    )
    ratios /= (ratios @ NULL_MASS)[:, None]
    prior = np.r_[np.ones(len(SHIFTS)), np.full(len(STEPS), STEP_SHARE)]
    signs = [side] if side else [-1, 1]
    prior = np.tile(prior / (len(signs) * prior.sum()), len(signs))
    sides = [ratios[:, ::sign] for sign in signs]
    return np.vstack([np.ones(len(NODES)), *sides]), np.r_[0, prior]


def penalised_fit(counts: Floats, side: int, null_count: Floats) -> tuple[Floats, Floats]:
    """f/h at each node, and what it would be with one value at that node left out.

    The weights maximise the log likelihood plus Σ pseudo-count · log weight. That is strictly
    concave, and is the barrier problem of a primal-dual interior point method, which takes about
    ten Newton steps where EM takes thousands. One more step, without the value, leaves it out.
    """
    ratios, of_g = components(side)
    size, n = len(of_g), counts.sum(axis=1, keepdims=True)
    prior = of_g + null_count * (np.arange(size) == 0)
    products = (ratios[:, None] * ratios).reshape(size * size, -1)
    total = n + prior.sum(axis=1, keepdims=True)
    weight = prior / (total - n)
    for _ in range(10):
        weight = (weight * ((counts / (weight @ ratios)) @ ratios.T) + prior) / total
    slack, rows, found = prior / weight, np.arange(len(counts)), np.empty((2, *counts.shape))
    for _ in range(200):
        ratio = weight @ ratios
        gradient = (counts / ratio) @ ratios.T + prior / weight - total
        hessian = (counts / ratio**2) @ products.T
        hessian[:, :: size + 1] += slack / weight
        hessian = hessian.reshape(-1, size, size)
        step = np.linalg.solve(hessian, gradient[..., None])[..., 0]
        # Each batch stops on its own, so that its fit does not depend on its company.
        if (done := np.vecdot(step, gradient) < 1e-14).any():
            ratio = ratio[done]
            own = (np.linalg.inv(hessian[done]).reshape(len(ratio), -1) @ products) / ratio
            # No weight can fall below its pseudo-count's share.
            least = weight[done, :1] + (of_g @ ratios) / total[done]
            found[:, rows[done]] = ratio, np.maximum(ratio - own, least)
            if done.all():
                return found[0], found[1]
            state = rows, counts, prior, total, weight, slack, step
            rows, counts, prior, total, weight, slack, step = (part[~done] for part in state)
        slack = _advance(slack, (prior - slack * step) / weight - slack)
        weight = _advance(weight, step)
    raise ValueError("the fit of g did not converge")


def _advance(point: Floats, step: Floats) -> Floats:
    """Take the step, or as much of it as leaves every coordinate a tenth of its size."""
    return np.asarray(point + step / np.maximum(1, (-step / point).max(axis=1)[:, None] / 0.9))


def _valley(table: Floats, lowest: Index | None = None) -> Floats:
    """Raise each row just enough that it never falls on the way out from its lowest node."""
    lowest = table.argmin(axis=1, keepdims=True) if lowest is None else lowest
    right = np.arange(len(NODES)) >= lowest
    rising = np.maximum.accumulate(np.where(right, table, -np.inf), axis=1)
    falling = np.maximum.accumulate(np.where(right, -np.inf, table)[:, ::-1], axis=1)[:, ::-1]
    return np.where(right, rising, falling)


def crossing(valley: Floats, level: Floats) -> Floats:
    """The score at which each row's right slope passes each of its levels, or inf if it does not.

    The left slope's is minus that of the reversed row.
    """
    lowest = valley.argmin(axis=1, keepdims=True)
    rising = np.where(np.arange(len(NODES)) >= lowest, valley, -np.inf)
    passed = (rising[:, None] <= level[..., None]).sum(axis=2)
    node = np.clip(passed, 1, len(NODES) - 1)
    low, high = (np.take_along_axis(valley, at, axis=1) for at in (node - 1, node))
    part = np.divide(level - low, high - low, out=np.ones(level.shape), where=high > low)
    score = NODES[node - 1] + SPACING * part
    score = np.where(passed > lowest, score, NODES[lowest])
    return np.where(passed == len(NODES), np.inf, score)


def interpolate(table: Floats, z: Floats) -> Floats:
    """Each row of a table on the nodes at that row's scores: linear between, constant beyond."""
    position = (np.clip(z, NODES[0], NODES[-1]) - NODES[0]) / SPACING
    node = position.astype(np.intp)
    position -= node
    node += len(NODES) * np.arange(len(table))[:, None]
    position *= np.diff(table, append=0.0).take(node)
    return np.asarray(position + table.take(node))


def probability(evidence: Floats, z: Floats) -> Floats:
    """The probability of g at each score, by a fit's `evidence`."""
    return np.asarray(-np.expm1(-interpolate(evidence, z)))


def p_values(table: Floats, low: Floats, high: Floats, side: int) -> Floats:
    """The p-value of the least extreme score from `low` to `high`, by a fit's `extremity`."""
    if side:
        return np.asarray(ndtr(-low if side > 0 else high))
    z = np.clip(NODES[table.argmin(axis=1, keepdims=True)], low, high)
    return np.asarray(2 * ndtr(-interpolate(table, z) - np.maximum(np.abs(z) - NODES[-1], 0)))


def null_share(share: Floats, side: int) -> Floats:
    """Storey's estimate of 1 - θ, from a half of the null that lies away from g.

    The outer twentieths alone place that half, so that its count is not chosen for being low.
    With one added and no cap at 1, the estimate's reciprocal is not too large on average, which
    is what control of the false discovery rate needs (Storey, Taylor and Siegmund, 2004).
    """
    n = share.shape[1]
    middle = np.full(len(share), 0.5 - side / 4)
    if not side:
        tails = share < 0.05, share > 0.95
        below, above = (np.maximum(tail.sum(axis=1) - 0.05 * n, 0) for tail in tails)
        middle += 0.2 * (below - above) / (below + above + np.sqrt(0.05 * n))
    inside = sum((np.abs(share[:, at] - middle[:, None]) <= 0.25).sum(axis=1) for at in slices(n))
    return np.asarray((1 + inside) / (n / 2))


def step_up(p: Floats, nulls: Floats, among: Narrow | None = None) -> None:
    """Overwrite p-values with q-values: Benjamini and Hochberg's, for so many nulls in each row.

    Rows may be padded with inf, and a single one confined to the columns `among`.
    """
    rank, least = p.shape[1] if among is None else len(among), np.ones((len(p), 1))
    for order, rate in descending(p, among):
        rate *= nulls[:, None]
        rate /= np.arange(rank, rank - rate.shape[1], -1)
        np.minimum.accumulate(np.minimum(rate, least, out=rate), axis=1, out=rate)
        np.put_along_axis(p, order, rate, axis=1)
        rank, least = rank - rate.shape[1], rate[:, -1:]


def tail_counts(low: Floats, high: Floats) -> Floats:
    """How many scores are surely below each of -TAILS, and surely above each of TAILS."""
    beyond = np.stack([-high, low], axis=1)[:, :, None] > TAILS[:, None]
    return np.asarray(beyond.sum(axis=3, dtype=np.int32), dtype=float)


def least_theta(counts: Floats, n: Index, side: int, level: float, error: Floats) -> Floats:
    """A lower confidence bound on θ that holds for every g, from `tail_counts`.

    A region A has F(A) ≤ θ + (1-θ)H(A). Clopper and Pearson's bound on F(A) is taken in each
    tail, and in each pair of tails, at a level shared out among them. `error` is the standard
    error of each tail's score, if the null was estimated.
    """
    regions = counts[:, (side + 1) // 2] if side else np.hstack([*counts.swapaxes(0, 1)])
    if not side:
        regions = np.hstack([regions, counts.sum(axis=1)])
    risk = (1 - level) / regions.shape[1]
    null = ndtr(-TAILS - ndtri(risk) * error)
    if not side:
        null = np.hstack([null, null, 2 * null])
    least, over = np.zeros(regions.shape), regions > n * null
    least[over] = betaincinv(regions[over], (n - regions + 1)[over], risk)
    excess = np.maximum(least - null, 0)
    return np.asarray((excess / np.maximum(1 - null, 1e-9)).max(axis=1))

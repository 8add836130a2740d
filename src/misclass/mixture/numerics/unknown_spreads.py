"""The posterior of two normals with unknown means and spreads, by quasi-Monte Carlo.

Five dimensions are too many for a lattice. The nodes are a fixed Kronecker sequence, mapped through
a mixture of t distributions that is fitted to the posterior, and weighted by the ratio of the two
densities. A point is (logit θ, μ_g, μ_h, u_g, u_h), where a variance is floor² + exp(2u).

References
----------
Richardson and Green (1997), J. R. Statist. Soc. B 59, 731-792, for the form of the prior.
"""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from misclass.checks import Floats, Index, Mask
from misclass.mixture.numerics.logits import expit, normalise
from misclass.mixture.numerics.peaks import Peaks, climb, find_peaks, gauss_hermite
from misclass.mixture.numerics.proposal import (
    ROUND,
    Proposal,
    around,
    laplace,
    moment_bases,
    near_one_component,
)
from misclass.mixture.numerics.two_components import (
    FAMILIES,
    AccuracyError,
    Mixtures,
    Panels,
    Parabolas,
    Quadrature,
    advantage,
    log_add,
    log_shares,
)

NORMAL = FAMILIES["normal"]
# Each precision is Gamma(SHAPE, rate), and that rate is Gamma(RATE_SHAPE, RATE_RATE / range²).
SHAPE, RATE_SHAPE, RATE_RATE = 1.0, 0.2, 10.0
ORDER, HERMITE_ORDERS = 10, (3, 4, 5, 6)
# The panels' estimate of their error in the log likelihood is far above what reaches a probability.
PANEL_TOLERANCE = 1.0
# Nodes come in rounds, until a probability's standard error is this small.
STANDARD_ERROR = 0.0014
# It is watched at these quantiles of the sample, and at the peak's means.
PROBES = np.array([0, 0.02, 0.16, 0.5, 0.84, 0.98, 1])
# If so many rounds of each copy leave it twice as large, the proposal is fitted again.
TURNS = (8, 16, 32, 100)
# The error is estimated from this many copies of the sequence, each with a shift of its own.
COPIES = 12
# The share of the points that goes to kernels which are placed, not fitted.
GUARDED = 0.16
# A component is narrow if the other is so many times wider. A round spends so many terms on those.
NARROW, RECHECKED = 5, 100_000
# The starts are found among at most so many of the observations.
SEARCHED = 2**18
# A result keeps this many nodes, for later questions.
MOST_KEPT = 2**16
# With g and h swapped, a point's coordinates come in this order, and its logit changes sign.
SWAP, FLIP = [0, 2, 1, 4, 3], [-1, 1, 1, 1, 1]


@dataclass(frozen=True)
class Model:
    """The prior, for a sample of range 1: θ is Beta(*shapes), and each mean is normal.

    Neither standard deviation is below `floor`.
    """

    shapes: tuple[float, float]
    prior_mean: float
    prior_count: float
    floor: float

    def mixtures(self, points: Floats, kind: type[Mixtures] = Mixtures) -> Mixtures:
        log_sds = log_add(2 * points[:, 3:], np.asarray(2 * np.log(self.floor))) / 2
        return kind(NORMAL, np.hstack([points[:, :3], log_sds]))

    def log_posterior(
        self, points: Floats, panels: Panels, kind: type[Mixtures] = Mixtures
    ) -> Floats:
        """The log density of points, with the rate of the precisions integrated out."""
        mixtures = self.mixtures(points, kind)
        logit, lower, upper, log_g, log_h = mixtures.rows.T
        (first, second), (a, b) = log_shares(logit), self.shapes
        value = a * first + b * second + mixtures.log_likelihood(panels)
        value -= (
            self.prior_count * ((lower - self.prior_mean) ** 2 + (upper - self.prior_mean) ** 2) / 2
        )
        value -= (2 * SHAPE + RATE_SHAPE) * np.log(
            RATE_RATE + np.exp(-2 * log_g) + np.exp(-2 * log_h)
        )
        value += 2 * (points[:, 3] + points[:, 4]) - (2 * SHAPE + 2) * (log_g + log_h)
        return np.where(lower < upper, np.fmax(value, -np.inf), -np.inf)


def least_spread(values: Floats, ranks: NDArray[np.signedinteger]) -> float:
    """The floor under both standard deviations, for sorted distinct values of range 1.

    It is half of the data's resolution, where a normal gains nothing by sitting on one rounded
    value. That is the smallest gap, unless some value occurs k ≥ 3 times, which the prior alone
    could not hold off. It is then the distance from there that takes in k other observations, but
    no more than a tenth of the distinct values usually span, lest an isolated value set it.
    """
    resolution, counts = np.diff(values).min(), np.diff(ranks)
    if (ties := counts[most := counts.argmax()]) >= 3:
        near = slice(max(most - ties, 0), most + ties + 1)
        distances = np.abs(values[near] - values[most])
        order = np.argsort(distances, kind="stable")[1:]
        reach = distances[order[counts[near][order].cumsum()[:-1].searchsorted(ties)]]
        tenth = max(values.size // 10, 1)
        resolution = min(reach, np.median(values[tenth:] - values[:-tenth], overwrite_input=True))
    return float(np.clip(resolution / 2, 1e-10, 1 / 8))


def integrate(model: Model, values: Floats, ranks: NDArray[np.signedinteger]) -> Quadrature:
    """The posterior for a sample with these sorted distinct values and ranks, as in `Panels`."""
    whole = Panels.of(values, ranks, ORDER)
    peaks, _, heights = found = _peaks(model, whole)
    panels = whole.refine(model.mixtures(peaks), np.exp(heights - heights[0]), PANEL_TOLERANCE / 20)
    (nodes, counts), size = panels.rule, panels.size
    mean = counts @ nodes / size
    sd = max(float(counts @ (nodes - mean) ** 2 / size), model.floor**2) ** 0.5
    single, peak = np.array([mean, np.log(sd)]), model.mixtures(peaks[:1])
    lead = advantage(peak, single, panels)
    if near_normal := gauss_hermite(model, panels, found, lead, HERMITE_ORDERS, STANDARD_ERROR / 5):
        return near_normal
    places = panels.place(np.ceil(size * PROBES).clip(1) - 1)
    probes, sign = np.append(values[places], peak.rows[0, 1:3]), 0
    fitted = laplace(found)
    sds = np.linalg.norm(moment_bases(peaks[:1], found.bases[:1])[0], axis=0)
    guards = near_one_component(model.prior_mean, model.prior_count**-0.5, single, size)
    guards = guards.plus(around(peaks[:1], sds), 0.45)
    for turns in TURNS:
        fitted, points, weights = _adapt(model, panels, fitted, guards)
        proposal = fitted.plus(guards, GUARDED)
        # The first proposals strayed to places where the panels need not stay so fine.
        some, masses = _thin(points, weights, 512)
        panels = whole.refine(model.mixtures(some), masses, PANEL_TOLERANCE / 4)
        if lead > 1.5 * np.log(size) and model.shapes[0] == model.shapes[1]:
            sign = _order_of_spreads(model, panels, points, weights)
        panels, points, weights, error = _sample(model, panels, proposal, sign, probes, turns)
        if error <= STANDARD_ERROR:
            break
        # The heaviest point lies where the proposal is too thin.
        heaviest = points[None, weights.argmax()]
        heaviest = _swap(heaviest, heaviest[:, 1] > heaviest[:, 2])
        guards = guards.plus(around(heaviest, sds / 2), 0.4)
    else:
        raise AccuracyError("more nodes do not make it settle")
    probability = model.mixtures(points, Parabolas).probability(weights, panels.rule[0])
    if len(points) > MOST_KEPT:
        order = np.argsort(points[:, 0])
        points, weights = _thin(points[order], weights[order], MOST_KEPT)
    mixtures, top = model.mixtures(points), _relabel(peaks[:1], sign)
    spread = float(weights @ (points[:, 0] - weights @ points[:, 0]) ** 2) ** 0.5
    return Quadrature(
        mixtures=mixtures,
        weights=weights,
        panels=panels,
        probability=probability,
        means=weights @ mixtures.rows[:, 1:],
        peak=model.mixtures(top),
        lead=lead,
        error=3 * error,
        logits=partial(tuple, (mixtures.rows[:, 0], weights)),
        plausible=partial(_profile, model, panels.without_sample(), top[0], sign, spread),
    )


def _profile(
    model: Model, panels: Panels, peak: Floats, sign: int, sd: float, depth: float
) -> Floats:
    """The ends of the stretch of θ around `peak` whose profile is within `depth` of its top.

    The profile is the log density of θ, the means and the log SDs, at its greatest for each θ. It
    is followed each way along the ridge, by quarters of `sd`, the posterior SD of logit θ.
    """

    def height(logit: float, others: Floats, _: Index) -> Floats:
        points = np.insert(others[0], 0, logit, axis=1)
        if sign:
            points = _swap(points, points[:, 1] > points[:, 2])
        return (model.log_posterior(points, panels) - np.add(*log_shares(points[:, 0])))[None]

    paths, top = [], -np.inf
    for side in (-1, 1):
        basis = np.diag([*np.exp(peak[3:]), 1, 1])[None] / panels.size**0.5
        logits, heights, others = peak[0] + side * sd / 4 * np.arange(40), [], peak[None, 1:]
        for logit in logits:
            others, basis, (reached,) = climb(partial(height, logit), others, basis)
            heights.append(reached)
            if reached < (top := max(top, reached)) - depth:
                break
        paths.append(np.array([logits[: len(heights)], heights])[:, ::side])
    logits, profile = np.hstack(paths)
    # The root of the drop is straight where the profile is a parabola.
    roots = np.sqrt(np.fmin(top - profile, 1e6))
    first, last = np.flatnonzero(roots <= depth**0.5)[[0, -1]]
    ends = [[first, max(first - 1, 0)], [last, min(last + 1, roots.size - 1)]]
    return expit(np.array([np.interp(depth**0.5, roots[end], logits[end]) for end in ends]))


def _peaks(model: Model, panels: Panels) -> Peaks:
    points, bases, _ = peaks = find_peaks(model, panels, *_starts(model, panels))
    if points[0, 2] - points[0, 1] > 12 * np.linalg.norm(bases[0, :, 2] - bases[0, :, 1]):
        return peaks
    # Where the means nearly coincide, a peak has a twin with the components in the other order.
    points = np.vstack([points, points[:1, [0, 1, 2, 4, 3]] * FLIP])
    return find_peaks(model, panels, points, np.vstack([bases, bases[:1, :, SWAP] * FLIP]))


def _starts(model: Model, panels: Panels) -> tuple[Floats, Floats]:
    """Mixtures fitted to a run of the ordered sample and to the rest, and their bases.

    The runs are both tails and the densest stretch, at many lengths, and what precedes a wide gap.
    """
    values, n = panels.values, panels.size
    # A large sample is searched at evenly spaced ranks, and gaps only where they are widest there.
    ranks = np.linspace(0, n - 1, min(n, SEARCHED)).round().astype(int)
    places = panels.place(ranks)
    x, runs = values[places], set()
    for wide in np.argpartition(-np.diff(x), min(2, n - 2))[:3]:
        within = values[places[wide] : places[wide + 1] + 1]
        gaps = np.diff(within, append=x[wide + 1])
        runs.add((0, min(int(panels.ranks[places[wide] + gaps.argmax() + 1]), ranks[wide + 1])))
    lengths = np.unique(np.ceil(np.r_[n * 0.5, n * 0.3, n * 0.12, n / 4.0 ** np.arange(2.5, 9)]))
    for k in lengths.astype(int).tolist():
        runs |= {(0, k), (0, n - k)}
    for k in {min(k, n - 1) for k in [*lengths.astype(int).tolist(), 4 * n // 5] if k > 4}:
        span = max((k - 1) * (x.size - 1) // (n - 1), 1)
        first = min(int(ranks[(x[span:] - x[:-span]).argmin()]), n - k)
        runs.add((first, first + k))
    edges = np.unique([0, n, *np.ravel(list(runs))])
    sizes = np.diff(edges)
    centres, squares = np.array([_moments(panels, *run) for run in pairwise(edges)]).T
    inside = np.array([(first <= edges[:-1]) & (edges[1:] <= last) for first, last in sorted(runs)])
    member = np.array([inside, ~inside])
    count = member @ sizes
    means = member @ (sizes * centres) / count
    scatter = (member * (squares + sizes * (centres - means[..., None]) ** 2)).sum(axis=2)
    # A side with few observations takes its spread from the other, as under the prior.
    pooled = scatter.sum(axis=0) / n
    sds = np.sqrt((scatter + pooled * 4 / count**2) / count + model.floor**2)
    errors = sds / np.sqrt(count)
    order = np.where(means[0] < means[1], 1, -1)
    means += np.array([[-0.5], [0.5]]) * order * errors
    points = np.column_stack([np.log(count[0] / count[1]), *means, *np.log(sds)])
    scales = np.column_stack([(1 / count).sum(axis=0) ** 0.5, *errors, *(2 * count + 2) ** -0.5])
    scales = np.where(order[:, None] < 0, scales[:, SWAP], scales)
    return _swap(points, order < 0), scales[:, None] * np.eye(5)


def _moments(panels: Panels, first: int, last: int) -> tuple[float, float]:
    """The mean of a run of the ordered sample, and its sum of squares about that."""
    start, stop = panels.place(np.array([first, last - 1])) + np.arange(2)
    values, counts = (
        panels.values[start:stop],
        np.diff(panels.ranks[start : stop + 1].clip(first, last)),
    )
    mean = float(counts @ values / (last - first))
    return mean, float(counts @ (values - mean) ** 2)


def _weigh(
    model: Model, panels: Panels, points: Floats, log_density: Floats
) -> tuple[Panels, Floats]:
    """The points' log weights, after panels so fine that no point is heavy through their error.

    A narrow component on a node would take it for a cluster of observations, and outweigh thousands
    of other points. So the heaviest such points are weighed again, on the sample itself.
    """
    narrow = np.flatnonzero(np.abs(points[:, 3] - points[:, 4]) > np.log(NARROW))
    whole = Panels.of(panels.values, panels.ranks, panels.values.size)
    kind = Parabolas if panels.size <= 1e5 else Mixtures
    while True:
        logs = model.log_posterior(points, panels, kind) - log_density
        if whole.order > panels.rule[0].size:
            doubted = narrow[np.argsort(-logs[narrow])[: RECHECKED // whole.order]]
            if doubted.size:
                logs[doubted] = (
                    model.log_posterior(points[doubted], whole, kind) - log_density[doubted]
                )
        some, masses = _thin(points, normalise(logs)[0], 32)
        finer = panels.refine(model.mixtures(some), masses, 10 * PANEL_TOLERANCE)
        if finer is panels:
            return panels, logs
        panels = finer


def _adapt(
    model: Model, panels: Panels, fitted: Proposal, guards: Proposal
) -> tuple[Proposal, Floats, Floats]:
    """Fit the proposal to the posterior. Also returns the last weighted points.

    The `guards` stay as they are, lest a region of little mass lose its kernel.
    """
    for turn in range(10):
        proposal = fitted.plus(guards, GUARDED if turn else 0.4)
        draws = [proposal.draw(COPIES + turn, part) for part in range(1 + min(turn, 2))]
        points = np.vstack([draw[0] for draw in draws])
        log_density, parts = (np.hstack([draw[i] for draw in draws]) for i in (1, 2))
        panels, logs = _weigh(model, panels, points, log_density)
        weights = normalise(logs)[0]
        if (weights @ weights) * ROUND * len(draws) * (0.67 if turn < 5 else 0.57) < 1:
            break
        # No one point may drag a kernel onto itself.
        capped = np.minimum(weights, np.sort(weights)[-6])
        fitted = proposal.refit(points, parts * (capped / capped.sum() / parts.sum(axis=0)))
    return fitted, points, weights


def _sample(
    model: Model, panels: Panels, proposal: Proposal, sign: int, probes: Floats, turns: int
) -> tuple[Panels, Floats, Floats, float]:
    """Panels, weighted points, and the largest standard error of a probability at the `probes`."""
    rounds, logs, means, masses = [], [], [], []
    for turn in range(4 * turns):
        for copy in range(COPIES):
            points, log_density, _ = proposal.draw(copy, turn)
            panels, log_weights = _weigh(model, panels, points, log_density)
            weights, log_mass = normalise(log_weights)
            rounds.append(_relabel(points, sign))
            logs.append(log_weights)
            means.append(model.mixtures(rounds[-1], Parabolas).probability(weights, probes))
            masses.append(log_mass)
        shares = normalise(np.array(masses))[0]
        gaps = (shares[:, None] * (means - shares @ means)).reshape(-1, COPIES, probes.size)
        error = np.sqrt((gaps.sum(axis=0) ** 2).sum(axis=0).max() * COPIES / (COPIES - 1))
        # A copy that outweighs the rest would agree with their mean, and hide the error.
        if shares.reshape(-1, COPIES).sum(axis=0).max() > 2 / COPIES:
            error = np.inf
        # While nodes are still cheap, they buy a wider margin.
        if error <= STANDARD_ERROR * min(0.4 + turn / 8, 1):
            break
        if turn >= turns and error > 2 * STANDARD_ERROR:
            break
    return panels, np.vstack(rounds), normalise(np.concatenate(logs))[0], float(error)


def _thin(points: Floats, weights: Floats, most: int) -> tuple[Floats, Floats]:
    """At most so many of the points, by systematic resampling."""
    copies = np.diff(np.round(weights.cumsum() * most), prepend=0)
    return points[copies > 0], copies[copies > 0] / most


def _order_of_spreads(model: Model, panels: Panels, points: Floats, weights: Floats) -> int:
    """1 if g is to be the wider component, -1 if the narrower, and 0 if the lower.

    If the components differ in spread and hardly in mean, the lower is now one of them and now the
    other, and every probability is near 1/2. They are then told apart by spread, provided that
    this spares a tenth of the expected errors, and g is the one whose mean is lower on average.
    """
    nodes, counts = panels.rule
    wider = _relabel(points, 1)
    by_mean, by_spread = (
        counts @ (0.5 - np.abs(model.mixtures(rows, Parabolas).probability(weights, nodes) - 0.5))
        for rows in (points, wider)
    )
    if by_spread >= 0.9 * by_mean - 0.01:
        return 0
    return 1 if weights @ wider[:, 1] < weights @ wider[:, 2] else -1


def _relabel(points: Floats, sign: int) -> Floats:
    return _swap(points, sign * (points[:, 3] - points[:, 4]) < 0) if sign else points


def _swap(points: Floats, which: Mask) -> Floats:
    return np.where(which[:, None], points[:, SWAP] * FLIP, points)

"""The likelihood of θ from a reference, assuming only that the batch mixes its two classes.

For any statistic T of a score, the batch's mean of T is θ·E_G T + (1-θ)·E_H T. With T in [0, 1]
that is a yes/no test with fractional answers, and each of the three samples has a quasi-binomial
likelihood for its mean. Profiling out the means leaves a score for θ, and its integral is the log
likelihood. The calibration only chooses T, so a wrong one costs precision and not validity.

At each θ the efficient T is expit(log ratio + tilt), where the tilt is the log of
(θ/n + θ²/m_g) / ((1-θ)/n + (1-θ)²/m_h). As the reference grows that becomes Shapiro's Ψ(y, θ),
and the likelihood becomes the mixture's own.

References
----------
Wedderburn (1974), Biometrika 61, 439-447, for quasi-likelihood.
Rogan and Gladen (1978), American Journal of Epidemiology 107, 71-76, for the yes/no test.
"""

from dataclasses import dataclass

import numpy as np

from misclass.checks import Floats, Index, Mask
from misclass.mixture.calibration import Calibration
from misclass.mixture.numerics.logits import expit
from misclass.mixture.numerics.quadrature import gauss_rule
from misclass.mixture.numerics.roots import solve

# T is tabulated at tilts this far apart. Between two it is their blend, which is a statistic too.
TILT_STEP = 0.4
# m rows cannot show a ratio much beyond m, so T levels off at this many times m.
REACH = 4.0
# The score is evaluated at no fewer values of θ than this.
FEWEST_NODES = 31
TINY = 1e-13


@dataclass(frozen=True, eq=False)
class Statistics:
    """T at the knots for each of some tilts, and its moments in the reference.

    `moments` has the shape (4, tilts): the means in g and h, and then their mean squares.
    """

    lowest: float
    table: Floats
    moments: Floats
    sizes: Floats


def statistics(calibration: Calibration) -> Statistics:
    """Tabulate T. Each reference row gets the value that it would have had if left out."""
    counts, sizes = calibration.counts, calibration.counts.sum(axis=1)
    lowest, highest = -np.log(REACH * sizes[1] + 1), np.log(REACH * sizes[0] + 1)
    tilts = np.arange(lowest, highest + 2 * TILT_STEP, TILT_STEP)
    psi = expit(np.clip(calibration.curve, -50, 50) + tilts[:, None])
    span = np.ptp(psi, axis=1, keepdims=True) + 1e-300
    table = (psi - psi.min(axis=1, keepdims=True)) / span
    shares = (counts / sizes[:, None])[:, None]
    change = np.clip(psi * (1 - psi) * calibration.left_out[:, None], -span, span) / span
    # The correction may cancel the classes' separation, but must not reverse it.
    separation = table @ (shares[0, 0] - shares[1, 0])
    optimism = np.abs(np.vecdot(change, shares)).sum(axis=0)
    kept = np.clip(separation / (optimism + TINY), 0, 1)
    honest = np.clip(table + kept[:, None] * change, 0, 1)
    moments = np.vstack([np.vecdot(honest, shares), np.vecdot(honest**2, shares)])
    return Statistics(lowest, table, moments, sizes)


def log_likelihood(theta: Floats, counts: Floats, size: Index, reference: Statistics) -> Floats:
    """The log likelihood at each batch's row of rising θ, from its `counts` at the knots.

    The score is integrated between neighbouring θ in arcsin √θ, where it is nearly straight.
    """
    if theta.shape[1] == 1:
        return np.zeros_like(theta)
    rule = gauss_rule(-(-FEWEST_NODES // (theta.shape[1] - 1)))
    angle = np.arcsin(np.sqrt(np.clip(theta, 0, 1)))
    width = np.diff(angle)
    nodes = np.sin(angle[:, :-1, None] + width[..., None] * rule.x).reshape(len(theta), -1) ** 2
    means = counts @ reference.table.T / size[:, None]
    slope = _score(nodes, means, size[:, None], reference) * 2 * np.sqrt(nodes * (1 - nodes))
    steps = slope.reshape(*width.shape, -1) @ np.exp(rule.log_weight) * width
    total: Floats = np.cumulative_sum(steps, axis=1, include_initial=True)
    return total


def _score(theta: Floats, means: Floats, size: Index, reference: Statistics) -> Floats:
    """The derivative of the profile log likelihood, from each batch's mean of T at every tilt."""
    rest, (m_g, m_h) = 1 - theta, reference.sizes
    for_g, for_h = theta * (1 / size + theta / m_g), rest * (1 / size + rest / m_h)
    odds = (for_g + for_h / (REACH * m_h)) / (for_h + for_g / (REACH * m_g))
    position = (np.log(odds) - reference.lowest) / TILT_STEP
    left = np.clip(position.astype(np.intp), 0, means.shape[1] - 2)
    share = position - left
    moments = reference.moments.take(left, 1) + share * np.diff(reference.moments).take(left, 1)
    left += means.shape[1] * np.arange(len(means))[:, None]
    batch = (1 - share) * means.take(left) + share * means.take(left + 1)
    expected, square = theta * moments[::2] + rest * moments[1::2]
    # Where the batch's mean is the higher, T is turned over. The classes' means then always fall.
    over = batch > expected
    mean = np.abs(over - np.stack([batch, moments[0], moments[1]]))
    mean_square = moments[2:] + over * (1 - 2 * moments[:2])
    # A class that shows no errors is not perfect: add a row at 0, where it would explain the gap.
    rows = reference.sizes[:, None, None]
    padded = rows / (rows + 1)
    # The variance is itself estimated, which costs about what Student's t does.
    of_g, of_h = _dispersion(padded * mean[1:], padded * mean_square) * (1 + 3 / rows)
    give = np.stack([_dispersion(expected, square) / size, theta * of_g / m_g, rest * of_h / m_h])
    multiplier, fitted = _constrain(mean.reshape(3, -1), give.reshape(3, -1), theta.ravel())
    return np.asarray(multiplier * (fitted[2] - fitted[1])).reshape(theta.shape)


def _dispersion(mean: Floats, mean_square: Floats) -> Floats:
    """T's variance, as a share of that of a yes/no answer with the same mean."""
    return np.asarray((np.maximum(mean_square - mean**2, 0) + TINY) / (mean * (1 - mean) + TINY))


def _constrain(mean: Floats, give: Floats, theta: Floats) -> tuple[Floats, Floats]:
    """The Lagrange multiplier that reconciles the batch's, g's and h's means, and those means.

    Under a multiplier λ the batch's mean rises, and a class's falls, by λ·give·μ(1-μ), where μ is
    the mean that results.
    """
    weight = np.stack([np.ones_like(theta), theta, 1 - theta])
    # Seen from the other end, the batch's mean falls too.
    start = np.stack([1 - mean[0], mean[1], mean[2]])
    gap = np.maximum((weight * start).sum(axis=0) - 1, TINY)

    def lowered(pull: Floats, start: Floats) -> tuple[Floats, Floats]:
        root = np.sqrt((1 - pull) ** 2 + 4 * pull * (1 - start)) + 1e-300
        return 2 * start / (1 + pull + root), root

    def newton(at: Floats, which: Index) -> tuple[Floats, Mask]:
        some = slice(None) if len(which) == len(gap) else which
        pull = np.exp(at) * give[:, some]
        moved, root = lowered(pull, start[:, some])
        fall = weight[:, some] * pull * np.abs(moved * (1 - moved))
        closed = fall.sum(axis=0) + 1e-300
        step = np.log(gap[some] / closed) * closed / ((fall / root).sum(axis=0) + 1e-300)
        return step, (np.abs(step) < 0.03) & (np.abs(gap[some] - closed) < 0.1 * closed)

    most = (weight * give).sum(axis=0) / 4
    low, high = np.log(gap / most) - 0.1, np.log((weight / (give + 1e-300)).sum(axis=0)) + 0.1
    # The batch's mean moves towards the classes', and so its variance is taken at theirs.
    middle = np.stack([start[0] - gap, start[1], start[2]])
    guess = np.log(gap / ((weight * give * middle * (1 - middle)).sum(axis=0) + TINY * most))
    multiplier = np.exp(solve(newton, np.clip(guess, low, high), low, high, 1e-6))
    return multiplier, lowered(multiplier * give, start)[0]

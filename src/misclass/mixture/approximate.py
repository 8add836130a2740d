"""The approximations to the Bayes rule in Shapiro's sections 5 to 7."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from misclass.checks import Floats, Index, Mask
from misclass.mixture.batches import Batches, arrange
from misclass.mixture.estimators import as_theta, mle, newton, score_offsets, score_sums
from misclass.mixture.numerics.logits import expit, logit
from misclass.mixture.numerics.roots import solve
from misclass.mixture.numerics.score import tiles
from misclass.mixture.pieces import Narrow
from misclass.mixture.priors import DiscretePrior, prepare
from misclass.mixture.result import Classification, Costs, label, threshold

# The step of the prior's central difference, as a share of the distance to the boundary.
STEP = 1e-5
# Over such a step, a second difference of log λ above this is a jump and not a curve.
JUMP = 1e-2


@dataclass(frozen=True, eq=False)
class Curve:
    """The map w -> p + p(1 - p)(tilt - bend·p) with p = Ψ(w, θ), for each of many batches.

    Ψ' and Ψ'' are p(1 - p) times a constant and a linear function of p, so every expansion of
    Lemma 3's form is such a cubic. In p it stays finite however large the ratio w is.
    """

    theta: Floats
    tilt: Floats
    bend: Floats

    @classmethod
    def plain(cls, theta: Floats) -> Self:
        """Ψ(w, θ) itself."""
        return cls(theta, np.zeros_like(theta), np.zeros_like(theta))

    @classmethod
    def taylor(cls, theta: Floats, first: Floats, second: Floats) -> Self:
        """Ψ + first·Ψ' + second·Ψ'', where a prime is a derivative in θ."""
        spread = theta * (1 - theta)
        bend = 2 * second / spread**2
        return cls(theta, first / spread + bend * theta, bend)

    def __getitem__(self, rows: slice | Narrow) -> Curve:
        return Curve(self.theta[rows], self.tilt[rows], self.bend[rows])

    def plain_where(self, rows: Mask) -> Curve:
        """This curve, without its corrections in the marked batches."""
        return Curve(self.theta, np.where(rows, 0.0, self.tilt), np.where(rows, 0.0, self.bend))

    def increasing(self) -> Mask:
        """Whether the curve rises all the way from 0 to 1, as a probability must."""
        with np.errstate(all="ignore"):
            # The slope is a convex quadratic in p, so its least value is at the clipped vertex.
            vertex = np.where(self.bend > 0, (self.tilt + self.bend) / (3 * self.bend), 0.0)
            p = np.stack([np.zeros_like(vertex), np.clip(vertex, 0, 1), np.ones_like(vertex)])
            return np.asarray((self._slope(p) > 0).all(axis=0))

    def at(self, log_ratio: Floats) -> Floats:
        """The curve's values at log ratios of shape (batches, k)."""
        offset = logit(self.theta)[:, None]
        with np.errstate(over="ignore", invalid="ignore"):
            p: Floats = np.subtract(-offset, log_ratio)
            np.exp(p, out=p)
        p += 1
        np.reciprocal(p, out=p)
        if np.isinf(offset).any():
            # inf - inf arises only where θ is 0 or 1 and a known label says otherwise.
            np.copyto(p, log_ratio > 0, where=np.isnan(p))
        return self._corrected(p) if self.tilt.any() or self.bend.any() else p

    def crossing(self, level: float) -> Floats:
        """The log ratio at which an increasing curve passes `level`."""

        def step(odds: Floats, rows: Index) -> tuple[Floats, Mask]:
            curve, p = self[rows], expit(odds)
            short = level - curve._corrected(p[:, None])[:, 0]
            change = short / (curve._slope(p) * p * expit(-odds))
            return change, abs(change) < 1e-9

        start = np.full_like(self.theta, logit(level))
        return solve(step, start, -64, 64) - logit(self.theta)

    def _slope(self, p: Floats) -> Floats:
        """The derivative in p, whose last axis runs over the batches."""
        return 1 + self.tilt - 2 * (self.tilt + self.bend) * p + 3 * self.bend * p**2

    def _corrected(self, p: Floats) -> Floats:
        value: Floats = p * -self.bend[:, None]
        value += self.tilt[:, None]
        value *= p
        value *= 1 - p
        value += p
        return value


@dataclass(frozen=True, eq=False)
class Approximation(Classification):
    """The result of an approximate rule.

    Attributes
    ----------
    undefined
        True for a batch outside the rule's theory. The plug-in rule still applies there, at
        `theta`, and gives that batch's labels and probabilities.
    """

    undefined: Any
    _curve: Curve = field(repr=False)
    _level: float = field(repr=False)

    @classmethod
    def from_curve(
        cls, log_ratio: Floats, batches: Batches, curve: Curve, level: float, undefined: Mask
    ) -> Self:
        """Label each batch by its row of `curve`, at the threshold `level`."""
        probability = np.empty(log_ratio.shape)
        if batches.members is None:
            values, out = np.atleast_2d(log_ratio), np.atleast_2d(probability)
        else:
            values, out = log_ratio[:, None], probability[:, None]
        for rows, columns in tiles(values.shape):
            own = curve[rows if batches.members is None else batches.members[rows]]
            out[rows, columns] = own.at(values[rows, columns])
        labels, theta = label(probability, level), batches.each(curve.theta)
        return cls(
            labels, probability, theta, batches.each(undefined), curve, level, _batches=batches
        )

    @cached_property
    def cut(self) -> Any:
        """The log ratio above which an observation goes to g; ±inf if θ is 0 or 1."""
        return self._batches.each(self._curve.crossing(self._level))


def _estimate_or_mle(log_ratio: Floats, batches: Batches, theta: ArrayLike | None) -> Floats:
    if theta is None:
        return mle(log_ratio, batches)
    return as_theta(theta, len(batches), "theta", within=(0, 1))


def classify_plugin(
    log_ratio: ArrayLike,
    theta: ArrayLike | None = None,
    *,
    costs: Costs = (1, 1),
    groups: ArrayLike | None = None,
) -> Approximation:
    """Classify by Ψ(y, θ) = θy / (θy + 1 - θ) at one value of θ (Shapiro, section 7).

    Parameters
    ----------
    log_ratio
        log g(x) - log h(x), of shape (n,) or (batches, n). ±inf is a known label.
    theta
        A value in [0, 1], or one for each batch. The default is the maximum likelihood estimate.
    costs
        The costs of labelling an h as g, and a g as h.
    groups
        The name of each row's batch, for batches of unequal size.

    Returns
    -------
    Approximation
        At θ = 0 or 1 every observation goes to the same class, except those with a known label.
        The paper's limits do not cover that case, so it is marked `undefined`.

    References
    ----------
    Hannan and Robbins (1955), Annals of Mathematical Statistics 26, 37-51.

    Examples
    --------
    >>> fit = classify_plugin([-2.0, 0.5, 3.0], theta=0.2)
    >>> fit.labels.tolist(), round(fit.cut, 4)
    ([False, False, True], 1.3863)
    """
    level = threshold(costs)
    values, batches = arrange(log_ratio, "log_ratio", groups)
    estimate = _estimate_or_mle(values, batches, theta)
    boundary = (estimate == 0) | (estimate == 1)
    return Approximation.from_curve(values, batches, Curve.plain(estimate), level, boundary)


@dataclass(frozen=True, eq=False)
class LocalShape:
    """The posterior's shape around an estimate of θ, for each batch; not finite if it has none.

    Attributes
    ----------
    variance
        -1 / l'', which is 1 / (n b²) in Lemma 3.
    skew
        l''' / 3!, which is n·a3.
    prior_slope
        λ' / λ.
    """

    theta: Floats
    variance: Floats
    skew: Floats
    prior_slope: Floats

    @classmethod
    def at(cls, offsets: Floats, theta: Floats, prior: Any) -> Self:
        """The shape at `theta`, from the `score_offsets` of log ratios of shape (batches, n)."""
        slope = _prior_slope(prior, theta)
        _, squares, cubes = score_sums(offsets, theta, cubes=True)
        with np.errstate(divide="ignore", over="ignore"):
            return cls(theta, 1 / squares, cubes / 3, slope)

    def expansion(self) -> Curve:
        """γ0 + γ2/n, where γ2 = Ψ''/(2b²) + Ψ'λ'/(λb²) + 3·a3·Ψ'/b⁴."""
        with np.errstate(all="ignore"):
            mean_shift = self.variance * (self.prior_slope + 3 * self.skew * self.variance)
            return Curve.taylor(self.theta, mean_shift, self.variance / 2)


def _prior_slope(prior: Any, theta: Floats) -> Floats:
    """λ'/λ at `theta`, and NaN where the prior's density is zero or jumps."""
    if prior is None:
        return np.zeros_like(theta)
    if isinstance(prior, DiscretePrior):
        raise ValueError("prior is discrete, but the expansion differentiates its density")
    step = STEP * np.minimum(theta, 1 - theta)
    with np.errstate(all="ignore"):
        prepare(prior)  # Refuses what the exact rule refuses.
        left, middle, right = prior.logpdf(np.stack([theta - step, theta, theta + step]))
        smooth = np.abs(left - 2 * middle + right) < JUMP
        slope: Floats = np.where(smooth, (right - left) / (2 * step), np.nan)
        return slope


def classify_expansion(
    log_ratio: ArrayLike,
    prior: Any = None,
    theta: ArrayLike | None = None,
    *,
    costs: Costs = (1, 1),
    groups: ArrayLike | None = None,
) -> Approximation:
    """Classify by φ̂ = γ0 + γ2/n, which is within O(1/n²) of the exact rule (Shapiro, Lemma 3).

    Parameters
    ----------
    log_ratio
        log g(x) - log h(x), of shape (n,) or (batches, n). ±inf is a known label.
    prior
        A frozen continuous scipy.stats distribution within [0, 1]. The default is uniform.
    theta
        Where to expand, in [0, 1]: one value, or one for each batch. The default is the MLE
        (section 5). Two Newton steps from a moment estimate give section 6's rule. The formula
        assumes a zero score, so a value far from the MLE does not approximate the Bayes rule.
    costs
        The costs of labelling an h as g, and a g as h.
    groups
        The name of each row's batch, for batches of unequal size.

    Returns
    -------
    Approximation
        The expansion is `undefined` for a batch if θ is 0 or 1, if the prior's density is zero or
        jumps there, or if γ2/n is so large that φ̂ is not an increasing probability. Such a batch
        gets γ0 alone, the plug-in rule. `classify` has no such cases.

    References
    ----------
    Shapiro (1974), Lemma 3, with γ2 corrected, and Theorem 4.

    Examples
    --------
    >>> fit = classify_expansion([-3.0] * 30 + [0.8] + [3.0] * 10)
    >>> fit.probability[30].round(3).item(), fit.undefined
    (0.409, False)
    """
    values, batches = arrange(log_ratio, "log_ratio", groups)
    return _expand(values, batches, _estimate_or_mle(values, batches, theta), prior, costs)


def classify_newton(
    log_ratio: ArrayLike,
    start: ArrayLike,
    prior: Any = None,
    *,
    costs: Costs = (1, 1),
    groups: ArrayLike | None = None,
) -> Approximation:
    """Classify by the expansion at two Newton steps from `start` (Shapiro, section 6).

    Parameters
    ----------
    log_ratio, prior, costs, groups
        As for `classify_expansion`.
    start
        A √n-consistent estimate of θ, such as `theta_moment`'s, or one for each batch. Steps that
        leave (0, 1) are guarded as in `theta_newton`.

    References
    ----------
    Shapiro (1974), Proposition 1 and Theorem 5.

    Examples
    --------
    >>> fit = classify_newton([-3.0] * 30 + [0.8] + [3.0] * 10, start=0.3)
    >>> fit.probability[30].round(3).item()
    0.409
    """
    values, batches = arrange(log_ratio, "log_ratio", groups)
    theta = as_theta(start, len(batches), "start")
    return _expand(values, batches, theta, prior, costs, after_newton=True)


def _expand(
    log_ratio: Floats,
    batches: Batches,
    theta: Floats,
    prior: Any,
    costs: Costs,
    *,
    after_newton: bool = False,
) -> Approximation:
    level, curve = threshold(costs), Curve.plain(theta)
    for stack in batches.stacks():
        rows, start = stack.take(log_ratio, 0), theta[stack.batches]
        offsets = score_offsets(rows)
        centre = newton(rows, offsets, start) if after_newton else start
        part = LocalShape.at(offsets, centre, prior).expansion()
        del offsets  # As large as the data, like the probabilities that are yet to come.
        curve.theta[stack.batches] = centre
        curve.tilt[stack.batches], curve.bend[stack.batches] = part.tilt, part.bend
    undefined = ~curve.increasing()
    return Approximation.from_curve(
        log_ratio, batches, curve.plain_where(undefined), level, undefined
    )

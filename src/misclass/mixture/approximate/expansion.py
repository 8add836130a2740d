"""The Bayes rule's expansion in 1/n (Shapiro, sections 5 and 6), with the right γ2."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from misclass.floats import Floats
from misclass.mixture.approximate.curve import Curve
from misclass.mixture.approximate.estimators import score_sums
from misclass.mixture.approximate.plugin import Approximation, estimate_or_mle
from misclass.mixture.classification import Costs, threshold
from misclass.mixture.inputs import as_batches
from misclass.mixture.priors import DiscretePrior, prepare

# The step of the prior's central difference, as a share of the distance to the boundary.
STEP = 1e-5
# Over such a step, a second difference of log λ above this is a jump and not a curve.
JUMP = 1e-2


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
    def at(cls, batches: Floats, theta: Floats, prior: Any) -> Self:
        """The shape at `theta`, from log ratios of shape (batches, n)."""
        slope = _prior_slope(prior, theta)
        _, squares, cubes = score_sums(batches, theta, cubes=True)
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
        return np.where(smooth, (right - left) / (2 * step), np.nan)


def classify_expansion(
    log_ratio: ArrayLike,
    prior: Any = None,
    theta: ArrayLike | None = None,
    *,
    costs: Costs = (1, 1),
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

    Returns
    -------
    Approximation
        The expansion is `undefined` for a batch if θ is 0 or 1, if the prior's density is zero or
        jumps there, or if γ2/n is so large that φ̂ is not an increasing probability. Such a batch
        gets γ0 alone, the plug-in rule. `classify` has no such cases.

    Examples
    --------
    >>> fit = classify_expansion([-3.0] * 30 + [0.8] + [3.0] * 10)
    >>> fit.probability[30].round(3).item(), fit.undefined
    (0.409, False)
    """
    level = threshold(costs)
    batches, single = as_batches(log_ratio)
    curve = LocalShape.at(batches, estimate_or_mle(batches, theta), prior).expansion()
    undefined = ~curve.increasing()
    return Approximation.from_curve(batches, single, curve.plain_where(undefined), level, undefined)

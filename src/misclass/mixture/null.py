"""The rule when only the null h is known, and g is learned from the batch."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from misclass.checks import Floats, for_each_batch, probabilities, require, scalar
from misclass.mixture import two_groups
from misclass.mixture.batches import arrange
from misclass.mixture.distributions import (
    Distribution,
    as_frozen,
    is_discrete,
    log_density,
    parse_distribution,
)
from misclass.mixture.goodness import Goodness, OnMisfit, act_on
from misclass.mixture.null_fit import fit_batches
from misclass.mixture.null_goodness import fails
from misclass.mixture.null_scores import Scale, for_p_values
from misclass.mixture.result import Classification, Costs, label, threshold
from misclass.mixture.two_groups import TAILS

Alternative = Literal["two-sided", "less", "greater"]
SIDES: dict[Alternative, int] = {"less": -1, "two-sided": 0, "greater": 1}
# Statistics that square or fold an effect, so that only large values are evidence of one.
UNSIGNED = {"chi", "chi2", "f", "halfnorm"}


@dataclass(frozen=True, eq=False)
class NullClassification(Classification):
    """A `Classification` by the null alone. `theta` is the least share that explains the data.

    The true share may be larger, since g could hide any amount of h. `probability` is one minus
    the local false discovery rate at that least share.

    Attributes
    ----------
    alternative
        The side of the null on which g was sought.
    goodness
        The test of the null against the centre of the data.
    """

    alternative: Alternative
    goodness: Goodness
    _scale: Scale = field(repr=False)
    _log_ratio: Floats = field(repr=False)
    _evidence: Floats = field(repr=False)
    _tails: Floats = field(repr=False)
    _level: float = field(repr=False)

    @cached_property
    def q_value(self) -> Floats:
        """For each row, the least false discovery rate at which it is called.

        It rests on counts of values against the null's own tail areas. The fitted g only orders
        the rows, so a poor fit costs power, and does not raise the rate.
        """
        return super().q_value

    @property
    def theta_mode(self) -> Any:
        """The same as `theta`, which is itself the mode of a penalised likelihood."""
        return self.theta

    def theta_interval(self, level: float = 0.95) -> tuple[Any, Any]:
        """A one-sided confidence interval, from a lower bound that holds for every g up to 1.

        The bound is 0 for a batch that misfits, or would if it were the only one.
        """
        level = scalar(probabilities(level, "level"), "level")
        side, error = SIDES[self.alternative], self._scale.error(TAILS[None])
        low = two_groups.least_theta(self._tails, self._batches.sizes[:, None], side, level, error)
        doubtful = fails(self.goodness.distance, self.goodness.p_value)
        low = np.where(doubtful, 0.0, np.minimum(low, self.theta))
        return self._batches.each(low), self._batches.each(np.ones(len(low)))

    @cached_property
    def null(self) -> Distribution:
        """The frozen null that was used. An estimated one has parameters for each batch."""
        scale = self._scale
        if not scale.estimated:
            return scale.h
        return scale.h.dist(*(self._batches.each(p[:, 0]) for p in (scale.centre, scale.spread)))

    @cached_property
    def cuts(self) -> tuple[Any, Any]:
        """Values below the first cut or above the second go to g. They are ∓inf if none do."""
        level = np.full((len(self._batches), 1), -np.log1p(-self._level))
        cuts = []
        for sign in (-1, 1):
            z = two_groups.crossing(self._evidence[:, ::sign], level)
            x = np.where(z < np.inf, self._scale.quantile(sign * np.minimum(z, 8)), 0)
            called = sign * self._scale.score(x) > z
            if is_discrete(self._scale.h):
                x += sign * (0.5 - called)
            farthest = sign * self._scale.score(np.full(x.shape, self._scale.h.support()[sign > 0]))
            cuts.append(self._batches.each(np.where(z < farthest, x, sign * np.inf)[:, 0]))
        return cuts[0], cuts[1]

    def probability_at(self, x: ArrayLike) -> Any:
        """The probability of g at other values, of shape (k,) or (batches, k), in the data's units.

        They do not inform the fit. At an observed value, this is the observation's probability.
        """
        z = self._scale.score(for_each_batch(x, len(self._batches), "x"))
        return self._batches.each(two_groups.probability(self._evidence, z))

    def density(self, x: ArrayLike) -> Any:
        """The fitted density, or mass function, at values of shape (k,) or (batches, k).

        g's part of it is this times `probability_at(x)`. Beyond a score of ±8 it is not fitted.
        """
        scale, values = self._scale, for_each_batch(x, len(self._batches), "x")
        log_null = log_density(scale.h, (values - scale.centre) / scale.spread)
        log_ratio = two_groups.interpolate(self._log_ratio, scale.score(values))
        return self._batches.each(np.exp(log_null + log_ratio) / scale.spread)


def classify_with_null(
    x: ArrayLike,
    h: Any,
    *,
    alternative: Alternative | None = None,
    costs: Costs = (1.0, 1.0),
    groups: Any = None,
    on_misfit: OnMisfit = "raise",
) -> NullClassification:
    """Classify test statistics or p-values when only their null distribution is known.

    Parameters
    ----------
    x
        Of shape (n,) or (batches, n).
    h
        The null, continuous or discrete, as `Mixture` takes it. With ``"uniform"`` the values are
        p-values. ``"empirical"`` estimates a normal null from the centre of each batch.
    alternative
        The side of the null on which g lies. By default it is ``"less"`` for p-values,
        ``"greater"`` for χ, χ², F and half-normal statistics, and otherwise ``"two-sided"``,
        which learns from the batch how much of g is on each side.
    costs
        Those of labelling an h as g, and of labelling a g as h. They set `labels`. To control
        the false discovery rate in their place, call the rows with ``q_value <= rate``.
    groups
        The name of each value's batch.
    on_misfit
        What to do if the centre of the data clearly contradicts the null.

    Raises
    ------
    MisfitError
        If the null is too wide or off centre, or p-values are truncated or have a hump near 1.

    References
    ----------
    Efron (2004), Journal of the American Statistical Association 99, 96-104.
    Storey, Taylor and Siegmund (2004), Journal of the Royal Statistical Society B 66, 187-205.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> real = np.arange(5000) < 500
    >>> fit = classify_with_null(rng.normal(3.0 * real), "norm(0, 1)")
    >>> called = fit.q_value <= 0.1
    >>> round(fit.theta, 2), int(called.sum()), int((called & ~real).sum())
    (0.1, 397, 37)
    """
    level = threshold(costs)
    estimate = isinstance(h, str) and h.strip().lower() == "empirical"
    h = "norm" if estimate else h
    h = parse_distribution(h) if isinstance(h, str) else as_frozen(h, "h")
    values, batches = arrange(x, "x", groups)
    _check_support(values, h)
    if alternative is None:
        alternative = _usual_alternative(h)
    if alternative not in SIDES:
        raise ValueError(f"alternative must be one of {tuple(SIDES)}, not {alternative!r}")

    side = SIDES[alternative]
    probability, q_value, survey, fit = fit_batches(values, batches, h, side, estimate=estimate)
    misfit = fails(fit.distance, fit.p_value, len(batches))
    goodness = Goodness(*map(batches.each, (fit.distance, fit.p_value, misfit, fit.message)))
    act_on(goodness, on_misfit, batches.groups)
    figures = survey.centre, survey.spread, survey.step, survey.digits
    return NullClassification(
        label(probability, level),
        probability,
        batches.each(np.maximum(-np.expm1(fit.log_ratio.min(axis=1)), 0)),
        alternative,
        goodness,
        Scale(h, *figures, batches.sizes[:, None] * estimate),
        fit.log_ratio,
        fit.evidence,
        survey.tails,
        level,
        _batches=batches,
        _q=q_value,
    )


def _usual_alternative(h: Distribution) -> Alternative:
    if for_p_values(h):
        return "less"
    return "greater" if h.dist.name in UNSIGNED else "two-sided"


def _check_support(x: Floats, h: Distribution) -> None:
    least, most = h.support()
    if for_p_values(h):
        reason = "is not a p-value: those lie from 0 to 1, and are not percentages or logarithms"
    else:
        reason = f"is outside the null's range, from {least:g} to {most:g}"
    require((x >= least) & (x <= most), x, "x", reason)
    if is_discrete(h):
        whole = np.isfinite(x) & (x == np.rint(x))
        require(whole, x, "x", "is not a whole number, as a discrete null requires")

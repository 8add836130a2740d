"""Section 7's Bayes rule, for when only the family of the two components is known."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from misclass.checks import Floats, Index, for_each_batch, require
from misclass.mixture.batches import Batches, arrange, index_type
from misclass.mixture.goodness import Goodness, OnMisfit, act_on, judge, p_value, widest_gaps
from misclass.mixture.pieces import PIECE, Narrow
from misclass.mixture.result import BayesClassification, Costs, label, threshold
from misclass.mixture.unknown_checks import beta_shapes, check_sample
from misclass.mixture.unknown_fit import Fit, describe, fit_sorted

# The integration blurs an exact tie by about this much, and a tie goes to h.
BLUR = 1e-8


@dataclass(frozen=True, eq=False)
class UnknownClassification(BayesClassification):
    """The result of `classify_unknown`. g is the lower component, f_α, and h is f_β.

    Attributes
    ----------
    alpha, beta
        The means of g and h: posterior means for the normal family, and posterior geometric means
        for the others, where a diffuse prior can make the plain mean infinite.
    alpha_sd, beta_sd
        Their standard deviations. Unknown ones are posterior geometric means.
    one_component
        True if one member of the family explains the data as well as two, by the BIC.
    error
        An estimate of the largest numerical error in a probability.
    """

    alpha: Any
    beta: Any
    alpha_sd: Any
    beta_sd: Any
    one_component: Any
    error: Any
    _fits: Sequence[Fit] = field(repr=False, kw_only=True)
    # The test of fit, or the way to compute it.
    _goodness: Goodness | Callable[[], Goodness] = field(repr=False, kw_only=True)

    @cached_property
    def goodness(self) -> Goodness:
        """The test of fit, against the mixture at the posterior's peak."""
        return self._goodness() if callable(self._goodness) else self._goodness

    @cached_property
    def cuts(self) -> Any:
        """The values at which the label changes, within the batch's range, as a sorted tuple."""
        return self._cuts[0] if self._batches.single else self._cuts

    @cached_property
    def cut(self) -> Any:
        """The value where the label first changes from g to h: inf if never, and -inf with no g.

        Values below it go to g, but for those below an earlier one of `cuts`.
        """
        ends = [
            [*cuts, math.inf][int(not fit.first)] if fit.first or cuts else -math.inf
            for cuts, fit in zip(self._cuts, self._fits, strict=True)
        ]
        return self._batches.each(np.array(ends))

    @cached_property
    def description(self) -> Any:
        """In words: the components, the values that go to g, and whether one component would do."""
        texts = list(map(describe, self._fits, self._cuts, strict=True))
        return self._batches.each(np.array(texts))

    def theta_interval(self, level: float = 0.95) -> tuple[Any, Any]:
        """An interval that holds θ with at least this posterior probability.

        It is the shortest. With unknown spreads, unless the posterior is near normal, it is widened
        to hold the θs around the peak that a likelihood-ratio test at this level would keep, with
        the prior as a penalty. On a ridge, the shortest alone leans to the broad end.
        """
        low, high = super().theta_interval(level)
        depth = ndtri((1 - level) / 2) ** 2 / 2
        first, last = np.array([fit.plausible(depth) for fit in self._fits]).T
        return self._batches.each(np.fmin(low, first)), self._batches.each(np.fmax(high, last))

    def probability_at(self, x: ArrayLike) -> Any:
        """The probability of g at other values, of shape (k,) or (batches, k).

        They do not inform the posterior.
        """
        return self._batches.each(self._at(Fit.probability_at, x))

    def densities(self, x: ArrayLike) -> tuple[Any, Any]:
        """θ·g(x) and (1-θ)·h(x) at the posterior's peak, the mixture that `goodness` tests."""
        terms = self._at(Fit.densities, x)
        return self._batches.each(terms[:, 0]), self._batches.each(terms[:, 1])

    def _at(self, function: Callable[[Fit, Floats], Floats], x: ArrayLike) -> Floats:
        rows = for_each_batch(x, len(self._batches), "x")
        require(np.isfinite(rows), rows, "x", "is not a finite number")
        with np.errstate(all="ignore"):
            return np.array([function(fit, row) for fit, row in zip(self._fits, rows, strict=True)])

    @cached_property
    def _cuts(self) -> Any:
        cuts = (fit.cuts(self._level) for fit in self._fits)
        return np.fromiter(cuts, dtype=object)


def classify_unknown(
    x: ArrayLike,
    family: str = "normal",
    *,
    sigma: float | None = None,
    prior: Any = None,
    component_prior: Any = None,
    costs: Costs = (1, 1),
    groups: Any = None,
    on_misfit: OnMisfit = "raise",
) -> UnknownClassification:
    """Classify a sample from θg + (1-θ)h when only the family of g and h is known.

    This is the Bayes rule, computed by deterministic quadrature, and g is the component with the
    lower mean. In a family with one parameter the rule makes one cut, and each probability is
    within 1e-6. Two normals with unknown spreads may need two cuts, and are within 0.005.

    Parameters
    ----------
    x
        Observations, of shape (n,) or (batches, n). A single column is one batch.
    family
        "normal", "poisson" or "exponential".
    sigma
        For the normal family, the standard deviation within both components. Without it the two
        are unknown and may differ.
    prior
        The prior for θ, a frozen `scipy.stats.beta` with shapes from 0.1 to 1000. Uniform by
        default.
    component_prior
        The means are the smaller and the larger of two draws from it. It is the family's conjugate
        prior, frozen: `norm`, `gamma` or `invgamma`, in the order of the families above. The
        default is weak and takes its scale from each batch: `norm(midrange, max(range, sigma))`,
        `gamma(1, scale=max(largest, 1))` or `invgamma(1/4, scale=smallest positive / 4)`.
    costs
        The costs of labelling an h as g, and of labelling a g as h.
    groups
        The name of each value's batch, for batches of unequal size.
    on_misfit
        Whether to "raise", "warn" or "ignore" when no two members of the family fit the data.

    Returns
    -------
    UnknownClassification

    Raises
    ------
    MisfitError
        If the data clearly misfit.
    ValueError
        For bad input, or if refinement cannot reach the stated accuracy.

    Notes
    -----
    Unknown spreads have a hierarchical prior, above a floor of half the data's resolution,
    so that no component collapses onto a point. If the data tell the two apart by spread and not
    by mean, g is the narrower or the wider throughout, whichever has the lower mean on average.

    If the data have only one component, the posterior cannot tell whether it is g or h. Then
    `one_component` is true, and `expected_errors` is a large share of n.

    References
    ----------
    Shapiro (1974), section 7.
    Richardson and Green (1997), J. R. Statist. Soc. B 59, 731-792.

    Examples
    --------
    >>> fit = classify_unknown([0, 2, 1, 14, 9, 1, 11, 12], "poisson")
    >>> fit.labels.astype(int)
    array([1, 1, 1, 0, 0, 1, 0, 0])
    >>> round(fit.alpha, 1), round(fit.beta, 1), round(fit.cut, 1)
    (1.1, 11.4, 4.4)
    """
    values, batches = arrange(x, "x", groups)
    values = np.ascontiguousarray(values)
    spans = zip(batches.starts.tolist(), batches.sizes.tolist(), strict=True)
    members: list[Narrow | slice] = [slice(start, start + size) for start, size in spans]
    if groups is not None:
        members = [batches.order[rows] for rows in members]
    check_sample(values, members, family, sigma)
    shapes, level = beta_shapes(prior), threshold(costs)
    level += BLUR * min(level, 1 - level)
    probability, fits = np.empty(values.shape), []
    # Nodes far out in the tails overflow, and count as having no mass.
    with np.errstate(all="ignore"):
        for rows in members:
            order = values.ravel()[rows].argsort().astype(index_type(values.size))
            order = order + rows.start if isinstance(rows, slice) else rows[order]
            fit = fit_sorted(values.ravel()[order], family, sigma, shapes, component_prior)
            labels = np.empty(order.size, dtype=bool)
            for run, chances in fit.probabilities():
                probability.put(order[run], chances)
                labels[run] = label(chances, level)
            fits.append(fit := fit.labelled(labels))
            del order
    # Given the labels θ is a Beta, whose mean is linear in their sum.
    theta = (shapes[0] + batches.total(probability)) / (sum(shapes) + batches.sizes)
    alpha, beta, alpha_sd, beta_sd = np.array([fit.components() for fit in fits]).T
    test: Goodness | Callable[[], Goodness]
    test = partial(_test, fits, batches.sort(values), batches)
    if values.size > PIECE:
        test = test()  # Putting it off would keep a sorted copy of the data.
    result = UnknownClassification(
        label(probability, level),
        probability,
        batches.each(theta),
        alpha=batches.each(alpha),
        beta=batches.each(beta),
        alpha_sd=batches.each(alpha_sd),
        beta_sd=batches.each(beta_sd),
        one_component=batches.each(np.array([fit.posterior.one_component for fit in fits])),
        error=batches.each(np.array([fit.posterior.error for fit in fits])),
        _batches=batches,
        _level=level,
        _blocks=[(slice(i, i + 1), fit.theta) for i, fit in enumerate(fits)],
        _fits=fits,
        _goodness=test,
    )
    if on_misfit != "ignore":
        act_on(result.goodness, on_misfit, batches.groups)
    return result


def _test(fits: Sequence[Fit], ordered: Floats, batches: Batches) -> Goodness:
    def cdf(at: Floats, batch: Index) -> Floats:
        present, starts = np.unique(batch, return_index=True)
        runs = zip(present, np.split(at, starts[1:]), strict=True)
        return np.hstack([fits[int(own)].cdf(run) for own, run in runs])

    with np.errstate(all="ignore"):
        gap = widest_gaps(ordered, batches, cdf)
    fitted = f"a mixture of two {fits[0].family} components"
    return judge(gap, p_value(gap.distance, batches.sizes), "values", fitted, batches.single)

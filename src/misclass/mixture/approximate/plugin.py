"""Hannan and Robbins's rule (section 7): classify as if an estimate of θ were the truth."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from misclass.floats import Floats
from misclass.mixture.approximate.curve import Curve
from misclass.mixture.approximate.estimators import as_theta
from misclass.mixture.classification import Classification, Costs, label, threshold
from misclass.mixture.inputs import as_batches, unbatch
from misclass.mixture.mle import theta_mle
from misclass.mixture.posterior.tiles import tiles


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
        cls, batches: Floats, single: bool, curve: Curve, level: float, undefined: NDArray[np.bool_]
    ) -> Self:
        """Label each row of `batches` by its row of `curve`, at the threshold `level`."""
        probability = np.empty(batches.shape)
        labels = np.empty(batches.shape, dtype=bool)
        for rows, columns in tiles(batches.shape):
            probability[rows, columns] = block = curve[rows].at(batches[rows, columns])
            labels[rows, columns] = label(block, level)
        parts = labels, probability, curve.theta, undefined
        labels, probability, theta, undefined = (unbatch(part, single) for part in parts)
        return cls(labels, probability, theta, undefined, curve, level)

    @cached_property
    def cut(self) -> Any:
        """The log ratio above which an observation goes to g; ±inf if θ is 0 or 1."""
        return unbatch(self._curve.crossing(self._level), self.labels.ndim == 1)


def estimate_or_mle(batches: Floats, theta: ArrayLike | None) -> Floats:
    """The user's estimate of θ for each batch, checked, or else the MLE."""
    if theta is None:
        return np.asarray(theta_mle(batches), dtype=float)
    return as_theta(theta, len(batches), "theta", within=(0, 1))


def classify_plugin(
    log_ratio: ArrayLike, theta: ArrayLike | None = None, *, costs: Costs = (1, 1)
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

    Returns
    -------
    Approximation
        At θ = 0 or 1 every observation goes to the same class, except those with a known label.
        The paper's limits do not cover that case, so it is marked `undefined`.

    Examples
    --------
    >>> fit = classify_plugin([-2.0, 0.5, 3.0], theta=0.2)
    >>> fit.labels.tolist(), round(fit.cut, 4)
    ([False, False, True], 1.3863)
    """
    level = threshold(costs)
    batches, single = as_batches(log_ratio)
    estimate = estimate_or_mle(batches, theta)
    boundary = (estimate == 0) | (estimate == 1)
    return Approximation.from_curve(batches, single, Curve.plain(estimate), level, boundary)

"""The exact Bayes rule of Shapiro's Theorem 1: g and h are known, or their ratio is."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from misclass.checks import Floats, Mask, as_numbers, as_scores, require
from misclass.mixture.batches import Batches, arrange
from misclass.mixture.estimators import mle
from misclass.mixture.goodness import OnMisfit, act_on, fit_of_model
from misclass.mixture.numerics.logits import logit
from misclass.mixture.numerics.score import tiled_arithmetic
from misclass.mixture.priors import prepare
from misclass.mixture.result import (
    BayesClassification,
    CheckedClassification,
    Costs,
    label,
    threshold,
)
lazy from misclass.mixture.model import Mixture

# Batches go through in blocks of at most this many observations, and this many nodes.
BLOCK_OBSERVATIONS, BLOCK_NODES = 2**20, 2**20


class RuledOut(ValueError):
    """Known labels that a prior on 0 and 1 alone forbids: their log ratios, by position."""

    def __init__(self, labels: dict[tuple[int, ...], float]) -> None:
        super().__init__(labels)
        self.labels = labels

    def __str__(self) -> str:
        places = " and ".join(f"log_ratio{list(at)} is {v}" for at, v in self.labels.items())
        return f"the prior rules out the data: it allows θ only at 0 or 1, but {places}"


def classify(
    log_ratio: ArrayLike,
    prior: Any = None,
    *,
    costs: Costs = (1.0, 1.0),
    groups: ArrayLike | None = None,
) -> BayesClassification:
    """Label a sample from θG + (1-θ)H by the exact Bayes rule (Theorem 1).

    Each probability is E[Ψ(y_i, θ) | x], the mean of θy/(θy + 1-θ) over the posterior of θ. It is
    right to 1e-10, and a small one to 6 significant digits. The time is linear in n.

    Parameters
    ----------
    log_ratio
        log g(x) - log h(x), of shape (n,), or (batches, n) for batches that each have their own
        θ. +inf and -inf are known labels. A single column is one batch.
    prior
        A continuous `scipy.stats` distribution within [0, 1], or a `DiscretePrior`.
        Uniform by default.
    costs
        The costs of labelling an h as g, and of labelling a g as h.
    groups
        The name of each row's batch, for batches of unequal size.

    Returns
    -------
    BayesClassification
        With `labels`, `probability`, `proportion`, `cut`, `theta`, `theta_mode`,
        `theta_interval`, `expected_errors`, `q_value` and `to_frame`.

    Raises
    ------
    ValueError
        For NaN, an empty batch, a prior outside [0, 1] or one that cannot be integrated to that
        accuracy, and data that the prior rules out.

    References
    ----------
    Shapiro (1974), Theorem 1.

    Examples
    --------
    >>> fit = classify([2.0, -1.0, -3.0, 0.5])
    >>> fit.labels
    array([ True, False, False,  True])
    >>> round(fit.theta, 4)
    0.4426
    """
    return _classify(*arrange(log_ratio, "log_ratio", groups), prior, threshold(costs))


def _classify(values: Floats, batches: Batches, prior: Any, level: float) -> BayesClassification:
    probability, theta, blocks = np.empty(values.shape), np.empty(len(batches)), []
    with tiled_arithmetic():
        method = prepare(prior)
        for stack in batches.stacks():
            # A log ratio of 0 says nothing about θ, and so pads a short batch.
            rows = stack.take(values, 0)
            out = probability.reshape(rows.shape) if stack.places is None else np.empty(rows.shape)
            step = max(1, min(BLOCK_OBSERVATIONS // rows.shape[1], BLOCK_NODES // method.size))
            for first in range(0, len(rows), step):
                part = slice(first, first + step)
                update = method.update(rows[part], out[part])
                theta[stack.batches[part]] = update.mean
                blocks.append((stack.batches[part], update.posterior))
            if stack.places is not None:
                del rows  # A copy, which may be as long as the input.
                stack.put(probability, out)
    if np.isnan(theta).any():
        raise RuledOut(_known_labels(values, batches.codes == np.isnan(theta).argmax()))
    return BayesClassification(
        label(probability, level),
        probability,
        batches.each(theta),
        _batches=batches,
        _level=level,
        _blocks=blocks,
    )


def _known_labels(values: Floats, in_batch: Mask) -> dict[tuple[int, ...], float]:
    """A batch's first known label of each kind."""
    known = {end: (values == end) & in_batch.reshape(values.shape) for end in (np.inf, -np.inf)}
    return {tuple(np.argwhere(at)[0].tolist()): end for end, at in known.items() if at.any()}


def classify_values(
    x: ArrayLike,
    model: Mixture,
    prior: Any = None,
    *,
    costs: Costs = (1, 1),
    groups: ArrayLike | None = None,
    on_misfit: OnMisfit = "raise",
) -> CheckedClassification:
    """Test that raw values fit a mixture of g and h, and label them by the exact Bayes rule.

    The result's `cut` is a log ratio.

    Parameters
    ----------
    x
        Of shape (n,) or (batches, n).
    model
        The distributions g and h.
    prior, costs, groups
        As for `classify`.
    on_misfit
        On clear misfit, "raise" a `MisfitError`, "warn", or "ignore" it.

    Examples
    --------
    >>> from misclass import Mixture
    >>> model = Mixture("norm(2, 1)", "norm(0, 1)")
    >>> fit = classify_values([-0.5, 0.1, 3.2], model)
    >>> fit.labels.tolist(), fit.goodness.misfit
    ([False, False, True], False)
    """
    values, batches = arrange(x, "x", groups)
    log_ratio, level = model.log_ratio(values), threshold(costs)
    goodness = fit_of_model(values, batches, model, mle(log_ratio, batches))
    act_on(goodness, on_misfit, batches.groups)
    fit = _classify(log_ratio, batches, prior, level)
    return CheckedClassification(**vars(fit), goodness=goodness)


def from_ratio(ratio: ArrayLike) -> Floats:
    """Log ratios from the density ratios y = g/h. A ratio of 0 or infinity is a known label.

    Examples
    --------
    >>> from_ratio([0, 1, 2]).round(3).tolist()
    [-inf, 0.0, 0.693]
    """
    values = as_numbers(ratio, "ratio")
    require(values >= 0, values, "ratio", "is negative")
    with np.errstate(divide="ignore"):
        return np.log(values)


def from_probability(probability: ArrayLike, train_prior: float) -> Floats:
    """Log ratios from a classifier's probabilities of g: logit(p) - logit(train_prior).

    Parameters
    ----------
    probability
        Of shape (n,) or (batches, n). Exactly 0 or 1 is a known label.
    train_prior
        The share of g in the data on which the probabilities are calibrated.

    Examples
    --------
    >>> from_probability([0, 0.2, 0.5, 1], train_prior=0.2).round(3).tolist()
    [-inf, 0.0, 1.386, inf]
    """
    if not 0 < train_prior < 1:
        raise ValueError(f"train_prior must be strictly between 0 and 1, not {train_prior!r}")
    values = as_scores(probability, "probability")
    require((values >= 0) & (values <= 1), values, "probability", "is not between 0 and 1")
    return logit(values) - logit(train_prior)

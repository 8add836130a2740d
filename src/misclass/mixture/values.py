"""The exact Bayes rule for raw values, with the test of fit that log ratios alone do not allow."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from misclass.mixture.bayes import BayesClassification, classify
from misclass.mixture.classification import Costs
from misclass.mixture.goodness import Goodness, OnMisfit, act_on, goodness_of_fit
from misclass.mixture.mle import theta_mle
from misclass.mixture.population.model import Mixture
from misclass.mixture.scores import as_numbers


@dataclass(frozen=True, eq=False)
class CheckedClassification(BayesClassification):
    """The result of `classify`, with its test of fit as `goodness`. `cut` is still a log ratio."""

    goodness: Goodness


def classify_values(
    x: ArrayLike,
    model: Mixture,
    prior: Any = None,
    *,
    costs: Costs = (1, 1),
    on_misfit: OnMisfit = "raise",
) -> CheckedClassification:
    """Test that raw values fit a mixture of g and h, and label them by the exact Bayes rule.

    Parameters
    ----------
    x
        Of shape (n,) or (batches, n).
    model
        The distributions g and h.
    prior, costs
        As for `classify`.
    on_misfit
        On clear misfit, "raise" a `MisfitError`, "warn", or "ignore" it.

    Examples
    --------
    >>> model = Mixture("norm(2, 1)", "norm(0, 1)")
    >>> fit = classify_values([-0.5, 0.1, 3.2], model)
    >>> fit.labels.tolist(), fit.goodness.misfit
    ([False, False, True], False)
    """
    values = as_numbers(x, "x")
    log_ratio = model.log_ratio(values)
    goodness = goodness_of_fit(values, model, theta_mle(log_ratio))
    act_on(goodness, on_misfit)
    return CheckedClassification(**vars(classify(log_ratio, prior, costs=costs)), goodness=goodness)

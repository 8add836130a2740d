"""Tests of fit. A wrong model gives confident nonsense, and log ratios alone cannot reveal it."""

import warnings
from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from misclass.floats import Floats
from misclass.mixture.calibrated.calibration import Calibration
from misclass.mixture.inputs import as_batches
from misclass.mixture.kolmogorov import (
    Gap,
    gap_from_logistic,
    gap_from_model,
    gap_from_reference,
    p_value,
)
from misclass.mixture.mle import theta_mle

if TYPE_CHECKING:
    from misclass.mixture.population.model import Mixture

# Misfit is clear when it is both large enough to matter and too large to be chance.
MAX_DISTANCE = 0.03
MIN_P_VALUE = 0.001

OnMisfit = Literal["raise", "warn", "ignore"]


@dataclass(frozen=True, eq=False)
class Goodness:
    """A test of fit. With many batches, each field is an array with one entry per batch.

    Attributes
    ----------
    distance
        The Kolmogorov distance: the widest gap between observed and fitted distribution functions.
    p_value
        Its p-value, which errs high.
    misfit
        True when the distance is above 0.03 and the p-value below 0.001.
    message
        The result in a sentence, which on misfit says what does not fit.
    """

    distance: Any
    p_value: Any
    misfit: Any
    message: Any


class MisfitError(ValueError):
    """The data clearly do not follow the model. `goodness` holds the test."""

    def __init__(self, message: str, goodness: Goodness) -> None:
        super().__init__(message, goodness)
        self.goodness = goodness

    def __str__(self) -> str:
        return str(self.args[0])


class MisfitWarning(UserWarning):
    """The data clearly do not follow the model, and were classified all the same."""


def goodness_of_fit(x: ArrayLike, model: "Mixture", theta: ArrayLike | None = None) -> Goodness:
    """Test whether raw values could come from a mixture of the model's g and h.

    Parameters
    ----------
    x
        Of shape (n,) or (batches, n).
    model
        Continuous or discrete.
    theta
        The maximum likelihood estimate, which is the default. No prior is involved, so that a
        strong one cannot make right components look wrong.

    Examples
    --------
    >>> from scipy.stats import norm
    >>> from misclass.mixture.population.model import Mixture
    >>> x = np.random.default_rng(0).normal(0, 1.3, 5000)
    >>> goodness_of_fit(x, Mixture(norm(2, 1), norm(0, 1))).misfit
    True
    >>> goodness_of_fit(x, Mixture(norm(2, 1), norm(0, 1.3))).misfit
    False
    """
    batches, single = as_batches(x, "x")
    if theta is None:
        theta = theta_mle(model.log_ratio(x))
    thetas = np.broadcast_to(np.asarray(theta, dtype=float), len(batches))
    if not ((thetas >= 0) & (thetas <= 1)).all():
        raise ValueError(f"theta must be between 0 and 1, not {theta!r}")
    tests = [_test_values(*pair, model) for pair in zip(batches, thetas, strict=True)]
    return _gather(tests, single)


def goodness_of_reference(score: ArrayLike, calibration: Calibration) -> Goodness:
    """Test whether scores could come from a mixture of the reference's two classes.

    The reference's own sampling error is allowed for. A batch that passes is still reported as
    a misfit if the reference clearly contradicts a calibration that is logistic in the score.

    Examples
    --------
    >>> from misclass.mixture.calibrated.calibration import calibrate
    >>> rng = np.random.default_rng(0)
    >>> labels = np.arange(400) < 200
    >>> calibration = calibrate(rng.normal(2.0 * labels), labels)
    >>> goodness_of_reference(rng.normal([[0], [-1]], 1, (2, 1000)), calibration).misfit.tolist()
    [False, True]
    """
    batches, single = as_batches(score, "score")
    gap, p, name = gap_from_logistic(calibration)
    curve = _judge(gap, p, f"reference's {name} scores", "a calibration logistic in the score")
    tests = []
    for batch in batches:
        gap, p = gap_from_reference(batch, calibration.g, calibration.h)
        test = _judge(gap, p, "scores", "the nearest mixture of the reference's classes")
        tests.append(curve if curve.misfit and not test.misfit else test)
    return _gather(tests, single)


def act_on(goodness: Goodness, on_misfit: OnMisfit) -> None:
    """Raise or warn if any batch clearly misfits."""
    if on_misfit not in get_args(OnMisfit):
        raise ValueError(f"on_misfit must be one of {get_args(OnMisfit)}, not {on_misfit!r}")
    failed = np.flatnonzero(goodness.misfit)
    if on_misfit == "ignore" or not failed.size:
        return
    message = goodness.message
    if not isinstance(message, str):
        count = f"{failed.size} of {len(message)} batches misfit"
        message = f"{count}. Batch {failed[0]}: {message[failed[0]]}"
    if on_misfit == "raise":
        raise MisfitError(f"{message} Pass on_misfit='warn' to classify anyway.", goodness)
    warnings.warn(message, MisfitWarning, stacklevel=3)


def _test_values(x: Floats, theta: float, model: "Mixture") -> Goodness:
    def cdf(at: Floats) -> Floats:
        return theta * _both_limits(model.g, at) + (1 - theta) * _both_limits(model.h, at)

    gap = gap_from_model(x, cdf)
    fitted = f"the fitted mixture of g and h (θ = {theta:.3g})"
    return _judge(gap, p_value(gap.distance, len(x)), "values", fitted)


def _both_limits(distribution: Any, at: Floats) -> Floats:
    """P(X ≤ at) and P(X < at), as two rows."""
    with np.errstate(over="ignore"):
        at_most = distribution.cdf(at)
    atoms = distribution.pmf(at) if hasattr(distribution, "pmf") else 0
    return np.stack([at_most, at_most - atoms])


def _judge(gap: Gap, p: float, data: str, fitted: str) -> Goodness:
    distance = float(gap.distance)
    shown = "p < 1e-10" if p < 1e-10 else f"p = {p:.2g}"
    figures = f"Kolmogorov distance {distance:.3f}, {shown}"
    if distance <= MAX_DISTANCE or p >= MIN_P_VALUE:
        return Goodness(distance, p, False, f"No clear misfit with {fitted}: {figures}.")
    where = f"{'below' if gap.strict else 'at or below'} {gap.at:.6g}"
    message = (
        f"The {data} do not fit {fitted}: {gap.observed:.1%} of them are {where}, "
        f"where it expects {abs(gap.expected):.1%} ({figures})."
    )
    return Goodness(distance, p, True, message)


def _gather(tests: list[Goodness], single: bool) -> Goodness:
    return tests[0] if single else Goodness(*map(np.array, zip(*map(astuple, tests), strict=True)))

"""Tests of fit. A wrong model gives confident nonsense, and log ratios alone cannot reveal it."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from scipy.special import kolmogorov

from misclass.checks import Floats, Index, unbatch
from misclass.mixture.batches import Batches, arrange
from misclass.mixture.estimators import as_theta, mle
lazy from misclass.mixture.model import Mixture

# Misfit is clear when it is both large enough to matter and too large to be chance.
MAX_DISTANCE = 0.03
MIN_P_VALUE = 0.001

OnMisfit = Literal["raise", "warn", "ignore"]

# A batch is first compared at this many of its values, since a model's cdf can be slow. Where the
# widest gap may lie between two of them, the next round tries this many more.
PROBES, SPLIT = 256, 16
# Where there are many batches, a round's calls count for little, and its values for more.
MANY, FEW_PROBES, FEW_SPLIT = 32, 32, 4
MOST_SEARCHED = 1024  # batches at once


class Gap(NamedTuple):
    """Where two distribution functions differ most, for each batch: their shares at or below `at`.

    If `strict`, they are the shares below it.
    """

    at: Any
    observed: Any
    expected: Any
    strict: Any = False

    @property
    def distance(self) -> Any:
        return abs(self.observed - self.expected)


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
        True when the distance is above 0.03 and the p-value below 0.001, divided by the number
        of batches so that many are no more often refused by chance than one.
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


def goodness_of_fit(
    x: ArrayLike,
    model: Mixture,
    theta: ArrayLike | None = None,
    *,
    groups: ArrayLike | None = None,
) -> Goodness:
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
    groups
        The name of each row's batch, for batches of unequal size.

    Examples
    --------
    >>> from scipy.stats import norm
    >>> from misclass.mixture.model import Mixture
    >>> x = np.random.default_rng(0).normal(0, 1.3, 5000)
    >>> goodness_of_fit(x, Mixture(norm(2, 1), norm(0, 1))).misfit
    True
    >>> goodness_of_fit(x, Mixture(norm(2, 1), norm(0, 1.3))).misfit
    False
    """
    values, batches = arrange(x, "x", groups)
    if theta is None:
        return fit_of_model(values, batches, model, mle(model.log_ratio(values), batches))
    return fit_of_model(values, batches, model, as_theta(theta, len(batches), "theta", (0, 1)))


def fit_of_model(x: Floats, batches: Batches, model: Mixture, theta: Floats) -> Goodness:
    """`goodness_of_fit` for checked values."""
    model, x = model.aligned(x)

    def cdf(at: Floats, batch: Index) -> Floats:
        at_most = model.cdf(at, theta[batch])
        if not model.discrete:
            return np.stack([at_most, at_most])
        atoms = theta[batch] * model.g.pmf(at) + (1 - theta[batch]) * model.h.pmf(at)
        return np.stack([at_most, at_most - atoms])

    with np.errstate(over="ignore"):
        gap = widest_gaps(batches.sort(x), batches, cdf)
    fitted = [f"the fitted mixture of g and h (θ = {share:.3g})" for share in theta.tolist()]
    return judge(gap, p_value(gap.distance, batches.sizes), "values", fitted, batches.single)


def judge(gap: Gap, p: ArrayLike, data: str, fitted: str | Sequence[str], single: bool) -> Goodness:
    """Each batch's verdict, from its widest gap and that gap's p-value.

    `data` and `fitted` name the two sides in the message, and `fitted` may differ by batch.
    """
    distance, p_values = np.atleast_1d(gap.distance), np.atleast_1d(p)
    count = len(distance)
    misfit = (distance > MAX_DISTANCE) & (p_values * count < MIN_P_VALUE)

    def describe(
        misfit: bool, p: float, fitted: str, at: float, seen: float, expected: float, strict: bool
    ) -> str:
        distance = abs(seen - expected)
        shown = "p < 1e-10" if p < 1e-10 else f"p = {p:.2g}"
        figures = f"Kolmogorov distance {distance:.3f}, {shown}"
        if misfit:
            return (
                f"The {data} do not fit {fitted}: {seen:.1%} of them are "
                f"{'below' if strict else 'at or below'} {at:.6g}, "
                f"where it expects {abs(expected):.1%} ({figures})."
            )
        return f"No clear misfit with {fitted}: {figures}.{excuse(distance, p, count)}"

    columns = (np.broadcast_to(part, count).tolist() for part in (misfit, p_values, fitted, *gap))
    messages = np.array(list(map(describe, *columns, strict=True)))
    return Goodness(*(unbatch(part, single) for part in (distance, p_values, misfit, messages)))


def excuse(distance: float, p: float, batches: int) -> str:
    """Why a small p-value is no clear misfit, as a sentence to append."""
    if p >= 0.05:
        return ""
    if distance <= MAX_DISTANCE:
        return f" The gap may be real, but one of at most {MAX_DISTANCE} is too small to refuse."
    if batches > 1:
        return f" Among {batches:,} batches, that may be chance."
    return f" That may be chance: a refusal takes p below {MIN_P_VALUE}."


def act_on(goodness: Goodness, on_misfit: OnMisfit, groups: NDArray[Any] | None = None) -> None:
    """Raise or warn if any batch clearly misfits. `groups` are the batches' names."""
    if on_misfit not in get_args(OnMisfit):
        raise ValueError(f"on_misfit must be one of {get_args(OnMisfit)}, not {on_misfit!r}")
    failed = np.flatnonzero(goodness.misfit)
    if on_misfit == "ignore" or not failed.size:
        return
    message = goodness.message
    if not isinstance(message, str):
        name = failed[0] if groups is None else repr(groups.item(failed[0]))
        count = f"{failed.size} of {len(message)} batches misfit"
        message = f"{count}. Batch {name}: {message[failed[0]]}"
    if on_misfit == "raise":
        raise MisfitError(f"{message} Pass on_misfit='warn' to classify anyway.", goodness)
    warnings.warn(message, MisfitWarning, stacklevel=3)


def p_value(distance: Floats | float, size: Floats | Index | float) -> Any:
    """Kolmogorov's limiting tail probability, which errs high for small or discrete samples."""
    return kolmogorov(distance * np.sqrt(size))


def widest_gaps(x: Floats, batches: Batches, cdf: Callable[[Floats, Index], Floats]) -> Gap:
    """Each batch's exact widest gap from its fitted distribution. `x` is from `batches.sort`.

    `cdf(at, batch)` gives P(X ≤ at) and P(X < at) as two rows, each point under its own batch's
    fit. It can be slow, and so is evaluated only where the widest gap may lie.
    """
    parts = (slice(first, first + MOST_SEARCHED) for first in range(0, len(batches), MOST_SEARCHED))
    at, observed, expected, strict = np.hstack([_search(x, batches, part, cdf) for part in parts])
    return Gap(at, observed, expected, strict > 0)


def _search(
    x: Floats, batches: Batches, part: slice, cdf: Callable[[Floats, Index], Floats]
) -> Floats:
    """The fields of some batches' `Gap`, as rows."""
    starts, sizes = batches.starts[part], batches.sizes[part]
    pieces, split = (PROBES, SPLIT) if len(sizes) < MANY else (FEW_PROBES, FEW_SPLIT)
    widest, found = np.full(len(sizes), -1.0), np.zeros((4, len(sizes)))
    # Runs of ranks that are still to be searched.
    batch, first, last = np.arange(len(sizes)), np.zeros_like(sizes), sizes - 1
    while batch.size:
        count = np.minimum(last - first + 1, pieces)
        run = np.repeat(np.arange(batch.size), count)
        step = np.arange(run.size) - (np.cumsum(count) - count)[run]
        rank = first[run] + step * (last - first)[run] // np.maximum(count - 1, 1)[run]
        batch, size = batch[run], sizes[batch[run]]
        at = x[starts[batch] + rank]
        observed, expected = np.stack([rank + 1, rank]) / size, cdf(at, part.start + batch)
        # Among tied values, only the last shows the whole excess and the first the whole shortfall.
        gaps = (observed - expected) * [[1], [-1]]
        np.maximum.at(widest, batch, gaps.max(axis=0))
        strict, best = np.nonzero(gaps == widest[batch])
        found[:, batch[best]] = at[best], observed[strict, best], expected[strict, best], strict
        # Both functions rise, so the values at two probes bound every gap between them.
        over, under = observed[1, 1:] - expected[0, :-1], expected[1, 1:] - observed[0, :-1]
        reach = np.maximum(over, under)
        open_ = (np.diff(run) == 0) & (np.diff(rank) > 1) & (reach > widest[batch[1:]])
        batch, first, last = batch[1:][open_], rank[:-1][open_] + 1, rank[1:][open_] - 1
        pieces = split
    return found

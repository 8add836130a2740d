"""Classify many batches of unequal size, and sum each one up."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from misclass.cli.method import Method
from misclass.mixture.inputs import Floats


@dataclass(frozen=True)
class Fit:
    """One batch's test of fit."""

    distance: float
    p_value: float
    misfit: bool
    message: str


@dataclass(frozen=True)
class Batch:
    """One batch's summary. `undefined` marks one where an approximation's theory fails."""

    name: str | None
    size: int
    theta: float
    theta_interval: tuple[float, float]
    classified_g: int
    expected_errors: float
    cut: float
    undefined: bool
    fit: Fit | None


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows to classify: their values, their evidence, and the batch that each belongs to."""

    values: Floats
    evidence: Floats
    names: list[str | None]
    codes: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Outcome:
    """A probability and a label for each of the rows, and a summary of each batch."""

    probability: Floats
    labels: NDArray[np.bool_]
    batches: list[Batch]


def classify_rows(
    rows: Rows, method: Method, level: float, advance: Callable[[float], None]
) -> Outcome:
    """Classify each batch on its own. Batches of one size share one call of the library."""
    probability, labels = np.empty(rows.values.size), np.empty(rows.values.size, dtype=bool)
    batches: dict[int, Batch] = {}
    for codes, places in _by_size(rows):
        evidence = rows.evidence[places]
        posterior = method.posterior(evidence)
        result, cuts = method.decide(evidence, posterior)
        probability[places], labels[places] = result.probability, result.labels
        goodness = method.goodness(rows.values[places], posterior)
        low, high = posterior.theta_interval(level)
        counts, undefined = result.labels.sum(axis=1), getattr(result, "undefined", None)
        for i, code in enumerate(codes):
            batches[code] = Batch(
                name=rows.names[code],
                size=evidence.shape[1],
                theta=float(result.theta[i]),
                theta_interval=(float(low[i]), float(high[i])),
                classified_g=int(counts[i]),
                expected_errors=float(result.expected_errors[i]),
                cut=float(cuts[i]),
                undefined=undefined is not None and bool(undefined[i]),
                fit=_fit(goodness, i, len(rows.names)) if goodness else None,
            )
        advance(len(batches) / len(rows.names))
    return Outcome(probability, labels, [batches[code] for code in sorted(batches)])


def _by_size(rows: Rows) -> Iterator[tuple[list[int], Any]]:
    """For each size, the batches that have it and an index that stacks their rows."""
    if len(rows.names) == 1:
        yield [0], np.newaxis
        return
    order, sizes = np.argsort(rows.codes, kind="stable"), np.bincount(rows.codes)
    starts = np.cumsum(sizes) - sizes
    for size in np.unique(sizes[sizes > 0]):
        codes = np.flatnonzero(sizes == size)
        yield codes.tolist(), order[starts[codes, None] + np.arange(size)]


def _fit(goodness: Any, i: int, batches: int) -> Fit:
    """Bonferroni's correction keeps a file of many batches from being refused by chance."""
    from misclass.mixture.goodness import MIN_P_VALUE

    p_value, message = float(goodness.p_value[i]), str(goodness.message[i])
    misfit = bool(goodness.misfit[i]) and p_value * batches < MIN_P_VALUE
    if goodness.misfit[i] and not misfit:
        message += f" Among {batches:,} batches, that may be chance."
    return Fit(float(goodness.distance[i]), p_value, misfit, message)

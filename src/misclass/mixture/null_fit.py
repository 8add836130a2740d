"""The passes of the null rule over its input.

Batches of one size are surveyed together, and those of any size are then fitted together. A long
batch is scored a piece at a time, and again whenever its scores are needed.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from misclass.checks import Floats, Index
from misclass.mixture import two_groups
from misclass.mixture.batches import Batches
from misclass.mixture.distributions import Distribution
from misclass.mixture.null_goodness import judge_null, null_areas, truncation
from misclass.mixture.null_scores import Scale, for_p_values, scale_of, spread_ties, why_no_estimate
from misclass.mixture.pieces import PIECE, Narrow, descending, slices

# About this many batches at most are fitted together.
MOST_FITTED = 4096


class Survey(NamedTuple):
    """What the fit and the tests need of some batches, with a row for each."""

    batches: Index
    tails: Floats
    null_share: Floats
    centre: Floats
    spread: Floats
    step: Floats
    digits: Index


class Fit(NamedTuple):
    """The fitted curves and the test of the null, with a row for each batch."""

    log_ratio: Floats
    evidence: Floats
    distance: Floats
    p_value: Floats
    message: Any


class _Block(NamedTuple):
    """Surveyed batches of one size. A piece is some flat places, with their values and bounds."""

    survey: Survey
    scale: Scale
    counts: Floats
    truncation: Floats
    pieces: Iterable[tuple[Narrow, Floats, Floats, Floats]]


def fit_batches(
    x: Floats, batches: Batches, h: Distribution, side: int, *, estimate: bool
) -> tuple[Floats, Floats, Survey, Fit]:
    """The probabilities and q-values in the shape of `x`, and each batch's survey and fit."""
    probability, q_value = np.empty(x.shape), np.empty(x.shape)
    surveys, fits, flat, p_values = [], [], x.ravel(), for_p_values(h)
    for alike in _rounds(batches):
        blocks = [_block(flat, batches, some, h, side, estimate, p_values) for some in alike]
        surveys += [block.survey for block in blocks]
        fits.append(_fit(blocks, batches, side, probability, q_value))
    back = np.concatenate([survey.batches for survey in surveys]).argsort()
    survey, fit = _joined(surveys, back), _joined(fits, back)
    nulls = batches.sizes * survey.null_share
    for stack in batches.stacks():
        if stack.among is not None:
            two_groups.step_up(q_value[None], nulls[stack.batches], stack.among)
            continue
        rows = stack.take(q_value, np.inf)
        two_groups.step_up(rows, nulls[stack.batches])
        if stack.places is not None:
            stack.put(q_value, rows)
    return probability, q_value, survey, fit


def _rounds(batches: Batches) -> Iterator[list[Index]]:
    """The batches to fit together, in blocks of one size.

    The longest come first, while the results have yet to take up their memory.
    """
    by_size = (-batches.sizes).argsort(kind="stable")
    blocks: list[Index] = []
    count = rows = 0
    for alike in np.split(by_size, np.flatnonzero(np.diff(batches.sizes[by_size])) + 1):
        size = batches.sizes[alike[0]]
        most = min(max(PIECE // size, 1), MOST_FITTED)
        for start in range(0, len(alike), most):
            blocks.append(some := alike[start : start + most])
            count, rows = count + len(some), rows + size * len(some)
            if count >= MOST_FITTED or rows >= PIECE:
                yield blocks
                blocks, count, rows = [], 0, 0
    if blocks:
        yield blocks


def _block(
    flat: Floats,
    batches: Batches,
    some: Index,
    h: Distribution,
    side: int,
    estimate: bool,
    p_values: bool,
) -> _Block:
    size, first = batches.sizes[some[0]], batches.starts[some[0]]
    among = None if batches.members is None else batches.stack(some).places
    if short := size <= PIECE:
        places = np.arange(first, first + size * len(some)) if among is None else among
        places = places.reshape(-1, size)
        places = np.take_along_axis(places, flat[places].argsort(), axis=1)
        x = flat[places]
    else:
        x = flat[None, first : first + size].copy() if among is None else flat[among]
        x.sort()
    if estimate and (problem := why_no_estimate(x)):
        batch = some.item(problem[0])
        name = batch if batches.groups is None else batches.groups.item(batch)
        raise ValueError(problem[1] if batches.single else f"Batch {name!r}: {problem[1]}")
    scale = scale_of(x, h, estimate=estimate, p_values=p_values)
    whole = [(slice(0, size), *scale.bounds(x))] if short else []

    def scored() -> Iterable[tuple[slice, Floats, Floats]]:
        return whole or ((part, *scale.bounds(x[:, part])) for part in slices(size))

    def rescored() -> Iterator[tuple[Narrow, Floats, Floats, Floats]]:
        row, start = (flat[first : first + size], first) if among is None else (flat, 0)
        for columns, at in descending(row[None], None if among is None else among[0]):
            for part in slices(at.size):
                yield start + columns[:, part], at[:, part], *scale.bounds(at[:, part])

    # One array holds each value's tail area, and then its place in the null.
    share, counts, tails = np.empty(x.shape), [], []
    for part, low, high in scored():
        share[:, part] = null_areas(low, high, side)
        tails.append(two_groups.tail_counts(low, high))
    truncated = truncation(share)
    for part, low, high in scored():
        share[:, part] = spread_ties(x, part, low, high, scale, p_values=p_values and side < 0)
        counts.append(two_groups.bin_counts(share[:, part]))
    pieces = [(places, x, low, high)] if short else rescored()
    null_share = two_groups.null_share(share, side)
    figures = scale.centre, scale.spread, scale.step, scale.digits
    survey = Survey(some, np.sum(tails, axis=0), null_share, *figures)
    return _Block(survey, scale, np.sum(counts, axis=0), truncated, pieces)


def _fit(blocks: list[_Block], batches: Batches, side: int, probability: Floats, p: Floats) -> Fit:
    """Fit the blocks' batches, and fill in their rows' probabilities and p-values."""
    counts = np.concatenate([block.counts for block in blocks])
    log_ratio, evidence, extremity = two_groups.fit(counts, side)
    stop = 0
    for survey, scale, _, _, pieces in blocks:
        own = slice(stop, stop := stop + len(survey.batches))
        for places, x, low, high in pieces:
            z = low if low is high else scale.score(x)
            probability.ravel()[places] = two_groups.probability(evidence[own], z)
            bounds = scale.studentised(low), scale.studentised(high)
            p.ravel()[places] = two_groups.p_values(extremity[own], *bounds, side)
    truncated = np.hstack([block.truncation for block in blocks])
    tests = judge_null(counts, log_ratio, truncated, blocks[0].scale, side, len(batches))
    return Fit(log_ratio, evidence, *tests)


def _joined[Record: (Survey, Fit)](parts: Sequence[Record], order: Index) -> Record:
    return type(parts[0])(*(np.concatenate(column)[order] for column in zip(*parts, strict=True)))

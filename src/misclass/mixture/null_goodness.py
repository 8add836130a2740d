"""Tests of a null against the data when g is unknown, each with the cause that it points to."""

from typing import Any

import numpy as np
from scipy.special import bdtrc, kolmogorov, ndtr

from misclass.checks import Floats
from misclass.mixture.goodness import MAX_DISTANCE, MIN_P_VALUE, excuse
from misclass.mixture.null_scores import Scale, for_p_values
from misclass.mixture.two_groups import EDGES, NODES, NULL_MASS, penalised_fit

# The fit is tested out to this score, the null's outer tenth. Beyond it, g may have any shape.
CENTRE = 1.31


def judge_null(
    counts: Floats,
    log_ratio: Floats,
    truncated: Floats,
    scale: Scale,
    side: int,
    batches: int,
) -> tuple[Floats, Floats, Any]:
    """The distance, p-value and message of the first of three tests to fail, or of the last.

    `truncated` is the first, from `truncation`.

    Any data fit θ = 1. What can be tested is that g adds nothing but a smooth slope to the null's
    centre, or, if g lies on one side, to the other side. The input has `batches` batches in all.
    """
    tests = [tuple(truncated), _hump(counts, side), _centre_gap(counts, log_ratio, side)]
    distances, p_values, details = map(np.array, zip(*tests, strict=True))
    failed = fails(distances, p_values, batches)
    kinds = np.select([*failed, *fails(distances, p_values)], [0, 1, 2] * 2, 2)
    chosen = kinds, np.arange(len(counts))
    distance, p_value = distances[chosen], p_values[chosen]
    figures = [
        f"distance {gap:.3f}, " + ("p < 1e-10" if p < 1e-10 else f"p = {p:.2g}")
        for gap, p in zip(distance.tolist(), p_value.tolist(), strict=True)
    ]
    messages = [
        f"No clear misfit with the null: {text}.{excuse(gap, p, batches)}"
        for text, gap, p in zip(figures, distance.tolist(), p_value.tolist(), strict=True)
    ]
    for row in np.flatnonzero(failed.any(axis=0)):
        cause = _cause(kinds[row], details[chosen][row], counts[row], scale, side)
        messages[row] = cause.format(figures[row])
    return distance, p_value, np.array(messages)


def fails(distance: Any, p_value: Any, batches: int = 1) -> Any:
    """Whether misfit is large enough to matter, and too large to be chance in so many batches."""
    return (distance > MAX_DISTANCE) & (p_value * batches < MIN_P_VALUE)


def null_areas(low: Floats, high: Floats, side: int) -> Floats:
    """The largest ordinary p-value that each value may stand for."""
    if side:
        return np.asarray(ndtr(-low if side > 0 else high))
    return np.asarray(2 * ndtr(-np.abs(np.clip(0, low, high))))


def truncation(areas: Floats) -> Floats:
    """Whether p-values stop short of 1, given how many lie in the upper half of their range."""
    largest = areas.max(axis=1)
    near = np.maximum((areas >= largest[:, None] / 2).sum(axis=1) - 1, 0)
    # This takes their density as flat. The factor allows for its falling, as g's does.
    p = 10 * (largest / (2 - largest)) ** near
    # With none above a half, their number may show that not even a fifth of them are null.
    by_number = np.where(largest < 0.5, (0.8 + 0.2 * largest) ** areas.shape[1], 1)
    p = np.minimum(p, by_number)
    return np.array([1 - largest, p, largest])


def _hump(counts: Floats, side: int) -> tuple[Floats, Floats, Floats]:
    """Whether the tenth of the null farthest from g is more crowded than the rest of its half."""
    away = -side * NODES
    outer, half = away > CENTRE, away > 0
    if not side:
        return np.zeros(len(counts)), np.ones(len(counts)), np.zeros(len(counts))
    found, among = (np.rint(counts @ part).astype(np.intp) for part in (outer, half))
    chance, n = (NULL_MASS @ outer) / (NULL_MASS @ half), counts.sum(axis=1)
    excess = (found - chance * among) / (1 - chance) / n
    return excess, bdtrc(found - 1, among, chance), found / n


def _centre_gap(counts: Floats, log_ratio: Floats, side: int) -> tuple[Floats, Floats, Floats]:
    """Kolmogorov's test of the fitted mixture, away from the tails where g lies."""
    n = counts.sum(axis=1, keepdims=True)
    tested = np.r_[(side * EDGES if side else np.abs(EDGES)) < CENTRE, False]

    def widest(rows: Any, ratio: Floats) -> Floats:
        gaps = (counts[rows] / n[rows] - ratio * NULL_MASS).cumsum(axis=1)
        return np.asarray(np.abs(gaps[:, tested]).max(axis=1))

    distance = widest(slice(None), np.exp(log_ratio))
    # The rule's fit leans towards the null. That is no fault of the data, so they get a free one.
    poor = np.flatnonzero(kolmogorov(distance * np.sqrt(n[:, 0])) < MIN_P_VALUE)
    if len(poor):
        free = penalised_fit(counts[poor], side, np.ones((len(poor), 1)))[0]
        distance[poor] = np.minimum(distance[poor], widest(poor, free))
    return distance, kolmogorov(distance * np.sqrt(n[:, 0])), distance


def _cause(kind: int, detail: float, counts: Floats, scale: Scale, side: int) -> str:
    """What a failed test says of the data, with a place for its figures."""
    p_values = for_p_values(scale.h)
    if kind == 0 and p_values:
        return (
            f"The p-values look truncated: none is above {detail:.3g} ({{}}). Either the rows were "
            "filtered, or next to none is null. Give every test, significant or not."
        )
    if kind == 0:
        return (
            f"The values look truncated, or far from the null: none has a p-value above "
            f"{detail:.3g} ({{}}). Check the null's centre and units, and give every test, "
            "significant or not."
        )
    if kind == 1 and p_values and side < 0:
        return (
            f"The p-values have a hump near 1: {detail:.1%} are above 0.9, too many for the number "
            "from 0.5 to 0.9 ({}). The tests may be conservative, already adjusted for "
            "multiplicity, or one-sided with effects on the other side."
        )
    if kind == 1:
        return (
            f"The values have a hump in the null's {'lower' if side > 0 else 'upper'} tail, where "
            f"g was not sought: {detail:.1%} are in its outer tenth ({{}}). The null may be wrong, "
            "or g may lie on both sides."
        )
    if p_values:
        return (
            "The p-values are not flat away from 0, as a null's would be ({}). The tests may be "
            "conservative or already adjusted for multiplicity, or some rows may be missing."
        )
    middle = np.abs(NODES) < 0.7
    found, expected = counts @ middle / counts.sum(), NULL_MASS @ middle
    above = counts @ (1 + np.sign(NODES.round(1))) / 2 / counts.sum()
    crowding = f"{found:.1%} are in its middle {expected:.1%}, and {above:.1%} above its median"
    if scale.estimated:
        return f"No normal null fits the centre of the values: for the nearest, {crowding} ({{}})."
    fault = "too wide" if found - expected > abs(above - 0.5) else "off centre or misshapen"
    return (
        f"The null is {fault} for these values: {crowding} ({{}}). For z-values, the 'empirical' "
        "null estimates its mean and spread."
    )

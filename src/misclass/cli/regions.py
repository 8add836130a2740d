"""Which of the column's values go to g, in its own units."""

import math

import numpy as np

from misclass.checks import Floats, Mask
from misclass.cli.method import Method, Outcome
from misclass.mixture.batches import Batches
from misclass.mixture.numerics.logits import expit, logit
from misclass.mixture.pieces import descending
lazy from misclass.mixture.distributions import log_ratio

Regions = list[tuple[float, float]]
# A model's log ratio is searched for crossings at about this many of the column's values.
PROBES = 4000


def regions_of(values: Floats, outcome: Outcome, method: Method) -> list[Regions]:
    """For each batch, the intervals of values that go to g, in increasing order."""
    result, args = outcome.result, method.args
    groups = result.groups
    if method.has_no_cut:
        return _of_rows(values, result._batches, result.labels)
    if method.calibration:
        return [result.regions] if groups is None else list(result.regions)
    if method.null is not None:
        lows, highs = (np.atleast_1d(cuts).tolist() for cuts in result.cuts)
        tails = (
            [(-math.inf, low), (high, math.inf)] for low, high in zip(lows, highs, strict=True)
        )
        return [[(low, high) for low, high in both if low < high] for both in tails]
    if args.family:
        cuts = [result.cuts] if groups is None else result.cuts
        return [
            _alternate(own, top > -math.inf and top == [*own, math.inf][0])
            for own, top in zip(cuts, np.atleast_1d(result.cut), strict=True)
        ]
    cut = np.atleast_1d(result.cut)
    if method.model:
        return _of_model(values, cut, method)
    with np.errstate(over="ignore"):
        if args.scale == "ratio":
            cut = np.where(np.isinf(cut), cut, np.exp(cut))
        if args.scale == "probability":
            cut = np.where(np.isinf(cut), cut, expit(cut + logit(args.train_prior)))
    return [[(low, math.inf)] if low < math.inf else [] for low in cut.tolist()]


def describe(regions: Regions, closed: bool) -> str:
    """Such as "below -2.5 or above 2.6". It is empty if they are none, all or too many to list."""
    at = "at or " * closed
    if len(regions) > 3 or regions == [(-math.inf, math.inf)]:
        return ""
    return " or ".join(
        f"{at}above {_digits(low)}"
        if high == math.inf
        else f"{at}below {_digits(high)}"
        if low == -math.inf
        else f"of {_digits(low)}"
        if low == high
        else f"between {_digits(low)} and {_digits(high)}"
        for low, high in regions
    )


def _digits(value: float) -> str:
    """Four digits, and more for a large number or for a probability close to 1."""
    if 0.99 < value < 1:
        return f"{value:.{2 - math.floor(math.log10(1 - value))}f}"
    return f"{value:.2f}" if 100 <= abs(value) < 1e15 else f"{value:.4g}"


def _alternate(cuts: Floats | tuple[float, ...], starts_in_g: bool) -> Regions:
    edges = [-math.inf, *map(float, cuts), math.inf][0 if starts_in_g else 1 :]
    return list(zip(edges[::2], edges[1::2], strict=False))


def _of_rows(values: Floats, batches: Batches, labels: Mask) -> list[Regions]:
    """Where a rule knows no cut in these units, each region ends at a row that is in it."""
    regions = []
    for start, size in zip(batches.starts.tolist(), batches.sizes.tolist(), strict=True):
        among, ends = None if batches.single else batches.order[start : start + size], []
        x, called = values[:0], labels[:0]
        for order, piece in descending(values[None], among):
            x, called = np.append(x[-1:], piece), np.append(called[-1:], labels[order])
            changes = np.flatnonzero(called[1:] != called[:-1])
            ends += x[changes + called[changes + 1]].clip(-1e308, 1e308).tolist()
        regions.append(_alternate(tuple(reversed(ends)), called[-1]))
    return regions


def _of_model(values: Floats, cut: Floats, method: Method) -> list[Regions]:
    """Where the log ratio crosses each batch's cut, within the range of the data."""
    assert method.model
    g, h, discrete = method.model.g, method.model.h, method.model.discrete
    even = np.linspace(values.min(), values.max(), PROBES // 4)
    grid = np.union1d(values[:: 1 + values.size // PROBES], even.round() if discrete else even)
    ratio = log_ratio(g, h, grid)
    grid, ratio = grid[~np.isnan(ratio)], ratio[~np.isnan(ratio)]
    changes = [np.flatnonzero(np.diff(ratio > own)) for own in cut]
    place, level = np.concatenate(changes), np.repeat(cut, list(map(len, changes)))
    low, high, starts_above = grid[place], grid[place + 1], ratio[place] > level
    for _ in range(40 if place.size else 0):
        middle = np.floor((low + high) / 2) if discrete else (low + high) / 2
        same = (log_ratio(g, h, middle) > level) == starts_above
        low, high = np.where(same, middle, low), np.where(same, high, middle)
    found = np.split((low + high) / 2, np.cumsum(list(map(len, changes)))[:-1])
    return list(map(_alternate, found, ratio[0] > cut, strict=True))

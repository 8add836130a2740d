"""Values as normal scores under a null, which may be discrete, rounded or estimated.

Everything here takes a row for each batch.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from misclass.checks import Floats, Index, Mask
from misclass.mixture.distributions import Distribution, is_discrete, parameters
from misclass.mixture.pieces import slices

# Beyond this many values, a slow cdf is evaluated at every so many and interpolated, except
# across a gap in the scores. That leaves an error of about 1e-5 in a score.
MOST_EXACT, THINNING, WIDEST_GAP = 20_000, 128, 0.01
# Rounding finer than this is taken as exact.
MOST_DECIMALS, MOST_DIGITS = 10, 3
# The fewest values from which a null is estimated.
FEWEST = 100
# The margin on that estimate's standard error, which is a limit for large batches.
CAUTION = 1.2
# Real effects often widen the centre of the data by this much.
WIDER = 1.1


@dataclass(frozen=True, eq=False)
class Scale:
    """The map from each batch's values to normal scores.

    Attributes
    ----------
    h
        The null of (x - `centre`) / `spread`.
    centre, spread
        Columns, which are 0 and 1 unless the null was estimated.
    step
        A column: the unit to which the batch was rounded, or 0.
    digits
        A column: the significant digits to which the batch was rounded, or 0.
    estimated_from
        A column: the batch's size if the null was estimated from it, and else 0.
    """

    h: Distribution
    centre: Floats
    spread: Floats
    step: Floats
    digits: Index
    estimated_from: Index

    @property
    def estimated(self) -> bool:
        """Whether the null was estimated."""
        return bool(self.estimated_from.any())

    def cumulative(self, x: Floats) -> Floats:
        """The normal score of the null's cdf."""
        standard = (x - self.centre) / self.spread
        return normal_scores(self.h, standard.ravel()).reshape(standard.shape)

    def score(self, x: Floats) -> Floats:
        """One score for each value: the middle of an atom, and of what rounds to a bound."""
        if is_discrete(self.h):
            low, high = self.bounds(np.rint(x))
            return np.asarray(ndtri((ndtr(low) + ndtr(high)) / 2))
        least, most = self.h.support()
        return self.cumulative(np.clip(x, least + self.step / 4, most - self.step / 4))

    def bounds(self, x: Floats) -> tuple[Floats, Floats]:
        """The least and the greatest score that each value may stand for."""
        if is_discrete(self.h):
            return self.cumulative(x - 1), self.cumulative(x)
        if not (self.step.any() or self.digits.any()):
            z = self.cumulative(x)
            return z, z
        below = above = self.step
        if self.digits.any():
            # At a power of ten, the unit differs on the two sides.
            units = (_unit(x, self.digits, nudge * np.sign(x)) for nudge in (-1, 1))
            below, above = (np.maximum(unit * (self.digits > 0), self.step) for unit in units)
        return self.cumulative(x - below / 2), self.cumulative(x + above / 2)

    def quantile(self, z: Floats) -> Floats:
        """The value at each score."""
        x = np.where(z > 0, self.h.isf(ndtr(-z)), self.h.ppf(ndtr(z)))
        return np.asarray(self.centre + self.spread * x)

    def error(self, z: Floats) -> Floats:
        """The standard error that estimating the null puts on a score."""
        n = np.maximum(self.estimated_from, 1)
        focus = _focus(n)
        of_mean = (1 + focus) ** 3 / (1 + 2 * focus) ** 1.5 / n
        of_log_spread = of_mean * (3 * focus**2 + 4 * focus + 2) / (4 + 8 * focus)
        return np.asarray(np.sqrt(of_mean + of_log_spread * z**2) * self.estimated)

    def studentised(self, z: Floats) -> Floats:
        """Scores shrunk for that error, so that they are N(0, 1) again, as z is to Student's t."""
        if not self.estimated:
            return z
        z = np.clip(z, -1e100, 1e100)
        return np.asarray(z / np.hypot(1, CAUTION * self.error(z)))


def scale_of(x: Floats, h: Distribution, *, estimate: bool, p_values: bool) -> Scale:
    """The scale of sorted batches. To `estimate` it, `h` must be the standard normal.

    `p_values` is `for_p_values(h)`, which is slow to ask again for each size of batch.
    """
    ones = np.ones((len(x), 1))
    step = rounding_step(x)
    digits = significant_digits(x, step)
    if p_values:
        # Nobody rounds p-values to whole numbers: these are all 0 or 1.
        step[step == 1] = 0.01
    if p_values and x.shape[1] >= 10:
        # Ten values at one unit and none at 0 are not rounded, but (k+1)/(B+1) from permutations.
        exact = np.isclose(x[:, [0, 9]], step, rtol=0.01, atol=0).all(axis=1)
        step[exact], digits[exact] = 0, 0
    sizes = np.full(ones.shape, x.shape[1] * estimate)
    if not estimate:
        return Scale(h, 0 * ones, ones, step, digits, sizes)
    centre, spread = np.array([central_normal(row) for row in x]).T[..., None]
    return Scale(h, centre, spread, step, digits, sizes)


def for_p_values(h: Distribution) -> bool:
    """Whether h is uniform on [0, 1]."""
    at = np.array([0.01, 0.3, 0.8])
    return bool(not is_discrete(h) and h.support() == (0, 1) and np.allclose(h.cdf(at), at))


def normal_scores(h: Distribution, x: Floats) -> Floats:
    """Φ⁻¹(H(x)) for a vector, accurate in both tails."""
    if h.dist.name == "norm":
        mean, sd = parameters(h).values()
        with np.errstate(over="ignore"):
            return np.asarray((x - mean) / sd)
    if h.dist.name == "uniform":
        least, width = parameters(h).values()
        return np.asarray(ndtri(((x - least) / width).clip(0, 1)))
    if len(x) <= MOST_EXACT:
        return _exact_scores(h, x)
    knots = np.unique(x)
    if len(knots) <= MOST_EXACT or is_discrete(h):
        return _exact_scores(h, knots)[knots.searchsorted(x)]
    knots = np.r_[knots[:-1:THINNING], knots[-1]]
    scores = _exact_scores(h, knots)
    with np.errstate(invalid="ignore"):
        z: Floats = np.interp(x, knots, scores)
        wide = np.r_[~(np.diff(scores) < WIDEST_GAP), True]
    redo = wide[knots.searchsorted(x, "right") - 1]
    z[redo] = _exact_scores(h, x[redo])
    return z


def _exact_scores(h: Distribution, x: Floats) -> Floats:
    upper = x >= h.median()
    z = np.empty(x.shape)
    with np.errstate(over="ignore", divide="ignore"):
        z[upper], z[~upper] = -ndtri(h.sf(x[upper])), ndtri(h.cdf(x[~upper]))
    return z


def rounding_step(x: Floats) -> Floats:
    """The unit to which each sorted batch was rounded, or 0, as a column.

    It is a power of ten that divides every value, or else the least gap among tied values that
    divides every other gap. A p-value printed as 0.00 is no evidence beyond p < 0.005.
    """
    step, probes = np.zeros(len(x)), _bounded(x[:, :: 1 + x.shape[1] // 16])
    powers = 10.0 ** np.arange(MOST_DECIMALS + 1)[:, None, None]
    likely = (np.rint(probes * powers) / powers == probes).all(axis=2)
    for decimals in np.flatnonzero(likely.any(axis=1)).tolist():
        rows = np.flatnonzero((step == 0) & likely[decimals])
        step[_throughout(x, rows, partial(_has_decimals, decimals))] = 10.0**-decimals

    def gaps(rows: Index | slice) -> Iterator[Floats]:
        for part in slices(x.shape[1] - 1):
            yield np.diff(_bounded(x[rows, part.start : part.stop + 1]))

    rises = sum(((some > 0).sum(axis=1) for some in gaps(slice(None))), np.zeros(len(x)))
    # A few values lie on some lattice by chance.
    if (rows := np.flatnonzero((rises < x.shape[1] - 1) & (rises > 5))).size:
        least = np.min([g.min(axis=1, where=g > 0, initial=np.inf) for g in gaps(rows)], axis=0)
        with np.errstate(over="ignore", invalid="ignore"):
            multiples = (some / least[:, None] for some in gaps(rows))
            regular = np.all([(np.abs(m - np.rint(m)) < 0.01).all(axis=1) for m in multiples], 0)
        step[rows] = np.maximum(step[rows], regular * least)
    return step[:, None]


def significant_digits(x: Floats, step: Floats) -> Index:
    """The digits to which each sorted batch was rounded, if that is coarser than `step`, or 0."""
    found, tried = np.zeros(len(x), dtype=np.intp), np.arange(1, MOST_DIGITS + 1)[:, None, None]
    likely = np.asarray(_has_digits(tried, x[:, :: 1 + x.shape[1] // 16]).all(axis=2))
    if likely.any():
        likely &= (_unit(x[:, [0, -1]], tried, -1) > 2 * step).any(axis=2)
        for digits, own in enumerate(likely, 1):
            rows = np.flatnonzero((found == 0) & own)
            found[_throughout(x, rows, partial(_has_digits, digits))] = digits
    return found[:, None]


def _throughout(x: Floats, rows: Index, test: Callable[[Floats], Mask]) -> Index:
    """Those of `rows` in which every value passes."""
    for part in slices(x.shape[1]):
        if rows.size:
            rows = rows[test(x[rows, part]).all(axis=1)]
    return rows


def _bounded(x: Floats) -> Floats:
    return x.clip(-1e15, 1e15)


def _has_decimals(decimals: int, x: Floats) -> Mask:
    x = _bounded(x)
    return np.asarray(x.round(decimals) == x)


def _has_digits(digits: Any, x: Floats) -> Mask:
    units = np.where(np.isinf(x), 0, x) / _unit(x, digits, 1)
    whole = np.rint(units)
    return np.asarray(np.abs(units - whole) <= 2e-7 * np.abs(whole))


def _unit(x: Floats, digits: Any, nudge: Any) -> Floats:
    """The last significant digit's unit, just above |x| if `nudge` is 1 or just below if -1."""
    exponent = np.floor(np.log10(np.clip(np.abs(x), 1e-300, 1e300)) + 1e-6 * nudge)
    return np.asarray(10.0 ** (exponent + 1 - digits))


def spread_ties(
    x: Floats, part: slice, low: Floats, high: Floats, scale: Scale, *, p_values: bool
) -> Floats:
    """The null's cdf at some columns of sorted batches, with ties spread over what they stand for.

    `low` and `high` are those columns' bounds. Only a single batch may come in several parts.

    This does the work of randomised p-values, with no randomness. Tied `p_values` that were not
    rounded come from a discrete test, and stand for all down to the next smaller one. Values of 1
    beyond a null's share of them say nothing, and are spread over all of [0, 1], unless they are
    most of the batch, as in p-values that were already adjusted.
    """
    top = ndtr(high)
    bottom = top if low is high else ndtr(low)
    n, values = x.shape[1], x[:, part]
    starts = np.ones(values.shape, bool)
    np.not_equal(values[:, 1:], values[:, :-1], out=starts[:, 1:])
    # The first and last runs of ties may reach beyond the part.
    earlier = part.start - int(x[0].searchsorted(values[0, 0]))
    later = int(x[0].searchsorted(values[0, -1], "right")) - part.stop
    if starts.all() and not (earlier or later):
        return np.asarray((bottom + top) / 2)
    rank, count = _runs(starts, earlier, later)
    if not p_values:
        return np.asarray(bottom + (top - bottom) * (rank + 0.5) / count)
    first = part.start - earlier
    under = ndtr(scale.bounds(x[:, first - 1 : first])[1]) if first else np.zeros(len(x))
    run = np.maximum(np.arange(values.shape[1]) - rank, 0)
    before = np.take_along_axis(np.c_[under, top], run, axis=1)
    bottom = np.where((count > 1) & (bottom == top), before, bottom)
    kept = np.where(values == 1, np.clip(np.ceil(n * (1 - before)), 1, count), count)
    kept = np.where(count - kept > n / 2, count, kept)
    bottom = np.where(values == 1, np.where(count > 1, before, bottom), bottom)
    spare = (rank - kept + 0.5) / np.maximum(count - kept, 1)
    even = bottom + (top - bottom) * (rank + 0.5) / kept
    return np.asarray(np.where(rank < kept, even, spare))


def _runs(starts: Mask, earlier: int, later: int) -> tuple[Index, Index]:
    """Each value's place in its run of ties, and that run's length, with the ties beyond."""
    first = np.flatnonzero(starts)
    within = np.diff(first, append=starts.size)
    first[0] -= earlier
    lengths = np.diff(first, append=starts.size + later)
    rank = np.arange(starts.size) - first.repeat(within)
    return rank.reshape(starts.shape), lengths.repeat(within).reshape(starts.shape)


def why_no_estimate(x: Floats) -> tuple[int, str] | None:
    """The first sorted batch from which no null can be estimated, and the reason."""
    n = x.shape[1]
    if n < FEWEST:
        return 0, f"an empirical null needs at least {FEWEST} values, not {n}"
    low, high = x[:, n // 4], x[:, 3 * n // 4]
    if (usable := (low < high) & np.isfinite(low) & np.isfinite(high)).all():
        return None
    reason = "no null can be estimated, since the middle half is all one value, or is not finite"
    return int(usable.argmin()), reason


def central_normal(x: Floats) -> tuple[float, float]:
    """The mean and standard deviation of the normal that fits the centre of one sorted batch.

    A normal density times a normal kernel is normal, so the kernel-weighted mean and variance
    give both parameters in closed form. The kernel is then moved to the fit (Windham, 1995).
    Unlike a hard window it has no edge for rounded values to fall on.
    """
    low, centre, high = x[np.arange(1, 4) * len(x) // 4]
    kept = _without_spike(_within(x, centre, 50 * (high - low)))
    # The quartiles can straddle two modes, and lead to one normal over both. The shortest half
    # lies within the larger mode, and a start that is narrower still keeps the fit there.
    half = len(kept) // 2
    widths = kept[half:] - kept[: len(kept) - half]
    if (shortest := widths.min()) > 0:
        low = kept[widths.argmin()]
        centre, high = low + shortest / 2, low + shortest
    del widths
    unit = (high - low) / 1.349
    z, mass, step = _condensed(_within(kept, centre, 8 * unit), centre, unit)
    # A kernel narrower than the step between rounded values would close in on one of them.
    sharpest = 1 / max(step, 0.01) ** 2
    mean, variance = 0.0, 0.4
    for _ in range(50):
        kernel = min(_focus(len(x)) / variance, sharpest)
        weight = mass * np.exp(-kernel * (z - mean) ** 2 / 2)
        shift = weight @ (z - mean) / weight.sum()
        scatter = weight @ (z - mean - shift) ** 2 / weight.sum()
        # A centre that is flat, or one spike, must not send the fit to either extreme.
        fitted = 1 / np.clip(1 / max(scatter, 1e-9) - kernel, 1 / 4, 16)
        move = np.clip(shift * (1 + kernel * fitted), -0.5, 0.5), (fitted - variance) / 2
        mean, variance = mean + move[0], variance + move[1]
        if max(map(abs, move)) < 1e-7:
            break
    return centre + unit * mean, unit * np.sqrt(variance)


def _within(x: Floats, centre: float, reach: float) -> Floats:
    """The sorted values that are less than `reach` from `centre`."""
    first = bisect_right(x, -reach, key=lambda value: value - centre)
    return x[first : bisect_left(x, reach, key=lambda value: value - centre)]


def _without_spike(x: Floats) -> Floats:
    """A spike, such as a 0 for each failed test, would shrink the null and cause false calls."""
    # Only runs of over six can be spikes, and most batches have none.
    if not (x[6:] == x[:-6]).any():
        return x
    tied = np.r_[False, x[1:] == x[:-1], False]
    first, last = np.flatnonzero(tied[1:] != tied[:-1]).reshape(-1, 2).T
    counts = np.append(last - first + 1, 1)
    top, second = counts.argmax(), np.partition(counts, -2)[-2]
    if counts[top] <= 3 * second + 3:
        return x
    return np.delete(x, slice(first[top] + second, last[top] + 1))


def _condensed(x: Floats, centre: float, unit: float) -> tuple[Floats, Floats, float]:
    """Sorted values in these units as points with masses, and the least step between two.

    The points are the distinct values, or the means in narrow bins if those are too many.
    """
    new = np.r_[True, x[1:] != x[:-1]]
    if np.count_nonzero(new) <= MOST_EXACT:
        first = np.flatnonzero(new)
        z, mass = (x[first] - centre) / unit, np.diff(first, append=len(x)).astype(float)
        return z, mass, np.diff(z).min() if len(z) > 1 else 1.0
    sums, mass = np.zeros((2, 16 * 256 + 1))
    for part in slices(len(x)):
        z = (x[part] - centre) / unit
        bins = ((z + 8) * 256).astype(np.intp)
        sums += np.bincount(bins, z, len(sums))
        mass += np.bincount(bins, minlength=len(sums))
    return sums / np.maximum(mass, 1), mass, 0.0


def excess_spread(x: Floats, h: Distribution) -> float | None:
    """How many times as wide as a normal null the centre of the values is, if clearly wider."""
    if h.dist.name != "norm" or why_no_estimate(x := np.sort(x)[None]):
        return None
    ratio = central_normal(x[0])[1] / h.std()
    # The estimate's logarithm has a standard error of at most 1.5/√n.
    return float(ratio) if np.log(ratio / WIDER) > 3 / np.sqrt(x.size) else None


def _focus(n: Any) -> Any:
    """γ in the kernel exp(-γz²/2). A narrow one would lock on to a small batch's chance clumps."""
    return 2 * n / (n + 500)

"""From labelled reference scores to log ratios: a smooth curve in the score's rank."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, ndtr, ndtri

from misclass.checks import Floats, Index, Mask, as_floats, as_scores, require

# Scores are held within this, so that no difference between two overflows.
LARGEST = 8e307
# Prior SDs of the curve's bends, from almost none to a step. The evidence weighs them.
ROUGHNESS = np.array([0.1, 0.3, 1.0, 3.0, 10.0, 30.0])
# The curve is made monotone unless that moves it by more than this many standard errors.
REVERSAL = 2.5


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    """The log ratio log g(s)/h(s), estimated from a labelled reference. `calibrate` makes one.

    Attributes
    ----------
    g, h
        Each class's reference scores, sorted.
    classes
        The labels of h and of g.
    knots, curve
        Some of the reference's scores, and the log ratio at each. It is linear between them and
        constant beyond.
    direction
        1 if high scores point to g on the whole, and -1 if low ones do.
    monotone
        False if the reference clearly shows the ratio both rising and falling.
    """

    g: Floats
    h: Floats
    classes: tuple[Any, Any]
    knots: Floats
    curve: Floats
    direction: int
    monotone: bool
    # For g and then h: the rows at each knot, and how far leaving one out would move the curve.
    counts: Floats
    left_out: Floats

    def __repr__(self) -> str:
        trend = "rises" if self.direction > 0 else "falls"
        return (
            f"<Calibration: {len(self.g):,} scores of g ({self.classes[1]!r}) and "
            f"{len(self.h):,} of h ({self.classes[0]!r}); the log ratio "
            f"{trend if self.monotone else 'both rises and falls'} with the score>"
        )

    def log_ratio(self, score: ArrayLike) -> Floats:
        """The calibrated log ratios, which take the fit as exact."""
        values = as_scores(score, "score")
        position = locate(values.reshape(1, -1), self.knots)
        return interpolate(self.curve[None], position).reshape(values.shape)

    def score_at(self, log_ratio: ArrayLike) -> Floats:
        """The score beyond which, in the `direction`, the log ratio is above each given value.

        It is infinite if that holds for all scores or none, and NaN if no one score divides them.
        """
        cuts = np.clip(as_floats(log_ratio, "log_ratio"), -1e6, 1e6)
        return crossing(self.curve - cuts.reshape(-1, 1), self).reshape(cuts.shape)


def calibrate(scores: ArrayLike, labels: ArrayLike, *, positive: Any = None) -> Calibration:
    """Estimate the log ratio as a smooth function of the score, from labelled reference scores.

    The curve is a penalised logistic regression on the score's rank. It is nearly straight for a
    small reference, and follows any shape that a larger one shows. A wild or infinite score is
    only the first or last in rank, and so counts as one row.

    Parameters
    ----------
    scores
        Of shape (m,), on any scale and in either direction. They must be out of sample: a
        classifier's scores on its own training rows overstate its separation.
    labels
        Two kinds of value. Their balance need not be that of any batch.
    positive
        The label of g. By default it is True or 1, or of two names the one with the higher scores.

    References
    ----------
    Rasmussen and Williams (2006), Gaussian Processes for Machine Learning, section 3.4, for
    Laplace's approximation to the fit and its evidence.

    Examples
    --------
    The log ratio of N(2,1) to N(0,1) is 2s - 2.

    >>> rng = np.random.default_rng(0)
    >>> labels = np.repeat(["sick", "well"], [20_000, 80_000])
    >>> calibration = calibrate(rng.normal(2.0 * (labels == "sick")), labels)
    >>> calibration.classes
    ('well', 'sick')
    >>> calibration.log_ratio([0, 1.5, 2]).round(1).tolist()
    [-2.1, 1.0, 2.0]
    """
    values = as_scores(scores, "scores")
    is_g, classes = _split(values, labels, positive)
    g, h = np.sort(values[is_g]), np.sort(values[~is_g])
    if min(g[0], h[0]) == max(g[-1], h[-1]):
        raise ValueError(f"the reference cannot tell the classes apart: every score is {g[0]:g}")
    bounded = _bound(values)
    samples = np.sort(bounded[is_g]), np.sort(bounded[~is_g])
    knots, rank = _knots(*samples)
    counts = np.vstack([spread(locate(sample[None], knots), len(knots)) for sample in samples])
    curve, covariance = _fit(_basis(knots, rank, min(len(g), len(h))), counts)
    direction = 1 if (counts[0] / len(g) - counts[1] / len(h)) @ rank >= 0 else -1
    left_out = _left_out(curve, covariance, counts)
    steady = direction * _rising(direction * curve, int(np.abs(rank - 0.5).argmin()))
    monotone = bool(((steady - curve) ** 2 <= REVERSAL**2 * covariance.diagonal()).all())
    curve = steady if monotone else curve
    return Calibration(g, h, classes, knots, curve, direction, monotone, counts, left_out)


def locate(scores: Floats, knots: Floats) -> Floats:
    """Each score's position among the knots: 2.5 is halfway from the third to the fourth."""
    held = np.clip(scores, knots[0], knots[-1])
    left = knots[1:-1].searchsorted(held, "right")
    position: Floats = left + (held - knots[left]) / np.diff(knots)[left]
    return position


def spread(position: Floats, knots: int) -> Floats:
    """Each row of positions as counts at the knots, a score being shared by its two neighbours."""
    left, share = _neighbours(position, knots)
    whole, right = (np.bincount(left.ravel(), w, len(left) * knots) for w in (None, share.ravel()))
    return np.asarray(whole - right + np.roll(right, 1), float).reshape(-1, knots)


def interpolate(table: Floats, position: Floats) -> Floats:
    """Each row of a table of values at the knots, read at its row of positions."""
    left, share = _neighbours(position, table.shape[1])
    low = table.take(left)
    return np.asarray(low + share * (table.take(left + 1) - low))


def crossing(table: Floats, calibration: Calibration) -> Floats:
    """`Calibration.score_at` for where each row of a table of values at the knots passes 0."""
    knots, table = calibration.knots[:: calibration.direction], table[:, :: calibration.direction]
    above = table > 0
    below = len(knots) - above.sum(axis=1)
    left: Index = np.clip(below - 1, 0, len(knots) - 2)
    rows = np.arange(len(table))
    start, end, low, high = knots[left], knots[left + 1], table[rows, left], table[rows, left + 1]
    with np.errstate(all="ignore"):
        inner: Floats = start - low / (high - low) * (end - start)
    # Between neighbouring floats, rounding must not carry the crossing on to the next knot.
    inner = np.where(inner == end, np.nextafter(inner, start), inner)
    divided, far = (above[:, 1:] >= above[:, :-1]).all(axis=1), calibration.direction * np.inf
    return np.select([~divided, below == 0, below == len(knots)], [np.nan, -far, far], inner)


def positive_regions(values: Floats, knots: Floats) -> list[tuple[float, float]]:
    """The intervals of scores, as (low, high), in which values at the knots are above 0."""
    above = values > 0
    left = np.flatnonzero(np.diff(above))
    inner = (knots[left] - values[left] / np.diff(values)[left] * np.diff(knots)[left]).tolist()
    ends = [-np.inf] * int(above[0]) + inner + [np.inf] * int(above[-1])
    return list(zip(ends[::2], ends[1::2], strict=True))


def _neighbours(position: Floats, knots: int) -> tuple[Index, Floats]:
    """The knot to the left, as an index into a flat table, and the share of the way to the next."""
    left = np.minimum(position.astype(np.intp), knots - 2)
    return left + knots * np.arange(len(left))[:, None], position - left


def _split(scores: Floats, labels: ArrayLike, positive: Any) -> tuple[Mask, tuple[Any, Any]]:
    """Which rows are g, and the labels of h and g."""
    given = _as_labels(labels)
    if scores.ndim != 1 or given.shape != scores.shape:
        raise ValueError(
            f"scores and labels must share a shape (m,), not {scores.shape}, {given.shape}"
        )
    if positive is None and given.dtype.kind != "U":
        known = (given == 0) | (given == 1)
        require(known, given, "labels", "is neither 1 (g) nor 0 (h): name g's label by positive=")
        positive = 1
    names = np.unique(given).tolist()
    if len(names) == 1:
        raise ValueError(f"the reference needs both classes, but every label is {names[0]!r}")
    if len(names) > 2:
        raise ValueError(f"labels must be of two kinds, not {len(names)}, such as {names[:4]}")
    if positive is None:
        positive = "1" if names == ["0", "1"] else _higher(scores, given, names)
    if positive not in names:
        raise ValueError(f"positive is {positive!r}, but the labels are {names}")
    place = names.index(positive)
    return given == names[place], (names[1 - place], names[place])


def _as_labels(labels: ArrayLike) -> NDArray[Any]:
    """Labels as text or as numbers, with none missing."""
    # Among text, NumPy would spell a NaN as "nan".
    given = np.asanyarray(labels, dtype=object if isinstance(labels, list | tuple) else None)
    given = given[:, 0] if given.shape[1:] == (1,) else given
    if given.dtype == object:
        text = np.array([isinstance(cell, str) for cell in given.flat], dtype=bool)
        if text.any():
            require(text.reshape(given.shape), given, "labels", "is not a name like the others")
            given = given.astype(str)
    if given.dtype.kind in "US":
        given = given.astype(str)
        require(np.ma.filled(given != "", False), given, "labels", "is missing")
        return np.asarray(given)
    numbers = as_floats(given, "labels")
    require(~np.isnan(numbers), numbers, "labels", "is missing")
    return np.asarray(given) if given.dtype.kind in "biu" else np.array(given.tolist())


def _higher(scores: Floats, labels: NDArray[Any], names: list[str]) -> str:
    """The name whose scores are clearly the higher."""
    first = np.sort(scores[labels == names[0]])
    area = _mid_rank(first, scores[labels == names[1]]).mean()
    if abs(area - 0.5) < 0.1:
        raise ValueError(f"neither of {names} has clearly higher scores: name g's by positive=")
    return names[int(area > 0.5)]


def _bound(scores: Floats) -> Floats:
    """The scores with each infinite one moved to just beyond the finite ones."""
    held = np.clip(scores, -LARGEST, LARGEST)
    finite = held[np.isfinite(scores)]
    if finite.size == scores.size:
        return held
    ends = np.array([finite.min(), finite.max()] if finite.size else [-1.0, 1.0])
    low, high = ends + 1e-6 * np.array([-1, 1]) * np.maximum(np.abs(ends), 1e-300)
    return np.asarray(np.clip(scores, low, high))


def _mid_rank(sample: Floats, at: Floats) -> Floats:
    """The share of a sorted sample below each point, ties counting half."""
    return (sample.searchsorted(at, "left") + sample.searchsorted(at, "right")) / (2 * len(sample))


def _knots(g: Floats, h: Floats) -> tuple[Floats, Floats]:
    """Reference scores evenly spaced in normal rank, and their ranks. The classes weigh equally."""
    pooled = np.sort(np.concatenate([g, h]), kind="stable")
    rises = pooled[1:] > pooled[:-1]
    knots = pooled[np.append(True, rises)]
    rank = (_mid_rank(g, knots) + _mid_rank(h, knots)) / 2
    count = 2 * round(8 * max(min(len(g), len(h)), 30) ** 0.2)
    if len(knots) <= count:
        return knots, rank
    levels = ndtr(np.linspace(ndtri(rank[0]), ndtri(rank[-1]), count))
    chosen = np.interp(levels, rank, np.arange(len(knots))).round().astype(np.intp)
    # Where one class ends the other may begin after a gap, which two knots must span.
    ends = knots.searchsorted([g[0], g[-1], h[0], h[-1]])
    chosen = np.unique(np.concatenate([chosen, ends]))
    return knots[chosen], rank[chosen]


def _basis(knots: Floats, rank: Floats, size: int) -> Floats:
    """A constant, the normal rank, the winsorised score, and bends of ever smaller prior SD.

    The score itself shows a gap between the classes, which ranks hide. The bends are cosines
    that fall off as those of a cubic smoothing spline do.
    """
    normal = ndtri(rank)
    low = min(int(rank.searchsorted(0.05)), len(knots) - 2)
    high = max(int(rank.searchsorted(0.95)) - 1, low + 1)
    score = (np.clip(knots, knots[low], knots[high]) - knots[low]) / (knots[high] - knots[low])
    order = np.arange(1, round(4 * max(size, 30) ** 0.2) + 1)
    bends = np.cos(np.pi * order * ndtr(normal / 1.6)[:, None]) / order**2
    return np.column_stack([np.ones(len(knots)), normal, 3 * score - 1.5, bends])


def _fit(basis: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """The log ratio at the knots and its covariance, averaged over `ROUGHNESS` by the evidence."""
    total, balance = counts.sum(axis=0), np.log(counts[0].sum() / counts[1].sum())
    scale = np.tile(ROUGHNESS[:, None], basis.shape[1])
    scale[:, 0], scale[:, 1], scale[:, 2] = 10 + ROUGHNESS, 3, np.hypot(1, ROUGHNESS)
    precision, ridge = scale**-2, scale[:, None] ** -2 * np.eye(basis.shape[1])

    def log_posterior(coefficients: Floats) -> Floats:
        log_odds = coefficients @ basis.T + balance
        fit = log_odds @ counts[0] - np.logaddexp(0, log_odds) @ total
        return np.asarray(fit - (precision * coefficients**2).sum(axis=1) / 2)

    coefficients = np.zeros_like(scale)
    height, stride = log_posterior(coefficients), np.ones(len(scale))
    for _ in range(200):
        p = expit(coefficients @ basis.T + balance)
        information = (basis.T * (total * p * (1 - p))[:, None]) @ basis + ridge
        gradient = (counts[0] - total * p) @ basis - precision * coefficients
        step = np.linalg.solve(information, gradient[..., None])[..., 0]
        if np.vecdot(step, gradient).max() < 1e-5:
            break
        # Newton's step can overshoot when one class is much the smaller.
        trial = coefficients + stride[:, None] * step
        reached = log_posterior(trial)
        better = reached >= height
        coefficients[better], height[better] = trial[better], reached[better]
        stride = np.where(better, np.minimum(2 * stride, 1), stride / 4)
    evidence = height - np.linalg.slogdet(information)[1] / 2 - np.log(scale).sum(axis=1)
    weight = np.exp(evidence - evidence.max())
    weight /= weight.sum()
    curves = coefficients @ basis.T
    apart = curves - weight @ curves
    within = basis @ np.tensordot(weight, np.linalg.inv(information), 1) @ basis.T
    return weight @ curves, within + (apart.T * weight) @ apart


def _left_out(curve: Floats, covariance: Floats, counts: Floats) -> Floats:
    """How the curve's shape would move at each knot without one g there, or one h.

    Its level and steepness are held, since fitting those flatters no estimate of θ.
    """
    p = expit(curve + np.log(counts[0].sum() / counts[1].sum()))
    held = np.stack([np.ones(len(curve)), curve]) * counts.sum(axis=0) * p * (1 - p)
    moved = held @ covariance
    explained = (moved * (np.linalg.pinv(moved @ held.T, 1e-9, hermitian=True) @ moved)).sum(axis=0)
    return np.asarray(np.maximum(covariance.diagonal() - explained, 0) * np.stack([p - 1, p]))


def _rising(curve: Floats, middle: int) -> Floats:
    """The curve made to rise, working outwards from the middle, where it is best known."""
    before = np.minimum.accumulate(curve[middle::-1])[:0:-1]
    return np.concatenate([before, np.maximum.accumulate(curve[middle:])])

"""The likelihood on a window of θ, at a cost per node that does not grow with n.

About a centre θc, an observation's likelihood is proportional to 1 + v·z, where z in [-1, 1] is
the position in the window and v the observation's score, scaled to match. Where |v| < NEAR, the
log of that is a power series in z, and all such observations collapse to their sums of v^j. The
others are kept whole. They are few at any n: Σv² is the window's squared width in standard errors.
"""

from dataclasses import dataclass

import numpy as np

from misclass.mixture.inputs import Floats
from misclass.mixture.posterior.near import Near, gather
from misclass.mixture.posterior.numerics import Index, horner
from misclass.mixture.posterior.tiles import Ratios, power_sums, scores, tiles

NEAR = 0.8
# The bound on each truncation error, well inside the band that counts as a tie.
TOLERANCE = 3e-13


@dataclass(frozen=True)
class Points:
    """Values of θ with a row for each batch, and 1-θ beside them to keep its digits near 1."""

    theta: Floats
    rest: Floats

    @property
    def odds(self) -> Floats:
        """k = (1-θ)/θ."""
        return self.rest / self.theta

    def minus(self, centre: "Points") -> Floats:
        """θ - θc, from whichever end is nearer."""
        return np.where(centre.theta < 0.5, self.theta - centre.theta, centre.rest - self.rest)


@dataclass(frozen=True)
class Series:
    """The far observations' sums of v^j, of shape (order, batches, 1), and their largest |v|."""

    radius: Floats
    sums: Floats
    largest: Floats


@dataclass(frozen=True)
class Likelihood:
    """Each batch's likelihood about its `centre`. With no `series`, every observation is near.

    `places` holds the batch, column and slot of each near observation.
    """

    centre: Points
    near: Near
    series: Series | None = None
    places: tuple[Index, Index, Index] | None = None

    def log(self, nodes: Points) -> Floats:
        """log L(θ) - log L(θc)."""
        total = self.near.log_brackets(self.centre.odds / nodes.odds)
        total += self.near.count[:, None] * np.log(nodes.rest / self.centre.rest)
        if self.series is not None:
            z = -nodes.minus(self.centre) / self.series.radius
            powers = np.arange(1, len(self.series.sums) + 1)[:, None, None]
            total -= z * horner(self.series.sums / powers, z)
        return total

    def converged(self, nodes: Points, weight: Floats) -> bool:
        """Whether the posterior mean of the bound on the series' remainder is within TOLERANCE."""
        if self.series is None:
            return True
        z = np.abs(nodes.minus(self.centre) / self.series.radius)
        order, ratio = len(self.series.sums), self.series.largest * z
        remainder = self.series.sums[-1] * z**order * ratio / ((order + 1) * (1 - ratio))
        return bool(((remainder * weight).sum(axis=1) <= TOLERANCE).all())

    def write_probability(self, y: Floats, nodes: Points, weight: Floats) -> None:
        """Overwrite the ratios `y` with E[Ψ(y, θ) | x], for the posterior `weight` on `nodes`."""
        near = self.near.probability(self.centre.odds / nodes.odds, weight)
        if self.series is None or self.places is None:
            y[:] = near
            return
        _write_far(y, self.centre, self.series, nodes, weight)
        batch, column, slot = self.places
        y[batch, column] = near[batch, slot]


def whole(y: Floats) -> Likelihood:
    """The likelihood of short batches on all of [0, 1]."""
    half = np.full((1, 1), 0.5)
    return Likelihood(Points(half, half), gather(y, half / half, np.full(len(y), y.shape[1])))


def expand(ratios: Ratios, centre: Points, radius: Floats, effort: int = 1) -> Likelihood:
    """The likelihood within `radius` of `centre`, with `effort` times the likely series length."""
    y, odds, scale = ratios.y, centre.odds, radius / centre.theta
    largest = np.maximum(scores(ratios.most, odds), -scores(ratios.least, odds)) * scale
    order = effort * _likely_order(min(float(largest.max()), NEAR))
    sums = np.zeros((order, len(y)))
    found = [np.empty(0, np.intp)]
    for rows, columns in tiles(y.shape):
        v = scores(y[rows, columns], odds[rows])
        v *= scale[rows]
        if largest[rows].max() > NEAR:
            flat = np.flatnonzero(np.abs(v) > NEAR)
            np.put(v, flat, 0)
            batch, column = np.divmod(flat, v.shape[1])
            found.append((batch + rows.start) * y.shape[1] + column + columns.start)
        sums[:, rows] += power_sums(v, order)
    batch, column = np.divmod(np.sort(np.concatenate(found), kind="stable"), y.shape[1])
    count = np.bincount(batch, minlength=len(y))
    slot = np.arange(len(batch)) - (np.cumsum(count) - count)[batch]
    kept = np.zeros((len(y), count.max()))
    kept[batch, slot] = y[batch, column]
    # No |v| exceeds the root of the highest even sum, which is tighter once the near ones are out.
    largest = np.minimum(np.minimum(largest, NEAR), sums[-1, :, None] ** (1 / order))
    series = Series(radius, sums[:, :, None], largest)
    return Likelihood(centre, gather(kept, odds, count), series, (batch, column, slot))


def _likely_order(largest: float) -> int:
    """The terms needed if z were normal with a standard deviation of 1/7, and Σv² were 100."""
    order, remainder = 2, 100 * largest / 7**3
    while remainder / order > TOLERANCE:
        order += 2
        remainder *= order * (largest / 7) ** 2
    return order


def _write_far(y: Floats, centre: Points, series: Series, nodes: Points, weight: Floats) -> None:
    """E[Ψ | x] = Ψc (1 + (1-Ψc) R(v)), where R is a power series in the posterior's moments."""
    scale = series.radius / (centre.theta * centre.rest)
    z = nodes.minus(centre) / series.radius
    # Small probabilities are proportional to the mean of θ, so that the error is relative to it.
    mean = (weight * nodes.theta).sum(axis=1, keepdims=True) / centre.theta
    allowed = TOLERANCE * (1 - series.largest) * np.minimum(mean, 1)
    term, moments, bound = weight * z * scale, [], series.largest
    while True:
        moments.append(term.sum(axis=1, keepdims=True))
        term *= -z
        if not (bound * np.abs(term).sum(axis=1, keepdims=True) > allowed).any():
            break
        bound = bound * series.largest
    coefficients, odds = np.array(moments), centre.odds
    for rows, columns in tiles(y.shape):
        psi = y[rows, columns]
        v = psi + odds[rows]
        psi /= v
        np.subtract(psi, centre.theta[rows], out=v)
        v *= scale[rows]
        factor = horner(coefficients[:, rows], v)
        factor *= np.subtract(1, psi, out=v)
        factor += 1
        psi *= factor

"""The likelihood of θ as a power series, at a cost per node that does not grow with n.

About a centre θc, an observation's likelihood is proportional to 1 + v·z, where z in [-1, 1] is
the position in a window and v the observation's score, scaled to match. Σ log(1 + v·z) needs only
the sums of the powers of v, and converges fast if no |v| is large.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from misclass.checks import Floats, Index, Mask
from misclass.mixture.numerics.logits import Thetas
from misclass.mixture.numerics.polynomials import economise, horner, powers
from misclass.mixture.numerics.score import Ratios, power_sums, scores, tiles

# The series in v·z converges for |v| < 1, and fast enough below this.
LARGEST_SCORE = 0.8
# The bound on each truncation error, well inside the band that counts as a tie.
TOLERANCE = 3e-13
# A small probability's relative error counts this much, and so is at most 3e-9.
RELATIVE = 1e-4
# Batches that need more terms than this are few, and get them in a second pass.
USUAL_ORDER = 22
# The nodes whose powers are tabulated at a time.
NODE_TILE = 4096


@dataclass(frozen=True)
class Series:
    """Sums of v^j, of shape (powers, batches), which stop at each batch's even `order`.

    `largest` is a column of bounds on its observations' |v|.
    """

    centre: Thetas
    radius: Floats
    sums: Floats
    order: Index
    largest: Floats

    def log(self, nodes: Thetas) -> Floats:
        """Its observations' log L(θ) - log L(θc)."""
        z = nodes.minus(self.centre) / self.radius
        total, order = np.empty(z.shape), len(self.sums)
        coefficients = self.sums.T * _log_coefficients(order)
        for rows, columns in tiles(z.shape, NODE_TILE):
            table = powers(z[rows, columns], order)[:, 1:]
            np.vecmat(coefficients[rows], table, out=total[rows, columns])
        return total

    def too_short(self, nodes: Thetas, weight: Floats, partial: bool) -> Mask:
        """The batches where the terms left out could move a probability by more than TOLERANCE.

        If the nodes are a `partial` posterior, an error in their total mass counts in full.
        """
        distance = np.abs(nodes.minus(self.centre))
        z = distance / self.radius
        ratio = self.largest * z
        shape = np.exp(np.log(z) * self.order[:, None]) * ratio / (1 - ratio)
        # A node of little weight may decide a tiny probability, which is a multiple of the odds.
        pull = RELATIVE * self.centre.rest / np.vecdot(weight, nodes.theta)[:, None] / nodes.odds
        shape *= np.maximum(pull, 1 if partial else _leverage(distance, self.centre))
        last = self.sums[self.order - 1, np.arange(len(z))]
        enough: Mask = last * np.vecdot(shape, weight) <= TOLERANCE * (self.order + 1)
        return ~enough

    def lengthen(self, y: Floats, which: Mask) -> Series:
        """Twice as many terms for some batches."""
        rows = slice(None) if which.all() else which
        sums = np.vstack([self.sums, np.zeros_like(self.sums)])
        odds, scale = self.centre.odds[rows], (self.radius / self.centre.theta)[rows]
        sums[:, rows], _ = _small_score_sums(
            y[rows], odds, scale, np.ones(len(odds), bool), len(sums)
        )
        return replace(self, sums=sums, order=np.where(which, len(sums), self.order))

    def write_probability(self, y: Floats, nodes: Thetas, weight: Floats) -> None:
        """Overwrite the ratios with E[Ψ | x] = Ψc (1 + (1-Ψc) R), where R is a polynomial in v."""
        centre, odds = self.centre, self.centre.odds
        scale = self.radius / (centre.theta * centre.rest * self.largest)
        coefficients = self._correction(nodes, weight)[:, :, None]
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

    def _correction(self, nodes: Thetas, weight: Floats) -> Floats:
        """R = E[(θ-θc) / (θc(1-θc)(1 + v·z))], in powers of v/largest."""
        centre, largest = self.centre, self.largest[:, 0]
        distance = nodes.minus(centre)
        # Small probabilities are proportional to the mean of θ, so the error is relative to it.
        allowed = TOLERANCE / 2 * np.minimum(np.vecdot(weight, nodes.theta) / centre.theta[:, 0], 1)
        term = weight * distance / (centre.theta * centre.rest)
        ratio, small = distance * (-self.largest / self.radius), allowed * (1 - largest) / largest
        degree = len(self.sums) * 5 // 8 * 2 + 1
        while True:
            moments = np.zeros((len(term), degree + 1))
            for rows, columns in tiles(term.shape, NODE_TILE):
                moments[rows] += np.matvec(
                    powers(ratio[rows, columns], degree), term[rows, columns]
                )
            # The last moment is an even one of z, and so bounds all those after it.
            if not (np.abs(moments[:, -1]) > small).any():
                return economise(moments.T, allowed)
            degree = 2 * degree - 1


@cache
def _log_coefficients(order: int) -> Floats:
    """Those of x, x², ... in log(1 + x)."""
    return -((-1.0) ** np.arange(1, order + 1)) / np.arange(1, order + 1)


def expand_series(ratios: Ratios, centre: Thetas, radius: Floats) -> tuple[Series, Index]:
    """The series within `radius` of `centre`, and the flat positions that it leaves out."""
    odds, scale, limit = centre.odds, radius / centre.theta, _limit(ratios.y)
    largest = np.maximum(scores(ratios.most, odds), -scores(ratios.least, odds)) * scale
    leverage = float(_leverage(radius / 2, centre).max())
    order = _likely_order(min(float(largest.max()), limit), leverage, ratios.y.shape[1])
    sums, large = _small_score_sums(ratios.y, odds, scale, largest[:, 0] > limit, order)
    # No |v| exceeds the root of the highest even sum, which is tighter without the large ones.
    largest = np.minimum(largest, sums[-1, :, None] ** (1 / order)).clip(1e-9, limit)
    return Series(centre, radius, sums, np.full(len(radius), order), largest), large


def _limit(y: Floats) -> float:
    """The |v| above which an observation is left out: in a long batch, 1 in 100 at most."""
    return min(LARGEST_SCORE, 80 / float(np.sqrt(y.shape[1])))


def _small_score_sums(
    y: Floats, odds: Floats, scale: Floats, has_large: Mask, order: int
) -> tuple[Floats, Index]:
    sums, found, limit = np.zeros((order, len(y))), [np.empty(0, np.intp)], _limit(y)
    for rows, columns in tiles(y.shape):
        v = scores(y[rows, columns], odds[rows])
        v *= scale[rows]
        if has_large[rows].any():
            flat = np.flatnonzero(np.abs(v) > limit)
            np.put(v, flat, 0)
            batch, column = np.divmod(flat, v.shape[1])
            found.append((batch + rows.start) * y.shape[1] + column + columns.start)
        sums[:, rows] += power_sums(v, order)
    return sums, np.sort(np.concatenate(found), kind="stable") if len(found) > 1 else found[0]


def _likely_order(largest: float, leverage: float, n: int) -> int:
    """The terms needed if z were normal with a standard deviation of 1/8, and Σv² were 64.

    The further `largest` is above the root mean square of v, the fewer come close to it.
    """
    order, remainder = 2, leverage * largest / 8 * min(1, 128 / (n * largest**2 + 1e-300))
    while remainder / order > TOLERANCE and order < USUAL_ORDER:
        order += 2
        remainder *= order * (largest / 8) ** 2
    return order


def _leverage(distance: Floats, centre: Thetas) -> Floats:
    """How much of an error in the log likelihood, that far from the centre, reaches a probability.

    The error counts only as far as Ψ differs from its mean. The floor keeps the posterior's own
    masses right to 1e-10.
    """
    logits = distance / (centre.theta * centre.rest)
    return logits.clip(0.01, 1)

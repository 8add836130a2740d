"""A mixture of t distributions that follows the posterior of two normals with unknown spreads.

Its points are those of `unknown_spreads`: (logit θ, μ_g, μ_h, u_g, u_h).

References
----------
Cappé, Douc, Guillin, Marin and Robert (2008), Statistics and Computing 18, 447-459.
"""

from dataclasses import astuple, dataclass
from functools import cache, cached_property

import numpy as np
from scipy import special

from misclass.checks import Floats, Mask
from misclass.mixture.numerics.logits import normalise
from misclass.mixture.numerics.peaks import Peaks
from misclass.mixture.numerics.two_components import log_add, log_shares

# The t distributions' number and degrees of freedom.
KERNELS, FREEDOM = 20, 5
# The points in a round, and the Kronecker sequence's steps.
ROUND, STEPS = 2048, np.sqrt([2, 3, 5, 7, 11, 13]) % 1


def _to_moments(points: Floats) -> Floats:
    """Logit θ, the mixture's mean and log SD, the log standardised gap, and u_g - u_h.

    Where the components overlap, the data fix the mean and SD far better than the rest, and the
    posterior is a thin curved sheet until they are coordinates. The Jacobian is the gap.
    """
    logit, lower, upper, u_g, u_h = points.T
    (first, second), log_gap = log_shares(logit), np.log(upper - lower)
    within = log_add(first + 2 * u_g, second + 2 * u_h)
    mean = lower + np.exp(second + log_gap)
    log_sd = log_add(within, first + second + 2 * log_gap) / 2
    return np.column_stack([logit, mean, log_sd, log_gap - within / 2, u_g - u_h])


def _from_moments(moments: Floats) -> Floats:
    logit, mean, log_sd, distance, ratio = moments.T
    first, second = log_shares(logit)
    within = log_sd + log_shares(first + second + 2 * distance)[1] / 2
    u_h = within - log_add(first + 2 * ratio, second) / 2
    lower, upper = (np.exp(share + within + distance) for share in (second, first))
    return np.column_stack([logit, mean - lower, mean + upper, u_h + ratio, u_h])


@dataclass(frozen=True)
class Proposal:
    """A mixture of t distributions: those `in_moments` on that scale, and the rest on the points'.

    The rows of each one's basis are its independent steps.
    """

    shares: Floats
    centres: Floats
    bases: Floats
    in_moments: Mask

    def draw(self, copy: int, turn: int) -> tuple[Floats, Floats, Floats]:
        """A round of points, their log density, and each kernel's part in it, as a row for each."""
        ends = np.round(self.shares.cumsum() * ROUND).astype(int)
        sizes = np.diff(ends, prepend=0)
        kernel = np.arange(sizes.size).repeat(sizes)
        # Each kernel goes on through the sequence from where its last round stopped.
        index = np.arange(ROUND) + ((turn + 1) * sizes - ends)[kernel]
        terms = index[:, None] * STEPS + _shifts(copy)[kernel]
        steps = _student(terms - np.floor(terms))
        points = self.centres[kernel] + (steps[:, None] @ self.bases[kernel])[:, 0]
        moved = self.in_moments[kernel]
        points[moved] = _from_moments(points[moved])
        points = points[(points[:, 1] < points[:, 2]) & (np.abs(points[:, 3:]).max(axis=1) < 100)]
        both = np.vstack([points.T, _to_moments(points).T, np.ones(len(points))])
        parts = np.full((sizes.size, len(points)), float(FREEDOM))
        white = np.empty_like(parts)
        for whitening in self._whitening:
            np.matmul(whitening, both, out=white)
            parts += np.square(white, out=white)
        # With five dimensions and five degrees of freedom, a t's density is a fifth power.
        parts *= np.square(np.square(parts, out=white), out=white)
        np.divide((sizes / np.abs(np.linalg.det(self.bases)))[:, None], parts, out=parts)
        parts[self.in_moments] /= points[:, 2] - points[:, 1]
        total = parts.sum(axis=0)
        return points, np.log(total), parts

    @cached_property
    def _whitening(self) -> Floats:
        """Five matrices from a point on both scales, and a 1, to its steps from each centre."""
        inverse, moved = np.linalg.inv(self.bases).mT, self.in_moments[:, None, None]
        blocks = [inverse * ~moved, inverse * moved, -inverse @ self.centres[..., None]]
        return np.concatenate(blocks, axis=2).swapaxes(0, 1).copy()

    def plus(self, other: Proposal, share: float) -> Proposal:
        """With the kernels of `other`, which take this share."""
        mine, theirs = astuple(self)[1:], astuple(other)[1:]
        shares = np.append((1 - share) * self.shares, share * other.shares)
        return Proposal(shares, *map(np.concatenate, zip(mine, theirs, strict=True)))

    def refit(self, points: Floats, masses: Floats) -> Proposal:
        """A step of EM, from each kernel's masses at the points. The heaviest then split."""
        offsets = np.array([points.T, _to_moments(points).T])[self.in_moments.astype(int)]
        offsets -= self.centres[..., None]
        shares = masses.sum(axis=1) + 1e-300
        masses = masses / shares[:, None]
        shifts = np.vecdot(offsets, masses[:, None])
        offsets -= shifts[..., None]
        scatter = 0.85 * (offsets * masses[:, None]) @ offsets.mT
        # A kernel with few effective points keeps much of its former shape.
        trust = (1 / (1 + 10 * np.vecdot(masses, masses)))[:, None, None]
        inverse = np.linalg.inv(self.bases)
        white = trust * inverse.mT @ scatter @ inverse + (1 - trust + 1e-6) * np.eye(5)
        variances, axes = np.linalg.eigh(white)
        bases, centres = np.sqrt(variances)[..., None] * axes.mT @ self.bases, self.centres + shifts
        kept = np.argsort(-shares, kind="stable")[: min(np.sum(shares > 1e-4), KERNELS)]
        split = kept[: min(KERNELS - kept.size, np.sum(shares > 1 / KERNELS))]
        # The halves part along the axis that has grown most.
        apart = 0.6 * bases[split, -1]
        bases[split, -1] *= 0.8
        centres[split] += apart
        shares[split] /= 2
        both = np.append(kept, split)
        centres = np.vstack([centres[kept], centres[split] - 2 * apart])
        # Light kernels get more than their share, since they reach the tails.
        shares = shares[both] + 0.1 / both.size
        return Proposal(shares / shares.sum(), centres, bases[both], self.in_moments[both])


def _student(uniform: Floats) -> Floats:
    """Standard t vectors of five dimensions, from points of the unit cube in six."""
    # Folded, the last coordinate enters periodically, as a Kronecker sequence needs.
    uniform[:, 5] = np.abs(2 * uniform[:, 5] - 1)
    normal = special.ndtri(uniform)
    place = (normal[:, 5:].clip(-6, 6) + 6) * 1000
    return np.asarray(normal[:, :5] * _radii()[place.round().astype(int)])


@cache
def _radii() -> Floats:
    """What multiplies a normal vector to make it a t, at normal scores from -6 to 6."""
    scores = np.linspace(-6, 6, 49)
    logs = np.log(FREEDOM / special.chdtri(FREEDOM, special.ndtr(scores))) / 2
    curve = np.polynomial.Chebyshev.fit(scores, logs, 12)
    return np.asarray(np.exp(curve(np.linspace(-6, 6, 12001))))


@cache
def _shifts(copy: int) -> Floats:
    return np.random.default_rng(copy).random((3 * KERNELS, 6))


def laplace(peaks: Peaks) -> Proposal:
    """Laplace's approximation at each of the heaviest peaks, on both scales."""
    points, bases, heights = peaks
    masses = heights + np.linalg.slogdet(bases)[1] - np.log(points[:, 2] - points[:, 1])
    kept = np.argsort(-masses)[: min(np.sum(masses > masses.max() - 12), 8)]
    points, bases, shares = points[kept], bases[kept], normalise(masses[kept] / 2)[0]
    scale = np.ones(kept.size, dtype=bool)
    other = Proposal(shares, _to_moments(points), moment_bases(points, bases), scale)
    return Proposal(shares, points, bases, ~scale).plus(other, 0.5)


def moment_bases(points: Floats, bases: Floats) -> Floats:
    moved = _to_moments((points[:, None] + bases / 100).reshape(-1, 5)).reshape(bases.shape)
    return (moved - _to_moments(points)[:, None]) * 100


def around(point: Floats, sds: Floats) -> Proposal:
    """Two kernels in moments, a few of these SDs wide, for a ridge that curves from `point`."""
    # The mixture's mean and SD stay put along a ridge.
    scales = np.array([[2, 1, 1, 1.5, 2], [4.5, 1, 1, 2, 4.5]]) * sds
    centres = _to_moments(point).repeat(2, axis=0)
    return Proposal(np.full(2, 0.5), centres, scales[:, None] * np.eye(5), np.ones(2, dtype=bool))


def near_one_component(prior_mean: float, roam: float, single: Floats, size: float) -> Proposal:
    """Wide kernels where the mixture is nearly the normal `single`, which has no peak of its own.

    In three the components overlap, and in two either one is all but empty, and free to roam.
    Its mean then keeps to the prior, whose SD is `roam`.
    """
    (mean, log_sd), reach, error = single, np.log(size), size**-0.5
    sd = np.exp(log_sd)
    centres = [[side * reach, mean, log_sd, 1.5 * abs(side) - 1, 0] for side in (-1, 0, 1)]
    centres += [[-reach, min(prior_mean, mean) - 0.8 * roam, mean, log_sd, log_sd]]
    centres += [[reach, mean, max(prior_mean, mean) + 0.8 * roam, log_sd, log_sd]]
    scales = [[1 + reach / 4, sd * error, error, 0.9, 0.6]] * 3
    scales += [[1.2, 0.6 * roam, sd * error, 0.6, error], [1.2, sd * error, 0.6 * roam, error, 0.6]]
    bases = np.array(scales)[:, None] * np.eye(5)
    return Proposal(np.full(5, 0.2), np.array(centres), bases, np.arange(5) < 3)

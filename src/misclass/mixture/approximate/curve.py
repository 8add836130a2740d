"""The probability curve that the approximate rules share: Ψ(w, θ), and two corrections to it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from misclass.floats import Floats
from misclass.mixture.posterior.numerics import Index, Mask, expit, logit, solve


def log_odds(share: Floats | float) -> Floats:
    """log(share / (1 - share)), infinite at 0 and 1."""
    with np.errstate(divide="ignore"):
        return logit(np.asarray(share))


@dataclass(frozen=True, eq=False)
class Curve:
    """The map w -> p + p(1 - p)(tilt - bend·p) with p = Ψ(w, θ), for each of many batches.

    Ψ' and Ψ'' are p(1 - p) times a constant and a linear function of p, so every expansion of
    Lemma 3's form is such a cubic. In p it stays finite however large the ratio w is.
    """

    theta: Floats
    tilt: Floats
    bend: Floats

    @classmethod
    def plain(cls, theta: Floats) -> Self:
        """Ψ(w, θ) itself."""
        return cls(theta, np.zeros_like(theta), np.zeros_like(theta))

    @classmethod
    def taylor(cls, theta: Floats, first: Floats, second: Floats) -> Self:
        """Ψ + first·Ψ' + second·Ψ'', where a prime is a derivative in θ."""
        spread = theta * (1 - theta)
        bend = 2 * second / spread**2
        return cls(theta, first / spread + bend * theta, bend)

    def __getitem__(self, rows: slice | Index) -> "Curve":
        return Curve(self.theta[rows], self.tilt[rows], self.bend[rows])

    def plain_where(self, rows: Mask) -> "Curve":
        """This curve, without its corrections in the marked batches."""
        return Curve(self.theta, np.where(rows, 0.0, self.tilt), np.where(rows, 0.0, self.bend))

    def increasing(self) -> Mask:
        """Whether the curve rises all the way from 0 to 1, as a probability must."""
        with np.errstate(all="ignore"):
            # The slope is a convex quadratic in p, so its least value is at the clipped vertex.
            vertex = np.where(self.bend > 0, (self.tilt + self.bend) / (3 * self.bend), 0.0)
            p = np.stack([np.zeros_like(vertex), np.clip(vertex, 0, 1), np.ones_like(vertex)])
            return np.asarray((self._slope(p) > 0).all(axis=0))

    def at(self, log_ratio: Floats) -> Floats:
        """The curve's values at log ratios of shape (batches, k)."""
        offset = log_odds(self.theta)[:, None]
        with np.errstate(over="ignore", invalid="ignore"):
            p: Floats = np.subtract(-offset, log_ratio)
            np.exp(p, out=p)
        p += 1
        np.reciprocal(p, out=p)
        if np.isinf(offset).any():
            # inf - inf arises only where θ is 0 or 1 and a known label says otherwise.
            np.copyto(p, log_ratio > 0, where=np.isnan(p))
        return self._corrected(p) if self.tilt.any() or self.bend.any() else p

    def crossing(self, level: float) -> Floats:
        """The log ratio at which an increasing curve passes `level`."""

        def newton(odds: Floats, rows: Index) -> tuple[Floats, Mask]:
            curve, p = self[rows], expit(odds)
            short = level - curve._corrected(p[:, None])[:, 0]
            step = short / (curve._slope(p) * p * expit(-odds))
            return step, abs(step) < 1e-9

        start = np.full_like(self.theta, log_odds(level))
        return solve(newton, start, -64, 64) - log_odds(self.theta)

    def _slope(self, p: Floats) -> Floats:
        """The derivative in p, whose last axis runs over the batches."""
        return 1 + self.tilt - 2 * (self.tilt + self.bend) * p + 3 * self.bend * p**2

    def _corrected(self, p: Floats) -> Floats:
        value: Floats = p * -self.bend[:, None]
        value += self.tilt[:, None]
        value *= p
        value *= 1 - p
        value += p
        return value

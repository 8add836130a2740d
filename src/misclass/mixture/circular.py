"""Angles. SciPy's `vonmises` repeats along the line, so its cdf needs a turn to be fixed.

A turn has length 2π·scale, so that `scale=180/pi` gives degrees.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import stats
from scipy.optimize.elementwise import find_root

from misclass.checks import Floats
from misclass.mixture.distributions import Distribution, is_circular, parameters


@dataclass(frozen=True)
class Turn:
    """The interval on which angles are given. It is `fixed` if the data have no say in it."""

    start: float
    length: float
    fixed: bool

    def holding(self, x: Floats) -> Turn:
        """This turn, or the usual one that holds more of `x`: about 0, or from 0."""
        if self.fixed:
            return self
        starts = self.start, -self.length / 2, 0.0
        held = [np.count_nonzero((x >= start) & (x <= start + self.length)) for start in starts]
        return replace(self, start=starts[int(np.argmax(held))])

    def wrap(self, x: Floats) -> Floats:
        """The same angles, within this turn."""
        inside = (x >= self.start) & (x <= self.start + self.length)
        return np.where(inside, x, self.start + (x - self.start) % self.length)

    def confine(self, distribution: Distribution) -> Distribution:
        """A von Mises law as a distribution on this turn alone. Any other is left as it is."""
        if not is_circular(distribution):
            return distribution
        kappa, loc, scale = parameters(distribution).values()
        return _ONE_TURN(kappa, (loc - self.start) / scale % math.tau, self.start, scale)


def turn_of(g: Distribution, h: Distribution, start: float | None) -> Turn:
    """The turn of a pair with a von Mises law in it: from `start`, or where the other law lies."""
    circular, other = (g, h) if is_circular(g) else (h, g)
    length = math.tau * float(parameters(circular)["scale"])
    if is_circular(other) and not math.isclose(math.tau * parameters(other)["scale"], length):
        raise ValueError("g and h are vonmises with different scales, and so on different circles")
    if start is not None:
        return Turn(start, length, fixed=True)
    low, high = map(float, other.support())
    # Such as uniform(0, 6.28), whose user means the whole circle.
    if math.isclose(high - low, length, rel_tol=0.01):
        return Turn(low, length, fixed=True)
    return Turn(0.0 if low >= 0 and high > length / 2 else -length / 2, length, fixed=False)


class _OneTurn(stats.rv_continuous):  # type: ignore[misc]
    """The von Mises law on [0, 2π], with its mode at `mode`."""

    def _argcheck(self, kappa: Floats, mode: Floats) -> Any:
        return (kappa >= 0) & np.isfinite(mode)

    def _pdf(self, x: Floats, kappa: Floats, mode: Floats) -> Any:
        return stats.vonmises.pdf(x - mode, kappa)

    def _logpdf(self, x: Floats, kappa: Floats, mode: Floats) -> Any:
        return stats.vonmises.logpdf(x - mode, kappa)

    def _cdf(self, x: Floats, kappa: Floats, mode: Floats) -> Any:
        # SciPy's cdf rises by 1 with each turn.
        return np.clip(stats.vonmises.cdf(x - mode, kappa) - stats.vonmises.cdf(-mode, kappa), 0, 1)

    def _ppf(self, q: Floats, kappa: Floats, mode: Floats) -> Any:
        def excess(x: Floats, q: Floats, kappa: Floats, mode: Floats) -> Any:
            return self._cdf(x, kappa, mode) - q

        return find_root(excess, (0.0, math.tau), args=(q, kappa, mode)).x

    def _rvs(self, kappa: Floats, mode: Floats, size: Any = None, random_state: Any = None) -> Any:
        return random_state.vonmises(mode, kappa, size) % math.tau


# Moments from the density: by default SciPy would integrate the quantiles, each of them a root.
_ONE_TURN = _OneTurn(momtype=0, a=0, b=math.tau, name="vonmises_on_one_turn")

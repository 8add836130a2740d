"""Values of θ, and windows of them, that keep their digits near both 0 and 1."""

from dataclasses import dataclass

import numpy as np

from misclass.floats import Floats


@dataclass(frozen=True)
class Points:
    """Values of θ with a row for each batch, and 1-θ beside them."""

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
class Window:
    """Each batch's interval of θ as columns: its distances from 0 and from 1, and its width."""

    below: Floats
    above: Floats
    width: Floats

    @staticmethod
    def unit(batches: int) -> "Window":
        """All of [0, 1]."""
        zero = np.zeros((batches, 1))
        return Window(zero, zero, zero + 1)

    def at(self, x: Floats, rest: Floats) -> Points:
        """The points a share `x` of the way through, where `rest` is 1-x."""
        return Points(self.below + self.width * x, self.above + self.width * rest)

    def ends(self) -> Points:
        """The two ends."""
        return self.at(np.array([0.0, 1.0]), np.array([1.0, 0.0]))

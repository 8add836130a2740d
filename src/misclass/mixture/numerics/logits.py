"""Values of θ, and windows of them, that keep their digits near both 0 and 1.

SciPy's `expit` and `logit` take longer to import than a million rows take to label.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from misclass.checks import Floats


def expit(logit: Floats) -> Floats:
    """θ from its logit, to full relative precision. `expit(-logit)` is 1-θ."""
    theta: Floats = 1 / (1 + np.exp(-logit))
    return theta


def logit(theta: Floats | float) -> Floats:
    """log θ/(1-θ), infinite at 0 and 1."""
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(theta) - np.log1p(-theta))


def span(low: Floats, high: Floats) -> Floats:
    """The distance in θ between two logits, without cancellation."""
    return expit(high) * expit(-low) * -np.expm1(low - high)


def normalise(log_weight: NDArray[Any]) -> tuple[Floats, Floats]:
    """Weights that sum to 1 along the last axis, and the log of their former sum."""
    top = log_weight.max(axis=-1, keepdims=True)
    weight = np.exp(log_weight - top)
    total = weight.sum(axis=-1, keepdims=True)
    return weight / total, (top + np.log(total))[..., 0]


@dataclass(frozen=True)
class Thetas:
    """Values of θ with a row for each batch, and 1-θ beside them."""

    theta: Floats
    rest: Floats

    @staticmethod
    def at(logit: Floats) -> Thetas:
        """From logits within ±700."""
        odds = np.exp(-logit)
        theta = 1 / (1 + odds)
        return Thetas(theta, odds * theta)

    @cached_property
    def odds(self) -> Floats:
        """k = (1-θ)/θ."""
        return self.rest / self.theta

    def minus(self, centre: Thetas) -> Floats:
        """θ - θc, with its digits near either end."""
        return self.theta * centre.rest - self.rest * centre.theta


@dataclass(frozen=True)
class Window:
    """Each batch's interval of θ as columns: its distances from 0 and from 1, and its width."""

    below: Floats
    above: Floats
    width: Floats

    @staticmethod
    def unit(batches: int) -> Window:
        """All of [0, 1]."""
        zero = np.zeros((batches, 1))
        return Window(zero, zero, zero + 1)

    def at(self, x: Floats, rest: Floats) -> Thetas:
        """The points a share `x` of the way through, where `rest` is 1-x."""
        return Thetas(self.below + self.width * x, self.above + self.width * rest)

"""The population θG + (1 - θ)H of Shapiro's section 1, with G and H known."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from misclass.mixture import densities
from misclass.mixture.distributions import Distribution, as_frozen, is_discrete
from misclass.mixture.inputs import Floats
from misclass.mixture.parsing import parse_distribution

Size = int | tuple[int, ...]
Seed = np.random.Generator | np.random.SeedSequence | int | None


@dataclass(frozen=True, eq=False)
class Mixture:
    """Two known distributions, mixed in a proportion θ that each method takes as an argument.

    Parameters
    ----------
    g, h
        Frozen `scipy.stats` distributions, or text such as ``"norm(2, 1)"``. They must differ,
        and be both continuous or both discrete.

    Examples
    --------
    >>> model = Mixture("norm(2, 1)", "norm(0, 1)")
    >>> model.log_ratio([0, 1, 60]).tolist()
    [-2.0, 0.0, 118.0]
    >>> model.sample(0.3, (4, 100), rng=1).shape
    (4, 100)
    """

    g: Distribution
    h: Distribution

    def __post_init__(self) -> None:
        for name in ("g", "h"):
            given = getattr(self, name)
            frozen = parse_distribution(given) if isinstance(given, str) else as_frozen(given, name)
            object.__setattr__(self, name, frozen)
        if is_discrete(self.g) != is_discrete(self.h):
            which = "g" if self.discrete else "h"
            raise ValueError(
                f"g and h must be both continuous or both discrete, but only {which} is discrete"
            )
        # The second look is dearer, and only a pair that passes the first needs it.
        if all(_agree(self.g, self.h, points) for points in (3, 301)):
            raise ValueError("g and h are the same distribution, so no data can tell them apart")

    @property
    def discrete(self) -> bool:
        """Whether g and h are mass functions."""
        return is_discrete(self.g)

    def log_ratio(self, x: ArrayLike) -> Any:
        """log g(x) - log h(x), the log of the paper's Y, in the shape of `x`.

        It is ±inf where only one of g and h allows the value. A value that neither allows, or
        that is not finite, raises a ValueError that names its position.
        """
        values = _numbers(x, "x")
        _refuse("x", values, ~np.isfinite(values), "not a finite number")
        ratio = densities.log_ratio(self.g, self.h, values.ravel()).reshape(values.shape)
        if (undefined := np.isnan(ratio)).any():
            reason = densities.why_undefined(self.g, self.h, values[undefined][0])
            _refuse("x", values, undefined, reason)
        return ratio[()]

    def cdf(self, x: ArrayLike, theta: ArrayLike) -> Any:
        """F(x | θ) = θG(x) + (1 - θ)H(x). The arguments broadcast."""
        values, share = _numbers(x, "x"), _shares(theta)
        return share * self.g.cdf(values) + (1 - share) * self.h.cdf(values)

    def sample(self, theta: ArrayLike, size: Size, *, rng: Seed = None) -> Floats:
        """Independent draws of shape `size`, each from g with probability `theta`.

        `theta` broadcasts to `size`, so a column gives each batch its own.
        """
        return self.sample_labelled(theta, size, rng=rng)[0]

    def sample_labelled(
        self, theta: ArrayLike, size: Size, *, rng: Seed = None
    ) -> tuple[Floats, NDArray[np.bool_]]:
        """The draws of `sample`, and the paper's Z*: True for each that came from g."""
        share, generator = _shares(theta), np.random.default_rng(rng)
        try:
            x = np.empty(size)
        except (TypeError, ValueError):
            raise ValueError(f"size must be a count or a tuple of counts, not {size!r}") from None
        from_g = generator.random(size) < np.broadcast_to(share, x.shape)
        for distribution, chosen in ((self.g, from_g), (self.h, ~from_g)):
            places = np.flatnonzero(chosen)
            x.reshape(-1)[places] = distribution.rvs(size=places.size, random_state=generator)
        return x, from_g


def _agree(g: Distribution, h: Distribution, points: int) -> bool:
    """Whether g and h have one density and cdf at their quantiles, whatever their families."""
    # Uneven levels keep the quantiles off the round numbers where densities jump.
    levels = (np.arange(points) + 0.382) / points
    with np.errstate(all="ignore"):
        x = np.concatenate([g.ppf(levels), h.ppf(levels)])
        if not np.allclose(g.cdf(x), h.cdf(x), rtol=0, atol=1e-12):
            return False
        ratio = densities.log_ratio(g, h, x)
    return not (abs(ratio) > 1e-9).any()


def _numbers(values: ArrayLike, name: str) -> Floats:
    try:
        if np.iscomplexobj(values):
            raise TypeError("it holds complex ones")
        return np.asarray(np.ma.filled(np.ma.asarray(values, dtype=float), np.nan))
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be real numbers: {error}") from None


def _shares(theta: ArrayLike) -> Floats:
    share = _numbers(theta, "theta")
    _refuse("theta", share, ~((share >= 0) & (share <= 1)), "outside [0, 1]")
    return share


def _refuse(name: str, values: Floats, bad: NDArray[np.bool_], reason: str) -> None:
    if bad.any():
        position = str(np.argwhere(bad)[0].tolist()) if bad.ndim else ""
        raise ValueError(f"{name}{position} is {values[bad][0]}, {reason}")

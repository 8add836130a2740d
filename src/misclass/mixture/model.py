"""The population θG + (1 - θ)H of Shapiro's section 1, with G and H known."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from misclass.checks import Floats, as_floats, finite, require, scalar
from misclass.mixture import distributions, limits
from misclass.mixture.distributions import Distribution, as_frozen, is_discrete, parse_distribution
from misclass.mixture.limits import Limits
from misclass.mixture.numerics import mesh, ratio_law
from misclass.mixture.numerics.mesh import lay_out
from misclass.mixture.numerics.ratio_law import enumerate_pair
lazy from misclass.mixture.circular import Turn, turn_of

Size = int | tuple[int, ...]
Seed = np.random.Generator | np.random.SeedSequence | int | None


@dataclass(frozen=True, eq=False)
class Mixture:
    """Two known distributions, mixed in a proportion θ that each method takes as an argument.

    Parameters
    ----------
    g, h
        Frozen `scipy.stats` distributions, newer ones such as ``stats.Normal(mu=2)``, or text such
        as ``"norm(2, 1)"``. They must differ, and be both continuous or both discrete.
    turn_start
        With a `vonmises`, where the angles' turn starts: 0 for [0, 2π). By default it is where
        the other distribution's does, or else -π, and a test of fit takes it from the data.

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
    turn_start: float | None = field(default=None, kw_only=True)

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
        if self.turn_start is not None:
            start = scalar(finite(self.turn_start, "turn_start"), "turn_start")
            object.__setattr__(self, "turn_start", start)
            if self._turn is None:
                raise ValueError("turn_start is for angles, but neither g nor h is a vonmises")
        if distributions.identical(*self.components):
            raise ValueError("g and h are the same distribution, so no data can tell them apart")

    @property
    def discrete(self) -> bool:
        """Whether g and h are mass functions."""
        return is_discrete(self.g)

    @cached_property
    def components(self) -> tuple[Distribution, Distribution]:
        """g and h as distributions on the line, for which a `vonmises` is confined to one turn."""
        if self._turn is None:
            return self.g, self.h
        return self._turn.confine(self.g), self._turn.confine(self.h)

    def aligned(self, x: Floats) -> tuple[Mixture, Floats]:
        """For angles, this model on the turn that `x` is given on, and `x` within that turn."""
        if self._turn is None:
            return self, x
        turn = self._turn.holding(x)
        # Any other distribution gives a value outside the turn a density of its own.
        periodic = all(map(distributions.is_circular, (self.g, self.h)))
        return replace(self, turn_start=turn.start), turn.wrap(x) if periodic else x

    def log_ratio(self, x: ArrayLike) -> Any:
        """log g(x) - log h(x), the log of the paper's Y, in the shape of `x`.

        It is ±inf where only one of g and h allows the value. A value that neither allows, or
        that is not finite, raises a `BadValue`, the ValueError that holds its position.
        """
        values = as_floats(x, "x")
        require(np.isfinite(values), values, "x", "is not a finite number")
        ratio = distributions.log_ratio(self.g, self.h, values.ravel()).reshape(values.shape)
        if (undefined := np.isnan(ratio)).any():
            reason = distributions.why_undefined(self.g, self.h, values[undefined][0])
            require(~undefined, values, "x", reason)
        return ratio[()]

    def cdf(self, x: ArrayLike, theta: ArrayLike) -> Any:
        """F(x | θ) = θG(x) + (1 - θ)H(x). The arguments broadcast."""
        values, share = as_floats(x, "x"), _shares(theta)
        g, h = self.components
        return share * g.cdf(values) + (1 - share) * h.cdf(values)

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
            x = np.empty(tuple(np.atleast_1d(size)))
        except TypeError, ValueError:
            raise ValueError(f"size must be a count or a tuple of counts, not {size!r}") from None
        try:
            share = np.broadcast_to(share, x.shape)
        except ValueError:
            raise ValueError(f"theta of shape {share.shape} does not fit size {size}") from None
        from_g = generator.random(x.shape) < share
        for distribution, chosen in zip(self.components, (from_g, ~from_g), strict=True):
            places = np.flatnonzero(chosen)
            x.reshape(-1)[places] = distribution.rvs(size=places.size, random_state=generator)
        return x, from_g

    def tails(self, cut: ArrayLike) -> tuple[Any, Any]:
        """P(log ratio > cut) under g and under h: 1 - G~ and 1 - H~ at exp(cut), in its shape.

        These are the power and the size of the likelihood ratio test. A nan stays nan.
        """
        under_g, under_h = ratio_law.tails(self._law, as_floats(cut, "cut"))
        return under_g, under_h

    def proportion(self, theta: ArrayLike) -> Any:
        """t0(θ) of Theorem 2, the share that goes to g when θ is known, in the shape of `theta`.

        Each θ is in [0, 1]. A nan, as from an undefined estimate, stays nan.

        Examples
        --------
        >>> Mixture("norm(2, 1)", "norm(0, 1)").proportion([0, 0.3, 0.5]).round(6).tolist()
        [0.0, 0.269435, 0.5]
        """
        share = as_floats(theta, "theta")
        require(~((share < 0) | (share > 1)), share, "theta", "is outside [0, 1]")
        under_g, under_h = self.tails(-special.logit(share))
        return share * under_g + (1 - share) * under_h

    def limits(self, theta: float) -> Limits:
        """The limit of t_n and its variance (Theorems 2 and 3) at a true θ in (0, 1).

        Where the paper's conditions fail at the cut, the variances are None and `failed` says why.
        Values have a relative error below 1e-7. Where the ratio is too close to the cut for floats
        to tell its side, that mass is reported as an `atom`.

        Examples
        --------
        >>> found = Mixture("norm(2, 1)", "norm(0, 1)").limits(0.3)
        >>> round(found.proportion, 6), round(found.variance, 6)
        (0.269435, 0.536076)
        >>> Mixture("norm(0, 3)", "norm(0, 1)").limits(0.9).failed
        ('Theorem 3 needs 0 < t0 < 1, but t0 is 1: every value goes to g.',)
        """
        share = _interior(theta)
        ends = np.array([each.support() for each in self.components])
        overlap = bool(ends[:, 0].max() < ends[:, 1].min())
        return limits.compute(self._law, share, discrete=self.discrete, overlap=overlap)

    def plugin_variance(
        self, theta: float, statistic: mesh.Statistic | None = None
    ) -> float | None:
        """The limiting variance of √n(t_n - t0) for section 7's rule with a moment estimate of θ.

        With the MLE in place of a moment estimate, it is `limits(theta).variance`.

        Parameters
        ----------
        theta
            The true θ, in (0, 1).
        statistic
            Boes's Q, a vectorised function of x whose mean estimates θ. By default x itself.

        Returns
        -------
        float or None
            None if `limits` gives no variance, or Q has one mean under g and h, or no variance.

        Examples
        --------
        >>> round(Mixture("norm(2, 1)", "norm(0, 1)").plugin_variance(0.3), 5)
        0.53174
        """
        found, law = self.limits(theta), self._law
        if statistic is not None and isinstance(law, ratio_law.ContinuousLaw):
            law = ratio_law.ContinuousLaw(law.axis, mesh.build(law.axis, statistic))
        return limits.plugin_variance(law, found, statistic or np.asarray)

    @cached_property
    def _turn(self) -> Turn | None:
        if not any(map(distributions.is_circular, (self.g, self.h))):
            return None
        return turn_of(self.g, self.h, self.turn_start)

    @cached_property
    def _law(self) -> ratio_law.RatioLaw:
        if self.discrete:
            return enumerate_pair(self.g, self.h)
        axis = lay_out(*self.components)
        return ratio_law.ContinuousLaw(axis, mesh.build(axis))


def _shares(theta: ArrayLike) -> Floats:
    share = as_floats(theta, "theta")
    require((share >= 0) & (share <= 1), share, "theta", "is outside [0, 1]")
    return share


def _interior(theta: float) -> float:
    share = as_floats(theta, "theta")
    if share.ndim or not 0 < share < 1:
        raise ValueError(f"theta must be one number strictly between 0 and 1, not {theta!r}")
    return float(share)

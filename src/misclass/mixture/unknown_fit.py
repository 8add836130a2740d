"""One batch's posterior under Section 7's rule, and what can be read from it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
lazy from scipy.optimize import brentq

from misclass.checks import Floats, Mask
from misclass.mixture.batches import index_type
from misclass.mixture.numerics import unknown_means, unknown_spreads
from misclass.mixture.numerics.logits import Window, expit, logit
from misclass.mixture.numerics.posterior import Posterior
from misclass.mixture.numerics.quadrature import Cells
from misclass.mixture.numerics.two_components import FAMILIES, Quadrature, smooth_cdf
from misclass.mixture.unknown_checks import default_prior, given_prior


@dataclass(frozen=True)
class Fit:
    """One batch's posterior, in units where an observation is (x - origin) / unit.

    Tied values are taken as rounded to their usual gap, which is twice `half`. Once `labelled`, it
    has the smallest value's label as `first`, and the pairs of values between which that `changes`.
    """

    family: str
    origin: float
    unit: float
    half: float
    posterior: Quadrature
    first: bool = False
    changes: tuple[tuple[float, float], ...] = ()

    def probabilities(self) -> Iterator[tuple[slice, Floats]]:
        """Runs of the ordered sample, and their probabilities of g."""
        panels, at_nodes, least = self.posterior.panels, self.posterior.probability, 1.0
        for start, probability in panels.interpolate(at_nodes):
            stop = start + probability.size
            # Interpolation leaves faint ripples, which an uneven threshold could cross.
            if self.posterior.means.size > 2:
                ends = logit(at_nodes.clip(1e-300, 1 - 1e-16))
                odds = np.interp(panels.values[start:stop], panels.rule[0], ends)
                certain = (np.abs(odds) > 7) & (np.abs(probability - 0.5) > 0.499)
                probability = np.where(certain, expit(odds), probability.clip(0, 1))
            else:
                probability = np.minimum.accumulate(probability).clip(0, least)
                least = probability[-1]
            ranks = panels.ranks[start : stop + 1]
            yield slice(ranks[0], ranks[-1]), probability.repeat(ranks[1:] - ranks[:-1])

    def labelled(self, labels: Mask) -> Fit:
        """This fit without its sample, but for what the cuts need of that sample's labels."""
        panels = self.posterior.panels
        places = panels.place(np.flatnonzero(np.diff(labels)))
        changes = tuple(zip(panels.values[places], panels.values[places + 1], strict=True))
        posterior = replace(self.posterior, panels=panels.without_sample())
        return replace(self, posterior=posterior, first=bool(labels[0]), changes=changes)

    def probability_at(self, x: Floats) -> Floats:
        at = ((x - self.origin) / self.unit).clip(-1e100, 1e100)
        return self.posterior.mixtures.probability(self.posterior.weights, at).clip(0, 1)

    def densities(self, x: Floats) -> Floats:
        peak, x = self.posterior.peak, (x - self.origin) / self.unit
        terms = np.exp(peak.log_terms(x)[..., 0] + peak.family.log_base(x)) / self.unit
        return np.where((x >= 0) | (self.family == "normal"), terms, 0)

    def cdf(self, x: Floats) -> Floats:
        """The fitted P(X ≤ x) and P(X < x)."""
        peak = self.posterior.peak
        row, at = peak.rows[0], (x - self.origin) / self.unit + [[self.half], [-self.half]]
        of_g, of_h = peak.family.cdf(at, *row[1::2]), peak.family.cdf(at, *row[2::2])
        return np.asarray(of_h + expit(row[0]) * (of_g - of_h))

    def components(self) -> Floats:
        """The means of g and h, and then their standard deviations."""
        family, log_sds = FAMILIES[self.family], self.posterior.means[2:]
        means = family.mean(self.posterior.means[:2])
        sds = np.exp(log_sds) if log_sds.size else means ** (family.power / 2)
        return np.append(self.origin + self.unit * means, self.unit * sds)

    def theta(self) -> Posterior:
        with np.errstate(all="ignore"):
            logits, cdf = smooth_cdf(*self.posterior.logits())
        edges, first = np.unique(np.r_[0, expit(logits), 1], return_index=True)
        masses = np.diff(np.append(np.append(0, cdf)[first[:-1]], 1))
        cells = Cells(edges[:-1], edges[1:], 1, linear=True)
        return Posterior(cells, masses[None], Window.unit(1), "broken")

    def plausible(self, depth: float) -> Floats:
        """The least and greatest θ within this log density of a ridge's top. NaN if no ridge."""
        with np.errstate(all="ignore"):
            ends = self.posterior.plausible
            return ends(depth) if ends else np.full(2, np.nan)

    def cuts(self, level: float) -> tuple[float, ...]:
        """Where the probability crosses `level`, at which the sample was labelled."""
        posterior, found = self.posterior, []

        def excess(x: float) -> float:
            return float(
                posterior.mixtures.probability(posterior.weights, np.array([x]))[0] - level
            )

        for low, high in self.changes:
            if excess(low) * excess(high) < 0:
                found.append(brentq(excess, low, high, xtol=1e-10 * (high - low)))
            else:  # A value within the numerical error of the threshold.
                near, far = sorted([low, high], key=lambda x: abs(excess(x)))
                found.append(near + 1e-6 * (far - near))
        return tuple(float(self.origin + self.unit * x) for x in found)


def fit_sorted(
    x: Floats, name: str, sigma: float | None, shapes: tuple[float, float], component_prior: Any
) -> Fit:
    """The fit to one sorted batch, whose array it takes over."""
    family, origin, unit = FAMILIES[name], 0.0, 1.0
    if name == "normal":
        origin, unit = float(x[(x.size - 1) // 2]), float(x[-1] - x[0] if sigma is None else sigma)
    elif name == "exponential":
        unit = float(x[-1])
        # Tied zeros were rounded. As they stand, they would capture g, whose density has no bound
        # there. What rounds to 0 averages about a quarter of the step.
        if (zeros := x.searchsorted(0, "right")) > 1:
            x[:zeros] = x[zeros] / 4
    x -= origin
    x /= unit
    # Values that differ by rounding error alone are ties, which the floor must allow for.
    if free := name == "normal" and sigma is None:
        x.round(13, out=x)
    size, mean, new = x.size, float(x.mean()), np.ones(x.size + 1, dtype=bool)
    np.not_equal(x[1:], x[:-1], out=new[1:-1])
    ranks, half = np.arange(size + 1, dtype=index_type(size)), 0.5 * (name == "poisson")
    if not new.all():
        ranks = ranks[new]
        x = x[new[:-1]]
        if not half and x.size > 1:
            half = float(np.median(np.diff(x), overwrite_input=True)) / 2
    if component_prior is None:
        prior = default_prior(x, name)
    else:
        prior = given_prior(component_prior, family, origin, unit)
    if free:
        floor = unknown_spreads.least_spread(x, ranks)
        posterior = unknown_spreads.integrate(
            unknown_spreads.Model(shapes, *prior, floor), x, ranks
        )
    else:
        model = unknown_means.Model(family, shapes, *prior, size, mean)
        posterior = unknown_means.integrate(model, x, ranks)
    return Fit(name, origin, unit, half, posterior)


def describe(fit: Fit, cuts: tuple[float, ...]) -> str:
    """The components and the values that go to g, in words."""
    alpha, beta, alpha_sd, beta_sd = fit.components()
    # Enough digits to show a tenth of a standard deviation, wherever the data lie.
    size = max(abs(alpha), abs(beta), alpha_sd) / min(alpha_sd, beta_sd)
    show = f"{{:.{3 + int(np.log10(size)) if fit.family == 'normal' else 4}g}}".format
    g, h = (
        f"mean {show(mean)}" + f" and SD {sd:.3g}" * (fit.family == "normal")
        for mean, sd in [(alpha, alpha_sd), (beta, beta_sd)]
    )
    rows, which = fit.posterior.mixtures.rows, "lower"
    if fit.posterior.weights @ (rows[:, 1] > rows[:, 2]) > 0:
        which = "narrower" if alpha_sd < beta_sd else "wider"
    ends = [None] * fit.first + list(map(show, cuts))
    ranges = [
        f"between {low} and {high}" if low and high else f"above {low}" if low else f"below {high}"
        for low, high in zip(ends[::2], [*ends[1::2], None], strict=False)
    ]
    called = (
        f"Values {' or '.join(ranges)} go"
        if cuts
        else "All values go"
        if fit.first
        else "None goes"
    )
    text = f"g is the {which} {fit.family} component, with {g}; h has {h}. {called} to g."
    if fit.posterior.one_component:
        text += " One component explains the data as well as two, so the split may mean nothing."
    return text

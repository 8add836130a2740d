"""Section 7: the Bayes rule when the components are unknown, on three mixtures."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy import special
lazy from matplotlib.figure import Figure
lazy from matplotlib.ticker import LogLocator
lazy from scipy import stats

from misclass.checks import Floats
from misclass.mixture.unknown import UnknownClassification, classify_unknown
from misclass.replication import montecarlo
from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.ledger import Ledger
from misclass.replication.montecarlo import TAIL, failures
from misclass.replication.report import style
from misclass.replication.shapiro import UnknownSettings
from misclass.replication.shapiro.exact_rule import labellings
from misclass.replication.study import Arrays

MEASUREMENTS = (
    *("cut", "cut.unordered", "cut.library"),
    *("limit.normal", "limit.poisson", "limit.exponential", "rate"),
    *("normality.normal", "normality.poisson", "normality.exponential"),
    *("rate.remainder", "rate.remainder.fixed", "limit.theta", "cut.library.unordered"),
)

# The prior for θ is Beta(2, 5): with a symmetric one, dropping α < β would make every
# probability 1/2. Each component's prior is that of one imagined observation of this value.
SHAPES = (2, 5)
PRIOR_MEAN = 2.0
# A small sample has a wide posterior, which is slow to integrate: the library gets one in so many.
THINNING = 12
ROUNDING = 1e-12
ACCURACY = 1e-6
LEVELS = np.linspace(0.05, 0.95, 19)


@dataclass(frozen=True)
class Example:
    """θf_α + (1-θ)f_β, where α and β are means and the normal family has variance 1."""

    family: str
    alpha: float
    beta: float
    theta: float

    def sample(self, rng: np.random.Generator, n: int) -> Floats:
        means = np.where(rng.random(n) < self.theta, self.alpha, self.beta)
        draws: Floats = getattr(rng, self.family)(means).astype(float)
        return draws


# In each, t_0 is well away from θ, so that the two cannot be mistaken for each other.
CASES = (
    Example("normal", 0, 2, 0.25),
    Example("poisson", 1, 4, 0.6),
    Example("exponential", 1, 10, 0.4),
)
_LOG_DENSITY: dict[str, Callable[[Floats, float], Floats]] = {
    "normal": lambda x, mean: -((x - mean) ** 2 + math.log(2 * math.pi)) / 2,
    "poisson": lambda x, mean: x * math.log(mean) - mean - special.gammaln(x + 1),
    "exponential": lambda x, mean: -x / mean - math.log(mean),
}
_CDF: dict[str, Callable[[float, float], float]] = {
    "normal": lambda x, mean: special.ndtr(x - mean),
    "poisson": lambda x, mean: special.pdtr(math.floor(x), mean),
    "exponential": lambda x, mean: -math.expm1(-x / mean),
}


@dataclass(frozen=True)
class Limit:
    """The cut c at the true parameters, t_0 = F(c), and the limiting variance of √n(t_n - t_0).

    To first order, t_n is the share below c plus the sample's mean of `influence`, which is how far
    each observation moves t_n through the estimated cut.
    """

    cut: float
    proportion: float
    variance: float
    influence: Callable[[Floats], Any] = np.zeros_like


def limit(case: Example) -> Limit:
    """The variance is t_0(1-t_0) + f(c)²·c'ᵀI⁻¹c' + 2f(c)·c'ᵀI⁻¹F', with gradients in (α, β, θ).

    For counts, a small move of the cut passes no observation, and only the first term is left.
    """
    truth = np.array([case.alpha, case.beta, case.theta], dtype=float)

    def terms(x: Floats, p: Floats) -> tuple[Floats, Floats]:
        log_density = _LOG_DENSITY[case.family]
        return math.log(p[2]) + log_density(x, p[0]), math.log1p(-p[2]) + log_density(x, p[1])

    def cut(p: Floats) -> float:
        at_zero, at_one = np.subtract(*terms(np.array([0.0, 1.0]), p))
        return float(at_zero / (at_zero - at_one))

    def cdf(p: Floats) -> float:
        return float(p[2] * _CDF[case.family](c, p[0]) + (1 - p[2]) * _CDF[case.family](c, p[1]))

    def gradient(function: Callable[[Floats], Floats | float]) -> Floats:
        steps = 1e-5 * np.eye(3)
        return np.array([(function(truth + h) - function(truth - h)) / 2e-5 for h in steps])

    c = cut(truth)
    t0 = cdf(truth)
    if case.family == "poisson":
        return Limit(c, t0, t0 * (1 - t0))
    x, weights = _grid(case)
    scores = gradient(lambda p: np.logaddexp(*terms(x, p)))
    information = (scores * weights * np.exp(np.logaddexp(*terms(x, truth)))) @ scores.T
    moved = np.exp(np.logaddexp(*terms(np.array(c), truth))) * gradient(cut)
    extra = moved @ np.linalg.solve(information, moved + 2 * gradient(cdf))
    influence = partial(np.interp, xp=x, fp=np.linalg.solve(information, moved) @ scores)
    return Limit(c, t0, float(t0 * (1 - t0) + extra), influence)


def _grid(case: Example) -> tuple[Floats, Floats]:
    """The trapezoid rule over the support, in log x for positive data."""
    step = 0.02
    if case.family == "normal":
        x = np.arange(case.alpha - 10, case.beta + 10, step)
        return x, np.full(x.size, step)
    x = np.exp(np.arange(math.log(case.alpha) - 30, math.log(case.beta) + 4, step))
    return x, step * x


def enumerate_probabilities(x: Floats, family: str, *, ordered: bool = True) -> Floats:
    """Each P(f_α | x), with or without the prior's restriction to α < β.

    This sum over all labellings does not presuppose a cut, as the library does.
    """
    z = labellings(x.size)
    count = np.array([z.sum(axis=1), (1 - z).sum(axis=1)])
    log_weight = special.betaln(count[0] + SHAPES[0], count[1] + SHAPES[1])
    count, total = count + 1, np.array([z @ x, (1 - z) @ x]) + PRIOR_MEAN
    if family == "normal":
        log_weight += (total**2 / count - np.log(count)).sum(axis=0) / 2
        in_order = special.ndtr(np.subtract(*(total / count)[::-1]) / np.sqrt((1 / count).sum(0)))
    else:
        # A Poisson mean and an exponential rate have gamma posteriors. The lower mean has the
        # higher rate, so the two components change places.
        shape, rate = (total, count) if family == "poisson" else (count[::-1], total[::-1])
        log_weight += (special.gammaln(shape) - shape * np.log(rate)).sum(axis=0)
        in_order = special.betainc(shape[0], shape[1], rate[0] / rate.sum(axis=0))
    weight = special.softmax(log_weight) * (in_order if ordered else 1)
    probabilities: Floats = weight @ z / weight.sum()
    return probabilities


def simulate(settings: UnknownSettings, rng: np.random.Generator) -> Arrays:
    """For each family, t_n by replicate and size, and the checks on enumerated samples."""
    replicates, outcomes = settings.replicates, {}
    for case in CASES:
        small = [np.sort(case.sample(rng, settings.enumerated)) for _ in range(replicates)]
        for name, values in _enumerated(case, small).items():
            outcomes[f"{case.family}.{name}"] = values
        theory = limit(case)
        shares = [
            [_shares(case, theory, case.sample(rng, n)) for n in settings.sizes]
            for _ in range(replicates)
        ]
        for index, name in enumerate(("proportion", "fixed", "linear")):
            outcomes[f"{case.family}.{name}"] = np.array(shares)[..., index]
    return outcomes


def _classify(case: Example, x: Floats, **priors: Any) -> UnknownClassification:
    sigma = 1 if case.family == "normal" else None
    return classify_unknown(x, case.family, sigma=sigma, on_misfit="ignore", **priors)


def _shares(case: Example, theory: Limit, x: Floats) -> tuple[float, float, float]:
    """t_n, the share below the true cut, and the mean of independent terms that t_n follows."""
    fixed = float(np.mean(x < theory.cut))
    return float(_classify(case, x).proportion), fixed, fixed + float(theory.influence(x).mean())


def _enumerated(case: Example, samples: list[Floats]) -> dict[str, Floats]:
    """The largest rise in P(f_α) along each sorted sample, and the library's largest error."""
    ordered, unordered = (
        np.array([enumerate_probabilities(x, case.family, ordered=flag) for x in samples])
        for flag in (True, False)
    )
    component_prior = {
        "normal": stats.norm(PRIOR_MEAN, 1),
        "poisson": stats.gamma(PRIOR_MEAN),
        "exponential": stats.invgamma(1, scale=PRIOR_MEAN),
    }[case.family]
    few = math.ceil(len(samples) / THINNING)
    fit = _classify(
        case, np.array(samples[:few]), prior=stats.beta(*SHAPES), component_prior=component_prior
    )
    return {
        "rise": np.diff(ordered).max(axis=1),
        "unordered_rise": np.diff(unordered).max(axis=1),
        "difference": np.abs(fit.probability - ordered[:few]).max(axis=1),
        "unordered_difference": np.abs(fit.probability - unordered[:few]).max(axis=1),
    }


def measure(settings: UnknownSettings, outcomes: Arrays) -> Evidence:
    """The samples that break the cut, and the approach of t_n to its limit."""

    def pooled(name: str) -> Floats:
        return np.concatenate([outcomes[f"{case.family}.{name}"] for case in CASES])

    small, sizes = settings.enumerated, np.array(settings.sizes)
    measurements = {
        "cut": failures(pooled("rise") > ROUNDING, small),
        # Other samples may hold more examples, so to find none shows nothing.
        "cut.unordered": replace(
            failures(pooled("unordered_rise") > ROUNDING, small), high=math.inf
        ),
        "cut.library.unordered": failures(pooled("unordered_difference") > ACCURACY, small),
        "cut.library": failures(~(pooled("difference") <= ACCURACY), small),
    }
    last, n = int(sizes.argmax()), int(sizes.max())
    cases: list[dict[str, Any]] = []
    scaled, to_theta = [], []
    for case in CASES:
        theory, proportion = limit(case), outcomes[f"{case.family}.proportion"]
        deviation = proportion - theory.proportion
        scaled.append(np.abs(deviation) / np.sqrt(theory.variance))
        standardised = deviation[:, last] * np.sqrt(n / theory.variance)
        to_theta.append(np.abs(proportion[:, last] - case.theta))
        distances = _means(np.abs(deviation))
        measurements[f"limit.{case.family}"] = replace(distances[last], n=n)
        if len(proportion) >= settings.normality_replicates:
            distance = montecarlo.normal_distance(standardised)
            measurements[f"normality.{case.family}"] = replace(distance, n=n)
        shown = {
            "limit": {key: getattr(theory, key) for key in ("cut", "proportion", "variance")},
            "mean": montecarlo.mean(proportion[:, last]),
            "variance": montecarlo.variance(deviation[:, last] * np.sqrt(n)),
            "distances": distances,
            "quantiles": np.quantile(standardised, LEVELS),
        }
        cases.append(asdict(case) | shown)
    measurements["limit.theta"] = replace(montecarlo.mean(np.concatenate(to_theta)), n=n)
    for name, linear in (("rate.remainder", "linear"), ("rate.remainder.fixed", "fixed")):
        # For counts the remainder is 0 unless the cut passes an integer, so it has no rate.
        remainders = [
            np.abs(outcomes[f"{case.family}.proportion"] - outcomes[f"{case.family}.{linear}"])
            for case in CASES
            if case.family != "poisson"
        ]
        levels = _means(np.vstack(remainders) * np.sqrt(sizes))
        measurements[name] = montecarlo.slope(settings.sizes, levels)
    measurements["rate"] = montecarlo.slope(settings.sizes, _means(np.vstack(scaled)))
    return Evidence(
        measurements, {"sizes": settings.sizes, "n": n, "levels": LEVELS, "cases": cases}
    )


def _means(table: Floats) -> list[Measurement]:
    return [montecarlo.mean(column) for column in table.T]


def figures(evidence: Evidence, ledger: Ledger) -> dict[str, Figure]:
    """The approach of t_n to its limit and to normality."""
    data = evidence.data
    figure, (left, right) = style.panels(["Distance from the limit", "Shape at the largest n"])
    sizes, normal = np.array(data["sizes"]), special.ndtri(data["levels"])
    for index, case in enumerate(data["cases"]):
        look = style.series(index)
        name = case["family"].replace("poisson", "Poisson")
        # Set a little apart, since two families have nearly the same variance.
        apart = sizes * 1.1 ** (index - 1)
        style.bars(left, apart, case["distances"], of=sizes, label=name, linestyle="none", **look)
        expected = np.sqrt(2 / np.pi * case["limit"]["variance"] / sizes)
        left.plot(sizes, expected, color=look["color"], linewidth=0.9, label=f"_{name}, theory")
        right.plot(normal, case["quantiles"], linestyle="none", label=f"_{name}", **look)
    band = _quantile_band(np.array(data["levels"]), data["cases"][0]["mean"].replicates)
    right.fill_between(normal, *band, color=style.GREY, alpha=0.15, linewidth=0, label="_band")
    right.plot(normal[[0, -1]], normal[[0, -1]], label="_equality", **style.GUIDE)
    style.size_axis(left, data["sizes"])
    left.set(yscale="log", xlabel="Sample size $n$", ylabel="Mean of $|t_n - t_0|$")
    left.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    left.yaxis.set_major_formatter("{x:g}")
    left.minorticks_off()
    right.set(xlabel="Normal quantile", ylabel="Standardised $t_n$")
    style.legend(figure)
    return {"limit": figure}


def _quantile_band(levels: Floats, replicates: int) -> Floats:
    """The 99.9% interval of each sample quantile of so many standard normal values."""
    rank = 1 + levels * (replicates - 1)
    ends = special.betaincinv(rank, replicates + 1 - rank, [[TAIL], [1 - TAIL]])
    return np.asarray(special.ndtri(ends))

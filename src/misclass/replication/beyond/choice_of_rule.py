"""Which of Shapiro's rules to use at which n, and when Theorem 3's limit becomes usable."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special
lazy from matplotlib.figure import Figure
lazy from scipy import stats

from misclass.checks import Floats
from misclass.mixture.approximate import classify_expansion, classify_newton, classify_plugin
from misclass.mixture.estimators import score_offsets, theta_moment
from misclass.mixture.exact import classify
from misclass.mixture.model import Mixture
from misclass.mixture.numerics.ratio_law import LOG_TIE
from misclass.replication import montecarlo
from misclass.replication.beyond import PracticeSettings
from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.ledger import Ledger
from misclass.replication.report import style
from misclass.replication.shapiro import formulas
from misclass.replication.shapiro.newton import strays
from misclass.replication.study import Arrays, Model

MEASUREMENTS = (
    *("small.good", "small.bad", "large.good", "large.uniform", "large.bad"),
    *("labels", "spread", "known_rate"),
    *("small.good.loss", "small.bad.gain", "labels.identical", "spread.printed", "known_rate.even"),
)

PRIORS = ("good", "uniform", "bad")
# The order is that of the report's tables.
RULES = {
    "bayes.good": "Exact, good prior",
    "bayes.uniform": "Exact, uniform prior",
    "bayes.bad": "Exact, bad prior",
    "expansion.good": "Expansion, good prior",
    "expansion.bad": "Expansion, bad prior",
    "newton.good": "Newton, good prior",
    "newton.bad": "Newton, bad prior",
    "plugin.mle": "Plug-in, MLE",
    "plugin.moment": "Plug-in, moments",
    "limit.mle": "Limit at the MLE",
}
# For the limit to be usable, its 95% interval must hold t_n at least nine times in ten.
LEAST_COVERAGE = 0.9
_SIZE = "Sample size $n$"
_SHOWN = ("bayes.good", "bayes.bad", "bayes.uniform", "plugin.mle", "limit.mle")

Flags = NDArray[np.bool_]


def prior_shapes(theta: float, weight: float) -> dict[str, tuple[float, float]]:
    """Beta parameters for each prior. The good one peaks at θ, and the bad one 1/2 away from it."""
    wrong = theta + 0.5 if theta <= 0.5 else theta - 0.5
    return {
        "good": (1 + weight * theta, 1 + weight * (1 - theta)),
        "uniform": (1, 1),
        "bad": (1 + weight * wrong, 1 + weight * (1 - wrong)),
    }


def simulate(settings: PracticeSettings, model: Model, rng: np.random.Generator) -> Arrays:
    """Each sample's outcomes, under the keys "SIZE.OUTCOME.RULE", and one row of theory."""
    shapes = prior_shapes(model.theta, settings.prior_weight)
    priors = {name: stats.beta(*shape) for name, shape in shapes.items()}
    outcomes: dict[str, Any] = {name: np.array([value]) for name, value in theory(model).items()}
    for n in settings.sizes:
        size = math.ceil(settings.replicates * settings.share(n)), n
        x, from_g = model.mixture.sample_labelled(model.theta, size, rng=rng)
        scored = _score(model, model.mixture.log_ratio(x), from_g, priors)
        outcomes |= {f"{n}.{key}": values for key, values in scored.items()}
    return outcomes


def theory(model: Model) -> dict[str, float]:
    """What the outcomes are compared with. The variances are NaN if there is no normal limit.

    It travels with them, so that `measure` need not load the model.
    """
    limits = model.mixture.limits(model.theta)
    variance = printed = math.nan
    if limits.variance is not None:
        terms = limits.count_variance, limits.cut_sensitivity, limits.separation
        variance = limits.variance
        printed = max(formulas.printed_variance(*terms, limits.fisher_information), 1e-12)
    return {
        "known_rate": known_error_rate(model),
        "even_rate": known_error_rate(model, 0.5),
        "proportion": limits.proportion,
        "variance": variance,
        "printed_variance": printed,
    }


def regret(labels: Flags, best: Flags, probability: Floats) -> Floats:
    """Each sample's expected excess error rate over the labels `best`, given its values.

    `probability` is each value's true probability of g. Averaging over the unseen labels in this
    way has the same mean as counting errors, with a far smaller variance.
    """
    return np.asarray(np.mean(abs(2 * probability - 1) * (labels != best), axis=1))


def _score(model: Model, log_ratio: Floats, from_g: Flags, priors: dict[str, Any]) -> Arrays:
    known = classify_plugin(log_ratio, model.theta)
    outcomes = {"errors.known": (known.labels != from_g).sum(axis=1, dtype=np.int32)}
    counted = ["plugin.mle", *(f"bayes.{prior}" for prior in PRIORS)]
    for rule, (labels, undefined) in _apply_rules(model.mixture, log_ratio, priors).items():
        excess = regret(labels, known.labels, known.probability)
        outcomes[f"regret.{rule}"] = excess.astype(np.float32)
        outcomes[f"undefined.{rule}"] = undefined
        if rule in counted:
            outcomes[f"count.{rule}"] = labels.sum(axis=1, dtype=np.int32)
    return outcomes


def _apply_rules(
    mixture: Mixture, log_ratio: Floats, priors: dict[str, Any]
) -> dict[str, tuple[Flags, Flags]]:
    """Each rule's labels, and the samples where the paper's version of it is undefined."""
    # The share of values with y > 1 is a moment that every model has, even one with no mean.
    moment = theta_moment(log_ratio > LOG_TIE, *map(float, mixture.tails(0.0)))
    by_mle, by_moment = classify_plugin(log_ratio), classify_plugin(log_ratio, moment)
    left = strays(log_ratio, score_offsets(log_ratio), moment)
    rules = {
        "plugin.mle": (by_mle.labels, by_mle.undefined),
        "plugin.moment": (by_moment.labels, by_moment.undefined),
        "limit.mle": (_largest(log_ratio, mixture.proportion(by_mle.theta)), by_mle.undefined),
    }
    for name, prior in priors.items():
        rules[f"bayes.{name}"] = classify(log_ratio, prior).labels, np.zeros_like(left)
    for name in ("good", "bad"):
        fit = classify_expansion(log_ratio, priors[name], by_mle.theta)
        rules[f"expansion.{name}"] = fit.labels, fit.undefined
        fit = classify_newton(log_ratio, moment, priors[name])
        rules[f"newton.{name}"] = fit.labels, fit.undefined | left
    return rules


def _largest(log_ratio: Floats, share: Floats) -> Flags:
    """True for that share of each row with the largest ratios, to the nearest whole value."""
    n = log_ratio.shape[1]
    labels = np.empty(log_ratio.shape, dtype=bool)
    ranked = np.arange(n) < np.rint(n * share)[:, None]
    np.put_along_axis(labels, np.argsort(-log_ratio, axis=1), ranked, axis=1)
    return labels


def measure(settings: PracticeSettings, model: Model, outcomes: Arrays) -> Evidence:
    """Every rule at every size, and the Bayes rule against the plug-in rule and its own limit."""
    sizes, known = settings.sizes, float(outcomes["known_rate"][0])
    rules = {rule: _rule(outcomes, rule, sizes, known) for rule in RULES}
    counted = _counted_error_rate(outcomes, sizes)
    measurements = {
        "known_rate": replace(counted, printed=known),
        "small.good": _excess(outcomes, sizes[0], "plugin.mle", "bayes.good"),
        "small.bad": _excess(outcomes, sizes[0], "bayes.bad", "plugin.mle"),
        "labels": _within_labels(outcomes, sizes[-1], 2),
        # The rivals.
        "small.good.loss": _excess(outcomes, sizes[0], "bayes.good", "plugin.mle"),
        "small.bad.gain": _excess(outcomes, sizes[0], "plugin.mle", "bayes.bad"),
        "labels.identical": _within_labels(outcomes, sizes[-1], 0),
        "known_rate.even": replace(counted, printed=float(outcomes["even_rate"][0])),
    }
    choice = {
        prior: [_excess(outcomes, n, f"bayes.{prior}", "plugin.mle") for n in sizes]
        for prior in PRIORS
    }
    measurements |= {f"large.{prior}": choice[prior][-1] for prior in PRIORS}
    limits = _against_limit(outcomes, sizes)
    if limits:
        measurements["spread"] = limits["uniform"]["spread"][-1]
        measurements["spread.printed"] = _printed_spread(outcomes, sizes[-1])
    data = {
        "sizes": list(sizes),
        "replicates": [regret.replicates for regret in rules["plugin.mle"]["regret"]],
        "known_rate": known,
        "rules": rules,
        "choice": choice,
        "limits": limits,
        "least_coverage": LEAST_COVERAGE,
    }
    return Evidence(measurements, data)


def known_error_rate(model: Model, assumed: float | None = None) -> float:
    """θG~(k) + (1 - θ)(1 - H~(k)), the error rate of the cut for the true θ or an `assumed` one."""
    under_g, under_h = model.mixture.tails(-special.logit(assumed or model.theta))
    return float(model.theta * (1 - under_g) + (1 - model.theta) * under_h)


def _rule(outcomes: Arrays, rule: str, sizes: tuple[int, ...], known: float) -> dict[str, Any]:
    """One rule's regret, error rate and share of undefined samples, at each size."""
    regrets, rates, undefined = [], [], []
    for n in sizes:
        flags, excess = outcomes[f"{n}.undefined.{rule}"], outcomes[f"{n}.regret.{rule}"]
        regrets.append(replace(montecarlo.mean(excess), n=n, undefined=int(flags.sum())))
        rates.append(montecarlo.mean(known + excess.astype(float)))
        undefined.append(montecarlo.proportion(int(flags.sum()), flags.size))
    return {"name": RULES[rule], "regret": regrets, "rate": rates, "undefined": undefined}


def _excess(outcomes: Arrays, n: int, rule: str, rival: str) -> Measurement:
    """The error rate of `rule` less that of `rival`, on the same samples."""
    gap = outcomes[f"{n}.regret.{rule}"] - outcomes[f"{n}.regret.{rival}"]
    undefined = outcomes[f"{n}.undefined.{rule}"] | outcomes[f"{n}.undefined.{rival}"]
    return replace(montecarlo.mean(gap), n=n, undefined=int(undefined.sum()))


def _counted_error_rate(outcomes: Arrays, sizes: tuple[int, ...]) -> Measurement:
    """The best rule's errors against the true labels. Each value is one independent trial."""
    errors = {n: outcomes[f"{n}.errors.known"] for n in sizes}
    wrong = sum(int(counts.sum(dtype=np.int64)) for counts in errors.values())
    return montecarlo.proportion(wrong, sum(n * counts.size for n, counts in errors.items()))


def _within_labels(outcomes: Arrays, n: int, most: int) -> Measurement:
    """Both rules cut the same order, so their counts differ by the labels that do."""
    gap = abs(outcomes[f"{n}.count.bayes.uniform"] - outcomes[f"{n}.count.plugin.mle"])
    undefined = int(outcomes[f"{n}.undefined.plugin.mle"].sum())
    share = montecarlo.proportion(int((gap <= most).sum()), gap.size)
    return replace(share, n=n, undefined=undefined)


def _against_limit(outcomes: Arrays, sizes: tuple[int, ...]) -> dict[str, Any]:
    """The normal limit's fit under each prior, or nothing for a model that has no such limit."""
    if np.isnan(outcomes["variance"][0]):
        return {}
    return {
        prior: _assess(
            {n: outcomes[f"{n}.count.bayes.{prior}"] / n for n in sizes},
            outcomes["proportion"][0],
            outcomes["variance"][0],
        )
        for prior in PRIORS
    }


def _printed_spread(outcomes: Arrays, n: int) -> Measurement:
    """The spread of t_n over the one that Theorem 3 prints."""
    proportion, variance = outcomes["proportion"][0], outcomes["printed_variance"][0]
    shares = {n: outcomes[f"{n}.count.bayes.uniform"] / n}
    spread: Measurement = _assess(shares, proportion, variance)["spread"][0]
    return spread


def _assess(shares: dict[int, Floats], proportion: float, variance: float) -> dict[str, Any]:
    """The spread of t_n over the limit's, and the limit's coverage, at each size."""
    errors = {n: (t - proportion) * math.sqrt(n / variance) for n, t in shares.items()}
    spreads = [replace(_root_mean_square(z), n=n) for n, z in errors.items()]
    inside = [abs(z) <= special.ndtri(0.975) for z in errors.values()]
    coverages = [montecarlo.proportion(int(hits.sum()), hits.size) for hits in inside]
    return {"spread": spreads, "coverage": coverages}


def _root_mean_square(values: Floats) -> Measurement:
    square = montecarlo.mean(np.square(values))
    root = math.sqrt(square.computed)
    # If every sample gave t0 itself, they say nothing of how rare the others are.
    error = (square.standard_error or 0.0) / (2 * root) if root else math.inf
    return montecarlo.estimate(root, error, values.size)


def figures(evidence: dict[str, Evidence], ledger: Ledger) -> dict[str, Figure]:
    """The figures by name. Models with no normal limit are left out of the last."""
    drawn = {"regret": _regret(evidence), "undefined": _undefined(evidence)}
    if any(found.data["limits"] for found in evidence.values()):
        drawn["usable"] = _usable(evidence, ledger.claim("practice.limit_usable").allowed())
    return drawn


def _regret(evidence: dict[str, Evidence]) -> Figure:
    figure, axes = style.panels(list(evidence), xlabel=_SIZE, ylabel="Regret (percentage points)")
    curves = (found.data["rules"][rule]["regret"] for found in evidence.values() for rule in _SHOWN)
    highest = max(100 * regret.computed for curve in curves for regret in curve)
    for panel, found in zip(axes, evidence.values(), strict=True):
        sizes = found.data["sizes"]
        for index, rule in enumerate(_SHOWN):
            points = [_in_percent(regret) for regret in found.data["rules"][rule]["regret"]]
            style.bars(panel, sizes, points, label=RULES[rule], **style.series(index))
        # Linear below 0.01, since a discrete model's regret reaches zero.
        panel.set_yscale("symlog", linthresh=0.01, linscale=0.5)
        panel.set_yticks([0, 0.01, 0.1, 1, 10], ["0", "0.01", "0.1", "1", "10"])
        panel.set_ylim(-0.002, 1.5 * max(10, highest))
        style.size_axis(panel, sizes)
    style.legend(figure)
    return figure


def _undefined(evidence: dict[str, Evidence]) -> Figure:
    rules = ("plugin.mle", "plugin.moment", "expansion.good", "newton.good")
    titles = [RULES[rule] for rule in rules]
    figure, axes = style.panels(titles, xlabel=_SIZE, ylabel="Samples undefined", sharey=True)
    for panel, rule in zip(axes, rules, strict=True):
        for index, (name, found) in enumerate(evidence.items()):
            sizes, shares = found.data["sizes"], found.data["rules"][rule]["undefined"]
            style.bars(panel, sizes, shares, label=style.plain(name), **style.series(index + 2))
        panel.yaxis.set_major_formatter("{x:.0%}")
        style.size_axis(panel, sizes)
    style.legend(figure, columns=4)
    return figure


def _usable(evidence: dict[str, Evidence], allowed: tuple[float, float]) -> Figure:
    with_limit = {name: found.data for name, found in evidence.items() if found.data["limits"]}
    figure, axes = style.panels(list(with_limit), xlabel=_SIZE, ylabel="Actual / limiting spread")
    for panel, data in zip(axes, with_limit.values(), strict=True):
        sizes = data["sizes"]
        panel.axhspan(*allowed, color=style.GREY, alpha=0.15, linewidth=0)
        for prior in PRIORS:
            look = style.series(_SHOWN.index(f"bayes.{prior}"))
            spreads = data["limits"][prior]["spread"]
            style.bars(panel, sizes, spreads, label=f"{prior.capitalize()} prior", **look)
        style.size_axis(panel, sizes)
    style.legend(figure)
    return figure


def _in_percent(value: Measurement) -> Measurement:
    return replace(value, computed=100 * value.computed, low=100 * value.low, high=100 * value.high)

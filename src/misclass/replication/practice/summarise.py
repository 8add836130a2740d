"""Turn the rules' outcomes into error rates, regrets and the measurements that claims read."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import special

from misclass.replication import montecarlo
from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.model import Model
from misclass.replication.practice import usable
from misclass.replication.practice.design import PRIORS, RULES
from misclass.replication.practice.settings import Settings
from misclass.replication.study import Arrays

# Two rules are equivalent when their error rates are this close.
SAME_RATE = 0.001


def summarise(settings: Settings, model: Model, outcomes: Arrays) -> Evidence:
    """Every rule at every size, and the Bayes rule against the plug-in rule and its own limit."""
    sizes, known = settings.sizes, known_error_rate(model)
    rules = {rule: _rule(outcomes, rule, sizes, known) for rule in RULES}
    measurements = {
        "known_rate": replace(_counted_error_rate(outcomes, sizes), printed=known),
        "small.good": _excess(outcomes, sizes[0], "plugin.mle", "bayes.good"),
        "small.bad": _excess(outcomes, sizes[0], "bayes.bad", "plugin.mle"),
        "labels": _within_two_labels(outcomes, sizes[-1]),
    }
    choice = {prior: _against_plugin(outcomes, sizes, prior) for prior in PRIORS}
    measurements |= {f"large.{prior}": choice[prior]["excess"][-1] for prior in PRIORS}
    limits = _against_limit(model, outcomes, sizes)
    if limits:
        measurements["spread"] = limits["uniform"]["spread"][-1]
    data = {
        "sizes": list(sizes),
        "replicates": [regret.replicates for regret in rules["plugin.mle"]["regret"]],
        "known_rate": known,
        "rules": rules,
        "choice": choice,
        "same_rate": SAME_RATE,
        "shows": _shows(choice),
        "limits": limits,
        "spread_margin": usable.SPREAD_MARGIN,
        "least_coverage": usable.LEAST_COVERAGE,
    }
    return Evidence(measurements, data)


def known_error_rate(model: Model) -> float:
    """The error rate of the best rule, which knows θ: θG~(k) + (1 - θ)(1 - H~(k))."""
    under_g, under_h = model.mixture.tails(-special.logit(model.theta))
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


def _against_plugin(outcomes: Arrays, sizes: tuple[int, ...], prior: str) -> dict[str, Any]:
    """The Bayes rule's excess error rate at each size, and the size from which it is negligible."""
    excess = [_excess(outcomes, n, f"bayes.{prior}", "plugin.mle") for n in sizes]
    same = (max(-gap.low, gap.high) <= SAME_RATE for gap in excess)
    return {"excess": excess, "same_from": usable.holds_from(sizes, same)}


def _shows(choice: dict[str, Any]) -> list[str]:
    """The findings for the captions that the whole of each Monte Carlo interval supports."""
    findings = {f"{prior}_wins": choice[prior]["excess"][0].high < 0 for prior in PRIORS}
    findings["bad_loses"] = choice["bad"]["excess"][0].low > 0
    findings["converge"] = all(each["same_from"] for each in choice.values())
    return [name for name, holds in findings.items() if holds]


def _counted_error_rate(outcomes: Arrays, sizes: tuple[int, ...]) -> Measurement:
    """The best rule's errors against the true labels. Each value is one independent trial."""
    errors = {n: outcomes[f"{n}.errors.known"] for n in sizes}
    wrong = sum(int(counts.sum(dtype=np.int64)) for counts in errors.values())
    return montecarlo.proportion(wrong, sum(n * counts.size for n, counts in errors.items()))


def _within_two_labels(outcomes: Arrays, n: int) -> Measurement:
    """Both rules cut the same order, so their counts differ by the labels that do."""
    gap = abs(outcomes[f"{n}.count.bayes.uniform"] - outcomes[f"{n}.count.plugin.mle"])
    undefined = int(outcomes[f"{n}.undefined.plugin.mle"].sum())
    return replace(montecarlo.proportion(int((gap <= 2).sum()), gap.size), n=n, undefined=undefined)


def _against_limit(model: Model, outcomes: Arrays, sizes: tuple[int, ...]) -> dict[str, Any]:
    """The normal limit's fit under each prior, or nothing for a model that has no such limit."""
    limits = model.mixture.limits(model.theta)
    if limits.variance is None:
        return {}
    return {
        prior: usable.assess(
            {n: outcomes[f"{n}.count.bayes.{prior}"] / n for n in sizes},
            limits.proportion,
            limits.variance,
        )
        for prior in PRIORS
    }

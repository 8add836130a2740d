"""Section 7: Hannan and Robbins's rule, which plugs an estimate of θ into the cut."""

from dataclasses import replace

import numpy as np
lazy from matplotlib.figure import Figure

from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.ledger import Ledger
from misclass.replication.report import style
from misclass.replication.shapiro import KnownSettings
from misclass.replication.shapiro.limit import distance_rate, mean_share
from misclass.replication.shapiro.newton import statistics
from misclass.replication.shapiro.normality import scaled_variance, shape
from misclass.replication.shapiro.samples import (
    Block,
    ByModel,
    Predicted,
    by_size,
    on_boundary,
    regular_models,
)
from misclass.replication.study import Arrays, Model

MEASUREMENTS = (
    *("limit.plugin.mle", "limit.plugin.indicator", "limit.plugin.power"),
    *("rate.plugin.mle", "rate.plugin.indicator", "rate.plugin.power"),
    *("normal.plugin.mle", "normal.plugin.indicator", "normal.plugin.power"),
    *("variance.plugin.mle", "variance.plugin.indicator", "variance.plugin.power"),
    *("skewness.plugin.mle", "skewness.plugin.indicator", "skewness.plugin.power"),
    *("kurtosis.plugin.mle", "kurtosis.plugin.indicator", "kurtosis.plugin.power"),
    *("limit.plugin.theta", "variance.independent.indicator"),
)

ESTIMATORS = {"mle": "MLE", "indicator": "$Q$ an indicator", "power": "$Q$ a power of $x$"}


def approximate_outcomes(block: Block) -> Arrays:
    """The rule's count at the MLE, and at each of Boes's estimates."""
    outcomes = {"count.plugin.mle": block.plugin_count(block.mle)}
    for name in statistics(block.model):
        estimate = np.clip(block.found[f"theta.{name}"], 0, 1)
        outcomes[f"count.plugin.{name}"] = block.plugin_count(estimate)
        outcomes[f"undefined.{name}"] = on_boundary(estimate)
    return outcomes


def measure(settings: KnownSettings, model: Model, outcomes: Arrays, limits: Predicted) -> Evidence:
    """The rule's limit in every model, and its normal limit in those that meet the conditions."""
    ladder, limit = by_size(settings, outcomes), limits["proportion"]
    first = ladder[0]
    found = {"limit.plugin.theta": mean_share(ladder[-1], "plugin.mle", model.theta, "mle")}
    boes = {name: each["plugin_variance"] for name, each in limits["statistics"].items()}
    for name, predicted in {"mle": limits["variance"], **boes}.items():
        rule, undefined = f"plugin.{name}", first[f"undefined.{name}"]
        found[f"limit.{rule}"] = mean_share(ladder[-1], rule, limit, name)
        found[f"rate.{rule}"] = distance_rate(ladder, rule, limit, name)
        if limits["regular"] and predicted is not None:
            share = first.share(rule)
            found[f"variance.{rule}"] = scaled_variance(first, share, predicted, undefined)
            found |= shape(first, rule, limit, predicted, undefined)
    if indicator := found.get("variance.plugin.indicator"):
        moved = limits["cut_sensitivity"] ** 2 * limits["statistics"]["indicator"]["variance"]
        independent = limits["count_variance"] + moved
        found["variance.independent.indicator"] = replace(indicator, printed=independent)
    return Evidence(found)


def figures(evidence: ByModel, ledger: Ledger) -> dict[str, Figure]:
    """Each estimator's variance over the predicted one."""
    allowed = ledger.claim("shapiro.hannan_robbins.variance").allowed(1)
    return {"plugin": _plugin(regular, allowed)} if (regular := regular_models(evidence)) else {}


def _plugin(evidence: ByModel, allowed: tuple[float, float]) -> Figure:
    figure, (axes,) = style.panels(xlabel="Model", ylabel="Variance / predicted", height=1.8)
    for index, (name, text) in enumerate(ESTIMATORS.items()):
        found = [e.measurements.get(f"variance.plugin.{name}") for e in evidence.values()]
        ratios = {
            place + 0.2 * (index - 1): Measurement(
                *np.divide([m.computed, m.low, m.high], m.printed)
            )
            for place, m in enumerate(found)
            if m and m.printed
        }
        look = style.series(index + 2)
        models = [list(evidence)[round(place)] for place in ratios]
        style.bars(
            axes, list(ratios), ratios.values(), of=models, **look, linestyle="none", label=text
        )
    axes.axhline(1, **style.CORRECTED)
    for limit in allowed:
        axes.axhline(limit, **style.GUIDE, label=f"{allowed[1] - 1:.0%} margin")
    style.name_axis(axes, list(evidence))
    axes.set_xlim(-0.5, len(evidence) - 0.5)
    style.legend(figure, columns=4)
    return figure

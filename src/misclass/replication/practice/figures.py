"""The study's figures: regret, undefined samples, and the approach to the normal limit."""

from dataclasses import replace

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.practice.design import PRIORS, RULES
from misclass.replication.report import style

_SIZE = "Sample size $n$"
_SHOWN = ("bayes.good", "bayes.bad", "bayes.uniform", "plugin.mle", "limit.mle")


def figures(evidence: dict[str, Evidence]) -> dict[str, Figure]:
    """The figures by name. Models with no normal limit are left out of the last."""
    drawn = {"regret": _regret(evidence), "undefined": _undefined(evidence)}
    if any(found.data["limits"] for found in evidence.values()):
        drawn["usable"] = _usable(evidence)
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
        panel.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        style.size_axis(panel, sizes)
    style.legend(figure, columns=4)
    return figure


def _usable(evidence: dict[str, Evidence]) -> Figure:
    with_limit = {name: found.data for name, found in evidence.items() if found.data["limits"]}
    figure, axes = style.panels(list(with_limit), xlabel=_SIZE, ylabel="Actual / limiting spread")
    for panel, data in zip(axes, with_limit.values(), strict=True):
        sizes, margin = data["sizes"], data["spread_margin"]
        panel.axhspan(1 - margin, 1 + margin, color=style.GREY, alpha=0.15, linewidth=0)
        for prior in PRIORS:
            look = style.series(_SHOWN.index(f"bayes.{prior}"))
            spreads = data["limits"][prior]["spread"]
            style.bars(panel, sizes, spreads, label=f"{prior.capitalize()} prior", **look)
        style.size_axis(panel, sizes)
    style.legend(figure)
    return figure


def _in_percent(value: Measurement) -> Measurement:
    return replace(value, computed=100 * value.computed, low=100 * value.low, high=100 * value.high)

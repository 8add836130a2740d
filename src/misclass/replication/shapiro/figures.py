"""The study's figures, each with a panel, row or line for every model that it applies to."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.report import style

ByModel = Mapping[str, Evidence]

LOOKS = {"printed": style.PRINTED, "corrected": style.CORRECTED}
LABELS = {"printed": "as printed", "corrected": "corrected"}
SUFFIXES = {"printed": "_as_printed", "corrected": ""}
ESTIMATORS = {"mle": "MLE", "indicator": "$Q$ an indicator", "power": "$Q$ a power of $x$"}


def figures(evidence: ByModel) -> dict[str, Figure]:
    """The figures by name. Most need a model that meets the conditions of Theorems 3 to 5."""
    drawn = {"limit": _limit(evidence), "distribution": _distribution(evidence)}
    if regular := {name: e for name, e in evidence.items() if e.data["limits"]["regular"]}:
        drawn |= {
            "sums": _sums(regular),
            "expansion": _expansion(regular),
            "agreement": _agreement(regular),
            "plugin": _plugin(regular),
        }
    return drawn


def _sizes(evidence: Evidence) -> list[int]:
    return [size["n"] for size in evidence.data["sizes"]]


def _limit(evidence: ByModel) -> Figure:
    figure, panels = style.panels(list(evidence), xlabel="Share $t$", ylabel=r"$\phi_n(t)$")
    for axes, e in zip(panels, evidence.values(), strict=True):
        for index, colour in ((0, style.ORANGE), (-1, style.BLUE)):
            label = f"$n$ = {_sizes(e)[index]:,}"
            band = e.data["bands"][index]
            axes.fill_between(e.data["shares"], *band, color=colour, alpha=0.6, lw=0, label=label)
        curve = e.data["limits"]["limit_curve"]
        axes.plot(curve["t"], curve["phi"], color=style.BLACK, linewidth=0.7, label="limit")
        axes.axhline(0.5, **style.GUIDE)
        axes.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    style.legend(figure)
    return figure


def _distribution(evidence: ByModel) -> Figure:
    titles = [f"{name}, n = {e.data['histogram']['n']:,}" for name, e in evidence.items()]
    figure, panels = style.panels(titles, xlabel="Share $t_n$", ylabel="Density")
    for axes, e in zip(panels, evidence.values(), strict=True):
        histogram, limits = e.data["histogram"], e.data["limits"]
        edges = histogram["edges"]
        axes.stairs(histogram["density"], edges, fill=True, color="#BBBBBB", label="simulated")
        axes.axvline(limits["proportion"], **style.GUIDE, label="$t_0$")
        axes.locator_params(nbins=4)
        t = np.linspace(edges[0], edges[-1], 150)
        for form, suffix in SUFFIXES.items() if limits["regular"] else ():
            if (variance := limits[f"variance{suffix}"] / histogram["n"]) > 0:
                height = np.exp(-((t - limits["proportion"]) ** 2) / (2 * variance))
                axes.plot(t, height / np.sqrt(2 * np.pi * variance), **_look(form))
    style.legend(figure, columns=4)
    return figure


def _look(form: str) -> dict[str, Any]:
    return {**LOOKS[form], "label": LABELS[form]}


def _sums(evidence: ByModel) -> Figure:
    titles = ["(4.1), the MLE", "(4.2), the sample quantile"]
    figure, panels = style.panels(
        titles, xlabel="Printed sum (SDs)", ylabel="Actual error (SDs)", height=1.7, sharey=True
    )
    for axes, name in zip(panels, ("mle", "quantile"), strict=True):
        for index, (model, e) in enumerate(evidence.items()):
            left, right = e.data["sides"][name]
            look = style.series(index + 2)
            axes.plot(right, left, **look, markersize=2.5, ls="none", label=style.plain(model, 18))
        axes.axline((0, 0), slope=1, **_look("printed"))
        axes.set(xlim=(-3.5, 3.5), ylim=(-3.5, 3.5))
    panels[1].axline((0, 0), slope=-1, **_look("corrected"))
    style.legend(figure)
    return figure


def _expansion(evidence: ByModel) -> Figure:
    titles = ["As printed", "Corrected"]
    figure, panels = style.panels(
        titles, xlabel="Sample size $n$", ylabel="Greatest error", sharey=True
    )
    for axes, form in zip(panels, LOOKS, strict=True):
        for index, (model, e) in enumerate(evidence.items()):
            # An undefined median stands for the largest float, which has no place on an axis.
            shown = [m for m in e.data["gaps"][form] if 0 < m.computed < 1]
            look = {**style.series(index + 2), "label": style.plain(model, 18)}
            style.bars(axes, [m.n for m in shown], shown, **look)
        sizes = np.array(_sizes(e))
        axes.plot(sizes, 1.0 / sizes**2, **style.GUIDE, label="$1/n^2$")
        axes.set_yscale("log")
        axes.yaxis.set_minor_locator(NullLocator())
        style.size_axis(axes, _sizes(e))
    style.legend(figure, columns=4)
    return figure


def _agreement(evidence: ByModel) -> Figure:
    titles = ["As printed: within one label", "Corrected: identical"]
    figure, panels = style.panels(
        titles, xlabel="Sample size $n$", ylabel="Share of samples", sharey=True
    )
    for index, (model, e) in enumerate(evidence.items()):
        look = {**style.series(index + 2), "label": style.plain(model, 18)}
        style.bars(panels[0], _sizes(e), e.data["within_one_as_printed"], **look)
        style.bars(panels[1], _sizes(e), e.data["identical"], **look)
    for axes in panels:
        axes.axhline(0.95, **style.GUIDE, label="0.95")
        style.size_axis(axes, _sizes(e))
    style.legend(figure, columns=4)
    return figure


def _plugin(evidence: ByModel) -> Figure:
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
        style.bars(axes, list(ratios), ratios.values(), **look, linestyle="none", label=text)
    axes.axhline(1, **style.CORRECTED)
    for limit in (0.9, 1.1):
        axes.axhline(limit, **style.GUIDE, label="10% margin")
    style.name_axis(axes, list(evidence))
    axes.set_xlim(-0.5, len(evidence) - 0.5)
    style.legend(figure, columns=4)
    return figure

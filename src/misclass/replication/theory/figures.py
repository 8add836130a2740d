"""The chance in Lemma 5, and the errors of Newton's steps."""

import numpy as np
from matplotlib.figure import Figure

from misclass.replication.evidence import Evidence
from misclass.replication.report import style
from misclass.replication.theory import spacings


def figures(evidence: Evidence) -> dict[str, Figure]:
    return {"spacings": _spacings(evidence), "newton": _newton(evidence)}


def _spacings(evidence: Evidence) -> Figure:
    data = evidence.data["lemma5"]
    figure, (axes,) = style.panels(
        xlabel=r"$\log_{10} n$", ylabel="Chance of no small gap", height=2.0
    )
    powers, density = np.linspace(1.5, 10, 60), spacings.LAWS["normal"][1]
    for index, curve in enumerate(data["curves"]):
        look, delta = style.series(index), curve["delta"]
        expected = [spacings.formula(10**power, delta, density) for power in powers]
        axes.plot(powers, expected, color=look["color"], linewidth=0.9)
        sizes = np.log10(data["sizes"])
        style.bars(axes, sizes, curve["chances"], label=f"δ = {delta}", linestyle="none", **look)
    style.legend(figure)
    return figure


def _newton(evidence: Evidence) -> Figure:
    data = evidence.data["proposition1"]
    figure, (axes,) = style.panels(
        xlabel=r"$\log_{10} n$", ylabel=r"Mean of $\log_{10}$ error", height=2.2
    )
    powers = np.log10(data["sizes"])
    for index, step in enumerate(data["steps"]):
        first, last = step["levels"][0].computed, step["levels"][-1].computed
        run = powers - powers[0]
        axes.plot(
            powers, first + step["corrected"] * run, label="corrected rate", **style.CORRECTED
        )
        if index:
            axes.plot(powers, first + step["printed"] * run, label="printed rate", **style.PRINTED)
        style.bars(axes, powers, step["levels"], label="simulated", **style.SIMULATED)
        name = f"step {index}" if index else "start"
        axes.text(powers[-1] + 0.25, last, name, verticalalignment="center")
    axes.set_xlim(right=powers[-1] + 1.6)
    style.legend(figure)
    return figure

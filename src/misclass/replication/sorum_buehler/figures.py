"""The study's figures."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.report import style


def figures(evidence: Evidence) -> dict[str, Figure]:
    """Table 1 by simulation, the two bounds, and the UMVU estimator against the count."""
    laws = evidence.data["populations"]
    return {
        "simulated": _simulated(evidence),
        "bounds": _bounds(evidence),
        "idealised": _comparison(evidence, [law for law in laws if not law["birds"]]),
        "penguins": _comparison(evidence, [law for law in laws if law["birds"]]),
    }


def _simulated(evidence: Evidence) -> Figure:
    figure, axes = style.panels(
        ["Error count", "UMVU estimator"],
        xlabel="Distance $C$",
        ylabel="Simulated variance / formula",
        sharey=True,
    )
    cells = evidence.data["cells"]
    for panel, name in zip(axes, ("var_count", "var_umvu"), strict=True):
        panel.axhline(1, **style.GUIDE)
        for index, m in enumerate(sorted({cell["m"] for cell in cells.values()})):
            keys = [key for key, cell in cells.items() if cell["m"] == m]
            c = [cells[key]["c"] + 0.07 * (index - 1) for key in keys]
            ratios = [_over_printed(evidence.measurements[f"{key}.{name}"]) for key in keys]
            style.bars(
                panel, c, ratios, label=f"$m$ = {m}", linestyle="none", **style.series(index)
            )
    style.legend(figure)
    return figure


def _over_printed(value: Measurement) -> Measurement:
    unit = value.printed or np.nan
    return replace(
        value, computed=value.computed / unit, low=value.low / unit, high=value.high / unit
    )


def _bounds(evidence: Evidence) -> Figure:
    figure, (panel,) = style.panels(xlabel="Distance $c$", ylabel="Bound / UMVU variance", height=2)
    curves = evidence.data["curves"]
    panel.axhline(1, **style.GUIDE)
    for name, label, colour, line in (
        ("chapman_robbins", "Chapman–Robbins (5)", style.BLUE, "-"),
        ("bound", "Cramér–Rao (23)", style.ORANGE, "-."),
    ):
        panel.plot(
            curves["c"], np.divide(curves[name], curves["umvu"]), line, color=colour, label=label
        )
    style.legend(figure)
    return figure


def _comparison(evidence: Evidence, laws: list[dict[str, Any]]) -> Figure:
    design, sizes = evidence.data["design"], evidence.data["sizes"]
    # Each panel's measurement, its guide line, and the smallest size at which it applies.
    panels = {
        "Bias": ("umvu.bias", 0, 0),
        "MSE / the count's MSE": ("umvu.mse", 1, 0),
        "Coverage of its interval": ("umvu.coverage", design["level"], 0),
        "Share that pass as normal": ("passed", 1 - design["normality_level"], design["fewest"]),
    }
    figure, axes = style.panels(list(panels), xlabel="Test observations $m$", height=1.8)
    for panel, (name, guide, least) in zip(axes, panels.values(), strict=True):
        panel.axhline(guide, **style.GUIDE)
        shown = [m for m in sizes if m >= least]
        for index, law in enumerate(laws):
            values = [evidence.measurements[f"{law['key']}.m{m}.{name}"] for m in shown]
            style.bars(panel, shown, values, label=law["label"], **style.series(index))
        style.size_axis(panel, sizes)
        panel.set_xlim(min(sizes) / 1.25, max(sizes) * 1.25)
    axes[1].set_yscale("log")
    axes[1].set_yticks([0.5, 1, 2, 5, 10, 20], ["0.5", "1", "2", "5", "10", "20"])
    axes[1].yaxis.set_minor_locator(NullLocator())
    style.legend(figure, columns=4 if len(laws) == 4 else 3)
    return figure

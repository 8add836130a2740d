"""The one style that every figure shares.

The sections import this module, so it loads matplotlib only when something is drawn.
"""

import io
import json
import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from cycler import cycler
from numpy.typing import ArrayLike
lazy import matplotlib.style
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from misclass.replication.evidence import Measurement
lazy from misclass.replication.report.plotted import plotted

# In inches. On a phone 390 pixels wide, the type is then 11 pixels high.
WIDTH = 4.65

# Okabe and Ito's palette, which colour-blind readers can tell apart. Shape repeats the colour.
BLUE, RED, GREEN, ORANGE, PURPLE, SKY, BLACK, GREY = COLOURS = (
    "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#222222", "#777777",
)  # fmt: skip
MARKERS = "os^Dv<>P"

# Lines mean the same in every figure: the paper's misprint, the right formula, a mere guide.
PRINTED: dict[str, Any] = {"color": RED, "linestyle": "--"}
CORRECTED: dict[str, Any] = {"color": BLUE, "linestyle": "-"}
GUIDE: dict[str, Any] = {"color": GREY, "linestyle": ":", "linewidth": 1.0}
SIMULATED: dict[str, Any] = {"color": BLACK, "marker": "o", "linestyle": "none"}

_SETTINGS = {
    "font.size": 9.5,
    "axes.titlesize": "medium",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.prop_cycle": cycler(color=COLOURS),
    "figure.labelsize": "medium",
    "legend.frameon": False,
    "legend.columnspacing": 1.0,
    "legend.handlelength": 1.6,
    "legend.handletextpad": 0.5,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "svg.hashsalt": "misclass",
}


def styled() -> AbstractContextManager[None]:
    """The context in which figures are drawn and saved."""
    # "default" first, so that a user's matplotlibrc cannot change the bytes.
    return matplotlib.style.context(["default", _SETTINGS])


def plain(text: str, width: int = 28) -> str:
    """A user's text, wrapped, in a form that matplotlib draws as it stands."""
    wrapped = textwrap.fill(text, width, max_lines=2, placeholder="…").replace("$", r"\$")
    # A legend skips a label that starts with an underscore.
    return "\u200b" + wrapped if wrapped.startswith("_") else wrapped


def series(index: int) -> dict[str, Any]:
    """The colour and marker of the `index`-th line in a panel."""
    colour, lap = index % len(COLOURS), index // len(COLOURS)
    return {"color": COLOURS[colour], "marker": MARKERS[(index + lap) % len(MARKERS)]}


def panels(
    titles: Sequence[str] = ("",),
    *,
    xlabel: str = "",
    ylabel: str = "",
    height: float | None = None,
    columns: int = 2,
    sharey: bool = False,
) -> tuple[Figure, list[Axes]]:
    """A figure with one panel for each title, and `height` inches for each row of panels.

    Titles are drawn as plain text, so they can be models' names. The labels serve all panels.
    """
    columns = min(columns, len(titles))
    rows = math.ceil(len(titles) / columns)
    row_height = height or (1.9 if len(titles) == 1 else 1.7 if rows == 1 else 1.45)
    figure = Figure(figsize=(WIDTH, 0.6 + rows * row_height), layout="constrained")
    axes: list[Axes] = []
    for index, title in enumerate(titles):
        panel = figure.add_subplot(
            rows, columns, index + 1, sharey=axes[0] if sharey and axes else None
        )
        # A fixed height spares matplotlib a search for one, which is a third of the layout's cost.
        panel.set_title(plain(title, 56 // columns), y=1.0)
        if index + columns >= len(titles):
            panel.set_xlabel(xlabel)
        axes.append(panel)
    if rows == 1:
        axes[0].set_ylabel(ylabel)
    elif ylabel:
        figure.supylabel(ylabel)
    return figure, axes


def bars(
    axes: Axes, x: ArrayLike, values: Iterable[Measurement], of: Any = None, **look: Any
) -> None:
    """Plot measurements with their 99.9% Monte Carlo intervals; an infinite one has no bar.

    Where points are set apart to be seen, `of` has their true places or names, for the download.
    """
    table = np.array([(m.computed, m.low, m.high) for m in values], dtype=float).reshape(-1, 3)
    computed, low, high = np.where(np.isfinite(table), table, np.nan).T
    reach = np.maximum(np.nan_to_num([computed - low, high - computed]), 0)
    drawn = axes.errorbar(x, computed, yerr=reach, **{"marker": "o", "elinewidth": 1.0, **look})
    vars(drawn)["places"] = x if of is None else of


def size_axis(axes: Axes, sizes: Sequence[int]) -> None:
    """Make the horizontal axis logarithmic, with at most four of the sample sizes as its ticks."""
    ticks = sorted(set(sizes))
    ticks = ticks[:: math.ceil(len(ticks) / 4) or 1]
    axes.set_xscale("log")
    axes.set_xticks(ticks, [str(size) for size in ticks])
    axes.xaxis.minorticks_off()


def name_axis(axes: Axes, names: Sequence[str]) -> None:
    """Put names at 0, 1, 2, ... on the horizontal axis, upright where they would collide."""
    upright = len(names) > 4
    labels = [plain(name, 14 if upright else 48 // len(names)) for name in names]
    axes.set_xticks(range(len(names)), labels, rotation=90 if upright else 0)


def legend(figure: Figure, columns: int = 3) -> None:
    """One legend above all panels, with each label once, in as many of `columns` as fit."""
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if not entries:
        return
    for count in range(columns, 0, -1):
        key = figure.legend(entries.values(), entries, loc="outside upper center", ncols=count)
        width, height = np.divide(key.get_window_extent().size, figure.dpi)
        if width <= WIDTH - 0.1 or count == 1:
            break
        key.remove()
    # The panels were sized for one row of legend, and many models must not squeeze them.
    figure.set_figheight(figure.get_figheight() + max(height - 0.25, 0))


def svg(figure: Figure) -> bytes:
    """The figure as SVG, the same bytes on every run, with its numbers as its description."""
    buffer = io.BytesIO()
    metadata = {"Date": None, "Creator": None, "Description": json.dumps(plotted(figure))}
    figure.savefig(buffer, format="svg", metadata=metadata)
    # The HTML embeds every figure, so drop indentation, and digits beyond a hundredth of a point.
    coordinates = re.compile(rb' (?:d|x|y)="[^"]*"')
    rounded = coordinates.sub(lambda c: re.sub(rb"(\.\d\d)\d+", rb"\1", c[0]), buffer.getvalue())
    return re.sub(rb"\s*\n\s*", b" ", rounded)

"""The figure of `--plot`: the data with the fitted mixture and the cut, and θ's posterior."""

import warnings
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from misclass.checks import Floats
from misclass.cli.method import Method, Outcome
from misclass.cli.summary import Batch, Rows
from misclass.mixture.pieces import slices
from misclass.tables.table import shown

MOST_DRAWN = 6  # batches
G_COLOUR, H_COLOUR, ESTIMATE_COLOUR = "#e69f00", "#56b4e9", "#cc79a7"
# Far values would squeeze the rest into one bar. The axis label counts those left off.
TAIL, FENCE = 0.0005, 3


def draw(rows: Rows, batches: list[Batch], method: Method, notes: list[str]) -> Figure:
    """One row of two panels for each batch. Batches that misfit come first."""
    batches = sorted(batches, key=lambda batch: not batch.misfit)
    if len(batches) > MOST_DRAWN:
        notes.append(f"the plot shows {MOST_DRAWN} of the {len(batches):,} batches")
        del batches[MOST_DRAWN:]
    figure = Figure(figsize=(10, 3.8 * len(batches)), layout="constrained")
    panels = figure.subplots(len(batches), 2, squeeze=False, width_ratios=[3, 2])
    for batch, (left, right) in zip(batches, panels, strict=True):
        x = (
            rows.values
            if batch.name is None
            else rows.values[rows.groups == rows.names.index(batch.name)]
        )
        _panels(left, right, x, batch, method)
    keys = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=4, frameon=False)
    return figure


def save(figure: Figure, path: Path, kind: str) -> None:
    """Write the figure. A character that the font lacks is drawn as a box."""
    with warnings.catch_warnings(), matplotlib.rc_context({"text.usetex": False}):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(path, format=kind, dpi=150)


def _panels(left: Axes, right: Axes, x: Floats, batch: Batch, method: Method) -> None:
    args, cuts, scale = method.args, np.ravel(batch.regions), method.args.column
    logged = args.scale == "ratio" and not method.calibration
    with np.errstate(all="ignore"):
        edges = _edges(np.log(x) if logged else x, method)
    # No labels are drawn, so `--fdr` would cost q-values for nothing.
    outcome = replace(method, args=Namespace(**vars(args) | {"fdr": None})).apply(x)
    if logged:
        with np.errstate(all="ignore"):
            x, cuts, scale = np.log(x), np.log(cuts), f"log of {scale}"
    _data(left, x, edges, outcome, batch, method, cuts, scale)
    if method.null is None:
        _posterior(right, outcome.inference, batch, args.level)
    else:
        _discoveries(right, outcome.result.q_value, args.fdr)


def _data(
    axes: Axes,
    x: Floats,
    edges: Floats,
    outcome: Outcome,
    batch: Batch,
    method: Method,
    cuts: Floats,
    scale: str,
) -> None:
    chance = outcome.result.probability
    total, from_g = np.histogram(x, edges)[0], np.histogram(x, edges, weights=chance)[0]
    axes.stairs(from_g, edges, fill=True, color=G_COLOUR, label="expected from g")
    axes.stairs(total, edges, baseline=from_g, fill=True, color=H_COLOUR, label="expected from h")
    if (shares := _fitted_shares(x, edges, outcome.inference, method)) is not None:
        centres, counts = (edges[:-1] + edges[1:]) / 2, x.size * shares
        axes.plot(centres, counts, ".-", color="black", markersize=3, label="fitted mixture")
    for number, cut in enumerate(cuts[(edges[0] <= cuts) & (cuts <= edges[-1])]):
        axes.axvline(cut, color="black", linestyle="--", label=None if number else "cut")
    if beyond := x.size - total.sum():
        scale += f" ({beyond:,} beyond the axis)"
    title = "Data" if batch.name is None else f"Batch {shown(batch.name)}"
    title += f": {batch.classified_g:,} of {batch.size:,} labelled g"
    if batch.misfit:
        title += ", but the model does not fit"
    axes.set_title(title, parse_math=False)
    axes.set_xlabel(scale, parse_math=False)
    axes.set_ylabel("rows")
    _count_axis(axes)


def _count_axis(axes: Axes) -> None:
    axes.set_ylim(0, max(1, axes.get_ylim()[1]))
    axes.locator_params(axis="y", integer=True)


def _edges(x: Floats, method: Method) -> Floats:
    finite = x[np.abs(x) < 1e300]
    low, high = np.quantile(finite, [TAIL, 1 - TAIL], method="nearest") if finite.size else (0, 0)
    if finite.size:
        # A small batch's quantiles include its wild values, such as a 9999 for "missing".
        first, last = np.quantile(finite, [0.02, 0.98], method="nearest")
        reach = FENCE * (last - first) or np.inf
        inside = finite[(finite >= max(low, first - reach)) & (finite <= min(high, last + reach))]
        low, high = inside.min(), inside.max()
    if _counts(method):
        step = np.ceil((high - low + 1) / 60)
        return np.arange(low - 0.5, high + step, step)
    if method.args.scale in ("probability", "p-value") and high - low > 0.5:
        low, high, margin = 0, 1, 0.0
    else:
        margin = (
            max(0.02 * (high - low), 1e-9 * abs(high)) if high > low else max(0.5, abs(high) / 2)
        )
    # A reference's curve is itself a histogram, so a small one needs wide bars.
    line = method.calibration
    size = min(x.size, line.g.size + line.h.size) if line else x.size
    return np.linspace(low - margin, high + margin, int(np.clip(np.sqrt(size), 10, 60)) + 1)


def _counts(method: Method) -> bool:
    known = method.model.h if method.model else method.null
    return method.args.family == "poisson" or hasattr(known, "pmf")


def _fitted_shares(x: Floats, edges: Floats, fit: Any, method: Method) -> Any:
    """The fitted mixture's mass in each bar. Ratios alone say nothing of its shape."""
    if method.model:
        return np.diff(method.model.aligned(x)[0].cdf(edges, fit.theta))
    if method.calibration:
        g, h = (
            np.histogram(s, edges)[0] / s.size for s in (method.calibration.g, method.calibration.h)
        )
        return fit.theta * g + (1 - fit.theta) * h
    if not method.args.family and method.null is None:
        return None
    inside = edges[:-1, None] + np.diff(edges)[:, None] * (np.arange(24) + 0.5) / 24
    x = (inside.round() if _counts(method) else inside).ravel()
    with np.errstate(all="ignore"):
        density = sum(fit.densities(x)) if method.args.family else fit.density(x)
    return np.reshape(density, inside.shape).mean(axis=1) * np.diff(edges)


def _discoveries(axes: Axes, q_value: Floats, fdr: float | None) -> None:
    """With only a null θ has no posterior, and the choice to make is that of a rate."""
    rates = np.linspace(0, max(0.3, fdr or 0), 301)
    calls = sum(
        np.sort(q_value[part]).searchsorted(rates, "right") for part in slices(q_value.size)
    )
    axes.step(rates, calls, color="black", where="post")
    if fdr:
        axes.axvline(fdr, color=ESTIMATE_COLOUR, label="chosen rate")
    axes.set(title="Calls at each rate", xlabel="false discovery rate", ylabel="rows labelled g")
    _count_axis(axes)


def _posterior(axes: Axes, posterior: Any, batch: Batch, level: float) -> None:
    low, high = posterior.theta_interval(0.9999)
    margin = 0.1 * (high - low) or 0.05
    edges = np.linspace(max(low - margin, 0), min(high + margin, 1), 301)
    cdf = posterior.theta_cdf(edges)
    if edges[0] == 0:
        cdf[0] = 0  # so that a point mass at 0 falls in the first step
    density = np.diff(cdf) / np.diff(edges)
    axes.axvspan(*batch.theta_interval, color="0.88", label=f"{100 * level:.10g}% interval")
    axes.stairs(density, edges, color="black", baseline=None)
    axes.axvline(batch.theta, color=ESTIMATE_COLOUR, label="estimate")
    axes.axvline(batch.theta_mode, color=ESTIMATE_COLOUR, linestyle=":", label="most likely")
    axes.set(
        title=f"Posterior of θ, estimated at {batch.theta:.3g}",
        xlabel="θ, the share from g",
        ylabel="density",
    )
    axes.set_ylim(bottom=0)
    axes.locator_params(axis="x", nbins=6)

"""The summary of `misclass classify`, for people and for programs."""

import math
import re
from argparse import Namespace
from dataclasses import dataclass
from typing import Any

import numpy as np

from misclass.checks import Floats
from misclass.cli.method import Method, Outcome
from misclass.cli.regions import Regions, describe, regions_of
from misclass.mixture.goodness import excuse
from misclass.mixture.pieces import Narrow
from misclass.tables.table import shown

MOST_LISTED = 50  # batches
NOT_A_FILE = {None: "nowhere: --out names a file for the labels", "-": "standard output"}
# What each rule knows besides, by its name in `--json` and in the library's result.
COMPONENTS = ["alpha", "alpha_sd", "beta", "beta_sd", "one_component", "description"]
NOUNS = {"log-ratio": "log ratio", "ratio": "ratio", "probability": "probability"}


@dataclass(frozen=True, eq=False)
class Rows:
    """The column's values and, with `--by`, each row's place among the batches' names."""

    values: Floats
    groups: Narrow | None
    names: list[str]


@dataclass(frozen=True)
class Batch:
    """One batch's figures. `undefined` marks one where an approximation's theory fails."""

    name: str | None
    size: int
    theta: float
    theta_mode: float
    theta_interval: tuple[float, float]
    classified_g: int
    expected_errors: float
    cut: float
    regions: Regions
    undefined: bool
    fit: dict[str, Any] | None
    extra: dict[str, Any]

    @property
    def misfit(self) -> bool:
        return bool(self.fit and self.fit["misfit"])


def sum_up(rows: Rows, outcome: Outcome, method: Method) -> list[Batch]:
    """Each batch's figures, in the order of the file."""
    result, inference = outcome.result, outcome.inference
    names = [None] if rows.groups is None else [rows.names[code] for code in result.groups]
    sizes = result._batches.sizes

    def each(figure: Any) -> list[Any]:
        return list(np.broadcast_to(figure, len(names)).tolist())

    def records(figures: dict[str, Any]) -> list[dict[str, Any]]:
        columns = {key: each(figure) for key, figure in figures.items()}
        return [{key: column[i] for key, column in columns.items()} for i in range(len(names))]

    tested = hasattr(inference, "goodness")
    columns = (
        names,
        each(sizes),
        each(result.theta),
        each(inference.theta_mode),
        zip(*map(each, inference.theta_interval(method.args.level)), strict=True),
        each(np.rint(result.proportion * sizes).astype(int)),
        each(result.expected_errors),
        each(_cut(result, method)),
        regions_of(rows.values, outcome, method),
        each(getattr(result, "undefined", False)),
        records(vars(inference.goodness)) if tested else each(None),
        records(_extra(inference, method)),
    )
    return [Batch(*figures) for figures in zip(*columns, strict=True)]


def as_json(batches: list[Batch], unlabelled: int, args: Namespace) -> dict[str, Any]:
    """One batch's figures, or with `--by` the totals and a list of every batch's figures."""
    common = {"rule": args.rule, "level": args.level, "fdr": args.fdr}
    common |= {"unlabelled": unlabelled, "out": args.out}
    records = [_record(batch) for batch in batches]
    if not args.by:
        del records[0]["name"]
        return records[0] | common
    keys = "size", "classified_g", "expected_errors"
    totals = {key: sum(record[key] for record in records) for key in keys}
    return totals | common | {"batches": records}


def misfit_as_json(batches: list[Batch], args: Namespace) -> dict[str, Any]:
    """The tests of fit alone, since the other figures would mislead."""
    records = [{"name": batch.name, "fit": batch.fit} for batch in batches]
    return {"out": None} | ({"batches": records} if args.by else {"fit": records[0]["fit"]})


def as_text(batches: list[Batch], unlabelled: int, method: Method) -> str:
    """The same figures as a few lines, after a table of the batches if there are several."""
    args, first = method.args, batches[0]
    size, to_g = sum(batch.size for batch in batches), sum(batch.classified_g for batch in batches)
    errors = sum(batch.expected_errors for batch in batches)
    lines = {
        "Rows": f"{size:,}" + (f", and {unlabelled:,} left unlabelled" if unlabelled else ""),
        **(_across(batches, method) if args.by else _alone(first, method)),
        "Evidence of g": _evidence(batches, method),
        "Labelled g": f"{to_g:,} ({to_g / size:.1%}){_which(first, method)}",
        "Expected errors": f"{errors:,.1f} ({errors / size:.1%})",
        "Fit": describe_fit(batches),
        "Written to": NOT_A_FILE.get(args.out, args.out),
    }
    text = [f"{name + ':':17}{value}" for name, value in lines.items() if value]
    return "\n".join([*_table(batches, method), "", *text] if args.by else text)


def describe_fit(batches: list[Batch]) -> str:
    """The result of the tests of fit: that of the worst batch, if there are several."""
    fits = [(batch.fit, batch.name) for batch in batches if batch.fit]
    if not fits:
        return "not tested, since ratios alone cannot show that they are wrong"
    worst, name = min(fits, key=lambda pair: (not pair[0]["misfit"], pair[0]["p_value"]))
    if name is None:
        return str(worst["message"])
    if not worst["misfit"]:
        distance, p = worst["distance"], worst["p_value"]
        figures = f"distance {distance:.3f}, p = {p:.2g}.{excuse(distance, p, len(fits))}"
        return f"No clear misfit in any batch. The worst is {shown(name)}: {figures}"
    failed = f"{sum(batch.misfit for batch in batches):,} of {len(fits):,} batches clearly misfit"
    return f"{failed}. The worst is {shown(name)}. {worst['message']}"


def _cut(result: Any, method: Method) -> Any:
    """A log ratio; or with a reference or a family, a value of the column; or NaN for none."""
    if method.args.fdr or method.null is not None:
        return math.nan
    if method.calibration and method.args.rule != "exact":
        return method.calibration.score_at(result.cut)
    return result.cut


def _extra(result: Any, method: Method) -> dict[str, Any]:
    if method.args.family:
        return {name: getattr(result, name) for name in COMPONENTS}
    if method.null is None:
        return {}
    figures = {"alternative": result.alternative}
    if method.null == "empirical":
        figures |= {"null_mean": result.null.mean(), "null_sd": result.null.std()}
    return figures


def _record(batch: Batch) -> dict[str, Any]:
    def finite(value: float) -> float | None:
        return value if math.isfinite(value) else None

    regions = [[finite(low), finite(high)] for low, high in batch.regions]
    record = vars(batch) | {"cut": finite(batch.cut), "regions": regions} | batch.extra
    del record["extra"]
    return record


def _alone(batch: Batch, method: Method) -> dict[str, str]:
    """The lines on one batch's θ, and on what was learned of g and h."""
    (theta, mode, interval), level, extra = _theta(batch), _level(method), batch.extra
    if method.null is not None:
        share = f"θ = {theta} (an estimate of the least that explains the data), "
        share += f"one-sided {level} {interval}"
    else:
        kind = "posterior mean" if method.args.rule == "exact" else f"{method.args.rule} rule"
        share = f"θ = {theta} ({kind}), {mode} (most likely), {level} {interval}"
    # The line on the labels gives the cut, which under `--fdr` is not the description's.
    sentences = re.split(r"(?<=\.) ", extra.get("description", ""))
    components = " ".join(text for text in sentences if not text.endswith("to g."))
    lines = {"Share of g": share, "Components": components}
    if "null_mean" in extra:
        lines["Null"] = f"{_null(batch)}, estimated from the centre of the data"
    return lines


def _across(batches: list[Batch], method: Method) -> dict[str, str]:
    """What the table of batches leaves to be said."""
    if method.null is not None:
        return {"Share of g": "each θ estimates the least that explains its batch"}
    if not method.args.family:
        return {}
    text = f"g is each batch's {method.args.family} component of lower mean, as --json describes."
    if single := [batch for batch in batches if batch.extra["one_component"]]:
        text += (
            f" One component explains {len(single):,} of the batches as well as two, so that "
            f"their split may mean nothing. The first is {shown(single[0].name or '')}."
        )
    return {"Components": text}


def _evidence(batches: list[Batch], method: Method) -> str:
    """An estimate of θ is above 0 even with no g, and a few rows may then be labelled g."""
    doubtful = [batch for batch in batches if batch.theta_interval[0] == 0 and not batch.misfit]
    if not doubtful or method.args.family:
        return ""
    called = sum(batch.classified_g for batch in doubtful)
    if method.args.by:
        count = f"{len(doubtful):,} of the {len(batches):,} batches"
        text = f"not shown in {count}, whose intervals include 0."
        text += f" They hold {called:,} of the rows labelled g." if called else ""
    else:
        text = "not shown: the interval includes 0, so there may be no g at all."
    if method.null == "empirical":
        text += " But an estimated null can absorb common effects, and is then too wide."
    return text


def _which(batch: Batch, method: Method) -> str:
    args = method.args
    rate = f", at a false discovery rate of {100 * args.fdr:.10g}%" if args.fdr else ""
    if args.by:
        return rate and f"{rate} in each batch, not over the whole file"
    noun = "score" if method.calibration else NOUNS.get(args.scale, args.scale or "value")
    where = describe(batch.regions, closed=method.has_no_cut)
    those = ", those with" if batch.classified_g else ", since no row has"
    return f"{where and f'{those} a {noun} {where}'}{rate}"


def _level(method: Method) -> str:
    return f"{100 * method.args.level:.10g}% interval"


def _null(batch: Batch) -> str:
    return f"norm({batch.extra['null_mean']:.4g}, {batch.extra['null_sd']:.4g})"


def _theta(batch: Batch) -> tuple[str, str, str]:
    """θ, its mode and its interval, with enough decimals to show the width to two digits."""
    low, high = batch.theta_interval
    width = min(high - low, batch.theta or 1) if "alternative" in batch.extra else high - low
    digits = min(12, max(3, 1 - math.floor(math.log10(width or 1))))
    theta, mode, *ends = (f"{x:.{digits}f}" for x in (batch.theta, batch.theta_mode, low, high))
    return theta, mode, f"[{', '.join(ends)}]"


def _table(batches: list[Batch], method: Method) -> list[str]:
    rows = []
    for batch in batches[:MOST_LISTED]:
        (theta, mode, interval), extra = _theta(batch), batch.extra
        row = {"batch": shown(batch.name or ""), "rows": f"{batch.size:,}", "θ": theta}
        if method.null is None:
            row["most likely"] = mode
        row[_level(method)] = interval
        if "alpha" in extra:
            row |= {"mean of g": f"{extra['alpha']:.5g}", "mean of h": f"{extra['beta']:.5g}"}
        if "null_mean" in extra:
            row["null"] = _null(batch)
        row["labelled g"] = f"{batch.classified_g:,}"
        rows.append(row | {"expected errors": f"{batch.expected_errors:,.1f}"})
    cells = [list(rows[0]), *(list(row.values()) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:], strict=True)])
        for row in cells
    ]
    if len(batches) > MOST_LISTED:
        lines.append(f"and {len(batches) - MOST_LISTED:,} more, which --json lists")
    return lines

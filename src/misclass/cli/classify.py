"""`misclass classify`: read a table, classify its rows, and write it back with the result."""

import re
import sys
from argparse import Namespace
from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray

from misclass.checks import BadValue, Floats
from misclass.cli import summary
from misclass.cli.method import Method, Outcome, choose
from misclass.cli.options import check_classify, layout_of
from misclass.cli.printing import print_json, print_notes
from misclass.cli.progress import Progress
from misclass.cli.summary import Batch, Rows
from misclass.tables import files
from misclass.tables.columns import Codes, categories, combinations, numbers
from misclass.tables.reading import read_table
from misclass.tables.table import Table, folded, shown
from misclass.tables.writing import check_room, write_table
lazy from misclass.cli import plot
lazy from misclass.mixture.exact import RuledOut
lazy from misclass.mixture.null_scores import excess_spread

# The added columns, and the result's attributes that fill them. The last needs `--fdr`.
ADDED = {"probability": "probability", "label": "labels", "q_value": "q_value"}
MISFIT_STATUS = 3
OPTION = "--keep-missing to keep such rows unlabelled"


def run(args: Namespace) -> int:
    """Classify the file, write what was asked for, and print the summary."""
    check_classify(args)
    table_format = args.out and files.output_format(args.out, files.TABLE_FORMATS)
    plot_format = args.plot and files.output_format(args.plot, files.PLOT_FORMATS)
    files.check_outputs(_given(args.out, args.plot), _given(args.file, args.reference))
    layout = layout_of(args, keep_blank=args.keep_missing)
    # The stack puts the outputs in place together, after the progress line is erased.
    with (
        ExitStack() as outputs,
        Progress(["reading", "classifying", "writing"]) as progress,
        read_table(args.file, [args.column, *args.by], layout) as table,
    ):
        added = {args.prefix + name: ADDED[name] for name in list(ADDED)[: 3 if args.fdr else 2]}
        if args.out:
            check_room(table, list(added), table_format, args.prefix)
        rows, used = _rows(table, args)
        method = choose(args, table.notes)
        progress.begin("classifying")
        # This sorts a copy of the values, for which there is more room before the result is held.
        doubts = _narrow_null(rows.values, method.null) if args.h and method.null else []
        outcome = _classify(rows, used, table, method)
        batches = summary.sum_up(rows, outcome, method)
        refused = not args.allow_misfit and any(batch.misfit for batch in batches)
        if not refused:
            table.notes += doubts
        columns = {name: getattr(outcome.result, source) for name, source in added.items()}
        unlabelled, drawn = used.size - rows.values.size, rows if args.plot else None
        del outcome, rows  # Writing and drawing each need the room.
        progress.begin("writing")
        if args.out and not refused:
            draft = outputs.enter_context(files.whole(args.out))
            write_table(
                table,
                columns,
                used,
                draft,
                table_format,
                verbatim=args.verbatim,
                advance=progress.advance,
            )
        del columns
        if drawn:
            figure = plot.draw(drawn, batches, method, table.notes)
            plot.save(figure, outputs.enter_context(files.whole(args.plot)), plot_format)
    if refused:
        return _refuse(batches, args)
    _report(batches, unlabelled, method, table.notes)
    return 0


def _given(*values: str | None) -> list[str]:
    return [value for value in values if value is not None]


def _rows(table: Table, args: Namespace) -> tuple[Rows, NDArray[np.bool_]]:
    """The rows that can be classified, and where they are in the table."""
    column = table.find(args.column)
    values = numbers(table, column, args.decimal)
    used = ~np.isnan(values)
    if not args.keep_missing:
        table.require(used, column, "a number", OPTION)
    names: list[str] = []
    codes: NDArray[np.integer] | None = None
    if args.by:
        columns = dict.fromkeys(map(table.find, args.by))
        names, codes = combinations([_batches(table, by, args.keep_missing) for by in columns])
        used &= codes >= 0
    if not used.any():
        raise ValueError(f"{table.source} has no row to classify in column {shown(args.column)}")
    if not used.all():
        values, codes = values[used], None if codes is None else codes[used]
    if codes is not None:
        codes = codes.astype(np.min_scalar_type(len(names)))
        codes.flags.writeable = False  # so that the library need not copy them
    return Rows(values, codes, names), used


def _classify(rows: Rows, used: NDArray[np.bool_], table: Table, method: Method) -> Outcome:
    """Apply the method, and restate its errors in terms of the file's rows and batches."""
    args = method.args
    try:
        return method.apply(rows.values, rows.groups)
    except ValueError as error:
        if isinstance(error, RuledOut):
            raise ValueError(_ruled_out(error, table, used, args)) from None
        if isinstance(error, BadValue) and error.position:
            row = int(np.flatnonzero(used)[error.position[-1]])
            raise table.fault(row, table.find(args.column), error.reason) from None
        named = re.sub(
            r"^Batch (\d+)", lambda m: f"Batch {shown(rows.names[int(m[1])])}", str(error)
        )
        raise ValueError(named) from None


def _batches(table: Table, column: int, keep_missing: bool) -> tuple[list[str], Codes]:
    texts, codes = categories(table, column)
    if not keep_missing:
        table.require(codes >= 0, column, "the name of a batch", OPTION)
    _note_look_alikes(texts, table.notes)
    return texts, codes


def _note_look_alikes(names: list[str], notes: list[str]) -> None:
    """A typing slip splits a batch. But ids can differ in case alone, so they are not merged."""
    seen: dict[str, str] = {}
    for name in names:
        if (other := seen.setdefault(folded(name).rstrip("."), name)) != name:
            notes.append(f"{shown(other)} and {shown(name)} look alike but are separate batches")
            return


def _narrow_null(values: Floats, null: Any) -> list[str]:
    """No test can tell a narrow null from many weak effects, but the user may know which it is."""
    if null != "empirical" and (excess := excess_spread(values, null)):
        return [
            f"the centre of the values is {excess:.2f} times as wide as the null. Either weak "
            "effects are common, or the null is too narrow and many calls are false: compare "
            "with --h empirical"
        ]
    return []


def _ruled_out(error: RuledOut, table: Table, used: NDArray[np.bool_], args: Namespace) -> str:
    numbered = np.flatnonzero(used) + 1
    known = " and ".join(
        f"data row {numbered[at]} can only be from {'g' if log_ratio > 0 else 'h'}"
        for at, log_ratio in sorted(error.labels.items())
    )
    where = f"{table.source}, column {shown(args.column)}"
    return f"{where}: {known}, which --prior {args.prior} rules out"


def _refuse(batches: list[Batch], args: Namespace) -> int:
    if args.json:
        print_json(summary.misfit_as_json(batches, args))
    look = f"see {args.plot}" if args.plot else "draw it with --plot"
    print(
        f"misclass: error: {summary.describe_fit(batches)}\n"
        f"No labels were written. Correct the model ({look}), or pass --allow-misfit.",
        file=sys.stderr,
    )
    return MISFIT_STATUS


def _report(batches: list[Batch], unlabelled: int, method: Method, notes: list[str]) -> None:
    args = method.args
    if undefined := sum(batch.undefined for batch in batches):
        notes.append(
            f"{undefined:,} batch(es) lie outside the {args.rule} rule's theory and were labelled "
            "as if the estimate of θ were exact; --rule exact has no such limit"
        )
    if args.json:
        print_json(summary.as_json(batches, unlabelled, args) | {"notes": notes})
    else:
        stream = sys.stderr if args.out == files.STANDARD_STREAM else sys.stdout
        print(summary.as_text(batches, unlabelled, method), file=stream)
    print_notes(notes)

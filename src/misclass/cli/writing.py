"""Write a table back with columns added."""

import csv
import io
import os
import re
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from misclass.cli.table import Added, Table, listed, literal

# Text that a spreadsheet would run, and the numbers (or lone sign) that only look like it.
FORMULA = r"^(\s*[=+@-]|[\t\r])"
NUMBER = r"(?i)\s*[+-]?([0-9.,'’ \xa0" "\u202f" r"]*(e[+-]?[0-9]+)?%?|inf|infinity|nan)\s*"
# Numbers that Excel would show as they are written: not 007, and not an id of 16 digits.
PLAIN_NUMBER = r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+(e[+-]?[0-9]{1,2})?)?"
PART = 122_880  # rows, which is one of DuckDB's row groups

# NaN in an added column reaches DuckDB as NULL, which is an empty cell.
ADDED = "probability, CASE WHEN probability IS NOT NULL THEN label END AS label"


def write_table(
    table: Table,
    names: list[str],
    added: Added,
    path: Path,
    kind: str,
    advance: Callable[[float], None],
) -> None:
    """Write `table` and the `added` probability and label, under the two `names`.

    `advance` is told the share of the work that is done.
    """
    header = table.names + names
    try:
        if kind == "parquet":
            from misclass.cli import parquet

            parquet.write(table, names, added, path)
        elif kind == "xlsx":
            from misclass.cli import workbook

            rows = chain([header], _typed_rows(table, added, advance))
            workbook.write(path, rows, len(table.rowids) + 1, len(header))
        else:
            _delimited(table, header, added, path, "\t" if kind == "tsv" else ",", advance)
    except duckdb.IOException as error:
        raise OSError(str(error).splitlines()[0]) from None


def _delimited(
    table: Table,
    header: list[str],
    added: Added,
    path: Path,
    separator: str,
    advance: Callable[[float], None],
) -> None:
    columns, ids = ", ".join(_inert_columns(table)), table.rowids

    # A positional join runs on one thread, so the rows are written in parts, side by side.
    def write_part(start: int) -> Path:
        part, rows = table.scratch / f"part{start}", slice(start, start + PART)
        with table.database.cursor() as cursor:
            cursor.register("added", {name: values[rows] for name, values in added.items()})
            cursor.execute(
                f"COPY (SELECT {columns}, {ADDED} FROM "
                f"(FROM data WHERE rowid BETWEEN {ids[rows][0]} AND {ids[rows][-1]}) "
                f"POSITIONAL JOIN added) TO {literal(part)} "
                f"(FORMAT csv, HEADER false, DELIMITER {literal(separator)}, NEW_LINE '\\n')"
            )
        return part

    line = io.StringIO()
    csv.writer(line, delimiter=separator).writerow(_inert_name(table, name) for name in header)
    starts = range(0, len(ids), PART)
    with path.open("wb") as output, ThreadPoolExecutor(os.cpu_count()) as pool:
        output.write(line.getvalue().removesuffix("\r\n").encode() + b"\n")
        for done, part in enumerate(pool.map(write_part, starts), 1):
            with part.open("rb") as content:
                shutil.copyfileobj(content, output, 1 << 20)
            part.unlink()
            advance(done / len(starts))


def _inert_name(table: Table, name: str) -> str:
    if not re.match(FORMULA, name) or re.fullmatch(NUMBER, name):
        return name
    table.notes.append(f"put ' before the column name {listed([name])}, which looks like a formula")
    return "'" + name


def _inert_columns(table: Table) -> list[str]:
    """SQL for each column as text, with an apostrophe before whatever a spreadsheet would run."""
    texts = [f"c{i}::VARCHAR" for i in range(len(table.names))]
    # The first character and the cast spare most cells the two patterns, which are slow.
    runs = [
        f"CASE WHEN ascii({text}) NOT IN (9, 10, 12, 13, 32, 43, 45, 61, 64) THEN false "
        f"WHEN TRY_CAST({text} AS DOUBLE) IS NULL "
        f"THEN regexp_matches({text}, {literal(FORMULA)}) "
        f"AND NOT regexp_full_match({text}, {literal(NUMBER)}) END"
        for text in texts
    ]
    counts = table.aggregate([f"count(*) FILTER ({test})" for test in runs])
    if sum(counts):
        table.notes.append(f"put ' before {sum(counts):,} cell(s) that look like formulas")
    return [
        f"CASE WHEN {test} THEN '''' || {text} ELSE {text} END" if count else text
        for text, test, count in zip(texts, runs, counts, strict=True)
    ]


def _typed_rows(
    table: Table, added: Added, advance: Callable[[float], None]
) -> Iterator[list[Any]]:
    """Rows for a workbook. One that came from a workbook keeps each cell's type."""
    if table.cells is None:
        rows = table.database.sql(f"SELECT {', '.join(_typed_columns(table))} FROM data").fetchall()
    else:
        rows = [tuple(table.cells[rowid]) for rowid in table.rowids]
    results = zip(rows, added["probability"].tolist(), added["label"].tolist(), strict=True)
    for done, (row, probability, label) in enumerate(results):
        if done % 10_000 == 0:
            advance(done / len(rows))
        yield [*row, None, None] if np.isnan(probability) else [*row, probability, label]


def _typed_columns(table: Table) -> list[str]:
    """SQL for each column as numbers, dates or truth values if Excel can hold it so, else text."""
    types = table.database.table("data").types
    plain = table.aggregate(
        [f"bool_and(regexp_full_match(c{i}::VARCHAR, '{PLAIN_NUMBER}'))" for i in range(len(types))]
    )
    return [
        f"c{i}"
        if str(kind) in ("BOOLEAN", "DATE", "TIMESTAMP")
        else f"c{i}::VARCHAR{'::DOUBLE' if plain[i] else ''}"
        for i, kind in enumerate(types)
    ]

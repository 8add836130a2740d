"""Excel workbooks, through openpyxl."""

import csv
import io
import warnings
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

from misclass.cli.table import Table, folded, listed, shown

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_576, 16_384, 32_767


def read(table: Table, content: bytes, sheet: str | None) -> tuple[str, list[list[Any]]]:
    """The title and the values of the sheet called `sheet`, or of the first, as a rectangle."""
    # openpyxl warns of each feature that it does not load, none of which is a value.
    with warnings.catch_warnings(action="ignore"):
        try:
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            titles = [page.title for page in book.worksheets]
            pages = [p for p in book.worksheets if not sheet or folded(p.title) == folded(sheet)]
            for page in pages[:1]:
                page.reset_dimensions()  # some programs record too small a size, which cuts rows
                rows = [list(row) for row in page.iter_rows(values_only=True)]
        except Exception as error:  # a damaged archive raises nearly any type
            raise ValueError(f"{table.source} cannot be read as xlsx: {error}") from None
    if not pages:
        raise ValueError(f"{table.source} has no such sheet. Its sheets are {listed(titles)}.")
    if len(titles) > 1 and not sheet:
        table.notes.append(f"read the first of the sheets {listed(titles)}; --sheet names another")
    for row in rows:
        while row and row[-1] is None:
            row.pop()
    while rows and not rows[-1]:
        rows.pop()
    width = max(map(len, rows), default=0)
    return pages[0].title, [row + [None] * (width - len(row)) for row in rows]


def as_csv(cells: list[list[Any]]) -> bytes:
    """The cells as CSV text, with one non-empty line for each row."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerows(map(_text, row) for row in cells)
    return text.getvalue().encode()


def _text(value: Any) -> Any:
    # Excel stores a date as its midnight.
    return value.date() if isinstance(value, datetime) and value.time() == time() else value


def write(path: Path, rows: Iterable[Sequence[Any]], height: int, width: int) -> None:
    """Write one sheet, in which no text becomes a formula."""
    if height > MOST_ROWS or width > MOST_COLUMNS:
        raise ValueError(
            f"an xlsx sheet holds {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns, and this table "
            f"has {height:,} and {width:,}: write CSV or Parquet"
        )
    book = Workbook(write_only=True)
    sheet = book.create_sheet("classified")
    try:
        for row in rows:
            sheet.append(
                [_cell(sheet, value) if isinstance(value, str) else value for value in row]
            )
    finally:
        book.save(path)  # which also closes openpyxl's temporary file


def _cell(sheet: Any, text: str) -> Any:
    if len(text) > LONGEST_TEXT or ILLEGAL_CHARACTERS_RE.search(text):
        raise ValueError(
            f"xlsx cannot hold the text {shown(text)}, which is too long or has a control "
            "character: write CSV or Parquet"
        )
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    return cell

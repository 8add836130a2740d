"""Excel workbooks, through openpyxl. A sheet is small enough to be held whole."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from datetime import date, datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from openpyxl import Workbook, load_workbook
from openpyxl.cell.cell import WriteOnlyCell
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from misclass.tables.blocks import SPACES, Array, Block, as_text, from_texts, matches, to_numpy
from misclass.tables.files import Source
from misclass.tables.table import (
    HEADER_WITHIN,
    Layout,
    Table,
    folded,
    header_likeness,
    listed,
    shown,
)

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_576, 16_384, 32_767  # Excel's own limits
MOST_UNPACKED = 2_000_000_000  # bytes
MOST_EMPTY_COLUMNS = 100
BLOCK_ROWS = 10_000
# Excel has no date before 1900, and counts a 29 February in that year.
FIRST_DATE = date(1900, 3, 1)
# Numbers that Excel would show as they are written: not 007, and not an id of 16 digits.
PLAIN_NUMBER = r"-?((0|[1-9]\d{0,14})(\.\d+(e[+-]?\d\d?)?)?|[1-9]e-\d\d?)"
# What XML cannot hold or would change is written as _x000D_, and so is an _ that starts such text.
NEEDS_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")

Row = dict[int, Any]  # the cells that hold something, by column


def read(source: Source, wanted: Sequence[str], layout: Layout) -> Table:
    """Read the sheet that `layout` names, or the first visible one."""
    notes: list[str] = []
    # openpyxl warns of each feature that it does not load, none of which is a value.
    with source.open() as file, warnings.catch_warnings(action="ignore"):
        try:
            titles, title, rows = _load(file, layout.sheet, notes)
        except MemoryError:
            raise
        except Exception as error:  # a damaged archive raises nearly any type
            raise ValueError(f"{source.name} cannot be read as xlsx: {error}") from None
    if title is None:
        raise ValueError(f"{source.name} has no such sheet. Its sheets are {listed(titles)}.")
    if len(titles) > 1 and not layout.sheet:
        notes.append(f"read {shown(title)} of the sheets {listed(titles)}; --sheet names another")
    name = f"{source.name} (--sheet {shown(title)})"
    header, *cells = _rectangle(rows, wanted, layout.keep_blank, name, notes)

    def blocks(columns: Sequence[int], first: int = 0) -> Iterator[Block]:
        for start in range(first, len(cells), BLOCK_ROWS):
            part = cells[start : start + BLOCK_ROWS]
            yield [from_texts([_text(row[i]) for row in part]) for i in columns]

    def tail() -> Iterator[Block]:
        return blocks(range(len(header)), max(0, len(cells) - 100))

    table = Table(name, list(map(_text, header)), blocks, tail, cells=cells, notes=notes)
    table.hold(wanted)
    return table


def _load(
    file: BinaryIO, sheet: str | None, notes: list[str]
) -> tuple[list[str], str | None, list[Row]]:
    """The titles of the sheets, that of the chosen one, and its rows."""
    with ZipFile(file) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
            raise ValueError(f"it unpacks to more than {MOST_UNPACKED:,} bytes, which is the limit")
    with closing(load_workbook(file, read_only=True, data_only=True, keep_links=False)) as book:
        titles = [page.title for page in book.worksheets]
        pages = [p for p in book.worksheets if not sheet or folded(p.title) == folded(sheet)]
        if not pages:
            return titles, None, []
        page = min(pages, key=lambda page: page.sheet_state != "visible")
        rows, unset = [], set()
        for number, cells in enumerate(_cells(page)):
            rows.append({cell.column - 1: _value(cell) for cell in cells if cell.value is not None})
            # A formula whose result is the empty text has another type.
            if any(cell.value is None and cell.data_type == "n" for cell in cells):
                unset.add(number)
    if unset:
        _keep_formulas(file, page.title, rows, unset, notes)
    return titles, page.title, rows


def _cells(page: Any) -> Iterator[list[Any]]:
    page.reset_dimensions()  # some programs record too small a size, which cuts rows
    return ([cell for cell in row if cell is not EMPTY_CELL] for row in page.iter_rows())


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str) and "_x" in value:
        # A character beyond U+FFFF is escaped as two halves.
        return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, time) and "yy" in cell.number_format.lower():
        return datetime.combine(cell.parent.parent.epoch, value)  # day 0, taken for a time of day
    return value


def _keep_formulas(
    file: BinaryIO, title: str, rows: list[Row], unset: set[int], notes: list[str]
) -> None:
    """Give each formula that no spreadsheet has yet computed its own text as its value."""
    places = []
    with closing(load_workbook(file, read_only=True, keep_links=False)) as book:
        for number, cells in enumerate(islice(_cells(book[title]), max(unset) + 1)):
            for cell in cells if number in unset else []:
                if cell.data_type == "f" and cell.column - 1 not in rows[number]:
                    text = getattr(cell.value, "text", cell.value)
                    rows[number][cell.column - 1] = text if isinstance(text, str) else "="
                    places.append(f"{get_column_letter(cell.column)}{number + 1}")
    if places:
        notes.append(
            f"read the formulas in {listed(places, most=5)} as text, since they have no stored "
            "value; saving the workbook in a spreadsheet computes them"
        )


def _rectangle(
    rows: list[Row], wanted: Sequence[str], keep_blank: bool, name: str, notes: list[str]
) -> list[list[Any]]:
    """The header and the rows below it, without the blank space around them."""
    filled = [[i for i, value in row.items() if _is_filled(value)] for row in rows]
    lines = [number for number, columns in enumerate(filled) if columns]
    if not lines:
        raise ValueError(f"{name} is empty")

    def likeness(place: int) -> tuple[int, ...]:
        named, after = rows[lines[place]], islice(lines, place + 1, None)
        below = ([_text(rows[line].get(i)) for i in named] for line in after)
        return header_likeness(list(map(_text, named.values())), below, wanted, place)

    top = lines[max(range(min(len(lines), HEADER_WITHIN)), key=likeness)]
    if above := lines.index(top):
        notes.append(f"skipped {above} line(s) above the header of {name}")
    columns: Sequence[int] = sorted(set(chain.from_iterable(filled[top:])))
    if (empty := columns[-1] + 1 - len(columns)) <= MOST_EMPTY_COLUMNS:
        columns = range(columns[-1] + 1)
    else:
        notes.append(f"skipped {empty:,} empty columns of {name}")
    # In a single column a blank row is a missing value.
    span = range(top, lines[-1] + 1)
    kept = span if keep_blank or len(columns) == 1 else lines[above:]
    if skipped := len(span) - len(kept):
        notes.append(f"skipped {skipped:,} blank row(s) of {name}")
    return [[rows[line].get(i) for i in columns] for line in kept]


def _is_filled(value: Any) -> bool:
    return not isinstance(value, str) or bool(value.strip(SPACES))


def _text(value: Any) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()  # Excel stores a date as its midnight
    return "" if value is None else str(value)


def check_size(table: Table, added: int) -> None:
    """Refuse a table that no sheet can hold."""
    height, width = table.size + 1, len(table.names) + added
    if height > MOST_ROWS or width > MOST_COLUMNS:
        raise ValueError(
            f"an xlsx sheet holds {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns, and this table "
            f"has {height:,} and {width:,}: write CSV or Parquet"
        )


def write(
    table: Table, added: list[str], blocks: Iterable[Block], path: Path, verbatim: bool
) -> None:
    """Write one sheet, in which no text becomes a formula. Cells of a workbook keep their types."""
    width = len(table.names)
    numeric = [False] * width if verbatim and not table.schema else _numeric_columns(table)
    book = Workbook(write_only=True)
    sheet = book.create_sheet("classified")
    cells = iter(table.cells or [])
    try:
        sheet.append([_cell(sheet, name) for name in table.names + added])
        for block in blocks:
            own: Iterable[Sequence[Any]] = islice(cells, len(block[0]))
            if table.cells is None:
                own = zip(*map(_typed, block[:width], numeric, strict=True), strict=True)
            results = zip(*(part.to_pylist() for part in block[width:]), strict=True)
            for row, result in zip(own, results, strict=True):
                sheet.append([_cell(sheet, value) for value in (*row, *result)])
    finally:
        book.save(path)  # which also closes openpyxl's temporary file


def _numeric_columns(table: Table) -> list[bool]:
    """Which columns hold only plain numbers, no two of which would merge as 1.1 and 1.10 do."""
    if table.cells is not None:
        return []
    columns: dict[int, list[Array]] = {i: [] for i in range(len(table.names))}
    for block in table.blocks(list(columns)):
        for i in list(columns):
            texts = as_text(block[i]).unique()
            if pa.types.is_floating(block[i].type):
                plain = matches(texts, r"[-+\d.e]*")
            else:
                plain = matches(texts, f"({PLAIN_NUMBER})?")
            if plain.all():
                columns[i].append(texts.filter(pc.match_substring_regex(texts, ".")))
            else:
                del columns[i]

    def stay_apart(parts: list[Array]) -> bool:
        texts = pa.chunked_array(parts).unique()
        return bool(np.unique(to_numpy(texts, float)).size == len(texts))

    return [i in columns and stay_apart(columns[i]) for i in range(len(table.names))]


def _typed(part: Array, numeric: bool) -> list[Any]:
    """A column as numbers, dates or truth values if Excel can hold it so, and otherwise as text."""
    kind, texts = part.type, as_text(part).to_pylist()
    if numeric:
        return [float(text) if text else None for text in texts]
    if pa.types.is_boolean(kind):
        return list(part.to_pylist())
    if pa.types.is_date(kind) or (pa.types.is_timestamp(kind) and not kind.tz):
        parse = date.fromisoformat if pa.types.is_date(kind) else datetime.fromisoformat
        return [parse(text) if re.match(r"[1-9]\d{3}-", text) else text or None for text in texts]
    return [text or None for text in texts]


def _cell(sheet: Any, value: Any) -> Any:
    if isinstance(value, date) and value.toordinal() < FIRST_DATE.toordinal():
        value = _text(value)
    if not isinstance(value, str):
        return value
    text = NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
    if len(text) > LONGEST_TEXT:
        raise ValueError(
            f"xlsx cannot hold the text {shown(value)}, which is too long: write CSV or Parquet"
        )
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    return cell

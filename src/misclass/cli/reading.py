"""Read a file as people save it, without losing, moving or changing a row."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from misclass.cli import delimited
from misclass.cli.files import STANDARD_STREAM, TABLE_FORMATS
from misclass.cli.table import Table, shown


@dataclass(frozen=True)
class Layout:
    """What the user says about a file, where it should not be left to the readers."""

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    keep_blank: bool = False


@contextmanager
def read_table(path: str, wanted: Sequence[str], layout: Layout) -> Iterator[Table]:
    """Read the table whose header names the `wanted` columns. The path "-" is standard input."""
    piped = path == STANDARD_STREAM
    content = sys.stdin.buffer.read() if piped else Path(path).read_bytes()
    kind = layout.format or TABLE_FORMATS.get(Path(path).suffix.lower(), "csv")
    offline = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    with (
        TemporaryDirectory(prefix="misclass-") as scratch,
        duckdb.connect(config={**offline, "temp_directory": scratch}) as database,
    ):
        database.execute("SET enable_progress_bar = false")
        table = Table("standard input" if piped else path, database, [], Path(scratch))
        if not content or content.isspace():
            raise ValueError(f"{table.source} is empty")
        if kind == "parquet":
            from misclass.cli import parquet

            table = parquet.read(table, content)
        elif kind == "xlsx":
            table = _workbook(table, content, wanted, layout)
        else:
            text = delimited.as_utf8(table, content, layout.encoding)
            table, _ = delimited.read(table, text, wanted, layout.separator, layout.keep_blank)
            del text
        del content
        for name in wanted:
            table.find(name)
        if not table.rowids.size:
            raise ValueError(f"{table.source} has a header but no rows")
        yield table


def _workbook(table: Table, content: bytes, wanted: Sequence[str], layout: Layout) -> Table:
    from misclass.cli import workbook

    title, cells = workbook.read(table, content, layout.sheet)
    table = replace(table, source=f"{table.source} (--sheet {shown(title)})")
    table, above = delimited.read(table, workbook.as_csv(cells), wanted, ",", layout.keep_blank)
    return replace(table, cells=cells[above:])

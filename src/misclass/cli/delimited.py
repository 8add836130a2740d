"""CSV and TSV: charset-normalizer reads the text, and DuckDB the table, with every cell as text."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import duckdb
from charset_normalizer import from_bytes

from misclass.cli.table import SPACE, Table, folded, literal, shown

# Left to choose among all code pages, charset-normalizer reads "Søren" as Polish and "São" as
# Icelandic. Other code pages are named with --encoding.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
GARBLED = 0.2  # charset-normalizer's usual limit on the share of implausible characters
HEADER_WITHIN = 100  # lines
LINE = re.compile(rb'(?:"[^"]*+"|[^\r\n])++')  # a quoted line break does not end it


def as_utf8(table: Table, content: bytes, encoding: str | None) -> bytes:
    """The file's text as UTF-8, without a byte-order mark."""
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff").encode()
        except (LookupError, UnicodeError) as error:
            raise ValueError(f"{table.source} cannot be read as {encoding}: {error}") from None
    # Its own ranking can take a short UTF-8 file for Windows text, so every valid reading is kept.
    readings = from_bytes(
        content, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(readings, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    if match is None or (match.encoding == "cp1252" and match.chaos >= GARBLED):
        raise ValueError(
            f"{table.source} is not UTF-8 or UTF-16, and does not look like Western European text."
            "\nName its --encoding (such as cp1252 or cp1251), or its --format (parquet or xlsx)."
        )
    if match.encoding == "cp1252":
        table.notes.append(f"read {table.source} as Windows-1252 text; --encoding names another")
    return str(match).encode()


def read(
    table: Table, text: bytes, wanted: Sequence[str], separator: str | None, keep_blank: bool
) -> tuple[Table, int]:
    """Read UTF-8 text from its header on. Also return the number of non-empty lines above it."""
    if b"\r" in text and not text.count(b"\r") == text.count(b"\n") == text.count(b"\r\n"):
        # DuckDB takes one kind of line end a file. Those inside quotes are data.
        text = re.sub(rb'("[^"]*+")|\r\n?', lambda found: found[1] or b"\n", text)
    lines = list(islice(LINE.finditer(text), HEADER_WITHIN))
    if not lines:
        raise ValueError(f"{table.source} is empty")
    above = max(range(len(lines)), key=lambda i: _likeness(lines[i][0], wanted, separator, i))
    header = lines[above]
    if above:
        table.notes.append(f"skipped {above} line(s) above the header of {table.source}")
    # A header that is just the wanted name has no separator, so a comma below it is a decimal one.
    if not separator and _fields(header[0], None).strip('" ') == folded(wanted[0]):
        separator = "\x1f"
    _fill(table, memoryview(text)[header.start() :], separator)
    first = table.database.execute("FROM data WHERE rowid = 0").fetchone() or ()
    table.database.execute("DELETE FROM data WHERE rowid = 0")
    table = replace(table, names=[name or "" for name in first])
    for name in wanted:
        table.find(name)
    _refuse_ragged(table, text.count(b"\n", 0, header.start()))
    _drop_blank(table, keep_blank)
    return table, above


def _fields(line: bytes, separator: str | None) -> str:
    """A line folded like a name, with a bar for each separator that folding would lose."""
    return folded(line.decode().replace(separator or "\t", "|"))


def _likeness(
    line: bytes, wanted: Sequence[str], separator: str | None, number: int
) -> tuple[int, int]:
    """The header is the first line with the most wanted names, and then with the most words."""
    text = _fields(line, separator)
    named = sum(
        re.search(f'(^|[,;|])[ "]*{re.escape(folded(name))}[ "]*([,;|]|$)', text) is not None
        for name in wanted
        # `--column 2` must not turn a row that holds a 2 into the header.
        if number == 0 or re.search(r"[^\d\s.,+-]", name)
    )
    return named, len(re.findall(r"(?:^|[,;|]) ?[^\W\d]", re.sub('"([^"]?)[^"]*"', r"\1", text)))


def _fill(table: Table, text: memoryview, separator: str | None) -> None:
    # Rows that do not fit are collected, to be reported. Otherwise DuckDB would skip the rows above
    # them, or take the whole file as one column.
    reader = f"""read_csv({table.stage(text)}, {f"sep = {literal(separator)}," if separator else ""}
        quote = '"', escape = '"', comment = '', skip = 0, header = false, all_varchar = true,
        allow_quoted_nulls = false, store_rejects = true, hive_partitioning = false,
        sample_size = 1000)"""
    try:
        table.fill(reader)
    except duckdb.InvalidInputException:
        raise ValueError(
            f'{table.source} cannot be read as a table: look for a stray or unclosed quote (").'
        ) from None


def _refuse_ragged(table: Table, offset: int) -> None:
    rejected = table.database.sql(
        "SELECT line, error_type, csv_line FROM reject_errors "
        f"WHERE NOT regexp_full_match(csv_line, '({SPACE}|[,;|])*') ORDER BY line LIMIT 1"
    ).fetchall()
    if rejected:
        line, kind, text = rejected[0]
        width = len(table.names)
        problem = {
            "TOO MANY COLUMNS": f"has more fields than the header's {width}",
            "MISSING COLUMNS": f"has fewer fields than the header's {width}",
            "UNQUOTED VALUE": "has a stray or unclosed quote",
            "LINE SIZE OVER MAXIMUM": "is longer than 2 MB, or has an unclosed quote",
        }.get(kind, "cannot be read")
        raise ValueError(f"{table.source}, line {line + offset} {problem}: {shown(text.strip())}")


def _drop_blank(table: Table, keep: bool) -> None:
    """Skip rows with nothing in them. In a single column they are missing values, up to the end."""
    if len(table.names) == 1:
        blank = "rowid > (SELECT coalesce(max(rowid), 0) FROM data WHERE c0 IS NOT NULL)"
    elif keep:
        return
    else:
        cells = ", ".join(f"c{i}" for i in range(len(table.names)))
        blank = (  # The first character spares most rows the pattern.
            "CASE WHEN coalesce(ascii(c0), 0) NOT BETWEEN 33 AND 126 "
            f"THEN regexp_full_match(concat({cells}), '{SPACE}*') END"
        )
    if count := table.database.execute(f"DELETE FROM data WHERE {blank}").fetchall()[0][0]:
        table.notes.append(f"skipped {count:,} blank row(s) of {table.source}")

"""Write a table back with columns added, a block at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from misclass.tables.blocks import (
    Array,
    Block,
    as_text,
    from_numpy,
    from_texts,
    in_order,
    joined,
    matches,
    offsets,
    scalar,
)
from misclass.tables.table import Table, folded, shown
lazy from misclass.tables import parquet, workbook

# Text that a spreadsheet would run, and the bytes with which it can start.
FORMULA = r"(?s)(\s*[=+@-]|[\t\r]).*"
STARTS_FORMULA = np.isin(np.arange(256), list(b"\t\n\f\r =+@-"))
# What only looks like it: a number, bare signs such as -- and +/-, or a genotype such as -/AT.
HARMLESS = (
    r"(?i)\s*([+-]?([0-9.,'’ \xa0\x{202f}]*(e[+-]?[0-9]+)?%?|inf|infinity|nan)"
    r"|[-+][-+/| ]*|[-+]/[a-z]+)\s*"
)


def check_room(table: Table, added: Sequence[str], kind: str, prefix: str) -> None:
    """Refuse, before any work, columns that the table has already or its output cannot hold."""
    taken = set(map(folded, added))
    for name in table.names:
        if folded(name) in taken:
            raise ValueError(
                f"{table.source} already has a column {shown(name)}, which is never overwritten.\n"
                f"Pass --prefix new_{prefix} to add {', '.join('new_' + new for new in added)}."
            )
    if kind == "xlsx":
        workbook.check_size(table, len(added))


def write_table(
    table: Table,
    added: Mapping[str, NDArray[Any]],
    used: NDArray[np.bool_],
    path: Path,
    kind: str,
    *,
    verbatim: bool = False,
    advance: Callable[[float], None] = lambda share: None,
) -> None:
    """Write `table` with more columns.

    Parameters
    ----------
    added
        The new columns by name, with a value for each used row. Truth values become 1 and 0.
    used
        Which rows have such values. The others get empty cells.
    kind
        "csv", "tsv", "parquet" or "xlsx".
    verbatim
        Write each cell as it was read, even if a spreadsheet would run it.
    advance
        Is told the share of the rows that is done.
    """
    blocks, names = _extended(table, list(added.values()), used, advance), list(added)
    if kind == "parquet":
        parquet.write(table, names, blocks, path)
    elif kind == "xlsx":
        workbook.write(table, names, blocks, path, verbatim)
    else:
        _delimited(table, names, blocks, path, "\t" if kind == "tsv" else ",", verbatim)
    pa.default_memory_pool().release_unused()


def _extended(
    table: Table,
    added: list[NDArray[Any]],
    used: NDArray[np.bool_],
    advance: Callable[[float], None],
) -> Iterator[Block]:
    """The table's blocks, each with its share of the added columns."""
    row = done = 0
    for block in table.blocks(range(len(table.names))):
        present = used[row : row + len(block[0])]
        count = int(np.count_nonzero(present))
        for values in added:
            spread = np.zeros(present.size, np.int8 if values.dtype == bool else values.dtype)
            spread[present] = values[done : done + count]
            block.append(from_numpy(spread, present))
        row, done = row + present.size, done + count
        yield block
        advance(row / table.size)


def _delimited(
    table: Table,
    added: list[str],
    blocks: Iterable[Block],
    path: Path,
    separator: str,
    verbatim: bool,
) -> None:
    names = [from_texts([name]) for name in table.names + added]
    header, escaped = _lines(names, len(names), separator, verbatim)
    lines = partial(_lines, own=len(table.names), separator=separator, verbatim=verbatim)
    with path.open("wb") as file:
        file.write(header)
        for text, count in in_order(lines, blocks):
            file.write(text)
            escaped += count
    if escaped:
        table.notes.append(
            f"put ' before {escaped:,} cell(s) that look like formulas; --verbatim does not"
        )


def _lines(block: Block, own: int, separator: str, verbatim: bool) -> tuple[bytes, int]:
    """A block as text, and how many cells were escaped. Only the first `own` columns can be text.

    Arrow's own writer would quote every cell.
    """
    height, columns, count = len(block[0]), list(map(as_text, block)), 0
    # As one array, a wide block costs no more calls than a narrow one.
    cells = pa.concat_arrays(columns[:own])
    if not verbatim:
        cells, count = _inert(cells)
    cells = _quoted(cells, separator)
    columns[:own] = [cells.slice(i * height, height) for i in range(own)]
    columns[-1] = pc.binary_join_element_wise(columns[-1], scalar(""), scalar("\n"))
    return joined(pc.binary_join_element_wise(*columns, scalar(separator))), count


def _inert(cells: Array) -> tuple[Array, int]:
    """The cells with an apostrophe before each that a spreadsheet would run, and their number."""
    # The first byte spares most cells the patterns, which are slow.
    ends, data = offsets(cells), np.frombuffer(joined(cells) + b"\0", np.uint8)
    runs = STARTS_FORMULA[data[ends[:-1] - ends[0]]] & (ends[:-1] < ends[1:])
    runs[runs] = ~matches(cells.filter(from_numpy(runs)), HARMLESS)
    runs[runs] = matches(cells.filter(from_numpy(runs)), FORMULA)
    if not runs.any():
        return cells, 0
    escaped = pc.binary_join_element_wise(scalar("'"), cells, scalar(""))
    return pc.if_else(from_numpy(runs), escaped, cells), int(runs.sum())


def _quoted(cells: Array, separator: str) -> Array:
    """The cells, in quotes where they need them."""
    data, ends = joined(cells), offsets(cells)
    found = [byte for byte in f'"\r\n{separator}'.encode() if byte in data]
    if not found:
        return cells
    special = np.zeros(len(data) + 1, bool)
    for byte in found:
        special[:-1] |= np.frombuffer(data, np.uint8) == byte
    needed = np.logical_or.reduceat(special, ends[:-1] - ends[0]) & (ends[:-1] < ends[1:])
    quote, inner = scalar('"'), pc.replace_substring(cells, '"', '""') if b'"' in data else cells
    enclosed = pc.binary_join_element_wise(quote, inner, quote, scalar(""))
    return pc.if_else(from_numpy(needed), enclosed, cells)

"""A user's table, whatever its format: its columns by name, its rows by number, and its limits."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from misclass.tables.blocks import Array, Block, as_text, coded, in_order, parsed

MOST_ROWS, MOST_COLUMNS = 1_000_000_000, 100_000
CODED_BYTES = 1 << 23  # of names, which share one list of the distinct ones
HEADER_WITHIN = 100  # non-empty lines
NUMERAL = re.compile(r"\s*[-+−]?([.,]?\d[\d.,]*(e[-+]?\d+)?|inf)\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """What the user says about a file, where it should not be left to the readers."""

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    quotes: str | None = None  # "enclose" or "literal"
    row_names: str | None = None  # "yes" or "no"
    keep_blank: bool = False


def folded(name: str) -> str:
    """What is left of a name when case, stray spaces and Unicode spelling are set aside."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def shown(text: str) -> str:
    """A user's text, quoted for a one-line message."""
    return repr(text if len(text) <= 50 else text[:49] + "…")


def listed(texts: Sequence[str], most: int = 40) -> str:
    """Users' texts, quoted and joined for a one-line message."""
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(shown, texts[:most])) + rest


def header_likeness(
    cells: Sequence[str], below: Iterable[Sequence[str]], wanted: Sequence[str], line: int
) -> tuple[int, ...]:
    """The header has the most wanted names, and then numbers below them, and then the most words.

    A line with a number in it counts no words, so that a row of data cannot displace the header.
    Nor can any later line once it has two rows, which would be skipped as a title.
    """
    keys = list(map(folded, cells))
    names = set(keys) - {""}
    # `--column 2` must not turn a row that holds a 2 into the header.
    named = [
        key for key in map(folded, wanted) if key in names and not (line and NUMERAL.fullmatch(key))
    ]
    rows = _numbers_below(keys, below, named[0]) if folded(wanted[0]) in named else 0
    words = 0 if any(map(NUMERAL.fullmatch, names)) else len(names)
    return len(named), rows, -line * (rows == 2), words, -line


def _numbers_below(names: list[str], below: Iterable[Sequence[str]], name: str) -> int:
    """How many rows, up to two, hold a number in that column before any row fails to fit."""
    column, found = names.index(name), 0
    for row in islice(below, HEADER_WITHIN):
        if len(row) != len(names) or folded(row[column]) == name:
            break
        found += bool(NUMERAL.fullmatch(row[column]))
        if found == 2:
            break
    return found


@dataclass(eq=False)
class Table:
    """The data rows of a file, which are read again whenever they are needed.

    Attributes
    ----------
    source
        The file's name, for messages.
    names
        The header, as written. Names may be empty or repeated, so columns go by position.
    blocks
        Reads the columns at the given positions, from the first row to the last.
    tail
        Reads the last few blocks. It may leave out columns that do not hold text.
    schema
        For a Parquet file, its Arrow schema.
    cells
        For a workbook, its rows with each cell's own type.
    size
        The number of rows, once `hold` has counted them.
    notes
        Whatever was assumed, skipped or changed, which the command passes on to the user.
    """

    source: str
    names: list[str]
    blocks: Callable[[Sequence[int]], Iterator[Block]]
    tail: Callable[[], Iterable[Block]]
    schema: Any = None
    cells: list[list[Any]] | None = None
    size: int = 0
    notes: list[str] = field(default_factory=list)
    _held: dict[int, list[Array]] = field(default_factory=dict)
    _coded: dict[int, list[Array]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._check_limit(len(self.names), MOST_COLUMNS, "columns")
        self._check_limit(self.size, MOST_ROWS, "rows")

    def _check_limit(self, count: int, most: int, what: str) -> None:
        if count > most:
            raise ValueError(f"{self.source} has more than {most:,} {what}, which is the limit")

    def find(self, name: str) -> int:
        """The position of the one column called `name`, exactly or else loosely."""
        found = [i for i, other in enumerate(self.names) if other == name] or [
            i for i, other in enumerate(self.names) if folded(other) == folded(name)
        ]
        if not found:
            header, advice = "".join(self.names), ""
            if "\0" in header:
                advice = "\nName its --encoding (such as utf-16-le), or its --format."
            elif re.search(r"[,;|\t]", header):
                advice = "\nIf those are split wrongly, name the --separator."
            raise ValueError(
                f"{self.source} has no column {shown(name)}. "
                f"Its columns are {listed(self.names)}.{advice}"
            )
        if len(found) > 1:
            places = " and ".join(str(i + 1) for i in found)
            raise ValueError(f"{self.source}: columns {places} are each called {shown(name)}")
        return found[0]

    def hold(self, names: Sequence[str]) -> None:
        """Count the rows, and keep the named columns, in one pass over the file.

        The first holds numbers, and its plain blocks are kept as floats for `take`. The others hold
        names that repeat, for `take_coded`.
        """
        first, *others = columns = list(dict.fromkeys(map(self.find, names)))
        self.size, self._held, self._coded = 0, {first: []}, {column: [] for column in others}
        waiting: dict[int, list[Array]] = {column: [] for column in others}
        size = 0

        def encode() -> None:
            for column, parts in waiting.items():
                self._coded[column] += [coded(parts)] if parts else []
                parts.clear()

        for numbers, *parts in in_order(lambda b: [parsed(b[0]), *b[1:]], self.blocks(columns)):
            self.size += len(numbers)
            self._check_limit(self.size, MOST_ROWS, "rows")
            self._held[first].append(numbers)
            for column, part in zip(others, map(as_text, parts), strict=True):
                waiting[column].append(part)
                size += part.nbytes
            if size > CODED_BYTES:
                encode()
                size = 0
        encode()

    def take(self, column: int) -> list[Array]:
        """A column, block by block. The table lets go of it, and next time reads it as written."""
        return self._held.pop(column, None) or [part for (part,) in self.blocks([column])]

    def take_coded(self, column: int) -> list[Array]:
        """The same as text, in arrays that each have codes and a list of their distinct texts."""
        held = self._coded.pop(column, None)
        return held or [coded([as_text(part)]) for (part,) in self.blocks([column])]

    def cell(self, row: int, column: int) -> str:
        """The text of a cell, counted from 0. This reads the file up to it."""
        for (part,) in self.blocks([column]):
            if row < len(part):
                return str(as_text(part.slice(row, 1))[0].as_py())
            row -= len(part)
        raise IndexError(f"{self.source} has no such row")

    def fault(self, row: int, column: int, problem: str) -> ValueError:
        """An error that names a cell and its value. `problem` continues the sentence."""
        text = self.cell(row, column)
        return ValueError(
            f"{self.source}, data row {row + 1}, column {shown(self.names[column])}: "
            f"{shown(text) if text.strip() else 'the empty cell'} {problem}"
        )

    def require(self, present: NDArray[np.bool_], column: int, what: str, option: str) -> None:
        """Refuse a column in which some row lacks `what`, and name the option that allows it."""
        if not present.all():
            count = np.count_nonzero(~present)
            such = f"the {count:,} such rows" if count > 1 else "the row"
            problem = f"is not {what}.\nCorrect {such}, or pass {option}."
            raise self.fault(int(np.argmin(present)), column, problem)

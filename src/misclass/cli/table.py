"""A user's table, held in DuckDB: its columns by name, and its rows by number."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

# RE2's \s is ASCII only, and text copied from a web page brings other spaces.
SPACE = r"[\s\pZ\x{feff}]"

# The probability and the label of each row. A probability of NaN marks an unlabelled row.
Added = dict[str, NDArray[Any]]


def literal(text: object) -> str:
    """`text` as an SQL string."""
    return "'" + str(text).replace("'", "''") + "'"


def trimmed(expression: str) -> str:
    """SQL for a text without the spaces around it, and '' for an empty cell."""
    return f"regexp_replace(coalesce({expression}, ''), '^{SPACE}+|{SPACE}+$', '', 'g')"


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


@dataclass(frozen=True, eq=False)
class Table:
    """The data rows of a file, in order, as the table `data` of `database`.

    Attributes
    ----------
    source
        The file's name, for messages.
    names
        The header, as written. In SQL the columns are c0, c1 and so on, because a header's names
        may be empty or repeated.
    scratch
        A folder that lasts as long as the table.
    cells
        For a workbook, its typed cells, indexed by the `rowid` of `data`.
    parquet
        For a Parquet file, its content.
    notes
        Whatever was assumed, skipped or changed, which the command passes on to the user.
    """

    source: str
    database: duckdb.DuckDBPyConnection
    names: list[str]
    scratch: Path
    cells: list[list[Any]] | None = None
    parquet: bytes | None = None
    notes: list[str] = field(default_factory=list)

    def stage(self, content: bytes | memoryview) -> str:
        """SQL for the path of a copy. To DuckDB a path is a pattern: `a[1].csv` means `a1.csv`."""
        path = self.scratch / "input"
        path.write_bytes(content)
        return literal(path)

    def fill(self, reader: str) -> None:
        """Create `data` from a call of one of DuckDB's readers."""
        rows = self.database.sql(f"FROM {reader}")
        rows.select(", ".join(f"#{i + 1} AS c{i}" for i in range(len(rows.columns)))).create("data")

    @cached_property
    def rowids(self) -> NDArray[np.int64]:
        """DuckDB's number for each row. They increase, with gaps where a row was skipped."""
        return self.select("rowid")

    def select(self, expression: str) -> NDArray[Any]:
        """The value of an SQL expression, which must never be NULL, in each row."""
        return np.asarray(
            self.database.sql(f"SELECT {expression} AS v FROM data").fetchnumpy()["v"]
        )

    def aggregate(self, expressions: Sequence[str]) -> tuple[Any, ...]:
        """The values of SQL aggregates over all rows."""
        return self.database.sql(f"SELECT {', '.join(expressions)} FROM data").fetchall()[0]

    def find(self, name: str) -> int:
        """The position of the one column called `name`, exactly or else loosely."""
        found = [i for i, other in enumerate(self.names) if other == name] or [
            i for i, other in enumerate(self.names) if folded(other) == folded(name)
        ]
        if not found:
            unsplit = any(re.search(r"[,;|\t]", other) for other in self.names)
            raise ValueError(
                f"{self.source} has no column {shown(name)}. Its columns are {listed(self.names)}."
                + ("\nIf those are split wrongly, name the --separator." if unsplit else "")
            )
        if len(found) > 1:
            places = " and ".join(str(i + 1) for i in found)
            raise ValueError(f"{self.source}: columns {places} are each called {shown(name)}")
        return found[0]

    def row(self, row: int) -> tuple[str, ...]:
        """The text of each cell in a row, counted from 0."""
        query = (
            f"SELECT coalesce(COLUMNS(*)::VARCHAR, '') FROM data WHERE rowid = {self.rowids[row]}"
        )
        return self.database.sql(query).fetchall()[0]

    def fault(self, row: int, column: int, problem: str) -> ValueError:
        """An error that names a cell and its value. `problem` continues the sentence."""
        text = self.row(row)[column]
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

    def categories(self, column: int) -> tuple[list[str], NDArray[np.int64]]:
        """A column's distinct texts in order of appearance, and each row's index among them.

        Spaces around a text do not count. An empty cell has the index -1.
        """
        key = f"nfc_normalize({trimmed(f'c{column}::VARCHAR')})"
        self.database.execute(
            f"CREATE OR REPLACE TABLE keys AS SELECT rowid AS id, {key} AS key FROM data;"
            "CREATE OR REPLACE TABLE kinds AS "
            "SELECT key, row_number() OVER (ORDER BY min(id)) - 1 AS code "
            "FROM keys WHERE key <> '' GROUP BY key"
        )
        kinds = self.database.sql("SELECT key FROM kinds ORDER BY code").fetchnumpy()["key"]
        codes = self.database.sql(
            "SELECT coalesce(code, -1) AS code FROM keys LEFT JOIN kinds USING (key) ORDER BY id"
        ).fetchnumpy()["code"]
        return list(kinds), np.asarray(codes)

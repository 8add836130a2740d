"""Parquet files. pyarrow writes them, as DuckDB would lose time zones, durations and categories."""

from dataclasses import replace
from pathlib import Path

import duckdb
import numpy as np
import pyarrow
import pyarrow.parquet

from misclass.cli.table import Added, Table, listed

MOST_DIGITS = 38  # of a decimal in DuckDB


def read(table: Table, content: bytes) -> Table:
    """Fill the table, and keep the file's content for `write`."""
    try:
        schema = pyarrow.parquet.read_schema(pyarrow.BufferReader(content))
        table.fill(f"read_parquet({table.stage(content)}, hive_partitioning = false)")
    except (pyarrow.ArrowException, OSError, duckdb.Error) as error:
        cause = str(error).splitlines()[0]
        raise ValueError(f"{table.source} cannot be read as Parquet: {cause}") from None
    if long := [
        field.name for field in schema if getattr(field.type, "precision", 0) > MOST_DIGITS
    ]:
        table.notes.append(f"only Parquet output keeps every digit of {listed(long)}")
    return replace(table, names=schema.names, parquet=content)


def write(table: Table, names: list[str], added: Added, path: Path) -> None:
    """Write the columns with their own types if they came from Parquet, and otherwise as text."""
    if table.parquet:
        columns = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(table.parquet)).read()
    else:
        columns = pyarrow.table(table.database.sql("FROM data"))
        columns = columns.rename_columns(_distinct(table))
    unlabelled = np.isnan(added["probability"])
    for name, values in zip(names, added.values(), strict=True):
        columns = columns.append_column(name, pyarrow.array(values, mask=unlabelled))
    with path.open("wb") as file:
        pyarrow.parquet.write_table(columns, file)


def _distinct(table: Table) -> list[str]:
    """Most programs cannot read a Parquet file with an empty or a repeated column name."""
    names: list[str] = []
    for position, name in enumerate(table.names, 1):
        while not name or name in names:
            name = f"{name or 'column'}_{position}"
        names.append(name)
    if renamed := [new for new, old in zip(names, table.names, strict=True) if new != old]:
        table.notes.append(f"empty or repeated column names became {listed(renamed)}")
    return names

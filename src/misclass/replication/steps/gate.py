"""The gate, which fails a run whose verdicts contradict the ledger."""

import sys
from pathlib import Path

from misclass.replication.artifacts import CLAIMS, GATE, read_csv, write
from misclass.replication.verdicts import opposite, tally


def gate() -> None:
    """Pass, or stop and name each claim that went the other way, with both values."""
    rows = read_csv(Path(CLAIMS))
    counts = tally(row["verdict"] for row in rows)
    if failed := [row for row in rows if opposite(row["verdict"], row["expected"])]:
        sys.exit("\n".join([f"misclass: the gate failed ({counts}):", *map(describe, failed)]))
    write(Path(GATE), f"{counts}\n".encode())


def describe(row: dict[str, str]) -> str:
    """One line on a row of the claims' table."""
    line = f"  {row['id']} is {row['verdict']}, expected {row['expected']}"
    if row["computed"]:
        line += f": printed {row['printed']}, computed {float(row['computed']):.6g}"
    if row["standard_error"]:
        line += f" (interval {float(row['low']):.6g} to {float(row['high']):.6g})"
    return line + (f" on the model {row['model']}" if row["model"] else "")

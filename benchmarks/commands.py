"""`misclass classify` and `misclass error` as whole processes, and pandas beside them."""

import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from measure import MISCLASS, duration, header, megabytes, process, race_processes, row, scores

COPY = "import pandas; pandas.read_csv('in.csv').to_csv('copy.csv', index=False)"
SIX = "id site batch x score truth"
REVIEWS = ["Arrived late, but works as described. " * 3, 'The "large" size is small.\nSent back.']
# Each table's columns, and the decimals of its score.
TABLES = {
    "An id and a 4-decimal score": ("id score", 4),
    "An id, a word and a full-precision score": ("id site score", None),
    "Six columns": (SIX, None),
    "An id, a score and quoted text": ("id score review", None),
}
RATIOS = "--column score --as log-ratio"
# Each case's usual number of rows, the kind of its input, and its arguments.
CASES = {
    "`classify`, CSV": (10**6, "csv", f"classify in.csv {RATIOS} --out out.csv"),
    "`classify`, Parquet": (10**6, "parquet", f"classify in.parquet {RATIOS} --out out.parquet"),
    "`classify`, xlsx": (10**4, "xlsx", f"classify in.xlsx {RATIOS} --out out.xlsx"),
    "`classify --g --h`": (
        10**6,
        "csv",
        "classify in.csv --column x --g norm(2,1) --h norm(0,1) --out out.csv",
    ),
    "`classify --reference`": (
        10**6,
        "csv",
        "classify in.csv --column score --reference reference.csv --reference-label truth "
        "--out out.csv",
    ),
    "`classify --h --fdr`": (
        10**6,
        "csv",
        "classify in.csv --column x --h norm --fdr 0.1 --out out.csv",
    ),
    "`classify --family`": (
        10**6,
        "csv",
        "classify in.csv --column x --family normal --out out.csv",
    ),
    "`classify --by`, √n unequal batches": (
        10**6,
        "csv",
        f"classify in.csv {RATIOS} --by batch --out out.csv",
    ),
    "`classify --g --h --by --fdr --plot`, three named batches": (
        10**6,
        "csv",
        "classify in.csv --column x --g norm(2,1) --h norm(0,1) --by site --fdr 0.1 "
        "--plot out.png --out out.csv",
    ),
    "`classify --plot`, no table written": (
        10**6,
        "csv",
        f"classify in.csv {RATIOS} --plot out.png",
    ),
    "`error`": (10**6, "csv", "error in.csv --score score --label truth"),
}


def write(n: int, name: str, columns: str = SIX, digits: int | None = None) -> None:
    """A table of n rows from 0.3 N(2, 1) + 0.7 N(0, 1)."""
    rng = np.random.default_rng(n)
    truth = rng.random(n) < 0.3
    score = scores(n, 2.0, 0) + 4 * truth
    ids = np.arange(n)
    makers = {
        "id": lambda: ids,
        "site": lambda: pa.array(["north", "south", "east"]).take(ids % 3),
        "batch": lambda: np.sqrt(ids).astype(int),
        "x": lambda: score / 2 + 1,
        "score": lambda: score if digits is None else score.round(digits),
        "truth": lambda: truth.astype(int),
        "review": lambda: pa.array(REVIEWS, pa.large_string()).take(ids % 2),
    }
    table = pa.table({column: makers[column]() for column in columns.split()})
    if name.endswith(".xlsx"):
        table.to_pandas().to_excel(name, index=False)
    elif name.endswith(".parquet"):
        pyarrow.parquet.write_table(table, name)
    else:
        quoting = "needed" if "review" in columns else "none"
        pyarrow.csv.write_csv(table, name, pyarrow.csv.WriteOptions(quoting_style=quoting))


def against_pandas() -> None:
    """CSV to CSV. Memory is the process's peak."""
    columns = "Rows", "`misclass classify`", "pandas", "Ratio", "Memory", "pandas' memory"
    header("Against pandas", "Table", *columns)
    commands = [MISCLASS, *CASES["`classify`, CSV"][2].split()], [sys.executable, "-c", COPY]
    tables = list(TABLES.items())
    for n, turns, chosen in [(10**6, 3, tables), (10**7, 1, [tables[0], tables[-1]])]:
        for name, table in chosen:
            write(n, "in.csv", *table)
            runs = [[process(*command) for command in commands] for _ in range(turns)]
            (mine, my_peak), (theirs, their_peak) = np.median(runs, axis=0)
            times = duration(mine), duration(theirs), f"{mine / theirs:.2f}"
            row([name, f"{n:,}", *times, megabytes(my_peak), megabytes(their_peak)])


def largest() -> None:
    """One run on the narrowest table, which takes 6 GB of disk with its output."""
    header("The largest table", "Rows", "Time", "Memory")
    write(10**8, "in.csv", "id score", 4)
    seconds, peak = process(MISCLASS, *CASES["`classify`, CSV"][2].split())
    row([f"{10**8:,}", duration(seconds), megabytes(peak)])


def each_command() -> None:
    """One run of each, or five of 100 rows, on the table of six columns."""
    columns = "100 rows", "Usual rows", "Time", "Memory", "Time at 10×", "Memory at 10×"
    header("Commands", "Command", *columns)
    row(["`--help`", duration(*race_processes([MISCLASS, "--help"])), *[""] * 5])
    write(400, "reference.csv")
    for name, (usual, kind, arguments) in CASES.items():
        costs = []
        for n in (100, usual, 10 * usual):
            if not (file := Path(f"{n}.{kind}")).exists():
                write(n, file.name)
            command = [MISCLASS, *arguments.replace(f"in.{kind}", file.name).split()]
            seconds, peak = np.median([process(*command) for _ in range(5 if n == 100 else 1)], 0)
            costs += [duration(seconds), megabytes(peak)]
        row([name, costs[0], f"{usual:,}", *costs[2:]])


def main() -> None:
    """Print the tables."""
    with TemporaryDirectory() as folder, chdir(folder):
        against_pandas()
        each_command()
        largest()

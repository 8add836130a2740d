"""`misclass classify` and `misclass error` as whole processes, and pandas beside them."""

import sys
from contextlib import chdir
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
from measure import MISCLASS, duration, header, megabytes, process, race_processes, row, scores

COPY = "import pandas; pandas.read_csv('in.csv').to_csv('copy.csv', index=False)"
TABLES = {
    "An id and a 4-decimal score": "id, round(score, 4) AS score",
    "An id, a word and a full-precision score": "id, site, score",
    "Six columns": "*",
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
    "`classify --by`, √n unequal batches": (
        10**6,
        "csv",
        f"classify in.csv {RATIOS} --by batch --out out.csv",
    ),
    "`classify --plot`, no table written": (
        10**6,
        "csv",
        f"classify in.csv {RATIOS} --plot out.png",
    ),
    "`error`": (10**6, "csv", "error in.csv --score score --label truth"),
}


def write(n: int, name: str, columns: str = "*") -> None:
    """A table of n rows from 0.3 N(2, 1) + 0.7 N(0, 1)."""
    rng = np.random.default_rng(n)
    truth = rng.random(n) < 0.3
    score = scores(n, 2.0, 0) + 4 * truth
    data = {"id": np.arange(n), "score": score, "truth": truth.astype(int)}
    with duckdb.connect() as database:
        database.register("data", data)
        table = database.sql(
            "SELECT id, ['north', 'south', 'east'][id % 3 + 1] AS site, "
            "floor(sqrt(id))::INT AS batch, score / 2 + 1 AS x, score, truth FROM data"
        ).select(columns)
        if name.endswith(".xlsx"):
            table.df().to_excel(name, index=False)
        elif name.endswith(".parquet"):
            table.write_parquet(name)
        else:
            table.write_csv(name)


def against_pandas() -> None:
    """A million rows, CSV to CSV."""
    header("Against pandas", "Table of 10⁶ rows", "`misclass classify`", "pandas", "Ratio")
    ours = [MISCLASS, *CASES["`classify`, CSV"][2].split()]
    for name, columns in TABLES.items():
        write(10**6, "in.csv", columns)
        mine, theirs = race_processes(ours, [sys.executable, "-c", COPY])
        row([name, duration(mine), duration(theirs), f"{mine / theirs:.2f}"])


def each_command() -> None:
    """One run of each, on the table of six columns. Memory is the process's peak."""
    columns = "100 rows", "Usual rows", "Time", "Memory", "Time at 10×", "Memory at 10×"
    header("Commands", "Command", *columns)
    row(["`--help`", duration(*race_processes([MISCLASS, "--help"])), *[""] * 5])
    write(400, "reference.csv")
    for name, (usual, kind, arguments) in CASES.items():
        costs = []
        for n in (100, usual, 10 * usual):
            write(n, f"in.{kind}")
            seconds, peak = process(MISCLASS, *arguments.split())
            costs += [duration(seconds), megabytes(peak)]
        row([name, costs[0], f"{usual:,}", *costs[2:]])


def main() -> None:
    """Print both tables."""
    with TemporaryDirectory() as folder, chdir(folder):
        against_pandas()
        each_command()

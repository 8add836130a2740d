"""Random tables, written by Python's csv, pandas and openpyxl, come back cell for cell."""

import csv
import random

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.utils.escape import unescape

from misclass.tables import delimited, parquet
from misclass.tables.columns import categories, numbers
from misclass.tables.reading import read_table
from misclass.tables.table import Layout
from misclass.tables.writing import write_table

PARTS = [
    *'""\n\n\r,,;\t| \'\\=+-@#',
    "\r\n",
    '""',
    "a",
    "text",
    "z",
    "7",
    "1.10",
    "é",
    "東",
    "😀",
    "\ufeff",
]
SMALL, WIDE, LONG = (8, 4), (3, 1200), (600, 3)


def random_table(rng, shape, parts=PARTS):
    """A header and rows of awkward text, and the place of the column z, which holds numbers."""
    height, width = (rng.randint((most + 1) // 2, most) for most in shape)
    header = [f"c{i}" + "".join(rng.choices(parts, k=rng.randrange(2))) for i in range(width)]
    rows = [
        ["".join(rng.choices(parts, k=rng.randrange(7))) for _ in header] for _ in range(height)
    ]
    place = rng.randrange(width)
    header[place] = "z"
    for row in rows:
        row[place] = repr(rng.gauss(0, 1))
    return header, rows, place


def by_csv(path, header, rows, rng):
    separator, quoting = rng.choice(",;\t|"), rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    with path.open("w", newline="", encoding=rng.choice(["utf-8", "utf-8-sig", "utf-16"])) as file:
        csv.writer(file, delimiter=separator, quoting=quoting).writerows([header, *rows])


def by_pandas(path, header, rows, rng):
    frame = pd.DataFrame(rows, columns=header, dtype=object)
    frame.to_csv(path, sep=rng.choice(",\t"), index=False, lineterminator="\r\n")


def read_back(path):
    """The output's cells, by a reader other than the product's."""
    if path.suffix == ".parquet":
        table = pq.read_table(path)
        return [table.column_names, *map(list, zip(*table.to_pydict().values(), strict=True))]
    if path.suffix == ".xlsx":
        rows = openpyxl.load_workbook(path).active.values
        return [[unescape(c) if isinstance(c, str) else c or "" for c in row] for row in rows]
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ",", strict=True))


def check(path, header, rows, place, kind):
    out = path.with_name(f"out.{kind}")
    with read_table(str(path), ["z"], Layout()) as table:
        assert numbers(table, place).tolist() == [float(row[place]) for row in rows]
        added = {"row": np.arange(len(rows)) + 1}
        write_table(table, added, np.ones(len(rows), bool), out, kind, verbatim=True)
    written = read_back(out)
    assert [row[:-1] for row in written] == [header, *rows]
    assert [int(row[-1]) for row in written[1:]] == list(range(1, len(rows) + 1))


@pytest.mark.parametrize("writer", [by_csv, by_pandas])
@pytest.mark.parametrize(("shape", "tables"), [(SMALL, 50), (WIDE, 2), (LONG, 4)])
def test_text_comes_back(tmp_path, monkeypatch, writer, shape, tables):
    for seed in range(tables):
        rng = random.Random(seed)
        # Small pieces put the reader's cuts everywhere: in quotes, and between \r and \n.
        monkeypatch.setattr(delimited, "PIECE", rng.choice([1, 50, 500]) * (shape != LONG) or 300)
        monkeypatch.setattr(delimited, "WIDE", [5000, 2][seed % 2])  # both ways to split a row
        header, rows, place = random_table(rng, shape)
        writer(tmp_path / "in.csv", header, rows, rng)
        check(tmp_path / "in.csv", header, rows, place, rng.choice(["csv", "tsv", "parquet"]))


@pytest.mark.parametrize(("shape", "tables"), [(SMALL, 15), (WIDE, 1)])
def test_a_workbook_comes_back(tmp_path, shape, tables):
    for seed in range(tables):
        rng = random.Random(seed)
        # openpyxl itself does not keep a carriage return.
        header, rows, place = random_table(rng, shape, [part for part in PARTS if "\r" not in part])
        book = openpyxl.Workbook()
        for i, row in enumerate([header, *rows], 1):
            for j, text in enumerate(row, 1):
                book.active.cell(i, j, text).data_type = "s"
        book.save(tmp_path / "in.xlsx")
        check(tmp_path / "in.xlsx", header, rows, place, rng.choice(["csv", "xlsx"]))


def test_text_comes_back_from_a_workbook(tmp_path):
    for seed in range(10):
        rng = random.Random(seed)
        header, rows, place = random_table(rng, SMALL, [*PARTS, "\x01", "\uffff", "_x000D_"])
        by_csv(tmp_path / "in.csv", header, rows, rng)
        check(tmp_path / "in.csv", header, rows, place, "xlsx")
        (tmp_path / "out.xlsx").replace(tmp_path / "in.xlsx")
        rows = [[*row, str(i)] for i, row in enumerate(rows, 1)]
        with read_table(str(tmp_path / "in.xlsx"), ["z"], Layout()) as table:
            (block,) = table.blocks(range(len(header) + 1))
        assert [
            list(row) for row in zip(*(part.to_pylist() for part in block), strict=True)
        ] == rows


@pytest.mark.parametrize("place", [0, 1])
def test_cells_that_look_like_rows_across_pieces_of_the_real_size(tmp_path, place):
    text = "\n".join(f"3,item {i}" for i in range(20))
    rows = [[str(i), text] if place == 0 else [text, str(i)] for i in range(12_000)]
    header = ["z", "text"] if place == 0 else ["text", "z"]
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    assert (tmp_path / "in.csv").stat().st_size > 2 * delimited.PIECE
    check(tmp_path / "in.csv", header, rows, place, "csv")


@pytest.mark.parametrize("separator", [",", "\t"])
def test_stray_quotes_never_cost_a_row(tmp_path, monkeypatch, separator):
    """Cells joined with no quoting give all their rows, or an error that names a line."""
    outcomes = set()
    for seed in range(40):
        rng = random.Random(seed)
        monkeypatch.setattr(delimited, "PIECE", rng.choice([20, 1000]))
        texts = rng.choices(
            ["plain", '"open', 'shut"', '"so" so', '5" disk'], [20, 2, 2, 1, 1], k=12
        )
        lines = [separator.join([str(i), text, f"{i}.5"]) for i, text in enumerate(texts)]
        path = tmp_path / "in.csv"
        path.write_text("\n".join([separator.join(["id", "text", "z"]), *lines]))
        try:
            with read_table(str(path), ["z"], Layout()) as table:
                outcome = [cell for part in table.take(1) for cell in part.to_pylist()]
        except ValueError as error:
            outcome = str(error)
        outcomes.add(type(outcome))
        assert outcome == texts or (", line " in outcome and "--quotes literal" in outcome)
        with read_table(str(path), ["z"], Layout(quotes="literal")) as table:
            assert [cell for part in table.take(1) for cell in part.to_pylist()] == texts
    assert outcomes == {list, str}


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_other_columns_are_never_held_whole(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(delimited, "PIECE", 50_000)
    monkeypatch.setattr(parquet, "BLOCK_BYTES", 50_000)
    frame = pd.DataFrame({"text": [f"{i:01000}" for i in range(5000)], "z": 1.0})
    path = tmp_path / f"in.{kind}"
    frame.to_csv(path) if kind == "csv" else frame.to_parquet(path, row_group_size=500)
    before, held, used = pa.total_allocated_bytes(), [], np.ones(5000, bool)

    def measure(_):
        held.append(pa.total_allocated_bytes() - before)

    with read_table(str(path), ["z"], Layout()) as table:
        write_table(table, {"g": used}, used, tmp_path / "out", "csv", advance=measure)
    assert len(held) > 50
    assert max(held) < 2_500_000  # half of the text


def test_plain_numbers_are_not_held_as_text(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "PIECE", 50_000)
    values, path = np.random.default_rng(0).normal(size=50_000), tmp_path / "in.csv"
    np.savetxt(path, values, header="z", comments="")
    before = pa.total_allocated_bytes()
    with read_table(str(path), ["z"], Layout()) as table:
        assert pa.total_allocated_bytes() - before < 10 * values.size
        np.testing.assert_array_equal(numbers(table, 0), values)


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_names_that_repeat_are_held_as_codes(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(delimited, "PIECE", 50_000)
    monkeypatch.setattr(parquet, "BLOCK_BYTES", 50_000)
    monkeypatch.setattr("misclass.tables.table.CODED_BYTES", 200_000)
    names = [f"{(90 - i // 100 + i % 3):01000}" for i in range(5000)]
    frame, path = pd.DataFrame({"name": pd.Categorical(names), "z": 1.0}), tmp_path / f"in.{kind}"
    frame.to_csv(path) if kind == "csv" else frame.to_parquet(path, row_group_size=500)
    before = pa.total_allocated_bytes()
    with read_table(str(path), ["z", "name"], Layout()) as table:
        assert pa.total_allocated_bytes() - before < 1_000_000  # a fifth of the text
        texts, codes = categories(table, table.find("name"))
    assert texts == list(dict.fromkeys(names))
    assert [texts[code] for code in codes] == names

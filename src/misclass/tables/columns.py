"""A column as numbers, whichever decimal mark it uses, or as categories."""

import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from misclass.checks import Floats
from misclass.tables.blocks import (
    SPACES,
    Array,
    as_text,
    from_numpy,
    in_order,
    joined,
    matches,
    scalar,
    to_numpy,
)
from misclass.tables.table import Table, folded

Codes = NDArray[np.int32]

MARKS = {".": "point", ",": "comma"}
PLAIN = r"(?i)[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)"
# What a spreadsheet's last rows are called when they sum up the others.
SUMMARIES = {
    **dict.fromkeys(["total", "totals", "grand total", "sum"], "total"),
    **dict.fromkeys(["mean", "average", "avg", "grand mean", "overall mean"], "mean"),
    "median": "median",
    **dict.fromkeys(["sd", "std", "stdev", "std dev", "standard deviation"], "standard deviation"),
}
STATISTICS: dict[str, Callable[[Floats], Any]] = {
    "total": np.sum,
    "mean": np.mean,
    "median": np.median,
    "standard deviation": lambda values: np.std(values, ddof=min(1, values.size - 1)),
}
SUMMARY_WITHIN = 8  # rows of the end


def numbers(table: Table, column: int, decimal: str | None = None) -> Floats:
    """The column's numbers, with NaN for each cell that holds none.

    One decimal mark holds for the whole column: `decimal`, or else the one that reads more cells.
    A number that the other mark would read differently is never guessed at.
    """
    values = _numbers(table, column, decimal)
    pa.default_memory_pool().release_unused()
    _refuse_summary(table, column, values)
    return values


def _numbers(table: Table, column: int, decimal: str | None) -> Floats:
    def reading(mark: str) -> Floats:
        return _gather(
            lambda part: _stored(part) if _is_stored(part) else _read(part, mark, mark == decimal),
            parts,
            float,
        )

    parts = [part if _is_stored(part) else as_text(part) for part in table.take(column)]
    if decimal != "," and not any(b"," in joined(part) for part in parts if not _is_stored(part)):
        return reading(".")
    if any(map(_is_stored, parts)):
        # They may have been read with a decimal point, which is now in doubt.
        parts.clear()
        parts += table.take(column)
        if _is_stored(parts[0]):
            return reading(".")
    # A mark that reads every cell needs no comparison with the other.
    mark = decimal or ","
    values = reading(mark)
    if np.isnan(values).any():
        other = reading("." if mark == "," else ",")
        if not decimal and np.isnan(other).sum() <= np.isnan(values).sum():
            mark, values, other = ".", other, values
        if (foreign := np.isnan(values) & ~np.isnan(other)).any():
            problem = f"does not fit the decimal {MARKS[mark]} of this column."
            advice = "" if decimal else f"\nIf its mark separates thousands, pass --decimal {mark}"
            raise table.fault(int(np.argmax(foreign)), column, problem + advice)
    if mark == "," and not decimal:
        commas = _gather(lambda part: to_numpy(pc.match_substring(part, ","), bool), parts, bool)
        thousands = r"[+-]?[1-9]\d{0,2},\d{3}"
        unclear = _gather(lambda part: matches(_tidy(part), thousands), parts, bool)
        if np.array_equal(commas & ~np.isnan(values), unclear):
            problem = (
                "may have a decimal comma or a comma for thousands.\n"
                "Pass --decimal , for the first, or --decimal . for the second."
            )
            raise table.fault(int(np.argmax(unclear)), column, problem)
    return values


def _gather(work: Callable[[Array], NDArray[Any]], parts: list[Array], dtype: type) -> NDArray[Any]:
    """`work` on each part, end to end, without holding the results twice."""
    result: NDArray[Any] = np.empty(sum(map(len, parts)), dtype)
    start = 0
    for values in in_order(work, parts):
        result[start : start + values.size] = values
        start += values.size
    return result


def _is_stored(part: Array) -> bool:
    return bool(pa.types.is_floating(part.type) or pa.types.is_integer(part.type))


def _stored(part: Array) -> Floats:
    nan = from_numpy(np.array([np.nan]))[0]
    return to_numpy(part.cast(pa.float64(), safe=False).fill_null(nan), float)


def _tidy(texts: Array) -> Array:
    return pc.replace_substring(pc.utf8_trim(texts, SPACES), "−", "-")


def _read(texts: Array, mark: str, stated: bool) -> Floats:
    """The number in each text if `mark` is the decimal one, and otherwise NaN."""
    other = "," if mark == "." else "."

    def pointed(texts: Array) -> Array:
        if mark == ".":
            return texts
        return pc.replace_substring(pc.replace_substring(texts, ".", "?"), ",", ".")

    with suppress(pa.ArrowInvalid):
        return to_numpy(pointed(texts), float)
    texts = _tidy(texts)
    # The other mark separates thousands only beside this one (1.234,5), or on the user's word.
    fraction, spacer = rf"[{mark}]\d*", f"[{SPACES}’']"
    grouped = matches(
        texts,
        rf"[+-]?[1-9]\d{{0,2}}(({spacer}\d{{3}})+({fraction})?"
        rf"|([{other}]\d{{3}})+({fraction}){'?' if stated else ''})",
    )
    if grouped.any():
        bare = pc.replace_substring_regex(texts, f"{spacer}|[{other}]", "")
        texts = pc.if_else(from_numpy(grouped), bare, texts)
    texts = pointed(texts)
    return to_numpy(pc.if_else(from_numpy(matches(texts, PLAIN)), texts, scalar("nan")), float)


def _refuse_summary(table: Table, column: int, values: Floats) -> None:
    """A spreadsheet's last rows often sum up the others, and would pass for observations."""
    rows: list[Sequence[str]] = []
    for block in table.tail():
        texts = [as_text(part[-SUMMARY_WITHIN:]).to_pylist() for part in block]
        rows = [*rows, *zip(*texts, strict=True)][-SUMMARY_WITHIN:]
    first = None
    for row, cells in enumerate(rows, values.size - len(rows)):
        kinds = {SUMMARIES.get(folded(text).partition("(")[0].rstrip(" :.")) for text in set(cells)}
        for kind in sorted(kind for kind in kinds if kind):
            first = row if first is None else first
            # The rows summed up end here, or at an earlier summary.
            for end in {first, row}:
                if _sums_up(values[row], values[:end], kind):
                    problem = f"is the {kind} of the rows above. Remove that row."
                    raise table.fault(row, column, problem)


def _sums_up(value: float, above: Floats, kind: str) -> bool:
    """Whether `value` is that statistic, as closely as a spreadsheet would round it."""
    above = above[np.isfinite(above)]
    if not above.size:
        return False
    allowed = 0.01 * np.abs(above).sum() if kind == "total" else 0.05 * np.abs(above).mean()
    if round(value, 2) == value:  # shown to two places, a small mean has no digits left
        allowed = np.maximum(allowed, 0.005)
    return bool(abs(value - STATISTICS[kind](above)) <= allowed)


def categories(table: Table, column: int) -> tuple[list[str], Codes]:
    """A column's distinct texts in order of appearance, and each row's index among them.

    Spaces around a text do not count. An empty cell has the index -1.
    """
    texts, codes = _categories(table, column)
    pa.default_memory_pool().release_unused()
    return texts, codes


def _categories(table: Table, column: int) -> tuple[list[str], Codes]:
    parts = pa.chunked_array(table.take_coded(column)).unify_dictionaries().chunks
    index = {"": -1}
    codes = np.array(
        [
            index.setdefault(unicodedata.normalize("NFC", text.strip(SPACES)), len(index) - 1)
            for text in parts[-1].dictionary.to_pylist()
        ]
    )
    return list(index)[1:], _gather(
        lambda part: codes[to_numpy(part.indices, np.int32)], parts, np.int32
    )


def combinations(columns: Sequence[tuple[list[str], Codes]]) -> tuple[list[str], Codes]:
    """The `categories` of several columns together. A row that lacks one has the index -1."""
    names, codes = columns[0]
    for texts, others in columns[1:]:
        present = (codes >= 0) & (others >= 0)
        keys = codes[present].astype(np.int64)
        keys *= len(texts)
        keys += others[present]
        pairs = from_numpy(keys).dictionary_encode()
        split = (divmod(pair, len(texts)) for pair in pairs.dictionary.to_pylist())
        names = [f"{names[left]} / {texts[right]}" for left, right in split]
        codes = np.full(present.size, -1, np.int32)
        codes[present] = to_numpy(pairs.indices, np.int32)
        del keys, pairs
        pa.default_memory_pool().release_unused()
    return names, codes

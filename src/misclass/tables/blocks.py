"""Blocks of rows as Arrow arrays: to and from NumPy, as text, and on several threads.

`pyarrow.array`, `to_numpy` and any Python scalar given to `pyarrow.compute` import pandas, which
takes longer than a small table's whole command. The conversions here go through buffers instead.
"""

import json
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

type Array = Any  # a pyarrow.Array, which has no type hints
type Block = list[Array]  # some consecutive rows, as an array for each column

# Text copied from a web page brings other spaces than ASCII's.
SPACES = " \t\n\v\f\r\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200B))
)
THREADS = min(4, os.cpu_count() or 1)  # each holds a block, so more would cost memory


def from_numpy(values: NDArray[Any], present: NDArray[np.bool_] | None = None) -> Array:
    """Numbers or truth values, with nulls where they are not `present`."""
    data = np.packbits(values, bitorder="little") if values.dtype == bool else values
    valid = None if present is None else pa.py_buffer(np.packbits(present, bitorder="little"))
    buffers = [valid, pa.py_buffer(np.ascontiguousarray(data))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), values.size, buffers)


def to_numpy(array: Array, dtype: type) -> NDArray[Any]:
    """A read-only copy or view of an array that has no nulls."""
    stored: np.dtype[Any] = np.dtype(np.uint8 if dtype is bool else dtype)
    array = array.cast(pa.from_numpy_dtype(stored), safe=False)
    data = array.buffers()[1] or b""
    return np.frombuffer(data, stored, len(array), array.offset * stored.itemsize).view(dtype)


def from_texts(texts: Sequence[str]) -> Array:
    """An array of strings."""
    encoded = [text.encode() for text in texts]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))
    return pa.StringArray.from_buffers(len(texts), *buffers)


def scalar(text: str) -> Any:
    """A string as an argument of `pyarrow.compute`."""
    return from_texts([text])[0]


def offsets(texts: Array) -> NDArray[np.int32]:
    """Where each string starts in the array's data, and where the last one ends."""
    return np.frombuffer(texts.buffers()[1], np.int32, len(texts) + 1, 4 * texts.offset)


def joined(texts: Array) -> bytes:
    """The strings end to end, in which one search can spare a test of each."""
    ends = offsets(texts)
    return bytes(memoryview(texts.buffers()[2] or b"")[ends[0] : ends[-1]])


def matches(texts: Array, pattern: str) -> NDArray[np.bool_]:
    """Which strings match a pattern in RE2's syntax from end to end."""
    return to_numpy(pc.match_substring_regex(texts, f"^(?:{pattern})$"), bool)


def blank(texts: Array) -> NDArray[np.bool_]:
    """Which strings hold nothing but spaces."""
    return ~np.diff(offsets(pc.utf8_ltrim(texts, SPACES))).astype(bool)


def as_text(array: Array) -> Array:
    """Values of any type as strings that a person can read. A null is the empty string."""
    kind = array.type
    if isinstance(array, pa.StringArray) and not array.null_count:
        return array
    if pa.types.is_dictionary(kind):
        return as_text(array.dictionary_decode())
    if pa.types.is_duration(kind) or getattr(kind, "extension_name", "").startswith("pandas."):
        # Arrow would print the bare count of nanoseconds, or of months since 1970.
        array = pa.array(array.to_pandas().astype("string"), pa.string())
    elif pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType):
        array = from_texts(list(map(_printed, array.to_pylist())))
    elif pa.types.is_timestamp(kind) or pa.types.is_time(kind):
        array = pc.replace_substring_regex(array.cast(pa.string()), r"\.0+($|[Z+-])", r"\1")
    try:
        array = array.cast(pa.string())
    except pa.ArrowInvalid:  # bytes that are not text
        array = from_texts(list(map(_printed, array.to_pylist())))
    return array.fill_null(scalar("")) if array.null_count else array


def parsed(array: Array) -> Array:
    """Strings as floats, if every one is a plain number. Anything else is left as it is."""
    if isinstance(array, pa.StringArray):
        with suppress(pa.ArrowInvalid):
            return array.cast(pa.float64())
    return array


def coded(texts: Sequence[Array]) -> Array:
    """Arrays of strings end to end, as codes into the distinct ones in order of appearance."""
    return pa.concat_arrays(texts).dictionary_encode()


def _printed(value: Any) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=_printed)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value)


def in_order[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """`map` on several threads. Unlike an executor's, it draws only a few items ahead."""
    with ThreadPoolExecutor(THREADS) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

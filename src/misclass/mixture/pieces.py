"""Long rows a piece at a time, so that no temporary array is as large as the data."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from misclass.checks import Floats

# Positions or codes for every row, in a type that is no wider than they need.
Narrow = NDArray[np.integer]

# Work on about this many values at once.
PIECE = 2**17
# A sort takes a pass over the row for each piece, so a very long row has longer pieces.
MOST_SORTED = 32
# It is cut by a sample of every so many values. A prime is seldom in step with the data.
STRIDE = 251


def slices(size: int) -> Iterator[slice]:
    """Consecutive pieces of `range(size)`."""
    return (slice(start, min(start + PIECE, size)) for start in range(0, size, PIECE))


def descending(rows: Floats, among: Narrow | None = None) -> Iterator[tuple[Narrow, Floats]]:
    """Each row's columns in order of falling value, and those values. Both are new arrays.

    A single row may be confined to the columns `among`. If long it comes in pieces, which may part
    equal values. The caller may overwrite the values that it has been given.
    """
    if among is None and (len(rows) > 1 or rows.size <= PIECE):
        order = rows.argsort(axis=1)[:, ::-1]
        yield order, np.take_along_axis(rows, order, axis=1)
        return
    for places in _split(rows[0], among):
        values = rows[0][places]
        order = values.argsort()[None, ::-1]
        yield places[order], values[order]


def _split(row: Floats, among: Narrow | None) -> Iterator[Narrow]:
    """The places in pieces of about one size, each with no value above those of the one before."""
    if among is not None and among.size <= PIECE:
        yield among
        return

    def at(part: slice) -> Floats:
        values = row[part] if among is None else row[among[part]]
        return np.ascontiguousarray(values)

    piece = np.zeros(len(row if among is None else among), np.uint8)
    count, sample = min(-(-piece.size // PIECE), MOST_SORTED), at(slice(None, None, STRIDE))
    cuts = sample.argsort(kind="stable")[np.arange(1, count) * len(sample) // count]
    for part in slices(piece.size):
        values = at(part)
        # Position breaks ties, so that a common value does not make one huge piece.
        for cut in cuts:
            above = values >= sample[cut] if part.start > STRIDE * cut else values > sample[cut]
            piece[part] += above.view(np.uint8)
    for number in reversed(range(count)):
        if (places := np.flatnonzero(piece == number)).size:
            yield places if among is None else among[places]

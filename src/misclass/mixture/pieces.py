"""Long rows a piece at a time, so that no temporary array is as large as the data."""

from collections.abc import Iterator

import numpy as np

from misclass.checks import Floats, Index

# Work on about this many values at once.
PIECE = 2**17
# A sort takes a pass over the row for each piece, so a very long row has longer pieces.
MOST_SORTED = 32
# It is cut by a sample of every so many values. A prime is seldom in step with the data.
STRIDE = 251


def slices(size: int) -> Iterator[slice]:
    """Consecutive pieces of `range(size)`."""
    return (slice(start, min(start + PIECE, size)) for start in range(0, size, PIECE))


def descending(rows: Floats) -> Iterator[tuple[Index, Floats]]:
    """Each row's columns in order of falling value, and those values. Both are new arrays.

    A single long row comes in pieces, which may part equal values. The caller may overwrite the
    values that it has been given.
    """
    if len(rows) > 1 or rows.size <= PIECE:
        order = rows.argsort(axis=1)[:, ::-1]
        yield order, np.take_along_axis(rows, order, axis=1)
        return
    row, count = rows[0], min(-(-rows.size // PIECE), MOST_SORTED)
    sample = row[::STRIDE].argsort(kind="stable")
    cuts = STRIDE * sample[np.arange(1, count) * len(sample) // count]
    piece = np.zeros(row.size, np.uint8)
    for part in slices(row.size):
        values = np.ascontiguousarray(row[part])
        # Position breaks ties, so that a common value does not make one huge piece.
        for cut in cuts:
            piece[part] += (values >= row[cut] if part.start > cut else values > row[cut]).view("B")
    for number in reversed(range(count)):
        if (places := np.flatnonzero(piece == number)).size:
            values = row[places]
            order = values.argsort()[None, ::-1]
            yield places[order], values[order]

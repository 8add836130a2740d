"""A rule's input as batches, each with a θ of its own: one column, equal rows, or groups."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from misclass.checks import Floats, Index, Mask, as_numbers, as_scores, require, unbatch
from misclass.mixture.pieces import Narrow, slices

# A batch is padded to less than this many times its size.
MOST_PADDED = 1.25
# Groups are gathered about this many rows at a time, which bounds the copies.
GATHERED = 2**19


@dataclass(frozen=True, eq=False)
class Stack:
    """Some batches as the rows of one array. `places` are their positions in the input.

    With no `places`, the input is already such an array. `padding` marks those beyond a batch's
    end, if there are any.
    """

    batches: Index
    places: Narrow | None = None
    padding: Mask | None = None

    def take(self, values: NDArray[Any], fill: float) -> NDArray[Any]:
        """These batches' rows of `values`, which has the input's shape, padded with `fill`."""
        if self.places is None:
            return values.reshape(len(self.batches), -1)
        rows: NDArray[Any] = values[self.places]
        if self.padding is not None:
            rows[self.padding] = fill
        return rows

    @property
    def among(self) -> Narrow | None:
        """A lone group's places. It may be too long to copy, and can be worked on where it lies."""
        return self.places[0] if self.places is not None and len(self.batches) == 1 else None

    def put(self, out: NDArray[Any], rows: NDArray[Any]) -> None:
        """The reverse of `take`."""
        if self.places is None:
            out[...] = rows.reshape(out.shape)
        elif self.padding is None:
            out[self.places] = rows
        else:
            real = ~self.padding
            out[self.places[real]] = rows[real]


@dataclass(frozen=True, eq=False)
class Batches:
    """Which batch each row of an input belongs to.

    Attributes
    ----------
    shape
        That of every per-row array: (n,), or (batches, n).
    sizes
        Each batch's number of rows.
    groups, members
        With `groups=`: the batches' names in sorted order, and each row's place among them.
    index
        The input's pandas index, if it had one.
    """

    shape: tuple[int, ...]
    sizes: Index
    groups: NDArray[Any] | None = None
    members: Narrow | None = None
    index: Any = None

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def single(self) -> bool:
        """Whether the input was one batch, so that a result's figures are plain numbers."""
        return len(self.shape) == 1 and self.groups is None

    @cached_property
    def codes(self) -> Narrow:
        """The batch of each row, flat."""
        return np.repeat(np.arange(len(self)), self.sizes) if self.members is None else self.members

    @cached_property
    def starts(self) -> Index:
        """Where each batch begins, once the rows are put in order of batch."""
        return np.cumsum(self.sizes) - self.sizes

    @property
    def order(self) -> Narrow:
        """The rows' flat positions in order of batch, and within a batch as in the input."""
        return self._padded_order[: len(self.codes)]

    def each(self, values: NDArray[Any]) -> Any:
        """Figures with a first axis of batches, as the user gets them."""
        return unbatch(values, self.single)

    def total(
        self, *arrays: NDArray[Any], of: Callable[..., NDArray[Any]] = np.asarray
    ) -> NDArray[Any]:
        """Each batch's sum of a per-row array, or of an elementwise function of several."""
        totals: Any = 0
        for part in slices(self.shape[-1]):
            terms = of(*(array[..., part] for array in arrays))
            if self.members is None:
                totals += np.atleast_1d(terms.sum(axis=-1))
            else:
                sums = np.bincount(self.members[part], terms, len(self))
                totals += sums.astype(np.intp) if terms.dtype == bool else sums
        return np.asarray(totals)

    def stacks(self) -> Iterator[Stack]:
        """All the batches, those of similar size together.

        The longest come first, while a result has yet to take up its memory.
        """
        if self.members is None:
            yield Stack(np.arange(len(self)))
            return
        kinds = np.log(self.sizes) // np.log(MOST_PADDED)
        for kind in np.unique(kinds)[::-1]:
            alike = np.flatnonzero(kinds == kind)
            most = max(1, GATHERED // int(self.sizes[alike].max()))
            for chosen in np.split(alike, range(most, len(alike), most)):
                yield self.stack(chosen)

    def stack(self, chosen: Index) -> Stack:
        """Some groups, of which the longest is at most `MOST_PADDED` times the shortest."""
        sizes, starts = self.sizes[chosen], self.starts[chosen]
        width = int(sizes.max())
        if len(chosen) == 1:
            return Stack(chosen, self._padded_order[None, starts[0] : starts[0] + width])
        places = sliding_window_view(self._padded_order, width)[starts].astype(np.intp)
        padding = None if sizes.min() == width else np.arange(width) >= sizes[:, None]
        return Stack(chosen, places, padding)

    def sort(self, values: Floats) -> Floats:
        """A per-row array, flat, in order of batch and then of value."""
        if self.members is None:
            return np.sort(values).ravel()
        ordered = values[self.order]
        for start, size in zip(self.starts.tolist(), self.sizes.tolist(), strict=True):
            ordered[start : start + size].sort()
        return ordered

    @cached_property
    def _padded_order(self) -> Narrow:
        """`order`, with room for the last batch's padding."""
        size = len(self.codes)
        order = np.zeros(size + min(size, GATHERED), index_type(size))
        # NumPy sorts integers of up to 16 bits by radix, in linear time.
        order[:size] = self.codes.argsort(kind="stable")
        return order


def index_type(size: int) -> type[np.signedinteger]:
    """A narrow type for positions up to `size`."""
    return np.int32 if size < 2**31 else np.int64


def arrange(data: ArrayLike, name: str, groups: Any = None) -> tuple[Floats, Batches]:
    """Check a rule's input. Returns its numbers, which must not be written to, and its batches.

    Raw values, which may be counts, are named "x" or "values". `groups` may be the batches of an
    earlier call on the same rows, which are then not sorted again.
    """
    values = as_numbers(data, name)
    # Counts such as 0 and 1 can add up to 1 by chance.
    if values.shape[1:] == (2,) and (
        name not in ("x", "values") or (values != values.round()).any()
    ):
        as_scores(values, name)
    if isinstance(groups, Batches):
        return values, groups
    index = getattr(data, "index", None)
    index = None if callable(index) else index
    if groups is None:
        sizes = np.full(values.size // values.shape[-1], values.shape[-1])
        return values, Batches(values.shape, sizes, index=index)
    if values.ndim > 1 or np.shape(groups) not in (values.shape, (values.size, 1)):
        raise ValueError(
            f"groups must name the batch of each value in one column, but {name} has shape "
            f"{values.shape} and groups has shape {np.shape(groups)}"
        )
    if index is not None and hasattr(groups, "iloc") and not index.equals(groups.index):
        raise ValueError(f"{name} and groups have different indexes, so their rows may not match")
    names, members = _factorise(groups)
    members = members.astype(np.min_scalar_type(len(names)), copy=False)
    return values, Batches(values.shape, _tally(members, len(names)), names, members, index)


def _tally(codes: Narrow, length: int) -> Index:
    """`np.bincount`, which would widen all the codes at once."""
    counts = np.zeros(length, np.intp)
    for part in slices(len(codes)):
        np.add.at(counts, codes[part].astype(np.intp, copy=False), 1)
    return counts


def _factorise(groups: Any) -> tuple[NDArray[Any], Narrow]:
    if hasattr(groups, "factorize"):
        members, found = groups.factorize()
        if members.min() < 0:
            require(members >= 0, np.asarray(groups), "groups", "names no batch")
        names, places = _factorise(np.asarray(found))
        return names, places[members]
    given = np.ravel(groups)
    if np.ma.isMaskedArray(given):
        require(~np.ma.getmaskarray(given), np.asarray(given), "groups", "is masked")
        given = np.asarray(given)
    if given.dtype.kind in "iu" and given.min() >= 0 and given.max() < 2 * given.size:
        names = np.flatnonzero(_tally(given, int(given.max()) + 1))
        narrow = np.min_scalar_type(len(names))
        if len(names) > names[-1]:
            return names, given.astype(narrow, copy=given.flags.writeable)
        places = np.zeros(names[-1] + 1, narrow)
        places[names] = np.arange(len(names))
        return names, places[given]
    # Among text, NumPy would spell a NaN as "nan".
    cells = np.array(groups, dtype=object).ravel() if isinstance(groups, list | tuple) else given
    try:
        known = cells == cells
        if cells.dtype == object:
            known &= np.not_equal(cells, None)
        require(known, cells, "groups", "names no batch")
        # NumPy makes one type of a list, which would merge 1 with "1", or ids beyond 2^63.
        exact = cells is given or (cells == given.astype(object)).all()
        return _distinct(given if exact else cells)
    except TypeError:
        raise ValueError("groups must be all text or all numbers, with none missing") from None


def _distinct(cells: NDArray[Any]) -> tuple[NDArray[Any], Narrow]:
    if cells.dtype != object:
        return np.unique(cells, return_inverse=True)
    # NumPy would sort every row by Python's comparisons.
    places = {name: place for place, name in enumerate(sorted(set(cells)))}
    return np.fromiter(places, object), np.fromiter(map(places.get, cells), np.intp, cells.size)

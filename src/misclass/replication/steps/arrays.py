"""Chunks of replicates on disk."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from misclass.replication.artifacts import atomic
from misclass.replication.study import Arrays


def write_arrays(path: Path, arrays: Arrays) -> None:
    """Store one chunk."""
    with atomic(path) as partial, partial.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


class Chunks(Mapping[str, NDArray[Any]]):
    """Chunks' arrays joined end to end, each read when asked for so that memory holds few."""

    def __init__(self, paths: Sequence[str]) -> None:
        self._paths = paths
        with np.load(paths[0]) as first:
            self._names = list(first)

    def __getitem__(self, name: str) -> NDArray[Any]:
        parts = []
        for path in self._paths:
            with np.load(path) as chunk:
                parts.append(chunk[name])
        joined: NDArray[Any] = parts[0] if len(parts) == 1 else np.concatenate(parts)
        return joined

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

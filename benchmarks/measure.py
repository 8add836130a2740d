"""Timing, memory and tables, shared by the benchmarks."""

import time
import tracemalloc
from collections.abc import Callable, Sequence

import numpy as np

Work = Callable[[], object]


def scores(shape: int | tuple[int, int], shift: float, theta: float, seed: int = 0) -> np.ndarray:
    """Log ratios of samples from θN(shift, 1) + (1-θ)N(0, 1)."""
    rng = np.random.default_rng(seed)
    x = rng.standard_normal(shape)
    x[rng.random(shape, dtype=np.float32) < theta] += shift
    x -= shift / 2
    x *= shift
    return x


def race(*works: Work, seconds: float = 1.0) -> list[float]:
    """Each one's median time. They take turns, so that a busy moment slows them all."""
    times: list[list[float]] = [[] for _ in works]
    deadline = time.perf_counter() + seconds
    while len(times[0]) < 3 or time.perf_counter() < deadline:
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
    return [float(np.median(taken)) for taken in times]


def peak_bytes(work: Work) -> int:
    """The most memory that `work` holds at once, its result included."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def duration(seconds: float) -> str:
    """A time to three digits, in the unit that suits it."""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def megabytes(size: float) -> str:
    """A size in MB."""
    return f"{size / 1e6:,.{0 if size >= 1e7 else 1}f} MB"


def header(title: str, *columns: str) -> None:
    """Start a Markdown table."""
    print(f"\n### {title}\n")
    row(columns)
    row(["---"] * len(columns))


def row(cells: Sequence[str]) -> None:
    """Print a row as soon as it is known."""
    print("| " + " | ".join(cells) + " |", flush=True)

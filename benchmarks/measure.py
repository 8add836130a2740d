"""Timing, memory and tables, shared by the benchmarks."""

import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

Work = Callable[[], object]
MISCLASS = str(Path(sys.executable).with_name("misclass"))
# A child inherits its parent's peak memory, so a small process starts the command and measures it.
WATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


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


def process(*command: str, **environment: str) -> tuple[float, int]:
    """A command's time, and its peak memory in bytes."""
    watched = [sys.executable, "-S", "-c", WATCH, *command]
    done = subprocess.run(watched, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    seconds, peak = done.stdout.split()
    return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024)


def race_processes(*commands: Sequence[str], turns: int = 7) -> list[float]:
    """Each command's median time. They too take turns."""
    times = [[process(*command)[0] for command in commands] for _ in range(turns)]
    return np.median(times, axis=0).tolist()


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

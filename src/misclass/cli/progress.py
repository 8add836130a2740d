"""A progress line on standard error, shown only on a terminal."""

import sys
import threading
import time
from typing import Self

WIDTH = 24


class Progress:
    """Shows the current step, the share done and the time taken, and erases itself at the end."""

    def __init__(self, steps: list[str]) -> None:
        self._steps, self._step, self._share = steps, 0, 0.0
        self._finished = threading.Event()
        # A thread keeps the clock going through one long call into NumPy or DuckDB.
        self._painter = threading.Thread(target=self._paint, daemon=True)

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._painter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        if self._painter.is_alive():
            self._painter.join()

    def begin(self, step: str) -> None:
        """Move on to one of the steps."""
        self._step, self._share = self._steps.index(step), 0.0

    def advance(self, share: float) -> None:
        """Record the share of the current step that is done."""
        self._share = share

    def _paint(self) -> None:
        start = time.monotonic()
        while True:
            done = (self._step + self._share) / len(self._steps)
            bar = "#" * round(WIDTH * done)
            line = f"[{bar:.<{WIDTH}}] {done:4.0%} {time.monotonic() - start:4.0f} s  "
            line += self._steps[self._step].ljust(max(map(len, self._steps)))
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            if self._finished.wait(0.2):
                break
        print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)

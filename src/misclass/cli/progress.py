"""A progress bar on standard error, shown only on a terminal."""

import sys
from typing import Any, Self

lazy from tqdm import tqdm


class Progress:
    """Shows the current step, the share done and the time taken, and erases itself at the end."""

    def __init__(self, steps: list[str]) -> None:
        self._steps, self._step = steps, 0
        self._bar: Any = None

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            layout = "{percentage:3.0f}% |{bar:24}| {elapsed} {desc}"
            self._bar = tqdm(
                desc=self._steps[0],
                total=len(self._steps),
                leave=False,
                bar_format=layout,
                miniters=0,
            )
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def begin(self, step: str) -> None:
        """Move on to one of the steps."""
        self._step = self._steps.index(step)
        if self._bar is not None:
            self._bar.n = self._step
            self._bar.set_description_str(step)

    def advance(self, share: float) -> None:
        """Record the share of the current step that is done."""
        if self._bar is not None:
            self._bar.update(self._step + share - self._bar.n)

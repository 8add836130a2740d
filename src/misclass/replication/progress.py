"""Snakemake's log, cut down to one line for each finished job."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# Besides warnings and errors, the notices that tell a user why a run ends.
_INTERRUPTED = "Terminating processes on user request"
_NOTICES = ("Nothing to be done", "Will exit after", _INTERRUPTED)


class _Progress(logging.Filter):
    """Reads the events that Snakemake publishes for its logger plugins."""

    def __init__(self) -> None:
        super().__init__()
        self._names: dict[int, str] = {}
        self._finished = ""
        self.interrupted = False

    def filter(self, record: logging.LogRecord) -> bool:
        # Snakemake goes on to report each job that Ctrl-C stopped as a failure.
        if self.interrupted:
            return False
        self.interrupted = str(record.msg).startswith(_INTERRUPTED)
        match vars(record):
            case {"event": "job_info", "jobid": job, "rule_name": rule, "wildcards": wildcards}:
                self._names[job] = f"{rule} {'/'.join(wildcards.values())}".strip()
            case {"event": "job_finished", "job_id": job}:
                self._finished = self._names[job]
            case {"event": "progress", "done": done, "total": total}:
                print(f"{done} of {total} steps done: {self._finished}", file=sys.stderr)
        return record.levelno > logging.INFO or str(record.msg).startswith(_NOTICES)


@contextmanager
def brief_log() -> Iterator[None]:
    """Show progress, warnings and errors in place of Snakemake's whole log."""
    logger, progress = logging.getLogger("snakemake.logging"), _Progress()
    logger.addFilter(progress)
    try:
        yield
    finally:
        logger.removeFilter(progress)
    if progress.interrupted:
        raise KeyboardInterrupt

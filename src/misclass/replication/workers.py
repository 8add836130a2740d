"""The processes in which the rules' steps run.

Importing SciPy, pandas or matplotlib takes longer than most steps do. So a process that has
finished one step waits for the next, and there are never more of them than jobs at once. One that
fails is not used again, and each ends when its input does, as after a kill of Snakemake.
"""

import atexit
import json
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen

# What a worker writes after each step that succeeds.
DONE = "\0\n"
# The header of the .tsv file beside a job's log. Snakemake's `benchmark` would have each running
# job poll every worker, which measures no one job and costs the square of the cores.
COSTS = "s\tcpu_s\tworker_peak_mb\n"

_ENVIRONMENT = {
    "PYTHONIOENCODING": "utf-8",
    # A job has one core, and the number of BLAS threads could change a last digit.
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
    "VECLIB_MAXIMUM_THREADS": "1",
    # glibc would return each freed array to the system, only to fault it in again.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**27),
}
_idle: list[Popen[str]] = []


def step(name: str, log: Sequence[str], **arguments: object) -> None:
    """Call a function of `replication.run`, with its messages copied to the rule's `log`."""
    try:
        worker = _idle.pop()
    except IndexError:
        worker = _start()
    assert worker.stdin is not None
    assert worker.stdout is not None
    costs = str(Path(log[0]).with_suffix(".tsv"))
    with suppress(BrokenPipeError):
        print(json.dumps([name, arguments, costs]), file=worker.stdin, flush=True)
    with Path(log[0]).open("w", encoding="utf-8") as file:
        for line in worker.stdout:
            for stream in (file, sys.stderr):
                print(line.removesuffix(DONE), end="", file=stream, flush=True)
            if line.endswith(DONE):
                _idle.append(worker)
                return
    worker.communicate()
    status = worker.returncode
    ending = f"was killed by signal {-status}" if status < 0 else "failed, for the reason above"
    raise ChildProcessError(f"{name} {ending}")


def _start() -> Popen[str]:
    command = [sys.executable, "-P", "-u", "-m", "misclass.replication.run"]
    environment = os.environ | _ENVIRONMENT
    return Popen(command, stdin=PIPE, stdout=PIPE, stderr=STDOUT, encoding="utf-8", env=environment)


@atexit.register
def _dismiss() -> None:
    for worker in _idle:
        worker.terminate()
        worker.communicate()

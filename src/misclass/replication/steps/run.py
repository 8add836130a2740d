"""Run one job of the workflow: ``python -m misclass.replication.steps.run JOB_FILE``."""

import resource
import signal
import sys
import time
from importlib import import_module
from pathlib import Path

from misclass.replication.artifacts import take_job


def main(job_file: str, *extra: str) -> None:
    """Call the step that the job file names, and report what it cost."""
    started = time.perf_counter()
    name = job_file.removeprefix("results/jobs/").removesuffix(".json")
    job = take_job(Path(job_file))
    module, function = job["step"].split(".")
    step = getattr(import_module(f"misclass.replication.steps.{module}"), function)
    try:
        step(*extra, **job["arguments"])
    except OSError as error:
        sys.exit(f"misclass: error: {name}: {error}")
    except Exception as error:
        error.add_note(f"in the job {name}")
        raise
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / 2**20 if sys.platform == "darwin" else peak / 2**10
    print(f"{name}: {time.perf_counter() - started:.1f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    # Snakemake reports an interruption once; every job need not add a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    main(*sys.argv[1:])

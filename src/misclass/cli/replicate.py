"""``misclass replicate``: run the workflow, from a checkout or from an installed package."""

import argparse
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile
from typing import Never

lazy import yaml
lazy from snakemake.cli import args_to_api, parse_args
lazy from snakemake.exceptions import print_exception
lazy from tqdm import tqdm

lazy from misclass.replication.artifacts import GATE, HTML, PDF, SUPPLEMENT, write
lazy from misclass.replication.config import merge, parse_config, read_yaml
lazy from misclass.replication.plan import Plan

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package; an editable install uses the checkout's.
ROOT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]
# Besides warnings and errors, the notices that tell a user why a run ends.
_INTERRUPTED = "Terminating processes on user request"
_NOTICES = ("Nothing to be done", "Will exit after", _INTERRUPTED)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    add = parser.add_argument
    add("--out", type=Path, default=Path(), metavar="DIR", help="where results/ and reports/ go")
    add("--config", type=Path, metavar="FILE", help="YAML that states what to change")
    add("--cores", type=_cores, default="all", metavar="N", help="cores to use (default: all)")
    add("--full", action="store_true", help="start from the config with 100 times the replicates")
    add("--slurm", action="store_true", help="submit the jobs to Slurm (needs the slurm extra)")
    add("snakemake", nargs="*", metavar="-- SNAKEMAKE ARGS", help="passed on to Snakemake")


def _cores(text: str) -> str:
    if text != "all" and not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"should be a positive whole number or all, not {text!r}")
    return text


def run(args: argparse.Namespace) -> int:
    """Replicate both papers, and return the exit status."""
    if args.slurm and not find_spec("snakemake_executor_plugin_slurm"):
        raise ValueError('--slurm needs the slurm extra: in a checkout, pip install ".[slurm]"')
    out = args.out.resolve()
    changes = [ROOT / "workflow/full.yaml"] if args.full else []
    changes += [args.config] if args.config else []
    config = _checked(changes)
    _make_folder(out)
    # Snakemake cannot start without a cache, whose default place in the home may be read-only.
    os.environ["XDG_CACHE_HOME"] = str(out / ".snakemake/cache")
    command: list[object] = ["--configfile", _snapshot(config, out)] if changes else []
    command += ["--workflow-profile", ROOT / "workflow/profiles/default", "--cores", args.cores]
    command += ["--quiet", "rules", "host", "reason"]
    if args.slurm:
        command += ["--profile", ROOT / "workflow/profiles/slurm"]
    # The user's words come last, to win, and after an option that cannot swallow a target.
    command += ["--snakefile", ROOT / "Snakefile", "--directory", out, *args.snakemake]
    before = _passed_at(out / GATE)
    # Snakemake's own options, such as --dry-run, answer through its log.
    with nullcontext() if args.snakemake else _brief_log():
        status = _snakemake([str(word) for word in command])
    if status:
        print("misclass: the run stopped, for the reason above", file=sys.stderr)
    elif not args.snakemake or _passed_at(out / GATE) not in (None, before):
        # After a dry run or another target, the verdicts on disk may be an earlier config's.
        print((out / GATE).read_text("utf-8").strip())
        print(out / HTML, out / PDF, out / SUPPLEMENT, sep="\n")
    return status


def _checked(files: list[Path]) -> bytes:
    """The defaults with these changes, as YAML. A bad config is refused before any write."""
    config = read_yaml(ROOT / "config.yaml")
    for file in files:
        config = merge(config, read_yaml(file))
    Plan(parse_config(config)).check_size()
    return yaml.safe_dump(config, sort_keys=False).encode()


def _snapshot(config: bytes, out: Path) -> Path:
    """A copy for Snakemake, which reads it again in every job on a cluster.

    The user's own file may be a pipe, be edited meanwhile, or lie where no other node sees it. The
    copy is named by its content, so that a second run cannot change a live one's.
    """
    path = out / f".snakemake/configs/{sha256(config).hexdigest()[:16]}.yaml"
    write(path, config)
    return path


def _make_folder(out: Path) -> None:
    """Try a write: in a full or read-only folder, Snakemake's first would end in a traceback."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryFile(dir=out) as trial:
            trial.write(bytes(2**20))
    except OSError as error:
        raise ValueError(f"cannot write in {out}: {error.strerror}") from None


def _snakemake(command: list[str]) -> int:
    # In this process, so that killing the command leaves no scheduler behind.
    try:
        parser, args = parse_args(command)
        # The default limit on jobs a second protects a cluster, and no option turns it off. Each
        # job adds a timer that wakes the scheduler every second, and the last delays the exit.
        chosen = any(word.startswith("--max-jobs-per") for word in command)
        if args.executor in (None, "local") and not chosen:
            args.max_jobs_per_timespan = None
        with chdir(Path.cwd()):
            return 0 if args_to_api(args, parser) else 1
    except SystemExit as stop:
        return int(stop.code or 0)
    except Exception as error:
        print_exception(error)
        return 1


def _passed_at(gate: Path) -> int | None:
    return gate.stat().st_mtime_ns if gate.exists() else None


class _Progress(logging.Filter):
    """Reads the events that Snakemake publishes for its logger plugins.

    A terminal gets a bar. Anything else, such as a log file, gets a line for each finished job.
    """

    def __init__(self) -> None:
        super().__init__()
        self._names: dict[int, str] = {}
        self._finished = ""
        self.bar: tqdm[Never] | None = None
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
                self._advance(done, total)
        shown = record.levelno > logging.INFO or str(record.msg).startswith(_NOTICES)
        if shown and self.bar is not None:
            self.bar.clear()
        return shown

    def _advance(self, done: int, total: int) -> None:
        if self.bar is None:
            # Jobs differ too much in length for a rate or a time to come.
            look = "{n} of {total} steps |{bar:20}| {elapsed} {desc}"
            self.bar = tqdm(total=total, bar_format=look, disable=None, leave=False, mininterval=0)
        if self.bar.disable:
            print(f"{done} of {total} steps done: {self._finished}", file=sys.stderr)
        else:
            self.bar.set_description_str(self._finished, refresh=False)
            self.bar.update(done - self.bar.n)


@contextmanager
def _brief_log() -> Iterator[None]:
    """Show progress, warnings and errors in place of Snakemake's whole log."""
    logger, progress = logging.getLogger("snakemake.logging"), _Progress()
    logger.addFilter(progress)
    try:
        yield
    finally:
        logger.removeFilter(progress)
        if progress.bar is not None:
            progress.bar.close()
    if progress.interrupted:
        raise KeyboardInterrupt

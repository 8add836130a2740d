"""What the Snakefile does before any job runs. Nothing here loads SciPy unless a model is new."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from misclass.replication import artifacts
from misclass.replication.config import parse_config
from misclass.replication.documents import InputError
from misclass.replication.findings import Rule
from misclass.replication.ledger import read_ledger
from misclass.replication.model import ModelSpec
from misclass.replication.planning import sources
from misclass.replication.planning.jobs import all_jobs
from misclass.replication.planning.plan import Plan

_JOBS = Path("results/jobs")


@contextmanager
def _briefly() -> Iterator[None]:
    """Stop with one message, where Snakemake would print a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        print(f"misclass: error: {error}", file=sys.stderr)
        sys.exit(1)


def make_plan(config: Mapping[str, Any]) -> Plan:
    """Check Snakemake's merged config, and plan the run."""
    with _briefly():
        plan = Plan(parse_config(config))
        plan.check_size()
    return plan


def start(plan: Plan, root: Path, rules: Iterable[Any]) -> None:
    """Claim the working folder, check the models and the ledger, and update the job files."""
    with _briefly():
        _lock(Path.cwd())
        _check_models(plan.config.models)
        ledger = read_ledger(sorted((root / "workflow/claims").glob("*.yaml")))
        described = [_describe(rule) for rule in rules if rule.output]
        artifacts.remove_partial_files()
        for name, job in all_jobs(plan, ledger, described, root / "reports/templates").items():
            path, content = _JOBS / f"{name}.json", artifacts.to_json(job)
            if not artifacts.holds(path, content):
                artifacts.write(path, content)


@cache
def _lock(folder: Path) -> FileLock:
    """Hold a lock for as long as this process lives. The system frees it even after kill -9."""
    lock = FileLock(folder / ".snakemake/misclass.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"another run is live in {folder}; wait for it to end") from None
    return lock


def _check_models(models: list[ModelSpec]) -> None:
    # Not a rule: a failed job loses its output, and then one typing error would rerun everything.
    code = sources.fingerprint("misclass.replication.planning.distributions")
    record = artifacts.to_json({"models": [model.model_dump() for model in models], **code})
    if models and not artifacts.holds(_JOBS / "models.json", record):
        from misclass.replication.planning.distributions import check_models

        check_models(models)
    if not artifacts.holds(_JOBS / "models.json", record):
        artifacts.write(_JOBS / "models.json", record)


def _describe(rule: Any) -> Rule:
    inputs = [str(getattr(item, "pattern", item)) for item in rule.input]
    # Snakemake writes each wildcard's constraint into an output, as in {chunk,\d+}.
    outputs = [re.sub(r"\{(\w+),[^}]*\}", r"{\1}", item) for item in rule.output]
    summary = " ".join(rule.docstring.split())
    return Rule(rule.name, summary, inputs, outputs)

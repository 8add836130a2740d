"""Job files, which make staleness exact.

A job's file holds all that decides its result besides its input artifacts: its arguments, a
checksum of the source that it imports, and the versions of the packages that it uses. The job is
told nothing else, and the file is rewritten only when that changes. So Snakemake, which looks at
input files, reruns a job when it must and at no other time.
"""

from collections.abc import Iterator
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from misclass.replication import artifacts
from misclass.replication.config import has_step
from misclass.replication.findings import Rule
from misclass.replication.ledger import Ledger
from misclass.replication.planning import sources
from misclass.replication.planning.plan import Case, Plan, name_key

Job = dict[str, Any]
_HERE = "misclass.replication"


def all_jobs(plan: Plan, ledger: Ledger, rules: list[Rule], templates: Path) -> dict[str, Job]:
    """Every job, by its file's name under ``results/jobs``."""
    config = plan.config
    jobs = {"table1": _job("table1.table1", **config.table1.model_dump())}
    evidence = {"table1": {"": artifacts.TABLE1_EVIDENCE}}
    for case in plan.cases:
        jobs.update(_case_jobs(case, config.seed))
        evidence.setdefault(case.study, {})[case.model_name] = case.files(artifacts.EVIDENCE)[0]
    for study in config.studies.keys() & evidence.keys():
        arguments = {"study": study, "evidence": evidence[study]}
        jobs[f"figures/{study}"] = _job("figures.figures", f"{study}.figures", **arguments)
    claims = [claim.model_dump() for claim in ledger.claims]
    jobs["claims"] = _job("claims.claims", claims=claims, evidence=evidence)
    jobs["gate"] = _job("gate.gate")
    jobs["report"] = _job(
        "report.report",
        config=config.model_dump(mode="json"),
        claims=claims,
        untestable=[statement.model_dump() for statement in ledger.untestable],
        evidence=evidence,
        rules=[asdict(rule) for rule in rules],
    )
    jobs["report"]["templates"] = sources.digest(_templates(templates), templates)
    versions = {name: number for job in jobs.values() for name, number in job["versions"].items()}
    versions = {"misclass": version("misclass"), **dict(sorted(versions.items()))}
    jobs["report"]["arguments"]["versions"] = versions
    jobs["manifest"] = _job(
        "manifest.manifest",
        config=config.model_dump(mode="json"),
        versions=versions,
        files=plan.results(),
    )
    return jobs


def _job(step: str, *uses: str, **arguments: object) -> Job:
    """A call of ``steps.MODULE.FUNCTION``, which also loads the modules ``uses`` by name."""
    modules = ["steps.run", f"steps.{step.partition('.')[0]}", *uses]
    fingerprint = sources.fingerprint(*(f"{_HERE}.{module}" for module in modules))
    return {"step": step, "arguments": arguments, **fingerprint}


def _templates(folder: Path) -> list[Path]:
    # Editors keep their swap and backup files beside the real ones.
    return [file for file in folder.rglob("[!.#]*[!~]") if file.is_file()]


def _case_jobs(case: Case, seed: int) -> Iterator[tuple[str, Job]]:
    name = "{study}/{model}".format(**case.wildcards)
    classifies = has_step(case.study, "classify")
    for chunk, size in enumerate(case.settings.chunk_sizes()):
        key = [name_key(case.study), name_key(case.model_name), chunk]
        output = (artifacts.SAMPLES if classifies else artifacts.OUTCOMES).format(
            **case.wildcards, chunk=chunk
        )
        job = _study_job(case, "simulate", size, seed=seed, key=key, output=output)
        yield f"simulate/{name}/{chunk}", job
        if classifies:
            outcomes = artifacts.OUTCOMES.format(**case.wildcards, chunk=chunk)
            job = _study_job(case, "classify", size, samples=output, output=outcomes)
            yield f"classify/{name}/{chunk}", job
    limits = next(iter(case.files(artifacts.LIMITS)), None)
    if limits and case.model:
        model = case.model.model_dump(exclude={"prior"})
        arguments = {"study": case.study, "model": model, "output": limits}
        yield f"variance/{name}", _job("studies.variance", f"{case.study}.variance", **arguments)
    outcomes_files, (output,) = case.files(artifacts.OUTCOMES), case.files(artifacts.EVIDENCE)
    job = _study_job(case, "summarise", None, outcomes=outcomes_files, limits=limits, output=output)
    yield f"summarise/{name}", job


def _study_job(case: Case, step: str, replicates: int | None, **arguments: object) -> Job:
    """One of a study's steps, told only of its own ``replicates`` unless that is ``None``."""
    settings = case.settings.model_dump(mode="json")
    if replicates:
        settings |= {"replicates": replicates, "chunk": replicates}
    # Samples do not depend on the prior that they will be classified with.
    unused = {"prior"} if step == "simulate" and has_step(case.study, "classify") else set()
    model = case.model.model_dump(exclude=unused) if case.model else None
    subject = {"study": case.study, "settings": settings, "model": model}
    uses = f"{case.study}.{step}", f"{case.study}.settings"
    return _job(f"studies.{step}", *uses, subject=subject, **arguments)

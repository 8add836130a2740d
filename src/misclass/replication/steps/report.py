"""The two reports."""

from pathlib import Path
from typing import Any

from misclass.replication import artifacts
from misclass.replication.config import has_step, parse_config
from misclass.replication.findings import Findings, Rule, Source
from misclass.replication.ledger import Claim, Untestable
from misclass.replication.report.render import render
from misclass.replication.steps.claims import EvidenceFiles, read_all
from misclass.replication.verdicts import judge_claim


def report(
    templates: str,
    config: dict[str, Any],
    claims: list[dict[str, Any]],
    untestable: list[dict[str, str]],
    evidence: EvidenceFiles,
    rules: list[dict[str, Any]],
    versions: dict[str, str],
) -> None:
    """Gather the findings and render them."""
    found = read_all(evidence)
    studies = [study for study in evidence if study != "table1"]
    sources = {
        study: Source(_rules(study), list(evidence[study].values()), config["seed"])
        for study in studies
    }
    findings = Findings(
        config=parse_config(config),
        claims=[judge_claim(Claim(**claim), found) for claim in claims],
        untestable=[Untestable(**statement) for statement in untestable],
        evidence=found,
        figures={study: _figures(study) for study in studies},
        sources={"table1": Source(["table1"], [artifacts.TABLE1], None), **sources},
        rules=[Rule(**rule) for rule in rules],
        versions=versions,
    )
    html, pdf = render(findings, Path(templates))
    artifacts.write(Path(artifacts.HTML), html)
    artifacts.write(Path(artifacts.PDF), pdf)


def _rules(study: str) -> list[str]:
    first = ["simulate", "classify"] if has_step(study, "classify") else ["experiment"]
    return [*first, *(["variance"] if has_step(study, "variance") else []), "summarise"]


def _figures(study: str) -> dict[str, bytes]:
    folder = Path(artifacts.FIGURES.format(study=study))
    return {file.stem: file.read_bytes() for file in sorted(folder.glob("*.svg"))}

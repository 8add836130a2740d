"""The steps that the rules run, and the loop of the process that `workers` starts for them.

A step reads its rule's inputs, calls the sections, and writes its rule's outputs. Each imports what
it alone needs, so that a short run, or a job on a cluster, loads nothing else.
"""

import gc
import json
import resource
import signal
import sys
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any
lazy from concurrent.futures import ThreadPoolExecutor

from pydantic import validate_call
lazy import numpy as np

from misclass.replication import artifacts, certificate
from misclass.replication.artifacts import (
    Chunks,
    read_evidence,
    write_arrays,
    write_evidence,
    write_table,
)
from misclass.replication.config import InputError, parse_config
from misclass.replication.evidence import Evidence
from misclass.replication.ledger import read_ledger
from misclass.replication.plan import name_key
from misclass.replication.review import Review, claims_table, passed, review
from misclass.replication.study import Model, ModelSpec, gather, joined, measure, papers, studies
from misclass.replication.verdicts import AllEvidence
from misclass.replication.workers import COSTS, DONE
lazy from misclass.replication.report.render import render
lazy from misclass.replication.report.source import Findings, Rule, Source
lazy from misclass.replication.report.style import styled, svg
lazy from misclass.replication.shapiro import samples as sample_rules
lazy from misclass.replication.sorum_buehler.table1 import table1 as table1_cells

Json = dict[str, Any]


def simulate(
    study: str, seed: int, chunk: int, settings: Json, output: Path, model: Json | None = None
) -> None:
    """Draw one chunk from the stream that the seed has for this study, model and chunk."""
    key = [name_key(study), name_key(model["name"] if model else ""), chunk]
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
    write_arrays(output, gather(study, "simulate", *_subject(study, settings, model), rng))


def classify_exact(samples: Path, settings: Json, model: Json, output: Path) -> None:
    """Apply the Bayes rule to one chunk of samples."""
    subject = _subject("shapiro", settings, model)
    write_arrays(output, sample_rules.classify_exact(subject[0], subject[1], Chunks([samples])))


def classify_approximate(
    samples: Path, exact: Path, settings: Json, model: Json, output: Path
) -> None:
    """Apply each approximation to one chunk of samples, and compare it with the Bayes rule."""
    subject = _subject("shapiro", settings, model)
    found = sample_rules.classify_approximate(
        subject[0], subject[1], Chunks([samples]), Chunks([exact])
    )
    write_arrays(output, found)


def asymptotic_variance(model: Json, output: Path) -> None:
    """Compute what theory predicts for a model."""
    write_evidence(output, Evidence({}, sample_rules.predictions(Model(ModelSpec(**model)))))


def summarise(
    study: str,
    outcomes: list[Path],
    limits: list[Path],
    settings: Json,
    model: Json | None,
    output: Path,
) -> None:
    """Turn all the chunks' outcomes into evidence."""
    known = [read_evidence(path).data for path in limits]
    subject = _subject(study, settings, model)
    write_evidence(output, measure(study, *subject, Chunks(outcomes), *known))


def _subject(study: str, settings: Json, model: Json | None) -> list[Any]:
    """The first arguments of a section's functions: its settings, and its model if it has one."""
    return [studies()[study](**settings), *([Model(ModelSpec(**model))] if model else [])]


def table1(grid: Json, table: Path, evidence: Path) -> None:
    """Write Table 1 at full precision, and its cells as evidence."""
    cells = table1_cells(**grid)
    write_table(table, cells)
    write_evidence(evidence, measure("table1", cells))


def figures(
    study: str, evidence: list[Path], models: list[str], ledger: Path, output: Path
) -> None:
    """Draw a study's figures into a folder."""
    found, entries = _by_study(evidence, models)[study], read_ledger(ledger)
    _draw(lambda: gather(study, "figures", found.get("", found), entries), output)


def illustrations(certificates: Path, ledger: Path, output: Path) -> None:
    """Draw the findings' figures that need no simulation, from each paper that has some."""
    known = certificate.read_certificates(certificates), read_ledger(ledger)
    names = filter(find_spec, (f"{paper.__name__}.illustrations" for paper in papers().values()))
    _draw(lambda: joined(import_module(name).figures(*known) for name in names), output)


def _draw(draw: Callable[[], dict[str, Any]], output: Path) -> None:
    with styled(), artifacts.atomic(output) as folder:
        folder.mkdir()
        drawn = draw()
        for name, figure in drawn.items():
            (folder / f"{name}.svg").write_bytes(svg(figure))
        index = "".join(f"{name}.svg\n" for name in sorted(drawn))
        (folder / artifacts.FIGURE_INDEX).write_text(index, "utf-8")


def certificates(output: Path) -> None:
    """Put each misprinted formula, and its correction, to a check with no numerical error."""
    artifacts.write(output, artifacts.to_json(list(map(vars, certificate.certificates()))))


def claims(
    table1: Path,
    evidence: list[Path],
    models: list[str],
    certificates: Path,
    ledger: Path,
    config: Json,
    claims: Path,
    by_model: Path,
) -> None:
    """Judge the ledger. Write one row for each claim, and one for each claim and model."""
    found = _review(_by_study([table1, *evidence], ["", *models]), certificates, ledger, config)
    write_table(claims, claims_table(found.rows))
    write_table(by_model, claims_table(row for rows in found.by_model.values() for row in rows))


def _review(evidence: AllEvidence, certificates: Path, ledger: Path, config: Json) -> Review:
    proofs = certificate.read_certificates(certificates)
    return review(read_ledger(ledger), evidence, proofs, parse_config(config))


def _by_study(evidence: list[Path], models: list[str]) -> dict[str, dict[str, Evidence]]:
    """Evidence by study, which is the name of its folder, and then by model."""
    found: dict[str, dict[str, Evidence]] = {}
    for path, model in zip(evidence, models, strict=True):
        found.setdefault(path.parent.name, {})[model] = read_evidence(path)
    return found


def report(
    table1: Path,
    evidence: list[Path],
    models: list[str],
    figures: list[Path],
    illustrations: Path,
    certificates: Path,
    ledger: Path,
    templates: Path,
    config: Json,
    rules: list[Json],
    versions: Json,
    html: Path,
    pdf: Path,
    supplement: Path,
) -> None:
    """Gather the findings and render them."""
    found = _by_study([table1, *evidence], ["", *models])
    sources = {
        "table1": Source(["table1"], [artifacts.TABLE1], None),
        illustrations.name: Source(["illustrations"], [artifacts.CERTIFICATES], None),
    }
    for study in (folder.name for folder in figures):
        makers = [rule["name"] for rule in rules if f"/{study}/" in "".join(rule["outputs"])]
        files = [path.as_posix() for path in evidence if path.parent.name == study]
        sources[study] = Source([*makers, "summarise"], files, config["seed"])
    findings = Findings(
        config=parse_config(config),
        review=_review(found, certificates, ledger, config),
        evidence=found,
        figures={
            folder.name: {file.stem: file.read_bytes() for file in sorted(folder.glob("*.svg"))}
            for folder in [*figures, illustrations]
        },
        sources=sources,
        rules=[Rule(**rule) for rule in rules],
        versions=versions,
    )
    for path, content in zip((html, pdf, supplement), render(findings, templates), strict=True):
        artifacts.write(path, content)


def manifest(files: list[Path], config: Json, versions: Json, output: Path) -> None:
    """Write the config, the packages' versions and each artifact's SHA-256."""
    found = [file for path in files for file in (path.glob("[!.]*") if path.is_dir() else [path])]
    found.sort()
    # No other job can run beside this one.
    with ThreadPoolExecutor() as pool:
        checksums = dict(
            zip(map(Path.as_posix, found), pool.map(artifacts.checksum, found), strict=True)
        )
    content = {"config": config, "versions": versions, "sha256": checksums}
    artifacts.write(output, artifacts.to_json(content))


def gate(
    table1: Path,
    evidence: list[Path],
    models: list[str],
    certificates: Path,
    ledger: Path,
    config: Json,
    output: Path,
) -> None:
    """Record the findings and the scores, unless a verdict or a certificate went the other way."""
    found = _review(_by_study([table1, *evidence], ["", *models]), certificates, ledger, config)
    artifacts.write(output, f"{passed(found)}\n".encode())


def serve() -> None:
    """Run the step that each line of input names, with arguments of the types in its signature."""
    artifacts.join_run()
    for name, arguments, costs in map(json.loads, sys.stdin):
        started, used = time.perf_counter(), time.process_time()
        try:
            validate_call(globals()[name])(**arguments)
            times = f"{time.perf_counter() - started:.3f}\t{time.process_time() - used:.3f}"
            Path(costs).write_text(f"{COSTS}{times}\t{_peak_memory() / 1e6:.0f}\n", "utf-8")
        except (InputError, OSError) as error:
            sys.exit(f"misclass: error: {name}: {error}")
        # Once frozen, the modules that a step has imported are not walked again.
        gc.collect()
        gc.freeze()
        print(end=DONE)


def _peak_memory() -> int:
    """The most bytes that this process has held, in this step or an earlier one."""
    unit = 1 if sys.platform == "darwin" else 1024
    return unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


if __name__ == "__main__":
    # Snakemake reports an interruption once; every worker need not add a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.set_threshold(200_000)
    serve()

"""A study's figures, as a folder of SVG files."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from misclass.replication.artifacts import FIGURE_INDEX, FIGURES, atomic, read_evidence
from misclass.replication.report.style import styled, svg


def figures(study: str, evidence: Mapping[str, str]) -> None:
    """Draw from the evidence files, which are by model."""
    found = {model: read_evidence(path) for model, path in evidence.items()}
    draw = import_module(f"misclass.replication.{study}.figures").figures
    with styled(), atomic(Path(FIGURES.format(study=study))) as folder:
        folder.mkdir()
        for name, figure in draw(found.get("", found)).items():
            (folder / f"{name}.svg").write_bytes(svg(figure))
        names = sorted(f"{file.name}\n" for file in folder.iterdir())
        (folder / FIGURE_INDEX).write_text("".join(names), "utf-8")

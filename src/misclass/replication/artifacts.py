"""The workflow's files: their names, and writing them so that each is whole or absent."""

import csv
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from misclass.replication.evidence import Evidence, Measurement

SAMPLES = "results/samples/{study}/{model}/{chunk}.npz"
OUTCOMES = "results/outcomes/{study}/{model}/{chunk}.npz"
LIMITS = "results/limits/{study}/{model}.json"
EVIDENCE = "results/evidence/{study}/{model}.json"
FIGURES = "results/figures/{study}"
# Snakemake watches a folder, not what is in it.
FIGURE_INDEX = "index.txt"
TABLE1 = "results/table1.csv"
TABLE1_EVIDENCE = "results/evidence/table1/all.json"
CLAIMS = "results/claims.csv"
MANIFEST = "results/manifest.json"
GATE = "results/gate.txt"
HTML = "reports/report.html"
PDF = "reports/report.pdf"

_PARTIAL = ".misclass-partial"
# The job file that this process works for, with the content that it read.
_ordered: dict[Path, bytes] = {}


def take_job(path: Path) -> Any:
    """Read a job file, and from now on finish no file unless the job is still the same.

    A job can outlive a killed run, and must not overwrite what a later config asked for.
    """
    _ordered[path] = path.read_bytes()
    return json.loads(_ordered[path])


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A place to build a file or folder, which takes the name ``path`` only once it is whole."""
    partial = path.with_name(f".{path.name}.{os.getpid()}{_PARTIAL}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield partial
        if not all(holds(*order) for order in _ordered.items()):
            raise SystemExit(f"misclass: dropped {path}, since a later run has changed its job")
        if partial.is_dir():
            _remove(path)
        partial.replace(path)
    except OSError as error:
        # A failed write names no file, and a failed open would name the hidden one.
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        _remove(partial)


def remove_partial_files() -> None:
    """Clear up after jobs that were killed, and drop any folder of figures that has lost one."""
    for index in list(Path().glob(f"{FIGURES.format(study='*')}/{FIGURE_INDEX}")):
        if not all(
            index.with_name(name).is_file() for name in index.read_text("utf-8").splitlines()
        ):
            _remove(index.parent)
    for folder in ("results", "reports"):
        for path in list(Path(folder).rglob(f".*{_PARTIAL}")):
            _remove(path)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write(path: Path, content: bytes) -> None:
    """Write a whole file."""
    with atomic(path) as partial:
        partial.write_bytes(content)


def holds(path: Path, content: bytes) -> bool:
    """Whether the file exists with this content."""
    return path.is_file() and path.read_bytes() == content


def checksum(path: Path) -> str:
    """The file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Write a table in UTF-8, with the header first and numbers at full precision."""
    with atomic(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def read_csv(path: Path) -> list[dict[str, str]]:
    """Load what ``write_csv`` wrote."""
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def to_json(content: object) -> bytes:
    """JSON that may hold measurements, NumPy's arrays and numbers, infinities and NaN."""
    return json.dumps(content, indent=1, default=_plain).encode() + b"\n"


def _plain(value: Any) -> object:
    return {"$measurement": asdict(value)} if isinstance(value, Measurement) else value.tolist()


def write_evidence(path: Path, evidence: Evidence) -> None:
    """Store a study's findings."""
    write(path, to_json(vars(evidence)))


def read_evidence(path: str | Path) -> Evidence:
    """Load what ``write_evidence`` stored."""

    def revive(value: dict[str, Any]) -> object:
        return Measurement(**value["$measurement"]) if "$measurement" in value else value

    return Evidence(**json.loads(Path(path).read_bytes(), object_hook=revive))

"""The workflow's files: their names, and writing them so that each is whole or absent."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

lazy import numpy as np
lazy import pandas as pd

from misclass.atomic import PARTIAL, drafted
from misclass.replication.evidence import Evidence, Measurement

SAMPLES = "results/samples/{study}/{model}/{chunk}.npz"
OUTCOMES = "results/outcomes/{study}/{model}/{chunk}.npz"
EXACT = "results/outcomes/{study}/{model}/{chunk}.exact.npz"
APPROXIMATE = "results/outcomes/{study}/{model}/{chunk}.approximate.npz"
LIMITS = "results/limits/{study}/{model}.json"
EVIDENCE = "results/evidence/{study}/{model}.json"
FIGURES = "results/figures/{study}"
ILLUSTRATIONS = FIGURES.format(study="findings")
# Snakemake watches a folder, not what is in it.
FIGURE_INDEX = "index.txt"
TABLE1 = "results/table1.csv"
TABLE1_EVIDENCE = "results/evidence/table1/all.json"
CLAIMS = "results/claims.csv"
MODEL_CLAIMS = "results/model_claims.csv"
CERTIFICATES = "results/certificates.json"
MANIFEST = "results/manifest.json"
GATE = "results/gate.txt"
HTML = "reports/report.html"
PDF = "reports/report.pdf"
SUPPLEMENT = "reports/supplement.pdf"
# Lists of checksums, through which Snakemake sees an edit to the code, the ledger or a template.
CHECKSUMS = Path(".snakemake/checksums")
# For each artifact, a file of the same name with its fingerprint. It outlives `rm -r results`.
RECORDS = Path(".misclass-written")
# macOS allows a process 256 open files.
_MOST_OPEN = 200

# The run that this process is a job of: its lists of checksums, as they were at the start.
_run: dict[Path, bytes] = {}


def join_run() -> None:
    """From now on, finish no file once a run with another config or code has taken the folder.

    A job can outlive a killed run, and must not overwrite what a later one asked for.
    """
    _run.update((path, path.read_bytes()) for path in CHECKSUMS.glob("*.txt"))


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A place to build a file or folder, which takes the name ``path`` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with drafted(path) as draft:
            yield draft
            if not all(holds(*each) for each in _run.items()):
                raise SystemExit(f"misclass: dropped {path}: a later run has taken the folder")
            if _run:
                record(draft, path)
    except OSError as error:
        # A failed write names no file, and a failed open would name the hidden one.
        if error.filename is None or PARTIAL in str(error.filename):
            error.filename = str(path)
        raise


def record(content: Path, path: Path) -> None:
    """Note that the pipeline has put, or is about to put, this file or folder at ``path``."""
    if content.is_dir():
        for child in content.iterdir():
            record(child, path / child.name)
    else:
        (RECORDS / path).parent.mkdir(parents=True, exist_ok=True)
        (RECORDS / path).write_bytes(_fingerprint(content, path))


def is_recorded(path: Path) -> bool:
    """Whether a file is still as the pipeline wrote it."""
    known = (RECORDS / path).is_file() and not path.is_symlink()
    return known and holds(RECORDS / path, _fingerprint(path, path))


def _fingerprint(content: Path, path: Path) -> bytes:
    with content.open("rb") as file:
        # A chunk can be large, and as a zip file it ends with a checksum of each of its arrays.
        if path.suffix == ".npz":
            file.seek(max(0, content.stat().st_size - 2**16))
        return hashlib.file_digest(file, "sha256").hexdigest().encode()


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


def write_table(path: Path, table: pd.DataFrame) -> None:
    """Write CSV in UTF-8, with numbers at full precision."""
    with atomic(path) as partial:
        table.to_csv(partial, index=False, lineterminator="\n")


def read_table(path: Path) -> pd.DataFrame:
    """Load what ``write_table`` wrote, with every cell as text."""
    return pd.read_csv(path, dtype=str, keep_default_na=False)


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


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    """Store one chunk of replicates."""
    with atomic(path) as partial, partial.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


class Chunks(Mapping[str, Any]):
    """Chunks' arrays joined end to end, each read when asked for so that memory holds few."""

    def __init__(self, paths: Iterable[Path]) -> None:
        # Opening a chunk costs more than reading an array of it. One that is dropped closes itself.
        self._open = lru_cache(_MOST_OPEN)(np.load)
        self._paths: dict[str, list[Path]] = {}
        for path in paths:
            for name in self._open(path):
                self._paths.setdefault(name, []).append(path)

    def __getitem__(self, name: str) -> Any:
        parts = [self._open(path)[name] for path in self._paths[name]]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

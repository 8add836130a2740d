"""Which files of the working folder the pipeline wrote, since it may replace or delete no other.

``python -m misclass.replication.ownership`` deletes them, as ``make clean`` does.
"""

import json
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from misclass.atomic import PARTIAL
from misclass.replication import artifacts
from misclass.replication.config import InputError
from misclass.replication.workers import COSTS

# What Snakemake and a file browser leave in a folder of figures.
_INCIDENTAL = (".snakemake_timestamp", ".DS_Store")
_MOST_NAMED = 5

# Version 0.1.0 kept no records, and wrote its manifest last. Where that does not list a file, as
# after a run that was stopped, the file is known by its name and its content.
_JOBS = Path("results/jobs")
_TITLE = rb"(?s).*Two papers on misclassification, put to the test"
_RELEASED = {
    r"results/jobs/.*\.json": rb'\{\n "(step|models)"',
    r"results/(samples|outcomes)/\w+/[^/]+/\d+\.npz": rb"PK",
    r"results/(limits|evidence)/\w+/[^/]+\.json": rb'\{\n "measurements"',
    r"results/figures/\w+/index\.txt": rb"(\w+\.svg\n)+\Z",
    r"results/figures/\w+/\w+\.svg": rb"<\?xml [^>]*> <!DOCTYPE svg",
    r"results/table1\.csv": rb"m,c,var_count,var_umvu,bound\n",
    r"results/claims\.csv": rb"id,printed,computed,standard_error,verdict,",
    r"reports/report\.(html|pdf)": _TITLE,
    r"logs/.*\.log": rb"[^:\n]+: [\d.]+ s, \d+ MB\n\Z",
}


@cache
def lock(folder: Path) -> FileLock:
    """Hold a lock for as long as this process lives. The system frees it even after kill -9."""
    held = FileLock(folder / ".snakemake/misclass.lock", blocking=False)
    try:
        held.acquire()
    except Timeout:
        raise InputError(f"another run is live in {folder}; wait for it to end") from None
    return held


def take(outputs: Iterable[str]) -> None:
    """Refuse a folder in which a run would replace a file that is not the pipeline's.

    Otherwise clear up after jobs that were killed, and drop a folder of figures that has lost one.
    """
    paths = list(map(Path, outputs))
    files = [file for path in paths for file in _files(path)]
    folders = {Path("logs"), *(folder for path in paths for folder in path.parents)}
    files += sorted(filter(Path.is_file, folders))
    unrecorded = [file for file in files if not artifacts.is_recorded(file)]
    manifest = _manifest() if unrecorded else {}
    if foreign := [file for file in unrecorded if not _is_vouched_for(file, manifest)]:
        names = [f"  {file.absolute()}" for file in foreign[:_MOST_NAMED]]
        names += [f"  and {len(foreign) - len(names)} more"] if foreign[_MOST_NAMED:] else []
        problem = "the run would replace what misclass did not write, or what has changed since:"
        advice = "Move that away, or name another folder with --out."
        raise InputError("\n".join([problem, *names, advice]))
    for file in unrecorded:
        artifacts.record(file, file)
    _remove_drafts()
    for index in (path / artifacts.FIGURE_INDEX for path in paths if path.is_dir()):
        if not index.is_file() or not all(map(Path.is_file, _indexed(index))):
            shutil.rmtree(index.parent)


def _files(path: Path) -> Iterator[Path]:
    """What is there to lose at a path."""
    if path.is_symlink() or path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if child.name not in _INCIDENTAL:
                yield from _files(child)


def _indexed(index: Path) -> list[Path]:
    return [index.with_name(name) for name in index.read_text("utf-8").splitlines()]


def _manifest() -> dict[str, str]:
    """The checksums that the folder's manifest lists, with its own, if it is a manifest of ours."""
    path = Path(artifacts.MANIFEST)
    with suppress(OSError, ValueError, LookupError, TypeError):
        content = json.loads(path.read_bytes())
        if "misclass" in content["versions"]:
            return {**content["sha256"], artifacts.MANIFEST: artifacts.checksum(path)}
    return {}


def _is_vouched_for(file: Path, manifest: dict[str, str]) -> bool:
    """Whether a file with no matching record is ours all the same: a copy, or an older run's."""
    name = file.as_posix()
    if file.is_symlink():
        return False
    if name in manifest and manifest[name] == artifacts.checksum(file):
        return True
    if name == artifacts.GATE:
        # It follows the manifest, which therefore cannot list it.
        return bool(manifest) and b" reproduced" in file.read_bytes()
    if (artifacts.RECORDS / file).exists() or not _is_released_folder():
        return False
    if name in manifest and not _ran_since_manifest():
        return False
    starts = (start for pattern, start in _RELEASED.items() if re.fullmatch(pattern, name))
    return any(re.match(start, file.read_bytes()) for start in starts)


def _is_released_folder() -> bool:
    log = Path("logs/report.log")
    logged = log.is_file() and re.search(rb"(?m)^report: [\d.]+ s, \d+ MB$", log.read_bytes())
    return bool(logged) or (_JOBS / "gate.json").is_file()


def _ran_since_manifest() -> bool:
    written = Path(artifacts.MANIFEST).stat().st_mtime
    return any(job.stat().st_mtime > written for job in _JOBS.rglob("*.json"))


def _remove_drafts() -> None:
    for folder in ("results", "reports"):
        for path in list(Path(folder).rglob(f".*{PARTIAL}")):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


def clean() -> None:
    """Delete what the pipeline wrote in the working folder, and the folders that this empties."""
    lock(Path.cwd())
    _remove_drafts()
    manifest = _manifest()
    folders = map(Path, ("results", "reports", "logs"))
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    ours = [f for f in files if artifacts.is_recorded(f) or _is_vouched_for(f, manifest)]
    indexes = [file for file in ours if file.name == artifacts.FIGURE_INDEX]
    ours += [index.with_name(".snakemake_timestamp") for index in indexes]
    # The record of a job's costs vouches for the log beside it.
    for times in Path("logs/misclass").rglob("*.tsv"):
        if times.read_bytes().startswith(COSTS.encode()):
            ours += [times, times.with_suffix(".log")]
    for file in ours:
        file.unlink(missing_ok=True)
    # Samples that were not kept leave their folders behind.
    recorded = (path.relative_to(artifacts.RECORDS) for path in artifacts.RECORDS.rglob("*"))
    for folder in sorted(
        {parent for f in [*ours, *recorded] for parent in f.parents}, reverse=True
    ):
        with suppress(OSError):
            folder.rmdir()
    for folder in (artifacts.RECORDS, Path(".snakemake")):
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    try:
        clean()
    except (InputError, OSError) as error:
        sys.exit(f"misclass: error: {error}")

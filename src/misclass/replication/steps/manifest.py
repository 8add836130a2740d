"""The record of what a run used and made."""

from pathlib import Path
from typing import Any

from misclass.replication.artifacts import MANIFEST, checksum, to_json, write


def manifest(config: dict[str, Any], versions: dict[str, str], files: list[str]) -> None:
    """Write the config, the packages' versions and each artifact's SHA-256."""
    paths = map(Path, files)
    found = [file for path in paths for file in (path.glob("[!.]*") if path.is_dir() else [path])]
    checksums = {file.as_posix(): checksum(file) for file in sorted(found)}
    write(Path(MANIFEST), to_json({"config": config, "versions": versions, "sha256": checksums}))

"""File formats by name, and output that is written whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

STANDARD_STREAM = "-"
TABLE_FORMATS = {
    "": "csv",
    ".csv": "csv",
    ".txt": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xlsx": "xlsx",
}
PLOT_FORMATS = {".png": "png", ".svg": "svg", ".pdf": "pdf"}


def output_format(path: str, formats: dict[str, str]) -> str:
    """The format that an output file's name asks for."""
    suffix = Path(path).suffix.lower()
    if suffix not in formats:
        raise ValueError(f"{path} must end in one of {', '.join(filter(None, formats))}")
    return formats[suffix]


def check_outputs(outputs: Sequence[str], inputs: Sequence[str]) -> None:
    """Refuse, before any work is done, an output that is an input or has no folder to go in."""
    for output in outputs:
        path = Path(output)
        if output == STANDARD_STREAM:
            continue
        if path.is_dir():
            raise ValueError(f"{output} is a folder: name a file to write")
        if not path.parent.is_dir():
            raise ValueError(f"cannot write {output}: there is no folder {path.parent}")
        if path.is_file() and any(_is_input(path, source) for source in inputs):
            raise ValueError(f"{output} is an input and is never overwritten: name another file")


def _is_input(path: Path, source: str) -> bool:
    with suppress(OSError):
        status = os.fstat(sys.stdin.fileno()) if source == STANDARD_STREAM else Path(source).stat()
        return os.path.samestat(path.stat(), status)
    return False


@contextmanager
def whole(output: str) -> Iterator[Path]:
    """Yield a path to write to, whose content reaches `output` only if the block succeeds."""
    path = Path(output)
    # A device or a pipe, such as /dev/null, must be written to and never replaced.
    stream = output == STANDARD_STREAM or (path.exists() and not path.is_file())
    target = path.resolve()
    if not stream and not os.access(target if target.exists() else target.parent, os.W_OK):
        raise ValueError(f"cannot write {output}: permission denied")
    with TemporaryDirectory(prefix=".misclass-", dir=None if stream else target.parent) as folder:
        draft = Path(folder, "draft")
        yield draft
        if stream:
            _pour(draft, output)
        else:
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


def _pour(draft: Path, output: str) -> None:
    with draft.open("rb") as content:
        if output == STANDARD_STREAM:
            shutil.copyfileobj(content, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            with Path(output).open("wb") as device:
                shutil.copyfileobj(content, device)

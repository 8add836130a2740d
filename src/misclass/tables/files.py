"""Files as such: formats by name, input that can be read twice, and output written whole."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, TextIO

lazy import chardet

from misclass.atomic import drafted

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
COMPRESSED: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
# These are too alike to choose among, so text that reads far better in one of them is refused.
CODE_PAGES = ["cp874", "cp932", "cp949", "big5", "gb18030", *(f"cp125{i}" for i in range(8))]
LONGEST_LINE = 40_000_000  # bytes: a sample that stops within a character is not UTF-8


@dataclass(frozen=True)
class Source:
    """A file that is read more than once, and so must not change meanwhile.

    Attributes
    ----------
    name
        What messages call it.
    version
        Its identity, size and time of change when it was first opened.
    """

    name: str
    path: Path
    version: tuple[int, int, int]

    @contextmanager
    def open(self, opener: Callable[..., Any] = open) -> Iterator[BinaryIO]:
        """The file's bytes."""
        self._check_unchanged()
        try:
            with opener(self.path, "rb") as file:
                yield file
        finally:
            self._check_unchanged()

    def _check_unchanged(self) -> None:
        if _version(self.path) != self.version:
            raise ValueError(f"{self.name} changed while it was being read")

    @contextmanager
    def _unpacked(self) -> Iterator[BinaryIO]:
        try:
            with self.open(COMPRESSED.get(self.path.suffix.lower(), open)) as file:
                yield file
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            cause = getattr(error, "strerror", None) or error
            raise ValueError(f"{self.name} cannot be read: {cause}") from None

    def encoding(self) -> str:
        """Unicode or Windows-1252, as chardet finds in the first lines that are not plain ASCII."""
        with self._unpacked() as file:
            parts = iter(lambda: file.read(1 << 16) + file.readline(LONGEST_LINE), b"")
            sample = next((part for part in parts if not part.isascii()), None)
        if sample is None:
            return "utf-8"
        if b"\0" in sample:
            sample += bytes(-len(sample) % 4)  # the rest of a line end in UTF-16 or UTF-32
        else:
            # Numbers and English words would drown the evidence. The line end keeps
            # a last "é" from passing for the first byte of a character in UTF-8.
            words = re.split(rb"[\0-?]+", sample)
            sample = b" ".join(word for word in words if not word.isascii()) + b"\n"
        readings = chardet.detect_all(
            sample,
            ignore_threshold=True,
            include_encodings=UNICODE + CODE_PAGES,
            compat_names=False,
        )
        confidence = {reading["encoding"]: reading["confidence"] for reading in readings}
        best = readings[0]["encoding"]
        if best in UNICODE:
            return best
        if best is None:
            raise ValueError(
                f"{self.name} is not text. Unpack a zip file, and save an xls or ods as xlsx.\n"
                "Or name its --format (parquet or xlsx), or its --encoding (such as utf-16-le)."
            )
        if best == "cp1252" or confidence[best] <= 2 * confidence.get("cp1252", 0) + 0.01:
            return "cp1252"
        raise ValueError(
            f"{self.name} is not UTF-8 or UTF-16, and does not look like Western European text.\n"
            f"Name its --encoding: it resembles {best}, and Western European text is cp1252."
        )

    @contextmanager
    def text(self, encoding: str) -> Iterator[TextIO]:
        """The file's text, with its line ends as they are."""
        with self._unpacked() as file:
            try:
                text = io.TextIOWrapper(file, encoding, newline="")
            except LookupError:
                raise ValueError(f"--encoding {encoding} is not known") from None
            try:
                with text:
                    yield text
            except UnicodeError as error:
                at = getattr(error, "start", 0)
                near = getattr(error, "object", b"")[max(0, at - 20) : at + 20]
                raise ValueError(
                    f"{self.name} cannot be read as {encoding}, near {near!r}.\n"
                    "Name its --encoding (such as cp1252 or cp1251)."
                ) from None


def _version(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


@contextmanager
def open_source(name: str) -> Iterator[Source]:
    """The named file. Standard input or a pipe can be read only once, so it is copied to disk."""
    path, piped = Path(name), name == STANDARD_STREAM
    if not piped and path.is_file():
        yield Source(name, path, _version(path))
        return
    with TemporaryDirectory(prefix="misclass-") as folder:
        copy = Path(folder, "input" + path.suffix)
        with (
            nullcontext(sys.stdin.buffer) if piped else path.open("rb") as pipe,
            copy.open("wb") as file,
        ):
            shutil.copyfileobj(pipe, file)
        yield Source("standard input" if piped else name, copy, _version(copy))


def input_format(name: str) -> str:
    """The format that an input's name suggests, beneath any compression."""
    path = Path(name.lower())
    return TABLE_FORMATS.get(
        Path(path.stem).suffix if path.suffix in COMPRESSED else path.suffix, "csv"
    )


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
    if output == STANDARD_STREAM or (path.exists() and not path.is_file()):
        with TemporaryDirectory(prefix="misclass-") as folder:
            yield Path(folder, "draft")
            _pour(Path(folder, "draft"), output)
        return
    target = path.resolve()
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise ValueError(f"cannot write {output}: permission denied")
    with drafted(target) as draft:
        yield draft


def _pour(draft: Path, output: str) -> None:
    with draft.open("rb") as content:
        if output == STANDARD_STREAM:
            shutil.copyfileobj(content, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            with Path(output).open("wb") as device:
                shutil.copyfileobj(content, device)

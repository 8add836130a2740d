"""How a text file lays out its table: the header's line, the separator, quotes and row names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from misclass.tables.blocks import SPACES
from misclass.tables.table import HEADER_WITHIN, NUMERAL, Layout, folded, header_likeness

SEPARATORS = ",\t;|"
NO_SEPARATOR = "\x1f"  # ASCII's unit separator, for a single column
SAMPLE = 20  # rows

QUOTED = r'(?>(?:"[^"]*+")+)'
QUOTED_ON_ONE_LINE = r'(?>(?:"[^"\r\n]*+")+)'
LINE_END = r"(?:\r\n?+|\n)"


@dataclass(frozen=True)
class Dialect:
    """The rules that split text into rows and cells.

    Attributes
    ----------
    quoted
        Whether a quote that starts a cell encloses it. Elsewhere a quote is always text.
    padded
        Whether a run of spaces is one separator, and none at either end of a line.
    """

    separator: str
    quoted: bool = True
    padded: bool = False

    @property
    def _inner(self) -> str:
        """The pattern of a character that does not end a cell."""
        return rf"[^{re.escape(self.separator)}\r\n]"

    def _enclosed(self, quoted: str = QUOTED) -> str:
        """The pattern of a whole cell in quotes, which may follow a space as in `1, "a"`."""
        start = f"(?:(?<!{self._inner})|(?<={re.escape(self.separator)} ))"
        return f"{start}{quoted}(?!{self._inner})" if self.quoted else "(?!)"

    def _row(self, quoted: str) -> str:
        """The pattern of a row, up to its end or to a quote that opens no proper cell."""
        quote = f'{self._enclosed(quoted)}|(?<={self._inner})"'
        return rf'[^"\r\n]*+(?>(?:(?:{quote})[^"\r\n]*+)*)'

    def whole_rows(self, text: str, end: int, quoted: str = QUOTED) -> int:
        """The length of the complete, well-quoted rows with which `text[:end]` starts."""
        if not self.quoted or '"' not in text:
            return max(text.rfind("\n", 0, end), text.rfind("\r", 0, end)) + 1
        rows = re.compile(f"(?:{self._row(quoted)}{LINE_END})*").match(text, 0, end)
        return rows.end() if rows else 0

    def stray_quote(self, text: str) -> int | None:
        """Where the first row of `text` has a quote that opens no proper cell, if it does."""
        row = re.match(f'{self._row(QUOTED)}"', text) if self.quoted else None
        return row.end() - 1 if row else None

    def rows(self, text: str, start: int = 0) -> Iterator[re.Match[str]]:
        """The non-empty rows, without their line ends. A stray quote counts as text."""
        return re.compile(rf'(?>(?:[^"\r\n]++|{self._enclosed()}|")+)').finditer(text, start)

    def cells(self, row: str) -> list[str]:
        """The cells of one row."""
        row, separator = self.unpadded(row), re.escape(self.separator)
        if not self.quoted or '"' not in row:
            return row.split(self.separator)
        found = re.findall(
            f"(?:({self._enclosed()})|([^{separator}]*)){separator}", row + self.separator
        )
        return [quoted[1:-1].replace('""', '"') if quoted else bare for quoted, bare in found]

    def unpadded(self, text: str) -> str:
        """The same rows with one separator between cells, and no space before an opening quote."""
        if not self.padded:
            if self.quoted and self.separator != " " and f'{self.separator} "' in text:
                return re.sub(f' ?(?=")({self._enclosed()})', r"\1", text)
            return text
        if self.quoted and '"' in text:
            return re.sub(rf"({self._enclosed()})|(?<![^\r\n]) +| +(?![^ \r\n])", r"\1", text)
        while "  " in text:  # many times faster than the pattern
            text = text.replace("    ", " ").replace("  ", " ")
        for end in "\r\n":
            text = text.replace(" " + end, end).replace(end + " ", end)
        return text.strip(" ")


@dataclass(frozen=True)
class Header:
    """A table's header, and what the rows below show of its layout.

    Attributes
    ----------
    text
        Its line, as written.
    above
        The number of non-empty lines above it.
    end
        Where in the text its line ends.
    row_names
        Whether each row starts with a name for which the header has no cell, as R writes them.
    trailing
        Whether each row ends with a separator that the header lacks.
    """

    dialect: Dialect
    names: list[str]
    text: str
    above: int
    end: int
    row_names: bool = False
    trailing: bool = False


def is_blank(row: str, dialect: Dialect) -> bool:
    """Whether a row holds nothing but spaces and separators."""
    return not row.strip(SPACES + SEPARATORS + dialect.separator)


def find_header(text: str, wanted: Sequence[str], layout: Layout, source: str) -> Header:
    """Find the line that names the `wanted` columns in the start of a file, and its dialect."""
    quoted = layout.quotes != "literal"
    present = [layout.separator] if layout.separator else [s for s in SEPARATORS if s in text]
    dialects = [Dialect(separator, quoted) for separator in present or [NO_SEPARATOR]]
    if not layout.separator:
        dialects.append(Dialect(" ", quoted, padded=True))
    candidates = [
        (dialect, number, row)
        for dialect in dialects
        for number, row in enumerate(islice(dialect.rows(text), HEADER_WITHIN))
        if layout.separator or _may_split(row[0], dialect, layout)
    ]
    # Splitting every line of a wide table in every way would be slow.
    keys = [folded(name.replace('"', "")) for name in wanted]
    likely = [c for c in candidates if any(k in folded(c[2][0].replace('"', "")) for k in keys)]

    def likeness(candidate: tuple[Dialect, int, re.Match[str]]) -> tuple[int, ...]:
        dialect, number, row = candidate
        cells = dialect.cells(row[0])
        below = (dialect.cells(line[0]) for line in dialect.rows(text, row.end()))
        named, *rest = header_likeness(cells, below, wanted, number)
        # Any title splits into words at its spaces.
        return named, not dialect.padded, *rest, wanted[0] in cells

    best = max(likely, key=likeness, default=None)
    if best is None or not likeness(best)[0]:
        best = max(candidates, key=likeness)
    dialect, above, line = best
    if not layout.separator and len(dialect.cells(line[0])) == 1:
        dialect = _below_one_name(text[line.end() :], quoted)
    rows = (row[0] for row in dialect.rows(text[line.end() :]) if not is_blank(row[0], dialect))
    sample = list(islice(rows, SAMPLE))
    if dialect.separator == " ":
        dialect = _spaced(line[0], sample, dialect, layout)
    header = Header(dialect, dialect.cells(line[0]), line[0], above, line.end())
    return _with_extra_cell(header, sample, wanted[0], layout, source)


def _may_split(line: str, dialect: Dialect, layout: Layout) -> bool:
    """Tabs come first in a TSV, and spaces only separate where nothing else does."""
    if layout.format == "tsv" and "\t" in line:
        return dialect.separator == "\t"
    return not dialect.padded or set(SEPARATORS).isdisjoint(re.sub(QUOTED, "", line))


def _below_one_name(body: str, quoted: bool) -> Dialect:
    """Below a single name a comma is a decimal one. Only a row's name can start another cell."""
    if re.match(r"\s*[^\t\r\n]+\t[^\t\r\n]", body):
        return Dialect("\t", quoted)
    if found := re.match(rf"\s*{QUOTED}([ ,;])\S", body):
        return Dialect(found[1], quoted)
    return Dialect(NO_SEPARATOR, quoted)


def _spaced(line: str, sample: list[str], dialect: Dialect, layout: Layout) -> Dialect:
    """Spaces are padding unless single ones give even rows, in which two enclose an empty cell."""
    single = replace(dialect, padded=False)
    names = single.cells(line)
    widths = {len(single.cells(row)) - len(names) for row in sample}
    if layout.separator and widths <= {0} and all(names[1:]):
        return single
    return replace(dialect, padded=not (all(names) and widths in ({0}, {1})))


def _with_extra_cell(
    header: Header, sample: list[str], wanted: str, layout: Layout, source: str
) -> Header:
    """Account for rows that each have one cell more than the header, where the cause is clear."""
    if layout.row_names == "yes":
        return replace(header, row_names=True)
    rows = [header.dialect.cells(row) for row in sample]
    # One row may be cut short by the end of the sample. Any other that does not fit is refused.
    rows = [row for row in rows if len(row) == len(header.names) + 1]
    if not rows or len(rows) < len(sample) - (len(sample) > 2):
        return header
    # R quotes the names of rows, unless told not to. Otherwise, between commas, the extra cell may
    # as well come from a decimal comma.
    in_quotes = all(row.startswith('"') for row in sample)
    spaced = header.dialect.separator in "\t "
    distinct = len({row[0] for row in rows} - {""}) == len(rows)
    named = layout.row_names is None and distinct and (in_quotes or spaced)
    if not all(row.endswith(header.dialect.separator) for row in sample[: len(rows)]):
        return replace(header, row_names=named)
    if named:
        named = _named_not_trailing(header, sample[0], rows, wanted, source)
    return replace(header, row_names=named, trailing=not named)


def _named_not_trailing(
    header: Header, first: str, rows: list[list[str]], wanted: str, source: str
) -> bool:
    """Tell row names before an empty last column from a separator at the end of each row."""
    names = list(map(folded, header.names))
    if folded(wanted) not in names:
        return False
    column, separator = names.index(folded(wanted)), header.dialect.separator
    here, shifted = (any(NUMERAL.fullmatch(row[i]) for row in rows) for i in (column, column + 1))
    if not shifted:
        return False
    # R quotes a row's name even if it is a number, and leaves other numbers bare.
    as_r_does = (
        first.startswith('"')
        and any(map(NUMERAL.fullmatch, first.split(separator)))
        and (separator in "\t " or rows[0][0].isdigit())
    )
    if as_r_does or not here:
        return True
    raise ValueError(
        f"{source}: the rows have one cell more than the header, and their last is empty.\n"
        "Pass --row-names yes if each starts with its name, as R writes them, or else "
        "--row-names no."
    )

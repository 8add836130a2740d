"""The ledger: what each paper prints, how it is judged, and the errors that we find in it."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from misclass.replication.config import InputError, read_yaml, validate
from misclass.replication.study import OURS, Frozen, ModelSpec, declares, papers, sections

_OneOrMany = BeforeValidator(lambda x: [x] if isinstance(x, str | dict) else x)
Names = Annotated[list[str], _OneOrMany]
_NUMBER = r"(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
# Numbers stay text, because the digits printed decide what "rounds to" means.
Printed = Annotated[str, Field(pattern=f"^[-+]?{_NUMBER}$", coerce_numbers_to_str=True)]
Margin = Annotated[str, Field(pattern=f"^{_NUMBER}%?$", coerce_numbers_to_str=True)]
# Heaviest first.
Weight = Literal["substantive", "missing hypothesis", "harmless slip", "last digit"]


class Entry(Frozen):
    """What every entry has. `section` is its file below the ledger's folder, as PAPER/SECTION."""

    id: str
    place: str
    section: str = ""

    @property
    def paper(self) -> str:
        """The paper in whose folder the entry is, if any."""
        folder = self.section.partition("/")[0]
        return folder if folder in papers() and folder != OURS else ""


class Rival(Frozen):
    """A wrong statement near a claim: the same test, of other measurements or another value."""

    statement: str
    measurement: Names = Field(default_factory=list)
    printed: Printed | None = None

    @model_validator(mode="after")
    def _differs(self) -> Self:
        if not self.measurement and self.printed is None:
            raise ValueError("a rival needs a `measurement` or a `printed` value of its own")
        return self


class Claim(Entry):
    """A statement that holds if it passes its certificates, and its test in every case.

    Attributes
    ----------
    source
        Who says so. Only a paper's own statements count in its score.
    finding
        The root error that the claim shows, follows from or corrects.
    rival
        Unless the same test refutes each of these, it has not shown that the claim holds.
    asymptotic
        Whether the statement is of a limit, so that its margin must allow for a bias.
    particular
        Whether the statement is only of the design's own models and settings.
    holds_for
        The conditions under which it is stated. Any model that meets them gets a verdict.
    """

    statement: str
    study: str
    source: Literal["paper", "correction", "ours"] = "ours"
    finding: str = ""
    certificate: Names = Field(default_factory=list)
    measurement: Names = Field(default_factory=list)
    models: Names = Field(default_factory=list)
    holds_for: str = ""
    asymptotic: bool = False
    particular: bool = False
    quantity: str = "value"
    test: Literal["rounds", "within", "at_least", "at_most"] | None = None
    printed: Printed | None = None
    margin: Margin | None = None
    reason: str = ""
    rival: Annotated[list[Rival], _OneOrMany] = Field(default_factory=list)
    expected: Literal["reproduced", "refuted"]
    error: str = ""

    @model_validator(mode="before")
    @classmethod
    def _keeps_its_digits(cls, entry: Any) -> Any:
        rounds = isinstance(entry, dict) and entry.get("test") == "rounds"
        if rounds and not isinstance(entry.get("printed"), str):
            raise ValueError("`rounds` needs `printed` in quotes, which keep its last zeros")
        return entry

    @model_validator(mode="after")
    def _explains_its_test(self) -> Self:
        if not self.measurement:
            if not self.certificate or self.rival:
                raise ValueError("needs a `measurement`, or else a `certificate` and no `rival`")
        elif self.test is None:
            raise ValueError("a `measurement` needs a `test`")
        elif self.test == "within" and self.margin is None:
            raise ValueError("`within` needs a `margin`")
        elif self.test != "rounds" and not self.reason:
            raise ValueError(f"`{self.test}` needs a `reason`")
        return self

    def allowed(self, printed: Any = None) -> tuple[Any, Any]:
        """The range in which ours must lie. `printed` is needed where the ledger states none.

        The range is exact if `printed` is a fraction.
        """
        number = Fraction if isinstance(printed, Fraction) else float
        stated = float(str(self.printed)) if printed is None else printed
        text = self.margin or "0"
        if self.test == "rounds":
            text = f"0.5e{Decimal(str(self.printed)).as_tuple().exponent}"
        margin = abs(stated) * number(text[:-1]) / 100 if text.endswith("%") else number(text)
        low = -math.inf if self.test == "at_most" else stated - margin
        return low, math.inf if self.test == "at_least" else stated + margin

    def rivals(self) -> list[Claim]:
        """Each rival as a claim with this one's test, margin and models."""
        shared = {"expected": "refuted", "rival": [], "certificate": []}
        return [
            self.model_copy(update=shared | rival.model_dump(exclude_defaults=True))
            for rival in self.rival
        ]


class RootError(Entry):
    """One error in a paper, however many statements it spoils.

    Attributes
    ----------
    transcription
        Whether the machine transcription of the paper could have caused it.
    printed, right, consequence
        What the paper says, what it should say, and what that changes for a user.
    """

    title: str
    weight: Weight
    transcription: bool
    printed: str
    right: str
    consequence: str


class Note(Entry):
    """A remark that is no error: loose wording, or a result of ours that is sharper."""

    kind: Literal["wording", "sharper"]
    statement: str
    claims: Names = Field(default_factory=list)


class Untestable(Entry):
    """A statement that no computation can test."""

    statement: str
    reason: str


class Table(Entry):
    """Printed numbers by row and column.

    Attributes
    ----------
    refuted
        For each cell that we expect to refute, the id of its finding or a sentence.
    """

    columns: dict[str, str]
    rows: dict[str, list[Annotated[str, Field(pattern=f"^[-+]?{_NUMBER}$")]]]
    certificate: Names = Field(default_factory=list)
    refuted: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        for row, cells in self.rows.items():
            if len(cells) != len(self.columns):
                raise ValueError(f"row {row} has {len(cells)} of {len(self.columns)} cells")
        known = {f"{row}.{column}" for row in self.rows for column in self.columns}
        if unknown := sorted(set(self.refuted) - known):
            raise ValueError(f"there is no cell {unknown[0]}")
        return self

    def cells(self, findings: set[str]) -> Iterator[dict[str, Any]]:
        """One claim for each cell."""
        for row, cells in self.rows.items():
            for (column, meaning), printed in zip(self.columns.items(), cells, strict=True):
                cell = f"{row}.{column}"
                fault = self.refuted.get(cell, "")
                yield {
                    "id": f"{self.id}.{cell}",
                    "place": self.place,
                    "statement": f"{meaning} is {printed} in row {row}.",
                    "certificate": self.certificate,
                    "measurement": cell,
                    "test": "rounds",
                    "printed": printed,
                    "expected": "refuted" if cell in self.refuted else "reproduced",
                    "finding" if fault in findings else "error": fault,
                }


class Design(Frozen):
    """What the margins of the asymptotic claims were set for, and how it was chosen.

    Attributes
    ----------
    sizes
        By study, the least values of its smallest and its largest sample size.
    settings
        By study, the values of the settings on which its particular claims depend.
    pilot
        A sentence for each setting that was chosen on a pilot.
    """

    models: list[ModelSpec] = Field(default_factory=list)
    sizes: dict[str, tuple[int, int]] = Field(default_factory=dict)
    settings: dict[str, dict[str, Any]] = Field(default_factory=dict)
    pilot: list[str] = Field(default_factory=list)


class _Page(Frozen):
    study: str = ""
    design: Design = Design()
    defaults: dict[str, Any] = Field(default_factory=dict)
    findings: list[RootError] = Field(default_factory=list)
    claims: list[dict[str, Any]] = Field(default_factory=list)
    tables: list[Table] = Field(default_factory=list)
    notes: list[Note] = Field(default_factory=list)
    untestable: list[Untestable] = Field(default_factory=list)


@dataclass(frozen=True)
class Ledger:
    """The entries of all the ledger's files."""

    claims: list[Claim] = field(default_factory=list)
    untestable: list[Untestable] = field(default_factory=list)
    findings: list[RootError] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    designs: list[Design] = field(default_factory=list)

    def claim(self, id: str) -> Claim:
        """The claim with this id."""
        return {claim.id: claim for claim in self.claims}[id]


def read_ledger(folder: Path) -> Ledger:
    """Read every file below ``folder``: the sections' in the papers' order, and then any others."""
    known = [f"{name}/{section}" for name, paper in papers().items() for section in paper.SECTIONS]
    files = {
        path.relative_to(folder).with_suffix("").as_posix(): path
        for path in sorted(folder.rglob("[!.]*.yaml"))
    }
    ledger = Ledger()
    for section in dict.fromkeys(name for name in [*known, *files] if name in files):
        _add(ledger, validate(_Page, read_yaml(files[section]), f"{section}.yaml"), section)
    entries = [*ledger.claims, *ledger.untestable, *ledger.findings, *ledger.notes]
    if repeated := [id for id, count in Counter(each.id for each in entries).items() if count > 1]:
        raise InputError(f"the ledger has more than one entry {repeated[0]}")
    _check_findings(ledger)
    return ledger


def _add(ledger: Ledger, page: _Page, section: str) -> None:
    findings, where = {each.id for each in page.findings}, {"section": section}
    cells = [cell for table in page.tables for cell in table.cells(findings)]
    for entry in [*page.claims, *cells]:
        whole = {"study": page.study} | page.defaults | entry | where
        ledger.claims.append(
            validate(Claim, whole, f"{section}.yaml, {entry.get('id', 'a claim')}")
        )
    ledger.findings.extend(each.model_copy(update=where) for each in page.findings)
    ledger.notes.extend(each.model_copy(update=where) for each in page.notes)
    ledger.untestable.extend(each.model_copy(update=where) for each in page.untestable)
    ledger.designs.append(page.design)


def _check_findings(ledger: Ledger) -> None:
    """A paper's statement is refuted only as part of a finding."""
    known = {"", *(each.id for each in ledger.findings)}
    for claim in ledger.claims:
        where = f"{claim.section}.yaml, {claim.id}"
        if claim.finding not in known:
            raise InputError(f"{where}: finding = {claim.finding!r}: unknown finding")
        if (claim.source, claim.expected, claim.finding) == ("paper", "refuted", ""):
            raise InputError(f"{where}: to refute a paper's statement needs a `finding`")


def check_measurements(ledger: Ledger) -> None:
    """Refuse a claim on a study or a measurement that no section has. This imports the sections."""
    for claim in ledger.claims:
        where, modules = f"{claim.section}.yaml, {claim.id}", sections(claim.study)
        if not modules:
            raise InputError(f"{where}: study = {claim.study!r}: unknown study")
        for name in (name for each in [claim, *claim.rivals()] for name in each.measurement):
            if not any(declares(module, name) for module in modules):
                names = [each for module in modules for each in module.MEASUREMENTS]
                hints = (f"; did you mean {each!r}?" for each in get_close_matches(name, names, 1))
                problem = f"the study {claim.study} has no such measurement{''.join(hints)}"
                raise InputError(f"{where}: measurement = {name!r}: {problem}")

"""The ledger: what each paper prints, how it is judged, and the verdict that we expect."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from misclass.replication.documents import InputError, read_yaml, validate
from misclass.replication.study import Frozen

Names = Annotated[list[str], BeforeValidator(lambda x: [x] if isinstance(x, str) else x)]
_NUMBER = r"(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
# Numbers stay text, because the digits printed decide what "rounds to" means.
Printed = Annotated[str, Field(pattern=f"^[-+]?{_NUMBER}$", coerce_numbers_to_str=True)]
Margin = Annotated[str, Field(pattern=f"^{_NUMBER}%?$", coerce_numbers_to_str=True)]


class Claim(Frozen):
    """A statement that holds if its test passes for every measurement on every model."""

    id: str
    place: str
    statement: str
    study: str
    measurement: Annotated[Names, Field(min_length=1)]
    models: Names = Field(default_factory=list)
    quantity: str = "value"
    test: Literal["rounds", "within", "at_least", "at_most"]
    printed: Printed | None = None
    margin: Margin | None = None
    reason: str = ""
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
    def _explains_its_margin(self) -> Self:
        if self.test == "within" and self.margin is None:
            raise ValueError("`within` needs a `margin`")
        if self.test != "rounds" and not self.reason:
            raise ValueError(f"`{self.test}` needs a `reason`")
        return self


class Untestable(Frozen):
    """A statement that no computation can test."""

    id: str
    place: str
    statement: str
    reason: str


class Table(Frozen):
    """Printed numbers by row and column, with a sentence for each cell that we expect to refute."""

    id: str
    place: str
    columns: dict[str, str]
    rows: dict[str, list[Annotated[str, Field(pattern=f"^[-+]?{_NUMBER}$")]]]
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

    def claims(self, study: str) -> Iterator[Claim]:
        """One claim for each cell."""
        for row, cells in self.rows.items():
            for (column, meaning), printed in zip(self.columns.items(), cells, strict=True):
                cell = f"{row}.{column}"
                yield Claim(
                    id=f"{self.id}.{cell}",
                    place=self.place,
                    statement=f"{meaning} is {printed} in row {row}.",
                    study=study,
                    measurement=[cell],
                    test="rounds",
                    printed=printed,
                    expected="refuted" if cell in self.refuted else "reproduced",
                    error=self.refuted.get(cell, ""),
                )


class _Page(Frozen):
    study: str
    claims: list[dict[str, Any]] = Field(default_factory=list)
    tables: list[Table] = Field(default_factory=list)
    untestable: list[Untestable] = Field(default_factory=list)


@dataclass(frozen=True)
class Ledger:
    """The claims of all the ledger's files, and the statements that cannot be tested."""

    claims: list[Claim]
    untestable: list[Untestable]

    def claim(self, id: str) -> Claim:
        """The claim with this id."""
        return {claim.id: claim for claim in self.claims}[id]


def read_ledger(paths: Iterable[Path]) -> Ledger:
    """Read and check the ledger's files."""
    ledger = Ledger([], [])
    for path in paths:
        page = validate(_Page, read_yaml(path), path.name)
        for entry in page.claims:
            where = f"{path.name}, {entry.get('id', 'a claim')}"
            ledger.claims.append(validate(Claim, {"study": page.study, **entry}, where))
        for table in page.tables:
            ledger.claims.extend(table.claims(page.study))
        ledger.untestable.extend(page.untestable)
    ids = Counter([claim.id for claim in ledger.claims] + [item.id for item in ledger.untestable])
    if repeated := [id for id, count in ids.items() if count > 1]:
        raise InputError(f"the ledger has more than one entry {repeated[0]}")
    return ledger

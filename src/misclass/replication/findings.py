"""Everything that the report is written from."""

from dataclasses import dataclass

from misclass.replication.config import Config
from misclass.replication.evidence import Evidence
from misclass.replication.ledger import Untestable
from misclass.replication.verdicts import Row


@dataclass(frozen=True)
class Source:
    """Where a study's numbers come from. Its seed is ``None`` if nothing in it is random."""

    rules: list[str]
    artifacts: list[str]
    seed: int | None


@dataclass(frozen=True)
class Rule:
    """A rule of the workflow, with its docstring and the patterns of its files."""

    name: str
    summary: str
    inputs: list[str]
    outputs: list[str]


@dataclass(frozen=True)
class Findings:
    """The report's input. A study that did not run is absent from the mappings.

    Attributes
    ----------
    claims, untestable
        The ledger in its own order, with a row for each cell of a table.
    evidence
        By study (``table1`` is one), then by model name, or ``""`` if the study has no models.
    figures
        SVG by study, then by name. Each is the file ``results/figures/STUDY/NAME.svg``.
    versions
        Of the packages that computed the results.
    """

    config: Config
    claims: list[Row]
    untestable: list[Untestable]
    evidence: dict[str, dict[str, Evidence]]
    figures: dict[str, dict[str, bytes]]
    sources: dict[str, Source]
    rules: list[Rule]
    versions: dict[str, str]

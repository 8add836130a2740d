"""The table of claims with their verdicts."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from misclass.replication.artifacts import CLAIMS, read_evidence, write_csv
from misclass.replication.evidence import Evidence
from misclass.replication.ledger import Claim
from misclass.replication.verdicts import Row, judge_claim

_COLUMNS = (
    *("id", "printed", "computed", "standard_error", "verdict", "expected"),
    *("low", "high", "model", "measurement", "n", "replicates", "undefined", "place", "statement"),
)
# Files by study, then by model.
EvidenceFiles = Mapping[str, Mapping[str, str]]


def claims(claims: list[dict[str, Any]], evidence: EvidenceFiles) -> None:
    """Judge the ledger, and write one row for each claim."""
    found = read_all(evidence)
    rows = [_cells(judge_claim(Claim(**claim), found)) for claim in claims]
    write_csv(Path(CLAIMS), _COLUMNS, rows)


def read_all(evidence: EvidenceFiles) -> dict[str, dict[str, Evidence]]:
    """Load every study's evidence."""
    return {
        study: {model: read_evidence(path) for model, path in files.items()}
        for study, files in evidence.items()
    }


def _cells(row: Row) -> dict[str, object]:
    claim, deciding = row.claim, row.deciding
    cells = claim.model_dump(include={"id", "printed", "expected", "place", "statement"})
    if deciding:
        cells |= asdict(deciding.measurement)
        cells |= {"model": deciding.model, "measurement": deciding.name}
        cells["printed"] = claim.printed or deciding.printed
    return cells | {"verdict": row.verdict}

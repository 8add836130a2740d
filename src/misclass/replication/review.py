"""The ledger judged as a whole: the findings, each paper's score, and every model's verdicts."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, get_args

from pydantic import SkipValidation
lazy import pandas as pd

from misclass.replication.artifacts import MODEL_CLAIMS
from misclass.replication.certificate import Certificate
from misclass.replication.config import Config
from misclass.replication.ledger import Claim, Ledger, Note, RootError, Untestable, Weight
from misclass.replication.study import OURS, papers
from misclass.replication.verdicts import MISSED, AllEvidence, Row, Verdict, judge_claim, tally

_COLUMNS = (
    *("id", "printed", "computed", "standard_error", "verdict", "expected"),
    *("low", "high", "model", "measurement", "n", "replicates", "undefined", "place", "statement"),
    *("source", "finding", "basis", "rival_verdict", "why"),
)
ELSEWHERE = "it is stated only of the default models and settings"
UNCONFIRMED = "its correction is not reproduced on this model"


class Finding(RootError, arbitrary_types_allowed=True):
    """A root error, with the claims that show it, follow from it or correct it."""

    rows: SkipValidation[list[Row]]

    @property
    def certificates(self) -> list[Certificate]:
        return list({each.id: each for row in self.rows for each in row.certificates}.values())

    @property
    def certified(self) -> bool:
        """Whether its certificates refute what is printed, and accept each correction."""
        refuted = {row.certified for row in self.rows if row.certificates} == {"refuted"}
        formulas = {(each.printed, each.corrected) for each in self.certificates if each.printed}
        return refuted and formulas <= {("refuted", "reproduced")}


@dataclass(frozen=True)
class Score:
    """The verdicts on a paper's own statements, and the errors behind those that are refuted."""

    name: str
    reproduced: int
    refuted: int
    inconclusive: int
    not_run: int
    findings: list[Finding]

    @property
    def claims(self) -> int:
        return self.reproduced + self.refuted + self.inconclusive + self.not_run

    def __str__(self) -> str:
        weights = Counter(finding.weight for finding in self.findings)
        kinds = ", ".join(f"{count} {_plural(weight, count)}" for weight, count in weights.items())
        errors = f"{len(self.findings)} {_plural('error', len(self.findings))}"
        undecided = {"inconclusive": self.inconclusive, "not run": self.not_run}
        return (
            f"{self.name}: {errors}{f' ({kinds})' if kinds else ''}. "
            f"Of its {self.claims} claims, {self.reproduced} reproduced, {self.refuted} refuted"
            + "".join(f", {count} {verdict}" for verdict, count in undecided.items() if count)
            + "."
        )


def _plural(noun: str, count: int) -> str:
    irregular = {"substantive": "substantive", "missing hypothesis": "missing hypotheses"}
    return noun if count == 1 else irregular.get(noun, f"{noun}s")


@dataclass(frozen=True)
class Review:
    """Every verdict of a run.

    Attributes
    ----------
    rows, findings
        The claims in the ledger's order, and the root errors, heaviest first.
    scores
        By paper.
    by_model
        For each model of the config, the claims whose conditions it meets. These never gate.
    pilot
        A sentence for each setting that was chosen on a pilot.
    """

    rows: list[Row]
    findings: list[Finding]
    scores: dict[str, Score]
    by_model: dict[str, list[Row]]
    notes: list[Note]
    untestable: list[Untestable]
    pilot: list[str]


def review(
    ledger: Ledger, evidence: AllEvidence, certificates: Mapping[str, Certificate], config: Config
) -> Review:
    """Judge the ledger on a run's evidence."""
    rows = [
        judge_claim(claim, evidence, certificates, _doubt(claim, ledger, config))
        for claim in ledger.claims
    ]
    findings = [
        Finding(**dict(error), rows=[row for row in rows if row.claim.finding == error.id])
        for error in sorted(ledger.findings, key=lambda each: get_args(Weight).index(each.weight))
    ]
    scores = {}
    for paper in (name for name in papers() if name != OURS):
        own = [r.verdict for r in rows if (r.claim.paper, r.claim.source) == (paper, "paper")]
        reproduced, refuted, inconclusive, not_run = map(own.count, get_args(Verdict))
        errors = [finding for finding in findings if finding.paper == paper]
        title = papers()[paper].TITLE
        scores[paper] = Score(title, reproduced, refuted, inconclusive, not_run, errors)
    by_model = {model.name: on_model(ledger, evidence, model.name) for model in config.models}
    pilot = [sentence for design in ledger.designs for sentence in design.pilot]
    return Review(rows, findings, scores, by_model, ledger.notes, ledger.untestable, pilot)


def _doubt(claim: Claim, ledger: Ledger, config: Config) -> str:
    """Why a miss would not refute the claim, if this run departs from the ledger's design."""
    if (settings := config.studies.get(claim.study)) is None:
        return ""
    vetted = [model for design in ledger.designs for model in design.models]
    other = any(model.name in claim.models and model not in vetted for model in config.models)
    ours = settings.model_dump(mode="json")
    fixed = [design.settings.get(claim.study, {}) for design in ledger.designs]
    if claim.particular and (other or any(ours | each != ours for each in fixed)):
        return ELSEWHERE
    sizes = getattr(settings, "sizes", [0])
    least = [design.sizes[claim.study] for design in ledger.designs if claim.study in design.sizes]
    smaller = any(min(sizes) < smallest or max(sizes) < largest for smallest, largest in least)
    return MISSED if claim.asymptotic and (other or smaller) else ""


def on_model(ledger: Ledger, evidence: AllEvidence, model: str) -> list[Row]:
    """The verdicts, from one model's samples alone, on the claims whose conditions it meets.

    Nothing bounds the bias at this model's n, so a miss cannot refute a limit. A misprinted formula
    is refuted only where its correction is reproduced, which shows that n is large enough.
    """
    rows = {}
    for claim in ledger.claims:
        found = evidence.get(claim.study, {}).get(model)
        if found is None or claim.holds_for not in found.data.get("meets", []):
            continue
        # A model may lack one of the statistics that a claim tries.
        if names := [name for name in claim.measurement if name in found.measurements]:
            own = {"models": [model], "measurement": names, "certificate": []}
            doubt = MISSED * claim.asymptotic
            rows[claim.id] = judge_claim(claim.model_copy(update=own), evidence, doubt=doubt)
    for id, row in rows.items():
        if row.claim.expected == "refuted" and (twin := rows.get(f"{id}.corrected")):
            confirmed = twin.deciding and twin.deciding.verdict == "reproduced"
            rows[id] = replace(row, doubt="" if confirmed else UNCONFIRMED, rivals=[twin])
    return list(rows.values())


def claims_table(rows: Iterable[Row]) -> pd.DataFrame:
    """``claims.csv``, or ``model_claims.csv``: each claim with the judgement that decides it."""
    # As objects, or a column with a gap would turn whole numbers into floats.
    return pd.DataFrame(map(_cells, rows), columns=_COLUMNS, dtype=object)


def _cells(row: Row) -> dict[str, Any]:
    cells = row.claim.model_dump(include=set(_COLUMNS) - {"measurement"})
    if deciding := row.deciding:
        cells |= asdict(deciding.measurement)
        cells |= {"model": deciding.model, "measurement": deciding.name}
        cells["printed"] = row.claim.printed or deciding.printed
    return cells | {key: getattr(row, key) for key in ("verdict", "basis", "rival_verdict", "why")}


def passed(found: Review) -> str:
    """The summary, or an exit that names each opposite verdict and each uncertified finding."""
    faults = [describe(_cells(row)) for row in found.rows if row.unexpected]
    faults += [f"  {each.id} is not certified" for each in found.findings if not each.certified]
    if faults:
        sys.exit("\n".join(["misclass: the gate failed:", *faults]))
    errors = len(found.findings)
    lines = [f"Findings: {errors} {_plural('error', errors)} in the papers, each certified."]
    lines += map(str, found.scores.values())
    ours = [row.verdict for row in found.rows if row.claim.source != "paper" or not row.claim.paper]
    lines.append(f"Our corrections and own claims: {tally(ours)}.")
    named = {model for row in found.rows for model in row.claim.models}
    others = [row for model, rows in found.by_model.items() if model not in named for row in rows]
    for expected, kind in (("reproduced", "statements that should hold"), ("refuted", "misprints")):
        if verdicts := [row.verdict for row in others if row.claim.expected == expected]:
            lines.append(f"On further models ({MODEL_CLAIMS}), the {kind}: {tally(verdicts)}.")
    return "\n".join(lines)


def describe(row: Mapping[str, Any]) -> str:
    """One line on a row of the claims' table."""
    line = f"  {row['id']} is {row['verdict']}, expected {row['expected']}"
    if row.get("computed", "") != "":
        line += f": printed {row['printed']}, computed {float(row['computed']):.6g}"
    if row.get("standard_error"):
        line += f" (interval {float(row['low']):.6g} to {float(row['high']):.6g})"
    line += f" on the model {row['model']}" if row.get("model") else ""
    return line + (f"; {row['why']}" if row.get("why") else "")

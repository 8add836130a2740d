"""Verdicts: where a measurement's whole interval lies, against the range that a claim allows."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, get_args

from misclass.replication.documents import InputError
from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.ledger import Claim

Verdict = Literal["reproduced", "refuted", "inconclusive", "not run"]


@dataclass(frozen=True)
class Judgement:
    """A claim's test of one measurement.

    Attributes
    ----------
    printed, allowed
        The value that the claim states, and the range in which ours must lie.
    model, name
        The measurement's model (``""`` for none) and its name in the study's evidence.
    """

    verdict: Verdict
    measurement: Measurement
    printed: float
    allowed: tuple[float, float]
    model: str = ""
    name: str = ""

    @property
    def room(self) -> float:
        """How far the interval is inside the allowed range, as a share of a two-sided range."""
        low, high = self.allowed
        room = min(self.measurement.low - low, high - self.measurement.high)
        room /= high - low if 0 < high - low < math.inf else 1
        return -math.inf if math.isnan(room) else room


@dataclass(frozen=True)
class Row:
    """A claim with its judgements, one for each model and measurement; none if it was not run."""

    claim: Claim
    judgements: list[Judgement]

    @property
    def deciding(self) -> Judgement | None:
        """The judgement that is worst for the claim."""
        order = ["refuted", "inconclusive", "reproduced"]
        return min(self.judgements, key=lambda j: (order.index(j.verdict), j.room), default=None)

    @property
    def verdict(self) -> Verdict:
        return self.deciding.verdict if self.deciding else "not run"

    @property
    def unexpected(self) -> bool:
        """Whether the verdict is the opposite of the expected one."""
        return opposite(self.verdict, self.claim.expected)


def opposite(verdict: str, expected: str) -> bool:
    """Whether a verdict contradicts the expected one, which an undecided one does not."""
    return {verdict, expected} == {"reproduced", "refuted"}


def judge(claim: Claim, measurement: Measurement, model: str = "", name: str = "") -> Judgement:
    """Test one measurement. An interval that straddles a limit, or is NaN, decides nothing."""
    printed = measurement.printed if claim.printed is None else float(claim.printed)
    if printed is None:
        raise InputError(f"{claim.id}: neither the ledger nor {name!r} has a printed value")
    margin = _margin(claim, printed)
    low = -math.inf if claim.test == "at_most" else printed - margin
    high = math.inf if claim.test == "at_least" else printed + margin
    verdict: Verdict = "inconclusive"
    if low <= measurement.low and measurement.high <= high:
        verdict = "reproduced"
    elif measurement.high < low or high < measurement.low:
        verdict = "refuted"
    return Judgement(verdict, measurement, printed, (low, high), model, name)


def _margin(claim: Claim, printed: float) -> float:
    if claim.test == "rounds":
        return 0.5 * 10.0 ** int(Decimal(str(claim.printed)).as_tuple().exponent)
    margin = claim.margin or "0"
    return abs(printed) * float(margin[:-1]) / 100 if margin.endswith("%") else float(margin)


def judge_claim(claim: Claim, evidence: Mapping[str, Mapping[str, Evidence]]) -> Row:
    """Judge a claim on the evidence, which is by study and then by model."""
    try:
        found = [
            (evidence[claim.study][model].measurements[name], model, name)
            for model in claim.models or [""]
            for name in claim.measurement
        ]
    except KeyError:
        return Row(claim, [])
    return Row(claim, [judge(claim, *each) for each in found])


def tally(verdicts: Iterable[str]) -> str:
    """Count the verdicts in words.

    >>> tally(["refuted", "reproduced", "reproduced"])
    '2 reproduced, 1 refuted, 0 inconclusive, 0 not run'
    """
    counts = Counter(verdicts)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in get_args(Verdict))

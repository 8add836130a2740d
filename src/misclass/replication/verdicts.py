"""Verdicts: where a measurement's whole interval lies, against the range that a claim allows."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, cast, get_args

from misclass.replication.certificate import Certificate
from misclass.replication.config import InputError
from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.ledger import Claim

Verdict = Literal["reproduced", "refuted", "inconclusive", "not run"]
# Worst for a claim first.
_ORDER: tuple[Verdict, ...] = ("not run", "refuted", "inconclusive", "reproduced")
# By study, then by model.
AllEvidence = Mapping[str, Mapping[str, Evidence]]

MISSED = "it misses its margin at this n, which a bias could explain"
ROUGH = "its interval is too wide"
WEAK = "the test does not refute its rival"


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
    """A claim with all that its verdict rests on.

    Attributes
    ----------
    judgements
        One for each model and measurement, and none if they were not run.
    doubt
        Why a miss here does not refute the claim, if it does not.
    """

    claim: Claim
    judgements: list[Judgement]
    rivals: list[Row] = field(default_factory=list)
    certificates: list[Certificate] = field(default_factory=list)
    doubt: str = ""

    @property
    def deciding(self) -> Judgement | None:
        """The judgement that is worst for the claim."""
        return min(self.judgements, key=lambda j: (_ORDER.index(j.verdict), j.room), default=None)

    @property
    def certified(self) -> Verdict:
        """The verdict of the certificates alone."""
        return _worst(_certified(self.claim, each) for each in self.certificates)

    @property
    def rival_verdict(self) -> Verdict | Literal[""]:
        """The verdict of the rival that fares best."""
        verdicts = [rival.verdict for rival in self.rivals]
        return next((v for v in (*_ORDER[:1:-1], "not run", "refuted") if v in verdicts), "")

    @property
    def why(self) -> str:
        """Why the claim is inconclusive, if it is."""
        if self.deciding is None or self.certified == "refuted":
            return ""
        if self.deciding.verdict == "refuted":
            return self.doubt
        if self.deciding.verdict == "inconclusive":
            return ROUGH
        return "" if self.rival_verdict in ("", "refuted") else WEAK

    @property
    def verdict(self) -> Verdict:
        if not self.claim.measurement:
            return self.certified
        if self.deciding is None:
            return "not run"
        measured = "inconclusive" if self.why else self.deciding.verdict
        return _worst([measured, self.certified]) if self.certificates else measured

    @property
    def basis(self) -> Literal["certified", "numerical", "simulated"]:
        if self.claim.certificate:
            return "certified"
        sampled = [each.measurement.replicates is not None for each in self.judgements]
        # Of a claim that was not run, we know only whether it needs a rival.
        return "simulated" if any(sampled or self.claim.rival) else "numerical"

    @property
    def unexpected(self) -> bool:
        """Whether the verdict is the opposite of the expected one."""
        return opposite(self.verdict, self.claim.expected)


def _worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=_ORDER.index, default="not run")


def opposite(verdict: str, expected: str) -> bool:
    """Whether a verdict contradicts the expected one, which an undecided one does not."""
    return {verdict, expected} == {"reproduced", "refuted"}


def _compare(ours: Sequence[Fraction | float], allowed: Sequence[Fraction | float]) -> Verdict:
    """An interval that straddles a limit, or is NaN, decides nothing."""
    if allowed[0] <= ours[0] and ours[1] <= allowed[1]:
        return "reproduced"
    return "refuted" if ours[1] < allowed[0] or allowed[1] < ours[0] else "inconclusive"


def judge(claim: Claim, measurement: Measurement, model: str = "", name: str = "") -> Judgement:
    """Test one measurement."""
    printed = measurement.printed if claim.printed is None else claim.printed
    if printed is None:
        raise InputError(f"{claim.id}: neither the ledger nor {name!r} has a printed value")
    allowed = claim.allowed(float(printed))
    verdict = _compare((measurement.low, measurement.high), allowed)
    return Judgement(verdict, measurement, float(printed), allowed, model, name)


def _certified(claim: Claim, certificate: Certificate) -> Verdict:
    """A certificate's verdict on the printed formula, or on a printed number that it encloses."""
    if certificate.printed:
        return cast(Verdict, certificate.printed)
    found = [certificate.enclosures.get(name) for name in claim.measurement]
    if claim.printed is None or not found or None in found:
        raise InputError(f"{claim.id}: the certificate {certificate.id} does not enclose it")
    allowed = claim.allowed(Fraction(claim.printed))
    return _worst(_compare([*map(Fraction, ends)], allowed) for ends in found if ends)


def judge_claim(
    claim: Claim,
    evidence: AllEvidence,
    certificates: Mapping[str, Certificate] | None = None,
    doubt: str = "",
) -> Row:
    """Judge a claim and its rivals. Without `certificates` only the measurements count, and
    with a `doubt` a miss is inconclusive.

    It is not run if this config lacks its study or a model, or gives no such measurement.
    """
    try:
        proofs = [] if certificates is None else [certificates[id] for id in claim.certificate]
    except KeyError as error:
        raise InputError(f"{claim.id}: there is no certificate {error}") from None
    try:
        found = [
            (evidence[claim.study][model].measurements[name], model, name)
            for model in claim.models or [""]
            for name in claim.measurement
        ]
    except KeyError:
        found = []
    rivals = [judge_claim(rival, evidence) for rival in claim.rivals()]
    return Row(claim, [judge(claim, *each) for each in found], rivals, proofs, doubt)


def holds_from(sizes: Sequence[int], holds: Iterable[bool]) -> int | None:
    """The first size after the last one that fails, if there is one.

    >>> holds_from([5, 10, 20, 50], [True, False, True, True])
    20
    """
    failed = max((n for n, good in zip(sizes, holds, strict=True) if not good), default=0)
    return next((n for n in sizes if n > failed), None)


def tally(verdicts: Iterable[str]) -> str:
    """Count the verdicts in words.

    >>> tally(["refuted", "reproduced", "reproduced"])
    '2 reproduced, 1 refuted, 0 inconclusive, 0 not run'
    """
    counts = Counter(verdicts)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in get_args(Verdict))

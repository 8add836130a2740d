"""Certificates: checks of a formula that have neither Monte Carlo nor rounding error."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

lazy from flint import ctx

from misclass.replication.study import papers

Method = Literal["symbolic", "rational", "interval"]
# Arb works with this many bits, and enclosures are rounded outwards to this many decimals.
BITS, DECIMALS = 128, 30


@dataclass(frozen=True)
class Check:
    """Whether one formula passed, with what the check derived and what the formula gave.

    `explained` is whether a formula that did not pass fails in the way that the certificate says.
    """

    holds: bool
    derived: dict[str, str] = field(default_factory=dict)
    tested: dict[str, str] = field(default_factory=dict)
    explained: bool = True

    @property
    def verdict(self) -> str:
        return "reproduced" if self.holds else "refuted" if self.explained else "inconclusive"


@dataclass(frozen=True)
class Certificate:
    """One check, made of the printed formula and of its correction.

    Attributes
    ----------
    proves, given
        Exactly what the check establishes, and what it assumes.
    printed, corrected
        Each formula's verdict. A table has neither: its cells are judged on `enclosures`.
    values
        What the check found, as text by label.
    enclosures
        Two decimal numbers between which a true value lies, by the name of its measurement.
    """

    id: str
    method: Method
    proves: str
    given: str
    printed: str = ""
    corrected: str = ""
    values: dict[str, str] = field(default_factory=dict)
    enclosures: dict[str, tuple[str, str]] = field(default_factory=dict)


def certificates() -> list[Certificate]:
    """Run the checks of every paper that has a module of them."""
    names = [f"{paper.__name__}.certificates" for paper in papers().values()]
    return [
        each for name in names if find_spec(name) for each in import_module(name).certificates()
    ]


def read_certificates(path: Path) -> dict[str, Certificate]:
    """The certificates that a run stored, by id."""
    return {each["id"]: Certificate(**each) for each in json.loads(path.read_bytes())}


def certify[Formula](
    id: str,
    method: Method,
    check: Callable[[Formula], Check],
    formulas: tuple[Formula, Formula],
    *,
    proves: str,
    given: str,
) -> Certificate:
    """Put the printed formula and its correction, in that order, to the same check."""
    checks = [check(formula) for formula in formulas]
    values = dict(checks[0].derived)
    for form, found in zip(("as printed", "corrected"), checks, strict=True):
        values |= {f"{label}, {form}": value for label, value in found.tested.items()}
    printed, corrected = (found.verdict for found in checks)
    return Certificate(id, method, proves, given, printed, corrected, values)


@contextmanager
def precisely() -> Iterator[None]:
    """Give Arb's balls `BITS` bits for a while."""
    before, ctx.prec = ctx.prec, BITS
    try:
        yield
    finally:
        ctx.prec = before


def enclosure(ball: Any, decimals: int = DECIMALS) -> tuple[str, str]:
    """The ends of one of Arb's balls, rounded outwards.

    >>> from flint import arb
    >>> enclosure(arb(1) / 3, 4)
    ('0.3333', '0.3334')
    """
    middle, radius = (
        int(mantissa) * Fraction(2) ** int(exponent) * 10**decimals
        for mantissa, exponent in (ball.mid().man_exp(), ball.rad().man_exp())
    )
    low, high = math.floor(middle - radius), math.ceil(middle + radius)
    return f"{Decimal(f'{low}e-{decimals}'):f}", f"{Decimal(f'{high}e-{decimals}'):f}"


def written(expression: Any) -> str:
    """A SymPy expression as one line for a reader.

    >>> written("B - 2*A**2/I")
    'B − 2·A²/I'
    """
    text = str(expression).replace("-", "−")
    for power, superscript in enumerate("²³⁴⁵⁶", start=2):
        text = text.replace(f"**{power}", superscript)
    return text.replace("*", "·")

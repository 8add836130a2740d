"""The papers, their sections, and the studies that simulate for them.

A paper is a package beside this module. Its ``__init__`` imports no NumPy, and defines

``TITLE``
    How the report cites it.
``SECTIONS``
    Each section's study, in the paper's order. A section is the module, the ledger file and the
    template of that name.
``STUDIES``
    The schema of each study's block of the config.

A section defines ``MEASUREMENTS``, the names that a claim may cite, and ``measure``; also
``simulate`` and ``figures`` if it needs them. A study is the sum of its sections.
"""

import pkgutil
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from misclass.replication.artifacts import OUTCOMES
from misclass.replication.evidence import Evidence
lazy from misclass.mixture.distributions import parse_distribution
lazy from misclass.mixture.model import Mixture

# Named arrays with one row a replicate. NumPy stays out: the Snakefile imports this module.
type Arrays = Mapping[str, Any]
# The package of our own studies, which follows the papers.
OURS = "beyond"


@cache
def papers() -> dict[str, ModuleType]:
    """Each paper's package, by name, in the report's order."""
    found = pkgutil.iter_modules([str(Path(__file__).parent)])
    names = sorted((each.name for each in found if each.ispkg), key=lambda n: (n == OURS, n))
    packages = {name: import_module(f"{__package__}.{name}") for name in names}
    return {name: package for name, package in packages.items() if hasattr(package, "SECTIONS")}


def studies() -> dict[str, type[StudySettings]]:
    """The schema of each study's block of the config."""
    return {name: schema for paper in papers().values() for name, schema in paper.STUDIES.items()}


def sections(study: str) -> list[ModuleType]:
    """The modules of the sections that a study serves."""
    return [
        import_module(f"{paper.__name__}.{section}")
        for paper in papers().values()
        for section, its_study in paper.SECTIONS.items()
        if its_study == study
    ]


def defined(study: str, name: str) -> list[Callable[..., Any]]:
    """The function of this name from each of a study's sections that has one."""
    return [getattr(section, name) for section in sections(study) if hasattr(section, name)]


def gather(study: str, name: str, *arguments: object) -> dict[str, Any]:
    """Call each section's function of this name, and join the mappings that they return."""
    return joined(function(*arguments) for function in defined(study, name))


def joined(parts: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """One mapping from several that share no key."""
    whole: dict[str, Any] = {}
    for part in parts:
        if shared := whole.keys() & part.keys():
            raise KeyError(f"two sections both give {min(shared)!r}")
        whole |= part
    return whole


def declares(section: ModuleType, measurement: str) -> bool:
    """Whether a section's ``MEASUREMENTS`` has this name. There, # is any number of the config."""
    names = tuple(section.MEASUREMENTS)
    return measurement in names or bool(_numbered(names).fullmatch(measurement))


@cache
def _numbered(names: tuple[str, ...]) -> re.Pattern[str]:
    number = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"
    patterns = (re.escape(name).replace(r"\#", number) for name in names if "#" in name)
    return re.compile("|".join(patterns) or "(?!)")


def measure(study: str, *arguments: object) -> Evidence:
    """The evidence of all of a study's sections."""
    parts = []
    for section in sections(study):
        parts.append(section.measure(*arguments))
        if names := [name for name in parts[-1].measurements if not declares(section, name)]:
            raise KeyError(f"{section.__name__}.MEASUREMENTS lacks {names[0]!r}")
    return Evidence(joined(p.measurements for p in parts), joined(p.data for p in parts))


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    # YAML reads 1e4 as text.
    exponent = isinstance(value, str) and re.fullmatch(r"\d+\.?\d*[eE]\+?\d\d?", value)
    return Decimal(str(value)) if exponent else value


Integer = Annotated[int, BeforeValidator(_number)]
Real = Annotated[float, BeforeValidator(_number)]
# The upper bound keeps sizes exact as floats, and estimates of their cost finite.
Size = Annotated[Integer, Field(ge=1, le=10**15)]


class Frozen(BaseModel):
    """A block of YAML in which an unknown key is an error."""

    # A process uses few of the schemas, so each is built on first use.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


@dataclass(frozen=True)
class Footprint:
    """Rough bytes per replicate: of stored samples, of kept outcomes and of working memory."""

    samples: float = 0
    outcomes: float = 1000
    memory: float = 1000


class StudySettings(Frozen):
    """The base of each study's settings.

    Attributes
    ----------
    replicates, chunk
        The number of replicates in all, and in one job.
    per_model
        Whether the study runs once for each of the config's models.
    artifacts
        The kinds of file that its rules write before `summarise`.
    """

    per_model: ClassVar[bool] = False
    artifacts: ClassVar[tuple[str, ...]] = (OUTCOMES,)

    replicates: Size
    chunk: Size

    def footprint(self) -> Footprint:
        """What one replicate costs, so that a config that cannot fit is refused at once."""
        return Footprint()

    @property
    def chunks(self) -> int:
        return -(-self.replicates // self.chunk)

    def chunk_size(self, index: int) -> int:
        """The replicates in one job. More replicates leave the whole chunks as they were."""
        return min(self.chunk, self.replicates - index * self.chunk)


def _legible(name: str) -> str:
    # A name goes into the figures, and SVG cannot hold a control character.
    if name.isspace() or any(unicodedata.category(letter) == "Cc" for letter in name):
        raise ValueError("should be one line of visible text")
    return name


Name = Annotated[str, Field(min_length=1, max_length=60, coerce_numbers_to_str=True)]


class ModelSpec(Frozen):
    """An entry of ``models``: samples come from ``theta * g + (1 - theta) * h``."""

    name: Annotated[Name, AfterValidator(_legible)]
    g: str
    h: str
    theta: Annotated[float, Field(gt=0, lt=1)]
    prior: str = "beta(1, 1)"


@dataclass(frozen=True)
class Model:
    """A model whose distributions are parsed on first use, since scipy.stats is slow to import."""

    spec: ModelSpec

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def theta(self) -> float:
        return self.spec.theta

    @cached_property
    def mixture(self) -> Mixture:
        return Mixture(parse_distribution(self.spec.g), parse_distribution(self.spec.h))

    @cached_property
    def prior(self) -> Any:
        return parse_distribution(self.spec.prior)

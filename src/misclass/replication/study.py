"""What every study's block of the config has in common."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, ClassVar, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

# Named arrays with one row a replicate. NumPy stays out: the Snakefile imports this module.
Arrays: TypeAlias = Mapping[str, Any]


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

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


@dataclass(frozen=True)
class Footprint:
    """Rough bytes per replicate: of stored samples, of kept outcomes and of working memory."""

    samples: float = 0
    outcomes: float = 1000
    memory: float = 1000


class StudySettings(Frozen):
    """The base of each study's ``Settings``.

    Attributes
    ----------
    replicates, chunk
        The number of replicates in all, and in one job.
    per_model
        Whether the study runs once for each of the config's models.
    """

    per_model: ClassVar[bool] = False

    replicates: Size
    chunk: Size

    def footprint(self) -> Footprint:
        """What one replicate costs, so that a config that cannot fit is refused at once."""
        return Footprint()

    def chunk_sizes(self) -> list[int]:
        """The replicates in each job. More replicates leave the whole chunks as they were."""
        starts = range(0, self.replicates, self.chunk)
        return [min(self.chunk, self.replicates - start) for start in starts]

"""The study's block of the config."""

from typing import Annotated

from pydantic import Field

from misclass.replication.study import Footprint, Integer, Size, StudySettings


class Settings(StudySettings):
    """Each replicate is one sample of each size from each family.

    Attributes
    ----------
    sizes
        The sample sizes for the limit of t_n. Normality is judged at the largest.
    enumerated
        The size of the samples whose labellings are all listed, for the cut property.
    normality_replicates
        With fewer replicates than this, normality is not judged.
    """

    sizes: Annotated[
        tuple[Annotated[Integer, Field(ge=2, le=10**6)], ...], Field(min_length=1, max_length=20)
    ]
    enumerated: Annotated[Integer, Field(ge=2, le=16)]
    normality_replicates: Size

    def footprint(self) -> Footprint:
        return Footprint(outcomes=24 * (len(self.sizes) + 3), memory=1000)

"""The study's block of the config."""

from typing import Annotated

from pydantic import Field

from misclass.replication.study import Footprint, Integer, Size, StudySettings

# From 50 up, Lemma 5's window of ranks lies inside the sample.
SpacingSize = Annotated[Integer, Field(ge=50, le=10**6)]


class Settings(StudySettings):
    """Lemma 5 takes every replicate, and the other two checks a share of them.

    Attributes
    ----------
    sizes
        The sample sizes for Lemma 5, which is judged at the largest.
    enumerated
        The size of the samples whose labellings are all listed, for Theorem 1.
    thinning
        Theorem 1 and Proposition 1 have one sample for every `thinning` replicates.
    """

    sizes: Annotated[tuple[SpacingSize, ...], Field(min_length=1, max_length=20)]
    enumerated: Annotated[Integer, Field(ge=2, le=16)]
    thinning: Size

    def footprint(self) -> Footprint:
        return Footprint(outcomes=32 * len(self.sizes) + 200 / self.thinning)

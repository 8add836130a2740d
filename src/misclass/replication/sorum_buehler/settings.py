"""The study's block of the config."""

from typing import Annotated

from pydantic import Field

from misclass.replication.study import Footprint, Integer, Size, StudySettings


class Settings(StudySettings):
    """How much to simulate.

    Attributes
    ----------
    sizes
        The test-set sizes at which the UMVU estimator is compared with the count.
    thinning
        That comparison gets one replicate in this many.
    """

    sizes: Annotated[list[Annotated[Integer, Field(ge=3, le=10_000)]], Field(min_length=1)]
    thinning: Size

    def footprint(self) -> Footprint:
        """Samples are drawn in blocks of a fixed size, and only their sums are kept."""
        return Footprint(outcomes=1, memory=1)

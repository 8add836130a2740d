"""The study's block of the config."""

from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from misclass.replication.study import Footprint, Integer, Size, StudySettings

SampleSize = Annotated[Integer, Field(ge=2, le=10**7)]


class Settings(StudySettings):
    """Many samples of one size give the variances, and fewer of larger sizes give the rates.

    Attributes
    ----------
    n
        The size of which there are `replicates` samples.
    larger
        Further sizes, in increasing order.
    thinning
        Each larger size has one sample for every `thinning` replicates.
    """

    per_model: ClassVar[bool] = True

    n: SampleSize
    larger: Annotated[tuple[SampleSize, ...], Field(max_length=20)]
    thinning: Size

    @model_validator(mode="after")
    def _increasing(self) -> Self:
        if self.sizes != sorted(set(self.sizes)):
            raise ValueError(f"larger must increase from n = {self.n}, not {list(self.larger)}")
        return self

    @property
    def sizes(self) -> list[int]:
        """Every sample size, smallest first."""
        return [self.n, *self.larger]

    def thinned(self, replicates: int) -> int:
        """How many samples of each larger size go with `replicates`."""
        return -(-replicates // self.thinning)

    def footprint(self) -> Footprint:
        samples = 8 * (self.n + sum(self.larger) / self.thinning)
        outcomes = 88 + 400 * len(self.sizes) / self.thinning
        return Footprint(samples=samples, outcomes=outcomes, memory=3 * samples)

"""What a config asks for: which studies on which models, in which chunks, at what cost."""

import hashlib
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from misclass.replication import artifacts
from misclass.replication.config import Config, has_step
from misclass.replication.documents import InputError
from misclass.replication.model import ModelSpec
from misclass.replication.study import StudySettings

# The interpreter with SciPy or matplotlib loaded.
_BASE_MEMORY = 300e6


def slug(name: str) -> str:
    """A file name for a model, distinct for distinct names even where case is ignored.

    >>> slug("close"), slug("<b> Close")
    ('close', 'b-close.418c0958')
    """
    plain = "-".join(re.findall("[a-z0-9_]+", name.lower()))
    return name if plain == name else f"{plain or 'model'}.{name_key(name):08x}"


def name_key(name: str) -> int:
    """A 32-bit number for a name, the same in every process."""
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:4])


@dataclass(frozen=True)
class Case:
    """One study on one model, or on none."""

    study: str
    settings: StudySettings
    model: ModelSpec | None

    @property
    def model_name(self) -> str:
        return self.model.name if self.model else ""

    @cached_property
    def wildcards(self) -> dict[str, str]:
        return {"study": self.study, "model": slug(self.model.name) if self.model else "all"}

    def files(self, pattern: str) -> list[str]:
        """This case's files of one kind, which may be none, or one for each chunk."""
        step = {artifacts.SAMPLES: "classify", artifacts.LIMITS: "variance"}.get(pattern)
        if step and not has_step(self.study, step):
            return []
        chunks = range(len(self.settings.chunk_sizes()) if "{chunk}" in pattern else 1)
        return [pattern.format(**self.wildcards, chunk=chunk) for chunk in chunks]

    def memory(self) -> float:
        """Bytes for the largest job: a chunk, or the summary of all the chunks."""
        settings, cost = self.settings, self.settings.footprint()
        chunk = min(settings.chunk, settings.replicates) * (cost.samples + cost.memory)
        return _BASE_MEMORY + max(chunk, settings.replicates * cost.outcomes)


@dataclass(frozen=True)
class Files:
    """A rule's input: the files of one kind that agree with the job's wildcards."""

    plan: "Plan"
    pattern: str

    def __call__(self, wildcards: Mapping[str, str]) -> list[str]:
        files = (file for case in self.plan.select(wildcards) for file in case.files(self.pattern))
        return list(dict.fromkeys(files))


@dataclass(frozen=True)
class Plan:
    """The cases of a config."""

    config: Config

    @cached_property
    def cases(self) -> list[Case]:
        return [
            Case(study, settings, model)
            for study, settings in self.config.studies.items()
            for model in (self.config.models if settings.per_model else [None])
        ]

    def select(self, wildcards: Mapping[str, str]) -> list[Case]:
        """The cases that a job is about."""
        wanted = {item for item in wildcards.items() if item[0] != "chunk"}
        return [case for case in self.cases if wanted <= case.wildcards.items()]

    def each(self, pattern: str) -> Files:
        """An input function for the files that match ``pattern``."""
        return Files(self, pattern)

    def studies(self, *, classify: bool | None = None) -> str:
        """A regular expression for the studies, or those with or without a ``classify`` step."""
        names = [s for s in self.config.studies if classify in (None, has_step(s, "classify"))]
        return "|".join(names) or "(?!)"

    def kept(self) -> list[str]:
        """The kinds of a study's files that outlive a run."""
        kinds = [artifacts.OUTCOMES, artifacts.LIMITS, artifacts.EVIDENCE, artifacts.FIGURES]
        return [artifacts.SAMPLES, *kinds] if self.config.keep_samples else kinds

    def results(self) -> list[str]:
        """Every artifact that outlives a run, but for the manifest and the gate's."""
        fixed = [artifacts.TABLE1, artifacts.TABLE1_EVIDENCE, artifacts.CLAIMS]
        files = [file for kind in self.kept() for file in self.each(kind)({})]
        return [*files, *fixed, artifacts.HTML, artifacts.PDF]

    def memory_mb(self, wildcards: Mapping[str, str]) -> int:
        """What to ask of a scheduler: twice the estimate, which is rough."""
        return math.ceil(2 * max(case.memory() for case in self.select(wildcards)) / 1e6)

    def check_size(self) -> None:
        """Refuse a plan that is beyond the config's ``limits``."""
        needs = {"disk_gb": 0.0, "memory_gb": 0.0, "jobs": 0.0}
        for case in self.cases:
            settings, cost = case.settings, case.settings.footprint()
            chunks = -(-settings.replicates // settings.chunk)
            # Samples that are deleted once used are on disk for a few chunks at a time.
            stored = settings.replicates if self.config.keep_samples else 4 * settings.chunk
            samples = min(stored, settings.replicates) * cost.samples
            needs["disk_gb"] += (samples + settings.replicates * cost.outcomes) / 1e9
            needs["memory_gb"] = max(needs["memory_gb"], case.memory() / 1e9)
            needs["jobs"] += chunks * (1 + has_step(case.study, "classify"))
            self._check(needs, case.study)

    def _check(self, needs: Mapping[str, float], study: str) -> None:
        units = {"disk_gb": "GB of disk", "memory_gb": "GB of memory in one job", "jobs": "jobs"}
        for key, limit in self.config.limits:
            if needs[key] > limit:
                raise InputError(
                    f"config: with studies.{study} the run needs at least about "
                    f"{needs[key]:,.{0 if key == 'jobs' else 1}f} {units[key]}, "
                    f"beyond limits.{key} = {limit:g}"
                )

"""What a config asks for: which studies on which models, in which chunks, at what cost.

The rules take their inputs and parameters from here. A parameter holds only the part of the
config that its job uses, so that Snakemake reruns nothing else when that part changes.
"""

import hashlib
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from misclass.replication import artifacts
from misclass.replication.config import Config, InputError
from misclass.replication.study import Frozen, ModelSpec, StudySettings

# The interpreter with SciPy or matplotlib loaded.
_BASE_MEMORY = 300e6
Wildcards = Mapping[str, str]
Data = dict[str, Any]


def as_data(block: Frozen, without: str = "") -> Data:
    """Part of the config as a rule's parameter. Snakemake sees a change only in built-in types."""
    return block.model_dump(mode="json", exclude={without})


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

    @property
    def kinds(self) -> tuple[str, ...]:
        return *self.settings.artifacts, artifacts.EVIDENCE, artifacts.FIGURES

    def files(self, pattern: str) -> list[str]:
        """This case's files of one kind, which may be none, or one for each chunk."""
        if pattern not in self.kinds:
            return []
        chunks = range(self.settings.chunks if "{chunk}" in pattern else 1)
        return [pattern.format(**self.wildcards, chunk=chunk) for chunk in chunks]

    def memory(self) -> float:
        """Bytes for the largest job: a chunk, or the summary of all the chunks."""
        settings, cost = self.settings, self.settings.footprint()
        chunk = min(settings.chunk, settings.replicates) * (cost.samples + cost.memory)
        return _BASE_MEMORY + max(chunk, settings.replicates * cost.outcomes)


@dataclass(frozen=True, eq=False)
class Files:
    """A rule's input: the files of some kinds that agree with the job's wildcards."""

    plan: Plan
    patterns: tuple[str, ...]

    def __call__(self, wildcards: Wildcards) -> list[str]:
        cases = self.plan.select(wildcards)
        files = (file for case in cases for kind in self.patterns for file in case.files(kind))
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

    def select(self, wildcards: Wildcards, study: str = "") -> list[Case]:
        """The cases that a job is about. A rule for one study has no wildcard for it."""
        wanted = {item for item in wildcards.items() if item[0] != "chunk"}
        wanted |= {("study", study)} if study else set()
        return [case for case in self.cases if wanted <= case.wildcards.items()]

    def each(self, *patterns: str) -> Files:
        """An input function for the files that match the patterns."""
        return Files(self, patterns)

    def settings(self, study: str = "") -> Callable[[Wildcards], Data]:
        """A study's settings. A chunk is told only of its own replicates."""

        def parameter(wildcards: Wildcards) -> Data:
            (case,), given = self.select(wildcards, study), dict(wildcards.items())
            settings = case.settings
            if "chunk" in given:
                size = settings.chunk_size(int(given["chunk"]))
                settings = settings.model_copy(update={"replicates": size, "chunk": size})
            return as_data(settings)

        return parameter

    def model(self, *, without: str = "") -> Callable[[Wildcards], Data | None]:
        """A job's model, less a key that the job has no use for; None if its study has none."""

        def parameter(wildcards: Wildcards) -> Data | None:
            model = self.select(wildcards)[0].model
            return as_data(model, without) if model else None

        return parameter

    def model_names(self, wildcards: Wildcards) -> list[str]:
        """The name of the model behind each of a job's files of evidence."""
        return [case.model_name for case in self.select(wildcards)]

    @property
    def kinds(self) -> list[str]:
        """The kinds of file that the studies write."""
        return list(dict.fromkeys(kind for case in self.cases for kind in case.kinds))

    @property
    def results(self) -> Files:
        """An input function for the studies' artifacts that outlive a run."""
        passing = () if self.config.keep_samples else (artifacts.SAMPLES,)
        return self.each(*(kind for kind in self.kinds if kind not in passing))

    def memory_mb(self, study: str = "") -> Callable[[Wildcards], int]:
        """What to ask of a scheduler: twice the estimate, which is rough."""
        return lambda wildcards: math.ceil(2 * self.select(wildcards, study)[0].memory() / 1e6)

    def check_size(self) -> None:
        """Refuse a plan that is beyond the config's ``limits``."""
        needs = {"disk_gb": 0.0, "memory_gb": 0.0, "jobs": 0.0}
        for case in self.cases:
            settings, cost = case.settings, case.settings.footprint()
            # Samples that are deleted once used are on disk for a few chunks at a time.
            stored = settings.replicates if self.config.keep_samples else 4 * settings.chunk
            samples = min(stored, settings.replicates) * cost.samples
            needs["disk_gb"] += (samples + settings.replicates * cost.outcomes) / 1e9
            needs["memory_gb"] = max(needs["memory_gb"], case.memory() / 1e9)
            needs["jobs"] += settings.chunks * sum("{chunk}" in kind for kind in case.kinds)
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

"""The config: the defaults, a user's changes to them, and every check that needs no SciPy."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, Field, SerializeAsAny

from misclass.replication.documents import InputError, validate
from misclass.replication.model import ModelSpec
from misclass.replication.study import Frozen, Integer, Real, Size, StudySettings

Item = TypeVar("Item")


def _distinct(values: list[Item]) -> list[Item]:
    if len(set(values)) < len(values):
        raise ValueError("should not repeat a value")
    return values


class Grid(Frozen):
    """Table 1's test sample sizes and standardised distances from the boundary."""

    m: Annotated[list[Size], Field(min_length=1, max_length=1000), AfterValidator(_distinct)]
    c: Annotated[list[Real], Field(min_length=1, max_length=1000), AfterValidator(_distinct)]


class Limits(Frozen):
    """The most that a run may be estimated to need: disk in all, memory in one job, and jobs."""

    disk_gb: Annotated[Real, Field(gt=0)] = 20
    memory_gb: Annotated[Real, Field(gt=0)] = 8
    jobs: Size = 20_000


class Config(Frozen):
    """A checked config. ``studies`` holds only those that are switched on."""

    seed: Annotated[Integer, Field(ge=0)]
    # More would crowd the figures, and take the HTML report past 5 MB.
    models: Annotated[list[ModelSpec], Field(max_length=32)]
    table1: Grid
    studies: dict[str, SerializeAsAny[StudySettings]] = Field(default_factory=dict)
    keep_samples: bool = True
    limits: Limits = Limits()


def has_step(study: str, module: str) -> bool:
    """Whether a study's package has this module, found without importing it."""
    return study.isidentifier() and (Path(__file__).parent / study / f"{module}.py").is_file()


def settings_class(study: str) -> type[StudySettings]:
    """The schema of a study's block."""
    schema: type[StudySettings] = import_module(f"misclass.replication.{study}.settings").Settings
    return schema


def merge(defaults: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Merge mappings at every depth, and replace anything else whole, as Snakemake does.

    >>> merge({"table1": {"m": [5, 10], "c": [0]}}, {"table1": {"m": [2]}})
    {'table1': {'m': [2], 'c': [0]}}
    """
    merged = dict(defaults)
    for key, value in changes.items():
        both = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = merge(merged[key], value) if both else value
    return merged


def parse_config(content: Mapping[str, Any]) -> Config:
    """Check and coerce a whole config, or raise an ``InputError`` that names the key."""
    studies = {} if content.get("studies") is None else content["studies"]
    if isinstance(studies, Mapping):
        blocks = {name: _parse_study(str(name), block) for name, block in studies.items()}
        studies = {name: block for name, block in blocks.items() if block is not None}
    config = validate(Config, {**content, "studies": studies}, "config")
    names = [model.name for model in config.models]
    for index, name in enumerate(names):
        if name in names[:index]:
            raise InputError(f"config: models[{index}].name = {name!r}: is used twice")
    return config


def _parse_study(name: str, block: object) -> StudySettings | None:
    if not has_step(name, "settings"):
        raise InputError(f"config: studies.{name} = {block!r:.100}: unknown study")
    # Snakemake's --config hands over null and false as text.
    if str(block).lower() in {"none", "null", "false"}:
        return None
    return validate(settings_class(name), block, "config", f"studies.{name}")

"""The config: reading YAML, a user's changes to the defaults, and errors that name the key."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator, BaseModel, Field, SerializeAsAny, ValidationError

from misclass.replication.study import (
    Frozen,
    Integer,
    ModelSpec,
    Real,
    Size,
    StudySettings,
    studies,
)
lazy from misclass.mixture.distributions import parse_distribution
lazy from misclass.mixture.model import Mixture

_MOST_SHOWN = 5


class InputError(ValueError):
    """A fault that the user can mend, shown without a traceback."""


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Refuses a repeated key, whose first value PyYAML would silently drop."""

    def construct_document(self, node: yaml.Node) -> Any:
        # Before construction, which merges `<<` into the keys that may override it.
        _refuse_repeated_keys(node, set())
        return super().construct_document(node)


def _refuse_repeated_keys(node: yaml.Node, visited: set[yaml.Node]) -> None:
    if node in visited or isinstance(node, yaml.ScalarNode):
        return
    visited.add(node)
    children = node.value
    if isinstance(node, yaml.MappingNode):
        children = [value for _, value in node.value]
        lines: dict[str, int] = {}
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            name, line = key.value, key.start_mark.line + 1
            if name in lines:
                raise ValueError(f"the key {name} on line {line} repeats line {lines[name]}'s")
            lines[name] = line
    for child in children:
        _refuse_repeated_keys(child, visited)


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping in a YAML file, which may be empty."""
    try:
        with path.open("rb") as file:
            content = yaml.load(file, _Loader)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(content, dict | None):
        raise InputError(f"{path} should hold keys and values, not {content!r:.60}")
    return content or {}


def validate[Schema: BaseModel](
    schema: type[Schema], content: object, where: str, prefix: str = ""
) -> Schema:
    """Check and coerce ``content``, which is found under the key ``prefix`` of ``where``."""
    try:
        return schema.model_validate(content)
    except ValidationError as error:
        faults = [f"{where}: {_describe(fault, prefix)}" for fault in error.errors()]
        raise InputError("\n".join(faults[:_MOST_SHOWN])) from None


def _describe(fault: Mapping[str, Any], prefix: str) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
    key = (prefix + "".join(steps)).lstrip(".")
    if fault["type"] == "missing":
        return f"{key} is missing"
    problem = str(fault["msg"]).removeprefix("Value error, ").removeprefix("Input ")
    if fault["type"] == "model_type":
        problem = "should hold keys and values"
    elif fault["type"] == "extra_forbidden":
        # YAML splits {g: norm(2, 1)} at the comma, and takes "1)" for a key.
        problem = "unknown key" + ("; quote a distribution inside {...}" if ")" in key else "")
    return f"{key} = {fault['input']!r:.100}: {problem}" if key else problem


def _distinct[Item](values: list[Item]) -> list[Item]:
    if len(set(values)) < len(values):
        raise ValueError("should not repeat a value")
    return values


class Grid(Frozen):
    """Table 1's test sample sizes and standardised distances from the boundary."""

    m: Annotated[list[Size], Field(min_length=1, max_length=1000), AfterValidator(_distinct)]
    c: Annotated[list[Real], Field(min_length=1, max_length=1000), AfterValidator(_distinct)]


class SizeLimits(Frozen):
    """The most that a run may be estimated to need: disk in all, memory in one job, and jobs."""

    disk_gb: Annotated[Real, Field(gt=0)] = 20
    memory_gb: Annotated[Real, Field(gt=0)] = 8
    jobs: Size = 30_000


class Config(Frozen):
    """A checked config. ``studies`` holds only those that are switched on."""

    seed: Annotated[Integer, Field(ge=0)]
    # More would crowd the figures, and take the HTML report past 5 MB.
    models: Annotated[list[ModelSpec], Field(max_length=32)]
    table1: Grid
    studies: dict[str, SerializeAsAny[StudySettings]] = Field(default_factory=dict)
    keep_samples: bool = True
    limits: SizeLimits = SizeLimits()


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
    blocks = {} if content.get("studies") is None else content["studies"]
    if isinstance(blocks, Mapping):
        blocks = {name: _parse_study(str(name), block) for name, block in blocks.items()}
        # In one order, since plain `snakemake` puts the user's keys before the defaults.
        blocks = {name: blocks[name] for name in studies() if blocks.get(name) is not None}
    config = validate(Config, {**content, "studies": blocks}, "config")
    names = [model.name for model in config.models]
    for index, name in enumerate(names):
        if name in names[:index]:
            raise InputError(f"config: models[{index}].name = {name!r}: is used twice")
    return config


def _parse_study(name: str, block: object) -> StudySettings | None:
    if name not in studies():
        raise InputError(f"config: studies.{name} = {block!r:.100}: unknown study")
    # Snakemake's --config hands over null and false as text.
    if str(block).lower() in {"none", "null", "false"}:
        return None
    return validate(studies()[name], block, "config", f"studies.{name}")


def check_models(models: Iterable[ModelSpec]) -> None:
    """Raise an ``InputError`` that names the key of the first model that cannot be studied."""
    for index, model in enumerate(models):
        where = f"config: models[{index}]"
        g, h, prior = (_parse(where, key, getattr(model, key)) for key in ("g", "h", "prior"))
        low, high = prior.support()
        if not hasattr(prior, "pdf") or low < 0 or high > 1:
            raise InputError(f"{where}.prior = {model.prior!r}: should be a density within [0, 1]")
        try:
            Mixture(g, h).limits(model.theta)
        except ValueError as error:
            raise InputError(f"{where}.g = {model.g!r}, h = {model.h!r}: {error}") from None


def _parse(where: str, key: str, text: str) -> Any:
    try:
        return parse_distribution(text)
    except ValueError as error:
        problem = str(error).removeprefix(f"{text!r}: ")
        raise InputError(f"{where}.{key} = {text!r}: {problem}") from None

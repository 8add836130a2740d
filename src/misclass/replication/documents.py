"""Reading YAML, with errors that name the key and the value."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

Schema = TypeVar("Schema", bound=BaseModel)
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


def validate(schema: type[Schema], content: object, where: str, prefix: str = "") -> Schema:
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

"""The steps that every study shares. Each calls the study's function of the same name."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from misclass.replication.artifacts import read_evidence, write_evidence
from misclass.replication.model import Model, ModelSpec
from misclass.replication.steps.arrays import Chunks, write_arrays

# The study's name, its settings, and its model or None.
Subject = Mapping[str, Any]


def simulate(subject: Subject, seed: int, key: list[int], output: str) -> None:
    """Draw one chunk from the stream that the seed has for this study, model and chunk."""
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
    write_arrays(Path(output), _call("simulate", subject, rng, subject["settings"]["replicates"]))


def classify(subject: Subject, samples: str, output: str) -> None:
    """Turn one chunk of samples into outcomes."""
    write_arrays(Path(output), _call("classify", subject, dict(Chunks([samples]))))


def variance(study: str, model: Mapping[str, Any], output: str) -> None:
    """Compute a model's limits."""
    compute = import_module(f"misclass.replication.{study}.variance").variance
    write_evidence(Path(output), compute(Model(ModelSpec(**model))))


def summarise(subject: Subject, outcomes: list[str], limits: str | None, output: str) -> None:
    """Turn all the chunks' outcomes into evidence."""
    known = [read_evidence(limits)] if limits else []
    write_evidence(Path(output), _call("summarise", subject, Chunks(outcomes), *known))


def _call(step: str, subject: Subject, *arguments: object) -> Any:
    package = f"misclass.replication.{subject['study']}"
    settings = import_module(f"{package}.settings").Settings(**subject["settings"])
    model = [Model(ModelSpec(**subject["model"]))] if subject["model"] else []
    return getattr(import_module(f"{package}.{step}"), step)(settings, *model, *arguments)

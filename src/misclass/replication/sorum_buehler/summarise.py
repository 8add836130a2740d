"""The study's evidence: the simulations' tallies, and the checks that need no random numbers."""

from dataclasses import asdict, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from misclass.error import normality
from misclass.error.bounds import chapman_robbins_bound
from misclass.error.planning import unknown_variance
from misclass.error.variances import error_variances
from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.sorum_buehler import (
    comparison,
    inequalities,
    linear_statistic,
    normal_example,
    populations,
    rao_blackwell,
)
from misclass.replication.sorum_buehler.normal_example import DISTANCES, SIZES
from misclass.replication.sorum_buehler.settings import Settings
from misclass.replication.study import Arrays


def summarise(settings: Settings, outcomes: Arrays) -> Evidence:
    """Every measurement of the ledger, and what the figures and text need besides."""
    tallies = {name: outcomes[name].sum(axis=0) for name in outcomes}
    laws = populations.populations()
    compared = comparison.measure(laws, settings.sizes, tallies)
    measurements = {
        **normal_example.measure(tallies),
        **linear_statistic.measure(tallies),
        **inequalities.measure(),
        **rao_blackwell.measure(),
        **compared,
        **_planned(settings, compared),
    }
    data = {
        "design": _design(),
        "cells": {f"m{m}.c{c}": _variances(m, c) for m, c in product(SIZES, DISTANCES)},
        "curves": _variances(min(SIZES), np.linspace(0, max(DISTANCES), 41)),
        "sizes": sorted(set(settings.sizes)),
        "populations": [
            {"key": law.key, "label": law.label, "rate": law.rate, "birds": law.birds}
            for law in laws
        ],
        "constant": int(tallies["constant"][..., 1].sum()),
    }
    return Evidence(measurements, data)


def _planned(settings: Settings, compared: dict[str, Measurement]) -> dict[str, Measurement]:
    """The mean squared errors for normal margins, with what the planning function predicts."""
    c, found = -special.ndtri(populations.RATE), {}
    for m in settings.sizes:
        name, ratio = f"normal.m{m}.umvu.mse", unknown_variance(c, m) / error_variances(c, m).count
        found[name] = replace(compared[name], printed=float(ratio))
    return found


def _variances(m: int, c: ArrayLike) -> dict[str, Any]:
    values = asdict(error_variances(c, m))
    return {"m": m, "c": c, **values, "chapman_robbins": chapman_robbins_bound(c, m)}


def _design() -> dict[str, Any]:
    """The fixed parts of the design, for the text to quote."""
    return {
        "p": len(normal_example.COVARIANCE),
        "covariance": normal_example.COVARIANCE,
        "training": [len(normal_example.FIRST), len(normal_example.SECOND)],
        "dimensions": list(inequalities.DIMENSIONS),
        "mu": linear_statistic.MU,
        "given": linear_statistic.GIVEN,
        "window": linear_statistic.WINDOW,
        "vectors": len(linear_statistic.coefficient_vectors()),
        "thetas": [str(theta) for theta in rao_blackwell.THETAS],
        "rate": populations.RATE,
        "gamma_shape": populations.GAMMA_SHAPE,
        "t_freedom": populations.T_FREEDOM,
        "year": str(populations.TRAINING_YEAR),
        "level": comparison.LEVEL,
        "fewest": normality.FEWEST,
        "normality_level": normality.NORMALITY_LEVEL,
    }

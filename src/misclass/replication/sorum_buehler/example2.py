"""Example 2: rule (16), its error rate, and the estimators and the bound of (17) to (26)."""

import math
from collections import defaultdict
from dataclasses import asdict, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
lazy from matplotlib.figure import Figure

from misclass.checks import Floats
from misclass.error.bounds import chapman_robbins_bound
from misclass.error.estimators import umvu_known
from misclass.error.linear import LinearRule, linear_rule
from misclass.error.variances import error_variances
from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.ledger import Ledger
from misclass.replication.montecarlo import (
    Tallies,
    exact,
    in_blocks,
    stack,
    tallied_mean,
    tallied_share,
    tally,
    totals,
)
from misclass.replication.report import style
from misclass.replication.sorum_buehler import ErrorSettings
from misclass.replication.sorum_buehler.rao_blackwell import THETAS, given, sample_space
from misclass.replication.study import Arrays

# Each is measured in every row of Table 1, and under its own name in the row that decides it.
_SIMULATED = ("mean_count", "mean_umvu", "var_count", "var_umvu", "gain", "information")
MEASUREMENTS = (
    *_SIMULATED,
    *(f"m#.c#.{name}" for name in _SIMULATED),
    *("estimable.untested", "estimable.tested", "eq18.above", "eq18.below", "dimensions"),
    *("eq25.undefined", "eq25.single", "eq26", "improvement"),
    *("law.variance", "law.covariance", "eq18.swapped"),
    *("mean_count.estimated", "mean_plugin", "var_count.umvu", "var_umvu.bound"),
    *("gain.independent", "information.estimated"),
)

# The rows of Table 1.
SIZES = (5, 10, 20)
DISTANCES = (0.0, 0.5, 1.0, 1.5, 2.0)
# The paper conditions on the training samples, so they are the same in every replicate.
COVARIANCE = np.array([[2.0, 0.9, -0.5], [0.9, 1.0, 0.3], [-0.5, 0.3, 1.5]])
FIRST = np.array([[2.1, 0.4, 1.3], [0.7, -0.6, 0.2], [3.2, 1.7, -0.4], [1.6, 0.9, 1.9]])
SECOND = np.array([[-0.8, 0.3, 0.9], [1.1, 1.2, -1.4], [0.2, -0.7, -0.1]])
# x̄₁ and x̄₂ in both orders, for the two branches of (18), and μ₂.
_UNIVARIATE = {"above": (1.8, 0.2, 0.3), "below": (-1.4, 0.2, 0.3)}
NUMBERS = max(SIZES) * len(COVARIANCE)
# Where the bound (23) is checked.
DIMENSIONS = (1, 2, 3, 5, 10)


def printed_distance(true_mean: Floats) -> float:
    """C of equation (17a), as printed."""
    one, two = FIRST.mean(axis=0), SECOND.mean(axis=0)
    direction = np.linalg.solve(COVARIANCE, one - two)
    d = np.sqrt(direction @ (one - two))
    return float(d / 2 + direction @ (two - true_mean) / d)


def printed_univariate_error(one: float, two: float, true_mean: float) -> float:
    """P₂ of equations (18) and (19), as printed."""
    below = float(special.ndtr(one / 2 + two / 2 - true_mean))
    return 1 - below if one > two else below


def printed_variance(c: Floats, m: Floats) -> Floats:
    """(26) as printed, with F(c, c; ρ) from Owen's T function."""

    def joint(rho: Floats) -> Floats:
        return np.asarray(special.ndtr(c) - 2 * special.owens_t(c, np.sqrt((1 - rho) / (1 + rho))))

    return joint(1 / m) - joint(0 * m)


def simulate(settings: ErrorSettings, rng: np.random.Generator) -> Tallies:
    """One chunk's tallies, from a stream of the section's own."""
    return in_blocks(partial(draw, rng.spawn(1)[0]), settings.replicates, NUMBERS)


def _true_mean(c: float) -> Floats:
    """A μ₂ for which (17a) gives `c`. It lies on the first axis, and (17a) is linear along it."""
    axis = np.eye(len(COVARIANCE))[0]
    start = printed_distance(0 * axis)
    return np.asarray(axis * (c - start) / (printed_distance(axis) - start))


def draw(rng: np.random.Generator, replicates: int) -> Tallies:
    """Test the rule on p-variate samples. All rows of the table share the random numbers."""
    rule = linear_rule(FIRST, SECOND, COVARIANCE)
    noise = rng.standard_normal((max(SIZES) * replicates, len(COVARIANCE)))
    # Coordinates in rows, so that the passes over the observations run along memory.
    centred = np.linalg.cholesky(COVARIANCE) @ noise.T
    tallies = dict(stack([_column(rule, centred.T + _true_mean(c), c) for c in DISTANCES]))
    tallies |= _first_given_mean(centred.reshape(len(COVARIANCE), max(SIZES), -1)[:, : min(SIZES)])
    for order, (one, two, mu) in _UNIVARIATE.items():
        univariate = linear_rule([one], [two], 1.0)
        tallies[order] = tally(univariate.classify(rng.normal(mu, 1.0, replicates)))
    return tallies


def _first_given_mean(samples: Floats) -> Tallies:
    """Moments of t₁ − t̄ and t̄ − μ₂ in the metric of Σ, from errors by coordinate and position."""
    average = samples.mean(axis=1)
    residual = samples[:, 0] - average
    dual = np.linalg.solve(COVARIANCE, residual) / len(COVARIANCE)
    return {
        "law.variance": tally((dual * residual).sum(axis=0)),
        "law.covariance": tally((dual * average).sum(axis=0)),
    }


def _column(rule: LinearRule, observations: Floats, c: float) -> Tallies:
    margins = rule.margins(observations).reshape(max(SIZES), -1)
    rate, cells = special.ndtr(-c), []
    for m in SIZES:
        average, count = margins[:m].mean(axis=0), (margins[:m] <= 0).mean(axis=0)
        umvu = umvu_known(average, m)
        values = {
            "mean_count": count,
            "mean_umvu": umvu,
            "mean_plugin": special.ndtr(-average),
            "var_count": (count - rate) ** 2,
            "var_umvu": (umvu - rate) ** 2,
            "gain": (count - umvu) ** 2,
            "information": (m * (average - c)) ** 2,
        }
        cells.append({name: tally(each) for name, each in values.items()})
    return stack(list(cells))


def measure(settings: ErrorSettings, outcomes: Arrays) -> Evidence:
    """The simulated rows of Table 1, and the checks that need no random numbers."""
    c, m = np.array(list(product(DISTANCES, SIZES))).T
    variances = error_variances(c, m)
    found = simulated(totals(outcomes)) | {
        "estimable.untested": exact(estimable_errors(tests=0)),
        "estimable.tested": exact(estimable_errors(tests=1)),
        "dimensions": exact(max(map(_bound_error, DIMENSIONS))),
        "eq25.undefined": exact(sum(not _is_defined(m) for m in range(1, max(SIZES) + 1))),
        "eq25.single": exact(_single_error()),
        "eq26": exact(np.abs(printed_variance(c, m) / variances.umvu - 1).max()),
        "improvement": exact((variances.umvu / variances.count).max()),
    }
    data = {
        "example2": {
            "p": len(COVARIANCE),
            "covariance": COVARIANCE,
            "training": [len(FIRST), len(SECOND)],
            "dimensions": list(DIMENSIONS),
        },
        "cells": {f"m{m}.c{c}": _variances(m, c) for m, c in product(SIZES, DISTANCES)},
        "curves": _variances(min(SIZES), np.linspace(0, max(DISTANCES), 41)),
    }
    return Evidence(found, data)


def simulated(tallies: Tallies) -> dict[str, Measurement]:
    """Each cell's means and variances, and for each quantity the cell that decides its claim."""
    found: dict[str, Measurement] = {}
    cells = defaultdict(list)
    for (i, c), (j, m) in product(enumerate(DISTANCES), enumerate(SIZES)):
        rate, variances = special.ndtr(-c), error_variances(c, m)
        predictions = {
            "mean_count": rate,
            "mean_umvu": rate,
            "var_count": variances.count,
            "var_umvu": variances.umvu,
            "gain": variances.count - variances.umvu,
            "information": m,
            # The rivals. What follows a dot names another prediction for the same tally.
            "mean_plugin": rate,
            "mean_count.estimated": special.ndtr(-printed_distance(SECOND.mean(axis=0))),
            "var_count.umvu": variances.umvu,
            "var_umvu.bound": variances.bound,
            "gain.independent": variances.count + variances.umvu,
            "information.estimated": m - 1,
        }
        for name, printed in predictions.items():
            mean = tallied_mean(tallies[name.partition(".")[0]][i, j])
            cells[name].append(replace(mean, printed=float(printed), n=m))
        found |= {f"m{m}.c{c}.{name}": cells[name][-1] for name in _SIMULATED}
    found |= {name: _deciding(each) for name, each in cells.items()}
    for order, means in _UNIVARIATE.items():
        printed = printed_univariate_error(*means)
        found[f"eq18.{order}"] = replace(tallied_share(tallies[order]), printed=printed)
    found["eq18.swapped"] = replace(found["eq18.below"], printed=1 - printed)
    for name, printed in (("law.variance", 1 - 1 / min(SIZES)), ("law.covariance", 0.0)):
        found[name] = replace(tallied_mean(tallies[name]), printed=printed, n=min(SIZES))
    return found


def _deciding(cells: list[Measurement]) -> Measurement:
    """The cell whose interval reaches farthest from its prediction, in relative terms.

    It lies within a relative margin only if every cell does.
    """

    def reach(cell: Measurement) -> float:
        return max(abs(end / (cell.printed or 1) - 1) for end in (cell.low, cell.high))

    return max(cells, key=reach)


def estimable_errors(tests: int) -> int:
    """For how many values of R a rule's error rate has a conditionally unbiased estimator.

    R counts the successes in three training trials, and the rule predicts their majority.
    """
    trials, count = (1,) * (3 + tests), 0
    for r in range(4):
        law = given(trials, [x for x in sample_space(trials) if sum(x[:3]) == r])
        count += law.is_estimable([1 - theta if r >= 2 else theta for theta in THETAS])
    return count


def _bound_error(p: int) -> float:
    """How far ∇P₂′ Σ ∇P₂, the bound for one p-variate observation, is from f²(C), relatively."""
    index = np.arange(p)
    covariance = 0.6 ** np.abs(index[:, None] - index) * np.outer(index + 1, index + 1)
    rule = linear_rule([np.cos(index) + 1], [np.sin(index)], covariance)
    mean, step = np.sin(index) - 0.3, 1e-5
    ahead, behind = (rule.true_error(mean + sign * step * np.eye(p)) for sign in (1, -1))
    gradient = (ahead - behind) / (2 * step)
    bound = error_variances(special.ndtri(rule.true_error(mean).item()), 1).bound
    return float(abs(gradient @ covariance @ gradient / bound - 1))


def _is_defined(m: int) -> bool:
    """Whether the factor (1 - 1/m)^(-1/2) of (25) exists."""
    try:
        return math.isfinite((1 - 1 / m) ** -0.5)
    except ZeroDivisionError:
        return False


def _single_error() -> float:
    """At m = 1, how far the estimator is from q, and (26) from the variance of q."""
    margins, variances = np.linspace(-2, 2, 9), error_variances(DISTANCES, 1)
    errors = [*(umvu_known(margins, 1) - (margins <= 0)), *(variances.umvu - variances.count)]
    return float(np.abs(errors).max())


def _variances(m: int, c: ArrayLike) -> dict[str, Any]:
    values = asdict(error_variances(c, m))
    return {"m": m, "c": c, **values, "chapman_robbins": chapman_robbins_bound(c, m)}


def figures(evidence: Evidence, ledger: Ledger) -> dict[str, Figure]:
    """Table 1 by simulation, and the two bounds beside the UMVU variance."""
    return {"simulated": _simulated(evidence), "bounds": _bounds(evidence)}


def _simulated(evidence: Evidence) -> Figure:
    figure, axes = style.panels(
        ["Error count", "UMVU estimator"],
        xlabel="Distance $C$",
        ylabel="Simulated / formula",
        sharey=True,
    )
    cells = evidence.data["cells"]
    for panel, name in zip(axes, ("var_count", "var_umvu"), strict=True):
        panel.axhline(1, **style.GUIDE)
        for index, m in enumerate(sorted({cell["m"] for cell in cells.values()})):
            keys = [key for key, cell in cells.items() if cell["m"] == m]
            c = np.array([cells[key]["c"] for key in keys])
            ratios = [_over_printed(evidence.measurements[f"{key}.{name}"]) for key in keys]
            look = {"label": f"$m$ = {m}", "linestyle": "none", **style.series(index)}
            style.bars(panel, c + 0.07 * (index - 1), ratios, of=c, **look)
    style.legend(figure)
    return figure


def _over_printed(value: Measurement) -> Measurement:
    unit = value.printed or np.nan
    return replace(
        value, computed=value.computed / unit, low=value.low / unit, high=value.high / unit
    )


def _bounds(evidence: Evidence) -> Figure:
    figure, (panel,) = style.panels(xlabel="Distance $c$", ylabel="Bound / UMVU variance", height=2)
    curves = evidence.data["curves"]
    panel.axhline(1, **style.GUIDE)
    for name, label, colour, line in (
        ("chapman_robbins", "Chapman–Robbins (5)", style.BLUE, "-"),
        ("bound", "Cramér–Rao (23)", style.ORANGE, "-."),
    ):
        panel.plot(
            curves["c"], np.divide(curves[name], curves["umvu"]), line, color=colour, label=label
        )
    style.legend(figure)
    return figure

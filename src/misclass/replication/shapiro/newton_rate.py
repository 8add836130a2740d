"""Section 6, Proposition 1: each Newton step's error, in as many digits as it takes to see it.

The components are Binomial(3, 3/4) and Binomial(3, 1/4). A sample is then four counts, so a size
of 10^13 costs no more than a size of 10.
"""

import math
from dataclasses import replace
from typing import Any

import mpmath
import numpy as np
lazy from matplotlib.figure import Figure

from misclass.checks import Floats
from misclass.replication import montecarlo
from misclass.replication.evidence import Evidence
from misclass.replication.ledger import Ledger
from misclass.replication.report import style
from misclass.replication.shapiro import TheorySettings
from misclass.replication.study import Arrays

MEASUREMENTS = (
    *("proposition1.printed.step1", "proposition1.corrected.step1"),
    *("proposition1.printed.step2", "proposition1.corrected.step2"),
    *("proposition1.printed.step3", "proposition1.corrected.step3"),
)

THETA = 0.3
G, H = (1, 9, 27, 27), (27, 27, 9, 1)  # in 64ths
SIZES = (10**3, 10**8, 10**13)
STEPS = 3
# The third step's error at the largest size is about 1e-60, and far less in a lucky sample.
DIGITS = 200
# The rate of Boes's estimate, which is where the steps start.
NU = 0.5


def simulate(settings: TheorySettings, rng: np.random.Generator) -> Arrays:
    """Each step's error, in one replicate of every `thinning`."""
    return {"newton": log_errors(rng, math.ceil(settings.replicates / settings.thinning))}


def log_errors(rng: np.random.Generator, samples: int) -> Floats:
    """log10 |estimate - MLE| by sample, size and step. Step 0 is the moment estimate."""
    cells = (THETA * np.array(G) + (1 - THETA) * np.array(H)) / 64
    with mpmath.workdps(DIGITS):
        return np.array(
            [[_errors(rng.multinomial(n, cells).tolist()) for n in SIZES] for _ in range(samples)]
        )


def iterates(counts: list[int]) -> list[Any]:
    """Boes's estimate with Q(x) = x, and Newton's steps from it until the last is the MLE."""
    mean = mpmath.mpf(sum(x * count for x, count in enumerate(counts))) / sum(counts)
    path = [(mean - 0.75) / 1.5]
    # Each step doubles the digits, so after a step this small the error is below the precision.
    while len(path) < STEPS + 2 or abs(path[-1] - path[-2]) > 10.0 ** -(DIGITS // 2):
        scores = [(g - h) / (h + path[-1] * (g - h)) for g, h in zip(G, H, strict=True)]
        slope = mpmath.fdot(counts, scores)
        path.append(path[-1] + slope / mpmath.fdot(counts, [score**2 for score in scores]))
    return path


def _errors(counts: list[int]) -> list[float]:
    *path, mle = iterates(counts)
    errors = [max(float(abs(theta - mle)), 10.0**-DIGITS) for theta in path[: STEPS + 1]]
    return [float(np.log10(error)) for error in errors]


def measure(settings: TheorySettings, outcomes: Arrays) -> Evidence:
    """Each step's log-log slope, beside the printed exponent and the corrected one."""
    errors = outcomes["newton"]
    # The sizes' samples are independent, so each replicate gives an independent slope.
    x = np.log10(SIZES) - np.log10(SIZES).mean()
    slopes = np.einsum("rns,n->sr", errors, x / (x @ x))
    measurements, steps = {}, []
    for i, values in enumerate(slopes):
        slope = replace(montecarlo.mean(values), n=SIZES[-1])
        printed, corrected = -2 * i * NU, -(2**i) * NU
        if i:
            measurements[f"proposition1.printed.step{i}"] = replace(slope, printed=printed)
            measurements[f"proposition1.corrected.step{i}"] = replace(slope, printed=corrected)
        levels = [montecarlo.mean(column) for column in errors[:, :, i].T]
        steps.append({"slope": slope, "printed": printed, "corrected": corrected, "levels": levels})
    design = {"sizes": SIZES, "digits": DIGITS, "theta": THETA}
    return Evidence(measurements, {"proposition1": design | {"steps": steps}})


def figures(evidence: Evidence, ledger: Ledger) -> dict[str, Figure]:
    """Each step's error against the sample size, with both rates."""
    return {"newton": _newton(evidence)}


def _newton(evidence: Evidence) -> Figure:
    data = evidence.data["proposition1"]
    figure, (axes,) = style.panels(
        xlabel=r"$\log_{10} n$", ylabel=r"Mean of $\log_{10}$ error", height=2.2
    )
    powers = np.log10(data["sizes"])
    looks = {"corrected": style.CORRECTED, "printed": style.PRINTED}
    for label, look in zip(("doubling rate", "printed rate"), looks.values(), strict=True):
        axes.plot([], [], label=label, **look)
    axes.plot([], [], label="simulated", **style.SIMULATED)
    for index, step in enumerate(data["steps"]):
        first, last = step["levels"][0].computed, step["levels"][-1].computed
        run = powers - powers[0]
        name = f"step {index}" if index else "start"
        for rate in looks if index else ["corrected"]:
            axes.plot(powers, first + step[rate] * run, label=f"_{name}, {rate}", **looks[rate])
        style.bars(axes, powers, step["levels"], label=f"_{name}, simulated", **style.SIMULATED)
        axes.text(powers[-1] + 0.25, last, name, verticalalignment="center")
    axes.set_xlim(right=powers[-1] + 1.6)
    style.legend(figure)
    return figure

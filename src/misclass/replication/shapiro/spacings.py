"""Section 5: the smallest gap near the cut (Lemma 5), and its use in the proof of Theorem 4."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations, product

import numpy as np
from scipy import special
lazy from matplotlib.figure import Figure

from misclass.checks import Floats
from misclass.replication import montecarlo
from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.ledger import Ledger
from misclass.replication.report import style
from misclass.replication.shapiro import TheorySettings
from misclass.replication.study import Arrays

MEASUREMENTS = (
    *("lemma5.exponential", "lemma5.normal", "lemma5.uniform", "lemma5.proof"),
    *("lemma5.limit.exponential", "lemma5.limit.normal", "lemma5.limit.uniform"),
    *("lemma5.one_sided", "lemma5.small", "events.within_one", "events.identical"),
)

T0, NU, M = 0.3, 0.4, 4.0
# The lemma needs δ > 1 - ν. The first fails that, the second is in the range that Theorem 4
# uses, and with the third the limit is in sight at a size that can be simulated.
TOO_SMALL, SLOW, FAST = DELTAS = (0.5, 0.8, 1.5)
# Each law's quantile function, and its density at the quantile 1 - t_0.
LAWS: dict[str, tuple[Callable[[Floats], Floats], float]] = {
    "exponential": (lambda u: -np.log1p(-u), T0),
    "normal": (special.ndtri, math.exp(-(special.ndtri(T0) ** 2) / 2) / math.sqrt(2 * math.pi)),
    "uniform": (lambda u: u, 1.0),
}


def formula(n: float, delta: float, density: float = 1.0) -> float:
    """exp(-2M·f·n^(1-δ-ν)). The proof prints it for its standard exponentials, where f is 1."""
    return math.exp(-2 * M * density * n ** (1 - delta - NU))


def simulate(settings: TheorySettings, rng: np.random.Generator) -> Arrays:
    """The smallest gaps under each law, by replicate and size."""
    gaps = [smallest_gaps(rng, settings.replicates, n) for n in settings.sizes]
    return {f"gap.{name}": np.column_stack([gap[name] for gap in gaps]) for name in gaps[0]}


def smallest_gaps(rng: np.random.Generator, replicates: int, n: int) -> dict[str, Floats]:
    """n·inf |W_(n-[nt]) - W_(n-[nt]±1)| over |t - t_0| ≤ n^-ν, for each law.

    "proof" is the infimum of the proof's standard exponentials: the gaps below W_(n-[nt]) in an
    exponential sample, each multiplied by [nt] + 1.
    """
    steps = np.arange(math.floor(n * (T0 + n**-NU)), math.floor(n * (T0 - n**-NU)) - 1, -1)
    first, last = n - steps[0] - 1, n - steps[-1] - 1
    rows = max(2**17 // n, 1)
    parts: dict[str, list[Floats]] = {name: [] for name in [*LAWS, "proof"]}
    for start in range(0, replicates, rows):
        uniform = np.sort(rng.random((min(rows, replicates - start), n)))[:, first - 1 : last + 2]
        gaps = {name: np.diff(quantile(uniform)) for name, (quantile, _) in LAWS.items()}
        for name, gap in gaps.items():
            parts[name].append(n * gap.min(axis=1))
        parts["proof"].append((gaps["exponential"][:, :-1] * (steps + 1)).min(axis=1))
    return {name: np.concatenate(part) for name, part in parts.items()}


def measure(settings: TheorySettings, outcomes: Arrays) -> Evidence:
    """How often no gap is too small, at the largest size, beside the formula."""
    sizes = settings.sizes

    def chances(name: str, delta: float) -> list[Measurement]:
        density = LAWS[name][1] if name in LAWS else 1.0
        return [
            replace(
                montecarlo.proportion(int(np.sum(n**delta * gap >= M)), gap.size),
                printed=formula(n, delta, density),
                n=n,
            )
            for n, gap in zip(sizes, outcomes[f"gap.{name}"].T, strict=True)
        ]

    last = int(np.argmax(sizes))
    measurements = {f"lemma5.{name}": chances(name, SLOW)[last] for name in [*LAWS, "proof"]}
    measurements |= {f"lemma5.limit.{name}": chances(name, FAST)[last] for name in LAWS}
    one_sided = formula(sizes[last], SLOW, 1 / 2)
    measurements["lemma5.one_sided"] = replace(measurements["lemma5.proof"], printed=one_sided)
    measurements["lemma5.small"] = chances("normal", TOO_SMALL)[last]
    apart = cut_distances()
    measurements["events.within_one"] = montecarlo.exact(np.sum(apart > 1).item())
    measurements["events.identical"] = montecarlo.exact(np.sum(apart > 0).item())
    curves = [{"delta": delta, "chances": chances("normal", delta)} for delta in DELTAS]
    design = {"t0": T0, "nu": NU, "m": M, "delta": SLOW}
    return Evidence(measurements, {"lemma5": design | {"sizes": sizes, "curves": curves}})


def cut_distances(slack: int = 1) -> Floats:
    """How many labels lie between the cuts, for each pair of curves that is in B_n and C_n.

    The curves have four points, on levels from 0 to 10. The exact one falls and the other need not.
    `slack` multiplies the steps with which their distance is compared.
    """
    exact = np.array(list(combinations(range(10, -1, -1), 4)), np.int8).T[:, :, None]
    other = np.array(list(product(range(11), repeat=4)), np.int8).T[:, None, :]
    steps = [np.abs(np.diff(curve, axis=0)).min(axis=0) for curve in (exact, other)]
    close = np.abs(exact - other).max(axis=0) < slack * np.minimum(*steps)
    cuts = [np.cumprod(curve > 5, axis=0).sum(axis=0).astype(np.int8) for curve in (exact, other)]
    return np.asarray(np.abs(cuts[0] - cuts[1])[close])


def figures(evidence: Evidence, ledger: Ledger) -> dict[str, Figure]:
    """The lemma's chance against the sample size."""
    return {"spacings": _spacings(evidence)}


def _spacings(evidence: Evidence) -> Figure:
    data = evidence.data["lemma5"]
    figure, (axes,) = style.panels(
        xlabel=r"$\log_{10} n$", ylabel="Chance of no small gap", height=2.0
    )
    powers, density = np.linspace(1.5, 10, 60), LAWS["normal"][1]
    for index, curve in enumerate(data["curves"]):
        look, delta = style.series(index), curve["delta"]
        expected = [formula(10**power, delta, density) for power in powers]
        axes.plot(
            powers, expected, color=look["color"], linewidth=0.9, label=f"_δ = {delta}, formula"
        )
        sizes = np.log10(data["sizes"])
        style.bars(axes, sizes, curve["chances"], label=f"δ = {delta}", linestyle="none", **look)
    style.legend(figure)
    return figure

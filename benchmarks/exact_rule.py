"""The exact rule beside the plug-in rules that people use instead, from log ratios to labels."""

from collections.abc import Callable
from functools import partial

import numpy as np
from measure import duration, header, megabytes, peak_bytes, race, row, scores
from quapy.method.aggregative import EMQ
from scipy import optimize, special, stats

import misclass

WEAK, MODERATE, STRONG = 0.5, 1.5, 3.0


def by_hand(log_ratio: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The baseline: `brentq` on the score, then the plug-in probabilities."""
    excess = np.expm1(log_ratio)

    def score(theta: float) -> float:
        return (excess / (1 + theta * excess)).sum()

    try:
        theta = optimize.brentq(score, 1e-12, 1 - 1e-12)
    except ValueError:
        theta = 1e-12 if excess.sum() <= 0 else 1 - 1e-12
    scaled = theta * excess
    probability = (scaled + theta) / (scaled + 1)
    return probability, probability > 0.5


def by_em(log_ratio: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """QuaPy's EM, with its default tolerance."""
    given = special.expit(log_ratio)
    _, probability = EMQ.EM(np.array([0.5, 0.5]), np.column_stack([1 - given, given]))
    return probability[:, 1], probability[:, 1] > 0.5


def in_a_loop(rule: Callable[[np.ndarray], object], log_ratio: np.ndarray) -> list[object]:
    """A peer's results for many batches."""
    return [rule(batch) for batch in log_ratio]


def against_peers() -> None:
    """Each peer's time over the exact rule's, when the two take turns."""
    columns = "`brentq` plug-in / exact rule", "QuaPy EM / exact rule"
    header("Against the peers", "Work", "Separation", *columns)
    for shape in (100, 10**4, 10**5, 10**6, 10**7, (10**4, 1000), (10**5, 20)):
        for shift in (WEAK, MODERATE, STRONG):
            data = scores(shape, shift, 0.3)
            if data.ndim == 1:
                name, peers = f"n = {data.size:,}", [partial(by_hand, data), partial(by_em, data)]
            else:
                name = f"{len(data):,} batches of {data.shape[1]:,}"
                peers = [partial(in_a_loop, by_hand, data)]
            races = [race(partial(misclass.classify, data), peer) for peer in peers]
            cells = [f"{duration(b)} / {duration(a)} = **{b / a:.1f}**" for a, b in races]
            cells += ["not run"] * (2 - len(cells))
            row([name, f"{shift:g}", *cells])


def on_the_boundary(n: int, shift: float) -> np.ndarray:
    """The first sample from h alone whose MLE is 0."""
    samples = (scores(n, shift, 0, seed) for seed in range(100))
    return next(sample for sample in samples if misclass.theta_mle(sample) == 0)


def hard_cases() -> None:
    """Each case's time as a multiple of the easy one's: θ = 0.3 and a uniform prior."""
    columns = "Easy case", "MLE at 0", "θ = 10⁻⁵", "Jeffreys", "Jeffreys, MLE at 0"
    header("Hard cases", "n", "Separation", *columns)
    jeffreys = stats.beta(0.5, 0.5)
    for n in (10**6, 10**7):
        for shift in (WEAK, STRONG):
            easy, edge = scores(n, shift, 0.3), on_the_boundary(n, shift)
            cases = [
                (easy,),
                (edge,),
                (scores(n, shift, 1e-5),),
                (easy, jeffreys),
                (edge, jeffreys),
            ]
            base, *others = race(*(partial(misclass.classify, *case) for case in cases))
            row([f"{n:,}", f"{shift:g}", duration(base), *(f"{t / base:.2f}×" for t in others)])


def scaling() -> None:
    """Time for each observation, and memory beyond the input and the output."""
    header("Scaling", "n", "Time", "Per observation", "Input", "Memory beyond input and output")
    for n in (10**6, 10**7, 10**8):
        work = partial(misclass.classify, scores(n, STRONG, 0.3))
        (time,), extra = race(work), peak_bytes(work) - 9 * n
        row(
            [
                f"{n:,}",
                duration(time),
                f"{time / n * 1e9:.1f} ns",
                megabytes(8 * n),
                f"{extra / 1000:,.0f} kB",
            ]
        )


def main() -> None:
    """Print the three tables."""
    against_peers()
    hard_cases()
    scaling()

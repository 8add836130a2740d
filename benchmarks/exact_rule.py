"""The exact rule beside the plug-in rules that people use instead, from log ratios to labels."""

from collections.abc import Callable
from functools import partial

import numpy as np
from measure import Work, duration, header, megabytes, peak_bytes, race, row, scores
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


def skewed(shape: tuple[int, int], scale: float) -> np.ndarray:
    """Log ratios of samples from two exponentials, 0.3 of them of this scale and the rest of 1."""
    rng = np.random.default_rng(0)
    x = rng.exponential(np.where(rng.random(shape) < 0.3, scale, 1))
    return x * (1 - 1 / scale) - np.log(scale)


def ratio(ours: Work, theirs: Work) -> str:
    """A peer's time over the exact rule's, when the two take turns."""
    a, b = race(ours, theirs, seconds=0.4)
    return f"**{b / a:.1f}** ({duration(a)})"


def against_peers() -> None:
    """Each peer's time over the exact rule's, which follows in brackets."""
    shifts = WEAK, MODERATE, STRONG
    header("Against the peers", "Work", "Peer", *(f"Separation {shift:g}" for shift in shifts))
    for n in (100, 1000, 10**4, 10**5, 10**6, 10**7):
        samples = [scores(n, shift, 0.3) for shift in shifts]
        for name, peer in {"`brentq`": by_hand, "QuaPy": by_em}.items():
            if n < 10**7 or peer is by_hand:
                cells = [ratio(partial(misclass.classify, z), partial(peer, z)) for z in samples]
                row([f"n = {n:,}", name, *cells])
    many = {
        "50,000 batches of 20": [scores((50_000, 20), shift, 0.3) for shift in shifts],
        "3,000 batches of 1,100": [scores((3000, 1100), shift, 0.3) for shift in shifts],
        "The same, exponentials": [skewed((3000, 1100), scale) for scale in (1.5, 4, 20)],
    }
    for name, samples in many.items():
        loop = partial(in_a_loop, by_hand)
        cells = [ratio(partial(misclass.classify, z), partial(loop, z)) for z in samples]
        row([name, "`brentq`", *cells])


def summaries() -> None:
    """θ's interval and the cut, as a multiple of the classification that they follow."""

    def with_them(classify: Callable[[], misclass.BayesClassification]) -> object:
        fit = classify()
        return fit.theta_interval(), fit.cut

    header("Intervals and cuts", "Work", "Classification", "Intervals and cuts", "Ratio")
    cases = {
        "5,000 batches of 20": ((5000, 20), {}),
        "The same, costs of 1 to 9": ((5000, 20), {"costs": (1, 9)}),
        "The same, Jeffreys' prior": ((5000, 20), {"prior": stats.beta(0.5, 0.5)}),
        "The same, a Beta(0.05, 1) prior": ((5000, 20), {"prior": stats.beta(0.05, 1)}),
        "50,000 batches of 20": ((50_000, 20), {}),
        "500 batches of 2,000": ((500, 2000), {}),
    }
    for name, (shape, options) in cases.items():
        classify = partial(misclass.classify, scores(shape, MODERATE, 0.3), **options)
        a, b = race(classify, partial(with_them, classify))
        row([name, duration(a), duration(b - a), f"{(b - a) / a:.1f}"])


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
    """Print the tables."""
    against_peers()
    summaries()
    hard_cases()
    scaling()

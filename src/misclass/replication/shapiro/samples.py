"""The samples that sections 3 to 7 share: drawing them, classifying them, and reading outcomes.

Besides ``measure`` and ``figures``, a section of this study may define

``predict(model, limits)``
    What theory gives for a model, by quadrature.
``exact_outcomes(block)``, ``approximate_outcomes(block)``
    Named arrays with a row for each sample of a `Block`, from the Bayes rule and from the
    approximations to it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from misclass.checks import Floats
from misclass.mixture.approximate import Curve
from misclass.mixture.estimators import score_offsets, theta_mle
from misclass.mixture.exact import classify
from misclass.mixture.result import Classification, label
from misclass.replication import montecarlo
from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.shapiro import KnownSettings
from misclass.replication.study import Arrays, Model, defined, gather

MEASUREMENTS = ()

# Observations classified in one call: few enough that each rule's arrays take a few megabytes.
BLOCK = 1 << 19
FORMS = ("printed", "corrected")
# Outcomes of the Bayes rule from which an approximation is yet to be subtracted.
_FULL_PRECISION = ".posterior."
_A3 = "A3 fails: the prior density is not positive on both sides of the true θ."

# What `predictions` gives.
Predicted = dict[str, Any]
ByModel = Mapping[str, Evidence]


def simulate(settings: KnownSettings, model: Model, rng: np.random.Generator) -> Arrays:
    """For each sample size, an array with one sample from θG + (1 - θ)H in each row."""
    counts = dict.fromkeys(settings.sizes, settings.thinned(settings.replicates))
    # Only Theorem 3's variances need the full count, and they need a density at the cut.
    if model.mixture.limits(model.theta).ratio_density:
        counts[settings.n] = settings.replicates
    return {
        str(n): _narrowed(model.mixture.sample(model.theta, (rows, n), rng=rng))
        for n, rows in counts.items()
    }


def _narrowed(x: Floats) -> Any:
    """Small whole numbers in a quarter of the space: samples are most of the run's disk use."""
    if x[0, 0] % 1 or np.abs(x).max() > np.iinfo(np.int16).max:
        return x
    whole = x.astype(np.int16)
    return whole if np.array_equal(whole, x) else x


def predictions(model: Model) -> Predicted:
    """The model's limits, and in `meets` the ledger's names for the conditions that it meets.

    "positive_prior" is A3, "continuous" adds A6, and "regular" adds A7 and 0 < t0 < 1.
    """
    limits = model.mixture.limits(model.theta)
    found = asdict(limits) | {"regular": bool(limits.ratio_density) and limits.variance is not None}
    # On the log scale, so that a steep prior does not underflow.
    reach = 1e-9 * min(model.theta, 1 - model.theta)
    positive = np.isfinite(model.prior.logpdf(model.theta + reach * np.arange(-1, 2))).all()
    if not positive:
        found |= {"regular": False, "failed": [_A3, *limits.failed]}
    gapless = not model.mixture.discrete and not any("A6" in each for each in limits.failed)
    conditions = {
        "any": True,
        "positive_prior": positive,
        "continuous": positive and gapless,
        "regular": found["regular"],
        "atom": positive and limits.atom > 0,
    }
    found["meets"] = [name for name, met in conditions.items() if met]
    return found | gather("shapiro", "predict", model, found)


@dataclass
class Block:
    """Samples of one size, in rows, with the rules that several sections apply to them.

    Attributes
    ----------
    limit
        t0.
    detailed
        Whether these samples get the costlier comparisons of whole curves. The first ones of each
        size do, as many as the larger sizes have.
    found
        Their outcomes so far: the Bayes rule's, and those of the earlier sections.
    """

    model: Model
    x: Floats
    limit: float
    detailed: bool
    found: dict[str, Any]

    @property
    def n(self) -> int:
        return int(self.x.shape[1])

    @cached_property
    def log_ratio(self) -> Floats:
        """In increasing order, which makes the order statistic W_i a column of every result."""
        ordered: Floats = np.sort(self.model.mixture.log_ratio(self.x), axis=1)
        return ordered

    @cached_property
    def exact(self) -> Any:
        """The Bayes rule."""
        return classify(self.log_ratio, self.model.prior)

    @cached_property
    def offsets(self) -> Floats:
        """What the scores at every θ share."""
        return score_offsets(self.log_ratio)

    @cached_property
    def mle(self) -> Floats:
        return np.asarray(theta_mle(self.log_ratio))

    def plugin_count(self, theta: ArrayLike) -> Any:
        """How many of each sample the plug-in rule gives to g. Ψ rises in w, so we can bisect."""
        rows = np.arange(len(self.x))
        curve = Curve.plain(np.broadcast_to(theta, rows.shape))
        found = np.zeros(rows.shape, dtype=np.int32)
        for power in reversed(range(self.n.bit_length())):
            trial = np.minimum(found + 2**power, self.n)
            to_g = label(curve.at(self.log_ratio[rows, -trial, None]), 0.5)
            found = np.where(to_g[:, 0], trial, found)
        return found

    @cached_property
    def leading(self) -> Curve:
        """γ0, which is Ψ at the MLE."""
        return Curve.plain(self.mle)

    @cached_property
    def between(self) -> Floats:
        """The paper's α ≤ t ≤ β: from halfway between 0 and t0, to halfway between t0 and 1."""
        return np.linspace(self.limit / 2, (1 + self.limit) / 2, 21)


def classify_exact(settings: KnownSettings, model: Model, samples: Arrays) -> Arrays:
    """Each sample's outcomes under the Bayes rule, by the keys "SIZE.NAME"."""
    return _classify(settings, model, samples, {}, "exact_outcomes")


def classify_approximate(
    settings: KnownSettings, model: Model, samples: Arrays, exact: Arrays
) -> Arrays:
    """Each sample's outcomes under the approximations, given those of `classify_exact`."""
    found = dict(_classify(settings, model, samples, dict(exact), "approximate_outcomes"))
    # t0 at each estimate. A call costs far more than a value does, so this is not done by blocks.
    for n, name in product(settings.sizes, ("mle", "indicator")):
        values, places = np.unique(np.clip(found[f"{n}.theta.{name}"], 0, 1), return_inverse=True)
        found[f"{n}.limit_at.{name}"] = model.mixture.proportion(values).astype(np.float32)[places]
    return found


def _classify(
    settings: KnownSettings, model: Model, samples: Arrays, known: Arrays, step: str
) -> Arrays:
    limit = float(model.mixture.proportion(model.theta))
    pieces: dict[str, list[Any]] = {}
    for n in settings.sizes:
        x, size = samples[str(n)], f"{n}."
        for rows, detailed in _blocks(x.shape, settings.thinned(settings.replicates)):
            found = {k.removeprefix(size): v[rows] for k, v in known.items() if k.startswith(size)}
            block = Block(model, x[rows], limit, detailed, found)
            for outcomes_of in defined("shapiro", step):
                # An undefined expansion is NaN or infinite here, and counts as a failure later.
                with np.errstate(all="ignore"):
                    outcomes = outcomes_of(block)
                found |= outcomes
                for name, values in outcomes.items():
                    pieces.setdefault(size + name, []).append(values)
    return {key: _compact(key, np.concatenate(values)) for key, values in pieces.items()}


def _blocks(shape: tuple[int, int], detailed: int) -> Iterator[tuple[slice, bool]]:
    """Blocks of rows, and whether they are among the first `detailed`."""
    height = max(1, BLOCK // shape[1])
    for first, end, flag in ((0, detailed, True), (detailed, shape[0], False)):
        for start in range(first, end, height):
            yield slice(start, min(start + height, end)), flag


def _compact(key: str, values: Any) -> Any:
    """Single precision is ample for an outcome, once its differences have been taken."""
    if values.dtype != np.float64 or _FULL_PRECISION in key:
        return values
    with np.errstate(over="ignore"):
        return values.astype(np.float32)


def exact_outcomes(block: Block) -> Arrays:
    """n·t_n."""
    return {"count.exact": count(block.exact), "detailed": np.full(len(block.x), block.detailed)}


def approximate_outcomes(block: Block) -> Arrays:
    """The MLE, which is undefined where the likelihood is greatest at 0 or 1."""
    return {"theta.mle": block.mle, "undefined.mle": on_boundary(block.mle)}


def on_boundary(theta: Floats) -> Any:
    """Whether each estimate is outside (0, 1), where the paper's limits do not hold."""
    return (theta <= 0) | (theta >= 1)


def count(fit: Classification) -> Any:
    """How many observations of each sample a rule gives to g."""
    return fit.labels.sum(axis=1, dtype=np.int32)


def at_share(ordered: Floats, t: ArrayLike) -> Floats:
    """The columns of rank n - [nt], which the paper uses for a share t; rank 0 is taken as 1."""
    n = ordered.shape[1]
    columns = n - 1 - np.floor(n * np.asarray(t)).astype(int)
    return np.asarray(ordered.take(columns, axis=1, mode="clip"))


def greatest_gap(one: Floats, other: Floats) -> Floats:
    """The greatest distance between two curves, for each sample."""
    return np.asarray(np.abs(one - other).max(axis=1))


@dataclass(frozen=True)
class Samples:
    """The outcomes of the samples of size `n`."""

    n: int
    outcomes: Arrays
    _loaded: dict[str, Floats] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Floats:
        if name not in self._loaded:
            self._loaded[name] = np.asarray(self.outcomes[f"{self.n}.{name}"], dtype=float)
        return self._loaded[name]

    def share(self, rule: str) -> Floats:
        """The share of each sample that `rule` gives to g."""
        return self[f"count.{rule}"] / self.n

    def detailed(self, name: str) -> Floats:
        """An outcome that every sample has, for those samples whose curves were compared too."""
        return self[name][self["detailed"] > 0]

    def stamp(
        self, measurement: Measurement, printed: float | None = None, undefined: Any = 0
    ) -> Measurement:
        """Add the sample size, the prediction, and the count of true values in `undefined`."""
        return replace(measurement, n=self.n, printed=printed, undefined=int(np.sum(undefined)))

    def frequency(self, event: Any, undefined: Any = False) -> Measurement:
        """How often `event` happens. A sample with no defined outcome counts against it."""
        count = np.count_nonzero(np.logical_and(event, np.logical_not(undefined)))
        return self.stamp(montecarlo.proportion(int(count), len(event)), undefined=undefined)

    def typical(self, values: Floats, undefined: Any = False) -> Measurement:
        """The median of an error. A sample with no defined outcome counts as the largest."""
        failed = np.logical_or(undefined, ~np.isfinite(values))
        errors = np.where(failed, np.finfo(np.float32).max, values)
        return self.stamp(montecarlo.median(errors), undefined=failed)

    def magnitude(self, values: Floats, undefined: Any = False) -> Measurement:
        """The mean absolute value of an error that every sample has."""
        with np.errstate(invalid="ignore", over="ignore"):
            return self.stamp(montecarlo.mean(np.abs(values)), undefined=undefined)

    def gap(self, name: str, estimate: str = "mle") -> Measurement:
        """The median of a distance between curves, which needs `estimate` to be defined."""
        return self.typical(self[name], self.detailed(f"undefined.{estimate}"))


def by_size(settings: KnownSettings, outcomes: Arrays) -> list[Samples]:
    """The ladder of sizes, smallest first."""
    return [Samples(n, outcomes) for n in settings.sizes]


def rate(ladder: Sequence[Samples], level: Callable[[Samples], Measurement]) -> Measurement:
    """The log-log slope of `level` against the sample size."""
    levels = [level(samples) for samples in ladder]
    slope = montecarlo.slope([samples.n for samples in ladder], levels)
    return replace(slope, undefined=sum(each.undefined for each in levels))


def measure(settings: KnownSettings, model: Model, outcomes: Arrays, limits: Predicted) -> Evidence:
    """The model's limits, and how many samples left each approximation undefined."""
    sizes = [_tally(samples) for samples in by_size(settings, outcomes)]
    return Evidence({}, {"limits": limits, "sizes": sizes, "meets": limits["meets"]})


def _tally(samples: Samples) -> dict[str, int]:
    """How many samples there are, and in how many each approximation was undefined."""
    names = ("mle", "indicator", "expansion", "newton")
    undefined = {name: int(samples[f"undefined.{name}"].sum()) for name in names}
    return {"n": samples.n, "replicates": len(samples["detailed"]), **undefined}


def regular_models(evidence: ByModel) -> ByModel:
    """The models that meet the conditions of Theorems 3 to 5."""
    return {name: found for name, found in evidence.items() if found.data["limits"]["regular"]}


def sample_sizes(evidence: Evidence) -> list[int]:
    return [size["n"] for size in evidence.data["sizes"]]

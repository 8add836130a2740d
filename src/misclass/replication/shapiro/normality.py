"""Section 4: Lemma 2, the sums (4.1) and (4.2), and Theorem 3 with its remark."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import special
lazy from matplotlib.figure import Figure

from misclass.checks import Floats
from misclass.mixture.approximate import Curve
from misclass.mixture.estimators import score_sums
from misclass.mixture.numerics.logits import logit
from misclass.replication import montecarlo
from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.ledger import Ledger
from misclass.replication.report import style
from misclass.replication.shapiro import KnownSettings, formulas
from misclass.replication.shapiro.limit import LOG_RATIOS
from misclass.replication.shapiro.samples import (
    Block,
    ByModel,
    Predicted,
    Samples,
    at_share,
    by_size,
    greatest_gap,
    rate,
    regular_models,
)
from misclass.replication.study import Arrays, Model

MEASUREMENTS = (
    *("rate.lemma2", "rate.mean", "rate.square", "curvature", "event.mismatches"),
    *("coefficient.mle", "rate.remainder.mle", "variance.mle"),
    *("coefficient.quantile", "rate.remainder.quantile", "shift", "rate.shift"),
    *("variance.printed", "variance.corrected", "centre", "normal.exact"),
    *("residual.printed", "residual.corrected", "normal.residual.mle", "normal.residual.indicator"),
    "rate.derivative",
    *("skewness.exact", "skewness.residual.mle", "skewness.residual.indicator"),
    *("kurtosis.exact", "kurtosis.residual.mle", "kurtosis.residual.indicator"),
    *("rate.lemma2.truth", "rate.derivative.odds", "rate.remainder.labelled", "shift.null"),
    *("rate.remainder.quantile.printed", "variance.independent", "centre.theta", "residual.known"),
)

# The u of Lemma 2 and of W_n(u).
U = np.array([-0.25, 0.0, 0.25])
# A central difference over this step in log w is right to 1e-8.
STEP = 1e-3
GOLDEN = (5**0.5 - 1) / 2
# The histogram's bins, and the samples in the scatter plots.
BINS, POINTS = 45, 50


def linearised(theta: float, mle: Floats, w: Floats) -> Floats:
    """The sum in the display after Lemma 2, less its factor √n, with w for W_n(u)."""
    cut = (1 - theta) / theta
    return (1 - theta) * mle * (w - cut) + cut * (mle - theta)


def predict(model: Model, limits: Predicted) -> Predicted:
    """The variances as the paper prints them. The library's limits hold the corrected ones."""
    if not limits["regular"]:
        return {}
    b, a = limits["count_variance"], limits["cut_sensitivity"]
    delta, fisher = limits["separation"], limits["fisher_information"]
    return {
        "variance_as_printed": formulas.printed_variance(b, a, delta, fisher),
        "residual_variance_as_printed": formulas.printed_residual_variance(b, a, delta, fisher),
    }


def exact_outcomes(block: Block) -> Arrays:
    """The sample quantile W_n(u), and the φ_n and posterior moments of Lemma 2."""
    outcomes = {"quantile": at_share(block.log_ratio, block.limit)}
    if not block.detailed:
        return outcomes
    window = np.exp(at_share(block.log_ratio, _near_limit(block)))
    # The slope of E[Ψ(w, θ) | x] in log w at w = 1 is E[θ(1 - θ) | x].
    below, above = block.exact.probability_at([-STEP, STEP]).T
    return outcomes | {
        "shift": (window[:, -1] - window[:, 0]) / (U[-1] - U[0]),
        "posterior.near_limit": at_share(block.exact.probability, _near_limit(block)),
        "posterior.mean": block.exact.theta,
        "posterior.square": block.exact.theta - (above - below) / (2 * STEP),
    }


def approximate_outcomes(block: Block) -> Arrays:
    """The sums of (4.1) and (4.2), and Lemma 2's errors."""
    theta, mle = block.model.theta, block.mle
    outcomes = {
        "score": score_sums(block.offsets, np.full(len(mle), theta))[0],
        "count.known": block.plugin_count(theta),
    }
    if not block.detailed:
        return outcomes
    near, exact = at_share(block.log_ratio, _near_limit(block)), block.found["posterior.near_limit"]
    leading = block.leading.at(near)
    mean, square = block.found["posterior.mean"], block.found["posterior.square"]
    return outcomes | {
        "gap.lemma2": greatest_gap(exact, leading),
        "gap.lemma2.truth": greatest_gap(exact, special.expit(near + logit(theta))),
        "derivative": leading * (1 - leading) / (mle * (1 - mle))[:, None],
        "gap.mean": np.abs(mean - mle),
        "gap.square": square - 2 * mle * mean + mle**2,
    }


def _near_limit(block: Block) -> Floats:
    """The shares t0 + u/√n."""
    return np.asarray(block.limit + U / np.sqrt(block.n))


def measure(settings: KnownSettings, model: Model, outcomes: Arrays, limits: Predicted) -> Evidence:
    """A model outside the theorem's conditions gets only the checks that involve no sample."""
    ladder = by_size(settings, outcomes)
    found = {"curvature": curvature(), "event.mismatches": event_mismatches(model.theta)}
    if not limits["regular"]:
        return Evidence(found, {"histogram": _histogram(ladder[-1])})

    def derivative(limit: float) -> Measurement:
        return rate(ladder, lambda s: s.typical(np.abs(s["derivative"] - limit).max(axis=1)))

    found |= {
        "rate.derivative": derivative(1 / (4 * model.theta * (1 - model.theta))),
        "rate.derivative.odds": derivative(1 / 4),
        "rate.lemma2.truth": rate(ladder, lambda s: s.gap("gap.lemma2.truth")),
        "rate.lemma2": rate(ladder, lambda s: s.gap("gap.lemma2")),
        "rate.mean": rate(ladder, lambda s: s.gap("gap.mean")),
        "rate.square": rate(ladder, lambda s: s.gap("gap.square")),
    }
    found |= representations(ladder, limits) | theorem3(ladder[0], limits)
    # Classes far enough apart leave the ratio no density at the cut, and (4.2) no finite sum.
    with np.errstate(all="ignore"):
        points = {
            name: np.array(pair)[:, :POINTS] / (pair[1].std() or 1.0)
            for name, pair in sides(ladder[-1], limits).items()
        }
    return Evidence(found, {"histogram": _histogram(ladder[0]), "sides": points})


def theorem3(samples: Samples, limits: Predicted) -> dict[str, Measurement]:
    """The mean, variance and shape of t_n, about t0 and then about t0 at an estimate of θ."""
    share, boundary = samples.share("exact"), samples["undefined.mle"]
    residual, mle = share - samples["limit_at.mle"], samples["theta.mle"]
    variance, known = partial(scaled_variance, samples), limits["count_variance"]
    independent = known + limits["cut_sensitivity"] ** 2 / limits["fisher_information"]

    def centre(limit: float) -> Measurement:
        error = (share - limit) * np.sqrt(samples.n / limits["variance"])
        return samples.stamp(montecarlo.mean(error))

    found = {
        "variance.mle": variance(mle, 1 / limits["fisher_information"], boundary),
        "variance.printed": variance(share, limits["variance_as_printed"]),
        "variance.corrected": variance(share, limits["variance"]),
        "variance.independent": variance(share, independent),
        "centre": centre(limits["proportion"]),
        "centre.theta": centre(limits["theta"]),
        "residual.printed": variance(residual, limits["residual_variance_as_printed"], boundary),
        "residual.corrected": variance(residual, limits["residual_variance"], boundary),
        "residual.known": variance(residual, known, boundary),
    }
    found |= shape(samples, "exact", limits["proportion"], limits["variance"])
    variances = {"mle": limits["residual_variance"], "indicator": _moment_residual(limits)}
    for name, predicted in variances.items():
        centres, undefined = samples[f"limit_at.{name}"], samples[f"undefined.{name}"]
        found |= shape(samples, "exact", centres, predicted, undefined, f"residual.{name}")
    return found


def _moment_residual(limits: Predicted) -> float:
    """The limiting variance of √n(t_n − t0), with t0 taken at the indicator's moment estimate."""
    a, boes = limits["cut_sensitivity"], limits["statistics"]["indicator"]
    # The plug-in rule's variance holds 2A times that estimate's covariance with 1{y > k}.
    excess = (
        (boes["plugin_variance"] or np.nan) - limits["count_variance"] - a**2 * boes["variance"]
    )
    slope, covariance = (
        a + limits["separation"],
        excess / (2 * a) + a / limits["fisher_information"],
    )
    return float(limits["variance"] + slope**2 * boes["variance"] - 2 * slope * covariance)


def scaled_variance(
    samples: Samples, values: Floats, predicted: float, undefined: Any = 0
) -> Measurement:
    """n times the variance of `values`, beside its predicted limit."""
    return samples.stamp(montecarlo.variance(np.sqrt(samples.n) * values), predicted, undefined)


def shape(
    samples: Samples, rule: str, limit: Any, variance: float, undefined: Any = 0, name: str = ""
) -> dict[str, Measurement]:
    """How far a rule's t_n is from the normal law about `limit`, a share or one for each sample.

    The Hermite moments use that law's own mean and variance. The Kolmogorov distance uses the
    sample's, so it is too blunt for a claim of ours.
    """
    share, name = samples.share(rule), name or rule
    error = montecarlo.arcsine_error(share, limit, variance / samples.n)
    # About a fixed limit, spread each count evenly over its unit cell.
    cell = np.arange(len(share)) * GOLDEN % 1 / samples.n if np.isscalar(limit) else 0
    plain = share + cell - limit
    found = {
        f"skewness.{name}": montecarlo.hermite(error, 3),
        f"kurtosis.{name}": montecarlo.hermite(error, 4),
        f"normal.{name}": montecarlo.normal_distance((plain - plain.mean()) / (plain.std() or 1.0)),
    }
    return {key: samples.stamp(each, undefined=undefined) for key, each in found.items()}


def sides(samples: Samples, limits: Predicted) -> dict[str, tuple[Floats, Floats]]:
    """The left side and the printed sum on the right, of (4.1) and of (4.2)."""
    root, theta = np.sqrt(samples.n), limits["theta"]
    # The share of ratios at or below the cut, less 1 - t0, is t0 less the share above it.
    excess = limits["proportion"] - samples.share("known")
    with np.errstate(over="ignore"):
        quantile = np.exp(samples["quantile"])
    return {
        "mle": (
            root * (samples["theta.mle"] - theta),
            samples["score"] / (root * limits["fisher_information"]),
        ),
        "quantile": (
            root * (quantile - (1 - theta) / theta),
            root * excess / limits["ratio_density"],
        ),
    }


def representations(ladder: Sequence[Samples], limits: Predicted) -> dict[str, Measurement]:
    """The coefficient of each sum, how fast the remainder falls, and how W_n(u) moves with u."""
    last, drop = ladder[-1], -1 / limits["ratio_density"]
    theta, fisher = limits["theta"], limits["fisher_information"]

    def remainder(name: str, factor: float) -> Measurement:
        def level(samples: Samples) -> Measurement:
            left, right = sides(samples, limits)[name]
            return samples.magnitude(left - factor * right)

        return rate(ladder, level)

    with np.errstate(all="ignore"):
        shift = montecarlo.mean(np.sqrt(last.n) * last["shift"])
        pairs = sides(last, limits)
        return {
            "coefficient.mle": last.stamp(_coefficient(*pairs["mle"])),
            "coefficient.quantile": last.stamp(_coefficient(*pairs["quantile"])),
            "rate.remainder.mle": remainder("mle", 1),
            "rate.remainder.quantile": remainder("quantile", -1),
            "rate.remainder.labelled": remainder("mle", fisher * theta * (1 - theta)),
            "rate.remainder.quantile.printed": remainder("quantile", 1),
            "shift": last.stamp(shift, drop),
            # At the cut, the mixture's density is 2(1 - θ) times that under h.
            "shift.null": last.stamp(shift, drop * 2 * (1 - theta)),
            "rate.shift": rate(ladder, lambda s: s.magnitude(np.sqrt(s.n) * s["shift"] - drop)),
        }


def _coefficient(left: Floats, right: Floats) -> Measurement:
    """The least-squares slope through the origin, as the mean of its influence function."""
    scale = np.mean(right**2)
    slope = np.mean(left * right) / scale
    return montecarlo.mean(slope + right * (left - slope * right) / scale)


def event_mismatches(theta: float) -> Measurement:
    """At how many (θ̂, w) on a grid that sum and Ψ(w, θ̂) - 1/2 have opposite signs."""
    mles = np.linspace(0.01, 0.99, 50)
    # The ratios come as close as 0.1% to each θ̂'s own cut, from both sides.
    offsets = np.outer([-1, 1], np.geomspace(1e-3, 10, 25)).ravel()
    log_ratios = offsets - logit(mles)[:, None]
    below_half = Curve.plain(mles).at(log_ratios) <= 0.5
    negative = linearised(theta, mles[:, None], np.exp(log_ratios)) <= 0
    return montecarlo.exact(int(np.count_nonzero(below_half != negative)))


def curvature() -> Measurement:
    """The greatest |Ψ''(w, θ*)| over its bound in Lemma 2's proof, for any θ* and θ̂ on a grid."""
    thetas = np.linspace(0.01, 0.99, 50)
    log_ratios = np.tile(LOG_RATIOS / 2, (len(thetas), 1))
    second = Curve.taylor(thetas, np.zeros_like(thetas), np.ones_like(thetas)).at(log_ratios)
    second -= Curve.plain(thetas).at(log_ratios)
    w, mle = np.exp(log_ratios), thetas[:, None]
    bound = 2 * w * (1 + w) / np.minimum(mle * w, 1 - mle) ** 3
    return montecarlo.exact((np.abs(second).max(axis=0) / bound).max())


def _histogram(samples: Samples) -> dict[str, Any]:
    """The density of t_n, in bins that hold equally many of its possible values."""
    counts = samples["count.exact"]
    width = max(1, int(np.ceil(np.ptp(counts) / BINS)))
    edges = np.arange(counts.min() - 0.5, counts.max() + width, width) / samples.n
    density = np.histogram(counts / samples.n, edges, density=True)[0]
    return {"n": samples.n, "edges": edges, "density": density}


def figures(evidence: ByModel, ledger: Ledger) -> dict[str, Figure]:
    """The law of t_n, and both sides of (4.1) and (4.2) for the models that have them."""
    regular = regular_models(evidence)
    return {"distribution": _distribution(evidence)} | ({"sums": _sums(regular)} if regular else {})


def _distribution(evidence: ByModel) -> Figure:
    titles = [f"{name}, n = {e.data['histogram']['n']:,}" for name, e in evidence.items()]
    figure, panels = style.panels(titles, xlabel="Share $t_n$", ylabel="Density")
    for axes, e in zip(panels, evidence.values(), strict=True):
        histogram, limits = e.data["histogram"], e.data["limits"]
        edges = histogram["edges"]
        axes.stairs(histogram["density"], edges, fill=True, color="#BBBBBB", label="simulated")
        axes.axvline(limits["proportion"], **style.GUIDE, label="$t_0$")
        axes.locator_params(nbins=4)
        t = np.linspace(edges[0], edges[-1], 150)
        forms = {"printed": "variance_as_printed", "corrected": "variance"}
        for form, name in forms.items() if limits["regular"] else ():
            if (variance := limits[name] / histogram["n"]) > 0:
                height = np.exp(-((t - limits["proportion"]) ** 2) / (2 * variance))
                axes.plot(t, height / np.sqrt(2 * np.pi * variance), **_look(form))
    style.legend(figure, columns=4)
    return figure


def _look(form: str) -> dict[str, Any]:
    if form == "printed":
        return {**style.PRINTED, "label": "as printed"}
    return {**style.CORRECTED, "label": "corrected"}


def _sums(evidence: ByModel) -> Figure:
    titles = ["(4.1), the MLE", "(4.2), the sample quantile"]
    figure, panels = style.panels(
        titles, xlabel="Printed sum (SDs)", ylabel="Actual error (SDs)", height=1.7, sharey=True
    )
    for axes, name in zip(panels, ("mle", "quantile"), strict=True):
        for index, (model, e) in enumerate(evidence.items()):
            left, right = e.data["sides"][name]
            look = style.series(index + 2)
            axes.plot(right, left, **look, markersize=2.5, ls="none", label=style.plain(model, 18))
        axes.axline((0, 0), slope=1, **_look("printed"))
        axes.set(xlim=(-3.5, 3.5), ylim=(-3.5, 3.5))
    panels[1].axline((0, 0), slope=-1, **_look("corrected"))
    style.legend(figure)
    return figure

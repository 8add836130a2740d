"""Section 5: the expansion γ0 + γ2/n (Lemma 3), its share (Lemma 4) and its labels (Theorem 4)."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import special
lazy from matplotlib.figure import Figure

from misclass.checks import Floats
from misclass.mixture.approximate import Curve, LocalShape, classify_expansion
from misclass.mixture.numerics.logits import logit
from misclass.replication import montecarlo
from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.ledger import Ledger
from misclass.replication.report import style
from misclass.replication.shapiro import KnownSettings, formulas
from misclass.replication.shapiro.limit import distance_rate
from misclass.replication.shapiro.normality import shape
from misclass.replication.shapiro.samples import (
    FORMS,
    Block,
    ByModel,
    Predicted,
    Samples,
    at_share,
    by_size,
    count,
    greatest_gap,
    rate,
    regular_models,
    sample_sizes,
)
from misclass.replication.study import Arrays, Model

MEASUREMENTS = (
    *("rate.leading", "rate.fixed.printed", "rate.fixed.corrected"),
    *("rate.ranked.printed", "rate.ranked.corrected"),
    *("rate.lemma4.printed", "rate.lemma4.corrected"),
    *("rate.correction.printed", "rate.correction.corrected"),
    *("normal.bracket.lower", "normal.bracket.upper", "bracketed.printed", "bracketed.corrected"),
    *("within_one.expansion.printed", "within_one.expansion.corrected", "identical"),
    *("rate.bracket.lower", "rate.bracket.upper", "poisson.identical", "poisson.within_one"),
    *("skewness.bracket.lower", "kurtosis.bracket.lower"),
    *("skewness.bracket.upper", "kurtosis.bracket.upper"),
    *("rate.fixed.skew", "rate.fixed.bend", "rate.ranked.skew", "rate.ranked.bend"),
    *("identical.printed", "identical.skew", "identical.bend", "poisson.halved"),
)

# Lemma 3's log(w/k), from a to c.
LOG_WINDOW = np.linspace(-2, 2, 9)
# A wrong γ2 moves the cut by a few labels. We look for it this far from the exact rule's.
REACH = 32
# The printed γ2, and the two nearest wrong ones: with 2a3 for 3a3, and with Ψ″ for Ψ″/2.
WRONG: dict[str, Callable[..., Any]] = {
    "printed": formulas.printed_gamma2,
    "skew": lambda first, second, slope, a3, b2: formulas.gamma2(
        first, second, slope, 2 * a3 / 3, b2
    ),
    "bend": lambda first, second, slope, a3, b2: formulas.gamma2(first, 2 * second, slope, a3, b2),
}


def expansions(local: LocalShape) -> dict[str, Curve]:
    """γ0 + γ2/n as the library has it, and with each wrong γ2."""
    curves = {"corrected": local.expansion()}
    with np.errstate(all="ignore"):
        # With n·a3 and n·b² for a3 and b², each formula gives γ2/n, which is linear in Ψ′ and Ψ″.
        terms = local.prior_slope, local.skew, 1 / local.variance
        for form, gamma2 in WRONG.items():
            curves[form] = Curve.taylor(local.theta, gamma2(1, 0, *terms), gamma2(0, 1, *terms))
    return curves


def wrong_counts(rule: str, curves: dict[str, Curve], block: Block) -> Arrays:
    """How many observations each wrong expansion gives to g."""
    width = min(2 * REACH, block.n)
    above = np.clip(block.found["count.exact"] - REACH, 0, block.n - width)
    columns = (block.n - width - above)[:, None] + np.arange(width)
    window = np.take_along_axis(block.log_ratio, columns, axis=1)
    return {f"count.{rule}.{form}": above + first_fall(curves[form].at(window)) for form in WRONG}


def predict(model: Model, limits: Predicted) -> Predicted:
    """The limiting mean of the number of labels that the printed γ2 changes.

    An error e in γ2 acts at the cut like one of e/(nΨ′) in θ, which moves A·e/Ψ′ labels. Near the
    cut the ratios form a Poisson process, so their number has a Poisson law.
    """
    if not limits["regular"]:
        return {}
    theta, spread = model.theta, model.theta * (1 - model.theta)
    sides = theta + 1e-4 * spread * np.array([-1, 1])
    fisher = [model.mixture.limits(side).fisher_information for side in sides]
    # As Python's floats, so that a prior which ends near θ gives NaN without a warning.
    rises = (np.diff([model.prior.logpdf(sides), fisher])[:, 0] / np.diff(sides)).tolist()
    # Ψ′ and Ψ″ over Ψ′, at the cut; λ′/λ; the limits of a3, which is -I′/3, and of b².
    terms = 1, (2 * theta - 1) / spread, rises[0], -rises[1] / 3, limits["fisher_information"]
    error = formulas.printed_gamma2(*terms) - formulas.gamma2(*terms)
    return {"poisson_mean": float(limits["cut_sensitivity"] * abs(error))}


def first_fall(curve: Floats) -> Any:
    """n·inf{t: curve ≤ 1/2}, which is n if there is no such t. The curve need not be monotone."""
    fallen = curve[:, ::-1] <= 0.5
    return np.where(fallen.any(axis=1), fallen.argmax(axis=1), curve.shape[1]).astype(np.int32)


def exact_outcomes(block: Block) -> Arrays:
    """The exact curve at ratios that are the same for all samples, and at a range of shares."""
    if not block.detailed:
        return {}
    return {
        "posterior.fixed": block.exact.probability_at(_fixed(block)),
        "posterior.ranked": at_share(block.exact.probability, block.between),
    }


def _fixed(block: Block) -> Floats:
    return np.asarray(LOG_WINDOW - logit(block.model.theta))


def approximate_outcomes(block: Block) -> Arrays:
    """Each expansion against the exact rule, and the bracket in the proof of Lemma 4."""
    log_ratio, mle, n = block.log_ratio, block.mle, block.n
    fit = classify_expansion(log_ratio, block.model.prior, mle)
    outcomes = {"count.expansion": count(fit), "undefined.expansion": fit.undefined}
    # The proof cuts γ0 ∓ 1/n at 1/2, and so γ0 at 1/2 ± 1/n.
    for name, level in (("lower", 0.5 + 1 / n), ("upper", 0.5 - 1 / n)):
        cut = special.logit(level) - special.logit(mle)
        outcomes[f"count.bracket.{name}"] = (log_ratio > cut[:, None]).sum(axis=1, dtype=np.int32)
    if not block.detailed:
        return outcomes
    curves = expansions(LocalShape.at(block.offsets, mle, block.model.prior))
    fixed, ranked = _fixed(block)[None], at_share(log_ratio, block.between)
    exact_fixed, exact_ranked = block.found["posterior.fixed"], block.found["posterior.ranked"]
    outcomes["gap.leading"] = greatest_gap(exact_fixed, block.leading.at(fixed))
    for form, curve in curves.items():
        expanded = curve.at(ranked)
        outcomes[f"gap.fixed.{form}"] = greatest_gap(exact_fixed, curve.at(fixed))
        outcomes[f"gap.ranked.{form}"] = greatest_gap(exact_ranked, expanded)
        if form in FORMS:
            outcomes[f"gap.correction.{form}"] = greatest_gap(expanded, block.leading.at(ranked))
    outcomes |= wrong_counts("expansion", curves, block)
    leading, labelled = block.leading.at(log_ratio), outcomes["count.expansion"]
    at_cut = np.abs(curves["corrected"].at(-logit(mle)[:, None]) - 0.5)
    for form, width in (("printed", 1 / n), ("corrected", 1 / n + at_cut)):
        least, most = first_fall(leading - width), first_fall(leading + width)
        outcomes[f"bracketed.{form}"] = (least <= labelled) & (labelled <= most)
    return outcomes


def measure(settings: KnownSettings, model: Model, outcomes: Arrays, limits: Predicted) -> Evidence:
    """The rates, and the frequencies at the largest size, for a model that meets the conditions."""
    if not limits["regular"]:
        return Evidence({})
    ladder, limit = by_size(settings, outcomes), limits["proportion"]
    first, last = ladder[0], ladder[-1]
    boundary, undefined = first["undefined.mle"], last.detailed("undefined.expansion")
    found = {
        "rate.leading": rate(ladder, lambda s: s.gap("gap.leading")),
        "rate.fixed.corrected": gap_rate(ladder, "gap.fixed.corrected"),
        "rate.ranked.corrected": gap_rate(ladder, "gap.ranked.corrected"),
        "rate.lemma4.printed": rate(ladder, partial(_distance, "printed", limit)),
        "rate.lemma4.corrected": rate(ladder, partial(_distance, "corrected", limit)),
        "rate.correction.printed": gap_rate(ladder, "gap.correction.printed"),
        "rate.correction.corrected": gap_rate(ladder, "gap.correction.corrected"),
        "rate.bracket.lower": distance_rate(ladder, "bracket.lower", limit, "mle"),
        "rate.bracket.upper": distance_rate(ladder, "bracket.upper", limit, "mle"),
        **shape(first, "bracket.lower", limit, limits["variance"], boundary),
        **shape(first, "bracket.upper", limit, limits["variance"], boundary),
        "poisson.identical": _poisson(ladder, 0, limits["poisson_mean"]),
        "poisson.within_one": _poisson(ladder, 1, limits["poisson_mean"]),
        "poisson.halved": _poisson(ladder, 0, limits["poisson_mean"] / 2),
        "bracketed.printed": last.frequency(last["bracketed.printed"], undefined),
        "bracketed.corrected": last.frequency(last["bracketed.corrected"], undefined),
        "within_one.expansion.printed": agreement("expansion", "printed", 1, last),
        "within_one.expansion.corrected": agreement("expansion", "corrected", 1, last),
        "identical": agreement("expansion", "corrected", 0, last),
    }
    for form in WRONG:
        found[f"rate.fixed.{form}"] = gap_rate(ladder, f"gap.fixed.{form}")
        found[f"rate.ranked.{form}"] = gap_rate(ladder, f"gap.ranked.{form}")
        found[f"identical.{form}"] = agreement("expansion", form, 0, last)
    data = {
        "gaps": {form: [s.gap(f"gap.fixed.{form}", "expansion") for s in ladder] for form in FORMS},
        "within_one_as_printed": [agreement("expansion", "printed", 1, s) for s in ladder],
        "identical": [agreement("expansion", "corrected", 0, s) for s in ladder],
    }
    return Evidence(found, data)


def gap_rate(ladder: Sequence[Samples], name: str) -> Measurement:
    """How fast the median of an expansion's error falls."""
    return rate(ladder, lambda samples: samples.gap(name, "expansion"))


def _count(rule: str, form: str, samples: Samples) -> Floats:
    if form in WRONG:
        return samples[f"count.{rule}.{form}"]
    return samples.detailed(f"count.{rule}")


def agreement(rule: str, form: str, within: int, samples: Samples) -> Measurement:
    """How often an approximation's count is within `within` of the exact rule's."""
    close = np.abs(_count(rule, form, samples) - samples.detailed("count.exact")) <= within
    return samples.frequency(close, samples.detailed(f"undefined.{rule}"))


def _poisson(ladder: Sequence[Samples], within: int, mean: float) -> Measurement:
    """The printed expansion's agreement over all sizes, beside its Poisson limit."""
    parts = [agreement("expansion", "printed", within, samples) for samples in ladder]
    agreed = sum(round(part.computed * (part.replicates or 0)) for part in parts)
    pooled = montecarlo.proportion(agreed, sum(part.replicates or 0 for part in parts))
    undefined = sum(part.undefined for part in parts)
    return replace(pooled, printed=float(special.pdtr(within, mean)), undefined=undefined)


def _distance(form: str, limit: float, samples: Samples) -> Measurement:
    """Lemma 4's |t̂_n - t0|."""
    undefined = samples.detailed("undefined.expansion")
    return samples.magnitude(_count("expansion", form, samples) / samples.n - limit, undefined)


def figures(evidence: ByModel, ledger: Ledger) -> dict[str, Figure]:
    """The expansion's error and its agreement with the exact rule, against the sample size."""
    if not (regular := regular_models(evidence)):
        return {}
    likely = ledger.claim("shapiro.theorem4").allowed()[0]
    return {"expansion": _expansion(regular), "agreement": _agreement(regular, likely)}


def _expansion(evidence: ByModel) -> Figure:
    titles = ["As printed", "Corrected"]
    figure, panels = style.panels(
        titles, xlabel="Sample size $n$", ylabel="Greatest error", sharey=True
    )
    for axes, form in zip(panels, FORMS, strict=True):
        for index, (model, e) in enumerate(evidence.items()):
            # An undefined median stands for the largest float, which has no place on an axis.
            shown = [m for m in e.data["gaps"][form] if 0 < m.computed < 1]
            look = {**style.series(index + 2), "label": style.plain(model, 18)}
            style.bars(axes, [m.n for m in shown], shown, **look)
        sizes = np.array(sample_sizes(e))
        axes.plot(sizes, 1.0 / sizes**2, **style.GUIDE, label="$1/n^2$")
        axes.set_yscale("log")
        axes.minorticks_off()
        style.size_axis(axes, sample_sizes(e))
    style.legend(figure, columns=4)
    return figure


def _agreement(evidence: ByModel, likely: float) -> Figure:
    titles = ["As printed: within one label", "Corrected: identical"]
    figure, panels = style.panels(
        titles, xlabel="Sample size $n$", ylabel="Share of samples", sharey=True
    )
    for index, (model, e) in enumerate(evidence.items()):
        look = {**style.series(index + 2), "label": style.plain(model, 18)}
        style.bars(panels[0], sample_sizes(e), e.data["within_one_as_printed"], **look)
        style.bars(panels[1], sample_sizes(e), e.data["identical"], **look)
    for axes in panels:
        axes.axhline(likely, **style.GUIDE, label=f"{likely:g}")
        style.size_axis(axes, sample_sizes(e))
    style.legend(figure, columns=4)
    return figure

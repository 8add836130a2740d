"""Section 3: θ's posterior concentrates (Lemma 1), and t_n tends to t0 (Theorem 2)."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
lazy from matplotlib.figure import Figure

from misclass.checks import Floats
from misclass.mixture.estimators import score_offsets, score_sums
from misclass.mixture.exact import classify
from misclass.mixture.numerics.logits import logit
from misclass.mixture.priors import DiscretePrior
from misclass.replication import montecarlo
from misclass.replication.evidence import Evidence, Measurement
from misclass.replication.ledger import Ledger
from misclass.replication.report import style
from misclass.replication.shapiro import KnownSettings
from misclass.replication.shapiro.samples import (
    Block,
    ByModel,
    Predicted,
    Samples,
    at_share,
    by_size,
    count,
    rate,
    sample_sizes,
)
from misclass.replication.study import Arrays, Model

MEASUREMENTS = (
    *("mass_near", "domination", "limit.exact", "rate.exact", "rate.uniform"),
    *("limit.degenerate", "rate.degenerate", "degenerate.mismatches", "atom.jumps"),
    *("mass_near.limit", "limit.exact.theta", "rate.exact.theta", "degenerate.inverted"),
)

# Lemma 1's δ.
DELTA = 0.05
# Both φ_n and its limit are monotone, so these levels give their greatest distance to 0.001.
PSI_LEVELS = np.arange(1, 1000) / 1000
# Where φ_n is kept for its figure.
SHARES = np.linspace(0.01, 0.99, 50)
# Where the inequalities that involve no sample are checked.
LOG_RATIOS = np.linspace(-20, 20, 161)


@cache
def limit_shares(model: Model) -> Floats:
    """The shares t at which the limit φ(t, θ0) passes each of `PSI_LEVELS`."""
    under_g, under_h = model.mixture.tails(logit(PSI_LEVELS) - logit(model.theta))
    return np.asarray(model.theta * under_g + (1 - model.theta) * under_h)


def predict(model: Model, limits: Predicted) -> Predicted:
    """The limit of φ_n, for the figure."""
    return {"limit_curve": {"t": limit_shares(model)[4::10], "phi": PSI_LEVELS[4::10]}}


def exact_outcomes(block: Block) -> Arrays:
    """The posterior mass near θ, φ_n against φ(t, θ0), and the rule for a degenerate prior."""
    if not block.detailed:
        return {}
    theta, probability = block.model.theta, block.exact.probability
    ends = np.add.outer([theta, block.limit], [-DELTA, DELTA]).ravel()
    near_theta, near_limit = np.diff(block.exact.theta_cdf(np.clip(ends, 0, 1))).T[::2]
    shares = limit_shares(block.model)
    inside = (shares > 1e-9) & (shares < 1 - 1e-9)
    distance = np.abs(at_share(probability, shares[inside]) - PSI_LEVELS[inside])
    degenerate = classify(block.log_ratio, DiscretePrior([theta], [1.0]))
    # The slack keeps an atom at the cut a tie, whichever way its logarithm rounds.
    above_cut = block.log_ratio > 1e-12 - logit(theta)
    return {
        "mass_near": near_theta,
        "mass_near.limit": near_limit,
        "phi": at_share(probability, SHARES),
        "gap.limit": distance.max(axis=1, initial=0),
        "count.degenerate": count(degenerate),
        "mismatches.degenerate": (degenerate.labels != above_cut).sum(axis=1, dtype=np.int32),
        "mismatches.inverted": (degenerate.labels != (block.log_ratio > logit(theta))).sum(1),
    }


def measure(settings: KnownSettings, model: Model, outcomes: Arrays, limits: Predicted) -> Evidence:
    """What every model has, whether or not it meets condition A6."""
    ladder, limit = by_size(settings, outcomes), limits["proportion"]
    last = ladder[-1]

    def mismatches(cut: str) -> Measurement:
        counts = np.concatenate([samples[f"mismatches.{cut}"] for samples in ladder])
        return replace(last.stamp(montecarlo.exact(counts.sum())), replicates=counts.size)

    found = {
        "mass_near": last.stamp(montecarlo.mean(last["mass_near"])),
        "domination": domination(model.theta),
        "limit.exact": mean_share(last, "exact", limit),
        "rate.exact": distance_rate(ladder, "exact", limit),
        "rate.uniform": rate(ladder, lambda s: s.magnitude(s["gap.limit"])),
        "limit.degenerate": mean_share(last, "degenerate", limit),
        "rate.degenerate": distance_rate(ladder, "degenerate", limit),
        "degenerate.mismatches": mismatches("degenerate"),
        # The rivals.
        "mass_near.limit": last.stamp(montecarlo.mean(last["mass_near.limit"])),
        "limit.exact.theta": mean_share(last, "exact", model.theta),
        "rate.exact.theta": distance_rate(ladder, "exact", model.theta),
        "degenerate.inverted": mismatches("inverted"),
    }
    if limits["atom"] > 0:
        found["atom.jumps"] = last.frequency(last.share("exact") > limit + limits["atom"] / 2)
    bands = [np.quantile(samples["phi"], [0.05, 0.95], axis=0) for samples in ladder]
    return Evidence(found, {"delta": DELTA, "shares": SHARES, "bands": bands})


def mean_share(samples: Samples, rule: str, limit: float, estimate: str = "") -> Measurement:
    """The mean of a rule's t_n, beside t0. `estimate` names the θ that the rule plugs in."""
    mean = montecarlo.mean(samples.share(rule))
    return samples.stamp(mean, limit, _undefined(samples, estimate))


def distance_rate(
    ladder: Sequence[Samples], rule: str, limit: float, estimate: str = ""
) -> Measurement:
    """How fast the distance from a rule's t_n to t0 falls."""
    return rate(ladder, lambda s: s.magnitude(s.share(rule) - limit, _undefined(s, estimate)))


def _undefined(samples: Samples, estimate: str) -> Any:
    return samples[f"undefined.{estimate}"] if estimate else False


def domination(theta: float) -> Measurement:
    """The greatest |∂ᵏ log f / ∂θᵏ| / G_k for k up to 5, with ε half of what the paper allows.

    The derivative is ±(k - 1)! uᵏ, where u is the score, and the factorial cancels.
    """
    reach = min(theta, 1 - theta) / 2
    thetas, log_ratios = np.meshgrid(np.linspace(theta - reach, theta + reach, 21), LOG_RATIOS)
    largest = np.abs(score_sums(score_offsets(log_ratios.reshape(-1, 1)), thetas.ravel())[0]).max()
    k = np.arange(1.0, 6.0)
    bound = (theta - reach) ** -k + (1 - theta - reach) ** -k
    return montecarlo.exact((largest**k / bound).max())


def figures(evidence: ByModel, ledger: Ledger) -> dict[str, Figure]:
    """φ_n around its limit, in a panel for each model."""
    return {"limit": _limit(evidence)}


def _limit(evidence: ByModel) -> Figure:
    figure, panels = style.panels(list(evidence), xlabel="Share $t$", ylabel=r"$\phi_n(t)$")
    for axes, e in zip(panels, evidence.values(), strict=True):
        for index, colour in ((0, style.ORANGE), (-1, style.BLUE)):
            label = f"$n$ = {sample_sizes(e)[index]:,}"
            band = e.data["bands"][index]
            axes.fill_between(e.data["shares"], *band, color=colour, alpha=0.6, lw=0, label=label)
        curve = e.data["limits"]["limit_curve"]
        axes.plot(curve["t"], curve["phi"], color=style.BLACK, linewidth=0.7, label="limit")
        axes.axhline(0.5, **style.GUIDE)
        axes.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    style.legend(figure)
    return figure

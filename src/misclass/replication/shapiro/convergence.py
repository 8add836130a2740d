"""Measure the limits: Lemma 1, Theorem 2, and the limits of section 7's rules."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from misclass.replication import montecarlo
from misclass.replication.evidence import Measurement
from misclass.replication.shapiro.outcomes import Samples, rate


def convergence(ladder: Sequence[Samples], limits: dict[str, Any]) -> dict[str, Measurement]:
    """What every model has, whether or not it meets condition A6."""
    last, limit = ladder[-1], limits["proportion"]
    found = {
        "mass_near": last.stamp(montecarlo.mean(last["mass_near"])),
        "rate.uniform": rate(ladder, lambda s: s.magnitude(s["gap.limit"])),
        "degenerate.mismatches": last.stamp(
            montecarlo.exact(sum(samples["mismatches.degenerate"].sum() for samples in ladder))
        ),
    }
    flags: dict[str, str | None] = {"exact": None, "degenerate": None}
    flags |= {f"plugin.{name}": name for name in ("mle", *limits["statistics"])}
    for rule, flag in flags.items():
        found |= _limit(ladder, rule, flag, limit)
    if limits["atom"] > 0:
        found["atom.jumps"] = last.frequency(last.share("exact") > limit + limits["atom"] / 2)
    return found


def _limit(
    ladder: Sequence[Samples], rule: str, flag: str | None, limit: float
) -> dict[str, Measurement]:
    """Where the rule's t_n is at the largest size, and how fast its distance from t0 falls."""

    def undefined(samples: Samples) -> Any:
        return samples[f"undefined.{flag}"] if flag else False

    last = ladder[-1]
    return {
        f"limit.{rule}": last.stamp(montecarlo.mean(last.share(rule)), limit, undefined(last)),
        f"rate.{rule}": rate(ladder, lambda s: s.magnitude(s.share(rule) - limit, undefined(s))),
    }


def boes(ladder: Sequence[Samples], limits: dict[str, Any]) -> dict[str, Measurement]:
    """The mean, variance and rates of Boes's estimator, unclipped, for each statistic Q."""
    first, theta = ladder[0], limits["theta"]
    found = {}
    for name, predicted in limits["statistics"].items():
        estimates = first[f"theta.{name}"]
        spread = montecarlo.variance(np.sqrt(first.n) * estimates)
        found[f"boes.mean.{name}"] = first.stamp(montecarlo.mean(estimates), theta)
        found[f"boes.variance.{name}"] = first.stamp(spread, predicted["variance"])
        found[f"rate.boes.{name}"] = _distance_rate(ladder, name, theta)
        found[f"rate.boes_to_mle.{name}"] = _distance_rate(ladder, name, None)
    return found


def _distance_rate(ladder: Sequence[Samples], name: str, target: float | None) -> Measurement:
    """The rate at which an estimator approaches `target`, or else the MLE."""
    return rate(ladder, lambda s: s.magnitude(s[f"theta.{name}"] - (target or s["theta.mle"])))

"""Turn a model's classified samples into the evidence for its claims, figures and text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from misclass.replication.evidence import Evidence
from misclass.replication.model import Model
from misclass.replication.shapiro import bounds
from misclass.replication.shapiro.approximations import FORMS, agreement, approximations, gap
from misclass.replication.shapiro.captions import shows
from misclass.replication.shapiro.convergence import boes, convergence
from misclass.replication.shapiro.curves import DELTA, SHARES
from misclass.replication.shapiro.normality import normal_limits, representations, sides
from misclass.replication.shapiro.outcomes import Samples
from misclass.replication.shapiro.settings import Settings
from misclass.replication.study import Arrays

BINS = 45
POINTS = 50
_A3 = "A3 fails: the prior density is not positive on both sides of the true θ."


def summarise(settings: Settings, model: Model, outcomes: Arrays, limits: Evidence) -> Evidence:
    """A model outside the conditions of Theorems 3 to 5 gets only the measurements it can have."""
    ladder = [Samples(n, outcomes) for n in settings.sizes]
    theory = _with_prior(limits.data, model)
    found = convergence(ladder, theory) | boes(ladder, theory)
    found |= {
        "domination": bounds.domination(model.theta),
        "curvature": bounds.curvature(),
        "event.mismatches": bounds.event_mismatches(model.theta),
    }
    shown = ladder[0] if theory["regular"] else ladder[-1]
    data = {
        "limits": theory,
        "delta": DELTA,
        "sizes": [_tally(samples) for samples in ladder],
        "shares": SHARES,
        "bands": [np.quantile(samples["phi"], [0.05, 0.95], axis=0) for samples in ladder],
        "histogram": _histogram(shown),
    }
    if theory["regular"]:
        found |= normal_limits(ladder[0], theory) | representations(ladder, theory)
        found |= approximations(ladder, theory)
        data |= _series(ladder, theory)
    return Evidence(found, data | {"shows": shows(found, theory["regular"])})


def _with_prior(theory: dict[str, Any], model: Model) -> dict[str, Any]:
    """Add condition A3, on the log scale so that a steep prior does not underflow."""
    reach = 1e-9 * min(model.theta, 1 - model.theta)
    if np.isfinite(model.prior.logpdf(model.theta + reach * np.arange(-1, 2))).all():
        return theory
    return theory | {"regular": False, "failed": [_A3, *theory["failed"]]}


def _tally(samples: Samples) -> dict[str, int]:
    """How many samples there are, and in how many each approximation was undefined."""
    names = ("mle", "indicator", "expansion", "newton")
    undefined = {name: int(samples[f"undefined.{name}"].sum()) for name in names}
    return {"n": samples.n, "replicates": len(samples["detailed"]), **undefined}


def _histogram(samples: Samples) -> dict[str, Any]:
    """The density of t_n, in bins that hold equally many of its possible values."""
    counts = samples["count.exact"]
    width = max(1, int(np.ceil(np.ptp(counts) / BINS)))
    edges = np.arange(counts.min() - 0.5, counts.max() + width, width) / samples.n
    density = np.histogram(counts / samples.n, edges, density=True)[0]
    return {"n": samples.n, "edges": edges, "density": density}


def _series(ladder: Sequence[Samples], theory: dict[str, Any]) -> dict[str, Any]:
    """What the figures show against the sample size, and the first samples' (4.1) and (4.2)."""
    return {
        "gaps": {form: [gap(f"fixed.{form}", s) for s in ladder] for form in FORMS},
        "within_one_as_printed": [agreement("expansion", "printed", 1, s) for s in ladder],
        "identical": [agreement("expansion", "corrected", 0, s) for s in ladder],
        "sides": {
            name: np.array(pair)[:, :POINTS] / (pair[1].std() or 1.0)
            for name, pair in sides(ladder[-1], theory).items()
        },
    }

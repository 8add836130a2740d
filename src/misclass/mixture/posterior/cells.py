"""The posterior under a prior density of any shape, by branch and bound on cells of logit θ."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from misclass.floats import Floats
from misclass.mixture.mle import mle_logit
from misclass.mixture.posterior.densities import Checked, Histogram
from misclass.mixture.posterior.gauss import gauss_rule
from misclass.mixture.posterior.likelihood import Likelihood
from misclass.mixture.posterior.numerics import expit, normalise
from misclass.mixture.posterior.points import Points, Window
from misclass.mixture.posterior.profile import NODES, Cells, Profile
from misclass.mixture.posterior.result import Posterior, converge, hull
from misclass.mixture.posterior.rough import NEGLIGIBLE, REACH, Rough, summarise
from misclass.mixture.posterior.tiles import exponentiate

# A cell is smooth when the log likelihood varies by at most VARIATION, and it is no wider than
# WIDEST, which keeps it clear of the poles of Ψ at a distance of π.
VARIATION, WIDEST = 8.0, 4.0
# The shares of the posterior by which one cell's prior mass, and its highest terms, may be wrong.
PRIOR_ERROR, RESOLVED = 1e-13, 1e-9
MOST_CELLS, MOST_ROUNDS = 200_000, 40
# Between integrands this far apart in log y, a cell's share rises by at most exp(STEP/2).
STEP = 20
FAILURE = (
    "prior cannot be integrated to 1e-10 with these data: its density is unbounded, too rough, or "
    "at odds with its cdf. A Beta, rv_histogram or DiscretePrior has no such limit"
)


@dataclass(frozen=True)
class Density:
    """A prior with a density."""

    shape: Histogram | Checked

    @property
    def size(self) -> int:
        """About how many nodes a batch may need."""
        return NODES * (len(self.shape.cells.low) + 64)

    def update(self, log_ratio: Floats, out: Floats) -> Posterior:
        """Write each observation's probability to `out`."""
        # Among bins on very different scales, a middle one may decide the probability at y ≈ 1/θ.
        depth = -int(self.shape.cells.high[0])
        between = tuple(range(-STEP, depth, STEP)) if depth > STEP / 2 else ()
        ratios, rough = exponentiate(log_ratio, out), summarise(log_ratio, between)
        cells, low, high = self._locate(rough, np.clip(mle_logit(ratios.y), -REACH, REACH))
        middle, log_prior = (cells.low + cells.high) / 2, self.shape.masses(cells).least
        centre, radius = hull(middle, log_prior + rough.log(middle), low, high)

        def weigh(likelihood: Likelihood) -> tuple[Points, Floats]:
            nonlocal cells
            for _ in range(MOST_ROUNDS):
                nodes, log_weight = self._weigh(cells, low, high, likelihood)
                weight = normalise(log_weight)[0].reshape(len(out), -1, NODES)
                coarse = np.abs(weight @ gauss_rule(NODES).tail.T).max(axis=(0, 2)) > RESOLVED
                if not coarse.any():
                    return nodes, log_weight
                cells = _split(cells, 1 + coarse)
            raise ValueError(FAILURE)

        likelihood, nodes, weight = converge(ratios, centre, radius, weigh)
        likelihood.write_probability(out, nodes, weight)
        profile = partial(self._profile, cells, low, high, likelihood)
        return Posterior((weight * nodes.theta).sum(axis=1), profile)

    def _locate(self, rough: Rough, mle: Floats) -> tuple[Cells, Floats, Floats]:
        """Smooth cells that hold all the posterior mass, and each batch's span of them."""
        peak, floor = rough.log_each(mle), np.full((1, len(mle), 1), -np.inf)
        pending, finished = self.shape.cells, []
        for _ in range(MOST_ROUNDS):
            masses = self.shape.masses(pending)
            least, most = _bounds(rough, pending, mle[:, None], peak)
            floor = np.maximum(floor, (least + masses.least).max(axis=2, keepdims=True))
            share = np.nan_to_num(most - floor, posinf=1e300).max(axis=0)
            matters = share + masses.most > -NEGLIGIBLE
            variation = np.where(matters, most[0] - least[0], 0).max(axis=0)
            excess = np.maximum(variation / VARIATION, (pending.high - pending.low) / WIDEST)
            unsure = share.max(axis=0) + masses.error > np.log(PRIOR_ERROR)
            parts = np.where(unsure, 8, np.minimum(np.ceil(excess), 8)).astype(np.intp)
            done, more = matters.any(axis=0) & (parts <= 1), matters.any(axis=0) & (parts > 1)
            finished.append((pending[done], (most + masses.most)[..., done]))
            if not more.any():
                return _collect(finished, floor)
            pending = _split(pending[more], parts[more])
        raise ValueError(FAILURE)

    def _weigh(
        self, cells: Cells, low: Floats, high: Floats, likelihood: Likelihood
    ) -> tuple[Points, Floats]:
        logits = np.clip(cells.logits.ravel(), low, high)
        nodes = Points(expit(logits), expit(-logits))
        log_weight = self.shape.masses(cells).nodes.ravel() + likelihood.log(nodes)
        return nodes, np.where(logits == cells.logits.ravel(), log_weight, -np.inf)

    def _profile(self, cells: Cells, low: Floats, high: Floats, likelihood: Likelihood) -> Profile:
        weight, _ = normalise(self._weigh(cells, low, high, likelihood)[1])
        return Profile(cells, weight, Window.unit(len(low)), self.shape.support, broken=True)


def _bounds(rough: Rough, cells: Cells, mle: Floats, peak: Floats) -> tuple[Floats, Floats]:
    """Bounds on the log integrands in each cell: the likelihood has a single peak."""
    edges, index = np.unique([cells.low, cells.high], return_inverse=True)
    ends = rough.log(edges)[:, index.reshape(2, -1)]
    most = np.where((cells.low <= mle) & (mle <= cells.high), peak, -np.inf)
    most = np.maximum(most, ends.max(axis=1))
    return rough.integrands(ends.min(axis=1), cells.low), rough.integrands(most, cells.high)


def _split(cells: Cells, parts: np.ndarray) -> Cells:
    if (parts - 1).sum() > MOST_CELLS:
        raise ValueError(FAILURE)
    return cells.split(parts)


def _collect(finished: list[tuple[Cells, Floats]], floor: Floats) -> tuple[Cells, Floats, Floats]:
    """Put the cells in order, without those that later ones have made negligible."""
    low = np.concatenate([cells.low for cells, _ in finished])
    high = np.concatenate([cells.high for cells, _ in finished])
    most = np.concatenate([bound for _, bound in finished], axis=2)
    matters = (most - floor).max(axis=0) > -NEGLIGIBLE
    if not matters.any(axis=1).all():
        raise ValueError(FAILURE)
    kept = np.flatnonzero(matters.any(axis=0) & (low < high))
    return (
        Cells(low, high)[kept[np.argsort(low[kept])]],
        np.where(matters, low, np.inf).min(axis=1, keepdims=True),
        np.where(matters, high, -np.inf).max(axis=1, keepdims=True),
    )

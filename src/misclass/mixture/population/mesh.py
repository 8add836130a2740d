"""Adaptive quadrature cells for a continuous pair. One mesh serves every θ.

Each round evaluates all unfinished cells in one SciPy call for each density, and quarters those
on which a density is unresolved or the ratio is not monotone.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import ArrayLike, NDArray

from misclass.floats import Floats
from misclass.mixture.population.axis import NOTHING, Axis, Indices

Statistic = Callable[[Floats], ArrayLike]
Mask = NDArray[np.bool_]

# Lobatto's rule has nodes on a cell's ends, so no jump can hide between two cells.
_DEGREE = 16
_ROOTS = np.r_[-1, legendre.Legendre.basis(_DEGREE).deriv().roots(), 1]
_TO_SERIES = np.linalg.inv(legendre.legvander(_ROOTS, _DEGREE))
_TO_SLOPES = legendre.legvander(_ROOTS, _DEGREE - 1) @ legendre.legder(_TO_SERIES)
_WEIGHTS = _TO_SERIES[0]

# The rule integrates exp(u) over a range of 12 to 1e-15, and the logistic curve over 6 to 1e-13.
_DENSITY_RANGE, _RATIO_RANGE = 12, 6
# Enough for a histogram of a thousand bins.
MOST_CELLS = 300_000
_MASS_ERROR = 2e-8


@dataclass(frozen=True)
class Cells:
    """Intervals on the rays of an axis. The other arrays end in the axes (cell, node)."""

    ray: Indices
    u: Floats
    log_mass: Floats  # of g and of h, for each unit of u
    log_ratio: Floats
    mass: Floats  # of g and of h: the quadrature weights

    def take(self, chosen: Mask | Indices) -> "Cells":
        """Some of the cells."""
        ray, u, ratio = self.ray[chosen], self.u[chosen], self.log_ratio[chosen]
        return Cells(ray, u, self.log_mass[:, chosen], ratio, self.mass[:, chosen])


def evaluate(axis: Axis, ray: Indices, start: Floats, stop: Floats) -> Cells:
    """The cells from `start` to `stop` on each ray."""
    width = (stop - start)[:, None]
    u = start[:, None] + width * (1 + _ROOTS) / 2
    logs = axis.log_densities(ray[:, None], u)
    with np.errstate(all="ignore"):
        ratio = np.nan_to_num(logs[0] - logs[1], posinf=np.inf, neginf=-np.inf)
        logs += u
        return Cells(ray, u, logs, ratio, np.exp(logs) * (abs(width) * _WEIGHTS))


def join(parts: list[Cells]) -> Cells:
    """All the cells of `parts`, in order."""
    return Cells(
        np.concatenate([part.ray for part in parts]),
        np.concatenate([part.u for part in parts]),
        np.concatenate([part.log_mass for part in parts], axis=1),
        np.concatenate([part.log_ratio for part in parts]),
        np.concatenate([part.mass for part in parts], axis=1),
    )


def roughness(values: Floats) -> Floats:
    """The size of each cell's last Legendre coefficients, an estimate of what its nodes miss."""
    return np.asarray(abs(values @ _TO_SERIES[-3:].T).sum(axis=-1))


def build(axis: Axis, statistic: Statistic | None = None) -> Cells:
    """Cells that resolve g, h and `statistic`, or a ValueError if their masses are not both 1."""
    cells, count = _first_cells(axis), 0
    done: list[Cells] = []
    while cells.ray.size:
        with np.errstate(all="ignore"):
            split = _unresolved(axis, cells, statistic, siblings=bool(done))
        done.append(cells.take(~split & cells.mass.any(axis=(0, 2))))
        count += 4 * int(split.sum())
        if count > MOST_CELLS:
            raise ValueError(f"g and h are too rough to integrate in {MOST_CELLS:,} intervals")
        edges = np.linspace(cells.u[split, 0], cells.u[split, -1], 5, axis=1)
        ray = np.repeat(cells.ray[split], 4)
        cells = evaluate(axis, ray, edges[:, :-1].ravel(), edges[:, 1:].ravel())
    mesh = join(done)
    check_total(mesh.mass.sum(axis=(1, 2)))
    return mesh


def check_total(totals: Floats) -> None:
    """Refuse a rule that lost or invented mass, as with a peak missed or a faulty density."""
    for name, total in zip("gh", totals, strict=True):
        if not abs(total - 1) < _MASS_ERROR:
            raise ValueError(f"{name} cannot be integrated accurately: its mass comes to {total}")


def apply(statistic: Statistic, x: Floats, mass: Floats) -> Floats:
    """The statistic at the points that have mass, and 0 at the rest, where it may be undefined."""
    values, alive = np.zeros(x.shape), mass.any(axis=0)
    with np.errstate(all="ignore"):
        values[alive] = statistic(x[alive])
    return values


def _first_cells(axis: Axis) -> Cells:
    steps = 2.0 ** np.arange(21)
    edges = np.minimum(axis.middle[:, None] + np.r_[-steps[::-1], 0, steps], axis.end[:, None])
    ray, index = np.nonzero(np.diff(edges))
    return evaluate(axis, ray, edges[ray, index], edges[ray, index + 1])


def _unresolved(axis: Axis, cells: Cells, statistic: Statistic | None, siblings: bool) -> Mask:
    logs = np.maximum(cells.log_mass, NOTHING)
    mass, width = cells.mass.sum(axis=-1), cells.u[:, -1] - cells.u[:, 0]
    rough = roughness(logs)
    if statistic is not None:
        values = apply(statistic, axis.position(cells.ray[:, None], cells.u), cells.mass)
        rough = np.fmax(rough, roughness(values) / abs(values).max(axis=-1))
    inexact = (rough > 1e-11) & (rough * mass > 1e-14)
    if siblings:
        # A kink or a jump spoils one quarter of a cell. Rounding noise spoils all four.
        noise = ((rough > 1e-11) & (rough < 1e-7)).reshape(2, -1, 4).all(axis=-1)
        inexact &= ~np.repeat(noise, 4, axis=1)
    split = inexact.any(axis=0) | (_too_steep(cells, logs, mass) & (width > 1e-6))
    split |= _turns(cells) & mass.any(axis=0)
    return np.asarray(split & (width > 1e-14 * (1 + abs(cells.u[:, 0]))))


def _too_steep(cells: Cells, logs: Floats, mass: Floats) -> Mask:
    """Limits on the range in a cell, which give even the far tails their relative accuracy."""
    ratio = cells.log_ratio
    steep = (np.ptp(logs, axis=-1) > _DENSITY_RANGE) & (logs.max(axis=-1) > NOTHING + 40)
    # Beside an anchor where nothing happens, the mass falls only because exp(u) does.
    steep &= ~((mass < 1e-20) & (np.ptp(cells.log_mass - cells.u, axis=-1) < 1e-8))
    sharp = (np.ptp(np.clip(ratio, -50, 50), axis=-1) > _RATIO_RANGE) & mass.all(axis=0)
    # Far out, some of SciPy's formulas flicker between zero and a rounding error.
    flickers = (mass < 1e-14) & (np.diff(logs == NOTHING, axis=-1).sum(axis=-1) > 1)
    return np.asarray((steep & ~flickers).any(axis=0) | (sharp & ~flickers.any(axis=0)))


def _turns(cells: Cells) -> Mask:
    """Where the ratio rises and falls by more than rounding, so that two roots could hide."""
    slopes = cells.log_ratio @ _TO_SLOPES.T
    size = abs(cells.log_mass - cells.u).max(axis=(0, 2))
    noise = 1e-12 * (1 + size) + 300 * roughness(cells.log_ratio)
    return np.asarray(np.minimum(slopes.max(axis=-1), -slopes.min(axis=-1)) > noise)

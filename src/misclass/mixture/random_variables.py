"""SciPy's newer distributions, such as `stats.Normal`, as the frozen ones that the rest expects.

One that has a frozen twin becomes that twin, and so keeps what is special to its family: the
normal's exact log ratio, the beta prior's quadrature, a conjugate prior's name. SciPy has no public
way to tell the twin, so where its private names change, a variable is merely wrapped.
"""

from typing import Any

import numpy as np
from scipy import stats

from misclass.checks import Floats
from misclass.mixture.distributions import Distribution, parameters, shape_names


def freeze(variable: Any, name: str) -> Distribution:
    """The frozen distribution with the law of `variable`, which an error calls `name`."""
    _mend(variable)
    if (twin := _twin(variable)) is not None:
        return twin
    low, high = variable.support()
    if np.ndim(low) or np.ndim(high):
        raise ValueError(f"{name} must be one distribution, but its parameters are arrays")
    if not low < high:
        raise ValueError(f"{name} has invalid parameters: {variable}")
    if _is(variable, "DiscreteDistribution"):
        raise ValueError(f"{name} is a discrete {variable}, of no family that scipy.stats has")
    return Wrapped(variable, a=float(low), b=float(high), name="random_variable")()


def _mend(variable: Any) -> None:
    """SciPy turns a copied or unpickled `Normal` into a standard one that still holds μ and σ.

    scikit-learn copies a prior whenever it clones an estimator.
    """
    if _is(variable, "StandardNormal") and getattr(variable, "_original_parameters", None):
        variable.__class__ = type(stats.Normal(mu=0, sigma=1))
    for part in getattr(variable, "components", ()):
        _mend(part)
    if hasattr(variable, "_dist"):
        _mend(variable._dist)


def _is(variable: Any, kind: str) -> bool:
    return any(base.__name__ == kind for base in type(variable).__mro__)


def _twin(variable: Any) -> Distribution | None:
    if isinstance(variable, stats.Normal):
        return stats.norm(variable.mu, variable.sigma)
    if isinstance(variable, stats.Uniform):
        return stats.uniform(variable.a, variable.b - variable.a)
    if _is(variable, "Binomial"):
        # Its count is a float, which the frozen one's sampler refuses.
        n = variable.n
        return stats.binom(int(n) if np.ndim(n) == 0 and np.isfinite(n) else n, variable.p)
    if _is(variable, "ShiftedScaledDistribution"):
        inner = _twin(getattr(variable, "_dist", None))
        if inner is None or not np.all(variable.scale > 0):
            return None
        *shapes, loc, scale = parameters(inner).values()
        return inner.dist(*shapes, variable.loc + variable.scale * loc, variable.scale * scale)
    # `make_distribution` borrows a family's methods, which are still bound to that family.
    for formula in vars(type(variable)).values():
        family = getattr(formula, "__self__", None)
        if isinstance(family, stats.rv_continuous | stats.rv_discrete):
            shapes = [getattr(variable, shape) for shape in shape_names(family)]
            if isinstance(family, stats.rv_discrete):
                shapes = [int(s) if np.ndim(s) == 0 and s % 1 == 0 else s for s in shapes]
            return family(*shapes)
    return None


class Wrapped(stats.rv_continuous):  # type: ignore[misc]
    """A family whose one member is a continuous random variable."""

    def __init__(self, variable: Any, **settings: Any) -> None:
        self.variable = variable
        super().__init__(**settings)

    def __setstate__(self, state: dict[str, Any]) -> None:
        _mend(state["variable"])
        super().__setstate__(state)

    def _updated_ctor_param(self) -> dict[str, Any]:
        # Freezing builds the family anew from these.
        return {**super()._updated_ctor_param(), "variable": self.variable}

    def _pdf(self, x: Floats) -> Any:
        return self.variable.pdf(x)

    def _logpdf(self, x: Floats) -> Any:
        return self.variable.logpdf(x)

    def _cdf(self, x: Floats) -> Any:
        return self.variable.cdf(x)

    def _sf(self, x: Floats) -> Any:
        return self.variable.ccdf(x)

    def _ppf(self, q: Floats) -> Any:
        return self.variable.icdf(q)

    def _isf(self, q: Floats) -> Any:
        return self.variable.iccdf(q)

    def _munp(self, order: int) -> Any:
        return self.variable.moment(order)

    def _rvs(self, size: Any = None, random_state: Any = None) -> Any:
        return self.variable.sample(size, rng=np.random.default_rng(random_state))

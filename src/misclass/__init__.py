"""The Bayes rule for a two-part mixture, and estimators of a rule's error rate."""

from importlib import import_module
from typing import Any

# Names load on first use: SciPy takes a second to import, which `misclass --help` and a workflow
# with nothing to do must not pay.
_HOMES = {
    "classify": "mixture.bayes",
    "BayesClassification": "mixture.bayes",
    "Classification": "mixture.classification",
    "DiscretePrior": "mixture.priors",
    "theta_mle": "mixture.mle",
    "theta_moment": "mixture.estimators",
    "theta_newton": "mixture.estimators",
    "classify_expansion": "mixture.expansion",
    "classify_plugin": "mixture.plugin",
    "Mixture": "mixture.model",
    "classify_unknown": "mixture.unknown",
    "error_variances": "error.variances",
    "estimate_error": "error.estimate",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__

"""The Bayes rule for a two-part mixture, and estimators of a rule's error rate."""

# SciPy takes a second to import, which `--help` and a workflow with nothing to do must not pay.
lazy from misclass.error.bounds import chapman_robbins_bound
lazy from misclass.error.conditional import ConditionalNormal, conditional_normal
lazy from misclass.error.estimate import ErrorEstimate, estimate_error
lazy from misclass.error.linear import LinearRule, linear_rule
lazy from misclass.error.planning import RequiredSizes, required_sizes
lazy from misclass.error.variances import ErrorVariances, error_variances
lazy from misclass.mixture.approximate import (
    Approximation,
    classify_expansion,
    classify_newton,
    classify_plugin,
)
lazy from misclass.mixture.calibration import Calibration, calibrate
lazy from misclass.mixture.distributions import parse_distribution
lazy from misclass.mixture.estimators import theta_mle, theta_moment, theta_newton
lazy from misclass.mixture.exact import classify, classify_values, from_probability, from_ratio
lazy from misclass.mixture.goodness import Goodness, MisfitError, MisfitWarning, goodness_of_fit
lazy from misclass.mixture.limits import Limits
lazy from misclass.mixture.model import Mixture
lazy from misclass.mixture.null import NullClassification, classify_with_null
lazy from misclass.mixture.priors import DiscretePrior
lazy from misclass.mixture.reference import (
    ReferenceClassification,
    classify_scores,
    goodness_of_reference,
)
lazy from misclass.mixture.result import BayesClassification, CheckedClassification, Classification
lazy from misclass.mixture.unknown import UnknownClassification, classify_unknown

__all__ = [
    "Approximation",
    "BayesClassification",
    "Calibration",
    "CheckedClassification",
    "Classification",
    "ConditionalNormal",
    "DiscretePrior",
    "ErrorEstimate",
    "ErrorVariances",
    "Goodness",
    "Limits",
    "LinearRule",
    "MisfitError",
    "MisfitWarning",
    "Mixture",
    "NullClassification",
    "ReferenceClassification",
    "RequiredSizes",
    "UnknownClassification",
    "calibrate",
    "chapman_robbins_bound",
    "classify",
    "classify_expansion",
    "classify_newton",
    "classify_plugin",
    "classify_scores",
    "classify_unknown",
    "classify_values",
    "classify_with_null",
    "conditional_normal",
    "error_variances",
    "estimate_error",
    "from_probability",
    "from_ratio",
    "goodness_of_fit",
    "goodness_of_reference",
    "linear_rule",
    "parse_distribution",
    "required_sizes",
    "theta_mle",
    "theta_moment",
    "theta_newton",
]

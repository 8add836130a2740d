"""The priors and the rules that the study compares."""

PRIORS = ("good", "uniform", "bad")

# The order is that of the report's tables.
RULES = {
    "bayes.good": "Exact, good prior",
    "bayes.uniform": "Exact, uniform prior",
    "bayes.bad": "Exact, bad prior",
    "expansion.good": "Expansion, good prior",
    "expansion.bad": "Expansion, bad prior",
    "newton.good": "Newton, good prior",
    "newton.bad": "Newton, bad prior",
    "plugin.mle": "Plug-in, MLE",
    "plugin.moment": "Plug-in, moments",
    "limit.mle": "Limit at the MLE",
}


def prior_shapes(theta: float, weight: float) -> dict[str, tuple[float, float]]:
    """Beta parameters for each prior. The good one peaks at θ, and the bad one 1/2 away from it."""
    wrong = theta + 0.5 if theta <= 0.5 else theta - 0.5
    return {
        "good": (1 + weight * theta, 1 + weight * (1 - theta)),
        "uniform": (1, 1),
        "bad": (1 + weight * wrong, 1 + weight * (1 - wrong)),
    }

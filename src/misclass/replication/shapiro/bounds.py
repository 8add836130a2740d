"""The paper's inequalities that involve no sample, checked on a grid."""

import numpy as np

from misclass.mixture.approximate.curve import Curve
from misclass.mixture.approximate.estimators import score_sums
from misclass.replication import montecarlo
from misclass.replication.evidence import Measurement

LOG_RATIOS = np.linspace(-20, 20, 161)


def domination(theta: float) -> Measurement:
    """The greatest |∂ᵏ log f / ∂θᵏ| / G_k for k up to 5, with ε half of what the paper allows.

    The derivative is ±(k - 1)! uᵏ, where u is the score, and the factorial cancels.
    """
    reach = min(theta, 1 - theta) / 2
    thetas, log_ratios = np.meshgrid(np.linspace(theta - reach, theta + reach, 21), LOG_RATIOS)
    largest = np.abs(score_sums(log_ratios.reshape(-1, 1), thetas.ravel())[0]).max()
    k = np.arange(1.0, 6.0)
    bound = (theta - reach) ** -k + (1 - theta - reach) ** -k
    return montecarlo.exact((largest**k / bound).max())


def curvature() -> Measurement:
    """The greatest |Ψ''(w, θ*)| over its bound in Lemma 2's proof, for any θ* and θ̂ on a grid."""
    thetas = np.linspace(0.01, 0.99, 50)
    log_ratios = np.tile(LOG_RATIOS / 2, (len(thetas), 1))
    second = Curve.taylor(thetas, np.zeros_like(thetas), np.ones_like(thetas)).at(log_ratios)
    second -= Curve.plain(thetas).at(log_ratios)
    w, mle = np.exp(log_ratios), thetas[:, None]
    bound = 2 * w * (1 + w) / np.minimum(mle * w, 1 - mle) ** 3
    return montecarlo.exact((np.abs(second).max(axis=0) / bound).max())

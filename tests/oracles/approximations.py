"""Sections 5 to 7 in the paper's own terms, with mpmath's numerical derivatives."""

import mpmath


def log_likelihood(log_ratios):
    def at(theta):
        return mpmath.fsum(mpmath.log(theta * mpmath.exp(r) + 1 - theta) for r in log_ratios)

    return at


@mpmath.workdps(50)
def newton(log_ratios, theta, steps):
    theta = mpmath.mpf(theta)
    for _ in range(steps):
        _, first, second = mpmath.diffs(log_likelihood(log_ratios), theta, 2)
        theta -= first / second
    return float(theta)


@mpmath.workdps(50)
def expansion(log_ratios, theta, density, factors=(0.5, 1, 3), ratios=None):
    """γ0 + γ2/n at `ratios` or the sample's, with `factors` on γ2's terms in Ψ'', λ' and a3."""
    n, theta = len(log_ratios), mpmath.mpf(theta)
    _, _, second, third = mpmath.diffs(log_likelihood(log_ratios), theta, 3)
    b2, a3 = -second / n, third / (6 * n)
    prior = mpmath.diff(density, theta) / density(theta)

    def at(w):
        psi, d1, d2 = mpmath.diffs(lambda t: w * t / (w * t + 1 - t), theta, 2)
        return float(psi + mpmath.fdot(factors, [d2 / b2, d1 * prior / b2, a3 * d1 / b2**2]) / n)

    return [at(mpmath.exp(r)) for r in ratios or log_ratios]

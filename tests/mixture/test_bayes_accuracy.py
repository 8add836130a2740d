"""The exact rule against oracles that share none of its method."""

import mpmath
import numpy as np
import pytest
from oracles import bayes_rule as oracle
from scipy import optimize, special, stats

from misclass import DiscretePrior, classify, theta_mle
from misclass.mixture.numerics.beta_prior import rule_size
from misclass.mixture.numerics.quadrature import gauss_rule

INF = np.inf
SHORT = {
    "one": [0.7],
    "ordinary": np.random.default_rng(0).normal(0, 2, 14),
    "all h": -np.random.default_rng(1).exponential(3, 12),
    "all g": np.random.default_rng(2).exponential(3, 12),
    "extreme": [-2000, -800, -560, -30, 0.2, 1, 40, 750, 5000, 1e300],
    "known": [INF, INF, -INF, -0.5, 0.1],
    "tiny beside many g": [-570] + [25] * 11,
}
SHAPES = [
    (1, 1),
    (0.5, 0.5),
    (0.01, 0.01),
    (2.5, 1.01),
    (200, 3),
    (0.01, 1e6),
    (1e6, 0.01),
    (1e6, 1e6),
]
EDGES, HEIGHTS = np.array([0, 0.02, 0.1, 0.45, 0.5, 0.9, 1]), np.array([5, 0, 1e-30, 3, 0, 2])


def histogram_density(log_theta, _):
    bins = np.clip(np.searchsorted(EDGES, np.exp(log_theta)) - 1, 0, len(HEIGHTS) - 1)
    return np.where(HEIGHTS > 0, np.log(HEIGHTS + 1e-300), -1e12)[bins]


def normal(mean, sd):
    prior = stats.truncnorm(-mean / sd, (1 - mean) / sd, mean, sd)
    return prior, lambda log_theta, _: -(((np.exp(log_theta) - mean) / sd) ** 2) / 2, (0, 1)


DENSITIES = {
    "uniform": (None, oracle.beta_density(1, 1), (0, 1)),
    "Jeffreys": (stats.beta(0.5, 0.5), oracle.beta_density(0.5, 0.5), (0, 1)),
    "spiky": (stats.beta(0.01, 0.01), oracle.beta_density(0.01, 0.01), (0, 1)),
    "stubborn": (stats.beta(a=1e6, b=2.5), oracle.beta_density(1e6, 2.5), (0, 1)),
    "histogram": (stats.rv_histogram((HEIGHTS, EDGES), density=True)(), histogram_density, EDGES),
    "sub-interval": (stats.uniform(0.25, 0.125), oracle.beta_density(1, 1), (0.25, 0.375)),
    "triangle": (
        stats.triang(0.3),
        lambda log_theta, log_rest: np.minimum(log_theta - np.log(0.3), log_rest - np.log(0.7)),
        (0, 0.3, 1),
    ),
    "steep triangle": (
        stats.triang(0.999),
        lambda log_theta, log_rest: np.minimum(log_theta - np.log(0.999), log_rest - np.log(0.001)),
        (0, 0.999, 1),
    ),
    "narrow normal": normal(0.8, 0.01),
    "power law": (stats.powerlaw(0.5), oracle.beta_density(0.5, 1), (0, 1)),
}


def assert_right(probability, theta, expected):
    np.testing.assert_allclose(probability, expected[0], rtol=0, atol=1e-11)
    np.testing.assert_allclose(probability, expected[0], rtol=1e-7, atol=1e-257)
    assert theta == pytest.approx(expected[1], abs=1e-11)


def tied_sample(n, shift, theta):
    """Ten distinct log ratios and their counts, so that the oracle's work does not grow with n."""
    z = stats.norm.ppf((np.arange(5) + 0.5) / 5)
    values = np.append(shift * z + shift**2 / 2, shift * z - shift**2 / 2)
    counts = np.random.default_rng(n).multinomial(n, np.repeat([theta, 1 - theta], 5) / 5)
    return values[counts > 0], counts[counts > 0]


def check_tied(values, counts, prior, density, breaks):
    fit = classify(np.repeat(values, counts), prior)
    expected = oracle.by_quadrature(values, counts, density, breaks)
    last = np.cumsum(counts) - 1
    assert_right(fit.probability[last], fit.theta, expected)
    np.testing.assert_array_equal(fit.probability, np.repeat(fit.probability[last], counts))
    np.testing.assert_array_equal(fit.labels[last], expected[0] > 0.5 + 1e-12)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", SHORT)
def test_beta_priors_match_the_sum_over_labellings(name, shape):
    log_ratio = np.clip(SHORT[name], -1e5, 1e5) if name == "extreme" else SHORT[name]
    expected = oracle.by_counting(log_ratio, oracle.beta_moment(*shape))
    # Zeros leave the posterior alone, and take a short batch down the paths of the longer ones.
    for padding in (0, 100, 1000, 2500):
        fit = classify(np.append(SHORT[name], np.zeros(padding)), stats.beta(*shape))
        assert_right(fit.probability[: len(log_ratio)], fit.theta, expected)


@pytest.mark.parametrize(
    ("points", "weights"),
    [([0.3], [1]), ([0, 0.2, 0.8], [2, 1, 1]), ([1, 1e-90, 0.5, 0], [1, 1, 1e-200, 1])],
)
@pytest.mark.parametrize("name", [name for name in SHORT if name != "extreme"])
def test_discrete_priors_match_the_sum_over_labellings(name, points, weights):
    fit = classify(SHORT[name], DiscretePrior(points, weights))
    expected = oracle.by_counting(SHORT[name], oracle.discrete_moment(points, weights))
    assert_right(fit.probability, fit.theta, expected)


@pytest.mark.parametrize("log_ratio", [[5000, -5001], [900, -1400, 0.3], [INF, -3000]])
def test_a_prior_on_the_two_ends_weighs_huge_log_ratios_in_full(log_ratio):
    fit = classify(log_ratio, DiscretePrior([0, 1]))
    expected = oracle.by_counting(log_ratio, oracle.discrete_moment([0, 1], [1, 1]))
    assert_right(fit.probability, fit.theta, expected)


@pytest.mark.parametrize("name", DENSITIES)
@pytest.mark.parametrize(
    ("n", "shift", "theta"),
    [
        (7, 1, 0.5),
        (900, 2, 0.3),
        (900, 30, 1),
        (2100, 0.5, 0.1),
        (50_000, 0.05, 0),
        (300_000, 6, 1e-5),
    ],
)
def test_densities_match_brute_force_quadrature(name, n, shift, theta):
    check_tied(*tied_sample(n, shift, theta), *DENSITIES[name])


@pytest.mark.parametrize(("name", "shift", "theta"), [("uniform", 0.3, 0.5), ("triangle", 6, 1)])
def test_ten_million_observations(name, shift, theta):
    check_tied(*tied_sample(10**7, shift, theta), *DENSITIES[name])


@pytest.mark.parametrize(("shift", "theta"), [(0.4, 0.0), (2, 0.3), (3, 0.98)])
def test_a_sample_without_ties(shift, theta):
    rng = np.random.default_rng(5)
    log_ratio = shift * (rng.normal(size=260) + shift * (rng.random(260) < theta)) - shift**2 / 2
    check_tied(log_ratio, np.ones(260, int), *DENSITIES["Jeffreys"])


@pytest.mark.parametrize("shape", [(1, 1), (0.5, 0.5), (0.01, 1), (1e-6, 1e-6)])
@pytest.mark.parametrize("degree", [63, 80, 99, 195, 483, 1023, 1935, 2000])
def test_one_rule_integrates_every_labelling_of_a_batch_of_moderate_size(degree, shape):
    """Most of these degrees come just before the rule grows, where it is at its worst."""
    rule, moment = gauss_rule(rule_size(degree), *shape), oracle.beta_moment(*shape)
    counts = np.unique(np.r_[:12, 0 : degree : degree // 23, degree - 11 : degree + 1]).tolist()
    with mpmath.workdps(30):
        truth = np.array([float(mpmath.log(moment(k, degree - k))) for k in counts])
    terms = np.outer(counts, np.log(rule.x)) + np.outer(
        degree - np.array(counts), np.log(rule.rest)
    )
    # Logs as large as the degree are themselves rounded.
    allowed = 1e-13 + 1e-15 * degree
    assert special.logsumexp(terms + rule.log_weight, axis=1) == pytest.approx(truth, abs=allowed)


@pytest.mark.parametrize("n", [250, 1100])
@pytest.mark.parametrize(("shift", "theta"), [(0.3, 0.3), (1.5, 0.01), (4, 0.5)])
def test_many_batches_together_match_brute_force_quadrature(n, shift, theta):
    """Alone, a batch of this size would not need a series."""
    values, counts = tied_sample(n, shift, theta)
    fit = classify(np.repeat(values, counts) * np.linspace(0.2, 1, 40)[:, None])
    expected = oracle.by_quadrature(values, counts, oracle.beta_density(1, 1))
    assert_right(fit.probability[-1, np.cumsum(counts) - 1], fit.theta[-1], expected)


def test_a_posterior_with_two_distant_peaks():
    gap = stats.rv_histogram(([1, 0, 3], [0, 0.25, 0.75, 1]), density=True)()

    def density(log_theta, _):
        return np.select(
            [log_theta < np.log(0.25), log_theta > np.log(0.75)], [0, np.log(3)], -1e12
        )

    values, counts = np.array([-2, -0.5, 0.5, 2]), np.array([9000, 5000, 5000, 9000])
    check_tied(values, counts, gap, density, (0, 0.25, 0.75, 1))


@pytest.mark.parametrize(
    ("n", "shift", "theta"), [(40, 2, 0.4), (10**6, 0.3, 0.3), (10**6, 6, 1e-5), (10**5, 3, 0.999)]
)
def test_the_mle_is_the_root_of_the_score(n, shift, theta):
    values, counts = tied_sample(n, shift, theta)
    with mpmath.workdps(40):
        terms = [(int(count), mpmath.expm1(x)) for x, count in zip(values, counts, strict=True)]
        root = mpmath.findroot(
            lambda t: sum(count * d / (1 + t * d) for count, d in terms),
            (1e-9, 1 - 1e-9),
            "bisect",
            tol=1e-25,
        )
    assert theta_mle(np.repeat(values, counts)) == pytest.approx(float(root), rel=1e-12)


def test_the_mle_on_the_boundary_and_with_known_labels():
    rows = [[-1, 0.2, -3], [1, -0.2, 3], [0, 0, 0], [INF, -INF, -INF], [INF] * 3, [-900] * 3]
    np.testing.assert_allclose(theta_mle(rows), [0, 1, 0.5, 1 / 3, 1, 0], rtol=1e-14, atol=0)


@pytest.mark.parametrize(
    ("log_ratio", "points", "weights"),
    [
        ([-0.6, 0.6] * 100, [1e-60, 0.9], [1, 1e-20]),
        ([-0.6, 0.6] * 100, [0, 1e-60, 0.9], [1, 1, 1e-20]),
        ([-1, 115], [1e-100, 1e-50, 0.5], [1, 1e-20, 1e-90]),
    ],
)
def test_a_point_of_little_weight_decides_a_tiny_probability(log_ratio, points, weights):
    theta, y = np.array(points)[:, None], np.exp(log_ratio)
    factors = theta * y + 1 - theta
    posterior = weights * factors.prod(axis=1)
    expected = posterior @ (theta * y / factors) / posterior.sum()
    fit = classify(log_ratio, DiscretePrior(points, weights))
    np.testing.assert_allclose(fit.probability, expected, rtol=1e-8)


def test_a_bin_of_little_weight_decides_a_tiny_probability():
    edges = np.array([1e-80, 2e-80, 1e-45, 2e-45, 0.4, 0.5])
    mass = np.array([1, 0, 1e-20, 0, 1e-90])
    fit = classify([-1, 103], stats.rv_histogram((mass, edges), density=False)())
    theta, y = (edges[:-1] + edges[1:])[:, None] / 2, np.exp([-1, 103])
    # To all digits, the second observation's likelihood is linear in θ wherever it counts.
    expected = mass @ theta * y[1] / (mass @ (theta * y[1] + 1))
    assert fit.probability[1] == pytest.approx(expected.item(), rel=1e-8, abs=0)


@pytest.mark.parametrize("huge", [1e12, 1e20, 1.7e308])
def test_huge_log_ratios_cancel_exactly_under_a_prior_on_the_two_ends(huge):
    fit = classify([[huge, huge, 0.3, -huge, -huge], [0.3, 0, 0, 0, 0]], DiscretePrior([0, 1]))
    np.testing.assert_allclose(fit.probability, 1 / (1 + np.exp(-0.3)), rtol=1e-14)


@pytest.mark.parametrize("points", [(0, 1), (0, 0.5), (0.5, 1), (0.2, 0.7), (0, 0.999, 1)])
def test_a_million_values_that_leave_a_discrete_prior_undecided(points):
    """Log likelihoods of some 1e7 then differ by about 1, which plain float64 sums blur."""
    values, repeats = np.sort(np.random.default_rng(0).normal(0, 60, 250)), 4000

    def imbalance(shift):
        first, last = (np.log(t * np.exp(values + shift) + (1 - t)).sum() for t in points[:2])
        return first - last

    values += optimize.brentq(imbalance, -300, 300, xtol=1e-9)
    with mpmath.workdps(40):
        y, theta = [mpmath.exp(x) for x in values.tolist()], list(map(mpmath.mpf, points))
        weights = [mpmath.fprod(t * each + (1 - t) for each in y) ** repeats for t in theta]
        shares = [weight / sum(weights) for weight in weights]
        expected = [mpmath.fdot(shares, [t * v / (t * v + (1 - t)) for t in theta]) for v in y]
    assert 0.1 < shares[0] < 0.9
    fit = classify(np.repeat(values, repeats), DiscretePrior(points))
    np.testing.assert_allclose(fit.probability[::repeats], np.array(expected, float), 0, 1e-10)

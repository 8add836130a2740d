"""The interval, cdf, cut and expected errors. Known labels make the posterior a closed form."""

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from misclass import DiscretePrior, classify


def known(from_g, from_h):
    return np.repeat([np.inf, -np.inf, 0], [from_g, from_h, 1])


def shortest(distribution, level):
    def ends(left):
        return distribution.ppf(left), distribution.isf(1 - level - left)

    def imbalance(left):
        return np.diff(distribution.logpdf(ends(left)))[0]

    return ends(optimize.brentq(imbalance, 1e-12, 1 - level - 1e-12, xtol=1e-15))


def histogram(weights, edges):
    return stats.rv_histogram((weights, edges), density=False)()


@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
@pytest.mark.parametrize(("g", "h"), [(2, 9), (95, 100), (3, 40_000), (30_000, 70_000)])
@pytest.mark.parametrize(
    ("prior", "a", "b"), [(None, 1, 1), (stats.beta(0.5, 0.5), 0.5, 0.5), (stats.triang(1), 2, 1)]
)
def test_interval_and_cdf_of_a_conjugate_posterior(prior, a, b, g, h, level):
    fit, posterior = classify(known(g, h), prior), stats.beta(a + g, b + h)
    expected = shortest(posterior, level)
    assert fit.theta_interval(level) == pytest.approx(expected, abs=1e-6 * posterior.std())
    assert fit.theta_cdf(expected) == pytest.approx(posterior.cdf(expected), abs=1e-9)


@pytest.mark.parametrize("a", [1, 0.5, 0.01])
@pytest.mark.parametrize("n", [5, 500])
def test_the_interval_touches_the_end_that_the_data_favour(a, n):
    reach = stats.beta(a, a + n).ppf(0.95)
    low, high = classify(known(0, n), stats.beta(a, a)).theta_interval()
    assert (low, high) == (0, pytest.approx(reach, rel=1e-7))
    low, high = classify(known(n, 0), stats.beta(a, a)).theta_interval()
    assert (1 - low, high) == (pytest.approx(reach, rel=1e-7), 1)


@pytest.mark.parametrize(
    ("prior", "level", "expected"),
    [
        (None, 0.9, (0, 0.9)),
        (stats.uniform(0.2, 0.5), 0.5, (0.2, 0.45)),
        (stats.beta(0.5, 0.5), 0.5, (0, 0.5)),
        (histogram([1, 0, 1], [0.1, 0.3, 0.8, 0.9]), 0.5, (0.8, 0.9)),
        (histogram([1, 0, 1], [0.1, 0.3, 0.8, 0.9]), 0.75, (0.2, 0.9)),
        (histogram([4, 1, 5], [0, 0.01, 0.5, 1]), 0.3, (0, 0.0075)),
        (DiscretePrior([0.1, 0.2, 0.3, 0.4]), 0.5, (0.1, 0.2)),
        (DiscretePrior([0, 0.5, 0.6, 1], [3, 2, 2, 3]), 0.7, (0.5, 1)),
        (DiscretePrior([0.3]), 0.95, (0.3, 0.3)),
    ],
)
def test_the_interval_is_the_leftmost_shortest_one(prior, level, expected):
    assert classify([0], prior).theta_interval(level) == pytest.approx(expected, abs=1e-9)


def test_no_interval_is_shorter_under_a_many_peaked_posterior():
    rng = np.random.default_rng(3)
    grid = np.linspace(0, 1, 200_001)
    middles = (grid[1:] + grid[:-1]) / 2
    for level in np.linspace(0.1, 0.95, 12):
        prior = histogram(rng.random(10) ** 3 * (rng.random(10) < 0.8), np.linspace(0, 1, 11))
        cdf = np.append(0, np.cumsum(prior.pdf(middles) * middles**2 * (1 - middles) ** 3))
        cdf /= cdf[-1]
        reach = np.searchsorted(cdf, cdf[cdf < 1 - level] + level)
        low, high = classify(known(2, 3), prior).theta_interval(level)
        assert high - low == pytest.approx((grid[reach] - grid[: len(reach)]).min(), abs=2e-5)
        assert np.diff(np.interp([low, high], grid, cdf))[0] == pytest.approx(level, abs=1e-8)


@pytest.mark.parametrize("costs", [(1, 1), (1, 9), (50, 1)])
@pytest.mark.parametrize(("a", "g", "h"), [(1, 3, 9), (0.01, 0, 4), (0.5, 0, 900)])
def test_the_probability_crosses_its_threshold_at_the_cut(a, g, h, costs):
    fit = classify(known(g, h), stats.beta(a, a), costs=costs)

    def integrand(s):
        log_density = (a + g) * special.log_expit(s) + (a + h) * special.log_expit(-s)
        return special.expit(s + fit.cut) * np.exp(log_density - special.betaln(a + g, a + h))

    mean, _ = integrate.quad(integrand, -fit.cut - 60, 60, points=[-fit.cut, 0], limit=500)
    assert mean == pytest.approx(costs[0] / sum(costs), abs=1e-9)
    assert fit.probability_at([fit.cut]) == pytest.approx([mean], abs=1e-9)


def test_a_known_theta_gives_the_classical_cut():
    assert classify([1], DiscretePrior([0.2])).cut == pytest.approx(np.log(4), abs=1e-13)
    assert classify([1], DiscretePrior([0.2]), costs=(1, 8)).cut == pytest.approx(np.log(0.5))


@pytest.mark.parametrize(
    ("points", "cut"), [([0], np.inf), ([1], -np.inf), ([0, 0, 0.5], np.inf), ([0, 1, 1], -np.inf)]
)
def test_the_cut_is_infinite_where_the_threshold_is_never_crossed(points, cut):
    assert classify([0], DiscretePrior(points)).cut == cut


def test_the_cdf_of_a_discrete_posterior_includes_its_atoms():
    fit = classify([np.log(3)], DiscretePrior([0, 0.5, 1]))
    assert fit.theta_cdf([-1, 0, 0.5, 0.9, 1]) == pytest.approx([0, 1 / 6, 1 / 2, 1 / 2, 1])


def test_expected_errors_match_the_errors_made_when_the_prior_is_true():
    rng = np.random.default_rng(0)
    from_g = rng.random((20_000, 10)) < rng.beta(2, 5, (20_000, 1))
    log_ratio = rng.normal(size=from_g.shape) + from_g - 0.5
    fit = classify(log_ratio, stats.beta(2, 5), costs=(1, 3))
    excess = (fit.labels != from_g).sum(axis=1) - fit.expected_errors
    assert abs(excess.mean()) < 4 * stats.sem(excess) < 0.05


@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
@pytest.mark.parametrize("width", [0.078, 0.27, 0.5, 0.9])
@pytest.mark.parametrize("peak", [0, 0.2, 0.5, 1])
def test_the_interval_holds_its_mass_where_the_density_falls_to_zero(peak, width, level):
    cut_off = np.sqrt(1 - level) * np.array([peak, peak - 1])
    interval = classify([0], stats.triang(peak, 0, width)).theta_interval(level)
    assert interval == pytest.approx(width * np.add([0, 1], cut_off), abs=1e-8)


@pytest.mark.parametrize("n", [1, 500])
def test_the_interval_starts_at_zero_when_nearly_all_the_mass_underflows(n):
    low, high = classify(np.zeros(n), stats.beta(1e-5, 2)).theta_interval()
    assert low == 0 < high < 1e-250


@pytest.mark.parametrize(("a", "false_g"), [(0.01, 1e3), (0.01, 1e6), (1e-4, 1), (1e-6, 9)])
def test_the_cut_reaches_into_the_tail_of_a_spiky_prior(a, false_g):
    # Under Beta(a, 1), 1 - E[Ψ(w, θ)] tends to w^-a / sinc(a).
    cut = np.log((1 + false_g) / np.sinc(a)) / a
    assert classify([0], stats.beta(a, 1), costs=(false_g, 1)).cut == pytest.approx(cut, rel=1e-9)
    assert classify([0], stats.beta(1, a), costs=(1, false_g)).cut == pytest.approx(-cut, rel=1e-9)

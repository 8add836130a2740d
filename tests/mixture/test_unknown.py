"""`classify_unknown` against enumeration, a count of labellings, a grid, and Gibbs sampling."""

import numpy as np
import pandas as pd
import pytest
from oracles.unknown import (
    count_labellings,
    enumerate_theta_cdf,
    enumerate_unknown,
    gibbs_spreads,
    grid_normal,
)
from scipy import integrate, optimize, stats

from misclass import MisfitError, MisfitWarning, classify_unknown
from misclass.mixture.numerics import two_components, unknown_means, unknown_spreads

PRIORS = {
    "normal": stats.norm,
    "poisson": lambda shape, scale: stats.gamma(shape, scale=scale),
    "exponential": lambda shape, scale: stats.invgamma(shape, scale=scale),
}
SMALL = {
    "one value": ("normal", [0.7], (0, 3), (2, 8)),
    "one component": ("normal", [-1.1, 0.3, 0.2, 1.4, -0.5, 0.9, -0.2], (0, 5), (1, 1)),
    "overlap": ("normal", [-1.1, 0.3, 2.2, 1.4, -0.5, 2.9, 3.1, 0.8], (1, 2), (0.5, 0.5)),
    "three clusters": ("normal", [-20.1, -19.8, 0.1, -0.1, 20, 20], (0, 30), (1, 1)),
    "a far outlier": ("normal", [0.1, -0.4, 0.8, 1e4], (0, 1e4), (1, 1)),
    "a prior far away": ("normal", [0.1, -0.4, 0.8, 3.5, 4.1], (-20, 3), (0.1, 30)),
    "counts": ("poisson", [0, 2, 1, 7, 3, 1, 5, 9], (2, 3), (2, 3)),
    "only zeros": ("poisson", [0] * 6, (0.5, 1), (1, 1)),
    "large counts": ("poisson", [10020, 9890, 10310, 10150, 9970], (1, 10310), (1, 1)),
    "waits": ("exponential", [0.1, 0.5, 9.0, 0.02, 4.2, 1.3, 17.0], (2, 3), (3, 1)),
    "a zero wait": ("exponential", [0, 0.5, 1.2, 0.8], (1, 0.01), (1, 1)),
    "two peaks in a tilt": ("exponential", [0.737], (0.1, 1e-4), (2, 8)),
}


def two_normals(n, theta, gap, spread=1.0, seed=0):
    """A sample from θN(0, 1) + (1-θ)N(gap, spread²), and its true labels."""
    rng = np.random.default_rng(seed)
    z = rng.random(n) < theta
    return np.where(z, rng.normal(size=n), rng.normal(gap, spread, n)), z


@pytest.mark.parametrize(("family", "x", "prior", "shapes"), SMALL.values(), ids=SMALL)
def test_agrees_with_enumeration(family, x, prior, shapes):
    sigma = 1 if family == "normal" else None
    priors = {"prior": stats.beta(*shapes), "component_prior": PRIORS[family](*prior)}
    fit = classify_unknown(x, family, sigma=sigma, on_misfit="ignore", **priors)
    probability, theta = enumerate_unknown(x, family, prior, shapes, sigma)
    assert fit.error <= 1e-6
    assert np.abs(fit.probability - probability).max() <= max(fit.error, 1e-9)
    assert fit.theta == pytest.approx(theta, abs=1e-6)
    assert (fit.labels == (probability > 0.5)).all()


@pytest.mark.parametrize(
    ("family", "x", "sigma", "prior"),
    [
        ("normal", [50, 58, 66, 71, 80, 90], 6, (70, 40)),
        ("poisson", [0, 1, 1, 4, 8], None, (1, 8)),
        ("exponential", [0, 20, 70, 300, 4000], None, (0.25, 5)),
    ],
)
def test_default_priors_are_the_documented_ones(family, x, sigma, prior):
    expected, _ = enumerate_unknown(x, family, prior, sigma=sigma)
    assert classify_unknown(x, family, sigma=sigma).probability == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("means", [(3, 3), (2, 4), (0.1, 0.1)])
def test_overlapping_counts_agree_with_a_count_of_labellings(means):
    rng = np.random.default_rng(1)
    x = rng.poisson(rng.choice(means, 200))
    fit = classify_unknown(x, "poisson", component_prior=stats.gamma(1, scale=5))
    first = np.unique(x, return_index=True)[1]
    assert fit.probability[first] == pytest.approx(count_labellings(x, (1, 5)), abs=1e-6)


def test_a_condensed_sample_agrees_with_a_plain_grid():
    rng = np.random.default_rng(2)
    x = rng.normal(4.0 * (rng.random(400) > 0.4))
    fit = classify_unknown(x, sigma=1, component_prior=stats.norm(1, 3))
    probability, means = grid_normal(x, (1, 3), [(0.2, 0.6), (-0.8, 0.8), (3.4, 4.6)])
    assert fit.probability == pytest.approx(probability, abs=1e-6)
    assert [fit.theta, fit.alpha, fit.beta] == pytest.approx(means, abs=1e-6)


@pytest.mark.parametrize(
    ("family", "sigma"), [("normal", 1), ("normal", 0.02), ("exponential", None)]
)
def test_condensing_one_component_changes_nothing(family, sigma, monkeypatch):
    x = getattr(np.random.default_rng(3), family)(size=120)
    condensed = classify_unknown(x, family, sigma=sigma, on_misfit="ignore")
    monkeypatch.setattr(unknown_means, "ORDER", x.size)
    whole = classify_unknown(x, family, sigma=sigma, on_misfit="ignore")
    assert condensed.probability == pytest.approx(whole.probability, abs=1e-6)


@pytest.mark.parametrize(
    ("family", "means"), [("normal", (0, 2)), ("poisson", (1, 4)), ("exponential", (1, 10))]
)
def test_a_near_normal_posterior_needs_no_lattice_and_agrees_with_one(family, means, monkeypatch):
    rng = np.random.default_rng(4)
    x, sigma = getattr(rng, family)(rng.choice(means, 3000)), 1 if family == "normal" else None
    with monkeypatch.context() as patch:
        patch.setattr(unknown_means, "MOST_POINTS", 0)
        quick = classify_unknown(x, family, sigma=sigma)
    monkeypatch.setattr(unknown_means, "HERMITE_ORDERS", ())
    slow = classify_unknown(x, family, sigma=sigma)
    assert quick.probability == pytest.approx(slow.probability, abs=1e-6)
    assert [quick.alpha, quick.beta] == pytest.approx([slow.alpha, slow.beta], abs=1e-5)
    assert quick.theta_cdf(slow.theta_interval()) == pytest.approx(
        slow.theta_cdf(slow.theta_interval()), abs=1e-3
    )


@pytest.mark.parametrize("name", ["one component", "three clusters", "counts", "waits"])
def test_the_distribution_of_theta_agrees_with_enumeration(name):
    (family, x, prior, _), at = SMALL[name], np.linspace(0, 1, 201)
    sigma = 1 if family == "normal" else None
    fit = classify_unknown(x, family, sigma=sigma, component_prior=PRIORS[family](*prior))
    assert fit.theta_cdf(at) == pytest.approx(
        enumerate_theta_cdf(x, family, prior, at, sigma), abs=2e-3
    )
    ends = enumerate_theta_cdf(x, family, prior, fit.theta_interval(0.9), sigma)
    assert ends[1] - ends[0] == pytest.approx(0.9, abs=2e-3)


@pytest.mark.parametrize("sigma", [1, None])
def test_with_certain_labels_theta_is_a_beta(sigma):
    x, z = two_normals(200, 0.2, 50)
    fit, at = classify_unknown(x, sigma=sigma), np.linspace(0.1, 0.3, 21)
    assert (fit.labels == z).all()
    assert fit.theta_cdf(at) == pytest.approx(
        stats.beta.cdf(at, 1 + z.sum(), 201 - z.sum()), abs=2e-3
    )
    assert fit.theta_mode == pytest.approx(z.mean(), abs=1e-3)


@pytest.mark.parametrize(
    ("x", "floor"),
    [([-1.3, -0.4, 0.1, 0.3, 0.9, 2.8, 3.9, 4.4, 6.5], 0.1), ([0, 0, 0, 0, 1, 1, 4, 5, 7, 9], 1)],
)
def test_unknown_spreads_agree_with_gibbs_sampling(x, floor):
    chains, theta = gibbs_spreads(x, floor, np.random.default_rng(5), chains=500, sweeps=500)
    fit, at = classify_unknown(x), np.linspace(0, 1, 11)
    assert fit.probability == pytest.approx(chains.mean(axis=0), abs=0.005)
    assert fit.theta_cdf(at) == pytest.approx((theta[:, None] <= at).mean(axis=0), abs=0.008)


def test_both_integrations_of_unknown_spreads_agree_and_repeat_themselves(monkeypatch):
    x, _ = two_normals(3000, 0.3, 5, 2)
    quick = classify_unknown(x)
    monkeypatch.setattr(unknown_spreads, "HERMITE_ORDERS", ())
    monkeypatch.setattr(unknown_spreads, "ORDER", 20)
    slow = classify_unknown(x)
    assert 0 < np.abs(quick.probability - slow.probability).max() < 1e-3
    assert (classify_unknown(x).probability == slow.probability).all()


def test_unequal_spreads_are_found_and_make_two_cuts():
    x, _ = two_normals(20_000, 0.4, 3, 3)
    fit = classify_unknown(100 + 10 * x)
    found = [fit.theta, fit.alpha, fit.beta, fit.alpha_sd, fit.beta_sd]
    assert found == pytest.approx([0.4, 100, 130, 10, 30], rel=0.03)
    # The roots of log(0.4·3/0.6) - x²/2 + (x - 3)²/18.
    assert fit.cuts == pytest.approx(
        100 + 10 * np.sort(np.roots([8, 6, -9 - 18 * np.log(2)])), abs=1
    )
    assert fit.probability_at(fit.cuts) == pytest.approx(0.5, abs=1e-6)
    assert (fit.labels == ((fit.cuts[0] < 100 + 10 * x) & (100 + 10 * x < fit.cut))).all()
    assert "g is the lower" in fit.description
    assert "between" in fit.description
    assert not fit.one_component


def test_components_with_one_mean_are_told_apart_by_spread():
    half = np.r_[
        stats.halfnorm.ppf(np.arange(0.5, 400) / 400),
        4 * stats.halfnorm.ppf(np.arange(0.5, 100) / 100),
    ]
    fit = classify_unknown(np.r_[half, -half[:400], -half[400:] + 0.01])
    assert "g is the narrower" in fit.description
    assert fit.theta_interval() == pytest.approx((0.8, 0.8), abs=0.06)
    assert fit.probability.max() > 0.9


@pytest.mark.parametrize(
    "spoil",
    [np.round, lambda x: np.r_[x, [4.2] * 20], lambda x: np.r_[x, 4.2 + 1e-15 * np.arange(20)]],
    ids=["rounded", "tied", "tied but for rounding error"],
)
def test_no_component_collapses_onto_ties(spoil):
    fit = classify_unknown(spoil(two_normals(200, 0.3, 4)[0]))
    assert [fit.alpha, fit.beta] == pytest.approx([0, 4], abs=0.5)
    assert [fit.alpha_sd, fit.beta_sd] == pytest.approx([1, 1], abs=0.3)


def test_the_peak_fits_at_least_as_well_as_the_truth():
    # Here the search passes a narrow peak that is only an error of its rough likelihood.
    x, _ = two_normals(6000, 0.8, 0, 1.6, seed=35)
    truth = 0.8 * stats.norm.pdf(x) + 0.2 * stats.norm.pdf(x, 0, 1.6)
    assert np.log(sum(classify_unknown(x).densities(x)) / truth).sum() > 0


def test_very_uneven_costs_make_no_stray_cuts():
    x = two_normals(200, 0.3, 4, seed=1)[0]
    fit = classify_unknown(x, costs=(1e5, 1))
    assert (fit.labels == (fit.probability_at(x) > 1 - 1e-5)).mean() > 0.98
    assert len(fit.cuts) <= 2


def test_a_long_curved_ridge_is_followed_to_its_end():
    rng = np.random.default_rng([5000, 34])
    x = np.where(rng.random(5000) < 0.3, rng.normal(size=5000), rng.normal(2, 1, 5000))
    fit = classify_unknown(x)
    assert fit.error < 0.005
    assert 0.9 < fit.theta_cdf(0.55) < 0.998


def test_the_interval_reaches_the_end_of_the_profile_likelihood():
    rng = np.random.default_rng([5000, 113])
    x = np.where(rng.random(5000) < 0.3, rng.normal(size=5000), rng.normal(2, 1, 5000))
    fit = classify_unknown(x)
    low, high = fit.theta_interval()

    def deviance(parameters, theta):
        g, h = stats.norm.pdf(x, parameters[:2, None], np.exp(parameters[2:, None]))
        return -2 * np.log(theta * g + (1 - theta) * h).sum()

    at_low, *inside = (
        optimize.minimize(deviance, [0, 2, 0, 0], (theta,), tol=0.01).fun
        for theta in (low, 0.45, 0.5)
    )
    # The shortest interval starts at 0.365, where this is about 2.
    assert at_low - min(inside) == pytest.approx(stats.chi2.ppf(0.95, 1), abs=0.7)
    assert np.diff(fit.theta_cdf([low, high])) > 0.95


def test_a_node_is_not_taken_for_a_cluster(monkeypatch):
    rng = np.random.default_rng([200, 2])
    x = np.where(rng.random(200) < 0.3, rng.normal(size=200), rng.normal(2, 1, 200))
    monkeypatch.setattr(unknown_spreads, "TURNS", (2,))
    condensed = classify_unknown(x)
    monkeypatch.setattr(unknown_spreads, "ORDER", x.size)
    assert condensed.probability == pytest.approx(classify_unknown(x).probability, abs=0.005)


def test_parabolas_give_the_sums_of_plain_densities_however_narrow():
    x, weights = np.linspace(-0.5, 0.5, 11), np.full(12, 1 / 12)
    sds = 10.0 ** -np.arange(12)
    rows = np.column_stack(np.broadcast_arrays(0.4, x[2], 0.1, np.log(sds), -1))
    mixtures = two_components.Parabolas(unknown_spreads.NORMAL, rows)
    g = stats.logistic.cdf(0.4) * stats.norm.pdf(x, x[2], sds[:, None])
    f = g + stats.logistic.sf(0.4) * stats.norm.pdf(x, 0.1, np.exp(-1))
    found = mixtures.log_likelihood(two_components.Panels.of(x, np.arange(12), 11))
    assert found == pytest.approx(np.log(f * (2 * np.pi) ** 0.5).sum(axis=1), abs=1e-5)
    assert mixtures.probability(weights, x) == pytest.approx(weights @ (g / f), abs=1e-6)


def test_a_lone_outlier_borrows_its_spread():
    fit = classify_unknown(np.r_[two_normals(100, 1, 0)[0], 9999])
    assert fit.labels.tolist() == [True] * 100 + [False]
    assert fit.beta_sd == pytest.approx(fit.alpha_sd, rel=0.3)


@pytest.mark.parametrize("sigma", [1, None])
def test_one_component_is_reported(sigma):
    fit = classify_unknown(two_normals(150, 1, 0)[0], sigma=sigma)
    assert fit.one_component
    assert "One component explains the data" in fit.description


def test_a_wrong_sigma_or_family_is_refused():
    x, _ = two_normals(5000, 0.3, 5, 2.5)
    with pytest.raises(MisfitError, match="do not fit a mixture of two normal components"):
        classify_unknown(x, sigma=1)
    with pytest.warns(MisfitWarning):
        assert classify_unknown(np.exp(x / 2), on_misfit="warn").goodness.misfit
    with pytest.raises(MisfitError, match="two poisson"):
        classify_unknown(np.random.default_rng(0).geometric(0.05, 2000), "poisson")


@pytest.mark.parametrize("sigma", [1, None])
def test_rounding_is_no_misfit(sigma):
    fit = classify_unknown(two_normals(20_000, 0.3, 4)[0].round(), sigma=sigma)
    assert fit.goodness.distance < 0.02


@pytest.mark.parametrize("size", [100, 3000])
def test_waits_rounded_to_zero_do_not_capture_g(size):
    x = np.random.default_rng(0).exponential(np.where(np.arange(size) < 0.6 * size, 1, 10))
    exact, rounded = (classify_unknown(waits, "exponential") for waits in (x, x.round()))
    assert rounded.theta == pytest.approx(exact.theta, abs=0.04)
    assert rounded.labels.tolist() == (x.round() < rounded.cut).tolist()


@pytest.mark.parametrize("family", ["normal", "poisson", "exponential"])
def test_the_densities_hold_the_components_shares(family):
    rng = np.random.default_rng(6)
    x = getattr(rng, family)(rng.choice([2, 2, 2, 30], 2000))
    fit, at = classify_unknown(x, family), np.arange(-5, 500, 1 if family == "poisson" else 0.01)
    masses = integrate.trapezoid(fit.densities(at), at)
    assert masses == pytest.approx([fit.theta, 1 - fit.theta], abs=0.005)
    assert fit.probability_at(x[:50]) == pytest.approx(fit.probability[:50], abs=1e-4)


def test_a_column_is_one_batch_and_groups_are_several():
    x, _ = two_normals(500, 0.3, 8)
    frame = pd.DataFrame(
        {"x": x, "site": np.where(np.arange(500) % 5, "b", "a")}, index=range(7, 507)
    )
    assert np.ndim(classify_unknown(frame[["x"]]).theta) == 0
    assert classify_unknown(x[:, None]).labels.shape == (500,)
    both, alone = classify_unknown(frame.x, groups=frame.site), classify_unknown(x[::5])
    assert (both.to_frame().query("group == 'a'").probability == alone.probability).all()
    assert both.cuts[0] == alone.cuts
    assert (both.theta_mode[0], both.description[0]) == (alone.theta_mode, alone.description)
    assert both.goodness.distance[0] == alone.goodness.distance


def test_a_symmetric_sample_of_one_component_gives_both_ends_of_theta_their_weight():
    x = stats.norm.ppf((np.arange(10_000) + 0.5) / 10_000)
    fit = classify_unknown(x, sigma=1)
    assert fit.probability + fit.probability[::-1] == pytest.approx(1, abs=1e-6)
    assert fit.expected_errors > 0.4 * x.size


def test_a_tie_goes_to_the_upper_component():
    assert classify_unknown([-3, 0, 3], sigma=1).labels.tolist() == [True, False, False]


def test_costs_move_the_cut_to_their_threshold():
    x = np.linspace(-1, 4, 9)
    even, wary = (classify_unknown(x, sigma=1, costs=costs) for costs in [(1, 1), (4, 1)])
    assert wary.cut < even.cut
    assert (wary.labels == (even.probability > 0.8)).all()
    assert (wary.labels == (x < wary.cut)).all()


def test_the_cut_of_a_symmetric_sample_is_its_centre():
    assert classify_unknown([1, 2, 8, 9], sigma=1).cut == pytest.approx(5, abs=1e-6)


@pytest.mark.parametrize(("shapes", "cut"), [((30, 1), np.inf), ((1, 30), -np.inf)])
def test_a_sample_on_one_side_has_an_infinite_cut(shapes, cut):
    assert classify_unknown([0.0, 0.3], sigma=1, prior=stats.beta(*shapes)).cut == cut


@pytest.mark.parametrize(
    ("family", "shift", "scale"), [("normal", 1e6, 1e-3), ("exponential", 0, 1e-200)]
)
def test_units_do_not_matter(family, shift, scale):
    x = np.array([0.1, 0.4, 0.9, 3.0, 5.5, 6.1])
    normal = family == "normal"
    plain = classify_unknown(x, family, sigma=1 if normal else None)
    moved = classify_unknown(shift + scale * x, family, sigma=scale if normal else None)
    assert moved.probability == pytest.approx(plain.probability, abs=1e-6)
    found = (np.array([moved.alpha, moved.beta, moved.cut]) - shift) / scale
    assert found == pytest.approx([plain.alpha, plain.beta, plain.cut], abs=1e-5)


def test_batches_are_separate_samples_and_order_is_kept():
    x = np.array([[9, 0, 12, 1], [3, 40, 38, 2]])
    both = classify_unknown(x, "poisson")
    assert both.labels.tolist() == [[False, True, False, True], [True, False, False, True]]
    for row, probability, cut in zip(x, both.probability, both.cut, strict=True):
        alone = classify_unknown(row, "poisson")
        assert (alone.probability == probability).all()
        assert alone.cut == cut


def test_it_raises_rather_than_return_an_unsettled_answer(monkeypatch):
    monkeypatch.setattr(unknown_means, "MOST_POINTS", 500)
    with pytest.raises(ValueError, match="could not be integrated accurately"):
        classify_unknown([0.0, 1.0], sigma=1)


def test_steps_that_are_too_long_are_noticed_and_shortened(monkeypatch):
    monkeypatch.setattr(unknown_means, "_first_lattice", lambda *a: (np.full(2, 2.0), a[-1]))
    x = [0.0, 1.0, 5.0]
    expected, _ = enumerate_unknown(x, "normal", (2.5, 5), sigma=1)
    assert classify_unknown(x, sigma=1).probability == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        ([2, 2], {}, "spreads need two values"),
        ([1, 2, 3], {"groups": ["a", "a", "b"]}, r"x\[2\] is 3.0, which is the only value"),
        ([1, 2, 3, 5, 1e14], {}, r"x\[4\] is 1000.*farther from the median"),
        ([1, 1e305], {}, "too large"),
        ([1, 9], {"on_misfit": "pass"}, "on_misfit must be"),
        ([1, 2], {"sigma": -1}, "not -1"),
        ([1, 2], {"family": "gamma"}, "family must be one of"),
        ([], {"sigma": 1}, "x is empty"),
        ([1, np.nan], {"sigma": 1}, r"x\[1\] is nan"),
        ([[1, 2], [np.inf, 3]], {"sigma": 1}, r"x\[1, 0\] is inf"),
        ([0, 1, 1e30], {"sigma": 1}, r"x\[2\] is 1e\+30"),
        ([0, 1, 2, 4], {"sigma": 1e-6}, "anywhere near fitting"),
        ([1, 2], {"sigma": 1, "prior": stats.beta(1, 1e4)}, "shape b"),
        ([1, 2.5], {"family": "poisson"}, r"x\[1\] is 2.5"),
        ([1, 1e15], {"family": "poisson"}, "at most"),
        ([1, 2], {"family": "poisson", "sigma": 1}, "only the normal"),
        ([1, -2], {"family": "exponential"}, r"x\[1\] is -2"),
        ([0, 0], {"family": "exponential"}, "needs a positive value"),
        ([1, 1e-40], {"family": "exponential"}, "times smaller"),
        ([1, 2], {"sigma": 1, "prior": 0.5}, "prior must be a frozen"),
        ([1, 2], {"sigma": 1, "prior": stats.beta(0.01, 1)}, "shape a"),
        ([1, 2], {"sigma": 1, "prior": stats.beta(1, 1, 0, 0.5)}, "scale 1"),
        ([1, 2], {"sigma": 1, "component_prior": stats.gamma(1)}, "norm, not gamma"),
        ([1, 2], {"sigma": 1, "component_prior": stats.norm(0, 1e9)}, "within"),
        ([1, 2], {"family": "poisson", "component_prior": stats.gamma(1, 2)}, "loc 0"),
        ([1, 2], {"sigma": 1, "costs": (0, 1)}, "costs"),
    ],
)
def test_bad_input_is_named(x, options, message):
    with pytest.raises(ValueError, match=message):
        classify_unknown(x, **options)

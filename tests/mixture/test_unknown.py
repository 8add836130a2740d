"""`classify_unknown` against enumeration, a count of labellings, and a plain grid."""

import numpy as np
import pytest
from oracles.unknown import count_labellings, enumerate_unknown, grid_normal
from scipy import stats

from misclass.mixture.unknown import lattice, posterior
from misclass.mixture.unknown.rule import classify_unknown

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
    "large counts": ("poisson", [10020, 9890, 10310, 10150, 9970], (1, 1e4), (1, 1)),
    "waits": ("exponential", [0.1, 0.5, 9.0, 0.02, 4.2, 1.3, 17.0], (2, 3), (3, 1)),
    "a zero wait": ("exponential", [0, 0.5, 1.2, 0.8], (1, 0.01), (1, 1)),
    "two peaks in a tilt": ("exponential", [0.737], (0.1, 1e-4), (2, 8)),
}


@pytest.mark.parametrize(("family", "x", "prior", "shapes"), SMALL.values(), ids=SMALL)
def test_agrees_with_enumeration(family, x, prior, shapes):
    sigma = 1 if family == "normal" else None
    fit = classify_unknown(
        x, family, sigma=sigma, prior=stats.beta(*shapes), component_prior=PRIORS[family](*prior)
    )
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
    x = getattr(np.random.default_rng(3), family)(size=300)
    condensed = classify_unknown(x, family, sigma=sigma)
    monkeypatch.setattr(posterior, "ORDER", x.size)
    monkeypatch.setattr(posterior, "CHECK_ORDER", x.size)
    whole = classify_unknown(x, family, sigma=sigma)
    assert condensed.probability == pytest.approx(whole.probability, abs=1e-6)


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
    monkeypatch.setattr(lattice, "MOST_POINTS", 500)
    with pytest.raises(ValueError, match="could not be integrated accurately"):
        classify_unknown([0.0, 1.0], sigma=1)


def test_steps_that_are_too_long_are_noticed_and_shortened(monkeypatch):
    monkeypatch.setattr(posterior, "first_steps", lambda *_: np.array([2.0, 2.0]))
    x = [0.0, 1.0, 5.0]
    expected, _ = enumerate_unknown(x, "normal", (2.5, 5), sigma=1)
    assert classify_unknown(x, sigma=1).probability == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        ([1, 2], {}, "needs sigma"),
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

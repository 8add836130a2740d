"""Long batches go through in pieces, which changes no result and bounds the memory."""

import tracemalloc

import numpy as np
import pytest
from scipy import stats

import misclass
from misclass.mixture import null_fit, pieces

RNG = np.random.default_rng(0)
Z = RNG.normal(3.0 * (RNG.random(6000) < 0.1))
P = stats.norm.sf(Z)
COMMON = RNG.random(Z.size) < 0.3
GROUPS = {"alone": None, "grouped": RNG.choice([3, 8, 9], Z.size, p=[0.9, 0.05, 0.05])}
every_layout = pytest.mark.parametrize("groups", GROUPS.values(), ids=GROUPS)


@pytest.fixture
def shorten(monkeypatch):
    def set_piece(size):
        for module in (pieces, null_fit):
            monkeypatch.setattr(module, "PIECE", size)

    return set_piece


@pytest.mark.parametrize("x", [Z, Z.round(), np.sort(Z), 0 * Z, np.where(COMMON, np.inf, Z)])
def test_pieces_are_a_sort_and_none_is_long(shorten, x):
    shorten(500)
    order, values = zip(*pieces.descending(x[None]), strict=True)
    assert max(piece.size for piece in order) < x.size / 3
    assert sorted(np.hstack(order)[0]) == list(range(x.size))
    assert np.hstack(values)[0].tolist() == x[np.hstack(order)[0]].tolist() == sorted(x)[::-1]


@every_layout
@pytest.mark.parametrize("log_ratio", [Z, Z.round(), np.where(COMMON, 1, Z)])
def test_q_values_count_ties_in_other_pieces(shorten, log_ratio, groups):
    shorten(500)
    fit = misclass.classify(log_ratio, groups=groups)
    rows = slice(None) if groups is None else groups == 3
    p, labels = fit.probability[rows], fit.labels[rows]
    np.testing.assert_allclose(fit.q_value[rows], [np.mean(1 - p[p >= own]) for own in p], 1e-12)
    errors = np.where(labels, 1 - p, p).sum()
    assert np.ravel(fit.expected_errors)[0] == pytest.approx(errors, rel=1e-12)


@every_layout
@pytest.mark.parametrize(
    ("x", "h"),
    [
        (Z, "norm"),
        (Z.round(1), "t(5)"),
        (np.rint(3 * Z) / 3, "norm"),
        (np.r_[Z[1:].round(1), 7.0123], "norm"),
        (np.where(COMMON, 0, Z), "empirical"),
        (P.round(2), "uniform"),
        (np.where(COMMON, 1, P), "uniform"),
        (RNG.choice(P[:9], P.size), "uniform"),
        (np.char.mod("%.2g", P).astype(float), "uniform"),
        (RNG.poisson(2 + 6 * (Z > 2)), "poisson(2)"),
    ],
)
def test_the_null_rule_is_the_same_in_pieces(shorten, x, h, groups):
    whole = misclass.classify_with_null(x, h, groups=groups, on_misfit="ignore")
    shorten(499)
    fit = misclass.classify_with_null(x, h, groups=groups, on_misfit="ignore")
    for name in ("probability", "q_value", "theta", "cuts"):
        np.testing.assert_allclose(getattr(fit, name), getattr(whole, name), 1e-9, 1e-12)
    np.testing.assert_allclose(fit.theta_interval(), whole.theta_interval(), 1e-9)
    np.testing.assert_array_equal(fit.goodness.message, whole.goodness.message)


@pytest.mark.parametrize(
    ("rule", "most"),
    [
        (misclass.classify, 22),
        (lambda x: misclass.classify_with_null(x, "norm"), 38),
        (lambda x: misclass.classify_with_null(x, "empirical"), 38),
    ],
)
def test_few_bytes_are_held_for_each_value(shorten, rule, most):
    """The probabilities, labels and q-values take 17, counted even before they are written."""
    shorten(2**13)
    x = np.random.default_rng(1).normal(size=2**19)
    rule(x[:5000])
    tracemalloc.start()
    fit = rule(x)
    assert fit.q_value.max() <= 1
    assert fit.expected_errors < x.size
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak / x.size < most


@pytest.mark.parametrize("options", [{}, {"sigma": 1}])
def test_a_fit_of_unknown_components_keeps_no_copy_of_a_long_sample(options):
    rng = np.random.default_rng(2)
    x = rng.normal(4.0 * (rng.random(2**18) < 0.3))
    misclass.classify_unknown(x[:5000], **options)
    tracemalloc.start()
    fit = misclass.classify_unknown(x, **options, on_misfit="ignore")
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept / x.size < 11
    assert x[fit.labels].max() < fit.cut < x[~fit.labels].min()
    assert not fit.goodness.misfit


def test_the_widest_gaps_of_many_groups_are_exact():
    rng = np.random.default_rng(3)
    groups = rng.permutation(np.repeat(np.arange(1100), rng.integers(1, 400, 1100)))
    x, theta = rng.normal(size=groups.size).round(2), rng.random(1100) / 10
    found = misclass.goodness_of_fit(x, misclass.Mixture("norm(2)", "norm"), theta, groups=groups)
    for batch in [*range(0, 1100, 37), 1023, 1024, 1099]:
        own, share = x[groups == batch], theta[batch]
        uniform = share * stats.norm.cdf(own - 2) + (1 - share) * stats.norm.cdf(own)
        expected = stats.kstest(uniform, "uniform").statistic
        assert found.distance[batch] == pytest.approx(expected)

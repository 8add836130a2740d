"""What every rule shares: shapes of input, groups, θ's mode, q-values and frames."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import misclass
from misclass.mixture.numerics.tabulated import tabulate

MODEL = misclass.Mixture("norm(2, 1)", "norm(0, 1)")
IS_G = np.arange(4000) < 2000
CALIBRATION = misclass.calibrate(np.random.default_rng(0).normal(2.0 * IS_G), IS_G)
RULES = {
    "exact": misclass.classify,
    "values": lambda x, **options: misclass.classify_values(x, MODEL, **options),
    "reference": lambda x, **options: misclass.classify_scores(x, CALIBRATION, **options),
    "null": lambda x, **options: misclass.classify_with_null(x, "norm", **options),
    "plugin": misclass.classify_plugin,
    "expansion": misclass.classify_expansion,
    "newton": lambda x, **options: misclass.classify_newton(x, 0.3, **options),
}
every_rule = pytest.mark.parametrize("rule", RULES.values(), ids=RULES)


@every_rule
def test_a_single_column_is_one_batch(rule):
    frame = pd.DataFrame({"z": MODEL.sample(0.3, 200, rng=0)}, index=np.arange(200)[::-1])
    expected = rule(frame["z"].to_numpy())
    for column in (frame[["z"]], frame["z"], frame.to_numpy(), frame.to_numpy().tolist()):
        fit = rule(column)
        assert fit.theta == expected.theta
        np.testing.assert_array_equal(fit.probability, expected.probability, strict=True)
    assert rule(frame[["z"]]).to_frame().index.equals(frame.index)


@pytest.mark.parametrize("transform", [np.asarray, np.log, np.float32, pd.DataFrame])
def test_both_columns_of_predict_proba_are_refused(transform):
    share = np.random.default_rng(0).random(50)
    both = transform(np.column_stack([1 - share, share]))
    for call in (misclass.classify, lambda p: misclass.from_probability(p, 0.5)):
        with pytest.raises(ValueError, match=r"pass the column of g alone, usually \w+\[:, 1\]"):
            call(both)


def test_a_list_of_masked_arrays_keeps_its_masks():
    rows = [np.ma.masked_equal([1.0, 2.0, 0.5], 9999), np.ma.masked_equal([1.0, 9999, 0.5], 9999)]
    with pytest.raises(ValueError, match=r"log_ratio\[1, 1\] is nan"):
        misclass.classify(rows)
    with pytest.raises(ValueError, match=r"log_ratio\[1\] is nan"):
        misclass.classify(list(rows[1]))


@every_rule
@pytest.mark.parametrize("wrap", [np.array, list, pd.Series, pd.Categorical])
def test_groups_are_classified_as_if_alone(rule, wrap):
    rng = np.random.default_rng(1)
    groups = rng.permutation(np.repeat(list("fedcba"), [1, 2, 20, 23, 400, 450]))
    x = MODEL.sample(0.3, groups.size, rng=rng)
    fit = rule(x, groups=wrap(groups.tolist()))
    assert fit.groups.tolist() == list("abcdef")
    assert fit.to_frame()["group"].tolist() == groups.tolist()
    for place, name in enumerate(fit.groups):
        alone, rows = rule(x[groups == name]), groups == name
        for column in ("probability", "labels", "q_value"):
            np.testing.assert_allclose(getattr(fit, column)[rows], getattr(alone, column), 0, 1e-10)
        for figure in {"theta", "theta_mode", "cut", "proportion", "expected_errors"} & {*dir(fit)}:
            assert getattr(fit, figure)[place] == pytest.approx(getattr(alone, figure), abs=1e-7)
        if hasattr(fit, "goodness"):
            assert fit.goodness.distance[place] == pytest.approx(alone.goodness.distance)
            ends = np.transpose(fit.theta_interval())[place]
            assert ends == pytest.approx(alone.theta_interval(), abs=1e-7)


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        (["a", "b"], "groups has shape"),
        (["a", None, "b"], r"groups\[1\] is None"),
        (["a", np.nan, "b"], r"groups\[1\] is nan"),
        (np.array([1, np.nan, 2]), r"groups\[1\] is nan"),
        (pd.Series(["a", "b", None]), r"groups\[2\]"),
        (pd.Series([1, 1, 2], index=[2, 1, 0]), "different indexes"),
    ],
)
def test_bad_groups_are_named(groups, message):
    with pytest.raises(ValueError, match=message):
        misclass.classify(pd.Series([1.0, 2.0, -1.0]), groups=groups)


def test_a_misfit_names_its_group():
    x = np.r_[MODEL.sample(0.3, 500, rng=0), np.linspace(-9, -3, 300)]
    with pytest.raises(misclass.MisfitError, match=r"1 of 2 batches misfit\. Batch 'b'"):
        misclass.classify_values(x, MODEL, groups=np.repeat(["a", "b"], [500, 300]))


def test_q_values_are_the_least_share_of_false_calls():
    fit = misclass.classify(np.random.default_rng(0).integers(-4, 5, (3, 40)))
    for p, q in zip(fit.probability, fit.q_value, strict=True):
        shares = {least: np.mean(1 - p[p >= least]) for least in p}
        expected = [min(s for least, s in shares.items() if least <= own) for own in p]
        np.testing.assert_allclose(q, expected, atol=1e-14)
    assert fit.to_frame().loc[(2, 5), "q_value"] == fit.q_value[2, 5]


@pytest.mark.parametrize("n", [1, 20, 150, 3000])
@pytest.mark.parametrize("theta", [0, 0.02, 0.4, 1])
@pytest.mark.parametrize(
    "prior",
    [stats.uniform(), stats.beta(2, 5), stats.beta(1.5, 1), stats.truncnorm(-1, 4, 0.2, 0.2)],
)
def test_the_mode_maximises_the_posterior_density(n, theta, prior):
    log_ratio = MODEL.log_ratio(MODEL.sample(theta, n, rng=n))

    def loss(share):
        return -prior.logpdf(share) - np.log1p(share * np.expm1(log_ratio)).sum()

    best = optimize.minimize_scalar(loss, bounds=(0, 1), options={"xatol": 1e-10}).x
    mode = misclass.classify(log_ratio, prior).theta_mode
    assert mode == pytest.approx(best, abs=1e-6)
    assert (mode in (0, 1)) == (min(best, 1 - best) < 1e-7)


def test_the_mode_under_awkward_priors():
    log_ratio = MODEL.log_ratio(MODEL.sample(0.3, 100, rng=0))
    mle = misclass.theta_mle(log_ratio)

    def mode(prior, values=log_ratio):
        return misclass.classify(values, prior).theta_mode

    assert mode(stats.beta(0.5, 0.5)) == pytest.approx(mle, abs=0.01)
    assert mode(stats.beta(0.5, 0.5), [-3.0] * 20) == 0
    assert mode(misclass.DiscretePrior([0, 0.3, 0.9])) == 0.3
    assert mode(stats.uniform(0.6, 0.2)) == pytest.approx(0.6, abs=1e-12)
    gapped = stats.rv_histogram(([1, 0, 1], [0, 0.2, 0.8, 1]), density=True)
    assert mode(gapped) == pytest.approx(0.2, abs=1e-9)
    for heights in ([1, 0, 3, 1], [1, 1, 3, 1]):
        steps = stats.rv_histogram((heights, [0, 0.2, 0.4, 0.7, 1]), density=True)
        assert mode(steps, [-1.0]) == pytest.approx(0.4, abs=1e-9)
        assert mode(steps, [1.0]) == pytest.approx(0.7, abs=1e-9)
    assert mode(None, [0.0, 0.0]) == pytest.approx(0.5)


@pytest.mark.parametrize("a", [1.00001, 1.001, 1.1])
def test_a_mode_just_inside_an_end(a):
    peak = pytest.approx((a - 1) / (a + 19), rel=1e-5)
    assert misclass.classify([-np.inf] * 20, stats.beta(a, 1)).theta_mode == peak
    assert 1 - misclass.classify([np.inf] * 20, stats.beta(1, a)).theta_mode == peak


@pytest.mark.parametrize("n", [40, 3000])
@pytest.mark.parametrize(
    ("family", "sigma"), [("normal", None), ("normal", 3), ("poisson", None), ("exponential", None)]
)
def test_a_fit_of_unknown_components_survives_pickling(family, sigma, n):
    rng = np.random.default_rng(0)
    x = getattr(rng, family)(rng.choice([2, 20], n))
    fit = misclass.classify_unknown(x, family, sigma=sigma, on_misfit="ignore")
    copy = pickle.loads(pickle.dumps(fit))
    assert copy.theta_interval() == fit.theta_interval()
    assert (copy.description, copy.goodness.distance) == (fit.description, fit.goodness.distance)


def test_a_result_survives_pickling():
    fit = misclass.classify(MODEL.sample(0.3, (3, 300), rng=0))
    ends = fit.theta_interval()
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(fit)).theta_interval(), ends)


@pytest.mark.parametrize(("a", "b", "digits"), [(1, 1, 3e-3), (0.5, 0.5, 0.03), (3, 8, 0.03)])
def test_a_tabulated_posterior_matches_the_conjugate_one(a, b, digits):
    wins, losses = np.array([[0, 3, 40, 300_000, 9, 2], [10, 4, 10**5, 700_000, 0, 10**7]])[
        ..., None
    ]
    prior = None if a == 1 else stats.beta(a, b)
    exact = stats.beta(a + wins[:, 0], b + losses[:, 0])
    with np.errstate(all="ignore"):
        posterior = tabulate(lambda t: wins * np.log(t) + losses * np.log1p(-t), prior, 6)
        low, high = posterior.interval(0.9).T
        mode = posterior.mode()
    left = np.linspace(0, 0.1, 2001)[:, None]
    shortest = (exact.ppf(np.minimum(left + 0.9, 1)) - exact.ppf(left)).min(axis=0)
    peak = np.clip((a + wins - 1) / (a + b + wins + losses - 2), 0, 1)[:, 0]
    np.testing.assert_allclose(exact.cdf(high) - exact.cdf(low), 0.9, atol=digits / 30)
    for found, expected in [(posterior.mean(), exact.mean()), (high - low, shortest), (mode, peak)]:
        assert (abs(found - expected) < digits * exact.std()).all()


def test_both_columns_of_predict_proba_are_refused_as_raw_values_too():
    both = [[0.2, 0.8], [0.7, 0.3], [0.9, 0.1]]
    with pytest.raises(ValueError, match="predict_proba"):
        misclass.classify_values(both, MODEL)
    counts = misclass.Mixture("poisson(3)", "poisson(1)")
    assert misclass.classify_values([[0, 1], [1, 0]], counts).theta.shape == (2,)


def test_distinct_or_masked_groups_never_share_a_batch():
    with pytest.raises(ValueError, match=r"groups\[2\].*masked"):
        misclass.classify([1, 2, 3], groups=np.ma.masked_equal([0, 1, 2], 2))
    with pytest.raises(ValueError, match="all text or all numbers"):
        misclass.classify([1, 2, 3], groups=[1, "1", 2])
    assert len(misclass.classify([1, 2, 3], groups=[2**63, 2**63 + 1, -1]).groups) == 3

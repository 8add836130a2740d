import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from misclass.error.conditional import conditional_normal
from misclass.error.linear import linear_rule

COVARIANCE = np.array([[1.0, 0.6, 0.2], [0.6, 2.0, -0.7], [0.2, -0.7, 1.5]])
ONE, TWO = np.array([1.0, 0.5, -0.5]), np.zeros(3)


def sample(mean, size, seed):
    return np.random.default_rng(seed).multivariate_normal(mean, COVARIANCE, size)


FIRST, SECOND, POINTS = sample(ONE, 12, 1), sample(TWO, 12, 2), sample(TWO, 500, 3)


def test_the_rule_picks_the_larger_density():
    one, two = (stats.multivariate_normal(s.mean(axis=0), COVARIANCE) for s in (FIRST, SECOND))
    rule = linear_rule(FIRST, SECOND, COVARIANCE)
    log_ratio = one.logpdf(POINTS) - two.logpdf(POINTS)
    assert rule.score(POINTS) * rule.distance == pytest.approx(log_ratio)
    assert (rule.classify(POINTS) == (log_ratio >= 0)).all()


def test_the_pooled_rule_agrees_with_scikit_learn_in_any_units():
    lda = LinearDiscriminantAnalysis().fit(np.vstack([FIRST, SECOND]), np.arange(24) < 12)
    for units in (1.0, np.array([1e-9, 1.0, 1e9])):
        labels = linear_rule(FIRST * units, SECOND * units).classify(POINTS * units)
        assert (labels == lda.predict(POINTS)).all()


@pytest.mark.parametrize(("population", "mean"), [(1, ONE), (2, TWO)])
def test_true_error_is_the_long_run_share(population, mean):
    rule = linear_rule(FIRST, SECOND, COVARIANCE)
    margins = rule.margins(sample(mean, 200_000, 4), population)
    assert np.mean(margins <= 0) == pytest.approx(rule.true_error(mean, population), abs=0.004)
    assert margins.std() == pytest.approx(1, abs=0.007)


def test_one_feature_follows_equation_18_and_a_tie_goes_to_population_1():
    assert linear_rule([3], [1], 1).true_error(0.5) == pytest.approx(stats.norm.sf(1.5))
    assert linear_rule([1], [3], 1).true_error(0.5) == pytest.approx(stats.norm.cdf(1.5))
    assert linear_rule([3], [1], 1).classify([1.9, 2.0, 2.1]).tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.c_[FIRST, np.full(12, 0.1)], np.c_[SECOND, np.full(12, 0.7)]), "singular: feature 3"),
        ((FIRST[:, [0, 1, 0]], SECOND[:, [0, 1, 0]]), r"singular.*features \[0, 2\]"),
        ((FIRST[:2], SECOND[:2]), "singular: 3 features need 5"),
        (([[1, 0]], [[0, 0]], [[1, 2], [2, 1]]), "indefinite"),
        (([[1, 0]], [[0, 0]], [[1, 0.5], [0, 1]]), r"covariance\[0, 1\] is 0.5.*symmetric"),
        ((FIRST, SECOND, np.eye(2)), r"shape \(3, 3\)"),
        ((FIRST, SECOND[:, :2]), "first has 3 features, but second has 2"),
        ((FIRST, FIRST), "same mean"),
        (([1, np.inf], [0, 1]), r"first\[1\] is inf"),
        (([1, 2], []), "second must have shape"),
    ],
)
def test_bad_training_data_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        linear_rule(*arguments)


def test_bad_points_are_named():
    rule = linear_rule(FIRST, SECOND)
    with pytest.raises(ValueError, match=r"z must have shape \(..., 3\)"):
        rule.classify([1, 2])
    with pytest.raises(ValueError, match="population is 0"):
        rule.margins(POINTS, 0)


@pytest.mark.parametrize("c", [[1, 1, 2], [2, -1, 0], [1, -1], [0.3, 5, -2, 1]])
def test_example_1_against_regression_on_r(c):
    x = np.random.default_rng(5).normal(0.7, 1, (200_000, len(c)))
    law, r = conditional_normal(c), x @ c
    slope, intercept = np.polyfit(r, x, 1)
    assert law.mean(2.0, 0.7) == pytest.approx(intercept + 2 * slope, abs=0.015)
    assert law.bias_of_mean(2.0, 0.7) == pytest.approx(
        np.mean(intercept + 2 * slope) - 0.7, abs=0.015
    )
    assert law.covariance() == pytest.approx(np.cov((x - np.outer(r, slope)).T), abs=0.015)
    # The shortest weights that sum to 1 and are uncorrelated with R.
    best = np.linalg.pinv([np.ones(len(c)), c]) @ [1, 0]
    assert law.weights == pytest.approx(best)
    assert law.bound(derivative=2) == pytest.approx(4 * best @ best)


def test_example_1_with_nearly_equal_coefficients():
    assert conditional_normal([1, 1 - 2.0**-30]).information * 2.0**61 == pytest.approx(1)
    with pytest.raises(ValueError, match="must not all be equal"):
        conditional_normal([2, 2, 2])


def test_example_1_with_coefficients_one_bit_apart():
    law = conditional_normal([3, 3 + 2**-51, 3])
    assert law.information == pytest.approx(2 * 2.0**-102 / 27, rel=1e-12, abs=0)
    assert law.weights / 2**51 == pytest.approx([1.5, -3, 1.5], rel=1e-12)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_example_1_does_not_depend_on_the_scale_of_r(scale):
    law, scaled = conditional_normal([1, 1, 2]), conditional_normal(scale * np.array([1, 1, 2]))
    assert scaled.mean(6 * scale, 1) == pytest.approx(law.mean(6, 1))
    assert scaled.covariance() == pytest.approx(law.covariance())


@pytest.mark.parametrize("covariance", [None, 1.0])
def test_features_that_overflow_are_refused(covariance):
    with pytest.raises(ValueError, match="overflow"):
        linear_rule([1e200, 2e200], [0, 1e200], covariance)


def test_data_frames_must_agree_on_their_columns():
    first = pd.DataFrame({"a": [1, 2, 4], "b": [5, 9, 6]})
    second = pd.DataFrame({"a": [0, 1, 0], "b": [1, 3, 7]})
    swapped, rule = second[["b", "a"]], linear_rule(first, second)
    for unnamed in second.to_numpy(), pd.DataFrame(second.to_numpy()):
        assert rule.score(unnamed) == pytest.approx(rule.score(second))
    with pytest.raises(ValueError, match=r"second has the columns \['b', 'a'\]"):
        linear_rule(first, swapped)
    with pytest.raises(ValueError, match="covariance has the columns"):
        linear_rule(first, second, swapped.cov())
    with pytest.raises(ValueError, match="z has the columns"):
        rule.margins(swapped)

"""The Monte Carlo intervals, against SciPy's and against their definitions."""

import math

import numpy as np
import pytest
from scipy import stats

from misclass.replication import montecarlo
from misclass.replication.evidence import Measurement

SAMPLE = np.random.default_rng(0).normal(size=99)


def ends(measurement):
    return measurement.low, measurement.high


def test_a_mean_has_students_interval():
    expected = stats.ttest_1samp(SAMPLE, 0).confidence_interval(0.999)
    assert ends(montecarlo.mean(SAMPLE)) == pytest.approx(tuple(expected))


def test_a_variance_is_unbiased_and_its_error_sees_the_kurtosis():
    assert montecarlo.variance(SAMPLE).computed == pytest.approx(SAMPLE.var(ddof=1))
    # The unit exponential's fourth central moment is 9, where a normal's is 3.
    quantiles = stats.expon.ppf((np.arange(10**6) + 0.5) / 10**6)
    assert montecarlo.variance(quantiles).standard_error == pytest.approx(8**0.5 / 1000, rel=0.01)


@pytest.mark.parametrize("count", [0, 3, 50])
def test_a_proportion_has_the_exact_interval(count):
    expected = stats.binomtest(count, 50).proportion_ci(0.999)
    assert ends(montecarlo.proportion(count, 50)) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("size", [30, 31, 640, 64_000])
def test_a_median_has_the_narrowest_interval_that_covers(size):
    low, high = ends(montecarlo.median(np.arange(size)))
    assert low + high == size - 1
    assert stats.binom.cdf(low, size, 0.5) <= 0.0005 < stats.binom.cdf(low + 1, size, 0.5)


def test_a_slope_carries_its_levels_relative_errors():
    levels = [Measurement(y, 0, 1, 0.03 * y, replicates=100) for y in (0.5, 0.05)]
    found = montecarlo.slope([10, 1000], levels)
    assert found.computed == pytest.approx(-0.5)
    assert found.standard_error == pytest.approx(0.03 * 2**0.5 / math.log(100))


def test_the_distance_from_normal_is_kolmogorovs():
    found = montecarlo.normal_distance(SAMPLE)
    assert found.computed == pytest.approx(stats.kstest(SAMPLE, "norm").statistic)
    assert 2 * math.exp(-2 * SAMPLE.size * (found.high - found.computed) ** 2) == pytest.approx(
        1e-3
    )


@pytest.mark.parametrize("measure", [montecarlo.mean, montecarlo.variance, montecarlo.median])
@pytest.mark.parametrize("values", [[], SAMPLE[:1], SAMPLE[:29], [*SAMPLE, math.nan]])
def test_few_or_undefined_values_decide_nothing(measure, values):
    assert ends(measure(values)) == (-math.inf, math.inf)

"""What must hold for any data, and what bad input is told."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from misclass import DiscretePrior, classify

HEIGHTS, EDGES = np.array([3, 0, 1, 2]), np.array([0, 0.25, 0.5, 0.625, 1])
# Each prior, and the same with g and h swapped.
PRIORS = [
    (None, None),
    (stats.beta(0.3, 7), stats.beta(7, 0.3)),
    (stats.triang(0.25), stats.triang(0.75)),
    (DiscretePrior([0, 0.125, 0.75], [1, 2, 3]), DiscretePrior([1, 0.875, 0.25], [1, 2, 3])),
    (
        stats.rv_histogram((HEIGHTS, EDGES), density=True)(),
        stats.rv_histogram((HEIGHTS[::-1], 1 - EDGES[::-1]), density=True)(),
    ),
]


def batches(n, count=6):
    rng = np.random.default_rng(n)
    shift, theta = (
        rng.choice([0.2, 1, 3, 12], (count, 1)),
        rng.choice([0, 0.02, 0.5, 1], (count, 1)),
    )
    x = rng.normal(size=(count, n)) + shift * (rng.random((count, n)) < theta)
    return shift * x - shift**2 / 2


def assert_close(actual, expected, tolerance=1e-11):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize(("prior", "mirrored"), PRIORS)
@pytest.mark.parametrize("n", [2, 20, 700, 41_000])
class TestProperties:
    def test_order_does_not_matter(self, n, prior, mirrored):
        log_ratio, order = batches(n), np.random.default_rng(0).permutation(n)
        shuffled = classify(log_ratio[:, order], prior)
        assert_close(shuffled.probability, classify(log_ratio, prior).probability[:, order])

    def test_swapping_g_and_h_mirrors_the_result(self, n, prior, mirrored):
        fit, swapped = classify(batches(n), prior), classify(-batches(n), mirrored)
        assert_close(swapped.probability, 1 - fit.probability)
        assert_close(swapped.theta, 1 - fit.theta)

    def test_the_rule_makes_one_cut(self, n, prior, mirrored):
        log_ratio = np.sort(batches(n))
        fit = classify(log_ratio, prior, costs=(1, 2))
        assert np.diff(fit.probability).min(initial=0) > -1e-15
        np.testing.assert_array_equal(fit.labels, log_ratio > fit.cut[:, None])

    def test_a_batch_equals_its_rows(self, n, prior, mirrored):
        together = classify(batches(n), prior)
        intervals = np.transpose(together.theta_interval())
        for index, row in enumerate(batches(n)):
            alone = classify(row, prior)
            assert_close(together.probability[index], alone.probability)
            assert_close(together.theta[index], alone.theta)
            assert_close(intervals[index], alone.theta_interval(), 1e-7)


def test_batches_keep_their_order_across_blocks():
    log_ratio = batches(3, count=6000)
    fit, last = classify(log_ratio), classify(log_ratio[-1])
    assert_close(fit.probability[-1], last.probability)
    assert_close([fit.cut[-1], fit.theta_cdf(0.3)[-1]], [last.cut, last.theta_cdf(0.3)])


@pytest.mark.parametrize("n", [1, 6, 900, 5000])
def test_a_tie_goes_to_h(n):
    fit = classify(np.zeros(n))
    assert_close(fit.probability, 0.5, 1e-13)
    assert fit.proportion == 0
    assert 0 < fit.cut < 1e-10


def test_the_first_of_equally_likely_points_is_the_mode():
    fit = classify(np.zeros((2, 7)), DiscretePrior(np.linspace(0.1, 0.9, 9)))
    assert fit.theta_mode.tolist() == [0.1, 0.1]


def test_the_tie_band_is_1e_12_wide():
    assert classify([2e-12, 8e-12], DiscretePrior([0.5])).labels.tolist() == [False, True]


@pytest.mark.parametrize(("prior", "_"), PRIORS)
@pytest.mark.parametrize("n", [5, 5000])
def test_known_labels_are_certain(prior, _, n):
    log_ratio = np.append([np.inf, -np.inf], np.random.default_rng(0).normal(0, 3, n))
    assert classify(log_ratio, prior).probability[:2].tolist() == [1, 0]


@pytest.mark.parametrize(
    "convert",
    [list, tuple, pd.Series, np.float32, np.int8, lambda x: pd.Series(x, dtype="Int64")],
)
def test_any_container_gives_the_same_result(convert):
    values = [3, -1, 0, -120, 100]
    assert_close(classify(convert(values)).probability, classify(np.float64(values)).probability, 0)


def test_a_data_frame_is_a_batch_a_row():
    frame = pd.DataFrame(batches(300))
    assert_close(classify(frame).probability, classify(batches(300)).probability, 0)


@pytest.mark.parametrize(("prior", "_"), PRIORS)
def test_the_result_is_independent_of_the_input_array(prior, _):
    log_ratio = batches(400)
    fit = classify(log_ratio, prior)
    np.testing.assert_array_equal(log_ratio, batches(400))
    expected = classify(batches(400), prior).theta_interval()
    log_ratio[:] = 0
    assert_close(fit.theta_interval(), expected, 0)


class Inconsistent(stats.rv_continuous):
    def _pdf(self, x):
        return 2 * x

    def _cdf(self, x):
        return x**2.001


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: classify([0, np.nan]), r"log_ratio\[1\] is nan"),
        (lambda: classify([[0, 1], [None, 2]]), r"log_ratio\[1, 0\] is nan"),
        (lambda: classify(np.ma.array([1, 2], mask=[0, 1])), r"log_ratio\[1\] is nan"),
        (lambda: classify([]), "log_ratio is empty"),
        (lambda: classify(1.0), "must have shape"),
        (lambda: classify([[1], [1, 2]]), "rows of equal length"),
        (lambda: classify(["a"]), "must be real numbers"),
        (lambda: classify([1j]), "must be real numbers"),
        (lambda: classify(np.array([1], "timedelta64[s]")), "holds durations"),
        (lambda: classify([1], stats.norm()), r"within \[0, 1\].*inf"),
        (lambda: classify([1], stats.beta(2, 2, scale=2)), r"support is \[0.0, 2.0\]"),
        (lambda: classify([1], stats.beta(-1, 2)), "invalid parameters"),
        (lambda: classify([1], stats.beta([1, 2], 2)), "parameters are arrays"),
        (lambda: classify([1], stats.beta(1e-9, 2)), "from 1e-6 to 1e12"),
        (lambda: classify([1], stats.bernoulli(0.5)), "or a DiscretePrior"),
        (lambda: classify([1], 0.3), "or a DiscretePrior"),
        (lambda: classify([1], Inconsistent(a=0, b=1)()), "at odds with its cdf"),
        (lambda: classify([1], stats.beta(0.1, 0.1, 0.2, 0.5)), "prior"),
        (lambda: classify([0, np.inf], DiscretePrior([0])), r"rules out.*log_ratio\[1\] is inf"),
        (lambda: classify([[0, 0], [np.inf, -np.inf]], DiscretePrior([0, 1])), r"\[1, 1\] is -inf"),
        (lambda: classify([1], costs=(1, 0)), "costs must be positive"),
        (lambda: classify([1]).theta_interval(95), "level is 95.0, which is not strictly between"),
        (lambda: DiscretePrior([0.2, 1.5]), r"points\[1\] is 1.5"),
        (lambda: DiscretePrior([0.2, 0.5], [1, -1]), r"weights\[1\] is -1"),
        (lambda: DiscretePrior([0.2, 0.5], [1]), "2 points but 1 weights"),
        (lambda: DiscretePrior([0.2], [0]), "all 0"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()

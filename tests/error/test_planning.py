import pytest
from oracles import error_rates
from scipy import stats

from misclass.error.estimators import umvu_unknown
from misclass.error.planning import required_sizes, unknown_variance


def oracle_unknown(c, m):
    return error_rates.moment(lambda r: umvu_unknown(r, m), c, m, power=2) - stats.norm.sf(c) ** 2


@pytest.mark.parametrize(("c", "m"), [(0, 3), (1, 3), (2, 4), (1, 10), (3.5, 30), (1.5, 300)])
def test_unknown_variance_against_the_noncentral_t(c, m):
    assert unknown_variance(c, m) == pytest.approx(oracle_unknown(c, m), rel=1e-3, abs=0)


@pytest.mark.parametrize("c", [0, 2, -5])
def test_unknown_variance_tends_to_the_delta_methods(c):
    limit = stats.norm.pdf(c) ** 2 * (1 + c * c / 2)
    assert 10**8 * unknown_variance(c, 10**8) == pytest.approx(limit, rel=1e-5, abs=0)


@pytest.mark.parametrize(
    ("rate", "error", "count"), [(0.1, 0.03, 100), (0.5, 0.1, 25), (0.98, 0.02, 49)]
)
def test_each_size_is_the_smallest_that_suffices(rate, error, count):
    sizes, c = required_sizes(rate, error), abs(stats.norm.isf(rate))
    assert sizes.count == count
    known = [error_rates.variances(c, m)[1] for m in (sizes.umvu_known, sizes.umvu_known - 1)]
    assert known[0] <= error**2 < known[1]
    assert oracle_unknown(c, sizes.umvu) <= error**2 < oracle_unknown(c, sizes.umvu - 1)


def test_a_loose_target_needs_the_fewest_that_define_each_estimator():
    sizes = required_sizes(0.1, 0.9)
    assert (sizes.count, sizes.umvu, sizes.umvu_known) == (1, 3, 1)


@pytest.mark.parametrize(
    ("rate", "error", "message"),
    [
        (10, 0.01, "error_rate is 10.0"),
        (0, 0.01, "error_rate is 0.0"),
        (0.1, 0, "standard_error is 0.0"),
        (0.1, 1e-200, "more than 1,000,000,000"),
    ],
)
def test_bad_input_is_named(rate, error, message):
    with pytest.raises(ValueError, match=message):
        required_sizes(rate, error)

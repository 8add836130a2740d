import numpy as np
import pytest
from oracles import error_rates

from misclass.error.bounds import chapman_robbins_bound
from misclass.error.variances import error_variances


@pytest.mark.parametrize("m", [1, 2, 3, 10, 1000, 10**9])
@pytest.mark.parametrize("c", [0, 1e-8, -0.5, 2, 5.6, 8, -13, 20])
def test_ten_digits_against_mehlers_series(c, m):
    v = error_variances(c, m)
    assert (v.count, v.umvu, v.bound) == pytest.approx(
        error_rates.variances(c, m), rel=1e-11, abs=0
    )


def test_broadcasts_across_blocks():
    c, m = np.linspace(-20, 20, 1500)[:, None], np.array([1, 7, 10**6])
    v = error_variances(c, m)
    assert v.count.shape == v.umvu.shape == v.bound.shape == (1500, 3)
    for i, j in [(0, 0), (682, 2), (683, 1), (1499, 2)]:
        assert v.umvu[i, j] == pytest.approx(error_variances(c[i, 0], m[j]).umvu, rel=1e-14, abs=0)
    assert isinstance(error_variances(1, 5).umvu, float)
    assert error_variances([], 5).umvu.shape == (0,)


def test_bounds_and_variances_are_ordered():
    rng = np.random.default_rng(0)
    c, m = rng.uniform(-20, 20, 2000), np.floor(10 ** rng.uniform(0, 9, 2000))
    v = error_variances(c, m)
    ordered = np.array([v.bound, chapman_robbins_bound(c, m), v.umvu, v.count])
    assert (ordered[:-1] <= ordered[1:] * (1 + 1e-9)).all()


def test_a_rule_that_never_errs_has_no_variance():
    v = error_variances([np.inf, -1e200], 5)
    assert np.array([v.count, v.umvu, v.bound]).tolist() == [[0, 0]] * 3
    assert chapman_robbins_bound(np.inf, 5) == 0


@pytest.mark.parametrize(("c", "m"), [(0, 5), (0.01, 5), (2, 5), (1, 1), (20, 2), (3, 10**8)])
def test_chapman_robbins_against_a_direct_search(c, m):
    expected = error_rates.chapman_robbins(c, m)
    assert chapman_robbins_bound([c, -c], m) == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("c", "m", "message"),
    [
        ([0, np.nan], 5, r"c\[1\] is nan"),
        (1, 0, "m is 0.0, which is not a whole number of at least 1"),
        (1, [[5, 2.5]], r"m\[0, 1\] is 2.5"),
        (1, np.inf, "m is inf"),
        ("one", 5, "c must be real numbers"),
        (1j, 5, "complex"),
        ([1, 2], [3, 4, 5], r"c of shape \(2,\) and m of shape \(3,\)"),
    ],
)
def test_bad_input_is_named(c, m, message):
    with pytest.raises(ValueError, match=message):
        error_variances(c, m)

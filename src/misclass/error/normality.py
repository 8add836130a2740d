"""Whether margins contradict the normal model on which the UMVU estimate rests."""

import numpy as np
from scipy import special
lazy from scipy import stats

from misclass.checks import Floats

# With fewer margins the test of normality has little power: of samples of 10 from a law as skewed
# as the exponential, it passes more than half.
FEWEST = 20
NORMALITY_LEVEL = 0.05
SIGMA_LEVEL = 0.01
# SciPy's Shapiro-Wilk p-value is calibrated up to this size.
_SHAPIRO_MOST = 5000


def normality_p(margins: Floats) -> Floats:
    """Return the p-value of a test of normality along the last axis, of 3 or more values.

    The test is Shapiro and Wilk's, and D'Agostino and Pearson's above 5,000 values.
    """
    test = stats.shapiro if margins.shape[-1] <= _SHAPIRO_MOST else stats.normaltest
    # Both tests take a very small spread for none.
    centred = margins - margins.mean(axis=-1, keepdims=True)
    return np.asarray(test(centred / centred.std(axis=-1, keepdims=True), axis=-1).pvalue)


def sigma_p(spread: float, m: int) -> float:
    """Return the two-sided χ² p-value for a sample SD that is `spread` times the stated one."""
    statistic = (m - 1) * spread * spread
    return float(2 * min(special.chdtr(m - 1, statistic), special.chdtrc(m - 1, statistic)))

import math
import re
from decimal import Decimal

import numpy as np
import pytest

from misclass.replication.evidence import Measurement
from misclass.replication.report import numbers


def simulated(value, error):
    return Measurement(value, value - 3.3 * error, value + 3.3 * error, error)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (simulated(0.54031, 0.0087), "0.540 ± 0.009"),
        (simulated(0.54031, 0.087), "0.54 ± 0.09"),
        (simulated(0.54031, 0.0143), "0.540 ± 0.014"),
        (simulated(-0.97912, 0.0031), "−0.979 ± 0.003"),
        (simulated(-0.0001, 0.04), "0.00 ± 0.04"),
        (simulated(15737.2, 412.0), "15,700 ± 400"),
        (simulated(3.214e-7, 4e-9), "(3.21 ± 0.04) × 10⁻⁷"),
        (Measurement(1.0, 0.998, 1.0, 0.0), "1"),
        (Measurement(0.01334838, 0.01334838, 0.01334838), "0.01335"),
        (Measurement(0.54031, -math.inf, math.inf, math.inf), "0.54 ± ?"),
        (Measurement(3.553e-15, 3.553e-15, 3.553e-15), "4 × 10⁻¹⁵"),
        (Measurement(math.nan, -math.inf, math.inf, math.inf), "undefined"),
        (1.3e-15, "1.3 × 10⁻¹⁵"),
        (0.09999999, "0.1000"),
        (-math.inf, "−∞"),
        (None, "undefined"),
        (8000, "8,000"),
    ],
)
def test_digits_follow_the_error(value, expected):
    assert numbers.text(value).replace("\u00a0", " ") == expected


def read_back(text):
    digits, _, power = text.replace("−", "-").replace(",", "").partition("\u00a0×\u00a010")
    scale = Decimal(10) ** int(power.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")) or 0)
    return [float(Decimal(number) * scale) for number in re.findall(r"-?[\d.]+", digits)]


def test_rounding_loses_little_of_a_standard_error_at_any_scale():
    rng = np.random.default_rng(1)
    for _ in range(500):
        error = 10 ** rng.uniform(-300, 300) if rng.random() < 0.5 else 10 ** rng.uniform(-8, 8)
        ours = simulated(error * rng.normal() * 10 ** rng.uniform(-1, 4), error)
        shown = read_back(numbers.text(ours)) + read_back(numbers.interval(ours))
        assert shown == pytest.approx([ours.computed, error, ours.low, ours.high], abs=error / 6)


def test_a_proportion_of_one_keeps_the_width_of_its_interval():
    assert numbers.interval(Measurement(1.0, 0.99810, 1.0, 0.0)) == "0.9981 to 1.0000"


def test_percentages():
    assert numbers.percent(simulated(0.4631, 0.0079)).split() == ["46.3", "±", "0.8%"]
    assert [numbers.percent(x) for x in (0.07, 0.12649, None)] == ["7%", "12.6%", "undefined"]

"""Standard errors and intervals from sums."""

import math

import pytest
from scipy import stats

from redouble.stats.intervals import mean_interval, standard_error


def test_sums_give_the_standard_error_and_interval_of_the_values():
    values = [3, -7, 0, 12, 5, 5, -1, 9]
    sums = len(values), sum(values), sum(value**2 for value in values)
    assert standard_error(*sums) == pytest.approx(stats.sem(values))
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean_interval(*sums) == pytest.approx(tuple(expected), abs=0.005)


def test_one_value_says_nothing_of_the_error():
    assert standard_error(1, 4, 16) == math.inf

"""`generate` and `Generated` mean what they would under plain shuffling."""

import numpy as np
import pytest
from scipy import stats

from redouble.generator.shuffles import Shuffles
from tests.support.common import SIGNIFICANCE, statistic

SEEDS = range(500)


def assert_follows(values, distribution):
    """Spreads each value over its step of the distribution, which makes a fair sample uniform."""
    values = np.array(values, dtype=float)
    low, high = distribution.cdf(values - 1), distribution.cdf(values)
    spread = low + (high - low) * np.random.default_rng(0).random(len(values))
    assert stats.kstest(spread, "uniform").pvalue > SIGNIFICANCE


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "space", "limit"), [(1, 3, 7), (9, 10, 50), (1, 10**9, 2 * 10**9), (3, 1000, 10**7)]
)
def test_the_tries_within_a_limit_are_binomial(size, space, limit):
    tries = [Shuffles(size, space, seed, limit).try_limit for seed in SEEDS]
    assert_follows(tries, stats.binom(limit, size / space))


@pytest.mark.slow
@pytest.mark.parametrize("limit", [None, 10**9, 10**400])
@pytest.mark.parametrize(("space", "tries"), [(2, 1), (1000, 3), (50, 4000)])
def test_the_shuffles_up_to_a_try_are_negative_binomial(space, tries, limit):
    wasted = [Shuffles(1, space, seed, limit).up_to(tries) - tries for seed in range(250)]
    assert_follows(wasted, stats.nbinom(tries, 1 / space))


@pytest.mark.parametrize("group", [1, 2, 6])
def test_the_last_try_lies_within_the_limit(group):
    for seed in range(100):
        shuffles = Shuffles(2, 3, seed, 21, group)
        assert shuffles.try_limit <= shuffles.up_to(shuffles.try_limit) <= 21


def test_generate_limits_a_rare_script(redouble):
    script = "generate 1000000000 condition hcp(north) >= 30 action average 1"
    out = redouble("dealer", "-s1", script=script).out
    assert statistic(out, "Generated") == 10**9
    # The published count of hands with 30 points or more.
    hands = 1_396_068 + 388_196 + 109_156 + 22_360 + 4_484 + 624 + 60 + 4
    assert (
        stats.binomtest(int(statistic(out, "Produced")), 10**9, hands / 635_013_559_600).pvalue
        > SIGNIFICANCE
    )


def test_generate_may_be_of_any_size(redouble):
    script = "spades(north) == 13 and hearts(south) == 13 action average 1"
    out = redouble("dealer", "-s1", "-g", 10**24, script=script).out
    assert f"Generated {10**24} hands" in out
    assert statistic(out, "Produced") == pytest.approx(
        10**24 / (635_013_559_600 * 8_122_425_444), abs=60
    )
    out = redouble("dealer", "-s1", "-g", 10**500, "-p", 5, script=script).out
    assert statistic(out, "Produced") == 5


@pytest.mark.parametrize(
    ("script", "generated", "produced"),
    [
        ("action average 1", 10_000_000, 10_000_000),
        ("generate 77 action printoneline", 40, 40),
        ("generate 7 action printoneline", 7, 7),
        ("produce 12000000 action average 1", 12_000_000, 12_000_000),
    ],
)
def test_default_limits(redouble, script, generated, produced):
    out = redouble("dealer", script=script).out
    assert (statistic(out, "Generated"), statistic(out, "Produced")) == (generated, produced)


def test_with_no_generate_rare_deals_are_delivered(redouble):
    out = redouble("dealer", "-s1", script="hcp(north) >= 35").out
    assert statistic(out, "Produced") == 40
    assert statistic(out, "Generated") > 10**9

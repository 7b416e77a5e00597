"""The intervals and the stopping rule, on outcomes whose truth is known."""

from itertools import permutations

import numpy as np
import pytest
from scipy.stats import binom

from redouble import Contract, imps
from redouble.analysis.race import SCALES, Measure, RaceResult
from redouble.stats.confidence_sequence import RISK, Sample
from tests.support.known_races import experiment, lead_table, raced


def race_of(rows, scoring="tricks", **options):
    outcomes = np.array(rows, dtype=np.int16)
    return raced(outcomes, Measure([np.arange(14.0)] * len(rows), SCALES[scoring]), **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edges", "scoring"),
    [([0.3, 0.3], "matchpoints"), ([0.3, 0.45], "defeats"), ([0.6, 0.4, 0.35, 0.05], "imps")],
)
def test_the_intervals_cover_the_truth_with_early_stopping(edges, scoring):
    found = experiment(lead_table(edges), scoring, runs=120, most=600, seed=1)
    assert found.covered >= 0.95
    assert found.wrong <= 0.05
    assert 1 < found.width < 2


@pytest.mark.parametrize("chance", [0.02, 0.5, 0.9])
def test_looking_after_every_deal_keeps_to_the_risk(chance):
    """Exactly: it follows the chance of each count of successes that has not yet misled."""
    standing, values = np.ones(1), np.array([0.0, 1.0])
    for deals in range(1, 301):
        standing = np.convolve(standing, [1 - chance, chance])
        hits = np.flatnonzero(standing).max()
        while Sample(values, np.array([deals - hits, hits]), 0, 1).is_above(chance, RISK / 2):
            standing[hits], hits = 0, hits - 1
    assert RISK / 10 < 1 - standing.sum() <= RISK / 2


def test_an_event_that_never_came_keeps_its_doubt():
    low, high = Sample.of(np.zeros(100), 0, 1).interval()
    assert low == 0
    assert binom.pmf(0, 100, high) < RISK / 2
    assert high < 0.06


def test_imps_are_by_the_laws():
    differences = np.arange(-4100, 4110, 10)
    assert SCALES["imps"].gain(differences).tolist() == [imps(each) for each in differences]


def test_a_plain_case_stops_at_the_first_look():
    race = race_of([[2] * 500, [9] * 500])
    assert race.standing() == ([1, 0], [1], RaceResult.CLEAR)
    assert race.counts == [32, 32]
    assert race_of([[2] * 500, [9] * 500], stops_early=False).counts == [500, 500]


def test_an_option_that_is_out_is_solved_no_more():
    race = race_of([[0] * 300, [7, 9] * 150, [9, 7] * 150])
    assert race.counts == [32, 300, 300]
    assert race.standing()[1:] == ([1, 2], RaceResult.OPEN)


def test_options_that_never_differ_stop_as_level():
    race = race_of([[5] * 2000] * 2, "matchpoints")
    assert race.standing().result is RaceResult.LEVEL
    assert race.deals < 400


def test_an_option_comes_back_when_its_conqueror_is_beaten():
    # At matchpoints 1 beats 0 by far, 2 beats 1 narrowly, and 0 beats 2.
    kinds = [[1, 2, 3]] * 3 + [[2, 3, 1]] * 4 + [[3, 1, 2]] * 2
    race = race_of(np.transpose(kinds * 400), "matchpoints")
    assert race.standing().result is RaceResult.CIRCLE
    assert 32 < race.counts[0] < 3600
    played = race.counts[0]
    assert race.outcomes[0, :played].tolist() == [kind[0] for kind in kinds * 400][:played]


def test_an_option_that_comes_back_at_the_last_look_plays_the_deals_that_it_missed():
    # The first loses at once to the second, which only the last deals show to be beaten.
    race = race_of([[5] * 32 + [13] * 32, [6] * 64, [4, 7] * 16 + [7] * 32], "matchpoints")
    assert race.counts == [64, 64, 64]
    assert race.standing().order[0] == 0


@pytest.mark.slow
@pytest.mark.parametrize("scoring", ["imps", "matchpoints", "total"])
def test_a_race_agrees_with_brute_force(scoring):
    contracts = [Contract.parse(text) for text in ("1NT", "2NT", "3NT", "3NTX", "4NT", "6NT")]
    worths = np.array([[each.score(n, vulnerable=True) for n in range(14)] for each in contracts])
    by_scoring = {"imps": np.vectorize(imps), "matchpoints": lambda d: np.sign(d) / 2}
    for seed in range(40):
        random = np.random.default_rng(seed)
        tricks = random.binomial(13, random.uniform(0.55, 0.85), random.integers(20, 700))
        measure = Measure(worths.astype(float), SCALES[scoring])
        race = raced(np.tile(tricks, (len(contracts), 1)), measure)
        order, live, result = race.standing()
        assert {race.counts[option] for option in live} == {race.deals}
        scores = worths[:, tricks[: race.deals]]
        for option, rival in permutations(order, 2):
            gains = by_scoring.get(scoring, np.array)(scores[option] - scores[rival])
            if option in live and rival in live:
                assert race.gains(option, rival, measure).mean == pytest.approx(gains.mean())
            if gains.max() <= 0 and gains.min() < 0:
                assert rival in live or option not in live
            assert result is not RaceResult.CLEAR or option != order[0] or gains.mean() > 0

"""Weighing one choice against another, and naming the holding that decides."""

import numpy as np
import pytest

from redouble import Card, Seat
from redouble.analysis.review.reasons import key_holding
from redouble.analysis.review.trials import Duel, Standard, TriedLayouts, challenger
from redouble.bridge.cards import WHOLE_PACK
from redouble.bridge.scoring import Scoring
from redouble.robot.sampling import WeightedRandom

STANDARD = Standard(least=0.5, doubt=1.5)


def sample_of(scores):
    count, scores = len(scores), np.array(scores)
    hands = WeightedRandom(1).hands(np.full(4 * count, WHOLE_PACK, np.uint64)).reshape(count, 4)
    return TriedLayouts(hands, np.ones(count, np.int64), scores, scores)


@pytest.mark.parametrize(
    ("wins", "losses", "ties", "verdict", "cost"),
    [(60, 0, 140, "mistake", 3), (110, 90, 0, "close", 1), (100, 100, 0, "sound", 0)],
)
def test_a_mistake_is_clear_and_material(wins, losses, ties, verdict, cost):
    scores = [(-50, 400)] * wins + [(400, -50)] * losses + [(400, 400)] * ties
    duel = Duel.of(sample_of(scores), 1, Scoring.IMPS)
    assert (duel.verdict(STANDARD), duel.gain) == (verdict, pytest.approx(cost))


def test_the_luckiest_of_many_equal_rivals_is_not_called_better():
    rng, blamed, suspected = np.random.default_rng(1), 0, 0

    def sample(stage):
        return sample_of(rng.choice([-50, 400], ((12, 24, 200)[stage], 8)))

    for _ in range(40):
        if rival := challenger(sample, Scoring.IMPS, STANDARD):
            suspected += 1
            blamed += Duel.of(sample(2), rival, Scoring.IMPS).verdict(STANDARD) == "mistake"
    assert suspected > 20
    assert not blamed


def test_a_holding_is_named_only_if_the_gain_goes_with_it():
    sample, names = sample_of([(0, 0)] * 300), {Seat.EAST: "partner", Seat.WEST: "West"}
    has_queen = sample.hands[:, Seat.WEST] >> np.uint64(Card.parse("DQ").bit) & np.uint64(1) > 0
    assert key_holding(sample, has_queen, names, WHOLE_PACK, ()) == "only when West has the DQ"
    assert key_holding(sample, np.arange(300) % 3 == 0, names, WHOLE_PACK, ()) == ""

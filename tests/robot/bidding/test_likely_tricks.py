"""The estimate of double-dummy tricks, against the solver."""

import numpy as np
import pytest

from redouble import Contract, Solver, deals
from redouble.bridge.auctions import Outcome
from redouble.bridge.cards import SEATS
from redouble.bridge.scoring import STRAINS
from redouble.robot.bidding.simulation.likely_tricks import chances_of_tricks, drawn_tricks
from redouble.robot.sampling import WeightedRandom

DEALT = list(deals(count=200, seed=12345))
HANDS = np.array([deal.hands for deal in DEALT], np.uint64)


def test_it_is_near_the_solver_in_every_strain_and_seat():
    strains, declarers, solver = np.arange(200) % 5, np.arange(200) % 4, Solver()
    solved = [
        solver.tricks(deal, declarer=SEATS[declarer], strain=STRAINS[strain])
        for deal, strain, declarer in zip(DEALT, strains, declarers, strict=True)
    ]
    chances = chances_of_tricks(HANDS, strains, declarers)
    errors = chances @ np.arange(14) / chances.sum(axis=1) - solved
    assert abs(errors.mean()) < 0.12
    assert errors.std() < 0.62


def test_the_draws_follow_the_chances_and_a_strain_has_the_same_luck_at_any_level():
    outcomes = [Outcome(Contract.parse(name), SEATS[2]) for name in ("3H", "4H", "3NT")]
    ends = np.repeat(np.arange(3)[:, None], len(HANDS), axis=1)
    three, four, notrump = drawn_tricks(HANDS, outcomes, ends, WeightedRandom(1))
    assert (three == four).all()
    for tricks, strain in ((three, 1), (notrump, 4)):
        chances = chances_of_tricks(HANDS, np.full(200, strain), np.full(200, 2))
        means = chances @ np.arange(14) / chances.sum(axis=1)
        assert tricks.mean(axis=1) == pytest.approx(means, abs=0.6)
        assert tricks.mean() == pytest.approx(means.mean(), abs=0.03)

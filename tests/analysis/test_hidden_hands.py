"""The hands that `lead` and `compare` deal, and what their reports say of them."""

import json

import numpy as np
import pytest

from redouble import Bidder, Deal, Hand, Seat, Strain, lead, north
from redouble.analysis.layouts import typical_range
from redouble.analysis.situations import Constraints, Situation
from redouble.bridge.auctions import parse_calls
from redouble.services.bid import load_systems
from redouble.solver.solver import Solver

HAND = "K973.Q8642.J5.T4"
GAME = "1NT P 3NT P P P"
QUICK = {"samples": 1, "seed": 1, "threads": 1}


def mean(shares):
    return sum(value * share for value, share in enumerate(shares))


def dealt(where, count, *, most=None, threads=1):
    """Nothing is ranked."""
    situation = Situation(Hand.parse(HAND), parse_calls(GAME), load_systems(), where=where)
    with Constraints(situation, Seat.EAST).dealing(most or count, 1, threads) as deals:
        return [Deal(tuple(hands)) for hands in deals[:count].tolist()]


def test_a_doubler_who_never_bid_hearts_is_not_given_seven(redouble):
    auction = "1C 1S 2S X 2NT P 3NT P P P"
    question = ["--hand", "T7532..J854.KQJ7", "--auction", auction, "--vul", "NS", "--samples", 1]
    answer = json.loads(redouble("lead", *question, "--seed", 1, "--json").out)
    assert list(answer["hands"]) == ["N", "S", "W"]
    for hand in answer["hands"].values():
        assert list(hand) == ["hcp", "spades", "hearts", "diamonds", "clubs"]
        assert [sum(shares) for shares in hand.values()] == pytest.approx([1] * 5)
    assert sum(mean(hand["hcp"]) for hand in answer["hands"].values()) == pytest.approx(33)
    assert sum(answer["hands"]["W"]["hearts"][7:]) < 0.3
    assert [each["call"] for each in answer["meanings"] if each["seat"] == "W"] == ["X", "P"]


def test_a_raise_to_slam_shows_support_and_strength(redouble):
    question = ["--hand", "T75.Q93.J854.Q72", "--auction", "1S P 6S P P P", "--samples", 1]
    dummy = json.loads(redouble("lead", *question, "--seed", 1, "--json").out)["hands"]["S"]
    assert mean(dummy["hcp"]) > 11
    assert mean(dummy["spades"]) > 3.3
    text = redouble("lead", *question, "--seed", 1).out
    low, high = typical_range(dummy["hcp"])
    assert f"{low}-{high} ({mean(dummy['hcp']):.1f})" in text
    assert "No system is named" in text
    assert "nothing" not in text
    assert "not in the system" not in text


def test_the_shares_are_those_of_the_deals():
    seen = []
    ranking = lead(HAND, GAME, where=lambda deal: not seen.append(deal), **QUICK)
    lengths = [len(deal.south.clubs) for deal in seen[:1000]]
    assert ranking.hands["S"]["clubs"] == [lengths.count(n) / 1000 for n in range(14)]


def test_a_condition_wins_and_a_meaning_that_it_falsifies_is_not_shown():
    ranking = lead(HAND, GAME, where=(north.hcp <= 7) & (north.spades == 0), **QUICK)
    assert sum(ranking.hands["N"]["hcp"][:8]) == pytest.approx(1)
    assert ranking.hands["N"]["spades"][0] == 1
    assert not any("15-17" in meaning for _, _, meaning in ranking.meanings)
    # The other calls are still read.
    assert mean(ranking.hands["S"]["hcp"]) > mean(ranking.hands["W"]["hcp"]) + 1


def test_a_named_system_and_an_explanation_sharpen_the_reading():
    def opener(**keywords):
        ranking = lead(HAND, GAME, **QUICK, **keywords)
        return ranking.reading["NS"], sum(ranking.hands["N"]["hcp"][12:15]), ranking.meanings[0][2]

    unknown, acol = opener(bidder=Bidder()), opener(bidder=Bidder("acol"))
    explained = opener(explain={"1NT": "12-14"})
    assert (unknown[0], acol[0]) == ("unknown", "named")
    assert unknown[1] + 0.15 < min(acol[1], explained[1])
    assert acol[2].startswith("12-14")
    assert "15-17" not in explained[2]


def test_a_predeal_and_rnd_are_kept_to():
    deals = dealt("predeal north SAQ partner Hxx rnd(2) == 0 and hcp(partner) > 3", 50)
    assert all("SA" in d.north and "SQ" in d.north and d.west.hcp > 3 for d in deals)
    assert {(len(deal.west.hearts), deal.west.hearts.hcp) for deal in deals} == {(2, 0)}
    assert np.mean([deal.north.hcp for deal in deals]) > 13


def test_a_condition_may_need_the_solver():
    for deal in dealt("tricks(north, notrump) >= 12", 3):
        assert Solver().tricks(deal, declarer=Seat.NORTH, strain=Strain.NOTRUMP) >= 12


@pytest.mark.parametrize("where", [None, "hearts(partner) >= 4 and rnd(3) > 0"])
def test_the_first_deals_depend_on_neither_the_count_nor_the_threads(where):
    many = dealt(where, 1100, most=5000, threads=3)
    assert dealt(where, 20) == many[:20]
    assert len(set(many)) > 1050


def test_a_typical_range_leaves_out_a_twentieth_at_each_end():
    assert typical_range([0.05, 0.01, 0.5, 0.38, 0.06, 0]) == (1, 4)
    assert typical_range([0, 0, 1, 0]) == (2, 2)

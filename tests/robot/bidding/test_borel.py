"""The simulation: its deals against the book, and its verdicts against the solver's scores."""

import math
import statistics

import numpy as np
import pytest

from redouble import Deal, Hand, Solver, deals
from redouble.bridge.auctions import Auction
from redouble.bridge.boards import Board, Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError
from redouble.bridge.scoring import Scoring, imps
from redouble.parallel.executor import Executor
from redouble.robot.bidding.bidders import RuleBidder
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.simulation.alternatives import alternatives, bidders_layouts
from redouble.robot.bidding.simulation.borel import Judge
from redouble.robot.bidding.system import load_system
from redouble.robot.match import bid_room

# It needs 14 points to raise to game, where 10 would do.
TIMID = """system 1
opening
  7NT "Almost everything" hcp >= 26
  3S "Eight spades" S >= 8
  1NT "15-17" hcp >= 15 and hcp <= 17 and shape(any 4333 + any 4432 + any 5332)
  1S "Five spades" hcp >= 12 and S >= 5
  P "Nothing"
after (1S)
  2H "Five hearts" H >= 5 and hcp >= 10
after (3S)
  4H "Seven hearts" H >= 7 and hcp >= 12
after 3S (4H)
  5C "Seven clubs" C >= 7
after 1S
  2C forcing "Clubs" C >= 5 and hcp >= 10
after 1S 2C
  2S "Six spades" S >= 6
  3NT "Extra values" hcp >= 15
  2NT "A minimum"
after 1NT
  2C forcing artificial as stayman "Stayman" hcp >= 8 and (S == 4 or H == 4)
  3NT "Game" hcp >= 14
after 1NT 2C
  2M "Four {M}" M >= 4
  2D artificial "No major"
after 1NT 2C 2D
  3NT "Game" hcp >= 10
  2NT "Invites game"
general after (3S) P (P)
  X as penalty "Penalty" hcp >= 20
general after (3H) P (P)
  X as takeout "Takeout" hcp >= 20
general after ...
  P "Nothing more"
"""
THIRTEEN = Hand.parse("K32.Q32.AJ32.K32").bits
WEAK = Hand.parse("Q32.J32.5432.432").bits


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "timid.rules"
    path.write_text(TIMID)
    return load_system(path)


@pytest.fixture(scope="module")
def after(system):
    systems = SystemPair(system, system)
    return lambda calls, dealer=Seat.NORTH: systems.state(dealer, Vulnerability.ALL, calls.split())


def makes_its_calls(after, calls, hands):
    """By deal and call: whether the book makes that call with the caller's hand."""
    words, columns = calls.split(), []
    for place, call in enumerate(words):
        state = after(" ".join(words[:place]))
        places = state.choose_each(hands[:, state.seat]).tolist()
        columns.append([state.choice_at(each).call == call for each in places])
    return np.array(columns).T


@pytest.mark.parametrize(("calls", "least"), [("1S 2H P", 0.85), ("3S 4H 5C", 0.7)])
def test_the_hidden_hands_mostly_make_their_calls_by_the_book(after, calls, least):
    hands = bidders_layouts(after(calls), WEAK)(100, 1)
    assert (hands[:, Seat.WEST] == WEAK).all()
    assert len({Deal(tuple(row)) for row in hands.tolist()}) == 100
    assert makes_its_calls(after, calls, hands).all(axis=1).mean() > least


@pytest.mark.parametrize("dealer", [Seat.NORTH, Seat.EAST])
def test_a_clear_gain_overrules_the_book(after, dealer):
    verdict = Judge(12).verdict(after("1NT P", dealer), THIRTEEN)
    assert (verdict.book.call, verdict.choice.call, verdict.samples) == ("P", "3NT", 12)
    assert [(each.call, each.meaning) for each in verdict.candidates] == [
        ("3NT", "Game"),
        ("P", "Nothing more"),
    ]


@pytest.mark.parametrize(
    ("scoring", "worth"),
    [
        (Scoring.IMPS, imps),
        (Scoring.MATCHPOINTS, lambda difference: 50 * int(np.sign(difference))),
        (Scoring.TOTAL, int),
    ],
)
def test_gains_are_near_those_of_bidding_and_solving_each_deal(after, scoring, worth):
    state, solver, gains = after("1NT P"), Solver(), []
    for hands in bidders_layouts(state, THIRTEEN)(100, 3).tolist():
        scores = []
        for call in ("3NT", "P"):
            contract, declarer = Auction(Seat.NORTH, state.after(call).bid_out(hands).calls).outcome
            tricks = solver.tricks(Deal(tuple(hands)), declarer=declarer, strain=contract.strain)
            scores.append(contract.score(tricks, vulnerable=True))
        gains.append(worth(scores[0] - scores[1]))
    best = Judge(400, scoring, seed=3).verdict(state, THIRTEEN).candidates[0]
    error = statistics.stdev(gains) / math.sqrt(len(gains))
    assert best.gain == pytest.approx(statistics.mean(gains), abs=3 * error)
    assert 0.3 * error < best.margin < 1.5 * error


def test_a_losing_candidate_is_dropped_early(after):
    verdict = Judge(48).verdict(after("1NT P"), Hand.parse("K32.Q32.AJ32.A32").bits)
    assert verdict.choice.call == "3NT"
    assert verdict.samples < 48
    assert verdict.candidates[-1].call == "P"
    assert verdict.candidates[-1].gain < -3


def test_one_deal_is_no_ground_to_overrule(after):
    assert Judge(1).verdict(after("1NT P"), THIRTEEN).choice.call == "P"


@pytest.mark.parametrize(
    ("calls", "hand"),
    [
        ("", "AQ32.K32.Q32.K32"),
        ("1NT P", "K432.Q32.K32.432"),
        ("1NT P 2C P", "AQ32.KJ32.K2.K32"),
        ("1NT P", "432.432.5432.432"),
    ],
    ids=["opening", "convention", "answer", "routine"],
)
def test_what_is_not_simulated(after, calls, hand):
    verdict = Judge().verdict(after(calls), Hand.parse(hand).bits)
    assert verdict == (verdict.book, verdict.book, 0, ())


@pytest.mark.parametrize(
    ("calls", "hand", "expected"),
    [
        ("1NT P", "K32.Q32.AJ32.K32", ["3NT"]),
        ("1S P 2C P", "AQ432.KJ2.KJ2.32", ["3NT"]),
        ("3H P P", "AKQ2.2.AKQ2.J432", ["X"]),
        ("3S P P", "2.AKQ2.AKQ2.J432", ["X"]),
        ("1NT P 2C P 2D P", "K432.Q32.KJ2.432", ["3NT"]),
    ],
    ids=[
        "no convention",
        "no pass when forced, and no rebid of a suit that is a card short",
        "a takeout double",
        "a penalty double",
        "the asker may judge",
    ],
)
def test_the_alternatives(after, calls, hand, expected):
    state, bits = after(calls), Hand.parse(hand).bits
    assert sorted(each.call for each in alternatives(state, bits, state.choose(bits))) == expected


def test_a_verdict_depends_on_the_seed_and_not_on_threads_or_history(after):
    state, judge = after("1NT P 2C P 2D P"), Judge(12, seed=5)
    nine = Hand.parse("K432.Q32.KJ2.432").bits
    first = judge.verdict(state, nine)
    assert judge.verdict(state, nine) == first
    assert Judge(12, seed=5, executor=Executor(3)).verdict(state, nine) == first
    assert Judge(12, seed=6).verdict(state, nine) != first


def test_changing_the_hidden_hands_never_changes_a_call(system):
    condition = (
        "predeal south SK32, HQ32, DAJ32, CQ32\n"
        "condition hcp(north) == 15 and shape(north, any 4333) and shape(east, any 4432)"
    )
    bidder = RuleBidder(system, Judge(6, seed=1))
    auctions = [bid_room(Board(deal), bidder, bidder).calls for deal in deals(condition, 6, seed=1)]
    (start,) = {calls[:3] for calls in auctions}
    assert start[2].reason.is_simulated


@pytest.mark.parametrize("settings", [{"samples": 0}, {"samples": 10**6}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError, match="a simulation"):
        Judge(**settings)

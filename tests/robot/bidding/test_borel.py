"""The simulation: its deals against plain shuffling, and its verdicts against plain scoring."""

import math
import statistics

import numpy as np
import pytest

from redouble import Deal, Hand, Solver, deals
from redouble.bridge.auctions import Auction
from redouble.bridge.boards import Board, Vulnerability
from redouble.bridge.cards import WHOLE_PACK, Seat
from redouble.bridge.errors import InputError
from redouble.bridge.scoring import Scoring, imps
from redouble.parallel.executor import Executor
from redouble.robot.bidding.bidders import RuleBidder
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.simulation.alternatives import alternatives
from redouble.robot.bidding.simulation.borel import Judge
from redouble.robot.bidding.simulation.layouts import layouts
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


def length(hands, suit):
    return np.bitwise_count(hands >> np.uint64(16 * suit) & np.uint64(0x1FFF)).astype(int)


def points(hands):
    jacks = 0x0200_0200_0200_0200
    return sum(
        (rank + 1) * np.bitwise_count(hands & np.uint64(jacks << rank)).astype(int)
        for rank in range(4)
    )


def shuffled_round(hand, count):
    """Three hands for each of so many plain shuffles."""
    cards = np.array([1 << bit for bit in range(64) if (WHOLE_PACK - hand) >> bit & 1], np.uint64)
    packs = np.random.default_rng(1).permuted(np.tile(cards, (count, 1)), axis=1)
    return packs.reshape(count, 3, 13).sum(axis=2)


def makes_its_calls(after, calls, hands):
    """By deal and call: whether the book makes that call with the caller's hand."""
    words, columns = calls.split(), []
    for place, call in enumerate(words):
        state = after(" ".join(words[:place]))
        places = state.choose_each(hands[:, state.seat]).tolist()
        columns.append([state.choice_at(each).call == call for each in places])
    return np.array(columns).T


def assert_whole(hands, seat, hand, count):
    assert hands.shape == (count, 4)
    assert (hands[:, seat] == hand).all()
    assert {Deal(tuple(row)).size for row in hands.tolist()} == {13}


def assert_alike(ours, plain):
    for seat in range(3):
        for measure in (points, lambda h: length(h, 0), lambda h: length(h, 1)):
            one, two = measure(ours[:, seat]), measure(plain[:, seat])
            error = math.sqrt(one.var() / len(one) + two.var() / len(two))
            assert abs(one.mean() - two.mean()) < 4 * error


@pytest.mark.slow
def test_the_hidden_hands_are_as_plain_shuffling_gives_them(after):
    plain = shuffled_round(WEAK, 400_000)
    plain = plain[(length(plain[:, 0], 0) >= 5) & (length(plain[:, 1], 1) >= 5)]
    plain = plain[makes_its_calls(after, "1S 2H P", plain).all(axis=1)]
    ours = layouts(after("1S 2H P"), Seat.WEST, WEAK, 2_000, seed=1)
    assert_whole(ours, Seat.WEST, WEAK, 2_000)
    assert makes_its_calls(after, "1S 2H P", ours).all()
    assert_alike(ours, plain)


def test_a_walk_keeps_the_sample_fair(after, monkeypatch):
    state = after("1S 2H P")
    plain = layouts(state, Seat.WEST, WEAK, 2_000, seed=1)
    # So few tries that each sample is walked from a handful of deals.
    monkeypatch.setattr("redouble.robot.bidding.simulation.layouts._BLOCK", 4)
    monkeypatch.setattr("redouble.robot.bidding.simulation.layouts._TRIES_A_DEAL", 1)
    ours = np.concatenate([layouts(state, Seat.WEST, WEAK, 16, seed) for seed in range(12)])
    assert makes_its_calls(after, "1S 2H P", ours).all()
    assert_alike(ours, plain)


def test_a_rare_auction_gets_distinct_deals_that_fit(after):
    hands = layouts(after("3S 4H 5C"), Seat.WEST, WEAK, 24, seed=1)
    assert_whole(hands, Seat.WEST, WEAK, 24)
    assert makes_its_calls(after, "3S 4H 5C", hands).all()
    assert len(np.unique(hands, axis=0)) == 24


def test_a_call_that_the_own_hand_belies_leaves_the_others_in_force(after):
    six_spades = Hand.parse("765432.32.432.32").bits
    hands = layouts(after("3S 4H P"), Seat.WEST, six_spades, 24, seed=1)
    assert_whole(hands, Seat.WEST, six_spades, 24)
    assert makes_its_calls(after, "3S 4H P", hands)[:, 1:].all()


@pytest.mark.slow
@pytest.mark.parametrize("calls", ["", "7NT X XX", "1C 2D 3H 4S 5NT X", "7NT P P"])
def test_any_auction_gets_a_whole_sample(after, calls):
    state = after(calls)
    assert_whole(layouts(state, state.seat, THIRTEEN, 5, seed=1), state.seat, THIRTEEN, 5)


def test_a_seed_pins_the_deals(after):
    (hands,) = layouts(after("1NT P"), Seat.SOUTH, THIRTEEN, 1, seed=1).tolist()
    assert (
        Deal(tuple(hands)).pbn()
        == "N:54.AK875.KQ5.QJ6 AJT8.JT96.874.54 K32.Q32.AJ32.K32 Q976.4.T96.AT987"
    )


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
def test_gains_are_those_of_bidding_and_solving_each_deal(after, scoring, worth):
    state, solver, gains = after("1NT P"), Solver(), []
    for hands in layouts(state, state.seat, THIRTEEN, 10, seed=3).tolist():
        scores = []
        for call in ("3NT", "P"):
            contract, declarer = Auction(Seat.NORTH, state.after(call).bid_out(hands).calls).outcome
            tricks = solver.tricks(Deal(tuple(hands)), declarer=declarer, strain=contract.strain)
            scores.append(contract.score(tricks, vulnerable=True))
        gains.append(worth(scores[0] - scores[1]))
    best = Judge(10, scoring, seed=3).verdict(state, THIRTEEN).candidates[0]
    assert best.gain == pytest.approx(statistics.mean(gains))
    assert best.margin == pytest.approx(2.262 * statistics.stdev(gains) / math.sqrt(10), rel=1e-3)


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
        ("3H P P", "2.AKQ2.AKQ2.J432", []),
        ("3S P P", "2.AKQ2.AKQ2.J432", ["X"]),
        ("1NT P 2C P 2D P", "K432.Q32.KJ2.432", ["3NT"]),
    ],
    ids=[
        "no convention",
        "no pass when forced",
        "no takeout double",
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

"""`Bidder`, and the ranges of an explanation."""

from dataclasses import replace

import pytest

from redouble import (
    Bidder,
    Board,
    Decision,
    IllegalError,
    InputError,
    Seat,
    conventions,
    deals,
    north,
    odds,
)
from redouble.bridge.errors import CancelledError
from tests.support.small_system import opening, saved

SUITS = ("spades", "hearts", "diamonds", "clubs")


@pytest.fixture
def bidder(tmp_path):
    return Bidder(saved(tmp_path), samples=0)


def test_a_call_follows_the_rules(bidder):
    for deal in deals(None, 200, seed=1):
        decision = bidder.call(deal.east, "P", vulnerability="EW")
        assert decision.call == opening(deal.east, vulnerable=True)
    stayman = Decision(call="2C", meaning="Stayman", book="2C", candidates=())
    assert bidder.call("AKQ2.J93.T84.Q76", ["1NT", "Pass"], dealer="W") == stayman


def test_a_board_is_bid_one_hand_at_a_time(bidder):
    for number, deal in enumerate(deals(None, 16, seed=2), start=1):
        board = bidder.bid(Board(deal, number=number, contract="7NT", declarer="N", result=2))
        plain = Board(deal, number=number, auction=board.auction)
        assert board == replace(plain, annotations=board.annotations)
        for place, call in enumerate(board.auction):
            hand, calls = deal[board.dealer.after(place)], board.auction[:place]
            alone = bidder.call(hand, calls, dealer=board.dealer, vulnerability=board.vulnerability)
            assert (alone.call, alone.meaning) == (call, board.notes.get(place, "no rule applies"))


def test_a_simulation_gives_its_candidates(tmp_path):
    judge = Bidder(saved(tmp_path), samples=6, scoring="total", threads=1)
    decision = judge.call("T98.QT9.KQT98.QT", "1NT P")
    gains = {each.call: each.gain for each in decision.candidates}
    assert (decision.book, gains["P"], "3NT" in gains) == ("P", 0, True)
    assert list(gains.values()) == sorted(gains.values(), reverse=True)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_simulation_reports_its_deals_and_can_be_cancelled(tmp_path, threads):
    def cancel(_):
        raise CancelledError("enough")

    bidder, heard = Bidder(saved(tmp_path), samples=70, threads=threads), []
    question = "T98.QT9.KQT98.QT", "1NT P"
    decision = bidder.call(*question, progress=heard.append)
    assert [each.done for each in heard if each.done] == [32, 64, 70]
    assert heard[-1].share == 1
    with pytest.raises(CancelledError, match="enough"):
        bidder.call(*question, progress=cancel)
    assert bidder.call(*question) == decision


def test_bidding_a_board_reports_its_simulations():
    heard = []
    for deal in deals(None, 4, seed=1):
        Bidder(samples=1, threads=1).bid(deal, progress=heard.append)
    assert {each.done for each in heard} == {1}


def test_the_bundled_system_opens_a_strong_notrump():
    (call,) = Bidder().explain("1NT", dealer="S")
    assert (call.seat, call.hcp, call.spades[0], call.forcing) == (Seat.SOUTH, (15, 17), 2, False)
    assert Bidder(samples=0).call("AKQ2.KJ3.Q84.J76").call == "1NT"


@pytest.mark.slow
@pytest.mark.parametrize(
    "condition",
    [
        "hcp >= 22",
        "hcp + S + H >= 30",
        "loser <= 3 and hcp < 20",
        "hcp >= 12 and S >= 5 and S > H or hcp <= 1 and C >= 9",
        "control >= 9 and shape(any 4441 + any 7222)",
    ],
)
def test_the_ranges_are_those_that_counting_gives(tmp_path, condition):
    bidder = Bidder(saved(tmp_path, f'system 1\nopening\n  1C "this" {condition}\n'))
    (call,), fits = bidder.explain("1C"), bidder.condition("1C")
    for name in ("hcp", "spades", "clubs"):
        value, (low, high) = getattr(north, name), getattr(call, name)
        tests = (value == low, value == high, ~value.between(low, high))
        chances = [odds(fits & test, exact=True).probability for test in tests]
        assert [chance > 0 for chance in chances] == [True, True, False], name


def test_every_hand_is_within_what_its_calls_showed(bidder):
    auction = "P 1S P 2S"
    calls = bidder.explain(auction)
    assert (calls[0].hcp, calls[1].hcp, calls[3].hcp) == ((0, 11), (12, 21), (6, 12))
    for deal in deals(bidder.condition(auction), 200, seed=1):
        for call in calls:
            for suit in SUITS:
                low, high = getattr(call, suit)
                assert low <= len(getattr(deal[call.seat], suit)) <= high


def test_the_meanings_are_those_of_most_hands(tmp_path):
    rules = '  1C "freak" C >= 8\n  1C "even" hcp % 2 == 0\n  1C "odd" hcp % 4 == 1\n'
    (call,) = Bidder(saved(tmp_path, f"system 1\nopening\n{rules}")).explain("1C")
    assert call.meaning == "even; or odd"


def test_a_call_outside_the_book_warns(bidder):
    with pytest.warns(UserWarning, match="never makes North's 3S"):
        condition = bidder.condition("3S")
    assert odds(north.spades >= 7, given=condition).probability == 1
    (call,) = bidder.explain("3S")
    assert (call.meaning, call.spades, "assumes" in call.caution) == ("seven spades", (7, 13), True)


@pytest.mark.parametrize(
    ("attempt", "error", "message"),
    [
        (lambda _: Bidder("absent.rules"), InputError, "cannot read absent.rules"),
        (lambda _: Bidder(scoring="rubber"), InputError, "imps, matchpoints or total"),
        (lambda _: Bidder(scoring="par"), InputError, "imps, matchpoints or total"),
        (lambda _: Bidder(threads=0), InputError, "threads is at least 1"),
        (lambda _: Bidder(samples=-1), InputError, "samples is at least 0"),
        (lambda _: Bidder(samples=1.5), TypeError, "whole number"),
        (lambda bidder: bidder.call("AKQ.J93.T84.Q76"), IllegalError, "12 cards"),
        (lambda bidder: bidder.call("AKQ2.J93.T84.Q76", "P P P P"), IllegalError, "is over"),
        (lambda bidder: bidder.explain("1S 1H"), IllegalError, "insufficient"),
        (lambda bidder: bidder.condition("1S", dealer="Q"), InputError, "not a seat"),
        (lambda bidder: bidder.bid("N:AQ... 54... 32... K6..."), IllegalError, "an ending"),
    ],
)
def test_bad_input_gets_its_cause(bidder, attempt, error, message):
    with pytest.raises(error, match=message):
        attempt(bidder)


def test_a_range_reaches_the_strongest_hand_of_a_rare_shape(tmp_path):
    rules = tmp_path / "flat.rules"
    rules.write_text('system 1\nopening\n  1C "Flat" shape(3433) and (hcp < 20 or hcp == 37)\n')
    assert Bidder(rules).explain("1C")[0].hcp == (0, 37)


def test_each_side_has_its_card():
    bidder = Bidder("acol, landy", east_west="sayc", samples=0)
    assert (bidder.card().notrump, bidder.card("W").notrump) == ((12, 14), (15, 17))
    assert [call.hcp for call in bidder.explain("1NT")] == [(12, 14)]
    [landy] = (each for each in conventions() if each.name == "landy")
    assert landy in bidder.card("S").conventions
    assert Bidder(bidder.card().name).card() == bidder.card()

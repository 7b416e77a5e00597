"""The judgement of one player's calls and cards, on textbook positions."""

from dataclasses import replace

import pytest

from redouble import Bidder, Board, Card, review, review_player
from redouble.bridge.annotations import Annotations, Remark

HOLD_UP = Board(
    "N:75.K83.KQJT4.762 962.J975.A83.QT8 A83.AQ4.962.AK53 KQJT4.T62.75.J94",
    dealer="S",
    auction="1NT P 3NT P P P",
    play="SK S5 S2 SA",
)
# The same to South, but with the diamond ace beside the long spades no hold-up helps.
HOPELESS = "N:75.K83.KQJT4.762 962.J975.875.QT8 A83.AQ4.962.AK53 KQJT4.T62.A3.J94"
# Seven notrump turns on a two-way finesse for the spade queen, which East has.
GUESS = "N:KT2.AKQ.AKQ.5432 Q65.765.8765.876 AJ3.432.432.AKQJ 9874.JT98.JT9.T9"
TWELVE = "N:AQ4.KJ72.K95.QJ8 T872.A64.J83.K52 KJ3.Q95.AQ72.T93 965.T83.T64.A764"


def judged(board, seat="S", system=None, **more):
    bidder = system and Bidder(system, samples=0)
    return review_player(board, seat, bidder=bidder, threads=1, **more).boards[0]


def last(board, *arguments, **more):
    return judged(board, *arguments, **more).judgements[-1]


def test_a_missed_hold_up_is_the_same_mistake_wherever_the_hidden_cards_lie():
    partial = f"N:{HOLD_UP.deal.north} - {HOLD_UP.deal.south} -"
    found = [last(replace(HOLD_UP, deal=deal)) for deal in (HOLD_UP.deal, HOPELESS, partial)]
    assert len({(e.verdict, e.alternative, e.cost, e.why) for e in found}) == 1
    assert (found[0].verdict, found[0].alternative) == ("mistake", Card.parse("S3"))
    assert 1.5 < found[0].cost < 6
    assert [each.actual_cost for each in found] == [10, 0, None]


def test_the_hold_up_itself_is_sound():
    assert last(replace(HOLD_UP, play="SK S5 S2 S3")).verdict == "sound"


def test_a_guess_that_must_be_taken_is_no_mistake_for_being_taken_early():
    # Double dummy, the ace halves the chance, since it leaves only the finesse through West.
    reds = "HJ HA H5 H2 DA D5 D2 D9 DK D6 D3 DT DQ D7 D4 DJ HK H6 H3 H8 HQ H7 H4 H9"
    board = Board(GUESS, contract="7NT", declarer="S", play=f"{reds} C2 C6 CA C9 CK CT C3 C7 SA")
    assert review(board, par=False).slips[0].card == Card.parse("SA")
    found = last(board)
    assert (found.choice, found.actual_cost) == (Card.parse("SA"), 17)
    assert found.verdict == "unlucky"


def test_an_overtrick_is_worth_half_a_top_at_matchpoints():
    deal = "N:K32.432.5432.432 765.765.876.8765 AQJ4.AKQ.AKQ.AKQ T98.JT98.JT9.JT9"
    board = Board(deal, contract="3NT", declarer="S", play="HJ H2 H5 HA S4 S8 S2")
    found = last(board, scoring="matchpoints")
    assert (found.verdict, found.alternative, found.cost) == ("mistake", Card.parse("SK"), 50)


def test_a_defender_who_throws_a_king_under_the_ace_is_blamed():
    deal = "N:AQ4.QJ72.K95.QJ8 T872.K64.J83.K52 KJ3.A95.AQ72.T93 965.T83.T64.A764"
    board = Board(deal, dealer="S", auction="1NT P 3NT P P P", play="S9 S4 S2 SK HA H3 H2 HK")
    found = last(board, "E")
    assert (found.verdict, str(found.alternative)) in {("mistake", "H4"), ("mistake", "H6")}


def test_a_call_is_judged_without_the_later_calls():
    ended, reopened = (
        judged(Board(TWELVE, auction=auction), system="standard").judgements[0]
        for auction in ("1NT P P P", "1NT P P 2C P P 3NT P P P")
    )
    assert (ended.verdict, ended.choice, ended.alternative) == ("mistake", "P", "3NT")
    assert (reopened.verdict, reopened.cost) == ("mistake", ended.cost)


def test_a_normal_game_that_fails_is_bad_luck():
    deal = "N:A72.KQ4.AJ83.J65 QJT93.J9.KT94.A9 K84.A62.Q75.Q743 65.T8753.62.KT82"
    found = last(Board(deal, auction="1NT P 3NT P P P"), system="standard")
    assert (found.verdict, found.alternative) == ("unlucky", "P")
    assert found.cost < 0 < found.actual_cost


def test_passing_out_a_strong_hand_is_a_mistake_in_any_system():
    found = last(Board(HOLD_UP.deal, dealer="W", auction="P P P P"))
    assert (found.verdict, found.alternative) == ("mistake", "1NT")
    assert "17 points" in found.why


@pytest.mark.parametrize(
    ("auction", "alerted", "system", "reason"),
    [
        ("1NT P 2S", None, None, "not named"),
        ("1NT P 7C", 2, "standard", "alerted"),
        ("1NT P P", 0, "standard", "convention"),
    ],
)
def test_a_call_that_may_be_by_agreement_is_not_judged(auction, alerted, system, reason):
    notes = Annotations(calls={} if alerted is None else {alerted: Remark(alert=True)})
    found = last(Board(TWELVE, auction=auction, annotations=notes), system=system)
    assert found.verdict == "unjudged"
    assert reason in found.why


@pytest.mark.parametrize(
    ("board", "seat", "note", "verdicts"),
    [
        (Board(TWELVE), "S", "No auction is recorded. No play is recorded.", []),
        (Board("N:AQ.2.. 54.3.. 32.A.. K6.4.."), "S", "It is only an ending.", []),
        (Board(f"N:{HOLD_UP.deal.north} - - -"), "S", "South's hand is not recorded.", []),
        (
            Board(TWELVE, contract="3NT", declarer="S", play="S9"),
            "W",
            "No auction is recorded. The record stops in trick 1.",
            ["unjudged"],
        ),
    ],
)
def test_what_the_record_lacks_is_said(board, seat, note, verdicts):
    found = judged(board, seat)
    assert (found.note, [each.verdict for each in found.judgements]) == (note, verdicts)

"""`compare` with calls, after which the auction goes on, and with a class of hands."""

import json
import warnings

import pytest

from redouble import (
    Bidder,
    Board,
    Condition,
    Contract,
    Deal,
    Hand,
    InputError,
    Seat,
    compare,
    south,
)
from redouble.analysis.continuations import Continuation
from redouble.analysis.situations import Constraints, Situation
from redouble.bridge.auctions import Call, parse_calls
from redouble.languages.own_words import class_condition, with_own_words
from redouble.services.bid import load_systems
from tests.support.common import ROOT

NINE = "K83.Q94.K762.J65"
QUICK = {"samples": 6, "seed": 1, "threads": 1}


def choices(hand, options, auction, **keywords):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        answer = compare(hand, options, auction, **QUICK | keywords)
    return answer, {each.name: each for each in answer.choices}


def bid_on(hand, auction, call, count=60):
    """The deals, and where each ends."""
    calls = parse_calls(auction)
    situation = Situation(Hand.parse(hand), calls, load_systems(), is_exact=True)
    known = Constraints(situation, Seat.NORTH.after(len(calls)))
    with known.dealing(count, 1, 1) as buffer:
        deals = buffer[:count]
    tried = Continuation(known.state, Call(call))
    places = tried.places(deals)
    return [Deal(tuple(each)) for each in deals.tolist()], [tried.endings[n] for n in places]


@pytest.mark.parametrize(("points", "reached"), [(17, "3NT by North"), (15, "2NT by North")])
def test_partner_accepts_an_invitation_with_a_maximum(points, reached):
    where = f"hcp(partner) == {points} and flat(partner) and balanced(west) and balanced(east)"
    options = ["2NT", "play 2NT", "3NT by South", "s: 3NT if hcp(me) > 9 else pass"]
    _, found = choices(NINE, options, "1NT P", where=where)
    kinds = [found[name].kind for name in (*options[:3], "s")]
    assert kinds == ["call", "contract", "contract", "strategy"]
    assert (dict(found["2NT"].contracts), found["2NT"].cautions) == ({reached: 1}, ())
    assert found["2NT"].meaning.startswith("Invites 3NT")
    assert dict(found["play 2NT"].contracts) == {"2NT by North": 1}
    assert dict(found["s"].contracts) == {"1NT by North": 1}


def test_the_books_own_call_ends_where_the_bidder_does():
    hand, bidder = "8.AQJ942.K76.Q65", Bidder(samples=0)
    assert bidder.call(hand, "1S").call == "2H"
    deals, endings = bid_on(hand, "1S", "2H", 20)
    boards = [bidder.bid(Board(deal)) for deal in deals]
    assert endings == [(board.contract, board.declarer) for board in boards]
    assert {ending.declarer.side for ending in endings} == {0, 1}


def test_a_player_who_underbids_does_not_catch_up_later():
    hand = "KQ83.A94.K762.J6"
    deals, endings = bid_on(hand, "1S P", "2S")
    after = load_systems().state(Seat.NORTH, Board(deals[0]).vulnerability, ["1S", "P", "2S"])
    free = [after.bid_out(deal.hands).auction.outcome for deal in deals]

    def slams(outcomes):
        return sum(contract.level >= 5 and by.side == 0 for contract, by in outcomes)

    assert slams(endings) <= 1 < slams(free)


def test_a_player_who_overbids_is_not_made_to_go_on():
    _, endings = bid_on("Q983.J942.7652.6", "1NT P", "2C", 20)
    assert not any(contract.level > 3 and by.side == 0 for contract, by in endings)


def test_an_artificial_meaning_and_a_silly_contract_are_remarked(redouble):
    question = ["compare", "--hand", "83.4.KJT7632.J65", "--auction", "1NT P", "2D", "play 2D"]
    question += ["--samples", 8, "--seed", 1]
    text = " ".join(redouble(*question).out.split())
    assert "2D a call, which partner takes as: Transfer: five or more hearts (artificial)" in text
    assert "play 2D a final contract" in text
    assert "expects at least 5 hearts" in text
    assert "end with six trumps or fewer" in text
    answer = json.loads(redouble(*question, "--system", "acol, no transfers", "--json").out)
    natural = next(each for each in answer["choices"] if each["kind"] == "call")
    assert (natural["meaning"][:12], natural["cautions"]) == ("Weak takeout", [])


def test_a_call_that_the_book_does_not_know_is_remarked():
    bidder = Bidder(ROOT / "examples" / "notrump_only.rules")
    with pytest.warns(UserWarning, match="5H: the book has no meaning for 5H"):
        compare(NINE, ["5H", "play 3NT"], "1NT P", bidder=bidder, **QUICK | {"samples": 1})


def test_an_earlier_call_that_the_book_misreads_is_remarked():
    answer, _ = choices(NINE, ["pass", "2NT"], "1NT P", where="hcp(partner) == 12", samples=1)
    assert "after North's 1NT the book expects other hands" in answer.warnings[0]


@pytest.mark.parametrize(
    ("auction", "keywords", "options", "kinds"),
    [
        (None, {}, ["1NT", "1D"], ["contract", "contract"]),
        ("", {}, ["pass", "1D"], ["call", "call"]),
        ("1NT P", {"seat": "N"}, ["pass", "3NT"], ["contract", "contract"]),
        ("1NT P", {}, ["1NT", "3NTX"], ["contract", "contract"]),
        ("1NT P", {}, [Contract.parse("3NT"), "invite: 2 NT"], ["contract", "call"]),
        ("1NT 2H", {}, ["X", "play X", "all pass"], ["call", "contract", "contract"]),
    ],
)
def test_only_a_legal_call_at_the_hands_turn_is_a_call(auction, keywords, options, kinds):
    _, found = choices(NINE, options, auction, samples=1, **keywords)
    assert [found[str(each).partition(":")[0]].kind for each in options] == kinds


@pytest.mark.parametrize(
    "hand",
    [
        "any flat nine",
        "flat(me) and hcp(me) == 9",
        Condition.parse("shape(south, any 4333)") & (south.hcp == 9),
    ],
)
def test_a_class_of_hands(hand):
    answer, _ = choices(hand, ["play 1NT", "play 3NT"], "1NT P", samples=4, stop_early=False)
    own = answer.hands["S"]
    assert (list(answer.hands), own["hcp"][9]) == (["N", "E", "S", "W"], 1)
    assert own["spades"][3] + own["spades"][4] == pytest.approx(1)
    assert 0.15 < own["spades"][4] < 0.35
    assert len({board.deal.south for board in answer.differences}) == 4


def test_the_own_earlier_calls_are_read_too():
    answer, _ = choices("any 13", ["pass", "4S"], "1S P 3S P", samples=1)
    assert sum(answer.hands["N"]["spades"][5:]) > 0.7
    assert (Seat.NORTH, "1S") in [each[:2] for each in answer.meanings]


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("Any flat nine-count", "shape(me, any 4333) and hcp(me) >= 9 and hcp(me) <= 9"),
        ("any 4441 with 11+ points", "shape(me, any 4441) and hcp(me) >= 11"),
        ("any 15 to 17 hcp", "hcp(me) >= 15 and hcp(me) <= 17"),
        ("any balanced hand", "shape(me, any 4333 + any 4432 + any 5332)"),
    ],
)
def test_a_phrase_stands_for_a_condition(text, condition):
    assert class_condition(text) == condition


def test_a_scripts_own_definitions_prevail():
    text = "me = hcp(partner) flat = 1 me > flat"
    assert with_own_words(text, Seat.EAST) == text.replace("partner", "west")


@pytest.mark.parametrize(
    ("hand", "cause"),
    [
        ("any good nine", "not a class of hands"),
        ("hcp(partner) > 9", "your own cards alone"),
        ("hcp(me) > 37", "impossible"),
        ("hcp(me) >", "<hand>"),
    ],
)
def test_a_bad_class_names_its_cause(hand, cause):
    with pytest.raises(InputError, match=cause):
        compare(hand, ["pass", "3NT"], "1NT P")

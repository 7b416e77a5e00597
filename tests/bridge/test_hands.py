"""Hands, holdings, a deal's hands, and their diagrams."""

import copy
import pickle
import random
from collections.abc import Iterable
from xml.etree import ElementTree

import numpy as np
import pytest

from redouble import Card, Deal, IllegalError, MalformedError, Seat, Suit, solve_tables
from redouble.bridge.hands import Hand, Holding
from tests.support.common import SEATS, SUITS, random_deal

DEAL = Deal.parse("N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652")
ENDING = Deal.parse("AT.K.. KQ.A.. 2.2..A ..432.")

COUNTS = [
    "hcp", "controls", "losers", "new_losers", "quick_tricks", "playing_tricks",
    "shortness_points", "length_points", "suit_quality",
]  # fmt: skip


def test_a_deal_gives_its_hands_and_holdings():
    rng = random.Random(1)
    for texts in (random_deal(rng) for _ in range(50)):
        deal = Deal.parse(" ".join(map(".".join, texts)))
        for seat, name, suits in zip(Seat, SEATS, texts, strict=True):
            hand = getattr(deal, name)
            assert hand == deal[seat] == deal[name[0]] == Hand.parse(".".join(suits))
            holdings = [getattr(hand, suit) for suit in SUITS]
            assert list(map(str, holdings)) == suits
            assert list(hand.shape) == list(map(len, suits)) == list(map(len, holdings))
            cards = [s + rank for s, ranks in zip("SHDC", suits, strict=True) for rank in ranks]
            assert list(map(str, hand)) == cards
            assert [card for holding in holdings for card in holding] == list(hand)
            assert [card in hand for card in deal.north] == [seat is Seat.NORTH] * 13
            for count in COUNTS:
                parts = [getattr(holding, count) for holding in holdings]
                assert getattr(hand, count) == pytest.approx(sum(parts))


@pytest.mark.parametrize(
    "text",
    [
        "AKQ2.JT932..Q876",
        "akq2.j10932.-.678q",
        "SAKQ2.HJT932.D.CQ876",
        "SAKQ2HJT932CQ876",
        "♠AKQ2 ♥J10932 ♦— ♣Q876",
        "S A K Q 2 H J 10 9 3 2 D - C Q 8 7 6",
    ],
)
def test_a_hand_is_spelt_as_in_a_deal(text):
    others = "JT98.AKQ.AKQ.AKJ 765.876.JT98.T95 43.54.765432.432"
    assert Hand.parse(text) == Deal.parse(f"N:{text} {others}").north
    assert repr(Hand.parse(f" {text}\n")) == "<Hand AKQ2.JT932..Q876>"


def test_short_hands():
    assert Hand.parse("♠AT ♥K") == Hand.parse("SAT HK") == ENDING.north
    assert (len(ENDING.north), ENDING.north.shape, ENDING.north.hcp) == (3, (2, 1, 0, 0), 7)
    assert list(Hand.parse("-")) == []
    for name in ("balanced", "semibalanced", "kaplan_rubens"):
        with pytest.raises(IllegalError, match=f"^{name} needs a hand of 13 cards"):
            getattr(ENDING.north, name)


@pytest.mark.parametrize(
    ("make", "argument", "error", "message"),
    [
        (Hand.parse, "AK.Q.J", MalformedError, "the hand 'AK.Q.J' is not four suits"),
        (Hand.parse, "AKx.Q.J.2", MalformedError, "'X' in 'AKX' is not a rank"),
        (Hand.parse, "SA 2H", MalformedError, "not a rank"),
        (Hand.parse, str(DEAL), MalformedError, "not four suits"),
        (Hand.parse, "AKA...", IllegalError, "SA is there twice"),
        (Hand.parse, "AKQJT98765432.2..", IllegalError, "has 14 cards"),
        (Hand.parse, 5, TypeError, "not int"),
        (Hand, "AK...", TypeError, "Hand.parse"),
        (Hand, DEAL.north.spades, TypeError, "Hand.parse"),
        (Hand, 1 << 13, IllegalError, "set of cards"),
        (Hand, -1, IllegalError, "set of cards"),
        (Holding.parse, "AK.Q", MalformedError, "not a rank"),
        (Holding.parse, "AA", IllegalError, "twice"),
        (Holding.parse, 5, TypeError, "not int"),
        (Holding, "AK", TypeError, "Holding.parse"),
        (Holding, 1 << 13, IllegalError, "thirteen bits"),
        (DEAL.__getitem__, "X", MalformedError, "not a seat"),
        (DEAL.north.__contains__, "A", MalformedError, "not a card"),
        (DEAL.north.__contains__, 14, TypeError, "not int"),
        (DEAL.north.hearts.__contains__, "AQ", MalformedError, "not a card"),
        (list, Holding.parse("AK"), TypeError, "no suit"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_bad_input(make, argument, error, message):
    with pytest.raises(error, match=message):
        make(argument)


def test_what_a_hand_and_a_holding_hold():
    hand, hearts = DEAL.north, DEAL.north.hearts
    cards = ["HA", "A♥", Card(Suit.HEARTS, 5), "SQ", "HK"]
    assert [card in hand for card in cards] == [True, True, True, True, False]
    assert [card in hearts for card in cards] == [True, True, True, False, False]
    assert [rank in hearts for rank in ("a", "Q", "10")] == [True, True, False]
    wanted = ["HAQxx", "HAQH", Card.parse("SQ")]
    assert list(map(hand.holds, wanted)) == [True, False, True]


def test_a_holding_as_text():
    texts = ["aq103", "♠ A Q 10 3", "HT", "-", "D"]
    shown = "[<Holding AQT3>, <Holding SAQT3>, <Holding HT>, <Holding ->, <Holding D->]"
    assert repr(list(map(Holding.parse, texts))) == shown
    assert f"{DEAL.north.hearts}|{DEAL.east.hearts:>4}" == "AQ52|  K6"


def test_a_holding_counts_as_its_length():
    hearts, fit = DEAL.north.hearts, DEAL.south.hearts
    assert [hearts >= 4, hearts >= 5, hearts == 4, hearts != 4] == [True, False, True, False]
    assert (hearts + fit, 13 - hearts, 2 * fit, sum([hearts, fit])) == (7, 9, 6, 7)
    assert {4: "four"}[hearts] == "four"
    assert max(fit, hearts) is hearts
    assert (np.arange(3, 6) != hearts).tolist() == [True, False, True]
    assert (hearts != np.arange(3, 6)).tolist() == [True, False, True]
    assert not ENDING.north.clubs


def test_holdings_refuse_a_comparison_that_could_mean_two_things():
    hearts = DEAL.north.hearts
    assert hearts == Holding.parse("AQ52")
    assert hearts != DEAL.south.hearts
    for misleading in (
        lambda: hearts == DEAL.west.hearts,
        lambda: hearts != DEAL.west.hearts,
        lambda: {hearts, DEAL.west.hearts},
    ):
        with pytest.raises(TypeError, match=r"len\(\) or str\(\)"):
            misleading()
    with pytest.raises(TypeError, match=r"str\(holding\)"):
        assert hearts == "AQ52"
    with pytest.raises(TypeError, match="counts as its length"):
        hearts | DEAL.south.hearts


@pytest.mark.parametrize(
    ("value", "field"),
    [(DEAL, "hands"), (DEAL.north, "bits"), (DEAL.north.spades, "bits"), (Holding(5), "suit")],
    ids=repr,
)
def test_values_are_immutable_and_can_be_copied(value, field):
    protocols = range(pickle.HIGHEST_PROTOCOL + 1)
    pickled = [pickle.loads(pickle.dumps(value, protocol)) for protocol in protocols]
    for twin in (copy.copy(value), copy.deepcopy(value), *pickled):
        assert (twin, hash(twin), repr(twin)) == (value, hash(value), repr(value))
    with pytest.raises(AttributeError):
        setattr(value, field, 0)
    with pytest.raises(AttributeError):
        delattr(value, field)


def test_a_deal_is_not_a_sequence():
    assert not isinstance(DEAL, Iterable)
    assert np.array([DEAL, ENDING]).shape == (2,)
    with pytest.raises(TypeError, match="not iterable"):
        list(DEAL)
    with pytest.raises(TypeError, match="put a single item in brackets"):
        solve_tables(DEAL)


def drawn(value):
    return ElementTree.fromstring(value._repr_html_().replace("<br>", "|").replace("\ufe0e", ""))


def test_diagrams():
    rows = [["".join(cell.itertext()) for cell in row] for row in drawn(ENDING)]
    assert rows == [
        ["", "♠ A 10|♥ K|♦ —|♣ —"],
        ["♠ —|♥ —|♦ 4 3 2|♣ —", "NWES", "♠ K Q|♥ A|♦ —|♣ —"],
        ["", "♠ 2|♥ 2|♦ —|♣ A"],
    ]
    hand = drawn(DEAL.west)
    assert "".join(hand.itertext()) == "♠ J|♥ J 10 9 4|♦ A J 5|♣ A 10 6 5 2"
    assert [symbol.text for symbol in hand if "color:#" in symbol.get("style")] == ["♥", "♦"]

"""The Blue Chip protocol's messages, as WBridge5, BEN and other tables spell them."""

import pytest

from redouble import Card, Hand, Seat
from redouble.bridge.boards import Vulnerability
from redouble.robot.bidding.bidders import ExplainedCall
from redouble.robot.bluechip import messages
from redouble.robot.bluechip.connection import ProtocolError, in_ascii


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("WEST PASSES", ExplainedCall("P")),
        ("West doubles.", ExplainedCall("X")),
        ("west redoubles Alert.", ExplainedCall("XX", is_alert=True)),
        ("West bids 1nt", ExplainedCall("1NT")),
        ("West bids 3N.", ExplainedCall("3NT")),
        ("WEST bids 2C. Alert. 0 to 8 cards", ExplainedCall("2C", "0 to 8 cards", is_alert=True)),
        ("West bids 1S Infos. 5+ spades", ExplainedCall("1S", "5+ spades")),
        ("West bids 1H.Infos.S=0-5,HCP=17-19.", ExplainedCall("1H", "S=0-5,HCP=17-19.")),
        ("West passes Infos. No alert needed", ExplainedCall("P", "No alert needed")),
        ("West bids 2DTransfer", ExplainedCall("2D", "Transfer")),
        ("West bids 8C", None),
        ("West bids 1C2", None),
        ("East passes", None),
        ("West ready for East's bid", None),
    ],
)
def test_calls(text, call):
    assert messages.read_call(text, Seat.WEST) == call


@pytest.mark.parametrize("card", ["TS", "ts", "ST", "10S", "s10", "TS.", "TS. Forced"])
def test_cards(card):
    assert messages.read_card(f"WEST plays {card}", "West") == Card.parse("ST")


@pytest.mark.parametrize("text", ["West plays 1S", "West plays TSX", "East plays TS", "West plays"])
def test_what_is_not_wests_card(text):
    assert messages.read_card(text, "West") is None


@pytest.mark.parametrize(
    "text",
    [
        "North's cards : S 9 3. H -. D J 7 5. C A T 9 8 6 4 3 2.",
        "NORTH's cards: C A T 9 8 6 4 3 2. D J 7 5. H -. S 9 3.",
        "North's cards : S 9 3.H.D J 7 5.C A T 9 8 6 4 3 2.",
        "North's cards : S 9 3. H - D J 7 5. C A T 9 8 6 4 3 2.",
        "north's cards : s 3 9. h . d j 7 5. c a 10 9 8 6 4 3 2",
    ],
)
def test_hands(text):
    assert messages.read_cards(text, "North") == Hand.parse("93..J75.AT986432").bits


@pytest.mark.parametrize(
    "hand",
    [
        "S 9 3. H -. D J 7 5. C A T 9 8 6 4 3.",
        "S 9 9 3. H -. D J 7 5. C A T 9 8 6 4 3 2.",
        "S 4. S 9 3. H -. D J 7 5. C A T 9 8 6 4 3 2.",
        "4. S 9 3. H -. D J 7 5. C A T 9 8 6 4 3 2.",
        "S 9 x. H -. D J 7 5. C A T 9 8 6 4 3 2.",
    ],
)
def test_what_is_not_a_hand(hand):
    with pytest.raises(ProtocolError, match="sent 'North's cards"):
        messages.read_cards(f"North's cards : {hand}", "North")


@pytest.mark.parametrize(
    ("who", "meant"), [("Neither", "-"), ("N/S", "NS"), ("e/w", "EW"), ("BOTH", "all")]
)
def test_boards(who, meant):
    read = messages.read_board(f"Board number 801 . Dealer WEST. {who} vulnerable")
    assert read == (801, Seat.WEST, Vulnerability.parse(meant))


def test_timing():
    assert messages.timing([6.2, 78], [59.7, 3725]) == (
        "Timing - N/S : this board  00:06,  total  0:01:00.  "
        "E/W : this board  01:18,  total  1:02:05."
    )


def test_only_ascii_is_sent():
    assert in_ascii("5+ \u2660, 6\u20139\r\nCaf\u00e9 \u6a4b") == "5+ S, 6-9??Cafe ?"

"""Cards, deals and positions: their spellings, their rules and their messages."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from redouble import (
    Card,
    Deal,
    IllegalError,
    InputError,
    MalformedError,
    Position,
    Seat,
    Strain,
    Suit,
    TrickTable,
    Vulnerability,
)
from tests.support.solver_deals import SPELLINGS

DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
ENDING = "N:AQ.2.. K3..2. 2.A..2 .K.A.A"


@pytest.mark.parametrize(
    ("kind", "spellings", "value"),
    [
        (Card, "HT|h10|10h|TH|♥10|♡T|♥️ 10", Card(Suit.HEARTS, 10)),
        (Seat, "N|n|north| North ", Seat.NORTH),
        (Strain, "N|nt|NT|notrump|No Trumps|no-trump", Strain.NOTRUMP),
        (Strain, "S|s|♠|spade|Spades", Strain.SPADES),
        (Vulnerability, "none|None|love|-|love all", Vulnerability.NONE),
        (Vulnerability, "NS|ns|N-S|N/S|north-south", Vulnerability.NORTH_SOUTH),
        (Vulnerability, "EW|e-w", Vulnerability.EAST_WEST),
        (Vulnerability, "all|Both", Vulnerability.ALL),
    ],
)
def test_spellings(kind, spellings, value):
    assert {kind.parse(text) for text in [*spellings.split("|"), value]} == {value}


@pytest.mark.parametrize("kind", [Card, Seat, Strain, Vulnerability, Deal])
@pytest.mark.parametrize("text", ["", "Z9", "SN"])
def test_malformed_text_is_quoted(kind, text):
    with pytest.raises(MalformedError, match=f"'{text}'"):
        kind.parse(text)


@pytest.mark.parametrize(
    "text",
    [
        DEAL.lower(),
        DEAL.replace("T", "10"),
        DEAL.removeprefix("N:"),
        f' "{DEAL}"\n',
        DEAL.replace(" ", "\u00a0 ").replace("Q73", "37Q"),
        "W: J.JT94.AJ5.AT652 Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74",
        "N:Q73.AQ52.762.Q83 - K9862.873.98.J74 J.JT94.AJ5.AT652",
        "N:♠Q73♥AQ52♦762♣Q83 SAT54HK6DKQT43CK9 ♠K9862.♥873.♦98.♣J74 J.JT94.AJ5.AT652",
        f'[Deal "{DEAL}"]',
        *SPELLINGS,
    ],
)
def test_spellings_of_a_deal(text):
    assert str(Deal.parse(text)) == DEAL


def test_a_void_may_be_a_dash():
    assert str(Deal.parse("N:AQ.2.-.- K3.-.2.— 2.A..2 -.K.A.A")) == ENDING


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        (DEAL.replace("Q73", "K73"), IllegalError, "SK is dealt twice: to North and to South"),
        (DEAL.replace("Q73", "Q77"), IllegalError, "North's hand: the card S7 is there twice"),
        (DEAL.replace("K6", "K"), IllegalError, "uneven: North has 13 cards, but East has 12"),
        (DEAL.replace("Q73", "Q7"), IllegalError, "but North has 12"),
        ("N:A... K... Q... -", IllegalError, "North has 1 card, but West has 0"),
        ("N:... ... ... ...", IllegalError, "no cards"),
        (DEAL.replace("K6", "Kx"), MalformedError, "East's hand: 'X' in 'KX' is not a rank"),
        (DEAL.replace("J.J", "JJ"), MalformedError, "West's hand 'JJT94.AJ5.AT652'"),
        (DEAL.replace("N:", "Q:"), MalformedError, "'Q' is not a seat"),
        (DEAL.rpartition(" ")[0], MalformedError, "has 3"),
        (DEAL.replace(" K98", " W:K98"), MalformedError, "first seat only, or each of four"),
        ("n A... e K... s Q...", MalformedError, "first seat only, or each of four"),
        ("n A... e K... s Q... n J...", MalformedError, "North has a second hand"),
        ("♠A ♥2 ♦A ♣2 ♠K ♥3 ♠Q ♥4", MalformedError, "four hands"),
        ("♠:A... K... Q... J...", MalformedError, "'♠' is not a seat"),
    ],
)
def test_a_bad_deal_names_the_card_or_seat(text, error, message):
    with pytest.raises(error, match=message):
        Deal.parse(text)


@given(st.text('NS:.,- AK102x♠♥HDC"', max_size=30))
def test_any_text_gives_a_value_or_an_input_error(text):
    for read, write in [
        (Deal.parse, str),
        (lambda cards: Position(ENDING, "S", "N", cards), lambda position: position.played),
    ]:
        try:
            value = read(text)
        except InputError:
            continue
        assert read(write(value)) == value


@pytest.mark.parametrize(
    "played", ["SK SJ S3", "sk,sj,s3", "SKSJS3", "K♠ J♠-3♠", ["SK", "js", "S3"]]
)
def test_spellings_of_the_play(played):
    assert list(map(str, Position(DEAL, "NT", "S", played).played)) == ["SK", "SJ", "S3"]


@pytest.mark.parametrize(
    ("played", "error", "message"),
    [
        ("SA H2", IllegalError, "trick 1: East is to play, but H2 is North's card"),
        ("SA D2", IllegalError, "D2 is a revoke: East must follow to SA, and holds SK S3"),
        ("SA S3 S2 CA SA", IllegalError, "trick 2: SA was already played, at trick 1"),
        ("S9", IllegalError, "North is to play, and no hand holds S9"),
        ("SA S3 S2 CA SQ SK C2 DA D2 HA HK H2 S9", IllegalError, "the last trick is over"),
        ("SA S1", MalformedError, "'S1' is not a card"),
        ("SAK", MalformedError, "'SAK' is not a card"),
    ],
)
def test_a_bad_play_names_the_card_and_seat(played, error, message):
    with pytest.raises(error, match=message):
        Position(ENDING, "NT", "N", played)


@pytest.mark.parametrize(("strain", "winner"), [("NT", "N"), ("S", "N"), ("D", "N"), ("C", "W")])
def test_a_trick_goes_to_the_highest_trump_or_else_card_of_the_suit_led(strain, winner):
    position = Position(ENDING, strain, "N", "SQ S3 S2 CA")
    assert (position.turn.letter, position.trick, position.tricks_left) == (winner, (), 2)
    assert position.tricks_won(winner) == 1 - position.tricks_won(position.turn.after()) == 1


def test_playing_and_undoing_leave_a_position_as_it_was():
    start = Position(ENDING, "NT", "N", "SQ")
    later = start.play("SK").play("S2 CA")
    assert list(map(str, start.legal_cards())) == ["SK", "S3"]
    assert list(map(str, later.legal_cards())) == ["S3", "D2"]
    assert later.undo().undo().undo() == start
    assert later.undo().legal_cards() == list(map(Card.parse, ["HK", "DA", "CA"]))
    with pytest.raises(IllegalError, match="no card has been played"):
        start.undo().undo()


def test_values_are_immutable_hashable_and_picklable():
    position = Position(DEAL, "NT", "S", "SK SJ S3 SA DK")
    values = {position: "played", position.deal: "hands", position.played[0]: "rank"}
    for value, attribute in (values | {TrickTable((7,) * 20): "entries"}).items():
        assert {pickle.loads(pickle.dumps(value))} == {value}
        with pytest.raises(AttributeError):
            setattr(value, attribute, ())
    assert pickle.loads(pickle.dumps(position)).legal_cards() == position.legal_cards()


def test_a_stored_table_may_have_gaps():
    table = TrickTable((None, 9) + (7,) * 18)
    assert (table.get("N", "S"), table["east", "♠"]) == (None, 9)
    with pytest.raises(IllegalError, match="14 tricks"):
        TrickTable((14,) * 20)


@pytest.mark.parametrize(
    ("text", "deal"),
    [
        ("♠A ♥A ♦A ♣A", "N:A... .A.. ..A. ...A"),
        ("s ♥A♦A♣A w SKQJ n S432 e C432", "N:432... ...432 .A.A.A KQJ..."),
        ("♠AQ ♥2 ♦- ♣- ♠K3 ♥ ♦2 ♣ ♠2 ♥A ♦ ♣2 ♠ — ♥K ♦A ♣A", ENDING),
    ],
)
def test_voids_in_hands_that_name_their_suits(text, deal):
    assert str(Deal.parse(text)) == deal


def test_a_suit_is_a_strain():
    assert [Strain.parse(suit).name for suit in Suit] == [suit.name for suit in Suit]


@pytest.mark.parametrize(
    "misread", [lambda table: table["N"], lambda table: table["NS"], lambda table: table[0]]
)
def test_a_misread_table_says_how_to_read_it(misread):
    with pytest.raises(TypeError, match=r"table\[declarer, strain\]"):
        misread(TrickTable((7,) * 20))

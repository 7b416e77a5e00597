"""How LIN spells seats, hands, vulnerability and text."""

import re
from functools import lru_cache
from html import unescape

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import (
    HAND_SIZE,
    SEATS,
    WHOLE_PACK,
    Seat,
    cards_of,
    parse_holding,
    plain,
)
from redouble.bridge.deals import Deal, PartialDeal, unchecked_deal
from redouble.bridge.errors import IllegalError, MalformedError
from redouble.bridge.hand_text import split_at_suit_letters

# The order of hands and of names, whoever deals. A dealer is its place here, from 1.
FROM_SOUTH = (Seat.SOUTH, Seat.WEST, Seat.NORTH, Seat.EAST)
NAME_TAGS = [seat.label for seat in FROM_SOUTH]
VULNERABILITY_LETTERS = dict(zip(Vulnerability, "oneb", strict=True))

_DEALERS = {str(place): seat for place, seat in enumerate(FROM_SOUTH, 1)}
_NAMED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "%COMMA%": ",", "%PIPE%": "|"}
_REFERENCE = re.compile("&#([0-9]{1,4}|65279);|&(lt|gt|amp|quot);|%COMMA%|%PIPE%")
# What would end a value, a line or a name, what a browser would take for a tag, and what reading
# would change. A lone "!" is an alert.
_UNSAFE = r"[|\x00-\x1f\x7f\x85\xa0\u2028\u2029\ufeff]|<(?=[A-Za-z/!?])|%(?=COMMA%|PIPE%)|^!\Z"
_UNSAFE_IN_TEXT, _UNSAFE_IN_NAME = re.compile(_UNSAFE), re.compile(f"{_UNSAFE}|,")
_AMPERSAND = re.compile(r"&#?\w{1,32};?")


def read_deal(value: str, *, partial: bool) -> tuple[Deal, Seat | None]:
    """The value of `md`, which may leave out the dealer and some hands."""
    text = "".join((value.upper() if value.isascii() else plain(value)).split())
    digit = text[:1] if text[:1].isdigit() else ""
    if digit not in ("", "0", *_DEALERS):
        raise MalformedError(f"the dealer is 1 to 4, for South, West, North or East, not {digit}")
    texts = text[len(digit) :].rstrip(",").split(",")
    if len(texts) > len(SEATS):
        raise MalformedError(f"a deal has four hands, not {len(texts)}")
    hands = [0, 0, 0, 0]
    for seat, hand in zip(FROM_SOUTH, texts, strict=False):
        hands[seat] = _read_hand(hand, seat)
    return Deal.parse(_completed(hands), partial=partial), _DEALERS.get(digit)


def _read_hand(text: str, seat: Seat) -> int:
    hand = 0
    try:
        for suit in map(_read_suit, split_at_suit_letters(text)):
            if hand & suit:
                raise IllegalError("a card is there twice")
            hand |= suit
    except (MalformedError, IllegalError) as error:
        raise type(error)(f"{seat.label}'s hand: {error}") from None
    return hand


@lru_cache(maxsize=1 << 16)
def _read_suit(text: str) -> int:
    if text[0] not in "SHDC" or len(text) > 40:
        raise MalformedError(f"{text[:40]!r} is not a suit's letter and its cards, such as SAK2")
    if "X" in text:
        raise MalformedError(f"'{text}' has an x, but every card must be named")
    return cards_of(parse_holding(text[1:].strip("-")), "SHDC".index(text[0]))


def _completed(hands: list[int]) -> Deal:
    if not (given := len(hands) - hands.count(0)):
        raise MalformedError("no hand is given")
    dealt = hands[0] | hands[1] | hands[2] | hands[3]
    if given < len(SEATS):
        # So that a fault is laid on a hand that the file has.
        for seat, hand in zip(SEATS, hands, strict=True):
            if hand.bit_count() not in (0, HAND_SIZE):
                raise IllegalError(f"{seat.label} has {hand.bit_count()} cards, not {HAND_SIZE}")
        if given < 3:
            return unchecked_deal(PartialDeal(tuple(hands)).hands)
        hands[hands.index(0)], dealt = WHOLE_PACK - dealt, WHOLE_PACK
    if dealt == WHOLE_PACK and list(map(int.bit_count, hands)) == [HAND_SIZE] * 4:
        return unchecked_deal(tuple(hands))
    return Deal(tuple(hands))


# A bidding system gives the same notes on board after board.
@lru_cache(maxsize=512)
def escaped(text: str, *, is_name: bool = False) -> str:
    """LIN has no escapes, but the hand viewer shows text as HTML, whose references serve."""
    text = text.strip()
    if "&" in text:
        text = _AMPERSAND.sub(_without_reference, text)
    unsafe = _UNSAFE_IN_NAME if is_name else _UNSAFE_IN_TEXT
    text = unsafe.sub(lambda match: f"&#{ord(match[0])};", text)
    # Some readers start a board at every "pn|", even where it ends a text.
    return f"{text} " if text.endswith("pn") else text


def _without_reference(match: re.Match[str]) -> str:
    return match[0] if unescape(match[0]) == match[0] else f"&amp;{match[0][1:]}"


def unescaped(value: str) -> str:
    return value and _REFERENCE.sub(_character, value.strip())


def _character(match: re.Match[str]) -> str:
    return chr(int(match[1])) if match[1] else _NAMED[match[2] or match[0]]

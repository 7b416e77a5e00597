"""The values of the PBN tags that a board has fields for."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from redouble._native import plain_hands
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.deals import Deal, unchecked_deal
from redouble.bridge.errors import InputError, MalformedError
from redouble.bridge.scoring import Contract
from redouble.formats.pbn.syntax import PbnGame

_Value = TypeVar("_Value")

UNKNOWN = ("", "?")
PASSED_OUT = re.compile(r"p|ap|pass|all ?pass|passed( out)?", re.IGNORECASE)
_NO_LEVEL = re.compile(r"-|[shdc]|nt?", re.IGNORECASE)
_REDOUBLED = re.compile("[1-7](?:[SHDC]|NT?)R")
_RESULT = re.compile(
    r"\^?\s*+(?:(NS|EW)\s*+)?([0-9]{1,2})(?:\s++(?:NS|EW)\s*+([0-9]{1,2}))?", re.IGNORECASE
)


def taken(
    game: PbnGame, tags: dict[str, str], name: str, parse: Callable[[str], _Value | None]
) -> _Value | None:
    """Removes the tag if its value says it all."""
    text = tags.get(name, "").strip()
    if text in UNKNOWN:
        return None
    try:
        value = parse(text)
    except InputError as error:
        raise type(error)(game.line(name).located(error)) from None
    # A caret marks an irregularity, for which the board has no field.
    if value is not None and text[0] != "^":
        del tags[name]
    return value


def read_deal(game: PbnGame, tags: dict[str, str], *, partial: bool) -> Deal:
    """Removes the tag."""
    text = tags.pop("Deal")
    if text.isascii() and (hands := plain_hands(text)):
        return unchecked_deal(hands)
    # Teachers' programs also write an unknown hand as ?, or as nothing between its spaces.
    first, colon, rest = text.partition(":")
    places = rest.split(" ", 4)
    if len(places) == 1 and len(rest) == HAND_SIZE + 3:
        places += ["", "", ""]
    if len(places) == 4 and ":" not in rest and _are_whole_hands(places):
        text = first + colon + " ".join("-" if hand in UNKNOWN else hand for hand in places)
    with game.line("Deal").blamed():
        return Deal.parse(text, partial=partial)


def _are_whole_hands(places: list[str]) -> bool:
    return all(hand in UNKNOWN or hand.count(".") == 3 for hand in places)


def read_number(text: str) -> int | None:
    """Teachers also label boards with words."""
    return int(text) or None if len(text) <= 18 and text.isascii() and text.isdigit() else None


@lru_cache(maxsize=64)
def read_seat(text: str) -> Seat | None:
    """`^S` is a declarer who should have been dummy."""
    return None if text == "-" else Seat.parse(text.removeprefix("^"))


@lru_cache(maxsize=64)
def read_vulnerability(text: str) -> Vulnerability:
    return Vulnerability.parse(text)


@lru_cache(maxsize=256)
def read_contract(text: str) -> Contract | None:
    """An ending has a strain but no level."""
    if PASSED_OUT.fullmatch(text) or _NO_LEVEL.fullmatch(text):
        return None
    return Contract.parse(text[:-1] + "XX" if _REDOUBLED.fullmatch(text) else text)


@lru_cache(maxsize=256)
def read_result(declarer: Seat | None, text: str) -> int | None:
    """Declarer's tricks."""
    if text == "-":
        return None
    match = _RESULT.fullmatch(text)
    if not match or int(match[2]) > HAND_SIZE:
        raise MalformedError(f"'{text[:40]}' is not a result: declarer's tricks, from 0 to 13")
    if match[3] and int(match[2]) + int(match[3]) != HAND_SIZE:
        raise MalformedError(f"'{text[:40]}' is not a final result: the sides have 13 tricks")
    if not match[1]:
        return int(match[2])
    if declarer is None:
        return None
    return int(match[2]) if declarer.letter in match[1].upper() else HAND_SIZE - int(match[2])


def counted_tricks(declarer: Seat, text: str) -> tuple[int, bool] | None:
    """The one number that a Result gives, and whether it is of declarer's side."""
    match = _RESULT.fullmatch(text.strip())
    if not match or match[3]:
        return None
    return int(match[2]), not match[1] or declarer.letter in match[1].upper()

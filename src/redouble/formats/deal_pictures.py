"""Reads back the deals that `diagrams` and `dealer_layouts.four_hands` draw."""

import re
from collections.abc import Iterator
from itertools import chain, islice, product

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import HAND_SIZE, SUIT_SYMBOLS, Seat, Suit
from redouble.bridge.deals import Deal
from redouble.formats.text import Line

DIAGRAM_HEADING = re.compile(r"\s*Board (\d{1,18})\s+[♠S] [-2-9TJQKA1]")
COLUMNS_HEADING = re.compile(r"\s*(\d{1,18})\.\s*$")

_CARDS = r"-|(?:10|[2-9TJQKA])(?: (?:10|[2-9TJQKA]))*"
_SUITS = [
    re.compile(rf"(?<!\S)[{symbol}{suit.letter}] ({_CARDS})(?!\S)")
    for suit, symbol in zip(Suit, SUIT_SYMBOLS, strict=True)
]
_CARDS_THAT_FILL_A_COLUMN = 10


def starts_a_picture(text: str) -> bool:
    return bool(DIAGRAM_HEADING.match(text) or COLUMNS_HEADING.match(text))


def diagram(first: Line, following: Iterator[Line]) -> tuple[Deal, Seat, Vulnerability]:
    rows = _rows(first, chain([first], following), 12)
    holdings = []
    for place, row in enumerate(rows):
        found = _SUITS[place % 4].findall(row.text)
        if len(found) != (2 if place // 4 == 1 else 1):
            raise row.error(f"{row.quoted} is not a diagram's line of {Suit(place % 4).label}")
        holdings.append(found)
    north, (west, east), south = (
        list(zip(*holdings[start : start + 4], strict=True)) for start in (0, 4, 8)
    )
    with rows[1].blamed():
        dealer = Seat.parse(rows[1].text.split()[0])
    with rows[2].blamed():
        vulnerability = Vulnerability.parse(rows[2].text.split()[0])
    return _deal(first, [*north, east, *south, west]), dealer, vulnerability


def columns(heading: Line, following: Iterator[Line]) -> Deal:
    """North, East, South and West side by side, a suit to a line."""
    readings = [
        list(zip(*suits, strict=True))
        for suits in product(*map(_ways_to_part, _rows(heading, following, 4)))
    ]
    return _deal(heading, next(filter(_is_full_deal, readings), readings[0]))


def _ways_to_part(row: Line) -> list[list[str]]:
    """A long suit runs into the next column, and only the sizes of the hands tell where it ends."""
    holdings = re.split(r"\s{2,}|\t", row.text.strip())
    if len(holdings) == 4:
        return [holdings]
    ways = [
        [*holdings[:place], " ".join(cards[:cut]), " ".join(cards[cut:]), *holdings[place + 1 :]]
        for place, cards in enumerate(map(str.split, holdings))
        for cut in range(_CARDS_THAT_FILL_A_COLUMN, min(len(cards), HAND_SIZE + 1))
    ]
    if len(holdings) != 3 or not ways:
        raise row.error(f"{row.quoted} is not one suit of four hands, in columns")
    return ways


def _is_full_deal(hands: list[tuple[str, ...]]) -> bool:
    return all(len(" ".join(hand).replace("-", "").split()) == HAND_SIZE for hand in hands)


def _rows(first: Line, lines: Iterator[Line], count: int) -> list[Line]:
    rows = list(islice((line for line in lines if line.text.strip()), count))
    if len(rows) < count:
        raise first.error("the input ends inside the deal that starts here")
    return rows


def _deal(first: Line, hands: list[tuple[str, ...]]) -> Deal:
    with first.blamed():
        return Deal.parse(" ".join(".".join(hand).replace(" ", "") for hand in hands))

"""Seats, suits and cards.

A set of cards is one word: sixteen bits a suit from spades upwards, with the two as a suit's
bit 0. A holding is one suit's thirteen bits.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from redouble.bridge.errors import IllegalError, MalformedError

RANKS = "23456789TJQKA"
HAND_SIZE = 13
WHOLE_SUIT = 0x1FFF
WHOLE_PACK = 0x1FFF_1FFF_1FFF_1FFF
SUIT_SYMBOLS = "♠♥♦♣"

# Outline and emoji symbols too, as word processors and phones give them.
_SYMBOLS_AS_LETTERS = str.maketrans(SUIT_SYMBOLS + "♤♡♢♧", "SHDC" * 2, "\ufe0e\ufe0f")
_RANK = "(?:10|[2-9TJQKA])"
_CARD = re.compile(f"[SHDC]{_RANK}|{_RANK}[SHDC]")


def plain(text: str) -> str:
    """In capitals, with letters for suit symbols."""
    return text.translate(_SYMBOLS_AS_LETTERS).strip().upper()


class Seat(IntEnum):
    """One of the four places at the table, numbered clockwise."""

    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3

    @classmethod
    def parse(cls, text: "str | Seat") -> "Seat":
        """`N` or `north`, in either case."""
        if isinstance(text, cls):
            return text
        if (seat := _SEATS_BY_NAME.get(str(text).strip().upper())) is None:
            raise MalformedError(f"'{text}' is not a seat: N, E, S or W")
        return seat

    def after(self, places: int = 1) -> "Seat":
        """Clockwise: one place is the left-hand opponent."""
        return SEATS[(self + places) % 4]

    @property
    def partner(self) -> "Seat":
        return SEATS[self ^ 2]

    @property
    def side(self) -> int:
        """0 for North-South, 1 for East-West."""
        return self % 2

    @property
    def letter(self) -> str:
        return "NESW"[self]

    @property
    def label(self) -> str:
        return self.name.title()


SEATS = tuple(Seat)
_SEATS_BY_NAME = {name: seat for seat in SEATS for name in (seat.letter, seat.name)}


class Suit(IntEnum):
    """One of the four suits, numbered in the order that a hand is written."""

    SPADES = 0
    HEARTS = 1
    DIAMONDS = 2
    CLUBS = 3

    @property
    def letter(self) -> str:
        return "SHDC"[self]

    @property
    def label(self) -> str:
        return self.name.lower()


SUITS_BY_LETTER = {suit.letter: suit for suit in Suit}


@dataclass(frozen=True, slots=True)
class Card:
    """One card of the pack. Its rank is from 2 to 14, the ace."""

    suit: Suit
    rank: int

    def __post_init__(self) -> None:
        if not isinstance(self.suit, Suit) or self.rank not in range(2, 15):
            raise IllegalError(f"no card has suit {self.suit!r} and rank {self.rank!r}")

    @classmethod
    def parse(cls, text: "str | Card") -> "Card":
        """`SK`, `KS`, `♠K`, `s10`."""
        if isinstance(text, cls):
            return text
        name = plain(str(text)).replace(" ", "")
        if not _CARD.fullmatch(name):
            raise MalformedError(f"'{text}' is not a card such as SK or H10")
        suit, rank = (name[0], name[1:]) if name[0] in "SHDC" else (name[-1], name[:-1])
        return card_at(16 * "SHDC".index(suit) + RANKS.index(rank.replace("10", "T")))

    @property
    def bit(self) -> int:
        """Its place in a set of cards."""
        return 16 * self.suit + self.rank - 2

    def __str__(self) -> str:
        return self.suit.letter + RANKS[self.rank - 2]

    def __repr__(self) -> str:
        return f"<Card {self}>"


@cache
def card_at(bit: int) -> Card:
    return Card(Suit(bit // 16), bit % 16 + 2)


def parse_cards(cards: str | Card | Iterable[str | Card]) -> tuple[Card, ...]:
    """In the order given. In text they may run together, or have spaces or commas between."""
    if isinstance(cards, Card):
        return (cards,)
    if not isinstance(cards, str):
        return tuple(map(Card.parse, cards))
    names = []
    for word in re.findall(r"[^\s,;.-]+", plain(cards)):
        found = _CARD.findall(word)
        names += found if "".join(found) == word else [word]
    return tuple(map(Card.parse, names))


def cards_text(cards: str | Card | Iterable[str | Card]) -> str:
    """Text is left as it is, since it may have wildcards."""
    if not isinstance(cards, Card | Iterable):
        raise TypeError(f"this takes cards or their text, not {type(cards).__name__}")
    return cards if isinstance(cards, str) else " ".join(map(str, parse_cards(cards)))


def cards_in(cards: int) -> list[Card]:
    """From the top spade down."""
    return [
        card_at(bit)
        for suit in range(4)
        for bit in reversed(range(16 * suit, 16 * suit + 13))
        if cards >> bit & 1
    ]


def holding_in(cards: int, suit: int) -> int:
    return (cards >> 16 * suit) & WHOLE_SUIT


def lengths_in(cards: int) -> tuple[int, ...]:
    return tuple([(cards >> shift & WHOLE_SUIT).bit_count() for shift in (0, 16, 32, 48)])


def cards_of(holding: int, suit: int) -> int:
    return holding << 16 * suit


def parse_holding(text: str) -> int:
    """The named ranks, in any order and either case, with `10` for the ten."""
    holding = 0
    for rank in re.findall("10|.", text.upper()):
        position = RANKS.find("T" if rank == "10" else rank)
        if position < 0:
            raise MalformedError(f"'{rank}' in '{text}' is not a rank")
        if holding >> position & 1:
            raise IllegalError(f"'{text}' names the {rank} twice")
        holding |= 1 << position
    return holding


@cache
def holding_text(holding: int) -> str:
    return "".join(RANKS[rank] for rank in reversed(range(13)) if holding >> rank & 1)


def card_names(cards: int) -> list[str]:
    """Such as `SA`, from the top spade down."""
    return list(map(str, cards_in(cards)))

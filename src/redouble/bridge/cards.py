"""Seats, suits and cards.

A set of cards is one word: sixteen bits a suit from spades upwards, with the two as a suit's
bit 0. A holding is one suit's thirteen bits.
"""

import re
from enum import IntEnum

from redouble.bridge.errors import IllegalError, MalformedError

RANKS = "23456789TJQKA"
HAND_SIZE = 13
WHOLE_SUIT = 0x1FFF
WHOLE_PACK = 0x1FFF_1FFF_1FFF_1FFF
SUIT_SYMBOLS = "♠♥♦♣"


class Seat(IntEnum):
    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3

    @property
    def letter(self) -> str:
        return self.name[0]

    @property
    def label(self) -> str:
        return self.name.title()


class Suit(IntEnum):
    SPADES = 0
    HEARTS = 1
    DIAMONDS = 2
    CLUBS = 3

    @property
    def letter(self) -> str:
        return self.name[0]

    @property
    def label(self) -> str:
        return self.name.lower()


def holding_in(cards: int, suit: int) -> int:
    return (cards >> 16 * suit) & WHOLE_SUIT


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


def card_names(cards: int) -> list[str]:
    """Such as `SA`, from the top spade down."""
    return [
        suit.letter + RANKS[rank]
        for suit in Suit
        for rank in reversed(range(13))
        if holding_in(cards, suit) >> rank & 1
    ]

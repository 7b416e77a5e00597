"""Holdings and hands as NumPy arrays, so that thousands of layouts are weighed at once."""

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import WHOLE_SUIT, holding_in
from redouble.conditions import shapes
from redouble.conditions.evaluators import HIGH_CARD_POINTS, card_points
from redouble.conditions.holdings import HOLDINGS, LENGTHS

Hands = NDArray[np.uint64]
Numbers = NDArray[np.int64]
Weights = NDArray[np.float64]

# These are by holding. A card is a holding of one, and 0 is none.
LENGTH: Numbers = LENGTHS.astype(np.int64)
RANK: Numbers = np.array([holding.bit_length() for holding in range(WHOLE_SUIT + 1)])
TOP: Numbers = (1 << RANK) >> 1
POINTS: Numbers = card_points(HIGH_CARD_POINTS).astype(np.int64)
MOST_POINTS = 37

# By shape and suit.
SHAPES: Numbers = shapes.SHAPES.astype(np.int64)
_SHAPE_NUMBERS = np.zeros((14, 14, 14), np.int64)
_SHAPE_NUMBERS[tuple(SHAPES.T[:3])] = np.arange(len(SHAPES))


def holdings_of(hands: Hands) -> Numbers:
    """By suit and hand."""
    return np.ascontiguousarray(hands, "<u8").view("<u2").reshape(-1, 4).T.astype(np.int64)


def by_suit(cards: int) -> Numbers:
    return np.array([holding_in(cards, suit) for suit in range(4)])


def hands_of(holdings: Numbers) -> Hands:
    spades, hearts, diamonds, clubs = holdings
    hands: Hands = (spades | hearts << 16 | diamonds << 32 | clubs << 48).astype(np.uint64)
    return hands


def shape_numbers(lengths: Numbers) -> Numbers:
    """Places in SHAPES, from lengths by suit and hand."""
    numbers: Numbers = _SHAPE_NUMBERS[lengths[0], lengths[1], lengths[2]]
    return numbers


def shapes_of(hands: Hands) -> Numbers:
    return shape_numbers(LENGTH[holdings_of(hands)])


def parts_of(holding: int) -> Numbers:
    """Every holding that can be made from its cards."""
    return np.flatnonzero(HOLDINGS & ~holding == 0)


def total(weights: Weights) -> float:
    """Added in order, so that every machine rounds alike."""
    return float(np.cumsum(weights)[-1])

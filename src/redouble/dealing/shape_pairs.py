"""The shapes that two seats can have together, and the ways for the other two to follow."""

import numpy as np

from redouble import _native
from redouble.bridge.cards import Suit, holding_in
from redouble.conditions.shapes import CODE_COUNT, CODE_WEIGHTS, SHAPE_CODES, SHAPES
from redouble.dealing.suit_counts import CHOOSE, Integers
from redouble.dealing.survey import Survey

_BYTE_A_SUIT = np.array([1, 1 << 8, 1 << 16, 1 << 24])
_PACKED_SHAPES = (SHAPES @ _BYTE_A_SUIT).astype(np.uint32)


def shape_pairs(survey: Survey, first: int, second: int) -> tuple[Integers, Integers]:
    """Shape numbers for each of the seats."""
    rows, columns = np.flatnonzero(survey.shapes[first]), np.flatnonzero(survey.shapes[second])
    taken = _fixed_lengths(survey, *(seat for seat in range(4) if seat not in (first, second)))
    # A suit's byte reaches 128 when the seats want more cards than it has.
    headroom = np.uint32((127 - 13 + taken) @ _BYTE_A_SUIT)
    fits = ((_PACKED_SHAPES[rows] + headroom)[:, None] + _PACKED_SHAPES[columns]) & 0x80808080 == 0
    if (relation := survey.relation(first, second)) is not None:
        fits &= relation
    row, column = np.nonzero(fits)
    survey.allowance.charge(100 * len(row))
    return rows[row], columns[column]


class OtherShapes:
    """The two seats that are not stacked, held to their possible shapes.

    How they can split the remaining cards depends only on how many of each suit remain.
    """

    def __init__(self, survey: Survey, seats: list[int], stacked: tuple[Integers, ...]) -> None:
        self._seat = seats[0]
        fixed_code = int(_fixed_lengths(survey, *seats) @ CODE_WEIGHTS)
        left = CODE_COUNT - 1 - fixed_code - SHAPE_CODES[stacked[0]] - SHAPE_CODES[stacked[1]]
        wanted = np.zeros(CODE_COUNT, dtype=np.bool_)
        wanted[left] = True

        third, fourth = shape_pairs(survey, *seats)
        codes = SHAPE_CODES[third] + SHAPE_CODES[fourth] - fixed_code
        useful = wanted[codes]
        third, fourth, self._codes = third[useful], fourth[useful], codes[useful]
        third_needs, fourth_needs = (SHAPES - _fixed_lengths(survey, seat) for seat in seats)
        self._splits = third_needs.astype(np.uint8).take(third, axis=0)
        self._weights = np.ones(len(third), dtype=np.int64)
        for suit in Suit:
            taken = third_needs[:, suit].take(third)
            self._weights *= CHOOSE.take(14 * (taken + fourth_needs[:, suit].take(fourth)) + taken)
        # For each pair of stacked shapes.
        self.ways = np.bincount(self._codes, self._weights, CODE_COUNT).astype(np.int64)[left]
        self.bytes = 40 * len(third)

    def native(self) -> _native.ShapedCards:
        return _native.ShapedCards(
            self._seat, self._codes.astype(np.uint32), self._splits, self._weights.view(np.uint64)
        )


def _fixed_lengths(survey: Survey, *seats: int) -> Integers:
    cards = sum(survey.cards.hands[seat] for seat in seats)
    return np.array([holding_in(cards, suit).bit_count() for suit in Suit])

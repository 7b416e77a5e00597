"""What the reading can tell of a hand: some counts, each a sum over the hand's four holdings.

A hand's score is a sum of one term for each count. The network does not give a term for every
value, but the weights of a few simple curves, so that a rare value is scored like its neighbours.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import HAND_SIZE
from redouble.conditions.holdings import HOLDINGS
from redouble.robot.play.holdings import LENGTH, POINTS, Hands, Numbers, holdings_of

# Every count is below the first, and a curve's values are in units of one over the second.
VALUES, CURVE_UNIT = 64, 12
_ACE, _KING, _QUEEN = (HOLDINGS.astype(np.int64) >> bit & 1 for bit in (12, 11, 10))
_SHORTNESS = np.maximum(3 - LENGTH, 0)
_NONE = np.zeros_like(LENGTH)


class HandCount(NamedTuple):
    """`parts` are by suit and holding. `curves` are by curve and value."""

    parts: Sequence[Numbers]
    curves: Numbers


def _ramps(*knots: int, middle: int) -> Numbers:
    """One from each knot to the next. Each is 0 on the side of the middle, and 1 beyond it."""
    values = np.arange(VALUES)
    return np.array([
        CURVE_UNIT * (values.clip(low, high) - low) // (high - low) if low >= middle else
        CURVE_UNIT * (high - values.clip(low, high)) // (high - low)
        for low, high in pairwise(knots)
    ])  # fmt: skip


def _of_suit(suit: int) -> list[HandCount]:
    def only(own: Numbers, others: Numbers = _NONE) -> list[Numbers]:
        return [own if each == suit else others for each in range(4)]

    honours = np.array([np.arange(VALUES) >> bit & 1 for bit in range(3)]) * CURVE_UNIT
    return [
        HandCount(only(LENGTH), _ramps(*range(9), 11, middle=3)),
        HandCount(only(4 * _ACE + 2 * _KING + _QUEEN), honours),
        HandCount(only(POINTS), _ramps(0, 2, 4, 6, 10, middle=2)),
        # The key cards, were it trumps.
        HandCount(only(_ACE + _KING, _ACE), _ramps(*range(6), middle=1)),
    ]


def _longer(suit: int, other: int) -> HandCount:
    parts = {suit: LENGTH, other: HAND_SIZE - LENGTH}
    knots = (HAND_SIZE + lead for lead in (-4, -1, 0, 1, 4))
    return HandCount(
        [parts.get(each, _NONE) for each in range(4)], _ramps(*knots, middle=HAND_SIZE)
    )


# Those of each suit in turn, and then those of the whole hand.
A_SUIT = 4
COUNTS = [
    *(count for suit in range(4) for count in _of_suit(suit)),
    HandCount([POINTS] * 4, _ramps(0, 3, *range(5, 21), 22, 25, 29, 37, middle=10)),
    HandCount([_ACE] * 4, _ramps(*range(5), middle=1)),
    HandCount([_KING] * 4, _ramps(0, 1, 2, 4, middle=1)),
    HandCount([POINTS + _SHORTNESS] * 4, _ramps(0, 6, 8, 10, 12, 14, 17, 20, 24, 40, middle=12)),
    HandCount([_SHORTNESS] * 4, _ramps(0, 1, 2, 3, 4, 6, middle=1)),
    *(_longer(*pair) for pair in combinations(range(4), 2)),
]
HIGH_CARDS, ACES, KINGS, _, SHORTNESS = range(4 * A_SUIT, 4 * A_SUIT + 5)


@cache
def count_parts() -> NDArray[np.uint8]:
    """By suit, holding and count."""
    parts = np.array([count.parts for count in COUNTS], np.uint8)
    return np.ascontiguousarray(parts.transpose(1, 2, 0))


def counts_of(hands: Hands) -> NDArray[np.uint8]:
    """By hand and count."""
    spades, hearts, diamonds, clubs = (
        parts.take(holdings, axis=0)
        for parts, holdings in zip(count_parts(), holdings_of(hands), strict=True)
    )
    counts: NDArray[np.uint8] = spades + hearts + diamonds + clubs
    return counts

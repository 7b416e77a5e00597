"""A set of deals that holds every match, is counted exactly, and can be drawn from evenly."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from redouble import _native
from redouble.bridge.cards import Seat
from redouble.bridge.deals import PartialDeal
from redouble.conditions.expressions import Total

# The core takes weights that add up to less than 2**62.
_WEIGHT_BITS = 58


@dataclass(frozen=True)
class Stack:
    """One or two seats that are drawn first. With `other_shapes`, the rest get fitting shapes."""

    seats: tuple[int, ...]
    hands: _native.StackedHands
    other_shapes: _native.ShapedCards | None
    pattern_count: int
    totals: tuple[Total, ...]
    suit_test_count: int
    draw_ns: float
    bytes: int


@dataclass(frozen=True)
class Superset:
    """A counted set of deals that holds every match."""

    cards: PartialDeal
    size: int
    stack: Stack | None = None

    @classmethod
    def plain(cls, cards: PartialDeal) -> "Superset":
        return cls(cards, cards.ways_to_fill(list(Seat)))


def scaled_weights(sizes: NDArray[np.float64], total: int) -> NDArray[np.uint64]:
    """Whole numbers in the proportion of `sizes`, to the precision of a double. None is 0."""
    scaled = np.ceil(np.ldexp(sizes, min(_WEIGHT_BITS - total.bit_length(), 0)))
    return scaled.astype(np.int64).view(np.uint64)

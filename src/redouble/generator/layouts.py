"""Every way to complete a deal in which only two hands are unknown."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import Seat
from redouble.bridge.deals import PartialDeal
from redouble.bridge.errors import IllegalError

_BATCH_SIZE = 2**15


def all_layouts(cards: PartialDeal) -> Iterator[NDArray[np.uint64]]:
    """Arrays of hands by deal and seat. The cards are checked at once, the rest is lazy."""
    unknown = [seat for seat in Seat if cards.vacancies(seat)]
    if len(unknown) > 2:
        names = ", ".join(seat.label for seat in unknown)
        raise IllegalError(f"to list every layout, predeal two whole hands; {names} are not whole")
    return _layouts(
        cards, unknown[0] if unknown else Seat.NORTH, unknown[-1] if unknown else Seat.NORTH
    )


def _layouts(cards: PartialDeal, first: Seat, second: Seat) -> Iterator[NDArray[np.uint64]]:
    free = [1 << bit for bit in range(64) if cards.undealt >> bit & 1]
    low, high = _subsets(free[:13]), _subsets(free[13:])
    for from_low in range(cards.vacancies(first) + 1):
        lows = low[np.bitwise_count(low) == from_low]
        highs = high[np.bitwise_count(high) == cards.vacancies(first) - from_low]
        step = _BATCH_SIZE // max(len(lows), 1)
        for start in range(0, len(highs) if len(lows) else 0, step):
            taken = (highs[start : start + step, None] | lows).ravel()
            hands = np.tile(np.array(cards.hands, dtype=np.uint64), (len(taken), 1))
            hands[:, first] |= taken
            hands[:, second] |= np.uint64(cards.undealt) ^ taken
            yield hands


def _subsets(cards: list[int]) -> NDArray[np.uint64]:
    subsets = np.zeros(1, dtype=np.uint64)
    for card in cards:
        subsets = np.concatenate([subsets, subsets | np.uint64(card)])
    return subsets

"""Facts about all 8,192 holdings of a suit at once."""

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import RANKS
from redouble.conditions.expressions import Table

HOLDINGS: Table = np.arange(1 << 13, dtype=np.int32)
LENGTHS: Table = np.bitwise_count(HOLDINGS).astype(np.int32)


def has(rank: str) -> Table:
    """1 for the holdings with the card, 0 for the rest."""
    return (HOLDINGS >> RANKS.index(rank)) & 1


def rank_classes(table: Table) -> list[int]:
    """For each rank, the lowest rank that the table cannot tell it from."""
    classes: list[int] = []
    for rank in range(13):
        alike = (low for low in dict.fromkeys(classes) if _can_swap(table, low, rank))
        classes.append(next(alike, rank))
    return classes


def _can_swap(table: Table, low: int, high: int) -> bool:
    by_card = table.reshape(-1, 2, 1 << (high - low - 1), 2, 1 << low)
    return bool((by_card[:, 0, :, 1] == by_card[:, 1, :, 0]).all())


def adds_card_by_card(table: Table) -> bool:
    """Whether a holding is worth the sum of its cards, so that the suit's worth is fixed."""
    sums: NDArray[np.int64] = np.zeros(1, dtype=np.int64)
    for rank in range(13):
        sums = np.concatenate([sums, sums + table[1 << rank]])
    return bool((sums == table).all())


def range_when_shared(first: Table, second: Table) -> tuple[int, int]:
    """The least and the most that two holdings with no card in common add up to."""
    # The least and the most of `second` over each holding's subsets.
    least, most = second.copy(), second.copy()
    for rank in range(13):
        for extreme, pick in ((least, np.minimum), (most, np.maximum)):
            by_card = extreme.reshape(-1, 2, 1 << rank)
            by_card[:, 1] = pick(by_card[:, 0], by_card[:, 1])
    return int((first + least[::-1]).min()), int((first + most[::-1]).max())

"""Finished deals, many at a time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class DealArray:
    """Many deals as arrays, which is how they pass from the sampler to the writers.

    `hands` is by deal and seat. A deal's serial is its place among all the run's tries, and with
    `random_key` decides what `rnd` gives on it.

    Deals from a file may have `stored` tricks, by column and with -1 for a gap, and `boards`: the
    number, the dealer, and the place in VULNERABILITIES. `records` are their whole `Board`s.
    `solved` has every column, but is only as exact as the run's expressions need.
    """

    hands: NDArray[np.uint64]
    serials: NDArray[np.uint64]
    random_key: int = 0
    stored: NDArray[np.int8] | None = None
    boards: NDArray[np.int64] | None = None
    solved: NDArray[np.int32] | None = None
    records: NDArray[np.object_] | None = None

    def __len__(self) -> int:
        return len(self.serials)

    def __getitem__(self, which: slice | NDArray[np.bool_]) -> "DealArray":
        return DealArray(
            self.hands[which],
            self.serials[which],
            self.random_key,
            None if self.stored is None else self.stored[which],
            None if self.boards is None else self.boards[which],
            None if self.solved is None else self.solved[which],
            None if self.records is None else self.records[which],
        )

"""Finished deals, many at a time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Batch:
    """`hands` is by deal and seat. A deal's serial is its place among all the run's tries, and
    with `random_key` decides what `rnd` gives on it."""

    hands: NDArray[np.uint64]
    serials: NDArray[np.uint64]
    random_key: int = 0

    def __len__(self) -> int:
        return len(self.serials)

    def __getitem__(self, which: slice | NDArray[np.bool_]) -> "Batch":
        return Batch(self.hands[which], self.serials[which], self.random_key)

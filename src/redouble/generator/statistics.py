"""Averages and frequency tables over a run's deals, in exact whole numbers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.conditions.expressions import Constant, Expression, Op, Operation, clamped
from redouble.conditions.folding import Folder
from redouble.generator.compile import cost_ns
from redouble.generator.deal_arrays import DealArray
from redouble.generator.double_dummy.evaluation import compiled

_MOMENTS = 3


@dataclass(frozen=True, eq=False)
class Average:
    """A request for the mean of a value."""

    label: str | None
    value: Expression


class Axis(NamedTuple):
    """Buckets `width` wide that start from `low` to `high`, with one below and one above."""

    value: Expression
    low: int
    high: int
    width: int = 1

    @property
    def starts(self) -> range:
        return range(self.low, self.high + 1, self.width)

    @property
    def size(self) -> int:
        return len(self.starts) + 2

    def bucket(self) -> Expression:
        below = self.low - self.width
        inside = clamped(self.value, below, self.low + len(self.starts) * self.width)
        offset = Operation(Op.SUBTRACT, inside, Constant(below))
        return offset if self.width == 1 else Operation(Op.DIVIDE, offset, Constant(self.width))


@dataclass(frozen=True, eq=False)
class Frequency:
    """A request for a table of how often one value, or a pair, falls in each bucket."""

    label: str | None
    axes: tuple[Axis, ...]

    @property
    def cell_count(self) -> int:
        return math.prod(axis.size for axis in self.axes)

    def cell(self) -> Expression:
        cell = self.axes[0].bucket()
        for axis in self.axes[1:]:
            row = Operation(Op.MULTIPLY, cell, Constant(axis.size))
            cell = Operation(Op.ADD, row, axis.bucket())
        return cell


class Moments(NamedTuple):
    """The sums of some values and of their squares."""

    total: int
    squares: int


class Statistics:
    """A run's totals so far. `measure` may run on any thread; `add` takes in its result."""

    def __init__(self, measures: Sequence[Average | Frequency]) -> None:
        folder = Folder()
        outputs = [folder.fold(m.value if isinstance(m, Average) else m.cell()) for m in measures]
        self._values = compiled(outputs)
        self.deal_ns = cost_ns(outputs) + len(outputs)
        self._cells = [m.cell_count if isinstance(m, Frequency) else 0 for m in measures]
        starts = list(accumulate((cells or _MOMENTS for cells in self._cells), initial=0))
        self._starts = dict(zip(measures, starts, strict=False))
        self._counts = np.zeros(starts[-1], dtype=np.int64)
        # Sums outgrow 64 bits, so they are kept as Python's integers.
        self._sum_places = [
            start + offset
            for measure, start in self._starts.items()
            if isinstance(measure, Average)
            for offset in range(_MOMENTS)
        ]
        self._sums = dict.fromkeys(self._sum_places, 0)

    @property
    def tally_size(self) -> int:
        return len(self._counts)

    @property
    def measure(self) -> Callable[[DealArray], NDArray[np.int64]]:
        """It pickles without the totals."""
        return partial(self._values.tally, cells=self._cells)

    def add(self, tally: NDArray[np.int64]) -> None:
        self._counts += tally
        for place, value in zip(self._sum_places, tally[self._sum_places].tolist(), strict=True):
            self._sums[place] += value

    def moments(self, average: Average) -> Moments:
        start = self._starts[average]
        return Moments(self._sums[start], (self._sums[start + 1] << 32) + self._sums[start + 2])

    def counts(self, frequency: Frequency) -> NDArray[np.int64]:
        """With an array axis for each of the table's."""
        start = self._starts[frequency]
        cells = self._counts[start : start + frequency.cell_count]
        return cells.reshape([axis.size for axis in frequency.axes])

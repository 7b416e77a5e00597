"""A run's statistics for people: averages with intervals, and frequencies as bars."""

import math
from collections.abc import Sequence
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import SUIT_SYMBOLS
from redouble.generator.statistics import Axis, Frequency, Moments
from redouble.reports.columns import indented_table
from redouble.stats.intervals import mean_interval, proportion_interval

_BAR_WIDTH = 40
_LONG_AXIS = 60


def interval_of(moments: Moments, count: int) -> tuple[float, float] | None:
    """None if the values tell nothing of their spread."""
    if moments.total == moments.squares:
        # Every value was 0 or 1.
        return proportion_interval(count, moments.total)
    return None if count * moments.squares == moments.total**2 else mean_interval(count, *moments)


def mean_and_interval(moments: Moments, count: int) -> tuple[str, str]:
    if not (interval := interval_of(moments, count)):
        remark = "(one deal)" if count == 1 else "(the same on every deal)"
        return str(moments.total // count), remark
    mean, (low, high) = moments.total / count, interval
    # To the second digit of the margin.
    places = max(1 - math.floor(math.log10(max((high - low) / 2, 1e-12))), 0)
    return f"{mean:.{places}f}", f"{low:.{places}f} to {high:.{places}f}"


def shown_buckets(axis: Axis, counts: NDArray[np.int64]) -> dict[int, str]:
    """Names by bucket. Empty ones are left out at the two ends, and all along a long axis."""
    shown = counts > 0
    shown[1:-1] |= axis.size <= _LONG_AXIS
    return {bucket: _bucket_name(axis, bucket) for bucket in np.flatnonzero(shown).tolist()}


def _bucket_name(axis: Axis, bucket: int) -> str:
    start = axis.low + (bucket - 1) * axis.width
    if bucket == 0:
        return f"< {axis.low}"
    if bucket == axis.size - 1:
        return f"> {start - 1}"
    return f"{start}" if axis.width == 1 else f"{start} to {start + axis.width - 1}"


def is_fancy(out: TextIO) -> bool:
    """Whether it can show suit symbols and solid bars."""
    return b"?" not in (SUIT_SYMBOLS + "█").encode(out.encoding or "utf-8", "replace")


def block_for(out: TextIO) -> str:
    return "█" if is_fancy(out) else "#"


def bar(size: float, longest: float, block: str) -> str:
    return block * math.ceil(_BAR_WIDTH * size / longest - 0.5)


def averages(rows: Sequence[tuple[str, Moments]], count: int) -> str:
    cells = [["", "Average", "95 % interval"]]
    cells += [[label, *mean_and_interval(moments, count)] for label, moments in rows]
    return indented_table(cells, "<><")


def frequency(label: str, table: Frequency, counts: NDArray[np.int64], block: str) -> str:
    """`counts` has an array axis for each of the table's."""
    sums = counts.reshape(len(counts), -1).sum(axis=1)
    total, longest = int(sums.sum()), int(sums.max())
    rows = shown_buckets(table.axes[0], sums)

    def summary(row: int) -> list[str]:
        count = int(sums[row])
        return [f"{count:,}", f"{100 * count / total:.2f} %", bar(count, longest, block)]

    if counts.ndim == 1:
        cells = [[name, *summary(row)] for row, name in rows.items()]
        return f"{label}\n{indented_table(cells, '>>><')}"
    column_sums = counts.sum(axis=0)
    columns = shown_buckets(table.axes[1], column_sums)
    cells = [["", *columns.values(), "All", "", ""]]
    for row, name in rows.items():
        cells.append([name, *(f"{counts[row, c]:,}" for c in columns), *summary(row)])
    cells.append(["All", *(f"{column_sums[c]:,}" for c in columns), f"{total:,}", "", ""])
    return f"{label}\n{indented_table(cells, '>' * (len(columns) + 3) + '<')}"

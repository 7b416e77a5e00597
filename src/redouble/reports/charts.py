"""Statistics for people: averages with intervals, and frequencies as bars."""

import math
from collections.abc import Sequence
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import SUIT_SYMBOLS
from redouble.generator.statistics import Frequency, Moments
from redouble.reports.columns import indented_table
from redouble.reports.statistics import mean_and_interval, shown_buckets

_BAR_WIDTH = 40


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

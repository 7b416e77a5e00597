"""Statistics for people: averages with intervals, and frequencies as bars."""

import math
from collections.abc import Sequence

from redouble.simulation.estimates import mean_interval, proportion_interval
from redouble.simulation.statistics import Axis, Frequency, Moments

_BAR_WIDTH = 40


def averages(rows: Sequence[tuple[str, Moments]], count: int) -> str:
    cells = [["", "Average", "95 % interval"]]
    cells += [[label, *_estimate(moments, count)] for label, moments in rows]
    return _table(cells, "<><")


def _estimate(moments: Moments, count: int) -> tuple[str, str]:
    mean = moments.total / count
    if moments.total == moments.squares:
        # Every value was 0 or 1.
        low, high = proportion_interval(count, moments.total)
    elif count * moments.squares == moments.total**2:
        return str(
            moments.total // count
        ), "(one deal)" if count == 1 else "(the same on every deal)"
    else:
        low, high = mean_interval(count, *moments)
    # To the second digit of the margin.
    places = max(1 - math.floor(math.log10(max((high - low) / 2, 1e-12))), 0)
    return f"{mean:.{places}f}", f"{low:.{places}f} to {high:.{places}f}"


def frequency(label: str, table: Frequency, counts: Sequence[Sequence[int]], block: str) -> str:
    """`counts` has a row for each bucket of the first axis."""
    total = sum(map(sum, counts))
    rows = _shown(table.axes[0], [sum(row) for row in counts])
    longest = max(sum(row) for row in counts)

    def summary(count: int) -> list[str]:
        bar = block * math.ceil(_BAR_WIDTH * count / longest - 0.5)
        return [f"{count:,}", f"{100 * count / total:.2f} %", bar]

    if len(table.axes) == 1:
        cells = [[name, *summary(counts[row][0])] for row, name in rows.items()]
        return f"{label}\n{_table(cells, '>>><')}"
    sums = [sum(column) for column in zip(*counts, strict=True)]
    columns = _shown(table.axes[1], sums)
    cells = [["", *columns.values(), "All", "", ""]]
    for row, name in rows.items():
        cells.append([name, *(f"{counts[row][c]:,}" for c in columns), *summary(sum(counts[row]))])
    cells.append(["All", *(f"{sums[c]:,}" for c in columns), f"{total:,}", "", ""])
    return f"{label}\n{_table(cells, '>' * (len(columns) + 3) + '<')}"


def _shown(axis: Axis, counts: Sequence[int]) -> dict[int, str]:
    """Names by bucket. The two outer buckets are left out when empty."""
    names = [
        f"< {axis.low}",
        *(
            f"{start}" if axis.width == 1 else f"{start} to {start + axis.width - 1}"
            for start in axis.starts
        ),
        f"> {axis.low + len(axis.starts) * axis.width - 1}",
    ]
    outer = (0, len(names) - 1)
    return {place: name for place, name in enumerate(names) if counts[place] or place not in outer}


def _table(rows: list[list[str]], alignments: str) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    template = "".join(
        f"  {{:{align}{width or ''}}}" for align, width in zip(alignments, widths, strict=True)
    )
    return "".join(template.format(*row).rstrip() + "\n" for row in rows)

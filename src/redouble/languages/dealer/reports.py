"""A run's statistics, as Dealer prints them."""

import numpy as np
from numpy.typing import NDArray

from redouble.generator.statistics import Average, Frequency, Statistics
from redouble.languages.dealer.contract_reports import contract_report
from redouble.languages.dealer.script import AllContracts, BucketFrequency, OneContract


def report(
    measure: Average | Frequency | AllContracts | OneContract, statistics: Statistics, produced: int
) -> str:
    if isinstance(measure, AllContracts | OneContract):
        return contract_report(measure, statistics, produced)
    if isinstance(measure, Average):
        label = "" if measure.label is None else f"{measure.label}: "
        # Dealer divides 0 by 0 when nothing is produced.
        mean = f"{statistics.moments(measure).total / produced:g}" if produced else "-nan"
        return f"{label}{mean}\n"
    counts, label = statistics.counts(measure), measure.label or ""
    if counts.ndim == 1:
        gap = "\n" if isinstance(measure, BucketFrequency) else ""
        return f"{gap}Frequency {label}:\n{_one_way(measure, counts.tolist())}"
    if isinstance(measure, BucketFrequency):
        heading = f"\nShowing 2D freq with Description[ {label} ]\n"
        return heading + _two_way(measure, counts, (" Low ", "%4d ", " High", " Sum "))
    return f"Frequency {label}:\n{_two_way(measure, counts, ('Low ', '%4d', 'High', 'Sum '))}\n"


def closing_lines(generated: int, produced: int, seed: int, seconds: float) -> str:
    return (
        f"Generated {generated} hands\nProduced {produced} hands\n"
        f"Initial random seed {seed}\nTime needed {seconds:8.3f} sec\n"
    )


def _one_way(table: Frequency, counts: list[int]) -> str:
    below, *inside, above = counts
    lines = [
        f"{start:5}\t{count:8}\n" for start, count in zip(table.axes[0].starts, inside, strict=True)
    ]
    return f"Low\t{below:8}\n" * bool(below) + "".join(lines) + f"High\t{above:8}\n" * bool(above)


def _two_way(table: Frequency, counts: NDArray[np.int64], row_names: tuple[str, ...]) -> str:
    low, number, high, total = row_names
    down, across = table.axes
    names = [low, *(number % start for start in down.starts), high, total]
    rows = [*counts.tolist(), counts.sum(axis=0).tolist()]
    lines = [[" " * len(low), "Low", *across.starts, "High", "Sum"]]
    lines += [[name, *row, sum(row)] for name, row in zip(names, rows, strict=True)]
    return "".join(f"{name}{''.join(f' {cell:>6}' for cell in cells)}\n" for name, *cells in lines)

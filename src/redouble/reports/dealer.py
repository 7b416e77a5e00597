"""The output of `redouble dealer`: deals and statistics, exactly as Dealer prints them."""

from collections.abc import Callable
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.scoring import BOOK, Contract, Strain, imps
from redouble.generator.run import Run
from redouble.generator.statistics import Average, Frequency, Statistics
from redouble.languages.dealer.printing import Printer, event_name
from redouble.languages.dealer.script import (
    AllContracts,
    BucketFrequency,
    OneContract,
    Print,
    PrintLayout,
    Script,
)

_LEVELS = range(1, 8)
_GAME_LEVELS = dict(zip(Strain, (5, 5, 4, 4, 3), strict=True))


class DealerPrinter(Printer):
    """Prints a run's deals as they come, and then its results. The `seed` goes in PBN's Event."""

    def __init__(
        self,
        script: Script,
        prints: list[Print],
        out: TextIO,
        *,
        path: str | None,
        seed: int | None,
        csv_out: TextIO | None,
    ) -> None:
        super().__init__(script, prints, out, event_name(path, seed), csv_out=csv_out)
        self._script = script

    def print_results(self, run: Run) -> None:
        for action in self._script.actions:
            if not isinstance(action, Print):
                self._out.write(_report(action, run.statistics, run.produced))
            elif action.layout is PrintLayout.BY_SEAT:
                self.print_by_seat(action)


def _report(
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


def closing_lines(run: Run, seed: int, seconds: float) -> str:
    return (
        f"Generated {run.generated} hands\nProduced {run.produced} hands\n"
        f"Initial random seed {seed}\nTime needed {seconds:8.3f} sec\n"
    )


def _one_way(table: Frequency, counts: list[int]) -> str:
    below, *inside, above = counts
    lines = [
        f"{start:5}\t{count:8}\n" for start, count in zip(table.axes[0].starts, inside, strict=True)
    ]
    low = f"Low\t{below:8}\n" if below else ""
    high = f"High\t{above:8}\n" if above else ""
    return "".join([low, *lines, high])


def _two_way(table: Frequency, counts: NDArray[np.int64], row_names: tuple[str, ...]) -> str:
    low, number, high, total = row_names
    down, across = table.axes
    names = [low, *(number % start for start in down.starts), high, total]
    rows = [*counts.tolist(), counts.sum(axis=0).tolist()]
    lines = [[" " * len(low), "Low", *across.starts, "High", "Sum"]]
    lines += [[name, *row, sum(row)] for name, row in zip(names, rows, strict=True)]
    return "".join(f"{name}{''.join(f' {cell:>6}' for cell in cells)}\n" for name, *cells in lines)


def contract_report(action: AllContracts | OneContract, statistics: Statistics, deals: int) -> str:
    """Dealer's table of all contracts, or DealerV2's lines on one. Empty with no deals."""
    if not deals:
        return ""

    def mean(table: Frequency, value: Callable[[int], int]) -> float:
        counts: list[int] = statistics.counts(table)[1:-1].tolist()
        return sum(count * value(tricks) for tricks, count in enumerate(counts)) / deals

    if isinstance(action, OneContract):
        return _one_contract(action, lambda value: mean(action.tables[0], value))

    def cell(contract: Contract, vulnerable: bool) -> str:
        north, south = (
            int(mean(table, lambda tricks: contract.score(tricks, vulnerable=vulnerable)))
            for table in action.by_strain[contract.strain]
        )
        return f"{north:4}/{south:4} "

    lines = []
    for vulnerable in (False, True):
        lines.append("Vulnerable" if vulnerable else "Not Vulnerable")
        lines.append("   " + "".join(f"  {level}       " for level in _LEVELS))
        for strain in Strain:
            cells = (cell(Contract(level, strain), vulnerable) for level in _LEVELS)
            lines.append(f"{strain.value.lower()}: {''.join(cells)}")
        lines.append("")
    return "\n".join(lines) + "\n"


def _one_contract(action: OneContract, mean: Callable[[Callable[[int], int]], float]) -> str:
    contract, vulnerable = action.contract, action.vulnerable
    game = _GAME_LEVELS[contract.strain]

    def gain(level: int, tricks: int) -> int:
        """For bidding to a level. Both contracts count as undoubled."""
        higher, lower = (
            Contract(each, contract.strain).score(tricks, vulnerable=vulnerable)
            for each in (level, contract.level)
        )
        return imps(higher - lower)

    def missed(level: int, tricks: int) -> bool:
        return contract.level < level <= tricks - BOOK

    average = mean(lambda tricks: contract.score(tricks, vulnerable=vulnerable))
    made = mean(lambda tricks: 100 * (tricks >= BOOK + contract.level))
    failed = mean(lambda tricks: 100 * (tricks < BOOK + contract.level))
    games = mean(lambda tricks: 100 * missed(game, tricks))
    slams = mean(lambda tricks: 100 * missed(6, tricks))
    game_imps = mean(lambda tricks: gain(game, tricks) if missed(game, tricks) else 0)
    slam_imps = mean(lambda tricks: gain(tricks - BOOK, tricks) if missed(6, tricks) else 0)
    doubles = "x" * (contract.doubling // 2)
    name = f"{contract.level}{contract.strain.value}{doubles:1} {'V' if vulnerable else ' '}"
    return (
        f"\nContract {name:>6} by {action.side} Avg Result ={average: 8.2f}, "
        f"Made pct={made: 7.2f}, Fail pct={failed: 7.2f}\n"
        f"Missed Game_pct={games: 7.2f}, Missed Slam_pct={slams: 7.2f}, "
        f"Missed Game Imps/board={game_imps: 7.2f}, Missed Slam Imps/board={slam_imps: 7.2f}\n"
    )

"""Runs a script as Dealer would, under Dealer's own options."""

import time
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from redouble.bridge.boards import Vulnerability
from redouble.bridge.errors import CancelledError, InputError
from redouble.generator.deal_arrays import DealArray
from redouble.generator.run import DEFAULT_EFFORT, Run, StopReason
from redouble.generator.sources import NO_SWAPS, Swaps
from redouble.languages.dealer.running import (
    RunRequest,
    limits,
    locating_faults,
    plan_run,
    warn_of_long_solving,
    warn_of_par_on_boards,
)
from redouble.languages.dealer.script import Print, PrintLayout, Script
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, Progress, no_progress
from redouble.services.scripts import pass_on_warnings

__all__ = ["StopReason"]

_LIBRARY_FOLDERS = (".", "..", "../..")
# The order in which Dealer's -2 and -3 move the hands.
_SWAPS: dict[int, Swaps] = {
    0: NO_SWAPS,
    2: ((0, 1, 2, 3), (0, 3, 2, 1)),
    3: ((0, 1, 2, 3), (0, 3, 2, 1), (0, 3, 1, 2), (0, 1, 3, 2), (0, 2, 3, 1), (0, 2, 1, 3)),
}


@dataclass(frozen=True)
class DealerOptions:
    """Dealer's flags. None leaves a choice to the script, and so does a count of 0."""

    seed: int | None = None
    produce: int | None = None
    generate: int | None = None
    # A `time.monotonic` by which some deal must have matched.
    deadline: float | None = None
    swapping: int = 0
    every_layout: bool = False
    # Where to start reading library.dat.
    library_record: int | None = None
    par_vulnerability: Vulnerability | None = None
    prints_pbn: bool = True
    effort: int = DEFAULT_EFFORT


class DealerRun(NamedTuple):
    """A planned run. Taking its `deals` carries it out, and they are for the actions `prints`."""

    run: Run
    seed: int
    prints: list[Print]
    deals: Generator[DealArray, None, None]

    @property
    def pbn_boards(self) -> int:
        """How many boards `printpbn` has printed."""
        return self.run.produced * sum(action.layout is PrintLayout.PBN for action in self.prints)


def run_dealer(
    script: Script,
    options: DealerOptions,
    *,
    executor: Executor,
    progress: OnProgress = no_progress,
    warn: Callable[[str], None],
) -> DealerRun:
    """If `progress` cancels it, the deals end, and the run has the statistics so far."""
    prints = script.print_actions(without=None if options.prints_pbn else PrintLayout.PBN)
    request = _request(script, options, keeps_deals=bool(prints))
    if any(action.layout is PrintLayout.PBN for action in prints):
        warn_of_par_on_boards(script, request)
    run = plan_run(script, request)
    pass_on_warnings(script, warn)

    def report(state: Progress) -> None:
        progress(state)
        is_late = options.deadline and time.monotonic() >= options.deadline
        # The first tries are always made, unless solving them is what takes the time.
        if is_late and not state.done and (state.tries or script.needs_solver):
            run.stop_reason = StopReason.TIMED_OUT
            raise CancelledError("no deal matched in time")

    def deals() -> Generator[DealArray, None, None]:
        with suppress(CancelledError), locating_faults():
            yield from run.deals(executor, report)

    return DealerRun(run, request.seed, prints, deals())


def _request(script: Script, options: DealerOptions, *, keeps_deals: bool) -> RunRequest:
    seed, record = script.chosen_seed(options.seed), options.library_record
    if options.every_layout:
        # As in Dealer, the script's own limits do not cut the list short.
        produce, generate = options.produce or None, options.generate or None
    else:
        produce, generate = limits(
            options.produce or script.produce,
            options.generate or script.generate,
            prints=script.prints,
        )
    if not (produce or options.generate or options.every_layout) and record is None:
        warn_of_long_solving(script, "-p COUNT")
    return RunRequest(
        # Dealer prints a negative seed as unsigned.
        seed if seed >= 0 else seed % 2**64,
        produce,
        generate,
        options.effort,
        keeps_deals=keeps_deals,
        par_vulnerability=options.par_vulnerability,
        swaps=_SWAPS[options.swapping],
        every_layout=options.every_layout,
        library=None if record is None else (_library(), record),
    )


def _library() -> Path:
    for folder in _LIBRARY_FOLDERS:
        if (path := Path(folder, "library.dat")).is_file():
            return path
    raise InputError("-l reads library.dat, which is not in this folder or the two above it")

"""Double-dummy questions about any number of deals, over all cores."""

import operator
from collections.abc import Callable, Generator, Iterable, Sized
from contextlib import closing
from itertools import chain, islice
from typing import TypeVar

from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.bridge.scoring import STRAINS, Strain
from redouble.bridge.tables import TrickTable
from redouble.simulation.progress_bar import ProgressBar
from redouble.simulation.workers import available_cores, ordered_map
from redouble.solving.solver import DEFAULT_MEMORY_MB, Solver, ThreadSolvers, tricks_by_declarer

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")

# The slowest deals take as long as a few thousand ordinary searches.
_LOOK_AHEAD = 4096


def solve_tables(
    deals: Iterable[Deal | str],
    *,
    threads: int | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    progress: bool = False,
) -> Generator[TrickTable, None, None]:
    """Each deal's table, in order and as it is ready. Even one deal uses several cores."""
    batch = _batch_for(deals, threads, memory_mb, progress)
    return batch.tables(deals)


def solve_each(
    question: Callable[[Solver, _Item], _Answer],
    items: Iterable[_Item],
    *,
    threads: int | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    progress: bool = False,
) -> Generator[_Answer, None, None]:
    """`question(solver, item)` for each item, in order and as it is ready."""
    batch = _batch_for(items, threads, memory_mb, progress)
    return batch.answers(question, items)


class Tally:
    """Hears how a batch is going, and shows nothing."""

    def show(self, done: int) -> None:
        """Called often."""

    def hide(self) -> None:
        """Called at the end, and before other output."""


class TallyBar(Tally):
    """`total` is asked at each drawing, and gives None while it does not know."""

    def __init__(self, total: Callable[[], int | None]) -> None:
        self._total, self._bar = total, ProgressBar()

    def show(self, done: int) -> None:
        if self._bar.is_due:
            total = self._total()
            self._bar.draw(done, min(done / total, 1) if total else None)

    def hide(self) -> None:
        self._bar.hide()


class SolvingBatch:
    """One run of questions, with a solver to each thread. Closing its results stops it."""

    def __init__(self, threads: int, memory_mb: int, tally: Tally) -> None:
        if operator.index(threads) < 1:
            raise InputError(f"a batch needs at least 1 thread, not {threads}")
        self._threads, self._solvers, self._tally = threads, ThreadSolvers(memory_mb), tally
        self._done = 0

    def answers(
        self, question: Callable[[Solver, _Item], _Answer], items: Iterable[_Item]
    ) -> Generator[_Answer, None, None]:
        with closing(self._spread(question, items)) as answers:
            for answer in answers:
                self._count()
                yield answer

    def tables(self, deals: Iterable[Deal | str]) -> Generator[TrickTable, None, None]:
        jobs = ((deal, strain) for deal in map(Deal.parse, deals) for strain in STRAINS)

        def solve(solver: Solver, job: tuple[Deal, Strain]) -> tuple[list[int], int]:
            return tricks_by_declarer(solver, *job), job[0].size

        with closing(self._spread(solve, jobs)) as answers:
            while strains := list(islice(answers, len(STRAINS))):
                rows, sizes = zip(*strains, strict=True)
                self._count()
                yield TrickTable(tuple(chain.from_iterable(rows)), sizes[0])

    def _spread(
        self, question: Callable[[Solver, _Item], _Answer], items: Iterable[_Item]
    ) -> Generator[_Answer, None, None]:
        try:
            yield from ordered_map(
                lambda item: question(self._solvers.mine(), item),
                items,
                self._threads,
                jobs_without_pool=0,
                look_ahead=_LOOK_AHEAD,
                cancel=self._solvers.cancel,
                while_waiting=lambda: self._tally.show(self._done),
            )
        finally:
            self._tally.hide()

    def _count(self) -> None:
        self._done += 1
        self._tally.show(self._done)


def _batch_for(
    items: Iterable[object], threads: int | None, memory_mb: int, progress: bool
) -> SolvingBatch:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise TypeError("a batch takes a list or other iterable; put a single item in brackets")
    total = len(items) if isinstance(items, Sized) else None
    tally = TallyBar(lambda: total) if progress else Tally()
    return SolvingBatch(available_cores() if threads is None else threads, memory_mb, tally)

"""Double-dummy questions about any number of deals, over all cores."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from contextlib import closing
from functools import partial
from itertools import chain, islice, tee
from typing import Any, TypeVar

from redouble.bridge.boards import Board
from redouble.bridge.deals import Deal
from redouble.bridge.scoring import STRAINS, Strain
from redouble.bridge.tables import TrickTable
from redouble.parallel.backing import NO_BACKING, Backing, CheckpointMismatchError, deal_mark
from redouble.parallel.executor import Executor
from redouble.parallel.threads import available_cores
from redouble.reports.progress_bar import ProgressBar
from redouble.solver.solver import (
    DEFAULT_MEMORY_MB,
    Solver,
    checked_memory,
    own_solver,
    tricks_by_declarer,
)

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")


def solve_tables(
    deals: Iterable[Deal | str],
    *,
    threads: int | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    progress: bool = False,
) -> Generator[TrickTable, None, None]:
    """Each deal's table, in order and as it is ready. Even one deal uses several cores."""
    batch = batch_for(deals, threads, memory_mb, progress)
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
    batch = batch_for(items, threads, memory_mb, progress)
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

    def __init__(
        self, threads: int, memory_mb: int, tally: Tally, backing: Backing = NO_BACKING
    ) -> None:
        self._executor = backing.cluster or Executor(threads)
        self._memory_mb = checked_memory(memory_mb)
        self._tally, self._backing = tally, backing
        self._done = 0
        self.while_waiting: Callable[[], None] = lambda: None

    def answers(
        self, question: Callable[[Solver, _Item], _Answer], items: Iterable[_Item]
    ) -> Generator[_Answer, None, None]:
        with closing(self._spread(question, items)) as answers:
            for answer in answers:
                self._count()
                yield answer

    def tables(self, deals: Iterable[Deal | str]) -> Generator[TrickTable, None, None]:
        jobs = ((deal, strain) for deal in map(Deal.parse, deals) for strain in STRAINS)

        with closing(self._spread(_one_strain, jobs)) as answers:
            while strains := list(islice(answers, len(STRAINS))):
                rows, sizes = zip(*strains, strict=True)
                self._count()
                yield TrickTable(tuple(chain.from_iterable(rows)), sizes[0])

    def recorded(
        self,
        solve: Callable[[Iterator[Board]], Generator[_Answer, None, None]],
        boards: Iterable[Board],
        to_json: Callable[[_Answer], object],
        from_json: Callable[[Any], _Answer],
    ) -> Generator[tuple[Board, _Answer], None, None]:
        """Each board with its answer: from the backing's record, and then from `solve`."""
        boards, log = iter(boards), self._backing.log("answers")
        try:
            for mark, entry in log.earlier if log else ():
                board = next(boards, None)
                if board is None or mark != deal_mark(board.deal.hands):
                    raise CheckpointMismatchError
                self._count()
                yield board, from_json(entry)
        finally:
            self._tally.hide()
        boards, ahead = tee(boards)
        with closing(solve(ahead)) as answers:
            for answer in answers:
                board = next(boards)
                if log:
                    log.add([deal_mark(board.deal.hands), to_json(answer)])
                yield board, answer

    def _spread(
        self, question: Callable[[Solver, _Item], _Answer], items: Iterable[_Item]
    ) -> Generator[_Answer, None, None]:
        try:
            yield from self._executor.map(
                partial(_ask, question, self._memory_mb), items, while_waiting=self._wait
            )
        finally:
            self._tally.hide()

    def _wait(self) -> None:
        self._tally.show(self._done)
        self.while_waiting()

    def _count(self) -> None:
        self._done += 1
        self._tally.show(self._done)


def _ask(question: Callable[[Solver, _Item], _Answer], memory_mb: int, item: _Item) -> _Answer:
    return question(own_solver(memory_mb), item)


def _one_strain(solver: Solver, job: tuple[Deal, Strain]) -> tuple[list[int], int]:
    return tricks_by_declarer(solver, *job), job[0].size


def batch_for(
    items: Iterable[object],
    threads: int | None,
    memory_mb: int,
    progress: bool,
    backing: Backing = NO_BACKING,
) -> SolvingBatch:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise TypeError("a batch takes a list or other iterable; put a single item in brackets")
    total = len(items) if isinstance(items, Sized) else None
    tally = TallyBar(lambda: total) if progress else Tally()
    threads = available_cores() if threads is None else threads
    return SolvingBatch(threads, memory_mb, tally, backing)

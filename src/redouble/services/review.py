"""Reviews played boards, double dummy: their par, the cards that cost, and the players' totals."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from redouble.analysis.review.double_dummy import Review, ReviewTotals, find_slips
from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.tables import TrickTable
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, Progress, no_progress
from redouble.services.boards import follow
from redouble.solver.solver import Solver, own_solver

__all__ = ["Review", "ReviewTotals"]

# Enough for a file that lists one room's boards, and then the other's.
_DEALS_REMEMBERED = 4096


def review(
    board: Board, solver: Solver, *, par: bool = True, progress: OnProgress = no_progress
) -> Review:
    """One board's review. Par is always solved, since a stored table may be out of date."""
    progress(Progress(0))
    position = board.position()
    trace = tuple(solver.trace(position)) if position else ()
    slips = tuple(find_slips(solver, position, trace)) if position else ()
    progress(Progress(0))
    table = solver.table(board.deal) if par and board.deal.size == HAND_SIZE else None
    progress(Progress(1, 1))
    return Review(board=board, table=table, trace=trace, slips=slips)


@dataclass
class _SharedTable:
    """The first record of a deal solves its table, for all the others of that deal."""

    is_wanted: bool
    table: TrickTable | None = None


def review_boards(
    boards: Iterable[Board],
    *,
    par: bool = True,
    executor: Executor,
    progress: OnProgress = no_progress,
) -> Generator[tuple[Board, Review], None, None]:
    """Each board with its review, in order. Add those to a ReviewTotals for the players' totals."""
    shared_by = lru_cache(_DEALS_REMEMBERED)(lambda _deal: _SharedTable(par))

    def job_for(board: Board) -> tuple[Board, bool, _SharedTable]:
        shared = shared_by(board.deal)
        solves_table, shared.is_wanted = shared.is_wanted, False
        return board, solves_table, shared

    def work(job: tuple[Board, bool, _SharedTable]) -> tuple[Review, _SharedTable]:
        board, solves_table, shared = job
        return review(board, own_solver(), par=solves_table), shared

    def reviews(boards: Iterator[Board], **waiting: Any) -> Generator[Review, None, None]:
        with closing(executor.local.map(work, map(job_for, boards), **waiting)) as results:
            for found, shared in results:
                if shared.table is None:
                    shared.table = found.table
                yield replace(found, table=shared.table)

    return follow(reviews, boards, progress=progress)

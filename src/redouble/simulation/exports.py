"""Writes boards to files, after solving them if that is asked or a format needs it."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, nullcontext, suppress
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from redouble.bridge.annotations import Annotations, Remark
from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.deals import Deal
from redouble.bridge.errors import CancelledError
from redouble.bridge.par import par
from redouble.bridge.tables import TrickTable
from redouble.formats.outputs import Output, Outputs
from redouble.formats.spool import Spool
from redouble.formats.text import warn
from redouble.formats.writing import Dealt, Style
from redouble.simulation.backing import NO_BACKING, Backing

if TYPE_CHECKING:
    from redouble.solving.solver import Solver

_Entries = tuple[int | None, ...]

# Fewer are written faster one by one.
_FEWEST_IN_BULK = 8


class Export(ExitStack):
    """Inside its `with` block, either `finish` with all the boards, or `add` them and then
    `finish_unless`."""

    def __init__(
        self,
        outputs: Iterable[Output],
        style: Style,
        threads: int,
        *,
        comments: bool = True,
        progress: bool = False,
        backing: Backing = NO_BACKING,
    ) -> None:
        super().__init__()
        self.outputs = self.enter_context(Outputs(outputs, style))
        self._threads, self._progress, self._keeps_comments = threads, progress, comments
        self._backing = backing
        self._solves_all = style.double_dummy
        self._solves = style.double_dummy or self.outputs.needs_tricks
        self._waiting: Spool | None = None

    def add(self, board: Board) -> None:
        if not self._solves:
            self._write(board)
            return
        # Solved at the end, so that all cores are busy and the time left can be shown.
        if self._waiting is None:
            self._waiting = self.enter_context(closing(Spool()))
        self._waiting.add(board)

    def add_dealt(self, dealt: Dealt) -> None:
        if self._solves or len(dealt.hands) < _FEWEST_IN_BULK:
            for board in dealt.boards():
                self.add(board)
        else:
            self.outputs.add_dealt(dealt)

    def finish(self, boards: Iterable[Board]) -> None:
        if self._solves:
            boards = self.enter_context(closing(self._solved(boards)))
        for board in boards:
            self._write(board)
        self.outputs.finish()

    def finish_unless(self, is_stopped: Callable[[], bool]) -> int:
        """Once stopped, the boards that remain go without tables, or are left out if a format
        needs them. Gives their number."""
        waiting, done = self._waiting or (), 0

        def give_up_if_stopped() -> None:
            # A cluster that has lost its workers may never give another board.
            if self._backing.cluster and is_stopped():
                raise CancelledError("the solving was stopped")

        solving = closing(self._solved(waiting, give_up_if_stopped)) if waiting else nullcontext(())
        with suppress(CancelledError), solving as solved:
            for board in solved:
                self._write(board)
                done += 1
                if is_stopped():
                    break
        if done < len(waiting) and not self.outputs.needs_tricks:
            for board in islice(waiting, done, None):
                self._write(board)
        self.outputs.finish()
        return len(waiting) - done

    def _write(self, board: Board) -> None:
        self.outputs.add(board if self._keeps_comments else _without_comments(board))

    def _solved(
        self, boards: Iterable[Board], while_waiting: Callable[[], None] = lambda: None
    ) -> Generator[Board, None, None]:
        from redouble.simulation.solving import batch_for
        from redouble.solving.solver import DEFAULT_MEMORY_MB

        batch = batch_for(boards, self._threads, DEFAULT_MEMORY_MB, self._progress, self._backing)
        batch.while_waiting = while_waiting

        def solve(boards: Iterator[Board]) -> Generator[_Entries, None, None]:
            return batch.answers(_entries, map(self._deal_to_solve, boards))

        with closing(batch.recorded(solve, boards, tuple, tuple)) as solved:
            for board, entries in solved:
                yield _with_table(board, TrickTable(entries)) if entries else board

    def _deal_to_solve(self, board: Board) -> Deal | None:
        is_known = board.tricks and None not in board.tricks.entries and not self._solves_all
        is_full = board.deal.size == HAND_SIZE and not board.deal.is_partial
        return board.deal if is_full and not is_known else None


def _entries(solver: "Solver", deal: Deal | None) -> _Entries:
    return () if deal is None else solver.table(deal).entries


def _with_table(board: Board, table: TrickTable) -> Board:
    stored = board.tricks.entries if board.tricks else table.entries
    tags = dict(board.tags)
    if any(old not in (None, new) for old, new in zip(stored, table.entries, strict=True)):
        warn(f"board {board.number}: the file's own double-dummy table is wrong, and is replaced")
        tags.pop("ParContract", None)
    score = par(table, board.dealer, board.vulnerability).score
    optimum = f"NS {score}" if score >= 0 else f"EW {-score}"
    return replace(board, tricks=table, tags={**tags, "OptimumScore": optimum})


def _without_comments(board: Board) -> Board:
    old = board.annotations
    calls, cards = (
        {n: Remark(each.note, each.alert) for n, each in remarks.items() if each.note or each.alert}
        for remarks in (old.calls, old.cards)
    )
    return replace(board, annotations=Annotations(calls, cards, sections=old.sections))

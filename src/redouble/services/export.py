"""Writes boards to files, after solving them if that is asked or a file states their tricks."""

import re
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from redouble.bridge.annotations import Annotations, Remark
from redouble.bridge.boards import Board, unchecked_replace
from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.deals import Deal
from redouble.bridge.errors import CancelledError
from redouble.bridge.par import par
from redouble.bridge.tables import TrickTable
from redouble.formats.outputs import Output, Outputs
from redouble.formats.text import warn
from redouble.formats.writing import BulkBoards, Style
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, Progress, no_progress

# All that solving needs is imported only when there is some, so that a short run starts quickly.
if TYPE_CHECKING:
    from redouble.formats.spool import Spool
    from redouble.parallel.checkpoint import Checkpoint

_Entries = tuple[int | None, ...]

# Fewer are written faster one by one.
_FEWEST_IN_BULK = 8
# How long work that a file cannot do without goes on after Ctrl-C. A lesson set needs less.
_SECONDS_OF_GRACE = 2
# As --record-seed writes it above a PBN file, and as Dealer's printpbn puts it in the Event tag.
_RECORDED_SEED = re.compile(r"^(\s*Dealt by Redouble \S+) with seed -?\d+")
_DEALERS_SEED = re.compile(r"(Hand simulated by dealer with file .*), seed -?\d+")


class Export(ExitStack):
    """Files that are being written. Inside its `with` block, `add` the boards, and then `finish`.

    Without that, or after an error, older files of the same names stay as they were.
    """

    def __init__(
        self,
        outputs: Iterable[Output],
        style: Style,
        *,
        executor: Executor,
        comments: bool = True,
        trusts_tables: bool = False,
        checkpoint: "Checkpoint | None" = None,
    ) -> None:
        super().__init__()
        self.outputs = self.enter_context(Outputs(outputs, style))
        self._executor, self._checkpoint = executor, checkpoint
        self._keeps_comments, self._trusts_tables = comments, trusts_tables
        self._is_asked_to_solve = style.double_dummy
        self._solves = style.double_dummy or self.outputs.needs_tricks
        self._checks_tables = self.outputs.states_tricks and not trusts_tables
        self._waiting: Spool | None = None

    def add(self, board: Board) -> None:
        if self._waiting is None:
            if not (self._solves or (self._checks_tables and board.tricks)):
                self._write(board)
                return
            from redouble.formats.spool import Spool

            # Solved at the end, so that all cores are busy and the time left can be shown.
            self._waiting = self.enter_context(closing(Spool()))
        self._waiting.add(board)
        # Or a set that is too large for a format would be refused only after its solving.
        self.outputs.check_count(self.outputs.count + len(self._waiting))

    def add_all(self, boards: Iterable[Board]) -> None:
        """As `add` for each, but a library goes straight through."""
        if not (self._solves or self._checks_tables):
            for board in boards:
                self._write(board)
            return
        for board, is_known in self._with_knowledge(boards):
            if is_known and self._waiting is None:
                self._write(board)
            else:
                self.add(board)

    def add_dealt(self, dealt: BulkBoards) -> None:
        if self._solves or len(dealt.hands) < _FEWEST_IN_BULK:
            for board in dealt.boards():
                self.add(board)
        else:
            self.outputs.add_dealt(dealt)

    def finish(self, progress: OnProgress = no_progress, *, in_haste: bool = False) -> int:
        """Solves the boards that wait for it, and completes the files.

        If `progress` cancels, or `in_haste` after an earlier cancelling, the boards that remain go
        without tables, or are left out if a format needs them. Gives their number.
        """
        waiting, done = self._waiting or (), 0

        def is_stopped() -> bool:
            nonlocal in_haste
            try:
                progress(Progress(done, done / len(waiting) if waiting else 1))
            except CancelledError:
                in_haste = True
            return in_haste

        stops_solving = _after_grace(is_stopped) if self.outputs.needs_tricks else is_stopped

        def while_waiting() -> None:
            # A cluster that has lost its workers may never give another board.
            if stops_solving() and self._executor.is_cluster:
                raise CancelledError("the solving was stopped")

        is_stopped()
        if waiting:
            with suppress(CancelledError), closing(self._solved(waiting, while_waiting)) as solved:
                for board in solved:
                    self._write(board)
                    done += 1
                    if stops_solving():
                        break
        if done < len(waiting) and not self.outputs.needs_tricks:
            for board in islice(waiting, done, None):
                self._write(unchecked_replace(board, tricks=None))
        self.outputs.finish(_after_grace(is_stopped))
        return len(waiting) - done

    def _write(self, board: Board) -> None:
        board = _without_seed(board)
        self.outputs.add(board if self._keeps_comments else _without_comments(board))

    def _solved(
        self, boards: Iterable[Board], while_waiting: Callable[[], None]
    ) -> Generator[Board, None, None]:
        from redouble.services.boards import AnswerLog, follow

        def solve(boards: Iterator[Board], **_: object) -> Generator[_Entries, None, None]:
            deals = self._deals_to_solve(boards)
            return self._executor.map(_entries, deals, while_waiting=while_waiting)

        with closing(follow(solve, boards, log=AnswerLog(self._checkpoint))) as solved:
            for board, entries in solved:
                yield _with_table(board, TrickTable(entries, board.deal.size)) if entries else board

    def _deals_to_solve(self, boards: Iterator[Board]) -> Iterator[Deal | None]:
        """None for a board that stays as it is."""
        for board, is_known in self._with_knowledge(boards):
            is_wanted = board.tricks or (self._solves and board.deal.size == HAND_SIZE)
            yield board.deal if is_wanted and not is_known and not board.deal.is_partial else None

    def _with_knowledge(self, boards: Iterable[Board]) -> Iterator[tuple[Board, bool]]:
        """Each board, and whether it has a whole table that needs no solving."""
        from redouble.solver.stored_tables import with_believed_tables

        if self._is_asked_to_solve and not self._trusts_tables:
            return ((board, False) for board in boards)
        tables = with_believed_tables(boards, trusts_all=self._trusts_tables)
        return ((board, bool(table and None not in table.entries)) for board, table in tables)


def _after_grace(is_stopped: Callable[[], bool]) -> Callable[[], bool]:
    deadline = None

    def is_over() -> bool:
        nonlocal deadline
        if is_stopped() and deadline is None:
            deadline = time.monotonic() + _SECONDS_OF_GRACE
        return deadline is not None and time.monotonic() >= deadline

    return is_over


def _entries(deal: Deal | None) -> _Entries:
    from redouble.solver.solver import own_solver

    return () if deal is None else own_solver().table(deal).entries


def _with_table(board: Board, table: TrickTable) -> Board:
    stored = board.tricks.entries if board.tricks else table.entries
    tags = dict(board.tags)
    if any(old not in (None, new) for old, new in zip(stored, table.entries, strict=True)):
        warn(f"board {board.number}: the file's own double-dummy table is wrong, and is replaced")
    if board.tricks != table:
        tags.pop("ParContract", None)
    if board.deal.size == HAND_SIZE:
        score = par(table, board.dealer, board.vulnerability).score
        tags["OptimumScore"] = f"NS {score}" if score >= 0 else f"EW {-score}"
    return replace(board, tricks=table, tags=tags)


def _without_seed(board: Board) -> Board:
    """A copy of some of a set's boards would give away the others."""
    if match := _DEALERS_SEED.fullmatch(board.tags.get("Event", "")):
        board = unchecked_replace(board, tags={**board.tags, "Event": match[1]})
    if not (old := board.annotations).escapes:
        return board
    escapes = tuple(_RECORDED_SEED.sub(r"\1", line) for line in old.escapes)
    return unchecked_replace(board, annotations=replace(old, escapes=escapes))


def _without_comments(board: Board) -> Board:
    old = board.annotations
    calls, cards = (
        {n: Remark(each.note, each.alert) for n, each in remarks.items() if each.note or each.alert}
        for remarks in (old.calls, old.cards)
    )
    return replace(board, annotations=Annotations(calls, cards, sections=old.sections))

"""Takes a file's boards through slow work, and keeps what is finished if the run is cut short."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Generic, TypeVar

from redouble.bridge.boards import Board
from redouble.bridge.errors import IllegalError, RedoubleError
from redouble.bridge.wording import counted
from redouble.cli.board_tally import tally_for
from redouble.cli.interrupts import whole_step
from redouble.cli.messages import tell
from redouble.cli.options.output import finish_files
from redouble.cli.status import INTERRUPTED
from redouble.formats.input_files import input_name
from redouble.formats.read import read_boards
from redouble.parallel.processes import process_map
from redouble.robot.play.records import is_unbid
from redouble.services.export import Export

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class _Job(Generic[_Result]):
    """Gives a board's fault as its result, so that the others can go on."""

    work: Callable[[Board], _Result]

    def __call__(self, board: Board) -> tuple[Board, _Result | IllegalError]:
        try:
            return board, self.work(board)
        except IllegalError as error:
            return board, error


class BoardRun:
    """At the terminal, boards are played one at a time, with no progress bar."""

    def __init__(self, options: Namespace, *, is_at_terminal: bool = False) -> None:
        self._options, self._is_at_terminal = options, is_at_terminal
        self._tally = tally_for(options.file)
        self._cause: BaseException | None = None
        self.count = self._unbid = 0

    def do(
        self, work: Callable[[Board], _Result], deliver: Callable[[Board, _Result], None]
    ) -> None:
        """`deliver` gets each board as it was read, with its result. It may refuse it, by an
        IllegalError."""
        processes = 1 if self._is_at_terminal else self._options.threads
        results = process_map(_Job(work), self._boards(), processes, while_waiting=self._show)
        try:
            with closing(results):
                for board, result in results:
                    with whole_step():
                        self._deliver(board, result, deliver)
                    self._show()
        except (KeyboardInterrupt, RedoubleError) as cause:
            if not self.count:
                raise
            self._cause = cause
        finally:
            self._tally.hide()
        if not self.count and not self._is_at_terminal:
            raise IllegalError(f"{input_name(self._options.file)} has no board that can be used")

    def finish(self, export: Export) -> None:
        if finish_files(export, in_haste=isinstance(self._cause, KeyboardInterrupt)):
            self._cause = self._cause or KeyboardInterrupt()

    def warn(self, message: str) -> None:
        self._tally.hide()
        tell(f"warning: {message}")

    def status(self) -> int:
        """Says what there is left to say, and raises the error that stopped the run."""
        if self._unbid and not self._options.no_bid:
            tell(f"The book bid {counted(self._unbid, 'board')} that had no auction or contract.")
        if self._options.skipper:
            self._options.skipper.tell_count()
        if isinstance(self._cause, RedoubleError):
            tell(f"Stopped after {counted(self.count, 'board')}.")
            raise self._cause
        if self._cause:
            tell(f"Interrupted after {counted(self.count, 'board')}.")
        return INTERRUPTED if self._cause else 0

    def _boards(self) -> Iterator[Board]:
        return read_boards(self._options.file, on_damage=self._options.skipper)

    def _deliver(
        self,
        board: Board,
        result: _Result | IllegalError,
        deliver: Callable[[Board, _Result], None],
    ) -> None:
        if sys.stdout.isatty():
            self._tally.hide()
        try:
            if isinstance(result, IllegalError):
                raise result
            deliver(board, result)
        except IllegalError as fault:
            error = IllegalError(f"{input_name(self._options.file)}: {fault}")
            if not self._options.skipper:
                raise error from None
            self._options.skipper(error)
        else:
            self.count += 1
            self._unbid += is_unbid(board)

    def _show(self) -> None:
        if not self._is_at_terminal:
            self._tally.show(self.count)

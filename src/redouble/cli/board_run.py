"""The command line's side of the loop over boards: the bar, Ctrl-C, the files and the status."""

import sys
from collections.abc import Callable, Generator
from contextlib import closing, contextmanager, nullcontext
from typing import TYPE_CHECKING, TypeVar

from redouble.bridge.errors import CancelledError, IllegalError, RedoubleError
from redouble.bridge.wording import counted
from redouble.cli.messages import INTERRUPTED, tell
from redouble.cli.options.parser import Skipper
from redouble.cli.progress import whole_step
from redouble.parallel.progress import OnProgress, no_progress
from redouble.reports.progress_bar import ProgressBar

if TYPE_CHECKING:
    from redouble.services.export import Export

_Result = TypeVar("_Result")


class BoardRun:
    """Takes a service's results board by board, and keeps those it has if the run is cut short.

    Pass `progress` to the service, `take` its results, and return `status`. Ctrl-C acts at once,
    even on a prompt or a long job, except while a result is being delivered.
    """

    def __init__(self, skipper: Skipper | None, *, bar: bool = True, prints: bool = True) -> None:
        self._skipper, self._bar = skipper, ProgressBar()
        self._shares_the_screen = prints and sys.stdout.isatty()
        self._cause: BaseException | None = None
        self.progress: OnProgress = self._bar if bar and sys.stderr.isatty() else no_progress
        self.count = 0

    def take(
        self,
        results: Generator[_Result, None, None],
        deliver: Callable[[_Result], None],
        *,
        keeps_after: tuple[type[BaseException], ...] = (KeyboardInterrupt,),
        reject: Callable[[IllegalError], None] | None = None,
    ) -> None:
        """Delivers each result. With `reject`, `deliver` may refuse one by an IllegalError.

        Once there is a result to keep, an error of `keeps_after` ends only the loop.
        """
        try:
            with closing(results):
                for result in results:
                    if self._shares_the_screen:
                        self._bar.hide()
                    with whole_step() if keeps_after else nullcontext():
                        try:
                            deliver(result)
                            self.count += 1
                        except IllegalError as fault:
                            if not reject:
                                raise
                            reject(fault)
        except keeps_after as cause:
            if not self.count:
                raise
            self._cause = cause
        finally:
            self._bar.hide()

    def ended(self, count: int, cause: RedoubleError | None) -> None:
        """In place of `take`, for a service that returns what it did and what stopped it."""
        self.count = count
        self._cause = KeyboardInterrupt() if isinstance(cause, CancelledError) else cause

    @contextmanager
    def writing(self, export: "Export | None", noun: str = "board") -> Generator[None, None, None]:
        """Finishes the files after the block, and says how many boards they have."""
        if export is None:
            yield
            return
        # Only now, so that a command that writes no boards starts sooner.
        from redouble.cli.options.output import finish_files, tell_written

        with export:
            yield
            if finish_files(export, in_haste=isinstance(self._cause, KeyboardInterrupt)):
                self._cause = self._cause or KeyboardInterrupt()
        tell_written(export, noun)

    def warn(self, message: str) -> None:
        self._bar.hide()
        tell(f"warning: {message}")

    def status(self) -> int:
        """Says what was skipped and where the run stopped, and raises the error that stopped it."""
        if self._skipper:
            self._skipper.tell_count()
        if isinstance(self._cause, RedoubleError):
            tell(f"Stopped after {counted(self.count, 'board')}.")
            raise self._cause
        if self._cause:
            tell(f"Interrupted after {counted(self.count, 'board')}.")
        return INTERRUPTED if self._cause else 0

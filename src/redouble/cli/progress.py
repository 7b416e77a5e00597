"""The commands' `progress` callback, which draws the bar and turns Ctrl-C into cancelling."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from redouble.bridge.errors import CancelledError
from redouble.cli.interrupts import noting_interrupt
from redouble.parallel.lease import cancel_current_lease
from redouble.parallel.progress import Progress
from redouble.reports.progress_bar import ProgressBar


class Display(Protocol):
    """Shows progress on standard error, and can be taken off the screen."""

    def __call__(self, progress: Progress, /) -> None: ...

    def hide(self) -> None: ...


class Watch:
    """A `progress` callback that shows the progress, and cancels once Ctrl-C has been pressed."""

    def __init__(self, display: Display | None) -> None:
        self._display, self.is_interrupted = display, False

    def __call__(self, progress: Progress) -> None:
        if self._display:
            self._display(progress)
        if self.is_interrupted:
            raise CancelledError("interrupted")

    def hide(self) -> None:
        """Call it before other output."""
        if self._display:
            self._display.hide()


@contextmanager
def watching(
    display: Display | None = None, *, bar: bool = True, stops_searches: bool = True
) -> Iterator[Watch]:
    """Gives the callback for a service. Without a `display`, a terminal gets the bar.

    The first Ctrl-C cancels at the next call, and stops a search on this thread so that the call
    comes soon. If the service has no partial answer, that leaves the block as KeyboardInterrupt.
    """
    watch = Watch(display or (ProgressBar() if bar and sys.stderr.isatty() else None))

    def interrupt() -> None:
        watch.is_interrupted = True
        if stops_searches:
            cancel_current_lease()

    try:
        with noting_interrupt(interrupt):
            yield watch
    except CancelledError:
        if watch.is_interrupted:
            raise KeyboardInterrupt from None
        raise
    finally:
        watch.hide()

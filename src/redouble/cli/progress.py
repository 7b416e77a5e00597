"""The commands' `progress` callback, which draws the bar and turns Ctrl-C into cancelling."""

import math
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from redouble.bridge.errors import CancelledError
from redouble.cli.messages import tell
from redouble.parallel.lease import cancel_current_lease
from redouble.parallel.progress import Progress
from redouble.reports.progress_bar import ProgressBar

_PATIENCE_SECONDS = 1.0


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
        with _noting_interrupt(interrupt):
            yield watch
    except CancelledError:
        if watch.is_interrupted:
            raise KeyboardInterrupt from None
        raise
    finally:
        watch.hide()


@contextmanager
def _noting_interrupt(
    on_interrupt: Callable[[], None] | None = None,
) -> Iterator[Callable[[], bool]]:
    """Yields a test of whether Ctrl-C was pressed, so that work can stop where it is whole."""
    was_pressed = False

    def interrupt(*_: object) -> None:
        nonlocal was_pressed
        # A second Ctrl-C gets out even of a write that is blocked.
        if was_pressed:
            raise KeyboardInterrupt
        was_pressed = True
        if on_interrupt:
            on_interrupt()

    previous = signal.signal(signal.SIGINT, interrupt)
    try:
        yield lambda: was_pressed
    finally:
        signal.signal(signal.SIGINT, previous)


@contextmanager
def whole_step() -> Iterator[None]:
    """Holds a Ctrl-C back until the block ends, so that no board is half written."""
    with _noting_interrupt() as was_pressed:
        yield
    if was_pressed():
        raise KeyboardInterrupt


class SearchNotice:
    """Adds to another display a notice that a search has gone on for a while with no match.

    It comes once for each kind of deal in a mix.
    """

    def __init__(self, display: Display | None) -> None:
        self._display = display
        self._found_before: int | None = None
        self._due = math.inf

    def __call__(self, progress: Progress) -> None:
        is_empty_handed = progress.done == self._found_before
        if not progress.tries and not is_empty_handed:
            self._found_before, self._due = progress.done, time.monotonic() + _PATIENCE_SECONDS
        elif progress.tries and is_empty_handed and time.monotonic() >= self._due:
            self._due = math.inf
            self.hide()
            tell(f"No deal has matched in {progress.tries:,} tries. Still looking; Ctrl-C stops.")
        if self._display:
            self._display(progress._replace(share=progress.share or 0))

    def hide(self) -> None:
        if self._display:
            self._display.hide()

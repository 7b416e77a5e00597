"""Tells the user of `deal` or `dealer` when a search has gone on for a while with no match."""

import math
import time

from redouble.cli.messages import tell
from redouble.cli.progress import Display
from redouble.parallel.progress import Progress

_PATIENCE_SECONDS = 1.0


class SearchNotice:
    """A display that adds the notice to another, once for each kind of deal in a mix."""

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

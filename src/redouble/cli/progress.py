"""Shows how far a run has got, on standard error."""

import sys

from redouble.generator.run import Run
from redouble.reports.progress_bar import ProgressBar


class Meter:
    """Shows nothing."""

    def show(self, run: Run) -> None:
        """Called often."""

    def hide(self) -> None:
        """Called before other output."""


class DealerMeter(Meter):
    """Dealer's -m."""

    def __init__(self) -> None:
        self._percent: int | None = None

    def show(self, run: Run) -> None:
        if (percent := int(100 * run.progress)) != self._percent:
            self._percent = percent
            print(f"Calculating... {percent:2}% complete", end="\r", file=sys.stderr, flush=True)

    def hide(self) -> None:
        if self._percent is not None:
            self._percent = None
            print(" " * 38, end="\r", file=sys.stderr, flush=True)


class Bar(Meter):
    """A bar with the time left."""

    def __init__(self) -> None:
        self._bar = ProgressBar()

    def show(self, run: Run) -> None:
        if self._bar.is_due:
            self._bar.draw(run.produced, run.progress)

    def hide(self) -> None:
        self._bar.hide()

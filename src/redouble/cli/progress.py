"""Shows how far a run has got, on standard error."""

import sys
import time
from typing import TYPE_CHECKING

from redouble.simulation.runs import Run

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.4
_REFRESH_SECONDS = 0.1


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
    """A bar with the time left. A run that is over at once never shows it, nor imports Rich."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._due = self._started + _QUIET_SECONDS
        self._progress: Progress | None = None

    def show(self, run: Run) -> None:
        if (now := time.monotonic()) < self._due:
            return
        self._due = now + _REFRESH_SECONDS
        if self._progress is None:
            self._progress = _started_bar()
        done = run.progress
        left = (
            _duration((now - self._started) * (1 - done) / done) + " left" if done else "searching"
        )
        self._progress.update(
            self._progress.task_ids[0],
            completed=done,
            description=f"{run.produced:,} deals, {left}",
            refresh=True,
        )

    def hide(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS
        if self._progress:
            self._progress.stop()
            self._progress = None


def _started_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn

    progress = Progress(
        BarColumn(),
        TaskProgressColumn(),
        "{task.description}",
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    progress.add_task("", total=1)
    progress.start()
    return progress


def _duration(seconds: float) -> str:
    if seconds > 100 * 3600:
        return "over 100 hours"
    minutes, second = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}"

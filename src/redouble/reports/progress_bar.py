"""A progress bar on standard error, for the commands and the Python API alike."""

import time
from typing import TYPE_CHECKING

from redouble.bridge.wording import counted
from redouble.parallel.progress import Progress

if TYPE_CHECKING:
    import rich.progress

_QUIET_SECONDS = 0.4
_REFRESH_SECONDS = 0.1


class ProgressBar:
    """A `progress` callback that draws a bar, with the time left.

    Work that is over at once never shows it, nor imports Rich.
    """

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._due = self._started + _QUIET_SECONDS
        self._progress: rich.progress.Progress | None = None

    def __call__(self, progress: Progress) -> None:
        if (now := time.monotonic()) < self._due:
            return
        deals, share = progress.done, progress.share
        if share is not None and share >= 1:
            self.hide()
            return
        self._due = now + _REFRESH_SECONDS
        if self._progress is None:
            self._progress = _started_bar()
        elapsed = now - self._started
        if share is None:
            outlook = f"{deals / elapsed:,.0f} a second"
        else:
            outlook = _duration(elapsed * (1 - share) / share) + " left" if share else "searching"
        self._progress.update(
            self._progress.task_ids[0],
            total=None if share is None else 1,
            completed=share,
            description=f"{counted(deals, 'deal')}, {outlook}",
            refresh=True,
        )

    def hide(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS
        if self._progress:
            self._progress.stop()
            self._progress = None


def _started_bar() -> "rich.progress.Progress":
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
    progress.add_task("", total=None)
    progress.start()
    return progress


def _duration(seconds: float) -> str:
    if seconds > 100 * 3600:
        return "over 100 hours"
    minutes, second = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}"

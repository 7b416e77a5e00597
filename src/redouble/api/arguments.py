"""Checks the keywords that the public functions share, and turns them into a service's."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager

from redouble.bridge.errors import CancelledError, InputError
from redouble.generator.seeds import fresh_seed
from redouble.parallel.executor import available_cores
from redouble.parallel.progress import OnProgress, Progress, no_progress
from redouble.reports.progress_bar import ProgressBar


def run_settings(seed: int | None, threads: int | None, effort: int) -> tuple[int, int, int]:
    """With the defaults filled in."""
    return chosen_seed(seed), thread_count(threads), whole("effort", effort, 1)


def chosen_seed(seed: int | None) -> int:
    return fresh_seed() if seed is None else whole("seed", seed, None)


def thread_count(threads: int | None) -> int:
    return available_cores() if threads is None else whole("threads", threads, 1)


@contextmanager
def reporting(progress: bool | OnProgress) -> Iterator[OnProgress]:
    """A service's callback, for a `progress` that is True for the bar or is the user's callback.

    If that cancels, the block raises its error, even where the service has a partial answer.
    """
    if not callable(progress):
        bar = ProgressBar()
        try:
            yield bar if progress else no_progress
        finally:
            bar.hide()
        return
    cancellations: list[CancelledError] = []

    def report(state: Progress) -> None:
        try:
            progress(state)
        except CancelledError as error:
            cancellations.append(error)
            raise

    yield report
    if cancellations:
        raise cancellations[0]


def whole(name: str, number: int, least: int | None) -> int:
    if isinstance(number, bool) or not hasattr(number, "__index__"):
        raise TypeError(f"{name} is a whole number, not {number!r:.80}")
    if least is not None and number < least:
        raise InputError(f"{name} is at least {least}, not {number}")
    return operator.index(number)

"""What a worker does with a chunk of jobs."""

import pickle
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

from distributed import get_worker

from redouble.bridge.errors import RedoubleError
from redouble.parallel.lease import IdleTools, Lease

_WATCH_SECONDS = 0.2
_unpacking = threading.Lock()
_idle: IdleTools = []


class Done(NamedTuple):
    """A chunk's results. Any `error` came after them, and `seconds` leaves out the unpacking."""

    results: list[Any]
    error: Exception | None
    seconds: float


def do(work: bytes, jobs: bytes) -> bytes:
    """All travels pickled, so that the scheduler needs no Redouble."""
    lease = Lease(_idle)
    results, error, started = [], None, time.perf_counter()
    try:
        with _unpacking:
            function = _unpacked(work)
        started = time.perf_counter()
        with _cancelling_if_unwanted(lease):
            for job in pickle.loads(jobs):
                if lease.is_cancelled:
                    break
                results.append(lease.do(function, job))
    except Exception as raised:
        error = _portable(raised)
    lease.end()
    if lease.is_cancelled:
        raise CutShortError
    return pickle.dumps(Done(results, error, time.perf_counter() - started))


class CutShortError(Exception):
    """Reaches the client only if the scheduler took a chunk back, and then wanted it again."""


@lru_cache(maxsize=4)
def _unpacked(work: bytes) -> Callable[[Any], Any]:
    """Kept, since unpacking may mean planning a deal or reading a bidding system."""
    function: Callable[[Any], Any] = pickle.loads(work)
    return function


@contextmanager
def _cancelling_if_unwanted(lease: Lease) -> Iterator[None]:
    """Dask does not interrupt a task whose client has gone. It only marks it."""
    worker, is_over = get_worker(), threading.Event()
    task = worker.state.tasks.get(worker.get_current_task())

    def watch() -> None:
        while not is_over.wait(_WATCH_SECONDS):
            if task and task.state == "cancelled":
                lease.cancel()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        is_over.set()
        watcher.join()


def _portable(error: Exception) -> Exception:
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        return RedoubleError(f"a worker failed: {type(error).__name__}: {error}")
    return error

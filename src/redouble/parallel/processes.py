"""The executor's worker processes, for jobs that hold the GIL."""

import atexit
import multiprocessing
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

_Job = TypeVar("_Job")

# A short run is over before the processes have started.
_SECONDS_ALONE = 0.5
_WATCH_SECONDS = 0.02


def first_jobs(jobs: Iterator[_Job]) -> Iterator[_Job]:
    """Those that the caller should do itself, before it starts any process."""
    deadline = time.monotonic() + _SECONDS_ALONE
    while time.monotonic() < deadline:
        try:
            job = next(jobs)
        except StopIteration:
            return
        yield job


class Processes:
    """A pool in which each process has one copy of `work`, and which can drop jobs under way."""

    def __init__(self, work: Callable[[Any], Any], size: int) -> None:
        # A forked process would inherit the locks of threads that it does not have.
        context = multiprocessing.get_context("spawn")
        # The workers end when this pipe closes, as it also does if this process is killed.
        self._their_end, self._our_end = context.Pipe(duplex=False)
        arguments = pickle.dumps(work), self._their_end
        self._pool = ProcessPoolExecutor(size, context, _Worker.start, arguments)

    def submit(self, job: object) -> Future[Any]:
        with _ctrl_c_blocked():
            return self._pool.submit(_Worker.do, job)

    def cancel(self) -> None:
        self._our_end.close()

    def close(self) -> None:
        self._pool.shutdown()
        self._our_end.close()
        self._their_end.close()


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """A new process inherits this, and so prints no traceback if Ctrl-C comes while it starts."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


class _Worker:
    """What a worker process runs."""

    work: Callable[[Any], Any]
    is_busy = False

    @classmethod
    def start(cls, work: bytes, pipe: Connection) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        # The caller waits for its end, and freeing a bidding system object by object is slow.
        atexit.register(os._exit, 0)
        threading.Thread(target=cls._end_with, args=(pipe,), daemon=True).start()
        cls.work = pickle.loads(work)

    @classmethod
    def do(cls, job: object) -> object:
        cls.is_busy = True
        try:
            return cls.work(job)
        finally:
            cls.is_busy = False

    @classmethod
    def _end_with(cls, pipe: Connection) -> None:
        wait([pipe])
        parent = multiprocessing.parent_process()
        # Only in a job, since the pool would wait for ever for the rest of a half-sent result.
        while parent and parent.is_alive() and not cls.is_busy:
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

"""Spreads jobs that hold the GIL over processes, and gives their results back in order."""

import multiprocessing
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from redouble.bridge.errors import RedoubleError

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

# A short run is over before the processes have started.
_SECONDS_ALONE = 0.5
_LOOK_AHEAD = 1024
_WAIT_SECONDS = 0.1


def process_map(
    work: Callable[[_Job], _Result],
    jobs: Iterable[_Job],
    processes: int,
    *,
    while_waiting: Callable[[], None] = lambda: None,
) -> Generator[_Result, None, None]:
    """As `map`, errors included. Each process gets one pickled copy of `work`. Close the generator
    to end them."""
    jobs, deadline = iter(jobs), time.monotonic() + _SECONDS_ALONE
    for job in jobs:
        if processes > 1 and time.monotonic() >= deadline:
            pool = _Pool(work, processes)
            try:
                yield from pool.results(chain([job], jobs), while_waiting)
            finally:
                pool.shut_down()
            return
        yield work(job)


class _Pool:
    """A process has one job at a time, so neither end of its pipe waits on the other's sending."""

    def __init__(self, work: Callable[[Any], Any], size: int) -> None:
        self._work, self._size = work, size
        self._processes: list[multiprocessing.process.BaseProcess] = []
        self._idle: list[Connection] = []
        self._busy: dict[Connection, int] = {}
        # By place: the result, and the error if there was one.
        self._done: dict[int, tuple[Any, Exception | None]] = {}
        self._started = self._given = 0

    def results(self, jobs: Iterator[Any], while_waiting: Callable[[], None]) -> Iterator[Any]:
        has_more = True
        while has_more or self._given < self._started:
            while has_more and self._has_room:
                has_more = self._start_next(jobs)
            if self._given in self._done:
                result, error = self._done.pop(self._given)
                if error:
                    raise error
                self._given += 1
                yield result
            elif self._busy:
                while_waiting()
                self._collect()

    def shut_down(self) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.join()
        for pipe in (*self._idle, *self._busy):
            pipe.close()

    @property
    def _has_room(self) -> bool:
        return len(self._busy) < self._size and len(self._done) < _LOOK_AHEAD

    def _start_next(self, jobs: Iterator[Any]) -> bool:
        try:
            job = next(jobs)
        except StopIteration:
            return False
        except Exception as error:
            # It takes its turn, after the results before it.
            self._done[self._started] = None, error
            self._started += 1
            return False
        is_new = not self._idle
        pipe = self._new_process() if is_new else self._idle.pop()
        self._busy[pipe] = self._started
        self._started += 1
        with _expecting_life():
            pipe.send((self._work if is_new else None, job))
        return True

    def _collect(self) -> None:
        ready = wait(list(self._busy), _WAIT_SECONDS)
        for pipe in [pipe for pipe in self._busy if pipe in ready]:
            with _expecting_life():
                self._done[self._busy[pipe]] = pipe.recv()
            del self._busy[pipe]
            self._idle.append(pipe)

    def _new_process(self) -> Connection:
        # A forked process would inherit the locks of threads that it does not have.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,), daemon=True)
        with ignoring_ctrl_c():
            process.start()
            self._processes.append(process)
        theirs.close()
        return ours


@contextmanager
def _expecting_life() -> Iterator[None]:
    try:
        yield
    except (EOFError, ConnectionError):
        raise RedoubleError("a worker process ended before its work was done") from None


@contextmanager
def ignoring_ctrl_c() -> Iterator[None]:
    """A new process inherits this, and so prints no traceback if Ctrl-C comes while it starts."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The pipe closes if the parent is killed.
    with suppress(EOFError, ConnectionError):
        work, job = pipe.recv()
        answer: tuple[object, Exception | None]
        while True:
            try:
                answer = work(job), None
            except Exception as error:
                answer = None, error
            pipe.send(answer)
            _, job = pipe.recv()

"""Spreads jobs over threads and gives their results back in order."""

import os
import threading
import weakref
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

# A short run is over before a pool has started.
_JOBS_WITHOUT_POOL = 6
_UNFINISHED_JOBS_A_THREAD = 3
# On Windows a wait without a limit does not hear Ctrl-C.
_WAIT_SECONDS = 0.1


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def ordered_map(
    work: Callable[[_Job], _Result],
    jobs: Iterable[_Job],
    threads: int,
    *,
    jobs_without_pool: int = _JOBS_WITHOUT_POOL,
    look_ahead: int = _UNFINISHED_JOBS_A_THREAD,
    cancel: Callable[[], None] = lambda: None,
    while_waiting: Callable[[], None] = lambda: None,
) -> Generator[_Result, None, None]:
    """As `map`, errors included. Close the generator to drop the jobs in flight.

    Only the caller's thread reads `jobs`, and it does the first `jobs_without_pool` itself. While
    one job is slow, each thread may get `look_ahead` jobs beyond it. `cancel` should make the jobs
    under way end soon.
    """
    jobs = iter(jobs)
    # Not `map`, which would take a StopIteration from `work` for the end of the jobs.
    for job in jobs if threads == 1 else islice(jobs, jobs_without_pool):
        yield work(job)
    if threads == 1:
        return

    pool = _Pool(work, jobs, threads, look_ahead, cancel)
    # Also runs when Python exits with this generator still open.
    shut_down = weakref.finalize(pool, pool.shut_down)
    try:
        yield from pool.results(while_waiting)
    finally:
        shut_down()


class _Task(Generic[_Job, _Result]):
    __slots__ = ("error", "finished", "job", "result")
    result: _Result

    def __init__(self, job: _Job) -> None:
        self.job, self.finished = job, False
        self.error: BaseException | None = None


class _Pool(Generic[_Job, _Result]):
    def __init__(
        self,
        work: Callable[[_Job], _Result],
        jobs: Iterator[_Job],
        threads: int,
        look_ahead: int,
        cancel: Callable[[], None],
    ) -> None:
        self._work, self._jobs, self._cancel = work, jobs, cancel
        self._size, self._window = threads, threads * look_ahead
        self._threads: list[threading.Thread] = []
        self._to_do: SimpleQueue[_Task[_Job, _Result] | None] = SimpleQueue()
        self._done: SimpleQueue[_Task[_Job, _Result]] = SimpleQueue()
        self._in_order: deque[_Task[_Job, _Result]] = deque()
        self._unfinished = 0
        self._jobs_error: Exception | None = None
        self._closed = False

    def results(self, while_waiting: Callable[[], None]) -> Iterator[_Result]:
        self._hand_out_jobs()
        while self._in_order:
            if self._in_order[0].finished:
                task = self._in_order.popleft()
                if task.error is not None:
                    raise task.error
                yield task.result
            else:
                while_waiting()
                with suppress(Empty):
                    self._note(self._done.get(timeout=_WAIT_SECONDS))
            while not self._done.empty():
                self._note(self._done.get())
            self._hand_out_jobs()
        if self._jobs_error is not None:
            raise self._jobs_error

    def shut_down(self) -> None:
        self._closed = True
        if self._unfinished:
            self._cancel()
        for _ in self._threads:
            self._to_do.put(None)
        for thread in self._threads:
            # The garbage collector may close the generator from one of these threads.
            if thread.is_alive() and thread is not threading.current_thread():
                thread.join()

    def _note(self, task: _Task[_Job, _Result]) -> None:
        task.finished = True
        self._unfinished -= 1

    def _hand_out_jobs(self) -> None:
        room = min(
            self._size * _UNFINISHED_JOBS_A_THREAD - self._unfinished,
            self._window - len(self._in_order),
        )
        try:
            for job in islice(self._jobs, room):
                self._start(_Task(job))
        except Exception as error:
            # It takes its turn, after the results before it.
            self._jobs, self._jobs_error = iter(()), error

    def _start(self, task: _Task[_Job, _Result]) -> None:
        if len(self._threads) < self._size:
            self._threads.append(threading.Thread(target=self._serve, daemon=True))
            self._threads[-1].start()
        self._unfinished += 1
        self._in_order.append(task)
        self._to_do.put(task)

    def _serve(self) -> None:
        while (task := self._to_do.get()) and not self._closed:
            try:
                task.result = self._work(task.job)
            except BaseException as error:
                task.error = error
            self._done.put(task)

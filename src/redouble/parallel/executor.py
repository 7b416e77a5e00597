"""The executor, which does a run's jobs: inline, on threads, in processes or on a Dask cluster."""

import operator
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from importlib.util import find_spec
from itertools import chain, islice
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, Self, TypeVar

from redouble.bridge.errors import InputError, RedoubleError
from redouble.parallel.lease import IdleTools, Lease

# These are imported only when a run needs them, so that a short one starts quickly.
if TYPE_CHECKING:
    from concurrent.futures import Future

    from redouble.parallel.dask.cluster import Cluster
    from redouble.parallel.processes import Processes
    from redouble.parallel.threads import Threads

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

LOCAL = "local"
# A short run of quick jobs is over before the threads have started.
_QUICK_JOBS_INLINE = 6
# Jobs for each thread: those that are unfinished, and all that may gather behind a slow one.
# The slowest deals take as long as a few thousand ordinary searches.
_UNFINISHED, _LOOK_AHEAD, _PROCESS_LOOK_AHEAD = 3, 4096, 512
# On Windows a wait without a limit does not hear Ctrl-C.
_WAIT_SECONDS = 0.1


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Executor:
    """Does jobs side by side, and gives their results in order.

    With one thread and no cluster it does them inline, and starts no thread or process. Closing
    it ends the connection to its cluster, and frees the solvers that it has kept warm.
    """

    def __init__(self, threads: int, cluster: "Cluster | None" = None) -> None:
        if operator.index(threads) < 1:
            raise InputError(f"a batch needs at least 1 thread, not {threads}")
        self.threads, self._cluster = threads, cluster
        self._idle: IdleTools = []

    @property
    def is_cluster(self) -> bool:
        return self._cluster is not None

    @property
    def local(self) -> "Executor":
        """This machine alone, for work that does not pickle or is not worth sending."""
        return Executor(self.threads) if self._cluster else self

    def map(
        self,
        work: Callable[[_Job], _Result],
        jobs: Iterable[_Job],
        *,
        holds_gil: bool = False,
        quick: bool = False,
        while_waiting: Callable[[], None] = lambda: None,
    ) -> Generator[_Result, None, None]:
        """As `map`, errors included. Close the generator to drop the jobs and stop their searches.

        Work that `holds_gil` goes to processes. For `quick` jobs, of a few milliseconds each, the
        caller does the first few itself, and few results are let pile up. For processes or a
        cluster, `work`, the jobs and the results must pickle, and a job may be done twice.

        Only the caller's thread reads `jobs`, ahead of the results, and calls `while_waiting`.
        """
        if self._cluster:
            return self._cluster.map(work, jobs, while_waiting)
        # Python lets a thread outlive the main one, but then gives it no pool.
        if self.threads == 1 or not threading.main_thread().is_alive():
            return _inline(work, jobs) if quick or holds_gil else self._leased(work, jobs)
        if holds_gil:
            return self._in_processes(work, jobs, while_waiting)
        return self._on_threads(work, jobs, quick, while_waiting)

    def _leased(
        self, work: Callable[[_Job], _Result], jobs: Iterable[_Job]
    ) -> Generator[_Result, None, None]:
        lease = Lease(self._idle)
        try:
            yield from _inline(partial(lease.do, work), jobs)
        finally:
            lease.end()

    def _on_threads(
        self,
        work: Callable[[_Job], _Result],
        jobs: Iterable[_Job],
        quick: bool,
        while_waiting: Callable[[], None],
    ) -> Generator[_Result, None, None]:
        jobs = iter(jobs)
        if quick:
            yield from _inline(work, islice(jobs, _QUICK_JOBS_INLINE))
        if first := list(islice(jobs, 1)):
            from redouble.parallel.threads import Threads

            pool = Threads(work, self.threads, Lease(self._idle))
            look_ahead = _UNFINISHED if quick else _LOOK_AHEAD
            yield from _in_order(pool, chain(first, jobs), self.threads, look_ahead, while_waiting)

    def _in_processes(
        self,
        work: Callable[[_Job], _Result],
        jobs: Iterable[_Job],
        while_waiting: Callable[[], None],
    ) -> Generator[_Result, None, None]:
        from concurrent.futures.process import BrokenProcessPool

        from redouble.parallel.processes import Processes, first_jobs

        jobs = iter(jobs)
        yield from _inline(work, first_jobs(jobs))
        if first := list(islice(jobs, 1)):
            pool, jobs = Processes(work, self.threads), chain(first, jobs)
            try:
                yield from _in_order(pool, jobs, self.threads, _PROCESS_LOOK_AHEAD, while_waiting)
            except BrokenProcessPool:
                raise RedoubleError("a worker process ended before its work was done") from None

    def close(self) -> None:
        self._idle.clear()
        if self._cluster:
            self._cluster.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


# For a caller who wants no parallel work.
INLINE = Executor(1)


def open_executor(
    threads: int | None = None,
    cluster: str | None = None,
    *,
    tell: Callable[[str], None] = lambda _: None,
) -> Executor:
    """An executor with so many threads, or else one for each core.

    `cluster` is a Dask scheduler's address, or LOCAL for one with `threads` workers that lasts
    as long as the executor. `tell` hears why a cluster keeps the run waiting.
    """
    threads = available_cores() if threads is None else threads
    if cluster is None:
        return Executor(threads)
    if not find_spec("distributed"):
        raise RedoubleError(
            'a cluster needs Dask Distributed. In the checkout, run: pip install ".[cluster]"'
        )

    from redouble.parallel.dask.cluster import Cluster

    return Executor(threads, Cluster(None if cluster == LOCAL else cluster, threads, tell))


def _inline(
    work: Callable[[_Job], _Result], jobs: Iterable[_Job]
) -> Generator[_Result, None, None]:
    # Not `map`, which would take a StopIteration from `work` for the end of the jobs.
    return (work(job) for job in jobs)


def _in_order(
    pool: "Threads | Processes",
    jobs: Iterator[Any],
    size: int,
    look_ahead: int,
    while_waiting: Callable[[], None],
) -> Iterator[Any]:
    """Gives the pool's results, and then closes it. A pool's own `map` reads all the jobs first."""
    futures: deque[Future[Any]] = deque()
    unfinished: set[Future[Any]] = set()
    finished: SimpleQueue[Future[Any]] = SimpleQueue()
    jobs_error = None
    _stop_pools_at_exit(type(pool).__name__)
    _open_pools[pool] = threading.current_thread()
    try:
        while True:
            while not finished.empty():
                unfinished.remove(finished.get())
            room = min(size * _UNFINISHED - len(unfinished), size * look_ahead - len(futures))
            try:
                for job in islice(jobs, room):
                    futures.append(future := pool.submit(job))
                    unfinished.add(future)
                    future.add_done_callback(finished.put)
            except Exception as error:
                # It takes its turn, after the results before it.
                jobs, jobs_error = iter(()), error
            if not futures:
                break
            if futures[0] in unfinished:
                while_waiting()
                with suppress(Empty):
                    unfinished.remove(finished.get(timeout=_WAIT_SECONDS))
            else:
                yield futures.popleft().result()
        if jobs_error:
            raise jobs_error
    finally:
        if _open_pools.pop(pool, None):
            if unfinished:
                pool.cancel()
            pool.close()


# Each with the thread that reads its results.
_open_pools: dict["Threads | Processes", threading.Thread] = {}


@cache
def _stop_pools_at_exit(_kind: str) -> None:
    """Python would otherwise wait for the jobs of a map that was left open.

    `atexit` is too late. These hooks run last first, so each kind of pool needs one after its own.
    """

    def stop_abandoned() -> None:
        for pool, reader in list(_open_pools.items()):
            is_read = reader.is_alive() and not reader.daemon
            if reader is threading.main_thread() or not is_read:
                _open_pools.pop(pool, None)
                pool.cancel()

    threading._register_atexit(stop_abandoned)  # type: ignore[attr-defined]

"""An executor's Dask cluster: starts the connection, watches it, and ends it."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Coroutine, Generator, Iterable
from concurrent.futures import Future, wait
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

import cloudpickle

from redouble.bridge.errors import RedoubleError
from redouble.parallel.dask import connection
from redouble.parallel.dask.connection import SchedulerConnection, Work, checked_address
from redouble.parallel.dask.dispatch import Dispatch
from redouble.parallel.dask.local import LocalCluster

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_WAIT_SECONDS = 0.1
_START_SECONDS = 30
_CLOSE_SECONDS = 2.0
# They would print tracebacks of failures that are either mended or reported.
_LOGGERS = ("distributed", "distributed.client", "tornado", "tornado.application", "asyncio")


class Cluster:
    """Sends jobs to the scheduler at an address, or with none to `threads` workers started here.

    Dask runs on a thread of its own, so that the caller's never waits where Ctrl-C or a time
    limit cannot reach it.
    """

    def __init__(self, address: str | None, threads: int, tell: Callable[[str], None]) -> None:
        self._local = LocalCluster(threads) if address is None else None
        self._connection = SchedulerConnection("" if address is None else checked_address(address))
        self._tell = tell
        self._is_waiting = False
        self._silent: frozenset[str] = frozenset()
        self._started = time.monotonic()
        self._size = 1
        with ExitStack() as stack:
            for logger in map(logging.getLogger, _LOGGERS):
                stack.callback(logger.setLevel, logger.level)
                logger.setLevel(logging.CRITICAL + 1)
            self._loop = asyncio.new_event_loop()
            self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
            self._thread.start()
            stack.callback(self._shut_down)
            self._result_of(self._connect())
            self._watching = self._start(self._watch())
            self._wait_for_workers()
            self._closing = stack.pop_all()

    def map(
        self,
        work: Callable[[_Job], _Result],
        jobs: Iterable[_Job],
        while_waiting: Callable[[], None],
    ) -> Generator[_Result, None, None]:
        shared = Work(cloudpickle.dumps(work))

        def send(chunk: bytes) -> Future[bytes]:
            return self._start(self._connection.do(shared, chunk))

        def waiting() -> None:
            while_waiting()
            self._check()

        dispatch = Dispatch(jobs, send, lambda: self._size)
        try:
            yield from dispatch.results(waiting)
        finally:
            dispatch.cancel()

    def close(self) -> None:
        self._closing.close()

    def _start(self, task: Coroutine[Any, Any, _Result]) -> Future[_Result]:
        return asyncio.run_coroutine_threadsafe(task, self._loop)

    def _result_of(self, task: Coroutine[Any, Any, _Result]) -> _Result:
        future = self._start(task)
        # On Windows a wait without a limit does not hear Ctrl-C.
        while not future.done():
            wait([future], _WAIT_SECONDS)
        return future.result()

    def _wait_for_workers(self) -> None:
        self._check()
        while self._is_starting or not self._connection.threads:
            wait([self._watching], _WAIT_SECONDS)
            self._check()
        self._check()
        if self._is_short:
            self._tell(
                f"Going on without the workers that did not start in {_START_SECONDS} seconds."
            )

    @property
    def _is_short(self) -> bool:
        """Whether some of a local cluster's workers have not joined."""
        joined = len(self._connection.threads) + len(self._connection.silent)
        return self._local is not None and joined < self._local.living

    @property
    def _is_starting(self) -> bool:
        return self._is_short and time.monotonic() < self._started + _START_SECONDS

    def _check(self) -> None:
        if self._watching.done():
            self._watching.result()
        if self._local and not self._local.living:
            raise RedoubleError("the local cluster's workers have all ended")
        threads, silent = self._connection.threads, self._connection.silent
        self._size = max(sum(threads.values()), 1)
        for worker in sorted(silent - self._silent):
            self._tell(
                f"The worker at {worker} has been silent for "
                f"{connection.WORKER_SILENCE_SECONDS} seconds."
                + (" Others take its jobs." if threads else "")
            )
        woken = self._silent.intersection(threads)
        for worker in sorted(woken):
            self._tell(f"The worker at {worker} answers again.")
        is_waiting = not (threads or self._is_starting)
        if is_waiting and not self._is_waiting:
            self._tell(
                f"The scheduler at {self._connection.address} has no workers"
                f"{' that answer' if silent else ''}. Waiting for one; Ctrl-C stops."
            )
        elif self._is_waiting and threads and not woken:
            self._tell("A worker has joined.")
        self._is_waiting, self._silent = is_waiting, silent

    async def _connect(self) -> None:
        if self._local:
            self._connection.address = await self._local.start()
        await self._connection.connect()
        await self._connection.look()

    async def _watch(self) -> None:
        while True:
            await self._connection.look(
                _WAIT_SECONDS if self._is_starting else connection.LOOK_SECONDS
            )

    async def _disconnect(self) -> None:
        with suppress(Exception):
            await asyncio.wait_for(self._connection.close(), _CLOSE_SECONDS)
        if self._local:
            with suppress(Exception):
                await asyncio.wait_for(self._local.close(), _CLOSE_SECONDS)
        if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=_CLOSE_SECONDS)

    def _shut_down(self) -> None:
        try:
            self._result_of(self._disconnect())
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()
            if self._local:
                self._local.kill_workers()

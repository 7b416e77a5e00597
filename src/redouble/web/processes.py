"""Starts and ends the worker processes.

A job has a process to itself. So it can be ended at any point, it never holds the server's GIL, and
all its memory goes back to the system. The executor's pool would not do: there, killing one worker
breaks the pool, and with it every other user's job.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple

from redouble.web.worker import serve_jobs

# Forking is not safe with macOS's system libraries.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
_MOST_PARKED, _PARKED_SECONDS = 8, 60


class Worker(NamedTuple):
    """A worker process, and the server's end of its pipe."""

    process: BaseProcess
    pipe: Connection


class Workers:
    """The server's supply of worker processes. Safe from any thread.

    One spare is started ahead of need. A worker that is parked under a key waits a while for that
    key's next job.
    """

    def __init__(self, start_method: str = START_METHOD) -> None:
        # Or a script in the user's folder could stand in for a module that a worker imports.
        os.environ["PYTHONSAFEPATH"] = "1"
        self._context: Any = multiprocessing.get_context(start_method)
        if start_method == "forkserver":
            self._context.set_forkserver_preload(["redouble.web.preloaded"])
            with _ignoring_ctrl_c():
                import_module("multiprocessing.forkserver").ensure_running()
        # Starting one process polls all the others, so none may be reaped meanwhile.
        self._lock = threading.RLock()
        self._parked: dict[str, tuple[Worker, threading.Timer]] = {}
        self._is_closed = False
        self._spare: Worker | None = self._started()

    def take(self, key: str = "") -> Worker:
        with self._lock:
            if not (worker := self._unparked(key)):
                worker, self._spare = self._spare, None
            # An idle worker sends nothing, and its pipe ends before its death is reported.
            if worker and worker.process.is_alive() and not worker.pipe.poll():
                return worker
        self.end(worker)
        return self._started()

    def restock(self) -> None:
        with self._lock:
            if not self._spare and not self._is_closed:
                self._spare = self._started()

    def park(self, key: str, worker: Worker) -> None:
        timer = threading.Timer(_PARKED_SECONDS, self.dismiss, [key])
        timer.daemon = True
        with self._lock:
            is_full = len(self._parked) >= _MOST_PARKED and key not in self._parked
            displaced = self._unparked(next(iter(self._parked)) if is_full else key)
            self._parked[key] = worker, timer
            timer.start()
        self.end(displaced)

    def dismiss(self, key: str) -> None:
        self.end(self._unparked(key))

    def end(self, worker: Worker | None) -> None:
        if not worker:
            return
        with self._lock:
            worker.process.kill()
        wait([worker.process.sentinel])
        with self._lock:
            worker.process.join()
            worker.process.close()
        worker.pipe.close()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            idle = [self._spare, *map(self._unparked, list(self._parked))]
            self._spare = None
        for worker in idle:
            self.end(worker)

    def _unparked(self, key: str) -> Worker | None:
        with self._lock:
            if key not in self._parked:
                return None
            worker, timer = self._parked.pop(key)
        timer.cancel()
        return worker

    def _started(self) -> Worker:
        ours, theirs = self._context.Pipe()
        process = self._context.Process(target=serve_jobs, args=(theirs,), daemon=True)
        with self._lock, theirs:
            process.start()
        return Worker(process, ours)


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """A new process inherits this, and so prints no traceback if Ctrl-C comes while it starts."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)

"""The executor's threads, for jobs that release the GIL."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from redouble.parallel.lease import Lease


class Threads:
    """A pool whose jobs borrow solvers from one lease, so that `cancel` ends their searches."""

    def __init__(self, work: Callable[[Any], Any], size: int, lease: Lease) -> None:
        self._do, self._lease = partial(lease.do, work), lease
        self._pool = ThreadPoolExecutor(size)

    def submit(self, job: object) -> Future[Any]:
        try:
            return self._pool.submit(self._do, job)
        except RuntimeError:
            # The main thread has ended and closed every pool, but the caller's thread goes on.
            future: Future[Any] = Future()
            future.set_result(self._do(job))
            return future

    def cancel(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._lease.cancel()

    def close(self) -> None:
        # The garbage collector may close a map from one of these threads, which cannot be joined.
        with suppress(RuntimeError):
            self._pool.shutdown()
        self._lease.end()

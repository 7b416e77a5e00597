"""Packs one map's jobs into chunks, and gives their results back in order.

Dask spends a few milliseconds on each task, which is longer than many jobs take, so its own
`concurrent.futures` executor would spend most of a run in the scheduler.
"""

import pickle
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from redouble.parallel.dask.chunks import Done

_CHUNK_SECONDS = 0.4
_CHUNK_BYTES = 2_000_000
_MOST_JOBS = 4096
_GROWTH = 4
# Chunks a thread: those under way, and all that may gather behind a slow one.
_UNFINISHED, _LOOK_AHEAD = 2, 64
_WAIT_SECONDS = 0.1
# Jobs may be slow to come, and the results in hand may already end the run.
_PACKING_SECONDS = 0.1


class Dispatch:
    """One map on a cluster. It sizes each chunk by how long the jobs before it took.

    `send` starts a pickled list of jobs, and `threads` says how many the cluster has now.
    """

    def __init__(
        self,
        jobs: Iterable[Any],
        send: Callable[[bytes], Future[bytes]],
        threads: Callable[[], int],
    ) -> None:
        self._left = len(jobs) if isinstance(jobs, Sized) else None
        self._jobs: Iterator[Any] | None = iter(jobs)
        self._send, self._threads = send, threads
        self._in_order: deque[Future[bytes]] = deque()
        self._jobs_error: Exception | None = None
        self._chunk_size = 1
        # Of the jobs done, with more weight on the latest.
        self._count = self._seconds = self._bytes = 0.0

    def results(self, while_waiting: Callable[[], None]) -> Iterator[Any]:
        self._hand_out()
        while self._in_order:
            if self._in_order[0].done():
                done = self._opened(self._in_order.popleft().result())
                self._hand_out()
                yield from done.results
                if done.error:
                    raise done.error
            else:
                while_waiting()
                self._hand_out()
                if not self._in_order[0].done():
                    wait(self._unfinished(), _WAIT_SECONDS, FIRST_COMPLETED)
        if self._jobs_error:
            raise self._jobs_error

    def cancel(self) -> None:
        for chunk in self._in_order:
            chunk.cancel()

    def _unfinished(self) -> list[Future[bytes]]:
        return [chunk for chunk in self._in_order if not chunk.done()]

    def _opened(self, packed: bytes) -> Done:
        done: Done = pickle.loads(packed)
        self._count = 0.8 * self._count + len(done.results)
        self._seconds = 0.8 * self._seconds + done.seconds
        self._bytes = 0.8 * self._bytes + len(packed)
        share = min(_CHUNK_SECONDS / max(self._seconds, 1e-9), _CHUNK_BYTES / self._bytes)
        most = min(_GROWTH * max(len(done.results), self._chunk_size // 2), _MOST_JOBS)
        self._chunk_size = max(min(int(share * self._count), most), 1)
        return done

    def _hand_out(self) -> None:
        threads = self._threads()
        usual = _UNFINISHED * threads + 1
        # If it is the caller who is slow, more results would only pile up.
        is_held_up = self._in_order and not self._in_order[0].done()
        most = _LOOK_AHEAD * threads if is_held_up else 2 * usual
        for _ in range(min(usual - len(self._unfinished()), most - len(self._in_order))):
            if jobs := self._next_jobs(usual):
                self._in_order.append(self._send(pickle.dumps(jobs)))

    def _next_jobs(self, chunks: int) -> list[Any]:
        jobs: list[Any] = []
        if self._jobs is None:
            return jobs
        size = self._chunk_size
        if self._left is not None:
            # Smaller towards the end, so that the workers finish together.
            size = max(min(size, self._left // chunks), 1)
        deadline = time.monotonic() + _PACKING_SECONDS
        try:
            while len(jobs) < size and (not jobs or time.monotonic() < deadline):
                jobs.append(next(self._jobs))
        except StopIteration:
            self._jobs = None
        except Exception as error:
            # It takes its turn, after the results before it.
            self._jobs, self._jobs_error = None, error
        if self._left is not None:
            self._left -= len(jobs)
        return jobs

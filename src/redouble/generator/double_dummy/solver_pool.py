"""Threads that solve a run's deals one by one, in order, each with a solver of its own."""

import threading
from queue import SimpleQueue

from redouble import _native
from redouble._code_path import code_path
from redouble.bridge.errors import CancelledError
from redouble.generator.double_dummy.pending import PendingDeals, SolverTerms
from redouble.solver.solver import DEFAULT_MEMORY_MB

_BACKLOG_A_THREAD = 128


class SolverPool:
    """It starts on no more deals once `wanted` of them have matched.

    Unlike `ordered_map`, it never blocks on a result, and has no task to hand back for each deal:
    the answers go into the dockets, from which the run takes them as arrays.
    """

    def __init__(self, needs: SolverTerms, threads: int, wanted: int | None) -> None:
        self._needs, self._size, self._wanted = needs, threads, wanted
        self._threads: list[threading.Thread] = []
        self._queue: SimpleQueue[tuple[PendingDeals, int] | None] = SimpleQueue()
        self._taking, self._counting = threading.Lock(), threading.Lock()
        self._news = threading.Event()
        self._matches = 0
        self._error: BaseException | None = None
        self._closed = False

    @property
    def has_room(self) -> bool:
        return self._queue.qsize() < _BACKLOG_A_THREAD * self._size and not self._has_enough

    def submit(self, docket: PendingDeals, places: list[int]) -> None:
        """`places` are the last of its waiting deals. An earlier run has solved any others."""
        for place in docket.waiting[: len(docket.waiting) - len(places)]:
            if docket.finding(place) is not None:
                self._count_match()
        for place in places:
            self._queue.put((docket, place))
        for _ in range(min(len(places), self._size - len(self._threads))):
            self._threads.append(threading.Thread(target=self._serve, daemon=True))
            self._threads[-1].start()

    def wait(self, seconds: float) -> None:
        """Returns sooner if a thread has run out of work. Raises what a thread raised."""
        self._news.wait(seconds)
        self._news.clear()
        if self._error:
            raise self._error

    def close(self) -> None:
        """Also ends the searches under way."""
        self._closed = True
        for _ in self._threads:
            self._queue.put(None)
        for thread in self._threads:
            # The garbage collector may close a run from one of these threads.
            if thread is not threading.current_thread():
                thread.join()

    @property
    def _has_enough(self) -> bool:
        return self._wanted is not None and self._matches >= self._wanted

    def _serve(self) -> None:
        try:
            solver = _native.Solver(DEFAULT_MEMORY_MB << 20, code_path(), self._check)
            while task := self._next_task():
                docket, place = task
                finding = self._needs.examine(docket.query(place), solver, self._count_match)
                docket.note(place, finding)
                if self._queue.empty():
                    self._news.set()
        except BaseException as error:
            self._error = error
        self._news.set()

    def _next_task(self) -> tuple[PendingDeals, int] | None:
        # Under the lock no later deal can start, so every match counted comes before this one.
        with self._taking:
            task = self._queue.get()
            return None if self._closed or self._has_enough else task

    def _count_match(self) -> None:
        with self._counting:
            self._matches += 1

    def _check(self) -> None:
        if self._closed:
            raise CancelledError("the run has ended")

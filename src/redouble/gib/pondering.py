"""`gib -R`: works out the robot's replies on another thread, while the console is silent."""

from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from redouble.solver.per_thread import SolverLease
from redouble.solver.solver import DEFAULT_MEMORY_MB, Solver

_Question = TypeVar("_Question", bound=Hashable)
_Reply = TypeVar("_Reply")


class Pondering(Generic[_Question, _Reply]):
    def __init__(self, think: Callable[[_Question], _Reply]) -> None:
        self._think = think
        self._idle: list[Solver] = []
        self._shift = SolverLease(self._idle, DEFAULT_MEMORY_MB)
        self._pool: ThreadPoolExecutor | None = None
        self._replies: dict[_Question, Future[_Reply]] = {}

    def start(self, questions: Iterable[_Question]) -> None:
        """In that order, and in place of any earlier ones."""
        self.stop()
        self._pool, self._shift = ThreadPoolExecutor(1), SolverLease(self._idle, DEFAULT_MEMORY_MB)
        self._replies = {q: self._pool.submit(self._shift.do, self._think, q) for q in questions}

    def reply(self, question: _Question) -> _Reply | None:
        """None unless the work on it has begun. All other work stops."""
        wanted = self._replies.get(question)
        reply = None if wanted is None or wanted.cancel() else wanted.result()
        self.stop()
        return reply

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
            if not all(reply.done() for reply in self._replies.values()):
                self._shift.cancel()
            self._pool.shutdown()
            self._shift.end()
        self._pool, self._replies = None, {}

"""Lends a solver to each thread that does an executor's jobs, and keeps it warm for later jobs."""

import threading
from collections.abc import Callable
from typing import TypeVar

from redouble.bridge.errors import CancelledError
from redouble.solver.solver import Solver

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

_this_thread = threading.local()


def own_solver() -> Solver:
    """The calling thread's. Inside an executor's job, its search ends when the map is closed."""
    shift: SolverLease | None = getattr(_this_thread, "shift", None)
    if shift:
        return shift.solver()
    solver: Solver = getattr(_this_thread, "solver", None) or Solver()
    _this_thread.solver = solver
    return solver


class SolverLease:
    """Jobs that are cancelled together. Their threads borrow from `idle`, until `end`."""

    def __init__(self, idle: list[Solver], memory_mb: int) -> None:
        self._idle, self._memory_mb = idle, memory_mb
        self._lent: dict[int, Solver] = {}
        self.is_cancelled = False

    def do(self, work: Callable[[_Job], _Result], job: _Job) -> _Result:
        outer, _this_thread.shift = getattr(_this_thread, "shift", None), self
        try:
            return work(job)
        finally:
            _this_thread.shift = outer

    def solver(self) -> Solver:
        thread = threading.get_ident()
        if thread not in self._lent:
            try:
                self._lent[thread] = self._idle.pop()
            except IndexError:
                self._lent[thread] = Solver(memory_mb=self._memory_mb)
        # Only now, so that `cancel` either sees this solver or is seen here.
        if self.is_cancelled:
            raise CancelledError("the search was cancelled")
        return self._lent[thread]

    def cancel(self) -> None:
        """Stops every search, for good. Safe from any thread."""
        self.is_cancelled = True
        for solver in list(self._lent.values()):
            solver.cancel()

    def end(self) -> None:
        # A cancelled solver might refuse its next search.
        if not self.is_cancelled:
            self._idle.extend(self._lent.values())
        self._lent.clear()

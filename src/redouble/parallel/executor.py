"""Whoever does a run's jobs: this machine's threads, or a cluster's workers."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable
from functools import partial
from importlib.util import find_spec
from typing import Self, TypeVar

from redouble.bridge.errors import InputError, RedoubleError
from redouble.parallel.threads import ordered_map
from redouble.solver.per_thread import SolverLease, own_solver
from redouble.solver.solver import DEFAULT_MEMORY_MB, Solver, checked_memory

__all__ = ["LOCAL", "Executor", "ThreadExecutor", "open_executor", "own_solver"]

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

LOCAL = "local"
# The slowest deals take as long as a few thousand ordinary searches.
_LOOK_AHEAD = 4096


class Executor(ABC):
    """A context manager. `size` is how many jobs it does at once, which on a cluster may change:
    no result should depend on it."""

    size: int

    @abstractmethod
    def map(
        self,
        work: Callable[[_Job], _Result],
        jobs: Iterable[_Job],
        *,
        while_waiting: Callable[[], None] = lambda: None,
    ) -> Generator[_Result, None, None]:
        """As `map`, errors included. Close the generator to drop the jobs in flight.

        `work`, the jobs and the results must pickle. Several threads may call `work` at once, and
        a job may be done twice. Only the caller's thread reads `jobs`, ahead of the results, and
        calls `while_waiting`.
        """

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class ThreadExecutor(Executor):
    def __init__(self, threads: int, memory_mb: int = DEFAULT_MEMORY_MB) -> None:
        if operator.index(threads) < 1:
            raise InputError(f"a batch needs at least 1 thread, not {threads}")
        self.size, self._memory_mb = threads, checked_memory(memory_mb)
        self._idle: list[Solver] = []

    def map(
        self,
        work: Callable[[_Job], _Result],
        jobs: Iterable[_Job],
        *,
        while_waiting: Callable[[], None] = lambda: None,
    ) -> Generator[_Result, None, None]:
        shift = SolverLease(self._idle, self._memory_mb)
        try:
            yield from ordered_map(
                partial(shift.do, work),
                jobs,
                self.size,
                jobs_without_pool=0,
                look_ahead=_LOOK_AHEAD,
                cancel=shift.cancel,
                while_waiting=while_waiting,
            )
        finally:
            shift.end()

    def close(self) -> None:
        self._idle.clear()


def open_executor(
    threads: int,
    cluster: str | None = None,
    *,
    memory_mb: int = DEFAULT_MEMORY_MB,
    tell: Callable[[str], None] = lambda _: None,
) -> Executor:
    """`cluster` is a Dask scheduler's address, or LOCAL for one with `threads` workers that lasts
    as long as the executor. `tell` hears why a cluster keeps the run waiting."""
    if cluster is None:
        return ThreadExecutor(threads, memory_mb)
    if not find_spec("distributed"):
        raise RedoubleError(
            'a cluster needs Dask Distributed. In the checkout, run: pip install ".[cluster]"'
        )

    from redouble.parallel.dask.executor import DaskExecutor

    return DaskExecutor(cluster, threads, checked_memory(memory_mb), tell)

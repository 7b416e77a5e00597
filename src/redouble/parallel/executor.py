"""The executor, which does a run's jobs: inline, on threads, in processes or on a Dask cluster."""

import operator
from collections.abc import Callable, Generator, Iterable
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Self, TypeVar

from redouble.bridge.errors import InputError, RedoubleError
from redouble.parallel.lease import IdleTools, Lease
from redouble.parallel.threads import available_cores, ordered_map
from redouble.solver.solver import own_solver

if TYPE_CHECKING:
    from redouble.parallel.dask.cluster import Cluster

__all__ = ["INLINE", "LOCAL", "Executor", "available_cores", "open_executor", "own_solver"]

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

LOCAL = "local"
# The slowest deals take as long as a few thousand ordinary searches.
_LOOK_AHEAD = 4096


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
    def size(self) -> int:
        """How many jobs it does at once. On a cluster this may change: no result may use it."""
        return self._cluster.size if self._cluster else self.threads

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
        if holds_gil:
            from redouble.parallel.processes import process_map

            return process_map(work, jobs, self.threads, while_waiting=while_waiting)
        if quick:
            return ordered_map(work, jobs, self.threads, while_waiting=while_waiting)
        return self._leased(work, jobs, while_waiting)

    def _leased(
        self, work: Callable[[_Job], _Result], jobs: Iterable[_Job], wait: Callable[[], None]
    ) -> Generator[_Result, None, None]:
        lease = Lease(self._idle)
        try:
            yield from ordered_map(
                partial(lease.do, work),
                jobs,
                self.threads,
                jobs_without_pool=0,
                look_ahead=_LOOK_AHEAD,
                cancel=lease.cancel,
                while_waiting=wait,
            )
        finally:
            lease.end()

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

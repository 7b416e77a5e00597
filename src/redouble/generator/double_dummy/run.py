"""A run whose condition or actions have double-dummy terms."""

import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from typing import NamedTuple

import numpy as np

from redouble.bridge.errors import InputError
from redouble.conditions.faults import Faults
from redouble.generator.deal_arrays import DealArray
from redouble.generator.double_dummy.findings_log import FindingsLog
from redouble.generator.double_dummy.pending import Finding, PendingDeals, Query, SolverTerms
from redouble.generator.double_dummy.solver_pool import SolverPool
from redouble.generator.run import TRIES_A_SEARCH, Run, Steps
from redouble.generator.sources import DealJob, DealSource, find_matches, unchanged
from redouble.generator.statistics import Statistics
from redouble.parallel.checkpoint import Checkpoint
from redouble.parallel.executor import Executor
from redouble.solver.solver import own_solver, search_of

_TICK_SECONDS = 0.05
# Deals a docket. Stored tricks are worked through with arrays, which pays with more of them.
_TO_SOLVE, _WITH_STORED_TRICKS = 256, 8192
_CELLS_A_DOCKET = 4_000_000
_DOCKETS_A_THREAD = 256


class _Entry(NamedTuple):
    """The candidates among the tries before the serial `end`, if there are any."""

    docket: PendingDeals | None
    end: int


def _examine(needs: SolverTerms, query: Query | None) -> Finding:
    return needs.examine(query, search_of(own_solver())) if query else None


class SolvedRun(Run):
    """The source yields the deals that may match, and `needs` says what to find out of each."""

    def __init__(
        self,
        source: DealSource,
        statistics: Statistics,
        faults: Faults,
        produce: int | None,
        needs: SolverTerms,
        *,
        keeps_deals: bool,
        effort: int | None,
    ) -> None:
        super().__init__(
            source, statistics, faults, produce, keeps_deals=keeps_deals, effort=effort
        )
        self._needs = needs
        self._input_error: InputError | None = None

    def _steps(
        self, executor: Executor, checkpoint: Checkpoint | None, while_waiting: Callable[[], None]
    ) -> Steps:
        log = FindingsLog(checkpoint.log("solved") if checkpoint else None)
        found = find_matches(self.source, unchanged, executor, checkpoint, while_waiting)
        try:
            with closing(found):
                if executor.is_cluster:
                    yield from self._solve_on(executor, self._entries(found), log, while_waiting)
                else:
                    yield from self._solve_here(executor.threads, self._entries(found), log)
        finally:
            log.catch_up()
        if not self.stop_reason and self._input_error:
            raise self._input_error

    def _solve_here(self, threads: int, entries: Iterator[_Entry], log: FindingsLog) -> Steps:
        in_order: deque[_Entry] = deque()
        pool = SolverPool(self._needs, threads, self.produce)
        with ExitStack() as stack:
            # Also runs when Python exits with this generator still open.
            stack.callback(weakref.finalize(pool, pool.close))
            while not self.stop_reason:
                has_room = pool.has_room and len(in_order) < _DOCKETS_A_THREAD * threads
                if (has_room or not in_order) and (entry := next(entries, None)):
                    in_order.append(entry)
                    if entry.docket:
                        pool.submit(entry.docket, log.unsolved(entry.docket))
                elif in_order:
                    pool.wait(_TICK_SECONDS)
                else:
                    return
                log.catch_up()
                yield from self._take_solved(in_order)
                yield None

    def _solve_on(
        self,
        executor: Executor,
        entries: Iterator[_Entry],
        log: FindingsLog,
        while_waiting: Callable[[], None],
    ) -> Steps:
        in_order: deque[_Entry] = deque()
        asked: deque[tuple[PendingDeals, int] | None] = deque()

        def queries() -> Iterator[Query | None]:
            for entry in entries:
                in_order.append(entry)
                if docket := entry.docket:
                    for place in log.unsolved(docket):
                        asked.append((docket, place))
                        yield docket.query(place)
                # An empty job, so that the run moves on even if no deal needs the solver.
                asked.append(None)
                yield None

        work = partial(_examine, self._needs)
        findings = executor.map(work, queries(), while_waiting=while_waiting)
        with closing(findings):
            for finding in findings:
                if whose := asked.popleft():
                    whose[0].note(whose[1], finding)
                log.catch_up()
                yield from self._take_solved(in_order)
                if self.stop_reason:
                    return
                yield None

    def _take_solved(self, in_order: deque[_Entry]) -> Iterator[DealArray]:
        while in_order and not self.stop_reason:
            docket, end = in_order[0]
            if docket and (taken := docket.take()):
                matches, tries = taken
                deals, fault = self._faults.before_fault(matches)
                yield from self._take_deals(deals)
                if self.stop_reason:
                    return
                if fault:
                    raise fault
                self.tries = tries
            if docket and not docket.is_finished:
                return
            in_order.popleft()
            self.tries = end
            self._extra_effort += docket.failed_searches * TRIES_A_SEARCH if docket else 0
            self._give_up_if_hopeless()

    def _entries(self, found: Iterator[tuple[DealJob, DealArray]]) -> Iterator[_Entry]:
        """They end at the deal that is sure to complete the run."""
        still_wanted = self.produce
        for batch, end in self._candidates(found):
            if not len(batch):
                yield _Entry(None, end)
                continue
            docket = PendingDeals(self._needs, batch)
            if still_wanted is not None:
                sure = np.flatnonzero(docket.sure)
                if len(sure) >= still_wanted:
                    last = batch[: sure[still_wanted - 1] + 1]
                    yield _Entry(PendingDeals(self._needs, last), int(last.serials[-1]) + 1)
                    return
                still_wanted -= len(sure)
            yield _Entry(docket, end)

    def _candidates(
        self, found: Iterator[tuple[DealJob, DealArray]]
    ) -> Iterator[tuple[DealArray, int]]:
        try:
            for job, batch in found:
                size = _TO_SOLVE if batch.stored is None else _WITH_STORED_TRICKS
                size = min(size, _CELLS_A_DOCKET // (self._needs.node_count + 1) + 1)
                rest = batch
                while len(rest) > size:
                    yield rest[:size], int(rest.serials[size])
                    rest = rest[size:]
                yield rest, job.end
        except InputError as error:
            # Reading runs ahead of solving, and the run may end before the damaged deal.
            self._input_error = error

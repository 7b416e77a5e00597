"""A run whose condition or actions have double-dummy terms."""

import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from queue import SimpleQueue
from typing import NamedTuple

import numpy as np

from redouble import _native
from redouble._code_path import code_path
from redouble.bridge.errors import CancelledError, InputError
from redouble.conditions.faults import Faults
from redouble.generator.deal_arrays import DealArray
from redouble.generator.double_dummy.pending import Finding, PendingDeals, Query, SolverTerms
from redouble.generator.run import TRIES_A_SEARCH, Run, Steps
from redouble.generator.sources import DealJob, DealSource, find_matches, unchanged
from redouble.generator.statistics import Statistics
from redouble.parallel.checkpoint import Checkpoint, CheckpointMismatchError, Log, deal_mark
from redouble.parallel.executor import Executor
from redouble.solver.solver import DEFAULT_MEMORY_MB, own_solver, search_of

_TICK_SECONDS = 0.05
# Deals a batch. Stored tricks are worked through with arrays, which pays with more of them.
_TO_SOLVE, _WITH_STORED_TRICKS = 256, 8192
_CELLS_A_BATCH = 4_000_000
_BATCHES_A_THREAD = 256
_BACKLOG_A_THREAD = 128


class _Entry(NamedTuple):
    """The candidates among the tries before the serial `end`, if there are any."""

    pending: PendingDeals | None
    end: int


def _examine(terms: SolverTerms, query: Query | None) -> Finding:
    return terms.examine(query, search_of(own_solver())) if query else None


class _SolverPool:
    """Solves a run's deals on this machine, in order, and starts on no more once `wanted` match.

    The executor hands back a result for each deal, which on easy deals costs three to five times
    the CPU time. Here the answers go straight into the `PendingDeals`, and are taken as arrays.
    With one thread it starts none: `wait` does the solving, and calls `while_solving` meanwhile.
    """

    def __init__(
        self,
        terms: SolverTerms,
        threads: int,
        wanted: int | None,
        while_solving: Callable[[], None],
    ) -> None:
        self._terms, self._size, self._wanted = terms, threads, wanted
        self._threads: list[threading.Thread] = []
        self._queue: SimpleQueue[tuple[PendingDeals, int] | None] = SimpleQueue()
        self._taking, self._counting = threading.Lock(), threading.Lock()
        self._news = threading.Event()
        self._matches = 0
        self._error: BaseException | None = None
        self._closed = False
        self._while_solving, self._next_tick = while_solving, 0.0
        self._inline = _new_solver(self._tick) if threads == 1 else None

    @property
    def has_room(self) -> bool:
        return self._queue.qsize() < _BACKLOG_A_THREAD * self._size and not self._has_enough

    def submit(self, pending: PendingDeals, places: list[int]) -> None:
        """`places` are the last of its waiting deals. An earlier run has solved any others."""
        for place in pending.waiting[: len(pending.waiting) - len(places)]:
            if pending.finding(place) is not None:
                self._count_match()
        for place in places:
            self._queue.put((pending, place))
        for _ in range(0 if self._inline else min(len(places), self._size - len(self._threads))):
            self._threads.append(threading.Thread(target=self._serve, daemon=True))
            self._threads[-1].start()

    def wait(self) -> None:
        """For a tick, or until a thread has run out of work. Raises what a thread raised."""
        if self._inline:
            end = self._next_tick = time.monotonic() + _TICK_SECONDS
            while (
                time.monotonic() < end and not self._queue.empty() and (task := self._next_task())
            ):
                self._solve(self._inline, *task)
            return
        self._news.wait(_TICK_SECONDS)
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
            solver = _new_solver(self._check)
            while task := self._next_task():
                self._solve(solver, *task)
                if self._queue.empty():
                    self._news.set()
        except BaseException as error:
            self._error = error
        self._news.set()

    def _solve(self, solver: _native.Solver, pending: PendingDeals, place: int) -> None:
        pending.note(place, self._terms.examine(pending.query(place), solver, self._count_match))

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

    def _tick(self) -> None:
        if time.monotonic() >= self._next_tick:
            self._next_tick = time.monotonic() + _TICK_SECONDS
            self._while_solving()


def _new_solver(check: Callable[[], None]) -> _native.Solver:
    """Its searches call `check` now and then, which may raise an error to end them."""
    return _native.Solver(DEFAULT_MEMORY_MB << 20, code_path(), check)


class _FindingsLog:
    """Keeps what the solver finds, so that a resumed run need not ask again, if there is a log."""

    def __init__(self, log: Log | None) -> None:
        self._log = log
        self._unlogged: deque[tuple[PendingDeals, int]] = deque()

    def unsolved(self, pending: PendingDeals) -> list[int]:
        """Call it for each batch in turn. Notes the earlier findings, and gives the places left."""
        if not self._log:
            return pending.waiting
        known = 0
        for place, (mark, finding) in zip(pending.waiting, self._log.earlier, strict=False):
            if mark != deal_mark(pending.hands(place)):
                raise CheckpointMismatchError
            pending.note(place, finding)
            known += 1
        places = pending.waiting[known:]
        self._unlogged.extend((pending, place) for place in places)
        return places

    def catch_up(self) -> None:
        """Logs the new findings before the first deal that still waits."""
        while self._log and self._unlogged:
            pending, place = self._unlogged[0]
            if not pending.is_settled(place):
                return
            self._log.add([deal_mark(pending.hands(place)), pending.finding(place)])
            self._unlogged.popleft()


class SolvedRun(Run):
    """A run that also solves. The source yields the deals that may match, and `terms` says what to
    find out of each."""

    def __init__(
        self,
        source: DealSource,
        statistics: Statistics,
        faults: Faults,
        produce: int | None,
        terms: SolverTerms,
        *,
        keeps_deals: bool,
        effort: int | None,
    ) -> None:
        super().__init__(
            source, statistics, faults, produce, keeps_deals=keeps_deals, effort=effort
        )
        self._terms = terms
        self._input_error: InputError | None = None

    def _steps(
        self, executor: Executor, checkpoint: Checkpoint | None, while_waiting: Callable[[], None]
    ) -> Steps:
        log = _FindingsLog(checkpoint.log("solved") if checkpoint else None)
        found = find_matches(self.source, unchanged, executor, checkpoint, while_waiting)
        solve = self._solve_on_cluster if executor.is_cluster else self._solve_here
        try:
            with closing(found):
                yield from solve(executor, self._entries(found), log, while_waiting)
        finally:
            log.catch_up()
        if not self.stop_reason and self._input_error:
            raise self._input_error

    def _solve_here(
        self,
        executor: Executor,
        entries: Iterator[_Entry],
        log: _FindingsLog,
        while_waiting: Callable[[], None],
    ) -> Steps:
        in_order: deque[_Entry] = deque()
        pool = _SolverPool(self._terms, executor.threads, self.produce, while_waiting)
        with ExitStack() as stack:
            # Also runs when Python exits with this generator still open.
            stack.callback(weakref.finalize(pool, pool.close))
            while not self.stop_reason:
                has_room = pool.has_room and len(in_order) < _BATCHES_A_THREAD * executor.threads
                if (has_room or not in_order) and (entry := next(entries, None)):
                    in_order.append(entry)
                    if entry.pending:
                        pool.submit(entry.pending, log.unsolved(entry.pending))
                elif in_order:
                    pool.wait()
                else:
                    return
                log.catch_up()
                yield from self._take_solved(in_order)
                yield None

    def _solve_on_cluster(
        self,
        executor: Executor,
        entries: Iterator[_Entry],
        log: _FindingsLog,
        while_waiting: Callable[[], None],
    ) -> Steps:
        in_order: deque[_Entry] = deque()
        asked: deque[tuple[PendingDeals, int] | None] = deque()

        def queries() -> Iterator[Query | None]:
            for entry in entries:
                in_order.append(entry)
                if pending := entry.pending:
                    for place in log.unsolved(pending):
                        asked.append((pending, place))
                        yield pending.query(place)
                # An empty job, so that the run moves on even if no deal needs the solver.
                asked.append(None)
                yield None

        work = partial(_examine, self._terms)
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
            pending, end = in_order[0]
            if pending and (taken := pending.take()):
                matches, tries = taken
                deals, fault = self._faults.before_fault(matches)
                yield from self._take_deals(deals)
                if self.stop_reason:
                    return
                if fault:
                    raise fault
                self.tries = tries
            if pending and not pending.is_finished:
                return
            in_order.popleft()
            self.tries = end
            self._extra_effort += pending.failed_searches * TRIES_A_SEARCH if pending else 0
            self._give_up_if_hopeless()

    def _entries(self, found: Iterator[tuple[DealJob, DealArray]]) -> Iterator[_Entry]:
        """They end at the deal that is sure to complete the run."""
        still_wanted = self.produce
        for batch, end in self._candidates(found):
            if not len(batch):
                yield _Entry(None, end)
                continue
            pending = PendingDeals(self._terms, batch)
            if still_wanted is not None:
                sure = np.flatnonzero(pending.sure)
                if len(sure) >= still_wanted:
                    last = batch[: sure[still_wanted - 1] + 1]
                    yield _Entry(PendingDeals(self._terms, last), int(last.serials[-1]) + 1)
                    return
                still_wanted -= len(sure)
            yield _Entry(pending, end)

    def _candidates(
        self, found: Iterator[tuple[DealJob, DealArray]]
    ) -> Iterator[tuple[DealArray, int]]:
        try:
            for job, batch in found:
                size = _TO_SOLVE if batch.stored is None else _WITH_STORED_TRICKS
                size = min(size, _CELLS_A_BATCH // (self._terms.node_count + 1) + 1)
                rest = batch
                while len(rest) > size:
                    yield rest[:size], int(rest.serials[size])
                    rest = rest[size:]
                yield rest, job.end
        except InputError as error:
            # Reading runs ahead of solving, and the run may end before the damaged deal.
            self._input_error = error

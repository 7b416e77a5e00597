"""A run: takes a source's matches in order, up to its limits, and keeps their statistics."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from enum import Enum, auto
from functools import partial
from itertools import tee
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.errors import CancelledError, IllegalError
from redouble.conditions.expressions import Expression
from redouble.conditions.faults import Faults
from redouble.conditions.folding import Folder
from redouble.conditions.logic import is_always
from redouble.generator.deal_arrays import DealArray
from redouble.generator.double_dummy.evaluation import machine_for
from redouble.generator.plan.plans import TryBlock
from redouble.generator.sources import DealJob, DealSource, PlannedSource
from redouble.generator.statistics import Statistics
from redouble.parallel.backing import NO_BACKING, Backing, CheckpointMismatchError
from redouble.parallel.threads import ordered_map

if TYPE_CHECKING:
    from redouble.parallel.checkpoint import Log

_Result = TypeVar("_Result")
_Other = TypeVar("_Other")

# Deals that are commoner than this are drawn again about as fast as they would be read.
_TRIES_A_RECORDED_DEAL = 10_000
_DEALS_OF_GRACE = 16
_EMPTY_BLOCKS_AN_ENTRY = 256


def drawn(
    source: DealSource,
    finish: Callable[[DealArray], _Result],
    threads: int,
    backing: Backing,
    while_waiting: Callable[[], None],
) -> Generator[tuple[DealJob, _Result], None, None]:
    """Each job, with `finish` of its matches. Given deals are read here, so are screened here."""
    jobs = source.jobs()
    if not isinstance(source, PlannedSource):
        yield from _on_threads(jobs, finish, threads)
        return

    def spread(
        finish: Callable[[DealArray], _Other],
    ) -> Generator[tuple[DealJob, _Other], None, None]:
        if not backing.cluster:
            yield from _on_threads(jobs, finish, threads)
            return
        ours, theirs = tee(jobs)
        blocks = (job.block for job in theirs if job.block)
        work = partial(_draw, source, finish)
        with closing(backing.cluster.map(work, blocks, while_waiting=while_waiting)) as results:
            for result in results:
                yield next(ours), result

    if log := backing.log("drawn"):
        with closing(spread(as_they_are)) as fresh:
            for job, batch in _logged(log, source, jobs, fresh):
                yield job, finish(batch)
    else:
        yield from spread(finish)


def as_they_are(batch: DealArray) -> DealArray:
    return batch


def _on_threads(
    jobs: Iterator[DealJob], finish: Callable[[DealArray], _Result], threads: int
) -> Generator[tuple[DealJob, _Result], None, None]:
    return ordered_map(lambda job: (job, finish(job.find())), jobs, threads)


def _draw(
    source: PlannedSource, finish: Callable[[DealArray], _Result], block: TryBlock
) -> _Result:
    return finish(source.find(block))


def _logged(
    log: "Log",
    source: PlannedSource,
    jobs: Iterator[DealJob],
    fresh: Iterator[tuple[DealJob, DealArray]],
) -> Iterator[tuple[DealJob, DealArray]]:
    """`fresh` does what is left of `jobs`. An entry also says that the blocks before it, back to
    the last entry, were empty."""
    found = 0
    for end, hands, serials in log.earlier:
        batch = DealArray(
            np.array(hands, np.uint64).reshape(-1, 4), np.array(serials, np.uint64), source.key
        )
        for job in jobs:
            if job.end < end:
                yield job, batch[:0]
                continue
            # Another release may draw other deals from this seed, and the first would show it.
            is_first = len(batch) and not found
            if job.end > end or (is_first and not np.array_equal(job.find().hands, batch.hands)):
                raise CheckpointMismatchError
            yield job, batch
            break
        found += len(batch)
    for place, (job, batch) in enumerate(fresh, 1):
        found += len(batch)
        is_common = found > _DEALS_OF_GRACE + job.end // _TRIES_A_RECORDED_DEAL
        if not is_common and (len(batch) or place % _EMPTY_BLOCKS_AN_ENTRY == 0):
            log.add([job.end, batch.hands.tolist(), batch.serials.tolist()])
        yield job, batch
        if is_common:
            break
    yield from fresh


# A run with no other limit gives up once its deals have cost this many tries each.
DEFAULT_EFFORT = 200_000_000
# What a deal adds to that if the solver has to be asked before it fails.
TRIES_A_SEARCH = 2_000
# Deals that are printed, or slow to measure, are taken in pieces so that a stop is prompt.
_PIECE_SIZE = 1024
_SLOW_DEAL_NS = 2000
_LARGE_TALLY = 50_000
_ENDLESS = 2**62


class StopReason(Enum):
    PRODUCED = auto()
    EXHAUSTED = auto()
    GAVE_UP = auto()
    TIMED_OUT = auto()
    INTERRUPTED = auto()


class DivisionByZeroError(IllegalError):
    def __init__(self, origin: object, hands: list[int]) -> None:
        super().__init__("division by zero")
        self.origin, self.hands = origin, hands

    def __reduce__(self) -> tuple[object, ...]:
        return DivisionByZeroError, (self.origin, self.hands)


class RunEndedError(CancelledError):
    """Gets a run that was stopped out of its wait for a cluster."""


class FaultFinder:
    """`fault` is `faults.expression`, folded or otherwise made ready to run."""

    def __init__(self, faults: Faults, fault: Expression) -> None:
        self._origins = faults.origins
        self._machine = None if is_always(fault, False) else machine_for([fault])

    def before_fault(self, batch: DealArray) -> tuple[DealArray, DivisionByZeroError | None]:
        if self._machine:
            numbers = self._machine.values(batch)[0]
            if len(faulty := np.flatnonzero(numbers)):
                first = int(faulty[0])
                origin = self._origins[numbers[first] - 1]
                return batch[:first], DivisionByZeroError(origin, batch.hands[first].tolist())
        return batch, None


class _Measured(NamedTuple):
    """What the statistics need of some deals."""

    size: int
    last_serial: int
    tally: NDArray[np.int64]


class _Found(NamedTuple):
    deals: DealArray | _Measured
    fault: DivisionByZeroError | None


_Measure = Callable[[DealArray], NDArray[np.int64]]


def _measured(measure: _Measure, batch: DealArray) -> _Measured:
    return _Measured(len(batch), int(batch.serials[-1]), measure(batch))


def _checked(faults: FaultFinder, measure: _Measure | None, batch: DealArray) -> _Found:
    batch, fault = faults.before_fault(batch)
    # Deals that nobody will see are dropped here, where their memory is at once reused.
    if measure and len(batch) and not fault:
        return _Found(_measured(measure, batch), None)
    return _Found(batch, fault)


class Run:
    """`on_deals` gets the deals as they are produced. The source must also yield the deals on
    which the condition faults: see `Faults.holds_or_faults`. With no `effort` it never gives up."""

    def __init__(
        self,
        source: DealSource,
        statistics: Statistics,
        faults: Faults,
        produce: int | None,
        *,
        on_deals: Callable[[DealArray], None] | None = None,
        effort: int | None = DEFAULT_EFFORT,
    ) -> None:
        self.source, self.statistics, self.produce = source, statistics, produce
        self.produced = self.tries = 0
        self.ending: StopReason | None = None
        self._on_deals, self._effort = on_deals, effort
        self._extra_effort = 0
        self._faults = FaultFinder(faults, Folder().fold(faults.expression))
        # A caller whose `on_deals` is quick may switch this off.
        self.in_pieces = on_deals is not None or statistics.deal_ns > _SLOW_DEAL_NS
        # Large tables would pile up in the queue of results.
        self._measure_in_workers = not self.in_pieces and statistics.tally_size <= _LARGE_TALLY

    @property
    def generated(self) -> int:
        return self.source.generated(self.tries, exhausted=self.ending is StopReason.EXHAUSTED)

    @property
    def progress(self) -> float:
        """From 0 to 1, by whichever limit is nearer."""
        limit = self.source.try_limit
        return max(
            self.produced / self.produce if self.produce else 0, self.tries / limit if limit else 0
        )

    def stop(self, ending: StopReason) -> None:
        """Safe from a signal handler. What has been produced stays whole."""
        self.ending = self.ending or ending

    def steps(self, threads: int, backing: Backing = NO_BACKING) -> Generator[None, None, None]:
        """Does the run, yielding every few milliseconds."""
        measure = self.statistics.measure if self._measure_in_workers else None
        check = partial(_checked, self._faults, measure)
        results = drawn(self.source, check, threads, backing, self._stop_waiting_if_ended)
        with closing(results), suppress(RunEndedError):
            for job, found in results:
                yield from self._take(job, found.deals)
                if self.ending:
                    return
                if found.fault:
                    raise found.fault
                self.tries = job.end
                self._give_up_if_hopeless()
                if self.ending:
                    return
                yield
        self.stop(StopReason.EXHAUSTED)

    def _stop_waiting_if_ended(self) -> None:
        if self.ending:
            raise RunEndedError

    def _give_up_if_hopeless(self) -> None:
        if self._effort is None or self.source.try_limit is not None:
            return
        if self.tries + self._extra_effort >= self._effort * (self.produced + 1):
            self.stop(StopReason.GAVE_UP)

    @property
    def _room(self) -> int:
        return _ENDLESS if self.produce is None else min(self.produce - self.produced, _ENDLESS)

    def _take(self, job: DealJob, deals: DealArray | _Measured) -> Iterator[None]:
        if isinstance(deals, _Measured):
            if deals.size <= self._room:
                self._count(deals)
                return
            # Only the run's last block is needed in part, and it comes out the same again.
            deals = job.find()
        yield from self._take_deals(deals)

    def _take_deals(self, deals: DealArray) -> Iterator[None]:
        deals = deals[: self._room]
        size = _PIECE_SIZE if self.in_pieces else max(len(deals), 1)
        for start in range(0, len(deals), size):
            if self.ending:
                return
            piece = deals[start : start + size]
            if self._on_deals:
                self._on_deals(piece)
            self._count(_measured(self.statistics.measure, piece))
            yield

    def _count(self, deals: _Measured) -> None:
        self.statistics.add(deals.tally)
        self.produced += deals.size
        self.tries = deals.last_serial + 1
        if self.produced == self.produce:
            self.ending = StopReason.PRODUCED

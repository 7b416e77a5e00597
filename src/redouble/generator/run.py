"""The loop behind all dealing: takes a source's matches in order, up to some limits, and keeps
their statistics."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from enum import Enum, auto
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.errors import CancelledError, IllegalError, RedoubleError
from redouble.bridge.wording import counted
from redouble.conditions.expressions import Expression
from redouble.conditions.faults import Faults
from redouble.conditions.folding import Folder
from redouble.conditions.logic import is_always
from redouble.generator.deal_arrays import DealArray
from redouble.generator.double_dummy.evaluation import compiled
from redouble.generator.sources import DealJob, DealSource, find_matches
from redouble.generator.statistics import Statistics
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, Progress, no_progress

if TYPE_CHECKING:
    from redouble.parallel.checkpoint import Checkpoint

# Each step takes a few milliseconds, and may have deals to hand over.
Steps: TypeAlias = Generator[DealArray | None, None, None]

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
    """Why a run ended. It is EXHAUSTED when its source has no more tries."""

    PRODUCED = auto()
    EXHAUSTED = auto()
    GAVE_UP = auto()
    TIMED_OUT = auto()
    CANCELLED = auto()


class GaveUpError(RedoubleError):
    """The deals cost more tries than the effort allows."""

    def __init__(self, produced: int) -> None:
        super().__init__(produced)
        self.produced = produced

    def __str__(self) -> str:
        return (
            f"gave up after finding {counted(self.produced, 'deal')}: the condition is "
            "impossible or very rare. A larger effort searches for longer"
        )


class DivisionByZeroError(IllegalError):
    """An expression divided by zero on the deal `hands`. `origin` is where it was written."""

    def __init__(self, origin: object, hands: list[int]) -> None:
        super().__init__("division by zero")
        self.origin, self.hands = origin, hands

    def __reduce__(self) -> tuple[object, ...]:
        return DivisionByZeroError, (self.origin, self.hands)


class FaultFinder:
    """Finds the first deal on which an expression divides by zero. `fault` is
    `faults.expression`, folded or otherwise made ready to run."""

    def __init__(self, faults: Faults, fault: Expression) -> None:
        self._origins = faults.origins
        self._numbers = None if is_always(fault, False) else compiled([fault])

    def before_fault(self, batch: DealArray) -> tuple[DealArray, DivisionByZeroError | None]:
        if self._numbers:
            numbers = self._numbers.values(batch)[0]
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
    """One pass over a source, which `deals` carries out. Its totals can be read meanwhile.

    The source must also yield the deals on which the condition faults: see
    `Faults.holds_or_faults`. With no `produce` it takes every match, and with no `effort` it never
    gives up. Unless it `keeps_deals`, they count only towards the statistics.
    """

    def __init__(
        self,
        source: DealSource,
        statistics: Statistics,
        faults: Faults,
        produce: int | None,
        *,
        keeps_deals: bool,
        effort: int | None,
    ) -> None:
        self.source, self.statistics, self.produce = source, statistics, produce
        self.produced = self.tries = 0
        self.stop_reason: StopReason | None = None
        self._keeps_deals, self._effort = keeps_deals, effort
        self._extra_effort = 0
        self._faults = FaultFinder(faults, Folder().fold(faults.expression))
        # A caller who is quick with the deals may switch this off.
        self.in_pieces = keeps_deals or statistics.deal_ns > _SLOW_DEAL_NS
        # Large tables would pile up in the queue of results.
        self._measure_in_workers = not self.in_pieces and statistics.tally_size <= _LARGE_TALLY

    @property
    def generated(self) -> int:
        """The shuffles that a plain dealer would have needed."""
        return self.source.generated(self.tries, exhausted=self.stop_reason is StopReason.EXHAUSTED)

    @property
    def progress(self) -> Progress:
        """Its share is by whichever limit is nearer."""
        counts = (self.produced, self.produce), (self.tries, self.source.try_limit)
        share = max((done / limit for done, limit in counts if limit), default=None)
        return Progress(self.produced, share, self.tries)

    def deals(
        self,
        executor: Executor,
        progress: OnProgress = no_progress,
        checkpoint: "Checkpoint | None" = None,
    ) -> Generator[DealArray, None, None]:
        """Does the run. If `progress` cancels it, the totals are of the deals handed over."""

        def report() -> None:
            progress(self.progress)

        try:
            report()
            with closing(self._steps(executor, checkpoint, report)) as steps:
                for batch in steps:
                    if self.stop_reason:
                        # The workers end now, since the caller may never ask for more.
                        steps.close()
                    if batch is not None and self._keeps_deals:
                        yield batch
                    report()
        except CancelledError:
            self.stop_reason = self.stop_reason or StopReason.CANCELLED
            raise
        self.stop_reason = self.stop_reason or StopReason.EXHAUSTED

    def why_it_gave_up(self, kind: str = "", *, has_effort_option: bool = True) -> str:
        """For the commands and the web app. `kind` is the name of the deals, in a mix."""
        if has_effort_option:
            found = f"only {self.produced:,} matching" if self.produced else "no matching"
            advice = "\n  The condition is impossible or very rare. Loosen it, or raise --effort."
        else:
            found = f"{self.produced:,}"
            advice = " The condition is impossible or very rare, so loosen it"
        of_kind = f" of the kind '{kind}'" if kind else ""
        return f"gave up after {self.tries:,} tries, which found {found} deals{of_kind}.{advice}"

    def _steps(
        self, executor: Executor, checkpoint: "Checkpoint | None", while_waiting: Callable[[], None]
    ) -> Steps:
        measure = self.statistics.measure if self._measure_in_workers else None
        check = partial(_checked, self._faults, measure)
        results = find_matches(self.source, check, executor, checkpoint, while_waiting)
        with closing(results):
            for job, found in results:
                yield from self._take(job, found.deals)
                if self.stop_reason:
                    return
                if found.fault:
                    raise found.fault
                self.tries = job.end
                self._give_up_if_hopeless()
                if self.stop_reason:
                    return
                yield None

    def _give_up_if_hopeless(self) -> None:
        if self._effort is None or self.source.try_limit is not None:
            return
        if self.tries + self._extra_effort >= self._effort * (self.produced + 1):
            self.stop_reason = StopReason.GAVE_UP

    @property
    def _room(self) -> int:
        return _ENDLESS if self.produce is None else min(self.produce - self.produced, _ENDLESS)

    def _take(self, job: DealJob, deals: DealArray | _Measured) -> Iterator[DealArray]:
        if isinstance(deals, _Measured):
            if deals.size <= self._room:
                self._count(deals)
                return
            # Only the run's last block is needed in part, and it comes out the same again.
            deals = job.find()
        yield from self._take_deals(deals)

    def _take_deals(self, deals: DealArray) -> Iterator[DealArray]:
        deals = deals[: self._room]
        size = _PIECE_SIZE if self.in_pieces else max(len(deals), 1)
        for start in range(0, len(deals), size):
            piece = deals[start : start + size]
            self._count(_measured(self.statistics.measure, piece))
            yield piece

    def _count(self, deals: _Measured) -> None:
        self.statistics.add(deals.tally)
        self.produced += deals.size
        self.tries = deals.last_serial + 1
        if self.produced == self.produce:
            self.stop_reason = StopReason.PRODUCED

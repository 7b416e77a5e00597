"""A run: takes a source's matches in order, up to its limits, and keeps their statistics."""

from collections.abc import Callable, Iterator
from contextlib import closing
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.errors import IllegalError
from redouble.conditions.faults import Faults
from redouble.conditions.folding import Folder
from redouble.conditions.logic import is_always
from redouble.dealing.batches import Batch
from redouble.dealing.machine import Machine
from redouble.dealing.sources import Job, Source
from redouble.simulation.statistics import Statistics
from redouble.simulation.workers import ordered_map

# A run with no other limit gives up once its deals have cost this many tries each.
DEFAULT_EFFORT = 200_000_000
# Deals that are printed, or slow to measure, are taken in pieces so that a stop is prompt.
_PIECE_SIZE = 1024
_SLOW_DEAL_NS = 2000
_LARGE_TALLY = 50_000


class Ending(Enum):
    PRODUCED = auto()
    EXHAUSTED = auto()
    GAVE_UP = auto()
    TIMED_OUT = auto()
    INTERRUPTED = auto()


class DivisionByZeroError(IllegalError):
    def __init__(self, origin: object, hands: list[int]) -> None:
        super().__init__("division by zero")
        self.origin, self.hands = origin, hands


class _Found(NamedTuple):
    batch: Batch
    end: int
    tally: NDArray[np.int64] | None
    fault: DivisionByZeroError | None


class Run:
    """`on_deals` gets the deals as they are produced. The source must also yield the deals on
    which the condition faults: see `Faults.holds_or_faults`."""

    def __init__(
        self,
        source: Source,
        statistics: Statistics,
        faults: Faults,
        produce: int | None,
        *,
        on_deals: Callable[[Batch], None] | None = None,
        effort: int = DEFAULT_EFFORT,
    ) -> None:
        self.source, self.statistics, self.produce = source, statistics, produce
        self.produced = self.tries = 0
        self.ending: Ending | None = None
        self._on_deals, self._effort = on_deals, effort
        self._origins = faults.origins
        fault = Folder().fold(faults.expression)
        self._fault_finder = None if is_always(fault, False) else Machine([fault])
        self._in_pieces = on_deals is not None or statistics.deal_ns > _SLOW_DEAL_NS

    @property
    def generated(self) -> int:
        return self.source.generated(self.tries, exhausted=self.ending is Ending.EXHAUSTED)

    @property
    def progress(self) -> float:
        """From 0 to 1, by whichever limit is nearer."""
        limit = self.source.try_limit
        return max(
            self.produced / self.produce if self.produce else 0, self.tries / limit if limit else 0
        )

    def stop(self, ending: Ending) -> None:
        """Safe from a signal handler. What has been produced stays whole."""
        self.ending = self.ending or ending

    def steps(self, threads: int) -> Iterator[None]:
        """Does the run, yielding every few milliseconds."""
        with closing(ordered_map(self._work, self.source.jobs(), threads)) as results:
            for found in results:
                yield from self._take(found)
                if self.ending:
                    return
                if found.fault:
                    raise found.fault
                self.tries = found.end
                if self.source.try_limit is None and self.tries >= self._effort * (
                    self.produced + 1
                ):
                    self.stop(Ending.GAVE_UP)
                    return
                yield
        self.stop(Ending.EXHAUSTED)

    def _work(self, job: Job) -> _Found:
        batch, fault = job.find(), None
        if self._fault_finder:
            numbers = self._fault_finder.values(batch)[0]
            if len(faulty := np.flatnonzero(numbers)):
                first = int(faulty[0])
                origin = self._origins[numbers[first] - 1]
                batch, fault = (
                    batch[:first],
                    DivisionByZeroError(origin, batch.hands[first].tolist()),
                )
        # Large tables would pile up in the queue of results.
        measure_here = not self._in_pieces and self.statistics.tally_size <= _LARGE_TALLY
        return _Found(
            batch, job.end, self.statistics.measure(batch) if measure_here else None, fault
        )

    def _take(self, found: _Found) -> Iterator[None]:
        batch = found.batch
        if self.produce is not None:
            batch = batch[: min(self.produce - self.produced, len(batch))]
        size = _PIECE_SIZE if self._in_pieces else max(len(batch), 1)
        for start in range(0, len(batch), size):
            if self.ending:
                return
            piece = batch[start : start + size]
            tally = found.tally if len(piece) == len(found.batch) else None
            self.statistics.add(self.statistics.measure(piece) if tally is None else tally)
            if self._on_deals:
                self._on_deals(piece)
            self.produced += len(piece)
            self.tries = int(piece.serials[-1]) + 1
            if self.produced == self.produce:
                self.ending = Ending.PRODUCED
            yield

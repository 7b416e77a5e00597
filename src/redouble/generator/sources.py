"""Where a run's deals come from: the shuffler, or a given list.

A source hands out jobs that any worker can do, and `find_matches` has an executor do them.
"""

import hashlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import tee
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import Seat
from redouble.bridge.deals import PartialDeal
from redouble.bridge.errors import IllegalError, RedoubleError
from redouble.conditions.expressions import Expression, reseated, walk
from redouble.conditions.folding import Folder
from redouble.conditions.logic import all_of, any_of, conjuncts
from redouble.conditions.predeal import Predeal
from redouble.generator.compile import CompiledExpressions
from redouble.generator.deal_arrays import DealArray
from redouble.generator.plan.planner import make_plan
from redouble.generator.plan.plans import TryBlock, random_key
from redouble.generator.shuffles import Shuffles
from redouble.parallel.executor import Executor

if TYPE_CHECKING:
    from redouble.parallel.checkpoint import Checkpoint, Log

_Result = TypeVar("_Result")

# For each deal made from one shuffle, which of the shuffle's hands each seat gets.
Swaps = tuple[tuple[int, ...], ...]
NO_SWAPS: Swaps = ((0, 1, 2, 3),)

# Deals that are commoner than this are drawn again about as fast as a checkpoint could be read.
_TRIES_A_LOGGED_DEAL = 10_000
_DEALS_ALWAYS_LOGGED = 16
_EMPTY_BLOCKS_AN_ENTRY = 256
_LAYOUTS_A_BATCH = 2**15


class DealJob(NamedTuple):
    """A share of a source's tries. `find` gives the matches among them, and they end before the
    serial `end`. Random ones are a `block`, which a copy of the source can find too."""

    find: Callable[[], DealArray]
    end: int
    block: TryBlock | None = None


class DealSource(Protocol):
    """Anything that a run can take deals from."""

    # The tries that the source will make, if it ever ends.
    try_limit: int | None

    def jobs(self) -> Iterator[DealJob]: ...

    def generated(self, tries: int, *, exhausted: bool) -> int:
        """The deals that a plain dealer would have looked at."""


class PlannedSource:
    """Random deals that match, for a run that ends at `deals` or after `generate` shuffles."""

    def __init__(
        self,
        condition: Expression,
        predeal: Predeal,
        seed: int,
        deals: int | None,
        generate: int | None = None,
        swaps: Swaps = NO_SWAPS,
    ) -> None:
        self._seed, self._generate, self._swaps = seed, generate, swaps
        self._arguments = condition, predeal, seed, deals, generate, swaps
        self.key = random_key(seed)
        self._screen = None
        if swaps != NO_SWAPS:
            # Plan for the shuffles of which any swap may match, then test each swap.
            self._screen = _Screen(condition)
            certain = all_of(part for part in conjuncts(condition) if not part.is_random)
            condition = any_of(reseated(certain, swap) for swap in swaps)
        self.plan = make_plan(condition, predeal, deals, generate)
        self._shuffles = Shuffles(self.plan.size, self.plan.space, seed, generate, len(swaps))
        self.try_limit = self._shuffles.try_limit

    def __reduce__(self) -> tuple[object, ...]:
        condition, predeal, *_ = self._arguments
        return _replanned, (walk([condition, *predeal.givens]), self._arguments, self.fingerprint())

    def fingerprint(self) -> str:
        first = self.plan.draw(self._seed, next(self.plan.blocks()))
        facts = self.plan.size, self.plan.try_ns, self.try_limit, first.hands.tolist()
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def jobs(self) -> Iterator[DealJob]:
        for block in self.plan.blocks():
            end = (block.first_serial + block.tries) * len(self._swaps)
            if self.try_limit is not None and end >= self.try_limit:
                yield DealJob(partial(self.find, block), self.try_limit, block)
                return
            yield DealJob(partial(self.find, block), end, block)

    def generated(self, tries: int, *, exhausted: bool) -> int:
        return self._generate if exhausted and self._generate else self._shuffles.up_to(tries)

    def find(self, block: TryBlock) -> DealArray:
        batch = self._find(block)
        end = (block.first_serial + block.tries) * len(self._swaps)
        if self.try_limit is not None and end > self.try_limit:
            return batch[batch.serials < self.try_limit]
        return batch

    def _find(self, block: TryBlock) -> DealArray:
        batch = self.plan.draw(self._seed, block)
        if self._screen is None:
            return batch
        group = len(self._swaps)
        hands = np.ascontiguousarray(batch.hands[:, self._swaps]).reshape(-1, 4)
        serials = np.add.outer(batch.serials * group, np.arange(group, dtype=np.uint64))
        return self._screen.matches(DealArray(hands, serials.ravel(), batch.random_key))


def _replanned(_nodes: object, arguments: tuple[Any, ...], fingerprint: str) -> PlannedSource:
    """A plan is the same on every machine. If it ever were not, the deals must not be used."""
    source = PlannedSource(*arguments)
    if source.fingerprint() != fingerprint:
        raise RedoubleError("a worker would deal differently: install the same Redouble on all")
    return source


class Listed(NamedTuple):
    """Given deals, with what a file stores of them. See `DealArray`."""

    hands: NDArray[np.uint64]
    stored: NDArray[np.int8] | None = None
    boards: NDArray[np.int64] | None = None
    records: NDArray[np.object_] | None = None


class ListedSource:
    """The matches among given deals, of which there are `size` if that is known."""

    def __init__(
        self,
        condition: Expression,
        deals: Iterable[Listed],
        size: int | None,
        seed: int,
        generate: int | None = None,
    ) -> None:
        self._screen = _Screen(condition)
        self._deals, self._key = deals, random_key(seed)
        self.try_limit = min((each for each in (size, generate) if each is not None), default=None)

    def jobs(self) -> Iterator[DealJob]:
        start = 0
        for hands, stored, boards, records in self._deals:
            end = start + len(hands)
            serials = np.arange(start, end, dtype=np.uint64)
            batch = DealArray(hands, serials, self._key, stored, boards, records=records)
            if self.try_limit is not None and end >= self.try_limit:
                last = batch[: self.try_limit - start]
                yield DealJob(partial(self._screen.matches, last), self.try_limit)
                return
            yield DealJob(partial(self._screen.matches, batch), end)
            start = end

    def generated(self, tries: int, *, exhausted: bool) -> int:
        return tries


class _Screen:
    def __init__(self, condition: Expression) -> None:
        self._test = CompiledExpressions([Folder().fold(condition)])

    def matches(self, batch: DealArray) -> DealArray:
        return batch[self._test.values(batch)[0] != 0]


def find_matches(
    source: DealSource,
    finish: Callable[[DealArray], _Result],
    executor: Executor,
    checkpoint: "Checkpoint | None",
    while_waiting: Callable[[], None],
) -> Generator[tuple[DealJob, _Result], None, None]:
    """Each of the source's jobs in order, with `finish` of its matches."""
    jobs = source.jobs()
    if not (checkpoint and isinstance(source, PlannedSource)):
        yield from _found(source, jobs, finish, executor, while_waiting)
        return
    with closing(_found(source, jobs, unchanged, executor, while_waiting)) as fresh:
        for job, batch in _logged(checkpoint.log("drawn"), source, jobs, fresh):
            yield job, finish(batch)


def unchanged(batch: DealArray) -> DealArray:
    return batch


def _found(
    source: DealSource,
    jobs: Iterator[DealJob],
    finish: Callable[[DealArray], _Result],
    executor: Executor,
    while_waiting: Callable[[], None],
) -> Generator[tuple[DealJob, _Result], None, None]:
    if not (executor.is_cluster and isinstance(source, PlannedSource)):
        # Given deals are read on this machine, so they are screened here too.
        yield from executor.local.map(
            lambda job: (job, finish(job.find())), jobs, quick=True, while_waiting=while_waiting
        )
        return
    ours, theirs = tee(jobs)
    blocks = (job.block for job in theirs if job.block)
    work = partial(_draw, source, finish)
    with closing(executor.map(work, blocks, while_waiting=while_waiting)) as results:
        for result in results:
            yield next(ours), result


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
    """Replays the matches in the log, and then logs those of `fresh`, which does what is left of
    `jobs`. An entry also says that the blocks before it, back to the last entry, were empty."""
    from redouble.parallel.checkpoint import CheckpointMismatchError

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
        is_common = found > _DEALS_ALWAYS_LOGGED + job.end // _TRIES_A_LOGGED_DEAL
        if not is_common and (len(batch) or place % _EMPTY_BLOCKS_AN_ENTRY == 0):
            log.add([job.end, batch.hands.tolist(), batch.serials.tolist()])
        yield job, batch
        if is_common:
            break
    yield from fresh


def all_layouts(cards: PartialDeal) -> Iterator[NDArray[np.uint64]]:
    """Every way to complete a deal in which only two hands are unknown, by deal and seat. The
    cards are checked at once, and the rest is lazy."""
    unknown = [seat for seat in Seat if cards.vacancies(seat)]
    if len(unknown) > 2:
        names = ", ".join(seat.label for seat in unknown)
        raise IllegalError(f"to list every layout, predeal two whole hands; {names} are not whole")
    return _layouts(
        cards, unknown[0] if unknown else Seat.NORTH, unknown[-1] if unknown else Seat.NORTH
    )


def _layouts(cards: PartialDeal, first: Seat, second: Seat) -> Iterator[NDArray[np.uint64]]:
    free = [1 << bit for bit in range(64) if cards.undealt >> bit & 1]
    low, high = _subsets(free[:13]), _subsets(free[13:])
    for from_low in range(cards.vacancies(first) + 1):
        lows = low[np.bitwise_count(low) == from_low]
        highs = high[np.bitwise_count(high) == cards.vacancies(first) - from_low]
        step = _LAYOUTS_A_BATCH // max(len(lows), 1)
        for start in range(0, len(highs) if len(lows) else 0, step):
            taken = (highs[start : start + step, None] | lows).ravel()
            hands = np.tile(np.array(cards.hands, dtype=np.uint64), (len(taken), 1))
            hands[:, first] |= taken
            hands[:, second] |= np.uint64(cards.undealt) ^ taken
            yield hands


def _subsets(cards: list[int]) -> NDArray[np.uint64]:
    subsets = np.zeros(1, dtype=np.uint64)
    for card in cards:
        subsets = np.concatenate([subsets, subsets | np.uint64(card)])
    return subsets

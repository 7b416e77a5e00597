"""The deals on which a question is tried, and what their hands hold.

They come in blocks of a fixed size, each from a seed of its own. So a run's first deals do not
depend on how many follow them, or on the workers.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import count
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import HAND_SIZE, Seat, Suit
from redouble.conditions.evaluators import HIGH_CARD_POINTS, card_points, length, total
from redouble.conditions.expressions import Expression
from redouble.conditions.faults import Faults
from redouble.conditions.folding import Folder
from redouble.conditions.logic import TRUE, all_of, conjuncts
from redouble.generator.compile import CompiledExpressions
from redouble.generator.deal_arrays import DealArray
from redouble.generator.evaluation import evaluate
from redouble.generator.run import DEFAULT_EFFORT, GaveUpError, StopReason
from redouble.generator.seeds import derived_seed
from redouble.generator.sources import Listed, ListedSource
from redouble.generator.statistics import Statistics
from redouble.generator.stream import (
    Batches,
    DealSpec,
    filtered,
    make_run,
    matching_batches,
    worth_solving,
)
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress

if TYPE_CHECKING:
    from redouble.robot.reading.auction_reading import AuctionReading

Deals: TypeAlias = NDArray[np.uint64]
# By "hcp" or a suit's name, the share of the hands with each value from 0.
Shares: TypeAlias = dict[str, list[float]]

# The size of a block. The first block is what the hands are described by.
LAYOUTS = 1000
_MOST_POINTS = 37
# In tries for each deal found. A deal that is read costs as much as a thousand that are shuffled.
_READ_EFFORT = DEFAULT_EFFORT // 1000
_TYPICAL_SHARE = 0.9


def fair_deals(
    spec: DealSpec, seed: int, threads: int, progress: OnProgress, effort: int = DEFAULT_EFFORT
) -> Batches:
    """Without end, and every deal that fits as often as any other."""
    for block in count():
        own = derived_seed(seed, f"block/{block}")
        yield from matching_batches(
            spec, seed=own, threads=threads, count=LAYOUTS, effort=effort, progress=progress
        )


def read_deals(
    reading: "AuctionReading", spec: DealSpec, seed: int, threads: int, progress: OnProgress
) -> Batches:
    """Without end, and each deal that fits as often as the reading finds it likely.

    The reading keeps to the part of the condition that is cheap to test. The solver, `rnd` and the
    predicates then sift its deals.
    """
    faults = Faults([spec.condition])
    plain = worth_solving(spec.condition, faults.holds_or_faults(spec.condition))
    cheap = all_of(part for part in conjuncts(plain) if not part.is_random)
    blocks = _read_blocks(reading, cheap, spec, seed, threads, progress)
    source = ListedSource(plain, map(Listed, blocks), None, seed)
    effort = DEFAULT_EFFORT if spec.condition.needs_solver else _READ_EFFORT
    run = make_run(source, spec, faults, (), Statistics([]), None, keeps_deals=True, effort=effort)

    def matches(report: OnProgress) -> Batches:
        # Other threads would only ask for blocks ahead of need, unless they have deals to solve.
        yield from run.deals(Executor(threads if spec.condition.needs_solver else 1), report)
        if run.stop_reason is StopReason.GAVE_UP:
            raise GaveUpError(run.produced)

    if spec.predicates:
        return filtered(matches, spec.predicates, None, 10 * _READ_EFFORT, progress)
    return matches(progress)


def _read_blocks(
    reading: "AuctionReading",
    cheap: Expression,
    spec: DealSpec,
    seed: int,
    threads: int,
    progress: OnProgress,
) -> Iterator[Deals]:
    known, seeds = spec.predeal.cards.hands, (derived_seed(seed, f"read/{n}") for n in count())
    if cheap is TRUE and not spec.predeal.givens:
        yield from (reading.layouts(known, LAYOUTS, own) for own in seeds)
    test = CompiledExpressions([Folder().fold(all_of([*spec.predeal.givens, cheap]))])
    serials = np.arange(LAYOUTS, dtype=np.uint64)

    def allows(deals: Deals) -> NDArray[np.bool_]:
        batch = DealArray(np.ascontiguousarray(deals), serials[: len(deals)])
        return np.asarray(test.values(batch)[0], dtype=np.bool_)

    for own in seeds:
        with closing(fair_deals(DealSpec(cheap, spec.predeal), own, threads, progress)) as fair:
            start = DealBuffer(fair, LAYOUTS)[:LAYOUTS]
        yield reading.walked(start, known, allows, own)


class DealBuffer:
    """A run's first `most` deals, by deal and seat. They are dealt only when they are asked for."""

    def __init__(self, batches: Batches, most: int) -> None:
        self._batches, self._count = batches, 0
        self._hands = np.zeros((most, 4), dtype=np.uint64)

    def __getitem__(self, deals: slice) -> Deals:
        while self._count < deals.stop:
            hands = next(self._batches).hands[: len(self._hands) - self._count]
            self._hands[self._count : self._count + len(hands)] = hands
            self._count += len(hands)
        return self._hands[deals]


def shares_of(deals: Deals, seats: Iterable[Seat]) -> dict[str, Shares]:
    """By each seat's letter."""

    def shares(value: Expression, most: int) -> list[float]:
        times = np.bincount(evaluate([value], deals)[0], minlength=most + 1)
        return [each / len(deals) for each in times.tolist()]

    return {
        seat.letter: {
            "hcp": shares(total(card_points(HIGH_CARD_POINTS), seat), _MOST_POINTS),
            **{suit.label: shares(length(seat, suit), HAND_SIZE) for suit in Suit},
        }
        for seat in seats
    }


def typical_range(shares: list[float]) -> tuple[int, int]:
    """At most 5 % of the hands lie below it, and at most 5 % above."""
    tail = (1 - _TYPICAL_SHARE) / 2 + 1e-9
    below, above = (int((np.cumsum(each) <= tail).sum()) for each in (shares, shares[::-1]))
    return below, len(shares) - 1 - above


def range_text(shares: list[float]) -> str:
    low, high = typical_range(shares)
    return f"{low}-{high}" if low < high else str(low)


def mean_of(shares: list[float]) -> float:
    return sum(value * share for value, share in enumerate(shares))

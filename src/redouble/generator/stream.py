"""The deals that match a condition, in order, for whoever wants the deals themselves."""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import RedoubleError
from redouble.conditions.expressions import Expression
from redouble.conditions.faults import Faults
from redouble.conditions.logic import TRUE, all_of, any_of, conjuncts
from redouble.conditions.predeal import Predeal
from redouble.generator.deal_arrays import DealArray
from redouble.generator.run import DEFAULT_EFFORT, Run, StopReason
from redouble.generator.sources import DealSource, Listed, ListedSource, PlannedSource
from redouble.generator.statistics import Statistics

Predicate = Callable[[Deal], object]
Batches = Generator[DealArray, None, None]

# What a deal that a predicate refuses adds to the effort.
_TRIES_A_REFUSAL = 20
_PROMPT_SECONDS = 0.02
# Few enough to be freed before the garbage collector looks at them.
_DEALS_AT_ONCE = 256


@dataclass(frozen=True)
class DealSpec:
    """The predicates are asked last. `dealer` and `vulnerability` are for par."""

    condition: Expression
    predeal: Predeal = field(default_factory=Predeal)
    predicates: tuple[Predicate, ...] = ()
    dealer: Seat = Seat.NORTH
    vulnerability: Vulnerability = Vulnerability.NONE


class GaveUpError(RedoubleError):
    def __init__(self, produced: int) -> None:
        super().__init__(produced)
        self.produced = produced

    def __str__(self) -> str:
        return (
            f"gave up after finding {self.produced:,} deal{'s' * (self.produced != 1)}: the "
            "condition is impossible or very rare. A larger effort searches for longer"
        )


def matching_batches(
    search: DealSpec,
    *,
    seed: int,
    threads: int,
    count: int | None = None,
    values: Sequence[Expression] = (),
    effort: int = DEFAULT_EFFORT,
    tries_a_deal: int | None = None,
) -> Batches:
    """No batch is empty, and `DealArray.solved` settles the `values`. Close it to stop the threads.

    Raises ImpossibleError at once; DivisionByZeroError and GaveUpError in their turn. With
    `tries_a_deal`, which is what a deal that passes the plain tests adds to the effort, the effort
    is for the whole run, and the run simply ends there.
    """
    # How many deals the predicates will need is not known.
    produce = None if search.predicates else count
    faults = Faults([search.condition, *values])
    stops = faults.holds_or_faults(search.condition)
    source = PlannedSource(worth_solving(search.condition, stops), search.predeal, seed, produce)
    if tries_a_deal is not None:
        source.try_limit = math.ceil(effort / (1 + source.plan.match_rate * tries_a_deal))
    if count == 0:
        return (batch for batch in list[DealArray]())
    matches = _taken(source, search, faults, values, produce, threads, effort)
    return filtered(matches, search.predicates, count, effort) if search.predicates else matches


def solved_batch(batch: DealArray, values: Sequence[Expression], threads: int) -> DealArray:
    """The same full deals, of which there are some, with `solved` settling the values."""
    source = ListedSource(TRUE, [Listed(batch.hands)], len(batch), 0)
    pieces = _taken(source, DealSpec(TRUE), Faults([TRUE, *values]), values, None, threads, None)
    solved = [piece.solved for piece in pieces if piece.solved is not None]
    return DealArray(batch.hands, batch.serials, batch.random_key, solved=np.concatenate(solved))


def worth_solving(condition: Expression, holds_or_faults: Expression) -> Expression:
    """A test that needs no solver. A deal that fails a plain test is not solved to see if an
    earlier test would have divided by zero."""
    if not holds_or_faults.needs_solver:
        return holds_or_faults

    from redouble.conditions.relaxation import may_hold, surely_holds

    if holds_or_faults is condition:
        return may_hold(holds_or_faults)
    faults = Faults([condition])
    safe = all_of(filter(faults.cannot_fault, conjuncts(condition)))
    promising = any_of([may_hold(safe), surely_holds(faults.expression)])
    return all_of([may_hold(holds_or_faults), promising])


def run_of(
    source: DealSource,
    search: DealSpec,
    faults: Faults,
    values: Sequence[Expression],
    statistics: Statistics,
    produce: int | None,
    *,
    on_deals: Callable[[DealArray], None] | None,
    effort: int | None,
) -> Run:
    """One that solves, if the condition or the values need it. `faults` covers them both."""
    common = source, statistics, faults, produce
    if not any(each.needs_solver for each in (search.condition, *values)):
        return Run(*common, on_deals=on_deals, effort=effort)

    from redouble.generator.double_dummy.pending import SolverTerms
    from redouble.generator.double_dummy.run import SolvedRun

    stops = faults.holds_or_faults(search.condition)
    needs = SolverTerms(stops, [faults.expression, *values], search.dealer, search.vulnerability)
    return SolvedRun(*common, needs, on_deals=on_deals, effort=effort)


def _taken(
    source: DealSource,
    search: DealSpec,
    faults: Faults,
    values: Sequence[Expression],
    produce: int | None,
    threads: int,
    effort: int | None,
) -> Batches:
    found: deque[DealArray] = deque()
    nothing = Statistics([])
    run = run_of(
        source, search, faults, values, nothing, produce, on_deals=found.append, effort=effort
    )
    run.in_pieces = False
    with closing(run.steps(threads)) as steps:
        for _ in steps:
            # The last deals wait until the threads have ended.
            while found and not run.ending:
                yield found.popleft()
    yield from found
    if run.ending is StopReason.GAVE_UP:
        raise GaveUpError(run.produced)


def filtered(
    batches: Batches, predicates: Sequence[Predicate], count: int | None, effort: int
) -> Batches:
    """The deals that pass, soon after they do. No predicate is asked beyond the last one wanted."""
    produced = refused = 0
    with closing(batches):
        for batch in batches:
            kept: list[int] = []
            due = time.monotonic() + _PROMPT_SECONDS
            try:
                for place, deal in enumerate(deals_in(batch.hands)):
                    if passes(deal, predicates):
                        kept.append(place)
                        if (produced := produced + 1) == count:
                            break
                    elif (refused := refused + 1) * _TRIES_A_REFUSAL >= effort * (produced + 1):
                        raise GaveUpError(produced)
                    if kept and time.monotonic() > due:
                        yield batch[np.array(kept)]
                        kept, due = [], time.monotonic() + _PROMPT_SECONDS
            except Exception:
                # An error takes its turn, after the deals before it.
                yield from [batch[np.array(kept)]] if kept else []
                raise
            if kept:
                yield batch[np.array(kept)]
            if produced == count:
                return


def passes(deal: Deal, predicates: Sequence[Predicate]) -> bool:
    return all(predicate(deal) for predicate in predicates)


def deals_in(hands: NDArray[np.uint64]) -> Iterator[Deal]:
    """`hands` is by deal and seat, and is not checked."""
    starts = range(0, len(hands), _DEALS_AT_ONCE)
    return chain.from_iterable(_deals(hands[start : start + _DEALS_AT_ONCE]) for start in starts)


def _deals(hands: NDArray[np.uint64]) -> list[Deal]:
    # No Python code runs for each deal, which makes this several times as fast as a loop.
    deals: list[Deal] = list(map(object.__new__, repeat(Deal, len(hands))))
    deque(map(vars(Deal)["hands"].__set__, deals, zip(*hands.T.tolist(), strict=True)), maxlen=0)
    return deals

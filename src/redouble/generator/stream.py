"""Sets up runs: `matching_batches` streams the deals that meet a condition, and `make_run` takes
a source and statistics of the caller's own."""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.deals import Deal
from redouble.conditions.expressions import Expression
from redouble.conditions.faults import Faults
from redouble.conditions.logic import all_of, any_of, conjuncts
from redouble.conditions.predeal import Predeal
from redouble.generator.deal_arrays import DealArray
from redouble.generator.run import DEFAULT_EFFORT, GaveUpError, Run, StopReason
from redouble.generator.sources import DealSource, PlannedSource
from redouble.generator.statistics import Statistics
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, Progress, no_progress

Predicate = Callable[[Deal], object]
# Deals in order, some at a time. Close it to stop the threads.
Batches = Generator[DealArray, None, None]

# What a deal that a predicate refuses adds to the effort.
_TRIES_A_REFUSAL = 20
_PROMPT_SECONDS = 0.02
# Few enough to be freed before the garbage collector looks at them.
_DEALS_AT_ONCE = 256


@dataclass(frozen=True)
class DealSpec:
    """Which deals are wanted. The predicates are asked last. `dealer` and `vulnerability` are
    for par."""

    condition: Expression
    predeal: Predeal = field(default_factory=Predeal)
    predicates: tuple[Predicate, ...] = ()
    dealer: Seat = Seat.NORTH
    vulnerability: Vulnerability = Vulnerability.NONE


def matching_batches(
    spec: DealSpec,
    *,
    seed: int,
    threads: int,
    count: int | None = None,
    values: Sequence[Expression] = (),
    effort: int = DEFAULT_EFFORT,
    tries_a_deal: int | None = None,
    progress: OnProgress = no_progress,
) -> Batches:
    """Random deals that match. No batch is empty, and `DealArray.solved` settles the `values`.

    Raises ImpossibleError at once; DivisionByZeroError and GaveUpError in their turn. With
    `tries_a_deal`, which is what a deal that passes the plain tests adds to the effort, the effort
    is for the whole run, and the run simply ends there.
    """
    # How many deals the predicates will need is not known.
    produce = None if spec.predicates else count
    faults = Faults([spec.condition, *values])
    stops = faults.holds_or_faults(spec.condition)
    source = PlannedSource(worth_solving(spec.condition, stops), spec.predeal, seed, produce)
    if tries_a_deal is not None:
        source.try_limit = math.ceil(effort / (1 + source.plan.match_rate * tries_a_deal))
    if count == 0:
        return (batch for batch in list[DealArray]())
    run = make_run(
        source, spec, faults, values, Statistics([]), produce, keeps_deals=True, effort=effort
    )
    if spec.predicates:
        return filtered(partial(_deals_of, run, threads), spec.predicates, count, effort, progress)
    return _deals_of(run, threads, progress)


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


def make_run(
    source: DealSource,
    spec: DealSpec,
    faults: Faults,
    values: Sequence[Expression],
    statistics: Statistics,
    produce: int | None,
    *,
    keeps_deals: bool,
    effort: int | None,
) -> Run:
    """One that solves, if the condition or the values need it. `faults` covers them both."""
    common = source, statistics, faults, produce
    if not any(each.needs_solver for each in (spec.condition, *values)):
        return Run(*common, keeps_deals=keeps_deals, effort=effort)

    from redouble.generator.double_dummy.pending import SolverTerms
    from redouble.generator.double_dummy.run import SolvedRun

    stops = faults.holds_or_faults(spec.condition)
    terms = SolverTerms(stops, [faults.expression, *values], spec.dealer, spec.vulnerability)
    return SolvedRun(*common, terms, keeps_deals=keeps_deals, effort=effort)


def _deals_of(run: Run, threads: int, progress: OnProgress) -> Batches:
    run.in_pieces = False
    yield from run.deals(Executor(threads), progress)
    if run.stop_reason is StopReason.GAVE_UP:
        raise GaveUpError(run.produced)


def filtered(
    candidates: Callable[[OnProgress], Batches],
    predicates: Sequence[Predicate],
    count: int | None,
    effort: int,
    progress: OnProgress,
) -> Batches:
    """The candidates that pass, soon after they do. No predicate is asked beyond the last one
    wanted, and `progress` counts only those that pass."""
    produced = refused = tries = 0

    def report(search: Progress | None = None) -> None:
        nonlocal tries
        tries = search.tries if search else tries
        progress(Progress(produced, produced / count if count else None, tries))

    with closing(candidates(report)) as batches:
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
                        ready, kept = kept, []
                        yield batch[np.array(ready)]
                        report()
                        due = time.monotonic() + _PROMPT_SECONDS
            except Exception:
                # An error takes its turn, after the deals before it.
                if kept:
                    yield batch[np.array(kept)]
                raise
            if kept:
                yield batch[np.array(kept)]
            if produced == count:
                break
    report()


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

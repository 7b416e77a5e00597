"""Estimates for odds that cannot be counted.

Each stops at a point that depends on the deals alone, so a seed gives the same figures on any
number of threads.
"""

import math
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from redouble.bridge.cards import Seat
from redouble.bridge.errors import RedoubleError
from redouble.conditions.expressions import Expression
from redouble.conditions.folding import Folder
from redouble.conditions.logic import negation
from redouble.generator.deal_arrays import DealArray
from redouble.generator.double_dummy.evaluation import compiled
from redouble.generator.plan.planner import make_plan
from redouble.generator.plan.plans import TryBlock
from redouble.generator.seeds import derived_seed
from redouble.generator.stream import DealSpec, deals_in, matching_batches, passes
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, Progress
from redouble.probability.chances import Odds, Spread, exactly, product, relative_margin, sampled
from redouble.probability.counting.classes import classes_of
from redouble.stats.intervals import sample_size

# Below these, an interval near 100 % would be of little use.
_FEWEST_TRIES, _FEWEST_DEALS = 100_000, 200
_SHORTEST_ROUND = 20
# What a deal counts for in the effort.
_TRIES_A_PREDICATE, _TRIES_A_SOLVED_DEAL = 200, 10_000


class NothingFoundError(RedoubleError):
    """A sample has used up its effort without one deal that fits what is given."""

    def __init__(self) -> None:
        super().__init__(
            "the sample found no deal to go by: what is given is impossible or very rare. "
            "A larger effort samples for longer"
        )


@dataclass(frozen=True)
class Sampler:
    """Estimates a chance or a distribution from random deals.

    `precision` is the 95 % margin wanted, as a part of the estimate. Samples for different purposes
    are independent, as they must be to be multiplied or divided.
    """

    seed: int
    precision: float
    effort: int
    executor: Executor
    progress: OnProgress

    def of_shuffles(self, spec: DealSpec, purpose: str) -> Odds:
        """The share of all deals with the predealt cards, if no solver or predicate is needed.

        The superset's size is exact, so a rare event costs no more than a common one.
        """
        cards, seed = spec.predeal.cards, derived_seed(self.seed, purpose)
        plan = make_plan(spec.condition, spec.predeal, sample_size(self.precision))

        def hits_in(block: TryBlock) -> tuple[int, int]:
            return len(plan.draw(seed, block)), block.first_serial + block.tries

        hits = tries = 0
        with closing(self.executor.local.map(hits_in, plan.blocks(), quick=True)) as results:
            for found, tries in results:
                hits += found
                if self._report(hits, tries, _FEWEST_TRIES, self.effort).share == 1:
                    break
        return product([exactly(plan.size, cards.ways_to_fill(list(Seat))), sampled(hits, tries)])

    def among(self, event: DealSpec, given: DealSpec, purpose: str) -> Odds:
        """The share of the given's deals that pass the event's condition and predicates."""
        fails = negation(event.condition)
        evaluator = compiled([Folder().fold(fails)])
        cost = _tries_a_deal([fails, given.condition], event.predicates + given.predicates)
        fewest = _FEWEST_DEALS if cost else _FEWEST_TRIES
        most = math.ceil(self.effort / (1 + cost))
        hits, deals, latest = 0, 0, Progress(0, 0)
        # It will stop long before the dealing's own count, so that share would mislead.
        waiting = replace(self, progress=lambda _: self.progress(latest))
        with closing(waiting._matches(given, [fails], most, cost, purpose)) as batches:
            for batch, ends_round in _in_rounds(batches):
                passing = batch.hands[evaluator.values(batch)[0] == 0]
                if event.predicates:
                    hits += sum(passes(deal, event.predicates) for deal in deals_in(passing))
                else:
                    hits += len(passing)
                deals += len(batch)
                if ends_round and (latest := self._report(hits, deals, fewest, most)).share == 1:
                    break
        return sampled(hits, deals)

    def spread(self, values: Sequence[Expression], given: DealSpec) -> Spread:
        """From so many deals that no share's margin is more than half the precision."""
        cost = _tries_a_deal([given.condition, *values], given.predicates)
        size = sample_size(self.precision)
        evaluator = compiled(list(map(Folder().fold, values)))
        counts: Counter[tuple[int, ...]] = Counter()
        with closing(self._matches(given, values, size, cost, "spread")) as batches:
            for batch in batches:
                columns = evaluator.values(batch)
                classes = classes_of(columns, len(batch))
                found = map(tuple, columns[:, classes.examples].T.tolist())
                counts.update(dict(zip(found, np.bincount(classes.of).tolist(), strict=True)))
        return Spread(counts, exact=False)

    def _matches(
        self, spec: DealSpec, values: Sequence[Expression], count: int, cost: int, purpose: str
    ) -> Generator[DealArray, None, None]:
        """At least one."""
        batches = matching_batches(
            spec,
            seed=derived_seed(self.seed, purpose),
            threads=self.executor.threads,
            count=count,
            values=values,
            effort=self.effort,
            tries_a_deal=cost,
            progress=self.progress,
        )
        with closing(batches):
            if (first := next(batches, None)) is None:
                raise NothingFoundError
            yield first
            yield from batches

    def _report(self, hits: int, samples: int, fewest: int, most: int) -> Progress:
        """Says how far the sample has got. Its share is 1 once it is large enough."""
        margin = relative_margin(sampled(hits, samples))
        share = max(min((self.precision / margin) ** 2, samples / fewest), samples / most)
        self.progress(latest := Progress(samples, min(share, 1)))
        return latest


def _tries_a_deal(expressions: Sequence[Expression], predicates: Sequence[object]) -> int:
    if any(each.needs_solver for each in expressions):
        return _TRIES_A_SOLVED_DEAL
    return _TRIES_A_PREDICATE if predicates else 0


def _in_rounds(batches: Iterable[DealArray]) -> Iterator[tuple[DealArray, bool]]:
    """The deals, cut where a round ends. How they come in batches depends on the threads."""
    deals, round_end = 0, _SHORTEST_ROUND
    for batch in batches:
        rest = batch
        while len(rest):
            piece, rest = rest[: round_end - deals], rest[round_end - deals :]
            deals += len(piece)
            yield piece, deals == round_end
            if deals == round_end:
                round_end = deals + _SHORTEST_ROUND + deals // 50

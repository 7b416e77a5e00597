"""The sampler's deals for a condition, for as long as a script wants them."""

import math
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from itertools import count

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.deals import PartialDeal
from redouble.conditions.expressions import Expression
from redouble.conditions.predeal import Predeal
from redouble.generator.plan.planner import make_plan
from redouble.generator.plan.plans import DealPlan
from redouble.generator.seeds import derived_seed
from redouble.parallel.executor import Executor

Hands = NDArray[np.uint64]
_Found = tuple[bytes, Sequence[float]]

# How many deals a script will need is not known, so a better plan is sought as the run grows.
# That does not depend on the count, and asking for more deals with a seed keeps the first ones.
_FIRST_STAGE, _GROWTH = 200, 30
_GOOD_MATCH_RATE = 0.5
_LARGEST_POISSON = 1e15


class Sampled:
    """An endless stream of the deals that meet a condition.

    Raises ImpossibleError at once if it finds a proof.

    `passes` is a last test, for what the condition cannot say exactly. `on_dry_spell` hears how
    many tries have gone by since the last deal.
    """

    def __init__(
        self,
        condition: Expression,
        stacked: list[int],
        seed: int,
        threads: int,
        on_dry_spell: Callable[[int], None],
        passes: Callable[[Hands], NDArray[np.bool_]] | None = None,
    ) -> None:
        self.stacked, self._threads = stacked, threads
        self._condition, self._predeal = condition, predeal_of(stacked)
        self._on_dry_spell, self._passes = on_dry_spell, passes
        self._plans = [make_plan(condition, self._predeal, _FIRST_STAGE)]
        # The deals that Deal would have chosen among, if its tries are to be counted.
        self.tried_among: float | None = None
        self._found = self._find(seed)

    def take(self) -> _Found:
        """Some deals, and how many of Deal's tries each stands for."""
        return next(self._found)

    def restart(self, seed: int) -> None:
        self.close()
        self._found = self._find(seed)

    def close(self) -> None:
        self._found.close()

    def _find(self, seed: int) -> Generator[_Found, None, None]:
        for stage in count():
            wanted = _FIRST_STAGE * _GROWTH**stage
            if stage == len(self._plans):
                self._plans.append(make_plan(self._condition, self._predeal, wanted))
            plan = self._plans[stage]
            limit = wanted if plan.match_rate < _GOOD_MATCH_RATE else math.inf
            yield from self._draw(plan, derived_seed(seed, f"stage {stage}"), limit)

    def _draw(self, plan: DealPlan, seed: int, wanted: float) -> Generator[_Found, None, None]:
        last_serial, found = -1, 0
        drawn = Executor(self._threads).map(
            lambda block: (block, plan.draw(seed, block)), plan.blocks(), quick=True
        )
        with closing(drawn):
            for block, batch in drawn:
                found += len(batch)
                if self._passes:
                    batch = batch[self._passes(batch.hands)]
                if not len(batch):
                    self._on_dry_spell(block.first_serial + block.tries - last_serial)
                else:
                    gaps = np.diff(batch.serials.astype(np.int64), prepend=last_serial).astype(
                        np.int64
                    )
                    last_serial = int(batch.serials[-1])
                    yield batch.hands.tobytes(), self._tries(gaps, plan, seed + block.number)
                if found >= wanted:
                    return

    def _tries(self, gaps: NDArray[np.int64], plan: DealPlan, seed: int) -> Sequence[float]:
        """Negative binomial, as in `generator.shuffles`, but quick enough for every deal."""
        if self.tried_among is None:
            return ()
        random = np.random.default_rng(seed)
        means = random.gamma(gaps, max(self.tried_among / plan.size - 1, 0))
        skipped = random.poisson(np.minimum(means, _LARGEST_POISSON))
        tries: list[float] = (gaps + np.where(means < _LARGEST_POISSON, skipped, means)).tolist()
        return tries


def predeal_of(stacked: Sequence[int]) -> Predeal:
    return Predeal(PartialDeal(tuple(stacked)))

"""Samples of the deals that fit some calls, on which the next call is tried."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.conditions.expressions import Expression
from redouble.conditions.logic import all_of
from redouble.conditions.predeal import Predeal
from redouble.generator.compile import CompiledExpressions
from redouble.generator.deal_arrays import DealArray
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.plan.planner import make_plan
from redouble.robot.bidding.inference.extremes import Hands

_ENOUGH, _FULL = 1000, 4000
# Work is reckoned from sizes, never from the clock, so that every machine reads the calls alike.
_TRIES, _DRAWING_NS, _PLANNING_NS = 2_000_000, 2e8, 1.5e8


class DealSample(NamedTuple):
    """Some deals that fit `conditions`. `hands` are by deal and seat. `size` estimates how many
    deals fit in all. `searched` is how many the last search left."""

    conditions: tuple[Expression, ...]
    predeal: Predeal
    hands: Hands
    size: float
    searched: int = 0

    def sifted(self, condition: Expression) -> "DealSample":
        """Cheap, but it keeps few deals or none if the condition is rare."""
        kept = self.hands[holds(condition, self.hands)]
        size = self.size * len(kept) / max(len(self.hands), 1)
        return DealSample((*self.conditions, condition), self.predeal, kept, size, self.searched)

    def refilled(self) -> "DealSample":
        # Searching again gains little until most of the last search's deals are gone.
        if len(self.hands) >= _ENOUGH or 2 * len(self.hands) > self.searched > 0:
            return self
        best = max(self, dealt(self.conditions, self.predeal), key=lambda sample: len(sample.hands))
        return best._replace(searched=len(best.hands))


def dealt(conditions: tuple[Expression, ...], predeal: Predeal, effort: float = 1) -> DealSample:
    """The same deals every time."""
    found, count, tries = [np.empty((0, 4), dtype=np.uint64)], 0, 0
    try:
        plan = make_plan(all_of(conditions), predeal, _ENOUGH, budget_ns=effort * _PLANNING_NS)
    except ImpossibleError:
        return DealSample(conditions, predeal, found[0], 0)
    for block in plan.blocks():
        found.append(plan.draw(0, block).hands)
        count, tries = count + len(found[-1]), tries + block.tries
        if count >= _FULL or tries >= min(_TRIES, effort * _DRAWING_NS / plan.try_ns):
            break
    return DealSample(conditions, predeal, np.concatenate(found), plan.size * count / tries, count)


def holds(condition: Expression, hands: Hands) -> NDArray[np.bool_]:
    if not len(hands):
        return np.zeros(0, dtype=np.bool_)
    batch = DealArray(hands, np.arange(len(hands), dtype=np.uint64))
    return np.asarray(CompiledExpressions([condition]).values(batch)[0], dtype=np.bool_)

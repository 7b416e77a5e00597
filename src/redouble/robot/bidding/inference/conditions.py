"""An auction as a condition on the deal, and samples of the deals that fit such conditions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import SEATS
from redouble.bridge.errors import InputError
from redouble.conditions.expressions import Expression, Op, Operation, reseated
from redouble.conditions.logic import FALSE, all_of
from redouble.conditions.predeal import Predeal
from redouble.generator.compile import CompiledExpressions
from redouble.generator.deal_arrays import DealArray
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.plan.planner import make_plan
from redouble.robot.bidding.book import AuctionState, Hands
from redouble.robot.bidding.inference.readings import Reading, readings_to_deal_by

_ENOUGH, _FULL = 1000, 4000
# Work is reckoned from sizes, never from the clock, so that every machine reads the calls alike.
_TRIES, _DRAWING_NS, _PLANNING_NS = 2_000_000, 2e8, 1.5e8

# With so many calls outside it, seldom does any deal fit, and a full search would take minutes.
_FAR_FROM_THE_BOOK, _EFFORT = 8, 5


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


class Inference(NamedTuple):
    """What one call says. `name` is such as "North's 1NT". With a `warning`, the book never makes
    the call there, and the condition is a looser reading."""

    name: str
    condition: Expression
    warning: str


def inferences(auction: AuctionState) -> list[Inference]:
    """With no warning, all hold exactly on the deals whose book auction starts with these calls.

    Raises InputError if the auction is too long, or far from the book and fitted by no deal found.
    """
    calls = [inference_of(n, each) for n, each in enumerate(readings_to_deal_by(auction), start=1)]
    outside = sum(bool(call.warning) for call in calls)
    conditions = tuple(call.condition for call in calls)
    if outside >= _FAR_FROM_THE_BOOK and not len(dealt(conditions, Predeal(), _EFFORT).hands):
        raise InputError(
            f"{outside} of the auction's calls are outside the book, and a short search found no "
            "deal that fits them all. Give only its first calls, and a condition for the rest"
        )
    return calls


def inference_of(number: int, reading: Reading) -> Inference:
    test = reseated(all_of(reading.tests), (reading.step.seat,) * len(SEATS))
    # Folding sees through this, but a message about a clash takes the call as one part.
    condition = Operation(Op.NOT_EQUAL, test, FALSE)
    never = f"call {number}: the book never makes {reading.name} there"
    return Inference(reading.name, condition, reading.caution and f"{never}; {reading.caution}")

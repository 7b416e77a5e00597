"""An auction as a condition on the deal."""

from typing import NamedTuple

from redouble.bridge.cards import SEATS
from redouble.bridge.errors import InputError
from redouble.conditions.expressions import Expression, Op, Operation, reseated
from redouble.conditions.logic import FALSE, all_of
from redouble.conditions.predeal import Predeal
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.plan.planner import make_plan
from redouble.robot.bidding.book import AuctionState
from redouble.robot.bidding.inference.readings import Reading, readings_to_deal_by

_PLANNED_DEALS = 1000
# Work is reckoned from sizes, never from the clock, so that every machine reads the calls alike.
_TRIES, _DRAWING_NS, _PLANNING_NS = 2_000_000, 1e9, 7.5e8

# With so many calls outside it, seldom does any deal fit, and a full search would take minutes.
_FAR_FROM_THE_BOOK = 8


def _some_deal_fits(condition: Expression) -> bool:
    """By a short search, which is the same every time."""
    try:
        plan = make_plan(condition, Predeal(), _PLANNED_DEALS, budget_ns=_PLANNING_NS)
    except ImpossibleError:
        return False
    tries = 0
    for block in plan.blocks():
        if len(plan.draw(0, block).hands):
            return True
        if (tries := tries + block.tries) >= min(_TRIES, _DRAWING_NS / plan.try_ns):
            break
    return False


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
    condition = all_of(call.condition for call in calls)
    if outside >= _FAR_FROM_THE_BOOK and not _some_deal_fits(condition):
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

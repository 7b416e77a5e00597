"""An auction as a condition on the deal."""

from typing import NamedTuple

from redouble.bridge.cards import SEATS
from redouble.bridge.errors import InputError
from redouble.conditions.expressions import Expression, Op, Operation, reseated
from redouble.conditions.logic import FALSE, all_of
from redouble.conditions.predeal import Predeal
from redouble.robot.bidding.book import AuctionState
from redouble.robot.bidding.inference.readings import Reading, readings_to_deal_by
from redouble.robot.bidding.inference.samples import dealt

# With so many calls outside it, seldom does any deal fit, and a full search would take minutes.
_FAR_FROM_THE_BOOK, _EFFORT = 8, 5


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
    return Inference(reading.name, _condition(reading), _warning(number, reading))


def _condition(reading: Reading) -> Expression:
    test = reseated(all_of(reading.tests), (reading.step.seat,) * len(SEATS))
    # Folding sees through this, but a message about a clash takes the call as one part.
    return Operation(Op.NOT_EQUAL, test, FALSE)


def _warning(number: int, reading: Reading) -> str:
    never = f"call {number}: the book never makes {reading.name} there"
    return reading.caution and f"{never}; {reading.caution}"

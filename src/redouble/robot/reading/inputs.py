"""What the reading's network is told of an auction: a row of small whole numbers for each seat."""

from typing import NamedTuple

from redouble.bridge.auctions import Call
from redouble.robot.bidding.book import Hands, Step

_HANDS = 64


class HeardCall(NamedTuple):
    """A call, with how the bidder's own book understands it and some hands that would make it."""

    call: Call
    is_artificial: bool
    kind: int
    hands: Hands

    @classmethod
    def of(cls, step: Step) -> "HeardCall":
        hands = step.shown.first(_HANDS)
        return cls(step.call, step.obligation.artificial, step.shown.reading, hands)

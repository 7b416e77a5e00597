"""What a match needs of a bidder, and the bidder that follows a system's rules."""

from functools import lru_cache
from typing import NamedTuple, Protocol

from redouble.bridge.auctions import Call
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.hands import Hand
from redouble.bridge.views import PlayerView
from redouble.robot.bidding.book import NO_RULE, AuctionState, Bidders, SystemPair
from redouble.robot.bidding.decisions import decide
from redouble.robot.bidding.simulation.borel import Judge
from redouble.robot.bidding.system import System


class Reason(NamedTuple):
    """The rule behind a call: its file and line, and its meaning as written. `is_simulated` says
    that a simulation preferred it to the book's."""

    place: str
    meaning: str
    is_simulated: bool = False


class ExplainedCall(NamedTuple):
    """A call, with what its bidder says of it."""

    call: str
    meaning: str = ""
    reason: Reason | None = None
    is_alert: bool = False


class BiddingEngine(Protocol):
    """Anything that can bid in a match. On several cores, each process has a pickled copy."""

    @property
    def system(self) -> System | None:
        """What it shows to its opponents."""

    def call(self, view: PlayerView, their_system: System | None, /) -> ExplainedCall:
        """For the seat whose turn it is. `their_system` is None if the opponents show none."""


class RuleBidder:
    """Bids by a system, and without a judge keeps to the book."""

    def __init__(self, system: System, judge: Judge | None = None) -> None:
        self.system, self.judge = system, judge

    def call(self, view: PlayerView, their_system: System | None, /) -> ExplainedCall:
        systems = self.systems_at(view.seat, their_system)
        state = _state(systems, view.dealer, view.vulnerability, view.calls)
        verdict = decide(state, Hand(view.hand), self.judge)
        call, bound = verdict.choice
        if bound is None:
            return ExplainedCall(call, reason=Reason("", NO_RULE))
        reason = Reason(bound.rule.place, bound.rule.meaning, call != verdict.book.call)
        return ExplainedCall(call, bound.meaning, reason, bound.obligation.artificial)

    def systems_at(self, seat: Seat, their_system: System | None) -> SystemPair:
        """Its own rules stand in for those of opponents who show no system."""
        order = -1 if seat.side else 1
        systems = self.system, their_system or self.system
        bidders = Bidders.ROBOT, Bidders.NAMED if their_system else Bidders.UNKNOWN
        return _systems(*systems[::order], bidders[::order])


# The seats of both tables share these, since they hold no hand and inference is most of the work.
_systems = lru_cache(maxsize=4)(SystemPair)


@lru_cache(maxsize=128)
def _state(
    systems: SystemPair, dealer: Seat, vulnerability: Vulnerability, calls: tuple[Call, ...]
) -> AuctionState:
    if not calls:
        return systems.state(dealer, vulnerability)
    return _state(systems, dealer, vulnerability, calls[:-1]).after(calls[-1])

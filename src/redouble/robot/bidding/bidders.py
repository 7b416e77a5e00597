"""What a match needs of a bidder, and the bidder that follows a system's rules."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.robot.bidding.borel import Judge, Verdict
from redouble.robot.bidding.rules import RuleFile
from redouble.robot.bidding.system import System
from redouble.robot.bidding.turns import AuctionState, SystemPair


class BiddingView(NamedTuple):
    """All that one seat may know before the auction. `their_system` is None if the opponents
    have none to show."""

    seat: Seat
    hand: int
    dealer: Seat
    vulnerability: Vulnerability
    their_system: System | None = None


class Reason(NamedTuple):
    """The rule behind a call: its file and line, and its meaning as written. `is_simulated` says
    that a simulation preferred it to the book's."""

    place: str
    meaning: str
    is_simulated: bool = False


NO_RULE = Reason("", "no rule applies")


class ExplainedCall(NamedTuple):
    call: str
    meaning: str = ""
    reason: Reason | None = None
    is_alert: bool = False


class TableBidder(Protocol):
    def call(self, calls: Sequence[str], /) -> ExplainedCall:
        """`calls` are the whole auction so far."""


class BiddingEngine(Protocol):
    """A match on several cores pickles it, and each process has its own copy."""

    @property
    def system(self) -> System | None:
        """What it shows to its opponents."""

    def sit(self, view: BiddingView, /) -> TableBidder:
        """The player lasts for one auction."""


class RuleBidder:
    """Without a judge it keeps to the book. It reads opponents who show no system by its own."""

    def __init__(self, system: System, judge: Judge | None = None) -> None:
        self.system, self.judge = system, judge

    def sit(self, view: BiddingView) -> TableBidder:
        systems = [self.system, view.their_system or self.system]
        return _RulePlayer(
            _table(*(systems[::-1] if view.seat.side else systems)), view, self.judge
        )

    def __reduce__(self) -> tuple[object, ...]:
        # The rules travel as they were read, so editing their file cannot change a match under way.
        return _rebuilt, (self.system.files[0], self.judge)


class _RulePlayer(NamedTuple):
    table: SystemPair
    view: BiddingView
    judge: Judge | None

    def call(self, calls: Sequence[str]) -> ExplainedCall:
        view = self.view
        turn = _turn(self.table, view.dealer, view.vulnerability, tuple(calls))
        if self.judge:
            verdict = self.judge.verdict(turn, view.hand)
        else:
            book = turn.choose(view.hand)
            verdict = Verdict(book, book)
        call, option = verdict.choice
        if option is None:
            return ExplainedCall(call, reason=NO_RULE)
        reason = Reason(option.rule.place, option.rule.meaning, call != verdict.book.call)
        return ExplainedCall(call, option.meaning, reason, option.status.artificial)


# The seats of both tables share these, since they hold no hand and inference is most of the work.
_system = lru_cache(maxsize=2)(System)
_table = lru_cache(maxsize=4)(SystemPair)


@lru_cache(maxsize=128)
def _turn(
    table: SystemPair, dealer: Seat, vulnerability: Vulnerability, calls: tuple[str, ...]
) -> AuctionState:
    if not calls:
        return table.turn(dealer, vulnerability)
    return _turn(table, dealer, vulnerability, calls[:-1]).after(calls[-1])


def _rebuilt(file: RuleFile, judge: Judge | None) -> RuleBidder:
    return RuleBidder(_system(file), judge)

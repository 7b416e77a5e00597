"""Duplicate matches in which the cards are played."""

import re
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple, Protocol

from redouble.bridge.auctions import IllegalCallError, Outcome, is_over, outcome
from redouble.bridge.boards import Board, Vulnerability, north_south_score, result_of_play
from redouble.bridge.cards import HAND_SIZE, SEATS, Card, Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import IllegalError, RedoubleError
from redouble.bridge.scoring import imps
from redouble.bridge.views import PlayerView
from redouble.parallel.processes import process_map
from redouble.robot.bidding.bidders import (
    BiddingEngine,
    BiddingView,
    ExplainedCall,
    Reason,
    RuleBidder,
    TableBidder,
)
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.simulation.outcomes import ContractResult, results
from redouble.robot.bidding.system import System
from redouble.robot.play.robots import Chooser, Robot, play_out
from redouble.robot.play.settings import PlaySettings
from redouble.solver.per_thread import own_solver
from redouble.stats.intervals import mean_interval

ROOMS = ("Open", "Closed")


class Room(NamedTuple):
    """One table's record. Scored double dummy, it has no `cards`, and no `result` if both tables
    reached the same contract."""

    calls: tuple[ExplainedCall, ...]
    outcome: Outcome
    result: ContractResult | None
    cards: tuple[Card, ...] = ()


class Swing(NamedTuple):
    board: Board
    rooms: tuple[Room, Room]

    @property
    def imps(self) -> int:
        """The first bidder's."""
        one, two = (room.result for room in self.rooms)
        return imps(one.score - two.score) if one and two else 0

    @property
    def parting(self) -> int | None:
        """The place of the first call at which the tables differ."""
        pairs = zip(*(room.calls for room in self.rooms), strict=False)
        return next((n for n, (one, two) in enumerate(pairs) if one.call != two.call), None)

    def parting_call(self, bidder: int) -> ExplainedCall | None:
        """What the first bidder (0) or the second (1) called there."""
        if (place := self.parting) is None:
            return None
        return self.rooms[self.board.dealer.after(place).side ^ bidder].calls[place]


def check_whole(board: Board) -> None:
    if board.deal.size != HAND_SIZE:
        raise IllegalError(f"board {board.number} is an ending, which cannot be bid")


def auction(
    board: Board,
    north_south: BiddingEngine,
    east_west: BiddingEngine,
    announce: Callable[[Seat, ExplainedCall], None] = lambda _seat, _call: None,
) -> tuple[ExplainedCall, ...]:
    sides = (north_south, east_west)
    players = [
        sides[seat.side].sit(
            BiddingView(seat, hand, board.dealer, board.vulnerability, sides[1 - seat.side].system)
        )
        for seat, hand in zip(SEATS, board.deal.hands, strict=True)
    ]
    made: list[ExplainedCall] = []
    calls: tuple[str, ...] = ()
    while not is_over(calls):
        turn = board.dealer.after(len(calls))
        made.append(players[turn].call(calls))
        calls += (made[-1].call,)
        try:
            outcome(calls, board.dealer)
        except IllegalCallError as error:
            raise RedoubleError(f"board {board.number}: a bidder's {error}") from None
        announce(turn, made[-1])
    return tuple(made)


def outcome_of(calls: Sequence[ExplainedCall], board: Board) -> Outcome:
    return outcome([each.call for each in calls], board.dealer)


class Match:
    def __init__(self, first: BiddingEngine, second: BiddingEngine) -> None:
        self._bidders = first, second

    def swings(
        self,
        boards: Iterable[Board],
        processes: int = 1,
        while_waiting: Callable[[], None] = lambda: None,
    ) -> Generator[Swing, None, None]:
        """In the boards' order. Close the generator to stop."""
        return process_map(self.swing, boards, processes, while_waiting=while_waiting)

    def swing(self, board: Board) -> Swing:
        check_whole(board)
        auctions = auction(board, *self._bidders), auction(board, *self._bidders[::-1])
        outcomes = [outcome_of(calls, board) for calls in auctions]
        scored: Sequence[ContractResult | None] = (None, None)
        if outcomes[0] != outcomes[1]:
            scored = results(own_solver(), board.deal, board.vulnerability, outcomes, board.tricks)
        one, two = map(Room, auctions, outcomes, scored)
        return Swing(board, (one, two))


@dataclass
class Blame:
    """The boards on which a rule's call parted the tables, and its own bidder's IMPs on them."""

    reason: Reason
    boards: int = 0
    imps: int = 0
    # What the rule's calls meant, with their suits.
    meanings: set[str] = field(default_factory=set)

    @property
    def meaning(self) -> str:
        """With each suit that the rule was used in, as in "Five hearts/spades"."""
        words = zip(*(re.split(r"(\w+)", each) for each in self.meanings), strict=False)
        return "".join("/".join(sorted(set(choices))) for choices in words)


class MatchScore:
    """A match so far, from the first bidder's side. `declared` and `made` count each bidder's
    contracts whose cards were played."""

    def __init__(self) -> None:
        self.boards = self.won = self.lost = self.imps = self._squares = 0
        self.declared, self.made = [0, 0], [0, 0]
        self._blames: tuple[dict[Reason, Blame], ...] = ({}, {})

    def add(self, swing: Swing) -> None:
        gain = swing.imps
        self.boards += 1
        self.won += gain > 0
        self.lost += gain < 0
        self.imps += gain
        self._squares += gain * gain
        for place, room in enumerate(swing.rooms):
            if room.cards and room.result and (declarer := room.outcome.declarer) is not None:
                self.declared[declarer.side ^ place] += 1
                self.made[declarer.side ^ place] += (room.result.score < 0) == declarer.side
        for bidder, blames in enumerate(self._blames):
            if (call := swing.parting_call(bidder)) and call.reason:
                blame = blames.setdefault(call.reason, Blame(call.reason))
                blame.meanings.add(call.meaning or call.reason.meaning)
                blame.boards += 1
                blame.imps += -gain if bidder else gain

    @property
    def mean(self) -> float:
        return self.imps / max(self.boards, 1)

    @property
    def interval(self) -> tuple[float, float] | None:
        """Of the mean, at 95 %. It needs two boards."""
        return mean_interval(self.boards, self.imps, self._squares) if self.boards > 1 else None

    def losses(self, bidder: int) -> list[Blame]:
        """The rules of the first bidder (0) or the second (1) that lost IMPs, the worst first."""
        losing = (blame for blame in self._blames[bidder].values() if blame.imps < 0)
        return sorted(losing, key=lambda blame: (blame.imps, blame.reason))


_OTHER_SIDE = {
    Vulnerability.NORTH_SOUTH: Vulnerability.EAST_WEST,
    Vulnerability.EAST_WEST: Vulnerability.NORTH_SOUTH,
}
# A table holds no hand, and keeps what it has inferred from the first calls.
_table = lru_cache(maxsize=4)(SystemPair)


class Team(BiddingEngine, Protocol):
    def chooser(self, seat: Seat, their_system: System | None, /) -> Chooser:
        """It lasts for the play of one board."""


@dataclass(frozen=True)
class RobotTeam:
    bidder: RuleBidder
    settings: PlaySettings

    @property
    def system(self) -> System:
        return self.bidder.system

    def sit(self, view: BiddingView, /) -> TableBidder:
        return self.bidder.sit(view)

    def chooser(self, seat: Seat, their_system: System | None, /) -> Chooser:
        systems = [self.system, their_system or self.system]
        return Robot(self.settings, _table(*(systems[::-1] if seat.side else systems))).decide


class Audience:
    """Hears each board as it goes, and does nothing."""

    def start(self, board: Board, room: str) -> None:
        """`board` is as the players are to see it."""

    def called(self, bidder: Seat, call: ExplainedCall) -> None:
        """The call is legal."""

    def played(self, sight: PlayerView, card: Card) -> None:
        """`sight` is its player's, before the card."""

    def finish(self) -> None:
        """After the last card, or the fourth pass."""


class PlayedMatch:
    """The first team holds the North-South cards in the open room, and the East-West cards in the
    closed. With an `audience` nobody changes seats: the board is turned instead."""

    def __init__(self, first: Team, second: Team, audience: Audience | None = None) -> None:
        self._teams, self._audience = (first, second), audience

    def swing(self, board: Board) -> Swing:
        check_whole(board)
        teams, audience = self._teams, self._audience or Audience()
        replay = (_turned(board), teams) if self._audience else (board, teams[::-1])
        one = _room(board, *_played(board, teams, audience, ROOMS[0]))
        two = _room(board, *_played(*replay, audience, ROOMS[1]))
        return Swing(board, (one, two))


def _turned(board: Board) -> Board:
    """A quarter turn clockwise, so that East has North's cards."""
    hands, vulnerability = board.deal.hands, board.vulnerability
    return Board(
        Deal(hands[-1:] + hands[:-1]),
        number=board.number,
        dealer=board.dealer.after(),
        vulnerability=_OTHER_SIDE.get(vulnerability, vulnerability),
    )


def _played(
    board: Board, teams: Sequence[Team], audience: Audience, room: str
) -> tuple[tuple[ExplainedCall, ...], tuple[Card, ...]]:
    audience.start(board, room)
    calls, cards = auction(board, teams[0], teams[1], audience.called), []
    if (bid := _with_auction(board, calls)).contract:
        choosers = {s: teams[s.side].chooser(s, teams[1 - s.side].system) for s in SEATS}
        for sight, decision in play_out(bid, choosers):
            audience.played(sight, decision.card)
            cards.append(decision.card)
    audience.finish()
    return calls, tuple(cards)


def _room(board: Board, calls: tuple[ExplainedCall, ...], cards: tuple[Card, ...]) -> Room:
    """Calls and cards in their order fit a board however it was turned."""
    played = replace(_with_auction(board, calls), play=cards)
    tricks = result_of_play(played)
    result = ContractResult(tricks, north_south_score(replace(played, result=tricks)) or 0)
    return Room(calls, outcome_of(calls, board), result, cards)


def _with_auction(board: Board, calls: Sequence[ExplainedCall]) -> Board:
    """Without whatever else its file recorded."""
    return Board(
        board.deal,
        number=board.number,
        dealer=board.dealer,
        vulnerability=board.vulnerability,
        auction=[each.call for each in calls],
    )

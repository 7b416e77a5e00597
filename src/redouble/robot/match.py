"""Duplicate matches: who plays, one board at both tables, and the score.

A `Match` of two bidders scores their contracts double dummy. In a `PlayedMatch`, two teams also
play the cards. Each makes a `Swing` of a board, and a `MatchScore` adds those up.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar

from redouble.bridge.auctions import Call, IllegalCallError, Outcome
from redouble.bridge.boards import Board, Vulnerability
from redouble.bridge.cards import HAND_SIZE, SEATS, Card, Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import IllegalError, RedoubleError
from redouble.bridge.game import Game
from redouble.bridge.scoring import Scoring, imps
from redouble.bridge.views import PlayerView
from redouble.robot.bidding.bidders import BiddingEngine, ExplainedCall, Reason, RuleBidder
from redouble.robot.bidding.simulation.outcomes import ContractResult, results
from redouble.robot.bidding.system import System
from redouble.robot.play.robots import Chooser, Robot
from redouble.robot.play.settings import PlaySettings
from redouble.solver.solver import own_solver
from redouble.stats.intervals import mean_interval

ROOMS = ("Open", "Closed")
_OTHER_SIDE = {
    Vulnerability.NORTH_SOUTH: Vulnerability.EAST_WEST,
    Vulnerability.EAST_WEST: Vulnerability.NORTH_SOUTH,
}


class Team(BiddingEngine, Protocol):
    """A bidder that also plays the cards."""

    def chooser(self, seat: Seat, their_system: System | None, /) -> Chooser:
        """It lasts for the play of one board."""


@dataclass(frozen=True)
class RobotTeam:
    """Our robot, in each of a team's seats."""

    bidder: RuleBidder
    settings: PlaySettings

    @property
    def system(self) -> System:
        return self.bidder.system

    def call(self, view: PlayerView, their_system: System | None, /) -> ExplainedCall:
        return self.bidder.call(view, their_system)

    def chooser(self, seat: Seat, their_system: System | None, /) -> Chooser:
        return Robot(self.settings, self.bidder.systems_at(seat, their_system)).decide


_Side = TypeVar("_Side", bound=BiddingEngine)


class Audience:
    """Hears each board as it goes, and does nothing."""

    def start(self, game: Game, number: int, room: str) -> None:
        """`game` has the hands as the players are to see them."""

    def called(self, bidder: Seat, call: ExplainedCall) -> None:
        """The call is legal."""

    def played(self, game: Game) -> None:
        """After each card."""

    def finish(self, game: Game) -> None:
        """After the last card, or the last call if no card is played."""


class Room(NamedTuple):
    """One table's record. Scored double dummy, it has no `cards`, and no `result` if both tables
    reached the same contract."""

    calls: tuple[ExplainedCall, ...]
    outcome: Outcome
    result: ContractResult | None
    cards: tuple[Card, ...] = ()


class Swing(NamedTuple):
    """One board's records from both tables."""

    board: Board
    rooms: tuple[Room, Room]

    @property
    def imps(self) -> int:
        """The first bidder's."""
        return self.gain(Scoring.IMPS)

    def gain(self, scoring: Scoring) -> int:
        """The first bidder's IMPs or points. At matchpoints it is 1 for a win and -1 for a loss."""
        one, two = (room.result for room in self.rooms)
        points = one.score - two.score if one and two else 0
        if scoring is Scoring.MATCHPOINTS:
            return (points > 0) - (points < 0)
        return points if scoring is Scoring.TOTAL else imps(points)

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


class Match:
    """Two bidders. The first holds the North-South cards in the open room, and the East-West cards
    in the closed. With an `audience` nobody changes seats: the board is turned instead."""

    def __init__(
        self, first: BiddingEngine, second: BiddingEngine, audience: Audience | None = None
    ) -> None:
        self._bidders, self._audience = (first, second), audience

    def swing(self, board: Board) -> Swing:
        rooms = _both_rooms(board, self._bidders, self._audience, _bid)
        outcomes = [room.outcome for room in rooms]
        if outcomes[0] == outcomes[1]:
            return Swing(board, rooms)
        one, two = results(own_solver(), board.deal, board.vulnerability, outcomes, board.tricks)
        return Swing(board, (rooms[0]._replace(result=one), rooms[1]._replace(result=two)))


class PlayedMatch:
    """Two teams, who hold the cards as in a Match, and also play them."""

    def __init__(self, first: Team, second: Team, audience: Audience | None = None) -> None:
        self._teams, self._audience = (first, second), audience

    def swing(self, board: Board) -> Swing:
        return Swing(board, _both_rooms(board, self._teams, self._audience, _bid_and_play))


def check_whole(board: Board) -> None:
    if board.deal.size != HAND_SIZE:
        raise IllegalError(f"board {board.number} is an ending, which cannot be bid")


def bid_room(board: Board, north_south: BiddingEngine, east_west: BiddingEngine) -> Room:
    """One table's auction, with no result."""
    game = Game(board.deal.hands, board.dealer, board.vulnerability)
    return _bid(game, board.number, (north_south, east_west), Audience())


def _both_rooms(
    board: Board,
    sides: Sequence[_Side],
    audience: Audience | None,
    run: Callable[[Game, int, Sequence[_Side], Audience], Room],
) -> tuple[Room, Room]:
    check_whole(board)
    hearing = audience or Audience()

    def room(name: str, board: Board, sides: Sequence[_Side]) -> Room:
        game = Game(board.deal.hands, board.dealer, board.vulnerability)
        hearing.start(game, board.number, name)
        record = run(game, board.number, sides, hearing)
        hearing.finish(game)
        return record

    one = room(ROOMS[0], board, sides)
    if audience:
        return one, _turned_back(room(ROOMS[1], _turned(board), sides))
    return one, room(ROOMS[1], board, sides[::-1])


def _bid_and_play(game: Game, number: int, teams: Sequence[Team], audience: Audience) -> Room:
    calls = _bid(game, number, teams, audience).calls
    if game.contract:
        choosers = [teams[s.side].chooser(s, teams[1 - s.side].system) for s in SEATS]
        while game.phase == "play":
            view = game.view()
            game.push(choosers[view.seat](view).card)
            audience.played(game)
    return Room(calls, game.outcome, ContractResult(game.result, game.score), game.played)


def _bid(game: Game, number: int, sides: Sequence[BiddingEngine], audience: Audience) -> Room:
    calls = []
    while not game.auction.has_ended:
        seat = game.auction.turn
        made = sides[seat.side].call(game.view(seat), sides[1 - seat.side].system)
        try:
            game.push(Call(made.call))
        except IllegalCallError as error:
            raise RedoubleError(f"board {number}: a bidder's {error}") from None
        calls.append(made)
        audience.called(seat, made)
    return Room(tuple(calls), game.outcome, None)


def _turned(board: Board) -> Board:
    """A quarter turn clockwise, so that East has North's cards."""
    hands, vulnerability = board.deal.hands, board.vulnerability
    return Board(
        Deal(hands[-1:] + hands[:-1]),
        number=board.number,
        dealer=board.dealer.after(),
        vulnerability=_OTHER_SIDE.get(vulnerability, vulnerability),
    )


def _turned_back(room: Room) -> Room:
    (contract, declarer), result = room.outcome, room.result
    if declarer is None:
        return room
    outcome = Outcome(contract, declarer.after(3))
    return room._replace(outcome=outcome, result=result and result._replace(score=-result.score))


@dataclass
class Blame:
    """The boards on which a rule's call parted the tables, and what its own bidder gained on
    them: in IMPs, and by the match's scoring."""

    reason: Reason
    boards: int = 0
    imps: int = 0
    gain: int = 0
    # What the rule's calls meant, with their suits.
    meanings: set[str] = field(default_factory=set)

    @property
    def meaning(self) -> str:
        """With each suit that the rule was used in, as in "Five hearts/spades"."""
        words = zip(*(re.split(r"(\w+)", each) for each in self.meanings), strict=False)
        return "".join("/".join(sorted(set(choices))) for choices in words)


class MatchScore:
    """A match so far, from the first bidder's side.

    All is by the `scoring`, as in `Swing.gain`, except `imps`. `declared` and `made` count each
    bidder's contracts whose cards were played.
    """

    def __init__(self, scoring: Scoring = Scoring.IMPS) -> None:
        self.scoring = scoring
        self.boards = self.won = self.lost = self.imps = self.gain = self._squares = 0
        self.declared, self.made = [0, 0], [0, 0]
        self._blames: tuple[dict[Reason, Blame], ...] = ({}, {})

    def add(self, swing: Swing) -> None:
        gain = swing.gain(self.scoring)
        self.boards += 1
        self.won += gain > 0
        self.lost += gain < 0
        self.imps += swing.imps
        self.gain += gain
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
                blame.imps += -swing.imps if bidder else swing.imps
                blame.gain += -gain if bidder else gain

    @property
    def mean(self) -> float:
        return self.gain / max(self.boards, 1)

    @property
    def interval(self) -> tuple[float, float] | None:
        """Of the mean, at 95 %. It needs two boards."""
        return mean_interval(self.boards, self.gain, self._squares) if self.boards > 1 else None

    def losses(self, bidder: int) -> list[Blame]:
        """The rules of the first bidder (0) or the second (1) that lost, the worst first."""
        losing = (blame for blame in self._blames[bidder].values() if blame.gain < 0)
        return sorted(losing, key=lambda blame: (blame.gain, blame.reason))


class Entrant(NamedTuple):
    """How one side of a match bids and plays.

    `name` is its system's, or for another program's team its own. `card_samples` are the deals for
    one card, and `seconds` a player's time for one deal's cards.
    """

    name: str
    simulates: bool
    plans: bool
    card_samples: int
    seconds: float | None = None
    is_remote: bool = False


@dataclass
class MatchResult:
    """All that a match's report tells.

    `worst` are the boards on which the first side lost most. If the match ended early,
    `stopped_by` is the CancelledError, or the error at a later board.
    """

    entrants: list[Entrant]
    seed: int
    plays_cards: bool
    score: MatchScore = field(default_factory=MatchScore)
    worst: list[Swing] = field(default_factory=list)
    stopped_by: RedoubleError | None = None

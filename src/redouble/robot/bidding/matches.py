"""Duplicate matches between two bidders, scored double dummy.

Each board is bid twice. The first bidder sits North-South at the first table, and East-West at
the second.
"""

import re
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from redouble.bridge.auctions import IllegalCallError, Outcome, is_over, outcome
from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE, SEATS, Card, Seat
from redouble.bridge.errors import IllegalError, RedoubleError
from redouble.bridge.scoring import imps
from redouble.robot.bidding.bidders import Bidder, Call, Reason, View
from redouble.robot.bidding.outcomes import Result, results
from redouble.simulation.estimates import mean_interval
from redouble.simulation.own_solvers import own_solver
from redouble.simulation.processes import process_map

ROOMS = ("Open", "Closed")


class Room(NamedTuple):
    """One table's record. Scored double dummy, it has no `cards`, and no `result` if both tables
    reached the same contract."""

    calls: tuple[Call, ...]
    outcome: Outcome
    result: Result | None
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

    def parting_call(self, bidder: int) -> Call | None:
        """What the first bidder (0) or the second (1) called there."""
        if (place := self.parting) is None:
            return None
        return self.rooms[self.board.dealer.after(place).side ^ bidder].calls[place]


def check_whole(board: Board) -> None:
    if board.deal.size != HAND_SIZE:
        raise IllegalError(f"board {board.number} is an ending, which cannot be bid")


def auction(
    board: Board,
    north_south: Bidder,
    east_west: Bidder,
    announce: Callable[[Seat, Call], None] = lambda _seat, _call: None,
) -> tuple[Call, ...]:
    sides = (north_south, east_west)
    players = [
        sides[seat.side].sit(
            View(seat, hand, board.dealer, board.vulnerability, sides[1 - seat.side].system)
        )
        for seat, hand in zip(SEATS, board.deal.hands, strict=True)
    ]
    made: list[Call] = []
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


def outcome_of(calls: Sequence[Call], board: Board) -> Outcome:
    return outcome([each.call for each in calls], board.dealer)


class Match:
    def __init__(self, first: Bidder, second: Bidder) -> None:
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
        scored: Sequence[Result | None] = (None, None)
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


class Standing:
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

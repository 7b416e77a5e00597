"""Plays a board, or plans its play, with the robot in some seats and others in the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple, Protocol

from redouble.bridge.boards import Board
from redouble.bridge.cards import SEATS, Card, Seat
from redouble.bridge.errors import IllegalError
from redouble.bridge.positions import Position
from redouble.bridge.views import PlayerView, controller
from redouble.robot.bidding.bidders import RuleBidder
from redouble.robot.bidding.decisions import bid_board
from redouble.robot.bidding.turns import SystemPair
from redouble.robot.play.claims import is_sure
from redouble.robot.play.records import (
    as_heard,
    is_unbid,
    kept_cards,
    obstacle,
    with_play,
    with_players,
)
from redouble.robot.play.results import Line, Play, PlayedCard, Source
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import EVERY_SEAT, PlaySettings, Seats
from redouble.robot.single_dummy.plans import plan
from redouble.solver.per_thread import own_solver

OTHERS = ("record", "double-dummy")


class Claim(NamedTuple):
    """The claimer's side takes so many of the tricks left, and gives up the rest."""

    tricks: int


class Human(Protocol):
    seats: Seats

    def start(self, board: Board) -> None:
        """Before the first card."""

    def act(self, view: PlayerView, can_undo: bool) -> Card | Claim | None:
        """A legal card or a sure claim. None takes back the last card of a human's."""


@dataclass(frozen=True)
class CardTable:
    """`keep` is how many recorded cards stand. With `bids`, the book bids a bare deal first."""

    table: SystemPair
    settings: PlaySettings
    seats: Seats = EVERY_SEAT
    others: str = "record"
    keep: int | None = None
    claims: bool = False
    bids: bool = True

    def __reduce__(self) -> tuple[object, ...]:
        # A copy goes to a worker, which has one core. A bidder knows how to carry its system.
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        values["settings"] = replace(self.settings, threads=1)
        return _rebuilt, (*map(RuleBidder, values.pop("table").systems), values)

    def play(self, board: Board, human: Human | None = None) -> Play:
        board = self._bid(board)
        if reason := obstacle(board):
            return Play(board=board, reason=reason)
        game = _Game(self, board, kept_cards(board, self.keep, if_finished=0))
        humans = (
            {controller(s, game.declarer) for s in human.seats.when(game.declarer)} if human else ()
        )
        if human:
            human.start(game.board)
        while (view := game.view()).tricks_left:
            if claim := self._take_turn(game, view, human if view.seat in humans else None):
                return _finished(board, game.cards, view.total_after_claim(claim.tricks), view.seat)
        return _finished(board, game.cards, view.declarer_tricks)

    def plan(self, board: Board, lead: Card | None = None, *, a_priori: bool = False) -> Line:
        """The robot plays the defenders' cards that come before declarer's turn. `a_priori`,
        declarer infers nothing from the calls or from the choice of cards."""
        board = self._bid(board)
        if reason := obstacle(board):
            return Line(board=board, reason=reason)
        game = _Game(self, board, () if lead else kept_cards(board, self.keep, if_finished=1))
        if lead:
            try:
                game.position().play(lead)
            except IllegalError as error:
                raise IllegalError(f"board {board.number}: {error}") from None
            game.add(lead, "human")
        while not (reason := _outcome_of(view := game.view())) and not view.is_declaring:
            game.add_robots_card(view)
        line = Line(board=board, played=tuple(game.cards))
        if reason:
            return replace(line, reason=reason)
        if a_priori:
            view = replace(view, calls=())
        return self._planned(line, view, replace(self.settings, reads_cards=not a_priori))

    def _planned(self, line: Line, view: PlayerView, settings: PlaySettings) -> Line:
        robot = Robot(replace(settings, plans=False), self.table)
        if (found := plan(robot.beliefs(view), settings)) is None:
            reason = "the planner found no line that makes the contract"
            if settings.seconds is not None:
                reason += " in the time allowed"
            return replace(line, card=robot.decide(view).card, reason=reason)
        return replace(
            line,
            card=found.card,
            tricks=found.tricks,
            chance=found.chance,
            interval=found.interval,
            samples=found.samples,
            fresh_samples=found.fresh_samples,
            layouts=found.targets,
            coverage=found.coverage,
            exhaustive=found.is_exhaustive,
        )

    def _bid(self, board: Board) -> Board:
        return bid_board(self.table, board, None) if self.bids and is_unbid(board) else board

    def _take_turn(self, game: "_Game", view: PlayerView, human: Human | None) -> Claim | None:
        if human:
            return game.ask(human, view)
        if view.seat in self.seats.when(game.declarer):
            may_claim = self.claims and not view.trick and view.tricks_left > 1
            if may_claim and is_sure(view, view.tricks_left):
                return Claim(view.tricks_left)
            game.add_robots_card(view)
        elif self.others == "record" and (card := game.recorded_card()):
            game.add(card, "record")
        else:
            game.add(_double_dummy_card(game.position()), "double-dummy")
        return None


class _Game:
    """The cards of one board so far. Each seat has its own robot, which is shown only a view."""

    def __init__(self, table: CardTable, board: Board, kept: Sequence[Card]) -> None:
        self.board, self.cards = as_heard(board), list[PlayedCard]()
        self._opening = PlayerView.of(self.board, Seat.NORTH)
        self.declarer = self._opening.declarer
        self._robots = {seat: Robot(table.settings, table.table) for seat in SEATS}
        for card in kept:
            self.add(card, "record")

    def position(self) -> Position:
        played = [each.card for each in self.cards]
        return Position(
            self.board.deal, self._opening.contract.strain, self.declarer.after(), played
        )

    def view(self) -> PlayerView:
        """That of the player who chooses the next card."""
        position = self.position()
        return PlayerView.of(self.board, position.turn, position.played)

    def recorded_card(self) -> Card | None:
        """None once the play has left the record, or outrun it."""
        played, record = self.position().played, self.board.play
        return record[len(played)] if played == record[: len(played)] != record else None

    def add(self, card: Card, source: Source) -> None:
        self.cards.append(PlayedCard(seat=self.position().turn, card=card, source=source))

    def add_robots_card(self, view: PlayerView) -> None:
        decision = self._robots[view.seat].decide(view)
        self.cards.append(PlayedCard.by_robot(view.turn, decision))

    def ask(self, human: Human, view: PlayerView) -> Claim | None:
        own = [place for place, each in enumerate(self.cards) if each.source == "human"]
        answer = human.act(view, can_undo=bool(own))
        if isinstance(answer, Claim):
            return answer
        if answer:
            self.add(answer, "human")
        else:
            del self.cards[own[-1] :]
        return None


def _finished(
    board: Board, cards: Sequence[PlayedCard], tricks: int, claimer: Seat | None = None
) -> Play:
    played = with_play(board, [each.card for each in cards], tricks)
    return Play(board=with_players(played, cards), cards=tuple(cards), claimer=claimer)


def _outcome_of(view: PlayerView) -> str:
    if view.tricks_needed <= 0:
        return "the contract is already made"
    return "the contract is already beaten" if view.tricks_needed > view.tricks_left else ""


def _double_dummy_card(position: Position) -> Card:
    """Of the best cards, the lowest, and no trump if another will do."""
    values, trump = own_solver().card_values(position), position.strain.trump
    return min(values, key=lambda card: (-values[card], card.suit == trump, card.rank))


def _rebuilt(north_south: RuleBidder, east_west: RuleBidder, values: dict[str, Any]) -> CardTable:
    return CardTable(SystemPair(north_south.system, east_west.system), **values)

"""A board at the robot's table: whether it can be played, who chose each card, and its record."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from redouble.bridge.boards import Board, is_passed_out, tag_text
from redouble.bridge.cards import HAND_SIZE, SEATS, Card
from redouble.bridge.game import Game
from redouble.bridge.positions import Position
from redouble.bridge.views import controller
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.decisions import PLAY_TAGS, bid_board
from redouble.robot.play.results import PASSED_OUT, Play, PlayedCard, Source
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import PlaySettings, do_nothing
from redouble.solver.solver import own_solver

ALL_CARDS = 4 * HAND_SIZE
_PLAYERS = {"robot": "Redouble", "double-dummy": "Double dummy", "human": "Human"}


@dataclass(frozen=True)
class TableSetup:
    """How the robot takes up each board, to play it or to plan it.

    `keep` is how many recorded cards stand. With `bids`, the book bids a bare deal first.
    """

    systems: SystemPair
    settings: PlaySettings
    keep: int | None = None
    bids: bool = True

    def __reduce__(self) -> tuple[object, ...]:
        # A copy goes to a worker, which has one core and nobody watching.
        settings = replace(self.settings, threads=1, while_thinking=do_nothing)
        return TableSetup, (self.systems, settings, self.keep, self.bids)

    def prepared(self, board: Board) -> tuple["TableSetup", Board]:
        """If the book bids the board, the robots know that it did."""
        if not (self.bids and _is_unbid(board)):
            return self, board
        bid = bid_board(self.systems, board, None)
        return replace(self, systems=self.systems.with_robots(0, 1)), bid

    def robot(self, board: Board) -> Robot:
        return Robot(self.settings, self.systems, notes=board.annotations.notes_on_calls())

    def kept_cards(self, board: Board, if_finished: int) -> tuple[Card, ...]:
        """Unless told otherwise, a play with no end and no result is a position to go on from."""
        if self.keep is not None:
            return board.play[: self.keep]
        is_finished = board.result is not None or len(board.play) >= ALL_CARDS - 4
        return board.play[:if_finished] if is_finished else board.play


class Table:
    """The play of one board's contract. Each seat has its own robot, which is shown only a view."""

    def __init__(self, setup: TableSetup, board: Board, kept: Sequence[Card]) -> None:
        self.board, self.cards = board, list[PlayedCard]()
        self.game = Game.from_board(replace(board, play=(), result=None))
        self._robots = {seat: setup.robot(board) for seat in SEATS}
        for card in kept:
            self.play(card, "record")

    def position(self) -> Position:
        view = self.game.view()
        return Position(self.board.deal, view.contract.strain, view.declarer.after(), view.played)

    def play(self, card: Card, source: Source) -> None:
        self._add(PlayedCard(seat=self.game.turn, card=card, source=source))

    def play_robots_card(self) -> None:
        self._add(self.robots_card())

    def play_double_dummy(self) -> None:
        """Of the best cards, the lowest, and no trump if another will do."""
        position = self.position()
        values, trump = own_solver().card_values(position), position.strain.trump
        best = min(values, key=lambda card: (-values[card], card.suit == trump, card.rank))
        self.play(best, "double-dummy")

    def robots_card(self) -> PlayedCard:
        view = self.game.view()
        return PlayedCard.by_robot(view.turn, self._robots[view.seat].decide(view))

    def recorded_card(self) -> Card | None:
        """None once the play has left the record, or outrun it."""
        played, record = self.game.played, self.board.play
        return record[len(played)] if played == record[: len(played)] != record else None

    def take_back(self, source: Source) -> None:
        """The last card from that source, and all those after it."""
        while self.cards:
            self.game.pop()
            if self.cards.pop().source == source:
                return

    def result(self) -> Play:
        """Once the game is over."""
        claim = self.game.claim
        board = _with_play(self.board, self.game.played, self.game.declarer_tricks)
        return Play(
            board=_with_players(board, self.cards),
            cards=tuple(self.cards),
            claimer=claim.seat if claim else None,
        )

    def _add(self, played: PlayedCard) -> None:
        self.game.push(played.card)
        self.cards.append(played)


def obstacle(board: Board) -> str:
    """Why it cannot be played, if it cannot."""
    if board.deal.size != HAND_SIZE:
        return "it is an ending, and the robot plays whole deals"
    if board.contract:
        return "it has no declarer" if board.declarer is None else ""
    if is_passed_out(board):
        return PASSED_OUT
    return "its auction is unfinished" if board.auction else "it has no contract"


def _is_unbid(board: Board) -> bool:
    """Whether bidding it would replace nothing, not even a record that could not be read."""
    rows = board.annotations.sections
    has_record = tag_text(board, "Contract") or rows.get("Auction") or rows.get("Play")
    return board.deal.size == HAND_SIZE and not (board.auction or board.contract or has_record)


def _with_players(board: Board, cards: Sequence[PlayedCard]) -> Board:
    """A named seat is named for whoever chose its cards, so that nobody is credited with another's.
    The name that the board first had goes to a tag such as `RecordedNorth`."""
    assert board.declarer is not None
    tags = dict(board.tags)
    for seat in SEATS:
        sources = [each.source for each in cards if controller(each.seat, board.declarer) == seat]
        if name := tag_text(board, seat.label):
            players = " + ".join(dict.fromkeys(_PLAYERS.get(each, name) for each in sources))
            if players not in ("", name):
                tags.setdefault(f"Recorded{seat.label}", name)
                tags[seat.label] = players
    return replace(board, tags=tags)


def _with_play(board: Board, cards: Sequence[Card], tricks: int) -> Board:
    """A card's notes stay as long as the play up to it is the same."""
    if (tuple(cards), tricks) == (board.play, board.result):
        return board
    old = board.annotations
    remarks = {
        place: remark
        for place, remark in old.cards.items()
        if board.play[: place + 1] == tuple(cards[: place + 1])
    }
    sections = {name: rows for name, rows in old.sections.items() if name.lower() not in PLAY_TAGS}
    return replace(
        board,
        play=tuple(cards),
        result=tricks,
        tags={name: text for name, text in board.tags.items() if name.lower() not in PLAY_TAGS},
        annotations=replace(old, cards=remarks, sections=sections),
    )

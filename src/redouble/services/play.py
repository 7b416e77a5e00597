"""Playing out boards: the robot takes some seats, and the record or a person takes the rest."""

import time
from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from redouble.bridge.boards import Board
from redouble.bridge.cards import Card
from redouble.bridge.errors import IllegalError
from redouble.bridge.game import Claim
from redouble.bridge.views import PlayerView, controller
from redouble.parallel.executor import INLINE, Executor
from redouble.parallel.progress import OnProgress, Progress, no_progress
from redouble.robot.play.claims import is_sure
from redouble.robot.play.results import Play, PlayedCard
from redouble.robot.play.settings import (
    DEFAULT_SAMPLES,
    EVERY_SEAT,
    MAX_SAMPLES,
    PlaySettings,
    Seats,
)
from redouble.robot.table import ALL_CARDS, Table, TableSetup, obstacle
from redouble.services.boards import map_boards, total_of

__all__ = ["DEFAULT_SAMPLES", "MAX_SAMPLES", "Play", "PlaySettings", "Seats", "TableSetup"]

_Result = TypeVar("_Result")

OTHERS = ("record", "double-dummy")
_SECONDS_BETWEEN_REPORTS = 0.1


class HumansTurn(NamedTuple):
    """What a person may see and ask for, when it is theirs to play. `hint` asks the robot."""

    view: PlayerView
    can_undo: bool
    hint: Callable[[], PlayedCard]

    def can_claim(self, tricks: int) -> bool:
        return is_sure(self.view, tricks)


class Human(Protocol):
    """A person who plays the cards of some `seats`. One who is dummy plays for declarer."""

    seats: Seats

    def start(self, board: Board) -> None:
        """Before the first card."""

    def act(self, turn: HumansTurn) -> Card | Claim | None:
        """A legal card or a sure claim. None takes back the last card of a human's."""


class Players(NamedTuple):
    """Who chooses the cards: any `human`, then the robot in its `seats`, then one of OTHERS.
    If the robot `claims`, it stops once it is sure of all the tricks left."""

    seats: Seats = EVERY_SEAT
    others: str = "record"
    claims: bool = False
    human: Human | None = None


def play(
    boards: Iterable[Board],
    setup: TableSetup,
    players: Players,
    *,
    executor: Executor,
    progress: OnProgress = no_progress,
    reject: Callable[[IllegalError], None] | None = None,
) -> Generator[tuple[Board, Play], None, None]:
    """Each board as it came, with its play."""
    work, in_turn = partial(_play_board, players), bool(players.human)
    return map_with_robot(work, boards, setup, executor, progress, reject, in_turn=in_turn)


def map_with_robot(
    work: Callable[[TableSetup, Board], _Result],
    boards: Iterable[Board],
    setup: TableSetup,
    executor: Executor,
    progress: OnProgress,
    reject: Callable[[IllegalError], None] | None,
    *,
    in_turn: bool = False,
) -> Generator[tuple[Board, _Result], None, None]:
    """Boards go to the executor's processes, unless they must be done `in_turn`. One that is done
    in this process has all the threads, and reports its progress from card to card."""
    total, latest, due = total_of(boards), Progress(0), 0.0

    def report(state: Progress) -> None:
        nonlocal latest, due
        latest, due = state, time.monotonic() + _SECONDS_BETWEEN_REPORTS
        progress(state)

    def while_thinking(view: PlayerView) -> None:
        if time.monotonic() >= due:
            done, count = latest.done + len(view.played) / ALL_CARDS, total()
            # A declarer may think through earlier tricks again.
            report(latest._replace(share=max(done / count, latest.share or 0) if count else None))

    settings = replace(setup.settings, threads=executor.threads)
    if is_watched := progress is not no_progress:
        settings = replace(settings, while_thinking=while_thinking)
    return map_boards(
        partial(work, replace(setup, settings=settings)),
        boards,
        executor=INLINE if in_turn else executor,
        progress=report if is_watched else no_progress,
        holds_gil=True,
        reject=reject,
    )


def _play_board(players: Players, setup: TableSetup, board: Board) -> Play:
    setup, board = setup.prepared(board)
    if reason := obstacle(board):
        return Play(board=board, reason=reason)
    table = Table(setup, board, setup.kept_cards(board, if_finished=0))
    if players.human:
        players.human.start(table.game.to_board(board))
    while table.game.phase == "play":
        _take_turn(table, players)
    return table.result()


def _take_turn(table: Table, players: Players) -> None:
    view, human = table.game.view(), players.human
    humans = human.seats.when(view.declarer) if human else ()
    if human and any(controller(seat, view.declarer) == view.seat for seat in humans):
        _ask(human, table)
    elif view.seat in players.seats.when(view.declarer):
        may_claim = players.claims and not view.trick and view.tricks_left > 1
        if may_claim and is_sure(view, view.tricks_left):
            table.game.push(Claim(view.seat, view.tricks_left))
        else:
            table.play_robots_card()
    elif players.others == "record" and (card := table.recorded_card()):
        table.play(card, "record")
    else:
        table.play_double_dummy()


def _ask(human: Human, table: Table) -> None:
    can_undo = any(each.source == "human" for each in table.cards)
    answer = human.act(HumansTurn(table.game.view(), can_undo, table.robots_card))
    if isinstance(answer, Claim):
        table.game.push(answer)
    elif answer:
        table.play(answer, "human")
    else:
        table.take_back("human")

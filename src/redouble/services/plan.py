"""Planning declarer's line on boards, without sight of the defenders' cards."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, replace
from functools import partial

from redouble.bridge.boards import Board
from redouble.bridge.cards import Card
from redouble.bridge.errors import IllegalError, InputError
from redouble.bridge.scoring import Scoring
from redouble.bridge.views import PlayerView
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, no_progress
from redouble.robot.play.results import Line
from redouble.robot.play.robots import Robot
from redouble.robot.single_dummy import plans
from redouble.robot.table import Table, TableSetup, obstacle
from redouble.services.play import map_with_robot

__all__ = ["Line"]

MAX_LINES = 12


@dataclass(frozen=True)
class PlanRequest:
    """Where the plan starts, and what it compares.

    The cards `played` replace the recorded ones. `a_priori`, declarer infers nothing from the calls
    or the choice of cards. Each of the `lines` is some of declarer's and dummy's next cards. With
    `candidates`, each first card starts a line too.
    """

    played: tuple[Card, ...] = ()
    a_priori: bool = False
    lines: tuple[tuple[Card, ...], ...] = ()
    candidates: bool = False

    def __post_init__(self) -> None:
        if len(self.lines) > MAX_LINES:
            raise InputError(f"at most {MAX_LINES} lines can be compared, not {len(self.lines)}")
        for line in self.lines:
            if not line:
                raise InputError("a line needs at least one card")
            if twice := [card for card in line if line.count(card) > 1]:
                raise InputError(f"a line plays {twice[0]} twice")


def plan(
    boards: Iterable[Board],
    setup: TableSetup,
    request: PlanRequest,
    *,
    executor: Executor,
    progress: OnProgress = no_progress,
    reject: Callable[[IllegalError], None] | None = None,
) -> Generator[tuple[Board, Line], None, None]:
    """Each board as it came, with its line. The robot plays any defender's card that comes before
    declarer's turn."""
    return map_with_robot(partial(_plan_board, request), boards, setup, executor, progress, reject)


def _plan_board(request: PlanRequest, setup: TableSetup, board: Board) -> Line:
    setup, board = setup.prepared(board)
    if reason := obstacle(board):
        return Line(board=board, reason=reason)
    table = Table(setup, board, () if request.played else setup.kept_cards(board, if_finished=1))
    for card in request.played:
        try:
            # With all four hands in view, the objection can say whose card it is.
            table.position().play(card)
        except IllegalError as error:
            raise IllegalError(f"board {board.number}: {error}") from None
        table.play(card, "human")
    scoring = setup.settings.scoring
    while not (reason := _why_settled(view := table.game.view(), scoring)):
        if view.is_declaring:
            break
        table.play_robots_card()
    line = Line(board=board, played=tuple(table.cards), reason=reason)
    if reason:
        return line
    held = view.held(view.declarer) | view.held(view.dummy_seat)
    for card in (card for start in request.lines for card in start if not held >> card.bit & 1):
        whose = "has been played" if card in view.played else "is a defender's"
        raise IllegalError(
            f"board {board.number}: {card} {whose}, and a line has declarer's and dummy's cards"
        )
    settings = replace(setup.settings, plans=False, reads_cards=not request.a_priori)
    robot = replace(setup, settings=settings).robot(board)
    return _planned(line, replace(view, calls=()) if request.a_priori else view, robot, request)


def _why_settled(view: PlayerView, scoring: Scoring) -> str:
    if scoring is Scoring.MATCHPOINTS:
        return "" if view.tricks_left else "the play is over"
    if view.tricks_needed <= 0:
        return "the contract is already made"
    return "the contract is already beaten" if view.tricks_needed > view.tricks_left else ""


def _planned(line: Line, view: PlayerView, robot: Robot, request: PlanRequest) -> Line:
    beliefs, settings = robot.beliefs(view), robot.settings
    found = plans.plan(beliefs, settings, request.lines, candidates=request.candidates)
    if found is None:
        reason = "the planner found no line that makes the contract"
        if settings.seconds is not None:
            reason += " in the time allowed"
        return replace(line, card=robot.decide(view).card, reason=reason)
    return replace(line, **found._asdict())

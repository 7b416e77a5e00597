"""Planning declarer's line on boards, without sight of the defenders' cards."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import replace
from functools import partial

from redouble.bridge.boards import Board
from redouble.bridge.cards import Card
from redouble.bridge.errors import IllegalError
from redouble.bridge.views import PlayerView
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, no_progress
from redouble.robot.play.results import Line
from redouble.robot.play.robots import Robot
from redouble.robot.single_dummy import plans
from redouble.robot.table import Table, TableSetup, obstacle
from redouble.services.play import map_with_robot

__all__ = ["Line"]


def plan(
    boards: Iterable[Board],
    setup: TableSetup,
    lead: Card | None = None,
    *,
    a_priori: bool = False,
    executor: Executor,
    progress: OnProgress = no_progress,
    reject: Callable[[IllegalError], None] | None = None,
) -> Generator[tuple[Board, Line], None, None]:
    """Each board as it came, with its line.

    A `lead` replaces the recorded cards, and the robot plays any defender's card that comes before
    declarer's turn. `a_priori`, declarer infers nothing from the calls or the choice of cards.
    """
    work = partial(_plan_board, lead, a_priori)
    return map_with_robot(work, boards, setup, executor, progress, reject)


def _plan_board(lead: Card | None, a_priori: bool, setup: TableSetup, board: Board) -> Line:
    setup, board = setup.prepared(board)
    if reason := obstacle(board):
        return Line(board=board, reason=reason)
    table = Table(setup, board, () if lead else setup.kept_cards(board, if_finished=1))
    if lead:
        try:
            # With all four hands in view, the objection can say whose card it is.
            table.position().play(lead)
        except IllegalError as error:
            raise IllegalError(f"board {board.number}: {error}") from None
        table.play(lead, "human")
    while not (reason := _why_settled(view := table.game.view())) and not view.is_declaring:
        table.play_robots_card()
    line = Line(board=board, played=tuple(table.cards), reason=reason)
    if reason:
        return line
    settings = replace(setup.settings, plans=False, reads_cards=not a_priori)
    robot = replace(setup, settings=settings).robot(board)
    return _planned(line, replace(view, calls=()) if a_priori else view, robot)


def _why_settled(view: PlayerView) -> str:
    if view.tricks_needed <= 0:
        return "the contract is already made"
    return "the contract is already beaten" if view.tricks_needed > view.tricks_left else ""


def _planned(line: Line, view: PlayerView, robot: Robot) -> Line:
    if (found := plans.plan(robot.beliefs(view), robot.settings)) is None:
        reason = "the planner found no line that makes the contract"
        if robot.settings.seconds is not None:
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

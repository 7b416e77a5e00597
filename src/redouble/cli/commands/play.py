"""`redouble play`: plays out the contracts of a file."""

from argparse import Namespace
from contextlib import nullcontext, suppress
from functools import partial

from redouble.bridge.boards import Board
from redouble.bridge.wording import counted
from redouble.cli.messages import tell
from redouble.cli.options.output import export_to, tell_written
from redouble.cli.options.play import play_options
from redouble.cli.options.robot import settings_for
from redouble.cli.options.system import table_for
from redouble.cli.play_console import Console, QuitError
from redouble.cli.play_runs import BoardRun
from redouble.reports.play import play_json, play_text, result_line
from redouble.robot.play.records import PASSED_OUT
from redouble.robot.play.results import Play
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import EVERY_SEAT
from redouble.robot.table import CardTable
from redouble.solver.export import Export


def main(arguments: list[str]) -> int:
    options = play_options(arguments)
    table = CardTable(
        table_for(options),
        settings_for(options),
        seats=options.seats or EVERY_SEAT,
        others=options.others or "record",
        keep=options.keep,
        claims=options.claim,
        bids=not options.no_bid,
    )
    console = options.human and Console(options.human, Robot(table.settings, table.table))
    run = BoardRun(options, is_at_terminal=bool(console))
    with export_to(options.files, options) if options.files else nullcontext() as export:
        with suppress(QuitError):
            run.do(partial(table.play, human=console), partial(_deliver, options, run, export))
        if export and run.count:
            run.finish(export)
    if export:
        tell_written(export)
    return run.status()


def _deliver(
    options: Namespace, run: BoardRun, export: Export | None, before: Board, play: Play
) -> None:
    if export:
        if refusal := export.outputs.refusal(play.board):
            raise refusal
        export.add(play.board)
    prints_text = not options.json and (options.candidates or not export)
    if options.json:
        print(play_json(play, options.candidates), flush=True)
    elif prints_text:
        text = play_text(play, before, options.scoring if options.candidates else None)
        print("\n" * bool(run.count) + text, flush=True)
    if options.human and not prints_text:
        tell(result_line(play, before))
    if play.reason not in ("", PASSED_OUT) and not prints_text:
        run.warn(f"board {before.number} is not played: {play.reason}")
    lost = len(before.annotations.cards) - len(play.board.annotations.cards)
    if export and lost:
        run.warn(
            f"board {before.number} loses the notes on {counted(lost, 'card')} of its old play"
        )

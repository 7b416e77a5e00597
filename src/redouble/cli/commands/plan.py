"""`redouble plan`: declarer's line on each board of a file."""

from functools import partial

from redouble.bridge.boards import Board
from redouble.cli.options.play import plan_options
from redouble.cli.options.robot import settings_for
from redouble.cli.options.system import table_for
from redouble.cli.play_runs import BoardRun
from redouble.reports.plan import line_json, line_text
from redouble.robot.play.results import Line
from redouble.robot.table import CardTable


def main(arguments: list[str]) -> int:
    options = plan_options(arguments)
    table = CardTable(
        table_for(options), settings_for(options), keep=options.keep, bids=not options.no_bid
    )
    run = BoardRun(options)

    def show(_: Board, line: Line) -> None:
        text = line_json(line) if options.json else "\n" * bool(run.count) + line_text(line)
        print(text, flush=True)

    run.do(partial(table.plan, lead=options.lead, a_priori=options.a_priori), show)
    return run.status()

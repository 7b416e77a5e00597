"""`redouble plan`: declarer's line on each board of a file."""

from argparse import Namespace

from redouble.bridge.boards import Board
from redouble.bridge.cards import Card
from redouble.bridge.errors import RedoubleError
from redouble.cli.board_run import BoardRun
from redouble.cli.options.parser import executor_for, read_by
from redouble.cli.options.play import (
    add_effort_options,
    add_keep_option,
    board_parser,
    parsed,
    setup_for,
    tell_bid,
)
from redouble.cli.options.system import add_system_options
from redouble.reports.play import line_json, line_text
from redouble.services.boards import BoardFile
from redouble.services.plan import Line, plan


def main(arguments: list[str]) -> int:
    options = _options(arguments)
    setup, boards = setup_for(options), BoardFile(options.file, skip=options.skipper)
    run, newly_bid = BoardRun(options.skipper), 0

    def show(result: tuple[Board, Line]) -> None:
        nonlocal newly_bid
        before, line = result
        if run.count and not options.json:
            print()
        print(line_json(line) if options.json else line_text(line), flush=True)
        newly_bid += before.auction != line.board.auction

    with executor_for(options) as executor:
        lines = plan(
            boards,
            setup,
            options.lead,
            a_priori=options.a_priori,
            executor=executor,
            progress=run.progress,
            reject=boards.reject,
        )
        run.take(lines, show, keeps_after=(KeyboardInterrupt, RedoubleError))
    boards.require_some(run.count, "used")
    tell_bid(newly_bid)
    return run.status()


def _options(arguments: list[str]) -> Namespace:
    parser = board_parser(
        "plan",
        "Find declarer's line on each board without seeing the defenders' cards, and say how "
        "often and on which layouts it works.",
    )
    add_keep_option(parser, "the lead")
    parser.add_argument(
        "--lead",
        type=read_by(Card.parse),
        metavar="CARD",
        help="start after this opening lead (default: the file's, or the robot's)",
    )
    robot = parser.add_argument_group("the robot")
    add_effort_options(robot, "the effort, to which the layouts and the search are in proportion")
    robot.add_argument(
        "--a-priori",
        action="store_true",
        help="infer nothing from the calls or the choice of cards, and count the chance exactly",
    )
    add_system_options(parser)
    options = parsed(parser, arguments)
    if options.lead and options.keep is not None:
        parser.error("--lead replaces the recorded cards: drop --keep")
    return options

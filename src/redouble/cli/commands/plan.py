"""`redouble plan`: declarer's line on each board of a file."""

from argparse import Namespace

from redouble.bridge.boards import Board
from redouble.bridge.cards import Card, parse_cards
from redouble.bridge.errors import RedoubleError
from redouble.bridge.scoring import Scoring
from redouble.cli.board_run import BoardRun
from redouble.cli.options.parser import add_choice, executor_for, read_by
from redouble.cli.options.play import (
    add_effort_options,
    add_keep_option,
    board_parser,
    parsed,
    setup_for,
    tell_bid,
)
from redouble.cli.options.system import add_system_options
from redouble.reports.plan import line_json, line_text
from redouble.services.boards import BoardFile
from redouble.services.plan import Line, PlanRequest, plan


def main(arguments: list[str]) -> int:
    options = _options(arguments)
    setup, boards = setup_for(options), BoardFile(options.file, skip=options.skipper)
    played = (options.lead,) if options.lead else options.after or ()
    request = PlanRequest(played, options.a_priori, tuple(options.line), options.candidates)
    run, newly_bid = BoardRun(options.skipper), 0

    def show(result: tuple[Board, Line]) -> None:
        nonlocal newly_bid
        before, line = result
        if run.count and not options.json:
            print()
        text = line_json(line) if options.json else line_text(line, options.layouts)
        print(text, flush=True)
        newly_bid += before.auction != line.board.auction

    with executor_for(options) as executor:
        lines = plan(
            boards,
            setup,
            request,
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
        "Find declarer's line on each board without seeing the defenders' cards, tell it in "
        "words, and say how often it works.",
    )
    add_keep_option(parser, "the lead")
    parser.add_argument(
        "--lead",
        type=read_by(Card.parse),
        metavar="CARD",
        help="start after this opening lead (default: the file's, or the robot's)",
    )
    add = parser.add_argument
    add(
        "--after",
        type=read_by(parse_cards),
        metavar="CARDS",
        help='start after these cards, from the opening lead on, such as "SJ S2 S5 SA"',
    )
    add(
        "--line",
        type=read_by(parse_cards),
        action="append",
        default=[],
        metavar="CARDS",
        help="plan the line that starts with these cards of declarer's and dummy's; "
        'give it again to compare, as in --line "HK HJ" --line "HK HA"',
    )
    add("--candidates", action="store_true", help="compare the lines from each first card")
    add("--layouts", action="store_true", help="list the layouts on which the line works")
    aim = "at matchpoints it plays for every trick, and otherwise for the contract (default: imps)"
    add_choice(parser, "--scoring", aim, [each.value for each in Scoring], Scoring.IMPS.value)
    robot = parser.add_argument_group("the robot")
    add_effort_options(robot, "the effort, to which the layouts and the search are in proportion")
    robot.add_argument(
        "--a-priori",
        action="store_true",
        help="infer nothing from the calls or the choice of cards",
    )
    add_system_options(parser)
    options = parsed(parser, arguments)
    if options.lead and options.after is not None:
        parser.error("--after starts with the opening lead: drop --lead")
    if (options.lead or options.after) and options.keep is not None:
        name = "--lead" if options.lead else "--after"
        parser.error(f"{name} replaces the recorded cards: drop --keep")
    return options

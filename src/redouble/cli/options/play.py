"""The options of `redouble play` and `redouble plan`."""

import os
from argparse import ArgumentTypeError, Namespace

from redouble.bridge.cards import Card
from redouble.cli.options.output import (
    EXTENSIONS,
    add_output_options,
    chosen_outputs,
)
from redouble.cli.options.parser import OptionParser, whole_number
from redouble.cli.options.robot import add_effort_options, add_style_options
from redouble.cli.options.skipping import add_skip_option
from redouble.cli.options.system import add_system_options, read_by
from redouble.formats.lines.hand_spotting import holds_a_hand
from redouble.robot.play.records import ALL_CARDS
from redouble.robot.play.settings import Seats
from redouble.robot.table import OTHERS

_KEPT = {"none": 0, "lead": 1, "all": ALL_CARDS}


def play_options(arguments: list[str]) -> Namespace:
    """`files` are the outputs."""
    parser = _parser("play", "Play each board's contract, with the robot in any or all seats.")
    add = parser.add_argument
    _add_keep_option(parser, "none")
    add(
        "-o",
        dest="outputs",
        action="append",
        default=[],
        metavar="FILE",
        help="write the boards to FILE, or to standard output with -; may be repeated. "
        f"The extension is one of {EXTENSIONS}",
    )
    add("--candidates", action="store_true", help="show each card that was weighed, and its score")
    _add_seat_options(parser)
    robot = parser.add_argument_group("the robot")
    add_effort_options(robot)
    add_style_options(robot)
    robot.add_argument("--claim", action="store_true", help="stop when sure of all the tricks left")
    add_system_options(parser)
    add_output_options(parser)
    options = _parsed(parser, arguments)
    if objection := _objection_to_play(options):
        parser.error(objection)
    options.files = chosen_outputs(options.outputs, options)
    return options


def plan_options(arguments: list[str]) -> Namespace:
    parser = _parser(
        "plan",
        "Find declarer's line on each board without seeing the defenders' cards, and say how "
        "often and on which layouts it works.",
    )
    _add_keep_option(parser, "the lead")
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
    options = _parsed(parser, arguments)
    if options.lead and options.keep is not None:
        parser.error("--lead replaces the recorded cards: drop --keep")
    return options


def _parser(command: str, description: str) -> OptionParser:
    parser = OptionParser(prog=f"redouble {command}", description=description, allow_abbrev=False)
    add = parser.add_argument
    add("file", metavar="FILE", help="boards in any format, or - for standard input")
    add("--json", action="store_true", help="print one JSON object a board")
    add("--no-bid", action="store_true", help="pass over bare deals, instead of bidding them first")
    add_skip_option(parser)
    parser.add_threads()
    return parser


def _parsed(parser: OptionParser, arguments: list[str]) -> Namespace:
    options = parser.parse_args(arguments)
    if holds_a_hand(options.file) and not os.path.lexists(options.file):
        parser.error(f"there is no file '{options.file}'; give a deal on standard input, with -")
    return options


def _add_keep_option(parser: OptionParser, if_finished: str) -> None:
    parser.add_argument(
        "--keep",
        type=_kept,
        metavar="CARDS",
        help="start after so many recorded cards, or none, lead or all "
        f"(default: all of an unfinished play, and {if_finished} of a finished one)",
    )


def _kept(text: str) -> int:
    if text.lower() in _KEPT:
        return _KEPT[text.lower()]
    if text[:1].isalpha():
        raise ArgumentTypeError(f"'{text[:40]}' is not none, lead, all or a number of cards")
    return whole_number(0, ALL_CARDS)(text)


def _add_seat_options(parser: OptionParser) -> None:
    names = "SEATS are letters such as S or NS, or declarer, defence, leader, all or none."
    add = parser.add_argument_group("who plays", names).add_argument
    add("--seats", type=read_by(Seats.parse), help="the robot's (default: all)")
    add(
        "--human",
        type=read_by(Seats.parse),
        metavar="SEATS",
        help="yours, at the terminal; if you are dummy, you play for declarer",
    )
    add(
        "--others",
        type=str.lower,
        choices=OTHERS,
        help="the seats left: the recorded cards while the play follows them and then double "
        "dummy, or double dummy throughout (default: record)",
    )


def _objection_to_play(options: Namespace) -> str:
    if options.others and options.seats is None:
        return "--others is for the seats that the robot leaves: add --seats"
    if options.human and options.file == "-":
        return "--human reads your cards from standard input, so the boards need a file"
    if "-" in options.outputs and (options.json or options.candidates):
        option = "--json" if options.json else "--candidates"
        return f"{option} and -o - would both write to standard output"
    return ""

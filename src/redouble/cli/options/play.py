"""What `redouble play` and `redouble plan` share: their options, and their last words."""

import os
from argparse import ArgumentTypeError, Namespace

from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.wording import counted
from redouble.cli.messages import tell
from redouble.cli.options.parser import OptionParser, whole_number
from redouble.cli.options.robot import settings_for
from redouble.cli.options.skipping import add_skip_option
from redouble.cli.options.system import systems_for
from redouble.formats.lines.hand_spotting import holds_a_hand
from redouble.services.play import TableSetup

_KEPT = {"none": 0, "lead": 1, "all": 4 * HAND_SIZE}


def board_parser(command: str, description: str) -> OptionParser:
    parser = OptionParser(prog=f"redouble {command}", description=description, allow_abbrev=False)
    add = parser.add_argument
    add("file", metavar="FILE", help="boards in any format, or - for standard input")
    add("--json", action="store_true", help="print one JSON object a board")
    add("--no-bid", action="store_true", help="pass over bare deals, instead of bidding them first")
    add_skip_option(parser)
    parser.add_threads()
    return parser


def parsed(parser: OptionParser, arguments: list[str]) -> Namespace:
    options = parser.parse_args(arguments)
    if holds_a_hand(options.file) and not os.path.lexists(options.file):
        parser.error(f"there is no file '{options.file}'; give a deal on standard input, with -")
    return options


def add_keep_option(parser: OptionParser, if_finished: str) -> None:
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
    return whole_number(0, _KEPT["all"])(text)


def setup_for(options: Namespace) -> TableSetup:
    return TableSetup(systems_for(options), settings_for(options), options.keep, not options.no_bid)


def tell_bid(count: int) -> None:
    if count:
        tell(f"The book bid {counted(count, 'board')} that had no auction or contract.")

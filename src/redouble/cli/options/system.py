"""The options of the commands that bid. It imports the robot only when systems are loaded."""

import argparse
from typing import TYPE_CHECKING

from redouble.bridge.auctions import parse_calls
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError
from redouble.cli.messages import tell
from redouble.cli.options.parser import OptionParser, read_by

if TYPE_CHECKING:
    from redouble.services.bid import SystemPair


def add_system_options(parser: OptionParser) -> None:
    add = parser.add_argument_group("bidding systems").add_argument
    help = (
        "both sides' system: standard (the default), sayc, acol or precision; a card such as "
        "'acol, multi, notrump 15-17'; or a file of rules"
    )
    add("--system", metavar="SYSTEM", help=help)
    add("--ns-system", metavar="SYSTEM", help="North-South's, in place of --system")
    add("--ew-system", metavar="SYSTEM", help="East-West's, in place of --system")


def add_board_options(parser: OptionParser, fallback: str) -> None:
    """`fallback` is what supplies them when they are not given, such as "the script's"."""
    add = parser.add_argument
    help = f"who calls first (default: {fallback}, or North)"
    add("--dealer", type=read_by(Seat.parse), metavar="SEAT", help=help)
    help = f"none, NS, EW or both (default: {fallback}, or none)"
    add("--vul", type=read_by(Vulnerability.parse), help=help)


def system_names(options: argparse.Namespace) -> tuple[str | None, str | None]:
    """North-South's and East-West's. None is the standard system."""
    if "" in (options.system, options.ns_system, options.ew_system):
        raise InputError("a system option needs a file's name, or a system such as 'standard'")
    return options.ns_system or options.system, options.ew_system or options.system


def systems_for(options: argparse.Namespace) -> "SystemPair":
    from redouble.services.bid import load_systems

    return load_systems(*system_names(options), warn=tell)


def add_calls_option(parser: OptionParser, help: str) -> None:
    """`auction` is a list, so that a second `--auction` can be refused."""
    parser.add_argument(
        "--auction", type=read_by(parse_calls), action="append", metavar="CALLS", help=help
    )

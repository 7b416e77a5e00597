"""`--auction`, as a condition of `deal` and `odds`. It imports the robot only if it is used."""

from argparse import Namespace

from redouble.bridge.auctions import parse_calls
from redouble.cli.options.parser import OptionParser, read_by
from redouble.cli.options.system import add_board_options, add_system_options, systems_for
from redouble.services.scripts import AuctionCondition

_COMPANIONS = ("dealer", "vul", "system", "ns_system", "ew_system")


def add_auction_options(parser: OptionParser, summary: str) -> None:
    parser.add_argument(
        "--auction", type=read_by(parse_calls), action="append", metavar="CALLS", help=summary
    )
    add_board_options(parser, "the script's")
    add_system_options(parser)


def check_auction_options(parser: OptionParser, options: Namespace) -> None:
    if options.auction is None:
        for name in _COMPANIONS:
            if getattr(options, name) is not None:
                parser.error(f"--{name.replace('_', '-')} goes with --auction")
    elif len(options.auction) > 1:
        parser.error("give --auction once")
    elif not options.auction[0]:
        parser.error('--auction needs some calls, such as "1NT P 3NT"')


def chosen_auction(options: Namespace) -> AuctionCondition | None:
    if not options.auction:
        return None
    return AuctionCondition(options.auction[0], systems_for(options), options.dealer, options.vul)

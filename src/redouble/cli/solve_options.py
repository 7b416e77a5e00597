"""The options of `redouble solve`, and which of them go together."""

from argparse import ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from typing import TypeVar

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import HAND_SIZE, Seat, parse_cards
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.bridge.scoring import Contract, Strain
from redouble.cli.options import Options, whole_number
from redouble.solving.solver import DEFAULT_MEMORY_MB, MAX_MEMORY_MB

_Value = TypeVar("_Value")

_DESCRIPTION = """\
Play deals double dummy. What it answers depends on the options:

  (none)                                 the table of tricks, and par
  --strain S --declarer N                declarer's tricks
  --strain S --declarer N --at-least 10  whether declarer takes that many
  --contract 4SX --declarer N            the tricks and the score
  --strain S --leader W --played "SK S3" what each legal card is worth
  --trace                                declarer's tricks after each card played
"""


def parse_options(arguments: list[str]) -> Namespace:
    """A contract's strain is also given as `strain`."""
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.contract:
        options.strain = options.contract.strain
    if objection := _objection(options):
        parser.error(objection)
    return options


def _parser() -> Options:
    parser = Options(
        prog="redouble solve",
        description=_DESCRIPTION,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add, seat = parser.add_argument, _read_by(Seat.parse)
    add("file", nargs="?", metavar="FILE", help="a file of deals, or - for standard input")
    add("--deal", type=_read_by(Deal.parse), metavar="PBN", help="one deal, or an ending")
    strain = parser.add_mutually_exclusive_group().add_argument
    strain("--strain", type=_read_by(Strain.parse), help="S, H, D, C or NT")
    strain("--contract", type=_read_by(Contract.parse), help="such as 3NT or 4SX")
    add("--declarer", type=seat, metavar="SEAT", help="N, E, S or W")
    add("--leader", type=seat, metavar="SEAT", help="who leads to the deal's first trick")
    add(
        "--played",
        type=_read_by(parse_cards),
        action="extend",
        metavar="CARDS",
        help="the deal's cards played so far, in order",
    )
    add("--at-least", type=whole_number(0, HAND_SIZE), metavar="N", help="ask only yes or no")
    add("--trace", action="store_true", help="follow --played, or else the file's recorded play")
    add(
        "--against",
        type=whole_number(None),
        nargs="+",
        default=[],
        metavar="SCORE",
        help="North-South's scores at other tables, for --contract's IMPs and matchpoints",
    )
    add("--dealer", type=seat, metavar="SEAT", help="default: the board's, or North for --deal")
    add(
        "--vul",
        type=_read_by(Vulnerability.parse),
        help="none, NS, EW or both (default: the board's, or none for --deal)",
    )
    add("--json", action="store_true", help="print one JSON object a board")
    parser.add_threads()
    add(
        "--memory",
        type=whole_number(1, MAX_MEMORY_MB),
        default=DEFAULT_MEMORY_MB,
        metavar="MB",
        help=f"the most that each thread's cache may take (default: {DEFAULT_MEMORY_MB})",
    )
    return parser


def _read_by(parse: Callable[[str], _Value]) -> Callable[[str], _Value]:
    """So that the message names the option."""

    def read(text: str) -> _Value:
        try:
            return parse(text)
        except InputError as error:
            raise ArgumentTypeError(str(error)) from None

    return read


def _objection(options: Namespace) -> str | None:
    declarer, leader = options.declarer, options.leader
    has_seat = declarer is not None or leader is not None
    has_cards = options.played is not None
    is_position = leader is not None or has_cards or options.trace
    is_yes_or_no = options.at_least is not None
    objections = {
        "give either a file or --deal PBN": (options.file is None) == (options.deal is None),
        "--leader must be on the left of --declarer; one of them is enough": (
            declarer is not None and leader not in (None, declarer.after())
        ),
        "--at-least goes with --strain and --declarer alone": (
            is_yes_or_no and (declarer is None or is_position or options.contract)
        ),
        "--against goes with --contract and --declarer alone": (
            options.against and (not options.contract or is_position)
        ),
        "say what is trumps, with --strain or --contract": (
            not options.strain and (has_seat or has_cards or (options.trace and options.deal))
        ),
        "say who is to lead or declare, with --leader or --declarer": (
            options.strain and not has_seat
        ),
        "with a strain, --trace follows --played; without one, a file's recorded play": (
            options.trace and options.strain and not has_cards
        ),
    }
    return next((text for text, applies in objections.items() if applies), None)

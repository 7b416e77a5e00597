"""The options that `lead` and `compare` share."""

from argparse import Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from redouble.analysis.questions import DEFAULT_SAMPLES, MAX_SAMPLES, QuestionSettings
from redouble.analysis.situations import Situation
from redouble.bridge.auctions import parse_calls
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.hands import Hand
from redouble.cli.options.cluster import add_cluster_option
from redouble.cli.options.output import EXTENSIONS, add_output_options, chosen_outputs
from redouble.cli.options.parser import OptionParser, whole_number
from redouble.cli.options.system import add_system_options, read_by, table_for
from redouble.generator.seeds import short_seed


def question_parser(command: str, description: str, scorings: Sequence[str]) -> OptionParser:
    parser = OptionParser(
        prog=f"redouble {command}",
        description=description,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--hand", type=read_by(Hand.parse), action="append", required=True, help="your hand")
    add(
        "--auction",
        type=read_by(parse_calls),
        action="append",
        metavar="CALLS",
        help="the calls from the dealer, passes included",
    )
    add("--where", action="append", metavar="TEXT", help="what else is known, in Dealer's language")
    add(
        "--dealer",
        type=read_by(Seat.parse),
        default=Seat.NORTH,
        metavar="SEAT",
        help="who calls first (default: North)",
    )
    add(
        "--vul",
        type=read_by(Vulnerability.parse),
        default=Vulnerability.NONE,
        help="none (the default), NS, EW or both",
    )
    add("--json", action="store_true", help="print one JSON object")
    add("--chart", type=Path, metavar="FILE", help="draw the intervals in a .svg or .pdf file")
    add(
        "-o",
        dest="outputs",
        action="append",
        default=[],
        metavar="FILE",
        help="write the deals on which the options differ to FILE; may be repeated. "
        f"The extension is one of {EXTENSIONS}",
    )
    parser.add_threads()
    add_cluster_option(parser)
    _add_simulation_options(parser, scorings)
    add_system_options(parser)
    add_output_options(parser)
    return parser


def _add_simulation_options(parser: OptionParser, scorings: Sequence[str]) -> None:
    add = parser.add_argument_group("simulation").add_argument
    add(
        "--scoring",
        type=str.lower,
        choices=scorings,
        default="imps",
        help="the measure that ranks the options and stops the run (default: imps)",
    )
    add(
        "--samples",
        type=whole_number(1, MAX_SAMPLES),
        default=DEFAULT_SAMPLES,
        metavar="N",
        help=f"the most deals (default: {DEFAULT_SAMPLES:,})",
    )
    add("--all", action="store_true", help="solve every option on all those deals")
    add("--seed", type=whole_number(None), help="repeat a run")


def parse_question(parser: OptionParser, arguments: list[str]) -> Namespace:
    """`files` are the outputs."""
    options = parser.parse_intermixed_args(arguments)
    for name in ("hand", "auction", "where"):
        first, *more = getattr(options, name) or [None]
        if more:
            parser.error(
                f"give --{name} once" + ", with 'and' between its parts" * (name == "where")
            )
        setattr(options, name, first)
    options.auction = options.auction or ()
    if not options.auction and (options.system or options.ns_system or options.ew_system):
        parser.error("a bidding system goes with --auction")
    if "-" in options.outputs:
        parser.error("the answer goes to standard output, so -o needs a file")
    if options.chart and options.chart.suffix.lower() not in (".svg", ".pdf"):
        parser.error(f"--chart writes a .svg or .pdf file, not {options.chart}")
    options.files = chosen_outputs(options.outputs, options)
    return options


def situation_for(options: Namespace, seat: Seat, calls: tuple[str, ...]) -> Situation:
    return Situation(
        hand=options.hand,
        seat=seat,
        dealer=options.dealer,
        vulnerability=options.vul,
        calls=calls,
        where=options.where,
        table=partial(table_for, options),
    )


def settings_for(options: Namespace) -> QuestionSettings:
    seed = short_seed() if options.seed is None else options.seed
    return QuestionSettings(
        options.scoring, options.samples, not options.all, seed, options.threads
    )

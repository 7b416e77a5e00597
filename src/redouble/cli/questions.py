"""What `lead` and `compare` share: their options, and the run from those to the report."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.hands import Hand
from redouble.bridge.wording import counted
from redouble.cli.messages import INTERRUPTED, tell
from redouble.cli.options import output
from redouble.cli.options.parser import (
    OptionParser,
    add_choice,
    add_number,
    executor_for,
    read_by,
    whole_number,
)
from redouble.cli.options.system import add_calls_option, add_system_options, systems_for
from redouble.cli.progress import watching
from redouble.formats.atomic import whole_file
from redouble.parallel.executor import Executor
from redouble.reports import questions as reports
from redouble.services.lead import (
    DEFAULT_SAMPLES,
    MAX_SAMPLES,
    Question,
    QuestionSettings,
    Situation,
)


def question_parser(command: str, description: str, scorings: Sequence[str]) -> OptionParser:
    parser = OptionParser(command, description)
    add = parser.add_argument
    add("--hand", type=read_by(Hand.parse), action="append", required=True, help="your hand")
    add_calls_option(parser, "the calls from the dealer, passes included")
    add("--where", action="append", metavar="TEXT", help="what else is known, in Dealer's language")
    add(
        "--dealer",
        type=read_by(Seat.parse),
        metavar="SEAT",
        help="who calls first (default: North)",
    )
    add("--vul", type=read_by(Vulnerability.parse), help="none (the default), NS, EW or both")
    parser.set_defaults(dealer=Seat.NORTH, vul=Vulnerability.NONE)
    add("--json", action="store_true", help="print one JSON object")
    add("--chart", type=Path, metavar="FILE", help="draw the intervals in a .svg or .pdf file")
    parser.add_outputs(
        "write the deals on which the options differ to FILE; may be repeated. "
        f"The extension is one of {output.EXTENSIONS}"
    )
    parser.add_threads()
    parser.add_cluster()
    group = parser.add_argument_group("simulation")
    measure = "the measure that ranks the options and stops the run (default: imps)"
    add_choice(group, "--scoring", measure, scorings, "imps")
    most = f"the most deals (default: {DEFAULT_SAMPLES:,})"
    add_number(group, "--samples", most, 1, MAX_SAMPLES, default=DEFAULT_SAMPLES)
    group.add_argument("--all", action="store_true", help="solve every option on all those deals")
    group.add_argument("--seed", type=whole_number(None), help="repeat a run")
    add_system_options(parser)
    output.add_output_options(parser)
    return parser


def parse_question(parser: OptionParser, arguments: list[str]) -> Namespace:
    """`files` are the outputs."""
    options = parser.parse_intermixed_args(arguments)
    parser.take_one(options, "hand")
    parser.take_one(options, "auction")
    parser.take_one(options, "where", ", with 'and' between its parts")
    options.auction = options.auction or ()
    if not options.auction and (options.system or options.ns_system or options.ew_system):
        parser.error("a bidding system goes with --auction")
    if "-" in options.outputs:
        parser.error("the answer goes to standard output, so -o needs a file")
    if options.chart and options.chart.suffix.lower() not in (".svg", ".pdf"):
        parser.error(f"--chart writes a .svg or .pdf file, not {options.chart}")
    options.files = output.chosen_outputs(options.outputs, options)
    return options


def ask(service: Callable[..., Question], options: Namespace) -> int:
    """Calls `lead` or `compare` with the options that they share, and gives the exit status."""
    systems = systems_for(options) if options.auction else None
    situation = Situation(
        options.hand, options.auction, systems, options.dealer, options.vul, options.where
    )
    settings = QuestionSettings(options.scoring, options.samples, not options.all, options.seed)
    # The files are opened first, so that a bad name costs no solving.
    with ExitStack() as files:
        chart = files.enter_context(whole_file(options.chart)) if options.chart else None
        export = options.files and files.enter_context(
            output.open_export(options.files, options, Executor(options.threads))
        )
        with executor_for(options) as executor, watching() as watch:
            question = service(
                situation, settings, executor=executor, progress=watch, on_start=_warn
            )
        answer = question.answer()
        print((reports.as_json if options.json else reports.as_text)(question, answer))
        if chart:
            chart.write(reports.as_chart(question, answer, options.chart.suffix.lower()))
        if export:
            export.add_all(question.differences())
        is_cut_short = export and output.finish_files(export, in_haste=question.cancelled)
    if export:
        output.tell_written(export, "deal")
    if question.cancelled:
        tell(f"Interrupted after {counted(answer.samples, 'deal')}.")
    return INTERRUPTED if question.cancelled or is_cut_short else 0


def _warn(question: Question) -> None:
    for warning in question.warnings:
        # A script's warning starts with its place.
        tell(warning if warning.startswith("<") else f"warning: {warning}")

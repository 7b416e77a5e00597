"""What `lead` and `compare` share: their options, and the run from those to the report."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.errors import MalformedError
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
    explained,
)


def question_parser(command: str, description: str, scorings: Sequence[str]) -> OptionParser:
    parser = OptionParser(command, description)
    add = parser.add_argument
    add_calls_option(parser, "the calls from the dealer, passes included")
    add(
        "--explain",
        type=read_by(_explanation),
        action="append",
        default=[],
        metavar="CALL=TEXT",
        help="what a call was said to show, as in '1NT=12-14'; may be repeated",
    )
    add("--exact", action="store_true", help="take each call to mean just what the book does")
    add("--where", action="append", metavar="TEXT", help="what else is known, in Dealer's language")
    add(
        "--dealer",
        type=read_by(Seat.parse),
        metavar="SEAT",
        help="who calls first (default: North)",
    )
    add("--vul", type=read_by(Vulnerability.parse), help="none (the default), NS, EW or both")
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
    add_number(group, "--samples", most, 1, MAX_SAMPLES)
    group.add_argument("--all", action="store_true", help="solve every option on all those deals")
    group.add_argument("--seed", type=whole_number(None), help="repeat a run")
    add_system_options(parser)
    output.add_output_options(parser)
    return parser


def _explanation(text: str) -> tuple[str, str]:
    call, _, meaning = text.partition("=")
    if not (call.strip() and meaning.strip()):
        raise MalformedError(f"'{text:.40}' is not a call and its meaning, such as '1NT=12-14'")
    return call, meaning.strip()


def parse_question(parser: OptionParser, arguments: list[str]) -> Namespace:
    """`files` are the outputs."""
    options = parser.parse_intermixed_args(arguments)
    parser.take_one(options, "hand")
    parser.take_one(options, "auction")
    parser.take_one(options, "where", ", with 'and' between its parts")
    if options.auction is None and not getattr(options, "file", None):
        if options.system or options.ns_system or options.ew_system:
            parser.error("a bidding system goes with --auction")
        if options.exact or options.explain:
            parser.error(f"{'--exact' if options.exact else '--explain'} goes with --auction")
    if len(dict(options.explain)) < len(options.explain):
        parser.error("explain each call once, with commas between the parts of its meaning")
    if "-" in options.outputs:
        parser.error("the answer goes to standard output, so -o needs a file")
    if options.chart and options.chart.suffix.lower() not in (".svg", ".pdf"):
        parser.error(f"--chart writes a .svg or .pdf file, not {options.chart}")
    options.files = output.chosen_outputs(options.outputs, options)
    return options


def settings_for(options: Namespace, samples: int = DEFAULT_SAMPLES) -> QuestionSettings:
    samples = options.samples or samples
    return QuestionSettings(options.scoring, samples, not options.all, options.seed)


def ask(service: Callable[..., Question], options: Namespace) -> int:
    """Calls `lead` or `compare` with the options that they share, and gives the exit status."""
    situation = Situation(
        options.hand,
        options.auction or (),
        None if options.auction is None else systems_for(options),
        Seat.NORTH if options.dealer is None else options.dealer,
        options.vul or Vulnerability.NONE,
        options.where,
        is_exact=options.exact,
    )
    situation, settings = explained(situation, dict(options.explain)), settings_for(options)
    told: set[str] = set()

    def warn(question: Question) -> None:
        tell_warnings(question.warnings, told)

    # The files are opened first, so that a bad name costs no solving.
    with ExitStack() as files:
        chart = files.enter_context(whole_file(options.chart)) if options.chart else None
        export = options.files and files.enter_context(
            output.open_export(options.files, options, Executor(options.threads))
        )
        with executor_for(options) as executor, watching() as watch:
            question = service(
                situation, settings, executor=executor, progress=watch, on_start=warn
            )
        warn(question)
        answer = question.answer()
        print((reports.as_json if options.json else reports.as_text)(answer))
        if chart:
            chart.write(reports.as_chart(answer, options.chart.suffix.lower()))
        if export:
            export.add_all(question.differences())
        is_cut_short = export and output.finish_files(export, in_haste=question.cancelled)
    if export:
        output.tell_written(export, "deal")
    if question.cancelled:
        tell(f"Interrupted after {counted(answer.samples, 'deal')}.")
    return INTERRUPTED if question.cancelled or is_cut_short else 0


def tell_warnings(warnings: Sequence[str], told: set[str]) -> None:
    """Those that are not yet among the `told`."""
    for warning in warnings:
        if warning not in told:
            told.add(warning)
            # A script's warning starts with its place.
            tell(warning if warning.startswith("<") else f"warning: {warning}")

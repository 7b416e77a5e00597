"""`redouble bid`: one call, whole auctions, or what an auction means."""

import os
import sys
from argparse import Namespace, RawDescriptionHelpFormatter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace

from redouble.bridge.auctions import parse_calls
from redouble.bridge.boards import Board, Vulnerability, unchecked_replace
from redouble.bridge.cards import Seat
from redouble.bridge.errors import IllegalError
from redouble.bridge.hands import Hand
from redouble.bridge.wording import counted
from redouble.cli.interrupts import whole_step
from redouble.cli.messages import tell
from redouble.cli.options.output import (
    EXTENSIONS,
    add_output_options,
    chosen_outputs,
    export_to,
    finish_files,
    tell_written,
)
from redouble.cli.options.parser import OptionParser, whole_number
from redouble.cli.options.skipping import add_skip_option
from redouble.cli.options.system import (
    add_board_options,
    add_system_options,
    read_by,
    system_paths,
    table_for,
)
from redouble.cli.status import BAD_INPUT, INTERRUPTED
from redouble.formats.input_files import input_name
from redouble.formats.lines.hand_spotting import holds_a_hand
from redouble.formats.outputs import Outputs
from redouble.formats.read import read_boards
from redouble.reports import bid as reports
from redouble.reports.progress_bar import ProgressBar
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.decisions import bid_board, decide
from redouble.robot.bidding.inference.explanation import explain
from redouble.robot.bidding.simulation.borel import DEFAULT_SAMPLES, MAX_SAMPLES, Judge, Scoring

_DESCRIPTION = """\
Bid by a system of rules. What it does depends on the options:

  --hand AKQ2.J93.T84.Q76 --auction "1NT P"  that hand's call, and its meaning
  --auction "1NT P 2C"                       what each call means and has shown
  FILE -o OUT                                a whole auction for each board
  --check --system FILE                      the faults in a system's rules
"""


def bid_options(arguments: list[str]) -> Namespace:
    """`auction` is None if it is not given, and `files` are the outputs."""
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    for name in ("hand", "auction"):
        values = getattr(options, name) or [None]
        if len(values) > 1:
            parser.error(f"give --{name} once")
        setattr(options, name, values[0])
    if objection := _objection_to_job(options) or _objection_to_settings(options):
        parser.error(objection)
    options.files = chosen_outputs(options.outputs, options)
    return options


def _parser() -> OptionParser:
    parser = OptionParser(
        prog="redouble bid",
        description=_DESCRIPTION,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="boards in any format, or - for standard input")
    add("--hand", type=read_by(Hand.parse), action="append", help="the hand whose turn it is")
    add(
        "--auction",
        type=read_by(parse_calls),
        action="append",
        metavar="CALLS",
        help="the calls so far, from the dealer",
    )
    add_board_options(parser, "the board's")
    add(
        "-o",
        dest="outputs",
        action="append",
        default=[],
        metavar="FILE",
        help="write the boards to FILE, or to standard output with -; may be repeated. "
        f"The extension is one of {EXTENSIONS}",
    )
    add("--json", action="store_true", help="print one JSON object for the call, or for each")
    add("--check", action="store_true", help="report the faults in the systems, and bid nothing")
    add_skip_option(parser)
    parser.add_threads()
    _add_simulation_options(parser)
    add_system_options(parser)
    add_output_options(parser)
    return parser


def _add_simulation_options(parser: OptionParser) -> None:
    add = parser.add_argument_group("simulation").add_argument
    add("--book", action="store_true", help="keep to the book, and simulate nothing")
    add(
        "--samples",
        type=whole_number(1, MAX_SAMPLES),
        metavar="N",
        help=f"the most deals for one call (default: {DEFAULT_SAMPLES})",
    )
    add(
        "--scoring",
        type=str.lower,
        choices=[each.value for each in Scoring],
        help="what a call is to gain (default: imps)",
    )
    add("--seed", type=whole_number(None), default=0, help="simulate other deals (default: 0)")


def _objection_to_job(options: Namespace) -> str:
    has_calls = options.hand is not None or options.auction is not None
    if options.check:
        is_alone = not (has_calls or options.file or options.json)
        return "" if is_alone else "--check goes with the systems' options alone"
    if options.file is None:
        has_job = options.hand is not None or options.auction
        return "" if has_job else "give a FILE of boards, a --hand, or an --auction with some calls"
    if holds_a_hand(options.file) and not os.path.lexists(options.file):
        return f"there is no file '{options.file}'; give a hand as --hand AKQ2.J93.T84.Q76"
    return "a FILE's boards are bid from the start: drop --hand and --auction" if has_calls else ""


def _objection_to_settings(options: Namespace) -> str:
    if options.file is None and (options.outputs or options.skipper):
        return "-o and --skip-bad are for the boards of a FILE"
    if options.json and "-" in options.outputs:
        return "--json and -o - would both write to standard output"
    if options.book and options.samples:
        return "--samples is for the simulation, which --book turns off"
    return ""


# Par depends on the dealer and the vulnerability.
_PAR_TAGS = ("OptimumScore", "ParContract")


def main(arguments: list[str]) -> int:
    options = bid_options(arguments)
    if options.check:
        return 0 if check_systems(system_paths(options)) else BAD_INPUT
    table, scoring = table_for(options), Scoring(options.scoring or Scoring.IMPS)
    judge = None
    if not options.book:
        judge = Judge(options.samples or DEFAULT_SAMPLES, scoring, options.seed, options.threads)
    if options.file is not None:
        return _bid_file(table, judge, options)
    dealer, vulnerability = options.dealer or Seat.NORTH, options.vul or Vulnerability.NONE
    turn = table.state(dealer, vulnerability, options.auction or ())
    if options.hand is not None:
        verdict = decide(turn, options.hand, judge)
        as_json = options.json
        print(reports.verdict_json(verdict) if as_json else reports.verdict_text(verdict, scoring))
    elif options.json:
        print(*map(reports.explanation_json, explain(turn)), sep="\n")
    else:
        print(reports.explanation_text(explain(turn)))
    return 0


def check_systems(paths: Iterable[str | None]) -> bool:
    """Prints the findings, and says whether none is an error."""
    from redouble.robot.bidding.check.checker import check_system

    is_sound = True
    for path in dict.fromkeys(paths):
        findings = check_system(path)
        for finding in findings:
            print(finding.report)
        errors = sum(finding.is_error for finding in findings)
        counts = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}"
        print(f"{path or 'standard'}: {counts}", flush=True)
        is_sound = is_sound and not errors
    return is_sound


def _bid_file(table: SystemPair, judge: Judge | None, options: Namespace) -> int:
    prints = options.json or not options.files
    bar = ProgressBar()
    has_bar = sys.stderr.isatty() and not (prints and sys.stdout.isatty())
    count, is_interrupted = 0, False
    with export_to(options.files, options) if options.files else nullcontext() as export:
        try:
            for board in _bid(table, judge, export.outputs if export else None, options):
                with whole_step():
                    if options.json:
                        print(reports.board_json(board), flush=True)
                    elif prints:
                        print("\n" * (count > 0) + reports.board_text(board), flush=True)
                    if export:
                        export.add(board)
                    count += 1
                if has_bar and bar.is_due:
                    bar.draw(count, None)
        except KeyboardInterrupt:
            if not count:
                raise
            is_interrupted = True
        finally:
            bar.hide()
        if export:
            is_interrupted |= finish_files(export, in_haste=is_interrupted)
    if export:
        tell_written(export)
    if options.skipper:
        options.skipper.tell_count()
    if is_interrupted:
        tell(f"Interrupted after {counted(count, 'board')}.")
    return INTERRUPTED if is_interrupted else 0


def _bid(
    table: SystemPair, judge: Judge | None, outputs: Outputs | None, options: Namespace
) -> Iterator[Board]:
    name, is_empty = input_name(options.file), True
    for board in read_boards(options.file, partial=True, on_damage=options.skipper):
        try:
            if refusal := outputs and outputs.refusal(board):
                raise IllegalError(refusal)
            bid = bid_board(table, _as_asked(board, options), judge)
        except IllegalError as error:
            if not options.skipper:
                raise IllegalError(f"{name}: {error}") from None
            options.skipper(IllegalError(f"{name}: {error}"))
        else:
            is_empty = False
            yield bid
    if is_empty:
        raise IllegalError(f"{name} has no board that can be bid")


def _as_asked(board: Board, options: Namespace) -> Board:
    dealer = board.dealer if options.dealer is None else options.dealer
    vulnerability = options.vul or board.vulnerability
    if (dealer, vulnerability) == (board.dealer, board.vulnerability):
        return board
    tags = {name: text for name, text in board.tags.items() if name not in _PAR_TAGS}
    if dealer != board.dealer:
        # The file's calls would fall to other seats.
        board = unchecked_replace(board, auction=())
    return replace(board, dealer=dealer, vulnerability=vulnerability, tags=tags)

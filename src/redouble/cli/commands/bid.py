"""`redouble bid`: one call, whole auctions, or what an auction means."""

import os
import sys
from argparse import Namespace

from redouble.bridge.auctions import Auction
from redouble.bridge.boards import Board, Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.hands import Hand
from redouble.bridge.scoring import Scoring
from redouble.cli.board_run import BoardRun
from redouble.cli.messages import BAD_INPUT
from redouble.cli.options import output
from redouble.cli.options.parser import (
    OptionParser,
    add_choice,
    add_number,
    executor_for,
    read_by,
    whole_number,
)
from redouble.cli.options.system import (
    add_board_options,
    add_calls_option,
    add_system_options,
    system_names,
    systems_for,
)
from redouble.formats.lines.hand_spotting import holds_a_hand
from redouble.parallel.executor import Executor
from redouble.reports import bid as reports
from redouble.reports import convention_cards as card_reports
from redouble.services import bid as service
from redouble.services.bid import DEFAULT_SAMPLES, MAX_SAMPLES, SCORINGS, Judge, SystemPair
from redouble.services.boards import BoardFile

_DESCRIPTION = """\
Bid by a system of rules. What it does depends on the options:

  --hand AKQ2.J93.T84.Q76 --auction "1NT P"  that hand's call, and its meaning
  --auction "1NT P 2C"                       what each call means and has shown
  FILE -o OUT                                a whole auction for each board
  --card --system "acol, multi"              a system's convention card
  --conventions                              the systems and conventions to choose from
  --check --system FILE                      the faults in a system's rules
"""


def main(arguments: list[str]) -> int:
    options = _options(arguments)
    if options.check:
        return _check(options)
    if options.card or options.conventions:
        print(_card(options) if options.card else _conventions(options))
        return 0
    systems, scoring = systems_for(options), Scoring(options.scoring or Scoring.IMPS)
    judge = (
        None if options.book else Judge(options.samples or DEFAULT_SAMPLES, scoring, options.seed)
    )
    with executor_for(options) as executor:
        if options.file is not None:
            return _bid_file(systems, judge, executor, options)
        auction = Auction(options.dealer or Seat.NORTH, options.auction or ())
        vulnerability = options.vul or Vulnerability.NONE
        if options.hand is None:
            calls = service.explain_auction(systems, auction, vulnerability)
            print(
                reports.explanation_json(calls) if options.json else reports.explanation_text(calls)
            )
            return 0
        verdict = service.bid_hand(
            systems, options.hand, auction, vulnerability, judge, executor=executor
        )
    print(reports.verdict_json(verdict) if options.json else reports.verdict_text(verdict, scoring))
    return 0


def _card(options: Namespace) -> str:
    cards = service.convention_cards(systems_for(options))
    return card_reports.json_lines(cards) if options.json else card_reports.cards_text(cards)


def _conventions(options: Namespace) -> str:
    if options.json:
        return card_reports.json_lines(service.conventions())
    return card_reports.conventions_text(service.conventions(), service.BUNDLED_SYSTEMS)


def _check(options: Namespace) -> int:
    has_errors = False
    for name, findings in service.check_systems(system_names(options)):
        print(reports.findings_text(name, findings), flush=True)
        has_errors |= any(finding.is_error for finding in findings)
    return BAD_INPUT if has_errors else 0


def _bid_file(
    systems: SystemPair, judge: Judge | None, executor: Executor, options: Namespace
) -> int:
    prints = options.json or not options.files
    run = BoardRun(options.skipper, bar=not (prints and sys.stdout.isatty()), prints=prints)
    export = output.open_export(options.files, options, executor) if options.files else None

    def deliver(board: Board) -> None:
        if options.json:
            print(reports.board_json(board), flush=True)
        elif prints:
            print("\n" if run.count else "", reports.board_text(board), sep="", flush=True)
        if export:
            export.add(board)

    with run.writing(export):
        refusal = export.outputs.refusal if export else None
        boards = BoardFile(options.file, skip=options.skipper, partial=True, refusal=refusal)
        bids = service.bid_boards(
            systems,
            boards,
            judge,
            dealer=options.dealer,
            vulnerability=options.vul,
            reject=boards.reject,
            executor=executor,
            progress=run.progress,
        )
        run.take(bids, deliver)
        boards.require_some(run.count, "bid")
    return run.status()


def _options(arguments: list[str]) -> Namespace:
    """`auction` is None if it is not given, and `files` are the outputs."""
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    parser.take_one(options, "hand")
    parser.take_one(options, "auction")
    if objection := _objection_to_job(options) or _objection_to_settings(options):
        parser.error(objection)
    options.files = output.chosen_outputs(options.outputs, options)
    return options


def _parser() -> OptionParser:
    parser = OptionParser("bid", _DESCRIPTION)
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="boards in any format, or - for standard input")
    add("--hand", type=read_by(Hand.parse), action="append", help="the hand whose turn it is")
    add_calls_option(parser, "the calls so far, from the dealer")
    add_board_options(parser, "the board's")
    output.add_board_outputs(parser)
    add("--json", action="store_true", help="print one JSON object for the call, or for each")
    add("--card", action="store_true", help="print the convention card in force, and bid nothing")
    add("--conventions", action="store_true", help="list the systems and conventions")
    add("--check", action="store_true", help="report the faults in the systems, and bid nothing")
    parser.add_skip_bad()
    parser.add_threads()
    group = parser.add_argument_group("simulation")
    add = group.add_argument
    add("--book", action="store_true", help="keep to the book, and simulate nothing")
    most = f"the most deals for one call (default: {DEFAULT_SAMPLES})"
    add_number(group, "--samples", most, 1, MAX_SAMPLES)
    scorings = [each.value for each in SCORINGS]
    add_choice(group, "--scoring", "what a call is to gain (default: imps)", scorings)
    add("--seed", type=whole_number(None), default=0, help="simulate other deals (default: 0)")
    add_system_options(parser)
    output.add_output_options(parser)
    return parser


def _objection_to_job(options: Namespace) -> str:
    has_calls = options.hand is not None or options.auction is not None
    if options.card + options.conventions + options.check > 1:
        return "give only one of --card, --conventions and --check"
    if options.conventions:
        is_alone = not (has_calls or options.file or any(system_names(options)))
        return "" if is_alone else "--conventions lists them all. For a system's own, give --card"
    if options.card:
        is_alone = not (has_calls or options.file)
        return "" if is_alone else "--card goes with the systems' options and --json alone"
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

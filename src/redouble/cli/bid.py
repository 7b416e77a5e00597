"""`redouble bid`: one call, whole auctions, or what an auction means."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace

from redouble.bridge.boards import Board, Vulnerability, unchecked_replace
from redouble.bridge.cards import Seat
from redouble.bridge.errors import IllegalError
from redouble.cli import bid_reports as reports
from redouble.cli.bid_options import bid_options
from redouble.cli.interrupts import whole_step
from redouble.cli.main import BAD_INPUT, INTERRUPTED
from redouble.cli.messages import counted, tell
from redouble.cli.output_options import export_to, finish_files, tell_written
from redouble.cli.system_options import system_paths, table_for
from redouble.formats.boards_file import read_boards
from redouble.formats.input_files import input_name
from redouble.formats.outputs import Outputs
from redouble.robot.bidding.borel import DEFAULT_SAMPLES, Judge, Scoring
from redouble.robot.bidding.decisions import bid_board, decide
from redouble.robot.bidding.explanation import explain
from redouble.robot.bidding.turns import Table
from redouble.simulation.progress_bar import ProgressBar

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
    turn = table.turn(dealer, vulnerability, options.auction or ())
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
    from redouble.robot.bidding.checker import check_system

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


def _bid_file(table: Table, judge: Judge | None, options: Namespace) -> int:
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
    table: Table, judge: Judge | None, outputs: Outputs | None, options: Namespace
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

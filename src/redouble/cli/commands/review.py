"""`redouble review`: the par of played boards, the cards that cost, and each player's totals."""

import sys
import tempfile
from argparse import Namespace
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TextIO, cast

from redouble.analysis.review import Review, review
from redouble.analysis.review_totals import ReviewTotals
from redouble.bridge.boards import Board
from redouble.bridge.deals import Deal
from redouble.bridge.tables import TrickTable
from redouble.bridge.wording import counted
from redouble.cli.board_tally import tally_for
from redouble.cli.interrupts import whole_step
from redouble.cli.messages import tell
from redouble.cli.options.parser import OptionParser
from redouble.cli.options.skipping import add_skip_option
from redouble.cli.status import INTERRUPTED
from redouble.formats.atomic import whole_text_file
from redouble.formats.input_files import input_name
from redouble.formats.read import read_boards
from redouble.reports import solve as solve_reports
from redouble.reports.review.html import HtmlReport
from redouble.reports.review.text import JsonReport, Report, TextReport
from redouble.solver.batch import SolvingBatch
from redouble.solver.solver import DEFAULT_MEMORY_MB, Solver

_HTML, _JSON, _TEXT = (".html", ".htm"), (".jsonl", ".json"), (".txt",)
# Enough for a file that lists one room's boards, and then the other's.
_DEALS_REMEMBERED = 4096


def main(arguments: list[str]) -> int:
    options, totals = _options(arguments), ReviewTotals()
    tally = tally_for(options.file)
    batch = SolvingBatch(options.threads, DEFAULT_MEMORY_MB, tally)
    boards = read_boards(options.file, on_damage=options.skipper)
    is_interrupted = False
    with ExitStack() as stack:
        reports = [_file_report(path, options.file, stack) for path in options.outputs]
        if options.prints:
            reports.append(JsonReport(sys.stdout) if options.json else TextReport(sys.stdout))
        try:
            for each in stack.enter_context(closing(_reviews(batch, boards, options.par))):
                warning = each.table and solve_reports.table(each.board, each.table).warning
                if warning or (options.prints and sys.stdout.isatty()):
                    tally.hide()
                with whole_step():
                    totals.add(each)
                    for report in reports:
                        report.add(each)
                if warning:
                    tell(f"warning: {warning}")
        except KeyboardInterrupt:
            if not totals.boards:
                raise
            tally.hide()
            is_interrupted = True
        for report in reports:
            report.finish(totals)
    if options.outputs:
        names = ", ".join(map(str, options.outputs))
        tell(f"Review of {counted(totals.boards, 'board')} written to {names}.")
    if options.skipper:
        options.skipper.tell_count()
    if is_interrupted:
        tell(f"Interrupted after {counted(totals.boards, 'board')}.")
    return INTERRUPTED if is_interrupted else 0


def _options(arguments: list[str]) -> Namespace:
    parser = OptionParser(
        prog="redouble review",
        description="Show each played board's par and the cards that cost a trick, double dummy, "
        "and each player's totals.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", metavar="FILE", help="played boards, as PBN or LIN, or - for standard input")
    add(
        "-o",
        dest="outputs",
        action="append",
        type=Path,
        default=[],
        metavar="FILE",
        help="write the review as .html, .txt or .jsonl; may be repeated",
    )
    add("--json", action="store_true", help="print one JSON object a board, and then the totals")
    add("--no-par", dest="par", action="store_false", help="leave out par, which is the slow part")
    add_skip_option(parser)
    parser.add_threads()
    options = parser.parse_args(arguments)
    options.outputs = list(dict.fromkeys(options.outputs))
    for path in options.outputs:
        if path.suffix.lower() not in _HTML + _JSON + _TEXT:
            parser.error(f"cannot write {path}: a review is .html, .txt or .jsonl")
    has_json = any(path.suffix.lower() in _JSON for path in options.outputs)
    options.prints = not options.outputs or (options.json and not has_json)
    return options


def _file_report(path: Path, source: str, stack: ExitStack) -> Report:
    out, suffix = stack.enter_context(whole_text_file(path)), path.suffix.lower()
    if suffix not in _HTML:
        return JsonReport(out) if suffix in _JSON else TextReport(out)
    spool = stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8"))  # noqa: SIM115
    return HtmlReport(out, cast(TextIO, spool), Path(input_name(source)).name)


class _SharedTable:
    """The first record of a deal solves it, for all the tables at which the deal was played."""

    is_wanted = True
    table: TrickTable | None = None


class _Job(NamedTuple):
    board: Board
    shared: _SharedTable
    solves_table: bool


def _reviews(
    batch: SolvingBatch, boards: Iterator[Board], par: bool
) -> Generator[Review, None, None]:
    @lru_cache(maxsize=_DEALS_REMEMBERED)
    def shared_by(_deal: Deal) -> _SharedTable:
        return _SharedTable()

    def job_for(board: Board) -> _Job:
        shared = shared_by(board.deal)
        solves_table, shared.is_wanted = par and shared.is_wanted, False
        return _Job(board, shared, solves_table)

    def answer(solver: Solver, job: _Job) -> tuple[Review, _SharedTable]:
        return review(job.board, par=job.solves_table, solver=solver), job.shared

    with closing(batch.answers(answer, map(job_for, boards))) as answers:
        for found, shared in answers:
            shared.table = shared.table or found.table
            yield replace(found, table=shared.table)

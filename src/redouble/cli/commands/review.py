"""`redouble review`: the par of played boards, the cards that cost, and each player's totals."""

import sys
import tempfile
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO, cast

from redouble.bridge.boards import Board
from redouble.bridge.wording import counted
from redouble.cli.board_run import BoardRun
from redouble.cli.messages import tell
from redouble.cli.options.parser import OptionParser, executor_for
from redouble.formats.atomic import whole_text_file
from redouble.reports import solve as solve_reports
from redouble.reports.review.html import HtmlReport
from redouble.reports.review.text import JsonReport, ReviewReport, TextReport
from redouble.services.boards import BoardFile
from redouble.services.review import Review, ReviewTotals, review_boards

_HTML, _JSON, _TEXT = (".html", ".htm"), (".jsonl", ".json"), (".txt",)


def main(arguments: list[str]) -> int:
    options, totals = _options(arguments), ReviewTotals()
    run = BoardRun(options.skipper, prints=options.prints)
    boards = BoardFile(options.file, skip=options.skipper)

    def deliver(result: tuple[Board, Review]) -> None:
        board, review = result
        totals.add(review)
        for report in reports:
            report.add(review)
        if warning := review.table and solve_reports.table(board, review.table).warning:
            run.warn(warning)

    with executor_for(options) as executor, ExitStack() as files:
        reports = [_file_report(path, boards.name, files) for path in options.outputs]
        if options.prints:
            reports.append(JsonReport(sys.stdout) if options.json else TextReport(sys.stdout))
        results = review_boards(boards, par=options.par, executor=executor, progress=run.progress)
        run.take(results, deliver)
        for report in reports:
            report.finish(totals)
    if options.outputs:
        names = ", ".join(map(str, options.outputs))
        tell(f"Review of {counted(totals.boards, 'board')} written to {names}.")
    return run.status()


def _options(arguments: list[str]) -> Namespace:
    parser = OptionParser(
        "review",
        "Show each played board's par and the cards that cost a trick, double dummy, "
        "and each player's totals.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", help="played boards, as PBN or LIN, or - for standard input")
    parser.add_outputs("write the review as .html, .txt or .jsonl; may be repeated")
    add("--json", action="store_true", help="print one JSON object a board, and then the totals")
    add("--no-par", dest="par", action="store_false", help="leave out par, which is the slow part")
    parser.add_skip_bad()
    parser.add_threads()
    options = parser.parse_args(arguments)
    options.outputs = list(dict.fromkeys(map(Path, options.outputs)))
    for path in options.outputs:
        if path.suffix.lower() not in _HTML + _JSON + _TEXT:
            parser.error(f"cannot write {path}: a review is .html, .txt or .jsonl")
    has_json = any(path.suffix.lower() in _JSON for path in options.outputs)
    options.prints = not options.outputs or (options.json and not has_json)
    return options


def _file_report(path: Path, source: str, stack: ExitStack) -> ReviewReport:
    out, suffix = stack.enter_context(whole_text_file(path)), path.suffix.lower()
    if suffix not in _HTML:
        return JsonReport(out) if suffix in _JSON else TextReport(out)
    spool = stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8"))  # noqa: SIM115
    return HtmlReport(out, cast(TextIO, spool), Path(source).name)

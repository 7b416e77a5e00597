"""`redouble review`: one player's mistakes, or every card that cost double dummy."""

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
from redouble.cli.options.parser import OptionParser, add_choice, add_number, executor_for
from redouble.cli.options.system import add_system_options, systems_for
from redouble.formats.atomic import whole_text_file
from redouble.reports import solve as solve_reports
from redouble.reports.review.html import HtmlReport
from redouble.reports.review.text import JsonReport, ReviewReport, TextReport
from redouble.services.boards import BoardFile
from redouble.services.review import Review, ReviewTotals, review_boards

_HTML, _JSON, _TEXT = (".html", ".htm"), (".jsonl", ".json"), (".txt",)
_FOR_ONE_PLAYER = ("room", "scoring", "seed", "system", "ns_system", "ew_system")


def main(arguments: list[str]) -> int:
    options = _options(arguments)
    run = BoardRun(options.skipper, prints=options.prints)
    count = (_review_cards if options.player is None else _review_player)(options, run)
    if options.outputs:
        names = ", ".join(map(str, options.outputs))
        tell(f"Review of {counted(count, 'board')} written to {names}.")
    return run.status()


def _review_player(options: Namespace, run: BoardRun) -> int:
    # Only now, since they bring in the robot.
    from redouble.reports.review.player import write_json, write_text
    from redouble.reports.review.player_page import write_page
    from redouble.services.player_review import JudgedBoard, review_player

    boards, judged = (
        BoardFile(options.file, skip=options.skipper, partial=True),
        list[JudgedBoard](),
    )
    with executor_for(options) as executor, ExitStack() as files:
        found = review_player(
            boards,
            options.player,
            systems_for(options),
            room=options.room,
            scoring=options.scoring or "imps",
            seed=options.seed or 0,
            executor=executor,
            progress=run.progress,
        )
        outputs = [(files.enter_context(whole_text_file(path)), path) for path in options.outputs]
        run.take(found.boards, judged.append)
        review = found.review(judged)
        for out, path in outputs:
            suffix = path.suffix.lower()
            write = write_page if suffix in _HTML else write_json if suffix in _JSON else write_text
            write(review, out)
        if options.prints:
            (write_json if options.json else write_text)(review, sys.stdout)
    return len(judged)


def _review_cards(options: Namespace, run: BoardRun) -> int:
    boards, totals = BoardFile(options.file, skip=options.skipper), ReviewTotals()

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
    return totals.boards


def _options(arguments: list[str]) -> Namespace:
    parser = OptionParser(
        "review",
        "With --player, judge one player's calls and cards on what that player could know. "
        "Without it, show each board's par and the cards that cost a trick, double dummy.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", help="played boards, as PBN or LIN, or - for standard input")
    parser.add_outputs("write the review as .html, .txt or .jsonl; may be repeated")
    add("--json", action="store_true", help="print one JSON object a board, and one for the totals")
    add("--no-par", dest="par", action="store_false", help="leave out par, which is the slow part")
    parser.add_skip_bad()
    parser.add_threads()
    group = parser.add_argument_group("one player")
    group.add_argument("--player", metavar="WHO", help="a seat, or all or part of a name")
    group.add_argument("--room", help="only the boards of this room, such as open or closed")
    add_choice(group, "--scoring", "what costs are in (default: imps)", ("imps", "matchpoints"))
    add_number(group, "--seed", "draw other layouts (default: 0)", None)
    add_system_options(parser)
    options = parser.parse_args(arguments)
    for name in _FOR_ONE_PLAYER if options.player is None else ():
        if getattr(options, name) is not None:
            parser.error(f"--{name.replace('_', '-')} is for one player's review: add --player")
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

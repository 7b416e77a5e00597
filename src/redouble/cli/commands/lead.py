"""`redouble lead`: which opening lead."""

import os
from argparse import Namespace
from collections.abc import Iterable
from functools import partial

from redouble.bridge.boards import Board
from redouble.bridge.cards import Card, Seat
from redouble.bridge.errors import InputError, RedoubleError
from redouble.bridge.hands import Hand
from redouble.bridge.wording import listed
from redouble.cli.board_run import BoardRun
from redouble.cli.messages import tell
from redouble.cli.options.parser import OptionParser, add_number, executor_for, read_by
from redouble.cli.options.system import systems_for
from redouble.cli.questions import ask, parse_question, question_parser, settings_for, tell_warnings
from redouble.formats.lines.hand_spotting import holds_a_hand
from redouble.reports import questions as reports
from redouble.services.boards import BoardFile
from redouble.services.lead import (
    DEFAULT_BOARD_SAMPLES,
    DEFAULT_SAMPLES,
    BoardLead,
    BoardTerms,
    LeadQuestion,
    LeadSummary,
    lead,
    lead_boards,
)

_DESCRIPTION = """\
Rank a hand's opening leads, double dummy, on deals that fit what is known:

  --hand K973.Q8642.J5.T4 --auction "1NT P 3NT P P P"
  --hand K973.Q8642.J5.T4 --contract "4S by South" --where "spades(south) >= 6"
  match.pbn --board 7
"""
# The options for one typed hand, by where their values go.
_FOR_A_HAND = {
    **{name: f"--{name}" for name in ("hand", "auction", "explain", "dealer", "vul", "chart")},
    **{name: f"--{name}" for name in ("contract", "declarer", "played")},
    "outputs": "-o",
}


def main(arguments: list[str]) -> int:
    parser = _parser()
    options = parse_question(parser, arguments)
    if options.file is not None:
        if holds_a_hand(options.file) and not os.path.lexists(options.file):
            parser.error(f"there is no file '{options.file}'; give a hand with --hand")
        for name, flag in _FOR_A_HAND.items():
            if getattr(options, name) not in (None, []):
                parser.error(f"{flag} is for a hand that you type, and not for a FILE of boards")
        return _lead_file(options)
    if options.hand is None:
        parser.error("give your --hand, or a FILE of boards")
    if options.board or options.skipper:
        parser.error(f"{'--board' if options.board else '--skip-bad'} goes with a FILE of boards")
    if not options.auction and options.contract is None:
        parser.error("give the --auction, or a --contract such as '3NT by South'")
    given = {name: getattr(options, name) for name in ("contract", "declarer", "played")}
    return ask(partial(lead, **given), options)


def _parser() -> OptionParser:
    parser = question_parser("lead", _DESCRIPTION, LeadQuestion.SCORINGS)
    add = parser.add_argument
    add("--hand", type=read_by(Hand.parse), action="append", help="your hand")
    add("--played", type=read_by(Card.parse), metavar="CARD", help="say how this lead ranks")
    add = parser.add_argument_group("without an auction").add_argument
    add("--contract", help="such as 3NT, '4SX by East' or 6H-N")
    add("--declarer", type=read_by(Seat.parse), metavar="SEAT", help="if --contract names none")
    rule = f"Without --board, each board gets {DEFAULT_BOARD_SAMPLES} deals by default."
    group = parser.add_argument_group("from recorded boards", rule)
    help = "boards with auctions in any format, or - for standard input"
    group.add_argument("file", nargs="?", metavar="FILE", help=help)
    add_number(group, "--board", "only this board, in full; may be repeated", 1, action="append")
    parser.add_skip_bad()
    return parser


def _lead_file(options: Namespace) -> int:
    file = BoardFile(options.file, skip=options.skipper, partial=True)
    terms = BoardTerms(systems_for(options), options.where, options.exact)
    settings = settings_for(options, DEFAULT_SAMPLES if options.board else DEFAULT_BOARD_SAMPLES)
    run, summary, told = BoardRun(options.skipper), LeadSummary(), set[str]()
    last = None

    def show(result: BoardLead) -> None:
        nonlocal last
        board, ranking = result.board, result.ranking
        summary.add(result)
        if ranking is None:
            run.warn(reports.skipped_text(result))
            return
        tell_warnings(ranking.warnings, told)
        if options.json:
            print(reports.as_json(ranking, board), flush=True)
        else:
            text = reports.board_text(board, ranking, in_full=bool(options.board))
            print(f"\n{text}" if last else text, flush=True)
        last = ranking

    with executor_for(options) as executor:
        boards = _chosen(file, options.board) if options.board else file
        results = lead_boards(boards, terms, settings, executor=executor, progress=run.progress)
        run.take(results, show, keeps_after=(KeyboardInterrupt, RedoubleError))
    if last and not options.board:
        text = reports.summary_text(summary, last)
        tell(text) if options.json else print(f"\n{text}")
    status = run.status()
    if not status:
        file.require_some(summary.boards, "used for a lead")
    return status


def _chosen(file: BoardFile, numbers: Iterable[int]) -> list[Board]:
    boards = [board for board in file if board.number in numbers]
    if missing := sorted(set(numbers) - {board.number for board in boards}):
        raise InputError(f"{file.name} has no board {listed(missing, 'or')}")
    return boards

"""`redouble solve`: double-dummy tricks, par, card values and traces."""

import json
import os
import re
import sys
from argparse import Action, ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from redouble.bridge.boards import Board, Vulnerability
from redouble.bridge.cards import HAND_SIZE, Seat, parse_cards
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.bridge.scoring import Contract, Strain
from redouble.cli.board_run import BoardRun
from redouble.cli.options.parser import (
    OptionParser,
    add_number,
    executor_for,
    read_by,
    whole_number,
)
from redouble.cli.options.resume import resuming
from redouble.formats.atomic import whole_text_file
from redouble.formats.lines.hand_spotting import holds_a_hand
from redouble.reports.solve import SolveReport
from redouble.services.boards import BoardFile
from redouble.services.solve import DEFAULT_MEMORY_MB, MAX_MEMORY_MB, SolveQuestion, solve

# No score is a single digit, so the comma of 1,100 parts nothing.
_BETWEEN_SCORES = re.compile(r"\s|(?<!\b[1-9]),|,(?!\d{3}\b)")

_DESCRIPTION = """\
Play deals double dummy. What it answers depends on the options:

  (none)                                 the table of tricks, and par
  --strain S --declarer N                declarer's tricks
  --strain S --declarer N --at-least 10  whether declarer takes that many
  --contract 4SX --declarer N            the tricks and the score
  --strain S --leader W --played "SK S3" what each legal card is worth
  --trace                                declarer's tricks after each card played
"""


def parse_options(arguments: list[str]) -> Namespace:
    """A contract's strain is also given as `strain`."""
    parser = _parser()
    options, unknown = parser.parse_known_args(_one_value_to_a_flag(arguments))
    if options.file and holds_a_hand(options.file) and not os.path.exists(options.file):  # noqa: PTH110
        parser.error(
            f"there is no file '{options.file}'; give a deal as --deal \"N:...\", in quotes"
        )
    if unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    if options.contract:
        options.strain = options.contract.strain
    if objection := _objection(options):
        parser.error(objection)
    if options.outputs:
        _check_output(parser, options)
    return options


def _check_output(parser: OptionParser, options: Namespace) -> None:
    from redouble.formats.registry import OUTPUT_FORMATS

    name, *others = options.outputs
    if others or not name:
        parser.error("give -o once, with a file's name")
    suffix = Path(name).suffix.lower()
    if suffix in (".json", ".jsonl"):
        options.json = True
    elif suffix != ".txt" and any(suffix in target.extensions for target in OUTPUT_FORMATS):
        parser.error(
            f"-o writes the answers as text or JSON, not as {suffix}. For boards with their "
            f"tables, use: redouble deal -e 1 --input FILE --double-dummy -o {name}"
        )


def _one_value_to_a_flag(arguments: list[str]) -> list[str]:
    """Else argparse takes `-400,50` for a flag, and a second card for the file."""
    words: list[str] = []
    flag = None
    for place, word in enumerate(arguments):
        if word == "--":
            return words + arguments[place:]
        if re.match(r"-(?!\d)", word):
            flag = word.partition("=")[0]
            words.append(word)
        elif flag == "--against" or (flag == "--played" and _is_cards(word)):
            if words[-1] == flag:
                words.pop()
            words.append(f"{flag}={word}")
        else:
            flag = None
            words.append(word)
    return words


def _is_cards(text: str) -> bool:
    try:
        return bool(parse_cards(text))
    except InputError:
        return False


def _scores(text: str) -> list[int]:
    try:
        words = [word for word in _BETWEEN_SCORES.split(text) if word] or [text]
        return list(map(whole_number(None), words))
    except ArgumentTypeError as error:
        raise ArgumentTypeError(f"{error}; if it is the file, put the file first") from None


class _Once(Action):
    """Keeping only the last of two would answer less than was asked."""

    def __call__(
        self, _parser: ArgumentParser, options: Namespace, value: object, _flag: str | None = None
    ) -> None:
        if getattr(options, self.dest) not in (None, value):
            raise ArgumentError(self, "give it only once")
        setattr(options, self.dest, value)


def _parser() -> OptionParser:
    parser = OptionParser("solve", _DESCRIPTION)
    add, seat = parser.add_argument, read_by(Seat.parse)
    once = partial(add, action=_Once)
    add("file", nargs="?", metavar="FILE", help="a file of deals, or - for standard input")
    once("--deal", type=read_by(Deal.parse), metavar="PBN", help="one deal, or an ending")
    strain = partial(parser.add_mutually_exclusive_group().add_argument, action=_Once)
    strain("--strain", type=read_by(Strain.parse), help="S, H, D, C or NT")
    strain("--contract", type=read_by(Contract.parse), help="such as 3NT or 4SX")
    once("--declarer", type=seat, metavar="SEAT", help="N, E, S or W")
    once("--leader", type=seat, metavar="SEAT", help="who leads to the deal's first trick")
    add(
        "--played",
        type=read_by(parse_cards),
        action="extend",
        metavar="CARDS",
        help="the deal's cards played so far, in order",
    )
    once("--at-least", type=whole_number(0, HAND_SIZE), metavar="N", help="ask only yes or no")
    parser.add_skip_bad()
    add("--trace", action="store_true", help="follow --played, or else the file's recorded play")
    add(
        "--against",
        type=_scores,
        action="extend",
        default=[],
        metavar="SCORES",
        help="North-South's scores at other tables, for --contract's IMPs and matchpoints",
    )
    once("--dealer", type=seat, metavar="SEAT", help="default: the board's, or North for --deal")
    once(
        "--vul",
        type=read_by(Vulnerability.parse),
        help="none, NS, EW or both (default: the board's, or none for --deal)",
    )
    add("--json", action="store_true", help="print one JSON object a board")
    parser.add_outputs("write the answers to FILE; as JSON if its name ends in .json or .jsonl")
    parser.add_resume()
    parser.add_threads()
    parser.add_cluster()
    memory = f"the most that each thread's cache may take (default: {DEFAULT_MEMORY_MB})"
    add_number(
        parser, "--memory", memory, 1, MAX_MEMORY_MB, default=DEFAULT_MEMORY_MB, metavar="MB"
    )
    return parser


def _objection(options: Namespace) -> str | None:
    declarer, leader = options.declarer, options.leader
    has_seat = declarer is not None or leader is not None
    has_cards = options.played is not None
    is_position = leader is not None or has_cards or options.trace
    is_yes_or_no = options.at_least is not None
    objections = {
        "give either a file or --deal PBN": options.file is None and options.deal is None,
        f"give either a file or --deal PBN, but '{options.file}' is taken for a file": (
            options.file is not None and options.deal is not None
        ),
        "--leader must be on the left of --declarer; one of them is enough": (
            declarer is not None and leader not in (None, declarer.after())
        ),
        "--at-least goes with --strain and --declarer alone": (
            is_yes_or_no and (declarer is None or is_position or options.contract)
        ),
        "--against goes with --contract and --declarer alone": (
            options.against and (not options.contract or is_position)
        ),
        "say what is trumps, with --strain or --contract": (
            not options.strain and (has_seat or has_cards or (options.trace and options.deal))
        ),
        "say who is to lead or declare, with --leader or --declarer": (
            options.strain and not has_seat
        ),
        "with a strain, --trace follows --played; without one, a file's recorded play": (
            options.trace and options.strain and not has_cards
        ),
    }
    return next((text for text, applies in objections.items() if applies), None)


def main(arguments: list[str]) -> int:
    options = parse_options(arguments)
    (output,) = options.outputs or ["-"]
    question = SolveQuestion(
        strain=options.strain,
        contract=options.contract,
        declarer=options.declarer,
        leader=options.leader,
        played=options.played,
        at_least=options.at_least,
        against=options.against,
        trace=options.trace,
        dealer=options.dealer,
        vulnerability=options.vul,
    )
    boards: Iterable[Board] = (
        [Board(options.deal)]
        if options.file is None
        else BoardFile(options.file, skip=options.skipper, detail=question.detail)
    )
    with (
        resuming(options, options.file) as resumption,
        nullcontext(sys.stdout)
        if output == "-"
        else whole_text_file(Path(output), outlasts_ctrl_c=not resumption.checkpoint) as out,
        executor_for(options) as executor,
    ):
        run = BoardRun(options.skipper, prints=output == "-" or out.isatty())

        def write(report: SolveReport) -> None:
            gap = "\n" if run.count and "\n" in report.text else ""
            text = json.dumps(report.keys) if options.json else gap + report.text
            print(text, file=out, flush=True)
            if report.warning:
                run.warn(report.warning)

        reports = solve(
            boards,
            question,
            memory_mb=options.memory,
            executor=executor,
            progress=run.progress,
            checkpoint=resumption.checkpoint,
        )
        # The checkpoint keeps what is finished.
        run.take(reports, write, keeps_after=())
    return run.status()

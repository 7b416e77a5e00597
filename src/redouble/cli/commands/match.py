"""`redouble match`: a duplicate match between two bidders, or teams that also play the cards."""

import json
import re
import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, nullcontext
from itertools import chain, islice
from typing import TypeVar

from redouble.api.dealing import deals
from redouble.bridge.boards import DUPLICATE_CYCLE, Board, unchecked_replace
from redouble.bridge.errors import InputError, RedoubleError
from redouble.bridge.wording import counted
from redouble.cli.interrupts import noting_interrupt
from redouble.cli.match_teams import bidders_for, seated
from redouble.cli.messages import tell
from redouble.cli.options.bluechip import DEFAULT_PORT, LOOPBACK, add_protocol_options, address
from redouble.cli.options.cluster import add_cluster_option, cluster_for
from redouble.cli.options.output import add_trust_option, finish_files, tell_written
from redouble.cli.options.parser import OptionParser, seconds, whole_number
from redouble.cli.options.skipping import add_skip_option
from redouble.cli.status import INTERRUPTED
from redouble.formats.outputs import Output
from redouble.formats.read import read_boards
from redouble.formats.reading import Detail
from redouble.formats.registry import target_for
from redouble.formats.writing import Style
from redouble.generator.seeds import fresh_seed
from redouble.parallel.backing import Backing
from redouble.parallel.executor import Executor
from redouble.parallel.processes import process_map
from redouble.reports import match as reports
from redouble.robot.bidding.bidders import RuleBidder
from redouble.robot.bidding.rule_files.reader import STANDARD
from redouble.robot.bidding.simulation.borel import DEFAULT_SAMPLES, MAX_SAMPLES
from redouble.robot.match import MatchScore, Swing, check_whole
from redouble.robot.play import settings
from redouble.solver.batch import Tally, TallyBar
from redouble.solver.export import Export
from redouble.solver.stored_tables import with_believed_tables

_Value = TypeVar("_Value")

DEFAULT_BOARDS = 100
_MOST_BOARDS = 10**12
_DEFAULT_RULES = 10
_TIMEOUT = 300
# What the protocol asks of a table between tricks.
_PAUSE = 1
_TEAMS = ("first", "second")
_WHO = {
    "first": (True, False),
    "second": (False, True),
    "both": (True, True),
    "none": (False, False),
}


def parse_options(arguments: list[str]) -> Namespace:
    """Adds `simulating`, `planning` and `remotes`, which say it of each team. `card_samples` and
    `time` are pairs too."""
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    if "" in (options.first, options.second):
        parser.error(f"--first and --second need a file's name, or '{STANDARD}'")
    options.remotes = _WHO[options.remote or "none"]
    options.play = options.play or any(options.remotes)
    if objection := _objection_to_teams(options):
        parser.error(objection)
    _settle_teams(options)
    if options.samples and not any(options.simulating) and not options.play:
        parser.error("--samples needs a bidder that simulates: add --simulate")
    options.samples = options.samples or DEFAULT_SAMPLES
    if options.skipper and options.file is None:
        parser.error("--skip-bad needs a file of boards")
    if options.rule is not None and not re.fullmatch(r".+:\d+", options.rule):
        parser.error(f"--rule takes a file and a line, such as mine.rules:12, not '{options.rule}'")
    if options.rule and not options.worst:
        parser.error("--rule chooses among the worst boards: add --worst N")
    if "-" in options.outputs:
        parser.error("-o needs a file, since the report goes to standard output")
    return options


def _objection_to_teams(options: Namespace) -> str:
    if not options.play and (options.plan or options.card_samples or options.time):
        return "--plan, --card-samples and --time are for the play of the cards: add --play"
    if not any(options.remotes):
        given = options.listen, options.timeout, options.pause is not None
        if any(given) or options.no_alerts or options.trace:
            return "--listen, --timeout, --pause, --no-alerts and --trace need --remote"
        return ""
    if options.cluster:
        return "other programs play one board at a time: drop --cluster"
    for team, is_remote in zip(_TEAMS, options.remotes, strict=True):
        if is_remote and team in (options.simulate, options.plan):
            return f"the {team} team is remote, so --simulate and --plan cannot name it"
        if is_remote and getattr(options, team) != STANDARD:
            return f"the {team} team is remote, and bids by its own system: drop --{team}"
    return ""


def _settle_teams(options: Namespace) -> None:
    options.planning = _WHO[options.plan or "both"]
    samples = options.samples or settings.DEFAULT_SAMPLES
    options.card_samples = options.card_samples or (samples, samples)
    options.time = options.time or (None, None)
    traits = (options.first, options.second), options.planning, options.card_samples, options.time
    # Teams that are alike in everything would tie every board.
    usual = "first" if all(first == second for first, second in traits) else "none"
    options.simulating = _WHO[options.simulate or ("both" if any(options.remotes) else usual)]
    options.listen = options.listen or (LOOPBACK, DEFAULT_PORT)
    options.timeout = options.timeout or _TIMEOUT
    options.pause = _PAUSE if options.pause is None else options.pause


def _for_each_team(read: Callable[[str], _Value]) -> Callable[[str], tuple[_Value, _Value]]:
    """Not a comma, which may part a number's thousands."""

    def read_both(text: str) -> tuple[_Value, _Value]:
        if len(parts := text.split("/")) > 2:
            raise ArgumentTypeError("give one value, or the first team's and the second's as A/B")
        return read(parts[0]), read(parts[-1])

    return read_both


def _add_play_options(parser: OptionParser) -> None:
    add = parser.add_argument_group("the play", "A/B gives each team its own value.").add_argument
    add("--play", action="store_true", help="play the cards, instead of scoring double dummy")
    add("--plan", choices=_WHO, help="who declares with the planner (default: both)")
    add(
        "--card-samples",
        type=_for_each_team(whole_number(1, settings.MAX_SAMPLES)),
        metavar="N",
        help=f"the most deals for one card (default: --samples, or {settings.DEFAULT_SAMPLES})",
    )
    add(
        "--time",
        type=_for_each_team(seconds),
        metavar="SECONDS",
        help="a player's time for one deal's cards; a seed then no longer repeats the play",
    )

    group = parser.add_argument_group("other programs, by the Blue Chip protocol")
    group.add_argument(
        "--remote",
        choices=(*_TEAMS, "both"),
        help="who connects: the first team sits North-South, the second East-West. Implies --play",
    )
    group.add_argument(
        "--listen",
        type=address,
        metavar="HOST:PORT",
        help=f"where they connect; port 0 is any free one (default: {LOOPBACK}:{DEFAULT_PORT})",
    )
    add_protocol_options(group, _TIMEOUT, _PAUSE)


def _parser() -> OptionParser:
    parser = OptionParser(
        prog="redouble match",
        description="Bid each board twice, with the bidders changing sides, and score the "
        "contracts double dummy, or play them out. Other programs may take either side.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="boards in any format (default: fresh deals)")
    add(
        "-n",
        dest="count",
        type=whole_number(1, _MOST_BOARDS),
        metavar="COUNT",
        help=f"how many boards (default: {DEFAULT_BOARDS}, or all of the file's)",
    )
    add("--seed", type=whole_number(0), metavar="S", help="repeat a match")
    add_skip_option(parser)
    add_trust_option(parser)
    parser.add_threads()
    add_cluster_option(parser)

    add = parser.add_argument_group("the bidders").add_argument
    for bidder in ("first", "second"):
        add(
            f"--{bidder}",
            default=STANDARD,
            metavar="SYSTEM",
            help=f"the {bidder} bidder's file of rules (default: {STANDARD}, the bundled 2/1)",
        )
    add(
        "--simulate",
        choices=_WHO,
        help="who may overrule the book (default: none; first if the teams are otherwise alike; "
        "our robot against another program)",
    )
    add(
        "--samples",
        type=whole_number(1, MAX_SAMPLES),
        metavar="N",
        help=f"the most deals for one decision (default: {DEFAULT_SAMPLES})",
    )

    _add_play_options(parser)

    add = parser.add_argument_group("the report").add_argument
    add(
        "--rules",
        type=whole_number(0),
        default=_DEFAULT_RULES,
        metavar="N",
        help=f"list each bidder's N rules that lost most (default: {_DEFAULT_RULES})",
    )
    add(
        "--worst",
        type=whole_number(1),
        default=0,
        metavar="N",
        help="show the N boards on which the first bidder lost most",
    )
    add("--rule", metavar="FILE:LINE", help="take the worst boards from those blamed on this rule")
    add(
        "-o",
        dest="outputs",
        action="append",
        default=[],
        metavar="FILE",
        help="write both auctions, and any play, of the worst boards, or without --worst of all",
    )
    add("--json", action="store_true", help="print one JSON object")
    return parser


class _Worst:
    """The boards on which the first bidder lost most, and the earlier of two that lost alike."""

    def __init__(self, count: int, place: str | None) -> None:
        self._count, self._place = count, place
        self.swings: list[Swing] = []

    def add(self, swing: Swing) -> None:
        if swing.imps < 0 and self._is_wanted(swing):
            self.swings = sorted([*self.swings, swing], key=lambda each: each.imps)[: self._count]

    def _is_wanted(self, swing: Swing) -> bool:
        call = swing.parting_call(0)
        place = call.reason.place if call and call.reason else ""
        return self._place is None or f"/{place}".replace("\\", "/").endswith(f"/{self._place}")


def main(arguments: list[str]) -> int:
    options = parse_options(arguments)
    if options.seed is None:
        options.seed = fresh_seed()
    bidders, standing = bidders_for(options), MatchScore()
    worst = _Worst(options.worst, options.rule and options.rule.replace("\\", "/"))
    outputs = [Output(path, target_for(path, None)) for path in options.outputs]
    # The boards come with no table that is not believed.
    with (
        cluster_for(options) as cluster,
        Export(outputs, Style(), options.threads, trusts_tables=True, backing=Backing(cluster))
        if outputs
        else nullcontext() as export,
    ):
        saving = None if options.worst else export
        cause = _play(bidders, options, standing, worst, saving, cluster)
        if options.json:
            print(json.dumps(reports.keys(options, standing, worst.swings)))
        else:
            print(reports.text(options, standing, worst.swings))
        if export:
            for swing in worst.swings:
                _save(swing, export, options)
            if finish_files(export, in_haste=isinstance(cause, KeyboardInterrupt)):
                cause = cause or KeyboardInterrupt()
    if export:
        tell_written(export, "played board" if options.play else "auction")
    if options.skipper:
        options.skipper.tell_count()
    if isinstance(cause, RedoubleError):
        tell(f"Stopped after {counted(standing.boards, 'board')}.")
        raise cause
    if cause:
        tell(f"Interrupted after {counted(standing.boards, 'board')}.")
    return INTERRUPTED if cause else 0


def _play(
    bidders: list[RuleBidder],
    options: Namespace,
    standing: MatchScore,
    worst: _Worst,
    export: Export | None,
    cluster: Executor | None,
) -> BaseException | None:
    """Gives what stopped it short of the end, if some boards are there to report."""
    total = options.count or (None if options.file else DEFAULT_BOARDS)
    tally = TallyBar(lambda: total) if sys.stderr.isatty() and not options.trace else Tally()

    def check_for_ctrl_c() -> None:
        # Called only where no board is half counted or half saved.
        if is_interrupted():
            raise KeyboardInterrupt

    def show_progress() -> None:
        check_for_ctrl_c()
        tally.show(standing.boards)

    boards: Iterator[Board] = islice(_boards(options), total)
    processes = options.threads
    if any(options.remotes):
        boards, processes = _opened(boards), 1
    try:
        with (
            noting_interrupt() as is_interrupted,
            seated(bidders, options, check_for_ctrl_c) as play,
        ):
            swings: Generator[Swing, None, None]
            if cluster:
                swings = cluster.map(play, boards, while_waiting=show_progress)
            else:
                swings = process_map(play, boards, processes, while_waiting=show_progress)
            with closing(swings):
                for swing in swings:
                    if export:
                        _save(swing, export, options)
                    standing.add(swing)
                    worst.add(swing)
                    show_progress()
    except (KeyboardInterrupt, RedoubleError) as cause:
        # Played boards take too long to throw away.
        if not standing.boards or (isinstance(cause, RedoubleError) and not options.play):
            raise
        return cause
    finally:
        tally.hide()
    return None


def _opened(boards: Iterator[Board]) -> Iterator[Board]:
    """So that nobody is seated for a file that cannot be played."""
    first = list(islice(boards, 1))
    for board in first:
        check_whole(board)
    return chain(first, boards)


def _boards(options: Namespace) -> Iterator[Board]:
    if options.file is None:
        for place, deal in enumerate(deals(seed=options.seed, threads=1)):
            yield DUPLICATE_CYCLE.board(deal, place)
        return
    boards = read_boards(options.file, detail=Detail.DEAL, on_damage=options.skipper)
    for board, table in with_believed_tables(boards, trusts_all=options.trust_tables):
        yield unchecked_replace(board, tricks=table)


def _save(swing: Swing, export: Export, options: Namespace) -> None:
    for board in reports.recorded(swing, options):
        if refusal := export.outputs.refusal(board):
            raise InputError(refusal)
        export.add(board)

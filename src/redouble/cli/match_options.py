"""The options of `redouble match`."""

import re
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import TypeVar

from redouble.cli.cluster_option import add_cluster_option
from redouble.cli.join_options import DEFAULT_PORT, LOOPBACK, add_protocol_options, address
from redouble.cli.options import Options, seconds, whole_number
from redouble.cli.output_options import add_trust_option
from redouble.cli.skipping import add_skip_option
from redouble.robot.bidding.borel import DEFAULT_SAMPLES, MAX_SAMPLES
from redouble.robot.bidding.rule_files import STANDARD
from redouble.robot.play import settings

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


def _add_play_options(parser: Options) -> None:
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


def _parser() -> Options:
    parser = Options(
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

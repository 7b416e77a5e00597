"""`redouble match`: a duplicate match between two bidders, or teams that also play the cards."""

import re
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import TypeVar

from redouble.bridge.scoring import Scoring
from redouble.cli.board_run import BoardRun
from redouble.cli.messages import tell
from redouble.cli.options.bluechip import DEFAULT_PORT, LOOPBACK, add_protocol_options, address
from redouble.cli.options.parser import (
    OptionParser,
    add_choice,
    add_number,
    executor_for,
    seconds,
    whole_number,
)
from redouble.cli.progress import watching
from redouble.formats.outputs import Output
from redouble.formats.reading import Detail
from redouble.formats.registry import format_for
from redouble.formats.writing import Style
from redouble.parallel.progress import Progress
from redouble.reports import match as reports
from redouble.services import play
from redouble.services.bid import DEFAULT_SAMPLES, MAX_SAMPLES, SCORINGS, STANDARD, load_systems
from redouble.services.boards import BoardFile
from redouble.services.export import Export
from redouble.services.match import (
    DEFAULT_BOARDS,
    Entrant,
    Link,
    MatchResult,
    MatchSettings,
    match,
    save_swing,
)

_Value = TypeVar("_Value")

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


def main(arguments: list[str]) -> int:
    options, settings = _parsed(arguments)
    systems = load_systems(options.first, options.second, warn=tell)
    outputs = [Output(path, format_for(path, None)) for path in options.outputs]
    boards = None
    if options.file is not None:
        boards = BoardFile(options.file, skip=options.skipper, detail=Detail.DEAL)
    run = BoardRun(options.skipper)
    with executor_for(options) as executor:
        # The boards come with no table that is not believed.
        export = (
            Export(outputs, Style(), executor=executor, trusts_tables=True) if outputs else None
        )
        with run.writing(export, "played board" if settings.plays_cards else "auction"):
            with watching(bar=not options.trace) as watch:

                def progress(state: Progress) -> None:
                    # No bar comes between the messages about the programs that arrive.
                    if state.done or not settings.table or watch.is_interrupted:
                        watch(state)

                saving = None if options.worst else export
                result = match(
                    systems, settings, boards, export=saving, executor=executor, progress=progress
                )
            run.ended(result.score.boards, result.stopped_by)
            _print_report(result, options)
            if export:
                for swing in result.worst:
                    save_swing(export, swing, result)
    return run.status()


def _print_report(result: MatchResult, options: Namespace) -> None:
    print((reports.as_json if options.json else reports.text)(result, options.rules))
    if options.worst and not result.worst and not options.json:
        print(f"\nThe first bidder lost no board{f' by {options.rule}' if options.rule else ''}.")


def _parsed(arguments: list[str]) -> tuple[Namespace, MatchSettings]:
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    options.play = options.play or bool(options.remote and not options.bidding_only)
    entrants = _entrants(options)
    if objection := _objection_to_teams(options) or _objection_to_rest(options, entrants):
        parser.error(objection)
    return options, MatchSettings(
        entrants=entrants,
        plays_cards=options.play,
        scoring=Scoring(options.scoring),
        count=options.count,
        seed=options.seed,
        samples=options.samples or DEFAULT_SAMPLES,
        trusts_tables=options.trust_tables,
        worst=options.worst,
        worst_rule=options.rule,
        table=_remote_table(options) if options.remote else None,
    )


def _entrants(options: Namespace) -> tuple[Entrant, Entrant]:
    names, plans = (options.first, options.second), _WHO[options.plan or "both"]
    samples = options.card_samples or (options.samples or play.DEFAULT_SAMPLES,) * 2
    times = options.time or (None, None)
    # Teams that are alike in everything would tie every board.
    are_alike = all(first == second for first, second in (names, plans, samples, times))
    usual = "both" if options.remote else "first" if are_alike else "none"
    simulates, is_remote = _WHO[options.simulate or usual], _WHO[options.remote or "none"]
    first, second = map(Entrant, names, simulates, plans, samples, times, is_remote)
    return first, second


def _remote_table(options: Namespace) -> Link:
    host, port = options.listen or (LOOPBACK, DEFAULT_PORT)
    timeout, pause = options.timeout or _TIMEOUT, _PAUSE if options.pause is None else options.pause
    trace = tell if options.trace else None
    return Link(host, port, timeout, pause, not options.no_alerts, tell, trace)


def _objection_to_rest(options: Namespace, entrants: tuple[Entrant, Entrant]) -> str:
    if options.samples and not options.play and not any(each.simulates for each in entrants):
        return "--samples needs a bidder that simulates: add --simulate"
    if options.skipper and options.file is None:
        return "--skip-bad needs a file of boards"
    if options.rule is not None and not re.fullmatch(r".+:\d+", options.rule):
        return f"--rule takes a file and a line, such as mine.rules:12, not '{options.rule}'"
    if options.rule and not options.worst:
        return "--rule chooses among the worst boards: add --worst N"
    if "-" in options.outputs:
        return "-o needs a file, since the report goes to standard output"
    return ""


def _objection_to_teams(options: Namespace) -> str:
    if "" in (options.first, options.second):
        return f"--first and --second need a file's name, or a system such as '{STANDARD}'"
    if options.play and options.bidding_only:
        return "--play plays the cards, and --bidding-only does not: give one of them"
    if not options.play and (options.plan or options.card_samples or options.time):
        remedy = "drop --bidding-only" if options.bidding_only else "add --play"
        return f"--plan, --card-samples and --time are for the play of the cards: {remedy}"
    if not options.remote:
        given = options.listen, options.timeout, options.pause is not None
        if any(given) or options.no_alerts or options.trace:
            return "--listen, --timeout, --pause, --no-alerts and --trace need --remote"
        return ""
    if options.cluster:
        return "other programs play one board at a time: drop --cluster"
    for team, is_remote in zip(_TEAMS, _WHO[options.remote], strict=True):
        if is_remote and team in (options.simulate, options.plan):
            return f"the {team} team is remote, so --simulate and --plan cannot name it"
        if is_remote and getattr(options, team) != STANDARD:
            return f"the {team} team is remote, and bids by its own system: drop --{team}"
    return ""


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
        type=_for_each_team(whole_number(1, play.MAX_SAMPLES)),
        metavar="N",
        help=f"the most deals for one card (default: --samples, or {play.DEFAULT_SAMPLES})",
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
        help="who connects: the first team sits North-South, the second East-West",
    )
    group.add_argument(
        "--bidding-only",
        action="store_true",
        help="end each board after the auction, and score it double dummy (default: play it)",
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
        "match",
        "Bid each board twice, with the bidders changing sides, and score the "
        "contracts double dummy, or play them out. Other programs may take either side.",
    )
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="boards in any format (default: fresh deals)")
    count = f"how many boards (default: {DEFAULT_BOARDS}, or all of the file's)"
    add_number(parser, "-n", count, 1, _MOST_BOARDS, dest="count", metavar="COUNT")
    add("--seed", type=whole_number(0), metavar="S", help="repeat a match")
    aim = "what the robots play for, and how the match is scored; matchpoints is board-a-match"
    scorings = [each.value for each in SCORINGS]
    add_choice(parser, "--scoring", f"{aim} (default: imps)", scorings, Scoring.IMPS.value)
    parser.add_skip_bad()
    parser.add_trust_tables()
    parser.add_threads()
    parser.add_cluster()

    group = parser.add_argument_group("the bidders")
    add = group.add_argument
    for bidder in ("first", "second"):
        add(
            f"--{bidder}",
            default=STANDARD,
            metavar="SYSTEM",
            help=f"the {bidder} bidder's system, card or file of rules (default: {STANDARD})",
        )
    add(
        "--simulate",
        choices=_WHO,
        help="who may overrule the book (default: none; first if the teams are otherwise alike; "
        "our robot against another program)",
    )
    most = f"the most deals for one decision (default: {DEFAULT_SAMPLES})"
    add_number(group, "--samples", most, 1, MAX_SAMPLES)

    _add_play_options(parser)

    group = parser.add_argument_group("the report")
    add = group.add_argument
    rules = f"list each bidder's N rules that lost most (default: {_DEFAULT_RULES})"
    add_number(group, "--rules", rules, 0, default=_DEFAULT_RULES)
    add_number(
        group, "--worst", "show the N boards on which the first bidder lost most", 1, default=0
    )
    add("--rule", metavar="FILE:LINE", help="take the worst boards from those blamed on this rule")
    parser.add_outputs(
        "write both auctions, and any play, of the worst boards, or without --worst of all",
    )
    add("--json", action="store_true", help="print one JSON object")
    return parser

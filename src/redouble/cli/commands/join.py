"""`redouble join`: the robot takes one seat at another program's table."""

from argparse import Namespace
from contextlib import closing

from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError
from redouble.bridge.game import Game
from redouble.bridge.scoring import Scoring
from redouble.bridge.wording import counted
from redouble.cli.messages import tell
from redouble.cli.options.bluechip import DEFAULT_PORT, LOOPBACK, add_protocol_options, address
from redouble.cli.options.parser import (
    OptionParser,
    add_number,
    read_by,
)
from redouble.cli.options.play import add_effort_options, add_style_options, settings_for
from redouble.cli.options.system import add_system_options, systems_for
from redouble.parallel.executor import open_executor
from redouble.services.bid import DEFAULT_SAMPLES
from redouble.services.join import OUR_TEAM, JoinSettings, Link, join, team_name
from redouble.services.play import MAX_SAMPLES

# Longer than our table's, so that it is the table that names a program which hangs.
_TIMEOUT = 600
_PAUSE = 0.2


def main(arguments: list[str]) -> int:
    options = _options(arguments)
    (host, port), trace = options.address, tell if options.trace else None
    link = Link(host, port, options.timeout, options.pause, not options.no_alerts, tell, trace)
    systems, boards = systems_for(options), 0
    scoring = options.scoring and Scoring(options.scoring)
    play, samples = settings_for(options, options.card_samples), options.samples or DEFAULT_SAMPLES
    settings = JoinSettings(options.seat, options.team, play, samples, not options.book, scoring)
    with (
        open_executor(options.threads) as executor,
        closing(join(link, systems, settings, executor=executor)) as games,
    ):
        for number, game in games:
            print(f"Board {number}: {_result_text(game)}", flush=True)
            boards += 1
    tell(f"The table ended the session after {counted(boards, 'board')}.")
    return 0


def _result_text(game: Game) -> str:
    if game.declarer is None:
        return "passed out"
    if not game.played:
        return f"{game.contract} by {game.declarer.label}, not played"
    tricks = counted(game.declarer_tricks, "trick")
    return f"{game.contract} by {game.declarer.label}, {tricks}, N-S {game.score:+}"


def _options(arguments: list[str]) -> Namespace:
    parser = OptionParser(
        "join", "Bid and play in one seat at a table that speaks the Blue Chip protocol."
    )
    add = parser.add_argument
    add(
        "address",
        type=address,
        metavar="HOST:PORT",
        help=f"the table; a part left out is {LOOPBACK}, or {DEFAULT_PORT}",
    )
    add("--seat", type=read_by(Seat.parse), required=True, help="N, E, S or W")
    add("--team", default=OUR_TEAM, metavar="NAME", help=f"as partner's (default: {OUR_TEAM})")
    add_protocol_options(parser.add_argument_group("the connection"), _TIMEOUT, _PAUSE)
    parser.set_defaults(timeout=_TIMEOUT, pause=_PAUSE)
    _add_robot_options(parser)
    add_system_options(parser)
    options = parser.parse_args(arguments)
    try:
        options.team = team_name(options.team)
    except InputError as error:
        parser.error(str(error))
    return options


def _add_robot_options(parser: OptionParser) -> None:
    group = parser.add_argument_group("the robot", "Without --scoring, a table may name its own.")
    group.add_argument("--book", action="store_true", help="bid by the book, and simulate no call")
    add_effort_options(group, f"a call (default: {DEFAULT_SAMPLES}) or a card")
    add_number(group, "--card-samples", "for a card, in place of --samples", 1, MAX_SAMPLES)
    add_style_options(group)
    parser.set_defaults(scoring=None)
    parser.add_threads()

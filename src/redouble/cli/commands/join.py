"""`redouble join`: the robot takes one seat at another program's table."""

from argparse import Namespace
from contextlib import closing

from redouble.bridge.cards import Seat
from redouble.bridge.wording import counted
from redouble.cli.messages import tell
from redouble.cli.options.bluechip import DEFAULT_PORT, LOOPBACK, add_protocol_options, address
from redouble.cli.options.parser import OptionParser, whole_number
from redouble.cli.options.robot import add_effort_options, add_style_options, settings_for
from redouble.cli.options.system import add_system_options, read_by, table_for
from redouble.robot.bidding import borel
from redouble.robot.bidding.bidders import RuleBidder
from redouble.robot.bidding.system import System
from redouble.robot.bluechip.clients import Client, Finished, connect
from redouble.robot.bluechip.connection import Manners
from redouble.robot.bluechip.messages import LONGEST_NAME, OUR_TEAM, says_matchpoints
from redouble.robot.match import RobotTeam
from redouble.robot.play.settings import MAX_SAMPLES, Scoring

# Longer than our table's, so that it is the table that names a program which hangs.
_TIMEOUT = 600
_PAUSE = 0.2


def main(arguments: list[str]) -> int:
    options = _options(arguments)
    seat, systems = options.seat, table_for(options).systems
    boards = 0
    manners = Manners(options.timeout, options.pause, tell if options.trace else None)
    host, port = options.address
    with closing(connect(host, port, manners)) as line:
        client = Client(line, seat, systems[1 - seat.side], alerts=not options.no_alerts)
        tell(teams := client.sit_down(options.team, tell))
        usual = Scoring.MATCHPOINTS if says_matchpoints(teams) else Scoring.IMPS
        options.scoring = options.scoring or usual.value
        for finished in client.boards(_team(options, systems[seat.side]), tell):
            print(_result_text(finished), flush=True)
            boards += 1
    tell(f"The table ended the session after {counted(boards, 'board')}.")
    return 0


def _team(options: Namespace, system: System) -> RobotTeam:
    settings = settings_for(options, options.card_samples)
    # Par is about a contract that has been bid already.
    scoring = Scoring.IMPS if settings.scoring is Scoring.PAR else settings.scoring
    samples = options.samples or borel.DEFAULT_SAMPLES
    judge = borel.Judge(samples, borel.Scoring(scoring.value), options.seed, options.threads)
    return RobotTeam(RuleBidder(system, None if options.book else judge), settings)


def _result_text(finished: Finished) -> str:
    number, view = finished
    if view is None:
        return f"Board {number}: passed out"
    contract, declarer, tricks = view.contract, view.declarer, view.declarer_tricks
    score = contract.score(tricks, vulnerable=view.vulnerability.includes(declarer))
    return (
        f"Board {number}: {contract} by {declarer.label}, {counted(tricks, 'trick')}, "
        f"N-S {-score if declarer.side else score:+}"
    )


def _options(arguments: list[str]) -> Namespace:
    parser = OptionParser(
        prog="redouble join",
        description="Bid and play in one seat at a table that speaks the Blue Chip protocol.",
        allow_abbrev=False,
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
    name = options.team = " ".join(options.team.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isascii() and name.isprintable()) or '"' in name:
        parser.error(f"a team's name is 1 to {LONGEST_NAME} ASCII characters, with no '\"'")
    return options


def _add_robot_options(parser: OptionParser) -> None:
    group = parser.add_argument_group("the robot", "Without --scoring, a table may name its own.")
    group.add_argument("--book", action="store_true", help="bid by the book, and simulate no call")
    add_effort_options(group, f"a call (default: {borel.DEFAULT_SAMPLES}) or a card")
    group.add_argument(
        "--card-samples",
        type=whole_number(1, MAX_SAMPLES),
        metavar="N",
        help="for a card, in place of --samples",
    )
    add_style_options(group)
    parser.set_defaults(scoring=None)
    parser.add_threads()

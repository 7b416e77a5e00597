"""Joining another program's table: the robot bids and plays in one seat, board after board."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError
from redouble.bridge.game import Game
from redouble.bridge.scoring import Scoring
from redouble.parallel.executor import Executor
from redouble.parallel.progress import OnProgress, Progress, no_progress
from redouble.robot.bidding.bidders import RuleBidder
from redouble.robot.bidding.book import Bidders, SystemPair
from redouble.robot.bidding.simulation.borel import Judge
from redouble.robot.bluechip.client import Client
from redouble.robot.bluechip.connection import Link
from redouble.robot.bluechip.messages import LONGEST_NAME, OUR_TEAM, says_matchpoints
from redouble.robot.match import RobotTeam
from redouble.robot.play.settings import PlaySettings

__all__ = ["OUR_TEAM", "Link"]


class JoinSettings(NamedTuple):
    """Where the robot sits, and how it bids and plays.

    `call_samples` are the deals for one call, if it `simulates`. `scoring` replaces that of `play`;
    with None it is the one that the table names, or else IMPs.
    """

    seat: Seat
    team: str
    play: PlaySettings
    call_samples: int
    simulates: bool
    scoring: Scoring | None = None


def team_name(text: str) -> str:
    """With single spaces. Raises InputError unless the protocol can carry it."""
    name = " ".join(text.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isascii() and name.isprintable()) or '"' in name:
        raise InputError(f"a team's name is 1 to {LONGEST_NAME} ASCII characters, with no '\"'")
    return name


def join(
    link: Link,
    systems: SystemPair,
    settings: JoinSettings,
    *,
    executor: Executor,
    progress: OnProgress = no_progress,
) -> Generator[tuple[int, Game], None, None]:
    """Each board's number and its game, played or only bid, until the table ends the session.

    `progress` counts the boards, and is called while the table is silent too.
    """
    side, done = settings.seat.side, 0
    link = link._replace(while_waiting=lambda: progress(Progress(done)))
    theirs = None if systems.bidders[1 - side] is Bidders.UNKNOWN else systems.by_side[1 - side]
    with closing(Client(link, settings.seat, theirs)) as client:
        link.tell(teams := client.sit_down(settings.team))
        tables_scoring = Scoring.MATCHPOINTS if says_matchpoints(teams) else Scoring.IMPS
        play = replace(settings.play, scoring=settings.scoring or tables_scoring)
        # Par is about a contract that has been bid already.
        for_calls = Scoring.IMPS if play.scoring is Scoring.PAR else play.scoring
        judge = Judge(settings.call_samples, for_calls, play.seed, executor)
        bidder = RuleBidder(systems.by_side[side], judge if settings.simulates else None)
        for board in client.boards(RobotTeam(bidder, play)):
            done += 1
            yield board

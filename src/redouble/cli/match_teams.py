"""Who plays in `redouble match`: two bidders, two teams of robots, or other programs."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from redouble.bridge.boards import Board
from redouble.bridge.cards import SEATS
from redouble.cli.messages import tell
from redouble.cli.options.system import table_of
from redouble.robot.bidding.bidders import RuleBidder
from redouble.robot.bidding.simulation.borel import Judge
from redouble.robot.match import Match, Swing

if TYPE_CHECKING:
    from redouble.robot.match import RobotTeam


def bidders_for(options: Namespace) -> list[RuleBidder]:
    systems = table_of(options.first, options.second).by_side
    judge = Judge(options.samples, seed=options.seed, threads=_threads_of_a_player(options))
    return [
        RuleBidder(system, judge if simulates else None)
        for system, simulates in zip(systems, options.simulating, strict=True)
    ]


@contextmanager
def seated(
    bidders: list[RuleBidder], options: Namespace, while_waiting: Callable[[], None]
) -> Iterator[Callable[[Board], Swing]]:
    """Yields what plays a board. Adds the names of any other programs to `options`, as `guests`."""
    if not options.play:
        yield Match(*bidders).swing
        return
    from redouble.robot.bluechip.connection import Manners
    from redouble.robot.bluechip.lobby import Venue, gather
    from redouble.robot.bluechip.tables import TableManager
    from redouble.robot.match import PlayedMatch

    robots = [_robots(bidder, side, options) for side, bidder in enumerate(bidders)]
    if not any(options.remotes):
        yield PlayedMatch(robots[0], robots[1]).swing
        return
    host, port = options.listen
    trace = tell if options.trace else None
    venue = Venue(host, port, Manners(options.timeout, options.pause, trace, while_waiting))
    guests = gather([seat for seat in SEATS if options.remotes[seat.side]], venue, tell)
    with closing(TableManager(guests, alerts=not options.no_alerts)) as manager:
        options.guests = manager.teams
        manager.open()
        first, second = (manager if options.remotes[side] else robots[side] for side in (0, 1))
        yield PlayedMatch(first, second, manager).swing


def _robots(bidder: RuleBidder, side: int, options: Namespace) -> "RobotTeam":
    from redouble.robot.match import RobotTeam
    from redouble.robot.play.settings import PlaySettings

    settings = PlaySettings(
        declaring_samples=options.card_samples[side],
        defending_samples=options.card_samples[side],
        seconds=options.time[side],
        plans=options.planning[side],
        seed=options.seed,
        threads=_threads_of_a_player(options),
    )
    return RobotTeam(bidder, settings)


def _threads_of_a_player(options: Namespace) -> int:
    """Other programs play one board at a time, so the cores go to each decision."""
    threads: int = options.threads
    return threads if any(options.remotes) else 1

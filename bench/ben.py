"""A bidding match against BEN, or any other program that speaks the Blue Chip protocol.

Our bidder simulates, and the contracts are scored double dummy. The opponent is not part of the
project. Give the command that starts one of its players, with {seat} and {port} in it:

    python -m bench.ben "python table_manager_client.py --name BEN --seat {seat} --port {port} \
--biddingonly true"

Each board goes to standard error with the running score. Ctrl-C gives the result so far.
"""

import argparse
import re
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from bench.measuring import heading, row
from redouble.bridge.cards import Seat
from redouble.bridge.errors import RedoubleError
from redouble.cli.messages import tell
from redouble.cli.options.bluechip import LOOPBACK
from redouble.cli.options.parser import thread_count, whole_number
from redouble.generator.seeds import fresh_seed
from redouble.parallel.executor import Executor
from redouble.reports.match import score_text
from redouble.robot.bidding.bidders import RuleBidder
from redouble.robot.bidding.simulation.borel import Judge
from redouble.robot.bidding.system import load_system
from redouble.robot.bluechip.connection import Link
from redouble.robot.bluechip.table import TableManager, open_table
from redouble.robot.match import Match, MatchScore, Swing
from redouble.services.match import fresh_boards

SEATS = (Seat.EAST, Seat.WEST)
TIMEOUT = 600


@contextmanager
def seated(command: str) -> Iterator[TableManager]:
    """Starts the players once the table listens, and stops them at the end."""
    players: list[subprocess.Popen[bytes]] = []

    def start_players(news: str) -> None:
        tell(news)
        if listening := re.match(r"Listening on \S+:(\d+) ", news):
            for seat in SEATS:
                line = command.replace("{seat}", seat.label).replace("{port}", listening[1])
                # In a session of its own, so that Ctrl-C reaches only the table.
                player = subprocess.Popen(
                    shlex.split(line), stdout=subprocess.DEVNULL, start_new_session=True
                )
                players.append(stack.enter_context(player))
                stack.callback(player.terminate)

    def check_players() -> None:
        if ended := [player.returncode for player in players if player.poll() is not None]:
            raise RedoubleError(f"a player's command ended, with status {ended[0]}")

    link = Link(LOOPBACK, 0, TIMEOUT, 0, True, start_players, while_waiting=check_players)
    with ExitStack() as stack, open_table(SEATS, link) as table:
        yield table


def swing_text(swing: Swing) -> str:
    board, (one, two) = swing.board, (" ".join(c.call for c in room.calls) for room in swing.rooms)
    conditions = f"dealer {board.dealer.letter}, vul {board.vulnerability.value}"
    return (
        f"Board {board.number}, {conditions}: {board.deal.pbn()}\n"
        f"  We are N-S: {one}\n  We are E-W: {two}\n  {swing.imps:+} IMPs"
    )


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", help="what starts one of the opponent's players")
    parser.add_argument("--minutes", type=float, default=60, help="start no board after so long")
    parser.add_argument("--seed", type=whole_number(0), default=fresh_seed())
    parser.add_argument("--threads", type=thread_count, default=1, help="for our bidder")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    bidder = RuleBidder(load_system(), Judge(seed=options.seed, executor=Executor(options.threads)))
    score, opponent, status = MatchScore(), "", 0
    print(f"Seed {options.seed}", flush=True)
    try:
        with seated(options.command) as table:
            match, opponent, started = Match(bidder, table, table), table.teams[1], time.monotonic()
            for board in fresh_boards(options.seed):
                score.add(swing := match.swing(board))
                minutes = (time.monotonic() - started) / 60
                tell(f"{swing_text(swing)}. After {minutes:.1f} minutes: {score_text(score)}")
                if minutes >= options.minutes:
                    break
    except (KeyboardInterrupt, RedoubleError, OSError) as error:
        tell(f"The match ended early: {str(error) or 'interrupted'}")
        status = 1
    if score.boards:
        interval = "{:+.2f} to {:+.2f}".format(*score.interval) if score.interval else "none"
        heading("Against", "Boards", "IMPs a board", "95 % interval")
        row(opponent, f"{score.boards:,}", f"{score.mean:+.2f}", interval)
    return status


if __name__ == "__main__":
    sys.exit(main())

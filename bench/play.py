"""Measures the card play on WBridge5's contracts: the tricks given away, and the planner's gain."""

import argparse
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from multiprocessing import Pool
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from bench.measuring import heading, marked, row
from bench.wbridge5 import GAMES, games
from redouble import Board, Seat, review
from redouble.bridge.game import Game
from redouble.bridge.scoring import BOOK, imps
from redouble.cli.options.parser import thread_count, whole_number
from redouble.parallel.executor import available_cores
from redouble.robot.play.robots import Chooser, Robot
from redouble.robot.play.settings import DEFAULT_SAMPLES, PlaySettings
from redouble.stats.intervals import mean_interval

CLEAN_LEADS, DECLARER, DEFENCE, SECONDS = 0.81, 0.48, 0.39, 10


class Losses(NamedTuple):
    is_lead_clean: int
    declarer: int
    defence: int


class Outcome(NamedTuple):
    """`made` and `imps` are the planner's gain over Monte Carlo play alone."""

    ours: Losses
    theirs: Losses
    seconds: float
    made: int
    imps: int


def losses(board: Board) -> Losses:
    slips = review(board, par=False).slips
    lead, declarer, defence = (
        sum(slip.cost for slip in slips if slip.role == role)
        for role in ("lead", "declarer", "defence")
    )
    return Losses(int(not lead), declarer, defence)


def played(board: Board, choosers: dict[Seat, Chooser]) -> Board:
    game = Game.from_board(replace(board, play=(), result=None))
    while game.phase == "play":
        game.push(choosers[game.controller](game.view()).card)
    return game.to_board(board)


def outcome(settings: PlaySettings, compares: bool, board: Board) -> Outcome:
    """The defenders remember their cards, which saves time until the two lines part."""
    assert board.contract
    assert board.declarer is not None
    choosers: dict[Seat, Chooser] = {seat: cache(Robot(settings).decide) for seat in Seat}
    started = time.process_time()
    planned = plain = played(board, choosers)
    seconds = time.process_time() - started
    if compares:
        choosers[board.declarer] = Robot(replace(settings, plans=False)).decide
        plain = played(board, choosers)
    tricks = [each.result or 0 for each in (planned, plain)]
    made = [count >= BOOK + board.contract.level for count in tricks]
    scores = [board.contract.score(count, vulnerable=False) for count in tricks]
    gain = made[0] - made[1], imps(scores[0] - scores[1])
    return Outcome(losses(planned), losses(board), seconds, *gain)


def estimate(values: Sequence[int], scale: float = 1, places: int = 2) -> str:
    low, high = mean_interval(len(values), sum(values), sum(value * value for value in values))
    return f"{scale * (low + high) / 2:.{places}f} ± {scale * (high - low) / 2:.{places}f}"


def report_losses(outcomes: Sequence[Outcome]) -> bool:
    ours = list(zip(*(each.ours for each in outcomes), strict=True))
    theirs = list(zip(*(each.theirs for each in outcomes), strict=True))
    gaps = [[a - b for a, b in zip(*pair, strict=True)] for pair in zip(ours, theirs, strict=True)]
    leads, declarer, defence = map(fmean, ours)
    seconds = fmean(each.seconds for each in outcomes)
    met = leads >= CLEAN_LEADS, declarer <= DECLARER, defence <= DEFENCE, seconds <= SECONDS

    def cells(columns: Sequence[Sequence[int]]) -> list[str]:
        return [estimate(columns[0], 100, 1), *map(estimate, columns[1:])]

    heading("Player", "Leads that cost nothing, %", "Declarer", "Defence", "CPU-seconds a deal")
    row("Redouble", *map(marked, [*cells(ours), f"{seconds:.1f}"], met))
    row("WBridge5, same boards", *cells(theirs), "")
    row("Difference", *cells(gaps), "")
    return all(met)


def report_planner(outcomes: Sequence[Outcome]) -> bool:
    made = [each.made for each in outcomes]
    heading("Made only with the planner", "Only without", "More made, % of boards", "IMPs a board")
    gains = marked(estimate(made, 100, 1), sum(made) > 0), estimate([e.imps for e in outcomes])
    row(str(made.count(1)), str(made.count(-1)), *gains)
    return sum(made) > 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--games", type=Path, default=GAMES, metavar="FILE")
    add("--boards", type=whole_number(2), default=500)
    add("--skip", type=whole_number(0), default=0, help="so many contracts at the file's start")
    add("--samples", type=whole_number(1), default=DEFAULT_SAMPLES)
    add("--no-comparison", action="store_true", help="leave out Monte Carlo play alone")
    add("--seed", type=whole_number(0), default=0)
    add("--threads", type=thread_count, default=available_cores())
    options = parser.parse_args()
    if not options.games.is_file():
        parser.error(f"there is no file {options.games}; name WBridge5's games with --games")
    boards = list(islice(games(options.games), options.skip, options.skip + options.boards))
    samples = options.samples
    settings = PlaySettings(declaring_samples=samples, defending_samples=samples, seed=options.seed)
    work, outcomes = partial(outcome, settings, not options.no_comparison), []
    with Pool(options.threads) as pool:
        for each in pool.imap(work, boards):
            outcomes.append(each)
            print(f"\r{len(outcomes)} of {len(boards)}", end="", file=sys.stderr, flush=True)
    print(f"\n{len(outcomes):,} contracts, with 95 % intervals")
    is_met = report_losses(outcomes)
    return 0 if (options.no_comparison or report_planner(outcomes)) and is_met else 1


if __name__ == "__main__":
    sys.exit(main())

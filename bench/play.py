"""Measures the card play on WBridge5's contracts: the tricks given away."""

import argparse
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from multiprocessing import Pool
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from bench.measuring import heading, marked, row
from bench.wbridge5 import GAMES, games
from redouble import Board, Seat, review
from redouble.bridge.game import Game
from redouble.cli.options.parser import thread_count, whole_number
from redouble.parallel.executor import available_cores
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import DEFAULT_SAMPLES, PlaySettings
from redouble.stats.intervals import mean_interval

CLEAN_LEADS, DECLARER, DEFENCE, SECONDS = 0.81, 0.48, 0.39, 10


class Losses(NamedTuple):
    is_lead_clean: int
    declarer: int
    defence: int


class Outcome(NamedTuple):
    ours: Losses
    theirs: Losses
    seconds: float


def losses(board: Board) -> Losses:
    slips = review(board, par=False).slips
    lead, declarer, defence = (
        sum(slip.cost for slip in slips if slip.role == role)
        for role in ("lead", "declarer", "defence")
    )
    return Losses(int(not lead), declarer, defence)


def outcome(settings: PlaySettings, board: Board) -> Outcome:
    robots = {seat: Robot(settings) for seat in Seat}
    game, started = Game.from_board(replace(board, play=(), result=None)), time.process_time()
    while game.phase == "play":
        game.push(robots[game.controller].decide(game.view()).card)
    seconds = time.process_time() - started
    return Outcome(losses(game.to_board(board)), losses(board), seconds)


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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--games", type=Path, default=GAMES, metavar="FILE")
    add("--boards", type=whole_number(2), default=500)
    add("--skip", type=whole_number(0), default=0, help="so many contracts at the file's start")
    add("--samples", type=whole_number(1), default=DEFAULT_SAMPLES)
    add("--seed", type=whole_number(0), default=0)
    add("--threads", type=thread_count, default=available_cores())
    options = parser.parse_args()
    if not options.games.is_file():
        parser.error(f"there is no file {options.games}; name WBridge5's games with --games")
    boards = list(islice(games(options.games), options.skip, options.skip + options.boards))
    samples = options.samples
    settings = PlaySettings(declaring_samples=samples, defending_samples=samples, seed=options.seed)
    work, outcomes = partial(outcome, settings), []
    with Pool(options.threads) as pool:
        for each in pool.imap(work, boards):
            outcomes.append(each)
            print(f"\r{len(outcomes)} of {len(boards)}", end="", file=sys.stderr, flush=True)
    print(f"\n{len(outcomes):,} contracts, with 95 % intervals")
    return 0 if report_losses(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())

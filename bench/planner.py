"""Measures declarer's planner on WBridge5's contracts: its gap to the double-dummy ceiling, whether
its chance is honest, and its gain at the table over Monte Carlo play."""

import argparse
import math
import random
import resource
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from multiprocessing import Pool
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple, TypeVar

from bench.measuring import heading, marked, row
from bench.play import estimate
from bench.wbridge5 import GAMES, games
from redouble import Board, Card, Contract, Deal, Position
from redouble.bridge.game import Game
from redouble.bridge.scoring import BOOK
from redouble.bridge.views import PlayerView
from redouble.cli.options.parser import thread_count, whole_number
from redouble.parallel.executor import available_cores
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import DEFAULT_SAMPLES, PlaySettings
from redouble.robot.single_dummy.plans import Problem
from redouble.solver.solver import own_solver

_Result = TypeVar("_Result")
Declarer = Callable[[tuple[Card, ...]], Card]

GAP, SECONDS, MEGABYTES, MORE_MADE = 0.10, 5, 500, 0.02
WIDEST = 10
# The games on which the planner was tuned.
TUNING = range(2001, 4001)


def after_the_lead(board: Board) -> tuple[PlayerView, Position]:
    view = Game.from_board(replace(board, play=board.play[:1])).view()
    return view, Position(board.deal, view.contract.strain, view.declarer.after(), view.played)


def makes(view: PlayerView, now: Position, declarer: Declarer, seed: int) -> bool:
    """Against defenders who play any card that is best double dummy, by the plain solver."""
    chance, target = random.Random(seed), BOOK + view.contract.level
    while now.tricks_won(view.declarer) < target:
        if now.tricks_won(view.declarer) + now.tricks_left < target:
            return False
        if now.turn.side == view.declarer.side:
            now = now.play(declarer(now.played))
            continue
        values = own_solver().card_values(now)
        most = max(values.values())
        if now.tricks_won(view.declarer) + now.tricks_left - most < target:
            return False
        now = now.play(chance.choice([card for card in values if values[card] == most]))
    return True


class Planned(NamedTuple):
    """`made` has the line's results on layouts that the planner never saw, with their `weights`."""

    board: Board
    chance: float
    ceiling: float
    seconds: float
    megabytes: float
    made: list[bool]
    weights: list[int]

    @property
    def gap(self) -> float:
        return self.ceiling - self.chance


def planned(settings: PlaySettings, checks: int, board: Board) -> Planned:
    view = after_the_lead(board)[0]
    started = time.process_time()
    beliefs = Robot(settings).beliefs(view if settings.reads_cards else replace(view, calls=()))
    problem = Problem(beliefs, settings)
    line = problem.line(())
    found = problem.told(line)
    seconds = time.process_time() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    def follow(played: tuple[Card, ...]) -> Card:
        return problem.playouts.card(line.strategy, played[1:])

    hands, weights, _ = beliefs.draw(checks, "bench")
    deals = (replace(board, deal=Deal(tuple(each)), play=view.played) for each in hands.tolist())
    made = [makes(view, after_the_lead(each)[1], follow, n) for n, each in enumerate(deals)]
    return Planned(
        board, found.chance, found.ceiling or 0, seconds, megabytes, made, weights.tolist()
    )


def report_plans(plans: list[Planned]) -> bool:
    gap, seconds = fmean(each.gap for each in plans), [each.seconds for each in plans]
    megabytes = max(each.megabytes for each in plans)
    met = gap <= GAP, max(seconds) <= SECONDS, megabytes <= MEGABYTES
    heading(
        "Contracts",
        "Chance, %",
        "Ceiling, %",
        "Gap, points",
        "Most CPU-seconds",
        "Most MB",
        "Median CPU-seconds",
    )
    means = (
        f"{100 * fmean(getattr(each, name) for each in plans):.1f}"
        for name in ("chance", "ceiling")
    )
    figures = f"{100 * gap:.1f}", f"{max(seconds):.1f}", f"{megabytes:.0f}"
    row(str(len(plans)), *means, *map(marked, figures, met), f"{median(seconds):.1f}")

    heading("Game", "Contract and lead", "Deal", "Chance, %", "Ceiling, %")
    for each in sorted(plans, key=lambda each: -each.gap)[:WIDEST]:
        board = each.board
        assert board.declarer is not None
        contract = f"{board.contract} by {board.declarer.letter}, {board.play[0]}"
        shares = (f"{100 * share:.0f}" for share in (each.chance, each.ceiling))
        row(str(board.number), contract, str(board.deal), *shares)
    return all(met)


def report_honesty(plans: list[Planned]) -> bool:
    excesses = [fmean(each.made, each.weights) - each.chance for each in plans]
    errors = [math.sqrt(each.chance * (1 - each.chance) / len(each.made)) for each in plans]
    short = sum(excess < -2 * error for excess, error in zip(excesses, errors, strict=True))
    in_hundredths = [round(10_000 * excess) for excess in excesses]
    heading("Fresh layouts", "Made, less the chance stated, points", "Lines two errors short")
    excess = marked(estimate(in_hundredths, 0.01, 1), sum(excesses) >= 0)
    row(f"{sum(len(each.made) for each in plans):,}", excess, f"{short} of {len(plans)}")
    return sum(excesses) >= 0


def is_in_doubt(board: Board) -> bool:
    """After the lead it makes double dummy, with no overtrick."""
    view, now = after_the_lead(board)
    return own_solver().value(now) == view.tricks_needed


def gain(settings: PlaySettings, board: Board) -> tuple[bool, bool, float]:
    """Whether it makes with the planner and without, and the CPU-seconds with it."""
    view, now = after_the_lead(board)
    planner, plain = Robot(settings), Robot(replace(settings, plans=False))
    unplanned: dict[tuple[Card, ...], Card] = {}

    def with_planner(played: tuple[Card, ...]) -> Card:
        decision = planner.decide(replace(view, played=played))
        if not decision.is_planned:
            unplanned[played] = decision.card
        return decision.card

    def without(played: tuple[Card, ...]) -> Card:
        return unplanned.get(played) or plain.decide(replace(view, played=played)).card

    started = time.process_time()
    is_made = makes(view, now, with_planner, board.number or 0)
    seconds = time.process_time() - started
    return is_made, makes(view, now, without, board.number or 0), seconds


def report_gain(results: list[tuple[bool, bool, float]], of_all: int) -> bool:
    gains = [planner - plain for planner, plain, _ in results]
    more = estimate(gains, 100, 1)
    mean, margin = map(float, more.split(" ± "))
    is_met = mean > margin and mean >= 100 * MORE_MADE
    heading(
        "Boards in doubt",
        "Of",
        "Made with the planner",
        "Without",
        "Only with",
        "Only without",
        "More made, %",
        "CPU-seconds a deal",
    )
    made = (str(sum(each[place] for each in results)) for place in (0, 1))
    seconds = f"{fmean(each[2] for each in results):.1f}"
    row(
        str(len(gains)),
        f"{of_all:,}",
        *made,
        str(gains.count(1)),
        str(gains.count(-1)),
        marked(more, is_met),
        seconds,
    )
    return is_met


def is_game(board: Board) -> bool:
    assert board.contract
    undoubled = Contract(board.contract.level, board.contract.strain)
    return undoubled.score(BOOK + undoubled.level, vulnerable=False) >= 400


def mapped(
    work: Callable[[Board], _Result], boards: Iterable[Board], threads: int
) -> Iterator[_Result]:
    with Pool(threads) as pool:
        for count, result in enumerate(pool.imap(work, boards), 1):
            print(f"\r{count}", end="", file=sys.stderr, flush=True)
            yield result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--games", type=Path, default=GAMES, metavar="FILE")
    add("--plans", type=whole_number(0), default=100, help="game and slam contracts to plan")
    add("--checks", type=whole_number(1), default=100, help="fresh layouts to follow each line on")
    add("--boards", type=whole_number(0), default=850, help="contracts in doubt to play")
    add("--tuning", action="store_true", help="use the games that are otherwise left out")
    add("--a-priori", action="store_true", help="infer nothing from the calls or the cards")
    add("--samples", type=whole_number(1), default=DEFAULT_SAMPLES)
    add("--threads", type=thread_count, default=available_cores())
    options = parser.parse_args()
    if not options.games.is_file():
        parser.error(f"there is no file {options.games}; name WBridge5's games with --games")
    boards = [each for each in games(options.games) if (each.number in TUNING) == options.tuning]
    settings = PlaySettings(declaring_samples=options.samples, reads_cards=not options.a_priori)
    met = []
    if options.plans > 1:
        contracts = islice(filter(is_game, boards), options.plans)
        plans = list(mapped(partial(planned, settings, options.checks), contracts, options.threads))
        met += [report_plans(plans), report_honesty(plans)]
    if options.boards > 1:
        doubtful = list(islice(filter(is_in_doubt, boards), options.boards))
        results = list(mapped(partial(gain, settings), doubtful, options.threads))
        met.append(report_gain(results, boards.index(doubtful[-1]) + 1))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

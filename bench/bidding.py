"""Measures the bidder: each system against EPBot, in situations on which all players agree, and for
speed; and the standard system with simulation, and on awards.

EPBot is not part of the project. Give its library with --epbot, and the folder of its convention
cards with --cards. bench/epbot_cards.py says what each side is told of the other's card.
"""

import argparse
import logging
import operator
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import mean

from bench.epbot import EPBot
from bench.measuring import heading, marked, row
from redouble import deals, read_boards, solve_tables
from redouble.bridge.auctions import PASS, Outcome
from redouble.bridge.boards import DUPLICATE_CYCLE, Board
from redouble.bridge.errors import RedoubleError
from redouble.bridge.par import par
from redouble.bridge.scoring import imps
from redouble.bridge.views import PlayerView
from redouble.cli.options.parser import thread_count, whole_number
from redouble.generator.seeds import fresh_seed
from redouble.parallel.executor import Executor, available_cores
from redouble.robot.bidding.bidders import BiddingEngine, ExplainedCall, RuleBidder
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.rule_files.names import BUNDLED_SYSTEMS, STANDARD
from redouble.robot.bidding.simulation.borel import Judge
from redouble.robot.bidding.simulation.outcomes import results
from redouble.robot.bidding.system import load_system
from redouble.robot.match import Match, MatchScore, bid_room
from redouble.solver.solver import Solver
from redouble.stats.intervals import mean_interval
from tests.support.agreed_situations import MOST_WRONG, read_situations, tried

AWARDS = Path(__file__).resolve().parents[2] / "shared" / "data" / "bidding" / "pav_first120.pbn"
# For each of our systems, the card that EPBot plays and the IMPs a board to be won from it.
EPBOT_MATCHES = {
    STANDARD: ("BBA-21GF.bbsa", 0.55),
    "sayc": ("BBA-Sayc.bbsa", 0.2),
    "acol": ("Acol.bbsa", 0.2),
    "precision": ("Meckwell.bbsa", 0.2),
}
WITH_SIMULATION, MOST_SECONDS, AUCTIONS_A_SECOND = 0.9, 1, 200
EPBOT_BOARDS, SIMULATED_BOARDS, SPEED_BOARDS, SITUATION_HANDS = 10_000, 6_000, 2_000, 300
RULES_SHOWN = 10


class Silent:
    """A bidder that always passes, and knows no system."""

    system = None

    def call(self, _view: PlayerView, _their_system: object, /) -> ExplainedCall:
        return ExplainedCall(PASS)


def epbot(options: argparse.Namespace) -> bool:
    """Each system's book against EPBot. Then each plays itself, on the first of the same boards."""
    if not options.epbot:
        print("\nThe matches against EPBot need --epbot and --cards.")
        return not options.only
    opponents = {name: epbot_against(name, options) for name in options.system}
    boards = fresh_boards(options.boards or EPBOT_BOARDS, options.seed)
    solved = boards[: options.par_boards]
    tables = solve_tables([board.deal for board in solved], threads=options.threads)
    solved = [replace(board, tricks=table) for board, table in zip(solved, tables, strict=True)]
    bidders: dict[str, BiddingEngine] = {}
    all_met = True
    for name, opponent in opponents.items():
        book, (card, target) = RuleBidder(load_system(name)), EPBOT_MATCHES[name]
        score = played(Match(book, opponent), solved + boards[len(solved) :], options.threads)
        report(f"{name} against EPBot with {card}", score, score.mean >= target)
        all_met &= score.mean >= target
        bidders |= {name: book, f"EPBot with {card}": opponent}
    heading("Bidder", "Boards", "IMPs from par", "Auctions a second")
    for name, bidder in bidders.items():
        row(name, f"{len(solved):,}", *self_play(bidder, solved))
    return all_met


def situations(options: argparse.Namespace) -> bool:
    """The target holds for each situation in each system."""
    agreed, hands, failed = read_situations(), options.boards or SITUATION_HANDS, []
    heading("System", "Situations", "Calls", "Wrong", "Situations over 1 in 100")
    for name in options.system:
        trials = [trial for each in agreed if (trial := tried(each, name, hands, options.seed))]
        over = [trial for trial in trials if trial.share_wrong > MOST_WRONG]
        calls, wrong = sum(each.calls for each in trials), sum(len(each.wrong) for each in trials)
        counts = (f"{count:,}" for count in (len(trials), calls, wrong))
        row(name, *counts, marked(str(len(over)), not over))
        failed += over
    if failed:
        heading("Situation", "System", "Wrong", "Example")
    for trial in failed:
        row(trial.title, trial.system, f"{trial.share_wrong:.0%}", str(trial.wrong[0]))
    return not failed


def simulation(options: argparse.Namespace) -> bool:
    """The standard system against EPBot, with simulation and then by the book on the same boards.
    The book's match is quick, and what it wins is known far more closely from longer ones."""
    if not options.epbot:
        print("\nThe simulation's match against EPBot needs --epbot and --cards.")
        return not options.only
    system, opponent = load_system(), epbot_against(STANDARD, options)
    boards = fresh_boards(options.boards or SIMULATED_BOARDS, options.seed)
    gains, seconds = [], []
    for judge in (Judge(seed=options.seed), None):
        work = partial(timed_swing, Match(RuleBidder(system, judge), opponent))
        swings = list(Executor(options.threads).map(work, boards, holds_gil=True))
        gains.append([gain for gain, _ in swings])
        seconds.append(sum(spent for _, spent in swings) / len(boards))
    is_strong, is_quick = mean(gains[0]) >= WITH_SIMULATION, seconds[0] < MOST_SECONDS
    heading("Against EPBot", "Boards", "IMPs a board", "CPU-seconds a board")
    count, spent = f"{len(boards):,}", [f"{each:.2f}" for each in seconds]
    row("Simulation", count, marked(estimate(gains[0]), is_strong), marked(spent[0], is_quick))
    row("The book", count, estimate(gains[1]), spent[1])
    row("Paired difference", count, estimate(list(map(operator.sub, *gains))), "")
    return is_strong and is_quick


def timed_swing(match: Match, board: Board) -> tuple[int, float]:
    """The time is for both tables, with EPBot's calls and the scoring."""
    started = time.process_time()
    return match.swing(board).imps, time.process_time() - started


def awards(options: argparse.Namespace) -> bool:
    """Richard Pavlicek's awards, out of 10. East and West pass throughout."""
    system, judge = load_system(), Judge(seed=options.seed, executor=Executor(options.threads))
    bidders: dict[str, BiddingEngine] = {"Book": RuleBidder(system)}
    bidders["Simulation"] = RuleBidder(system, judge)
    if options.epbot:
        bidders["EPBot"] = epbot_against(STANDARD, options)
    # The file's own auctions are damaged, and are not used.
    logging.getLogger("redouble").setLevel(logging.ERROR)
    boards = list(read_boards(AWARDS))
    heading("Bidder", "Boards", "Average award")
    for name, bidder in bidders.items():
        ends = (bid_room(board, bidder, Silent()).outcome for board in boards)
        row(name, str(len(boards)), estimate(list(map(award, boards, ends))))
    return True


def speed(options: argparse.Namespace) -> bool:
    """In a new process, so the time includes reading the system and filling its caches."""
    boards = fresh_boards(options.boards or SPEED_BOARDS, options.seed)
    rates = []
    heading("System", "Boards", "Auctions a second")
    for name in options.system:
        with get_context("spawn").Pool(1) as pool:
            rates.append(rate := len(boards) / pool.apply(seconds_to_bid, [name, boards]))
        row(name, f"{len(boards):,}", marked(f"{rate:,.0f}", rate >= AUCTIONS_A_SECOND))
    return min(rates) >= AUCTIONS_A_SECOND


def epbot_against(system: str, options: argparse.Namespace) -> EPBot:
    return EPBot(options.epbot, options.cards / EPBOT_MATCHES[system][0])


def fresh_boards(count: int, seed: int) -> list[Board]:
    dealt = deals(count=count, seed=seed)
    return [DUPLICATE_CYCLE.board(deal, place) for place, deal in enumerate(dealt)]


def played(match: Match, boards: Iterable[Board], threads: int) -> MatchScore:
    score = MatchScore()
    for swing in Executor(threads).map(match.swing, boards, holds_gil=True):
        score.add(swing)
    return score


def report(name: str, score: MatchScore, met: bool) -> None:
    low, high = score.interval or (score.mean, score.mean)
    heading("Match", "Boards", "IMPs a board", "95 % interval")
    gain = marked(f"{score.mean:+.2f}", met)
    row(name, f"{score.boards:,}", gain, f"{low:+.2f} to {high:+.2f}")
    heading("Rule that lost", "Boards", "IMPs")
    for blame in score.losses(0)[:RULES_SHOWN]:
        row(f"{blame.reason.place} {blame.reason.meaning}", str(blame.boards), str(blame.imps))


def self_play(bidder: BiddingEngine, boards: Sequence[Board]) -> tuple[str, str]:
    """The mean distance from par, and the auctions a second."""
    started = time.process_time()
    outcomes = [bid_room(board, bidder, bidder).outcome for board in boards]
    rate = len(boards) / (time.process_time() - started)
    solver, distances = Solver(), []
    for board, outcome in zip(boards, outcomes, strict=True):
        assert board.tricks
        (result,) = results(solver, board.deal, board.vulnerability, [outcome], board.tricks)
        best = par(board.tricks, board.dealer, board.vulnerability)
        distances.append(abs(imps(result.score - best.score)))
    return estimate(distances), f"{rate:,.0f}"


def award(board: Board, ended: Outcome) -> int:
    """A comment lists them as `2n 10 N3n 7`, some with a declarer. Others get nothing."""
    words = " ".join(board.annotations.comments["Scoring"]).upper().split()
    listed = dict(zip(words[::2], map(int, words[1::2]), strict=True))
    if ended.contract is None or ended.declarer is None:
        return listed.get("PASS", 0)
    name = str(ended.contract).replace("NT", "N")
    return listed.get(ended.declarer.letter + name, listed.get(name, 0))


def estimate(values: Sequence[int]) -> str:
    low, high = mean_interval(len(values), sum(values), sum(value * value for value in values))
    return f"{(low + high) / 2:.2f} ± {(high - low) / 2:.2f}"


def seconds_to_bid(name: str, boards: Sequence[Board]) -> float:
    started = time.process_time()
    systems = SystemPair(load_system(name), load_system(name))
    for board in boards:
        systems.state(board.dealer, board.vulnerability).bid_out(board.deal.hands)
    return time.process_time() - started


def main(parts: Sequence[Callable[[argparse.Namespace], bool]]) -> int:
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", choices=by_name, action="append")
    add("--epbot", type=Path, metavar="LIBRARY")
    add("--cards", type=Path, metavar="FOLDER")
    add("--system", choices=BUNDLED_SYSTEMS, action="append", help="in place of all four")
    add("--boards", type=whole_number(2), help="in place of each part's number of boards or hands")
    add("--par-boards", type=whole_number(2), default=1_000, help="those solved in full, for par")
    add("--seed", type=whole_number(0), default=fresh_seed() % 10**9)
    add("--threads", type=thread_count, default=available_cores())
    options = parser.parse_args()
    if bool(options.epbot) != bool(options.cards):
        parser.error("--epbot and --cards go together")
    options.system = list(dict.fromkeys(options.system or BUNDLED_SYSTEMS))
    print(f"Seed {options.seed}")
    try:
        met = [by_name[name](options) for name in options.only or by_name]
    except RedoubleError as error:
        sys.exit(error.report())
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main([epbot, situations, simulation, awards, speed]))

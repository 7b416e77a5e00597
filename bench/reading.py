"""Measures the reading of auctions from the opening leader's seat: how near it comes to the hidden
hands, and how its first lead fares on the real deal beside the last release's.

The records are not part of the project. Give folders of PBN files with --records, such as the
events of 2001 and 2002 in ContractBridge/pbn-files, on which nothing was tuned.
"""

import argparse
import json
import logging
import subprocess
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from bench import wbridge5
from bench.bidding import estimate, fresh_boards
from bench.measuring import heading, marked, row
from bench.release import ROOT, release_python
from redouble import Card, Deal, read_boards
from redouble.bridge.auctions import Auction
from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE, SEATS, Seat
from redouble.bridge.positions import Position
from redouble.bridge.scoring import imps
from redouble.cli.options.parser import whole_number
from redouble.parallel.executor import Executor, available_cores
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.decisions import bid_board
from redouble.robot.play.holdings import LENGTH, POINTS, Hands, holdings_of
from redouble.robot.reading.auction_reading import AuctionReading
from redouble.services.bid import load_systems
from redouble.solver.solver import own_solver, values_of_leads

LAYOUTS, RARE, MOST_SURPRISES, LEAD_LAYOUTS = 2_000, 1 / 500, 0.05, 100
# The most error in points and in a length.
EXPERTS, WBRIDGE5, NO_TARGET = (2.4, 1.0), (1.9, 0.88), (np.inf, np.inf)
# Its earlier games helped to set the constants.
FIRST_FRESH_GAME = 2_500
# Both versions run this, so it uses only the released interface.
FIRST_LEAD = f"""
import json, sys, warnings, redouble
warnings.simplefilter("ignore")
for hand, calls, dealer, vulnerability in map(json.loads, sys.stdin):
    try:
        print(redouble.lead(hand, calls, dealer=dealer, vulnerability=vulnerability, seed=1,
            samples={LEAD_LAYOUTS}, stop_early=False, threads=1).leads[0].card, flush=True)
    except redouble.RedoubleError:
        print(flush=True)
"""


def recorded_boards(folders: Iterable[Path], count: int, seed: int) -> list[Board]:
    """At random, each of another deal, and with a whole auction and a lead."""
    logging.getLogger("redouble").setLevel(logging.CRITICAL)
    paths = sorted(p for each in folders for p in each.rglob("*") if p.suffix.lower() == ".pbn")
    boards = [
        board
        for path in paths
        for board in read_boards(path, on_damage=lambda _: None)
        if isinstance(board.deal, Deal) and board.deal.size == HAND_SIZE and board.play
        if board.contract and Auction(board.dealer, board.auction).has_ended
    ]
    Random(seed).shuffle(boards)
    return list({board.deal: board for board in boards}.values())[:count]


def leader_of(board: Board) -> Seat:
    assert board.declarer is not None
    return board.declarer.after()


def described(hands: Hands) -> NDArray[np.int64]:
    """The points and the four lengths, each by hand."""
    holdings = holdings_of(hands)
    return np.vstack([POINTS[holdings].sum(axis=0), LENGTH[holdings]])


def misses(systems: SystemPair, board: Board) -> list[list[float]]:
    """For each hidden hand: whether it is a surprise, and the errors of the means."""
    leader, hands = leader_of(board), np.array(board.deal.hands, np.uint64)
    reading = AuctionReading(systems.state(board.dealer, board.vulnerability, board.auction))
    deals = reading.layouts([board.deal.hands[s] * (s == leader) for s in SEATS], LAYOUTS, 0)
    pairs = [(described(deals[:, s]), described(hands[[s]])) for s in SEATS if s != leader]
    return [
        [(drawn == real).mean(axis=1).min() < RARE, *(drawn - real).mean(axis=1)]
        for drawn, real in pairs
    ]


def hands(options: argparse.Namespace) -> bool:
    unknown, named = load_systems(), load_systems("standard", "standard")
    own = [bid_board(named, board, None) for board in fresh_boards(options.boards, options.seed)]
    own = [board for board in own if board.contract]
    games = [board for board in wbridge5.games() if board.number > FIRST_FRESH_GAME]
    sets = [
        ("Top-level players'", options.recorded, unknown, EXPERTS),
        ("WBridge5's", games[: options.boards], unknown, WBRIDGE5),
        ("Our book's", own, unknown, NO_TARGET),
        ("Our book's, named", own, named, NO_TARGET),
    ]
    heading("Auctions", "Boards", "Hands under 1 in 500", "Error in points", "In a length")
    results = []
    for name, boards, systems, (most_points, most_cards) in sets:
        found = np.concatenate(
            list(Executor(available_cores()).map(partial(misses, systems), boards))
        )
        rare, points, cards = found[:, 0].mean(), _rms(found[:, 1]), _rms(found[:, 2:])
        results += (met := [rare <= MOST_SURPRISES, points <= most_points, cards <= most_cards])
        texts = f"{100 * rare:.1f} %", f"{points:.2f}", f"{cards:.2f}"
        row(name, f"{len(boards):,}", *map(marked, texts, met))
    return all(results)


def _rms(errors: NDArray[np.float64]) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def first_leads(python: list[str], boards: Sequence[Board]) -> list[str]:
    """Empty for a problem that is refused."""

    def solved(share: Sequence[Board]) -> list[str]:
        problems = "".join(
            json.dumps(
                [str(b.deal[leader_of(b)]), b.auction, b.dealer.letter, b.vulnerability.value]
            )
            + "\n"
            for b in share
        )
        command = [*python, "-c", FIRST_LEAD]
        return subprocess.check_output(command, input=problems, text=True).splitlines()

    size = -(-len(boards) // available_cores())
    shares = [boards[start : start + size] for start in range(0, len(boards), size)]
    return [card for cards in Executor(available_cores()).map(solved, shares) for card in cards]


def releases_leads(boards: Sequence[Board]) -> list[str]:
    """They take long and never change, so they are kept."""
    path = ROOT / "build" / "release_leads.json"
    kept = json.loads(path.read_text()) if path.exists() else {}
    keys = {f"{board.deal} {' '.join(board.auction)}": board for board in boards}
    if missing := [key for key in keys if key not in kept]:
        cards = first_leads(release_python(), [keys[key] for key in missing])
        path.write_text(json.dumps(kept := kept | dict(zip(missing, cards, strict=True))))
    return [kept[key] for key in keys]


def lead_results(board: Board, cards: Sequence[Card]) -> list[tuple[int, int, bool]]:
    """For each card: the defenders' score and tricks, and whether no lead takes more."""
    assert board.contract is not None
    assert board.declarer is not None
    leader, vulnerable = leader_of(board), board.vulnerability.includes(board.declarer)
    held, position = list(board.deal[leader]), Position(board.deal, board.contract.strain, leader)
    tricks = dict(zip(held, values_of_leads(own_solver(), position, held), strict=True))
    return [
        (-board.contract.score(HAND_SIZE - n, vulnerable=vulnerable), n, n == max(tricks.values()))
        for n in map(tricks.__getitem__, cards)
    ]


def leads(options: argparse.Namespace) -> bool:
    boards = options.recorded
    chosen = zip(boards, first_leads([sys.executable], boards), releases_leads(boards), strict=True)
    results = [
        lead_results(board, [Card.parse(now), Card.parse(then), board.play[0]])
        for board, now, then in chosen
        if then
    ]
    heading("Lead", "Boards", "Costs no trick", "IMPs over the release's", "Tricks over it")
    for place, name in enumerate(("Ranked first now", "By the release", "Made at the table")):
        gains = [imps(each[place][0] - each[1][0]) for each in results]
        tricks = [each[place][1] - each[1][1] for each in results]
        safe = sum(each[place][2] for each in results) / len(results)
        row(name, f"{len(results):,}", f"{100 * safe:.1f} %", estimate(gains), estimate(tricks))
    return sum(imps(now[0] - then[0]) for now, then, _ in results) >= 0


def main() -> int:
    parts = {"hands": hands, "leads": leads}
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", choices=parts, action="append")
    add("--records", type=Path, nargs="+", metavar="FOLDER")
    add("--boards", type=whole_number(2), default=500)
    add("--seed", type=whole_number(0), default=1)
    options = parser.parse_args()
    if not options.records:
        print("The reading's benchmark needs --records.")
        return 0
    options.recorded = recorded_boards(options.records, options.boards, options.seed)
    met = [parts[name](options) for name in options.only or parts]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

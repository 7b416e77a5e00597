"""Solved deals, and the tables at which the book bids them."""

from collections.abc import Iterator
from functools import cache
from itertools import permutations
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from redouble import deals
from redouble.bridge.auctions import Call
from redouble.bridge.boards import VULNERABILITIES
from redouble.bridge.cards import SEATS, WHOLE_PACK
from redouble.robot.bidding.book import AuctionState, SystemPair
from redouble.robot.bidding.system import load_system
from redouble.solver.solver import own_solver

DEALS_A_FILE = 2_000
# Each side's card is drawn from these.
CARDS = (*("standard",) * 3, "sayc", "acol", "precision")
_SUIT_BITS, _HOLDING = 16, 0x1FFF
_SUIT_ORDERS = list(permutations(range(4)))


class Table(NamedTuple):
    """A deal with its double-dummy `tricks`, as in `TrickTable.entries`, and an auction to come.

    The seats bid as if they held `seen`. At half of the tables one side sees a card wrongly in each
    hand, so that the other, which alone is among the `pupils`, meets calls that the book would not
    make.
    """

    number: int
    hands: list[int]
    seen: list[int]
    tricks: list[int]
    start: AuctionState
    pupils: tuple[int, ...]

    def turns(self) -> list[AuctionState]:
        """The book's auction: before each call, and at its end."""
        states = [self.start]
        while not (state := states[-1]).is_over:
            states.append(state.after(state.choose(self.seen[state.seat]).call))
        return states

    def score(self, state: AuctionState, call: Call | None = None) -> int:
        """North-South's, when the book has finished the auction."""
        state = state.after(call) if call else state
        contract, declarer = state.bid_out(self.seen).auction.outcome
        if contract is None or declarer is None:
            return 0
        tricks = self.tricks[4 * contract.strain.trump + declarer]
        score = contract.score(tricks, vulnerable=state.vulnerability.includes(declarer))
        return -score if declarer.side else score


def solve(folder: Path, seed: int) -> None:
    if not (path := folder / f"{seed}.npz").exists():
        dealt = list(deals(count=DEALS_A_FILE, seed=seed))
        tricks = [own_solver().table(deal).entries for deal in dealt]
        hands = np.array([deal.hands for deal in dealt], np.uint64)
        np.savez(path, hands=hands, tricks=np.array(tricks, np.int8))


_systems = cache(lambda *cards: SystemPair(*map(load_system, cards)))


def tables(path: Path, chance: Random, cards: tuple[str, ...] = CARDS) -> Iterator[Table]:
    """A file's deals. Their suits change places, so each use of it gives other auctions."""
    systems, solved = _systems(chance.choice(cards), chance.choice(cards)), np.load(path)
    rows = zip(solved["hands"].tolist(), solved["tricks"].reshape(-1, 5, 4), strict=True)
    for place, (dealt, tricks) in enumerate(rows):
        order = chance.choice(_SUIT_ORDERS)
        hands = [_with_suits(order, hand) for hand in dealt]
        pupils = chance.choice([(0, 1), (0, 1), (0,), (1,)])
        seen = [hands[s] if s.side in pupils else _misread(hands[s], chance) for s in SEATS]
        start = systems.state(chance.choice(SEATS), chance.choice(VULNERABILITIES))
        number = int(path.stem) * DEALS_A_FILE + place
        yield Table(number, hands, seen, tricks[[*order, 4]].ravel().tolist(), start, pupils)
    systems.kept.clear()


def _with_suits(order: tuple[int, ...], hand: int) -> int:
    holdings = (hand >> _SUIT_BITS * suit & _HOLDING for suit in order)
    return sum(holding << _SUIT_BITS * suit for suit, holding in enumerate(holdings))


def _misread(hand: int, chance: Random) -> int:
    held, others = ([b for b in range(64) if cards >> b & 1] for cards in (hand, WHOLE_PACK - hand))
    return hand ^ 1 << chance.choice(held) ^ 1 << chance.choice(others)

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
# These are played by opponents whose card is not known.
_STRANGE_CARDS = (
    "acol",
    "sayc, bergen, multi, dont, texas",
    "standard, notrump 14-16, four-suit-transfers, puppet-stayman, two-way-checkback, bergen, 1430",
    "standard, landy, benjamin, no inverted-minors, no weak-jump-overcalls, no michaels",
)
_SUIT_BITS, _HOLDING = 16, 0x1FFF
_PUPILS = ((0, 1), (0, 1), (0,), (1,))
_SUIT_ORDERS = list(permutations(range(4)))


class Views(NamedTuple):
    """An auction as each side understands it."""

    north_south: AuctionState
    east_west: AuctionState

    @property
    def state(self) -> AuctionState:
        """For the side whose turn it is."""
        return self[self.north_south.seat.side]

    def after(self, call: Call) -> "Views":
        one = self.north_south.after(call)
        return Views(one, one if self.north_south is self.east_west else self.east_west.after(call))


class Table(NamedTuple):
    """A deal with its double-dummy `tricks`, as in `TrickTable.entries`, and an auction to come.

    The seats bid as if they held `seen`. Where only one side is among the `pupils`, it meets calls
    that its book would not make: the other sees a card wrongly in each hand, or plays a card that
    it has not shown.
    """

    number: int
    hands: list[int]
    seen: list[int]
    tricks: list[int]
    start: Views
    pupils: tuple[int, ...]

    def turns(self, start: Views | None = None) -> list[Views]:
        """The book's auction: before each call, and at its end."""
        turns = [start or self.start]
        while not (state := turns[-1].state).is_over:
            turns.append(turns[-1].after(state.choose(self.seen[state.seat]).call))
        return turns

    def score(self, views: Views, call: Call | None = None) -> int:
        """North-South's, when the book has finished the auction."""
        state = self.turns(views.after(call) if call else views)[-1].state
        contract, declarer = state.auction.outcome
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
    shown, solved = (chance.choice(cards), chance.choice(cards)), np.load(path)
    systems, strange = _systems(*shown), _systems(shown[0], chance.choice(_STRANGE_CARDS))
    rows = zip(solved["hands"].tolist(), solved["tricks"].reshape(-1, 5, 4), strict=True)
    for place, (dealt, tricks) in enumerate(rows):
        order = chance.choice(_SUIT_ORDERS)
        hands = [_with_suits(order, hand) for hand in dealt]
        board, pupils = (
            (chance.choice(SEATS), chance.choice(VULNERABILITIES)),
            chance.choice(_PUPILS),
        )
        first, seen = systems.state(*board), hands
        start = Views(first, strange.state(*board) if pupils == (0,) else first)
        if pupils == (1,):
            seen = [hands[seat] if seat.side else _misread(hands[seat], chance) for seat in SEATS]
        number = int(path.stem) * DEALS_A_FILE + place
        yield Table(number, hands, seen, tricks[[*order, 4]].ravel().tolist(), start, pupils)
    systems.kept.clear()
    strange.kept.clear()


def _with_suits(order: tuple[int, ...], hand: int) -> int:
    holdings = (hand >> _SUIT_BITS * suit & _HOLDING for suit in order)
    return sum(holding << _SUIT_BITS * suit for suit, holding in enumerate(holdings))


def _misread(hand: int, chance: Random) -> int:
    held, others = ([b for b in range(64) if cards >> b & 1] for cards in (hand, WHOLE_PACK - hand))
    return hand ^ 1 << chance.choice(held) ^ 1 << chance.choice(others)

"""Par: the result of an auction in which everyone knows the double-dummy table.

Each side bids on while that gains, and every contract that fails is doubled.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import NamedTuple

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.errors import IllegalError
from redouble.bridge.scoring import BOOK, Contract, Doubling, Strain
from redouble.bridge.tables import TrickTable


@dataclass(frozen=True)
class ParContract:
    """A contract that gives the par score. Either of `declarers` takes `tricks` in it."""

    contract: Contract
    declarers: tuple[Seat, ...]
    tricks: int

    def __str__(self) -> str:
        """`3NT-NS`, `2C-E+2`, `4SX-EW-1`."""
        surplus = self.tricks - BOOK - self.contract.level
        seats = "".join(seat.letter for seat in self.declarers)
        return f"{self.contract}-{seats}{f'{surplus:+}' if surplus else ''}"

    def __repr__(self) -> str:
        return f"<ParContract {self}>"


@dataclass(frozen=True)
class Par:
    """North-South's score, and the contracts that give it: none if the deal is passed out."""

    score: int
    contracts: tuple[ParContract, ...]


class _Bid(NamedTuple):
    """`score` is declarer's, if the bid ends the auction."""

    level: int
    strain: Strain
    declarer: Seat
    tricks: int
    score: int


def par(table: TrickTable, dealer: Seat | str, vulnerability: Vulnerability | str) -> Par:
    """Par for a full deal's table."""
    if not isinstance(table, TrickTable):
        raise TypeError(f"par needs a TrickTable, from Solver.table, not {type(table).__name__}")
    if table.deal_size != HAND_SIZE:
        raise IllegalError("an ending has no par; it needs the table of a full deal")
    # For each side, over the bids seen so far: the most it can be sure of by making one of them,
    # and the most that one of them scores if it is left in.
    assured, tempting = [-inf, -inf], [-inf, -inf]
    final_bids = []
    for bid in _from_the_top(table, Seat.parse(dealer), Vulnerability.parse(vulnerability)):
        side = bid.declarer % 2
        if bid.score <= -tempting[1 - side]:
            final_bids.append(bid)
        assured[side] = max(assured[side], min(bid.score, -assured[1 - side]))
        tempting[side] = max(tempting[side], bid.score)

    score = int(max(assured[0], 0) - max(assured[1], 0))
    lowest_first = [
        bid for bid in reversed(final_bids) if bid.score == (score, -score)[bid.declarer % 2]
    ]
    return Par(score, _contracts(lowest_first))


def _from_the_top(table: TrickTable, dealer: Seat, vulnerability: Vulnerability) -> Iterator[_Bid]:
    """Of two seats that want one contract, the first to speak gets it, and so ranks higher."""
    seats = [(seat, vulnerability.includes(seat)) for seat in map(dealer.after, range(4))]
    entries = [
        (strain, seat, tricks, _scores(strain, tricks, vulnerable))
        for strain in reversed(Strain)
        for seat, vulnerable in seats
        for tricks in [table[seat, strain]]
    ]
    for level in range(7, 0, -1):
        for strain, seat, tricks, scores in entries:
            yield _Bid(level, strain, seat, tricks, scores[level])


def _contracts(lowest_first: list[_Bid]) -> tuple[ParContract, ...]:
    """Only the lowest in each strain: the others just bid its overtricks."""
    found: dict[Strain, ParContract] = {}
    for level, strain, _, tricks, _ in lowest_first:
        declarers = sorted(bid.declarer for bid in lowest_first if bid[:2] == (level, strain))
        contract = ParContract(_as_played(level, strain, tricks), tuple(declarers), tricks)
        found.setdefault(strain, contract)
    return tuple(found.values())


@cache
def _scores(strain: Strain, tricks: int, vulnerable: bool) -> dict[int, int]:
    """By level."""
    return {
        level: _as_played(level, strain, tricks).score(tricks, vulnerable=vulnerable)
        for level in range(1, 8)
    }


def _as_played(level: int, strain: Strain, tricks: int) -> Contract:
    fails = tricks < BOOK + level
    return Contract(level, strain, Doubling.DOUBLED if fails else Doubling.UNDOUBLED)

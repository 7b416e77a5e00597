"""Hand evaluators, as tables of holdings and shapes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from redouble.bridge import evaluators as rules
from redouble.bridge.cards import HAND_SIZE, RANKS, Suit
from redouble.bridge.functions import CachedFunction
from redouble.bridge.scoring import IMP_STEPS, Contract, imps
from redouble.conditions.expressions import (
    Constant,
    Expression,
    Op,
    Operation,
    ShapeValue,
    Table,
    Term,
    Total,
    looked_up,
)
from redouble.conditions.holdings import HOLDINGS, LENGTHS, has
from redouble.conditions.shapes import SHAPES
from redouble.conditions.tabulation import tabulated

HIGH_CARD_POINTS = (4, 3, 2, 1)
CONTROLS = (2, 1)
# Keeps a total over all four hands far from overflowing.
MAX_CARD_VALUE = 1_000_000


def total(table: Table, seat: int, suit: int | None = None) -> Expression:
    return Total(Term(seat, each, table) for each in (range(4) if suit is None else [suit]))


class Length(ShapeValue):
    """A suit's length. Unlike other tables of shapes, it has a meaning in an ending."""

    __slots__ = ("suit",)

    def __init__(self, seat: int, suit: int) -> None:
        super().__init__(seat, SHAPES[:, suit])
        self.suit = suit


def length(seat: int, suit: int) -> Expression:
    return Length(seat, suit)


@cache
def card_points(values: Sequence[int]) -> Table:
    """`values` run from the ace down; the cards past their end are worth nothing."""
    table = np.zeros_like(HOLDINGS)
    for rank, value in zip(reversed(RANKS), values, strict=False):
        table += value * has(rank)
    return table


def losers() -> Table:
    return tabulated(rules.losers).table


@cache
def modern_losers() -> Table:
    """DealerV2's `ltc`, in hundredths: `losers` with half losers for some combinations."""
    ace, king, queen, jack, ten = (has(rank) == 1 for rank in "AKQJT")
    long = LENGTHS > 2
    half_fewer = (
        ((LENGTHS == 1) & king)
        | ((LENGTHS == 2) & ace & queen)
        | (long & ace & (king != queen) & jack)
        | (long & (ace != king) & ~queen & jack & ten)
    )
    half_more = long & queen & ~(ace | king | jack)
    return np.asarray(100 * losers() - 50 * half_fewer + 50 * half_more, dtype=np.int32)


def suit_quality() -> Table:
    """In hundredths."""
    return _hundredths(rules.suit_quality)


def kaplan_rubens(seat: int) -> Expression:
    """In hundredths."""
    suits = total(_hundredths(*rules.KAPLAN_RUBENS_SUITS), seat)
    return Operation(Op.ADD, suits, ShapeValue(seat, _hundredths(rules.kaplan_rubens_shape)))


@cache
def _hundredths(*parts: CachedFunction) -> Table:
    tables = [each.table * 100 // each.denominator for each in map(tabulated, parts)]
    return np.asarray(sum(tables), dtype=np.int32)


def has_card(seat: int, suit: Suit, card: int) -> Expression:
    return total(_holds(card), seat, suit)


@cache
def _holds(card: int) -> Table:
    return np.asarray(HOLDINGS & card != 0, dtype=np.int32)


def score(contract: Contract, vulnerable: bool, tricks: Expression) -> Expression:
    """As in Dealer, the scale runs on in a straight line below 0 tricks and above 13."""

    def scale(of: Contract) -> list[int]:
        return [of.score(count, vulnerable=vulnerable) for count in range(HAND_SIZE + 1)]

    result = looked_up(tricks, 0, np.array(scale(contract), dtype=np.int32))
    # The slopes are the same at every level, and a grand slam has no overtrick to show one.
    undertrick, *_, overtrick = np.diff(scale(replace(contract, level=1))).tolist()
    for op, edge, slope in ((Op.MINIMUM, 0, undertrick), (Op.MAXIMUM, HAND_SIZE, overtrick)):
        beyond = Operation(Op.SUBTRACT, Operation(op, tricks, Constant(edge)), Constant(edge))
        result = Operation(Op.ADD, result, Operation(Op.MULTIPLY, beyond, Constant(slope)))
    return result


def imps_for(difference: Expression) -> Expression:
    return looked_up(difference, -IMP_STEPS[-1], _imp_table())


@cache
def _imp_table() -> Table:
    return np.array([imps(n) for n in range(-IMP_STEPS[-1], IMP_STEPS[-1] + 1)], dtype=np.int32)

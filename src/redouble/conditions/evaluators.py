"""Hand evaluators, as tables of holdings and shapes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from redouble.bridge.cards import HAND_SIZE, RANKS, Suit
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

HIGH_CARD_POINTS = (4, 3, 2, 1)
CONTROLS = (2, 1)
# Keeps a total over all four hands far from overflowing.
MAX_CARD_VALUE = 1_000_000


def total(table: Table, seat: int, suit: int | None = None) -> Expression:
    return Total(Term(seat, each, table) for each in (range(4) if suit is None else [suit]))


def length(seat: int, suit: int) -> Expression:
    return ShapeValue(seat, SHAPES[:, suit])


@cache
def card_points(values: Sequence[int]) -> Table:
    """`values` run from the ace down; the cards past their end are worth nothing."""
    table = np.zeros_like(HOLDINGS)
    for rank, value in zip(reversed(RANKS), values, strict=False):
        table += value * has(rank)
    return table


@cache
def losers() -> Table:
    """Each of the first three rounds, as far as the suit goes, that its top cards do not cover."""
    return np.minimum(LENGTHS, 3) - has("A") - has("K") * (LENGTHS > 1) - has("Q") * (LENGTHS > 2)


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


@cache
def suit_quality() -> Table:
    """Kaplan and Rubens' suit points in hundredths: a 4-3-2-1 count times a tenth of the length."""
    queen, jack, ten, nine, eight = (has(rank) == 1 for rank in "QJT98")
    honours = card_points((1, 1, 1, 1))
    ten_halves = ten * np.where((honours > 1) | jack, 2, 1)
    nine_halves = nine & ((honours == 2) | ten | eight)
    # From the seventh card on, length stands in for a missing queen and jack.
    length_halves = 2 * np.minimum(LENGTHS - 6, 2 * ~queen + ~jack)
    extras = np.where(LENGTHS > 6, length_halves, ten_halves + nine_halves)
    return np.asarray((2 * card_points(HIGH_CARD_POINTS) + extras) * LENGTHS * 5, dtype=np.int32)


@cache
def _kaplan_rubens_suit() -> Table:
    ace, king, queen, jack, ten, nine = (has(rank) for rank in "AKQJT9")
    above_jack = ace + king + queen
    above_ten = above_jack + jack
    queen_value = np.select([LENGTHS == 1, LENGTHS == 2], [25, 75], 100) - 25 * (ace + king == 0)
    honours = (
        300 * ace
        + king * np.where(LENGTHS == 1, 50, 200)
        + queen * queen_value
        + jack * np.array([0, 25, 50, 0])[above_jack]
        + ten * 25 * ((above_ten == 2) | ((above_ten == 1) & (nine == 1)))
    )
    shortness = 100 * np.maximum(3 - LENGTHS, 0)
    return np.asarray(suit_quality() + honours + shortness, dtype=np.int32)


def kaplan_rubens(seat: int) -> Expression:
    """The "four Cs" count in hundredths. The first doubleton is free, and 4333 costs a half."""
    adjustment = np.where(SHAPES.min(axis=1) == 3, -50, -100).astype(np.int32)
    return Operation(Op.ADD, total(_kaplan_rubens_suit(), seat), ShapeValue(seat, adjustment))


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

"""Counts the deals that match a condition, by the values of some expressions."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce

import numpy as np

from redouble.bridge.cards import Seat
from redouble.bridge.deals import PartialDeal
from redouble.conditions.expressions import Expression, Op, Operation, ShapeValue, Term, Total, walk
from redouble.conditions.folding import Folder
from redouble.conditions.holdings import LENGTHS
from redouble.conditions.logic import conjuncts
from redouble.conditions.shapes import by_length
from redouble.generator.plan.bounds import ImpossibleError, SeatBounds
from redouble.generator.plan.suit_counts import TooBigError
from redouble.probability.counting.budget import CountingBudget
from redouble.probability.counting.counter import Count
from redouble.probability.counting.stages import CountQuery

_SIDES = ((Seat.EAST, Seat.WEST), (Seat.NORTH, Seat.SOUTH))
# Past these, a sample is the better answer.
_PATIENCE_NS, _TWO_SEATS_NS = 10e9, 40e9


def count_deals(
    condition: Expression,
    values: Sequence[Expression],
    cards: PartialDeal,
    *,
    however_slow: bool = False,
) -> Counter[tuple[int, ...]] | None:
    """Among the deals that hold the cards. None if it cannot be done, or not soon."""
    question = _folded(condition, values)
    if any(root.is_random or root.needs_solver for root in question.roots):
        return None
    patience = _TWO_SEATS_NS if len(question.seats) <= 2 else _PATIENCE_NS
    budget = CountingBudget(math.inf if however_slow else patience)
    try:
        bounds = SeatBounds(question.tests, cards, budget)
        for wording in _wordings(question):
            with suppress(TooBigError):
                return Count(wording, bounds.cards, bounds.shapes, budget).by_outputs()
            budget.ns = budget.ns if however_slow else min(budget.ns, _PATIENCE_NS)
    except ImpossibleError:
        return Counter()
    return None


def _folded(condition: Expression, values: Sequence[Expression]) -> CountQuery:
    """Over as few seats as may be."""
    question = CountQuery([condition], list(values)).folded(Folder())
    for side in _SIDES:
        if len(question.seats) > 2:
            moved = question.folded(Folder(avoid=side))
            question = moved if len(moved.seats) < len(question.seats) else question
    return CountQuery(conjuncts(*question.tests), question.outputs)


def _wordings(question: CountQuery) -> Iterator[CountQuery]:
    """The same question in the forms worth trying, in turn.

    Keys multiply with each total. So if they are too many, the totals with the fewest values are
    written suit by suit, which moves them from the keys to the rows.
    """
    nodes = walk(question.roots)
    changes: dict[Expression, Expression] = {
        node: _as_holding(node) for node in nodes if isinstance(node, ShapeValue)
    }
    yield _replaced(question, changes)
    totals = [node for node in nodes if isinstance(node, Total)]
    totals = sorted((each for each in totals if len(_by_suit(each)) > 1), key=_value_count)
    for total in totals[:-1]:
        changes[total] = reduce(lambda a, b: Operation(Op.ADD, a, b), _by_suit(total))
        if total in (totals[len(totals) // 2 - 1], totals[-2]):
            yield _replaced(question, changes)


def _as_holding(shape: ShapeValue) -> Expression:
    """One suit's length can be settled with that suit, before the shape is known."""
    for suit in range(4):
        if (table := by_length(shape.table, suit)) is not None:
            return Total([Term(shape.seat, suit, table[LENGTHS])])
    return shape


def _by_suit(total: Total) -> list[Expression]:
    suits = dict.fromkeys(term.suit for term in total.terms)
    return [Total(term for term in total.terms if term.suit == suit) for suit in suits]


def _value_count(total: Total) -> int:
    return sum(len(np.unique(term.table)) for term in total.terms)


def _replaced(question: CountQuery, leaves: Mapping[Expression, Expression]) -> CountQuery:
    copies = dict(leaves)
    for node in walk(question.roots):
        if any(operand in copies for operand in node.operands):
            copies[node] = node.with_operands(*(copies.get(each, each) for each in node.operands))
    return CountQuery(*([copies.get(root, root) for root in roots] for roots in question))

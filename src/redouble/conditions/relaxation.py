"""A condition's double-dummy terms replaced by their bounds.

What is left needs no solver, so the planner and the sampler take it like any other condition.
Only the deals that pass it are solved, wherever the terms stood.
"""

from typing import NamedTuple

import numpy as np

from redouble.conditions.expressions import (
    COMPARISONS,
    INT_MAX,
    INT_MIN,
    MAX_PAR,
    TESTS,
    Constant,
    Expression,
    Op,
    Operation,
    ParScore,
    ShapeValue,
    Total,
    Tricks,
    walk,
)
from redouble.conditions.folding import Folder
from redouble.conditions.intervals import Bounds, bounds_of
from redouble.conditions.logic import all_of, any_of, negation


class _Range(NamedTuple):
    """Like `Bounds`, but each end is an expression."""

    low: Expression
    high: Expression


def may_hold(condition: Expression) -> Expression:
    """True at least where the condition is."""
    return _relaxed(condition).high


def surely_holds(condition: Expression) -> Expression:
    """True at most where the condition is."""
    return _relaxed(condition).low


def _relaxed(condition: Expression) -> _Range:
    if not condition.needs_solver:
        return _Range(condition, condition)
    root = Folder().fold(condition)
    ranges: dict[Expression, _Range] = {}
    for node, bounds in extremes_in(root).items():
        ranges[node] = _range(node, ranges, bounds)
    return _truth(root, ranges[root])


def extremes_in(root: Expression) -> dict[Expression, Bounds]:
    """Each node's bounds over all deals, after its operands'."""
    known: dict[Expression, Bounds] = {}
    for node in walk([root]):
        known[node] = _extremes(node, known)
    return known


def _extremes(node: Expression, known: dict[Expression, Bounds]) -> Bounds:
    if isinstance(node, ParScore):
        return Bounds(np.asarray(-MAX_PAR), np.asarray(MAX_PAR))
    if isinstance(node, Total):
        tables = [term.table for term in node.terms]
    elif isinstance(node, ShapeValue | Tricks):
        tables = [node.table]
    else:
        return bounds_of(node, [known[operand] for operand in node.operands])
    return Bounds(
        np.asarray(sum(int(table.min()) for table in tables)),
        np.asarray(sum(int(table.max()) for table in tables)),
    )


def _range(node: Expression, known: dict[Expression, _Range], extremes: Bounds) -> _Range:
    if not node.needs_solver:
        return _Range(node, node)
    least, most = int(extremes.low), int(extremes.high)
    if isinstance(node, Operation) and least < most:
        operands = [known[operand] for operand in node.operands]
        if node.op in COMPARISONS:
            return _compare(node.op, *operands)
        if node.op in TESTS:
            return _logic(node.op, list(map(_truth, node.operands, operands)))
        if node.op is Op.IF:
            return _choose(_truth(node.operands[0], operands[0]), *operands[1:])
        may_wrap = (least, most) == (INT_MIN, INT_MAX)
        if node.op in (Op.ADD, Op.SUBTRACT) and not may_wrap:
            left, right = operands
            ends = right if node.op is Op.ADD else right[::-1]
            return _Range(*(Operation(node.op, *pair) for pair in zip(left, ends, strict=True)))
    return _Range(Constant(least), Constant(most))


def _truth(node: Expression, value: _Range) -> _Range:
    low, high = value
    if low is high or (isinstance(node, Operation) and node.op in TESTS):
        return value
    zero = Constant(0)
    surely = any_of([Operation(Op.GREATER, low, zero), Operation(Op.LESS, high, zero)])
    return _Range(surely, any_of([low, high]))


def _logic(op: Op, truths: list[_Range]) -> _Range:
    if op is Op.NOT:
        return _Range(negation(truths[0].high), negation(truths[0].low))
    return _Range(*(Operation(op, *pair) for pair in zip(*truths, strict=True)))


def _choose(test: _Range, yes: _Range, no: _Range) -> _Range:
    def end(either: Op, if_yes: Expression, if_no: Expression) -> Expression:
        if test.low is test.high:
            return Operation(Op.IF, test.low, if_yes, if_no)
        unsure = Operation(Op.IF, test.high, Operation(either, if_yes, if_no), if_no)
        return Operation(Op.IF, test.low, if_yes, unsure)

    return _Range(end(Op.MINIMUM, yes.low, no.low), end(Op.MAXIMUM, yes.high, no.high))


def _compare(op: Op, left: _Range, right: _Range) -> _Range:
    if op in (Op.LESS, Op.LESS_EQUAL):
        return _Range(Operation(op, left.high, right.low), Operation(op, left.low, right.high))
    if op in (Op.GREATER, Op.GREATER_EQUAL):
        return _Range(Operation(op, left.low, right.high), Operation(op, left.high, right.low))
    both_ways = _compare(Op.LESS_EQUAL, left, right), _compare(Op.GREATER_EQUAL, left, right)
    equal = _Range(*map(all_of, zip(*both_ways, strict=True)))
    return equal if op is Op.EQUAL else _logic(Op.NOT, [equal])

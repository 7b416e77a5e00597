"""Bounds on an expression from bounds on its leaves, for whole arrays of situations at once.

The bounds may be loose but are never wrong, and they are exact where the leaves are. Arrays
broadcast, so a node that reads one seat costs only that seat's axis.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from redouble.conditions.arithmetic import Values, apply, truncated_quotient
from redouble.conditions.expressions import (
    COMPARISONS,
    INT_MAX,
    INT_MIN,
    Constant,
    Expression,
    Lookup,
    Network,
    Op,
    Operation,
    Random,
    ShapeValue,
    Total,
    walk,
)

_NODE_NS = 6_000
_TOTAL_NS = 100_000
_CELLS_AT_ONCE = 4_000_000


class Bounds(NamedTuple):
    """The least and the most that a value can be.

    For a test, `low` is where it surely holds and `high` where it may.
    """

    low: Values
    high: Values


def exactly(values: Values) -> Bounds:
    return Bounds(values, values)


class Bounder:
    """Finds where all of some conditions may hold.

    `width` is the most arrays that it holds at once. `charge` is told the work, in nanoseconds.
    """

    def __init__(
        self, conditions: Sequence[Expression], charge: Callable[[float], None] = lambda _: None
    ) -> None:
        self._conditions, self._charge = set(conditions), charge
        self.nodes = walk(conditions)
        last_user = {used: node for node in self.nodes for used in (node, *node.operands)}
        self._finished_after: dict[Expression, list[Expression]] = {n: [] for n in self.nodes}
        for used, user in last_user.items():
            self._finished_after[user].append(used)
        held = accumulate(1 - len(self._finished_after[node]) for node in self.nodes)
        self.width = 2 + max(held, default=0)

    def may_hold(self, leaf_bounds: Callable[[Total | ShapeValue], Bounds]) -> Values:
        possible: Values = np.asarray(True)
        known: dict[Expression, Bounds] = {}
        work = 0
        for node in self.nodes:
            if isinstance(node, Total | ShapeValue):
                bounds = leaf_bounds(node)
            else:
                bounds = bounds_of(node, [known[operand] for operand in node.operands])
            known[node] = bounds
            work += (_TOTAL_NS if isinstance(node, Total) else _NODE_NS) + bounds.low.size * (
                1 if bounds.low.dtype == np.bool_ else 6
            )
            if node in self._conditions:
                possible = possible & truth(bounds).high
            for finished in self._finished_after[node]:
                del known[finished]
        self._charge(work)
        return possible

    def in_pieces(self, rows: Values, cells_a_row: int) -> list[Values]:
        """Few enough rows at a time to keep memory small."""
        step = min(_CELLS_AT_ONCE // self.width, _CELLS_AT_ONCE // 8) // cells_a_row + 1
        return [rows[start : start + step] for start in range(0, len(rows), step)]


def bounds_of(node: Expression, operands: list[Bounds]) -> Bounds:
    if isinstance(node, Constant):
        return exactly(np.asarray(node.value, dtype=np.int64))
    if isinstance(node, Random):
        low, high = _number(operands[0])
        return Bounds(np.minimum(low + 1, 0), np.maximum(high - 1, 0))
    if isinstance(node, Lookup):
        return _look_up(node, _number(operands[0]))
    if isinstance(node, Network):
        return Bounds(np.asarray(INT_MIN, dtype=np.int64), np.asarray(INT_MAX, dtype=np.int64))
    assert isinstance(node, Operation)
    if node.op in (Op.AND, Op.OR, Op.NOT):
        return _logic(node.op, [truth(operand) for operand in operands])
    if node.op is Op.IF:
        return _choose(truth(operands[0]), operands[1], operands[2])
    if node.op in COMPARISONS:
        return _compare(node.op, *operands)
    left, right = map(_number, operands)
    if left.low is left.high and right.low is right.high:
        return exactly(apply(node.op, left.low, right.low))
    return _wrapped(_ARITHMETIC[node.op](left, right))


def truth(value: Bounds) -> Bounds:
    low, high = value
    if low.dtype == np.bool_:
        return value
    if low is high:
        return exactly(low != 0)
    return Bounds((low > 0) | (high < 0), (low != 0) | (high != 0))


def _number(value: Bounds) -> Bounds:
    low = np.asarray(value.low, dtype=np.int64)
    return Bounds(low, low if value.low is value.high else np.asarray(value.high, dtype=np.int64))


def _logic(op: Op, truths: list[Bounds]) -> Bounds:
    if op is Op.NOT:
        return Bounds(~truths[0].high, ~truths[0].low)
    left, right = truths
    if op is Op.AND:
        return Bounds(left.low & right.low, left.high & right.high)
    return Bounds(left.low | right.low, left.high | right.high)


def _choose(test: Bounds, yes: Bounds, no: Bounds) -> Bounds:
    yes, no = _number(yes), _number(no)
    low = np.where(test.low, yes.low, np.where(test.high, np.minimum(yes.low, no.low), no.low))
    high = np.where(test.low, yes.high, np.where(test.high, np.maximum(yes.high, no.high), no.high))
    return Bounds(low, high)


def _compare(op: Op, left: Bounds, right: Bounds) -> Bounds:
    if op in (Op.GREATER, Op.GREATER_EQUAL):
        left, right = right, left
    if op in (Op.LESS, Op.GREATER):
        return Bounds(left.high < right.low, left.low < right.high)
    if op in (Op.LESS_EQUAL, Op.GREATER_EQUAL):
        return Bounds(left.high <= right.low, left.low <= right.high)
    surely = (left.high <= right.low) & (right.high <= left.low)
    maybe = (left.low <= right.high) & (right.low <= left.high)
    return Bounds(surely, maybe) if op is Op.EQUAL else Bounds(~maybe, ~surely)


def _look_up(node: Lookup, position: Bounds) -> Bounds:
    table = node.table
    low, high = table.take(position.low, mode="clip"), table.take(position.high, mode="clip")
    if (table[1:] >= table[:-1]).all():
        return Bounds(low, high)
    settled = position.low == position.high
    return Bounds(np.where(settled, low, table.min()), np.where(settled, low, table.max()))


def _wrapped(value: Bounds) -> Bounds:
    """A result that may have wrapped round could be anything."""
    if value.low.min() >= INT_MIN and value.high.max() <= INT_MAX:
        return value
    overflows = (value.low < INT_MIN) | (value.high > INT_MAX)
    return Bounds(np.where(overflows, INT_MIN, value.low), np.where(overflows, INT_MAX, value.high))


def _hull(values: list[Values]) -> Bounds:
    return Bounds(reduce(np.minimum, values), reduce(np.maximum, values))


def _divide(a: Bounds, b: Bounds) -> Bounds:
    # The extremes lie at the divisor's ends, or next to zero where it spans zero.
    divisors = [*b, np.clip(1, *b), np.clip(0, *b), np.clip(-1, *b)]
    return _hull([truncated_quotient(x, y) for x in a for y in divisors])


def _remainder(a: Bounds, b: Bounds) -> Bounds:
    largest = np.maximum(np.maximum(-b.low, b.high) - 1, 0)
    settled = (a.low == a.high) & (b.low == b.high)
    value = apply(Op.REMAINDER, a.low, b.low)
    return Bounds(
        np.where(settled, value, np.clip(a.low, -largest, 0)),
        np.where(settled, value, np.clip(a.high, 0, largest)),
    )


_ARITHMETIC: dict[Op, Callable[[Bounds, Bounds], Bounds]] = {
    Op.ADD: lambda a, b: Bounds(a.low + b.low, a.high + b.high),
    Op.SUBTRACT: lambda a, b: Bounds(a.low - b.high, a.high - b.low),
    Op.MULTIPLY: lambda a, b: _hull([x * y for x in a for y in b]),
    Op.DIVIDE: _divide,
    Op.REMAINDER: _remainder,
    Op.MINIMUM: lambda a, b: Bounds(np.minimum(a.low, b.low), np.minimum(a.high, b.high)),
    Op.MAXIMUM: lambda a, b: Bounds(np.maximum(a.low, b.low), np.maximum(a.high, b.high)),
}

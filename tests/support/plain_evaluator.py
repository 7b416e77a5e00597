"""Evaluates an expression as written: no folding, no planning and no native code."""

import numpy as np

from redouble.conditions.expressions import (
    Constant,
    Lookup,
    Op,
    ParScore,
    ShapeValue,
    Total,
    Tricks,
    walk,
)
from redouble.conditions.shapes import SHAPES

_SHAPE_NUMBERS = np.zeros((14, 14, 14, 14), dtype=int)
_SHAPE_NUMBERS[tuple(SHAPES.T)] = np.arange(len(SHAPES))


def _quotient(a, b):
    return np.where(b == 0, 0, np.trunc(a / np.where(b == 0, 1, b))).astype(np.int64)


_OPERATORS = {
    Op.ADD: lambda a, b: a + b,
    Op.SUBTRACT: lambda a, b: a - b,
    Op.MULTIPLY: lambda a, b: a * b,
    Op.DIVIDE: _quotient,
    Op.REMAINDER: lambda a, b: (a - b * _quotient(a, b)) * (b != 0),
    Op.MINIMUM: lambda a, b: np.where(a < b, a, b),
    Op.MAXIMUM: lambda a, b: np.where(a > b, a, b),
    Op.EQUAL: lambda a, b: a == b,
    Op.NOT_EQUAL: lambda a, b: a != b,
    Op.LESS: lambda a, b: a < b,
    Op.LESS_EQUAL: lambda a, b: a <= b,
    Op.GREATER: lambda a, b: a > b,
    Op.GREATER_EQUAL: lambda a, b: a >= b,
    Op.AND: lambda a, b: (a != 0) & (b != 0),
    Op.OR: lambda a, b: (a != 0) | (b != 0),
    Op.NOT: lambda a: a == 0,
    Op.IF: lambda test, yes, no: np.where(test != 0, yes, no),
}


def evaluate(expression, hands, solved=None):
    """`solved` has the double-dummy results, by deal and column."""
    holdings = [
        [(hands[:, seat].astype(np.int64) >> 16 * suit) & 0x1FFF for suit in range(4)]
        for seat in range(4)
    ]
    values = {}
    for node in walk([expression]):
        operands = [values[operand] for operand in node.operands]
        if isinstance(node, Constant):
            value = np.full(len(hands), node.value)
        elif isinstance(node, Total):
            value = sum(table[holdings[seat][suit]] for seat, suit, table in node.terms)
        elif isinstance(node, ShapeValue):
            value = node.table[_SHAPE_NUMBERS[tuple(np.bitwise_count(holdings[node.seat]))]]
        elif isinstance(node, Tricks | ParScore):
            value = solved[:, node.column]
        elif isinstance(node, Lookup):
            value = node.table[operands[0]]
        else:
            value = _OPERATORS[node.op](*operands)
        values[node] = (value.astype(np.int64) + 2**31) % 2**32 - 2**31
    return values[expression]

"""The expression graph. A condition is an expression that holds where it is not zero.

Values are 32-bit integers under C's rules. Evaluation never fails: dividing by zero gives 0,
and `faults` says where that counts as an error. Nodes compare by identity and are shared
freely, so every walk over them visits each once and none recurses.
"""

import math
from collections.abc import Callable, Iterable
from enum import Enum
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import HAND_SIZE

Table: TypeAlias = NDArray[np.int32]

INT_MIN, INT_MAX = -(2**31), 2**31 - 1

# A deal's double-dummy results are a row of columns: the entries of its `TrickTable`, then
# North-South's par at each of these vulnerabilities. None is the board's own.
TRICK_COLUMNS = 20
PAR_VULNERABILITIES = (*Vulnerability, None)
# No deal scores more: thirteen down, redoubled and vulnerable.
MAX_PAR = 7600


class Op(Enum):
    """The operators of an expression."""

    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    REMAINDER = "%"
    MINIMUM = "min"
    MAXIMUM = "max"
    EQUAL = "=="
    NOT_EQUAL = "!="
    LESS = "<"
    LESS_EQUAL = "<="
    GREATER = ">"
    GREATER_EQUAL = ">="
    AND = "and"
    OR = "or"
    NOT = "not"
    IF = "?:"


COMPARISONS = frozenset(
    {Op.EQUAL, Op.NOT_EQUAL, Op.LESS, Op.LESS_EQUAL, Op.GREATER, Op.GREATER_EQUAL}
)
TESTS = COMPARISONS | {Op.AND, Op.OR, Op.NOT}
_NO_SEATS = frozenset[int]()


class Expression:
    """A node of the graph: a whole number that depends on the deal.

    `seats` are the hands that it reads. `is_random` is true if it has a `Random` in it,
    `is_learnt` if it has a `Network`, and `needs_solver` if it has a `DoubleDummy`.
    """

    __slots__ = ("is_learnt", "is_random", "needs_solver", "operands", "seats")

    def __init__(self, *operands: "Expression") -> None:
        self.operands = operands
        self.seats = _NO_SEATS
        self.is_learnt = self.is_random = self.needs_solver = False
        for operand in operands:
            if not operand.seats <= self.seats:
                self.seats = self.seats | operand.seats if self.seats else operand.seats
            self.is_learnt = self.is_learnt or operand.is_learnt
            self.is_random = self.is_random or operand.is_random
            self.needs_solver = self.needs_solver or operand.needs_solver

    def with_operands(self, *operands: "Expression") -> "Expression":
        return self


class Constant(Expression):
    """A number that is the same on every deal."""

    __slots__ = ("value",)

    def __init__(self, value: int) -> None:
        super().__init__()
        self.value = (value - INT_MIN) % 2**32 + INT_MIN


class Term(NamedTuple):
    """A table of the 8,192 holdings, looked up with one seat's cards in one suit."""

    seat: int
    suit: int
    table: Table


def distinct_tables(terms: Iterable[Term]) -> list[Table]:
    return list({id(term.table): term.table for term in terms}.values())


class Total(Expression):
    """A sum of terms, at most one for each seat and suit, that cannot overflow."""

    __slots__ = ("terms",)

    def __init__(self, terms: Iterable[Term]) -> None:
        super().__init__()
        self.terms = tuple(terms)
        self.seats = frozenset(term.seat for term in self.terms)


class ShapeValue(Expression):
    """A table of the 560 shapes, looked up with one seat's shape."""

    __slots__ = ("seat", "table")

    def __init__(self, seat: int, table: Table) -> None:
        super().__init__()
        self.seat, self.table = seat, table
        self.seats = frozenset([seat])


class Operation(Expression):
    """An operator with its operands.

    `origin` is where a division was written, for the error if it divides by zero.
    """

    __slots__ = ("op", "origin")

    def __init__(self, op: Op, *operands: Expression, origin: object = None) -> None:
        super().__init__(*operands)
        self.op, self.origin = op, origin

    def with_operands(self, *operands: Expression) -> Expression:
        return Operation(self.op, *operands, origin=self.origin)


class Lookup(Expression):
    """A table's entry at a position, which must lie inside it. See `looked_up`."""

    __slots__ = ("table",)

    def __init__(self, position: Expression, table: Table) -> None:
        super().__init__(position)
        self.table = table

    def with_operands(self, *operands: Expression) -> Expression:
        return Lookup(operands[0], self.table)


class Network(Expression):
    """Its first operand, with a correction learnt from them all. `networks` explains the table."""

    __slots__ = ("table",)

    def __init__(self, table: Table, *inputs: Expression) -> None:
        super().__init__(*inputs)
        self.table, self.is_learnt = table, True

    def with_operands(self, *operands: Expression) -> Expression:
        return Network(self.table, *operands)


class Random(Expression):
    """Dealer's `rnd`.

    From 0 towards the bound, which is left out and needs no solver. Each stream draws once for each
    deal.
    """

    __slots__ = ("stream",)

    def __init__(self, bound: Expression, stream: int) -> None:
        super().__init__(bound)
        self.stream = stream
        self.is_random = True

    def with_operands(self, *operands: Expression) -> Expression:
        return Random(operands[0], self.stream)


class DoubleDummy(Expression):
    """Reads one column of the deal's double-dummy results. The native core cannot evaluate it."""

    __slots__ = ("column",)

    def __init__(self, column: int) -> None:
        super().__init__()
        self.column = column
        self.seats, self.needs_solver = frozenset(range(4)), True


class Tricks(DoubleDummy):
    """A table of the 14 counts of tricks, looked up with one declarer's in one strain."""

    __slots__ = ("table",)

    def __init__(self, column: int, table: Table) -> None:
        super().__init__(column)
        self.table = table

    @classmethod
    def of(cls, declarer: int, trump: int) -> "Tricks":
        return cls(4 * trump + declarer, np.arange(HAND_SIZE + 1, dtype=np.int32))


class ParScore(DoubleDummy):
    """North-South's par score."""

    __slots__ = ()

    @classmethod
    def at(cls, vulnerability: Vulnerability | None) -> "ParScore":
        return cls(TRICK_COLUMNS + PAR_VULNERABILITIES.index(vulnerability))


def clamped(value: Expression, low: int, high: int) -> Expression:
    return Operation(Op.MINIMUM, Operation(Op.MAXIMUM, value, Constant(low)), Constant(high))


def looked_up(value: Expression, first: int, table: Table) -> Expression:
    """`table[value - first]`, or the nearer end's entry for a value beyond the table."""
    inside = clamped(value, first, first + len(table) - 1)
    return Lookup(Operation(Op.SUBTRACT, inside, Constant(first)), table)


def random_below(bound: Expression, stream: int) -> Expression:
    """`Random` for any bound."""
    if not bound.needs_solver:
        return Random(bound, stream)
    # A multiple of every count of tricks, so that their remainders are exactly even.
    draw = Random(Constant(INT_MAX - INT_MAX % math.lcm(*range(1, HAND_SIZE + 1))), stream)
    sign = clamped(bound, -1, 1)
    size = Operation(Op.MAXIMUM, Operation(Op.MULTIPLY, bound, sign), Constant(1))
    return Operation(Op.MULTIPLY, Operation(Op.REMAINDER, draw, size), sign)


def walk(
    roots: Iterable[Expression], enter: Callable[[Expression], bool] = lambda _: True
) -> list[Expression]:
    """Each node once, after its operands. Nodes that `enter` refuses are left out."""
    order: list[Expression] = []
    seen: set[Expression] = set()
    pending = [(root, False) for root in reversed(list(roots))]
    while pending:
        node, ready = pending.pop()
        if ready:
            order.append(node)
        elif node not in seen and enter(node):
            seen.add(node)
            pending.append((node, True))
            pending.extend([(operand, False) for operand in reversed(node.operands)])
    return order


def first_nodes(root: Expression) -> list[Expression]:
    """Up to 50: enough to sort expressions by size, and quick however large they are."""
    counter = count()
    return walk([root], lambda _: next(counter) < 50)


def rewritten(
    root: Expression,
    change: Callable[[Expression], Expression],
    enter: Callable[[Expression], bool] = lambda _: True,
) -> Expression:
    """A copy with `change` applied from the leaves up. An unchanged node stays itself."""
    copies: dict[Expression, Expression] = {}
    for node in walk([root], enter):
        operands = tuple(copies.get(operand, operand) for operand in node.operands)
        copies[node] = change(node if operands == node.operands else node.with_operands(*operands))
    return copies.get(root, root)


def reseated(root: Expression, new_seats: tuple[int, ...]) -> Expression:
    """The same expression, reading seat `new_seats[s]` wherever it read seat `s`."""

    def move(node: Expression) -> Expression:
        if isinstance(node, Total):
            return Total(term._replace(seat=new_seats[term.seat]) for term in node.terms)
        if isinstance(node, ShapeValue):
            return ShapeValue(new_seats[node.seat], node.table)
        return node

    return rewritten(root, move)

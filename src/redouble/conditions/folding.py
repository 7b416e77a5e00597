"""Folds expressions into as few tables as possible.

Whatever depends on one holding alone, or one shape alone, becomes a single table, and sums of
such tables become one `Total`. A script's own point count, pieced together from dozens of
definitions, then costs what `hcp` costs, and the planner can count by it. Likewise whatever
depends on one declarer's tricks alone becomes a table of 14.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from redouble.bridge.results import MAX_ENTRY
from redouble.conditions.arithmetic import Values, apply
from redouble.conditions.expressions import (
    COMPARISONS,
    INT_MAX,
    TESTS,
    Constant,
    Expression,
    Lookup,
    Network,
    Op,
    Operation,
    ParScore,
    Random,
    ShapeValue,
    Table,
    Term,
    Total,
    Tricks,
    walk,
)
from redouble.conditions.holdings import LENGTHS, adds_card_by_card
from redouble.conditions.shapes import by_length, sum_over_seats

# Table entries to compute before folding stops. It bounds time and memory on huge scripts.
_ENTRY_BUDGET = 24_000_000

_Key = TypeVar("_Key")


class _Sum(NamedTuple):
    """A value as: a constant + tables by seat and suit + tables of shapes by seat + the rest."""

    constant: int
    holdings: dict[tuple[int, int], Table]
    shapes: dict[int, Table]
    rest: Expression | None

    @property
    def is_constant(self) -> bool:
        return not (self.holdings or self.shapes or self.rest)


def _constant(value: int) -> _Sum:
    return _Sum(Constant(value).value, {}, {}, None)


def _opaque(node: Expression) -> _Sum:
    return _Sum(0, {}, {}, node)


def is_test(node: Expression) -> bool:
    """Whether its value is always 0 or 1."""
    if isinstance(node, Operation):
        return node.op in TESTS
    if isinstance(node, Total) and len(node.terms) == 1:
        return not (node.terms[0].table & ~1).any()
    return isinstance(node, ShapeValue) and not (node.table & ~1).any()


class Folder:
    """Folds expressions. Equal subexpressions come out of one folder as the same node."""

    def __init__(self, avoid: tuple[int, int] | None = None) -> None:
        self._avoid = avoid
        self._sums: dict[Expression, _Sum] = {}
        self._nodes: dict[tuple[object, ...], Expression] = {}
        self._tables: dict[bytes, Table] = {}
        self._entries_left = _ENTRY_BUDGET

    def fold(self, root: Expression) -> Expression:
        for node in walk([root], lambda node: node not in self._sums):
            self._sums[node] = self._fold_node(node)
        return self._node(self._sums[root])

    def _fold_node(self, node: Expression) -> _Sum:
        if isinstance(node, Constant):
            return _constant(node.value)
        if isinstance(node, ShapeValue):
            return self._shape_sum(node.seat, node.table)
        if isinstance(node, Total):
            tables = {(seat, suit): self._shared(table) for seat, suit, table in node.terms}
            return self._by_difference(_Sum(0, tables, {}, None))
        if isinstance(node, Tricks):
            return self._tricks_sum(node.column, node.table)
        operands = [self._sums[operand] for operand in node.operands]
        if node.needs_solver and (by_tricks := self._tabulate_tricks(node, operands)):
            return by_tricks
        folded = None
        if isinstance(node, Lookup):
            node = Lookup(node.operands[0], self._shared(node.table))
            folded = self._tabulate(node.table.take, operands)
        elif isinstance(node, Network):
            node = Network(self._shared(node.table), *node.operands)
        elif isinstance(node, Operation):
            folded = self._fold_operation(node.op, operands)
        return folded or _opaque(self._unique(node.with_operands(*map(self._node, operands))))

    def _fold_operation(self, op: Op, operands: list[_Sum]) -> _Sum | None:
        if op in (Op.ADD, Op.SUBTRACT):
            result = self._add(operands[0], operands[1], 1 if op is Op.ADD else -1)
            return result and self._by_difference(result)
        if tabulated := self._tabulate(lambda *values: apply(op, *values), operands):
            return tabulated
        if op is Op.IF:
            test, yes, no = operands
            return (yes if test.constant else no) if test.is_constant else None
        if op is Op.NOT:
            return None
        left, right = operands
        if left.is_constant or right.is_constant:
            return self._fold_with_constant(op, left, right)
        if op in COMPARISONS and left.holdings and right.holdings:
            return self._compare_difference(op, left, right)
        return None

    def _fold_with_constant(self, op: Op, left: _Sum, right: _Sum) -> _Sum | None:
        known, other = (left, right) if left.is_constant else (right, left)
        if op is Op.MULTIPLY and other.rest is None:
            return self._add(_constant(0), other, known.constant)
        node = self._node(other)
        if op not in (Op.AND, Op.OR) and not is_test(node):
            return None
        either = np.array([0, 1])
        pair = (known.constant, either) if known is left else (either, known.constant)
        if_false, if_true = apply(op, *pair).tolist()
        if if_false == if_true:
            return _constant(if_true)
        if (if_false, if_true) == (1, 0):
            return _opaque(self._unique(Operation(Op.NOT, node)))
        return other if (if_false, if_true) == (0, 1) and is_test(node) else None

    def _compare_difference(self, op: Op, left: _Sum, right: _Sum) -> _Sum | None:
        """`a > b` as `a - b > 0`, which has one total to count by."""
        if left.rest or right.rest or _magnitude(left) + _magnitude(right) > INT_MAX:
            return None
        if (difference := self._add(left, right, -1)) is None:
            return None
        zero = self._node(_constant(0))
        return _opaque(self._unique(Operation(op, self._node(difference), zero)))

    def _by_difference(self, value: _Sum) -> _Sum:
        """Subtracts sums over all four seats that are 0 on every deal."""
        zeros: list[_Sum] = []
        for suit in range(4):
            table = self._table_to_move([value.holdings.get((seat, suit)) for seat in range(4)])
            if table is not None and adds_card_by_card(table):
                zeros.append(_Sum(-int(table[-1]), {(s, suit): table for s in range(4)}, {}, None))
        table = self._table_to_move([value.shapes.get(seat) for seat in range(4)])
        if table is not None and (whole := sum_over_seats(table)) is not None:
            zeros.append(_Sum(-whole, {}, dict.fromkeys(range(4), table), None))
        for zero in zeros:
            value = self._add(value, zero, -1) or value
        return value

    def _table_to_move(self, by_seat: list[Table | None]) -> Table | None:
        if self._avoid and by_seat[self._avoid[0]] is by_seat[self._avoid[1]]:
            return by_seat[self._avoid[0]]
        shared = (one for one in by_seat[:2] if sum(one is other for other in by_seat) >= 3)
        return next(shared, None)

    def _add(self, left: _Sum, right: _Sum, factor: int) -> _Sum | None:
        """`left + factor * right`. Only a factor of 1 or -1 may meet a `rest` on the right."""
        holdings = self._add_tables(left.holdings, right.holdings, factor)
        shapes = self._add_tables(left.shapes, right.shapes, factor)
        if holdings is None or shapes is None:
            return None
        rest = left.rest
        if right.rest and rest is None and factor == 1:
            rest = right.rest
        elif right.rest:
            op = Op.ADD if factor == 1 else Op.SUBTRACT
            rest = self._unique(Operation(op, rest or self._node(_constant(0)), right.rest))
        return _Sum(Constant(left.constant + factor * right.constant).value, holdings, shapes, rest)

    def _add_tables(
        self, left: dict[_Key, Table], right: dict[_Key, Table], factor: int
    ) -> dict[_Key, Table] | None:
        tables = dict(left)
        for key, table in right.items():
            if self._entries_left <= 0:
                return None
            self._entries_left -= len(table)
            combined = factor * table.astype(np.int64) + tables.pop(key, 0)
            if not _is_small(combined):
                return None
            if combined.any():
                tables[key] = self._shared(combined.astype(np.int32))
        return tables

    def _tabulate(self, function: Callable[..., Values], operands: Sequence[_Sum]) -> _Sum | None:
        """The function's table, if the operands all depend on the same one holding or shape."""
        places = {place for operand in operands for place in operand.holdings}
        seats = {seat for seat, _ in places}.union(*(operand.shapes for operand in operands))
        if any(operand.rest for operand in operands) or len(places) > 1 or len(seats) > 1:
            return None
        if not seats:
            return _constant(int(function(*(operand.constant for operand in operands))))
        if self._entries_left <= 0:
            return None
        (seat,) = seats
        if not places:
            table = function(*(apply(Op.ADD, o.constant, o.shapes.get(seat, 0)) for o in operands))
            self._entries_left -= len(table)
            return self._shape_sum(seat, table)
        (place,) = places
        values = [_by_holding(operand, *place) for operand in operands]
        if any(value is None for value in values):
            return None
        table = function(*values)
        self._entries_left -= len(table)
        if (table == table[0]).all():
            return _constant(int(table[0]))
        return _Sum(0, {place: self._shared(table)}, {}, None) if _is_small(table) else None

    def _tabulate_tricks(self, node: Expression, operands: Sequence[_Sum]) -> _Sum | None:
        leaves = [self._node(operand) for operand in operands]
        columns = {leaf.column for leaf in leaves if isinstance(leaf, Tricks)}
        values: list[Table | int] = [
            leaf.table if isinstance(leaf, Tricks) else leaf.value
            for leaf in leaves
            if isinstance(leaf, Tricks | Constant)
        ]
        if len(columns) != 1 or len(values) < len(leaves):
            return None
        if isinstance(node, Lookup):
            return self._tricks_sum(columns.pop(), node.table.take(np.asarray(values[0])))
        assert isinstance(node, Operation)
        return self._tricks_sum(columns.pop(), apply(node.op, *values))

    def _tricks_sum(self, column: int, table: Table) -> _Sum:
        if (table == table[0]).all():
            return _constant(int(table[0]))
        return _opaque(self._unique(Tricks(column, self._shared(table))))

    def _shape_sum(self, seat: int, table: Table) -> _Sum:
        if (table == table[0]).all():
            return _constant(int(table[0]))
        return _Sum(0, {}, {seat: self._shared(table)}, None)

    def _shared(self, table: Table) -> Table:
        content = table.tobytes()
        if content not in self._tables:
            self._tables[content] = np.frombuffer(content, dtype=np.int32)
        return self._tables[content]

    def _node(self, value: _Sum) -> Expression:
        parts: list[Expression] = []
        if value.holdings:
            places = sorted(value.holdings)
            parts.append(Total(Term(*place, value.holdings[place]) for place in places))
        parts += [ShapeValue(seat, value.shapes[seat]) for seat in sorted(value.shapes)]
        if value.constant or value.is_constant:
            parts.append(Constant(value.constant))
        parts = [self._unique(part) for part in parts] + ([value.rest] if value.rest else [])
        node = parts[0]
        for part in parts[1:]:
            node = self._unique(Operation(Op.ADD, node, part))
        return node

    def _unique(self, node: Expression) -> Expression:
        return self._nodes.setdefault((type(node), _detail(node), node.operands), node)


def _detail(node: Expression) -> Hashable:
    """What tells a node from others of its type with the same operands."""
    if isinstance(node, Operation):
        return node.op
    if isinstance(node, Total):
        return tuple((seat, suit, id(table)) for seat, suit, table in node.terms)
    if isinstance(node, ShapeValue):
        return node.seat, id(node.table)
    if isinstance(node, Lookup | Network):
        return id(node.table)
    if isinstance(node, Tricks):
        return node.column, id(node.table)
    if isinstance(node, ParScore):
        return node.column
    assert isinstance(node, Constant | Random)
    return node.value if isinstance(node, Constant) else node.stream


def _by_holding(value: _Sum, seat: int, suit: int) -> Table | None:
    table = apply(Op.ADD, value.constant, value.holdings.get((seat, suit), 0))
    if not value.shapes:
        return table
    lengths = by_length(value.shapes[seat], suit)
    return None if lengths is None else apply(Op.ADD, table, lengths[LENGTHS])


def _is_small(table: Values) -> bool:
    return bool(table.min() >= -MAX_ENTRY and table.max() <= MAX_ENTRY)


def _magnitude(value: _Sum) -> int:
    tables = [*value.holdings.values(), *value.shapes.values()]
    return abs(value.constant) + sum(max(-int(t.min()), int(t.max())) for t in tables)

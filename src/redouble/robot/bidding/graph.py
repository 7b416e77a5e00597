"""Turns conditions into nodes of the native graph, sharing all that they have in common."""

from functools import cache, reduce

import numpy as np

from redouble._code_path import code_path
from redouble._native import Opcode, RuleGraph
from redouble.conditions.arithmetic import apply
from redouble.conditions.expressions import (
    Constant,
    Expression,
    Lookup,
    Network,
    Op,
    Operation,
    ShapeValue,
    Table,
    Total,
    walk,
)
from redouble.conditions.shapes import CODE_COUNT, SHAPE_CODES
from redouble.robot.bidding.rule_files.limits import MAX_JOINED_TESTS
from redouble.robot.bidding.rule_files.terms import Fact, Shown


class Graph:
    """A system's conditions, compiled. Raises ValueError for one that nests deeper than the core
    allows, or joins too many tests."""

    def __init__(self) -> None:
        self.native = RuleGraph(code_path())
        self._by_expression: dict[Expression, int] = {}
        # Equal parts make one node.
        self._shared = cache(self.native.add_operation)
        self._fact, self._statistic = cache(self.native.add_fact), cache(self.native.add_statistic)
        self._judged, self._shared_network = (
            cache(self.native.add_judged),
            cache(self.native.add_network),
        )
        self._shared_table = cache(
            lambda content: self.native.add_table(np.frombuffer(content, dtype=np.int32))
        )
        # Holding each table keeps its address its own.
        self._seen_tables: dict[int, tuple[Table, int]] = {}
        self._constants: dict[int, int] = {}
        # For each node that reads the hand, one that does not, and that is 0 only if it must be.
        self._guards: dict[int, int] = {}
        self._joined: dict[int, int] = {}
        self.false, self.true = self._constant(0), self._constant(1)

    def node(self, root: Expression) -> int:
        for expression in walk([root], lambda each: each not in self._by_expression):
            self._by_expression[expression] = self._added(expression)
        return self._by_expression[root]

    def guard(self, node: int) -> int:
        """A test of the auction alone, which fails only where no hand can meet the condition."""
        return self._guards.get(node, node)

    def constant(self, node: int) -> int | None:
        """Its value, if it has only one."""
        return self._constants.get(node)

    def judged(self, condition: int, worth: int) -> int:
        """The condition of a judged rule, with the node for its call's worth."""
        node = self._judged(condition, worth)
        if condition in self._guards:
            self._guards[node] = self._guards[condition]
        return node

    def _added(self, expression: Expression) -> int:
        operands = [self._by_expression[operand] for operand in expression.operands]
        if isinstance(expression, Operation):
            return self._operation(expression.op, *operands)
        if isinstance(expression, Constant):
            return self._constant(expression.value)
        if isinstance(expression, Total):
            return self._total(expression)
        if isinstance(expression, ShapeValue):
            by_code = np.zeros(CODE_COUNT, dtype=np.int32)
            by_code[SHAPE_CODES] = expression.table
            return self._lookup(self._of_hand(Opcode.SHAPE_CODE, 0, 0, 0), by_code)
        if isinstance(expression, Lookup):
            return self._lookup(operands[0], expression.table)
        if isinstance(expression, Network):
            return self._network(tuple(operands), self._table(expression.table))
        if isinstance(expression, Fact):
            return self._fact(expression.place)
        assert isinstance(expression, Shown)
        return self._statistic(expression.statistic, self.node(expression.value), expression.seat)

    def _total(self, total: Total) -> int:
        tables = {suit: self._table(table) for _, suit, table in total.terms}
        if len(tables) == 4 and len(set(tables.values())) == 1:
            return self._of_hand(Opcode.HAND_TOTAL, 0, 0, tables[0])
        holdings = [self._of_hand(Opcode.HOLDING, 0, suit, table) for suit, table in tables.items()]
        return reduce(lambda left, right: self._operation(Op.ADD, left, right), holdings)

    def _lookup(self, position: int, table: Table) -> int:
        add = self._of_hand if position in self._guards else self._shared
        return add(Opcode.LOOKUP, position, 0, self._table(table))

    def _network(self, inputs: tuple[int, ...], weights: int) -> int:
        node = self._shared_network(inputs, weights)
        self._guards[node] = self.true
        return node

    def _operation(self, op: Op, *operands: int) -> int:
        if (simpler := self._simplified(op, operands)) is not None:
            return simpler
        node = self._shared(Opcode[op.name], *(*operands, 0, 0)[:3])
        if op is Op.AND:
            self._joined[node] = sum(self._joined.get(operand, 1) for operand in operands)
            if self._joined[node] > MAX_JOINED_TESTS:
                raise ValueError("too many tests")
        if node not in self._guards and any(operand in self._guards for operand in operands):
            self._guards[node] = self._guard_of(op, operands)
        return node

    def _simplified(self, op: Op, operands: tuple[int, ...]) -> int | None:
        values = [self._constants.get(operand) for operand in operands]
        if None not in values:
            return self._constant(int(apply(op, *(value or 0 for value in values))))
        if op is Op.IF and values[0] is not None:
            return operands[1 if values[0] else 2]
        if op in (Op.AND, Op.MULTIPLY) and 0 in values:
            return self.false
        if op is Op.OR and any(values):
            return self.true
        if op is Op.ADD and 0 in values:
            return operands[values[0] == 0]
        return None

    def _guard_of(self, op: Op, operands: tuple[int, ...]) -> int:
        guards = [self.guard(operand) for operand in operands]
        if op is Op.AND and self.true in guards:
            return guards[guards[0] == self.true]
        if op in (Op.AND, Op.OR) or (op is Op.IF and operands[0] not in self._guards):
            return self._operation(op, *guards)
        return self._operation(Op.OR, *guards[1:]) if op is Op.IF else self.true

    def _constant(self, value: int) -> int:
        node = self._shared(Opcode.CONSTANT, value, 0, 0)
        self._constants[node] = value
        return node

    def _of_hand(self, opcode: Opcode, a: int, b: int, c: int) -> int:
        node = self._shared(opcode, a, b, c)
        self._guards[node] = self.true
        return node

    def _table(self, table: Table) -> int:
        if id(table) not in self._seen_tables:
            content = table.astype(np.int32).tobytes()
            self._seen_tables[id(table)] = table, self._shared_table(content)
        return self._seen_tables[id(table)][1]

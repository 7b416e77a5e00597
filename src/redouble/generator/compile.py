"""Compiles folded expressions for the native core, and runs them on batches."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from redouble._code_path import code_path
from redouble._native import Opcode, Program
from redouble.conditions.expressions import (
    Constant,
    Expression,
    Lookup,
    Network,
    Op,
    Operation,
    Random,
    ShapeValue,
    Table,
    Total,
    walk,
)
from redouble.conditions.shapes import CODE_COUNT, SHAPE_CODES
from redouble.generator.deal_arrays import DealArray

# Rough nanoseconds a deal. Plans must not depend on the machine, so these are never measured.
_LOOKUP_NS = 0.7
_DIVISION_NS = 3.0
_OPERATION_NS = 0.15
_NETWORK_NS = 80.0


def cost_ns(expressions: Sequence[Expression]) -> float:
    cost = 0.0
    for node in walk(expressions):
        if isinstance(node, Total):
            cost += _LOOKUP_NS * len(node.terms)
        elif isinstance(node, ShapeValue | Lookup | Random):
            cost += 2 * _LOOKUP_NS
        elif isinstance(node, Network):
            cost += _NETWORK_NS
        elif isinstance(node, Operation) and node.op in (Op.DIVIDE, Op.REMAINDER):
            cost += _DIVISION_NS
        else:
            cost += _OPERATION_NS
    return cost


class CompiledExpressions:
    """Some folded expressions as a program for the native core."""

    def __init__(self, outputs: Sequence[Expression]) -> None:
        self.program = _Compiler(outputs).program()
        self._outputs, self._path = outputs, code_path()

    def __reduce__(self) -> tuple[object, ...]:
        return _recompiled, (walk(self._outputs), self._outputs)

    def values(self, batch: DealArray) -> NDArray[np.int32]:
        """By output and deal."""
        return self.program.evaluate(batch.hands, batch.serials, batch.random_key, self._path)

    def tally(self, batch: DealArray, cells: Sequence[int]) -> NDArray[np.int64]:
        """See `tally` in native/generator/evaluation.hpp."""
        return self.program.tally(batch.hands, batch.serials, batch.random_key, cells, self._path)


def _recompiled(_nodes: list[Expression], outputs: Sequence[Expression]) -> CompiledExpressions:
    """Pickle meets the nodes first, each after its operands, and so does not recurse."""
    return CompiledExpressions(outputs)


class _Compiler:
    def __init__(self, outputs: Sequence[Expression]) -> None:
        self._outputs = outputs
        self._code: list[tuple[int, ...]] = []
        self._tables: list[Table] = [np.zeros(0, dtype=np.int32)]
        self._table_starts: dict[int, int] = {}
        self._table_size = 0
        self._registers: dict[Expression, int] = {}
        self._shape_codes: dict[int, int] = {}
        self._free: list[int] = []
        self._register_count = 0

    def program(self) -> Program:
        nodes = walk(self._outputs)
        uses_left = Counter([*self._outputs, *(each for node in nodes for each in node.operands)])
        for node in nodes:
            # The target is taken before the operands are freed: the core needs them apart.
            self._registers[node] = self._free.pop() if self._free else self._new_register()
            self._compile(node, self._registers[node])
            for operand in node.operands:
                uses_left[operand] -= 1
                if not uses_left[operand]:
                    self._free.append(self._registers[operand])
        return Program(
            np.array(self._code, dtype=np.int32),
            np.concatenate(self._tables),
            [self._registers[output] for output in self._outputs],
            self._register_count,
        )

    def _compile(self, node: Expression, target: int) -> None:
        operands = [self._registers[operand] for operand in node.operands]
        if isinstance(node, Constant):
            self._emit(Opcode.CONSTANT, target, node.value)
        elif isinstance(node, Total):
            self._compile_total(node, target)
        elif isinstance(node, ShapeValue):
            if node.seat not in self._shape_codes:
                self._shape_codes[node.seat] = self._new_register()
                self._emit(Opcode.SHAPE_CODE, self._shape_codes[node.seat], node.seat)
            table = self._start_of(node.table, by_shape=True)
            self._emit(Opcode.LOOKUP, target, self._shape_codes[node.seat], 0, table)
        elif isinstance(node, Lookup):
            self._emit(Opcode.LOOKUP, target, operands[0], 0, self._start_of(node.table))
        elif isinstance(node, Network):
            sources = self._start_of(np.array(operands, dtype=np.int32))
            self._emit(Opcode.NETWORK, target, sources, len(operands), self._start_of(node.table))
        elif isinstance(node, Random):
            self._emit(Opcode.RANDOM, target, operands[0], node.stream)
        else:
            assert isinstance(node, Operation)
            self._emit(Opcode[node.op.name], target, *operands)

    def _compile_total(self, node: Total, target: int) -> None:
        terms = list(node.terms)
        opcode = Opcode.HOLDING
        seat, _, table = terms[0]
        if sum(term.seat == seat and term.table is table for term in terms[:4]) == 4:
            self._emit(Opcode.HAND_TOTAL, target, seat, 0, self._start_of(table))
            terms, opcode = terms[4:], Opcode.ADD_HOLDING
        for seat, suit, table in terms:
            self._emit(opcode, target, seat, suit, self._start_of(table))
            opcode = Opcode.ADD_HOLDING

    def _emit(self, opcode: Opcode, target: int, a: int, b: int = 0, c: int = 0) -> None:
        self._code.append((opcode.value, target, a, b, c))

    def _new_register(self) -> int:
        self._register_count += 1
        return self._register_count - 1

    def _start_of(self, table: Table, *, by_shape: bool = False) -> int:
        if id(table) not in self._table_starts:
            self._table_starts[id(table)] = self._table_size
            stored = table
            if by_shape:
                stored = np.zeros(CODE_COUNT, dtype=np.int32)
                stored[SHAPE_CODES] = table
            self._tables.append(stored)
            self._table_size += len(stored)
        return self._table_starts[id(table)]

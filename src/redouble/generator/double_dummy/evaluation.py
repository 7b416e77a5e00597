"""Evaluates expressions that have double-dummy terms, on deals that have been solved."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from redouble.conditions.arithmetic import apply
from redouble.conditions.expressions import Expression, Lookup, Operation, ParScore, Tricks, walk
from redouble.generator.compile import CompiledExpressions
from redouble.generator.deal_arrays import DealArray


def compiled(outputs: Sequence[Expression]) -> "CompiledExpressions | SolvedExpressions":
    needs_solver = any(output.needs_solver for output in outputs)
    return SolvedExpressions(outputs) if needs_solver else CompiledExpressions(outputs)


def split(roots: Sequence[Expression]) -> tuple[list[Expression], list[Expression]]:
    """The largest parts that need no solver, and the nodes that do, each after its operands."""
    nodes = walk(roots, lambda node: node.needs_solver)
    parts = dict.fromkeys([*roots, *(operand for node in nodes for operand in node.operands)])
    return [part for part in parts if not part.needs_solver], nodes


class SolvedExpressions:
    """Evaluates expressions on solved deals. The native core gives the other parts."""

    def __init__(self, outputs: Sequence[Expression]) -> None:
        self._outputs = outputs
        self._inputs, self._nodes = split(outputs)
        self._compiled = CompiledExpressions(self._inputs)

    def values(self, batch: DealArray) -> NDArray[np.int32]:
        assert batch.solved is not None
        known = dict(zip(self._inputs, self._compiled.values(batch), strict=True))
        for node in self._nodes:
            if isinstance(node, Tricks):
                known[node] = node.table[batch.solved[:, node.column]]
            elif isinstance(node, ParScore):
                known[node] = batch.solved[:, node.column]
            elif isinstance(node, Lookup):
                known[node] = node.table[known[node.operands[0]]]
            else:
                assert isinstance(node, Operation)
                known[node] = apply(node.op, *(known[operand] for operand in node.operands))
        return np.array([known[output] for output in self._outputs], dtype=np.int32)

    def tally(self, batch: DealArray, cells: Sequence[int]) -> NDArray[np.int64]:
        parts = []
        for values, count in zip(self.values(batch).astype(np.int64), cells, strict=True):
            if count:
                parts.append(np.bincount(values, minlength=count))
            else:
                parts.append(np.sum([values, *np.divmod(values * values, 2**32)], axis=1))
        return np.concatenate(parts)

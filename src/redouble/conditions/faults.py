"""Where evaluating from left to right, as C does, would divide by zero.

The answer is itself an expression. So the sampler may reorder tests and work on whole batches,
and a guard such as `n > 0 and x / n > 2` still does its job.
"""

from collections.abc import Sequence
from itertools import takewhile

from redouble.conditions.expressions import Constant, Expression, Op, Operation, walk
from redouble.conditions.logic import FALSE, all_of, any_of, conjuncts, is_always


class Faults:
    """The divisions by zero that some expressions can meet.

    `expression` is 0 on a deal with no fault, else the first fault's number in `origins`, counting
    from 1.
    """

    def __init__(self, roots: Sequence[Expression]) -> None:
        self.origins: list[object] = []
        self._faults: dict[Expression, Expression] = {}
        for node in walk(roots):
            self._faults[node] = self._fault_in(node)
        self.expression = _first([self._faults[root] for root in roots])

    def holds_or_faults(self, condition: Expression) -> Expression:
        """The deals at which a plain search for the root `condition` would stop."""
        if self._faults[condition] is FALSE:
            return condition
        # The leading tests that cannot fault stay outside the `or`, where the planner sees them.
        safe = takewhile(self.cannot_fault, conjuncts(condition))
        return all_of([*safe, any_of([condition, self._faults[condition]])])

    def cannot_fault(self, conjunct: Expression) -> bool:
        """For one of a root's conjuncts."""
        source = conjunct if conjunct in self._faults else conjunct.operands[0]
        return self._faults[source] is FALSE

    def _fault_in(self, node: Expression) -> Expression:
        faults = [self._faults[operand] for operand in node.operands]
        op = node.op if isinstance(node, Operation) else None
        if op is Op.IF:
            faults[1:] = [_choice(node.operands[0], faults[1], faults[2])]
        elif op is Op.AND:
            faults[1] = _choice(node.operands[0], faults[1], FALSE)
        elif op is Op.OR:
            faults[1] = _choice(node.operands[0], FALSE, faults[1])
        elif op in (Op.DIVIDE, Op.REMAINDER) and not is_always(node.operands[1], True):
            assert isinstance(node, Operation)
            self.origins.append(node.origin)
            faults.append(_choice(node.operands[1], FALSE, Constant(len(self.origins))))
        return _first(faults)


def _choice(test: Expression, yes: Expression, no: Expression) -> Expression:
    return yes if yes is no else Operation(Op.IF, test, yes, no)


def _first(faults: list[Expression]) -> Expression:
    result: Expression = FALSE
    for fault in reversed(faults):
        if fault is not FALSE:
            result = fault if result is FALSE else _choice(fault, fault, result)
    return result

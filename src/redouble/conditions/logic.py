"""Conditions taken apart at `and` and `or`, and put together again."""

from collections.abc import Iterable
from functools import reduce

from redouble.conditions.expressions import (
    TESTS,
    Constant,
    Expression,
    Op,
    Operation,
    rewritten,
    walk,
)

TRUE, FALSE = Constant(1), Constant(0)


def all_of(conditions: Iterable[Expression]) -> Expression:
    return _joined(Op.AND, list(conditions) or [TRUE])


def any_of(conditions: Iterable[Expression]) -> Expression:
    return _joined(Op.OR, list(conditions) or [FALSE])


def negation(condition: Expression) -> Expression:
    return Operation(Op.NOT, condition)


def conjuncts(condition: Expression) -> list[Expression]:
    """Conditions that all hold exactly when this one does, in the order written."""
    return _split(condition, Op.AND)


def alternatives(condition: Expression) -> list[Expression]:
    """Conditions of which some one holds exactly when this one does.

    With no `or` to split at, it splits on a test inside: that of a `?:`, or one used as a number.
    """
    if len(branches := _split(condition, Op.OR)) > 1:
        return branches
    if (test := _inner_test(condition)) is None:
        return [condition]
    return [
        all_of([test, _assuming(condition, test, holds=True)]),
        all_of([negation(test), _assuming(condition, test, holds=False)]),
    ]


def is_always(condition: Expression, truth: bool) -> bool:
    return isinstance(condition, Constant) and bool(condition.value) == truth


def _joined(op: Op, conditions: list[Expression]) -> Expression:
    return reduce(lambda left, right: Operation(op, left, right), conditions)


def _split(condition: Expression, op: Op) -> list[Expression]:
    dual = Op.OR if op is Op.AND else Op.AND
    parts: list[Expression] = []
    seen: set[tuple[Expression, bool]] = set()
    pending = [(condition, True)]
    while pending:
        node, positive = item = pending.pop()
        if item in seen:
            continue
        seen.add(item)
        if isinstance(node, Operation) and node.op is Op.NOT:
            pending.append((node.operands[0], not positive))
        elif isinstance(node, Operation) and node.op is (op if positive else dual):
            pending.extend((operand, positive) for operand in reversed(node.operands))
        else:
            parts.append(node if positive else negation(node))
    return parts


def _inner_test(condition: Expression) -> Expression | None:
    for node in reversed(walk([condition])):
        if isinstance(node, Operation) and node.op is Op.IF:
            return node.operands[0]
        if isinstance(node, Operation) and node.op not in (Op.AND, Op.OR, Op.NOT):
            for operand in node.operands:
                if _is_test(operand):
                    return operand
    return None


def _is_test(node: Expression) -> bool:
    return isinstance(node, Operation) and node.op in TESTS


def _assuming(condition: Expression, test: Expression, *, holds: bool) -> Expression:
    def settle(node: Expression) -> Expression:
        if node is test and (_is_test(test) or not holds):
            return TRUE if holds else FALSE
        if isinstance(node, Operation) and node.op is Op.IF and node.operands[0] is test:
            return node.operands[1 if holds else 2]
        return node

    return rewritten(condition, settle)

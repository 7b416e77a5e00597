"""Conditions taken apart at `and` and `or`, and put together again."""

from collections.abc import Iterable
from functools import reduce
from itertools import product

from redouble.conditions.expressions import (
    TESTS,
    Constant,
    Expression,
    Op,
    Operation,
    ShapeValue,
    rewritten,
    walk,
)

TRUE, FALSE = Constant(1), Constant(0)
_MAX_INNER_TESTS = 4
_MAX_SHAPE_VALUES = 16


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

    With no `or` to split at, it splits on the tests inside (those of a `?:`, or used as numbers),
    or else on the value of one hand's shape in a sum across hands.
    """
    if len(branches := _split(condition, Op.OR)) > 1:
        return branches
    if tests := _inner_tests(condition)[:_MAX_INNER_TESTS]:
        outcomes = product((True, False), repeat=len(tests))
        return [_assuming(condition, dict(zip(tests, each, strict=True))) for each in outcomes]
    shapes = [node for node in walk([condition]) if isinstance(node, ShapeValue)]
    if shapes and len(condition.seats) > 1:
        values = set(shapes[0].table.tolist())
        if len(values) <= _MAX_SHAPE_VALUES:
            return [_with_value(condition, shapes[0], value) for value in sorted(values)]
    return [condition]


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
        if _is_operation(node, Op.NOT):
            pending.append((node.operands[0], not positive))
        elif _is_operation(node, op if positive else dual):
            pending.extend((operand, positive) for operand in reversed(node.operands))
        else:
            parts.append(node if positive else negation(node))
    return parts


def _inner_tests(condition: Expression) -> list[Expression]:
    """Those that no other such test encloses."""
    tests: list[Expression] = []

    def enter(node: Expression) -> bool:
        if node in tests or len(tests) >= _MAX_INNER_TESTS:
            return False
        if _is_operation(node, Op.IF):
            tests.append(node.operands[0])
        elif not _is_operation(node, Op.AND, Op.OR, Op.NOT):
            tests.extend(operand for operand in node.operands if _is_operation(operand, *TESTS))
        return True

    walk([condition], enter)
    return list(dict.fromkeys(tests))


def _is_operation(node: Expression, *ops: Op) -> bool:
    return isinstance(node, Operation) and node.op in ops


def _assuming(condition: Expression, outcomes: dict[Expression, bool]) -> Expression:
    def settle(node: Expression) -> Expression:
        if node in outcomes and _is_operation(node, *TESTS):
            return TRUE if outcomes[node] else FALSE
        if _is_operation(node, Op.IF) and node.operands[0] in outcomes:
            return node.operands[1 if outcomes[node.operands[0]] else 2]
        return node

    assumed = [test if holds else negation(test) for test, holds in outcomes.items()]
    return all_of([*assumed, rewritten(condition, settle)])


def _with_value(condition: Expression, leaf: Expression, value: int) -> Expression:
    known = Constant(value)
    settled = rewritten(condition, lambda node: known if node is leaf else node)
    return all_of([Operation(Op.EQUAL, leaf, known), settled])

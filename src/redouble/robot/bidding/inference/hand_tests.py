"""A choice among rules, as tests of one hand that the generator can run."""

from collections.abc import Sequence

from redouble._native import Situation
from redouble.conditions.expressions import (
    INT_MIN,
    Constant,
    Expression,
    Network,
    Op,
    Operation,
    rewritten,
)
from redouble.conditions.folding import Folder
from redouble.conditions.logic import FALSE, all_of, any_of, is_always, negation
from redouble.conditions.networks import without_constants
from redouble.robot.bidding.bound_rules import BoundRule
from redouble.robot.bidding.system import System

_WORTHLESS = Constant(INT_MIN)


def tests_of(
    ranked: Sequence[BoundRule], is_wanted: Sequence[bool], system: System, situation: Situation
) -> list[Expression]:
    """They all hold if the hand takes a wanted rule. The last of `is_wanted` is for taking none.

    The planner can use plain tests only, so all that need a call's worth come last, as one.
    """
    folder, settler = Folder(), _Settler(system, situation)
    rules = [
        (condition, bound.worth and folder.fold(settler.settled(bound.worth)), wanted)
        for bound, wanted in zip(ranked, is_wanted, strict=False)
        if not is_always(condition := folder.fold(settler.settled(bound.condition)), False)
    ]
    own: list[Expression] = []
    judged: list[Expression] = []
    is_judged = any(worth and wanted for _, worth, wanted in rules)
    tests = []
    for condition, worth, wanted in rules:
        if wanted:
            own.append(condition)
        elif worth:
            judged.append(condition)
        else:
            # An earlier judged rule may yield to a wanted one, past this.
            tests.append(any_of([negation(condition), *own, *(judged if is_judged else ())]))
    if not is_wanted[-1]:
        tests.insert(0, any_of(own))
    if any(worth for _, worth, _ in rules):
        tests.append(_takes_wanted(rules, or_none=is_wanted[-1]))
    return [_never_faulting(folder.fold(test)) for test in tests]


def _takes_wanted(
    rules: Sequence[tuple[Expression, Expression | None, bool]], *, or_none: bool
) -> Expression:
    """From the last rule to the first, so that each judged one knows the best of those after it."""
    takes: Expression = Constant(or_none)
    best: Expression = _WORTHLESS
    # Whether the best is an action, and not a pass; and whether it is wanted.
    acts: Expression = FALSE
    is_wanted: Expression = FALSE
    for condition, worth, wanted in reversed(rules):
        own: Expression = Constant(wanted)
        if worth:
            wins = Operation(Op.GREATER_EQUAL, worth, best)
            own = _if(wins, own, _if(acts, is_wanted, takes))
            leads = all_of([condition, wins])
            best = _if(leads, worth, best)
            acts = _if(leads, Constant(isinstance(worth, Network)), acts)
            is_wanted = _if(leads, Constant(wanted), is_wanted)
        takes = _if(condition, own, takes)
    return takes


def _if(test: Expression, yes: Expression, no: Expression) -> Expression:
    return Operation(Op.IF, test, yes, no)


class _Settler:
    """Puts numbers for what an expression reads of the auction, and drops what they rule out."""

    def __init__(self, system: System, situation: Situation) -> None:
        self._system, self._situation = system, situation
        self._known: dict[Expression, Expression] = {}

    def settled(self, root: Expression) -> Expression:
        pending = [root]
        while pending:
            if (node := pending[-1]) in self._known:
                pending.pop()
            elif not node.seats:
                self._known[node] = Constant(self._situation.value(self._system.node(node)))
            elif missing := [each for each in self._needed(node) if each not in self._known]:
                pending += missing
            else:
                self._known[node] = self._rebuilt(node)
        return self._known[root]

    def _needed(self, node: Expression) -> Sequence[Expression]:
        """Its operands, or the one whose value it takes."""
        if not isinstance(node, Operation) or node.op not in (Op.IF, Op.AND):
            return node.operands
        first = self._known.get(node.operands[0])
        if first is None or (node.op is Op.AND and is_always(first, False)):
            return node.operands[:1]
        if node.op is Op.IF and isinstance(first, Constant):
            return [node.operands[1 if first.value else 2]]
        return node.operands

    def _rebuilt(self, node: Expression) -> Expression:
        operands = [self._known[each] for each in self._needed(node)]
        if isinstance(node, Network):
            return without_constants(node.table, operands)
        return node.with_operands(*operands) if len(operands) == len(node.operands) else operands[0]


def _never_faulting(test: Expression) -> Expression:
    """In a rule, dividing by zero gives 0. In a script's condition it is an error."""

    def guarded(node: Expression) -> Expression:
        divides = isinstance(node, Operation) and node.op in (Op.DIVIDE, Op.REMAINDER)
        if divides and not is_always(node.operands[1], True):
            return Operation(Op.IF, node.operands[1], node, FALSE)
        return node

    return rewritten(test, guarded)

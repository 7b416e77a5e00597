"""Finds which parts of an impossible condition are to blame."""

from collections.abc import Sequence
from typing import NamedTuple

from redouble.conditions.expressions import Expression, first_nodes
from redouble.conditions.logic import all_of
from redouble.conditions.predeal import Predeal
from redouble.generator.plan.budget import PlanningBudget
from redouble.generator.plan.planner import is_impossible


class Clash(NamedTuple):
    """Some parts of a condition that cannot all hold."""

    parts: list[Expression]
    needs_predeal: bool


def find_clash(parts: Sequence[Expression], predeal: Predeal) -> Clash:
    """Parts that are still provably impossible together: as few as a short search can find."""
    budget = PlanningBudget(2e9)
    kept = _simplest_that_clash(parts, predeal, budget)
    step = len(kept)
    while step:
        for start in reversed(range(0, len(kept), step)):
            rest = kept[:start] + kept[start + step :]
            if budget.ns > 0 and is_impossible(all_of(rest), predeal, budget):
                kept = rest
        step //= 2
    needs_predeal = bool(predeal) and not is_impossible(
        all_of(kept), Predeal(), PlanningBudget(5e8)
    )
    return Clash(kept, needs_predeal)


def _simplest_that_clash(
    parts: Sequence[Expression], predeal: Predeal, budget: PlanningBudget
) -> list[Expression]:
    """In a long list, most clashes lie among the few shortest parts."""
    by_size = sorted(parts, key=lambda part: len(first_nodes(part)))
    count = 8
    while count < len(parts) and budget.ns > 0:
        simplest = set(by_size[:count])
        kept = [part for part in parts if part in simplest]
        if is_impossible(all_of(kept), predeal, budget):
            return kept
        count *= 4
    return list(parts)

"""Finds which parts of an impossible condition are to blame."""

from collections.abc import Sequence
from typing import NamedTuple

from redouble.conditions.expressions import Expression
from redouble.conditions.logic import all_of
from redouble.conditions.predeal import Predeal
from redouble.dealing.planner import Allowance, is_impossible


class Clash(NamedTuple):
    parts: list[Expression]
    needs_predeal: bool


def find_clash(parts: Sequence[Expression], predeal: Predeal) -> Clash:
    """Parts that are still provably impossible together: as few as a short search can find."""
    allowance = Allowance(1e9)
    kept = list(parts)
    step = len(kept)
    while step:
        for start in reversed(range(0, len(kept), step)):
            rest = kept[:start] + kept[start + step :]
            if allowance.ns > 0 and is_impossible(all_of(rest), predeal, allowance):
                kept = rest
        step //= 2
    needs_predeal = bool(predeal) and not is_impossible(all_of(kept), Predeal(), Allowance(5e8))
    return Clash(kept, needs_predeal)

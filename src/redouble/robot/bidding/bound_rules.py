"""A rule as it applies at one turn."""

from dataclasses import dataclass

from redouble.bridge.auctions import Call
from redouble.conditions.expressions import Expression
from redouble.robot.bidding.facts import Obligation
from redouble.robot.bidding.rule_files.rules import Rule


@dataclass(frozen=True, eq=False, slots=True)
class BoundRule:
    """A rule with its suits and level filled in. `node` is `condition` in the system's graph, and
    `guard` tests the auction alone. A call that one `layer` gives is not given by later layers.
    `figures` are the nodes of what the auction has yet to fill in, in the meaning. A judged rule
    has its call's `worth`."""

    rule: Rule
    call: Call
    meaning: str
    obligation: Obligation
    condition: Expression
    node: int
    guard: int
    layer: int
    is_general: bool
    order: tuple[int, ...]
    figures: tuple[tuple[str, int], ...] = ()
    worth: Expression | None = None

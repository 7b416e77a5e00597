"""Looks for a hand that a rare rule takes, or that none does, by changing cards one by one."""

from functools import partial, reduce

import numpy as np

from redouble.conditions.expressions import Constant, Expression, Op, Operation
from redouble.conditions.logic import all_of, conjuncts, negation
from redouble.robot.bidding.check.hands import Hands, changed
from redouble.robot.bidding.system import BoundRule, System
from redouble.robot.bidding.turns import AuctionState

_CLIMBERS, _CHANGES, _MOST_STEPS, _PATIENCE = 16, 24, 40, 8
_MOST_RIVALS = 6
# Failing the rule itself is the easiest way to fail its rivals, so that must cost more.
_OWN_WEIGHT = 4
# Each failed test costs less than this, so that one in hundredths cannot drown the others.
_MISS, _HALF_MISS_AT = 100_000, 4
_DEEPEST_TEST, _MOST_PARTS = 5, 100
_OPPOSITES = {
    Op.LESS: Op.GREATER_EQUAL, Op.GREATER_EQUAL: Op.LESS, Op.EQUAL: Op.NOT_EQUAL,
    Op.GREATER: Op.LESS_EQUAL, Op.LESS_EQUAL: Op.GREATER, Op.NOT_EQUAL: Op.EQUAL,
}  # fmt: skip


class Climber:
    def __init__(self, system: System) -> None:
        self._system = system
        self._random = np.random.default_rng(1)
        self._distances: dict[tuple[BoundRule | None, ...], int] = {}

    def hands_for(self, turn: AuctionState, option: BoundRule, start: Hands) -> Hands:
        """Hands that meet its condition, with those that it wins if any were found. Like `start`,
        they fit the bidder's earlier calls."""
        rivals: tuple[BoundRule, ...] = ()
        found = start[:0]
        while len(rivals) < _MOST_RIVALS:
            hands = self._climbed(turn, self._distance_node(option, rivals), start)
            if not len(hands):
                break
            found = np.concatenate([found, hands])
            winners = [turn.choice_at(place).option for place in turn.choose_each(hands).tolist()]
            if option in winners or winners[0] is None:
                break
            rivals += (winners[0],)
        return found

    def hands_with_no_rule(self, turn: AuctionState, start: Hands) -> Hands:
        return self._climbed(turn, self._distance_node(None, tuple(turn.menu.options)), start)

    def _distance_node(self, option: BoundRule | None, rivals: tuple[BoundRule, ...]) -> int:
        """From meeting the option and failing its rivals."""
        if (goal := (option, *rivals)) not in self._distances:
            distance = _distance(all_of(negation(each.condition) for each in rivals), _DEEPEST_TEST)
            if option is not None:
                own = _distance(option.condition, _DEEPEST_TEST)
                distance = _sum([Operation(Op.MULTIPLY, own, Constant(_OWN_WEIGHT)), distance])
            try:
                self._distances[goal] = self._system.node(distance)
            except ValueError:
                self._distances[goal] = self._system.graph.true
        return self._distances[goal]

    def _climbed(self, turn: AuctionState, distance: int, hands: Hands) -> Hands:
        """Those at no distance."""
        situation, shown = turn.menu.situation, turn.shown(turn.seat)
        best, idle = None, 0
        for _ in range(_MOST_STEPS):
            distances = situation.values(distance, hands)
            nearest = distances.min()
            idle = idle + 1 if nearest == best else 0
            if nearest == 0 or idle == _PATIENCE:
                return hands.compress(distances == 0)
            best = nearest
            # New hands stand first, and so win the ties and cross level ground.
            climbers = hands[distances.argsort(kind="stable")[:_CLIMBERS]]
            near = changed(np.tile(climbers, _CHANGES // 2), self._random)
            tries = np.concatenate([changed(near, self._random), near])
            hands = np.concatenate([shown.fitting(tries, True), climbers])
        return hands[:0]


def _distance(condition: Expression, depth: int) -> Expression:
    """0 where it holds, and otherwise larger the further it is from holding."""
    parts, failures = conjuncts(condition), conjuncts(negation(condition))
    if depth and 1 < len(parts) <= _MOST_PARTS:
        return _sum([_distance(part, depth - 1) for part in parts])
    if depth and 1 < len(failures) <= _MOST_PARTS:
        return _nearest([_distance(negation(failure), depth - 1) for failure in failures])
    gap = _gap(parts[0]) if len(parts) == 1 else negation(condition)
    scaled = Operation(Op.ADD, Operation(Op.MAXIMUM, gap, Constant(0)), Constant(_HALF_MISS_AT))
    nearness = Operation(Op.DIVIDE, Constant(_MISS * _HALF_MISS_AT), scaled)
    return Operation(Op.SUBTRACT, Constant(_MISS), nearness)


def _sum(values: list[Expression]) -> Expression:
    return reduce(partial(Operation, Op.ADD), values)


def _nearest(distances: list[Expression]) -> Expression:
    """The others count a little, since the nearest may be out of reach."""
    least = reduce(partial(Operation, Op.MINIMUM), distances)
    others = Operation(Op.DIVIDE, _sum(distances), Constant(4 * len(distances)))
    return Operation(Op.IF, least, _sum([least, others]), Constant(0))


def _gap(test: Expression) -> Expression:
    """By how much a comparison fails. It is not above 0 where it holds."""
    is_denied = isinstance(test, Operation) and test.op is Op.NOT
    compared = test.operands[0] if is_denied else test
    if not (isinstance(compared, Operation) and compared.op in _OPPOSITES):
        return negation(test)
    op, (left, right) = _OPPOSITES[compared.op] if is_denied else compared.op, compared.operands
    over, under = Operation(Op.SUBTRACT, left, right), Operation(Op.SUBTRACT, right, left)
    return {
        Op.LESS_EQUAL: over,
        Op.GREATER_EQUAL: under,
        Op.LESS: Operation(Op.ADD, over, Constant(1)),
        Op.GREATER: Operation(Op.ADD, under, Constant(1)),
        Op.EQUAL: Operation(Op.MAXIMUM, over, under),
    }.get(op, negation(test))

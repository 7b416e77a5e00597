"""Finds hands on which to try rules: freaks of every shape and strength, and rare ones by hill
climbing."""

from functools import cache, partial, reduce

import numpy as np

from redouble.bridge.cards import HAND_SIZE
from redouble.conditions.expressions import Constant, Expression, Op, Operation
from redouble.conditions.logic import all_of, conjuncts, negation
from redouble.conditions.shapes import SHAPES
from redouble.robot.bidding.book import AuctionState, Hands
from redouble.robot.bidding.bound_rules import BoundRule
from redouble.robot.bidding.system import System

_CARDS = np.array([[1 << 16 * suit + rank for rank in range(13)] for suit in range(4)], np.uint64)
_FREAKS_PER_SHAPE = 6
# How far a hand may lean to high or low cards. At the extremes it has little else.
_MOST_BIAS = 1.3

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


@cache
def freak_hands() -> Hands:
    """Every shape as often as any other, with the more balanced first."""
    random = np.random.default_rng(1)
    shapes = SHAPES[np.argsort((SHAPES**2).sum(axis=1), kind="stable")]
    lengths = np.repeat(shapes, _FREAKS_PER_SHAPE, axis=0)
    bias = random.uniform(-_MOST_BIAS, _MOST_BIAS, (len(lengths), 1, 1))
    keys = random.random((len(lengths), 4, 13)) - bias * (np.arange(13) / 12) ** 3
    is_held = keys.argsort(axis=2).argsort(axis=2) < lengths[:, :, None]
    hands: Hands = (is_held * _CARDS).sum(axis=(1, 2), dtype=np.uint64)
    return hands


def wild_deal(random: np.random.Generator) -> list[int]:
    """Some are plain deals. In others the suits lie together, or one side has the honours."""
    keys = random.random((4, 13)) + random.choice([0, 0.5, 1]) * random.random((4, 1))
    keys += random.choice([0, 0, 0.4]) * (np.arange(13) > 8)
    hands = _CARDS.ravel()[keys.ravel().argsort()].reshape(4, HAND_SIZE).sum(axis=1)
    return [int(hands[place]) for place in (0, 2, 1, 3)]


def _with_a_card_changed(hands: Hands, random: np.random.Generator) -> Hands:
    """Each with one card exchanged for one that it lacks."""
    cards = _CARDS.ravel()
    keys = random.random((len(hands), len(cards))) + ((hands[:, None] & cards) != 0)
    result: Hands = hands ^ cards[keys.argmax(axis=1)] ^ cards[keys.argmin(axis=1)]
    return result


class Climber:
    """Looks for a hand that a rare rule takes, or that none does, by changing cards one by one."""

    def __init__(self, system: System) -> None:
        self._system = system
        self._random = np.random.default_rng(1)
        self._distances: dict[tuple[BoundRule | None, ...], int] = {}

    def hands_for(self, state: AuctionState, bound: BoundRule, start: Hands) -> Hands:
        """Hands that meet its condition, with those that it wins if any were found. Like `start`,
        they fit the bidder's earlier calls."""
        rivals: tuple[BoundRule, ...] = ()
        found = start[:0]
        while len(rivals) < _MOST_RIVALS:
            hands = self._climbed(state, self._distance_node(bound, rivals), start)
            if not len(hands):
                break
            found = np.concatenate([found, hands])
            winners = [state.choice_at(place).rule for place in state.choose_each(hands).tolist()]
            if bound in winners or winners[0] is None:
                break
            rivals += (winners[0],)
        return found

    def hands_with_no_rule(self, state: AuctionState, start: Hands) -> Hands:
        return self._climbed(state, self._distance_node(None, tuple(state.rules.ranked)), start)

    def _distance_node(self, bound: BoundRule | None, rivals: tuple[BoundRule, ...]) -> int:
        """From meeting the rule and failing its rivals."""
        if (goal := (bound, *rivals)) not in self._distances:
            distance = _distance(all_of(negation(each.condition) for each in rivals), _DEEPEST_TEST)
            if bound is not None:
                own = _distance(bound.condition, _DEEPEST_TEST)
                distance = _sum([Operation(Op.MULTIPLY, own, Constant(_OWN_WEIGHT)), distance])
            try:
                self._distances[goal] = self._system.node(distance)
            except ValueError:
                self._distances[goal] = self._system.graph.true
        return self._distances[goal]

    def _climbed(self, state: AuctionState, distance: int, hands: Hands) -> Hands:
        """Those at no distance."""
        situation, shown = state.rules.situation, state.shown(state.seat)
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
            near = _with_a_card_changed(np.tile(climbers, _CHANGES // 2), self._random)
            tries = np.concatenate([_with_a_card_changed(near, self._random), near])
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

"""What a condition demands of each seat's holdings and shape, found without dealing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import Seat, Suit, cards_of, holding_in
from redouble.bridge.deals import PartialDeal
from redouble.bridge.errors import IllegalError
from redouble.conditions.arithmetic import Values
from redouble.conditions.expressions import (
    Expression,
    ShapeValue,
    Table,
    Term,
    Total,
    first_nodes,
    walk,
)
from redouble.conditions.holdings import HOLDINGS, LENGTHS
from redouble.conditions.intervals import Bounder, Bounds, exactly
from redouble.conditions.logic import is_always
from redouble.conditions.shapes import SHAPES, ShapeSet
from redouble.generator.plan.budget import PlanningBudget

Leaf: TypeAlias = Total | ShapeValue
# For each seat whose shape is known, an array of shape numbers.
KnownShapes: TypeAlias = Mapping[int, Values]
# For each seat in a sum, bounds on its part with each of the 560 shapes.
BoundsByShape: TypeAlias = dict[int, Bounds]

# Tests past this many nodes are left for the sampler to apply.
MAX_NODES = 2000
_MAX_LINKING_NODES = 600
_BY_LENGTH = np.argsort(LENGTHS, kind="stable")
_LENGTH_STARTS = np.searchsorted(LENGTHS[_BY_LENGTH], np.arange(14))
_ALL_SHAPES = np.arange(len(SHAPES))
_SUITS = np.arange(4)
_HUGE = np.int64(2**40)


class ImpossibleError(IllegalError):
    """No deal can match."""

    def __init__(self, message: str = "no deal can match this condition") -> None:
        super().__init__(message)


class SeatBounds:
    """The cards, holdings and shapes that each seat may have. Every matching deal lies within them,
    though not every deal within them matches.
    """

    def __init__(
        self, tests: Sequence[Expression], cards: PartialDeal, budget: PlanningBudget
    ) -> None:
        if any(is_always(test, False) for test in tests):
            raise ImpossibleError
        self.budget = budget
        self.tests = _affordable(tests, MAX_NODES)
        self.suit_tests: list[list[Expression]] = [[] for _ in Suit]
        for test in self.tests:
            if (suit := _only_suit(test)) is not None:
                self.suit_tests[suit].append(test)
        self.cards = cards
        self._legal = self._legal_holdings()
        self._leaves: dict[Leaf, BoundsByShape] = {}
        self._bounders: dict[frozenset[int], Bounder] = {}
        self.node_count = len(self.bounder(Seat).nodes)

        # Hands by shape: any that fit the cards, and those that also pass the suit tests.
        self.hand_counts = [self._count_hands(seat, self._fitting) for seat in Seat]
        self.legal_counts = [self._count_hands(seat, self._legal_in) for seat in Seat]
        self.shapes: list[ShapeSet] = [counts > 0 for counts in self.legal_counts]
        if not all(shapes.any() for shapes in self.shapes):
            raise ImpossibleError
        for seat in Seat:
            self._narrow_shapes(seat)

    def bounder(self, seats: Iterable[int]) -> Bounder:
        """For the tests that read any of the seats."""
        key = frozenset(seats)
        if key not in self._bounders:
            self._bounders[key] = self.bounder_of(
                [t for t in self.tests if t.seats & key or not t.seats]
            )
        return self._bounders[key]

    def bounder_of(self, tests: Sequence[Expression]) -> Bounder:
        return Bounder(tests, self.budget.charge)

    def leaf_bounds(self, leaf: Leaf, known: KnownShapes) -> Bounds:
        if isinstance(leaf, ShapeValue):
            return self._for_seat(exactly(leaf.table), leaf.seat, known)
        if leaf not in self._leaves:
            self._leaves[leaf] = self.by_shape(leaf.terms)
        return self.given(self._leaves[leaf], known)

    def by_shape(self, terms: Sequence[Term]) -> BoundsByShape:
        by_length: dict[tuple[int, int], Values] = {}
        sums: dict[int, Values] = {}
        for seat, suit, table in terms:
            legal = self._legal_in(seat, suit)
            if (key := (id(table), id(legal))) not in by_length:
                self.budget.charge(100e3)
                by_length[key] = _extremes_by_length(table, legal)
            sums[seat] = sums.get(seat, 0) + by_length[key][:, SHAPES[:, suit]]
        return {seat: Bounds(*extremes) for seat, extremes in sums.items()}

    def given(self, by_shape: BoundsByShape, known: KnownShapes) -> Bounds:
        low = high = np.asarray(0, dtype=np.int64)
        for seat, each in by_shape.items():
            bounds = self._for_seat(each, seat, known)
            low, high = low + bounds.low, high + bounds.high
        return Bounds(low, high)

    def relation(self, first: int, second: int) -> NDArray[np.bool_] | None:
        """Which of the seats' possible shapes may go together; None if no test links them."""
        linking = [test for test in self.tests if {first, second} <= test.seats]
        if not linking:
            return None
        bounder = self.bounder_of(_affordable(linking, _MAX_LINKING_NODES))
        rows, columns = np.flatnonzero(self.shapes[first]), np.flatnonzero(self.shapes[second])
        pieces = []
        for piece in bounder.in_pieces(rows, len(columns)):
            known = {first: piece[:, None], second: columns[None, :]}
            possible = bounder.may_hold(partial(self.leaf_bounds, known=known))
            pieces.append(np.broadcast_to(possible, (len(piece), len(columns))))
        return np.concatenate(pieces)

    def _narrow_shapes(self, seat: int) -> None:
        known = {seat: _ALL_SHAPES}
        possible = self.bounder([seat]).may_hold(lambda leaf: self.leaf_bounds(leaf, known))
        self.shapes[seat] = self.shapes[seat] & possible
        if not self.shapes[seat].any():
            raise ImpossibleError

    def _for_seat(self, by_shape: Bounds, seat: int, known: KnownShapes) -> Bounds:
        low, high = by_shape
        if seat not in known:
            shapes = self.shapes[seat]
            return Bounds(np.asarray(low[shapes].min()), np.asarray(high[shapes].max()))
        if low is high:
            return exactly(low[known[seat]])
        return Bounds(low[known[seat]], high[known[seat]])

    def _legal_holdings(self) -> dict[tuple[int, int], NDArray[np.bool_]]:
        passing: dict[tuple[int, int], NDArray[np.bool_]] = {}
        for suit, tests in enumerate(self.suit_tests):
            for seat in Seat:
                if own := [test for test in tests if test.seats == {seat}]:
                    passing[seat, suit] = passes(own, {seat: HOLDINGS})
                    self._fix_forced_cards(seat, suit, passing[seat, suit])
        legal = {}
        shared: dict[bytes, NDArray[np.bool_]] = {}
        for seat in Seat:
            for suit in Suit:
                holdings = self._fitting(seat, suit) & passing.get((seat, suit), True)
                legal[int(seat), int(suit)] = shared.setdefault(holdings.tobytes(), holdings)
        return legal

    def _fix_forced_cards(self, seat: int, suit: int, passing: NDArray[np.bool_]) -> None:
        choices = HOLDINGS[passing & self._fitting(seat, suit)]
        if not len(choices):
            raise ImpossibleError
        forced = cards_of(int(np.bitwise_and.reduce(choices)), suit) & self.cards.undealt
        if forced.bit_count() > self.cards.vacancies(seat):
            raise ImpossibleError
        self.cards = self.cards.with_cards(seat, forced)

    def _fitting(self, seat: int, suit: int) -> NDArray[np.bool_]:
        own = holding_in(self.cards.hands[seat], suit)
        fitting: NDArray[np.bool_] = HOLDINGS & ~holding_in(self.cards.undealt, suit) == own
        return fitting

    def _legal_in(self, seat: int, suit: int) -> NDArray[np.bool_]:
        return self._legal[seat, suit]

    @staticmethod
    def _count_hands(
        seat: int, holdings: Callable[[int, int], NDArray[np.bool_]]
    ) -> NDArray[np.int64]:
        by_length = [np.bincount(LENGTHS[holdings(seat, suit)], minlength=14) for suit in Suit]
        counts: NDArray[np.int64] = np.array(by_length)[_SUITS, SHAPES].prod(axis=1)
        return counts


def passes(suit_tests: Sequence[Expression], holdings: Mapping[int, Values]) -> Values:
    """The result of tests that read one suit, given each seat's holdings in it."""

    def value(leaf: Leaf) -> Bounds:
        assert isinstance(leaf, Total)
        return exactly(np.sum([table[holdings[seat]] for seat, _, table in leaf.terms], axis=0))

    return Bounder(suit_tests).may_hold(value)


def terms_in(tests: Sequence[Expression]) -> list[Term]:
    return [term for node in walk(tests) if isinstance(node, Total) for term in node.terms]


def _extremes_by_length(table: Table, legal: NDArray[np.bool_]) -> Values:
    """A row of least values and a row of greatest; 0 for a length with no legal holding."""
    values, allowed = table[_BY_LENGTH], legal[_BY_LENGTH]
    low = np.minimum.reduceat(np.where(allowed, values, _HUGE), _LENGTH_STARTS)
    high = np.maximum.reduceat(np.where(allowed, values, -_HUGE), _LENGTH_STARTS)
    extremes: Values = np.array([low, high]) * (low <= high)
    return extremes


def _only_suit(test: Expression) -> int | None:
    if test.is_random or any(isinstance(node, ShapeValue) for node in walk([test])):
        return None
    suits = {term.suit for term in terms_in([test])}
    return suits.pop() if len(suits) == 1 else None


def _affordable(tests: Sequence[Expression], limit: int) -> list[Expression]:
    """The tests, less the largest if there are so many that the analysis would be slow."""
    if _weight(walk(tests)) <= limit:
        return list(tests)
    kept: list[Expression] = []
    seen: set[Expression] = set()
    for test in sorted(tests, key=lambda test: _weight(first_nodes(test))):
        new = walk([test], lambda node: node not in seen)
        if (limit := limit - _weight(new)) < 0:
            break
        seen.update(new)
        kept.append(test)
    return kept


def _weight(nodes: list[Expression]) -> int:
    return len(nodes) + sum(2 * len(node.terms) for node in nodes if isinstance(node, Total))

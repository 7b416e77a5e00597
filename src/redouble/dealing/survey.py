"""What a condition demands of each seat's holdings and shape, found without dealing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations, count
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import Seat, Suit, cards_of, holding_in
from redouble.bridge.deals import PartialDeal
from redouble.bridge.errors import IllegalError
from redouble.conditions.arithmetic import Values
from redouble.conditions.expressions import Expression, ShapeValue, Table, Term, Total, walk
from redouble.conditions.holdings import HOLDINGS, LENGTHS, range_when_shared
from redouble.conditions.intervals import Bounder, Bounds, exactly
from redouble.conditions.logic import is_always
from redouble.conditions.shapes import SHAPES, ShapeSet

Leaf: TypeAlias = Total | ShapeValue
# For each seat whose shape is known, an array of shape numbers.
KnownShapes: TypeAlias = Mapping[int, Values]

# Tests past this many nodes are left for the sampler to apply.
MAX_NODES = 2000
_BY_LENGTH = np.argsort(LENGTHS, kind="stable")
_LENGTH_STARTS = np.searchsorted(LENGTHS[_BY_LENGTH], np.arange(14))
_ALL_SHAPES = np.arange(len(SHAPES))
_SUITS = np.arange(4)
_HUGE = np.int64(2**40)


class ImpossibleError(IllegalError):
    """No deal can match."""

    def __init__(self, message: str = "no deal can match this condition") -> None:
        super().__init__(message)


class Survey:
    """Necessary conditions only: every matching deal lies within them.

    `cards` adds the cards that the tests force to those predealt. `shapes[seat]` are the shapes
    still possible. `suit_tests[suit]` are the tests that read holdings of that suit alone.
    Raises ImpossibleError when they leave nothing.
    """

    def __init__(self, tests: Sequence[Expression], cards: PartialDeal) -> None:
        if any(is_always(test, False) for test in tests):
            raise ImpossibleError
        self.tests = _affordable(tests)
        self.suit_tests: list[list[Expression]] = [[] for _ in Suit]
        for test in self.tests:
            if (suit := _only_suit(test)) is not None:
                self.suit_tests[suit].append(test)
        self.cards = cards
        self._legal = self._legal_holdings()
        # Each entry keeps its tables, so that their ids stay their own.
        self._length_bounds: dict[tuple[int, int], tuple[Table, Bounds]] = {}
        self._shared_ranges: dict[tuple[int, int], tuple[Sequence[Term], tuple[int, int]]] = {}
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
            self._bounders[key] = Bounder([t for t in self.tests if t.seats & key or not t.seats])
        return self._bounders[key]

    def leaf_bounds(self, leaf: Leaf, known: KnownShapes) -> Bounds:
        if isinstance(leaf, Total):
            return self.sum_bounds(leaf.terms, known)
        return self._given(exactly(leaf.table), leaf.seat, known)

    def sum_bounds(self, terms: Sequence[Term], known: KnownShapes) -> Bounds:
        low = high = np.asarray(0, dtype=np.int64)
        for seat in {term.seat for term in terms}:
            parts = [self._bounds_by_shape(term) for term in terms if term.seat == seat]
            lows, highs = np.sum(parts, axis=0)
            bounds = self._given(Bounds(lows, highs), seat, known)
            low, high = low + bounds.low, high + bounds.high
        return Bounds(low, high)

    def suit_range(self, terms: Sequence[Term]) -> tuple[int, int]:
        """Of terms in one suit. Two seats cannot both hold its top cards."""
        low, high = map(int, self.sum_bounds(terms, {}))
        if len(terms) == 2:
            key = id(terms[0].table), id(terms[1].table)
            if key not in self._shared_ranges:
                self._shared_ranges[key] = terms, range_when_shared(terms[0].table, terms[1].table)
            least, most = self._shared_ranges[key][1]
            low, high = max(low, least), min(high, most)
        if low > high:
            raise ImpossibleError
        return low, high

    def relation(self, first: int, second: int) -> NDArray[np.bool_] | None:
        """Which of the seats' possible shapes may go together; None if no test links them."""
        linking = [test for test in self.tests if {first, second} <= test.seats]
        if not linking:
            return None
        rows, columns = np.flatnonzero(self.shapes[first]), np.flatnonzero(self.shapes[second])
        known = {first: rows[:, None], second: columns[None, :]}
        possible = Bounder(linking).may_hold(lambda leaf: self.leaf_bounds(leaf, known))
        return np.broadcast_to(possible, (len(rows), len(columns)))

    def _narrow_shapes(self, seat: int) -> None:
        known = {seat: _ALL_SHAPES}
        possible = self.bounder([seat]).may_hold(lambda leaf: self.leaf_bounds(leaf, known))
        self.shapes[seat] = self.shapes[seat] & possible
        if not self.shapes[seat].any():
            raise ImpossibleError

    def _given(self, by_shape: Bounds, seat: int, known: KnownShapes) -> Bounds:
        low, high = by_shape
        if seat not in known:
            shapes = self.shapes[seat]
            return Bounds(np.asarray(low[shapes].min()), np.asarray(high[shapes].max()))
        if low is high:
            return exactly(low[known[seat]])
        return Bounds(low[known[seat]], high[known[seat]])

    def _bounds_by_shape(self, term: Term) -> Bounds:
        legal = self._legal_in(term.seat, term.suit)
        key = id(term.table), id(legal)
        if key not in self._length_bounds:
            values, allowed = term.table[_BY_LENGTH], legal[_BY_LENGTH]
            low = np.minimum.reduceat(np.where(allowed, values, _HUGE), _LENGTH_STARTS)
            high = np.maximum.reduceat(np.where(allowed, values, -_HUGE), _LENGTH_STARTS)
            exists = low <= high
            self._length_bounds[key] = term.table, Bounds(low * exists, high * exists)
        low, high = self._length_bounds[key][1]
        return Bounds(low[SHAPES[:, term.suit]], high[SHAPES[:, term.suit]])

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


SEAT_PAIRS = list(combinations(range(4), 2))


def _only_suit(test: Expression) -> int | None:
    if test.is_random or any(isinstance(node, ShapeValue) for node in walk([test])):
        return None
    suits = {term.suit for term in terms_in([test])}
    return suits.pop() if len(suits) == 1 else None


def _affordable(tests: Sequence[Expression]) -> list[Expression]:
    """The tests, less the largest if there are so many nodes that the analysis would be slow."""
    if len(walk(tests)) <= MAX_NODES:
        return list(tests)
    kept: list[Expression] = []
    seen: set[Expression] = set()
    for test in sorted(tests, key=lambda test: len(_first_nodes(test, 50, set()))):
        new = _first_nodes(test, MAX_NODES + 1 - len(seen), seen)
        if len(seen) + len(new) > MAX_NODES:
            break
        seen.update(new)
        kept.append(test)
    return kept


def _first_nodes(root: Expression, limit: int, known: set[Expression]) -> list[Expression]:
    counter = count()
    return walk([root], lambda node: node not in known and next(counter) < limit)

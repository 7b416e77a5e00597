"""Totals that the planner counts by, and what knowing them says of the others."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import WHOLE_SUIT
from redouble.conditions.expressions import Table, Term, Total, distinct_tables
from redouble.conditions.holdings import range_when_shared
from redouble.conditions.intervals import Bounds, exactly
from redouble.generator.deal_arrays import DealArray
from redouble.generator.plan.bounds import (
    BoundsByShape,
    ImpossibleError,
    KnownShapes,
    Leaf,
    SeatBounds,
)


class Digits(NamedTuple):
    """A total as small digits that add up across suits.

    A suit's digit is `(its value - floors[suit]) // step`, at most `tops[suit]`. An evaluator
    with very many values gets a coarse step, and is then known only to within `slack`.
    """

    total: Total
    floors: tuple[int, ...]
    tops: tuple[int, ...]
    step: int
    slack: int

    @property
    def size(self) -> int:
        return sum(self.tops) + 1

    def bounds(self, digits: NDArray[np.int64]) -> Bounds:
        low = digits * self.step + sum(self.floors)
        return Bounds(low, low + self.slack) if self.slack else exactly(low)


class Totals:
    """The totals that a condition reads, such as a hand's points.

    `sample` is a few plain deals. It only guides choices: no bound rests on it.
    """

    def __init__(self, bounds: SeatBounds, sample: DealArray) -> None:
        self._bounds = bounds
        self._sample = sample
        self._values: dict[Total, NDArray[np.int64]] = {}
        self._ranges: dict[Total, list[tuple[int, int]]] = {}
        self._links: dict[tuple[Total, ...], tuple[list[int], BoundsByShape]] = {}

    def scale(self, total: Total, max_size: int) -> Digits:
        if total not in self._ranges:
            self._ranges[total] = self._suit_ranges(total)
        ranges = self._ranges[total]
        floors, spans = [low for low, _ in ranges], [high - low for low, high in ranges]
        tables = distinct_tables(total.terms)
        unit = math.gcd(*(int(np.gcd.reduce(table - table[0])) for table in tables)) or 1
        step = unit * max(-(-sum(spans) // (unit * (max_size - 1))), 1)
        slack = sum(min(span, step - unit) for span in spans)
        return Digits(total, tuple(floors), tuple(span // step for span in spans), step, slack)

    def sample_values(self, total: Total) -> NDArray[np.int64]:
        if total not in self._values:
            hands = self._sample.hands.view(np.int64)
            parts = [t[(hands[:, seat] >> 16 * suit) & WHOLE_SUIT] for seat, suit, t in total.terms]
            self._values[total] = np.sum(parts, axis=0, dtype=np.int64)
        return self._values[total]

    def follows_from(self, total: Total, tracked: Sequence[Total]) -> bool:
        return not self._link(total, tracked)[1]

    def knowing(self, shapes: KnownShapes, totals: dict[Total, Bounds]) -> Callable[[Leaf], Bounds]:
        """Bounds on any leaf, given some shapes and some totals."""

        def leaf_bounds(leaf: Leaf) -> Bounds:
            if not isinstance(leaf, Total):
                return self._bounds.leaf_bounds(leaf, shapes)
            if leaf in totals:
                return totals[leaf]
            signs, remainder = self._link(leaf, list(totals))
            if not any(signs):
                return self._bounds.leaf_bounds(leaf, shapes)
            low, high = self._bounds.given(remainder, shapes)
            for sign, bounds in zip(signs, totals.values(), strict=True):
                if sign:
                    least, most = bounds[::sign]
                    low, high = low + sign * least, high + sign * most
            if not remainder:
                return Bounds(low, high)
            direct = self._bounds.leaf_bounds(leaf, shapes)
            return Bounds(np.clip(low, *direct), np.clip(high, *direct))

        return leaf_bounds

    def _suit_ranges(self, total: Total) -> list[tuple[int, int]]:
        ranges = []
        shared: dict[tuple[int, ...], tuple[int, int]] = {}
        for suit in range(4):
            terms = [term for term in total.terms if term.suit == suit]
            low, high = map(int, self._bounds.given(self._bounds.by_shape(terms), {}))
            if len(terms) == 2:
                # Two seats cannot both hold a suit's top cards.
                if (key := tuple(id(term.table) for term in terms)) not in shared:
                    self._bounds.budget.charge(700e3)
                    shared[key] = range_when_shared(terms[0].table, terms[1].table)
                low, high = max(low, shared[key][0]), min(high, shared[key][1])
            if low > high:
                raise ImpossibleError
            ranges.append((low, high))
        return ranges

    def _link(self, total: Total, tracked: Sequence[Total]) -> tuple[list[int], BoundsByShape]:
        """`total` as the tracked totals, each times 0, 1 or -1, and as small a remainder as may
        be. So tracking `hcp` also pins down a count of `hcp` plus shortness."""
        key = (total, *tracked)
        if key not in self._links:
            choices = np.array(list(product((0, 1, -1), repeat=len(tracked))), dtype=np.int64)
            values = np.array([self.sample_values(each) for each in key])
            steps = np.diff(values[:, :128])
            signs = choices[np.abs(steps[0] - choices @ steps[1:]).sum(axis=1).argmin()].tolist()
            self._links[key] = signs, self._bounds.by_shape(_remainder(total, tracked, signs))
        return self._links[key]


def _remainder(total: Total, tracked: Sequence[Total], signs: list[int]) -> list[Term]:
    parts: dict[tuple[int, int], list[tuple[int, Table]]] = {}
    for each, factor in zip([total, *tracked], [1, *(-sign for sign in signs)], strict=True):
        for seat, suit, table in each.terms if factor else ():
            parts.setdefault((seat, suit), []).append((factor, table))
    # Most totals count every suit alike, so one table serves them all.
    tables: dict[tuple[tuple[int, int], ...], Table] = {}
    terms = []
    for place, multiples in parts.items():
        if (key := tuple((factor, id(table)) for factor, table in multiples)) not in tables:
            tables[key] = np.sum([f * table for f, table in multiples], axis=0, dtype=np.int32)
        if tables[key].any():
            terms.append(Term(*place, tables[key]))
    return terms

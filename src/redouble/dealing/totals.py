"""Totals that the planner counts by, and what knowing them says of the others."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import WHOLE_SUIT
from redouble.conditions.expressions import Term, Total
from redouble.conditions.intervals import Bounds, exactly
from redouble.dealing.batches import Batch
from redouble.dealing.survey import KnownShapes, Leaf, Survey


class Scale(NamedTuple):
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
    """`sample` is a few plain deals. It only guides choices: no bound rests on it."""

    def __init__(self, survey: Survey, sample: Batch) -> None:
        self._survey = survey
        self._sample = sample
        self._values: dict[Total, NDArray[np.int64]] = {}
        self._links: dict[tuple[Total, ...], tuple[list[int], list[Term]]] = {}

    def scale(self, total: Total, max_size: int) -> Scale:
        by_suit = [[term for term in total.terms if term.suit == suit] for suit in range(4)]
        ranges = [self._survey.suit_range(terms) for terms in by_suit]
        floors, spans = [low for low, _ in ranges], [high - low for low, high in ranges]
        tables = {id(term.table): term.table for term in total.terms}.values()
        unit = math.gcd(*(int(np.gcd.reduce(table - table[0])) for table in tables)) or 1
        step = unit * max(-(-sum(spans) // (unit * (max_size - 1))), 1)
        slack = sum(min(span, step - unit) for span in spans)
        return Scale(total, tuple(floors), tuple(span // step for span in spans), step, slack)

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
                return self._survey.leaf_bounds(leaf, shapes)
            if leaf in totals:
                return totals[leaf]
            signs, remainder = self._link(leaf, list(totals))
            if not any(signs):
                return self._survey.leaf_bounds(leaf, shapes)
            low, high = self._survey.sum_bounds(remainder, shapes)
            for sign, bounds in zip(signs, totals.values(), strict=True):
                if sign:
                    least, most = bounds[::sign]
                    low, high = low + sign * least, high + sign * most
            if not remainder:
                return Bounds(low, high)
            direct = self._survey.leaf_bounds(leaf, shapes)
            return Bounds(np.clip(low, *direct), np.clip(high, *direct))

        return leaf_bounds

    def _link(self, total: Total, tracked: Sequence[Total]) -> tuple[list[int], list[Term]]:
        """`total` as the tracked totals, each times 0, 1 or -1, and as small a remainder as may
        be. So tracking `hcp` also pins down a count of `hcp` plus shortness."""
        key = (total, *tracked)
        if key not in self._links:
            choices = np.array(list(product((0, 1, -1), repeat=len(tracked))), dtype=np.int64)
            values = np.array([self.sample_values(each) for each in key])
            steps = np.diff(values[:, :128])
            signs = choices[np.abs(steps[0] - choices @ steps[1:]).sum(axis=1).argmin()].tolist()
            self._links[key] = signs, _remainder(total, tracked, signs)
        return self._links[key]


def _remainder(total: Total, tracked: Sequence[Total], signs: list[int]) -> list[Term]:
    tables = {(seat, suit): table for seat, suit, table in total.terms}
    for other, sign in zip(tracked, signs, strict=True):
        for seat, suit, table in other.terms if sign else ():
            tables[seat, suit] = tables.get((seat, suit), 0) - sign * table
    return [Term(*place, table) for place, table in tables.items() if table.any()]

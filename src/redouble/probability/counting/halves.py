"""The ways to share out one suit, and then two.

A *row* is all that matters of them but their part of the totals, which is the *key*. A row's
*link* is how many cards it gives each seat; the other half must give them the rest.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement, pairwise

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import HAND_SIZE, holding_in
from redouble.bridge.deals import PartialDeal
from redouble.conditions.arithmetic import Values
from redouble.conditions.expressions import Expression, Total, distinct_tables
from redouble.conditions.holdings import LENGTHS, rank_classes
from redouble.generator.plan.bounds import ImpossibleError, terms_in
from redouble.generator.plan.suit_counts import Integers
from redouble.probability.counting.budget import CountingBudget
from redouble.probability.counting.classes import DEAD, classes_of, groups, sums_of, with_dead
from redouble.probability.counting.stages import Stage

_ROW_NS = 15_000


class SuitWays:
    """The ways to share out one suit.

    `counts` is by row and key. A row has `lengths` for the seats and a class of the suit's `stage`;
    a key is the suit's part of each of the totals. Other seats share what is left.
    """

    def __init__(
        self,
        suit: int,
        stage: Stage,
        totals: Sequence[Expression],
        seats: Sequence[int],
        cards: PartialDeal,
        budget: CountingBudget,
    ) -> None:
        self.stage, self._suit, self._seats = stage, suit, seats
        terms = [term for term in terms_in([*stage.inputs, *totals]) if term.suit == suit]
        kinds = _kinds(holding_in(cards.undealt, suit), distinct_tables(terms))
        self._holdings, ways = _layouts(kinds, suit, seats, cards, budget)
        classes = stage.classify(len(ways), self._value_of)
        alive = classes != DEAD
        self._holdings, ways, classes = self._holdings[:, alive], ways[alive], classes[alive]

        budget.pay_for_array(len(ways), 30 + 10 * len(totals))
        lengths = LENGTHS[self._holdings]
        values = np.zeros((len(totals), len(ways)), dtype=np.int64)
        for place, total in enumerate(totals):
            values[place] = self._value_of(total, slice(None))
        rows, keys = classes_of([*lengths, classes], len(ways)), classes_of(values, len(ways))
        self.lengths, self.classes = lengths[:, rows.examples], classes[rows.examples]
        self.keys = values[:, keys.examples].T
        cells = len(self.classes) * len(self.keys)
        budget.pay_for_array(cells, 5)
        counts = np.bincount(rows.of * len(self.keys) + keys.of, ways, cells)
        self.counts = counts.reshape(-1, len(self.keys))
        del self._holdings

    def _value_of(self, total: Expression, piece: slice) -> Values:
        assert isinstance(total, Total)
        holdings = dict(zip(self._seats, self._holdings[:, piece], strict=True))
        own = (table[holdings[seat]] for seat, suit, table in total.terms if suit == self._suit)
        return sum(own, start=np.asarray(0))


def _kinds(free: int, tables: Sequence[Values]) -> list[list[int]]:
    """The free cards, in groups that no table tells apart."""
    classes = [rank_classes(table) for table in tables]
    kinds: dict[tuple[int, ...], list[int]] = {}
    for rank in range(13):
        if free >> rank & 1:
            kinds.setdefault(tuple(each[rank] for each in classes), []).append(1 << rank)
    return list(kinds.values())


def _layouts(
    kinds: list[list[int]],
    suit: int,
    seats: Sequence[int],
    cards: PartialDeal,
    budget: CountingBudget,
) -> tuple[Values, Integers]:
    """By seat, an example of each distinct layout; and how many layouts it stands for."""
    spare = sum(cards.vacancies(seat) for seat in range(4) if seat not in seats)
    room = np.array([*map(cards.vacancies, seats), spare])
    takers = np.flatnonzero(room)
    holdings, ways = np.zeros((len(room), 1), dtype=np.int16), np.ones(1, dtype=np.int64)
    for kind in kinds:
        cuts, choices = _shares(len(kind), len(takers))
        budget.pay_for_array(len(ways) * len(choices), 15 * len(room))
        shares = np.zeros((len(room), len(choices)), dtype=np.int16)
        shares[takers] = np.diff(np.cumsum([0, *kind])[cuts]).T
        holdings = (holdings[:, :, None] + shares[:, None]).reshape(len(room), -1)
        ways = np.outer(ways, choices).ravel()
        if room[takers].min() < HAND_SIZE:
            fits = (np.bitwise_count(holdings) <= room[:, None]).all(axis=0)
            holdings, ways = holdings[:, fits], ways[fits]
    fixed = np.array([holding_in(cards.hands[seat], suit) for seat in seats], dtype=np.int16)
    return holdings[:-1] + fixed[:, None], ways


@cache
def _shares(cards: int, takers: int) -> tuple[Integers, Integers]:
    """Each way to cut a row of like cards among the takers, and its multinomial coefficient."""
    inner = combinations_with_replacement(range(cards + 1), takers - 1)
    cuts = [(0, *each, cards) for each in inner]
    ways = [math.prod(math.comb(end, start) for start, end in pairwise(cut)) for cut in cuts]
    return np.array(cuts), np.array(ways)


class Half:
    """The ways to share out the majors, or the minors.

    Rows are in the order of their `links`, and have `classes` of the `stage` and, for each of the
    `shape_tables` (by the seat's place), `shape_classes`.
    """

    def __init__(
        self,
        suits: Sequence[SuitWays],
        stage: Stage,
        shape_tables: dict[int, Integers],
        budget: CountingBudget,
    ) -> None:
        self.stage, self._budget = stage, budget
        self._suits = first, second = suits
        seat_count = len(first.lengths)
        budget.pay_for_array(len(first.classes) * len(second.classes), 30 + 15 * seat_count)
        fits = np.ones((len(first.classes), len(second.classes)), dtype=np.bool_)
        for one, other in zip(first.lengths, second.lengths, strict=True):
            fits &= one[:, None] <= HAND_SIZE - other
        for place, table in shape_tables.items():
            fits &= table[14 * first.lengths[place, :, None] + second.lengths[place]] != DEAD
        pairs = np.array(np.nonzero(fits))
        classes = stage.combine(
            {first.stage: first.classes[pairs[0]], second.stage: second.classes[pairs[1]]}
        )
        pairs, classes = pairs[:, classes != DEAD], classes[classes != DEAD]

        weights = 14 ** np.arange(seat_count)
        self.whole_link = HAND_SIZE * int(weights.sum())
        links = (weights @ first.lengths)[pairs[0]] + (weights @ second.lengths)[pairs[1]]
        shapes = [
            table[14 * first.lengths[place, pairs[0]] + second.lengths[place, pairs[1]]]
            for place, table in shape_tables.items()
        ]
        rows = classes_of([links, classes, *shapes], len(links))
        self.links, self.classes = links[rows.examples], classes[rows.examples]
        self.shape_classes = [each[rows.examples] for each in shapes]
        order = np.argsort(rows.of, kind="stable")
        self._pairs, self._pair_rows = pairs[:, order], rows.of[order]

    def find_keys(self, useful_rows: NDArray[np.bool_]) -> Integers:
        """The keys that those rows have."""
        first, second = self._suits
        key_pairs = len(first.keys) * len(second.keys)
        self._budget.pay_for_array(key_pairs, 30 + 0.1 * len(first.classes))
        used = np.zeros((len(first.classes), len(second.classes)), dtype=np.float32)
        used[tuple(self._pairs[:, useful_rows[self._pair_rows]])] = 1
        present = [(suit.counts > 0).astype(np.float32) for suit in self._suits]
        occurs = np.linalg.multi_dot([present[0].T, used, present[1]]) > 0
        if not occurs.any():
            raise ImpossibleError
        sums, sum_of = sums_of(first.keys, second.keys)
        keys = classes_of([sum_of[occurs]], int(occurs.sum()))
        self._key_of = np.full(sum_of.shape, DEAD)
        self._key_of[occurs] = keys.of
        found: Integers = sums[sum_of[occurs][keys.examples]]
        return found

    def merge_keys(self, classes: Integers) -> None:
        """From now on, counts are by these classes of the keys."""
        key_of = with_dead(classes)[self._key_of]
        useful = [(key_of != DEAD).any(axis=axis) for axis in (1, 0)]
        self.key_count = int(classes.max()) + 1
        # The dead keys are counted in a last column, which is dropped.
        self._key_of = key_of[np.ix_(*useful)].ravel() % (self.key_count + 1)
        self._counts = [
            suit.counts[:, kept] for suit, kept in zip(self._suits, useful, strict=True)
        ]

    def counting_ns(self, merged_rows: int) -> float:
        keys = len(self._key_of)
        return merged_rows * (_ROW_NS + 3 * keys) + 0.05 * keys * len(self._pair_rows)

    def counts(self, rows: slice, merged: Integers) -> NDArray[np.float64]:
        """By the class that each of the rows is `merged` into, and by key.

        Two suits have at most 4**26 layouts, so a double holds every count exactly.
        """
        start, stop = np.searchsorted(self._pair_rows, [rows.start, rows.stop])
        left, right = self._pairs[:, start:stop]
        counts = np.zeros((merged.max() + 1, self.key_count + 1))
        for row, places in groups(merged[self._pair_rows[start:stop] - rows.start]):
            by_keys = self._counts[0][left[places]].T @ self._counts[1][right[places]]
            counts[row] = np.bincount(self._key_of, by_keys.ravel(), self.key_count + 1)
        return counts[:, :-1]

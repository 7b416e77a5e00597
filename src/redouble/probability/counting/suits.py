"""The ways to share out one suit."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement, pairwise

import numpy as np

from redouble.bridge.cards import HAND_SIZE, holding_in
from redouble.bridge.deals import PartialDeal
from redouble.conditions.arithmetic import Values
from redouble.conditions.expressions import Expression, Total, distinct_tables
from redouble.conditions.holdings import LENGTHS, rank_classes
from redouble.generator.plan.bounds import terms_in
from redouble.generator.plan.suit_counts import Integers
from redouble.probability.counting.budget import CountingBudget
from redouble.probability.counting.classes import DEAD, classes_of
from redouble.probability.counting.stages import Stage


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

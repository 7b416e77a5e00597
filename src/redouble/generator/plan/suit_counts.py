"""Counts the ways to give one suit, and then two suits, to the stacked seats.

A *column* is the seats' lengths in a suit, as `14 * first + second`. A *key* packs one digit for
each tracked total, in such a way that the keys of suits add up to the key of the hands.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from redouble import _native
from redouble.bridge.cards import holding_in
from redouble.conditions.expressions import Expression, Term, distinct_tables
from redouble.conditions.holdings import LENGTHS, rank_classes
from redouble.generator.plan.bounds import ImpossibleError, SeatBounds, passes, terms_in
from redouble.generator.plan.stacked_seats import Focus

Integers: TypeAlias = NDArray[np.int64]

COLUMNS = 14 * 14
CHOOSE = np.array([[math.comb(n, k) for k in range(14)] for n in range(14)], dtype=np.int64)
# Two seats and the rest share n cards in 3**n ways.
_MAX_SIGNIFICANT_FOR_TWO = 8


class TooBigError(Exception):
    """The tables would pass their limits; fewer totals may fit."""


def compacted(codes: Integers, limit: int) -> tuple[Integers, Integers]:
    """The distinct codes in order, and each code's place among them. Faster than sorting."""
    present = np.zeros(limit, dtype=np.bool_)
    present[codes] = True
    distinct = np.flatnonzero(present)
    places = np.zeros(limit, dtype=np.int64)
    places[distinct] = np.arange(len(distinct))
    return distinct, places[codes]


def exact_dot(left: Integers, right: Integers) -> int:
    """In pieces of 21 bits and 2**20 numbers, since the whole needs up to 96 bits."""
    total = 0
    for start in range(0, len(left), 2**20):
        pieces = [
            {
                shift: part >> shift & 2**21 - 1
                for shift in range(0, int(part.max()).bit_length(), 21)
            }
            for part in (left[start : start + 2**20], right[start : start + 2**20])
        ]
        total += sum(
            int(a @ b) << i + j for i, a in pieces[0].items() for j, b in pieces[1].items()
        )
    return total


class SuitCounts:
    """The ways to give one suit to the stacked seats.

    `counts` is by column and by place in `keys`. `tests` are the suit tests built in.
    """

    def __init__(self, bounds: SeatBounds, focus: Focus, suit: int, columns: Integers) -> None:
        self._seats = focus.seats
        self._free = holding_in(bounds.cards.undealt, suit)
        # The spots are the most free cards that no table in use can tell apart.
        self._spots = self._free
        self._kinds: dict[int, tuple[int, ...]] = {r: () for r in range(13) if self._free >> r & 1}
        terms = [[t for t in scale.total.terms if t.suit == suit] for scale in focus.scales]
        if not self._take_on([term for each in terms for term in each]):
            raise TooBigError
        self.tests: list[Expression] = [
            test
            for test in bounds.suit_tests[suit]
            if test.seats <= set(focus.seats) and self._take_on(terms_in([test]))
        ]

        rows, ways, examples = self._rows(
            [holding_in(bounds.cards.hands[s], suit) for s in self._seats]
        )
        bounds.budget.charge(1e6 + 200 * len(rows))
        holdings = dict(zip(self._seats, examples, strict=False))
        row_columns = (14 * LENGTHS[examples[0]] + LENGTHS[examples[1]]).astype(np.int64)
        wanted = np.zeros(COLUMNS, dtype=np.bool_)
        wanted[columns] = True
        kept = wanted[row_columns] & passes(self.tests, holdings)
        keys = np.zeros(len(rows), dtype=np.int64)
        for scale, own in zip(focus.scales, terms, strict=True):
            value = sum((table[holdings[seat]] for seat, _, table in own), start=0 * keys)
            digits = (value - scale.floors[suit]) // scale.step
            # Rows off the scale fail a suit test that was too detailed to build in.
            kept &= (digits >= 0) & (digits <= scale.tops[suit])
            keys = keys * scale.size + digits
        if not kept.any():
            raise ImpossibleError

        self.keys, places = compacted(keys[kept], int(keys[kept].max()) + 1)
        self._groups = row_columns[kept] * len(self.keys) + places
        self._kept_rows, self._ways = rows[kept], ways[kept]
        self.counts = np.bincount(self._groups, self._ways, COLUMNS * len(self.keys)).reshape(
            COLUMNS, -1
        )

    def native(self) -> _native.SuitTable:
        order = np.argsort(self._groups, kind="stable")
        groups, ways = self._groups[order], self._ways[order]
        first_rows = np.searchsorted(groups, np.arange(self.counts.size + 1))
        before = np.cumsum(ways) - ways
        first_numbers = before - before[first_rows[groups]]
        return _native.SuitTable(
            self._spots,
            len(self.keys),
            self.counts.astype(np.uint32),
            first_rows.astype(np.uint32),
            np.column_stack([first_numbers, self._kept_rows[order]]).astype(np.uint32),
        )

    def _take_on(self, terms: Sequence[Term]) -> bool:
        """Makes significant the cards that the terms tell apart, unless that is too many."""
        kinds = self._kinds
        for table in distinct_tables(terms):
            classes = rank_classes(table)
            kinds = {rank: (*kind, classes[rank]) for rank, kind in kinds.items()}
        commonest = Counter(kinds.values()).most_common(1)
        spots = sum(1 << rank for rank, kind in kinds.items() if kind == commonest[0][0])
        if len(self._seats) == 2 and (self._free & ~spots).bit_count() > _MAX_SIGNIFICANT_FOR_TWO:
            return False
        self._kinds, self._spots = kinds, spots
        return True

    def _rows(self, fixed: list[int]) -> tuple[Integers, Integers, Integers]:
        """Each placing of the significant cards with each number of spots for the two seats, the
        ways to choose those spots, and by seat an example of the holdings."""
        placings = np.array([[*fixed, 0][:2]], dtype=np.int64)
        takers = np.array([[0, 0], [1, 0], [0, 1]])[: len(fixed) + 1]
        for card in _cards_in(self._free & ~self._spots):
            placings = (placings[:, None] + takers * card).reshape(-1, 2)
        lowest = np.cumsum([0, *_cards_in(self._spots)])
        count = len(lowest) - 1
        splits = np.array(
            [
                (first, second)
                for first in range(count + 1)
                for second in range(count - first + 1 if len(fixed) == 2 else 1)
            ]
        )
        rows = np.hstack(
            [placings.repeat(len(splits), axis=0), np.tile(splits, (len(placings), 1))]
        )
        first, second = rows[:, 2], rows[:, 3]
        examples = [rows[:, 0] + lowest[first], rows[:, 1] + lowest[first + second] - lowest[first]]
        return rows, CHOOSE[count, first] * CHOOSE[count - first, second], np.array(examples)


class HalfCounts:
    """Two suits. `counts` is by row and by place in `keys`; a row is a column for each suit.

    Counts stay below 2**53, so floating-point products are exact in any order of summing.
    """

    def __init__(self, suits: Sequence[SuitCounts], rows: Integers, keys: Integers) -> None:
        self.keys = keys
        self._suits = first, second = suits
        self._columns = np.column_stack(np.divmod(rows, COLUMNS))
        needed = keys[:, None] - first.keys
        places = np.searchsorted(second.keys, needed).clip(max=len(second.keys) - 1)
        self._partners = np.where(second.keys[places] == needed, places, -1)
        padded = np.pad(second.counts, ((0, 0), (0, 1)))
        self.counts = np.zeros((len(rows), len(keys)), dtype=np.int64)
        for column in compacted(self._columns[:, 1], COLUMNS)[0]:
            these = np.flatnonzero(self._columns[:, 1] == column)
            completions = padded[column][self._partners]
            self.counts[these] = first.counts[self._columns[these, 0]] @ completions.T

    def native(self) -> _native.HalfTable:
        first, second = self._suits
        key, first_place = np.nonzero(self._partners >= 0)
        second_place = self._partners[key, first_place]
        # The core searches each key's pairs in turn, so the likeliest go first.
        ways = first.counts.sum(axis=0)[first_place] * second.counts.sum(axis=0)[second_place]
        pairs = np.column_stack([first_place, second_place])[np.lexsort((-ways, key))]
        return _native.HalfTable(
            first.native(),
            second.native(),
            self.keys.astype(np.uint32),
            self._columns.astype(np.uint32),
            self.counts.view(np.uint64),
            np.searchsorted(key, np.arange(len(self.keys))).astype(np.uint32),
            pairs.astype(np.uint16),
        )


def half_keys(first: SuitCounts, second: SuitCounts) -> tuple[Integers, NDArray[np.float64]]:
    """The keys that two suits can add up to, and in how many ways."""
    sums = np.add.outer(first.keys, second.keys).ravel()
    ways = np.bincount(sums, np.outer(first.counts.sum(axis=0), second.counts.sum(axis=0)).ravel())
    keys = np.flatnonzero(ways)
    return keys, ways[keys].astype(np.float64)


def _cards_in(holding: int) -> list[int]:
    return [1 << rank for rank in range(13) if holding >> rank & 1]

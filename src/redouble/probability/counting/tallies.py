"""Multiplies counts of majors by counts of minors, and sums them by outcome, without rounding."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import numpy as np

from redouble.conditions.arithmetic import Values
from redouble.generator.plan.suit_counts import exact_dot
from redouble.probability.counting.classes import with_dead

_EXACT_BITS = 53
_LOW_BITS = 26
# Counting by cells costs about as much as one more mask than this.
_MAX_MASKS = 6
_CELLS_HELD = 8_000_000
_CELLS_AT_ONCE = 1_000_000


class Tallies:
    """The running count of deals for each outcome.

    `key_classes` is by the keys of majors and minors; `outcomes` by verdict and key class.
    """

    def __init__(self, key_classes: Values, outcomes: Values) -> None:
        self._key_classes, self._outcomes = key_classes, with_dead(outcomes)
        self._totals = np.zeros(int(outcomes.max()) + 1, dtype=object)
        self._held: dict[int, list[tuple[Values, Values]]] = defaultdict(list)
        self._cells_held = 0

    def work_ns(self, terms: Values) -> float:
        """`terms` is how many rows each verdict will be given."""
        rounds = 1 + int(terms.sum()) * sum(self._key_classes.shape) // _CELLS_HELD
        ordered = np.sort(self._outcomes[: len(terms)])
        passes = np.minimum(np.count_nonzero(np.diff(ordered), axis=1), _MAX_MASKS + 1)
        products = np.minimum(terms, rounds)
        by_cell = float(passes @ (2 * products + 0.04 * terms))
        return float(
            (1e5 + 20 * ordered.shape[1]) * products.sum() + by_cell * self._key_classes.size
        )

    def add(self, verdict: int, majors: Values, minors: Values) -> None:
        """Each row of the one goes with the same row of the other."""
        self._held[verdict].append((majors, minors))
        self._cells_held += majors.size + minors.size
        if self._cells_held > _CELLS_HELD:
            self._multiply_out()

    def totals(self) -> list[int]:
        self._multiply_out()
        return list(self._totals)

    def _multiply_out(self) -> None:
        for verdict, held in self._held.items():
            majors, minors = (np.concatenate(each) for each in zip(*held, strict=True))
            rows, columns = np.flatnonzero(majors.any(axis=0)), np.flatnonzero(minors.any(axis=0))
            if not len(rows) or not len(columns):
                continue
            present, places = np.unique(self._outcomes[verdict], return_inverse=True)
            count = self._count_by_masks if len(present) <= 1 + _MAX_MASKS else self._count_by_cells
            minors, key_classes = minors[:, columns], self._key_classes
            for part in np.array_split(
                rows, min(len(rows) * len(columns) // _CELLS_AT_ONCE + 1, len(rows))
            ):
                grid = places.astype(np.int32).take(key_classes[part].take(columns, axis=1))
                count(present, grid, majors[:, part], minors)
        self._held.clear()
        self._cells_held = 0

    def _count_by_masks(
        self, present: Values, grid: Values, majors: Values, minors: Values
    ) -> None:
        """`grid` has places among the outcomes `present`, of which the first is DEAD."""
        occurs = majors > 0
        left = majors[occurs].astype(np.int64)
        for place, outcome in enumerate(present[1:], start=1):
            # No layout of the minors is in a sum twice, so it stays exact.
            completions = minors @ (grid == place).astype(np.float64).T
            self._totals[outcome] += exact_dot(left, completions[occurs].astype(np.int64))

    def _count_by_cells(
        self, present: Values, grid: Values, majors: Values, minors: Values
    ) -> None:
        """The same, at a cost that does not grow with the outcomes."""
        alive = grid > 0
        places = grid[alive]
        for (one, shift), (other, other_shift) in product(*_in_exact_pieces(majors, minors)):
            ways = (one.T @ other)[alive].astype(np.int64)
            for digits, at in ((ways & (1 << _LOW_BITS) - 1, 0), (ways >> _LOW_BITS, _LOW_BITS)):
                sums = np.bincount(places, digits).astype(np.int64)
                found = np.flatnonzero(sums)
                self._totals[present[found]] += (
                    sums[found].astype(object) << shift + other_shift + at
                )


def _in_exact_pieces(left: Values, right: Values) -> list[list[tuple[Values, int]]]:
    """Each matrix as pieces and their shifts, so small that a double holds a column of one times
    a column of the other."""
    room = _EXACT_BITS - len(left).bit_length()
    bits = [int(each.max()).bit_length() for each in (left, right)]

    def piece_count(width: int) -> int:
        return -(-bits[0] // width) * -(-bits[1] // (room - width))

    width = min(range(1, room), key=piece_count)
    return [list(_pieces(left, width, bits[0])), list(_pieces(right, room - width, bits[1]))]


def _pieces(counts: Values, width: int, bits: int) -> Iterator[tuple[Values, int]]:
    whole = counts.astype(np.int64)
    for shift in range(0, bits, width):
        yield (whole >> shift & (1 << width) - 1).astype(np.float64), shift

"""Puts the majors and the minors together."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from redouble.conditions.arithmetic import Values
from redouble.conditions.expressions import Expression, ShapeValue
from redouble.conditions.shapes import SHAPES, ShapeSet
from redouble.generator.plan.suit_counts import COLUMNS, Integers
from redouble.probability.counting.budget import CountingBudget
from redouble.probability.counting.classes import DEAD, alike_rows, distinct, groups, with_dead
from redouble.probability.counting.halves import Half
from redouble.probability.counting.stages import Stage


class ShapeHalves:
    """A seat's classes of shape, split between the majors and the minors.

    `half_classes[half][14 * first length + second]` is a class of that half, and `classes[class of
    majors, class of minors]` is one of the `stage`.
    """

    def __init__(self, stage: Stage, possible: ShapeSet) -> None:
        self.stage = stage
        places = np.flatnonzero(possible)

        def value_of(leaf: Expression, piece: slice) -> Values:
            assert isinstance(leaf, ShapeValue)
            return leaf.table[places[piece]]

        by_halves = np.full((COLUMNS, COLUMNS), DEAD, dtype=np.int16)
        spades, hearts, diamonds, clubs = SHAPES[places].T
        by_halves[14 * spades + hearts, 14 * diamonds + clubs] = stage.classify(
            len(places), value_of
        )
        majors, minors = alike_rows(by_halves), alike_rows(by_halves.T)
        self.half_classes = majors.of, minors.of
        self.classes = by_halves[np.ix_(majors.examples, minors.examples)]


_LINK_NS = 200_000
_PAIR_NS = 120
_PAIRS_AT_ONCE = 4_000_000


class LinkedRows(NamedTuple):
    """The rows of each half that one link joins, merged where they act alike. A *verdict* says
    what the outcome is at each value of the totals; `verdicts` is by merged rows."""

    rows: tuple[slice, slice]
    merged: tuple[Integers, Integers]
    verdicts: Values

    def terms(self) -> tuple[Integers, Integers]:
        """The merged rows of the majors, each once for every verdict that it has."""
        rows, columns = np.nonzero(self.verdicts != DEAD)
        codes = distinct(self.verdicts[rows, columns] * len(self.verdicts) + rows)
        verdicts, term_rows = np.divmod(codes, len(self.verdicts))
        return verdicts, term_rows

    def products(self, majors: Half, minors: Half) -> Iterator[tuple[int, Values, Values]]:
        """For each verdict, counts of majors beside the counts of the minors that give it."""
        left, right = map(Half.counts, (majors, minors), self.rows, self.merged)
        verdicts, rows = self.terms()
        for verdict, places in groups(verdicts):
            partners = (self.verdicts[rows[places]] == verdict).astype(np.float64)
            yield verdict, left[rows[places]], partners @ right


def portions(halves: Sequence[Half], budget: CountingBudget) -> list[slice]:
    """The rows of the majors, in pieces whose pairs fit in memory."""
    starts, stops = _partners(halves, slice(None))
    pairs = np.cumsum(stops - starts)
    budget.check(_PAIR_NS * int(pairs[-1]))
    cuts = np.flatnonzero(np.diff(pairs // _PAIRS_AT_ONCE)) + 1
    return [slice(*ends) for ends in pairwise([0, *cuts.tolist(), len(pairs)])]


class Pairing:
    """Some `rows` of the majors, each with every row of the minors that completes the hands."""

    def __init__(
        self,
        halves: Sequence[Half],
        rows: slice,
        shapes: Sequence[ShapeHalves],
        stage: Stage,
        budget: CountingBudget,
    ) -> None:
        majors, minors = halves
        self._budget, self._first_row, self._links = budget, rows.start, majors.links[rows]
        self._partners = starts, stops = _partners(halves, rows)
        widths = stops - starts
        budget.pay_for_array(int(widths.sum()), 30 + 15 * len(shapes))
        self._offsets = np.cumsum(widths) - widths
        left = np.repeat(np.arange(rows.start, rows.stop), widths)
        right = np.arange(len(left)) + np.repeat(starts - self._offsets, widths)

        earlier = {majors.stage: majors.classes[left], minors.stage: minors.classes[right]}
        for seat, one, other in zip(shapes, *(half.shape_classes for half in halves), strict=True):
            earlier[seat.stage] = seat.classes[one[left], other[right]]
        self._classes = stage.combine(earlier)
        alive = self._classes != DEAD
        self.useful_rows = [
            np.bincount(each[alive], minlength=len(half.links)) > 0
            for each, half in zip((left, right), halves, strict=True)
        ]

    def blocks(self, verdict_of: Integers) -> list[LinkedRows]:
        """`verdict_of` is by class of the stage."""
        edges = np.flatnonzero(np.diff(self._links, prepend=-1, append=-1)).tolist()
        self._budget.pay(_LINK_NS * len(edges) + 30 * len(self._classes))
        verdict_of, blocks = with_dead(verdict_of), []
        for start, stop in pairwise(edges):
            rows = slice(self._first_row + start, self._first_row + stop)
            columns = slice(*(int(ends[start]) for ends in self._partners))
            size = (stop - start) * (columns.stop - columns.start)
            verdicts = verdict_of[self._classes[self._offsets[start] :][:size]]
            if (verdicts != DEAD).any():
                verdicts = verdicts.reshape(stop - start, -1)
                left, right = alike_rows(verdicts), alike_rows(verdicts.T)
                merged = verdicts[np.ix_(left.examples, right.examples)]
                blocks.append(LinkedRows((rows, columns), (left.of, right.of), merged))
        return blocks


def _partners(halves: Sequence[Half], rows: slice) -> tuple[Integers, Integers]:
    """For rows of the majors, where their rows of the minors start and stop."""
    majors, minors = halves
    needed = majors.whole_link - majors.links[rows]
    return np.searchsorted(minors.links, needed), np.searchsorted(minors.links, needed, "right")

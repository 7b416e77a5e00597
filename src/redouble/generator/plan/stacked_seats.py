"""Chooses which seats to stack and which totals to count by.

Everything here is a quick estimate that only ranks the choices. It is worked in whole numbers
and single floating-point operations, so that every machine makes the same choice.
"""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.conditions.expressions import Constant, Expression, Op, Operation, Term, Total, walk
from redouble.conditions.holdings import adds_card_by_card
from redouble.conditions.intervals import Bounder
from redouble.generator.compile import CompiledExpressions
from redouble.generator.deal_arrays import DealArray
from redouble.generator.plan.bounds import ImpossibleError, SeatBounds
from redouble.generator.plan.totals import Digits, Totals

# Read backwards, it gives the other two seats.
_PAIRS = list(combinations(range(4), 2))
_MAX_CANDIDATES = 24
_MAX_TRACKED = 4
# By the number of stacked seats: the values of one total, and of all the totals together.
_MAX_DIGITS = {1: 256, 2: 96}
_MAX_KEYS = {1: 12_000, 2: 9_000}
# Keys times nodes: each node is bounded at each key.
_MAX_GRID_WORK = 2_000_000
# A test that lets more than this share through is cheaper to apply than to count by.
_WORTH_COUNTING = 0.85
_WEIGHT_UNIT = 2**22


class Focus(NamedTuple):
    """The seats to stack, and the totals to count them by.

    `implied` tests follow from the points that the other seats need. `shapes_others` says whether
    the two seats that are not stacked are given fitting shapes. `share` estimates the part of all
    deals that is left.
    """

    seats: tuple[int, ...]
    scales: tuple[Digits, ...] = ()
    implied: tuple[Expression, ...] = ()
    shapes_others: bool = False
    share: float = 1.0


class _Candidate(NamedTuple):
    """`share` of the deals that have a possible value, and the least and greatest of those."""

    total: Total
    share: float
    low: int
    high: int


class FocusFinder:
    """Proposes seats to stack, from estimates of how many tries each choice would save."""

    def __init__(self, bounds: SeatBounds, totals: Totals, sample: DealArray) -> None:
        self._bounds = bounds
        self._totals = totals
        self._sample = sample
        in_suit_tests = {test for tests in bounds.suit_tests for test in tests}
        others = walk(test for test in bounds.tests if test not in in_suit_tests)
        found = [node for node in others if isinstance(node, Total) and len(node.terms) > 1]
        # Weighing one total bounds all the others by it.
        most = min(_MAX_CANDIDATES, 4 + 400 // max(len(found), 1))
        self._candidates = [
            self._weigh(total, bounds.bounder(total.seats)) for total in found[:most]
        ]

    def best_single(self) -> Focus:
        return min((self._focus((seat,), 1.0) for seat in range(4)), key=lambda focus: focus.share)

    def pairs(self) -> list[Focus]:
        """The most promising first."""
        related = {pair: self._relation_share(*pair) for pair in _PAIRS}
        focuses = []
        for pair, others in zip(_PAIRS, reversed(_PAIRS), strict=True):
            others_share = related[others] * math.prod(map(self._shape_share, others))
            shapes_others = others_share < _WORTH_COUNTING
            share = related[pair] * (others_share if shapes_others else 1.0)
            focus = self._focus(pair, share * self._shared_suits_share(pair))
            focuses.append(focus._replace(shapes_others=shapes_others))
        return sorted(focuses, key=lambda focus: focus.share)

    def widened(self, focus: Focus) -> Focus:
        """Also counts by totals that seldom fail alone: beside the others they may fail often."""
        wider = self._focus(focus.seats, 1.0, worth_counting=1.0)
        return focus._replace(scales=wider.scales, implied=wider.implied)

    def _focus(
        self, seats: tuple[int, ...], share: float, worth_counting: float = _WORTH_COUNTING
    ) -> Focus:
        bounds = self._bounds
        for seat in seats:
            legal = bounds.legal_counts[seat][bounds.shapes[seat]]
            share *= int(legal.sum()) / int(bounds.hand_counts[seat].sum())
        implied = self._implied(seats)
        candidates = [each for each in self._candidates if each.total.seats <= set(seats)]
        candidates += [self._weigh(total, bounds.bounder_of(tests)) for total, tests in implied]

        room = min(_MAX_KEYS[len(seats)], _MAX_GRID_WORK // max(bounds.node_count, 1))
        candidates = [each for each in candidates if each.share < worth_counting]
        # A total that has the keys to itself can be as fine for two seats as for one.
        digits = _MAX_DIGITS[1 if len(candidates) == 1 else len(seats)]
        scales: list[Digits] = []
        for candidate in sorted(candidates, key=lambda each: each.share):
            if self._totals.follows_from(candidate.total, [scale.total for scale in scales]):
                share *= math.sqrt(candidate.share)
            elif len(scales) < _MAX_TRACKED and room > 1:
                scale = self._totals.scale(candidate.total, min(room, digits))
                if not scale.slack or scale.size >= 16:
                    scales.append(scale)
                    room //= scale.size
                    share *= candidate.share
        tests = tuple(test for _, tests in implied for test in tests)
        return Focus(seats, tuple(scales), tests, share=share)

    def _weigh(self, total: Total, bounder: Bounder) -> _Candidate:
        seat = total.terms[0].seat
        scale = self._totals.scale(total, 96)
        values = scale.bounds(np.arange(scale.size))
        shapes = np.flatnonzero(self._bounds.shapes[seat])
        possible = bounder.may_hold(self._totals.knowing({seat: shapes[:, None]}, {total: values}))
        possible = np.broadcast_to(possible, (len(shapes), scale.size))
        allowed = possible.any(axis=0)
        if not allowed.any():
            raise ImpossibleError
        likelihood = _bell(values.low + scale.slack // 2, self._totals.sample_values(total))
        share = _weighted_share(self._shape_weights(seat), possible, likelihood)
        return _Candidate(total, share, int(values.low[allowed][0]), int(values.high[allowed][-1]))

    def _implied(self, seats: tuple[int, ...]) -> list[tuple[Total, list[Expression]]]:
        """The pack has only so many points: what the others need or refuse bounds these seats."""
        by_evaluator: dict[tuple[tuple[int, int], ...], list[_Candidate]] = {}
        for candidate in self._candidates:
            evaluator = _common_evaluator(candidate.total)
            if evaluator and candidate.total.seats.isdisjoint(seats):
                key = tuple((term.suit, id(term.table)) for term in evaluator)
                by_evaluator.setdefault(key, []).append(candidate)
        implied: list[tuple[Total, list[Expression]]] = []
        for group in by_evaluator.values():
            evaluator = _common_evaluator(group[0].total)
            if all(adds_card_by_card(term.table) for term in evaluator):
                total = Total(term._replace(seat=seat) for seat in seats for term in evaluator)
                whole = sum(int(term.table[-1]) for term in evaluator)
                low, high = self._range_of_others(seats, evaluator, group)
                at_least = Operation(Op.GREATER_EQUAL, total, Constant(whole - high))
                at_most = Operation(Op.LESS_EQUAL, total, Constant(whole - low))
                implied.append((total, [at_least, at_most]))
        return implied

    def _range_of_others(
        self, seats: tuple[int, ...], evaluator: list[Term], known: list[_Candidate]
    ) -> tuple[int, int]:
        left = set(range(4)).difference(seats)
        low = high = 0
        for candidate in sorted(known, key=lambda each: each.share):
            if candidate.total.seats <= left:
                left -= candidate.total.seats
                low, high = low + candidate.low, high + candidate.high
        terms = [term._replace(seat=seat) for seat in left for term in evaluator]
        rest = self._bounds.given(self._bounds.by_shape(terms), {})
        return low + int(rest.low), high + int(rest.high)

    def _shape_weights(self, seat: int) -> NDArray[np.int64]:
        counts = self._bounds.legal_counts[seat][self._bounds.shapes[seat]]
        weights: NDArray[np.int64] = counts * _WEIGHT_UNIT // counts.max() + 1
        return weights

    def _shape_share(self, seat: int) -> float:
        counts = self._bounds.hand_counts[seat]
        return int(counts[self._bounds.shapes[seat]].sum()) / int(counts.sum())

    def _relation_share(self, first: int, second: int) -> float:
        if (relation := self._bounds.relation(first, second)) is None:
            return 1.0
        if not relation.any():
            raise ImpossibleError
        return _weighted_share(self._shape_weights(first), relation, self._shape_weights(second))

    def _shared_suits_share(self, pair: Sequence[int]) -> float:
        tests = [t for tests in self._bounds.suit_tests for t in tests if t.seats == set(pair)]
        passes = (
            np.count_nonzero(CompiledExpressions(tests).values(self._sample), axis=1)
            if tests
            else []
        )
        return math.prod(
            ((int(count) + 1) / (len(self._sample) + 1) for count in passes), start=1.0
        )


def _common_evaluator(total: Total) -> list[Term]:
    """One seat's terms, if the total counts every seat in it the same way."""
    own = [term for term in total.terms if term.seat == total.terms[0].seat]
    same = len(total.terms) == len(own) * len(total.seats) and all(
        any(term.suit == model.suit and term.table is model.table for model in own)
        for term in total.terms
    )
    return own if same else []


def _bell(values: NDArray[np.int64], sample: NDArray[np.int64]) -> NDArray[np.int64]:
    """Close to a normal curve fitted to the sample, without the platform's `exp`."""
    mean = int(sample.sum()) / len(sample)
    deviation = 0.9 * int(np.abs(np.diff(sample)).sum()) / len(sample) + 0.1
    distance = (values - mean) / deviation
    height = 1 / (1 + distance * distance / 128)
    for _ in range(6):
        height = height * height
    weights: NDArray[np.int64] = (height * _WEIGHT_UNIT).astype(np.int64) + 1
    return weights


def _weighted_share(
    rows: NDArray[np.int64], cells: NDArray[np.bool_], columns: NDArray[np.int64]
) -> float:
    return int(rows @ (cells @ columns)) / (int(rows.sum()) * int(columns.sum()))

"""Builds the superset for a focus, by counting the majors against the minors.

A *pattern* is a shape for each stacked seat. Its *mask* says which keys (values of the tracked
totals) may match with those shapes. An *ending* is the minors' lengths with a mask.
"""

import math

import numpy as np
from numpy.typing import NDArray

from redouble import _native
from redouble.bridge.cards import Seat, Suit, holding_in
from redouble.conditions.shapes import CODE_COUNT, CODE_WEIGHTS, SHAPE_CODES, SHAPES
from redouble.generator.plan.bounds import ImpossibleError, SeatBounds
from redouble.generator.plan.stacked_seats import Focus
from redouble.generator.plan.suit_counts import (
    CHOOSE,
    COLUMNS,
    HalfCounts,
    Integers,
    SuitCounts,
    TooBigError,
    compacted,
    exact_dot,
    half_keys,
)
from redouble.generator.plan.superset import Stack, Superset, scaled_weights
from redouble.generator.plan.totals import Totals

_BYTE_A_SUIT = np.array([1, 1 << 8, 1 << 16, 1 << 24])
_PACKED_SHAPES = (SHAPES @ _BYTE_A_SUIT).astype(np.uint32)


def shape_pairs(bounds: SeatBounds, first: int, second: int) -> tuple[Integers, Integers]:
    """Shape numbers for each of the seats."""
    rows, columns = np.flatnonzero(bounds.shapes[first]), np.flatnonzero(bounds.shapes[second])
    taken = _fixed_lengths(bounds, *(seat for seat in range(4) if seat not in (first, second)))
    # A suit's byte reaches 128 when the seats want more cards than it has.
    headroom = np.uint32((127 - 13 + taken) @ _BYTE_A_SUIT)
    fits = ((_PACKED_SHAPES[rows] + headroom)[:, None] + _PACKED_SHAPES[columns]) & 0x80808080 == 0
    if (relation := bounds.relation(first, second)) is not None:
        fits &= relation
    row, column = np.nonzero(fits)
    bounds.budget.charge(100 * len(row))
    return rows[row], columns[column]


class OtherShapes:
    """The two seats that are not stacked, held to their possible shapes.

    How they can split the remaining cards depends only on how many of each suit remain.
    """

    def __init__(self, bounds: SeatBounds, seats: list[int], stacked: tuple[Integers, ...]) -> None:
        self._seat = seats[0]
        fixed_code = int(_fixed_lengths(bounds, *seats) @ CODE_WEIGHTS)
        left = CODE_COUNT - 1 - fixed_code - SHAPE_CODES[stacked[0]] - SHAPE_CODES[stacked[1]]
        wanted = np.zeros(CODE_COUNT, dtype=np.bool_)
        wanted[left] = True

        third, fourth = shape_pairs(bounds, *seats)
        codes = SHAPE_CODES[third] + SHAPE_CODES[fourth] - fixed_code
        useful = wanted[codes]
        third, fourth, self._codes = third[useful], fourth[useful], codes[useful]
        third_needs, fourth_needs = (SHAPES - _fixed_lengths(bounds, seat) for seat in seats)
        self._splits = third_needs.astype(np.uint8).take(third, axis=0)
        self._weights = np.ones(len(third), dtype=np.int64)
        for suit in Suit:
            taken = third_needs[:, suit].take(third)
            self._weights *= CHOOSE.take(14 * (taken + fourth_needs[:, suit].take(fourth)) + taken)
        # For each pair of stacked shapes.
        self.ways = np.bincount(self._codes, self._weights, CODE_COUNT).astype(np.int64)[left]
        self.bytes = 40 * len(third)

    def native(self) -> _native.ShapedCards:
        return _native.ShapedCards(
            self._seat, self._codes.astype(np.uint32), self._splits, self._weights.view(np.uint64)
        )


def _fixed_lengths(bounds: SeatBounds, *seats: int) -> Integers:
    cards = sum(bounds.cards.hands[seat] for seat in seats)
    return np.array([holding_in(cards, suit).bit_count() for suit in Suit])


_MAX_TABLE_CELLS = 2_500_000
_MAX_MASK_WORK = 20_000_000
_MAX_COUNTING_WORK = 200_000_000


def stack(bounds: SeatBounds, totals: Totals, focus: Focus, max_bytes: int = 10**9) -> Superset:
    """Raises ImpossibleError if the count is 0. Totals that do not fit are dropped."""
    # With no totals, the tables are small enough for any plan.
    max_cells = min(max_bytes // 24, _MAX_TABLE_CELLS) if focus.scales else _MAX_TABLE_CELLS
    try:
        return _Stacker(bounds, totals, focus, max_cells).superset()
    except TooBigError:
        return stack(bounds, totals, focus._replace(scales=focus.scales[:-1]), max_bytes)


def stacking_ns(bounds: SeatBounds, focus: Focus) -> float:
    """A rough cost of `stack`."""
    patterns = math.prod(int(bounds.shapes[seat].sum()) for seat in focus.seats)
    keys = min(math.prod(scale.size // 2 + 1 for scale in focus.scales), 500)
    others = 10e6 if focus.shapes_others else 0
    return 4e6 * len(focus.seats) + 30e3 * bounds.node_count + patterns * (80 + keys) + others


class _Stacker:
    def __init__(self, bounds: SeatBounds, totals: Totals, focus: Focus, max_cells: int) -> None:
        self._bounds, self._focus, self._max_cells = bounds, focus, max_cells
        self._other_seats = [seat for seat in Seat if seat not in focus.seats]
        self._key_masks = [_key_masks(bounds, totals, focus, seat) for seat in focus.seats]

        if len(focus.seats) == 1:
            self._shapes: tuple[Integers, ...] = (np.flatnonzero(bounds.shapes[focus.seats[0]]),)
        else:
            self._shapes = shape_pairs(bounds, *focus.seats)
        self._others = None
        self._other_ways = np.full(
            len(self._shapes[0]), bounds.cards.ways_to_fill(self._other_seats), dtype=np.int64
        )
        if focus.shapes_others:
            self._others = OtherShapes(bounds, [*self._other_seats], self._shapes)
            self._other_ways = self._others.ways
        alive = self._other_ways > 0
        for masks, shapes in zip(self._key_masks, self._shapes, strict=True):
            alive &= np.asarray(masks.any(axis=1))[shapes]
        if not alive.any():
            raise ImpossibleError
        self._shapes = tuple(shapes[alive] for shapes in self._shapes)
        self._other_ways = self._other_ways[alive]

    def superset(self) -> Superset:
        major_rows, major_of = compacted(self._half_rows(0, 1), COLUMNS**2)
        minor_rows, minor_of = compacted(self._half_rows(2, 3), COLUMNS**2)
        columns = [*np.divmod(major_rows, COLUMNS), *np.divmod(minor_rows, COLUMNS)]
        suits = [SuitCounts(self._bounds, self._focus, suit, columns[suit]) for suit in range(4)]
        major_keys, minor_keys = self._useful_keys(suits)
        cells = max(len(major_rows) * len(major_keys), len(minor_rows) * len(minor_keys))
        if cells > self._max_cells or len(major_of) * len(major_keys) > _MAX_COUNTING_WORK:
            raise TooBigError
        masks, endings, ending_of = self._endings(minor_of, len(major_keys), len(minor_keys))

        majors = HalfCounts(suits[:2], major_rows, major_keys)
        minors = HalfCounts(suits[2:], minor_rows, minor_keys)
        ending_counts = _ending_counts(endings, masks, major_keys, minors)
        counts = _row_products(majors.counts, major_of, ending_counts, ending_of)
        size = exact_dot(counts, self._other_ways)
        if not size:
            raise ImpossibleError

        kept = counts > 0
        seats = self._focus.seats
        hands = _native.StackedHands(
            (seats[0], seats[-1]),
            scaled_weights(counts[kept].astype(np.float64) * self._other_ways[kept], size),
            np.column_stack([major_of[kept], ending_of[kept]]).astype(np.uint32),
            counts[kept].view(np.uint64),
            majors.native(),
            minors.native(),
            endings.astype(np.uint32),
            ending_counts.view(np.uint64),
            masks.view(np.uint8),
        )
        table_bytes = majors.counts.nbytes + minors.counts.nbytes + ending_counts.nbytes
        self._bounds.budget.charge(3 * table_bytes + len(counts) * (200 + len(major_keys)))
        result = Stack(
            seats=seats,
            hands=hands,
            other_shapes=self._others.native() if self._others else None,
            pattern_count=int(kept.sum()),
            totals=tuple(scale.total for scale in self._focus.scales),
            suit_test_count=sum(len(suit.tests) for suit in suits),
            draw_ns=30 + 30 * len(seats) + 0.4 * (len(major_keys) + len(minor_keys)),
            bytes=table_bytes + 48 * len(counts) + (self._others.bytes if self._others else 0),
        )
        return Superset(self._bounds.cards, size, result)

    def _half_rows(self, first_suit: int, second_suit: int) -> Integers:
        own = SHAPES[:, first_suit].astype(np.int64) * COLUMNS + SHAPES[:, second_suit]
        rows: Integers = 14 * own[self._shapes[0]]
        return rows if len(self._shapes) == 1 else rows + own[self._shapes[1]]

    def _useful_keys(self, suits: list[SuitCounts]) -> tuple[Integers, Integers]:
        """The keys of each half that some key of the other half can complete. The core searches
        them in turn, so the likeliest go first."""
        allowed = np.all([masks.any(axis=0) for masks in self._key_masks], axis=0)
        majors, major_ways = half_keys(*suits[:2])
        minors, minor_ways = half_keys(*suits[2:])
        if len(majors) * len(minors) > _MAX_TABLE_CELLS:
            raise TooBigError
        completes = allowed[np.add.outer(majors, minors)]
        if not completes.any():
            raise ImpossibleError
        return (
            _likeliest_first(majors, major_ways * (completes @ minor_ways)),
            _likeliest_first(minors, minor_ways * (major_ways @ completes)),
        )

    def _endings(
        self, minor_of: Integers, major_keys: int, minor_keys: int
    ) -> tuple[NDArray[np.bool_], Integers, Integers]:
        """The masks, the endings as (minor row, mask), and each pattern's ending."""
        for limit in (64, 16, 4, 1) if len(self._shapes) == 1 else (16, 4, 1):
            classes = [
                _mask_classes(masks, self._bounds.legal_counts[seat], limit)
                for masks, seat in zip(self._key_masks, self._focus.seats, strict=True)
            ]
            (first_masks, first_of), (last_masks, last_of) = classes[0], classes[-1]
            combined = first_of[self._shapes[0]] * limit + last_of[self._shapes[-1]]
            used, mask_of = compacted(combined, limit**2)
            row_count = int(minor_of.max()) + 1
            codes, ending_of = compacted(mask_of * row_count + minor_of, len(used) * row_count)
            if (
                len(codes) * major_keys <= self._max_cells
                and len(used) * major_keys * minor_keys <= _MAX_MASK_WORK
            ):
                masks = first_masks[used // limit] & last_masks[used % limit]
                return masks, np.column_stack([codes % row_count, codes // row_count]), ending_of
        raise TooBigError


def _likeliest_first(keys: Integers, ways: NDArray[np.float64]) -> Integers:
    return keys[np.argsort(-ways, kind="stable")[: np.count_nonzero(ways)]]


def _key_masks(bounds: SeatBounds, totals: Totals, focus: Focus, seat: int) -> NDArray[np.bool_]:
    """By the seat's shape and by key, where the tests may hold."""
    sizes = [scale.size for scale in focus.scales]
    masks = np.zeros((len(SHAPES), *sizes), dtype=np.bool_)
    tests = [test for test in bounds.tests if test.seats & set(focus.seats)]
    bounder = bounds.bounder_of([*tests, *focus.implied])
    for shapes in bounder.in_pieces(np.flatnonzero(bounds.shapes[seat]), math.prod(sizes)):
        shape_axis, *axes = np.ix_(shapes, *map(np.arange, sizes))
        known = {s.total: s.bounds(axis) for s, axis in zip(focus.scales, axes, strict=True)}
        masks[shapes] = bounder.may_hold(totals.knowing({seat: shape_axis}, known))
    return masks.reshape(len(SHAPES), -1)


def _mask_classes(
    masks: NDArray[np.bool_], weights: Integers, limit: int
) -> tuple[NDArray[np.bool_], Integers]:
    """At most `limit` masks, and each shape's. The rarest share one that allows what any does."""
    shapes_by_mask: dict[bytes, list[int]] = {}
    packed = np.packbits(masks, axis=1)
    for shape in np.flatnonzero(packed.any(axis=1)).tolist():
        shapes_by_mask.setdefault(packed[shape].tobytes(), []).append(shape)
    groups = sorted(shapes_by_mask.values(), key=lambda shapes: -int(weights[shapes].sum()))
    if len(groups) > limit:
        groups[limit - 1 :] = [[shape for group in groups[limit - 1 :] for shape in group]]
    class_of = np.zeros(len(masks), dtype=np.int64)
    for number, group in enumerate(groups):
        class_of[group] = number
    return np.array([masks[group].any(axis=0) for group in groups]), class_of


def _ending_counts(
    endings: Integers, masks: NDArray[np.bool_], major_keys: Integers, minors: HalfCounts
) -> Integers:
    """By ending and major key, the minors that bring the key inside the mask."""
    counts = np.zeros((len(endings), len(major_keys)), dtype=np.int64)
    sums = np.add.outer(minors.keys, major_keys)
    starts = np.searchsorted(endings[:, 1], np.arange(len(masks) + 1))
    for mask, start, stop in zip(masks, starts, starts[1:], strict=False):
        rows = minors.counts[endings[start:stop, 0]].astype(np.float64)
        counts[start:stop] = rows @ mask.astype(np.float64)[sums]
    return counts


def _row_products(
    left: Integers, left_rows: Integers, right: Integers, right_rows: Integers
) -> Integers:
    """No pattern has 2**63 pairs of hands, so nothing overflows."""
    products = np.zeros(len(left_rows), dtype=np.int64)
    step = 16_384 // left.shape[1] + 1
    for start in range(0, len(products), step):
        part = slice(start, start + step)
        pairs = left.take(left_rows[part], axis=0), right.take(right_rows[part], axis=0)
        products[part] = np.einsum("ij,ij->i", *pairs)
    return products

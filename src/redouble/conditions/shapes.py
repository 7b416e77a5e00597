"""The 560 shapes of a hand, and sets of them."""

from collections.abc import Collection, Sequence
from itertools import permutations
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from redouble.conditions.expressions import Table

ShapeSet: TypeAlias = NDArray[np.bool_]

# The native core names a shape by the first three lengths, as a number in base 14.
CODE_COUNT = 14**3
CODE_WEIGHTS = np.array([14 * 14, 14, 1, 0])
LENGTHS_BY_CODE = np.indices((14, 14, 14)).reshape(3, -1).T

SHAPE_CODES = np.flatnonzero(LENGTHS_BY_CODE.sum(axis=1) <= 13)
# Lengths by shape and suit.
SHAPES: Table = np.column_stack(
    [LENGTHS_BY_CODE[SHAPE_CODES], 13 - LENGTHS_BY_CODE[SHAPE_CODES].sum(axis=1)]
).astype(np.int32)

ANY_LENGTH = range(14)
_ALL_SUITS = (0, 1, 2, 3)


def shapes_with(
    lengths: Sequence[Collection[int]],
    suits: Sequence[int] = _ALL_SUITS,
    in_order: int = 4,
) -> ShapeSet:
    """The shapes whose `suits` have the `lengths`: the first `in_order` as given, the rest in
    any order."""
    allowed = np.array([[length in choice for length in ANY_LENGTH] for choice in lengths])
    orders = np.array([(*suits[:in_order], *rest) for rest in permutations(suits[in_order:])])
    fits = np.asarray(allowed[np.arange(4), SHAPES[:, orders]].all(axis=2))
    return np.asarray(fits.any(axis=1))


def by_length(table: Table, suit: int) -> Table | None:
    """A table of shapes as a table of one suit's length, if the other suits do not matter."""
    values = np.zeros(14, dtype=np.int32)
    values[SHAPES[:, suit]] = table
    return values if (values[SHAPES[:, suit]] == table).all() else None


def sum_over_seats(table: Table) -> int | None:
    """What the four hands of every deal add up to, if the table adds card by card."""
    one_suited = table[SHAPES.argmax(axis=0)].astype(np.int64)
    return int(one_suited.sum()) if (SHAPES @ one_suited == table * np.int64(13)).all() else None

"""Sorts things into classes that nothing later can tell apart.

Classes are numbered from 0. What can never match is in the class DEAD, which as an index reads
the entry that `with_dead` adds.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.conditions.arithmetic import Values
from redouble.generator.plan.suit_counts import Integers, compacted

DEAD = -1


class Classes(NamedTuple):
    """The class `of` each item, and for each class the place of one of its items."""

    of: Integers
    examples: Integers


def with_dead(table: Values) -> Values:
    return np.pad(table, [(0, 0)] * (table.ndim - 1) + [(0, 1)], constant_values=DEAD)


def classes_of(columns: Iterable[Values], size: int) -> Classes:
    """Items are alike if they agree in every column. Classes are in the columns' order."""
    codes, limit = np.zeros(size, dtype=np.int64), 1
    for column in columns if size else ():
        low = int(column.min())
        if (width := int(column.max()) - low + 1) == 1:
            continue
        if limit > 1 and limit * width > _dense_limit(size):
            codes, limit = _ranked(codes, limit)
        codes *= width
        codes += column
        codes -= low
        limit *= width
    codes, limit = _ranked(codes, limit)
    examples = np.zeros(limit, dtype=np.int64)
    examples[codes] = np.arange(size)
    return Classes(codes, examples)


def distinct_rows(matrix: Values) -> Classes:
    firsts: dict[bytes, int] = {}
    rows = enumerate(np.ascontiguousarray(matrix))
    first_alike = [firsts.setdefault(row.tobytes(), place) for place, row in rows]
    examples = np.array(list(firsts.values()), dtype=np.int64)
    return Classes(np.searchsorted(examples, first_alike), examples)


def alike_rows(matrix: Values) -> Classes:
    """As `distinct_rows`, but a row that is DEAD throughout is DEAD."""
    living = np.flatnonzero((matrix != DEAD).any(axis=1))
    classes = distinct_rows(matrix[living])
    of = np.full(len(matrix), DEAD)
    of[living] = classes.of
    return Classes(of, living[classes.examples])


def sums_of(first: Integers, second: Integers) -> tuple[Integers, Integers]:
    """The distinct sums of a row of each, and by the two rows which sum they make."""
    classes = classes_of(_packed_sums(first, second), len(first) * len(second))
    left, right = np.divmod(classes.examples, len(second))
    return first[left] + second[right], classes.of.reshape(len(first), len(second))


def groups(numbers: Integers) -> Iterator[tuple[int, Integers]]:
    """Each number but DEAD, with the places that have it."""
    order = np.argsort(numbers, kind="stable")
    for places in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
        if len(places) and numbers[places[0]] != DEAD:
            yield int(numbers[places[0]]), places


def _packed_sums(first: Integers, second: Integers) -> Iterator[Integers]:
    """As few columns as will do: digits that cannot carry add up inside one number."""
    left, right, limit = np.zeros(len(first), np.int64), np.zeros(len(second), np.int64), 1
    for column in _narrowed(np.concatenate([first, second]).T):
        one, other = (part - part.min() for part in np.split(column, [len(first)]))
        unit = int(np.gcd.reduce([*one, *other])) or 1
        width = int(one.max() + other.max()) // unit + 1
        if limit > 1 and limit * width > _dense_limit(len(first) * len(second)):
            yield np.add.outer(left, right).ravel()
            left, right, limit = 0 * left, 0 * right, 1
        left, right = left * width + one // unit, right * width + other // unit
        limit *= width
    yield np.add.outer(left, right).ravel()


def _narrowed(columns: Integers) -> list[Integers]:
    """Columns that tell apart the same sums. Beside `a` and `b`, `a + b` says nothing new."""
    kept: list[Integers] = []
    for column in sorted(columns, key=np.ptp):
        best = column
        for _ in kept:
            best = min(
                [best, *(best + sign * each for each in kept for sign in (1, -1))], key=np.var
            )
        kept.append(best)
    return kept


def _dense_limit(size: int) -> int:
    return 2**16 + min(8 * size, 2**25)


def _ranked(codes: Integers, limit: int) -> tuple[Integers, int]:
    if limit <= _dense_limit(len(codes)):
        present, ranks = compacted(codes, limit)
    else:
        present, ranks = np.unique(codes, return_inverse=True)
    return ranks, len(present)


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """Sorted. Asked for nothing more, `np.unique` imports numpy.ma, a twentieth of a short run."""
    return np.unique(values, return_counts=True)[0]

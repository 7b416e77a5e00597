"""Values that are not numbers: texts, shapes, and lists by suit."""

from collections.abc import Sequence
from functools import cache, cached_property, reduce
from itertools import product
from typing import TYPE_CHECKING, Any, NoReturn, overload

import numpy as np
from numpy.typing import NDArray

from redouble.api.conditions.spelling import Wording
from redouble.api.conditions.values import Condition, Value
from redouble.bridge.cards import HAND_SIZE, Suit
from redouble.bridge.errors import IllegalError, InputError
from redouble.bridge.functions import CachedFunction, CachedShapeFunction
from redouble.bridge.results import ResultType
from redouble.conditions import fixed_point
from redouble.conditions.evaluators import length, total
from redouble.conditions.expressions import (
    INT_MAX,
    Constant,
    Expression,
    Lookup,
    Op,
    Operation,
    ShapeValue,
)
from redouble.conditions.fixed_point import RELATIONS, Fixed
from redouble.conditions.logic import all_of, any_of
from redouble.conditions.tabulation import tabulated
from redouble.generator.stream import DealSpec

_LABELS_SHOWN = 12


def objects(items: Sequence[object]) -> NDArray[np.object_]:
    """With one axis, even if the items are tuples or lists."""
    return np.fromiter(items, dtype=object, count=len(items))


class Labelled(Value):
    """One of the `labels`, by its place among them. It compares as they do."""

    def __init__(self, place: Expression, labels: Sequence[Any], wording: Wording) -> None:
        super().__init__(Fixed(place, 0, len(labels) - 1), wording)
        self._labels = labels

    def _decoded(self, raw: NDArray[np.int32]) -> NDArray[Any]:
        return objects(self._labels)[raw]

    def _number(self) -> NoReturn:
        raise TypeError(f"{self!r} is not a number, but such as {self._labels[-1]!r}")

    def _compared(self, op: Op, other: object) -> Expression:
        if isinstance(other, Labelled) and type(other) is type(self):
            ranks = {each: n for n, each in enumerate(sorted({*self._labels, *other._labels}))}
            sides = (
                side._looked_up([ranks[each] for each in side._labels]) for side in (self, other)
            )
            return Operation(op, *sides)
        label = self._checked(other, must_occur=op in (Op.EQUAL, Op.NOT_EQUAL))
        return self._looked_up([RELATIONS[op](each, label) for each in self._labels])

    def _looked_up(self, entries: Sequence[int]) -> Expression:
        return Lookup(self._expression, np.array(entries, dtype=np.int32))

    def _checked(self, label: object, *, must_occur: bool) -> object:
        if not isinstance(label, str):
            raise TypeError(f"{self!r} is text, and cannot be compared with {label!r}")
        if must_occur and label not in self._labels:
            shown = ", ".join(map(repr, self._labels[:_LABELS_SHOWN]))
            more = ", …" if len(self._labels) > _LABELS_SHOWN else ""
            raise InputError(f"{self!r} is never {label!r}. It gives {shown}{more}")
        return label


class Lengths(Labelled):
    """A hand's four lengths as a tuple: in the suits' order, or from the longest."""

    def __init__(self, seat: int, wording: Wording, *, longest_first: bool) -> None:
        code = _packed([length(seat, suit) for suit in Suit], HAND_SIZE + 1)
        labels, places = _shapes(longest_first)
        super().__init__(Lookup(code, places), labels, wording)

    @overload
    def __getitem__(self, place: int) -> Value: ...
    @overload
    def __getitem__(self, place: slice) -> tuple[Value, ...]: ...
    def __getitem__(self, place: int | slice) -> Value | tuple[Value, ...]:
        if isinstance(place, slice):
            return tuple(self[each] for each in range(4)[place])
        lengths = self._looked_up([each[place] for each in self._labels])
        return Value(Fixed(lengths, 0, HAND_SIZE), self._wording.member(f"[{place!r}]"))

    def _checked(self, label: object, *, must_occur: bool) -> object:
        if not isinstance(label, tuple) or not all(isinstance(n, int | np.integer) for n in label):
            raise TypeError(
                f"{self!r} is a tuple such as (4, 4, 3, 2), and cannot be compared with "
                f"{label!r}. For shapes as text, write has_shape('any 4432')"
            )
        if must_occur and (sum(label) != HAND_SIZE or label not in self._labels):
            raise InputError(
                f"{self!r} is never {label} in a hand of 13 cards. A shape is four lengths from "
                "spades to clubs, and a pattern the same from the longest"
            )
        return label


@cache
def _shapes(longest_first: bool) -> tuple[list[tuple[int, ...]], NDArray[np.int32]]:
    """Of up to thirteen cards, and the place among them of every four lengths."""
    every = product(range(HAND_SIZE + 1), repeat=4)
    shapes = [tuple(sorted(each, reverse=True)) if longest_first else each for each in every]
    labels = sorted({shape for shape in shapes if sum(shape) <= HAND_SIZE})
    places = {label: place for place, label in enumerate(labels)}
    return labels, np.array([places.get(shape, 0) for shape in shapes], dtype=np.int32)


def _packed(digits: Sequence[Expression], base: int) -> Expression:
    def shifted(number: Expression, digit: Expression) -> Expression:
        return Operation(Op.ADD, Operation(Op.MULTIPLY, number, Constant(base)), digit)

    return reduce(shifted, digits)


class _BySuit(Value):
    """A list made from four suits' values, each of which has `base` possibilities."""

    _HINT: str

    def __init__(self, suits: Sequence[Value], base: int, wording: Wording) -> None:
        self._suits, self._base, self._wording = suits, base, wording

    @cached_property
    def _expression(self) -> Expression:
        if self._base**4 > INT_MAX:
            raise IllegalError(f"{self!r} gives too many lists to count. Take one suit at a time")
        return _packed(self._parts(), self._base)

    def _decoded(self, raw: NDArray[np.int32]) -> NDArray[Any]:
        return self._lists(np.array(np.unravel_index(raw, (self._base,) * 4), dtype=np.int32))

    def _parts(self) -> list[Expression]:
        return [suit._expression for suit in self._suits]

    def _column(self, raw: NDArray[np.int32], hands: NDArray[np.uint64]) -> NDArray[Any]:
        return self._lists(raw)

    def _lists(self, raw: NDArray[np.int32]) -> NDArray[Any]:
        results = [suit._decoded(row) for suit, row in zip(self._suits, raw, strict=True)]
        return objects([self._listed(row) for row in np.transpose(results).tolist()])

    def _listed(self, results: list[Any]) -> list[str]:
        return results

    def _number(self) -> NoReturn:
        raise TypeError(f"{self!r} is a list. {self._HINT}")

    def _is_no_condition(self, *_: object) -> NoReturn:
        self._number()

    if not TYPE_CHECKING:
        __and__ = __or__ = __xor__ = __invert__ = _is_no_condition

    def _counted(self, tests: Sequence[Expression], wording: Wording) -> Value:
        return Value(reduce(fixed_point.add, (Fixed(test, 0, 1) for test in tests)), wording)


class TrueSuits(_BySuit):
    """The names of the suits of one hand of which a holding function is true."""

    _HINT = "Use .any(), .all() or .count(), or give the function one suit"

    def __init__(self, suits: Sequence[Value], wording: Wording) -> None:
        super().__init__(suits, 2, wording)

    def any(self) -> Condition:
        return Condition(DealSpec(any_of(self._parts())), self._wording.method("any"))

    def all(self) -> Condition:
        return Condition(DealSpec(all_of(self._parts())), self._wording.method("all"))

    def count(self) -> Value:
        """How many suits it is true of."""
        return self._counted(self._parts(), self._wording.method("count"))

    def _listed(self, results: list[Any]) -> list[str]:
        return [suit.label for suit, holds in zip(Suit, results, strict=True) if holds]


class SuitTexts(_BySuit):
    """A holding function's four texts for one hand, from spades to clubs."""

    _HINT = "Use .count(text), or give the function one suit"

    def __init__(self, suits: Sequence[Value], texts: Sequence[str], wording: Wording) -> None:
        super().__init__(suits, len(texts), wording)

    def count(self, text: str) -> Value:
        """How many suits have that text."""
        tests = [suit._compared(Op.EQUAL, text) for suit in self._suits]
        return self._counted(tests, self._wording.method("count", text))


def function_value(
    function: CachedFunction, seat: int, suit: Suit | None, wording: Wording
) -> Value:
    """A holding or shape function of a seat's hand, or of one suit."""
    table, denominator, texts = tabulated(function)
    if isinstance(function, CachedShapeFunction):
        node: Expression = ShapeValue(seat, table)
    elif suit is None and function.kind in (ResultType.BOOLEAN, ResultType.TEXT):
        suits = [function_value(function, seat, each, wording) for each in Suit]
        return SuitTexts(suits, texts, wording) if texts else TrueSuits(suits, wording)
    else:
        node = total(table, seat, suit)
    if function.kind is ResultType.BOOLEAN:
        return Condition(DealSpec(node), wording)
    if function.kind is ResultType.TEXT:
        return Labelled(node, texts, wording)
    return Value(
        fixed_point.bounded(node, denominator, is_float=function.kind is ResultType.FLOAT), wording
    )

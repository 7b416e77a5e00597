"""What a Tcl word may be worth: a known text, a number, one of a list, or several joined."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.errors import IllegalError
from redouble.conditions.evaluators import Length
from redouble.conditions.expressions import (
    Constant,
    Expression,
    Lookup,
    Op,
    Operation,
    ShapeValue,
    clamped,
)
from redouble.conditions.fixed_point import Fixed
from redouble.conditions.logic import FALSE, TRUE
from redouble.conditions.shapes import SHAPES
from redouble.languages.tcl.lifting import numbers
from redouble.languages.tcl.lifting.numbers import Number
from redouble.languages.tcl.lifting.syntax import CannotLiftError

MAX_TEXTS = 10_000
_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,7}")
# Python writes doubles between this and 1e16 as Tcl does.
_FINEST_PLAIN_DOUBLE = 1024


class OneOf(NamedTuple):
    """`texts[place]`, where the place depends on the deal and is always inside the list."""

    place: Expression
    texts: tuple[str, ...]

    def where(self, truths: Sequence[bool]) -> Expression:
        if len(set(truths)) == 1:
            return TRUE if truths[0] else FALSE
        return Lookup(self.place, np.array(truths, dtype=np.int32))


class Spliced(NamedTuple):
    """A word such as `$a+$b`. Its parts stay apart, since `expr` may be given it."""

    parts: tuple["Value", ...]
    # If it is known to be a list of these.
    elements: tuple["Value", ...] = ()


Value: TypeAlias = str | Number | OneOf | Spliced


def spliced(parts: Sequence[Value]) -> Value:
    if all(isinstance(part, str) for part in parts):
        return "".join(map(str, parts))
    if len(parts) == 1:
        return parts[0]
    flat = [each for part in parts for each in parts_of(part)]
    return flat[0] if len(flat) == 1 else Spliced(tuple(flat))


def parts_of(value: Value) -> tuple[Value, ...]:
    return value.parts if isinstance(value, Spliced) else (value,)


def one_of(place: Expression, texts: Sequence[str]) -> str | OneOf:
    """With each text listed once."""
    places = {text: at for at, text in enumerate(dict.fromkeys(texts))}
    if len(places) == 1:
        return texts[0]
    if len(places) < len(texts):
        place = Lookup(place, np.array([places[text] for text in texts], dtype=np.int32))
    return OneOf(place, tuple(places))


def of_test(test: Expression) -> Value:
    """For an expression that is 0 or 1."""
    return str(test.value) if isinstance(test, Constant) else Number(Fixed(test, 0, 1))


def as_choice(value: Value) -> OneOf:
    if isinstance(value, OneOf):
        return value
    if isinstance(value, str):
        return OneOf(FALSE, (value,))
    if isinstance(value, Spliced):
        place, rows = combinations(value.parts)
        return as_choice(one_of(place, list(map("".join, rows))))
    expression, low, high, denominator, _ = value.fixed
    is_plain = value.is_double is False or (value.is_double and denominator <= _FINEST_PLAIN_DOUBLE)
    # A double that comes out as 0 may be Tcl's -0.0.
    if value.slack or not is_plain or high - low >= MAX_TEXTS or (value.is_double and low <= 0):
        raise CannotLiftError
    texts = (str(n / denominator if value.is_double else n) for n in range(low, high + 1))
    return OneOf(
        Operation(Op.SUBTRACT, clamped(expression, low, high), Constant(low)), tuple(texts)
    )


def combinations(values: Sequence[Value]) -> tuple[Expression, list[tuple[str, ...]]]:
    """The texts that the values may have together, and which row a deal has."""
    choices = list(map(as_choice, _by_shape(values)))
    sizes = {choice.place: len(choice.texts) for choice in choices if len(choice.texts) > 1}
    place: Expression = FALSE
    strides, count = {}, 1
    for each, size in sizes.items():
        part = Operation(Op.MULTIPLY, each, Constant(count))
        place = each if count == 1 else Operation(Op.ADD, place, part)
        strides[each], count = count, count * size
    if count > MAX_TEXTS:
        raise CannotLiftError
    return place, [
        tuple(c.texts[row // strides.get(c.place, 1) % len(c.texts)] for c in choices)
        for row in range(count)
    ]


def shape_place(seat: int) -> Expression:
    """Which of `SHAPES` the seat has."""
    return ShapeValue(seat, np.arange(len(SHAPES), dtype=np.int32))


def _by_shape(values: Sequence[Value]) -> Sequence[Value]:
    """A hand's lengths have only 560 texts together, in a table that the planner can use."""
    lengths = {
        at: value.fixed.expression
        for at, value in enumerate(values)
        if isinstance(value, Number)
        and isinstance(value.fixed.expression, Length)
        and value == Number(Fixed(value.fixed.expression, 0, HAND_SIZE))
    }
    seats = {seat for each in lengths.values() for seat in each.seats}
    if len(set(lengths.values())) < 2 or len(seats) > 1:
        return values
    place = shape_place(seats.pop())
    return [
        OneOf(place, tuple(map(str, SHAPES[:, lengths[at].suit]))) if at in lengths else value
        for at, value in enumerate(values)
    ]


def merged(test: Expression, yes: Value | None, no: Value | None) -> Value | None:
    """None stands for a value that is not known, and is also the answer if none will serve."""
    if yes is None or no is None:
        return None
    if yes is no or (isinstance(yes, str) and yes == no):
        return yes
    try:
        if (a := _faithful_number(yes)) and (b := _faithful_number(no)):
            return numbers.choose(test, a, b)
        first, second = as_choice(yes), as_choice(no)
    except (CannotLiftError, IllegalError):
        return None
    shifted = Operation(Op.ADD, second.place, Constant(len(first.texts)))
    return one_of(Operation(Op.IF, test, first.place, shifted), first.texts + second.texts)


def _faithful_number(value: Value) -> Number | None:
    """Only if the number would be written as the same text."""
    if isinstance(value, Number):
        return value
    choice = as_choice(value)
    known: list[int | float] = []
    for text in choice.texts:
        if _PLAIN_INTEGER.fullmatch(text):
            known.append(int(text))
        elif re.fullmatch(r"-?[0-9]{1,6}\.[0-9]{1,6}", text) and str(float(text)) == text:
            known.append(float(text))
        else:
            return None
    return number_of(choice, known)


def number_of(choice: OneOf, known: Sequence[int | float]) -> Number:
    """`known` has the number for each text."""
    if len(known) == 1:
        return numbers.constant(known[0])
    steps = numbers.in_steps(known)
    return steps.number(Lookup(choice.place, steps.table))

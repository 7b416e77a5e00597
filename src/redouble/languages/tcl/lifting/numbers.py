"""Tcl's integers and doubles as expressions over a deal."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from redouble.bridge.errors import IllegalError
from redouble.bridge.results import ResultType, encoded
from redouble.conditions import fixed_point
from redouble.conditions.expressions import Expression, Op, Table, Term, Total
from redouble.conditions.fixed_point import Fixed
from redouble.conditions.logic import FALSE, all_of
from redouble.languages.tcl.lifting.syntax import CannotLiftError

# Far more than the rounding of one operation on doubles, as a share of the operands' size.
_ROUNDING = Fraction(1, 2**36)
_SIMPLE_DENOMINATOR = 10**6


class Number(NamedTuple):
    """A Tcl number that depends on the deal.

    Tcl's own value lies within `slack` of it. `is_double` is None if it varies by deal.
    """

    fixed: Fixed
    is_double: bool | None = False
    slack: Fraction = Fraction(0)

    @property
    def size(self) -> Fraction:
        return Fraction(max(-self.fixed.low, self.fixed.high), self.fixed.denominator) + self.slack


class Steps(NamedTuple):
    """Some numbers as whole steps of `1 / denominator`, each within `slack`."""

    table: Table
    denominator: int
    is_double: bool | None
    slack: Fraction

    def number(self, expression: Expression, terms: int = 1) -> Number:
        low, high = int(self.table.min()) * terms, int(self.table.max()) * terms
        number = Number(Fixed(expression, low, high, self.denominator), self.is_double)
        return (
            _rounded(number, self.slack * terms, [number])
            if self.is_double is not False
            else number
        )

    def total(self, seat: int, suits: Sequence[int]) -> Number:
        """For a table of the 8,192 holdings."""
        tables = {suit: self.table * suits.count(suit) for suit in suits if suits.count(suit) > 1}
        terms = (Term(seat, suit, tables.get(suit, self.table)) for suit in sorted(set(suits)))
        return self.number(Total(terms), len(suits))


def in_steps(values: Sequence[int | float]) -> Steps:
    """The steps are those of a holding function written in Python."""
    try:
        results = encoded("", dict(enumerate(values)), ResultType.FLOAT, str)
    except (IllegalError, OverflowError):
        raise CannotLiftError from None
    entries, denominator = list(results.entries.values()), results.denominator
    errors = (
        abs(Fraction(value) - Fraction(entry, denominator))
        for value, entry in set(zip(values, entries, strict=True))
    )
    is_double = _common({isinstance(value, float) for value in values})
    return Steps(np.array(entries, dtype=np.int32), denominator, is_double, max(errors))


def constant(value: int | float) -> Number:
    if isinstance(value, int):
        return Number(fixed_point.constant(value))
    if not math.isfinite(value):
        raise CannotLiftError
    exact = Fraction(value)
    simple = exact.limit_denominator(_SIMPLE_DENOMINATOR)
    return Number(fixed_point.constant(simple), True, abs(simple - exact))


def add(a: Number, b: Number) -> Number:
    return _result(fixed_point.add, a, b, a.slack + b.slack)


def subtract(a: Number, b: Number) -> Number:
    return _result(fixed_point.subtract, a, b, a.slack + b.slack)


def multiply(a: Number, b: Number) -> Number:
    return _result(fixed_point.multiply, a, b, a.slack * b.size + b.slack * a.size)


def divide(a: Number, b: Number) -> Number:
    """Where an integer divisor is 0, the result means nothing."""
    if a.is_double is False and b.is_double is False:
        return Number(fixed_point.floor_divide(a.fixed, b.fixed, None))
    least = b.size - 2 * b.slack
    if not (a.is_double or b.is_double) or not b.fixed.is_constant or least <= 0:
        raise CannotLiftError
    return _result(fixed_point.divide, a, b, (a.slack + a.size * b.slack / least) / least)


def remainder(a: Number, b: Number) -> Number:
    if a.is_double is not False or b.is_double is not False:
        raise CannotLiftError
    return Number(fixed_point.remainder(a.fixed, b.fixed, None))


def negative(a: Number) -> Number:
    return a._replace(fixed=fixed_point.negative(a.fixed))


def absolute(a: Number) -> Number:
    return a._replace(fixed=fixed_point.absolute(a.fixed))


def as_double(a: Number) -> Number:
    return a._replace(is_double=True)


def larger(a: Number, b: Number) -> Number:
    return _either(fixed_point.larger(a.fixed, b.fixed), a, b)


def smaller(a: Number, b: Number) -> Number:
    return _either(fixed_point.smaller(a.fixed, b.fixed), a, b)


def choose(test: Expression, a: Number, b: Number) -> Number:
    return _either(fixed_point.choose(test, a.fixed, b.fixed), a, b)


def compare(op: Op, a: Number, b: Number) -> tuple[Expression, Expression]:
    """The outcome, and where the two are so near that Tcl's rounding may give another."""
    slack = a.slack + b.slack
    if not slack:
        return fixed_point.compare(op, a.fixed, b.fixed), FALSE
    left, limit = a.fixed, Fraction(b.fixed.low, b.fixed.denominator)
    if not b.fixed.is_constant:
        left, limit = fixed_point.subtract(a.fixed, b.fixed), Fraction(0)
    return (
        fixed_point.compare(op, left, fixed_point.constant(limit)),
        between(left, limit - slack, limit + slack),
    )


def between(value: Fixed, low: Fraction, high: Fraction) -> Expression:
    if math.ceil(low * value.denominator) > high * value.denominator:
        return FALSE
    limits = ((Op.GREATER_EQUAL, low), (Op.LESS_EQUAL, high))
    return all_of(fixed_point.compare(op, value, fixed_point.constant(at)) for op, at in limits)


def _result(
    operation: Callable[[Fixed, Fixed], Fixed], a: Number, b: Number, slack: Fraction
) -> Number:
    kinds = {a.is_double, b.is_double}
    number = Number(operation(a.fixed, b.fixed), True if True in kinds else _common(kinds))
    return _rounded(number, slack, [a, b, number])


def _rounded(number: Number, slack: Fraction, involved: Sequence[Number]) -> Number:
    """Doubles hold halves and quarters exactly, within the core's 32 bits."""
    if not slack and number.fixed.denominator.bit_count() == 1:
        return number
    return number._replace(slack=slack + _ROUNDING * max(each.size for each in involved))


def _either(fixed: Fixed, a: Number, b: Number) -> Number:
    return Number(fixed, _common({a.is_double, b.is_double}), max(a.slack, b.slack))


def _common(kinds: set[bool | None]) -> bool | None:
    return next(iter(kinds)) if len(kinds) == 1 else None

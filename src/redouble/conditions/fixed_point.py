"""Python's arithmetic, exactly, on the core's 32-bit integers. What could overflow is refused."""

import math
import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from redouble.bridge.errors import IllegalError
from redouble.conditions.expressions import (
    INT_MAX,
    INT_MIN,
    Constant,
    Expression,
    Op,
    Operation,
)
from redouble.conditions.relaxation import extremes_in

Number: TypeAlias = float | Fraction | Decimal | np.integer[Any] | np.floating[Any]

RELATIONS: dict[Op, Callable[[Any, Any], bool]] = {
    Op.EQUAL: operator.eq,
    Op.NOT_EQUAL: operator.ne,
    Op.LESS: operator.lt,
    Op.LESS_EQUAL: operator.le,
    Op.GREATER: operator.gt,
    Op.GREATER_EQUAL: operator.ge,
}
_SIMPLE_DENOMINATOR = 10**6
_NOISE = {"rel_tol": 1e-14, "abs_tol": 1e-15}


class Fixed(NamedTuple):
    """A fixed-point number:

    `expression / denominator`, where the expression lies from `low` to `high`.

    A constant may be too large for its expression, and still be compared with.
    """

    expression: Expression
    low: int
    high: int
    denominator: int = 1
    is_float: bool = False

    @property
    def is_constant(self) -> bool:
        return self.low == self.high and isinstance(self.expression, Constant)


def bounded(expression: Expression, denominator: int = 1, *, is_float: bool = False) -> Fixed:
    low, high = map(int, extremes_in(expression)[expression])
    return Fixed(expression, low, high, denominator, is_float)


def constant(number: object) -> Fixed:
    """A float means what it looks like: 12.3, or a third."""
    if isinstance(number, Integral | np.bool_):
        return _exactly(Fraction(int(number)), is_float=False)
    if not isinstance(number, Real | Decimal):
        raise TypeError(f"{number!r:.80} is not a number, nor a value such as south.hcp")
    if isinstance(number, Rational):
        return _exactly(Fraction(number), is_float=True)
    if not math.isfinite(number):
        raise IllegalError(f"{number} is not a number that a deal can be measured by")
    exact = Fraction(str(number))
    simple = exact.limit_denominator(_SIMPLE_DENOMINATOR)
    # As near as the noise of 0.1 + 0.2, or of np.linspace.
    is_simple = isinstance(number, float) and math.isclose(simple, number, **_NOISE)
    return _exactly(simple if is_simple else exact, is_float=True)


def _exactly(number: Fraction, *, is_float: bool) -> Fixed:
    top = number.numerator
    return Fixed(Constant(top), top, top, number.denominator, is_float)


def add(a: Fixed, b: Fixed) -> Fixed:
    a, b = _aligned(a, b)
    return _result(Op.ADD, a, b, [a.low + b.low, a.high + b.high])


def subtract(a: Fixed, b: Fixed) -> Fixed:
    a, b = _aligned(a, b)
    return _result(Op.SUBTRACT, a, b, [a.low - b.high, a.high - b.low])


def negative(a: Fixed) -> Fixed:
    return subtract(Fixed(Constant(0), 0, 0), a)


def absolute(a: Fixed) -> Fixed:
    size = larger(a, negative(a))
    return size._replace(low=max(size.low, 0))


def larger(a: Fixed, b: Fixed) -> Fixed:
    a, b = _aligned(a, b)
    return _result(Op.MAXIMUM, a, b, [max(a.low, b.low), max(a.high, b.high)])


def smaller(a: Fixed, b: Fixed) -> Fixed:
    a, b = _aligned(a, b)
    return _result(Op.MINIMUM, a, b, [min(a.low, b.low), min(a.high, b.high)])


def multiply(a: Fixed, b: Fixed) -> Fixed:
    if a.is_constant:
        a, b = b, a
    denominator, is_float = a.denominator * b.denominator, a.is_float or b.is_float
    if b.is_constant:
        factor = Fraction(b.low, denominator)
        product, denominator = _scaled(a, factor.numerator), factor.denominator
    else:
        product = _result(Op.MULTIPLY, a, b, [x * y for x in a[1:3] for y in b[1:3]])
    return product._replace(denominator=denominator, is_float=is_float)


def divide(a: Fixed, b: Fixed) -> Fixed:
    if not b.is_constant:
        raise TypeError(
            "'/' divides by a number only. Use '//', or multiply: a >= 2 * b for a / b >= 2"
        )
    _check_divisor(b)
    return multiply(a, _exactly(Fraction(b.denominator, b.low), is_float=True))


def floor_divide(a: Fixed, b: Fixed, origin: object) -> Fixed:
    a, b = _aligned(a, b)
    quotient, _, is_off = _truncated(a, b, origin)
    node = quotient if is_off is None else Operation(Op.SUBTRACT, quotient, is_off)
    divisors = [y for y in (b.low, b.high, -1, 1) if y and b.low <= y <= b.high]
    ends = [x // y for x in (a.low, a.high) for y in divisors]
    return _checked(Fixed(node, min(ends), max(ends), 1, a.is_float))


def remainder(a: Fixed, b: Fixed, origin: object) -> Fixed:
    a, b = _aligned(a, b)
    _, node, is_off = _truncated(a, b, origin)
    if is_off is not None:
        node = Operation(Op.ADD, node, Operation(Op.MULTIPLY, is_off, b.expression))
    return a._replace(expression=node, low=min(b.low + 1, 0), high=max(b.high - 1, 0))


def _truncated(
    a: Fixed, b: Fixed, origin: object
) -> tuple[Expression, Expression, Expression | None]:
    """C's quotient and remainder, and where Python's differ from them, if anywhere."""
    _check_divisor(b)
    quotient = Operation(Op.DIVIDE, a.expression, b.expression, origin=origin)
    left = Operation(Op.REMAINDER, a.expression, b.expression, origin=origin)
    if a.low >= 0 and b.low >= 0:
        return quotient, left, None
    zero = Constant(0)
    below, above = Operation(Op.LESS, left, zero), Operation(Op.GREATER, left, zero)
    return quotient, left, Operation(Op.IF, Operation(Op.LESS, b.expression, zero), above, below)


def _check_divisor(b: Fixed) -> None:
    if b.low == b.high == 0:
        raise IllegalError("division by zero")


def choose(test: Expression, a: Fixed, b: Fixed) -> Fixed:
    a, b = _aligned(a, b)
    node = Operation(Op.IF, test, a.expression, b.expression)
    return a._replace(expression=node, low=min(a.low, b.low), high=max(a.high, b.high))


def compare(op: Op, a: Fixed, b: Fixed) -> Expression:
    if not b.is_constant:
        a, b = _aligned(a, b)
        return Operation(op, a.expression, b.expression)
    # The limit is rounded, and the value left as it is, so any number will do.
    limit = Fraction(b.low * a.denominator, b.denominator)
    whole = math.ceil(limit) if op in (Op.LESS, Op.GREATER_EQUAL) else math.floor(limit)
    if not INT_MIN <= whole <= INT_MAX or (whole != limit and op in (Op.EQUAL, Op.NOT_EQUAL)):
        # The value stays in, since it may divide by zero.
        always = RELATIONS[op](0, limit)
        return Operation(Op.OR if always else Op.AND, a.expression, Constant(always))
    return Operation(op, a.expression, Constant(whole))


def _aligned(a: Fixed, b: Fixed) -> tuple[Fixed, Fixed]:
    denominator, is_float = math.lcm(a.denominator, b.denominator), a.is_float or b.is_float
    a, b = (_scaled(each, denominator // each.denominator) for each in (a, b))
    return Fixed(*a[:3], denominator, is_float), Fixed(*b[:3], denominator, is_float)


def _scaled(a: Fixed, factor: int) -> Fixed:
    ends = [a.low * factor, a.high * factor]
    if a.is_constant:
        return _checked(Fixed(Constant(ends[0]), ends[0], ends[0]))
    return a if factor == 1 else _result(Op.MULTIPLY, a, Fixed(Constant(factor), 0, 0), ends)


def _result(op: Op, a: Fixed, b: Fixed, ends: list[int]) -> Fixed:
    node = Operation(op, a.expression, b.expression)
    return _checked(a._replace(expression=node, low=min(ends), high=max(ends)))


def _checked(value: Fixed) -> Fixed:
    if value.low < INT_MIN or value.high > INT_MAX:
        raise IllegalError(
            "this could overflow: values are exact, in 32 bits. "
            "Use smaller numbers, or round them to fewer decimal places"
        )
    return value

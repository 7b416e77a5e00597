"""The operators on NumPy arrays, with the native core's results."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from redouble.conditions.expressions import Op, Table

Values: TypeAlias = NDArray[Any]


def truncated_quotient(a: Values, b: Values) -> Values:
    """Rounds towards zero, and gives 0 where `b` is 0."""
    quotient: Values = np.abs(a) // np.maximum(np.abs(b), 1) * np.sign(a) * np.sign(b)
    return quotient


_FUNCTIONS: dict[Op, Callable[..., Any]] = {
    Op.ADD: np.add,
    Op.SUBTRACT: np.subtract,
    Op.MULTIPLY: np.multiply,
    Op.DIVIDE: truncated_quotient,
    Op.REMAINDER: lambda a, b: np.fmod(a, np.maximum(np.abs(b), 1)),
    Op.MINIMUM: np.minimum,
    Op.MAXIMUM: np.maximum,
    Op.EQUAL: np.equal,
    Op.NOT_EQUAL: np.not_equal,
    Op.LESS: np.less,
    Op.LESS_EQUAL: np.less_equal,
    Op.GREATER: np.greater,
    Op.GREATER_EQUAL: np.greater_equal,
    Op.AND: np.logical_and,
    Op.OR: np.logical_or,
    Op.NOT: np.logical_not,
    Op.IF: np.where,
}


def apply(op: Op, *operands: Values | int) -> Table:
    wide = [np.asarray(operand, dtype=np.int64) for operand in operands]
    return np.asarray(_FUNCTIONS[op](*wide)).astype(np.int32)

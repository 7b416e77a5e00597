"""Values and conditions: what Python's operators build from the seat variables."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from redouble.api.conditions.scripts import origin_in_python, read_script, standing_alone
from redouble.api.conditions.spelling import BRACKETS, NO_TRUTH, Wording, call
from redouble.bridge.deals import Deal, PartialDeal
from redouble.bridge.errors import InputError
from redouble.conditions import fixed_point
from redouble.conditions.expressions import Constant, Expression, Op, Operation
from redouble.conditions.fixed_point import Fixed, Number
from redouble.conditions.folding import is_test
from redouble.conditions.logic import TRUE, all_of, any_of, negation
from redouble.conditions.predeal import Predeal
from redouble.generator.double_dummy.pending import ResultBounds
from redouble.generator.evaluation import evaluate
from redouble.generator.stream import DealSpec, Predicate, deals_in, passes
from redouble.languages.dealer.running import locating_faults
from redouble.languages.dealer.script import Script
from redouble.parallel.progress import OnProgress, no_progress


def both(first: DealSpec, second: DealSpec) -> DealSpec:
    """Raises IllegalError if their predeals give one card to two seats."""
    return DealSpec(
        all_of([first.condition, second.condition]),
        _merged(first.predeal, second.predeal),
        first.predicates + second.predicates,
    )


def _merged(first: Predeal, second: Predeal) -> Predeal:
    if not (first and second):
        return first or second
    hands = tuple(a | b for a, b in zip(first.cards.hands, second.cards.hands, strict=True))
    return Predeal(PartialDeal(hands), tuple(dict.fromkeys(first.givens + second.givens)))


Operand: TypeAlias = "Value | Number"


def _operator(
    symbol: str, function: Callable[..., Fixed], *, reflected: bool = False
) -> "Callable[[Value, Operand], Value]":
    def method(self: "Value", other: Operand) -> "Value":
        left, right = (other, self) if reflected else (self, other)
        wording = _wording_of(left).joined(symbol, _wording_of(right))
        origin = [origin_in_python(wording.text)] if symbol in ("//", "%") else []
        return Value(function(_number_of(left), _number_of(right), *origin), wording)

    return method


def _comparison(op: Op) -> "Callable[[Value, Any], Condition]":
    def method(self: "Value", other: object) -> "Condition":
        wording = self._wording.joined(op.value, _wording_of(other))
        if self._wording.is_logical or _wording_of(other).is_logical:
            raise TypeError(
                f"{wording.text} compares joined conditions. {BRACKETS}. "
                "For 'a == False' write ~a, and for 'a != b' write a ^ b"
            )
        return Condition(DealSpec(self._compared(op, other)), wording)

    return method


class Value:
    """Something that depends on the deal, such as `south.hcp + north.hcp`."""

    # NumPy's numbers then leave the operators to this class.
    __array_ufunc__ = None

    def __init__(self, fixed: Fixed, wording: Wording) -> None:
        if not isinstance(fixed, Fixed):
            raise TypeError("make a value from north, east, south and west, or with Value.parse")
        self._fixed, self._wording = fixed, wording

    @classmethod
    def parse(cls, text: "str | Value") -> "Value":
        """An expression in Dealer's language, after any definitions. A test gives a Condition."""
        if isinstance(text, Value):
            return text
        script = read_script(text)
        if script.predeal:
            if not is_test(script.condition) and script.condition is not TRUE:
                raise InputError("a value such as hcp(north) takes no predeal")
            return _scripted(script, text)
        if script.condition is TRUE:
            raise InputError("a value's text is an expression such as hcp(north)")
        expression, wording = standing_alone(script), call("Value.parse", text)
        if is_test(expression):
            return Condition(DealSpec(expression), wording)
        return Value(fixed_point.bounded(expression), wording)

    def __call__(self, deal: Deal | str) -> Any:
        """What it comes to on one deal."""
        hands = np.array([Deal.parse(deal).hands], dtype=np.uint64)
        return columns_of([self], hands)[0].item(0)

    def between(self, low: Operand, high: Operand) -> "Condition":
        """Both ends are included."""
        tests = [self._compared(Op.GREATER_EQUAL, low), self._compared(Op.LESS_EQUAL, high)]
        return Condition(DealSpec(all_of(tests)), self._wording.method("between", low, high))

    def is_in(self, choices: Iterable[object]) -> "Condition":
        """Whether it equals any of them."""
        if isinstance(choices, str) or not isinstance(choices, Iterable):
            raise TypeError("is_in takes a list or other iterable: x.is_in([4, 5])")
        listed = list(choices)
        tests = [self._compared(Op.EQUAL, choice) for choice in listed]
        return Condition(DealSpec(any_of(tests)), self._wording.method("is_in", listed))

    def max(self, other: Operand, *others: Operand) -> "Value":
        """The largest of this and the others."""
        largest = reduce(fixed_point.larger, map(_number_of, (self, other, *others)))
        return Value(largest, self._wording.method("max", other, *others))

    def min(self, other: Operand, *others: Operand) -> "Value":
        """The smallest of this and the others."""
        smallest = reduce(fixed_point.smaller, map(_number_of, (self, other, *others)))
        return Value(smallest, self._wording.method("min", other, *others))

    __add__ = _operator("+", fixed_point.add)
    __radd__ = _operator("+", fixed_point.add, reflected=True)
    __sub__ = _operator("-", fixed_point.subtract)
    __rsub__ = _operator("-", fixed_point.subtract, reflected=True)
    __mul__ = _operator("*", fixed_point.multiply)
    __rmul__ = _operator("*", fixed_point.multiply, reflected=True)
    __truediv__ = _operator("/", fixed_point.divide)
    __rtruediv__ = _operator("/", fixed_point.divide, reflected=True)
    __floordiv__ = _operator("//", fixed_point.floor_divide)
    __rfloordiv__ = _operator("//", fixed_point.floor_divide, reflected=True)
    __mod__ = _operator("%", fixed_point.remainder)
    __rmod__ = _operator("%", fixed_point.remainder, reflected=True)
    __eq__ = _comparison(Op.EQUAL)  # type: ignore[assignment]
    __ne__ = _comparison(Op.NOT_EQUAL)  # type: ignore[assignment]
    __lt__ = _comparison(Op.LESS)
    __le__ = _comparison(Op.LESS_EQUAL)
    __gt__ = _comparison(Op.GREATER)
    __ge__ = _comparison(Op.GREATER_EQUAL)

    def __neg__(self) -> "Value":
        return Value(fixed_point.negative(self._number()), self._wording.after("-"))

    def __abs__(self) -> "Value":
        return Value(fixed_point.absolute(self._number()), call("abs", self))

    def __repr__(self) -> str:
        return self._wording.text

    def _has_no_truth(self) -> NoReturn:
        raise TypeError(f"{self!r} {NO_TRUTH}")

    def _is_no_condition(self, *_: object) -> NoReturn:
        raise TypeError(f"{self!r} is not a condition. {BRACKETS}")

    # With a hash, `x in {4, 5}` would quietly be false.
    __bool__ = __hash__ = _has_no_truth
    # Hidden, so that type checkers find the slip too.
    if not TYPE_CHECKING:
        __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = __invert__ = _is_no_condition

    @property
    def _expression(self) -> Expression:
        return self._fixed.expression

    def _decoded(self, raw: NDArray[np.int32]) -> NDArray[Any]:
        return (
            raw / float(self._fixed.denominator) if self._fixed.is_float else raw.astype(np.int64)
        )

    def _parts(self) -> list[Expression]:
        """What `_column` needs evaluated."""
        return [self._expression]

    def _column(self, raw: NDArray[np.int32], hands: NDArray[np.uint64]) -> NDArray[Any]:
        return self._decoded(raw[0])

    def _number(self) -> Fixed:
        return self._fixed

    def _compared(self, op: Op, other: object) -> Expression:
        return fixed_point.compare(op, self._number(), _number_of(other))


class Condition(Value):
    """What a deal may or may not meet, such as `south.hcp >= 15`. In arithmetic it is 1 or 0."""

    def __init__(
        self, search: DealSpec, wording: Wording | None = None, script: Script | None = None
    ):
        """`script` is kept while the condition is that script's alone."""
        if not isinstance(search, DealSpec) or wording is None:
            raise TypeError("Condition.parse reads a condition from text")
        super().__init__(Fixed(search.condition, 0, 1), wording)
        self._search, self._script = search, script

    @classmethod
    def parse(cls, text: "str | Value") -> "Condition":
        """A script in Dealer's language. Its actions, limits and seed are ignored."""
        if isinstance(text, Value):
            return text if isinstance(text, Condition) else text._is_no_condition()
        return _scripted(read_script(text), text)

    def where(self, predicate: Callable[[Deal], object]) -> "Condition":
        """With any function of a Deal as a last filter."""
        if isinstance(predicate, Value | str):
            return self & as_condition(predicate)
        if not callable(predicate):
            raise TypeError(f"where takes a function of a deal, not {type(predicate).__name__}")
        search = replace(self._search, predicates=(*self._search.predicates, predicate))
        name = getattr(predicate, "__name__", "…")
        return Condition(search, self._wording.member(f".where({name})"), self._script)

    def choose(self, if_true: Operand, if_false: Operand) -> Value:
        """One value where the condition holds, and the other where it does not."""
        test = self._number().expression
        chosen = fixed_point.choose(test, _number_of(if_true), _number_of(if_false))
        return Value(chosen, self._wording.method("choose", if_true, if_false))

    def __and__(self, other: "Condition | str | bool") -> "Condition":
        return _joined("&", self, other)

    def __rand__(self, other: "Condition | str | bool") -> "Condition":
        return _joined("&", other, self)

    def __or__(self, other: "Condition | str | bool") -> "Condition":
        return _joined("|", self, other)

    def __ror__(self, other: "Condition | str | bool") -> "Condition":
        return _joined("|", other, self)

    def __xor__(self, other: "Condition | str | bool") -> "Condition":
        return _joined("^", self, other)

    def __rxor__(self, other: "Condition | str | bool") -> "Condition":
        return _joined("^", other, self)

    def __invert__(self) -> "Condition":
        return Condition(DealSpec(negation(self._number().expression)), self._wording.after("~"))

    def _decoded(self, raw: NDArray[np.int32]) -> NDArray[Any]:
        return raw.astype(np.bool_)

    def _parts(self) -> list[Expression]:
        givens = self._search.predeal.tests() if self._search.predeal else []
        return [all_of([*givens, self._expression])]

    def _column(self, raw: NDArray[np.int32], hands: NDArray[np.uint64]) -> NDArray[Any]:
        holds = self._decoded(raw[0])
        # The predicates are asked only of the deals on which the test holds.
        if predicates := self._search.predicates:
            holds[holds.copy()] = [passes(deal, predicates) for deal in deals_in(hands[holds])]
        return holds

    def _number(self) -> Fixed:
        if self._search.predicates or self._search.predeal:
            extra = "a Python filter" if self._search.predicates else "a predeal"
            raise TypeError(
                f"{self!r} has {extra}, so it can only be joined with '&'. "
                "Build the rest of the condition first, and add this part last"
            )
        return self._fixed


ConditionLike: TypeAlias = Condition | str | Predicate


def _scripted(script: Script, text: str) -> Condition:
    test = standing_alone(script)
    test = test if is_test(test) else Operation(Op.NOT_EQUAL, test, Constant(0))
    return Condition(DealSpec(test, script.predeal), call("Condition.parse", text), script)


def as_condition(condition: ConditionLike) -> Condition:
    if isinstance(condition, Value | str):
        return Condition.parse(condition)
    if not callable(condition):
        raise TypeError(
            "a condition is a Condition, Dealer's text or a function of a deal, "
            f"not {type(condition).__name__}"
        )
    return Condition.parse("").where(condition)


def as_value(value: Value | str) -> Value:
    """One that its `_expression` tells the whole of."""
    if not isinstance(value, Value | str):
        raise TypeError(f"this takes a value such as north.hcp, or its text, not {value!r:.80}")
    value = Value.parse(value)
    if isinstance(value, Condition):
        value._number()
    return value


def columns_of(
    values: Sequence[Value],
    hands: NDArray[np.uint64],
    known: Callable[[], ResultBounds] | None = None,
    threads: int | None = None,
    progress: OnProgress = no_progress,
) -> list[NDArray[Any]]:
    """Each value on each deal. `known` gives the results so far, if the values need the solver."""
    parts = [value._parts() for value in values]
    roots = [part for each in parts for part in each]
    bounds = known() if known and any(root.needs_solver for root in roots) else None
    with locating_faults():
        raw = evaluate(roots, hands, known=bounds, threads=threads, progress=progress)
    rows = np.split(raw, np.cumsum([len(each) for each in parts], dtype=int))
    return [value._column(own, hands) for value, own in zip(values, rows, strict=False)]


def _joined(symbol: str, *operands: object) -> Condition:
    left, right = map(_logical_operand, operands)
    wording = left._wording.joined(symbol, right._wording)
    if symbol == "&":
        return Condition(both(left._search, right._search), wording)
    op = Op.OR if symbol == "|" else Op.NOT_EQUAL
    test = Operation(op, left._number().expression, right._number().expression)
    return Condition(DealSpec(test), wording)


def _logical_operand(operand: object) -> Condition:
    if isinstance(operand, Value | str):
        return Condition.parse(operand)
    if isinstance(operand, bool | np.bool_):
        return Condition(DealSpec(Constant(int(operand))), _wording_of(operand))
    hint = "Add a function with .where(function)" if callable(operand) else BRACKETS
    raise TypeError(f"{operand!r} is not a condition. {hint}")


def _number_of(operand: object) -> Fixed:
    return operand._number() if isinstance(operand, Value) else fixed_point.constant(operand)


def _wording_of(operand: object) -> Wording:
    return operand._wording if isinstance(operand, Value) else Wording(repr(operand))

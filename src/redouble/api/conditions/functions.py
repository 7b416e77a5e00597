"""The decorators that make evaluators of plain Python functions."""

import re
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, Generic, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from redouble.api.conditions.labels import SuitTexts, TrueSuits, function_value
from redouble.api.conditions.seats import SeatVariable, SuitVariable
from redouble.api.conditions.spelling import Wording, call
from redouble.api.conditions.values import Condition, Value, columns_of
from redouble.bridge.cards import HAND_SIZE, WHOLE_PACK, Seat, plain
from redouble.bridge.errors import IllegalError
from redouble.bridge.functions import CachedFunction, CachedHoldingFunction, CachedShapeFunction
from redouble.bridge.hands import Hand, Holding

_Result = TypeVar("_Result")
_Number = TypeVar("_Number", bound=float)
_Words = NDArray[np.uint64]


class _Evaluator:
    __name__: str
    __qualname__: str

    def __init__(self, function: Callable[..., object], cached: CachedFunction) -> None:
        update_wrapper(self, function, updated=())  # type: ignore[arg-type]
        self._cached = cached

    def _of_hand(self, hand: object) -> Any:
        cached = self._cached
        if isinstance(hand, SeatVariable):
            return function_value(cached, hand._seat, None, call(cached.name, hand))
        if isinstance(hand, Hand | str):
            return cached.of_hand(Hand.parse(hand).bits)
        if isinstance(hand, np.ndarray) and hand.dtype == np.uint64:
            return self._of_array(hand)
        raise TypeError(
            f"{cached.name} takes a seat such as south, a Hand, a hand's text or a batch's hands, "
            f"not {hand!r:.80}"
        )

    def _of_array(self, hands: _Words) -> NDArray[Any]:
        if (hands & ~np.uint64(WHOLE_PACK)).any() or (np.bitwise_count(hands) > HAND_SIZE).any():
            raise IllegalError("these numbers are not hands, as Batch.hands has them")
        # Each hand is North's in a row of its own.
        rows = np.zeros((hands.size, 4), dtype=np.uint64)
        rows[:, Seat.NORTH] = hands.ravel()
        value = function_value(self._cached, Seat.NORTH, None, Wording(self._cached.name))
        return columns_of([value], rows)[0].reshape(hands.shape)

    def __reduce__(self) -> str:
        """By name, as a function is pickled."""
        return self.__qualname__


class HoldingFunction(_Evaluator, Generic[_Result]):
    """What `holding_function` makes. Call it on a seat, a hand or one suit."""

    @overload
    def __call__(self: "HoldingFunction[bool]", cards: SeatVariable, /) -> TrueSuits: ...
    @overload
    def __call__(self: "HoldingFunction[bool]", cards: SuitVariable, /) -> Condition: ...
    @overload
    def __call__(self: "HoldingFunction[str]", cards: SeatVariable, /) -> SuitTexts: ...
    @overload
    def __call__(self, cards: SeatVariable | SuitVariable, /) -> Value: ...
    @overload
    def __call__(self, cards: Holding, /) -> _Result: ...
    @overload
    def __call__(self: "HoldingFunction[bool]", cards: Hand, /) -> list[str]: ...
    @overload
    def __call__(self: "HoldingFunction[str]", cards: Hand, /) -> list[str]: ...
    @overload
    def __call__(self: "HoldingFunction[_Number]", cards: Hand, /) -> _Number: ...
    @overload
    def __call__(self, cards: str, /) -> Any: ...
    @overload
    def __call__(self, cards: _Words, /) -> NDArray[Any]: ...
    def __call__(self, cards: object, /) -> Any:
        cached = self._cached
        assert isinstance(cached, CachedHoldingFunction)
        if isinstance(cards, SuitVariable):
            return function_value(cached, cards._seat, cards._suit, call(cached.name, cards))
        if isinstance(cards, Holding) or (isinstance(cards, str) and _is_one_suit(cards)):
            return cached.of_holding(Holding.parse(cards).bits)
        return self._of_hand(cards)

    def __repr__(self) -> str:
        return f"<holding function {self._cached.name}>"


def _is_one_suit(text: str) -> bool:
    return "." not in text and len(re.findall("[SHDC]", plain(text))) <= 1


class ShapeFunction(_Evaluator, Generic[_Result]):
    """What `shape_function` makes. Call it on a seat or a hand."""

    @overload
    def __call__(self: "ShapeFunction[bool]", hand: SeatVariable, /) -> Condition: ...
    @overload
    def __call__(self, hand: SeatVariable, /) -> Value: ...
    @overload
    def __call__(self, hand: Hand | str, /) -> _Result: ...
    @overload
    def __call__(self, hand: _Words, /) -> NDArray[Any]: ...
    def __call__(self, hand: object, /) -> Any:
        return self._of_hand(hand)

    def __repr__(self) -> str:
        return f"<shape function {self._cached.name}>"


def holding_function(function: Callable[..., _Result]) -> HoldingFunction[_Result]:
    """Makes an evaluator of a function of one suit, whose parameters' names say what it sees:
    `ace` to `two`, `length`, and `holding` as text. It runs once for each distinct case."""
    return HoldingFunction(function, CachedHoldingFunction(function))


def shape_function(function: Callable[..., _Result]) -> ShapeFunction[_Result]:
    """Makes an evaluator of a function of any of the lengths `spades`, `hearts`, `diamonds` and
    `clubs`. It runs once for each distinct case."""
    return ShapeFunction(function, CachedShapeFunction(function))

"""`north`, `east`, `south` and `west`: a seat's hand in whichever deal is meant."""

from collections.abc import Iterable
from functools import cache
from typing import NoReturn, cast

import numpy as np

from redouble.api.conditions.labels import Lengths, function_value
from redouble.api.conditions.scripts import read_shapes
from redouble.api.conditions.spelling import Wording
from redouble.api.conditions.values import Condition, Value
from redouble.bridge import evaluators as built_in
from redouble.bridge.cards import HAND_SIZE, SEATS, Card, Seat, Suit, cards_text
from redouble.bridge.counts import Counts
from redouble.bridge.functions import CachedFunction
from redouble.bridge.hands import Holding
from redouble.bridge.scoring import Strain, suit_named
from redouble.conditions import evaluators, wildcards
from redouble.conditions.expressions import Expression, Op, ShapeValue, Tricks
from redouble.conditions.fixed_point import Fixed, bounded
from redouble.generator.stream import DealSpec


class SuitVariable(Counts[Value, Value], Value):
    """One suit of a seat's hand. As a value it is the suit's length."""

    def __init__(self, seat: Seat, suit: Suit) -> None:
        super().__init__(Fixed(evaluators.length(seat, suit), 0, HAND_SIZE), _named(seat, suit))
        self._seat, self._suit = seat, suit

    def _count(self, function: CachedFunction) -> Value:
        return _built_in(function, self._seat, self._suit)

    def _compared(self, op: Op, other: object) -> Expression:
        if isinstance(other, Holding) and op in (Op.EQUAL, Op.NOT_EQUAL):
            raise TypeError(
                f"{self!r} is a length: compare it with len(holding), or for the cards use "
                f"{_named(self._seat).text}.holds"
            )
        return super()._compared(op, other)

    def __len__(self) -> NoReturn:
        raise TypeError(f"{self!r} is already the suit's length: write {self!r} >= 5")

    def __contains__(self, _: object) -> NoReturn:
        hand, letter = _named(self._seat).text, self._suit.letter
        raise TypeError(f"'in' cannot build a condition: write {hand}.holds('{letter}A')")


class SeatVariable(Counts[Value, Value]):
    """A seat's hand, from which to build values and conditions."""

    __slots__ = ("_seat", "_suits")

    def __init__(self, seat: Seat) -> None:
        self._seat, self._suits = seat, [SuitVariable(seat, suit) for suit in Suit]

    @property
    def spades(self) -> SuitVariable:
        return self._suits[Suit.SPADES]

    @property
    def hearts(self) -> SuitVariable:
        return self._suits[Suit.HEARTS]

    @property
    def diamonds(self) -> SuitVariable:
        return self._suits[Suit.DIAMONDS]

    @property
    def clubs(self) -> SuitVariable:
        return self._suits[Suit.CLUBS]

    def __getitem__(self, suit: Suit | Strain | str) -> SuitVariable:
        return self._suits[suit_named(suit)]

    @property
    def shape(self) -> Lengths:
        """The lengths from spades to clubs."""
        return Lengths(self._seat, self._wording.member(".shape"), longest_first=False)

    @property
    def pattern(self) -> Lengths:
        """The lengths from longest to shortest."""
        return Lengths(self._seat, self._wording.member(".pattern"), longest_first=True)

    @property
    def balanced(self) -> Condition:
        """4333, 4432 or 5332."""
        return cast(Condition, self._count(built_in.balanced))

    @property
    def semibalanced(self) -> Condition:
        """Balanced, 5422 or 6322."""
        return cast(Condition, self._count(built_in.semibalanced))

    @property
    def kaplan_rubens(self) -> Value:
        """The "four Cs" count."""
        count = bounded(evaluators.kaplan_rubens(self._seat), 100, is_float=True)
        return Value(count, self._wording.member(".kaplan_rubens"))

    def holds(self, cards: str | Card | Iterable[str | Card]) -> Condition:
        """Cards and wildcards, such as `SA` or `SAK?? *H`."""
        text = cards_text(cards)
        test = wildcards.holds(self._seat, text)
        return Condition(DealSpec(test), self._wording.method("holds", text))

    def has_shape(self, shapes: str) -> Condition:
        """A list as in Dealer's `shape`, such as `any 4333 + 54xx - any 0xxx`."""
        test = ShapeValue(self._seat, read_shapes(shapes).astype(np.int32))
        return Condition(DealSpec(test), self._wording.method("has_shape", shapes))

    def tricks(self, strain: Strain | Suit | str) -> Value:
        """This seat's tricks as declarer, double dummy."""
        strain = Strain.parse(strain)
        tricks = Fixed(Tricks.of(self._seat, strain.trump), 0, HAND_SIZE)
        return Value(tricks, self._wording.method("tricks", strain.label))

    def _count(self, function: CachedFunction) -> Value:
        return _built_in(function, self._seat, None)

    @property
    def _wording(self) -> Wording:
        return _named(self._seat)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SeatVariable):
            raise TypeError(f"{self!r} stands for any hand: for one hand, write {self!r}.holds(…)")
        return self._seat is other._seat

    def __hash__(self) -> int:
        return hash((SeatVariable, self._seat))

    def __contains__(self, _: object) -> NoReturn:
        raise TypeError(f"'in' cannot build a condition: write {self!r}.holds('SA')")

    # Or Python would iterate by `__getitem__`.
    __iter__ = None

    def __repr__(self) -> str:
        return self._wording.text


def _named(seat: Seat, suit: Suit | None = None) -> Wording:
    return Wording(seat.name.lower() + ("" if suit is None else f".{suit.label}"))


@cache
def _built_in(function: CachedFunction, seat: Seat, suit: Suit | None) -> Value:
    return function_value(function, seat, suit, _named(seat, suit).member(f".{function.name}"))


north, east, south, west = map(SeatVariable, SEATS)

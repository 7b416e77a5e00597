"""Deal's commands that look at a seat's cards, as tables of holdings and shapes."""

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from redouble.bridge.cards import HAND_SIZE, RANKS, Card, Seat, Suit, holding_text
from redouble.bridge.errors import InputError
from redouble.bridge.functions import CachedHoldingFunction, CachedShapeFunction
from redouble.bridge.parameters import LENGTH, AdaptedFunction
from redouble.bridge.results import ResultType
from redouble.conditions.evaluators import length, total
from redouble.conditions.expressions import Expression, ShapeValue, Table, Term, Total
from redouble.conditions.fixed_point import Fixed
from redouble.conditions.holdings import HOLDINGS, has
from redouble.conditions.logic import FALSE, any_of
from redouble.conditions.shapes import SHAPES
from redouble.conditions.tabulation import Tabulated, tabulated
from redouble.languages.tcl.interpreter import Interpreter, TclError
from redouble.languages.tcl.lifting import numbers
from redouble.languages.tcl.lifting.footprints import state_of
from redouble.languages.tcl.lifting.formulas import numbers_in, results_of
from redouble.languages.tcl.lifting.harmless_commands import is_pure
from redouble.languages.tcl.lifting.numbers import Number, Steps
from redouble.languages.tcl.lifting.syntax import CannotLiftError, Parser
from redouble.languages.tcl.lifting.values import OneOf, Spliced, Value, one_of, shape_place

SEATS = {word: seat for seat in Seat for word in (seat.label, seat.label.lower())}
SUITS = {word: suit for suit in Suit for word in (suit.label, suit.label.title())}
_UNKNOWN = "\0"


class HoldingTable(NamedTuple):
    """A holding procedure's results.

    A holding has `texts[table[holding]]`, unless `unknown` says that it is for Tcl to ask.
    """

    table: Table
    texts: Sequence[str]
    unknown: Table


def holding_table(tcl: Interpreter, command: str, role: Sequence[str]) -> HoldingTable:
    """The command's texts, through a rule such as a Python function would make."""
    may_ask_any, met = is_pure(tcl, Parser(tcl), command), set(map(int, state_of(tcl, command)[1:]))
    _, _, ranks, counts_spots = role
    bits = [bit for bit in range(len(RANKS)) if int(ranks) >> bit & 1]
    spots = [bit for bit in range(len(RANKS)) if bit not in bits]

    def call(*seen: int) -> str:
        holding = sum(is_held << bit for bit, is_held in zip(bits, seen, strict=False))
        spot_count = seen[-1] - holding.bit_count() if int(counts_spots) else 0
        holding += sum(1 << bit for bit in spots[:spot_count])
        if not may_ask_any and holding not in met:
            return _UNKNOWN
        try:
            return tcl.call(command, "holding", holding_text(holding))
        except TclError:
            return _UNKNOWN

    sees = (*bits, LENGTH) if int(counts_spots) else tuple(bits)
    table, _, texts = tabulated(
        CachedHoldingFunction(AdaptedFunction(command, sees, call, ResultType.TEXT))
    )
    unknown = np.array([text == _UNKNOWN for text in texts], dtype=np.int32)[table]
    if unknown.all():
        raise CannotLiftError
    some = next(text for text in texts if text != _UNKNOWN)
    return HoldingTable(table, [some if text == _UNKNOWN else text for text in texts], unknown)


def shape_table(tcl: Interpreter, command: str) -> Tabulated:
    def call(*lengths: int) -> str:
        return tcl.call(command, "eval", *lengths)

    return tabulated(
        CachedShapeFunction(AdaptedFunction(command, tuple(Suit), call, ResultType.TEXT))
    )


class Hands:
    """Turns the commands that read a hand into tables.

    Each method takes a command's full name, its role in words, and its arguments.
    """

    def __init__(self, tcl: Interpreter, parser: Parser) -> None:
        self._tcl = tcl
        self._holding_table = cache(lambda command, role: holding_table(tcl, command, role))
        self._shape_table = cache(lambda command: shape_table(tcl, command))
        self._steps = cache(self._in_steps)
        # The same words give the same value, so that what is worked out from it stays together.
        self.value = cache(self._value)
        self._is_pure = cache(partial(is_pure, tcl, parser))
        self._whole_hands: dict[Value, str] = {}

    def answers_freely(self, command: str, role: tuple[str, ...]) -> bool:
        """Whether asking an evaluator about any case leaves the run as it was."""
        if role[0] == "shapes" and int(state_of(self._tcl, command)[1]):
            return True
        return role[0] == "length" or self._is_pure(command)

    def unknown(self, command: str, role: tuple[str, ...], words: tuple[str, ...]) -> Expression:
        """Where `value` means nothing."""
        if role[0] != "holdings" or not (table := self._holding_table(command, role).unknown).any():
            return FALSE
        suits = [SUITS[word] for word in words[1:]] or list(Suit)
        return any_of(total(table, SEATS[words[0]], suit) for suit in suits)

    def seat_of(self, hand: Value) -> str | None:
        return self._whole_hands.get(hand)

    def _value(self, command: str, role: tuple[str, ...], words: tuple[str, ...]) -> Value:
        try:
            if role[0] == "seat":
                return self._of_seat(int(role[1]), words)
            if role[0] == "whogets":
                (card,) = map(Card.parse, words)
                return _holder(card)
            seat, *rest = words
            if role[0] == "holdings":
                return self._of_holdings(command, role, SEATS[seat], [SUITS[word] for word in rest])
            if rest:
                raise CannotLiftError
            if role[0] == "length":
                return Number(Fixed(length(SEATS[seat], int(role[1])), 0, HAND_SIZE))
            if not self.answers_freely(command, role):
                raise CannotLiftError
            table, _, texts = self._shape_table(command)
            return one_of(ShapeValue(SEATS[seat], table), texts)
        except (KeyError, ValueError, InputError):
            raise CannotLiftError from None

    def _of_seat(self, seat: int, words: tuple[str, ...]) -> Value:
        if not words:
            return self._whole_hand(seat)
        if words[:1] == ("has",):
            # Tcl is the judge of how a card may be written.
            self._tcl.call("::redouble::check_cards", words[1:])
            tables: dict[int, np.ndarray] = {}
            for card in map(Card.parse, words[1:]):
                tables[card.suit] = tables.get(card.suit, 0) + has(RANKS[card.rank - 2])
            held = Total(Term(seat, suit, table) for suit, table in tables.items())
            return Number(Fixed(held, 0, len(words) - 1))
        if words in (("shape",), ("pattern",)):
            shapes = SHAPES if words == ("shape",) else np.sort(SHAPES)[:, ::-1]
            return one_of(
                shape_place(seat), [" ".join(map(str, shape)) for shape in shapes.tolist()]
            )
        for_void, (suit,) = (
            (words[1], words[2:]) if words[:1] == ("-void",) and words[1:] else ("", words)
        )
        texts = (for_void, *map(holding_text, range(1, len(HOLDINGS))))
        return one_of(total(HOLDINGS, seat, SUITS[suit]), texts)

    def _whole_hand(self, seat: int) -> Value:
        words = [(suit.label,) for suit in Suit]
        listed = [
            part for suit in words for part in (" ", self._of_seat(seat, ("-void", "{}", *suit)))
        ]
        hand = Spliced(tuple(listed[1:]), tuple(self._of_seat(seat, suit) for suit in words))
        self._whole_hands[hand] = Seat(seat).label.lower()
        return hand

    def _of_holdings(
        self, command: str, role: tuple[str, ...], seat: int, named: list[Suit]
    ) -> Value:
        table, texts, _ = self._holding_table(command, role)
        suits = named or list(Suit)
        if len(suits) == 1:
            return one_of(total(table, seat, suits[0]), texts)
        if len(suits) > len(Suit) or role[1] == "-string":
            raise CannotLiftError
        if role[1] != "-boolean":
            return self._steps(command, role).total(seat, suits)
        truths = results_of(self._tcl, [("::tcl::mathfunc::bool", text) for text in texts])
        if None in truths or len(set(suits)) < len(suits):
            raise CannotLiftError
        is_true = np.array(list(map(int, filter(None, truths))), dtype=np.int32)[table]
        place = Total(Term(seat, suit, is_true << at) for at, suit in enumerate(suits))
        lists = [
            " ".join(suit.label for at, suit in enumerate(suits) if bits >> at & 1)
            for bits in range(1 << len(suits))
        ]
        return OneOf(place, tuple(lists))

    def _in_steps(self, command: str, role: tuple[str, ...]) -> Steps:
        table, texts, _ = self._holding_table(command, role)
        known = [each for each in numbers_in(self._tcl, texts) if each is not None]
        steps = numbers.in_steps(known) if len(known) == len(texts) else None
        if not steps or (role[1] == "-integer" and steps.is_double is not False):
            raise CannotLiftError
        return steps._replace(table=steps.table[table], is_double=role[1] == "-double")


def _holder(card: Card) -> OneOf:
    held = has(RANKS[card.rank - 2])
    place = Total(Term(seat, card.suit, held * seat) for seat in range(1, len(Seat)))
    # The bounds of the sum do not know that only one seat has the card.
    return OneOf(place, tuple(seat.label.lower() for seat in Seat) + ("west",) * 3)

"""What is known of the deal before shuffling."""

from dataclasses import dataclass, field, replace

import numpy as np

from redouble.bridge.cards import HAND_SIZE, Seat, Suit, cards_of, holding_in, parse_holding
from redouble.bridge.deals import PartialDeal
from redouble.bridge.errors import IllegalError
from redouble.conditions.evaluators import length, total
from redouble.conditions.expressions import Constant, Expression, Op, Operation, Total
from redouble.conditions.holdings import HOLDINGS, LENGTHS

_TEN = parse_holding("T")


@dataclass(frozen=True)
class Predeal:
    """What is fixed before shuffling: named cards, and `givens`, which are conditions on lengths
    and small cards.
    """

    cards: PartialDeal = field(default_factory=PartialDeal)
    givens: tuple[Expression, ...] = ()

    def __bool__(self) -> bool:
        return any(self.cards.hands) or bool(self.givens)

    def seats(self) -> set[int]:
        named = {int(seat) for seat in Seat if self.cards.hands[seat]}
        return named.union(*(given.seats for given in self.givens))

    def seats_with_small_cards(self) -> list[int]:
        totals = (given for given in self.givens if isinstance(given, Total))
        return list(dict.fromkeys(seat for given in totals for seat in given.seats))

    def tests(self) -> list[Expression]:
        """What a deal that is given, and not shuffled, must pass to fit."""
        held = (
            total(np.asarray(HOLDINGS & named == named, dtype=np.int32), seat, suit)
            for seat in Seat
            for suit in Suit
            if (named := holding_in(self.cards.hands[seat], suit))
        )
        return [*held, *self.givens]

    def with_length(self, seat: Seat, suit: Suit, count: int) -> "Predeal":
        if not 0 <= count <= HAND_SIZE:
            raise IllegalError(f"{seat.label} cannot hold {count} {suit.label}")
        given = Operation(Op.EQUAL, length(seat, suit), Constant(count))
        return replace(self, givens=(*self.givens, given))

    def with_holding(self, seat: Seat, suit: Suit, text: str, *, whole: bool = False) -> "Predeal":
        """Each `x` is a card below the ten and below the cards named, and with an `x` the
        holding is the seat's whole suit."""
        named = parse_holding(text.lower().replace("x", ""))
        small_count = text.lower().count("x")
        result = replace(self, cards=self.cards.with_cards(seat, cards_of(named, suit)))
        if not small_count:
            return result.with_length(seat, suit, named.bit_count()) if whole else result
        small = min(named & -named or _TEN, _TEN) - 1
        if small_count > small.bit_count():
            raise IllegalError(f"there are too few small cards for the x's of '{text}'")
        fits = (HOLDINGS & ~small == named) & (named.bit_count() + small_count == LENGTHS)
        return replace(result, givens=(*self.givens, total(fits.astype(np.int32), seat, suit)))

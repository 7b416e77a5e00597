"""One player's cards, and one suit of them."""

import operator
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NoReturn

from redouble.bridge import evaluators
from redouble.bridge.cards import (
    HAND_SIZE,
    SUITS_BY_LETTER,
    WHOLE_PACK,
    WHOLE_SUIT,
    Card,
    Suit,
    cards_in,
    cards_of,
    cards_text,
    holding_in,
    holding_text,
    lengths_in,
    parse_holding,
    plain,
)
from redouble.bridge.counts import Counts
from redouble.bridge.deal_text import closed_up
from redouble.bridge.errors import IllegalError, MalformedError
from redouble.bridge.functions import CachedHoldingFunction
from redouble.bridge.hand_text import VOIDS, hand_text, parse_hand
from redouble.bridge.scoring import Strain, suit_named

if TYPE_CHECKING:
    from redouble.bridge.wildcards import Wildcards


class Holding(Counts[int, float], int):
    """One suit's cards. As a number it is its length, as `north.hearts` is in a condition.

    `bits` has the two as bit 0. `suit` is None for ranks that were read without one.
    """

    bits: int
    suit: Suit | None

    def __new__(cls, bits: int, suit: Suit | None = None) -> "Holding":
        if isinstance(bits, str | Holding):
            raise TypeError("Holding takes a set of bits; Holding.parse reads text")
        bits = operator.index(bits)
        if bits & ~WHOLE_SUIT:
            raise IllegalError("a holding is a set of thirteen bits")
        if not isinstance(suit, Suit | None):
            raise TypeError(f"{suit!r} is not a Suit")
        holding = super().__new__(cls, bits.bit_count())
        vars(holding).update(bits=bits, suit=suit)
        return holding

    @classmethod
    def parse(cls, text: "str | Holding") -> "Holding":
        """`AQ103`, or with its suit, `HAQT3` or `♥ A Q 10 3`. A void is `-` or nothing."""
        if isinstance(text, cls):
            return text
        if not isinstance(text, str):
            raise TypeError(f"a holding is a Holding or text, not {type(text).__name__}")
        words = plain(text).split()
        if sum(len(re.findall("10|[2-9TJQKA]", word)) > 1 for word in words) > 1:
            raise MalformedError(f"'{text[:40]}' is not one suit, and a hand has dots between")
        ranks = "".join(words)
        if (suit := SUITS_BY_LETTER.get(ranks[:1])) is not None:
            ranks = ranks[1:]
        return cls(0 if ranks in VOIDS else parse_holding(ranks), suit)

    def _count(self, function: CachedHoldingFunction) -> Any:
        return function.of_holding(self.bits)

    def __len__(self) -> int:
        return int(self)

    def __iter__(self) -> Iterator[Card]:
        if self.suit is None:
            raise TypeError(f"{self!r} has no suit, so it has ranks but no cards: use str()")
        return iter(cards_in(cards_of(self.bits, self.suit)))

    def __contains__(self, card: Card | str) -> bool:
        """A card, or just a rank such as `"A"`."""
        if isinstance(card, str) and re.fullmatch("10|[2-9TJQKA]", rank := plain(card)):
            return bool(self.bits & parse_holding(rank))
        return _card(card) in iter(self)

    def __eq__(self, other: object) -> bool:
        """Refuses to guess wherever comparing lengths and comparing ranks would differ."""
        if isinstance(other, str):
            raise TypeError(f"a holding counts as its length: compare str(holding) with {other!r}")
        if isinstance(other, Holding) and len(self) == len(other) and self.bits != other.bits:
            raise TypeError(
                f"{self} and {other} are equal in length but not in cards. To compare holdings, "
                f"or to use them as keys, take len() or str() of each"
            )
        return int.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        is_equal = self.__eq__(other)
        return is_equal if is_equal is NotImplemented else not is_equal

    __hash__ = int.__hash__

    def __and__(self, other: object) -> NoReturn:
        raise TypeError("a holding counts as its length: for its cards, use set()")

    __or__ = __xor__ = __and__

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a holding cannot be changed")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[object, ...]:
        return Holding, (self.bits, self.suit)

    def __str__(self) -> str:
        return holding_text(self.bits)

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"<Holding {'' if self.suit is None else self.suit.letter}{str(self) or '-'}>"


@dataclass(frozen=True, slots=True)
class Hand(Counts[int, float]):
    """Up to thirteen cards. `bits` is the set of them."""

    bits: int

    def __post_init__(self) -> None:
        if isinstance(self.bits, str | Holding):
            raise TypeError("Hand takes a set of bits; Hand.parse reads text")
        object.__setattr__(self, "bits", operator.index(self.bits))
        if self.bits & ~WHOLE_PACK:
            raise IllegalError("a hand is a set of cards")
        if len(self) > HAND_SIZE:
            raise IllegalError(f"the hand {self} has {len(self)} cards")

    @classmethod
    def parse(cls, text: "str | Hand") -> "Hand":
        """`AKQ2.J93.T84.Q76`, `SAKQ2HJ93DT84CQ76` or `♠AKQ2 ♥J93 ♦1084 ♣Q76`."""
        if isinstance(text, cls):
            return text
        if not isinstance(text, str):
            raise TypeError(f"a hand is a Hand or text, not {type(text).__name__}")
        # With no other hand to tell it from, a space before a suit is safe too.
        word = re.sub(r"\s+(?=[SHDCshdc♠♥♦♣♤♡♢♧])", "", closed_up(text.strip().strip('"')))
        return cls(parse_hand(word, "the hand"))

    @property
    def spades(self) -> Holding:
        return _holding(holding_in(self.bits, 0), 0)

    @property
    def hearts(self) -> Holding:
        return _holding(holding_in(self.bits, 1), 1)

    @property
    def diamonds(self) -> Holding:
        return _holding(holding_in(self.bits, 2), 2)

    @property
    def clubs(self) -> Holding:
        return _holding(holding_in(self.bits, 3), 3)

    def __getitem__(self, suit: Suit | Strain | str) -> Holding:
        return _holding(holding_in(self.bits, named := suit_named(suit)), named)

    @property
    def shape(self) -> tuple[int, ...]:
        """The lengths from spades to clubs."""
        return lengths_in(self.bits)

    @property
    def pattern(self) -> tuple[int, ...]:
        """The lengths from longest to shortest."""
        return tuple(sorted(self.shape, reverse=True))

    @property
    def balanced(self) -> bool:
        """4333, 4432 or 5332."""
        return bool(evaluators.balanced.of_hand(self.bits))

    @property
    def semibalanced(self) -> bool:
        """Balanced, 5422 or 6322."""
        return bool(evaluators.semibalanced.of_hand(self.bits))

    @property
    def kaplan_rubens(self) -> float:
        """The "four Cs" count."""
        return evaluators.kaplan_rubens(self.bits)

    def holds(self, cards: str | Card | Iterable[str | Card]) -> bool:
        """Cards and wildcards, such as `SA` or `SAK?? *H`."""
        return _wildcards(cards_text(cards)).matches(self.bits)

    def _count(self, function: CachedHoldingFunction) -> Any:
        return function.of_hand(self.bits)

    def __len__(self) -> int:
        return self.bits.bit_count()

    def __iter__(self) -> Iterator[Card]:
        """From the top spade down."""
        return iter(cards_in(self.bits))

    def __contains__(self, card: Card | str) -> bool:
        return bool(self.bits >> _card(card).bit & 1)

    def __str__(self) -> str:
        return hand_text(self.bits)

    def __repr__(self) -> str:
        return f"<Hand {self}>"

    def _repr_html_(self) -> str:
        from redouble.bridge.html_diagrams import hand_diagram

        return hand_diagram(self.bits)


def unchecked_hand(cards: int) -> Hand:
    """For cards that are known to make a hand."""
    hand = object.__new__(Hand)
    object.__setattr__(hand, "bits", cards)
    return hand


@cache
def _holding(bits: int, suit: int) -> Holding:
    return Holding(bits, Suit(suit))


@lru_cache(maxsize=256)
def _wildcards(text: str) -> "Wildcards":
    from redouble.bridge.wildcards import Wildcards

    return Wildcards.parse(text)


def _card(card: Card | str) -> Card:
    if not isinstance(card, Card | str):
        raise TypeError(f"a card is a Card or text, not {type(card).__name__}")
    return Card.parse(card)

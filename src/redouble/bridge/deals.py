"""Deals, endings, and deals that are only partly known."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NoReturn

from redouble.bridge.cards import HAND_SIZE, RANKS, SEATS, WHOLE_PACK, Card, Seat, card_names
from redouble.bridge.deal_text import hand_texts
from redouble.bridge.errors import IllegalError
from redouble.bridge.hand_text import hand_text, parse_hand
from redouble.bridge.wording import counted

if TYPE_CHECKING:
    from redouble.bridge.hands import Hand

_WHOSE = [f"{seat.label}'s hand" for seat in SEATS]
_FIRST_SEATS = {f"{seat.letter}:": int(seat) for seat in SEATS}


@dataclass(frozen=True, slots=True)
class Deal:
    """Four hands of one size: a full deal, or an ending. `hands` are sets of cards, from North.

    A teacher's board may show only one or two hands. The others are then 0 in `hands`, and to ask
    for one of them by its seat is an error.
    """

    hands: tuple[int, ...]

    def __post_init__(self) -> None:
        if isinstance(self.hands, str):
            raise TypeError("Deal.parse reads a deal from text")
        hands = tuple(map(operator.index, self.hands))
        object.__setattr__(self, "hands", hands)
        if len(hands) != 4 or any(hand & ~WHOLE_PACK for hand in hands):
            raise IllegalError("a deal is four sets of cards")
        _check_each_card_has_one_owner(hands)
        _check_sizes([hand.bit_count() for hand in hands])

    @classmethod
    def parse(cls, text: "str | Deal", *, partial: bool = False) -> "Deal":
        """PBN's `N:AKQ2.J93.T84.Q76 …`: clockwise from the seat named, or else from North.

        Or each hand follows its own seat. One hand of a full deal may be `-`, and gets the cards
        that are left. With `partial`, two or three may be, and stay unknown.
        """
        if isinstance(text, cls):
            return text if partial or all(text.hands) else _refuse_partial(text)
        if not isinstance(text, str):
            raise TypeError(f"a deal is a Deal or PBN text, not {type(text).__name__}")
        if canonical := _canonical_hands(text):
            return unchecked_deal(canonical)
        hands = list(map(parse_hand, hand_texts(text), _WHOSE))
        if set(map(int.bit_count, hands)) == {0, HAND_SIZE}:
            _check_each_card_has_one_owner(tuple(hands))
            if hands.count(0) > 1:
                return cls.parse(unchecked_deal(tuple(hands)), partial=partial)
            hands[hands.index(0)] = WHOLE_PACK - sum(hands)
        return cls(tuple(hands))

    @property
    def size(self) -> int:
        """How many cards each seat has."""
        return self.hands[0].bit_count() or HAND_SIZE

    @property
    def is_partial(self) -> bool:
        """Whether only one or two hands are known."""
        return not all(self.hands)

    @property
    def known_seats(self) -> tuple[Seat, ...]:
        """Those whose hands are known, from North."""
        return tuple([seat for seat in SEATS if self.hands[seat]])

    @property
    def north(self) -> "Hand":
        return _hand_maker()(self.hands[0] or _refuse_unknown(0))

    @property
    def east(self) -> "Hand":
        return _hand_maker()(self.hands[1] or _refuse_unknown(1))

    @property
    def south(self) -> "Hand":
        return _hand_maker()(self.hands[2] or _refuse_unknown(2))

    @property
    def west(self) -> "Hand":
        return _hand_maker()(self.hands[3] or _refuse_unknown(3))

    def __getitem__(self, seat: Seat | str) -> "Hand":
        seat = Seat.parse(seat)
        return _hand_maker()(self.hands[seat] or _refuse_unknown(seat))

    # Or Python would iterate by `__getitem__`, and a deal would pass for a list of deals.
    __iter__ = None

    def owner(self, card: Card) -> Seat | None:
        return next((seat for seat in SEATS if self.hands[seat] >> card.bit & 1), None)

    def pbn(self, first: Seat = Seat.NORTH) -> str:
        hands = self.hands[first:] + self.hands[:first]
        return f"{first.letter}:" + " ".join([hand_text(hand) if hand else "-" for hand in hands])

    def __str__(self) -> str:
        return self.pbn()

    def __repr__(self) -> str:
        return f"<Deal {self}>"

    def _repr_html_(self) -> str:
        from redouble.bridge.html_diagrams import deal_diagram

        return deal_diagram(self.hands)


def unchecked_deal(hands: tuple[int, ...]) -> Deal:
    deal = object.__new__(Deal)
    object.__setattr__(deal, "hands", hands)
    return deal


def _refuse_partial(deal: Deal) -> NoReturn:
    known = " and ".join(f"{seat.label}'s" for seat in deal.known_seats)
    raise IllegalError(f"the deal has only {known} cards, and this needs all four hands")


def _refuse_unknown(seat: int) -> NoReturn:
    raise IllegalError(f"{_WHOSE[seat]} is not known")


@cache
def _holdings_by_text() -> dict[str, int]:
    texts = [""]
    for rank in RANKS:
        texts += [rank + text for text in texts]
    return dict(zip(texts, range(len(texts)), strict=True))


def _canonical_hands(text: str) -> tuple[int, ...] | None:
    """The quick way for a sound, full deal as programs write it."""
    first = _FIRST_SEATS.get(text[:2])
    if first is None or len(text) != 69 or text[18::17] != "   ":
        return None
    holdings = _holdings_by_text()
    hands = []
    try:
        for hand in text[2:].split(" "):
            s, h, d, c = hand.split(".")
            hands.append(holdings[s] | holdings[h] << 16 | holdings[d] << 32 | holdings[c] << 48)
        one, two, three, four = hands
    except (KeyError, ValueError):
        return None
    return (
        tuple(hands[-first:] + hands[:-first]) if one | two | three | four == WHOLE_PACK else None
    )


@cache
def _hand_maker() -> Callable[[int], "Hand"]:
    """The commands start sooner without hands and their evaluators."""
    from redouble.bridge.hands import unchecked_hand

    return unchecked_hand


def _check_each_card_has_one_owner(hands: tuple[int, ...]) -> None:
    seen = 0
    for seat, hand in zip(SEATS, hands, strict=True):
        if hand & seen:
            other = next(other for other in SEATS if hands[other] & hand)
            twice = _dealt_twice(hands[other] & hand)
            raise IllegalError(f"{twice}: to {other.label} and to {seat.label}")
        seen |= hand


def _check_sizes(sizes: list[int]) -> None:
    if sizes.count(0) > 1 and max(sizes) >= HAND_SIZE - 1:
        for seat in SEATS:
            if sizes[seat] not in (0, HAND_SIZE):
                raise IllegalError(f"{seat.label} has {sizes[seat]} cards, and a hand needs 13")
    usual = max(sizes, key=lambda size: (sizes.count(size), size))
    if odd := [seat for seat in SEATS if sizes[seat] != usual]:
        counts = " and ".join(f"{seat.label} has {sizes[seat]}" for seat in odd)
        model = f"{SEATS[sizes.index(usual)].label} has {counted(usual, 'card')}"
        raise IllegalError(f"the hands are uneven: {model}, but {counts}")
    if not usual:
        raise IllegalError("the deal has no cards")


@dataclass(frozen=True)
class PartialDeal:
    """Up to thirteen cards for each seat."""

    hands: tuple[int, ...] = (0, 0, 0, 0)

    def __post_init__(self) -> None:
        seen = 0
        for seat, cards in zip(Seat, self.hands, strict=True):
            if cards & seen:
                raise _dealt_twice(cards & seen)
            if cards.bit_count() > HAND_SIZE:
                raise IllegalError(f"{seat.label} is given {cards.bit_count()} cards")
            seen |= cards

    def with_cards(self, seat: int, cards: int) -> "PartialDeal":
        if cards & ~self.undealt:
            raise _dealt_twice(cards & ~self.undealt)
        return PartialDeal(
            tuple(held | cards if owner == seat else held for owner, held in enumerate(self.hands))
        )

    @property
    def undealt(self) -> int:
        return WHOLE_PACK - sum(self.hands)

    def vacancies(self, seat: int) -> int:
        return HAND_SIZE - self.hands[seat].bit_count()

    def ways_to_fill(self, seats: list[Seat]) -> int:
        """How many ways the seats can share the cards that the other seats leave them."""
        ways, cards = 1, 0
        for seat in seats:
            cards += self.vacancies(seat)
            ways *= math.comb(cards, self.vacancies(seat))
        return ways


def _dealt_twice(cards: int) -> IllegalError:
    return IllegalError(f"the card {card_names(cards)[0]} is dealt twice")

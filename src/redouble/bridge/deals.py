"""Deals that are only partly known."""

import math
from dataclasses import dataclass

from redouble.bridge.cards import HAND_SIZE, WHOLE_PACK, Seat, card_names
from redouble.bridge.errors import IllegalError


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

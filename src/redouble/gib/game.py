"""One deal of GIB's dialogue: the hands that have been entered, and the calls and cards so far."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from redouble.bridge.auctions import is_over, outcome
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import HAND_SIZE, WHOLE_PACK, Card, Seat, card_names
from redouble.bridge.errors import IllegalError
from redouble.bridge.hand_text import parse_hand
from redouble.bridge.views import PlayerView, controller


def entered_hand(text: str, seat: Seat, others: Mapping[Seat, int]) -> int:
    hand = parse_hand(text, f"{seat.label}'s hand")
    if hand.bit_count() != HAND_SIZE:
        count = hand.bit_count()
        raise IllegalError(f"{seat.label}'s hand as dealt has {HAND_SIZE} cards, not {count}")
    for other, cards in others.items():
        if shared := " ".join(card_names(hand & cards)):
            raise IllegalError(f"{seat.label} cannot hold {shared}: {other.label} does")
    return hand


@dataclass(frozen=True)
class Game:
    """Each step gives a new game, and `before` is the one before the last call, card or claim.
    `claimed` is how many of the tricks left a claim or concession gave declarer."""

    entered: Mapping[Seat, int]
    dealer: Seat
    vulnerability: Vulnerability
    calls: tuple[str, ...] = ()
    played: tuple[Card, ...] = ()
    claimed: int | None = None
    before: "Game | None" = None

    @cached_property
    def hands(self) -> Mapping[Seat, int]:
        """Three hands tell the fourth."""
        if len(self.entered) != len(Seat) - 1:
            return self.entered
        rest = WHOLE_PACK - sum(self.entered.values())
        return {seat: self.entered.get(seat, rest) for seat in Seat}

    @property
    def steps(self) -> int:
        return len(self.calls) + len(self.played)

    @property
    def is_bidding(self) -> bool:
        return not is_over(self.calls)

    @property
    def is_passed_out(self) -> bool:
        return not self.is_bidding and outcome(self.calls, self.dealer).contract is None

    @property
    def is_over(self) -> bool:
        return self.is_passed_out or self.claimed is not None or len(self.played) == 4 * HAND_SIZE

    @cached_property
    def public(self) -> PlayerView:
        """What the whole table sees, once there is a contract. It is given dummy's seat."""
        contract, declarer = outcome(self.calls, self.dealer)
        assert contract is not None
        assert declarer is not None
        seat = declarer.after(2)
        dummy = self.hands.get(seat, 0) if self.played else 0
        conditions = self.dealer, self.vulnerability, self.calls
        return PlayerView(seat, dummy, contract, declarer, *conditions, dummy, self.played)

    @property
    def turn(self) -> Seat:
        return self.dealer.after(len(self.calls)) if self.is_bidding else self.public.turn

    @property
    def chooser(self) -> Seat:
        """Who chooses the next call or card."""
        return self.turn if self.is_bidding else controller(self.turn, self.public.declarer)

    def view(self, seat: Seat) -> PlayerView:
        """All that the robot is ever handed in the play. The seat's hand must be known."""
        return replace(self.public, seat=seat, hand=self.hands[seat])

    def after(self, action: str | Card) -> "Game":
        """A call or a card. Raises IllegalError if any known hand shows it to be illegal."""
        if isinstance(action, str):
            outcome((*self.calls, action), self.dealer)
            return replace(self, calls=(*self.calls, action), before=self)
        # The player's own hand gives the plainest reason.
        for seat in sorted(self.hands, key=lambda seat: seat != self.turn):
            self.view(seat).after(action)
        self.public.after(action)
        return replace(self, played=(*self.played, action), before=self)

    def ended(self, winner: Seat) -> "Game":
        """That seat's side takes the rest."""
        is_declarers = winner.side == self.public.declarer.side
        return replace(self, claimed=self.public.tricks_left * is_declarers, before=self)

    def with_hand(self, seat: Seat, text: str) -> "Game":
        """Raises InputError unless that hand, as dealt, fits the other hands and the play."""
        entered = {**self.entered, seat: entered_hand(text, seat, self.entered)}
        replay = replace(self, entered=entered, played=())
        for place, card in enumerate(self.played):
            try:
                replay = replay.after(card)
            except IllegalError as error:
                raise IllegalError(f"with that hand, at trick {place // 4 + 1} {error}") from None
        return replace(self, entered=entered)

"""What one player may know of a deal. The robot is handed nothing else."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from redouble.bridge.auctions import Call, Outcome
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import HAND_SIZE, SEATS, WHOLE_PACK, Card, Seat, card_names, cards_in
from redouble.bridge.errors import IllegalError
from redouble.bridge.positions import SUIT_OF, order_of_play
from redouble.bridge.scoring import BOOK, Contract

_UNSETTLED = Outcome()


class PlayHistory(NamedTuple):
    """What everyone can tell from the cards played so far.

    `players` has each card's seat. `spent` and `voids` are by seat: the cards that it has played,
    and all those of the suits that it has shown out of.
    """

    players: tuple[Seat, ...]
    winners: tuple[Seat, ...]
    spent: tuple[int, ...]
    voids: tuple[int, ...]


@dataclass(frozen=True)
class PlayerView:
    """What one seat may see: its hand, the calls, the cards played, and dummy after the lead.

    `hand` and `dummy` are as dealt, and are 0 while unknown. `calls` is empty if the play began
    from a bare contract. During the auction, whatever depends on the contract raises IllegalError.
    """

    seat: Seat
    hand: int
    dealer: Seat = Seat.NORTH
    vulnerability: Vulnerability = Vulnerability.NONE
    calls: tuple[Call, ...] = ()
    outcome: Outcome = _UNSETTLED
    dummy: int = 0
    played: tuple[Card, ...] = ()

    @property
    def contract(self) -> Contract:
        if self.outcome.contract is None:
            raise IllegalError("there is no contract")
        return self.outcome.contract

    @property
    def declarer(self) -> Seat:
        if self.outcome.declarer is None:
            raise IllegalError("there is no declarer")
        return self.outcome.declarer

    @cached_property
    def history(self) -> PlayHistory:
        bits = [card.bit for card in self.played]
        seats = order_of_play(bits, self.declarer.after(), self.trump)
        spent, voids = [0] * 4, [0] * 4
        for place, bit in enumerate(bits):
            spent[seats[place]] |= 1 << bit
            if SUIT_OF[bit] != (led := SUIT_OF[bits[place & ~3]]):
                voids[seats[place]] |= led
        return PlayHistory(tuple(seats[:-1]), tuple(seats[4::4]), tuple(spent), tuple(voids))

    @property
    def trump(self) -> int:
        """A suit's number, or 4 for notrump."""
        return self.contract.strain.trump

    @property
    def dummy_seat(self) -> Seat:
        return self.declarer.partner

    @property
    def is_declaring(self) -> bool:
        return self.seat == self.declarer

    @property
    def trick(self) -> tuple[Card, ...]:
        """The cards on the table."""
        return self.played[len(self.played) // 4 * 4 :]

    @property
    def trick_leader(self) -> Seat:
        winners = self.history.winners
        return winners[-1] if winners else self.declarer.after()

    @property
    def turn(self) -> Seat:
        """The seat whose call or card is next."""
        if self.outcome.contract is None:
            return self.dealer.after(len(self.calls))
        return self.trick_leader.after(len(self.played))

    @property
    def tricks_left(self) -> int:
        """With the one on the table."""
        return HAND_SIZE - len(self.played) // 4

    @property
    def declarer_tricks(self) -> int:
        return sum(winner.side == self.declarer.side for winner in self.history.winners)

    @property
    def tricks_needed(self) -> int:
        """How many more make the contract."""
        return BOOK + self.contract.level - self.declarer_tricks

    def total_after_claim(self, tricks: int) -> int:
        """Declarer's, if this player's side takes so many of the tricks left."""
        is_declarers = self.seat.side == self.declarer.side
        return self.declarer_tricks + (tricks if is_declarers else self.tricks_left - tricks)

    @cached_property
    def seen(self) -> tuple[int, ...]:
        """By seat, the cards that it is known to have been dealt."""
        seen = list(self.history.spent)
        seen[self.seat] |= self.hand
        seen[self.dummy_seat] |= self.dummy
        return tuple(seen)

    @property
    def hidden_seats(self) -> list[Seat]:
        own = self.seat if self.hand else None
        dummy = self.dummy_seat if self.dummy else None
        return [seat for seat in SEATS if seat not in (own, dummy)]

    @property
    def unseen(self) -> int:
        return WHOLE_PACK - sum(self.seen)

    def held(self, seat: Seat) -> int:
        """What an open hand still holds. It is 0 for a hidden one."""
        return self.seen[seat] & ~self.history.spent[seat]

    def legal_cards(self) -> list[Card]:
        """Of an open hand whose turn it is, from the top spade down."""
        hand = self.held(self.turn)
        return cards_in((self.trick and hand & SUIT_OF[self.trick[0].bit]) or hand)

    def with_dummy(self, dummy: int) -> "PlayerView":
        """Raises IllegalError unless these can be dummy's 13 cards."""
        if dummy.bit_count() != HAND_SIZE:
            raise IllegalError(f"dummy has 13 cards, not {dummy.bit_count()}")
        if taken := dummy & (sum(self.seen) - self.seen[self.dummy_seat]):
            raise IllegalError(f"{' '.join(card_names(taken))} cannot be dummy's: already seen")
        return replace(self, dummy=dummy)

    def after(self, card: Card) -> "PlayerView":
        """Raises IllegalError if what this player knows shows that the card cannot be played."""
        if objection := self.objection_to(card):
            raise IllegalError(objection)
        return replace(self, played=(*self.played, card))

    def objection_to(self, card: Card) -> str:
        """Why this player knows that the card cannot be played next. Empty if it may be."""
        cause = self._fault_of(card) or replace(self, played=(*self.played, card))._crowding()
        return cause and f"{self.turn.label} cannot play {card}: {cause}"

    def _fault_of(self, card: Card) -> str:
        bit, turn = 1 << card.bit, self.turn
        if not self.tricks_left:
            return "the last trick is over"
        if card in self.played:
            return f"it was played at trick {self.played.index(card) // 4 + 1}"
        if owner := [seat for seat in SEATS if seat != turn and self.seen[seat] & bit]:
            return f"it is {owner[0].label}'s card"
        if turn in self.hidden_seats:
            has_shown_out = self.history.voids[turn] & bit
            return f"{turn.label} has shown out of {card.suit.label}" if has_shown_out else ""
        if not self.held(turn) & bit:
            return "it is not in that hand"
        return "" if card in self.legal_cards() else f"{self.trick[0].suit.label} must be followed"

    def _crowding(self) -> str:
        """Whether the suits that the hidden hands have shown out of leave room for their cards."""
        hidden, voids = self.hidden_seats, self.history.voids
        if len(hidden) != 2:
            return ""
        if nobodys := self.unseen & voids[hidden[0]] & voids[hidden[1]]:
            return f"nobody else can hold {' '.join(card_names(nobodys))}"
        for seat in hidden:
            if (self.unseen & ~voids[seat]).bit_count() < HAND_SIZE - self.seen[seat].bit_count():
                return f"too few cards would be left for {seat.label}, so somebody has revoked"
        return ""


def controller(seat: Seat, declarer: Seat) -> Seat:
    """Who chooses that seat's cards."""
    return declarer if seat.side == declarer.side else seat

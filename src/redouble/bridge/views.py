"""What one player may know during the play. The robot is handed nothing else."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from redouble.bridge.boards import Board, Vulnerability
from redouble.bridge.cards import (
    HAND_SIZE,
    SEATS,
    WHOLE_PACK,
    Card,
    Seat,
    card_names,
    cards_in,
)
from redouble.bridge.errors import IllegalError
from redouble.bridge.positions import SUIT_OF, winning_place
from redouble.bridge.scoring import BOOK, Contract


class PlayHistory(NamedTuple):
    """The play so far. `players` has each card's seat. `spent` and `voids` are by seat: the cards
    that it has played, and all those of the suits that it has shown out of."""

    players: tuple[Seat, ...]
    winners: tuple[Seat, ...]
    spent: tuple[int, ...]
    voids: tuple[int, ...]


@dataclass(frozen=True)
class PlayerView:
    """`seat` is a defender, or declarer, who also plays dummy's cards. `hand` and `dummy` are as
    dealt, and `dummy` is 0 until it is seen. `calls` is the whole auction, or empty if unknown."""

    seat: Seat
    hand: int
    contract: Contract
    declarer: Seat
    dealer: Seat = Seat.NORTH
    vulnerability: Vulnerability = Vulnerability.NONE
    calls: tuple[str, ...] = ()
    dummy: int = 0
    played: tuple[Card, ...] = ()

    @classmethod
    def of(cls, board: Board, seat: Seat, played: Iterable[Card] = ()) -> "PlayerView":
        """Dummy's is declarer's."""
        contract, declarer, played = board.contract, board.declarer, tuple(played)
        if contract is None or declarer is None:
            raise IllegalError(f"board {board.number} has no contract and declarer to play")
        if board.deal.size != HAND_SIZE:
            raise IllegalError(f"board {board.number} is an ending; the robot plays whole deals")
        hands, seat = board.deal.hands, controller(seat, declarer)
        dummy = hands[declarer.after(2)] if played else 0
        conditions = board.dealer, board.vulnerability, board.auction
        return cls(seat, hands[seat], contract, declarer, *conditions, dummy, played)

    @cached_property
    def course(self) -> PlayHistory:
        players: list[Seat] = []
        winners: list[Seat] = []
        spent, voids, leader = [0] * 4, [0] * 4, self.declarer.after()
        for start in range(0, len(self.played), 4):
            trick = [card.bit for card in self.played[start : start + 4]]
            for place, bit in enumerate(trick):
                players.append(seat := leader.after(place))
                spent[seat] |= 1 << bit
                if bit >> 4 != trick[0] >> 4:
                    voids[seat] |= SUIT_OF[trick[0]]
            if len(trick) == 4:
                winners.append(leader := leader.after(winning_place(trick, self.trump)))
        return PlayHistory(tuple(players), tuple(winners), tuple(spent), tuple(voids))

    @property
    def trump(self) -> int:
        """A suit's number, or 4 for notrump."""
        return self.contract.strain.trump

    @property
    def dummy_seat(self) -> Seat:
        return self.declarer.after(2)

    @property
    def is_declaring(self) -> bool:
        return self.seat == self.declarer

    @property
    def trick(self) -> tuple[Card, ...]:
        """The cards on the table."""
        return self.played[len(self.played) // 4 * 4 :]

    @property
    def trick_leader(self) -> Seat:
        winners = self.course.winners
        return winners[-1] if winners else self.declarer.after()

    @property
    def turn(self) -> Seat:
        """The seat whose card is next."""
        return self.trick_leader.after(len(self.played))

    @property
    def tricks_left(self) -> int:
        """With the one on the table."""
        return HAND_SIZE - len(self.played) // 4

    @property
    def declarer_tricks(self) -> int:
        return sum(winner.side == self.declarer.side for winner in self.course.winners)

    @property
    def tricks_needed(self) -> int:
        """How many more make the contract."""
        return BOOK + self.contract.level - self.declarer_tricks

    def total_after_claim(self, tricks: int) -> int:
        """Declarer's, if this player's side takes so many of the tricks left."""
        return self.declarer_tricks + (tricks if self.is_declaring else self.tricks_left - tricks)

    @cached_property
    def seen(self) -> tuple[int, ...]:
        """By seat, the cards that it is known to have been dealt."""
        seen = list(self.course.spent)
        seen[self.seat] |= self.hand
        seen[self.dummy_seat] |= self.dummy
        return tuple(seen)

    @property
    def hidden_seats(self) -> list[Seat]:
        open_seats = (self.seat, self.dummy_seat if self.dummy else self.seat)
        return [seat for seat in SEATS if seat not in open_seats]

    @property
    def unseen(self) -> int:
        return WHOLE_PACK - sum(self.seen)

    def held(self, seat: Seat) -> int:
        """What an open hand still holds. It is 0 for a hidden one."""
        return self.seen[seat] & ~self.course.spent[seat]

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
        later = replace(self, played=(*self.played, card))
        if objection := self._objection_to(card) or later._crowding():
            raise IllegalError(f"{self.turn.label} cannot play {card}: {objection}")
        return later

    def _objection_to(self, card: Card) -> str:
        bit, turn = 1 << card.bit, self.turn
        if not self.tricks_left:
            return "the last trick is over"
        if card in self.played:
            return f"it was played at trick {self.played.index(card) // 4 + 1}"
        if owner := [seat for seat in SEATS if seat != turn and self.seen[seat] & bit]:
            return f"it is {owner[0].label}'s card"
        if turn in self.hidden_seats:
            has_shown_out = self.course.voids[turn] & bit
            return f"{turn.label} has shown out of {card.suit.label}" if has_shown_out else ""
        if not self.held(turn) & bit:
            return "it is not in that hand"
        return "" if card in self.legal_cards() else f"{self.trick[0].suit.label} must be followed"

    def _crowding(self) -> str:
        """Whether the suits that the hidden hands have shown out of leave room for their cards."""
        hidden, voids = self.hidden_seats, self.course.voids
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

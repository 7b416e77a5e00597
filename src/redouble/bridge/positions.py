"""A deal in the course of its play."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field

from redouble.bridge.cards import (
    SEATS,
    WHOLE_PACK,
    WHOLE_SUIT,
    Card,
    Seat,
    Suit,
    card_names,
    cards_in,
    cards_of,
    parse_cards,
)
from redouble.bridge.deals import Deal
from redouble.bridge.errors import IllegalError
from redouble.bridge.scoring import Strain

# By a card's bit, all the cards of its suit.
SUIT_OF = [cards_of(WHOLE_SUIT, bit // 16) for bit in range(64)]


def winning_place(trick: Sequence[int], trump: int) -> int:
    """Of cards by their bits, in the order played."""
    best = trick[0]
    for bit in trick:
        if bit > best if bit >> 4 == best >> 4 else bit >> 4 == trump:
            best = bit
    return trick.index(best)


@dataclass(frozen=True, init=False)
class Position:
    """`leader` leads to the first trick of `deal`, and `played` are the cards so far, in order.

    `hands` are the cards still held, `trick` those on the table, and `winners` the seats that won
    the finished tricks.
    """

    deal: Deal
    strain: Strain
    leader: Seat
    played: tuple[Card, ...]
    hands: tuple[int, ...] = field(compare=False, repr=False)
    winners: tuple[Seat, ...] = field(compare=False, repr=False)

    def __init__(
        self,
        deal: Deal | str,
        strain: Strain | Suit | str,
        leader: Seat | str,
        played: str | Card | Iterable[Card | str] = (),
    ) -> None:
        deal = Deal.parse(deal)
        self._start(deal, Strain.parse(strain), Seat.parse(leader), deal.hands)
        self._add(parse_cards(played))

    def _start(self, deal: Deal, strain: Strain, leader: Seat, hands: tuple[int, ...]) -> None:
        vars(self).update(
            deal=deal, strain=strain, leader=leader, played=(), hands=hands, winners=()
        )

    @property
    def trick(self) -> tuple[Card, ...]:
        return self.played[4 * len(self.winners) :]

    @property
    def trick_leader(self) -> Seat:
        return self.winners[-1] if self.winners else self.leader

    @property
    def turn(self) -> Seat:
        """The seat to play."""
        return self.trick_leader.after(len(self.played))

    @property
    def tricks_left(self) -> int:
        """With the one on the table."""
        return self.deal.size - len(self.winners)

    def tricks_won(self, seat: Seat | str) -> int:
        """By the seat and its partner."""
        side = Seat.parse(seat).side
        return sum(winner.side == side for winner in self.winners)

    def legal_cards(self) -> list[Card]:
        """From the top spade down."""
        return cards_in(self._playable())

    def play(self, cards: str | Card | Iterable[Card | str]) -> "Position":
        """The position after one more card, or several."""
        position = copy(self)
        position._add(parse_cards(cards))
        return position

    def undo(self) -> "Position":
        """The position before the last card."""
        if not self.played:
            raise IllegalError("no card has been played")
        return Position(self.deal, self.strain, self.leader, self.played[:-1])

    def _playable(self) -> int:
        hand = self.hands[self.turn]
        following = hand & SUIT_OF[self.trick[0].bit] if self.trick else 0
        return following or hand

    def _add(self, cards: tuple[Card, ...]) -> None:
        """Only for a position that nobody has yet seen. It runs for every card of a file."""
        if not cards:
            return
        hands, winners, turn = list(self.hands), list(self.winners), int(self.turn)
        trick, trump = [card.bit for card in self.trick], self.strain.trump
        count = 0
        for card in cards:
            bit, hand = 16 * card.suit + card.rank - 2, hands[turn]
            if not ((trick and hand & SUIT_OF[trick[0]]) or hand) >> bit & 1:
                break
            hands[turn] = hand ^ 1 << bit
            trick.append(bit)
            turn, count = (turn + 1) % 4, count + 1
            if len(trick) == 4:
                turn, trick = (turn + winning_place(trick, trump)) % 4, []
                winners.append(SEATS[turn])
        played = self.played + cards[:count]
        vars(self).update(played=played, hands=tuple(hands), winners=tuple(winners))
        if count < len(cards):
            raise IllegalError(self._objection_to(cards[count]))

    def _objection_to(self, card: Card) -> str:
        owner, turn = self.deal.owner(card), self.turn
        where = f"trick {len(self.winners) + 1}"
        if not self.tricks_left:
            return f"{card} cannot be played: the last trick is over"
        if card in self.played:
            return (
                f"{where}: {card} was already played, at trick {self.played.index(card) // 4 + 1}"
            )
        if owner is None:
            return f"{where}: {self._objection_to_undealt(card)}"
        if owner != turn:
            return f"{where}: {turn.label} is to play, but {card} is {owner.label}'s card"
        return (
            f"{where}: {card} is a revoke: {turn.label} must follow to {self.trick[0]}, "
            f"and holds {' '.join(card_names(self._playable()))}"
        )

    def _objection_to_undealt(self, card: Card) -> str:
        return f"{self.turn.label} is to play, and no hand holds {card}"


class _PartialPosition(Position):
    """Of a deal with unknown hands. In `hands`, each of those has all the cards it may hold."""

    def __init__(self, deal: Deal, strain: Strain, leader: Seat, played: Iterable[Card]) -> None:
        unseen = WHOLE_PACK - sum(deal.hands)
        self._start(deal, strain, leader, tuple(hand or unseen for hand in deal.hands))
        self._add(tuple(played))

    def _playable(self) -> int:
        if self.deal.hands[self.turn]:
            return super()._playable()
        return self.hands[self.turn] if self.tricks_left else 0

    def _add(self, cards: tuple[Card, ...]) -> None:
        for card in cards:
            if not self._playable() >> card.bit & 1:
                raise IllegalError(self._objection_to(card))
            hands = [hand & ~(1 << card.bit) for hand in self.hands]
            trick, winners = [each.bit for each in (*self.trick, card)], self.winners
            if SUIT_OF[card.bit] != SUIT_OF[trick[0]]:
                hands[self.turn] &= ~SUIT_OF[trick[0]]
            if len(trick) == 4:
                winners += (self.trick_leader.after(winning_place(trick, self.strain.trump)),)
            vars(self).update(played=(*self.played, card), hands=tuple(hands), winners=winners)

    def _objection_to_undealt(self, card: Card) -> str:
        why = "does not hold it" if self.deal.hands[self.turn] else "has shown out of its suit"
        return f"{self.turn.label} is to play {card}, but {why}"


def recorded_position(
    deal: Deal, strain: Strain, leader: Seat, played: Iterable[Card] = ()
) -> Position:
    """For following a record, and not for solving: the deal may have unknown hands."""
    return (_PartialPosition if deal.is_partial else Position)(deal, strain, leader, played)

"""The play of a deal: who wins a trick, who plays next, and which cards are legal."""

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

# All the cards of a suit: by the suit's number, and by the bit of any of its cards.
SUITS = [cards_of(WHOLE_SUIT, suit) for suit in range(4)]
SUIT_OF = [SUITS[bit // 16] for bit in range(64)]
_CLOCKWISE_FROM = [SEATS[seat:] + SEATS[:seat] for seat in SEATS]


def winning_place(trick: Sequence[int], trump: int) -> int:
    """Which of a trick's cards is winning it. They are given by their bits, as played."""
    best = trick[0]
    for bit in trick:
        if bit > best if bit >> 4 == best >> 4 else bit >> 4 == trump:
            best = bit
    return trick.index(best)


def order_of_play(cards: Sequence[int], leader: Seat, trump: int) -> list[Seat]:
    """The seat that plays each card, and then the seat to play next. The cards are given by their
    bits, from a lead. Every fourth seat after the leader is therefore the winner of a trick."""
    seats = list(_CLOCKWISE_FROM[leader])
    for start in range(0, len(cards) - 3, 4):
        seats += _CLOCKWISE_FROM[seats[start + winning_place(cards[start : start + 4], trump)]]
    return seats[: len(cards) + 1]


@dataclass(frozen=True, init=False)
class Position:
    """A deal at some point in its play, with all four hands in view, as the solver takes it.

    `leader` leads to the first trick of `deal`, and `played` are the cards so far, in order.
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
        hands, start = list(self.hands), len(self.trick)
        bits = [16 * card.suit + card.rank - 2 for card in self.trick + cards]
        seats, end = order_of_play(bits, self.trick_leader, self.strain.trump), len(bits)
        for place in range(start, end):
            bit, hand = bits[place], hands[seats[place]]
            # A lead always follows its own suit.
            if not (hand & SUIT_OF[bits[place & ~3]] or hand) >> bit & 1:
                end = place
                break
            hands[seats[place]] = hand ^ 1 << bit
        vars(self).update(
            played=self.played + cards[: end - start],
            hands=tuple(hands),
            winners=(*self.winners, *seats[4 : end + 1 : 4]),
        )
        if end < len(bits):
            raise IllegalError(self._objection_to(cards[end - start]))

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
    """A position with unknown hands. In `hands`, each of those has all the cards it may hold."""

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
            trick = [each.bit for each in (*self.trick, card)]
            if SUIT_OF[card.bit] != SUIT_OF[trick[0]]:
                hands[self.turn] &= ~SUIT_OF[trick[0]]
            seats = order_of_play(trick, self.trick_leader, self.strain.trump)
            winners = (*self.winners, *seats[4:])
            vars(self).update(played=(*self.played, card), hands=tuple(hands), winners=winners)

    def _objection_to_undealt(self, card: Card) -> str:
        why = "does not hold it" if self.deal.hands[self.turn] else "has shown out of its suit"
        return f"{self.turn.label} is to play {card}, but {why}"


def recorded_position(
    deal: Deal, strain: Strain, leader: Seat, played: Iterable[Card] = ()
) -> Position:
    """For following a record, and not for solving: the deal may have unknown hands."""
    return (_PartialPosition if deal.is_partial else Position)(deal, strain, leader, played)

"""Positions and results, as GIB prints them."""

from redouble.bridge.cards import Card, Seat, Suit, holding_in, holding_text
from redouble.bridge.positions import Position
from redouble.bridge.scoring import Strain

_COLUMN = 20


def situation(position: Position) -> str:
    north, east, south, west = map(_hand, position.hands)
    rows = [
        *(" " * _COLUMN + suit for suit in north),
        *(left.ljust(2 * _COLUMN) + right for left, right in zip(west, east, strict=True)),
        *(" " * _COLUMN + suit for suit in south),
    ]
    trumps = "no" if position.strain is Strain.NOTRUMP else position.strain.label
    return "\n".join(["", *rows, "", f"{_turn(position)}; {trumps} trumps"])


def _hand(cards: int) -> list[str]:
    holdings = [" ".join(holding_text(holding_in(cards, suit))) for suit in Suit]
    return [f"{suit.letter}  {holdings[suit].replace('T', '10') or '---'}" for suit in Suit]


def _turn(position: Position) -> str:
    if not position.tricks_left:
        return "No cards are left"
    if not position.trick:
        return f"{position.turn.label} to lead"
    lead, *others = position.trick
    names = [str(lead), *(str(card).removeprefix(lead.suit.letter) for card in others)]
    return f"{position.turn.label} to play to {', '.join(names).replace('T', '10')}"


def sentence(position: Position, tricks: int) -> str:
    """Deal's `gib.tcl` looks for the first line. It leaves out tricks that are over."""
    text = f" South can take {tricks} trick{'s' * (tricks != 1)}."
    if position.winners:
        won = position.tricks_won(Seat.SOUTH)
        text += f"\n With {won} already won, that is {won + tricks} in all."
    return text


def history(position: Position) -> str:
    """A trick to a line, after its leader."""
    leaders = (position.leader, *position.winners)
    return "\n".join(
        f"{leaders[start // 4].letter}: {' '.join(map(str, position.played[start : start + 4]))}"
        for start in range(0, len(position.played), 4)
    )


def card_values(values: dict[Card, int], goal: int | None = None) -> str:
    """A card to a line. Deal's `gib.tcl` looks for the signs."""
    return "\n".join(
        f"{card}{'' if goal is None else '+' if tricks >= goal else '-'} {tricks}"
        for card, tricks in values.items()
    )

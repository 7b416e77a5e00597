"""Positions and results, as GIB prints them."""

from collections.abc import Mapping, Sequence

from redouble.bridge.cards import Card, Seat, Suit, holding_in, holding_text
from redouble.bridge.positions import Position
from redouble.bridge.scoring import Strain

_COLUMN = 20


def situation(position: Position, *, in_colour: bool) -> str:
    trumps = "no" if position.strain is Strain.NOTRUMP else position.strain.label
    turn = turn_text(position.turn, position.trick) if position.tricks_left else "No cards are left"
    hands = dict(zip(Seat, position.hands, strict=True))
    return f"\n{diagram(hands, in_colour=in_colour)}\n\n{turn}; {trumps} trumps"


def diagram(hands: Mapping[Seat, int], *, in_colour: bool) -> str:
    """Of the seats that are given."""
    north, east, south, west = (_hand(hands[s]) if s in hands else [""] * 4 for s in Seat)
    rows = [
        *(" " * _COLUMN + suit for suit in north),
        *(left.ljust(2 * _COLUMN) + right for left, right in zip(west, east, strict=True)),
        *(" " * _COLUMN + suit for suit in south),
    ]
    if in_colour:
        rows = [_red(row) if row.lstrip().startswith(("H", "D")) else row for row in rows]
    return "\n".join(row.rstrip() for row in rows if row.strip())


def card_text(card: Card, *, in_colour: bool) -> str:
    return _red(str(card)) if in_colour and card.suit.letter in "HD" else str(card)


def _red(text: str) -> str:
    return f"\x1b[31m{text.rstrip()}\x1b[0m"


def _hand(cards: int) -> list[str]:
    holdings = [" ".join(holding_text(holding_in(cards, suit))) for suit in Suit]
    return [f"{suit.letter}  {holdings[suit].replace('T', '10') or '---'}" for suit in Suit]


def turn_text(turn: Seat, trick: Sequence[Card]) -> str:
    if not trick:
        return f"{turn.label} to lead"
    lead, *others = trick
    names = [str(lead), *(str(card).removeprefix(lead.suit.letter) for card in others)]
    return f"{turn.label} to play to {', '.join(names).replace('T', '10')}"


def spelled(call_or_contract: object) -> str:
    """GIB has one letter for notrump, and its callers read two characters."""
    return str(call_or_contract).replace("NT", "N")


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

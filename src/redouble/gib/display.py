"""Hands, cards and turns in GIB's notation, for the dialogue and the double-dummy mode alike."""

from collections.abc import Mapping, Sequence

from redouble.bridge.cards import Card, Seat, Suit, holding_in, holding_text

_COLUMN = 20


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


def turn_text(turn: Seat, trick: Sequence[Card]) -> str:
    if not trick:
        return f"{turn.label} to lead"
    lead, *others = trick
    names = [str(lead), *(str(card).removeprefix(lead.suit.letter) for card in others)]
    return f"{turn.label} to play to {', '.join(names).replace('T', '10')}"


def spelled(call_or_contract: object) -> str:
    """GIB has one letter for notrump, and its callers read two characters."""
    return str(call_or_contract).replace("NT", "N")


def _red(text: str) -> str:
    return f"\x1b[31m{text.rstrip()}\x1b[0m"


def _hand(cards: int) -> list[str]:
    holdings = [" ".join(holding_text(holding_in(cards, suit))) for suit in Suit]
    return [f"{suit.letter}  {holdings[suit].replace('T', '10') or '---'}" for suit in Suit]

"""The part of a recorded auction or play that the laws allow."""

from collections.abc import Sequence

from redouble.bridge.auctions import IllegalCallError, Outcome, outcome
from redouble.bridge.cards import Card, Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import IllegalError
from redouble.bridge.positions import Position, recorded_position


def legal_calls(calls: Sequence[str], dealer: Seat) -> tuple[tuple[str, ...], Outcome, str]:
    """Last comes what is wrong with the next call, if there is one."""
    try:
        return tuple(calls), outcome(calls, dealer), ""
    except IllegalCallError as error:
        kept = tuple(calls[: error.place])
        return kept, outcome(kept, dealer), str(error)


def legal_play(cards: Sequence[Card], deal: Deal, bid: Outcome) -> tuple[Position | None, str]:
    """The position after the legal cards, and what is wrong with the next, if there is one."""
    if bid.contract is None or bid.declarer is None:
        return None, "cards are played, but there is no contract or no declarer" if cards else ""
    position = recorded_position(deal, bid.contract.strain, bid.declarer.after())
    try:
        return position.play(cards), ""
    except IllegalError as error:
        cause = str(error)
    for card in cards:
        if card not in position.legal_cards():
            break
        position = position.play(card)
    return position, cause


def what_is_kept(cause: str, number: int, count: int, noun: str) -> str:
    return f"{cause}; board {number} keeps the {count} {noun}{'s' * (count != 1)} before it"

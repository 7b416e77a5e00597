"""Finds the hidden holding on which a choice turns, and says it in a player's words."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from redouble.analysis.review.trials import Sample, Truths
from redouble.bridge.cards import WHOLE_SUIT, Seat, Suit, cards_in, cards_of
from redouble.robot.play.holdings import LENGTH, POINTS, holdings_of

_TEN = 10
# A holding is named if it is there on this share of the layouts that gain, and goes with the gain
# so closely (as a squared correlation) that no holding would by chance.
_COVERED, _CORRELATED, _FEWEST_LAYOUTS = 0.8, 0.16, 8


def share_of(share: float) -> str:
    """`none`, `all`, or from `1 %` to `99 %`."""
    if not 0 < share < 1:
        return "all" if share else "none"
    return f"{min(max(round(100 * share), 1), 99)} %"


def key_holding(sample: Sample, gains: Truths, names: Mapping[Seat, str], unseen: int) -> str:
    """Such as "mostly when West has the SQ", or nothing. `names` are those of the hidden seats."""
    share = sample.mean(gains)
    if gains.all() or (gains.sum() < _FEWEST_LAYOUTS and not sample.is_complete):
        return ""
    best, words = _CORRELATED, ""
    for text, holds in _holdings(sample, names, unseen):
        if holds.all() or not holds.any():
            continue
        often, both = sample.mean(holds), sample.mean(holds & gains)
        link = both - often * share
        closeness = link * abs(link) / (often * (1 - often) * share * (1 - share) or 1)
        if both >= _COVERED * share and closeness > best + 1e-9:
            best, words = closeness, f"{'mostly ' if (gains & ~holds).any() else ''}when {text}"
    return words


def _holdings(
    sample: Sample, names: Mapping[Seat, str], unseen: int
) -> Iterator[tuple[str, Truths]]:
    """The plainest first, since the first of equals is named."""
    held = {name: sample.hands[:, seat] for seat, name in names.items()}
    for suit in Suit:
        cards = cards_in(unseen & cards_of(WHOLE_SUIT, suit))
        for card in (card for card in cards if card.rank >= _TEN or card == cards[0]):
            for name, hands in held.items():
                yield f"{name} has the {card}", hands & np.uint64(1 << card.bit) > 0
    for name, hands in held.items():
        holdings = holdings_of(hands)
        for suit, lengths in zip(Suit, LENGTH[holdings], strict=True):
            for length in sorted(set(lengths.tolist())):
                yield f"{name} was dealt {_cards(length, suit)}", lengths == length
            for length in sorted(set(lengths.tolist())):
                yield f"{name} was dealt at least {_cards(length, suit)}", lengths >= length
                yield f"{name} was dealt at most {_cards(length, suit)}", lengths <= length
        points = POINTS[holdings].sum(axis=0)
        for count in sorted(set(points.tolist())):
            yield f"{name} has {count} points or more", points >= count
            yield f"{name} has {count} points or fewer", points <= count


def _cards(length: int, suit: Suit) -> str:
    return f"one {suit.label[:-1]}" if length == 1 else f"{length or 'no'} {suit.label}"


def seat_names(hidden: Sequence[Seat], player: Seat, declarer: Seat | None) -> dict[Seat, str]:
    """As the player would speak of them."""
    roles = {declarer: "declarer", player.partner: "partner"}
    return {seat: roles.get(seat, seat.label) for seat in hidden}

"""Finds the hidden holding on which a choice turns, and says it in a player's words."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from redouble.analysis.review.trials import TriedLayouts, Truths
from redouble.bridge.cards import Seat, Suit, cards_in
from redouble.bridge.positions import SUITS
from redouble.robot.play.holdings import LENGTH, POINTS, Hands, holdings_of

_TEN = 10
# A holding is named if it is there on this share of the layouts that gain, and goes with the gain
# so closely (as a squared correlation) that no holding would by chance.
_COVERED, _CORRELATED, _FEWEST_LAYOUTS = 0.8, 0.25, 8
# What the plainer kinds of holding count for, against a length in some other suit or the points.
_HONOUR, _SAME_SUIT = 1.2, 1.3


def share_of(share: float) -> str:
    """`none`, `all`, or from `1 %` to `99 %`."""
    if not 0 < share < 1:
        return "all" if share else "none"
    return f"{min(max(round(100 * share), 1), 99)} %"


def key_holding(
    sample: TriedLayouts,
    gains: Truths,
    names: Mapping[Seat, str],
    unseen: int,
    suits: Collection[Suit],
) -> str:
    """Such as "mostly when West has the SQ", or nothing. `names` are those of the hidden seats,
    and `suits` those that the choice is about."""
    share, best, words = sample.mean(gains), 0.0, ""
    if share > _COVERED or gains.sum() < (1 if sample.is_complete else _FEWEST_LAYOUTS):
        return ""
    for seat, name in names.items():
        for text, holds, plainness in _holdings(sample.hands[:, seat], unseen, suits):
            if holds.all() or (both := sample.mean(holds & gains)) < _COVERED * share:
                continue
            often = sample.mean(holds)
            link = both - often * share
            closeness = link * abs(link) / (often * (1 - often) * share * (1 - share))
            if closeness >= _CORRELATED and plainness * closeness > best + 1e-9:
                best = plainness * closeness
                words = f"{'mostly' if (gains & ~holds).any() else 'only'} when {name} {text}"
    return words


def _holdings(
    hands: Hands, unseen: int, suits: Collection[Suit]
) -> Iterator[tuple[str, Truths, float]]:
    """What may be said of a hidden hand, where it is true, and how plain a thing it is to say."""
    holdings = holdings_of(hands)
    for suit, lengths in zip(Suit, LENGTH[holdings], strict=True):
        plainness, seen = _SAME_SUIT if suit in suits else 1, sorted(set(lengths.tolist()))
        cards = cards_in(unseen & SUITS[suit])
        for card in (card for card in cards if card.rank >= _TEN or card == cards[0]):
            has = hands & np.uint64(1 << card.bit) > 0
            yield f"has the {card}", has, plainness * _HONOUR
            for length, word in ((1, "singleton"), (2, "doubleton")):
                yield f"was dealt the {card} {word}", has & (lengths == length), plainness
        for length in seen:
            yield f"was dealt {_cards(length, suit)}", lengths == length, plainness
        for length in seen:
            yield f"was dealt at least {_cards(length, suit)}", lengths >= length, plainness
            yield f"was dealt at most {_cards(length, suit)}", lengths <= length, plainness
    # In the play, points only stand in for some honour.
    points = POINTS[holdings].sum(axis=0)
    for count in () if suits else sorted(set(points.tolist())):
        yield f"has {count} points or more", points >= count, 1
        yield f"has {count} points or fewer", points <= count, 1


def _cards(length: int, suit: Suit) -> str:
    return f"one {suit.label[:-1]}" if length == 1 else f"{length or 'no'} {suit.label}"


def seat_names(hidden: Sequence[Seat], player: Seat, declarer: Seat | None) -> dict[Seat, str]:
    """As the player would speak of them."""
    roles = {declarer: "declarer", player.partner: "partner"}
    return {seat: roles.get(seat, seat.label) for seat in hidden}

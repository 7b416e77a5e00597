"""Holds a hand to the limits that an explanation or a known system sets. It may still break them,
since a player may be wrong or may mislead, but each point or card beyond makes it less likely."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.robot.layers import SCORE_UNIT
from redouble.robot.play.holdings import Hands
from redouble.robot.reading.counts import (
    A_SUIT,
    ACES,
    HIGH_CARDS,
    KINGS,
    SHORTNESS,
    VALUES,
    counts_of,
)
from redouble.robot.reading.notes import Promise

# In scores, for each point or card beyond an explanation, and for any number of them.
_A_POINT, _A_CARD, _MOST = 2, 7, 20
# A limit of the book's counts for so much of an explanation's.
FOR_PEOPLE, FOR_A_ROBOT = 0.2, 0.5
# Where one hand in so many is at the end of a sample's range, a rule ends it, and not chance.
_AT_A_LIMIT, _FEWEST_HANDS, _NARROW = 5, 32, 4
_LENGTHS = range(0, 4 * A_SUIT, A_SUIT)
_KEY_CARDS = range(A_SUIT - 1, 4 * A_SUIT, A_SUIT)


class Limit(NamedTuple):
    """`place` is a count's in COUNTS, and `cost` is for each step beyond the ends."""

    place: int
    least: int
    most: int
    cost: float


def promised(promise: Promise) -> Iterator[Limit]:
    for suit, ends in promise.lengths.items():
        yield Limit(_LENGTHS[suit], *ends, _A_CARD)
    if promise.points:
        yield Limit(HIGH_CARDS, *promise.points, _A_POINT)
    if promise.is_balanced:
        yield Limit(SHORTNESS, 0, 1, _A_POINT)


def shown_by(hands: Hands, weight: float) -> Iterator[Limit]:
    """From a sample of the hands that the book bids so."""
    counts = counts_of(hands)
    least, most = (
        np.where(
            _AT_A_LIMIT * (counts == ends).sum(axis=0) >= max(len(hands), _FEWEST_HANDS),
            ends,
            otherwise,
        )
        for ends, otherwise in ((counts.min(axis=0), 0), (counts.max(axis=0), VALUES))
    )
    for count in (*_LENGTHS, HIGH_CARDS, ACES, KINGS, *_KEY_CARDS):
        cost = _A_POINT if count == HIGH_CARDS else _A_CARD
        # Most suits' key cards just repeat the aces.
        if count not in _KEY_CARDS or most[count] == least[count]:
            yield Limit(count, int(least[count]), int(most[count]), weight * cost)


def narrow_range(hands: Hands) -> Iterator[Limit]:
    """Of points, as for a notrump opening, if a sample of the book's hands has one."""
    points = counts_of(hands)[:, HIGH_CARDS]
    if len(hands) >= _FEWEST_HANDS and points.max() - points.min() < _NARROW:
        yield Limit(HIGH_CARDS, int(points.min()), int(points.max()), _A_POINT / 2)


def hold_to(limit: Limit, terms: NDArray[np.int32]) -> None:
    """`terms` are one seat's."""
    values = np.arange(VALUES)
    costs = np.minimum(limit.cost * abs(values - values.clip(limit.least, limit.most)), _MOST)
    terms[limit.place] -= (SCORE_UNIT * costs).astype(np.int32)[:, None]

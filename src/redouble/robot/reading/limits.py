"""Holds a hand to the limits that an explanation or a known system sets. It may still break them,
since a player may be wrong or may mislead, but each point or card beyond makes it less likely."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.auctions import PASS
from redouble.bridge.scoring import Strain
from redouble.robot.bidding.book import EXACT, Bidders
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
from redouble.robot.reading.inputs import HeardCall
from redouble.robot.reading.notes import Promise

# In scores, for each point or card beyond a limit, and for any number of them.
_A_PROMISED_POINT, _A_POINT, _A_CARD, _MOST = 3, 2, 7, 20
# A limit of the book's counts for so much of that.
_FOR_PEOPLE, _FOR_A_ROBOT = 0.2, 0.5
# Where one hand in so many is at the end of a sample's range, a rule ends it, and not chance.
_AT_A_LIMIT, _FEWEST_HANDS = 5, 32
_A_SUIT_SHOWN, _NARROW, _MOST_TO_PRE_EMPT = 4, 4, 13
_LENGTHS = range(0, 4 * A_SUIT, A_SUIT)
_KEY_CARDS = range(A_SUIT - 1, 4 * A_SUIT, A_SUIT)


class Limit(NamedTuple):
    """`place` is a count's in COUNTS, and `cost` is for each step beyond the ends."""

    place: int
    least: int
    most: int
    cost: float


def limits_of(
    heard: Sequence[HeardCall], promises: Sequence[Promise], bidders: Bidders
) -> Iterator[Limit]:
    """From one seat's calls, and their explanations."""
    for promise in promises:
        yield from _promised(promise)
    read = [
        (each, each.hands)
        for each in takewhile(lambda each: each.kind == EXACT, heard)
        if each.hands is not None and len(each.hands) >= _FEWEST_HANDS
    ]
    if read and bidders is Bidders.ROBOT:
        yield from _shown_by(read[-1][1], _FOR_A_ROBOT)
    # People stretch their later natural calls, but keep to a convention and to a first promise.
    elif actions := [(each, hands) for each, hands in read if each.call is not PASS]:
        yield from _first_promise(actions[0][1])
        if conventional := [hands for each, hands in actions if each.is_artificial]:
            yield from _shown_by(conventional[-1], _FOR_PEOPLE)


def opening_limits(opening: HeardCall) -> Iterator[Limit]:
    """Four or five of a suit is a pre-empt, unless the book or an alert says otherwise. Few such
    openings are met in training."""
    call, is_known = opening.call, opening.hands is not None and opening.kind == EXACT
    if call.strain is None or call.strain is Strain.NOTRUMP or is_known or opening.is_artificial:
        return
    if call.level in (4, 5):
        yield Limit(HIGH_CARDS, 0, _MOST_TO_PRE_EMPT, _A_POINT / 2)
        yield Limit(_LENGTHS[call.strain.trump], call.level + 3, VALUES, _FOR_PEOPLE * _A_CARD)


def _promised(promise: Promise) -> Iterator[Limit]:
    for suit, ends in promise.lengths.items():
        yield Limit(_LENGTHS[suit], *ends, _A_CARD)
    if promise.points:
        yield Limit(HIGH_CARDS, *promise.points, _A_PROMISED_POINT)
    if promise.is_balanced:
        yield Limit(SHORTNESS, 0, 1, _A_POINT)


def _shown_by(hands: Hands, weight: float) -> Iterator[Limit]:
    """From a sample of the hands that the book bids so."""
    counts = counts_of(hands)
    least, most = (
        np.where(_AT_A_LIMIT * (counts == ends).sum(axis=0) >= len(hands), ends, otherwise)
        for ends, otherwise in ((counts.min(axis=0), 0), (counts.max(axis=0), VALUES))
    )
    for count in (*_LENGTHS, HIGH_CARDS, ACES, KINGS, SHORTNESS, *_KEY_CARDS):
        cost = _A_POINT if count in (HIGH_CARDS, SHORTNESS) else _A_CARD
        # Most suits' key cards just repeat the aces.
        if count not in _KEY_CARDS or most[count] == least[count]:
            yield Limit(count, int(least[count]), int(most[count]), weight * cost)


def _first_promise(hands: Hands) -> Iterator[Limit]:
    """The least length of a suit, and a narrow range of points such as a notrump's."""
    counts = counts_of(hands)
    least, most = counts.min(axis=0).tolist(), counts.max(axis=0).tolist()
    for count in _LENGTHS:
        if least[count] >= _A_SUIT_SHOWN:
            yield Limit(count, least[count], VALUES, _FOR_PEOPLE * _A_CARD)
    if most[HIGH_CARDS] - least[HIGH_CARDS] < _NARROW:
        yield Limit(HIGH_CARDS, least[HIGH_CARDS], most[HIGH_CARDS], _A_POINT / 2)


def hold_to(limit: Limit, terms: NDArray[np.int32]) -> None:
    """`terms` are one seat's."""
    values = np.arange(VALUES)
    costs = np.minimum(limit.cost * abs(values - values.clip(limit.least, limit.most)), _MOST)
    terms[limit.place] -= (SCORE_UNIT * costs).astype(np.int32)[:, None]

"""The fewest and the most points and cards among the hands that pass a test.

A random sample seldom holds the extremes. So the search adds hands of every shape and strength,
and then climbs from the best by swapping cards. It reports only what some hand has.
"""

from collections.abc import Callable
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import HAND_SIZE, WHOLE_SUIT
from redouble.conditions.evaluators import HIGH_CARD_POINTS, card_points
from redouble.conditions.holdings import HOLDINGS, LENGTHS
from redouble.conditions.shapes import SHAPES
from redouble.robot.bidding.book import Hands

Test: TypeAlias = Callable[[Hands], NDArray[np.bool_]]

_HANDS_A_SHAPE = 48
_WALKERS, _WALK_STEPS = 2048, 40
_CLIMBERS = 128
_ROUNDS_WITHOUT_GAIN = 40
_SHIFTS = np.arange(0, 64, 16, dtype=np.uint64)
_SUIT = np.uint64(WHOLE_SUIT)
_POINTS = card_points(HIGH_CARD_POINTS)
# The aims: to make the points small and then large, and likewise each of the four lengths.
_SIGNS = np.tile([-1, 1], 5)


@cache
def varied_hands() -> Hands:
    """Of every shape alike, and from the weakest to the strongest."""
    random = np.random.default_rng(0)
    lengths = np.repeat(SHAPES, _HANDS_A_SHAPE, axis=0)
    slopes = random.normal(0, 0.08, (len(lengths), 1, 1))
    # These take each suit's top cards, or its bottom ones.
    slopes[::_HANDS_A_SHAPE], slopes[1::_HANDS_A_SHAPE] = 1, -1
    ranks = np.argsort(random.random((len(lengths), 4, HAND_SIZE)) - slopes * np.arange(HAND_SIZE))
    holdings = ((np.arange(HAND_SIZE) < lengths[..., None]) << ranks).sum(axis=2)
    hands: Hands = (holdings.astype(np.uint64) << _SHIFTS).sum(axis=1)
    return hands


def random_walk(fits: Test, known: Hands) -> Hands:
    """Many more hands that fit, from changing the `known` ones card by card."""
    random = np.random.default_rng(0)
    trail = [np.resize(known, _WALKERS)]
    for _ in range(_WALK_STEPS):
        moved = _swapped(trail[-1], random)
        trail.append(np.where(fits(moved), moved, trail[-1]))
    return np.unique(trail)


def ranges(hands: Hands) -> list[tuple[int, int]]:
    """Of the high-card points, and then of each suit's length."""
    ends = (_merits(np.tile(hands, (len(_SIGNS), 1))).max(axis=1) * _SIGNS).tolist()
    return list(zip(ends[::2], ends[1::2], strict=True))


def best_hands(hands: Hands) -> Hands:
    """One for each aim, and so with the same ranges as all."""
    best: Hands = hands[_merits(np.tile(hands, (len(_SIGNS), 1))).argmax(axis=1)]
    return best


def extreme_hands(fits: Test, known: Hands) -> Hands:
    """The best that is found for each aim. The `known` hands all fit."""
    random = np.random.default_rng(0)
    starts = random.permutation(np.concatenate([known, varied_hands()[fits(varied_hands())]]))
    merits = _merits(np.tile(starts, (len(_SIGNS), 1)))
    best = np.argsort(-merits.astype(np.int8), kind="stable")[:, np.arange(_CLIMBERS) % len(starts)]
    climbers, heights = starts[best], np.take_along_axis(merits, best, axis=1)
    idle_rounds = 0
    while idle_rounds < _ROUNDS_WITHOUT_GAIN:
        # A second swap can make up for the first, as where a rule adds length to points.
        moved = _swapped(climbers, random)
        moved[:, ::2] = _swapped(moved[:, ::2], random)
        reached, record = _merits(moved), heights.max(axis=1)
        taken = reached >= heights
        taken[taken.copy()] = fits(moved[taken])
        climbers[taken], heights[taken] = moved[taken], reached[taken]
        # Some join the leader, while the rest keep trying other hills.
        leaders = heights.argmax(axis=1)[:, None]
        joining = random.integers(_CLIMBERS // 2, size=_CLIMBERS // 16)
        climbers[:, joining] = np.take_along_axis(climbers, leaders, axis=1)
        heights[:, joining] = np.take_along_axis(heights, leaders, axis=1)
        idle_rounds = 0 if (heights.max(axis=1) > record).any() else idle_rounds + 1
    found: Hands = climbers[np.arange(len(_SIGNS)), heights.argmax(axis=1)]
    return found


def _merits(hands: Hands) -> NDArray[np.int64]:
    """For a row of hands to each aim."""
    points = sum(_POINTS[hands[:2] >> shift & _SUIT] for shift in _SHIFTS)
    lengths = LENGTHS[hands[2:] >> np.repeat(_SHIFTS, 2)[:, None] & _SUIT]
    merits: NDArray[np.int64] = np.vstack([points, lengths]) * _SIGNS[:, None]
    return merits


def _swapped(hands: Hands, random: np.random.Generator) -> Hands:
    """Most with one card changed for another, which is of the same suit half the time."""
    draws = random.integers(8 * 8 * HAND_SIZE**2, size=hands.shape, dtype=np.int32)
    own, other = _SHIFTS[draws & 3], _SHIFTS[draws >> 3 & 3]
    other = np.where(draws & 4, own, other)
    lost_place, gained_place = np.divmod(draws >> 6, HAND_SIZE)
    lost = _cards_by_holding()[hands >> own & _SUIT, lost_place] << own
    gained = _cards_by_holding()[~hands >> other & _SUIT, gained_place] << other
    return np.where((lost != 0) & (gained != 0), hands ^ lost ^ gained, hands)


@cache
def _cards_by_holding() -> Hands:
    """Each holding's cards, over and over. A void's are 0."""
    cards = np.sort(HOLDINGS[:, None] & 1 << np.arange(HAND_SIZE))[:, ::-1]
    places = np.arange(HAND_SIZE) % np.maximum(LENGTHS, 1)[:, None]
    return np.take_along_axis(cards, places, axis=1).astype(np.uint64)

"""Hands for a search: freaks of every shape and strength, and hands one change apart."""

from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import HAND_SIZE
from redouble.conditions.shapes import SHAPES

Hands: TypeAlias = NDArray[np.uint64]

_CARDS = np.array([[1 << 16 * suit + rank for rank in range(13)] for suit in range(4)], np.uint64)
_FREAKS_PER_SHAPE = 6
# How far a hand may lean to high or low cards. At the extremes it has little else.
_MOST_BIAS = 1.3


@cache
def freak_hands() -> Hands:
    """Every shape as often as any other, with the more balanced first."""
    random = np.random.default_rng(1)
    shapes = SHAPES[np.argsort((SHAPES**2).sum(axis=1), kind="stable")]
    lengths = np.repeat(shapes, _FREAKS_PER_SHAPE, axis=0)
    bias = random.uniform(-_MOST_BIAS, _MOST_BIAS, (len(lengths), 1, 1))
    keys = random.random((len(lengths), 4, 13)) - bias * (np.arange(13) / 12) ** 3
    is_held = keys.argsort(axis=2).argsort(axis=2) < lengths[:, :, None]
    hands: Hands = (is_held * _CARDS).sum(axis=(1, 2), dtype=np.uint64)
    return hands


def wild_deal(random: np.random.Generator) -> list[int]:
    """Some are plain deals. In others the suits lie together, or one side has the honours."""
    keys = random.random((4, 13)) + random.choice([0, 0.5, 1]) * random.random((4, 1))
    keys += random.choice([0, 0, 0.4]) * (np.arange(13) > 8)
    hands = _CARDS.ravel()[keys.ravel().argsort()].reshape(4, HAND_SIZE).sum(axis=1)
    return [int(hands[place]) for place in (0, 2, 1, 3)]


def changed(hands: Hands, random: np.random.Generator) -> Hands:
    """Each with one card exchanged for one that it lacks."""
    cards = _CARDS.ravel()
    keys = random.random((len(hands), len(cards))) + ((hands[:, None] & cards) != 0)
    result: Hands = hands ^ cards[keys.argmax(axis=1)] ^ cards[keys.argmin(axis=1)]
    return result

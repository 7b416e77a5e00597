"""Drawing at random, with the same result on every machine."""

import numpy as np

from redouble.bridge.cards import HAND_SIZE
from redouble.robot.play.holdings import Hands, Numbers, Weights, total

_SHUFFLED_AT_ONCE = 16_384
_ONE, _BIT_NUMBER = np.uint64(1), np.uint64(63)


class WeightedRandom:
    """Draws hands, and places in proportion to weights, alike with any NumPy: it uses only a
    generator's raw words, which stay fixed from one release to the next."""

    def __init__(self, seed: int) -> None:
        self._words = np.random.PCG64(seed).random_raw

    def hands(self, packs: Hands, size: int = HAND_SIZE) -> Hands:
        """So many cards of each pack. The packs are of one size."""
        hands = np.empty(len(packs), np.uint64)
        # A block at a time, since shuffling takes a kilobyte for each pack.
        for start in range(0, len(packs), _SHUFFLED_AT_ONCE):
            block = slice(start, start + _SHUFFLED_AT_ONCE)
            hands[block] = self._hands(packs[block], size)
        return hands

    def _hands(self, packs: Hands, size: int) -> Hands:
        distinct, places = np.unique(packs, return_inverse=True)
        bits = _bit_numbers(distinct)[places]
        # A key ends in its card, so there are no ties for a sort to settle in its own way.
        keys = self._words(bits.shape) << np.uint64(6) | bits
        keys.sort(axis=1)
        hands: Hands = (_ONE << (keys[:, :size] & _BIT_NUMBER)).sum(axis=1, dtype=np.uint64)
        return hands

    def word(self) -> int:
        return int(self._words())

    def fractions(self, count: int) -> Weights:
        return (self._words(count) >> np.uint64(11)) / 2.0**53

    def order(self, count: int) -> Numbers:
        return np.argsort(self._words(count), kind="stable")

    def choices(self, weights: Weights, count: int) -> Numbers:
        """Each drawn on its own."""
        return _places(weights, self.fractions(count))

    def spread(self, weights: Weights, count: int) -> Numbers:
        """Evenly along the weights, so that each place is drawn as often as its share, within 1."""
        return _places(weights, (np.arange(count) + self.fractions(1)) / count)

    def thinned(self, weights: Weights, count: int) -> tuple[Numbers, Weights]:
        """At most `count` different places, with weights whose expectations are the old ones.

        The heavy ones are kept as they are, and the rest share the other places by their weight.
        """
        if len(weights) <= count:
            return np.arange(len(weights)), weights
        rising = np.sort(weights)
        # By how many of the heaviest are kept: the weight of each of the other places.
        each = np.cumsum(rising)[::-1][:count] / (count - np.arange(count))
        is_level = rising[::-1][:count] <= each
        level = each[is_level.argmax() if is_level.any() else -1]
        places = np.unique(self.spread(np.minimum(weights, level), count))
        return places, np.maximum(weights[places], level)


def _bit_numbers(packs: Hands) -> Hands:
    is_held = packs[:, None] >> np.arange(64, dtype=np.uint64) & _ONE
    return np.nonzero(is_held)[1].astype(np.uint64).reshape(len(packs), -1)


def _places(weights: Weights, fractions: Weights) -> Numbers:
    ends = np.cumsum(weights)
    places: Numbers = np.searchsorted(ends, fractions * np.nextafter(ends[-1], 0), side="right")
    return places


def effective_size(weights: Weights) -> float:
    """How many equal draws would be as good."""
    weights = weights / weights.max()
    return total(weights) * total(weights) / total(weights * weights)

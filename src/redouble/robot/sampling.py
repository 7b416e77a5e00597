"""Drawing by weight, with the same result on every machine."""

import numpy as np

from redouble.robot.bidding.simulation.layouts import Shuffler
from redouble.robot.play.holdings import Numbers, Weights, total


class WeightedRandom(Shuffler):
    """A seeded source of draws in proportion to weights."""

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


def _places(weights: Weights, fractions: Weights) -> Numbers:
    ends = np.cumsum(weights)
    places: Numbers = np.searchsorted(ends, fractions * np.nextafter(ends[-1], 0), side="right")
    return places


def effective_size(weights: Weights) -> float:
    """How many equal draws would be as good."""
    weights = weights / weights.max()
    return total(weights) * total(weights) / total(weights * weights)

"""The ways to split the unseen cards between two hidden hands."""

import numpy as np

from redouble.bridge.cards import holding_in
from redouble.bridge.views import PlayerView
from redouble.robot.play.holdings import LENGTH, POINTS, SHAPES, Numbers, Weights, parts_of, total
from redouble.robot.sampling import WeightedRandom


class Splits:
    """A split is the first hidden hand as dealt, by suit. `holdings` has those that it may have in
    each suit, shortest first, and `shapes` those of its shapes that can be made from them."""

    def __init__(self, view: PlayerView) -> None:
        first, second = view.hidden_seats
        voids, unseen = view.history.voids, view.unseen
        known = view.seen[first] | unseen & voids[second]
        free = unseen & ~(voids[first] | voids[second])
        self.holdings: list[Numbers] = []
        for suit in range(4):
            parts = parts_of(holding_in(free, suit)) | holding_in(known, suit)
            self.holdings.append(parts[np.argsort(LENGTH[parts], kind="stable")])
        both = view.seen[first] | view.seen[second] | unseen
        self.pack = np.array([[holding_in(both, suit)] for suit in range(4)])
        self._counts = np.array([np.bincount(LENGTH[each], None, 14) for each in self.holdings])
        self._starts = np.cumsum(self._counts, axis=1) - self._counts
        sizes = self._counts[range(4), SHAPES].prod(axis=1)
        self.shapes, self._sizes = SHAPES[sizes > 0], sizes[sizes > 0]
        self.size = int(sizes.sum())

    def every(self) -> Numbers:
        shapes = np.repeat(self.shapes, self._sizes, axis=0)
        number = np.arange(self.size) - np.repeat(np.cumsum(self._sizes) - self._sizes, self._sizes)
        found = []
        for suit, lengths in enumerate(shapes.T):
            number, place = np.divmod(number, self._counts[suit, lengths])
            found.append(self.holdings[suit][self._starts[suit, lengths] + place])
        return np.array(found)

    def ways_by_points(self) -> Numbers:
        """Roughly, how many splits give the first hand each number of points. None is 0."""
        ways = np.ones(1, np.int64)
        for holdings in self.holdings:
            ways = np.convolve(ways, np.bincount(POINTS[holdings], None, 11))
        return ways + 1

    def drawn(
        self, by_holding: list[Weights], by_shape: Weights, count: int, lots: WeightedRandom
    ) -> tuple[Numbers, Weights]:
        """Each split in proportion to the product of its weights, which it comes with. They are
        parallel to `holdings` and `shapes`, and above 0."""
        shares, chances = [], by_shape
        for suit, weights in enumerate(by_holding):
            lengths = LENGTH[self.holdings[suit]]
            sums = np.bincount(lengths, weights, 14)
            shares.append(weights / sums[lengths])
            chances = chances * sums[self.shapes[:, suit]]
        shapes = lots.choices(chances / total(chances), count)
        found, products = [], by_shape[shapes]
        for suit, lengths in enumerate(self.shapes[shapes].T):
            # Each length's shares add up to 1.
            ends = np.cumsum(shares[suit]) + LENGTH[self.holdings[suit][0]]
            places = np.searchsorted(ends, lengths + lots.fractions(count), side="right")
            start = self._starts[suit, lengths]
            places = np.clip(places, start, start + self._counts[suit, lengths] - 1)
            found.append(self.holdings[suit][places])
            products = products * by_holding[suit][places]
        return np.array(found), products

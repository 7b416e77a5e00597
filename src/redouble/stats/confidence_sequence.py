"""Intervals for a bounded mean that stay valid however often they are looked at.

To test a mean, some gamblers each stake a fixed part of their wealth on every value's being above
it. If the true mean is no higher, their average wealth is a nonnegative supermartingale, and by
Ville's inequality it ever reaches 1 / risk with a chance of at most `risk`. This is the diversified
betting of Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting".
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

RISK = 0.05
# Bold stakes settle plain cases soon, and timid ones suit long runs.
_STAKES = np.array([[0.98], [0.8], [0.55], [0.35], [0.2], [0.1], [0.05], [0.015]])
_HALVINGS = 24


class Sample(NamedTuple):
    """A sample, as how often each value came. `low` and `high` bound every possible value."""

    values: NDArray[np.float64]
    counts: NDArray[np.intp]
    low: float
    high: float

    @classmethod
    def of(cls, values: NDArray[np.float64], low: float, high: float) -> Self:
        return cls(*np.unique(values, return_counts=True), low, high)

    @property
    def mean(self) -> float:
        return float((self.values * self.counts).sum() / self.counts.sum())

    def negated(self) -> "Sample":
        return Sample(-self.values, self.counts, -self.high, -self.low)

    def is_above(self, mean: float, risk: float) -> bool:
        """Whether it shows that the true mean is above that one."""
        if mean <= self.low:
            return bool(mean < self.low or self.values.max() > self.low)
        returns = (self.values - mean) / (mean - self.low)
        growths = (np.log1p(_STAKES * returns) * self.counts).sum(axis=1)
        return bool(np.logaddexp.reduce(growths) >= np.log(len(_STAKES) / risk))

    def is_within(self, margin: float) -> bool:
        """Whether the whole `interval` is that near to 0."""
        return all(side.is_above(-margin, RISK / 2) for side in (self, self.negated()))

    def interval(self) -> tuple[float, float]:
        """The chance that it ever misses the true mean, as the sample grows, is at most RISK."""
        return self._lower_end(), 0.0 - self.negated()._lower_end()

    def _lower_end(self) -> float:
        # The wealth falls as the tested mean rises, and at the sample's mean it is at most 1.
        refuted, standing = self.low, self.mean
        for _ in range(_HALVINGS):
            middle = (refuted + standing) / 2
            if self.is_above(middle, RISK / 2):
                refuted = middle
            else:
                standing = middle
        return refuted

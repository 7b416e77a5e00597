"""Whether another choice is clearly better than the one made, on layouts that the player could
not tell from the real one.

A small sample finds suspects, a second picks the rival, and a third alone decides. So a rival that
was picked for its luck in one sample gains nothing by it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.analysis.review.judgements import Assessment, Verdict
from redouble.bridge.auctions import Call
from redouble.bridge.cards import Card
from redouble.bridge.scoring import Scoring
from redouble.robot.bidding.simulation.outcomes import AN_IMP, gains_over
from redouble.robot.play.holdings import Hands, Numbers, Weights, total
from redouble.robot.sampling import effective_size
from redouble.stats.intervals import student_t

Truths = NDArray[np.bool_]

# The shares of a standard's `least` that make a suspect, and a close decision.
_SUSPECT, _CLOSE = 0.4, 0.5
# A plainer rival is preferred if it gains this share of what the best does.
_NEARLY = 0.9


class Standard(NamedTuple):
    """A mistake costs at least `least` IMPs, even if the layouts on which the choice wins are
    `doubt` times as likely as the sample has them. A player may know what we do not. Its cost
    is `clearness` standard errors above nothing, and it loses on `often` more of the layouts than
    it wins."""

    least: float
    doubt: float
    often: float = 0
    clearness: float = 2.5


class TriedLayouts(NamedTuple):
    """Weighted layouts, and the `scores` and `tricks` of the player's side by layout and choice.
    The choice that was made comes first. If `is_complete`, no other layout is possible."""

    hands: Hands
    weights: Numbers
    scores: Numbers
    tricks: Numbers
    is_complete: bool = False

    def mean(self, values: Numbers | Weights | Truths) -> float:
        return total(np.multiply(self.weights, values, dtype=np.float64)) / int(self.weights.sum())


@dataclass(frozen=True)
class Duel:
    """What the `rival` gains over the choice that was made, on each layout of a sample."""

    sample: TriedLayouts
    rival: int
    scoring: Scoring
    gains: Numbers | Weights

    @classmethod
    def of(cls, sample: TriedLayouts, rival: int, scoring: Scoring) -> "Duel":
        differences = sample.scores[:, rival] - sample.scores[:, 0]
        return cls(sample, rival, scoring, gains_over(scoring, differences))

    @cached_property
    def gain(self) -> float:
        return self.sample.mean(self.gains)

    @cached_property
    def error(self) -> float:
        sample, spread = self.sample, self.gains - self.gain
        if sample.is_complete:
            return 0.0
        size = effective_size(sample.weights.astype(np.float64))
        return math.sqrt(sample.mean(spread * spread) / max(size - 1, 1))

    def verdict(self, standard: Standard) -> Verdict:
        least = standard.least * AN_IMP[self.scoring]
        losses = self.sample.mean(np.maximum(-self.gains, 0))
        is_material = self.gain - (standard.doubt - 1) * losses - self.error >= least
        is_common = not standard.often or self.sample.mean(np.sign(self.gains)) >= standard.often
        if is_material and is_common and self.gain > standard.clearness * self.error:
            return "mistake"
        return "close" if self.gain >= max(_CLOSE * least, self.error) else "sound"

    def assessment(self, verdict: Verdict, why: str, alternative: Call | Card) -> Assessment:
        count = len(self.gains)
        margin = student_t(max(count - 1, 1)) * self.error
        return Assessment(verdict, why, alternative, self.gain, margin, count)


def _best_rival(sample: TriedLayouts, scoring: Scoring) -> Duel:
    """Of those that do about equally well, the first."""
    duels = [Duel.of(sample, rival, scoring) for rival in range(1, sample.scores.shape[1])]
    most = max(duel.gain for duel in duels)
    return next(duel for duel in duels if duel.gain >= min(most, _NEARLY * most))


def challenger(
    sample: Callable[[int], TriedLayouts], scoring: Scoring, standard: Standard
) -> int | None:
    """The rival to try on a fresh sample, unless the choice is cleared. `sample` takes the stage,
    0 or 1."""
    suspect = _SUSPECT * standard.least * AN_IMP[scoring]
    for stage in (0, 1):
        duel = _best_rival(sample(stage), scoring)
        if duel.gain + duel.error / 2 < suspect:
            return None
    return duel.rival

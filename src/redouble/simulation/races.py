"""Tries options on the same deals, until one is clearly best or the deals run out.

IMPs and matchpoints are not transitive, so options are only ever compared in pairs. An option that
is out still plays every deal: figures from fewer deals could not be set beside the others', and
would be biased, since an option goes out when it has been unlucky.
"""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from enum import Enum, auto
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from redouble.simulation.confidence import RISK, Sample
from redouble.simulation.measures import Measure, Numbers

_HEAT = 8
_LEAST_ROUND = 4 * _HEAT

# A few deals, which are solved together.
Heat: TypeAlias = slice
Outcomes: TypeAlias = NDArray[np.int16]
# For each heat in turn, the outcomes by option and deal.
Play: TypeAlias = Callable[[Sequence[Heat]], Generator[Outcomes, None, None]]


class Finding(Enum):
    CLEAR = auto()
    # Those still in differ from the best by a trifle at most.
    LEVEL = auto()
    # Every option is out.
    CIRCLE = auto()
    OPEN = auto()


class Standing(NamedTuple):
    """`order` has every option, from the best. `live` are those not ruled out, in that order."""

    order: list[int]
    live: list[int]
    finding: Finding


class Race:
    """Every option has played the first `deals`, even if `run` is broken off.

    Where the `measure` ties, the `tie_breaker` decides the order.
    """

    def __init__(self, measure: Measure, most: int, tie_breaker: Measure | None = None) -> None:
        self.measure, self._tie_breaker, self.most = measure, tie_breaker or measure, most
        self.options = list(range(len(measure.worths)))
        self.outcomes = np.zeros((len(self.options), most), dtype=np.int16)
        self.deals = 0

    @property
    def counts(self) -> list[int]:
        return [self.deals] * len(self.options)

    def run(self, play: Play, *, stops_early: bool) -> None:
        """It looks at fixed counts, so nothing depends on who solves, or how fast."""
        while self.deals < self.most:
            step = max(self.deals // (4 * _HEAT) * _HEAT, _LEAST_ROUND)
            self._round(play, min(self.deals + step, self.most) if stops_early else self.most)
            if self.standing().finding is not Finding.OPEN:
                return

    def _round(self, play: Play, end: int) -> None:
        heats = [slice(start, min(start + _HEAT, end)) for start in range(self.deals, end, _HEAT)]
        with closing(play(heats)) as results:
            for heat, outcomes in zip(heats, results, strict=True):
                self.outcomes[:, heat] = outcomes
                self.deals = heat.stop

    def values(self, option: int, worths: Numbers) -> Numbers:
        """On each deal played."""
        return worths[self.outcomes[option, : self.deals]]

    def gains(self, option: int, rival: int, measure: Measure) -> Sample:
        if option == rival:
            return Sample.of(np.zeros(self.deals), 0.0, 0.0)
        own, other, gain = measure.worths[option], measure.worths[rival], measure.scale.gain
        low, high = gain(np.array([own.min() - other.max(), own.max() - other.min()])).tolist()
        return Sample.of(gain(self.values(option, own) - self.values(rival, other)), low, high)

    def standing(self) -> Standing:
        gains = {pair: self.gains(*pair, self.measure) for pair in combinations(self.options, 2)}
        gains |= {(rival, option): each.negated() for (option, rival), each in gains.items()}
        # To win wrongly, an option must pass a false test against its strongest rival. That makes
        # one test for each option, and they share the risk.
        risk = RISK / len(self.options)
        wins = {pair for pair, each in gains.items() if each.is_above(0, risk)}
        out = {loser for _, loser in wins}
        # An option with more at stake is slower to lose clearly. That must not keep it in when
        # one that has done as well on every deal is out.
        out |= {n for (n, rival), each in gains.items() if rival in out and each.values.max() <= 0}
        rivals = set(self.options) - out or set(self.options)

        def merit(option: int) -> tuple[float, float]:
            worst = min((gains[option, each].mean for each in rivals - {option}), default=0.0)
            return worst, self._mean(option)

        best = max(sorted(rivals), key=merit)
        others = [option for option in self.options if option != best]
        others.sort(key=lambda n: (n in out, -gains[n, best].mean, -self._mean(n)))
        close = [option for option in others if option not in out]
        if best in out:
            finding = Finding.CIRCLE
        elif all((best, option) in wins for option in others):
            finding = Finding.CLEAR
        elif close and all(gains[n, best].is_within(self.measure.scale.trifle) for n in close):
            finding = Finding.LEVEL
        else:
            finding = Finding.OPEN
        return Standing([best, *others], [best, *close], finding)

    def _mean(self, option: int) -> float:
        return float(self.values(option, self._tie_breaker.worths[option]).mean())

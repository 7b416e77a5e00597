"""Tries options on the same deals, until one is clearly best or the deals run out.

IMPs and matchpoints are not transitive, so options are only ever compared in pairs, on the deals
that both have played. Every option plays the first so many deals, with no gaps.
"""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from enum import Enum, auto
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.scoring import IMP_STEPS
from redouble.stats.confidence_sequence import RISK, Sample

Numbers: TypeAlias = NDArray[np.float64]

# In deals.
_CHUNK, _LEAST_ROUND = 8, 32


def _imps(differences: Numbers) -> Numbers:
    won: Numbers = np.sign(differences) * np.searchsorted(IMP_STEPS, abs(differences), "right")
    return won


def _matchpoints(differences: Numbers) -> Numbers:
    """Beyond the half that a tie gets, against one other table."""
    return np.sign(differences) / 2


class Scale(NamedTuple):
    """Turns the difference between two options on a deal into a gain, such as points into IMPs.

    `gain` is odd and never falls. A mean gain within the `tolerance` is not worth more solving.
    """

    gain: Callable[[Numbers], Numbers]
    tolerance: float
    tolerance_text: str


SCALES = {
    "imps": Scale(_imps, 0.25, "0.25 IMPs a deal"),
    "matchpoints": Scale(_matchpoints, 0.01, "1 % of the matchpoints"),
    "total": Scale(np.positive, 10, "10 points a deal"),
    "defeats": Scale(np.positive, 0.02, "2 % in the chance of beating the contract"),
    "tricks": Scale(np.positive, 0.1, "0.1 tricks a deal"),
}


class Measure(NamedTuple):
    """What options are ranked by. `worths` is by option and outcome, for every possible outcome."""

    worths: Sequence[Numbers]
    scale: Scale


class Chunk(NamedTuple):
    """One job of a race: some options, to be tried on a few deals."""

    deals: slice
    options: list[int]


Outcomes: TypeAlias = NDArray[np.int16]
# For each chunk in turn, the outcomes by option and deal.
Play: TypeAlias = Callable[[Sequence[Chunk]], Generator[Outcomes, None, None]]


class RaceResult(Enum):
    """What a race has shown so far."""

    CLEAR = auto()
    # Those still in differ from the best by the tolerance at most.
    LEVEL = auto()
    # Each option is beaten by another.
    CIRCLE = auto()
    OPEN = auto()


class Standing(NamedTuple):
    """The options' `order` from the best, and those of them that are `live`, or not ruled out."""

    order: list[int]
    live: list[int]
    result: RaceResult


class Race:
    """Ranks options on at most `most` deals, and drops those that are clearly beaten.

    Where the `measure` ties, the `tie_breaker` decides the order. `counts` says how many deals each
    option has played, and is right even if `run` is cancelled.
    """

    def __init__(self, measure: Measure, most: int, tie_breaker: Measure | None = None) -> None:
        self.measure, self._tie_breaker, self.most = measure, tie_breaker or measure, most
        self.options = list(range(len(measure.worths)))
        self.outcomes = np.zeros((len(self.options), most), dtype=np.int16)
        self.counts = [0] * len(self.options)

    @property
    def deals(self) -> int:
        return max(self.counts)

    def run(self, play: Play, *, stops_early: bool) -> None:
        """It looks at fixed counts, so nothing depends on who solves, or how fast."""
        live, is_over = self.options, False
        # No verdict stands while an option that has come back in lacks some of the deals.
        while not is_over or any(self.counts[option] < self.deals for option in live):
            quarter = self.deals // (4 * _CHUNK) * _CHUNK
            step = max(quarter, _LEAST_ROUND) if stops_early else self.most
            self._round(play, live, self.deals if is_over else min(self.deals + step, self.most))
            _, live, result = self.standing()
            is_over = result is not RaceResult.OPEN or self.deals == self.most

    def _round(self, play: Play, live: list[int], end: int) -> None:
        # An option that has come back in first plays the deals that it missed.
        starts = range(min(self.counts[n] for n in live), end, _CHUNK)
        chunks = [
            Chunk(slice(at, min(at + _CHUNK, end)), [n for n in live if self.counts[n] <= at])
            for at in starts
        ]
        with closing(play(chunks)) as results:
            for (deals, options), outcomes in zip(chunks, results, strict=True):
                self.outcomes[options, deals] = outcomes
                self.counts = [deals.stop if n in options else c for n, c in enumerate(self.counts)]

    def values(self, option: int, worths: Numbers) -> Numbers:
        """On each deal that the option has played."""
        return worths[self.outcomes[option, : self.counts[option]]]

    def gains(self, option: int, rival: int, measure: Measure) -> Sample:
        """On the deals that both have played."""
        shared = min(self.counts[option], self.counts[rival])
        if option == rival:
            return Sample.of(np.zeros(shared), 0.0, 0.0)
        own, other, gain = measure.worths[option], measure.worths[rival], measure.scale.gain
        low, high = gain(np.array([own.min() - other.max(), own.max() - other.min()])).tolist()
        differences = own[self.outcomes[option, :shared]] - other[self.outcomes[rival, :shared]]
        return Sample.of(gain(differences), low, high)

    def standing(self) -> Standing:
        gains = {pair: self.gains(*pair, self.measure) for pair in combinations(self.options, 2)}
        gains |= {(rival, option): each.negated() for (option, rival), each in gains.items()}
        # To win wrongly, an option must pass a false test against its strongest rival. That makes
        # one test for each option, and they share the risk.
        risk = RISK / len(self.options)
        wins = [pair for pair, each in gains.items() if each.is_above(0, risk)]
        unbeaten = set(self.options) - {loser for _, loser in wins}
        # A loss to an option that is itself out proves nothing.
        out = {loser for winner, loser in wins if winner in unbeaten}
        rivals = unbeaten or set(self.options)

        def merit(option: int) -> tuple[bool, bool, float, float]:
            worst = min((gains[option, each].mean for each in rivals - {option}), default=0.0)
            return self.counts[option] == self.deals, option in unbeaten, worst, self._mean(option)

        best = max(self.options, key=merit)
        others = [option for option in self.options if option != best]
        others.sort(key=lambda n: (n in out, -gains[n, best].mean, -self._mean(n)))
        close = [option for option in others if option not in out]
        if not unbeaten:
            result = RaceResult.CIRCLE
        elif not close:
            result = RaceResult.CLEAR
        elif all(gains[option, best].is_within(self.measure.scale.tolerance) for option in close):
            result = RaceResult.LEVEL
        else:
            result = RaceResult.OPEN
        return Standing([best, *others], [best, *close], result)

    def _mean(self, option: int) -> float:
        return float(self.values(option, self._tie_breaker.worths[option]).mean())

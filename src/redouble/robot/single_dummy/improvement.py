"""Improves on Monte Carlo play, by trying other cards where its playouts lose most."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from redouble.robot.play.holdings import Numbers, Weights, total
from redouble.robot.single_dummy.playouts import (
    DeclarerStrategy,
    Playouts,
    Results,
    Trials,
    cards_of,
)

_FIRST_TRIALS, _FIRST_RESCUES = 32, 16
# Cards are not compared on fewer trials than this, or on half as many if a trial is dear.
_LEAST_TRIALS, _DEAR_TRIAL = 256, 20_000
# In standard errors: what a change of card must gain. It takes four trials' worth at the least.
_CLEAR_GAIN, _LEAST_LOST = 2.0, 4
# A rival is tried on few layouts at first. This keeps its later cards from being chosen on fewer.
_RIVALS_TRAFFIC = 2


class Rival(NamedTuple):
    """Another line to try. It is credited with a `bonus` on each trial."""

    strategy: DeclarerStrategy
    bonus: float = 0.0


class _Attempt:
    """A rival's results so far, against those of the line that is `held`.

    It can gain only where that line falls short of double dummy, so those trials are tried first.
    """

    def __init__(self, rival: Rival, trials: Trials, held: Results, is_open: Numbers) -> None:
        self.rival, self.results, self._trials, self._held = rival, held.copy(), trials, held
        is_short = held["tricks"][is_open] < held["ceiling"][is_open]
        self._strata, self._tried = (is_open[is_short], is_open[~is_short]), (0, 0)
        self._bonus = rival.bonus * total(trials.weights)
        # The gain on all the trials, its error, and the most that it may yet turn out to be.
        self.gain, self.error = self._bonus, 0.0
        self.hope = self._bonus + _sum(trials.weights[self._strata[0]])

    @property
    def is_finished(self) -> bool:
        return self._tried == tuple(map(len, self._strata))

    def advance(self, playouts: Playouts) -> None:
        (short, rest), (rescues, others) = self._strata, self._tried
        more = 2 * others + _FIRST_TRIALS if rescues or not len(short) else 0
        self._tried = min(max(2 * rescues, _FIRST_RESCUES), len(short)), min(more, len(rest))
        places = np.append(short[rescues : self._tried[0]], rest[others : self._tried[1]])
        self.results[places] = playouts.play(
            self.rival.strategy, self._trials.at(places), _RIVALS_TRAFFIC
        )
        swings = np.sign(self.results["tricks"].astype(np.int64) - self._held["tricks"])
        gains = self._trials.weights * swings
        self.gain, noise, doubt = self._bonus, 0.0, 0.0
        for stratum, tried in zip(self._strata, self._tried, strict=True):
            if tried:
                seen, scale = gains[stratum[:tried]], len(stratum) / tried
                self.gain += scale * total(seen)
                noise += scale * total(seen * seen)
                doubt += scale * (scale - 1) * (total(seen * seen) + 0.5)
        self.error, self.hope = math.sqrt(noise), self.gain + math.sqrt(doubt)


def _sum(weights: Weights) -> float:
    return total(weights) if len(weights) else 0.0


def best_rival(
    playouts: Playouts,
    rivals: Sequence[Rival],
    trials: Trials,
    held: Results,
    *,
    clearness: float,
    limit: float,
    through: int | None = None,
) -> tuple[Rival, Results] | None:
    """One that beats the results that are `held` by so many standard errors, with its own. Work
    goes to the most hopeful, up to the `limit`. They differ only `through` a course's key."""
    is_open = held["ceiling"] >= (0 if playouts.wants_overtricks else playouts.view.tricks_needed)
    if through is not None:
        is_open &= (held["keys"] == through).any(axis=1)
    attempts = [_Attempt(rival, trials, held, np.flatnonzero(is_open)) for rival in rivals]
    while attempts := [each for each in attempts if each.hope > clearness * each.error]:
        best = max(attempts, key=lambda each: each.hope)
        if best.is_finished:
            return best.rival, best.results
        if not playouts.has_time(limit):
            leader = max(attempts, key=lambda each: each.gain - clearness * each.error)
            return (leader.rival, leader.results) if leader.is_finished else None
        best.advance(playouts)
    return None


def improved(
    playouts: Playouts, strategy: DeclarerStrategy, trials: Trials, limit: float
) -> tuple[DeclarerStrategy, int]:
    """Works through ever more of the trials, and says how many. A higher `limit` does the same
    and then goes on, and a card is changed only for one that does clearly better."""
    start, size = playouts.work, 0
    while size < trials.size:
        before, size = playouts.work, max(2 * size, _FIRST_TRIALS)
        some = trials.first(size)
        results = playouts.play(strategy, some)
        cost = playouts.work - before
        least = _LEAST_TRIALS // (2 if cost > _DEAR_TRIAL * size else 1)
        if size >= min(least, trials.size):
            # Some work is kept for more trials, which show smaller gains.
            share = limit if size >= trials.size else 3 * playouts.work - 2 * start
            strategy = _mended(playouts, strategy, some, results, min(share, limit))
        if not playouts.has_time(limit - 2 * cost):
            break
    return strategy, min(size, trials.size)


def _mended(
    playouts: Playouts, strategy: DeclarerStrategy, trials: Trials, results: Results, limit: float
) -> DeclarerStrategy:
    """Tries other cards at each choice, first where most trials that pass it go on to fail."""
    tried = {0}
    while playouts.has_time(limit):
        lost = results[results["tricks"] < results["ceiling"]]
        keys, firsts, counts = np.unique(lost["keys"], return_index=True, return_counts=True)
        rows, turns = np.divmod(firsts, lost["keys"].shape[1])
        order = [n for n in np.lexsort((turns, -counts)) if counts[n] >= _LEAST_LOST]
        if (place := next((n for n in order if keys[n] not in tried), None)) is None:
            break
        key, cards, turn = int(keys[place]), cards_of(lost[rows[place]]), turns[place]
        tried.add(key)
        others = [card for card in playouts.options(cards[:turn]) if card != cards[turn]]
        rivals = [Rival(strategy.directing(key, card)) for card in others]
        if found := best_rival(
            playouts, rivals, trials, results, clearness=_CLEAR_GAIN, limit=limit, through=key
        ):
            strategy, results = found[0].strategy, found[1]
    return strategy

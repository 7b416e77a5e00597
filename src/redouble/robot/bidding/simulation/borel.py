"""Judgement by simulation, as in GIB's Borel search: deal hands that fit the auction, bid each
candidate out by the book, and score the contracts double dummy."""

import operator
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from redouble.bridge.auctions import Outcome
from redouble.bridge.boards import Vulnerability
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.errors import InputError
from redouble.bridge.scoring import Scoring, imps
from redouble.parallel.executor import INLINE, Executor
from redouble.parallel.progress import OnProgress, Progress, no_progress
from redouble.robot.bidding.book import AuctionState, BookCall, Hands
from redouble.robot.bidding.simulation.alternatives import alternatives
from redouble.robot.bidding.simulation.layouts import layouts
from redouble.robot.bidding.simulation.outcomes import Branch, results
from redouble.solver.solver import own_solver
from redouble.stats.intervals import standard_error, student_t

DEFAULT_SAMPLES = 30
MAX_SAMPLES = 100_000
# Candidates are reviewed so many times, and never on fewer deals than this.
_ROUNDS, _SMALLEST_ROUND = 8, 6
# In standard errors: how clearly a call must gain, and how far behind it may fall on the way.
_CLEAR, _HOPELESS = 0.75, 0.75
_LEAST_GAIN_IN_IMPS = 0.2


SCORINGS = (Scoring.IMPS, Scoring.MATCHPOINTS, Scoring.TOTAL)
# Roughly what one IMP is worth.
_UNITS = {Scoring.IMPS: 1, Scoring.MATCHPOINTS: 10, Scoring.TOTAL: 40}


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A call that was simulated. `gain` is its mean gain over the book's call, and `margin` half
    the width of the 95 % interval."""

    call: str
    meaning: str
    gain: float
    margin: float


class Verdict(NamedTuple):
    """The call that is chosen, beside the book's.

    `candidates` are best first, with the book's among them, or none if nothing was simulated. One
    that was dropped early had fewer deals than `samples`.
    """

    choice: BookCall
    book: BookCall
    samples: int = 0
    candidates: tuple[Candidate, ...] = ()


class _Trial:
    """One candidate's gains so far. Whole sums keep its verdict the same on every machine."""

    def __init__(self, state: AuctionState, choice: BookCall) -> None:
        self.choice, self.branch = choice, Branch(state.after(choice.call))
        self.count = self._total = self._squares = 0

    def add(self, gain: int) -> None:
        self.count += 1
        self._total += gain
        self._squares += gain * gain

    @property
    def gain(self) -> float:
        return self._total / self.count

    @property
    def error(self) -> float:
        return standard_error(self.count, self._total, self._squares)

    def candidate(self) -> Candidate:
        choice, margin = self.choice, student_t(max(self.count - 1, 1)) * self.error
        return Candidate(call=choice.call, meaning=choice.meaning, gain=self.gain, margin=margin)


@dataclass(frozen=True)
class Judge:
    """Weighs the book's call against others, on up to `samples` deals.

    A verdict depends on the settings, the hand and the auction, and never on the `executor`.
    `progress` counts the deals of one verdict.
    """

    samples: int = DEFAULT_SAMPLES
    scoring: Scoring = Scoring.IMPS
    seed: int = 0
    executor: Executor = INLINE
    progress: OnProgress = no_progress
    part_scores: tuple[int, int] = (0, 0)

    def __post_init__(self) -> None:
        if not 1 <= operator.index(self.samples) <= MAX_SAMPLES:
            raise InputError(f"a simulation takes 1 to {MAX_SAMPLES:,} samples, not {self.samples}")

    def __reduce__(self) -> tuple[object, ...]:
        # In another process it works inline, and unwatched.
        return partial(Judge, part_scores=self.part_scores), (self.samples, self.scoring, self.seed)

    def verdict(
        self,
        state: AuctionState,
        hand: int,
        rivals: Sequence[BookCall] | None = None,
        *,
        drops: bool = True,
    ) -> Verdict:
        """For the seat whose turn it is. `rivals` replace the usual alternatives to the book.
        Unless it `drops` those that fall behind, each gets every deal."""
        book = state.choose(hand)
        rivals = alternatives(state, hand, book) if rivals is None else rivals
        trials = [_Trial(state, choice) for choice in rivals]
        if not trials:
            return Verdict(book, book)
        deals = layouts(state, state.seat, hand, self.samples, self.seed)
        by_the_book = Branch(state.after(book.call))
        least = _LEAST_GAIN_IN_IMPS * _UNITS[self.scoring]
        live, size = trials, max(self.samples // _ROUNDS, _SMALLEST_ROUND)
        for start in range(0, self.samples, size):
            self._try(live, by_the_book, deals[start : start + size], state)
            if drops:
                live = [trial for trial in live if trial.gain + _HOPELESS * trial.error > least]
            if not live:
                break
        clear = [trial for trial in live if trial.gain - _CLEAR * trial.error > least]
        choice = max(clear, key=lambda trial: trial.gain).choice if clear else book
        candidates = [Candidate(call=book.call, meaning=book.meaning, gain=0.0, margin=0.0)]
        candidates += [trial.candidate() for trial in trials]
        candidates.sort(key=lambda candidate: -candidate.gain)
        return Verdict(choice, book, max(trial.count for trial in trials), tuple(candidates))

    def _try(
        self, trials: Sequence[_Trial], book: Branch, deals: Hands, state: AuctionState
    ) -> None:
        def report() -> None:
            self.progress(Progress(trials[0].count, trials[0].count / self.samples))

        branches = [book, *(trial.branch for trial in trials)]
        by_deal = zip(*(branch.outcomes(deals) for branch in branches), strict=True)
        scores = self.executor.local.map(
            lambda job: _scores(*job, state.vulnerability),
            zip(deals.tolist(), by_deal, strict=True),
            while_waiting=report,
        )
        with closing(scores):
            for first, *others in scores:
                for trial, score in zip(trials, others, strict=True):
                    difference = first - score if state.seat.side else score - first
                    trial.add(_gain(self.scoring, difference))
                report()


def _scores(
    hands: list[int], outcomes: Sequence[Outcome], vulnerability: Vulnerability
) -> list[int]:
    if len(set(outcomes)) == 1:
        return [0] * len(outcomes)
    found = results(own_solver(), unchecked_deal(tuple(hands)), vulnerability, outcomes)
    return [result.score for result in found]


def _gain(scoring: Scoring, difference: int) -> int:
    """At matchpoints it is in percent, against a field that makes the book's call."""
    if scoring is Scoring.MATCHPOINTS:
        return 50 * ((difference > 0) - (difference < 0))
    return imps(difference) if scoring is Scoring.IMPS else difference

"""Judgement by simulation, as in GIB's Borel search: deal hands by the reading of the auction, bid
each candidate out by the book, and score the contracts by their likely double-dummy tricks."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from redouble.bridge.auctions import Outcome
from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.errors import InputError
from redouble.bridge.scoring import Scoring, score_with_part_score
from redouble.generator.seeds import derived_seed
from redouble.parallel.executor import INLINE, Executor
from redouble.parallel.progress import OnProgress, Progress, no_progress
from redouble.robot.bidding.book import AuctionState, BookCall, Hands
from redouble.robot.bidding.simulation.alternatives import alternatives, bidders_layouts, least_gain
from redouble.robot.bidding.simulation.likely_tricks import DRAWS, drawn_tricks
from redouble.robot.bidding.simulation.outcomes import AN_IMP, Branch, gains_over
from redouble.robot.play.holdings import Numbers
from redouble.robot.sampling import WeightedRandom
from redouble.stats.intervals import standard_error, student_t

DEFAULT_SAMPLES = 300
MAX_SAMPLES = 100_000
# Candidates are reviewed after so many deals, and then each time that the deals have doubled.
_FIRST_ROUND, _LARGEST_ROUND, _A_JOB = 32, 1000, 250
# In standard errors: how clearly a call must gain, and how far behind it may fall on the way.
_CLEAR, _HOPELESS = 0.5, 1.5

SCORINGS = (Scoring.IMPS, Scoring.MATCHPOINTS, Scoring.TOTAL)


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

    def __init__(self, state: AuctionState, choice: BookCall, least: float) -> None:
        self.choice, self.branch, self._least = choice, Branch(state.after(choice.call)), least
        self.count = self._total = self._squares = 0

    def add(self, gains: Numbers) -> None:
        """By deal and draw."""
        sums = gains.sum(axis=1)
        self.count += len(sums)
        self._total += int(sums.sum())
        self._squares += int(sums @ sums)

    @property
    def gain(self) -> float:
        return self._total / self.count / DRAWS

    @property
    def error(self) -> float:
        return standard_error(self.count, self._total, self._squares) / DRAWS

    def surplus(self, errors: float) -> float:
        """Its gain plus so many standard errors, less the least that overrules the book."""
        return self.gain + errors * self.error - self._least

    def candidate(self) -> Candidate:
        choice, margin = self.choice, student_t(max(self.count - 1, 1)) * self.error
        return Candidate(call=choice.call, meaning=choice.meaning, gain=self.gain, margin=margin)


@dataclass(frozen=True)
class Judge:
    """Weighs the book's call against others, on up to `samples` deals.

    A verdict depends on the settings, the hand and the auction, and never on the `executor`, whose
    threads deal. `progress` counts the deals of one verdict. `part_scores` are North-South's and
    East-West's, and count at total points.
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
        if rivals is None:
            rivals = alternatives(state, hand, book, carried=self.carried(state.seat.side))
        # The book knows nothing of part scores, so then it gets no benefit of the doubt.
        unit = 0 if self.carried(state.seat.side) else AN_IMP[self.scoring]
        trials = [
            _Trial(state, choice, unit * least_gain(state, choice, book)) for choice in rivals
        ]
        if not trials:
            return Verdict(book, book)
        by_the_book, layouts = Branch(state.after(book.call)), bidders_layouts(state, hand)
        random = WeightedRandom(derived_seed(self.seed, f"tricks/{state.calls}/{hand}"))
        live, done = trials, 0
        while live and done < self.samples:
            size = min(max(done, _FIRST_ROUND), _LARGEST_ROUND, self.samples - done)
            jobs = [(min(_A_JOB, size - at), random.word()) for at in range(0, size, _A_JOB)]
            deals = np.concatenate(
                [*self.executor.local.map(lambda job: layouts(*job), jobs, quick=True)]
            )
            branches = [trial.branch for trial in live]
            first, *others = self._scores(state, deals, [by_the_book, *branches], random)
            for trial, scores in zip(live, others, strict=True):
                trial.add(gains_over(self.scoring, scores - first))
            self.progress(Progress(done := done + size, done / self.samples))
            if drops:
                live = [trial for trial in live if trial.surplus(_HOPELESS) > 0]
        clear = [trial for trial in live if trial.surplus(-_CLEAR) > 0]
        choice = max(clear, key=lambda trial: trial.surplus(0)).choice if clear else book
        candidates = [Candidate(call=book.call, meaning=book.meaning, gain=0.0, margin=0.0)]
        candidates += [trial.candidate() for trial in trials]
        candidates.sort(key=lambda candidate: -candidate.gain)
        return Verdict(choice, book, max(trial.count for trial in trials), tuple(candidates))

    def carried(self, side: int) -> int:
        return self.part_scores[side] if self.scoring is Scoring.TOTAL else 0

    def _scores(
        self, state: AuctionState, deals: Hands, branches: Sequence[Branch], random: WeightedRandom
    ) -> Numbers:
        """For the bidder's side, by branch, deal and draw."""
        places: dict[Outcome, int] = {}
        ends = np.array(
            [[places.setdefault(end, len(places)) for end in b.outcomes(deals)] for b in branches]
        )
        by_tricks = np.array([self._by_tricks(state, end) for end in places])
        scores: Numbers = by_tricks[ends[:, :, None], drawn_tricks(deals, [*places], ends, random)]
        return scores

    def _by_tricks(self, state: AuctionState, end: Outcome) -> list[int]:
        contract, declarer = end
        if contract is None or declarer is None:
            return [0] * (HAND_SIZE + 1)
        sign = 1 if declarer.side == state.seat.side else -1
        vulnerable, carried = state.vulnerability.includes(declarer), self.carried(declarer.side)
        return [
            sign * score_with_part_score(contract, tricks, vulnerable=vulnerable, carried=carried)
            for tricks in range(HAND_SIZE + 1)
        ]

"""Declarer's whole plan from one position: the best line found, its chance, and its words.

Where the layouts are of few kinds, the exact search proves a line. Otherwise playouts find one.
"""

import math
import time
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from redouble.bridge.cards import WHOLE_PACK, Card
from redouble.bridge.scoring import BOOK, Scoring
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.play.holdings import Numbers
from redouble.robot.play.results import Alternative, DeclarerPlan
from redouble.robot.play.settings import PlaySettings
from redouble.robot.sampling import effective_size
from redouble.robot.single_dummy.improvement import improved
from redouble.robot.single_dummy.playouts import DeclarerStrategy, Playouts, Results, Trials
from redouble.robot.single_dummy.proofs import (
    FirstCard,
    LineComparison,
    described,
    interval_of,
    new_search,
)
from redouble.robot.single_dummy.searches import FEW_KINDS, Kinds
from redouble.robot.single_dummy.targets import Outcomes, targets_of
from redouble.robot.single_dummy.words.courses import courses_of
from redouble.robot.single_dummy.words.reasons import why_it_works
from redouble.robot.single_dummy.words.steps import steps_of
from redouble.stats.intervals import student_t

Start = tuple[Card, ...]

# For each of `declaring_samples`: the work on a line, and the most layouts that measure it. Lines
# that are compared need more, and a line for every trick is dearer.
_WORK_A_SAMPLE, _FRESH_A_SAMPLE, _FRESH_TO_COMPARE, _DEARER_FOR_TRICKS = 280_000, 20, 200, 3
_LEAST_FRESH, _MOST_FRESH, _FIRST_FRESH, _TRAINING_LAYOUTS = 200, 50_000, 64, 4096
# The share of the work that may go to finding a line by playouts. The rest measures it.
_FINDING = 0.65
# The share for a proof: where the kinds are few, and where no playout has failed.
_PROOF, _CERTIFICATE = 1.0, 0.15
# So many lines each get a whole line's work. More share it, down to the least.
_WHOLE_LINES, _LEAST_SHARE = 2, 0.4
# The layouts from which a line's steps are told, and its reasons.
_FOR_STEPS, _FOR_REASONS = 400, 2000


class MeasuredLine(NamedTuple):
    """A line, and declarer's `tricks` from its start on the first of the fresh layouts. `playouts`
    has those against plain defenders, if they were needed to measure it."""

    strategy: DeclarerStrategy
    plan: DeclarerPlan
    tricks: Numbers
    playouts: Results | None = None


def plan(
    beliefs: Beliefs,
    settings: PlaySettings,
    starts: Sequence[Start] = (),
    *,
    candidates: bool = False,
) -> DeclarerPlan | None:
    """For declarer's view, at declarer's or dummy's turn. None if no line is found.

    It plays for the contract, or at matchpoints for every trick. The effort is in proportion to
    `settings.declaring_samples`, and `settings.seconds` is the time for this one call. It compares
    the lines that begin with any `starts`, and with `candidates` those from each first card.
    """
    view, is_matchpoints = beliefs.view, settings.scoring is Scoring.MATCHPOINTS
    if view.tricks_needed > view.tricks_left and not is_matchpoints:
        return None
    problem = Problem(beliefs, settings, starts, candidates=candidates)
    lines = [problem.line(start) for start in problem.starts or [()]]
    best = max(lines, key=lambda line: (line.plan.mean_tricks or 0, line.plan.chance))
    if not (best.plan.chance or starts or is_matchpoints):
        return None
    told = problem.told(best)
    alternatives = [
        problem.alternative(best, start, line, told if line is best else problem.told(line))
        for start, line in zip(problem.starts, lines, strict=False)
    ]
    return told._replace(alternatives=tuple(sorted(alternatives, key=lambda each: each.loss)))


class Problem:
    """One position. Its lines share their playouts' work, and are measured on the same layouts."""

    def __init__(
        self,
        beliefs: Beliefs,
        settings: PlaySettings,
        starts: Sequence[Start] = (),
        *,
        candidates: bool = False,
    ) -> None:
        self._beliefs, self._settings, self._view = beliefs, settings, beliefs.view
        self._is_matchpoints = settings.scoring is Scoring.MATCHPOINTS
        for_tricks = self._is_matchpoints or self._view.tricks_needed <= 0
        self.playouts = Playouts(beliefs, settings, math.inf, wants_overtricks=for_tricks)
        firsts = [(card,) for card in self.playouts.options() if candidates]
        self.starts = list(dict.fromkeys([*starts, *firsts]))
        lines = max(len(self.starts), 1)
        share = min(max(_WHOLE_LINES / lines, _LEAST_SHARE), 1)
        dearness = _DEARER_FOR_TRICKS if for_tricks else 1
        self._work = settings.declaring_samples * _WORK_A_SAMPLE * share * dearness
        self._seconds = (settings.seconds or math.inf) / lines
        self._measured = 0

    @cached_property
    def _training(self) -> Trials:
        return Trials.drawn(self._beliefs, _TRAINING_LAYOUTS, "playouts/line")

    @cached_property
    def _fresh(self) -> Trials:
        each = _FRESH_TO_COMPARE if len(self.starts) > 1 else _FRESH_A_SAMPLE
        count = min(max(self._settings.declaring_samples * each, _LEAST_FRESH), _MOST_FRESH)
        return Trials.drawn(self._beliefs, count, "playouts/check")

    def line(self, start: Start) -> MeasuredLine:
        """A proven line is preferred, unless playouts clearly beat it."""
        begun = time.monotonic()
        is_one_card = len(start) < 2 and set(start) <= set(self._view.legal_cards())
        may_be_proven = is_one_card and not self._is_matchpoints
        is_small = may_be_proven and Kinds(self._view).count <= FEW_KINDS
        proven = self._proven(start, _PROOF, begun + self._seconds / 2) if is_small else None
        if proven and proven.plan.exhaustive:
            return proven
        played = self._played_out(start, begun + self._seconds)
        if may_be_proven and not is_small and played.plan.chance == 1:
            sure = self._proven((played.plan.card,), _CERTIFICATE, begun + self._seconds)
            return sure if sure and sure.plan.interval == (1, 1) else played
        if not proven:
            return played
        loss, margin = self._loss(proven, played)
        return played if loss > margin else proven

    def _proven(self, start: Start, share: float, deadline: float) -> MeasuredLine | None:
        beliefs, playouts = self._beliefs, self.playouts
        work = int(share * self._work)
        search = new_search(beliefs, self._settings, Kinds(self._view), work, deadline)
        if not search.prepare(demotable=WHOLE_PACK, insists=share == _PROOF):
            return None
        natural = [
            playouts.card(DeclarerStrategy()),
            *playouts.options(),
            *self._view.legal_cards()[::-1],
        ]
        comparison = LineComparison(search, list(map(FirstCard, start or dict.fromkeys(natural))))
        comparison.run()
        if not (line := comparison.best):
            return None
        found, kinds = described(beliefs, comparison, line), comparison.search.kinds
        wins = line.wins[kinds.numbers(self._fresh.wests)]
        # The gap is measured, and not the ceiling itself, so that noise cannot put it too low.
        some = self._fresh.first(_FOR_REASONS)
        missed = ~wins[: some.size]
        missed[missed] = playouts.makes(some.wests[missed])
        found = found._replace(
            ceiling=min(found.chance + some.mean(missed), 1),
            exhaustive=not missed.any() or (found.exhaustive and not kinds.demoted),
        )
        strategy = DeclarerStrategy((line.card,), proven=line.strategy)
        return MeasuredLine(strategy, found, self._view.tricks_needed - (~wins).astype(np.int64))

    def _played_out(self, start: Start, deadline: float) -> MeasuredLine:
        playouts, view, before = self.playouts, self._view, self.playouts.work
        playouts.deadline = min(deadline, time.monotonic() + _FINDING * self._seconds)
        limit = before + _FINDING * self._work
        strategy, samples = improved(playouts, DeclarerStrategy(start), self._training, limit)
        playouts.deadline = deadline
        # A dear batch may have overrun its share, but a chance must still be measured.
        least = playouts.work + (1 - _FINDING) * self._work / 2
        both = self._tried(strategy, max(before + self._work, least))
        fresh, ceilings = self._fresh.first(both.shape[1]), both[0]["ceiling"].astype(np.int64)
        # Whichever kind of defender does better over all is the one that counts.
        tricks = min(both["tricks"].astype(np.int64), key=fresh.mean)
        made = tricks >= view.tricks_needed
        chance, some = fresh.mean(made), fresh.first(_FOR_REASONS)
        tried = Outcomes(some.wests, some.whole_weights, made[: some.size])
        layouts, coverage = targets_of(Kinds(view), tried, tried) if tried.wins.any() else ((), 0)
        found = DeclarerPlan(
            card=playouts.card(strategy),
            tricks=BOOK + view.contract.level,
            chance=chance,
            interval=(chance, chance) if fresh.is_complete else interval_of(chance, fresh.weights),
            samples=samples,
            fresh_samples=fresh.size,
            layouts=layouts,
            coverage=coverage,
            exhaustive=False,
            proven=False,
            ceiling=fresh.mean(ceilings >= view.tricks_needed),
        )
        if self._is_matchpoints:
            ours, best = (view.declarer_tricks + fresh.mean(each) for each in (tricks, ceilings))
            found = found._replace(mean_tricks=ours, ceiling_tricks=best)
        return MeasuredLine(strategy, found, tricks, both[0])

    def _tried(self, strategy: DeclarerStrategy, limit: float) -> Results:
        """On fresh layouts, against plain and against deceptive defenders. Every line gets as many
        layouts as the first."""
        playouts, rounds = self.playouts, []
        for some in self._fresh.first(self._measured or _MOST_FRESH).batches(_FIRST_FRESH):
            pair = (some.defended(deceptively=each) for each in (False, True))
            rounds.append([playouts.play(strategy, trials) for trials in pair])
            if not (self._measured or playouts.has_time(limit)):
                break
        both: Results = np.concatenate(rounds, axis=1)
        self._measured = both.shape[1]
        return both

    def _loss(self, line: MeasuredLine, better: MeasuredLine) -> tuple[float, float]:
        """How much more often it takes fewer tricks than more, with a 95 % margin."""
        fresh = self._fresh.first(min(len(line.tricks), len(better.tricks)))
        losses = np.sign(better.tricks[: fresh.size] - line.tricks[: fresh.size])
        loss, size = fresh.mean(losses), effective_size(fresh.weights)
        if fresh.is_complete:
            return loss, 0.0
        spread = fresh.mean((losses - loss) * (losses - loss))
        return loss, student_t(max(fresh.size - 1, 1)) * math.sqrt(spread / max(size - 1, 1))

    def told(self, line: MeasuredLine) -> DeclarerPlan:
        """With its steps and its reasons."""
        view, results = self._view, line.playouts
        few, many = (
            self._fresh.first(min(len(line.tricks), n)) for n in (_FOR_STEPS, _FOR_REASONS)
        )
        if results is None:
            results = self.playouts.play(line.strategy, few.defended(deceptively=False))
        for_tricks = self.playouts.wants_overtricks
        courses = courses_of(view, results[: few.size], few.weights, for_tricks=for_tricks)
        why = why_it_works(view, courses, many, line.tricks[: many.size], line.plan)
        return line.plan._replace(steps=steps_of(view, courses, line.plan.card), why=why)

    def alternative(
        self, best: MeasuredLine, start: Start, line: MeasuredLine, found: DeclarerPlan
    ) -> Alternative:
        """`found` is the line's plan, as told."""
        loss, margin = self._loss(line, best)
        if self._is_matchpoints:
            loss, margin = loss / 2, margin / 2
        else:
            is_counted = all(each.interval[0] == each.interval[1] for each in (found, best.plan))
            loss, margin = best.plan.chance - found.chance, 0.0 if is_counted else margin
        return Alternative(start, found.chance, found.mean_tricks, loss, margin, found.steps)

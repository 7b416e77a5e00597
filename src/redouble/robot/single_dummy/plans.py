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
from redouble.robot.single_dummy.playouts import Playouts, Results, Strategy, Trials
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

# For each of `declaring_samples`: the work on a line, and the most layouts that measure it.
_WORK_A_SAMPLE, _FRESH_A_SAMPLE = 280_000, 20
# Shares of the work: for finding a line by playouts, and for measuring it.
_FINDING, _MEASURING = 0.6, 0.4
# The same for a proof: where the kinds are few, and where playouts nearly always make.
_PROOF, _CERTIFICATE, _NEAR_THE_CEILING = 1.0, 0.15, 0.01
# Each of several lines gets at least this share of one line's work.
_LEAST_SHARE = 0.5
_TRAINING_LAYOUTS, _FIRST_FRESH, _LEAST_FRESH, _TOLD_LAYOUTS = 4096, 64, 200, 400


class Found(NamedTuple):
    """A line, and declarer's `tricks` from its start on the first of the fresh layouts. `playouts`
    has those against plain defenders, if they were needed to measure it."""

    strategy: Strategy
    plan: DeclarerPlan
    tricks: Numbers
    playouts: Results | None = None


def plan(
    beliefs: Beliefs, settings: PlaySettings, starts: Sequence[Start] = ()
) -> DeclarerPlan | None:
    """For declarer's view, at declarer's or dummy's turn. None if no line is found.

    It plays for the contract, or at matchpoints for every trick. The effort is in proportion to
    `settings.declaring_samples`, and `settings.seconds` is the time for this one call. Given some
    `starts`, it compares the lines that begin with those cards of declarer's and dummy's.
    """
    if beliefs.view.tricks_needed > beliefs.view.tricks_left and not _wants_overtricks(settings):
        return None
    problem = Problem(beliefs, settings, max(len(starts), 1))
    lines = [problem.line(start) for start in starts or [()]]
    best = max(lines, key=lambda line: (line.plan.mean_tricks or 0, line.plan.chance))
    if not (best.plan.chance or starts or _wants_overtricks(settings)):
        return None
    alternatives = [problem.alternative(*pair, best) for pair in zip(starts, lines, strict=False)]
    alternatives.sort(key=lambda each: each.loss)
    return problem.told(best)._replace(alternatives=tuple(alternatives))


def first_cards(beliefs: Beliefs, settings: PlaySettings) -> list[Start]:
    """Those that a player would think of."""
    return [(card,) for card in Problem(beliefs, settings, 1).playouts.options()]


def _wants_overtricks(settings: PlaySettings) -> bool:
    return settings.scoring is Scoring.MATCHPOINTS


class Problem:
    """One position, from which so many `lines` are to be found. They share their playouts' work,
    and are measured on the same fresh layouts."""

    def __init__(self, beliefs: Beliefs, settings: PlaySettings, lines: int) -> None:
        self._beliefs, self._settings, self._view = beliefs, settings, beliefs.view
        self._work = settings.declaring_samples * _WORK_A_SAMPLE * max(1 / lines, _LEAST_SHARE)
        self._seconds = (settings.seconds or math.inf) / lines
        self._for_tricks = _wants_overtricks(settings) or self._view.tricks_needed <= 0
        self.playouts = Playouts(beliefs, settings, math.inf, wants_overtricks=self._for_tricks)
        self._measured = 0

    @cached_property
    def _training(self) -> Trials:
        return Trials.drawn(self._beliefs, _TRAINING_LAYOUTS, "playouts/line")

    @cached_property
    def _fresh(self) -> Trials:
        count = max(self._settings.declaring_samples * _FRESH_A_SAMPLE, _LEAST_FRESH)
        return Trials.drawn(self._beliefs, count, "playouts/check")

    def line(self, start: Start) -> Found:
        """A proven line is preferred, unless playouts clearly beat it."""
        begun = time.monotonic()
        is_one_card = len(start) < 2 and set(start) <= set(self._view.legal_cards())
        may_be_proven = is_one_card and not _wants_overtricks(self._settings)
        is_small = may_be_proven and Kinds(self._view).count <= FEW_KINDS
        proven = self._proven(start, _PROOF, begun + self._seconds / 2) if is_small else None
        if proven and proven.plan.exhaustive:
            return proven
        played = self._played_out(start, begun + self._seconds)
        gap = (played.plan.ceiling or 0) - played.plan.chance
        if may_be_proven and not is_small and played.plan.chance and gap <= _NEAR_THE_CEILING:
            proven = self._proven(start, _CERTIFICATE, begun + self._seconds)
        return proven if proven and proven.plan.chance >= played.plan.interval[0] else played

    def _proven(self, start: Start, share: float, deadline: float) -> Found | None:
        beliefs, playouts, fresh = self._beliefs, self.playouts, self._fresh
        work = int(share * self._work)
        search = new_search(beliefs, self._settings, Kinds(self._view), work, deadline)
        if not search.prepare(demotable=WHOLE_PACK, insists=share == _PROOF):
            return None
        natural = [playouts.card(Strategy()), *playouts.options(), *self._view.legal_cards()[::-1]]
        cards = start or dict.fromkeys(natural)
        comparison = LineComparison(search, [FirstCard(card) for card in cards])
        comparison.run()
        if not (line := comparison.best):
            return None
        found, kinds = described(beliefs, comparison, line), comparison.search.kinds
        wins = line.wins[kinds.numbers(fresh.wests)]
        # The gap is measured, and not the ceiling itself, so that noise cannot put it too low.
        missed = np.zeros(fresh.size, np.bool_)
        missed[~wins] = playouts.makes(fresh.wests[~wins])
        is_closed = not missed.any() or (found.exhaustive and not kinds.demoted)
        found = found._replace(
            ceiling=min(found.chance + fresh.mean(missed), 1), exhaustive=is_closed
        )
        strategy = Strategy((line.card,), proven=line.strategy)
        return Found(strategy, found, self._view.tricks_needed - (~wins).astype(np.int64))

    def _played_out(self, start: Start, deadline: float) -> Found:
        playouts, needed = self.playouts, self._view.tricks_needed
        playouts.deadline = (
            deadline - _MEASURING * self._seconds if self._settings.seconds else deadline
        )
        limit = playouts.work + _FINDING * self._work
        strategy, samples = improved(playouts, Strategy(start), self._training, limit)
        playouts.deadline = deadline
        both = self._tried(strategy)
        fresh, ceilings = self._fresh.at(slice(both.shape[1])), both[0]["ceiling"].astype(np.int64)
        # Whichever kind of defender does better over all is the one that counts.
        tricks = min(both["tricks"].astype(np.int64), key=fresh.mean)
        chance, won = fresh.mean(tricks >= needed), self._view.declarer_tricks
        outcomes = Outcomes(
            fresh.wests, np.rint(fresh.weights * 2**20).astype(np.int64) + 1, tricks >= needed
        )
        layouts, coverage = (
            targets_of(Kinds(self._view), outcomes, outcomes) if chance else ((), 0.0)
        )
        found = DeclarerPlan(
            card=playouts.card(strategy),
            tricks=BOOK + self._view.contract.level,
            chance=chance,
            interval=(chance, chance) if fresh.is_complete else interval_of(chance, fresh.weights),
            samples=samples,
            fresh_samples=fresh.size,
            layouts=layouts,
            coverage=coverage,
            exhaustive=False,
            proven=False,
            ceiling=fresh.mean(ceilings >= needed),
        )
        if _wants_overtricks(self._settings):
            means = won + fresh.mean(tricks), won + fresh.mean(ceilings)
            found = found._replace(mean_tricks=means[0], ceiling_tricks=means[1])
        return Found(strategy, found, tricks, both[0])

    def _tried(self, strategy: Strategy) -> Results:
        """On fresh layouts, against plain and against deceptive defenders. Every line gets as many
        layouts as the first."""
        playouts, rounds = self.playouts, []
        limit = playouts.work + _MEASURING * self._work
        for some in self._fresh.at(slice(self._measured or None)).batches(_FIRST_FRESH):
            pair = (some.defended(deceptively=each) for each in (False, True))
            rounds.append([playouts.play(strategy, trials) for trials in pair])
            if not (self._measured or playouts.has_time(limit)):
                break
        both: Results = np.concatenate(rounds, axis=1)
        self._measured = both.shape[1]
        return both

    def told(self, line: Found) -> DeclarerPlan:
        trials = self._fresh.at(slice(min(len(line.tricks), _TOLD_LAYOUTS)))
        results = line.playouts
        if results is None:
            results = self.playouts.play(line.strategy, trials.defended(deceptively=False))
        courses = courses_of(
            self._view, results[: trials.size], trials.weights, for_tricks=self._for_tricks
        )
        why = why_it_works(
            self._view,
            courses,
            self._fresh.at(slice(len(line.tricks))),
            line.tricks,
            for_tricks=_wants_overtricks(self._settings),
            is_sure=line.plan.proven and line.plan.chance == 1,
        )
        return line.plan._replace(steps=steps_of(self._view, courses, line.plan.card), why=why)

    def alternative(self, start: Start, line: Found, best: Found) -> Alternative:
        """What it loses to the best: in chance, or at matchpoints in its share head to head."""
        count = min(len(line.tricks), len(best.tricks))
        fresh, losses = (
            self._fresh.at(slice(count)),
            np.sign(best.tricks[:count] - line.tricks[:count]),
        )
        scale = 0.5 if _wants_overtricks(self._settings) else 1
        loss, size = fresh.mean(losses), effective_size(fresh.weights)
        spread = fresh.mean((losses - loss) * (losses - loss))
        margin = student_t(max(count - 1, 1)) * math.sqrt(spread / max(size - 1, 1))
        plan, plans = self.told(line), (line.plan, best.plan)
        if not _wants_overtricks(self._settings):
            loss = best.plan.chance - plan.chance
        is_counted = fresh.is_complete or all(
            low == high for low, high in (p.interval for p in plans)
        )
        return Alternative(
            start=start,
            chance=plan.chance,
            mean_tricks=plan.mean_tricks,
            loss=scale * loss,
            margin=0.0 if is_counted else scale * margin,
            steps=plan.steps,
        )

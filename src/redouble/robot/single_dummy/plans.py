"""Finds one line for declarer that makes on as many layouts as it can."""

import math
import time
from dataclasses import replace
from typing import NamedTuple

from redouble import _native
from redouble.bridge.cards import WHOLE_PACK, Card, card_at
from redouble.bridge.scoring import BOOK
from redouble.bridge.views import PlayerView
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.play.decisions import CardDecision
from redouble.robot.play.monte_carlo import monte_carlo
from redouble.robot.play.settings import PlaySettings, Scoring
from redouble.robot.sampling import effective_size
from redouble.robot.single_dummy.contests import Contest, Report
from redouble.robot.single_dummy.kinds import Kinds
from redouble.robot.single_dummy.results import DeclarerPlan, Target
from redouble.robot.single_dummy.searches import (
    LayoutSample,
    LineSearch,
    SearchBudget,
    SearchedLine,
)
from redouble.robot.single_dummy.targets import targets_of
from redouble.stats.intervals import proportion_interval

__all__ = ["DeclarerPlan", "Kept", "Report", "Target", "plan", "planned"]

# For each of `declaring_samples`: the work for a card at the table, and for a problem.
_WORK_A_CARD, _WORK_A_PROBLEM = 45_000, 400_000
_MOST_WORK = 160_000_000
_LAYOUTS_A_CARD, _LAYOUTS_A_PROBLEM, _MOST_LAYOUTS = 10, 40, 50_000
_LEAST_SECONDS = 0.02
# A draw is thinned from a pool that is worth some three times as much, and shares its error.
_WORTH_OF_A_DRAW = 0.75


class Kept(NamedTuple):
    """A line that declarer is following, after so many cards `played`."""

    course: _native.PlayLine
    played: int
    origin: Kinds

    def at(self, view: PlayerView) -> "Kept | None":
        """None if the play since has left the line."""
        course: _native.PlayLine | None = self.course
        for card in view.played[self.played :]:
            course = course and course.after(card.bit)
        if not course or course.card is None:
            return None
        return Kept(course, len(view.played), self.origin)

    def next_card(self, wished: Card) -> tuple[Card, _native.PlayLine]:
        """The line's card, or the one `wished` for if they are equals, and the line after it."""
        assert self.course.card is not None
        card = wished if self.course.after(wished.bit) else card_at(self.course.card)
        course = self.course.after(card.bit)
        assert course
        return card, course


def plan(
    beliefs: Beliefs, settings: PlaySettings, report: Report | None = None
) -> DeclarerPlan | None:
    """For declarer's view, at declarer's or dummy's turn. None if no line is found.

    It aims at the contract, whatever the scoring. The effort is in proportion to
    `settings.declaring_samples`, and `settings.seconds` is the time for this one call.
    """
    deadline, tell = time.monotonic() + (settings.seconds or math.inf), report or _ignore
    if beliefs.view.tricks_needed > beliefs.view.tricks_left:
        return None
    seconds = settings.seconds and settings.seconds / 4
    settings = replace(settings, scoring=Scoring.PAR, breadth=0, seconds=seconds)
    decision = monte_carlo(beliefs, settings)
    search = _search(beliefs, settings, Kinds(beliefs.view), deadline, is_problem=True)
    tell(f"Dealt {len(search.sample.wests)} layouts.")
    if not search.prepare(demotable=WHOLE_PACK, insists=True):
        return None
    contest = Contest(search, decision, settings, None)
    contest.run(tell)
    while contest.refine(tell):
        pass
    return contest.leader and _stated(beliefs, contest, contest.leader, tell)


def planned(
    beliefs: Beliefs,
    settings: PlaySettings,
    decision: CardDecision,
    kept: Kept | None,
    deadline: float,
    report: Report | None = None,
) -> tuple[CardDecision, Kept | None]:
    """Monte Carlo's `decision` as the planner would have it, and the line to keep. A line is stated
    and reported when it is first taken up."""
    view, progress = beliefs.view, list[str]()
    if deadline - time.monotonic() < _LEAST_SECONDS:
        return _followed(decision, kept)
    is_problem = settings.scoring is Scoring.PAR and not kept
    kinds = replace(kept.origin, view=view) if kept else Kinds(view)
    search = _search(beliefs, settings, kinds, deadline, is_problem=is_problem)
    if not search.prepare(demotable=0 if kept else WHOLE_PACK):
        return _followed(decision, kept if search.is_partial else None)
    old = kept and search.measured(*kept.next_card(decision.card), kept.origin)
    progress.append(f"Dealt {len(search.sample.wests)} layouts.")
    contest = Contest(search, decision, settings, old)
    contest.run(progress.append)
    # A card must not lose to another only because its line needs cards that were not told apart.
    while is_problem or contest.overrules:
        if not contest.refine(progress.append):
            break
    if not (line := contest.leader):
        return decision, None
    if not contest.is_trusted:
        return decision._replace(card=line.card, is_planned=contest.overrules), None
    stated = None if kept else _stated(beliefs, contest, line, progress.append)
    if stated and report:
        for message in progress:
            report(message)
    following = Kept(line.course, len(view.played) + 1, line.origin)
    return decision._replace(card=line.card, is_planned=True, plan=stated), following


def _followed(decision: CardDecision, kept: Kept | None) -> tuple[CardDecision, Kept | None]:
    """Without a new search."""
    if not kept:
        return decision, None
    card, course = kept.next_card(decision.card)
    return decision._replace(card=card, is_planned=True), Kept(course, kept.played + 1, kept.origin)


def _ignore(message: str) -> None:
    pass


def _search(
    beliefs: Beliefs, settings: PlaySettings, kinds: Kinds, deadline: float, *, is_problem: bool
) -> LineSearch:
    samples = settings.declaring_samples
    work = min(samples * (_WORK_A_PROBLEM if is_problem else _WORK_A_CARD), _MOST_WORK)
    count = min(samples * (_LAYOUTS_A_PROBLEM if is_problem else _LAYOUTS_A_CARD), _MOST_LAYOUTS)
    allowance = SearchBudget(work, max(samples * 2 if is_problem else samples // 2, 32), deadline)
    is_even = not (beliefs.view.calls or settings.reads_cards)
    return LineSearch(kinds, _sample(beliefs, count, "line", is_even), allowance)


def _sample(beliefs: Beliefs, count: int, purpose: str, is_even: bool) -> LayoutSample:
    hands, weights, is_complete = beliefs.draw(count, purpose)
    return LayoutSample(
        hands[:, beliefs.view.declarer.after()].copy(), weights, is_complete, is_even
    )


def _stated(beliefs: Beliefs, contest: Contest, line: SearchedLine, tell: Report) -> DeclarerPlan:
    kinds, sample = contest.search.kinds, contest.search.sample
    if line.weight < contest.search.bound:
        tell("No guarantees: the line fails on some layouts that make double dummy.")
    tell("Checking for bogus discovery plays.")
    fresh = sample
    if sample.is_even or sample.is_complete or line.wins.all():
        checked, won = int(kinds.sizes.sum()), int(kinds.sizes[line.wins].sum())
        chance = won / checked if sample.is_even else _share(kinds, line, sample)
        interval = chance, chance
    else:
        fresh = _sample(beliefs, len(sample.wests), "check", is_even=False)
        checked, chance = len(fresh.wests), _share(kinds, line, fresh)
        size = max(int(_WORTH_OF_A_DRAW * effective_size(fresh.weights.astype(float))), 1)
        ends = (proportion_interval(size, n(chance * size)) for n in (math.floor, math.ceil))
        interval = next(ends)[0], next(ends)[1]
    targets, coverage = targets_of(kinds, line.wins, fresh)
    tricks = BOOK + beliefs.view.contract.level
    tell(f"Analysis complete! {contest.nodes} nodes.")
    counts = len(sample.wests), checked, contest.nodes
    return DeclarerPlan(
        line.card, tricks, chance, interval, *counts, targets, contest.is_exhaustive, coverage
    )


def _share(kinds: Kinds, line: SearchedLine, sample: LayoutSample) -> float:
    wins = line.wins[kinds.numbers(sample.wests)]
    return int(sample.weights[wins].sum()) / int(sample.weights.sum())

"""Finds one line for declarer that makes on as many layouts as it can."""

import math
import time
from dataclasses import replace
from typing import NamedTuple

from redouble import _native
from redouble.bridge.cards import WHOLE_PACK, Card, card_at
from redouble.bridge.scoring import BOOK, Scoring
from redouble.bridge.views import PlayerView
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.play.monte_carlo import monte_carlo
from redouble.robot.play.results import CardDecision, DeclarerPlan
from redouble.robot.play.settings import PlaySettings
from redouble.robot.sampling import effective_size
from redouble.robot.single_dummy.comparison import LineComparison, Report
from redouble.robot.single_dummy.kinds import Kinds
from redouble.robot.single_dummy.searches import (
    LayoutSample,
    LineSearch,
    SearchBudget,
    SearchedLine,
)
from redouble.robot.single_dummy.targets import targets_of
from redouble.stats.intervals import proportion_interval

# For each of `declaring_samples`: the work for a card at the table, and for a problem.
_WORK_A_CARD, _WORK_A_PROBLEM = 45_000, 400_000
_MOST_WORK = 160_000_000
_LAYOUTS_A_CARD, _LAYOUTS_A_PROBLEM, _MOST_LAYOUTS = 10, 40, 50_000
_LEAST_SECONDS = 0.02
# A draw is thinned from a pool that is worth some three times as much, and shares its error.
_WORTH_OF_A_DRAW = 0.75


class KeptLine(NamedTuple):
    """A line that declarer is following, after so many cards `played`."""

    strategy: _native.PlayLine
    played: int
    origin: Kinds

    def at(self, view: PlayerView) -> "KeptLine | None":
        """None if the play since has left the line."""
        strategy: _native.PlayLine | None = self.strategy
        for card in view.played[self.played :]:
            strategy = strategy and strategy.after(card.bit)
        if not strategy or strategy.card is None:
            return None
        return KeptLine(strategy, len(view.played), self.origin)

    def next_card(self, wished: Card) -> tuple[Card, _native.PlayLine]:
        """The line's card, or the one `wished` for if they are equals, and the line after it."""
        assert self.strategy.card is not None
        card = wished if self.strategy.after(wished.bit) else card_at(self.strategy.card)
        strategy = self.strategy.after(card.bit)
        assert strategy
        return card, strategy


def _ignore(message: str) -> None:
    pass


def plan(beliefs: Beliefs, settings: PlaySettings, report: Report = _ignore) -> DeclarerPlan | None:
    """For declarer's view, at declarer's or dummy's turn. None if no line is found.

    It aims at the contract, whatever the scoring. The effort is in proportion to
    `settings.declaring_samples`, and `settings.seconds` is the time for this one call.
    """
    deadline = time.monotonic() + (settings.seconds or math.inf)
    if beliefs.view.tricks_needed > beliefs.view.tricks_left:
        return None
    seconds = settings.seconds and settings.seconds / 4
    settings = replace(settings, scoring=Scoring.PAR, breadth=0, seconds=seconds)
    decision = monte_carlo(beliefs, settings)
    search = _search(beliefs, settings, Kinds(beliefs.view), deadline, is_problem=True)
    report(f"Dealt {len(search.sample.wests)} layouts.")
    if not search.prepare(demotable=WHOLE_PACK, insists=True):
        return None
    comparison = LineComparison(search, decision, settings, None)
    comparison.run(report)
    while comparison.refine(report):
        pass
    return comparison.best and _described(beliefs, comparison, comparison.best, report)


def planned(
    beliefs: Beliefs,
    settings: PlaySettings,
    decision: CardDecision,
    kept: KeptLine | None,
    deadline: float,
    report: Report | None = None,
) -> tuple[CardDecision, KeptLine | None]:
    """Monte Carlo's `decision` as the planner would have it, and the line to keep. A line is
    described and reported when it is first taken up."""
    view, messages = beliefs.view, list[str]()
    if deadline - time.monotonic() < _LEAST_SECONDS:
        return _followed(decision, kept)
    is_problem = settings.scoring is Scoring.PAR and not kept
    kinds = replace(kept.origin, view=view) if kept else Kinds(view)
    search = _search(beliefs, settings, kinds, deadline, is_problem=is_problem)
    if not search.prepare(demotable=0 if kept else WHOLE_PACK):
        return _followed(decision, kept if search.is_partial else None)
    old = kept and search.measured(*kept.next_card(decision.card), kept.origin)
    messages.append(f"Dealt {len(search.sample.wests)} layouts.")
    comparison = LineComparison(search, decision, settings, old)
    comparison.run(messages.append)
    # A card must not lose to another only because its line needs cards that were not told apart.
    while is_problem or comparison.overrules:
        if not comparison.refine(messages.append):
            break
    if not (line := comparison.best):
        return decision, None
    if not comparison.is_trusted:
        return decision._replace(card=line.card, is_planned=comparison.overrules), None
    described = None if kept else _described(beliefs, comparison, line, messages.append)
    if described and report:
        for message in messages:
            report(message)
    following = KeptLine(line.strategy, len(view.played) + 1, line.origin)
    return decision._replace(card=line.card, is_planned=True, plan=described), following


def _followed(
    decision: CardDecision, kept: KeptLine | None
) -> tuple[CardDecision, KeptLine | None]:
    """Without a new search."""
    if not kept:
        return decision, None
    card, strategy = kept.next_card(decision.card)
    return decision._replace(card=card, is_planned=True), KeptLine(
        strategy, kept.played + 1, kept.origin
    )


def _search(
    beliefs: Beliefs, settings: PlaySettings, kinds: Kinds, deadline: float, *, is_problem: bool
) -> LineSearch:
    samples = settings.declaring_samples
    work = min(samples * (_WORK_A_PROBLEM if is_problem else _WORK_A_CARD), _MOST_WORK)
    count = min(samples * (_LAYOUTS_A_PROBLEM if is_problem else _LAYOUTS_A_CARD), _MOST_LAYOUTS)
    probes = max(samples * 2 if is_problem else samples // 2, 32)
    budget = SearchBudget(work, probes, deadline, while_thinking=settings.while_thinking)
    is_even = not (beliefs.view.calls or settings.reads_cards)
    return LineSearch(kinds, _sample(beliefs, count, "line", is_even), budget)


def _sample(beliefs: Beliefs, count: int, purpose: str, is_even: bool) -> LayoutSample:
    hands, weights, is_complete = beliefs.draw(count, purpose)
    return LayoutSample(
        hands[:, beliefs.view.declarer.after()].copy(), weights, is_complete, is_even
    )


def _described(
    beliefs: Beliefs, comparison: LineComparison, line: SearchedLine, report: Report
) -> DeclarerPlan:
    kinds, sample = comparison.search.kinds, comparison.search.sample
    if line.weight < comparison.search.bound:
        report("No guarantees: the line fails on some layouts that make double dummy.")
    report("Checking for bogus discovery plays.")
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
    report(f"Analysis complete! {comparison.nodes} nodes.")
    counts = len(sample.wests), checked, comparison.nodes
    return DeclarerPlan(
        line.card, tricks, chance, interval, *counts, targets, comparison.is_exhaustive, coverage
    )


def _share(kinds: Kinds, line: SearchedLine, sample: LayoutSample) -> float:
    wins = line.wins[kinds.numbers(sample.wests)]
    return int(sample.weights[wins].sum()) / int(sample.weights.sum())

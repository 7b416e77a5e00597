"""Finds one line for declarer that makes on as many layouts as it can.

It compares the lines that start with each card, and weighs them against Monte Carlo's scores.
"""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from redouble import _native
from redouble.bridge.cards import WHOLE_PACK, Card, card_at
from redouble.bridge.scoring import BOOK, Scoring
from redouble.bridge.views import PlayerView
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.play.monte_carlo import monte_carlo, payoffs
from redouble.robot.play.results import CardDecision, DeclarerPlan
from redouble.robot.play.settings import PlaySettings
from redouble.robot.sampling import effective_size
from redouble.robot.single_dummy.searches import (
    WHOLE,
    Kinds,
    LayoutSample,
    LineSearch,
    SearchBudget,
    SearchedLine,
)
from redouble.robot.single_dummy.targets import targets_of
from redouble.stats.intervals import proportion_interval

Report = Callable[[str], None]

# For each of `declaring_samples`: the work for a card at the table, and for a problem.
_WORK_A_CARD, _WORK_A_PROBLEM = 45_000, 400_000
_MOST_WORK = 160_000_000
_LAYOUTS_A_CARD, _LAYOUTS_A_PROBLEM, _MOST_LAYOUTS = 10, 40, 50_000
_LEAST_SECONDS = 0.02
# A draw is thinned from a pool that is worth some three times as much, and shares its error.
_WORTH_OF_A_DRAW = 0.75


class _Round(NamedTuple):
    """How widely one round searches. `margin` is the least gain that is worth a detour. `trust` is
    how far an untrusted line's chance replaces the double-dummy chance: early lines are lucky."""

    detours: int
    margin: int
    trust: float


_ROUNDS = [
    _Round(0, 0, 0.2),
    _Round(1, WHOLE // 100, 0.4),
    _Round(2, WHOLE // 300, 0.7),
    _Round(4, WHOLE // 1000, 1),
    _Round(99, 0, 1),
]
# A line is trusted after so many rounds, or if it wins so much of what makes double dummy.
_TRUSTED_ROUNDS, _TRUSTED_SHARE = 3, 0.9
# Where most of the double-dummy chance is out of a line's reach, real defenders give much back.
_SLIGHT_SHARE, _TRUST_IN_A_SLIGHT_LINE = 0.4, 0.6
# Outside par, a smaller gain in chance is not worth leaving Monte Carlo's card for.
_LEAST_GAIN = 0.01
# How far Monte Carlo's sample may understate a card's chance.
_SAMPLING_DOUBT = 0.04


class _FirstCard(NamedTuple):
    """One of Monte Carlo's candidates, and the `card` of it to play."""

    card: Card
    cards: tuple[Card, ...]
    score: float
    success: float


class LineComparison:
    """Chooses declarer's card, by searching each candidate's lines in ever wider rounds.

    A card's merit is its Monte Carlo score, less what its line falls short of double dummy.
    At par that is just the line's chance, and a `kept` line gives way only to one that wins
    wherever it does. Of cards with equal merit, Monte Carlo's earlier one is the `best`.
    """

    def __init__(
        self,
        search: LineSearch,
        decision: CardDecision,
        settings: PlaySettings,
        kept: SearchedLine | None,
    ) -> None:
        self.search, self._kept, self._is_par = search, kept, settings.scoring is Scoring.PAR
        self._first_cards, self._stake = _first_cards(decision), _stake(search.kinds.view, settings)
        self._lines: dict[Card, SearchedLine] = {}
        self._is_settled = False
        self.best = kept
        self.is_exhaustive = False
        self.nodes = 0

    @property
    def is_trusted(self) -> bool:
        """Whether the best line so far is near enough to the true best to be held to."""
        if self._kept or not self.best or self.search.is_partial:
            return bool(self._kept)
        return self._is_settled or self.best.weight >= _TRUSTED_SHARE * self.search.bound

    @property
    def overrules(self) -> bool:
        """Whether the best line's card is not Monte Carlo's."""
        return bool(self.best and self.best.card != self._first_cards[0].card)

    def run(self, report: Report) -> None:
        search, guides = self.search, dict[Card, SearchedLine]()
        kinds, bound = search.kinds.count, _percent(search.bound)
        report(f"Analysis start. Kinds of layout: {kinds}. Making double dummy: {bound}.")
        earlier_nodes = self.nodes
        for number, round_ in enumerate(_ROUNDS, 1):
            before, was_trusted = self.best, self._is_par or self.is_trusted
            is_narrow = self._round(guides, round_)
            self.nodes = earlier_nodes + search.nodes
            if (line := self.best) and (not before or line.weight > before.weight):
                report(
                    f"A line from {line.card} makes {_percent(line.weight)}. ({self.nodes} nodes)"
                )
            if search.is_spent:
                self.is_exhaustive = False
                return
            self._is_settled |= number >= _TRUSTED_ROUNDS or not is_narrow
            self.is_exhaustive = not (is_narrow or search.is_partial)
            if not is_narrow and was_trusted:
                return

    def refine(self, report: Report) -> bool:
        """Runs again with more cards told apart, if it can. The lines so far still count."""
        line = self.best
        is_unbeatable = line and line.wins.all() and (self._is_par or not self.overrules)
        if is_unbeatable or not (finer := self.search.finer()):
            return False

        def remeasured(line: SearchedLine) -> SearchedLine:
            return finer.measured(line.card, line.strategy, line.origin)

        self.search = finer
        self._kept = self._kept and remeasured(self._kept)
        self.best = self.best and remeasured(self.best)
        self._lines = {card: remeasured(line) for card, line in self._lines.items()}
        self.run(report)
        return True

    def _round(self, guides: dict[Card, SearchedLine], round_: _Round) -> bool:
        """Whether a wider search might change the result."""
        search, kept, is_narrow = self.search, self._kept, False
        detours, margin, trust = round_
        trust = 1.0 if self.is_trusted else trust
        if self.best and self.best.weight < _SLIGHT_SHARE * search.bound:
            trust = min(trust, _TRUST_IN_A_SLIGHT_LINE)
        trust = 1.0 if self._is_par else trust
        gain = margin / WHOLE / 10 if self._is_par else trust * _LEAST_GAIN
        best, to_beat = kept, self._kept_merit(kept, trust) if kept else -math.inf
        for first in self._first_cards:
            card, least = first.card, self._weight_for(first, to_beat, trust)
            line = self._lines.get(card)
            hope = 1 if self._is_par else first.success + _SAMPLING_DOUBT
            wanted = max(least, line.weight + 1) if line and card not in guides else least
            is_perfect = line and line.weight >= search.bound
            if wanted <= min(search.bound, hope * WHOLE) and not (is_perfect or search.is_spent):
                found = search.line_from(card, wanted, guides.get(card), detours, margin)
                is_narrow |= search.was_narrow
                if found:
                    line = guides[card] = self._lines[card] = found
            if line and line.weight >= least and self._honours_kept(line):
                best, to_beat = line, self._merit(first, line.weight, trust) + gain + 1 / WHOLE
            elif best and best is kept and kept.card in first.cards:
                # The cards that Monte Carlo ranks higher had only to equal it.
                to_beat += gain + 1 / WHOLE
        self.best = best
        return is_narrow

    def _kept_merit(self, kept: SearchedLine, trust: float) -> float:
        own = (each for each in self._first_cards if kept.card in each.cards)
        return self._merit(next(own, self._first_cards[0]), kept.weight, trust)

    def _honours_kept(self, line: SearchedLine) -> bool:
        return not (self._is_par and self._kept and (self._kept.wins & ~line.wins).any())

    def _merit(self, first: _FirstCard, weight: int, trust: float) -> float:
        """As a chance of making."""
        if self._is_par:
            return weight / WHOLE
        return first.score / self._stake + trust * (weight / WHOLE - first.success)

    def _weight_for(self, first: _FirstCard, merit: float, trust: float) -> int:
        wanting = (merit - self._merit(first, 0, trust)) / trust
        return max(math.ceil(wanting * WHOLE - 0.01), 1) if wanting > 0 else 1


def _stake(view: PlayerView, settings: PlaySettings) -> float:
    """What going one down costs, in the units of a score."""
    tricks = BOOK + view.contract.level
    made, down = payoffs(view, settings, np.array([[tricks, tricks - 1]]), np.ones(1, np.int64))[0]
    return float(made - down)


def _percent(weight: int) -> str:
    return f"{100 * weight / WHOLE:.1f} %"


def _first_cards(decision: CardDecision) -> list[_FirstCard]:
    """No card scores more than Monte Carlo's choice, which has allowed for chance."""
    if not decision.candidates:
        return [_FirstCard(decision.card, (decision.card,), 0, 1)]
    most = decision.candidates[0].score
    return [
        _FirstCard(
            decision.card if decision.card in each.cards else each.cards[-1],
            each.cards,
            min(each.score, most),
            each.success,
        )
        for each in decision.candidates
    ]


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


def plan(
    beliefs: Beliefs, settings: PlaySettings, report: Report = lambda _: None
) -> DeclarerPlan | None:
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
    following = KeptLine(strategy, kept.played + 1, kept.origin)
    return decision._replace(card=card, is_planned=True), following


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

"""Finds a line that is proven against every defence, by the exact search.

It compares the lines that start with each card, in ever wider rounds.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from redouble.bridge.cards import Card
from redouble.bridge.scoring import BOOK
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.play.holdings import Weights
from redouble.robot.play.results import DeclarerPlan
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
from redouble.robot.single_dummy.targets import Outcomes, targets_of
from redouble.stats.intervals import proportion_interval

Report = Callable[[str], None]

_MOST_WORK, _MOST_LAYOUTS = 160_000_000, 50_000
# The work that calls for one more layout to weigh the kinds by, and for one more probe.
_WORK_A_LAYOUT, _WORK_A_PROBE, _LEAST_PROBES = 5_000, 150_000, 32
# A draw is thinned from a pool that is worth some three times as much, and shares its error.
_WORTH_OF_A_DRAW = 0.75
# By round: the detours, and the least gain that is worth one.
_ROUNDS = [(0, 0), (1, WHOLE // 100), (2, WHOLE // 300), (4, WHOLE // 1000), (99, 0)]
# A line is trusted after so many rounds, or if it wins so much of what makes double dummy.
_TRUSTED_ROUNDS, _TRUSTED_SHARE = 3, 0.97


class FirstCard(NamedTuple):
    """Some touching `cards`, and the `card` of them to play. The `bonus` is what their overtricks
    and undertricks are worth, as a chance of making. No line from them can beat the `hope`."""

    card: Card
    cards: tuple[Card, ...] = ()
    bonus: float = 0.0
    hope: float = 1.0


def no_report(_: str) -> None:
    pass


class LineComparison:
    """Chooses among the first cards. A card's merit is its line's chance and its bonus.

    A later card must gain `least_gain` on an earlier one. If that is 0, a `kept` line gives way
    only to one that wins wherever it does.
    """

    def __init__(
        self,
        search: LineSearch,
        first_cards: Sequence[FirstCard],
        kept: SearchedLine | None = None,
        least_gain: float = 0,
    ) -> None:
        self.search, self._first_cards = search, first_cards
        self._kept, self._least_gain = kept, least_gain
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
        """Whether the best line's card is not the first."""
        return bool(self.best and self.best.card != self._first_cards[0].card)

    def run(self, report: Report = no_report, *, refines: bool = True) -> None:
        """It goes on with more cards told apart while it can, if it `refines` or `overrules`: a
        card must not lose to another only because its line needs a card that was demoted."""
        self._rounds(report)
        while (refines or self.overrules) and self._refine():
            self._rounds(report)

    def _rounds(self, report: Report) -> None:
        search, guides = self.search, dict[Card, SearchedLine]()
        kinds, bound = search.kinds.count, _percent(search.bound)
        report(f"Analysis start. Kinds of layout: {kinds}. Making double dummy: {bound}.")
        earlier_nodes = self.nodes
        for number, (detours, margin) in enumerate(_ROUNDS, 1):
            before = self.best
            is_narrow = self._round(guides, detours, margin)
            self.nodes = earlier_nodes + search.nodes
            if (line := self.best) and (not before or line.weight > before.weight):
                report(
                    f"A line from {line.card} makes {_percent(line.weight)}. ({self.nodes} nodes)"
                )
            self.is_exhaustive = not (is_narrow or search.is_partial or search.is_spent)
            if search.is_spent:
                return
            self._is_settled |= number >= _TRUSTED_ROUNDS or not is_narrow
            if not is_narrow:
                return

    def _refine(self) -> bool:
        """Whether there is a finer search to go on with. The lines so far still count."""
        line = self.best
        is_unbeatable = line and line.wins.all() and not (self._least_gain and self.overrules)
        if is_unbeatable or not (finer := self.search.finer()):
            return False

        def remeasured(line: SearchedLine) -> SearchedLine:
            return finer.measured(line.card, line.strategy, line.origin)

        self.search = finer
        self._kept = self._kept and remeasured(self._kept)
        self.best = self.best and remeasured(self.best)
        self._lines = {card: remeasured(line) for card, line in self._lines.items()}
        return True

    def _round(self, guides: dict[Card, SearchedLine], detours: int, margin: int) -> bool:
        """Whether a wider search might change the result."""
        search, kept, is_narrow = self.search, self._kept, False
        gain = (self._least_gain or margin / WHOLE / 10) + 1 / WHOLE
        best, to_beat = kept, self._merit_of_kept(kept) if kept else -math.inf
        for first in self._first_cards:
            card, wanting = first.card, to_beat - first.bonus
            least = max(math.ceil(wanting * WHOLE - 0.01), 1) if wanting > 0 else 1
            line = self._lines.get(card)
            wanted = max(least, line.weight + 1) if line and card not in guides else least
            is_over = search.is_spent or (line and line.weight >= search.bound)
            if wanted <= min(search.bound, first.hope * WHOLE) and not is_over:
                found = search.line_from(card, wanted, guides.get(card), detours, margin)
                is_narrow |= search.was_narrow
                if found:
                    line = guides[card] = self._lines[card] = found
            if line and line.weight >= least and self._honours_kept(line):
                best, to_beat = line, line.weight / WHOLE + first.bonus + gain
            elif best and best is kept and kept.card in first.cards:
                # The cards before it had only to equal it.
                to_beat += gain
        self.best = best
        return is_narrow

    def _merit_of_kept(self, kept: SearchedLine) -> float:
        bonuses = (each.bonus for each in self._first_cards if kept.card in each.cards)
        return kept.weight / WHOLE + next(bonuses, 0)

    def _honours_kept(self, line: SearchedLine) -> bool:
        return bool(self._least_gain) or not (self._kept and (self._kept.wins & ~line.wins).any())


def _percent(weight: int) -> str:
    return f"{100 * weight / WHOLE:.1f} %"


def new_search(
    beliefs: Beliefs, settings: PlaySettings, kinds: Kinds, work: int, deadline: float
) -> LineSearch:
    """Its layouts and probes are in proportion to the `work`."""
    count = max(min(work // _WORK_A_LAYOUT, _MOST_LAYOUTS), _LEAST_PROBES)
    probes = max(work // _WORK_A_PROBE, _LEAST_PROBES)
    budget = SearchBudget(
        min(work, _MOST_WORK), probes, deadline, while_thinking=settings.while_thinking
    )
    is_even = not (beliefs.view.calls or settings.reads_cards)
    return LineSearch(kinds, _sample(beliefs, count, "line", is_even), budget)


def _sample(beliefs: Beliefs, count: int, purpose: str, is_even: bool) -> LayoutSample:
    hands, weights, is_complete = beliefs.draw(count, purpose)
    return LayoutSample(
        hands[:, beliefs.view.declarer.after()].copy(), weights, is_complete, is_even
    )


def described(
    beliefs: Beliefs, comparison: LineComparison, line: SearchedLine, report: Report = no_report
) -> DeclarerPlan:
    """The line's chance, and the layouts on which it works."""
    kinds, sample = comparison.search.kinds, comparison.search.sample
    if line.weight < comparison.search.bound:
        report("No guarantees: the line fails on some layouts that make double dummy.")
    report("Checking for bogus discovery plays.")
    is_counted = sample.is_even or sample.is_complete or line.wins.all()
    fresh = sample if is_counted else _sample(beliefs, len(sample.wests), "check", is_even=False)
    wins, checked = line.wins[kinds.numbers(fresh.wests)], len(fresh.wests)
    chance = int(fresh.weights[wins].sum()) / int(fresh.weights.sum())
    if is_counted:
        checked = int(kinds.sizes.sum())
        chance = int(kinds.sizes[line.wins].sum()) / checked if sample.is_even else chance
    known = Outcomes(kinds.wests, kinds.sizes, line.wins)
    targets, coverage = targets_of(kinds, known, Outcomes(fresh.wests, fresh.weights, wins))
    report(f"Analysis complete! {comparison.nodes} nodes.")
    return DeclarerPlan(
        card=line.card,
        tricks=BOOK + beliefs.view.contract.level,
        chance=chance,
        interval=(chance, chance)
        if is_counted
        else interval_of(chance, fresh.weights.astype(float)),
        samples=len(sample.wests),
        fresh_samples=checked,
        layouts=targets,
        coverage=coverage,
        exhaustive=comparison.is_exhaustive,
    )


def interval_of(chance: float, weights: Weights) -> tuple[float, float]:
    """At 95 %, from a draw of layouts with those weights."""
    size = max(int(_WORTH_OF_A_DRAW * effective_size(weights)), 1)
    ends = (proportion_interval(size, n(chance * size)) for n in (math.floor, math.ceil))
    return min(next(ends)[0], chance), max(next(ends)[1], chance)

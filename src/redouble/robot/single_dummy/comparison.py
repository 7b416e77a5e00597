"""Compares the lines that start with each card, and weighs them against Monte Carlo's scores."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from redouble.bridge.cards import Card
from redouble.bridge.scoring import BOOK, Scoring
from redouble.bridge.views import PlayerView
from redouble.robot.play.monte_carlo import payoffs
from redouble.robot.play.results import CardDecision
from redouble.robot.play.settings import PlaySettings
from redouble.robot.single_dummy.searches import WHOLE, LineSearch, SearchedLine

Report = Callable[[str], None]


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
                best, to_beat = (
                    line,
                    self._merit(first, line.weight, trust) + gain + 1 / WHOLE,
                )
            elif best and best is kept and kept.card in first.cards:
                # The cards that Monte Carlo ranks higher had only to equal it.
                to_beat += gain + 1 / WHOLE
        self.best = best
        return is_narrow

    def _kept_merit(self, kept: SearchedLine, trust: float) -> float:
        first = next(
            (each for each in self._first_cards if kept.card in each.cards), self._first_cards[0]
        )
        return self._merit(first, kept.weight, trust)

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

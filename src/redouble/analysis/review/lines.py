"""What declarer can take after a card without seeing the defenders' hands.

Double dummy, every later guess goes right, so a card that puts a guess off looks better than one
that takes it. A line from the planner has to guess as a player does.
"""

from dataclasses import dataclass, fields
from typing import NamedTuple

from redouble.analysis.review.trials import TriedLayouts, Truths
from redouble.bridge.cards import WHOLE_PACK, Card
from redouble.bridge.views import PlayerView
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.single_dummy.proofs import FirstCard, LineComparison
from redouble.robot.single_dummy.searches import Kinds, LayoutSample, LineSearch, SearchBudget

_LAYOUTS, _WORK, _PROBES = 1000, 10_000_000, 48


@dataclass(frozen=True)
class _AimedView(PlayerView):
    """Declarer's, playing for `target` tricks in all, whatever the contract."""

    target: int = 0

    @property
    def tricks_needed(self) -> int:
        return self.target - self.declarer_tricks


class LineResult(NamedTuple):
    """The layouts on which a line `wins`. If `is_best`, the search left little room for better."""

    wins: Truths
    is_best: bool


def line_after(
    beliefs: Beliefs, card: Card, target: int, sample: TriedLayouts
) -> LineResult | None:
    """A line for `target` tricks that starts with the card, tried on a sample that it was not made
    for. None if the search finds no line in its time."""
    seen = {each.name: getattr(beliefs.view, each.name) for each in fields(PlayerView)}
    view, west = _AimedView(**seen, target=target), beliefs.view.declarer.after()
    hands, weights, is_complete = beliefs.draw(_LAYOUTS, "review/line")
    layouts = LayoutSample(hands[:, west].copy(), weights, is_complete, is_even=False)
    search = LineSearch(Kinds(view), layouts, SearchBudget(_WORK, _PROBES))
    if not search.prepare(demotable=WHOLE_PACK):
        return None
    comparison = LineComparison(search, [FirstCard(card)])
    comparison.run()
    if not (line := comparison.best):
        return None
    kinds = comparison.search.kinds
    return LineResult(line.wins[kinds.numbers(sample.hands[:, west])], comparison.is_trusted)

"""The robot at the table: one player's cards, by planning or by Monte Carlo play."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from redouble.bridge.annotations import Remark
from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.scoring import Scoring
from redouble.bridge.views import PlayerView
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.system import load_system
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.play.monte_carlo import monte_carlo
from redouble.robot.play.results import CardDecision
from redouble.robot.play.settings import PlaySettings
from redouble.robot.single_dummy.declarer import Decided, KeptLine, may_be_proven, planned
from redouble.robot.single_dummy.proofs import Report

Chooser = Callable[[PlayerView], CardDecision]
# Early tricks take far longer to solve.
_TIME_BY_TRICKS_LEFT = {left: left**3 + 100 for left in range(2, HAND_SIZE + 1)}


class Robot:
    """One player of the cards. It may be asked about any view in any order, as after a card is
    taken back. It reads the auction by the `systems`, and any `notes` on its calls.

    As declarer it keeps a line from card to card, so a view in the middle of a deal that is new to
    it may make it first think through its earlier turns.
    """

    def __init__(
        self,
        settings: PlaySettings | None = None,
        systems: SystemPair | None = None,
        report: Report | None = None,
        notes: tuple[Remark, ...] = (),
    ) -> None:
        self._report, self._notes = report, notes
        self.settings = settings or PlaySettings()
        self.systems = systems or SystemPair(load_system(), load_system())
        self._decided: dict[PlayerView, Decided] = {}

    def beliefs(self, view: PlayerView) -> Beliefs:
        return Beliefs(view, self.systems, self.settings, self._notes)

    def decide(self, view: PlayerView) -> CardDecision:
        """It must be this player's turn, or as declarer dummy's."""
        legal, settings = view.legal_cards(), self.settings
        if len(legal) == 1:
            return CardDecision(legal[0])
        if not (view.is_declaring and settings.plans):
            return monte_carlo(
                self.beliefs(view), replace(settings, seconds=self.seconds_for(view))
            )
        self._decided = {
            known: turn for known, turn in self._decided.items() if _is_on_the_way(known, view)
        }
        kept = None
        for earlier in _earlier_choices(view):
            # With a clock, nothing can be repeated exactly, so it does not try.
            is_repeatable = earlier in self._decided or not settings.seconds
            if is_repeatable and (kept or may_be_proven(earlier, settings)):
                decision, kept = self._decided_at(earlier, kept, None)
                # The line starts after its own card, and somebody may have played another.
                kept = kept if decision.card == view.played[len(earlier.played)] else None
        return self._decided_at(view, kept, self._report)[0]

    def _decided_at(
        self, view: PlayerView, kept: KeptLine | None, report: Report | None
    ) -> Decided:
        if not (turn := self._decided.get(view)):
            turn = self._decided[view] = self._declare(view, kept and kept.at(view), report)
        return turn

    def _declare(self, view: PlayerView, kept: KeptLine | None, report: Report | None) -> Decided:
        beliefs, seconds = self.beliefs(view), self.seconds_for(view)
        deadline = time.monotonic() + (seconds or math.inf)
        decision = monte_carlo(beliefs, replace(self.settings, seconds=seconds and seconds / 2))
        is_open = 0 < view.tricks_needed <= view.tricks_left
        has_a_chance = is_open and (kept or any(each.success for each in decision.candidates))
        if not has_a_chance and self.settings.scoring is not Scoring.MATCHPOINTS:
            return decision, None
        return planned(beliefs, self.settings, decision, kept, deadline, report)

    def seconds_for(self, view: PlayerView) -> float | None:
        """This card's share of the deal's time."""
        if not self.settings.seconds:
            return None
        share = _TIME_BY_TRICKS_LEFT[view.tricks_left] / sum(_TIME_BY_TRICKS_LEFT.values())
        return self.settings.seconds * share / (2 if view.is_declaring else 1)


def _is_on_the_way(earlier: PlayerView, view: PlayerView) -> bool:
    return earlier == replace(view, played=view.played[: len(earlier.played)])


def _earlier_choices(view: PlayerView) -> Iterator[PlayerView]:
    """Declarer's views so far at which there was more than one card to play."""
    for count, seat in enumerate(view.history.players):
        if seat.side == view.declarer.side:
            earlier = replace(view, played=view.played[:count])
            if len(earlier.legal_cards()) > 1:
                yield earlier

"""The robot's cards in GIB's dialogue."""

import threading
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from redouble.bridge.cards import Card, Seat
from redouble.bridge.views import PlayerView
from redouble.gib.pondering import Pondering
from redouble.gib.summaries import plan_lines, sampled_layouts, summary
from redouble.gib.switches import Switches
from redouble.robot.bidding.turns import SystemPair
from redouble.robot.play.decisions import CardDecision
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import PlaySettings

# GIB's 60 seconds, by the tricks left. The rest is for the later tricks, which are always quick.
_MOST_SECONDS = {13: 14, 12: 11, 11: 9, 10: 7, 9: 5}


class _PromptRobot(Robot):
    """It plays as one with no clock does, except on the freak deals that take minutes to solve."""

    def seconds_for(self, view: PlayerView) -> float | None:
        seconds = _MOST_SECONDS.get(view.tricks_left)
        return seconds and seconds / (2 if view.is_declaring else 1)


class _Thought(NamedTuple):
    """`robot` is as the decision left it, and `reports` are what it said meanwhile."""

    decision: CardDecision
    robot: Robot
    reports: list[str]


class Player:
    """It has a robot for each seat, and sees only views. `trace` takes what -s and -t give."""

    def __init__(
        self,
        switches: Switches,
        settings: PlaySettings,
        table: SystemPair,
        trace: Callable[[str], None],
    ) -> None:
        self._switches, self._settings, self._trace = switches, settings, trace
        self._explains = "s" in switches or "t" in switches
        kind = Robot if any(letter in switches for letter in "TmU") else _PromptRobot
        self._robots = {seat: kind(settings, table, self._report) for seat in Seat}
        self._pondering, self._this_thread = Pondering(self._pondered), threading.local()
        self._explained: set[PlayerView] = set()

    def card(self, view: PlayerView) -> Card:
        if thought := self._pondering.reply(view):
            decision, self._robots[view.seat], reports = thought
            self._tell(["Thought out while waiting.", *reports])
        else:
            decision = self._robots[view.seat].decide(view)
        settings = self._settings
        if "t" in self._switches and decision.samples:
            count = settings.declaring_samples if view.is_declaring else settings.defending_samples
            beliefs = self._robots[view.seat].beliefs(view)
            self._tell(sampled_layouts(beliefs, count, decision.samples))
        self._tell(summary(view, decision, settings.scoring))
        if self._explains:
            self._tell(
                self._unstated_line(view) if decision.is_planned and not decision.plan else ()
            )
            self._explained.add(view)
        return decision.card

    def _unstated_line(self, view: PlayerView) -> Iterator[str]:
        """One taken up while thinking through forced cards, which a robot on a clock does not."""
        # A copy, since a robot forgets the turns after the one that it is asked about.
        robot = copy(self._robots[view.seat])
        for count in reversed(range(0 if self._settings.seconds else len(view.played))):
            earlier = replace(view, played=view.played[:count])
            if earlier.turn.side != view.seat.side or len(earlier.legal_cards()) == 1:
                continue
            decision = robot.decide(earlier)
            is_followed = decision.is_planned and decision.card == view.played[count]
            if earlier in self._explained or not is_followed:
                return
            if decision.plan:
                yield f"It keeps to the line that it took up at trick {count // 4 + 1}."
                yield from plan_lines(decision.plan, view.declarer.after())
                return

    def ponder(self, views: Iterable[PlayerView]) -> None:
        self._pondering.start(views)

    def rest(self) -> None:
        self._pondering.stop()

    def _pondered(self, view: PlayerView) -> _Thought:
        # A copy, so that a card that is never played leaves no mark on the robot's line.
        robot, self._this_thread.reports = copy(self._robots[view.seat]), []
        return _Thought(robot.decide(view), robot, self._this_thread.reports)

    def _report(self, line: str) -> None:
        if hasattr(self._this_thread, "reports"):
            self._this_thread.reports.append(line)
        else:
            self._tell([line])

    def _tell(self, lines: Iterable[str]) -> None:
        for line in lines if self._explains else ():
            self._trace(line)

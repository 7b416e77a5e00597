"""What a system's rules did on the hands tried, over the auctions visited."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from redouble.bridge.auctions import PASS
from redouble.robot.bidding.check.climbing import Climber
from redouble.robot.bidding.check.hands import Hands, freak_hands
from redouble.robot.bidding.patterns import Progress
from redouble.robot.bidding.rules import Force, Rule, RuleBlock
from redouble.robot.bidding.system import BoundRule, System
from redouble.robot.bidding.turns import EXACT, AuctionState, Step

_TYPICAL_HANDS = 128
_GAP_CLIMBS_PER_RULE = 8


@dataclass
class RuleTrials:
    """Of a rule that has not fired. `turns` counts those that its pattern matched, and it was on
    the menu at the `usable` ones. `barred` says what kept it off at others: a rule
    for the same call, or None for a force. `beaten` counts the rules that took its hands."""

    turns: int = 0
    usable: list[tuple[AuctionState, BoundRule]] = field(default_factory=list)
    barred: dict[BoundRule | None, BoundRule] = field(default_factory=dict)
    beaten: Counter[Rule] = field(default_factory=Counter)


class Gap(NamedTuple):
    """A hand that may not pass, and has no rule."""

    turn: AuctionState
    hand: int


class RuleCoverage:
    """It watches the `unfired` rules, and the auctions that the `changed` ones take part in.
    `gaps` has one for each rule that forces."""

    def __init__(self, system: System, watched: Collection[Rule], changed: Collection[Rule]):
        self._system, self._changed = system, changed
        self._climber = Climber(system)
        self._gap_climbs = Counter[Rule]()
        self._visited: set[tuple[object, ...]] = set()
        self.unfired = {rule: RuleTrials() for rule in watched}
        self.gaps: dict[Rule, Gap] = {}

    def is_new(self, turn: AuctionState) -> bool:
        """True once for each auction that is not over."""
        key = (turn.vulnerability, turn.calls)
        is_new = key not in self._visited and not turn.is_over
        self._visited.add(key)
        return is_new

    def visit(self, turn: AuctionState) -> list[BoundRule]:
        """Returns the options that were chosen."""
        is_wanted = self._note_options(turn)
        forcing = self._forcing_rule(turn)
        hands = _hands_at(turn, with_freaks=is_wanted or forcing is not None)
        if forcing is not None:
            self._look_for_gap(turn, forcing, hands)
        return self._fired(turn, turn.choose_each(hands).tolist())

    def climb(self, turn: AuctionState, option: BoundRule) -> list[BoundRule]:
        """A harder search for a hand that chooses the option. Returns as `visit` does."""
        hands = self._climber.hands_for(turn, option, _hands_at(turn, with_freaks=True))
        places = turn.choose_each(hands).tolist()
        if record := self.unfired.get(option.rule):
            record.beaten.update(turn.menu.options[place].rule for place in places)
        return self._fired(turn, places)

    def is_changed(self, turn: AuctionState) -> bool:
        """Whether a changed rule gave one of the calls so far."""
        return any(_rule_of(step) in self._changed for step in turn.steps)

    def _look_for_gap(self, turn: AuctionState, forcing: Rule, hands: Hands) -> None:
        without_rule = hands[turn.choose_each(hands) == len(turn.menu.options)]
        if not len(without_rule) and self._gap_climbs[forcing] < _GAP_CLIMBS_PER_RULE:
            self._gap_climbs[forcing] += 1
            without_rule = self._climber.hands_with_no_rule(turn, hands)
        if len(without_rule):
            self.gaps[forcing] = Gap(turn, int(without_rule[0]))

    def _fired(self, turn: AuctionState, places: list[int]) -> list[BoundRule]:
        options = turn.menu.options
        chosen = [options[place] for place in sorted(set(places)) if place < len(options)]
        for option in chosen:
            self.unfired.pop(option.rule, None)
        return chosen

    def _note_options(self, turn: AuctionState) -> bool:
        """Returns whether an unfired rule is on the menu."""
        progress, menu = _progress(self._system, turn), turn.menu
        for block in dict.fromkeys(block for block, _ in progress.matches):
            for rule in filter(self.unfired.__contains__, block.rules):
                self.unfired[rule].turns += 1
        options, guards = self._system.candidates(progress, turn.state)
        is_wanted = False
        for place in menu.situation.true_places(guards):
            option = options[place]
            if (record := self.unfired.get(option.rule)) is None:
                continue
            if option in menu.options:
                record.usable.append((turn, option))
                is_wanted = True
            else:
                rival = next((each for each in menu.options if each.call == option.call), None)
                record.barred.setdefault(rival, option)
        return is_wanted

    def _forcing_rule(self, turn: AuctionState) -> Rule | None:
        """The last that asked the side to bid on, if it has no gap yet. A side that has left its
        system is promised nothing."""
        # A live rule that does not read the hand takes every hand.
        guard = self._system.graph.guard
        if not turn.state.is_forced or any(guard(node) == node for node in _taking(turn)):
            return None
        ours = turn.steps[-2::-2]
        asking = (s for s in ours if s.status.force is not Force.NONE or s.status.artificial)
        rule = next(map(_rule_of, asking), None)
        if rule in self.gaps or any(s.call != PASS and s.shown.reading != EXACT for s in ours):
            return None
        is_ours = any(option.rule in self._changed for option in turn.menu.options)
        return rule if is_ours or self.is_changed(turn) else None


def _taking(turn: AuctionState) -> list[int]:
    return [option.node for option in turn.menu.options if not option.rule.is_removal]


def _rule_of(step: Step) -> Rule | None:
    """The first with the call's status, since that is the one that set it."""
    return next((option.rule for option in step.menu.options if option.call == step.call), None)


def _progress(system: System, turn: AuctionState) -> Progress[RuleBlock]:
    progress = system.start
    for step in turn.steps[turn.state.position - 1 :]:
        progress = progress.after(step.call, step.status.name)
    return progress


def _hands_at(turn: AuctionState, *, with_freaks: bool) -> Hands:
    """They fit the bidder's earlier calls, and the likelier come first."""
    shown = turn.shown(turn.seat)
    typical = shown.first(_TYPICAL_HANDS)
    return np.concatenate([typical, shown.fitting(freak_hands(), True)]) if with_freaks else typical

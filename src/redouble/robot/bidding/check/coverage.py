"""What a system's rules did on the hands tried, over the auctions visited."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from redouble.bridge.auctions import PASS
from redouble.robot.bidding.book import EXACT, AuctionState, Step
from redouble.robot.bidding.check.hand_search import Climber, Hands, freak_hands
from redouble.robot.bidding.rule_files.rules import Rule
from redouble.robot.bidding.system import BoundRule, System

_TYPICAL_HANDS = 128
_GAP_CLIMBS_PER_RULE = 8


@dataclass
class RuleTrials:
    """What happened to a rule that has not fired.

    `states` counts the auctions that its pattern matched, and it was in force at the `usable` ones.
    `barred` says what kept it out at others: a rule for the same call, or None for a force.
    `beaten` counts the rules that took its hands.
    """

    states: int = 0
    usable: list[tuple[AuctionState, BoundRule]] = field(default_factory=list)
    barred: dict[BoundRule | None, BoundRule] = field(default_factory=dict)
    beaten: Counter[Rule] = field(default_factory=Counter)


class Gap(NamedTuple):
    """A hand that may not pass, and has no rule."""

    state: AuctionState
    hand: int


class RuleCoverage:
    """Records which of the watched rules are still `unfired`, and the `gaps` in the auctions that
    the `changed` rules take part in: one for each rule that forces."""

    def __init__(self, system: System, watched: Collection[Rule], changed: Collection[Rule]):
        self._system, self._changed = system, changed
        self._climber = Climber(system)
        self._gap_climbs = Counter[Rule]()
        self._visited: set[tuple[object, ...]] = set()
        self.unfired = {rule: RuleTrials() for rule in watched}
        self.gaps: dict[Rule, Gap] = {}

    def is_new(self, state: AuctionState) -> bool:
        """True once for each auction that is not over."""
        key = (state.vulnerability, state.calls)
        is_new = key not in self._visited and not state.is_over
        self._visited.add(key)
        return is_new

    def visit(self, state: AuctionState) -> list[BoundRule]:
        """Returns the rules that were chosen."""
        is_wanted = self._note_live_rules(state)
        forcing = self._forcing_rule(state)
        hands = _hands_at(state, with_freaks=is_wanted or forcing is not None)
        if forcing is not None:
            self._look_for_gap(state, forcing, hands)
        return self._fired(state, state.choose_each(hands).tolist())

    def climb(self, state: AuctionState, bound: BoundRule) -> list[BoundRule]:
        """A harder search for a hand that chooses the rule. Returns as `visit` does."""
        hands = self._climber.hands_for(state, bound, _hands_at(state, with_freaks=True))
        places = state.choose_each(hands).tolist()
        if trials := self.unfired.get(bound.rule):
            trials.beaten.update(state.rules.ranked[place].rule for place in places)
        return self._fired(state, places)

    def is_changed(self, state: AuctionState) -> bool:
        """Whether a changed rule gave one of the calls so far."""
        return any(_rule_of(step) in self._changed for step in state.steps)

    def _look_for_gap(self, state: AuctionState, forcing: Rule, hands: Hands) -> None:
        without_rule = hands[state.choose_each(hands) == len(state.rules.ranked)]
        if not len(without_rule) and self._gap_climbs[forcing] < _GAP_CLIMBS_PER_RULE:
            self._gap_climbs[forcing] += 1
            without_rule = self._climber.hands_with_no_rule(state, hands)
        if len(without_rule):
            self.gaps[forcing] = Gap(state, int(without_rule[0]))

    def _fired(self, state: AuctionState, places: list[int]) -> list[BoundRule]:
        ranked = state.rules.ranked
        chosen = [ranked[place] for place in sorted(set(places)) if place < len(ranked)]
        for bound in chosen:
            self.unfired.pop(bound.rule, None)
        return chosen

    def _note_live_rules(self, state: AuctionState) -> bool:
        """Returns whether an unfired rule is in force."""
        cursor, rules = state.cursor, state.rules
        for block in dict.fromkeys(block for block, _ in cursor.matches):
            for rule in filter(self.unfired.__contains__, block.rules):
                self.unfired[rule].states += 1
        ranked, guards = self._system.matched_rules(cursor, state.facts)
        is_wanted = False
        for place in rules.situation.true_places(guards):
            bound = ranked[place]
            if (trials := self.unfired.get(bound.rule)) is None:
                continue
            if bound in rules.ranked:
                trials.usable.append((state, bound))
                is_wanted = True
            else:
                rival = next((each for each in rules.ranked if each.call == bound.call), None)
                trials.barred.setdefault(rival, bound)
        return is_wanted

    def _forcing_rule(self, state: AuctionState) -> Rule | None:
        """The last that asked the side to bid on, if it has no gap yet. A side that has left its
        system is promised nothing."""
        # A live rule that does not read the hand takes every hand.
        guard = self._system.graph.guard
        if not state.facts.is_forced or any(guard(node) == node for node in _taking(state)):
            return None
        ours = state.steps[-2::-2]
        asking = (step for step in ours if step.obligation.force or step.obligation.artificial)
        rule = next(map(_rule_of, asking), None)
        if rule in self.gaps or any(s.call != PASS and s.shown.reading != EXACT for s in ours):
            return None
        is_ours = any(bound.rule in self._changed for bound in state.rules.ranked)
        return rule if is_ours or self.is_changed(state) else None


def _taking(state: AuctionState) -> list[int]:
    return [bound.node for bound in state.rules.ranked if not bound.rule.is_removal]


def _rule_of(step: Step) -> Rule | None:
    """The first with the call's obligation, since that is the one that set it."""
    return next((bound.rule for bound in step.rules.ranked if bound.call == step.call), None)


def _hands_at(state: AuctionState, *, with_freaks: bool) -> Hands:
    """They fit the bidder's earlier calls, and the likelier come first."""
    shown = state.shown(state.seat)
    typical = shown.first(_TYPICAL_HANDS)
    return np.concatenate([typical, shown.fitting(freak_hands(), True)]) if with_freaks else typical

"""Searches for auctions and hands that make each rule fire, and records what the rules did.

It chooses the auctions widely at first, and then for each rule that has not fired.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

import numpy as np

from redouble.bridge.auctions import DOUBLE, PASS
from redouble.bridge.boards import VULNERABILITIES
from redouble.bridge.cards import Seat
from redouble.robot.bidding.book import EXACT, AuctionState, Hands, Step, SystemPair
from redouble.robot.bidding.bound_rules import BoundRule
from redouble.robot.bidding.check.answers import Unanswered, unanswered
from redouble.robot.bidding.check.hand_search import Climber, freak_hands, wild_deal
from redouble.robot.bidding.facts import CALL_CODES
from redouble.robot.bidding.patterns import Bindings, Element, Pattern, matching, names_in
from redouble.robot.bidding.rule_files.rules import Rule, RuleBlock
from redouble.robot.bidding.system import System

_TYPICAL_HANDS = 128
_GAP_CLIMBS_PER_RULE = 8

# For each round: the deals that are bid, and the auctions drawn for each pattern and the climbs
# for each rule that still need them. Effort is counted and not timed, so that the findings repeat.
_ROUNDS = ((150, 3, 1), (150, 12, 3), (300, 48, 8))
# A gap may open in one suit or position only, so a rule that forces is drawn and followed more.
_FOLLOW_UPS, _FOLLOW_UPS_IF_FORCING, _DRAWS_IF_FORCING = 3, 16, 12
# With fewer rules than this left, each gets more climbs.
_FEW_RULES = 30

_TRIES = 6
_BOOK_WEIGHT, _NEXT_CALL_WEIGHT = 6, 0.8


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
    """Records which of the watched rules have `fired` or are `unfired`, and the `gaps` in the
    auctions that the `changed` rules take part in: one for each rule that forces. `unanswered` has
    the user's rules whose calls lack answers."""

    def __init__(self, system: System, watched: Collection[Rule], changed: Collection[Rule]):
        self._system, self._changed = system, changed
        self._climber = Climber(system)
        self._gap_climbs = Counter[Rule]()
        self._visited: set[tuple[object, ...]] = set()
        self.unfired = {rule: RuleTrials() for rule in watched}
        self.fired: list[Rule] = []
        self.gaps: dict[Rule, Gap] = {}
        self.unanswered: dict[Rule, Unanswered] = {}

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
        return self._fired(state, hands)

    def climb(self, state: AuctionState, bound: BoundRule) -> list[BoundRule]:
        """A harder search for a hand that chooses the rule. Returns as `visit` does."""
        hands = self._climber.hands_for(state, bound, _hands_at(state, with_freaks=True))
        if trials := self.unfired.get(bound.rule):
            places = state.choose_each(hands).tolist()
            trials.beaten.update(state.rules.ranked[place].rule for place in places)
        return self._fired(state, hands)

    def look_for_answers(self, state: AuctionState, bound: BoundRule) -> None:
        if bound.rule not in self.unanswered and (found := unanswered(self._system, state, bound)):
            self.unanswered[bound.rule] = found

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

    def _fired(self, state: AuctionState, hands: Hands) -> list[BoundRule]:
        """A judged rule counts if a hand weighs it, whether or not it then wins."""
        ranked, situation = state.rules.ranked, state.rules.situation
        places = situation.first_true_of_each(state.rules.nodes, np.ascontiguousarray(hands))
        chosen = [ranked[place] for place in np.unique(places).tolist() if place < len(ranked)]
        judging = hands[np.array([*(each.rule.judged for each in ranked), False])[places]]
        chosen += [
            each
            for each in (ranked if len(judging) else ())
            if each.rule.judged and each.rule in self.unfired and each not in chosen
            if situation.values(each.node, judging).any()
        ]
        for bound in chosen:
            if self.unfired.pop(bound.rule, None):
                self.fired.append(bound.rule)
        return chosen

    def _note_live_rules(self, state: AuctionState) -> bool:
        """Returns whether an unfired rule is in force."""
        cursor, rules = state.cursor, state.rules
        for block in dict.fromkeys(block for block, _ in cursor.matches):
            for rule in filter(self.unfired.__contains__, block.rules):
                self.unfired[rule].states += 1
        is_wanted = False
        for bound in self._system.live_rules(cursor, state.facts, rules.situation):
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


def searched_coverage(
    system: System,
    blocks: list[RuleBlock],
    watched: Collection[Rule],
    changed: Collection[Rule],
    is_excused: Callable[[Rule, RuleTrials], bool],
) -> RuleCoverage:
    """`blocks` hold the changed rules. A rule that `is_excused` from firing is no longer sought."""
    search = _Search(system, RuleCoverage(system, watched, changed), changed)
    for number, (deals, draws, climbs) in enumerate(_ROUNDS):
        for is_tail in (False, True):
            if is_tail and any(each.is_tail for block in blocks for each in block.patterns):
                search.bid_deals(deals)
            for block in blocks:
                search.draw_auctions(block, draws, is_tail=is_tail, is_first=number == 0)
        search.climb(climbs)
        unfired = search.coverage.unfired
        for rule in [rule for rule, trials in unfired.items() if is_excused(rule, trials)]:
            del unfired[rule]
        blocks = [block for block in blocks if search.has_unfired(block)]
    return search.coverage


class _Search:
    def __init__(self, system: System, coverage: RuleCoverage, changed: Collection[Rule]) -> None:
        self.coverage, self._changed = coverage, changed
        self._finder = _AuctionFinder(system)
        self._dealer, self._random = np.random.default_rng(1), Random(1)
        self._follow_ups = Counter[Rule]()

    def has_unfired(self, block: RuleBlock) -> bool:
        return any(rule in self.coverage.unfired for rule in block.rules)

    def bid_deals(self, count: int) -> None:
        for number in range(count):
            state, hands = self._finder.first_state(number), wild_deal(self._dealer)
            while not state.is_over:
                self._explore([state])
                state = state.after(state.choose(hands[state.seat]).call)

    def draw_auctions(self, block: RuleBlock, count: int, *, is_tail: bool, is_first: bool) -> None:
        if is_first and any(rule.force for rule in block.rules):
            count = _DRAWS_IF_FORCING
        for number in range(count):
            for pattern in block.patterns:
                if pattern.is_tail == is_tail and (is_first or self.has_unfired(block)):
                    state = self._finder.draw(pattern, is_plain=is_first and number == 0)
                    self._explore([state] if state else [])

    def climb(self, count: int) -> None:
        unfired = self.coverage.unfired
        count *= max(_FEW_RULES // max(len(unfired), 5), 1)
        for rule, trials in list(unfired.items()):
            for state, bound in self._random.sample(trials.usable, min(count, len(trials.usable))):
                if rule in unfired:
                    self._explore(self._sequels(state, self.coverage.climb(state, bound)))

    def _explore(self, states: list[AuctionState]) -> None:
        for state in states:
            if self.coverage.is_new(state):
                self._finder.remember(state)
                states += self._sequels(state, self.coverage.visit(state))

    def _sequels(self, state: AuctionState, chosen: list[BoundRule]) -> list[AuctionState]:
        """The side's next turns, the first few times that a rule is chosen."""
        sequels = []
        is_followed = state.facts.is_forced and self.coverage.is_changed(state)
        for bound in chosen:
            rule = bound.rule
            count = self._follow_ups[rule]
            is_due = count < (_FOLLOW_UPS_IF_FORCING if rule.force else _FOLLOW_UPS)
            if bound.call != PASS and is_due and (is_followed or rule in self._changed):
                self._follow_ups[rule] += 1
                self.coverage.look_for_answers(state, bound)
                after = state.after(bound.call)
                sequels.append(after.after(PASS))
                if rule.artificial and count < _FOLLOW_UPS and after.facts.allows(DOUBLE):
                    doubled = after.after(DOUBLE)
                    sequels += [doubled, doubled.after(PASS).after(PASS)]
        return sequels


class _AuctionFinder:
    """Draws auctions that fit a pattern, leaning to low bids and to the calls that the system
    makes. Patterns with `...` go on from the states that it has been told of."""

    def __init__(self, system: System) -> None:
        self._systems, self._random = SystemPair(system, system), Random(1)
        self._states = [self.first_state(0)]
        self._by_name: dict[str, list[AuctionState]] = defaultdict(list)

    def first_state(self, number: int) -> AuctionState:
        """The numbers go through the vulnerabilities."""
        return self._systems.state(Seat.NORTH, VULNERABILITIES[number % 4])

    def remember(self, state: AuctionState) -> None:
        self._states.append(state)
        for name in dict.fromkeys(each.name for each in state.rules.obligations.values()):
            self._by_name[name].append(state)

    def draw(self, pattern: Pattern, *, is_plain: bool) -> AuctionState | None:
        """A plain one has no passed hand, and nobody vulnerable."""
        for _ in range(_TRIES):
            if pattern.is_tail:
                state = self._tail(pattern.elements)
            else:
                state = self._followed(self._start(is_plain), pattern.elements, ())
            if state is not None:
                return state
        return None

    def _start(self, is_plain: bool) -> AuctionState:
        state = self.first_state(0 if is_plain else self._random.randrange(4))
        for _ in range(0 if is_plain else self._random.choice([0, 0, 1, 2, 2, 3])):
            state = state.after(PASS)
        return state

    def _tail(self, elements: Sequence[Element]) -> AuctionState | None:
        named = (place for place, each in enumerate(elements) if len(names_in(each)) == len(each))
        if (place := next(named, None)) is None:
            return self._followed(self._random.choice(self._states), elements, ())
        # A convention seldom comes by chance, so the auction is built around a turn that has it.
        states = self._by_name[self._random.choice(names_in(elements[place]))]
        if not states or len((state := self._random.choice(states)).steps) < place:
            return None
        bindings: Bindings | None = ()
        for element, step in zip(elements, state.steps[len(state.steps) - place :], strict=False):
            if bindings is not None:
                bindings = matching(element, bindings, step.call, step.obligation.name)
        return None if bindings is None else self._followed(state, elements[place:], bindings)

    def _followed(
        self, state: AuctionState, elements: Sequence[Element], bindings: Bindings
    ) -> AuctionState | None:
        for element in elements:
            facts, obligations = state.facts, state.rules.obligations
            ways, weights, weight = [], [], 1.0
            for call in (c for c in CALL_CODES if facts.allows(c) and (c.is_bid or facts.bid)):
                name = obligations[call].name if call in obligations else ""
                if (extended := matching(element, bindings, call, name)) is not None:
                    ways.append((call, extended))
                    weights.append(weight * (_BOOK_WEIGHT if call in obligations else 1))
                    weight *= _NEXT_CALL_WEIGHT
            if not ways:
                return None
            call, bindings = self._random.choices(ways, weights)[0]
            if (state := state.after(call)).is_over:
                return None
        return state

"""The book: the call that a system's rules give any hand, and what each call has shown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble._native import ShownHands, Situation
from redouble.bridge.auctions import CALLS, PASS, Auction, Call
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import SEATS, Seat
from redouble.robot.bidding.bound_rules import BoundRule
from redouble.robot.bidding.changes import Appearance
from redouble.robot.bidding.facts import GAME_BIDS, NATURAL, AuctionFacts, Obligation
from redouble.robot.bidding.patterns import PatternCursor
from redouble.robot.bidding.rule_files.rules import BundledText, RuleBlock
from redouble.robot.bidding.system import System

Hands = NDArray[np.uint64]

NO_RULE = "no rule applies"

# States this near the opening bid recur, so they are kept, up to a number that bounds the memory.
_KEPT_CALLS = 5
_MAX_KEPT_STATES = 8_000
# The fewest hands for a call's statistics. The first calls serve many auctions, so they get more.
_FIRST_CALLS, _FIRST_SAMPLE, _LATER_SAMPLE = 3, 128, 40


class LiveRules(NamedTuple):
    """The rules in force at one turn. `nodes` are the conditions of `ranked`. `obligations` has
    each call that they give. `assumed` read the calls that no hand makes."""

    ranked: list[BoundRule]
    nodes: list[int]
    obligations: dict[Call, Obligation]
    assumed: list[BoundRule]
    situation: Situation

    def end_of_rivals(self, place: int) -> int:
        """No rule from there on has a say in whether a hand takes one up to that place."""
        judged = [at for at, bound in enumerate(self.ranked) if bound.worth]
        return max(place, judged[-1] if judged and judged[0] <= place else place) + 1


class BookCall(NamedTuple):
    """A call, and the rule that gives it, if one does."""

    call: Call
    rule: BoundRule | None

    @property
    def meaning(self) -> str:
        return self.rule.meaning if self.rule else NO_RULE


class Step(NamedTuple):
    """A call that was made. `shown` are the hands that fit it and the seat's earlier calls.

    `shown.reading` says how it was understood: EXACT, as its rules less those that outrank them;
    LOOSE, as its rules alone; ASSUMED; or UNREAD, as nothing. Each is taken only if no hand was
    found to fit the one before.
    """

    seat: Seat
    call: Call
    obligation: Obligation
    rules: LiveRules
    shown: ShownHands


EXACT, LOOSE, ASSUMED, UNREAD = range(4)


_any_hands = cache(ShownHands)


class Bidders(IntEnum):
    """What is known of how a side bids, which says how sharply its calls are read."""

    # People whose system nobody has named. The side's rules only stand in for it.
    UNKNOWN = 0
    # People, or another program, who play the side's system.
    NAMED = 1
    # Our robot.
    ROBOT = 2


class SystemPair:
    """The systems of North-South and East-West. Each side knows the other's."""

    def __init__(
        self,
        north_south: System,
        east_west: System,
        bidders: tuple[Bidders, Bidders] = (Bidders.NAMED, Bidders.NAMED),
    ) -> None:
        self.by_side, self.bidders = (north_south, east_west), bidders
        self.kept: dict[tuple[object, ...], _RelativeState] = {}

    def __reduce__(self) -> tuple[type["SystemPair"], tuple[object, ...]]:
        return SystemPair, (*self.by_side, self.bidders)

    def with_robots(self, *sides: int) -> "SystemPair":
        """The same systems, where our robot bids for those sides."""
        north_south, east_west = (
            Bidders.ROBOT if side in sides else self.bidders[side] for side in (0, 1)
        )
        pair = SystemPair(*self.by_side, (north_south, east_west))
        pair.kept = self.kept
        return pair

    def state(
        self, dealer: Seat, vulnerability: Vulnerability, calls: Sequence[str] = ()
    ) -> "AuctionState":
        """After those calls. Raises IllegalCallError."""
        facts = AuctionFacts.first(
            vulnerable=vulnerability.includes(dealer),
            they_vulnerable=vulnerability.includes(dealer.after()),
        )
        ours, theirs = self.by_side[dealer % 2], self.by_side[1 - dealer % 2]
        first = _RelativeState(
            facts, (ours, theirs), (ours.start, theirs.start), (_any_hands(),) * 4
        )
        relative = self.keep((ours, theirs, facts), first)
        state = AuctionState(self, dealer, vulnerability, (), relative)
        for call in Auction(dealer, calls).calls:
            state = state.after(call)
        return state

    def keep(self, key: tuple[object, ...], relative: "_RelativeState") -> "_RelativeState":
        if len(self.kept) >= _MAX_KEPT_STATES:
            self.kept.clear()
        return self.kept.setdefault(key, relative)


@dataclass(eq=False, repr=False, slots=True)
class _RelativeState:
    """An AuctionState without its compass points, which auctions with any dealer can share. All is
    listed from the seat whose turn it is."""

    facts: AuctionFacts
    systems: tuple[System, System]
    cursors: tuple[PatternCursor[RuleBlock], PatternCursor[RuleBlock]]
    shown: tuple[ShownHands, ...]
    _rules: LiveRules | None = None

    @property
    def rules(self) -> LiveRules:
        if self._rules is None:
            system, facts = self.systems[0], self.facts
            situation = Situation(system.graph.native, facts.values(), self.shown)
            live = system.live_rules(self.cursors[0], facts, situation)
            self._rules = _live_rules(live, situation, is_forced=facts.is_forced)
        return self._rules

    def after(self, call: Call, fewest: int) -> "_RelativeState":
        rules = self.rules
        obligation = rules.obligations.get(call, NATURAL)
        shown = ShownHands(self.shown[0], rules.situation, self._readings(call), fewest)
        ours, theirs = self.cursors
        if self.facts.bid or call is not PASS:
            name, blindness = self._appearance(call, shown)
            ours, theirs = ours.after(call, name, blindness), theirs.after(call, name)
        facts = self.facts.after(call, obligation)
        return _RelativeState(facts, self.systems[::-1], (theirs, ours), (*self.shown[1:], shown))

    def _appearance(self, call: Call, shown: ShownHands) -> Appearance:
        system, rules = self.systems[0], self.rules
        if (bound := next((each for each in rules.ranked if each.call is call), None)) is None:
            return Appearance()
        live = partial(system.live_rules, self.cursors[0], self.facts, rules.situation)
        return system.changes.appearance(bound, live, rules.situation, shown)

    @property
    def last_resort(self) -> Call:
        """For a hand that no rule takes: a pass, or if forced the cheapest bid that is no
        convention, in the trump suit if there is one."""
        facts, obligations = self.facts, self.rules.obligations
        if not facts.is_forced:
            return PASS
        bids = [call for call in CALLS if call.is_bid and facts.allows(call)]
        natural = [bid for bid in bids if not obligations.get(bid, NATURAL).artificial]
        trump = "" if facts.trump is None else facts.trump.letter
        return ([bid for bid in natural if bid[1:] == trump] or natural or bids)[0]

    def _readings(self, call: Call) -> list[tuple[list[int], list[int]]]:
        """Exact, loose and assumed, each as its wanted and its ranked conditions."""
        rules = self.rules
        nodes, calls = rules.nodes, [bound.call for bound in rules.ranked]
        own = [node for node, given in zip(nodes, calls, strict=True) if given is call]
        wanted, always = own, self.systems[0].graph.true
        if always not in nodes and call is self.last_resort:
            nodes, calls, wanted = [*nodes, always], [*calls, call], [*own, always]
        # Two calls may have the very same condition, and then only the first is ever made.
        exact = [node for node in wanted if calls[nodes.index(node)] is call]
        ranked = nodes[: rules.end_of_rivals(max(map(nodes.index, exact), default=-1))]
        assumed = [bound.node for bound in rules.assumed if bound.call is call]
        return [(exact, ranked), (own, own), (assumed, assumed)]


def _live_rules(live: Iterable[BoundRule], situation: Situation, *, is_forced: bool) -> LiveRules:
    usable, assumed = [], []
    owners: dict[Call, BoundRule] = {}
    for bound in live:
        if bound.rule.assumed:
            assumed.append(bound)
        elif bound.call is not PASS or not is_forced:
            usable.append(bound)
            if bound.layer < owners.setdefault(bound.call, bound).layer:
                owners[bound.call] = bound
    ranked = []
    obligations: dict[Call, Obligation] = {}
    for bound in usable:
        owner = owners[bound.call]
        if bound.layer == owner.layer or (bound.is_general and _leaves_room(owner)):
            # Partner sees only the call, so it cannot be natural by one rule and not by another.
            obligation = obligations.setdefault(bound.call, bound.obligation)
            if obligation is bound.obligation or obligation[1:] == bound.obligation[1:]:
                ranked.append(bound)
    return LiveRules(ranked, [bound.node for bound in ranked], obligations, assumed, situation)


def _leaves_room(owner: BoundRule) -> bool:
    """Whether the general rules for its call stay in force. Any hand may have to pass, or have a
    reason to bid game that the bundled book has not listed."""
    return owner.call is PASS or (
        owner.call in GAME_BIDS
        and owner.obligation is NATURAL
        and isinstance(owner.rule.source, BundledText)
    )


@dataclass(eq=False, repr=False, slots=True)
class AuctionState:
    """An auction as the two systems understand it. It holds no hand, and never changes."""

    systems: SystemPair
    dealer: Seat
    vulnerability: Vulnerability
    steps: tuple[Step, ...]
    _relative: _RelativeState

    @property
    def seat(self) -> Seat:
        """Whose turn it is."""
        return SEATS[(self.dealer + len(self.steps)) % 4]

    @property
    def calls(self) -> tuple[Call, ...]:
        return tuple([step.call for step in self.steps])

    @property
    def auction(self) -> Auction:
        return Auction(self.dealer, self.calls)

    @property
    def facts(self) -> AuctionFacts:
        return self._relative.facts

    @property
    def is_over(self) -> bool:
        return self._relative.facts.is_over

    @property
    def rules(self) -> LiveRules:
        return self._relative.rules

    @property
    def cursor(self) -> PatternCursor[RuleBlock]:
        """In the patterns of the side whose turn it is."""
        return self._relative.cursors[0]

    def shown(self, seat: Seat) -> ShownHands:
        return self._relative.shown[(seat - self.seat) % 4]

    def choose(self, hand: int) -> BookCall:
        """The book's call."""
        rules = self.rules
        return self.choice_at(rules.situation.first_true(rules.nodes, hand))

    def choose_each(self, hands: Hands) -> NDArray[np.int32]:
        """Each hand's place for `choice_at`."""
        rules = self.rules
        return rules.situation.first_true_of_each(rules.nodes, np.ascontiguousarray(hands))

    def choice_at(self, place: int) -> BookCall:
        ranked = self.rules.ranked
        if place < len(ranked):
            return BookCall(ranked[place].call, ranked[place])
        return BookCall(self._relative.last_resort, None)

    def after(self, call: Call) -> "AuctionState":
        """The call must be legal."""
        before, systems = self._relative, self.systems
        since_opening = len(self.steps) - before.facts.position + 1
        fewest = _FIRST_SAMPLE if since_opening < _FIRST_CALLS else _LATER_SAMPLE
        if call is PASS and since_opening > len(SEATS) and before.facts.is_silent:
            fewest = 0  # Another pass says next to nothing, and is as dear to read as any call.
        if since_opening >= _KEPT_CALLS:
            relative = before.after(call, fewest)
        elif (known := systems.kept.get((before, call))) is not None:
            relative = known
        else:
            relative = systems.keep((before, call), before.after(call, fewest))
        rules = before.rules
        step = Step(self.seat, call, rules.obligations.get(call, NATURAL), rules, relative.shown[3])
        return AuctionState(systems, self.dealer, self.vulnerability, (*self.steps, step), relative)

    def bid_out(self, hands: Sequence[int]) -> "AuctionState":
        """The book's auction to its end, with hands from North."""
        state = self
        while not state.is_over:
            state = state.after(state.choose(hands[state.seat]).call)
        return state

"""An auction under two systems: the book's call for any hand, and what each call has shown."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble._native import ShownHands, Situation
from redouble.bridge.auctions import BIDS, PASS, outcome
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import SEATS, Seat
from redouble.robot.bidding.facts import CALL_CODES, NATURAL, AuctionFacts, Obligation
from redouble.robot.bidding.patterns import Progress
from redouble.robot.bidding.rules import RuleBlock
from redouble.robot.bidding.system import BoundRule, System

# Turns this near the opening bid recur, so they are kept, up to a number that bounds the memory.
_KEPT_CALLS = 5
_MAX_KEPT_TURNS = 8_000


class LiveRules(NamedTuple):
    """The rules in force at one turn. `options` are in order of rank, and `nodes` are theirs.
    `statuses` has each call that they give. `assumed` read the calls that no hand makes."""

    options: list[BoundRule]
    nodes: list[int]
    statuses: dict[str, Obligation]
    assumed: list[BoundRule]
    situation: Situation


class BookCall(NamedTuple):
    """`option` is None where no rule applies."""

    call: str
    option: BoundRule | None


class Step(NamedTuple):
    """A call that was made. `shown` are the hands that fit it and the seat's earlier calls.

    `shown.reading` says how it was understood: EXACT, as its rules less those that outrank them;
    LOOSE, as its rules alone; ASSUMED; or UNREAD, as nothing. Each is taken only if no hand was
    found to fit the one before.
    """

    seat: Seat
    call: str
    status: Obligation
    menu: LiveRules
    shown: ShownHands


EXACT, LOOSE, ASSUMED, UNREAD = range(4)


@cache
def _any_hands() -> ShownHands:
    return ShownHands()


class SystemPair:
    """The systems of North-South and East-West. Each side knows the other's."""

    def __init__(self, north_south: System, east_west: System) -> None:
        self.systems = (north_south, east_west)
        self.kept: dict[tuple[object, ...], _Position] = {}

    def turn(
        self, dealer: Seat, vulnerability: Vulnerability, calls: Sequence[str] = ()
    ) -> "AuctionState":
        """After those calls. Raises IllegalCallError."""
        outcome(calls, dealer)
        state = AuctionFacts.first(
            vulnerable=vulnerability.includes(dealer),
            they_vulnerable=vulnerability.includes(dealer.after()),
        )
        ours, theirs = self.systems[dealer % 2], self.systems[1 - dealer % 2]
        first = _Position(state, (ours, theirs), (ours.start, theirs.start), (_any_hands(),) * 4)
        position = self.keep((ours, theirs, state), first)
        turn = AuctionState(self, dealer, vulnerability, (), position)
        for call in calls:
            turn = turn.after(call)
        return turn

    def keep(self, key: tuple[object, ...], position: "_Position") -> "_Position":
        if len(self.kept) >= _MAX_KEPT_TURNS:
            self.kept.clear()
        return self.kept.setdefault(key, position)


class _Position:
    """A turn without its compass points. All is listed from the seat whose turn it is."""

    __slots__ = ("_menu", "progress", "shown", "state", "systems")

    def __init__(
        self,
        state: AuctionFacts,
        systems: tuple[System, System],
        progress: tuple[Progress[RuleBlock], Progress[RuleBlock]],
        shown: tuple[ShownHands, ...],
    ) -> None:
        self.state, self.systems, self.progress, self.shown = state, systems, progress, shown
        self._menu: LiveRules | None = None

    @property
    def menu(self) -> LiveRules:
        if self._menu is None:
            system, state = self.systems[0], self.state
            situation = Situation(system.graph.native, state.facts(), self.shown)
            options, guards = system.candidates(self.progress[0], state)
            live = [options[place] for place in situation.true_places(guards)]
            self._menu = _menu_of(live, situation, is_forced=state.is_forced)
        return self._menu

    def after(self, call: str) -> "_Position":
        menu = self.menu
        status = menu.statuses.get(call, NATURAL)
        shown = ShownHands(self.shown[0], menu.situation, self._readings(call))
        ours, theirs = self.progress
        if self.state.bid or call != PASS:
            ours, theirs = ours.after(call, status.name), theirs.after(call, status.name)
        state = self.state.after(call, status)
        return _Position(state, self.systems[::-1], (theirs, ours), (*self.shown[1:], shown))

    @property
    def last_resort(self) -> str:
        """For a hand that no rule takes: a pass, or if forced the cheapest bid that is no
        convention, in the trump suit if there is one."""
        state, statuses = self.state, self.menu.statuses
        if not state.is_forced:
            return PASS
        bids = [bid for bid in BIDS if CALL_CODES[bid] > state.bid]
        natural = [bid for bid in bids if not statuses.get(bid, NATURAL).artificial]
        trump = "" if state.trump is None else state.trump.letter
        return ([bid for bid in natural if bid[1:] == trump] or natural or bids)[0]

    def _readings(self, call: str) -> list[tuple[list[int], list[int]]]:
        """Exact, loose and assumed, each as its wanted and its ranked conditions."""
        menu = self.menu
        nodes, calls = menu.nodes, [option.call for option in menu.options]
        own = [node for node, given in zip(nodes, calls, strict=True) if given == call]
        wanted, always = own, self.systems[0].graph.true
        if always not in nodes and call == self.last_resort:
            nodes, calls, wanted = [*nodes, always], [*calls, call], [*own, always]
        # Two calls may have the very same condition, and then only the first is ever made.
        exact = [node for node in wanted if calls[nodes.index(node)] == call]
        ranked = nodes[: max(map(nodes.index, exact), default=-1) + 1]
        assumed = [option.node for option in menu.assumed if option.call == call]
        return [(exact, ranked), (own, []), (assumed, [])]


def _menu_of(live: Iterable[BoundRule], situation: Situation, *, is_forced: bool) -> LiveRules:
    usable, assumed = [], []
    layers: dict[str, int] = {}
    for option in live:
        if option.rule.assumed:
            assumed.append(option)
        elif option.call != PASS or not is_forced:
            usable.append(option)
            if option.layer < layers.setdefault(option.call, option.layer):
                layers[option.call] = option.layer
    options = []
    statuses: dict[str, Obligation] = {}
    for option in usable:
        if option.layer == layers[option.call] or (option.call == PASS and option.is_general):
            # Partner sees only the call, so it cannot be natural by one rule and not by another.
            status = statuses.setdefault(option.call, option.status)
            if status is option.status or status[1:] == option.status[1:]:
                options.append(option)
    return LiveRules(options, [option.node for option in options], statuses, assumed, situation)


class AuctionState:
    """An auction so far. It holds no hand, and never changes."""

    __slots__ = ("_position", "dealer", "steps", "table", "vulnerability")

    def __init__(
        self,
        table: SystemPair,
        dealer: Seat,
        vulnerability: Vulnerability,
        steps: tuple[Step, ...],
        position: _Position,
    ) -> None:
        self.table, self.dealer, self.vulnerability = table, dealer, vulnerability
        self.steps, self._position = steps, position

    @property
    def seat(self) -> Seat:
        """Whose turn it is."""
        return SEATS[(self.dealer + len(self.steps)) % 4]

    @property
    def calls(self) -> tuple[str, ...]:
        return tuple([step.call for step in self.steps])

    @property
    def state(self) -> AuctionFacts:
        return self._position.state

    @property
    def is_over(self) -> bool:
        return self._position.state.is_over

    @property
    def menu(self) -> LiveRules:
        return self._position.menu

    def shown(self, seat: Seat) -> ShownHands:
        return self._position.shown[(seat - self.seat) % 4]

    def choose(self, hand: int) -> BookCall:
        """The book's call."""
        menu = self.menu
        return self.choice_at(menu.situation.first_true(menu.nodes, hand))

    def choose_each(self, hands: NDArray[np.uint64]) -> NDArray[np.int32]:
        """Each hand's place for `choice_at`."""
        menu = self.menu
        return menu.situation.first_true_of_each(menu.nodes, np.ascontiguousarray(hands))

    def choice_at(self, place: int) -> BookCall:
        options = self.menu.options
        if place < len(options):
            return BookCall(options[place].call, options[place])
        return BookCall(self._position.last_resort, None)

    def after(self, call: str) -> "AuctionState":
        """The call must be legal."""
        before, table = self._position, self.table
        if len(self.steps) - before.state.position + 1 >= _KEPT_CALLS:
            position = before.after(call)
        elif (known := table.kept.get((before, call))) is not None:
            position = known
        else:
            position = table.keep((before, call), before.after(call))
        menu = before.menu
        step = Step(self.seat, call, menu.statuses.get(call, NATURAL), menu, position.shown[3])
        return AuctionState(table, self.dealer, self.vulnerability, (*self.steps, step), position)

    def bid_out(self, hands: Sequence[int]) -> "AuctionState":
        """The book's auction to its end, with hands from North."""
        turn = self
        while not turn.is_over:
            turn = turn.after(turn.choose(hands[turn.seat]).call)
        return turn

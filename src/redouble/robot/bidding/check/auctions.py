"""Draws auctions that fit a pattern, leaning to low bids and to the calls that the system makes."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from redouble.bridge.auctions import BIDS, PASS
from redouble.bridge.boards import VULNERABILITIES
from redouble.bridge.cards import Seat
from redouble.robot.bidding.legality import CALLS
from redouble.robot.bidding.patterns import Bindings, Element, Pattern, matching, names_in
from redouble.robot.bidding.system import System
from redouble.robot.bidding.turns import AuctionState, SystemPair

_TRIES = 6
_BOOK_WEIGHT, _NEXT_CALL_WEIGHT = 6, 0.8


class AuctionFinder:
    """Patterns with `...` go on from the turns that it has been told of."""

    def __init__(self, system: System) -> None:
        self._table, self._random = SystemPair(system, system), Random(1)
        self._turns = [self.first_turn(0)]
        self._by_name: dict[str, list[AuctionState]] = defaultdict(list)

    def first_turn(self, number: int) -> AuctionState:
        """The numbers go through the vulnerabilities."""
        return self._table.turn(Seat.NORTH, VULNERABILITIES[number % 4])

    def remember(self, turn: AuctionState) -> None:
        self._turns.append(turn)
        for name in dict.fromkeys(status.name for status in turn.menu.statuses.values()):
            self._by_name[name].append(turn)

    def draw(self, pattern: Pattern, *, is_plain: bool) -> AuctionState | None:
        """A plain one has no passed hand, and nobody vulnerable."""
        for _ in range(_TRIES):
            if pattern.is_tail:
                turn = self._tail(pattern.elements)
            else:
                turn = self._followed(self._start(is_plain), pattern.elements, ())
            if turn is not None:
                return turn
        return None

    def _start(self, is_plain: bool) -> AuctionState:
        turn = self.first_turn(0 if is_plain else self._random.randrange(4))
        for _ in range(0 if is_plain else self._random.choice([0, 0, 1, 2, 2, 3])):
            turn = turn.after(PASS)
        return turn

    def _tail(self, elements: Sequence[Element]) -> AuctionState | None:
        named = (place for place, each in enumerate(elements) if len(names_in(each)) == len(each))
        if (place := next(named, None)) is None:
            return self._followed(self._random.choice(self._turns), elements, ())
        # A convention seldom comes by chance, so the auction is built around a turn that has it.
        turns = self._by_name[self._random.choice(names_in(elements[place]))]
        if not turns or len((turn := self._random.choice(turns)).steps) < place:
            return None
        bindings: Bindings | None = ()
        for element, step in zip(elements, turn.steps[len(turn.steps) - place :], strict=False):
            if bindings is not None:
                bindings = matching(element, bindings, step.call, step.status.name)
        return None if bindings is None else self._followed(turn, elements[place:], bindings)

    def _followed(
        self, turn: AuctionState, elements: Sequence[Element], bindings: Bindings
    ) -> AuctionState | None:
        for element in elements:
            state, statuses = turn.state, turn.menu.statuses
            ways, weights, weight = [], [], 1.0
            for call in filter(state.allows, CALLS if state.bid else BIDS):
                name = statuses[call].name if call in statuses else ""
                if (extended := matching(element, bindings, call, name)) is not None:
                    ways.append((call, extended))
                    weights.append(weight * (_BOOK_WEIGHT if call in statuses else 1))
                    weight *= _NEXT_CALL_WEIGHT
            if not ways:
                return None
            call, bindings = self._random.choices(ways, weights)[0]
            if (turn := turn.after(call)).is_over:
                return None
        return turn

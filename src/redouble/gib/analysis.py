"""Double-dummy values as GIB counts them: North-South's tricks, from the current trick on."""

from redouble.bridge.cards import Card, Seat
from redouble.bridge.positions import Position
from redouble.solver.solver import Solver


class Analysis:
    """Remembers what it has found about one problem."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self._values: dict[tuple[tuple[int, ...], tuple[Card, ...], Seat], int] = {}

    def known_value(self, position: Position) -> int | None:
        return self._values.get((position.hands, position.trick, position.turn))

    def known_card_values(self, position: Position) -> dict[Card, int]:
        values = {}
        for card in position.legal_cards():
            after = position.play(card)
            if (tricks := self.known_value(after)) is not None:
                values[card] = tricks + _gain(position, after)
        return values

    def value(self, position: Position) -> int:
        tricks = self.known_value(position)
        if tricks is None:
            tricks = _for_north_south(position, self._solver.value(position))
            self._remember(position, tricks)
        return tricks

    def card_values(self, position: Position) -> dict[Card, int]:
        values = {
            card: _for_north_south(position, tricks)
            for card, tricks in self._solver.card_values(position).items()
        }
        for card, tricks in values.items():
            after = position.play(card)
            self._remember(after, tricks - _gain(position, after))
        if values:
            self._remember(position, (min if position.turn.side else max)(values.values()))
        return values

    def best_play(self, position: Position) -> Position:
        """The end of one line in which nobody errs."""
        while values := self.card_values(position):
            best = self.value(position)
            position = position.play(next(c for c in reversed(values) if values[c] == best))
        return position

    def _remember(self, position: Position, tricks: int) -> None:
        self._values[position.hands, position.trick, position.turn] = tricks


def _for_north_south(position: Position, tricks_of_side_to_play: int) -> int:
    if position.turn.side == Seat.SOUTH.side:
        return tricks_of_side_to_play
    return position.tricks_left - tricks_of_side_to_play


def _gain(before: Position, after: Position) -> int:
    return after.tricks_won(Seat.SOUTH) - before.tricks_won(Seat.SOUTH)

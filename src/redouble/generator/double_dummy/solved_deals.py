"""One deal's double-dummy results, found as they are asked for and kept."""

from collections.abc import Sequence
from dataclasses import dataclass

from redouble import _native
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.par import par
from redouble.bridge.tables import TrickTable
from redouble.conditions.expressions import PAR_VULNERABILITIES, TRICK_COLUMNS
from redouble.generator.double_dummy.queries import ColumnQuery, TrickQuery

# A query, and the values of its inputs on this deal.
Asking = tuple[TrickQuery, tuple[int, ...]]


@dataclass(slots=True)
class SolvedDeal:
    """One deal while it is being solved.

    `low` and `high` bound the results, by column. The solver's cache lasts while the strain stays
    the same, so questions on the last `trump` go first.
    """

    solver: _native.Solver
    hands: list[int]
    dealer: Seat
    vulnerability: Vulnerability
    low: list[int]
    high: list[int]
    trump: int | None = None

    def passes(self, condition: TrickQuery, inputs: tuple[int, ...]) -> bool:
        while (status := condition.status(inputs, self.low, self.high)).questions:
            # Tricks may settle it, and cost far less than the whole table that par needs.
            tricks = [each for each in status.questions if each.column < TRICK_COLUMNS]
            if tricks:
                self._answer_one(tricks)
            else:
                self._find_par(status.questions[0].column)
        return status.holds

    def settle(self, values: Sequence[Asking]) -> None:
        """Afterwards any results within the bounds give the same values."""
        while True:
            wanted: dict[int, ColumnQuery] = {}
            unsettled = []
            for query, inputs in values:
                if questions := query.status(inputs, self.low, self.high).questions:
                    unsettled.append((query, inputs))
                for question in questions:
                    column, low, high = wanted.setdefault(question.column, question)
                    if question.low < low or question.high > high:
                        ends = min(low, question.low), max(high, question.high)
                        wanted[column] = ColumnQuery(column, *ends)
            if not wanted:
                return
            if (last := max(wanted)) >= TRICK_COLUMNS:
                self._find_par(last)
            else:
                self._answer_one(list(wanted.values()))
            values = unsettled

    def _answer_one(self, questions: list[ColumnQuery]) -> None:
        chosen = next((each for each in questions if each.column // 4 == self.trump), questions[0])
        self.trump = trump = chosen.column // 4
        row = [c for c, low, high in questions if c // 4 == trump and high - low == HAND_SIZE]
        if len(row) == 4:
            for column, tricks in enumerate(
                self.solver.declarer_tricks(self.hands, trump), start=4 * trump
            ):
                self.low[column] = self.high[column] = tricks
        else:
            self._search(*chosen)

    def _search(self, column: int, low: int, high: int) -> None:
        trump, declarer = divmod(column, 4)
        # Partner nearly always takes as many, and the opponents the rest.
        partner, opponent = column ^ 2, column ^ 1
        guess = -1
        if self.low[partner] == self.high[partner]:
            guess = HAND_SIZE - self.low[partner]
        elif self.low[opponent] == self.high[opponent]:
            guess = self.low[opponent]
        # The solver counts the tricks of the side on lead.
        tricks = HAND_SIZE - self.solver.tricks(
            self.hands, trump, (declarer + 1) % 4, (), HAND_SIZE - high, HAND_SIZE - low, guess
        )
        if tricks > low:
            self.low[column] = tricks
        if tricks < high:
            self.high[column] = tricks

    def _find_par(self, column: int) -> None:
        low, high = self.low, self.high
        while missing := [
            ColumnQuery(each, low[each], high[each])
            for each in range(TRICK_COLUMNS)
            if low[each] < high[each]
        ]:
            self._answer_one(missing)
        vulnerability = PAR_VULNERABILITIES[column - TRICK_COLUMNS] or self.vulnerability
        table = TrickTable(tuple(low[:TRICK_COLUMNS]))
        low[column] = high[column] = par(table, self.dealer, vulnerability).score

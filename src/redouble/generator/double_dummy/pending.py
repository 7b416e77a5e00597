"""Deals that have passed the cheap tests, and what must still be asked of the solver about them.

A deal's double-dummy results are known between bounds, which each search narrows. Interval
arithmetic shows which terms still matter, and which of a term's values need telling apart.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble import _native
from redouble.bridge.boards import VULNERABILITIES, Vulnerability
from redouble.bridge.cards import HAND_SIZE, SEATS, Seat
from redouble.bridge.par import par
from redouble.bridge.tables import TrickTable
from redouble.conditions.arithmetic import Values
from redouble.conditions.expressions import (
    MAX_PAR,
    PAR_VULNERABILITIES,
    TRICK_COLUMNS,
    Constant,
    DoubleDummy,
    Expression,
    Op,
    Operation,
    Table,
    Tricks,
    walk,
)
from redouble.conditions.folding import Folder
from redouble.conditions.intervals import Bounds, bounds_of, exactly, truth
from redouble.generator.compile import CompiledExpressions
from redouble.generator.deal_arrays import DealArray
from redouble.generator.double_dummy.evaluation import split

_MAX_REMEMBERED = 50_000
_COUNTS = np.arange(HAND_SIZE + 1)
_LOGIC = (Op.AND, Op.OR, Op.NOT)


class ColumnQuery(NamedTuple):
    """A question for the solver: a column's value, clamped to `low` and `high`."""

    column: int
    low: int
    high: int


class QueryStatus(NamedTuple):
    """What is left to ask.

    Any of the questions would help. With none left, `holds` is a condition's answer.
    """

    questions: tuple[ColumnQuery, ...] = ()
    holds: bool = False


class _Use(NamedTuple):
    """A node on the way down from the root. Of a test, only the truth matters."""

    node: Expression
    is_test: bool
    parent: "_Use | None"


class TrickQuery:
    """Chooses the searches that settle one folded expression. `inputs` are its parts that need no
    solver, and `columns` the results that it reads. Threads may share it.
    """

    def __init__(self, root: Expression, *, is_test: bool) -> None:
        self._top = _Use(root, is_test, None)
        parts, self.nodes = split([root])
        self.inputs = [part for part in parts if not isinstance(part, Constant)]
        self._constants: dict[Expression, Bounds] = {
            part: bounds_of(part, []) for part in parts if isinstance(part, Constant)
        }
        terms = [node for node in self.nodes if isinstance(node, DoubleDummy)]
        self.columns = sorted({term.column for term in terms})
        self._extremes = {term: _extremes(term.table) for term in terms if isinstance(term, Tricks)}
        self._own = itemgetter(*self.columns) if terms else itemgetter(0)
        # Deals repeat few situations, so the arithmetic is seldom done.
        self._remembered: dict[object, QueryStatus] = {}

    def truth_on(self, inputs: Sequence[Values], low: Values, high: Values) -> Bounds:
        """For many deals at once: the arrays are by input or column, and then by deal."""
        columns = {column: Bounds(low[column], high[column]) for column in self.columns}
        return truth(self._bounds(inputs, columns)[self._top.node])

    def status(self, inputs: tuple[int, ...], low: list[int], high: list[int]) -> QueryStatus:
        key = inputs, self._own(low), self._own(high)
        if (status := self._remembered.get(key)) is None:
            if len(self._remembered) >= _MAX_REMEMBERED:
                self._remembered.clear()
            status = self._remembered[key] = self._work_out(inputs, low, high)
        return status

    def _work_out(self, inputs: tuple[int, ...], low: list[int], high: list[int]) -> QueryStatus:
        unknown = {c: ColumnQuery(c, low[c], high[c]) for c in self.columns if low[c] < high[c]}
        if not unknown and not self._top.is_test:
            return QueryStatus()
        # The last row holds what is known. Each other row supposes every count for one column.
        rows = {column: row for row, column in enumerate(unknown)}
        grid = (len(rows) + 1, len(_COUNTS))
        columns = {column: exactly(np.asarray(low[column])) for column in self.columns}
        for column, row in rows.items():
            ends = columns[column] = Bounds(np.full(grid, low[column]), np.full(grid, high[column]))
            ends.low[row] = ends.high[row] = _COUNTS
        known = self._bounds([np.asarray(value) for value in inputs], columns)
        if (answer := _settled(self._top, known)) is not None:
            return QueryStatus(holds=answer != 0)
        questions: dict[int, ColumnQuery] = {}
        for use in _open_uses(self._top, known):
            term = use.node
            if isinstance(term, DoubleDummy) and term.column not in questions:
                question = unknown[term.column]
                if isinstance(term, Tricks):
                    question = _narrowed(question, use, known, rows[term.column])
                questions[term.column] = question
        # Bounds that may have wrapped round can hide the terms that matter.
        assert unknown
        return QueryStatus(tuple((questions or unknown).values()))

    def _bounds(
        self, inputs: Sequence[Values], columns: dict[int, Bounds]
    ) -> dict[Expression, Bounds]:
        known = self._constants | dict(zip(self.inputs, map(exactly, inputs), strict=True))
        for node in self.nodes:
            if isinstance(node, Tricks):
                low, high = ends = columns[node.column]
                least, most = self._extremes[node]
                known[node] = (
                    exactly(least[ends]) if low is high else Bounds(least[ends], most[ends])
                )
            elif isinstance(node, DoubleDummy):
                known[node] = columns[node.column]
            else:
                ends = bounds_of(node, [known[operand] for operand in node.operands])
                # Only arithmetic on values that are marked exact stays exact when it wraps round.
                known[node] = exactly(ends.low) if (ends.low == ends.high).all() else ends
        return known


def _extremes(table: Table) -> Bounds:
    """The least and greatest entries, by the first and last count of a range."""
    beyond = np.maximum.outer(_COUNTS, _COUNTS)
    return Bounds(*(end.accumulate(table[beyond], axis=1) for end in (np.minimum, np.maximum)))


def _seen(use: _Use, known: dict[Expression, Bounds]) -> Bounds:
    return truth(known[use.node]) if use.is_test else known[use.node]


def _settled(use: _Use, known: dict[Expression, Bounds]) -> int | None:
    low, high = (end.item(-1) for end in _seen(use, known))
    return int(low) if low == high else None


def _open_uses(top: _Use, known: dict[Expression, Bounds]) -> Iterator[_Use]:
    """The unsettled nodes that the root waits for, in the order written."""
    pending, seen = [top], set()
    while pending:
        use = pending.pop()
        node = use.node
        if not node.needs_solver or use[:2] in seen or _settled(use, known) is not None:
            continue
        seen.add(use[:2])
        yield use
        op = node.op if isinstance(node, Operation) else None
        if op is Op.IF:
            test, yes, no = node.operands
            holds = _settled(deciding := _Use(test, True, use), known)
            branch = _Use(yes if holds else no, use.is_test, use)
            pending.append(deciding if holds is None else branch)
        else:
            pending += [_Use(operand, op in _LOGIC, use) for operand in reversed(node.operands)]


def _narrowed(
    whole: ColumnQuery, term: _Use, known: dict[Expression, Bounds], row: int
) -> ColumnQuery:
    """Leaves out the counts at either end that some node above the term does not tell apart."""
    best = whole
    use: _Use | None = term
    while use:
        low, high = (end[row].tolist() for end in _seen(use, known))
        changes = [
            count
            for count in range(whole.low, whole.high)
            if not low[count] == high[count] == low[count + 1] == high[count + 1]
        ]
        if changes and changes[-1] + 1 - changes[0] <= best.high - best.low:
            best = ColumnQuery(whole.column, changes[0], changes[-1] + 1)
        use = use.parent
    return best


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

    def settle(self, values: Sequence[tuple[TrickQuery, tuple[int, ...]]]) -> None:
        """Each comes with its inputs. Afterwards any results within the bounds give the same."""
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


_LEAST = [0] * TRICK_COLUMNS + [-MAX_PAR] * len(PAR_VULNERABILITIES)
_MOST = [HAND_SIZE] * TRICK_COLUMNS + [MAX_PAR] * len(PAR_VULNERABILITIES)


class ResultBounds(NamedTuple):
    """What is known of some deals' double-dummy results: the least and the most that each can be,
    by deal and column. Every search narrows them."""

    low: NDArray[np.int32]
    high: NDArray[np.int32]

    @classmethod
    def unknown(cls, deals: int) -> "ResultBounds":
        return cls(*(np.tile(np.array(end, np.int32), (deals, 1)) for end in (_LEAST, _MOST)))


class _State(IntEnum):
    WAITING = 0
    MATCHED = 1
    FAILED = 2


class Query(NamedTuple):
    """All that is known of a waiting deal."""

    hands: list[int]
    dealer: Seat
    vulnerability: Vulnerability
    low: list[int]
    high: list[int]
    inputs: tuple[int, ...]


# A matching deal's row of `DealArray.solved`, or None if the deal fails.
Finding = list[int] | None


class SolverTerms:
    """What a run needs of each deal: whether it passes the condition and, if so, the values.

    `dealer` and `vulnerability` are for par, on deals that come without a board.
    """

    def __init__(
        self,
        condition: Expression,
        values: Sequence[Expression],
        dealer: Seat,
        vulnerability: Vulnerability,
    ) -> None:
        self.dealer, self.vulnerability = dealer, vulnerability
        folder = Folder()
        self.condition = TrickQuery(folder.fold(condition), is_test=True)
        folded = dict.fromkeys(folder.fold(value) for value in values if value.needs_solver)
        self.values = [TrickQuery(value, is_test=False) for value in folded if value.needs_solver]
        self.value_columns = sorted({column for each in self.values for column in each.columns})
        queries = [self.condition, *self.values]
        self.node_count = sum(len(each.nodes) for each in queries)
        self.compiled = CompiledExpressions([part for each in queries for part in each.inputs])
        starts = list(accumulate((len(each.inputs) for each in queries), initial=0))
        # Where each query's inputs are among the compiled outputs.
        self.condition_inputs, *self.value_inputs = map(slice, starts, starts[1:])

    def __getstate__(self) -> dict[str, object]:
        # Pickle meets the nodes first, each after its operands, and so does not recurse.
        nodes = walk(node for each in (self.condition, *self.values) for node in each.nodes)
        return {"_nodes": nodes, **vars(self)}

    def examine(
        self, query: Query, solver: _native.Solver, on_match: Callable[[], None] = lambda: None
    ) -> Finding:
        """Asks the solver what it must, and narrows the query's bounds. Threads may share this."""
        hands, dealer, vulnerability, low, high, inputs = query
        deal = SolvedDeal(solver, hands, dealer, vulnerability, low, high)
        if not deal.passes(self.condition, inputs[self.condition_inputs]):
            return None
        on_match()
        own_inputs = (inputs[part] for part in self.value_inputs)
        deal.settle(list(zip(self.values, own_inputs, strict=True)))
        return deal.low


class PendingDeals:
    """Deals that wait for the solver. Those that bounds or stored tricks settle are settled at
    once. `waiting` are the places of the others, for `query` and `note`. `sure` is where the
    condition holds whatever the solver finds.
    """

    def __init__(self, terms: SolverTerms, batch: DealArray) -> None:
        self._terms, self._batch = terms, batch
        self._taken = 0
        self._inputs = terms.compiled.values(batch)
        self._low, self._high = ResultBounds.unknown(len(batch))
        if batch.stored is not None:
            for bound in (self._low, self._high):
                np.copyto(bound[:, :TRICK_COLUMNS], batch.stored, where=batch.stored >= 0)
        holds = terms.condition.truth_on(
            list(self._inputs[terms.condition_inputs]), self._low.T, self._high.T
        )
        self.sure, possible = (np.broadcast_to(end, len(batch)) for end in holds)
        is_known = (self._low == self._high)[:, terms.value_columns].all(axis=1)
        self._states = np.where(possible, _State.WAITING, _State.FAILED)
        self._states[self.sure & is_known] = _State.MATCHED
        self.waiting: list[int] = np.flatnonzero(self._states == _State.WAITING).tolist()

    @property
    def is_finished(self) -> bool:
        return self._taken == len(self._batch)

    @property
    def failed_searches(self) -> int:
        return int(np.count_nonzero(self._states[self.waiting] == _State.FAILED))

    def is_settled(self, place: int) -> bool:
        return bool(self._states[place] != _State.WAITING)

    def hands(self, place: int) -> list[int]:
        hands: list[int] = self._batch.hands[place].tolist()
        return hands

    def query(self, place: int) -> Query:
        dealer, vulnerability = self._terms.dealer, self._terms.vulnerability
        if self._batch.boards is not None:
            _, seat, index = self._batch.boards[place].tolist()
            dealer, vulnerability = SEATS[seat], VULNERABILITIES[index]
        bounds = self._low[place].tolist(), self._high[place].tolist()
        inputs = tuple(self._inputs[:, place].tolist())
        return Query(self.hands(place), dealer, vulnerability, *bounds, inputs)

    def note(self, place: int, finding: Finding) -> None:
        """Threads may note different deals at once."""
        if finding is not None:
            self._low[place] = finding
        self._states[place] = _State.FAILED if finding is None else _State.MATCHED

    def finding(self, place: int) -> Finding:
        return self._low[place].tolist() if self._states[place] == _State.MATCHED else None

    def take(self) -> tuple[DealArray, int] | None:
        """The new matches before the first deal that still waits, and the serial after them."""
        start = self._taken
        states = self._states[start:].copy()
        waiting = np.flatnonzero(states == _State.WAITING)
        count = int(waiting[0]) if len(waiting) else len(states)
        if not count:
            return None
        self._taken = end = start + count
        deals = replace(self._batch[start:end], solved=self._low[start:end])
        return deals[states[:count] == _State.MATCHED], int(deals.serials[-1]) + 1

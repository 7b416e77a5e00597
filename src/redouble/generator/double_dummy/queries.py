"""What must still be asked of the solver to settle an expression on a deal.

A deal's double-dummy results are known between bounds, which each search narrows. Interval
arithmetic shows which terms still matter, and which of a term's values need telling apart.
"""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from redouble.bridge.cards import HAND_SIZE
from redouble.conditions.arithmetic import Values
from redouble.conditions.expressions import (
    Constant,
    DoubleDummy,
    Expression,
    Op,
    Operation,
    Table,
    Tricks,
)
from redouble.conditions.intervals import Bounds, bounds_of, exactly, truth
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

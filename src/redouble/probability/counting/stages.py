"""Evaluates a question in stages, each of which knows a little more of the deal."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from redouble.conditions.arithmetic import Values, apply
from redouble.conditions.expressions import Constant, Expression, Lookup, Op, Operation, walk
from redouble.conditions.folding import Folder
from redouble.conditions.logic import all_of
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.plan.suit_counts import Integers
from redouble.probability.counting.budget import CountingBudget
from redouble.probability.counting.classes import DEAD, alike_rows, classes_of, distinct_rows

_NO, _YES = np.asarray(False), np.asarray(True)


class _Partial(NamedTuple):
    """The `value` has a meaning only where it is `settled`."""

    settled: Values
    value: Values


_OPEN = _Partial(_NO, np.asarray(0))


class Residues:
    """What is left of a question in each of many situations.

    `known` has each known part's value in every situation.
    """

    def __init__(self, roots: Sequence[Expression], known: Mapping[Expression, Values]) -> None:
        self._roots, self._nodes = roots, walk(roots)
        self._partials = {part: _Partial(_YES, values) for part, values in known.items()}
        for node in self._nodes:
            if node not in self._partials:
                operands = [self._partials[operand] for operand in node.operands]
                self._partials[node] = _partial(node, operands)

    def is_false(self, root: Expression) -> Values:
        settled, value = self._partials[root]
        result: Values = settled & (value == 0)
        return result

    def columns(self) -> Iterator[Values]:
        """Situations that agree in all of these leave the same question."""
        needed = dict.fromkeys(self._roots, _YES)
        for node in reversed(self._nodes):
            settled, value = self._partials[node]
            matters = needed.pop(node)
            if (shown := matters & settled).any() and value.ndim:
                yield np.where(shown, value, np.int64(value.min()) - 1)
            for operand in node.operands:
                needed[operand] = needed.get(operand, _NO) | (matters & ~settled)


def _partial(node: Expression, operands: list[_Partial]) -> _Partial:
    if isinstance(node, Constant):
        return _Partial(_YES, np.asarray(node.value))
    if not isinstance(node, Operation) or not any(each.value.ndim for each in operands):
        return _OPEN
    first, *others = operands
    if node.op is Op.IF:
        settled = first.settled & np.where(first.value, others[0].settled, others[1].settled)
    else:
        settled = first.settled & others[0].settled if others else first.settled
    if node.op in (Op.AND, Op.OR):
        # One settled operand decides if it is false for `and`, or true for `or`.
        for operand in operands:
            settled = settled | (operand.settled & ((operand.value != 0) == (node.op is Op.OR)))
    if not settled.any():
        return _OPEN
    return _Partial(settled, apply(node.op, *(each.value for each in operands)))


_CHAINS = (Op.AND, Op.OR, Op.ADD)
_CELLS_AT_ONCE = 8_000_000
_PIECE = 2**15


class CountQuery(NamedTuple):
    """How many deals pass all the `tests`, for each combination of the `outputs`."""

    tests: list[Expression]
    outputs: list[Expression]

    @property
    def roots(self) -> list[Expression]:
        return [*self.tests, *self.outputs]

    @property
    def seats(self) -> list[int]:
        return sorted({seat for root in self.roots for seat in root.seats})

    def folded(self, folder: Folder) -> "CountQuery":
        return CountQuery(*(list(map(folder.fold, roots)) for roots in self))


class Known(Expression):
    """A part that a stage has settled, as its value in each of the stage's classes."""

    __slots__ = ("stage", "values")
    values: Values

    def __init__(self, stage: "Stage") -> None:
        super().__init__()
        self.stage = stage


class Stage:
    """One step in evaluating a question.

    Settles all that depends on its `inputs` alone. In the `rest` of the question, each largest such
    part is `Known`. Situations that leave the same question are one class.
    """

    def __init__(
        self, question: CountQuery, is_input: Callable[[Expression], bool], budget: CountingBudget
    ) -> None:
        self._budget = budget
        splitter = _Splitter(question, is_input, self)
        self._tests, self._parts, self.rest = splitter.tests, splitter.parts, splitter.rest
        self._nodes = walk([*self._tests, *self._parts])
        self.inputs = [node for node in self._nodes if is_input(node)]
        self._rest_size = len(walk(self.rest.roots))
        self.class_count = 0

    def classify(self, size: int, value_of: Callable[[Expression, slice], Values]) -> Integers:
        """The class of each situation, from an input's values in some of them."""
        self._budget.pay_for_array(size, 20 + 3 * len(self._nodes))
        self._budget.pay_for_array(size * len(self._parts) // 8, 40)
        alive = np.ones(size, dtype=np.bool_)
        columns = np.zeros((len(self._parts), size), dtype=np.int32)
        step = min(_CELLS_AT_ONCE // (len(self._nodes) + 1), _PIECE)
        for piece in (slice(start, start + step) for start in range(0, size, step)):
            values = self._evaluated({leaf: value_of(leaf, piece) for leaf in self.inputs})
            for test in self._tests:
                alive[piece] &= values[test] != 0
            for column, part in zip(columns, self._parts, strict=True):
                column[piece] = values[part]
        living = np.flatnonzero(alive)
        classes = classes_of((column[living] for column in columns), len(living))
        merged = self._merged(columns[:, living[classes.examples]])
        result = np.full(size, DEAD)
        result[living] = merged[classes.of]
        return result

    def combine(self, earlier: Mapping["Stage", Values]) -> Integers:
        """The class of each situation, from its classes in the stages that this one joins."""
        size = len(next(iter(earlier.values())))
        self._budget.pay_for_array(size, 15 + 5 * len(earlier))
        combinations = classes_of(earlier.values(), size)
        examples = {stage: classes[combinations.examples] for stage, classes in earlier.items()}
        living = np.flatnonzero(np.min(list(examples.values()), axis=0) != DEAD)

        def value_of(leaf: Expression, piece: slice) -> Values:
            assert isinstance(leaf, Known)
            return leaf.values.take(examples[leaf.stage][living[piece]])

        classes = np.full(len(combinations.examples), DEAD)
        classes[living] = self.classify(len(living), value_of)
        return classes[combinations.of]

    def _merged(self, columns: Values) -> Integers:
        """From the parts' distinct values, one class for each question that they leave."""
        size = columns.shape[1]
        self._budget.pay_for_array(size * self._rest_size // 4, 40)
        residues = Residues(self.rest.roots, dict(zip(self._parts.values(), columns, strict=True)))
        dead = np.zeros(size, dtype=np.bool_)
        for test in self.rest.tests:
            dead |= residues.is_false(test)
        living = np.flatnonzero(~dead)
        if not len(living):
            raise ImpossibleError
        classes = classes_of((column[living] for column in residues.columns()), len(living))
        for known, column in zip(self._parts.values(), columns, strict=True):
            known.values = column[living[classes.examples]]
        self.class_count = len(classes.examples)
        result = np.full(size, DEAD)
        result[living] = classes.of
        return result

    def _evaluated(self, values: dict[Expression, Values]) -> dict[Expression, Values]:
        for node in self._nodes:
            if isinstance(node, Constant):
                values[node] = np.asarray(node.value)
            elif node not in values:
                values[node] = evaluated(node, [values[operand] for operand in node.operands])
        return values


def evaluated(node: Expression, operands: list[Values]) -> Values:
    if isinstance(node, Lookup):
        # Classes of two stages may meet here that no deal has together.
        return node.table.take(operands[0], mode="clip")
    assert isinstance(node, Operation)
    return apply(node.op, *operands)


class _Splitter:
    """Parts a question into what a stage can settle and the rest."""

    def __init__(
        self, question: CountQuery, is_input: Callable[[Expression], bool], stage: Stage
    ) -> None:
        self._stage = stage
        self.parts: dict[Expression, Known] = {}
        self._settled: set[Expression] = set()
        self._rest: dict[Expression, Expression] = {}
        nodes = walk(question.roots)
        uses = Counter([*question.roots, *(each for node in nodes for each in node.operands)])
        for node in nodes:
            inside = node.operands and self._settled.issuperset(node.operands)
            if inside or isinstance(node, Constant) or is_input(node):
                self._settled.add(node)
        # The inner links of a chain such as `a or b or c`, whose operands may be regrouped.
        self._links = {
            operand
            for node in nodes
            for operand in node.operands
            if _chain_op(node) and _chain_op(operand) is _chain_op(node) and uses[operand] == 1
        } - self._settled
        for node in nodes:
            if node not in self._settled and node not in self._links:
                self._rest[node] = self._rebuilt(node)
        self.tests = [test for test in question.tests if test in self._settled]
        self.rest = CountQuery(
            [self._rest[test] for test in question.tests if test not in self._settled],
            [self._replacement(output) for output in question.outputs],
        )

    def _rebuilt(self, node: Expression) -> Expression:
        if (op := _chain_op(node)) is None:
            return node.with_operands(*map(self._replacement, node.operands))
        members, pending = [], list(node.operands)
        while pending:
            if (member := pending.pop()) in self._links:
                pending += member.operands
            else:
                members.append(member)
        joined = partial(Operation, op)
        operands = [self._rest[member] for member in members if member not in self._settled]
        if settled := [member for member in members if member in self._settled]:
            self._settled.add(group := reduce(joined, settled))
            operands.append(self._replacement(group))
        return reduce(joined, operands)

    def _replacement(self, node: Expression) -> Expression:
        if node not in self._settled:
            return self._rest[node]
        if isinstance(node, Constant):
            return node
        return self.parts.setdefault(node, Known(self._stage))


def _chain_op(node: Expression) -> Op | None:
    return node.op if isinstance(node, Operation) and node.op in _CHAINS else None


class Grid(NamedTuple):
    """A table by class of rows and class of keys:

    `values[rows[class of rows], keys[class of keys]]`. An axis that does not matter is None.
    """

    values: Values
    rows: Integers | None = None
    keys: Integers | None = None


class Verdicts:
    """The last step of a question: its outcome for every class of rows and of keys.

    That grid can be huge, so each part of the question is tabulated only over the rows and keys
    that it tells apart.

    A *verdict* is a row of `outcomes`, which is by merged class of keys. `of_rows` gives each row
    class's verdict, `of_keys` each key class's column, and `outputs` each outcome's values.
    """

    def __init__(
        self, question: CountQuery, rows: Stage, keys: Stage, budget: CountingBudget
    ) -> None:
        self._row_stage, self._budget = rows, budget
        test, *outputs = self._grids([all_of(question.tests), *question.outputs])
        grid = self._joined([test, *outputs], self._outcomes)
        verdicts = alike_rows(grid.values)
        columns = alike_rows(grid.values[verdicts.examples].T)
        self.outcomes = grid.values[np.ix_(verdicts.examples, columns.examples)]
        self.of_rows, self.of_keys = (
            merged.of[np.zeros(stage.class_count, dtype=np.int64) if axis is None else axis]
            for merged, stage, axis in ((verdicts, rows, grid.rows), (columns, keys, grid.keys))
        )

    def _grids(self, roots: Sequence[Expression]) -> list[Grid]:
        nodes = walk(roots)
        uses_left = Counter([*roots, *(each for node in nodes for each in node.operands)])
        grids: dict[Expression, Grid] = {}
        for node in nodes:
            if isinstance(node, Constant):
                grids[node] = Grid(np.array([[node.value]]))
            elif isinstance(node, Known):
                grids[node] = self._leaf(node)
            else:
                operands = [grids[operand] for operand in node.operands]
                grids[node] = self._merged(self._joined(operands, partial(evaluated, node)))
            uses_left.subtract(node.operands)
            for operand in node.operands:
                if not uses_left[operand]:
                    grids.pop(operand, None)
        return [grids[root] for root in roots]

    def _leaf(self, known: Known) -> Grid:
        self._budget.pay(15 * len(known.values))
        classes = classes_of([known.values], len(known.values))
        values = known.values[classes.examples]
        if known.stage is self._row_stage:
            return Grid(values[:, None], rows=classes.of)
        return Grid(values[None, :], keys=classes.of)

    def _joined(self, grids: Sequence[Grid], function: Callable[[list[Values]], Values]) -> Grid:
        rows, row_places = self._axis([grid.rows for grid in grids])
        keys, key_places = self._axis([grid.keys for grid in grids])
        cells = max(map(len, row_places)) * max(map(len, key_places))
        self._budget.pay_for_array(cells * len(grids), 10)
        parts = zip(grids, row_places, key_places, strict=True)
        return Grid(function([grid.values[row][:, key] for grid, row, key in parts]), rows, keys)

    def _axis(self, axes: Sequence[Integers | None]) -> tuple[Integers | None, list[Integers]]:
        """The classes that tell apart what any of the axes does, and where each has them."""
        unused = np.zeros(1, dtype=np.int64)
        if not (used := [axis for axis in axes if axis is not None]):
            return None, [unused] * len(axes)
        self._budget.pay(50_000 + 15 * len(used[0]) * len(used))
        classes = classes_of(used, len(used[0]))
        return classes.of, [unused if axis is None else axis[classes.examples] for axis in axes]

    def _merged(self, grid: Grid) -> Grid:
        """With like rows as one, and like keys."""
        self._budget.pay(500 * sum(grid.values.shape) + 5 * grid.values.size)
        rows = distinct_rows(grid.values)
        keys = distinct_rows(grid.values[rows.examples].T)
        return Grid(
            grid.values[rows.examples][:, keys.examples],
            None if grid.rows is None else rows.of[grid.rows],
            None if grid.keys is None else keys.of[grid.keys],
        )

    def _outcomes(self, values: list[Values]) -> Values:
        passes, *outputs = np.broadcast_arrays(*values)
        alive = passes != 0
        if not alive.any():
            raise ImpossibleError
        columns = [output[alive] for output in outputs]
        classes = classes_of(columns, int(alive.sum()))
        found = [column[classes.examples].tolist() for column in columns]
        self.outputs: list[tuple[int, ...]] = list(zip(*found, strict=True)) or [()]
        outcomes = np.full(alive.shape, DEAD, dtype=np.int32)
        outcomes[alive] = classes.of
        return outcomes

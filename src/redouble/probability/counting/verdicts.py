"""The last step of a question: its outcome for each class of rows at each class of keys.

That grid can be huge, so each part of the question is tabulated only over the rows and keys that
it tells apart.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from redouble.conditions.arithmetic import Values
from redouble.conditions.expressions import Constant, Expression, walk
from redouble.conditions.logic import all_of
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.plan.suit_counts import Integers
from redouble.probability.counting.budget import CountingBudget
from redouble.probability.counting.classes import DEAD, alike_rows, classes_of, distinct_rows
from redouble.probability.counting.stages import CountQuery, Known, Stage, evaluated


class Grid(NamedTuple):
    """A table by class of rows and class of keys:

    `values[rows[class of rows], keys[class of keys]]`. An axis that does not matter is None.
    """

    values: Values
    rows: Integers | None = None
    keys: Integers | None = None


class Verdicts:
    """A question's outcome for every class of rows and of keys.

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

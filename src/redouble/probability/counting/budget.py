"""Limits on a count that are the same on every machine."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from redouble.generator.plan.budget import PlanningBudget
from redouble.generator.plan.suit_counts import TooBigError

# The longest array that a count may make, with a limit on time and without. With its temporaries,
# a cell takes about 80 bytes.
_MAX_CELLS, _MAX_CELLS_WITHOUT_LIMIT = 12_000_000, 60_000_000


class CountingBudget(PlanningBudget):
    """The work that a count may still do.

    Work is paid for before it is done, so a hopeless count ends early, with TooBigError.
    """

    def check(self, ns: float) -> None:
        if ns > self.ns:
            raise TooBigError

    def pay(self, ns: float) -> None:
        self.check(ns)
        self.charge(ns)

    def pay_for_array(self, cells: int, ns_a_cell: float) -> None:
        if cells > (_MAX_CELLS if math.isfinite(self.ns) else _MAX_CELLS_WITHOUT_LIMIT):
            raise TooBigError
        self.pay(cells * ns_a_cell)

    @contextmanager
    def share(self, jobs: int) -> Iterator[None]:
        """For the first of so many like jobs: past twice its share, they will not all fit."""
        reserve = self.ns * max(1 - 2 / jobs, 0) if math.isfinite(self.ns) else 0
        self.charge(reserve)
        try:
            yield
        finally:
            self.charge(-reserve)

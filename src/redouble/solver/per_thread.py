"""Being removed: `own_solver` is in solver.solver, and `Lease` in parallel.lease."""

from typing import Any

from redouble.parallel.lease import Lease
from redouble.solver.solver import own_solver

__all__ = ["SolverLease", "own_solver"]


class SolverLease(Lease):
    def __init__(self, idle: Any, _: int) -> None:
        super().__init__(idle)

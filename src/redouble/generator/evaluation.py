"""Evaluates expressions on given deals, full or not."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import HAND_SIZE, SEATS
from redouble.bridge.deals import Deal
from redouble.bridge.errors import IllegalError, InputError
from redouble.bridge.scoring import STRAINS
from redouble.conditions.evaluators import Length, total
from redouble.conditions.expressions import (
    TRICK_COLUMNS,
    Expression,
    ParScore,
    ShapeValue,
    Tricks,
    rewritten,
    walk,
)
from redouble.conditions.faults import Faults
from redouble.conditions.folding import Folder
from redouble.conditions.holdings import LENGTHS
from redouble.generator.deal_arrays import DealArray
from redouble.generator.double_dummy.evaluation import machine_for
from redouble.generator.run import FaultFinder
from redouble.generator.stream import deals_in, solved_batch
from redouble.parallel.threads import available_cores
from redouble.solver.batch import solve_each
from redouble.solver.solver import Solver


def evaluate(roots: Sequence[Expression], hands: NDArray[np.uint64]) -> NDArray[np.int32]:
    """By root and deal. Raises DivisionByZeroError."""
    if any(root.is_random for root in roots):
        raise InputError("rnd has a value only while dealing, not on deals that are given")
    if not roots or not len(hands):
        return np.zeros((len(roots), len(hands)), dtype=np.int32)
    are_full = bool((np.bitwise_count(hands[:, 0]) == HAND_SIZE).all())
    batch = DealArray(hands, np.arange(len(hands), dtype=np.uint64))
    return _evaluator(tuple(roots), are_full).values(batch, available_cores())


class Evaluator:
    def __init__(self, roots: Sequence[Expression], *, for_full_deals: bool) -> None:
        self._roots, self._for_full_deals = roots, for_full_deals
        self._needs_solver = any(root.needs_solver for root in roots)
        # Folding takes it that the hands share the whole pack.
        prepared = Folder().fold if for_full_deals else _for_endings
        faults = Faults(roots)
        self._faults = FaultFinder(faults, prepared(faults.expression))
        self._machine = machine_for([prepared(root) for root in roots])

    def values(self, batch: DealArray, threads: int) -> NDArray[np.int32]:
        """By root and deal, of which there are some. Each deal is solved once for all the roots."""
        if self._needs_solver:
            solve = solved_batch if self._for_full_deals else _solved_endings
            batch = solve(batch, self._roots, threads)
        if fault := self._faults.before_fault(batch)[1]:
            raise fault
        return self._machine.values(batch)


@lru_cache(maxsize=32)
def _evaluator(roots: tuple[Expression, ...], for_full_deals: bool) -> Evaluator:
    """Kept, since a loop asks the same of one deal after another."""
    return Evaluator(roots, for_full_deals=for_full_deals)


def _for_endings(root: Expression) -> Expression:
    """Tables of shapes are for thirteen cards, so lengths are read from the holdings."""

    def change(node: Expression) -> Expression:
        if isinstance(node, ParScore):
            raise IllegalError("an ending has no par")
        if isinstance(node, Length):
            return total(LENGTHS, node.seat, node.suit)
        if not isinstance(node, ShapeValue):
            return node
        raise IllegalError(
            "a test or function of shape, such as balanced, needs hands of 13 cards. "
            "On an ending, use the suits' lengths"
        )

    return rewritten(root, change)


def _solved_endings(batch: DealArray, roots: Sequence[Expression], threads: int) -> DealArray:
    columns = sorted({node.column for node in walk(roots) if isinstance(node, Tricks)})
    solved = np.zeros((len(batch), TRICK_COLUMNS), dtype=np.int32)
    answers = solve_each(partial(_tricks, columns), deals_in(batch.hands), threads=threads)
    solved[:, columns] = list(answers)
    return replace(batch, solved=solved)


def _tricks(columns: list[int], solver: Solver, deal: Deal) -> list[int]:
    return [solver.tricks(deal, declarer=SEATS[c % 4], strain=STRAINS[c // 4]) for c in columns]

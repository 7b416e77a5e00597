"""Evaluates expressions on given deals, full or not."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import HAND_SIZE, SEATS, Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import IllegalError, InputError
from redouble.bridge.scoring import STRAINS
from redouble.conditions.evaluators import Length, total
from redouble.conditions.expressions import (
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
from redouble.conditions.logic import TRUE
from redouble.generator.deal_arrays import DealArray
from redouble.generator.double_dummy.evaluation import compiled
from redouble.generator.double_dummy.pending import Query, ResultBounds, SolverTerms
from redouble.generator.run import FaultFinder
from redouble.parallel.executor import available_cores, open_executor
from redouble.parallel.progress import OnProgress, Progress, no_progress
from redouble.solver.solver import own_solver, search_of


def evaluate(
    roots: Sequence[Expression],
    hands: NDArray[np.uint64],
    *,
    known: ResultBounds | None = None,
    threads: int | None = None,
    progress: OnProgress = no_progress,
) -> NDArray[np.int32]:
    """By root and deal. Raises DivisionByZeroError.

    `known` is what earlier calls have found out about these deals, and gains what this one finds.
    """
    if any(root.is_random for root in roots):
        raise InputError("rnd has a value only while dealing, not on deals that are given")
    if not roots or not len(hands):
        return np.zeros((len(roots), len(hands)), dtype=np.int32)
    are_full = bool((np.bitwise_count(hands[:, 0]) == HAND_SIZE).all())
    deals = DealArray(hands, np.arange(len(hands), dtype=np.uint64))
    evaluator = _evaluator(tuple(roots), are_full)
    return evaluator.values(deals, threads or available_cores(), known, progress)


class Evaluator:
    """Some expressions, compiled either for full deals or for endings."""

    def __init__(self, roots: Sequence[Expression], *, for_full_deals: bool) -> None:
        # Folding takes it that the hands share the whole pack.
        prepared = Folder().fold if for_full_deals else _for_endings
        faults = Faults(roots)
        self._faults = FaultFinder(faults, prepared(faults.expression))
        self._compiled = compiled([prepared(root) for root in roots])
        self._terms: SolverTerms | None = None
        self._ending_columns: list[int] = []
        if not for_full_deals:
            terms = (node for node in walk(roots) if isinstance(node, Tricks))
            self._ending_columns = sorted({term.column for term in terms})
        elif any(root.needs_solver for root in roots):
            values = [faults.expression, *roots]
            self._terms = SolverTerms(TRUE, values, Seat.NORTH, Vulnerability.NONE)

    def values(
        self,
        deals: DealArray,
        threads: int,
        known: ResultBounds | None = None,
        progress: OnProgress = no_progress,
    ) -> NDArray[np.int32]:
        """By root and deal, of which there are some. Each deal is solved once for all the roots."""
        if self._terms or self._ending_columns:
            known = known or ResultBounds.unknown(len(deals))
            self._solve(deals, threads, known, progress)
            deals = replace(deals, solved=known.low)
        if fault := self._faults.before_fault(deals)[1]:
            raise fault
        return self._compiled.values(deals)

    def _solve(
        self, deals: DealArray, threads: int, known: ResultBounds, progress: OnProgress
    ) -> None:
        columns = self._terms.value_columns if self._terms else self._ending_columns
        places = np.flatnonzero((known.low[:, columns] < known.high[:, columns]).any(axis=1))
        inputs = self._terms.compiled.values(deals).T if self._terms else None
        done = len(deals) - len(places)

        def query(place: int) -> Query:
            bounds = known.low[place].tolist(), known.high[place].tolist()
            own = () if inputs is None else tuple(inputs[place].tolist())
            return Query(deals.hands[place].tolist(), Seat.NORTH, Vulnerability.NONE, *bounds, own)

        def report() -> None:
            progress(Progress(done, done / len(deals)))

        with (
            open_executor(threads if len(places) > 1 else 1) as executor,
            closing(
                executor.map(self._narrowed, map(query, places.tolist()), while_waiting=report)
            ) as found,
        ):
            for place, narrowed in zip(places, found, strict=True):
                known.low[place], known.high[place] = narrowed.low, narrowed.high
                done += 1
                report()

    def _narrowed(self, query: Query) -> Query:
        solver = own_solver()
        if self._terms:
            self._terms.examine(query, search_of(solver))
        for column in self._ending_columns:
            strain, declarer = divmod(column, 4)
            query.low[column] = query.high[column] = solver.tricks(
                Deal(tuple(query.hands)), declarer=SEATS[declarer], strain=STRAINS[strain]
            )
        return query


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

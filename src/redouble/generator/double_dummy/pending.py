"""Deals that have passed the cheap tests and wait for their double-dummy results."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble import _native
from redouble.bridge.boards import VULNERABILITIES, Vulnerability
from redouble.bridge.cards import HAND_SIZE, SEATS, Seat
from redouble.conditions.expressions import (
    MAX_PAR,
    PAR_VULNERABILITIES,
    TRICK_COLUMNS,
    Expression,
    walk,
)
from redouble.conditions.folding import Folder
from redouble.generator.compile import CompiledExpressions
from redouble.generator.deal_arrays import DealArray
from redouble.generator.double_dummy.queries import TrickQuery
from redouble.generator.double_dummy.solved_deals import SolvedDeal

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

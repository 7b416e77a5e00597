"""One way to deal: draw from a superset, then deal the other seats and test, in a good order."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from redouble import _native
from redouble._code_path import code_path
from redouble.conditions.expressions import Expression, distinct_tables, walk
from redouble.conditions.logic import all_of, is_always
from redouble.generator.compile import CompiledExpressions, cost_ns
from redouble.generator.deal_arrays import DealArray
from redouble.generator.plan.bounds import MAX_NODES, terms_in
from redouble.generator.plan.superset import Superset
from redouble.generator.seeds import stream

_SAMPLE_SIZE = 512
_MAX_STAGES = 8
_SEAT_NS = 9.0
_STAGE_NS = 1.5
# A trial ends at so many matches, or after so much work.
_TRIAL_MATCHES = 16
_TRIAL_NS = 1e6


class _Steps:
    """A recipe in the making. A seat is dealt only when a test needs it."""

    def __init__(self, superset: Superset) -> None:
        self._cards = superset.cards
        self._stack = stack = superset.stack
        self._steps: list[
            _native.StackedHands | _native.ShapedCards | _native.AnyCards | _native.Program
        ] = [stack.hands] if stack else []
        self.waiting = [seat for seat in range(4) if not stack or seat not in stack.seats]
        if not (stack and stack.other_shapes):
            self.waiting = [seat for seat in self.waiting if self._cards.vacancies(seat)]

    def dealing_ns(self, seats: frozenset[int]) -> float:
        return _SEAT_NS * min(len(seats.intersection(self.waiting)), max(len(self.waiting) - 1, 0))

    def test(self, tests: Sequence[Expression]) -> None:
        condition = all_of(tests)
        self._deal(condition.seats)
        self._steps.append(CompiledExpressions([condition]).program)

    def recipe(self) -> _native.Recipe:
        self._deal(frozenset(range(4)))
        return _native.Recipe(self._cards.hands, self._steps)

    def _deal(self, seats: frozenset[int]) -> None:
        if seats.isdisjoint(self.waiting):
            return
        if self._stack and self._stack.other_shapes:
            self._steps.append(self._stack.other_shapes)
            del self.waiting[0]
        for seat in [seat for seat in self.waiting if seat in seats]:
            self._fill(seat)
        if len(self.waiting) == 1:
            self._fill(self.waiting[0])

    def _fill(self, seat: int) -> None:
        undealt = sum(map(self._cards.vacancies, self.waiting))
        self._steps.append(_native.AnyCards(seat, undealt, self._cards.vacancies(seat)))
        self.waiting.remove(seat)


def trial_deals(superset: Superset) -> DealArray:
    """The same few deals from the superset every time."""
    return _trial(_Steps(superset).recipe(), _SAMPLE_SIZE)


def _trial(recipe: _native.Recipe, tries: int) -> DealArray:
    sampler = _native.Sampler([recipe], np.ones(1, dtype=np.uint64))
    return DealArray(*sampler.draw(stream(0, f"trial {tries}"), 0, tries, 0, code_path()))


class Case:
    """The deals of a superset that pass the `tests` and the `guards`.

    The guards turn away deals that belong to an earlier case. `pass_rates`, `match_rate` and
    `try_ns` are estimates for the planner.
    """

    def __init__(
        self, superset: Superset, tests: Sequence[Expression], guards: Sequence[Expression] = ()
    ) -> None:
        self.superset, self.tests, self.guards = superset, tests, guards
        self.pass_rates: dict[Expression, float] = {}
        self.try_ns = 2 + (superset.stack.draw_ns if superset.stack else 0)
        checks = [test for test in dict.fromkeys([*tests, *guards]) if not is_always(test, True)]
        self.node_count = len(walk(checks))
        self.table_count = len(distinct_tables(terms_in(checks)))
        self.recipe = self._ordered_recipe(checks)
        tries = _SAMPLE_SIZE
        while (matches := len(_trial(self.recipe, tries))) < _TRIAL_MATCHES:
            if tries * self.try_ns > _TRIAL_NS / 4:
                break
            tries *= 4
        self.match_rate = matches / tries

    @property
    def load(self) -> float:
        """Proportional to the time that a run spends on this case."""
        return self.superset.size * self.try_ns

    def _ordered_recipe(self, checks: list[Expression]) -> _native.Recipe:
        steps = _Steps(self.superset)
        alive = np.ones(_SAMPLE_SIZE, dtype=np.bool_)
        learnt = [test for test in checks if test.is_learnt]
        checks = [test for test in checks if not test.is_learnt]
        if checks and (len(walk(checks)) if learnt else self.node_count) <= MAX_NODES:
            passed = CompiledExpressions(checks).values(trial_deals(self.superset)) != 0
            rates = np.count_nonzero(passed, axis=1) / _SAMPLE_SIZE
            self.pass_rates = dict(zip(checks, rates.tolist(), strict=True))
            checks, alive = self._test_most_telling(steps, dict(zip(checks, passed, strict=True)))
        self.try_ns += _share(alive) * (steps.dealing_ns(frozenset(range(4))) + cost_ns(checks))
        if checks:
            steps.test(checks)
        if learnt:
            self._test_learnt(steps, checks, learnt, alive)
        return steps.recipe()

    def _test_learnt(
        self,
        steps: _Steps,
        plain: list[Expression],
        learnt: list[Expression],
        alive: NDArray[np.bool_],
    ) -> None:
        """Networks are dear, so they come last. One hand's tests share theirs, and go together."""
        deals = trial_deals(self.superset)
        alive = alive & (CompiledExpressions([all_of(plain)]).values(deals)[0] != 0)
        by_seats = defaultdict(list)
        for test in learnt:
            by_seats[test.seats].append(test)
        for tests in sorted(by_seats.values(), key=cost_ns):
            self.try_ns += _share(alive) * cost_ns(tests)
            steps.test(tests)

    def _test_most_telling(
        self, steps: _Steps, passed: dict[Expression, NDArray[np.bool_]]
    ) -> tuple[list[Expression], NDArray[np.bool_]]:
        """Adds the tests that reject most for their cost. Returns the rest, and who is left."""
        costs = {test: _STAGE_NS + cost_ns([test]) for test in passed}
        alive = np.ones(_SAMPLE_SIZE, dtype=np.bool_)
        for _ in range(_MAX_STAGES):
            # With few survivors left, the whole sample is the better guide.
            judges = alive if np.count_nonzero(alive) >= 32 else np.ones_like(alive)
            rejects = {test: _share(~row[judges]) for test, row in passed.items()}
            useful = [test for test in passed if rejects[test] > 0.02]
            if not useful:
                break
            best = max(useful, key=lambda t: rejects[t] / (costs[t] + steps.dealing_ns(t.seats)))
            self.try_ns += _share(alive) * (costs[best] + steps.dealing_ns(best.seats))
            steps.test([best])
            alive &= passed.pop(best)
        return list(passed), alive


def matches_in(cases: list[Case]) -> float:
    """An estimate, from their trials."""
    return math.fsum(case.superset.size * case.match_rate for case in cases)


def _share(flags: NDArray[np.bool_]) -> float:
    return int(np.count_nonzero(flags)) / len(flags)

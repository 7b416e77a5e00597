"""Finds a fast way to draw the deals that match, every one equally likely.

It starts from plain shuffling, and works on only while the work should pay for itself: stack one
seat, stack two, split an `or` into cases. Work is reckoned from sizes, never from the clock, so a
plan depends on the condition and the number of deals alone.
"""

import math
from collections.abc import Iterator, Sequence

from redouble.bridge.cards import Seat
from redouble.conditions.expressions import Expression, walk
from redouble.conditions.folding import Folder
from redouble.conditions.logic import alternatives, conjuncts, is_always, negation
from redouble.conditions.predeal import Predeal
from redouble.generator.plan.bounds import MAX_NODES, ImpossibleError, SeatBounds
from redouble.generator.plan.budget import PlanningBudget
from redouble.generator.plan.cases import Case, matches_in, trial_deals
from redouble.generator.plan.plans import DealPlan
from redouble.generator.plan.stacked_seats import Focus, FocusFinder
from redouble.generator.plan.stacking import stack, stacking_ns
from redouble.generator.plan.superset import Superset
from redouble.generator.plan.totals import Totals

# Smaller sets share one plan, so asking for more deals with a seed keeps the first ones.
_SMALLEST_RUN = 200
_BUDGET_NS = 3e9
_GOOD_MATCH_RATE = 0.6
_MAX_CASES = 64
_MAX_TABLE_BYTES = 200_000_000
_PAIRS_TO_TRY = 3
_SPLITS_TO_TRY = 3


def make_plan(
    condition: Expression,
    predeal: Predeal,
    deals: int | None,
    shuffles: int | None = None,
    *,
    budget_ns: float = _BUDGET_NS,
) -> DealPlan:
    """For a run that ends at so many matching deals or so many shuffles, whichever comes first.

    Raises ImpossibleError if it proves that no deal matches.
    """
    wanted = math.inf if deals is None else float(min(max(deals, _SMALLEST_RUN), 2**64))
    limit = math.inf if shuffles is None else float(min(shuffles, 2**200))
    return _Planner(predeal, wanted, limit, PlanningBudget(budget_ns)).plan(condition)


def is_impossible(condition: Expression, predeal: Predeal, budget: PlanningBudget) -> bool:
    """True only with a proof."""
    try:
        _Planner(predeal, 0, math.inf, budget).plan(condition)
    except ImpossibleError:
        return True
    return False


class _Planner:
    def __init__(self, predeal: Predeal, wanted: float, shuffles: float, budget: PlanningBudget):
        self._wanted, self._shuffles, self._budget = wanted, shuffles, budget
        self._folder = Folder()
        self._side_folders = [
            Folder(avoid=(Seat.EAST, Seat.WEST)),
            Folder(avoid=(Seat.NORTH, Seat.SOUTH)),
        ]
        self._cards = predeal.cards
        self._givens = [self._folder.fold(given) for given in predeal.givens]
        self._sample = trial_deals(Superset.plain(predeal.cards))
        self._space = self._shuffled_space(predeal)
        # An estimate of how many deals match: 0 until a trial finds one.
        self._matches = 0.0

    def plan(self, condition: Expression) -> DealPlan:
        tests = [*self._givens, *self._tests_in(self._folder.fold(condition))]
        root = self._case(self._space, tests, ())
        self._matches = matches_in([root])
        settled: list[Case] = []
        open_cases = [self._stacked(root, [], is_root=True)]
        while open_cases:
            case = max(open_cases, key=lambda each: each.load)
            open_cases.remove(case)
            if (parts := self._split(case, [*settled, *open_cases])) is None:
                settled.append(case)
            else:
                open_cases += parts
                self._matches = matches_in([*settled, *open_cases])
        if not settled:
            raise ImpossibleError
        return DealPlan(settled, self._space.size)

    def _tests_in(self, folded: Expression) -> list[Expression]:
        tests = conjuncts(folded)
        if len(walk(tests)) > MAX_NODES:
            return tests
        return [self._on_one_side(test) if len(test.seats) > 2 else test for test in tests]

    def _on_one_side(self, test: Expression) -> Expression:
        """Such as both sides' best fits, which one side's hands settle."""
        rewritten = (folder.fold(test) for folder in self._side_folders)
        return next((self._folder.fold(each) for each in rewritten if len(each.seats) <= 2), test)

    def _shuffled_space(self, predeal: Predeal) -> Superset:
        """What one shuffle deals from: the predealt cards, lengths and small cards."""
        if not self._givens:
            return Superset.plain(self._cards)
        bounds = SeatBounds(self._givens, self._cards, self._budget)
        given_seats = (seat for given in self._givens for seat in given.seats)
        seats = list(dict.fromkeys([*predeal.seats_with_small_cards(), *given_seats]))
        focus = Focus(tuple(seats[:2]), shapes_others=len(seats) > 2)
        return stack(bounds, Totals(bounds, self._sample), focus)

    def _stacked(self, case: Case, others: list[Case], *, is_root: bool = False) -> Case:
        """The case with the best superset that is worth finding."""
        bounds_ns = _bounds_ns(case)
        if not self._pays(bounds_ns, case):
            return case
        bounds = SeatBounds(case.tests, self._cards, self._budget)
        totals = Totals(bounds, self._sample)
        finder = FocusFinder(bounds, totals, self._sample)
        plain = Superset.plain(bounds.cards)
        if plain.size < case.superset.size:
            case = self._better(case, plain, is_root)
        share_to_beat = case.superset.size / plain.size

        def focuses() -> Iterator[Focus]:
            yield (single := finder.best_single())
            if not self._pays(bounds_ns, case):
                return
            pairs = finder.pairs()
            yield from pairs[:_PAIRS_TO_TRY]
            best = case.superset.stack
            for focus in (single, *pairs):
                if best and best.seats == focus.seats:
                    wider = finder.widened(focus)
                    yield from [wider] if len(wider.scales) > len(focus.scales) else []

        for focus in focuses():
            # Two seats cost about twice as much to draw as one.
            share = focus.share * len(focus.seats)
            work = stacking_ns(bounds, focus)
            # The estimate can be wrong, so a long run tries even what it does not promise.
            if self._pays(work if share < 0.7 * share_to_beat else 8 * work, case):
                room = _MAX_TABLE_BYTES - _table_bytes([case, *others])
                case = self._better(case, stack(bounds, totals, focus, room), is_root)
                share_to_beat = min(share_to_beat, share)
        return case

    def _better(self, case: Case, superset: Superset, is_root: bool) -> Case:
        if superset.size >= case.superset.size:
            return case
        rival = self._case(superset, case.tests, case.guards)
        if is_root:
            self._matches = matches_in([rival]) or self._matches
        return rival if rival.load < case.load else case

    def _split(self, case: Case, others: list[Case]) -> list[Case] | None:
        """Cases that do the work of one faster, if there are any."""
        failing = [test for test in case.tests if case.pass_rates.get(test, 1) < _GOOD_MATCH_RATE]
        room = _MAX_CASES - len(others)
        branch_ns = 4 * _bounds_ns(case)
        options_tried = 0
        for test in sorted(failing, key=case.pass_rates.__getitem__):
            if not self._pays(branch_ns, case):
                break
            folded = map(self._folder.fold, alternatives(test))
            branches = [branch for branch in folded if not is_always(branch, False)]
            if branches == [test] or len(branches) > room:
                continue
            options_tried += 1
            if options_tried > _SPLITS_TO_TRY or not self._pays(branch_ns * len(branches), case):
                break
            if (parts := self._parts(case, test, branches, others)) is not None:
                return parts
        return None

    def _parts(
        self, case: Case, test: Expression, branches: list[Expression], others: list[Case]
    ) -> list[Case] | None:
        """A deal belongs to the first branch that it passes, so none is counted twice."""
        common = [other for other in case.tests if other is not test]
        guards = list(case.guards)
        parts: list[Case] = []
        for branch in branches:
            try:
                inherited = self._case(case.superset, [*common, *self._tests_in(branch)], [*guards])
                parts.append(self._stacked(inherited, [case, *others, *parts]))
            except ImpossibleError:
                continue
            guards.append(negation(branch))
            everything = [*others, *parts]
            if (
                math.fsum(part.load for part in parts) > self._load_to_beat(case)
                or sum(each.superset.size for each in everything) > self._space.size
                or _table_bytes(everything) > _MAX_TABLE_BYTES
            ):
                return None
        return parts

    def _load_to_beat(self, case: Case) -> float:
        # While nothing has matched, even a split that gains nothing may lead to a proof.
        return case.load * (0.8 if self._matches else 1.2)

    def _case(
        self, superset: Superset, tests: Sequence[Expression], guards: Sequence[Expression]
    ) -> Case:
        case = Case(superset, tests, guards)
        self._budget.charge(2e6 + 40e3 * case.node_count + 200e3 * case.table_count)
        return case

    def _pays(self, planning_ns: float, case: Case) -> bool:
        if case.match_rate >= _GOOD_MATCH_RATE or planning_ns > self._budget.ns:
            return False
        if not self._matches:
            return True
        passes = min(self._wanted / self._matches, self._shuffles / self._space.size)
        return passes * case.load > 2 * planning_ns


def _bounds_ns(case: Case) -> float:
    return (
        4e6 + 80e3 * min(case.node_count, MAX_NODES) + 700e3 * min(case.table_count, MAX_NODES // 4)
    )


def _table_bytes(cases: list[Case]) -> int:
    stacks = {id(each): each.bytes for case in cases if (each := case.superset.stack)}
    return sum(stacks.values())

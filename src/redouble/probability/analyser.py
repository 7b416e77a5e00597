"""How likely something is: counted if it can be, and sampled if not."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from redouble.bridge.cards import Seat
from redouble.bridge.errors import IllegalError, InputError
from redouble.conditions.expressions import Expression, Op, Operation
from redouble.conditions.faults import Faults
from redouble.conditions.logic import FALSE, all_of, any_of, is_always
from redouble.conditions.relaxation import may_hold
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.run import DEFAULT_EFFORT, GaveUpError
from redouble.generator.stream import DealSpec, matching_batches
from redouble.parallel.executor import INLINE, Executor
from redouble.parallel.progress import OnProgress, no_progress
from redouble.probability.chances import Odds, Spread, exactly, product, relative_margin
from redouble.probability.counting.exact import count_deals
from redouble.probability.sampling import NothingFoundError, Sampler
from redouble.stats.intervals import sample_size

_PLAIN_PRECISION, _DEAR_PRECISION, _SOLVER_PRECISION = 0.002, 0.01, 0.05
FINEST_PRECISION, COARSEST_PRECISION = 1e-6, 0.5
_FAULT_TRIES = 20_000_000
# Below this, a sample of what is given would hold too few of the event's deals.
_RARE = 0.1


class NothingGivenError(ImpossibleError):
    """No deal fits what is given, so there are no odds to find."""

    def __init__(self) -> None:
        super().__init__("what is given is impossible: no deal can match it")


@dataclass(frozen=True)
class Analyser:
    """Chooses how to find a chance or a distribution, and finds it.

    `exact` insists on a count, or on a sample. With no `precision`, it suits the question.
    `shortfalls` gathers the samples that missed it.
    """

    seed: int
    exact: bool | None = None
    precision: float | None = None
    effort: int = DEFAULT_EFFORT
    executor: Executor = INLINE
    progress: OnProgress = no_progress
    shortfalls: list[str] = field(default_factory=list)

    def chance(self, event: DealSpec, given: DealSpec) -> Odds:
        """The predeal is the given's, and so are the dealer and vulnerability."""
        with _blaming_the_given():
            odds = self._chance(event, given)
        wanted = self._sampler([event, given]).precision
        if odds.interval and not odds.probability:
            self.shortfalls.append("none of the sample matched")
        elif (margin := relative_margin(odds)) > 1.02 * wanted:
            reached, asked = (f"{float(f'{100 * each:.2g}'):g} %" for each in (margin, wanted))
            self.shortfalls.append(f"the margin is {reached} of the result, not {asked}")
        return odds

    def spread(self, values: Sequence[Expression], given: DealSpec) -> Spread:
        if _is_plain(given) and not any(value.needs_solver for value in values):
            self._check_divisions(given, values)
            if (counts := self._count(given, values)) is not None:
                if not counts:
                    raise NothingGivenError
                return Spread(counts, exact=True)
        self._refuse_if_exact([given.condition, *values])
        sampler = self._sampler([given, *map(DealSpec, values)])
        with _blaming_the_given():
            spread = sampler.spread(values, given)
        if (size := sum(spread.counts.values())) < (wanted := sample_size(sampler.precision)):
            self.shortfalls.append(f"the distribution has {size:,} of the {wanted:,} deals wanted")
        return spread

    def _chance(self, event: DealSpec, given: DealSpec) -> Odds:
        if _is_plain(event) and _is_plain(given):
            self._check_divisions(narrowed(given, event.condition), [])
            return self._plain_chance(event.condition, given)
        self._refuse_if_exact([event.condition, given.condition])
        sampler = self._sampler([event, given])
        # The plain tests' odds are found apart, so only the deals that pass them are solved.
        tests = may_hold(event.condition)
        base = replace(given, condition=may_hold(given.condition), predicates=())
        if _is_plain(given) and not event.condition.needs_solver:
            self._check_divisions(narrowed(given, tests), [])
        passing = replace(self, precision=sampler.precision / 10)._plain_chance(tests, base)
        if not passing.probability or _is_anything(event):
            return passing
        sampler = replace(sampler, precision=0.99 * sampler.precision)
        if _is_plain(given):
            return product([passing, sampler.among(event, narrowed(given, tests), "event")])
        if passing.probability >= _RARE:
            return sampler.among(event, given, "event")
        sampler = replace(sampler, precision=sampler.precision / math.sqrt(2))
        whole = _with_matches(sampler.among(given, base, "whole"))
        both = DealSpec(
            all_of([given.condition, event.condition]),
            predicates=given.predicates + event.predicates,
        )
        return product([passing, sampler.among(both, narrowed(base, tests), "event")], whole)

    def _sampler(self, specs: Sequence[DealSpec]) -> Sampler:
        is_dear = any(spec.predicates or spec.condition.is_learnt for spec in specs)
        usual = _DEAR_PRECISION if is_dear else _PLAIN_PRECISION
        if any(spec.condition.needs_solver for spec in specs):
            usual = _SOLVER_PRECISION
        precision = self.precision or usual
        return Sampler(self.seed, precision, self.effort, self.executor, self.progress)

    def _plain_chance(self, condition: Expression, given: DealSpec) -> Odds:
        event, both = DealSpec(condition), narrowed(given, condition)
        if whole := self._counted_share(given):
            _with_matches(whole)
            if part := whole if _is_anything(event) else self._counted_share(both):
                return product([part], divisor=whole)
        if _is_anything(event):
            return exactly(1, 1)
        self._refuse_if_exact([both.condition])
        sampler = self._sampler([event, given])
        if whole is None or whole.fraction != 1:
            # A ratio of two samples would be of no use near 100 %.
            pilot = replace(sampler, precision=COARSEST_PRECISION, effort=self.effort // 100 + 1)
            with suppress(NothingFoundError):
                if pilot.among(event, given, "pilot").probability >= _RARE:
                    return sampler.among(event, given, "event")
        if whole is None:
            sampler = replace(sampler, precision=sampler.precision / math.sqrt(2))
            whole = _with_matches(sampler.of_shuffles(given, "given"))
        try:
            return product([sampler.of_shuffles(both, "both")], divisor=whole)
        except ImpossibleError:
            return exactly(0, 1)

    def _counted_share(self, spec: DealSpec) -> Odds | None:
        if _is_anything(spec) and not spec.predeal.givens:
            return exactly(1, 1)
        if (counts := self._count(spec, [])) is None:
            return None
        return exactly(counts.total(), spec.predeal.cards.ways_to_fill(list(Seat)))

    def _count(
        self, spec: DealSpec, values: Sequence[Expression]
    ) -> Counter[tuple[int, ...]] | None:
        if self.exact is False:
            return None
        condition, cards = all_of([*spec.predeal.givens, spec.condition]), spec.predeal.cards
        return count_deals(condition, values, cards, however_slow=bool(self.exact))

    def _refuse_if_exact(self, expressions: Sequence[Expression]) -> None:
        if not self.exact:
            return
        reason = "the count would need too much memory, or a Python predicate"
        if any(each.needs_solver for each in expressions):
            reason = "double-dummy results are known only by solving"
        elif any(each.is_random for each in expressions):
            reason = "rnd can only be sampled"
        elif any(each.is_learnt for each in expressions):
            reason = "a call that rests on judgement can only be sampled"
        raise InputError(f"these odds cannot be counted exactly: {reason}")

    def _check_divisions(self, spec: DealSpec, values: Sequence[Expression]) -> None:
        """A count takes x / 0 for 0, so a deal that would divide by zero is looked for first."""
        # This is 0 on every deal, so a search for it stops only at a fault.
        zeros = (Operation(Op.AND, value, FALSE) for value in values)
        never = all_of([spec.condition, any_of(zeros)])
        if (faults := Faults([never]).expression) is FALSE:
            return
        faulty = replace(self, exact=None)._count(replace(spec, condition=faults), [])
        if faulty is None or faulty:
            with suppress(ImpossibleError, GaveUpError):
                spec = replace(spec, condition=never)
                next(matching_batches(spec, seed=self.seed, threads=1, effort=_FAULT_TRIES))
        if faulty:
            raise IllegalError("division by zero on a few rare deals: test the divisor first")


def _with_matches(given: Odds) -> Odds:
    if given.fraction == 0:
        raise NothingGivenError
    if not given.probability:
        raise NothingFoundError
    return given


@contextmanager
def _blaming_the_given() -> Iterator[None]:
    try:
        yield
    except ImpossibleError:
        raise NothingGivenError from None


def _is_plain(spec: DealSpec) -> bool:
    return not spec.predicates and not spec.condition.needs_solver


def _is_anything(spec: DealSpec) -> bool:
    return not spec.predicates and is_always(spec.condition, True)


def narrowed(given: DealSpec, condition: Expression) -> DealSpec:
    return replace(given, condition=all_of([given.condition, condition]))

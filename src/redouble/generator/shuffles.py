"""How many plain shuffles a run's tries stand for.

Picture a plain dealer whose shuffles each count as a try with probability `size / space`. Its
matches then come just as ours do. Drawing that process keeps Dealer's `generate` limit and its
`Generated` count true in distribution. Decimal arithmetic gives the same digits on every machine,
and serves counts of any size.
"""

import random
from decimal import Context, Decimal, localcontext

from redouble.generator.seeds import derived_seed

_CONTEXT = Context(prec=90)
# No run makes this many tries.
_NEVER = 2**70


class Shuffles:
    """Each shuffle yields `group` deals; `limit`, `try_limit` and the results count those deals."""

    def __init__(self, size: int, space: int, seed: int, limit: int | None, group: int = 1) -> None:
        self._size, self._space, self._seed, self._group = size, space, seed, group
        self._limit = None if limit is None or limit * size > _NEVER * space else limit
        self.try_limit: int | None = None
        if self._limit is not None:
            variates = _Variates(seed, "limit")
            with localcontext(_CONTEXT):
                self._whole_groups = variates.binomial(self._limit // group, self._chance())
                last_part = variates.binomial(1, self._chance()) * (self._limit % group)
            self.try_limit = self._whole_groups * group + last_part

    def up_to(self, tries: int) -> int:
        """The deals generated up to and including the last of so many tries."""
        if not tries or self._size == self._space:
            return tries
        groups, within = divmod(tries - 1, self._group)
        with localcontext(_CONTEXT):
            return (self._shuffle_of(groups + 1) - 1) * self._group + within + 1

    def _shuffle_of(self, nth: int) -> int:
        variates = _Variates(self._seed, "generated")
        if self._limit is not None:
            span = self._limit // self._group
            if nth > self._whole_groups:
                return span + 1
            return variates.position(nth, self._whole_groups, span)
        passed = 0
        while True:
            span = 2 * nth * self._space // self._size
            found = variates.binomial(span, self._chance())
            if found >= nth:
                return passed + variates.position(nth, found, span)
            passed, nth = passed + span, nth - found

    def _chance(self) -> Decimal:
        return Decimal(self._size) / self._space


class _Variates:
    def __init__(self, seed: int, purpose: str) -> None:
        self._bits = random.Random(derived_seed(seed, purpose))

    def position(self, nth: int, successes: int, trials: int) -> int:
        """Where the nth success falls, when the successes are spread at random over the trials."""
        return nth + self.binomial(trials - successes, self._beta(nth, successes + 1 - nth))

    def binomial(self, trials: int, chance: Decimal) -> int:
        """Counts uniform numbers below `chance` by drawing the one nearest to it in rank."""
        successes = 0
        while trials and 0 < chance < 1:
            rank = min(max(int((trials + 1) * chance), 1), trials)
            value = self._beta(rank, trials + 1 - rank)
            if value < chance:
                successes, trials = successes + rank, trials - rank
                chance = (chance - value) / (1 - value)
            else:
                trials, chance = rank - 1, chance / value
        return successes + (trials if chance >= 1 else 0)

    def _beta(self, a: int, b: int) -> Decimal:
        first = self._gamma(a)
        return first / (first + self._gamma(b))

    def _gamma(self, shape: int) -> Decimal:
        """Marsaglia and Tsang's method."""
        mode = shape - Decimal(1) / 3
        while True:
            normal = self._normal()
            root = 1 + normal / (9 * mode).sqrt()
            cube = root * root * root
            if cube > 0 and self._uniform().ln() < normal * normal / 2 + mode * (
                1 - cube + cube.ln()
            ):
                return mode * cube

    def _normal(self) -> Decimal:
        """Marsaglia's polar method."""
        while True:
            x, y = 2 * self._uniform() - 1, 2 * self._uniform() - 1
            if 0 < (radius := x * x + y * y) < 1:
                return x * (-2 * radius.ln() / radius).sqrt()

    def _uniform(self) -> Decimal:
        return Decimal(2 * self._bits.getrandbits(200) + 1) / 2**201

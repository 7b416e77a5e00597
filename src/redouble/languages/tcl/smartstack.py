"""The input format `smartstack`: one seat's shape class and ranges, as a condition."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import WHOLE_SUIT, Suit, holding_text
from redouble.bridge.errors import IllegalError, InputError, RedoubleError
from redouble.conditions.evaluators import total
from redouble.conditions.expressions import Expression, ShapeValue
from redouble.conditions.holdings import HOLDINGS, LENGTHS
from redouble.conditions.logic import all_of
from redouble.conditions.shapes import SHAPES
from redouble.generator.plan.bounds import ImpossibleError
from redouble.generator.run import DEFAULT_EFFORT
from redouble.languages.tcl.interpreter import Interpreter
from redouble.languages.tcl.lifting import numbers
from redouble.languages.tcl.lifting.formulas import numbers_in
from redouble.languages.tcl.lifting.hands import SEATS, SUITS
from redouble.languages.tcl.lifting.syntax import CannotLiftError
from redouble.languages.tcl.sampling import Hands, Sampled

_Values = NDArray[np.float64]
# Values that a table cannot hold as they are get scaled to about this size.
_SCALED_SIZE = 100


class _Range(NamedTuple):
    evaluator: str
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.evaluator} from {self.low:g} to {self.high:g}"


class Stacking(NamedTuple):
    """What smartstack asks of a deal. The condition is exact, or else `passes` makes it so."""

    condition: Expression
    passes: Callable[[Hands], NDArray[np.bool_]] | None


class SmartStack:
    """One `deal::input smartstack`.

    The commands that it names are first called when a deal is wanted, as in Deal.
    """

    def __init__(
        self, tcl: Interpreter, seat: str, shape_class: str, evaluator: str, low: str, high: str
    ) -> None:
        self._tcl, self._seat, self._shape_class = tcl, SEATS[seat], shape_class
        self._whole = self._range(evaluator, low, high)
        self._by_suit: list[tuple[Suit, _Range]] = []
        self._stacking: Stacking | None = None

    def restrict(self, suit: str, evaluator: str, low: str, high: str) -> None:
        self._by_suit.append((SUITS[suit], self._range(evaluator, low, high)))
        self._stacking = None

    @property
    def stacking(self) -> Stacking:
        self._stacking = self._stacking or self._make_stacking()
        return self._stacking

    def deals(self, seed: int, threads: int) -> Sampled:
        condition, passes = self.stacking
        try:
            return Sampled(condition, self._tcl.deck.stacked, seed, threads, self._give_up, passes)
        except ImpossibleError:
            raise IllegalError(f"smartstack: no hand fits {self._wanted()}") from None

    def _give_up(self, tries: int) -> None:
        if tries > DEFAULT_EFFORT:
            raise RedoubleError(
                f"smartstack: gave up after {tries:,} tries. There is no hand, or almost none, "
                f"that fits {self._wanted()}"
            )

    def _wanted(self) -> str:
        parts = [f"{self._shape_class} for {self._seat.label}"]
        parts += [str(self._whole)] if self._whole != ("zero", 0, 0) else []
        parts += [f"{limits} in {suit.label}" for suit, limits in self._by_suit]
        return ", with ".join(
            [*parts, "the cards that are stacked"][: len(parts) + any(self._tcl.deck.stacked)]
        )

    def _range(self, evaluator: str, low: str, high: str) -> _Range:
        """The limits may be one list, and one limit is both."""
        words = [*self._tcl.split(low), *self._tcl.split(high)]
        limits = [each for each in numbers_in(self._tcl, words) if each is not None]
        if len(limits) != len(words) or len(limits) not in (1, 2):
            raise InputError(f'smartstack\'s range is one number or two, not "{" ".join(words)}"')
        return _Range(
            evaluator, *(float(min(max(each, -1e300), 1e300)) for each in (limits[0], limits[-1]))
        )

    def _make_stacking(self) -> Stacking:
        listed = {
            self._tcl.split(each)
            for each in self._tcl.split(self._tcl.call(self._shape_class, "list"))
        }
        is_member = np.array([tuple(map(str, shape)) in listed for shape in SHAPES.tolist()])
        if not is_member.any():
            raise IllegalError(f"smartstack: the class {self._shape_class} has no shape in it")
        tests: list[Expression] = [ShapeValue(self._seat, is_member.astype(np.int32))]
        # An evaluator need not make sense of a holding that the hand cannot have.
        possible = [np.isin(LENGTHS, SHAPES[is_member, suit]) for suit in Suit]
        for suit, (evaluator, low, high) in self._by_suit:
            values = self._values(evaluator, possible[suit])
            possible[suit] &= (low <= values) & (values <= high)
            tests.append(total(possible[suit].astype(np.int32), self._seat, suit))
        values = self._values(self._whole.evaluator, np.any(possible, axis=0))
        nearly, is_exact = self._nearly_in_range(values)
        return Stacking(all_of([*tests, nearly]), None if is_exact else self._in_range(values))

    def _values(self, evaluator: str, wanted: NDArray[np.bool_]) -> _Values:
        holdings = list(map(holding_text, HOLDINGS[wanted].tolist()))
        texts = self._tcl.split(self._tcl.call("::redouble::holding_values", evaluator, holdings))
        distinct = list(dict.fromkeys(texts))
        by_text = dict(zip(distinct, numbers_in(self._tcl, distinct), strict=True))
        for text, number in by_text.items():
            if number is None or not abs(number) < 1e300:
                raise InputError(
                    f'smartstack needs numbers, but {evaluator} gives "{text}" for the holding '
                    f"{{{holdings[texts.index(text)]}}}"
                )
        known = np.array([by_text[text] for text in texts], dtype=np.float64)
        values = np.full(len(HOLDINGS), known.min() if len(known) else 0.0)
        values[wanted] = known
        return values

    def _nearly_in_range(self, values: _Values) -> tuple[Expression, bool]:
        """However many values there are, the sampler counts them in a few hundred steps."""
        distinct, places = np.unique(values, return_inverse=True)
        scale = 1.0
        try:
            steps = numbers.in_steps(distinct.tolist())
        except CannotLiftError:
            scale = 2.0 ** min(round(math.log2(_SCALED_SIZE) - math.log2(abs(distinct).max())), 900)
            steps = numbers.in_steps((distinct * scale).tolist())
        whole = steps._replace(table=steps.table[places]).total(self._seat, list(Suit))
        low, high = (Fraction(limit) * Fraction(scale) for limit in self._whole[1:])
        return numbers.between(whole.fixed, low - whole.slack, high + whole.slack), not whole.slack

    def _in_range(self, values: _Values) -> Callable[[Hands], NDArray[np.bool_]]:
        def passes(hands: Hands) -> NDArray[np.bool_]:
            # In Tcl's order of adding, so that the hand's own total is in range.
            hand, sums = hands[:, self._seat].view(np.int64), np.zeros(len(hands))
            for suit in Suit:
                sums += values[hand >> 16 * suit & WHOLE_SUIT]
            return np.asarray((self._whole.low <= sums) & (sums <= self._whole.high))

        return passes

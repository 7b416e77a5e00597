"""Functions of one holding or one shape, run once for each case that they can tell apart."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from threading import RLock
from typing import ClassVar

from redouble.bridge.cards import HAND_SIZE, WHOLE_SUIT, Suit, holding_text, lengths_in
from redouble.bridge.errors import IllegalError
from redouble.bridge.parameters import (
    HOLDING_WORDS,
    LENGTH,
    SHAPE_WORDS,
    TEXT,
    AdaptedFunction,
    Vocabulary,
    read,
)
from redouble.bridge.results import Result, Results, ResultType, encoded


class CachedFunction(ABC):
    """A function of cards, run once for all its cases when a result is first needed. A Python
    function's parameters say what it sees; another language gives an `AdaptedFunction`.
    """

    _WORDS: ClassVar[Vocabulary]

    def __init__(self, function: Callable[..., object] | AdaptedFunction) -> None:
        reading = function if isinstance(function, AdaptedFunction) else read(function, self._WORDS)
        self.name, self.sees, self._call, self._declared_kind = reading
        self._results: Results | None = None
        self._lock, self._is_running = RLock(), False

    @property
    def results(self) -> Results:
        return self._results or self._run_once()

    @property
    def kind(self) -> ResultType:
        return self.results.kind

    @abstractmethod
    def of_hand(self, cards: int) -> Result | list[str]: ...

    @abstractmethod
    def _cases(self) -> Iterable[tuple[int, Sequence[object]]]:
        """Each case that can occur, with the function's arguments."""

    @abstractmethod
    def _describe(self, case: int) -> str: ...

    def _run_once(self) -> Results:
        with self._lock:
            if self._is_running:
                raise RecursionError(f"{self.name} cannot use its own results")
            if self._results is None:
                self._is_running = True
                try:
                    self._results = self._run()
                finally:
                    self._is_running = False
            return self._results

    def _run(self) -> Results:
        returned = {}
        for case, arguments in self._cases():
            try:
                returned[case] = self._call(*arguments)
            except Exception as error:
                error.add_note(f"{self.name} was called for {self._describe(case)}")
                raise
        return encoded(self.name, returned, self._declared_kind, self._describe)


class CachedHoldingFunction(CachedFunction):
    """A function of one suit's cards.

    A case is the lowest holding that looks the same to the function.

    That is the holding's cards among the `ranks` seen, and `fillers[n]` for its `n` others.
    """

    _WORDS = HOLDING_WORDS

    def __init__(self, function: Callable[..., object] | AdaptedFunction) -> None:
        super().__init__(function)
        seen = [bit for bit in range(13) if bit in self.sees or TEXT in self.sees]
        self.ranks = sum(1 << bit for bit in seen)
        unseen = [(LENGTH in self.sees) << bit for bit in range(13) if bit not in seen]
        self.fillers = tuple(accumulate(unseen, initial=0))

    def of_holding(self, holding: int) -> Result:
        return self.results.decoded(self._entries(holding, (0,))[0])

    def of_hand(self, cards: int) -> Result | list[str]:
        """Numbers add up. Otherwise it is the suits that are true, or the four texts."""
        results, entries = self.results, self._entries(cards, (0, 16, 32, 48))
        if results.kind is ResultType.BOOLEAN:
            return [suit.label for suit in Suit if entries[suit]]
        if results.kind is ResultType.TEXT:
            return [results.texts[entry] for entry in entries]
        return results.decoded(sum(entries))

    def _entries(self, cards: int, shifts: tuple[int, ...]) -> list[int]:
        entries, fillers = self.results.entries, self.fillers
        seen, unseen = self.ranks, WHOLE_SUIT - self.ranks
        return [
            entries[cards >> shift & seen | fillers[(cards >> shift & unseen).bit_count()]]
            for shift in shifts
        ]

    def _cases(self) -> Iterable[tuple[int, Sequence[object]]]:
        cases = list(dict.fromkeys(self.fillers))
        for bit in range(13):
            if self.ranks >> bit & 1:
                cases += [case | 1 << bit for case in cases]
        columns = [_argument(view, cases) for view in self.sees]
        return ((row[0], row[1:]) for row in zip(cases, *columns, strict=True))

    def _describe(self, case: int) -> str:
        return f"the holding {holding_text(case)}" if case else "a void"


def _argument(view: int, holdings: list[int]) -> Sequence[object]:
    if view == TEXT:
        return list(map(holding_text, holdings))
    if view == LENGTH:
        return list(map(int.bit_count, holdings))
    return [holding >> view & 1 for holding in holdings]


class CachedShapeFunction(CachedFunction):
    """A function of a hand's suit lengths.

    A case is the sum of the suits' lengths times their `weights`, which are 0 if unseen.
    """

    _WORDS = SHAPE_WORDS

    def __init__(self, function: Callable[..., object] | AdaptedFunction) -> None:
        super().__init__(function)
        self.weights = tuple((suit in self.sees) << 4 * suit for suit in range(4))

    def of_hand(self, cards: int) -> Result:
        check_whole_hand(cards, self.name)
        case = sum(map(int.__mul__, lengths_in(cards), self.weights))
        return self.results.decoded(self.results.entries[case])

    def _cases(self) -> Iterable[tuple[int, Sequence[object]]]:
        return (
            (case, [shape[suit] for suit in self.sees]) for case, shape in self._shapes().items()
        )

    def _shapes(self) -> dict[int, tuple[int, ...]]:
        """A shape for each case."""
        by_spade, by_heart, by_diamond, by_club = self.weights
        return {
            s * by_spade + h * by_heart + d * by_diamond + c * by_club: (s, h, d, c)
            for s in range(14)
            for h in range(14 - s)
            for d, c in enumerate(range(13 - s - h, -1, -1))
        }

    def _describe(self, case: int) -> str:
        return "the shape " + "=".join(map(str, self._shapes()[case]))


def check_whole_hand(cards: int, evaluator: str) -> None:
    if (size := cards.bit_count()) != HAND_SIZE:
        raise IllegalError(f"{evaluator} needs a hand of 13 cards, and this one has {size}")

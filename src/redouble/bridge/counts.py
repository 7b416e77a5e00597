"""The built-in counts that a hand and one suit both have, as properties."""

from typing import Any, Generic, TypeVar, cast

from redouble.bridge import evaluators
from redouble.bridge.functions import CachedHoldingFunction

_Whole = TypeVar("_Whole")
_Fractional = TypeVar("_Fractional")


class Counts(Generic[_Whole, _Fractional]):
    """The built-in counts: numbers on real cards, and values over deals on the API's seats."""

    __slots__ = ()

    def _count(self, function: CachedHoldingFunction) -> Any:
        raise NotImplementedError

    @property
    def hcp(self) -> _Whole:
        """High-card points, 4-3-2-1."""
        return cast(_Whole, self._count(evaluators.hcp))

    @property
    def aces(self) -> _Whole:
        return cast(_Whole, self._count(evaluators.aces))

    @property
    def kings(self) -> _Whole:
        return cast(_Whole, self._count(evaluators.kings))

    @property
    def queens(self) -> _Whole:
        return cast(_Whole, self._count(evaluators.queens))

    @property
    def jacks(self) -> _Whole:
        return cast(_Whole, self._count(evaluators.jacks))

    @property
    def tens(self) -> _Whole:
        return cast(_Whole, self._count(evaluators.tens))

    @property
    def controls(self) -> _Whole:
        """Two for an ace and one for a king."""
        return cast(_Whole, self._count(evaluators.controls))

    @property
    def losers(self) -> _Whole:
        """The losing-trick count. Qxx has 2."""
        return cast(_Whole, self._count(evaluators.losers))

    @property
    def new_losers(self) -> _Fractional:
        """The New Losing Trick Count: 1.5, 1 and 0.5 for a missing ace, king and queen."""
        return cast(_Fractional, self._count(evaluators.new_losers))

    @property
    def quick_tricks(self) -> _Fractional:
        """AK 2, AQ 1.5, A or KQ 1, Kx 0.5."""
        return cast(_Fractional, self._count(evaluators.quick_tricks))

    @property
    def playing_tricks(self) -> _Fractional:
        """The tricks of a suit's top three cards, and one for each further card."""
        return cast(_Fractional, self._count(evaluators.playing_tricks))

    @property
    def shortness_points(self) -> _Whole:
        """Three for a void, two for a singleton and one for a doubleton."""
        return cast(_Whole, self._count(evaluators.shortness_points))

    @property
    def length_points(self) -> _Whole:
        """One for each card of a suit beyond the fourth."""
        return cast(_Whole, self._count(evaluators.length_points))

    @property
    def suit_quality(self) -> _Fractional:
        """Kaplan and Rubens' suit points."""
        return cast(_Fractional, self._count(evaluators.suit_quality))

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

    def _whole(self, function: CachedHoldingFunction) -> _Whole:
        return cast(_Whole, self._count(function))

    def _fractional(self, function: CachedHoldingFunction) -> _Fractional:
        return cast(_Fractional, self._count(function))

    @property
    def hcp(self) -> _Whole:
        """High-card points, 4-3-2-1."""
        return self._whole(evaluators.hcp)

    @property
    def aces(self) -> _Whole:
        return self._whole(evaluators.aces)

    @property
    def kings(self) -> _Whole:
        return self._whole(evaluators.kings)

    @property
    def queens(self) -> _Whole:
        return self._whole(evaluators.queens)

    @property
    def jacks(self) -> _Whole:
        return self._whole(evaluators.jacks)

    @property
    def tens(self) -> _Whole:
        return self._whole(evaluators.tens)

    @property
    def controls(self) -> _Whole:
        """Two for an ace and one for a king."""
        return self._whole(evaluators.controls)

    @property
    def losers(self) -> _Whole:
        """The losing-trick count. Qxx has 2."""
        return self._whole(evaluators.losers)

    @property
    def new_losers(self) -> _Fractional:
        """The New Losing Trick Count: 1.5, 1 and 0.5 for a missing ace, king and queen."""
        return self._fractional(evaluators.new_losers)

    @property
    def quick_tricks(self) -> _Fractional:
        """AK 2, AQ 1.5, A or KQ 1, Kx 0.5."""
        return self._fractional(evaluators.quick_tricks)

    @property
    def playing_tricks(self) -> _Fractional:
        """The tricks of a suit's top three cards, and one for each further card."""
        return self._fractional(evaluators.playing_tricks)

    @property
    def shortness_points(self) -> _Whole:
        """Three for a void, two for a singleton and one for a doubleton."""
        return self._whole(evaluators.shortness_points)

    @property
    def length_points(self) -> _Whole:
        """One for each card of a suit beyond the fourth."""
        return self._whole(evaluators.length_points)

    @property
    def suit_quality(self) -> _Fractional:
        """Kaplan and Rubens' suit points."""
        return self._fractional(evaluators.suit_quality)

"""The built-in counts that a hand and one suit both have, as properties."""

from typing import Any, Generic, TypeVar, cast

from redouble.bridge import evaluators
from redouble.bridge.functions import CachedHoldingFunction

_Whole = TypeVar("_Whole")
_Fractional = TypeVar("_Fractional")


class Counts(Generic[_Whole, _Fractional]):
    """Real cards give numbers, and the Python API's seats give values over deals."""

    __slots__ = ()

    def _count(self, rule: CachedHoldingFunction) -> Any:
        raise NotImplementedError

    def _whole(self, rule: CachedHoldingFunction) -> _Whole:
        return cast(_Whole, self._count(rule))

    def _fractional(self, rule: CachedHoldingFunction) -> _Fractional:
        return cast(_Fractional, self._count(rule))

    @property
    def hcp(self) -> _Whole:
        """High-card points, 4-3-2-1."""
        return self._whole(evaluators.hcp)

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

"""The tricks in GIB's libraries: always North-South's, by strain from notrump, then by leader."""

import re
from collections.abc import Sequence

from redouble.bridge.cards import HAND_SIZE, SEATS, Seat
from redouble.bridge.errors import MalformedError
from redouble.bridge.tables import TrickTable

BINARY_LEADERS = (Seat.WEST, Seat.NORTH, Seat.EAST, Seat.SOUTH)
_TEXT_LEADERS = (Seat.SOUTH, Seat.EAST, Seat.NORTH, Seat.WEST)


def table_from_counts(counts: Sequence[int], leaders: Sequence[Seat]) -> TrickTable | None:
    """A library that was never solved has zeros, or counts that are too large."""
    if not 0 < max(counts) <= HAND_SIZE:
        return None
    seats = [(leaders.index(declarer.after()), declarer.side) for declarer in SEATS]
    return TrickTable(
        tuple(
            HAND_SIZE - counts[first + place] if east_west else counts[first + place]
            for first in (4, 8, 12, 16, 0)
            for place, east_west in seats
        )
    )


def table_from_digits(digits: str) -> TrickTable | None:
    if not re.fullmatch("[0-9A-Da-d]{20}", digits):
        raise MalformedError(f"a library's tricks are 20 digits from 0 to D, not '{digits[:40]}'")
    return table_from_counts([int(digit, 16) for digit in digits], _TEXT_LEADERS)

"""The tricks in GIB's libraries: always North-South's, by strain from notrump, then by leader."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import HAND_SIZE, SEATS, Seat
from redouble.bridge.errors import MalformedError
from redouble.bridge.tables import TrickTable, unchecked_table

# By deal, the entries of a `TrickTable`; all -1 for a deal that was never solved.
Entries = NDArray[np.int8]

_BINARY_LEADERS = (Seat.WEST, Seat.NORTH, Seat.EAST, Seat.SOUTH)
_TEXT_LEADERS = (Seat.SOUTH, Seat.EAST, Seat.NORTH, Seat.WEST)
_BINARY_DECLARERS = [(4 * place, int(seat.after(3))) for place, seat in enumerate(_BINARY_LEADERS)]
_TRUMPS = (4, 0, 1, 2, 3)


def entries_from_words(words: NDArray[np.uint16]) -> Entries:
    """Each deal has a word for each strain, with four bits a leader."""
    counts = words[:, :, None] >> np.arange(0, 16, 4) & 15
    return _entries(counts.astype(np.int8), _BINARY_LEADERS)


def words_from_table(table: TrickTable) -> list[int]:
    """Of a whole table."""
    words = []
    for trump in _TRUMPS:
        word = 0
        for shift, declarer in _BINARY_DECLARERS:
            tricks = table.entries[4 * trump + declarer] or 0
            word |= (HAND_SIZE - tricks if declarer % 2 else tricks) << shift
        words.append(word)
    return words


def table_from_digits(digits: str) -> TrickTable | None:
    if not re.fullmatch("[0-9A-Da-d]{20}", digits):
        raise MalformedError(f"a library's tricks are 20 digits from 0 to D, not '{digits[:40]}'")
    counts = np.array([int(digit, 16) for digit in digits], dtype=np.int8).reshape(1, 5, 4)
    return tables(_entries(counts, _TEXT_LEADERS))[0]


def tables(entries: Entries) -> list[TrickTable | None]:
    return [
        None if row[0] < 0 else unchecked_table(tuple(row), is_from_library=True)
        for row in entries.tolist()
    ]


def _entries(counts: NDArray[np.int8], leaders: Sequence[Seat]) -> Entries:
    """A library that was never solved has zeros, or counts that are too large."""
    by_declarer = [leaders.index(declarer.after()) for declarer in SEATS]
    entries = counts[:, [1, 2, 3, 4, 0]][:, :, by_declarer]
    entries[:, :, Seat.EAST :: 2] = HAND_SIZE - entries[:, :, Seat.EAST :: 2]
    most = counts.max(axis=(1, 2))
    entries[(most == 0) | (most > HAND_SIZE)] = -1
    return entries.reshape(-1, 20)

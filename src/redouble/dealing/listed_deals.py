"""Deals from files, with the tricks and boards that the files store."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE, SEATS
from redouble.bridge.errors import IllegalError, InputError
from redouble.conditions.expressions import TRICK_COLUMNS
from redouble.dealing.batches import VULNERABILITIES
from redouble.dealing.sources import Listed
from redouble.formats.gib_library import RECORD_BYTES, Library
from redouble.formats.gib_tricks import BINARY_LEADERS

_BOARDS_A_BATCH = 256
_MAX_NUMBER = 2**62
_NOT_STORED = (None,) * TRICK_COLUMNS


def from_boards(boards: Iterable[Board], name: str) -> Iterator[Listed]:
    """The boards before a damaged one come before its error."""
    held: list[Board] = []
    try:
        for board in boards:
            if board.deal.size != HAND_SIZE:
                raise IllegalError(
                    f"{name}: board {board.number} is an ending, and a script needs whole deals"
                )
            if board.number > _MAX_NUMBER:
                raise IllegalError(f"{name}: {board.number} is too large for a board's number")
            held.append(board)
            if len(held) == _BOARDS_A_BATCH:
                yield _listed(held)
                held = []
    except InputError:
        if held:
            yield _listed(held)
        raise
    if held:
        yield _listed(held)


def from_library(library: Library, path: Path, first: int) -> Iterator[Listed]:
    """As arrays throughout, since a library may hold millions of deals."""
    with path.open("rb") as file:
        file.seek(first * RECORD_BYTES)
        for hands in library:
            words = np.frombuffer(file.read(len(hands) * RECORD_BYTES), dtype=">u2")
            yield Listed(hands, _library_tricks(words.reshape(len(hands), -1)[:, -5:]))


def _listed(boards: list[Board]) -> Listed:
    tables = (board.tricks.entries if board.tricks else _NOT_STORED for board in boards)
    labels = [(b.number, b.dealer, VULNERABILITIES.index(b.vulnerability)) for b in boards]
    return Listed(
        np.array([board.deal.hands for board in boards], dtype=np.uint64),
        np.array([[-1 if each is None else each for each in table] for table in tables], np.int8),
        np.array(labels, dtype=np.int64),
    )


def _library_tricks(words: NDArray[np.uint16]) -> NDArray[np.int8]:
    """`gib_tricks.table_from_counts`, for many records."""
    shifts = np.array([4 * BINARY_LEADERS.index(declarer.after()) for declarer in SEATS])
    counts = np.roll(words, -1, axis=1)[:, :, None] >> shifts & 15
    most = counts.max(axis=(1, 2))
    counts[:, :, 1::2] = HAND_SIZE - counts[:, :, 1::2]
    counts[(most == 0) | (most > HAND_SIZE)] = -1
    stored: NDArray[np.int8] = counts.reshape(-1, TRICK_COLUMNS).astype(np.int8)
    return stored

"""Deals from files, with the tricks and boards that the files store."""

from collections.abc import Iterable, Iterator

import numpy as np

from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.errors import IllegalError, InputError
from redouble.conditions.expressions import TRICK_COLUMNS
from redouble.dealing.batches import VULNERABILITIES
from redouble.dealing.sources import Listed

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


def _listed(boards: list[Board]) -> Listed:
    tables = (board.tricks.entries if board.tricks else _NOT_STORED for board in boards)
    labels = [(b.number, b.dealer, VULNERABILITIES.index(b.vulnerability)) for b in boards]
    return Listed(
        np.array([board.deal.hands for board in boards], dtype=np.uint64),
        np.array([[-1 if each is None else each for each in table] for table in tables], np.int8),
        np.array(labels, dtype=np.int64),
    )

"""Deals from files, with the tricks and boards that the files store."""

import logging
from collections.abc import Iterable, Iterator

import numpy as np

from redouble.bridge.boards import Board, Numbering
from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.errors import IllegalError, InputError
from redouble.conditions.expressions import TRICK_COLUMNS
from redouble.dealing.batches import VULNERABILITIES
from redouble.dealing.sources import Listed

_BOARDS_A_BATCH = 256
_MAX_NUMBER = 2**62
_NOT_STORED = (None,) * TRICK_COLUMNS


def from_boards(boards: Iterable[Board], name: str, asked: Numbering) -> Iterator[Listed]:
    """The boards before a damaged one come before its error."""
    held: list[Board] = []
    try:
        for board in _with_one_warning(boards, name, asked):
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


def _with_one_warning(boards: Iterable[Board], name: str, asked: Numbering) -> Iterator[Board]:
    """At the first board on which the file overrules the script."""
    boards = iter(boards)
    for board in boards:
        yield board
        same_dealer = asked.dealer in (None, board.dealer)
        if not same_dealer or asked.vulnerability not in (None, board.vulnerability):
            logging.getLogger("redouble").warning(
                "warning: %s: board %d overrules the script's 'dealer' or 'vulnerable', "
                "which apply only where the file gives none",
                name,
                board.number,
            )
            break
    yield from boards


def _listed(boards: list[Board]) -> Listed:
    tables = (board.tricks.entries if board.tricks else _NOT_STORED for board in boards)
    labels = [(b.number, b.dealer, VULNERABILITIES.index(b.vulnerability)) for b in boards]
    return Listed(
        np.array([board.deal.hands for board in boards], dtype=np.uint64),
        np.array([[-1 if each is None else each for each in table] for table in tables], np.int8),
        np.array(labels, dtype=np.int64),
    )

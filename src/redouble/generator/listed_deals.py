"""Deals from files, with the tricks and boards that the files store."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from redouble.bridge.boards import VULNERABILITIES, Board, Numbering
from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.deals import Deal
from redouble.bridge.errors import IllegalError, InputError
from redouble.bridge.tables import TrickTable
from redouble.conditions.expressions import TRICK_COLUMNS
from redouble.formats.gib.library import Entries
from redouble.formats.holding_text import Hands
from redouble.formats.text import warn
from redouble.generator.sources import Listed
from redouble.solver.stored_tables import SpotCheck, with_believed_tables

_BOARDS_A_BATCH = 256
_NOT_STORED = (None,) * TRICK_COLUMNS


def from_boards(
    boards: Iterable[Board],
    name: str,
    asked: Numbering,
    on_damage: Callable[[InputError], None] | None = None,
    *,
    trusts_tables: bool = False,
) -> Iterator[Listed]:
    """The boards before a damaged one come before its error."""
    held: list[tuple[Board, TrickTable | None]] = []
    boards = _with_one_warning(boards, name, asked)
    try:
        for board, table in with_believed_tables(boards, trusts_all=trusts_tables):
            if board.deal.size != HAND_SIZE:
                error = IllegalError(
                    f"{name}: board {board.number} is an ending, and a script needs whole deals"
                )
                if not on_damage:
                    raise error
                on_damage(error)
                continue
            held.append((board, table))
            if len(held) == _BOARDS_A_BATCH:
                yield _listed(held)
                held = []
    except InputError:
        if held:
            yield _listed(held)
        raise
    if held:
        yield _listed(held)


def from_library(batches: Iterable[tuple[Hands, Entries | None]]) -> Iterator[Listed]:
    check = SpotCheck()
    for hands, tricks in batches:
        is_sound = tricks is not None and _passes(check, hands, tricks)
        yield Listed(hands, tricks if is_sound else None)


def _passes(check: SpotCheck, hands: Hands, tricks: Entries) -> bool:
    rows = np.flatnonzero(tricks[:, 0] >= 0)
    return check.passes(
        len(rows), lambda n: (Deal(tuple(hands[rows[n]].tolist())), tricks[rows[n]].tolist())
    )


def _with_one_warning(boards: Iterable[Board], name: str, asked: Numbering) -> Iterator[Board]:
    """At the first board on which the file overrules the script."""
    boards = iter(boards)
    for board in boards:
        yield board
        same_dealer = asked.dealer in (None, board.dealer)
        if not same_dealer or asked.vulnerability not in (None, board.vulnerability):
            warn(
                f"{name}: board {board.number} overrules the script's 'dealer' or 'vulnerable', "
                "which apply only where the file gives none"
            )
            break
    yield from boards


def _listed(held: list[tuple[Board, TrickTable | None]]) -> Listed:
    boards = [board for board, _ in held]
    tables = (table.entries if table else _NOT_STORED for _, table in held)
    labels = [(b.number, b.dealer, VULNERABILITIES.index(b.vulnerability)) for b in boards]
    return Listed(
        np.array([board.deal.hands for board in boards], dtype=np.uint64),
        np.array([[-1 if each is None else each for each in table] for table in tables], np.int8),
        np.array(labels, dtype=np.int64),
        np.fromiter(boards, dtype=object, count=len(boards)),
    )

"""Which of a file's double-dummy tables may be used without solving.

Clubs' files often have a floor under the low counts, and a table goes stale when its deal is
edited. So only a GIB library is believed unasked, and only after a spot check.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from redouble.bridge.boards import Board, unchecked_replace
from redouble.bridge.deals import Deal
from redouble.bridge.errors import IllegalError, InputError
from redouble.bridge.scoring import STRAINS
from redouble.bridge.tables import TrickTable
from redouble.formats.text import warn

# A record's deal, and the entries of its table.
Record = tuple[Deal, Sequence[int | None]]

_FIRST_SPOTS = 2 * len(STRAINS)
_BOARDS_A_STRETCH = 8192


class SpotCheck:
    """Checks a library's tables by solving a few, a stretch of records at a time.

    A spot is one strain of one record. The first stretch has ten, and stretches 2, 4, 8 and so on
    have one each.
    """

    def __init__(self) -> None:
        self._stretches = 0
        self._is_sound = True

    def passes(self, count: int, record_at: Callable[[int], Record]) -> bool:
        """Whether the tables of the next `count` records may be used."""
        self._stretches += bool(count)
        if not count or not self._is_sound or self._stretches.bit_count() > 1:
            return self._is_sound
        # Only now, since most files have no library's tables to check.
        from redouble.solver.solver import Solver, tricks_by_declarer

        spots, solver = _FIRST_SPOTS if self._stretches == 1 else 1, Solver()
        for spot in range(spots):
            deal, entries = record_at(count - 1 - (count - 1) * spot // (_FIRST_SPOTS - 1))
            strain = STRAINS[(spot + self._stretches) % len(STRAINS)]
            stored = entries[4 * strain.trump : 4 * strain.trump + 4]
            if list(stored) != tricks_by_declarer(solver, deal, strain):
                self._distrust(deal)
                break
        return self._is_sound

    def _distrust(self, deal: Deal) -> None:
        fault = f"the GIB library has wrong tricks for the deal {deal}"
        if self._stretches > 1:
            raise IllegalError(
                f"{fault}, so the results so far may be wrong. "
                "Solve it afresh with: redouble convert OLD.dat NEW.dat --double-dummy"
            )
        warn(f"{fault}, so its deals are solved afresh")
        self._is_sound = False


def with_believed_tables(
    boards: Iterable[Board], *, trusts_all: bool = False
) -> Iterator[tuple[Board, TrickTable | None]]:
    """Each board, and its table if that may be used."""
    boards, check = iter(boards), SpotCheck()
    for board in boards:
        if trusts_all or not _is_from_library(board):
            yield board, board.tricks if trusts_all else None
            continue
        stretch, damage = [board], None
        try:
            stretch.extend(islice(boards, _BOARDS_A_STRETCH - 1))
        except InputError as error:
            # The boards before a damaged one come before its error.
            damage = error
        records = [(b.deal, b.tricks.entries) for b in stretch if b.tricks and _is_from_library(b)]
        is_sound = check.passes(len(records), records.__getitem__)
        for each in stretch:
            if is_sound or not each.tricks:
                yield each, each.tricks if _is_from_library(each) else None
            else:
                # It is now a table like any other file's.
                yield unchecked_replace(each, tricks=TrickTable(each.tricks.entries)), None
        if damage:
            raise damage


def _is_from_library(board: Board) -> bool:
    return board.tricks is not None and board.tricks.is_from_library

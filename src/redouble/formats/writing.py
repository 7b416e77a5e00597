"""What the writers of all formats share."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from redouble.bridge.boards import DUPLICATE_CYCLE, VULNERABILITIES, Board, unchecked_board
from redouble.bridge.cards import SEATS
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.errors import IllegalError, MalformedError
from redouble.bridge.tables import TrickTable
from redouble.formats.parts import lost_parts

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

PAPERS = ("a4", "letter")
SHEETS = ("records", "seats", "partnerships", "N", "E", "S", "W", "NS", "EW")
_SHEET_SPELLINGS = {
    **{name.lower(): name for name in SHEETS},
    **{name[:-1]: name for name in SHEETS[:3]},
    **{seat.label.lower(): seat.letter for seat in SEATS},
    "northsouth": "NS",
    "eastwest": "EW",
}

_CYCLE = [
    (DUPLICATE_CYCLE.dealer_on(n), VULNERABILITIES.index(DUPLICATE_CYCLE.vulnerability_on(n)))
    for n in range(1, 17)
]


class Style(NamedTuple):
    """What a run asks of all its writers.

    `origin` says where the deals came from, such as "Dealt by Redouble". For handouts, `paper`
    is one of PAPERS, and `sheets` are some of SHEETS, in the order wanted.
    """

    origin: str = ""
    paper: str = "a4"
    sheets: tuple[str, ...] = ("records",)
    double_dummy: bool = False
    is_piped: bool = False


def paper_named(name: str) -> str:
    if name.lower() not in PAPERS:
        raise MalformedError(f"'{name}' is not a size of paper: a4 or letter")
    return name.lower()


def sheets_named(names: str) -> tuple[str, ...]:
    """With commas between, in either case, and in the singular too."""
    sheets = []
    for name in names.split(","):
        word = name.strip().lower().replace("-", "").replace("/", "")
        if word not in _SHEET_SPELLINGS:
            raise MalformedError(f"'{name}' is not a kind of sheet: {', '.join(SHEETS)}")
        sheets.append(_SHEET_SPELLINGS[word])
    return tuple(dict.fromkeys(sheets))


class BulkBoards(NamedTuple):
    """Many full deals, and no more of their boards than a dealer knows.

    `hands` is by deal and seat. `labels` has each board's number, its dealer, and the place of its
    vulnerability in VULNERABILITIES. All have the same `tags`.
    """

    hands: "NDArray[np.uint64]"
    labels: "NDArray[np.int64]"
    tags: Mapping[str, str]

    def board(self, row: int) -> Board:
        return BulkBoards(self.hands[[row]], self.labels[[row]], self.tags).boards()[0]

    def boards(self) -> list[Board]:
        return [
            unchecked_board(
                deal=unchecked_deal(tuple(hands)),
                number=number,
                dealer=SEATS[dealer],
                vulnerability=VULNERABILITIES[vulnerability],
                tags=self.tags,
            )
            for hands, (number, dealer, vulnerability) in zip(
                self.hands.tolist(), self.labels.tolist(), strict=True
            )
        ]


class Writer:
    """Writes boards to one file, in one format.

    A format overrides `write`, and `finish` if it has more to do.

    `holds` names the `Part`s that it keeps. What else a board has is counted in `losses`, by its
    name in words, and a writer counts finer losses with `lose`.
    """

    holds: Collection[str] = frozenset()
    takes_endings = False
    # Boards of one or two hands.
    takes_partial = False
    # Then every board comes with its whole double-dummy table.
    needs_tricks = False

    def __init__(self, out: BinaryIO, style: Style) -> None:
        self.out, self.style = out, style
        # How many boards came before the one being written.
        self.count = 0
        self.losses: Counter[str] = Counter()
        self._lost: set[str] = set()
        # A slow `finish` asks this, and says in `shortfall` what it left out.
        self.is_stopped: Callable[[], bool] = lambda: False
        self.shortfall = ""

    def check_count(self, count: int) -> None:
        """Raises an InputError if the format cannot hold so many boards."""

    def check(self, board: Board) -> None:
        """Raises an InputError if the file would be wrong with this board next."""

    def write(self, board: Board) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Called after the last board, unless the run failed. It leaves `out` open."""

    def close(self) -> None:
        """Called in any case, last."""

    def whole_table(self, board: Board) -> TrickTable:
        if board.tricks is None or None in board.tricks.entries:
            raise IllegalError(f"board {board.number} needs its whole double-dummy table")
        return board.tricks

    def lose(self, what: str) -> None:
        """Of the board being written. The words follow "cannot hold"."""
        self._lost.add(what)

    def lost_parts(self, board: Board, place: int) -> set[str]:
        """`place` counts the boards before it."""
        return lost_parts(board, place, self.holds)

    def add(self, board: Board) -> None:
        self._lost = self.lost_parts(board, self.count)
        self.write(board)
        if self._lost:
            self.losses.update(self._lost)
        self.count += 1

    def add_dealt(self, dealt: BulkBoards) -> None:
        """A format may do this faster, with arrays."""
        for board in dealt.boards():
            self.check(board)
            self.add(board)

    def encoded(self, text: str) -> bytes:
        """In UTF-8. A file's name or a program's text may have halves of characters."""
        try:
            return text.encode()
        except UnicodeEncodeError:
            self.lose("characters that are not Unicode, which become ?")
            return text.encode(errors="replace")

    def put(self, text: str) -> None:
        self.out.write(self.encoded(text))


MakeWriter = Callable[[BinaryIO, Style], Writer]


class BatchWriter(Writer):
    """A writer that spells a generator's boards many at a time, with arrays.

    What `write_dealt` loses, every board loses.
    """

    def write_dealt(self, dealt: BulkBoards) -> None:
        raise NotImplementedError

    def add_dealt(self, dealt: BulkBoards) -> None:
        if not len(dealt.hands):
            return
        self._lost = set()
        self.write_dealt(dealt)
        for row, count in _kinds(dealt.labels, self.count):
            lost = self._lost | self.lost_parts(dealt.board(row), self.count + row)
            self.losses.update(dict.fromkeys(lost, count))
        self.count += len(dealt.hands)


def _kinds(labels: "NDArray[np.int64]", first_place: int) -> list[tuple[int, int]]:
    """The first row and the count of each kind of board, by which of its labels are unusual."""
    import numpy as np

    places = np.arange(first_place, first_place + len(labels))
    usual = np.column_stack([places + 1, np.array(_CYCLE)[places % len(_CYCLE)]])
    _, rows, counts = np.unique(
        (labels != usual) @ [1, 2, 4], return_index=True, return_counts=True
    )
    return list(zip(rows.tolist(), counts.tolist(), strict=True))

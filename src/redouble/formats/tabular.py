"""Writes CSV and Parquet: the same columns, with a row for each board."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.boards import (
    VULNERABILITIES,
    Board,
    is_passed_out,
    north_south_score,
    tag_text,
)
from redouble.bridge.cards import HAND_SIZE, SEATS, SUIT_SYMBOLS, WHOLE_SUIT, Suit
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.errors import RedoubleError
from redouble.bridge.evaluators import hcp
from redouble.bridge.par import par
from redouble.bridge.scoring import STRAINS
from redouble.formats.holding_text import from_north, holdings, spellings
from redouble.formats.parts import Part
from redouble.formats.writing import BatchWriter, BulkBoards, Style

_SEATS = [seat.name.lower() for seat in SEATS]
_OF_THE_HANDS: dict[str, type] = {
    **dict.fromkeys(_SEATS, str),
    **{f"{seat}_hcp": int for seat in _SEATS},
    **{f"{seat}_shape": str for seat in _SEATS},
    **{f"{seat}_{suit.label}": int for seat in _SEATS for suit in Suit},
}
_COLUMNS_OF_HAND = [
    [place for place, name in enumerate(_OF_THE_HANDS) if name.startswith(seat)] for seat in _SEATS
]
_OF_THE_DEAL = {"board": int, "dealer": str, "vulnerability": str, "deal": str} | _OF_THE_HANDS
_TAGS = {"title": "Event", "kind": "Description", "room": "Room"} | {
    f"{name}_name": seat.label for name, seat in zip(_SEATS, SEATS, strict=True)
}
_OF_THE_TABLE: dict[str, type] = {
    **dict.fromkeys(("auction", "contract", "declarer"), str),
    "result": int,
    "score_ns": int,
    "play": str,
}
_OF_DOUBLE_DUMMY: dict[str, type] = {
    **{f"dd_{seat}_{strain.name.lower()}": int for seat in _SEATS for strain in STRAINS},
    "par_ns": int,
    "par_contracts": str,
}
COLUMNS = _OF_THE_DEAL | dict.fromkeys(_TAGS, str) | _OF_THE_TABLE | _OF_DOUBLE_DUMMY

# A spreadsheet makes numbers of hands with dots, and dates of shapes with hyphens.
_HAND, _SHAPE = " ".join(f"{symbol}%s" for symbol in SUIT_SYMBOLS), "%d=%d=%d=%d"
# pandas reads PBN's "None" as a missing value.
_VULNERABLE = ("none", "NS", "EW", "both")
_BOARDS_AT_ONCE = 2048
_NO_RECORD = (None,) * (len(_OF_THE_TABLE) + len(_OF_DOUBLE_DUMMY))

# Where a cell may start: many countries' spreadsheets part cells at semicolons, quoted or not.
_BEFORE_A_FORMULA = re.compile(
    r'(?:^|(?<=[;\t\r\n]))(?=[ "]*+[=+@\uff1d\uff0b\uff20\uff0d-])|^(?=[\t\r\n])'
)

_METADATA = {"redouble_table_version": "1"}
_ROWS_A_GROUP = 1 << 16


class TableWriter(BatchWriter):
    """The base of both writers. It gives `write_columns` many rows at a time, None if empty."""

    holds = frozenset(Part) - {Part.TAGS, Part.NOTES, Part.COMMENTS}
    takes_endings = takes_partial = True

    def __init__(self, out: BinaryIO, style: Style) -> None:
        super().__init__(out, style)
        self._hands: list[tuple[int, ...]] = []
        self._labels: list[tuple[int, int, int]] = []
        self._rest: list[tuple[object, ...]] = []

    def write_columns(self, columns: Sequence[Sequence[Any]]) -> None:
        raise NotImplementedError

    def cell(self, text: str) -> str:
        """For a user's own text."""
        return self.encoded(text).decode()

    def lost_parts(self, board: Board, place: int) -> set[str]:
        lost = super().lost_parts(board, place) - {"the tag Description", "the tag Room"}
        return lost - {"the tag Contract"} if lost and is_passed_out(board) else lost

    def write(self, board: Board) -> None:
        self._hands.append(board.deal.hands)
        self._labels.append(
            (board.number, board.dealer, VULNERABILITIES.index(board.vulnerability))
        )
        self._rest.append((*self._texts(board), *_of_the_table(board), *_double_dummy(board)))
        if len(self._rest) == _BOARDS_AT_ONCE:
            self._flush()

    def write_dealt(self, dealt: BulkBoards) -> None:
        self._flush()
        cells = (*self._texts(dealt.board(0)), *_NO_RECORD)
        for start in range(0, len(dealt.hands), _BOARDS_AT_ONCE):
            part = slice(start, start + _BOARDS_AT_ONCE)
            columns = _deal_columns(dealt.hands[part], dealt.labels[part])
            self.write_columns(columns + [[cell] * len(columns[0]) for cell in cells])

    def finish(self) -> None:
        self._flush()

    def _texts(self, board: Board) -> list[str | None]:
        texts = [tag_text(board, tag) for tag in _TAGS.values()]
        return [self.cell(text) if text else None for text in texts]

    def _flush(self) -> None:
        if self._rest:
            hands, labels = np.array(self._hands, np.uint64), np.array(self._labels, np.int64)
            self.write_columns([*_deal_columns(hands, labels), *zip(*self._rest, strict=True)])
            self._hands, self._labels, self._rest = [], [], []


def _deal_columns(hands: NDArray[np.uint64], labels: NDArray[np.int64]) -> list[list[Any]]:
    numbers, dealers, sides = labels.T.tolist()
    suits = holdings(hands).transpose(1, 2, 0)
    points, lengths = (table[suits] for table in _points_and_lengths())
    texts, by_seat = spellings(void="-")[suits].tolist(), lengths.tolist()
    deals = from_north(hands)
    of_hands: list[list[Any]] = [
        *([_HAND % hand for hand in zip(*seat, strict=True)] for seat in texts),
        *points.sum(axis=1).tolist(),
        *([_SHAPE % shape for shape in zip(*seat, strict=True)] for seat in by_seat),
        *(suit for seat in by_seat for suit in seat),
    ]
    for row, seat in np.argwhere(hands == 0).tolist():
        deals[row] = str(unchecked_deal(tuple(hands[row].tolist())))
        for column in _COLUMNS_OF_HAND[seat]:
            of_hands[column][row] = None
    letters = ["NESW"[dealer] for dealer in dealers]
    return [numbers, letters, [_VULNERABLE[side] for side in sides], deals, *of_hands]


@cache
def _points_and_lengths() -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """By holding."""
    every = range(WHOLE_SUIT + 1)
    return np.array(list(map(hcp.of_holding, every))), np.array(list(map(int.bit_count, every)))


def _of_the_table(board: Board) -> tuple[object, ...]:
    contract, declarer = board.contract, board.declarer
    passed_out = is_passed_out(board)
    return (
        " ".join(board.auction) or None,
        "Pass" if passed_out else contract and str(contract),
        None if declarer is None else declarer.letter,
        board.result,
        0 if passed_out else north_south_score(board),
        " ".join(map(str, board.play)) or None,
    )


def _double_dummy(board: Board) -> tuple[object, ...]:
    if (table := board.tricks) is None:
        return (None,) * len(_OF_DOUBLE_DUMMY)
    tricks = [each for seat in SEATS for each in table.entries[seat::4]]
    if None in tricks or board.deal.size != HAND_SIZE:
        return (*tricks, None, None)
    best = par(table, board.dealer, board.vulnerability)
    return (*tricks, best.score, " ".join(map(str, best.contracts)) or "Pass")


class CsvWriter(TableWriter):
    """Writes CSV that a spreadsheet opens as it is meant."""

    _has_header = False

    def cell(self, text: str) -> str:
        safe, count = _BEFORE_A_FORMULA.subn("'", super().cell(text))
        if count:
            self.lose("text that would be taken for a formula, which gets a ' before it")
        return safe

    def write_columns(self, columns: Sequence[Sequence[Any]]) -> None:
        self._write_rows(zip(*columns, strict=True))

    def finish(self) -> None:
        super().finish()
        self._write_rows([])

    def _write_rows(self, rows: Iterable[Iterable[object]]) -> None:
        text = io.StringIO()
        if not self._has_header:
            # Excel reads UTF-8 only after a byte-order mark.
            text.write(f"\ufeff{','.join(COLUMNS)}\r\n")
            self._has_header = True
        csv.writer(text).writerows(rows)
        self.put(text.getvalue())


class ParquetWriter(TableWriter):
    """Writes Parquet, if pyarrow is installed."""

    def __init__(self, out: BinaryIO, style: Style) -> None:
        try:
            import pyarrow
            import pyarrow.parquet
        except ImportError:
            raise RedoubleError(
                "writing Parquet needs the package pyarrow. In Redouble's folder, run: "
                'pip install ".[parquet]"'
            ) from None
        super().__init__(out, style)
        self._arrow = pyarrow
        # Narrower numbers would overflow in a user's sums and products, and save nothing on disk.
        types = {int: pyarrow.int64(), str: pyarrow.string()}
        self._schema = pyarrow.schema([(n, types[kind]) for n, kind in COLUMNS.items()], _METADATA)
        # Only whole groups go on to `out`, so a failed run leaves no footer that vouches for them.
        self._encoded = io.BytesIO()
        self._file = pyarrow.parquet.ParquetWriter(self._encoded, self._schema)
        self._batches: list[Any] = []
        self._rows = 0

    def write_columns(self, columns: Sequence[Sequence[Any]]) -> None:
        arrays = map(self._arrow.array, columns, self._schema.types)
        self._batches.append(self._arrow.record_batch(list(arrays), schema=self._schema))
        self._rows += len(columns[0])
        if self._rows >= _ROWS_A_GROUP:
            self._write_group()

    def finish(self) -> None:
        super().finish()
        self._write_group()
        self._file.close()
        self._pass_on()

    def close(self) -> None:
        self._file.close()

    def _write_group(self) -> None:
        if self._batches:
            self._file.write_table(self._arrow.Table.from_batches(self._batches))
            self._batches, self._rows = [], 0
            self._pass_on()

    def _pass_on(self) -> None:
        self.out.write(self._encoded.getvalue())
        self._encoded.seek(0)
        self._encoded.truncate()

"""A GIB library in its binary form, and the tricks of its text form.

A record is 26 bytes, big-endian: a 32-bit word for each suit from spades down, with two bits a
card from the ace up (0 West, 1 North, 2 East, 3 South), then a 16-bit word of tricks for each
strain, with four bits a leader.

The tricks are always North-South's, by strain from notrump, then by leader.
"""

import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE, SEATS, WHOLE_SUIT, Seat
from redouble.bridge.deals import unchecked_deal
from redouble.bridge.errors import InputError, MalformedError
from redouble.bridge.tables import TrickTable, unchecked_table
from redouble.formats.file_claims import claim_input
from redouble.formats.holding_text import Hands
from redouble.formats.parts import Part
from redouble.formats.reading import Items, ReadContext, on_board
from redouble.formats.writing import Writer

_RECORD = np.dtype([("suits", ">u4", 4), ("tricks", ">u2", 5)])
RECORD_BYTES = _RECORD.itemsize
_BATCH_SIZE = 8192
_RECORDS_TO_RECOGNISE = 32
_CARDS_IN_A_BYTE = 4

# By deal, the entries of a `TrickTable`; all -1 for a deal that was never solved.
Entries = NDArray[np.int8]

_BINARY_LEADERS = (Seat.WEST, Seat.NORTH, Seat.EAST, Seat.SOUTH)
_TEXT_LEADERS = (Seat.SOUTH, Seat.EAST, Seat.NORTH, Seat.WEST)
_BINARY_DECLARERS = [(4 * place, int(seat.after(3))) for place, seat in enumerate(_BINARY_LEADERS)]
_TRUMPS = (4, 0, 1, 2, 3)


class Library:
    """A library as a source of deals, from record `first` on, counting from 0."""

    def __init__(self, path: Path, first: int) -> None:
        claim_input(path, str(path))
        self._path, self._first = path, first
        records, spare = divmod(path.stat().st_size, RECORD_BYTES)
        if spare:
            raise MalformedError(f"{path} is not a whole number of 26-byte library records")
        if first >= records:
            raise InputError(f"{path} has {records} deals, numbered from 0; there is no {first}")
        self.size = records - first

    def batches(self, *, with_tricks: bool) -> Iterator[tuple[Hands, Entries | None]]:
        """As arrays throughout, since a library may hold millions of deals."""
        with self._path.open("rb") as file:
            file.seek(self._first * RECORD_BYTES)
            start = self._first
            while data := file.read(_BATCH_SIZE * RECORD_BYTES):
                hands = _checked_hands(data, str(self._path), start)
                yield hands, _tricks(data) if with_tricks else None
                start += len(hands)


def starts_a_library(head: bytes) -> bool:
    """Even a damaged one. No text passes: a word has six spare bits, and hands are near even."""
    data = head[: RECORD_BYTES * min(len(head) // RECORD_BYTES, _RECORDS_TO_RECOGNISE)]
    excess = np.bitwise_count(_hands(data)).astype(int) - HAND_SIZE
    return bool(((abs(excess) <= _CARDS_IN_A_BYTE).all(axis=1) & ~_has_stray_bits(data)).any())


def library_items(chunks: Iterable[bytes], reading: ReadContext) -> Items:
    name, numbering = reading.name, reading.numbering
    place, rest = 0, b""
    for chunk in chunks:
        data = rest + chunk
        whole = len(data) - len(data) % RECORD_BYTES
        data, rest = data[:whole], data[whole:]
        deals = _hands(data)
        faults = zip(_is_uneven(deals).tolist(), _has_stray_bits(data).tolist(), strict=True)
        for hands, tricks, (is_uneven, has_stray_bits) in zip(
            deals.tolist(), tables(_tricks(data)), faults, strict=True
        ):
            # After a lost byte every record is noise, and one in 400 has even hands by chance.
            if is_uneven or has_stray_bits:
                cause = "has uneven hands" if is_uneven else "has stray bits"
                yield on_board(_damage(name, place, cause), numbering.first_board + place)
            else:
                yield numbering.board(unchecked_deal(tuple(hands)), place, tricks=tricks)
            place += 1
    if rest:
        yield _damage(name, place, f"is cut short, at {len(rest)} of 26 bytes")


class LibraryWriter(Writer):
    """Writes a library. Every deal must be solved, since other programs take zeros for results."""

    holds = frozenset((Part.TRICKS,))
    needs_tricks = True

    def write(self, board: Board) -> None:
        tricks = words_from_table(self.whole_table(board))
        north, east, south, _ = board.deal.hands
        spread = _spread_holdings()
        suits = [
            spread[(north | south) >> shift & WHOLE_SUIT]
            | spread[(east | south) >> shift & WHOLE_SUIT] << 1
            for shift in (0, 16, 32, 48)
        ]
        self.out.write(struct.pack(">4I5H", *suits, *tricks))


@cache
def _spread_holdings() -> list[int]:
    """By holding, a word with the lower bit set for each of its cards."""
    words = [0]
    for place in reversed(range(13)):
        words += [word | 1 << 2 * place for word in words]
    return words


def _damage(name: str, record: int, cause: str) -> MalformedError:
    return MalformedError(f"{name}: record {record} {cause} (records count from 0)")


def _checked_hands(data: bytes, name: str, first_record: int) -> Hands:
    hands = _hands(data)
    if len(damaged := np.flatnonzero(_is_uneven(hands))):
        raise _damage(name, first_record + damaged[0], "has uneven hands")
    return hands


def _is_uneven(hands: Hands) -> NDArray[np.bool_]:
    return np.asarray((np.bitwise_count(hands) != HAND_SIZE).any(axis=1))


def _has_stray_bits(data: bytes) -> NDArray[np.bool_]:
    return np.asarray((np.frombuffer(data, dtype=_RECORD)["suits"] >> 26).any(axis=1))


def _tricks(data: bytes) -> Entries:
    return entries_from_words(np.frombuffer(data, dtype=_RECORD)["tricks"])


def _hands(data: bytes) -> Hands:
    suits = np.frombuffer(data, dtype=_RECORD)["suits"].astype(np.uint32)
    owners = (suits[:, :, None] >> (2 * np.arange(13, dtype=np.uint32))) & 3
    cards = np.array([1 << 16 * suit + 12 - place for suit in range(4) for place in range(13)])
    by_seat = [(owners.reshape(-1, 52) == (seat + 1) % 4) @ cards for seat in Seat]
    return np.column_stack(by_seat).astype(np.uint64)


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

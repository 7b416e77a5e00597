"""DUP and BRI, the files of dealing machines.

A BRI record is the deal by number, and padding. A DUP record is the deal by number, the deal by
suit, and the machine's settings.
"""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO, NamedTuple

from redouble.bridge.boards import DUPLICATE_CYCLE, WHO_IS_VULNERABLE, Board
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError, MalformedError
from redouble.formats.machine_deals import (
    NUMBERED_BYTES,
    by_number,
    by_suit,
    check_suited_copy,
    numbered_deal,
)
from redouble.formats.machine_sets import HIGHEST_NUMBER, NO_SETTINGS, BoardSet, SetNumbering
from redouble.formats.parts import Part
from redouble.formats.reading import Items, ReadContext, on_board
from redouble.formats.text import decoded_lines
from redouble.formats.writing import Style, Writer


class _Layout(NamedTuple):
    """`sign` is enough to know a damaged file by. `shape` is a whole record."""

    label: str
    size: int
    sign: re.Pattern[bytes]
    shape: re.Pattern[bytes]


# BigDeal's blind form has spaces for the first board's hands, to keep them off the screen.
_DUP = _Layout(
    "DUP",
    156,
    re.compile(rb"\d{13}(\x06| {68}[YN])|\x05[2-9TJQKA]{0,13}[YN]{2}\d"),
    re.compile(rb"(?is)\d{78}(?:(?P<copy>[\x03-\x06\dTJQKA]{68})| {68})(?P<settings>.{10})"),
)
_BRI = _Layout("BRI", 128, re.compile(rb"\d{26}[ \0]{32}"), re.compile(rb"\d{78}\D{50}"))
_BRI_PADDING = b" " * 32 + bytes(18)
_NUMBERED_LINE = re.compile(rb"[\s\xef\xbb\xbf\xfe\xff]*(?:[0-5]\d){39}[\s\x1a]*")
_MOST_DIGITS_IN_A_TITLE = 20
_BYTES_TO_RECOGNISE = 1024
_FILLER = b" \0\t\r\n\x1a"
_FROM_A_FILE = "redouble deal -e 1 --input FILE --rotate -o set.dup -o set.pdf"
_HOW_TO_RENUMBER = (
    "Rotate the set (--rotate), which numbers the boards afresh and turns each deal to its "
    f"board's dealer. For a file: {_FROM_A_FILE}"
)


def starts_machine_records(head: bytes) -> bool:
    """Even if the first record is damaged."""
    if _layout(head):
        return True
    # Without its zeros, UTF-16 passes too.
    lines = head[:_BYTES_TO_RECOGNISE].replace(b"\0", b"").splitlines()
    return any(map(_NUMBERED_LINE.fullmatch, lines))


def _layout(head: bytes) -> _Layout | None:
    head = head[:_BYTES_TO_RECOGNISE]
    return next((layout for layout in (_DUP, _BRI) if layout.sign.search(head)), None)


def machine_items(chunks: Iterator[bytes], reading: ReadContext) -> Items:
    """The first chunk is the head that was recognised."""
    head = next(chunks)
    if layout := _layout(head):
        return _record_items(chain([head.removeprefix(codecs.BOM_UTF8)], chunks), layout, reading)
    return _line_items(chain([head], chunks), reading)


def _record_items(chunks: Iterator[bytes], layout: _Layout, reading: ReadContext) -> Items:
    numbering, place = SetNumbering(reading.name), 0
    first = reading.numbering.first_board
    for piece in _pieces(chunks, layout):
        where = f"{reading.name}, record {place + 1}"
        if isinstance(piece, re.Match):
            number = numbering.number(piece["settings"]) if layout is _DUP else None
            try:
                deal = numbered_deal(piece[0][:NUMBERED_BYTES])
                if layout is _DUP and piece["copy"]:
                    check_suited_copy(piece["copy"], deal)
            except InputError as error:
                yield on_board(type(error)(f"{where}: {error}"), number or first + place)
            else:
                yield reading.numbering.board(deal, place, number=number)
        elif len(piece) >= layout.size // 2:
            fault = MalformedError(f"{where}: {_fault(piece, layout)}")
            yield on_board(fault, numbering.skip() or first + place)
        else:
            if piece.strip(_FILLER):
                yield MalformedError(f"{where}: {_fault(piece, layout)}, and takes no number")
            continue
        place += 1
    numbering.finish()


def _pieces(chunks: Iterator[bytes], layout: _Layout) -> Iterator[re.Match[bytes] | bytes]:
    """Records, and what lies between them, so that a lost byte spoils no more than its record."""
    data, start, has_ended = b"", 0, False
    while start < len(data) or not has_ended:
        if record := layout.shape.match(data, start):
            yield record
            start = record.end()
        elif len(data) - start < 3 * layout.size and not has_ended:
            chunk = next(chunks, None)
            data, start, has_ended = data[start:] + (chunk or b""), 0, chunk is None
        else:
            end = _end_of_damage(data, start, layout)
            yield data[start:end]
            start = end


def _end_of_damage(data: bytes, start: int, layout: _Layout) -> int:
    """Where the next record starts, or else where it should."""
    after, limit = start, start + 5 * layout.size // 2
    while record := layout.shape.search(data, after + 1, limit):
        after = record.start()
        # The last 78 digits of a longer run may be a wrong deal, which only a copy would show.
        if (layout is _DUP and record["copy"]) or not data[after - 1 : after].isdigit():
            return after
    return start + layout.size


def _fault(piece: bytes, layout: _Layout) -> str:
    if len(piece) != layout.size:
        return f"a {layout.label} record has {layout.size} bytes, but this has {len(piece)}"
    if not piece.strip(_FILLER):
        return "it is blank"
    if not piece[:NUMBERED_BYTES].isdigit():
        return f"it does not start with the {NUMBERED_BYTES} digits of a deal"
    return "the second copy of the deal is garbled" if layout is _DUP else "its padding has digits"


def _line_items(chunks: Iterator[bytes], reading: ReadContext) -> Items:
    """The oldest form: the deal by number, a line each."""
    place = 0
    for line in decoded_lines(chunks, reading.name):
        text = line.text.strip()
        if not text.isdigit() and sum(map(str.isdigit, text)) <= _MOST_DIGITS_IN_A_TITLE:
            continue
        try:
            with line.blamed():
                if len(text) != NUMBERED_BYTES:
                    raise MalformedError(f"a deal is {NUMBERED_BYTES} digits, not {len(text)}")
                deal = numbered_deal(text.encode("ascii", "replace"))
        except InputError as error:
            yield on_board(error, reading.numbering.first_board + place)
        else:
            yield reading.numbering.board(deal, place)
        place += 1


class _MachineWriter(Writer):
    """A machine fills consecutive boards, whose dealer and vulnerability are printed on them."""

    holds = frozenset((Part.NUMBER, Part.DEALER, Part.VULNERABILITY))
    layout: _Layout
    highest_start: int

    def __init__(self, out: BinaryIO, style: Style) -> None:
        super().__init__(out, style)
        self.lowest = 1
        # A scored file has each board once for every table that played it.
        self._deals: dict[int, Deal] = {}

    def check(self, board: Board) -> None:
        if fault := self._fault(board):
            raise InputError(f"{self.layout.label} for a dealing machine would be wrong: {fault}")

    def _fault(self, board: Board) -> str:
        number, due = board.number, self.lowest + self.count
        if not self.count and number > self.highest_start:
            return (
                f"it cannot start at board {number}.\n  BRI starts at board 1, and DUP at any up "
                f"to {HIGHEST_NUMBER}. Change 'startboard', or number a file afresh with: "
                f"{_FROM_A_FILE}"
            )
        if self.count and number != due and not self._is_repeat(board):
            return f"board {number} would be dealt as board {due}.\n  {_HOW_TO_RENUMBER}"
        if board.dealer != (dealer := DUPLICATE_CYCLE.dealer_on(number)):
            return (
                f"{board.dealer.label} deals board {number}, but a duplicate board of that number "
                f"shows {dealer.label}.\n  {_HOW_TO_RENUMBER}"
            )
        if board.vulnerability is not (usual := DUPLICATE_CYCLE.vulnerability_on(number)):
            return (
                f"board {number} has {WHO_IS_VULNERABLE[board.vulnerability]} vulnerable, but a "
                f"duplicate board of that number shows {WHO_IS_VULNERABLE[usual]}.\n  "
                "Leave 'vulnerable' out of the script. Or give a file's boards the usual "
                f"vulnerability with: {_FROM_A_FILE}"
            )
        return ""

    def _is_repeat(self, board: Board) -> bool:
        return self._deals.get(board.number) == board.deal

    def add(self, board: Board) -> None:
        if self._is_repeat(board):
            self.losses["a board more than once"] += 1
            return
        if not self.count:
            self.lowest = board.number
        if board.number <= HIGHEST_NUMBER:
            self._deals[board.number] = board.deal
        super().add(board)


class BriWriter(_MachineWriter):
    layout, highest_start = _BRI, 1

    def write(self, board: Board) -> None:
        self.out.write(by_number(board.deal) + _BRI_PADDING)


class DupWriter(_MachineWriter):
    """Records wait until the highest board number is known, which is by board 999 at the latest."""

    layout, highest_start = _DUP, HIGHEST_NUMBER

    def __init__(self, out: BinaryIO, style: Style) -> None:
        super().__init__(out, style)
        self._waiting: list[bytes] = []

    def write(self, board: Board) -> None:
        copies = by_number(board.deal) + by_suit(board.deal)
        if board.number <= HIGHEST_NUMBER:
            self._waiting.append(copies)
            return
        self._write_the_set()
        self.lose(f"a set that goes on past board {HIGHEST_NUMBER}, where other programs may stop")
        self.out.write(copies + NO_SETTINGS)

    def finish(self) -> None:
        self._write_the_set()

    def _write_the_set(self) -> None:
        if self._waiting:
            settings = BoardSet(self.lowest, self.lowest + len(self._waiting) - 1).settings()
            self.out.write(settings.join(self._waiting) + settings)
            self._waiting = []

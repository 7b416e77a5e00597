"""DUP and BRI, the files of dealing machines.

A BRI record is the deal by number, and padding. A DUP record is the deal by number, the deal by
suit, and the machine's settings.

By number: two digits a card for North, East and South, from 01 for the ace of spades to 52 for the
two of clubs. By suit: all four hands, with DOS's suit symbol before each holding.

The settings are ten bytes: Y or N for random hands, Y or N for counting backwards, then the lowest
board number, the copies of each board and the highest board number, in three, two and three bytes.
"""

import codecs
import re
import struct
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import BinaryIO, NamedTuple

from redouble.bridge.boards import DUPLICATE_CYCLE, WHO_IS_VULNERABLE, Board
from redouble.bridge.cards import HAND_SIZE, SEATS, WHOLE_PACK, WHOLE_SUIT, card_names, holding_text
from redouble.bridge.deals import Deal, unchecked_deal
from redouble.bridge.errors import IllegalError, InputError, MalformedError
from redouble.bridge.wording import counted
from redouble.formats.parts import Part
from redouble.formats.reading import Items, ReadContext, on_board
from redouble.formats.text import decoded_lines, warn
from redouble.formats.writing import Style, Writer

_NUMBERED_BYTES = 78
_SUITED_HAND_BYTES = 17
_SUITED_HAND = b"\x06%s\x03%s\x04%s\x05%s"
_SUIT_SYMBOL = re.compile(rb"([\x03-\x06])")
_SHIFTS = (0, 16, 32, 48)
_NUMBERS = struct.Struct("2s" * 3 * HAND_SIZE)
_CARDS_BY_NUMBER = {
    b"%02d" % (place + 1): 1 << 16 * (place // 13) + 12 - place % 13 for place in range(52)
}

_HIGHEST_NUMBER = 999
_NO_SETTINGS = bytes(10)
# Numbers stand at the left of their fields, which shows up a byte that was lost or added.
_FIELD = rb"(\d\d[\d ]|[\d ]  )"
_SETTINGS = re.compile(rb"[YN]([YN])%s(?:\d[\d ]|  )%s" % (_FIELD, _FIELD), re.IGNORECASE)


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
    numbering, place = _SetNumbering(reading.name), 0
    first = reading.numbering.first_board
    for piece in _pieces(chunks, layout):
        where = f"{reading.name}, record {place + 1}"
        if isinstance(piece, re.Match):
            number = numbering.number(piece["settings"]) if layout is _DUP else None
            try:
                deal = _numbered_deal(piece[0][:_NUMBERED_BYTES])
                if layout is _DUP and piece["copy"]:
                    _check_suited_copy(piece["copy"], deal)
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
    if not piece[:_NUMBERED_BYTES].isdigit():
        return f"it does not start with the {_NUMBERED_BYTES} digits of a deal"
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
                if len(text) != _NUMBERED_BYTES:
                    raise MalformedError(f"a deal is {_NUMBERED_BYTES} digits, not {len(text)}")
                deal = _numbered_deal(text.encode("ascii", "replace"))
        except InputError as error:
            yield on_board(error, reading.numbering.first_board + place)
        else:
            yield reading.numbering.board(deal, place)
        place += 1


class _DealingMachineWriter(Writer):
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
                f"to {_HIGHEST_NUMBER}. Change 'startboard', or number a file afresh with: "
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
        if board.number <= _HIGHEST_NUMBER:
            self._deals[board.number] = board.deal
        super().add(board)


class BriWriter(_DealingMachineWriter):
    """Writes BRI, which always starts at board 1."""

    layout, highest_start = _BRI, 1

    def write(self, board: Board) -> None:
        self.out.write(_by_number(board.deal) + _BRI_PADDING)


class DupWriter(_DealingMachineWriter):
    """Writes DUP. Records wait until the highest board number is known, at the latest 999."""

    layout, highest_start = _DUP, _HIGHEST_NUMBER

    def __init__(self, out: BinaryIO, style: Style) -> None:
        super().__init__(out, style)
        self._waiting: list[bytes] = []

    def write(self, board: Board) -> None:
        copies = _by_number(board.deal) + _by_suit(board.deal)
        if board.number <= _HIGHEST_NUMBER:
            self._waiting.append(copies)
            return
        self._write_the_set()
        self.lose(f"a set that goes on past board {_HIGHEST_NUMBER}, where other programs may stop")
        self.out.write(copies + _NO_SETTINGS)

    def finish(self) -> None:
        self._write_the_set()

    def _write_the_set(self) -> None:
        if self._waiting:
            settings = _BoardSet(self.lowest, self.lowest + len(self._waiting) - 1).settings()
            self.out.write(settings.join(self._waiting) + settings)
            self._waiting = []


def _by_number(deal: Deal) -> bytes:
    return b"".join(
        [_numbers(hand & WHOLE_SUIT << shift) for hand in deal.hands[:3] for shift in _SHIFTS]
    )


def _by_suit(deal: Deal) -> bytes:
    return b"".join(
        [
            _SUITED_HAND % tuple([_ranks(hand >> shift & WHOLE_SUIT) for shift in _SHIFTS])
            for hand in deal.hands
        ]
    )


def _numbered_deal(digits: bytes) -> Deal:
    """A hand's cards may be in any order. West has those that are left."""
    numbers = _NUMBERS.unpack(digits)
    try:
        cards = [_CARDS_BY_NUMBER[number] for number in numbers]
    except KeyError as error:
        number = error.args[0].decode("latin-1")
        raise MalformedError(f"{number!r} is not a card's number, from 01 to 52") from None
    if len(set(cards)) < len(cards):
        twice = next(card for card in cards if cards.count(card) > 1)
        raise IllegalError(f"the card {card_names(twice)[0]} is dealt twice")
    hands = sum(cards[:13]), sum(cards[13:26]), sum(cards[26:])
    return unchecked_deal((*hands, WHOLE_PACK - sum(hands)))


def _check_suited_copy(copy: bytes, deal: Deal) -> None:
    """A holding's cards may be in any order, and in either case."""
    expected = _by_suit(deal)
    if copy == expected:
        return
    for seat in SEATS:
        hand = slice(seat * _SUITED_HAND_BYTES, (seat + 1) * _SUITED_HAND_BYTES)
        if _sorted_holdings(copy[hand]) != _sorted_holdings(expected[hand]):
            raise IllegalError(f"the two copies of the deal differ in {seat.label}'s hand")


def _sorted_holdings(hand: bytes) -> list[list[int]]:
    return [sorted(part) for part in _SUIT_SYMBOL.split(hand.upper())]


@cache
def _numbers(cards_of_a_suit: int) -> bytes:
    return b"".join(number for number, card in _CARDS_BY_NUMBER.items() if card & cards_of_a_suit)


@cache
def _ranks(holding: int) -> bytes:
    return holding_text(holding).encode()


class _BoardSet(NamedTuple):
    """`highest` is 0 if the file does not say."""

    lowest: int
    highest: int
    is_backwards: bool = False

    def settings(self) -> bytes:
        """With BigDeal's choices: no copies, and at least two digits for the highest number."""
        return b"YN%-3d0 %-3s" % (self.lowest, b"%02d" % self.highest)

    def is_full_with(self, count: int) -> bool:
        # deal-convert puts the count in the highest number's place.
        return count in (self.highest - self.lowest + 1, self.highest)


def _board_set(settings: bytes) -> _BoardSet | None:
    if not (match := _SETTINGS.fullmatch(settings)):
        return None
    backwards, lowest, highest = (field.strip() for field in match.groups())
    if not int(lowest or 0):
        return None
    return _BoardSet(int(lowest), int(highest or 0), backwards.upper() == b"Y")


class _SetNumbering:
    """Numbers the records of a DUP file, and warns wherever the numbers are in doubt."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._set: _BoardSet | None = None
        self._settings = _NO_SETTINGS
        self._count = 0
        self._doubts: set[str] = set()

    def number(self, settings: bytes) -> int | None:
        """Of the next record, unless the file has given none so far."""
        if settings != _NO_SETTINGS:
            self._follow(settings)
        if self._set is None:
            self._doubt("the first board's number cannot be read, so boards are numbered by place")
        return self.skip()

    def skip(self) -> int | None:
        """A record too damaged to show its settings keeps its place. Gives its number."""
        self._count += 1
        return self._set.lowest + self._count - 1 if self._set else None

    def finish(self) -> None:
        board_set = self._set
        if not board_set or not board_set.highest or board_set.is_full_with(self._count):
            return
        if board_set.lowest + self._count > board_set.highest == _HIGHEST_NUMBER:
            return
        self._doubt(
            f"it is meant to hold boards {board_set.lowest} to {board_set.highest}, "
            f"but has {counted(self._count, 'record')} for them"
        )

    def _follow(self, settings: bytes) -> None:
        old = self._set
        # Files that were joined have one set after another.
        is_over = old and old.lowest + self._count - 1 == old.highest
        if settings == self._settings and not is_over:
            return
        if not (new := _board_set(settings)):
            return
        if old is None:
            self._set, self._settings = new, settings
        elif is_over or (new != old and old.is_full_with(self._count)):
            self._set, self._settings, self._count = new, settings, 0
        elif new != old:
            self._doubt("its records disagree about the board numbers, so the first is followed")
        if new.is_backwards:
            self._doubt("it tells the machine to count backwards, but boards are numbered upwards")

    def _doubt(self, message: str) -> None:
        if message not in self._doubts:
            self._doubts.add(message)
            warn(f"{self._name}: {message}")

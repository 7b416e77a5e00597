"""The settings that end a DUP record, and the board numbers that follow from them.

They are ten bytes: Y or N for random hands, Y or N for counting backwards, then the lowest board
number, the copies of each board and the highest board number, in three, two and three bytes.
"""

import re
from typing import NamedTuple

from redouble.formats.text import warn

HIGHEST_NUMBER = 999
NO_SETTINGS = bytes(10)
# Numbers stand at the left of their fields, which shows up a byte that was lost or added.
_FIELD = rb"(\d\d[\d ]|[\d ]  )"
_SETTINGS = re.compile(rb"[YN]([YN])%s(?:\d[\d ]|  )%s" % (_FIELD, _FIELD), re.IGNORECASE)


class BoardSet(NamedTuple):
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


def _board_set(settings: bytes) -> BoardSet | None:
    if not (match := _SETTINGS.fullmatch(settings)):
        return None
    backwards, lowest, highest = (field.strip() for field in match.groups())
    if not int(lowest or 0):
        return None
    return BoardSet(int(lowest), int(highest or 0), backwards.upper() == b"Y")


class SetNumbering:
    """Numbers the records of a DUP file, and warns wherever the numbers are in doubt."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._set: BoardSet | None = None
        self._settings = NO_SETTINGS
        self._count = 0
        self._doubts: set[str] = set()

    def number(self, settings: bytes) -> int | None:
        """Of the next record, unless the file has given none so far."""
        if settings != NO_SETTINGS:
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
        if board_set.lowest + self._count > board_set.highest == HIGHEST_NUMBER:
            return
        self._doubt(
            f"it is meant to hold boards {board_set.lowest} to {board_set.highest}, "
            f"but has {self._count:,} record{'s' * (self._count != 1)} for them"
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

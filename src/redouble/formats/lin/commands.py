"""Parts LIN into its commands, `key|value|`, whatever the line breaks."""

import re
from collections.abc import Iterable
from itertools import repeat
from typing import TypeAlias

from redouble.formats.text import FileLine

# A key in lower case, its value, and the line where it starts.
Command: TypeAlias = tuple[str, str, FileLine]

# Keys of our own: text where a key should be, and the start of a line that opens a board.
STRAY, NEW_LINE = "|", "\n"
COMMENTS = frozenset(("nt", "at", "st", "rh"))
TEXTS = COMMENTS | {"an"}
RECORD = frozenset(("mb", "an", "pc", "mc", "ub", "up"))
MATCH = frozenset(("vg", "rs", "pw", "bn"))
LABELS = MATCH | {"md", "qx", "ah", "sv", "pn", "mn", "dt"}
KNOWN = COMMENTS | RECORD | LABELS | {"pg"}

_ANY_KNOWN = "|".join(sorted(KNOWN))
_WHOLE_COMMANDS = re.compile(r"(?:[a-z][a-z]\|[^|]*+\|)++")
_KEY = re.compile("[A-Za-z]{2}")
_FIRST_KEY = re.compile(rf"\s*+({_ANY_KNOWN})\|(?!(?:{_ANY_KNOWN})\|)", re.IGNORECASE)
_HAS_KEY = re.compile(rf"(?<![^\W_])(?:{_ANY_KNOWN})\|", re.IGNORECASE)
_KEY_AFTER_TITLE = re.compile(rf"\W({_ANY_KNOWN})\Z", re.IGNORECASE)
_HAND = re.compile("[SHDC][0-9SHDCTJQKA]{13,24}+", re.IGNORECASE)
_THREE_HANDS = re.compile(",".join([_HAND.pattern] * 3), re.IGNORECASE)
_LONG_LINE = 1 << 16
_BEFORE_LAST_DEAL = re.compile(r".*\|(?=md\|[0-4S])", re.IGNORECASE)
_OPENS_A_BOARD = frozenset(("pn", "mn", "st", "nt", "at", STRAY))

# The viewer's address, encoded again if it is inside another, as a mail filter leaves it. BBO's
# short address. And the call that shows a deal on a page of My Hands.
LINK = re.compile(
    r"handviewer\.html?(?:\?|(?P<nested>%3F))"
    r"|(?P<short>tinyurl\.bridgebase\.com/)(?=\w)"
    r"|hv_popuplin\((?P<popup>'|&#0?39;|&#x27;|&apos;)",
    re.IGNORECASE,
)
PIECE_OF_A_LINK = re.compile(
    r"(?:\b|%7C|%3D)(?:md|mb|pc)%7C|[?&](?:lin=\w\w(?:\||%7C)|[nesw]=s[2-9tjqka]*+h)", re.IGNORECASE
)


def starts_with_command(text: str) -> bool:
    return bool(_FIRST_KEY.match(text.removeprefix("|")))


def has_key(text: str) -> bool:
    return bool(_HAS_KEY.search(text))


def harmless_break(text: str) -> int:
    """Where the start of a long line can be cut off and read, if it is LIN. Otherwise 0."""
    if len(text) < _LONG_LINE or not starts_with_command(text[:_LONG_LINE].lstrip("\ufeff")):
        return 0
    # What came before the latest piece has been searched already.
    found = _BEFORE_LAST_DEAL.match(text, max(0, len(text) - 2 * _LONG_LINE))
    return found.end() if found else 0


def has_hands(text: str) -> bool:
    """The value of an `md`, even if its key is damaged."""
    return bool(_THREE_HANDS.search(text))


def has_a_hand(text: str) -> bool:
    return bool(_HAND.search(text))


class Splitter:
    """Parts lines into commands. Give it each line in turn, then `close` it."""

    def __init__(self) -> None:
        # The command whose value has begun: its key, its lines so far, and the first of them.
        self._open: tuple[str, list[str], FileLine] | None = None
        # What ended the last line, and may be a key or half of one.
        self._stub = ""

    @property
    def is_in_text(self) -> bool:
        return self._open is not None and self._open[0] in TEXTS

    def takes(self, text: str) -> bool:
        """Or else the line is a title."""
        if self._open or _HAS_KEY.search(self._stub + text) or _HAS_KEY.search(text):
            return True
        return len(text) <= 2 or bool(_WHOLE_COMMANDS.match(text))

    def commands(self, line: FileLine) -> Iterable[Command]:
        # A value that lacks its last bar must not swallow the next line.
        commands = self.close() if self._open and _FIRST_KEY.match(line.text) else []
        first, is_continued = len(commands), self._open is not None
        if not is_continued and _WHOLE_COMMANDS.fullmatch(line.text):
            pieces = iter(line.text.split("|"))
            commands += zip(pieces, pieces, repeat(line))
            self._stub = ""
        else:
            self._add_pieces(line, commands)
        if not is_continued and self._opens_a_board(commands[first:], line.text):
            commands.insert(first, (NEW_LINE, "", line))
        return commands

    def close(self) -> list[Command]:
        if self._open is None:
            return []
        key, value, line = command = self._closed()
        if value.strip():
            line.warn(f"{key}|{value.strip()[:40]} lacks its closing |, and may be cut short")
        return [command]

    def _opens_a_board(self, commands: list[Command], text: str) -> bool:
        if not commands or commands[0][0] in ("qx", "md"):
            return False
        has_key = "|md|" in text.lower()
        if commands[0][0] in _OPENS_A_BOARD:
            return has_key or has_hands(text)
        if not has_key or self._open or self._stub:
            return False
        # Or else the lines are wrapped, and this one starts with the end of the last board.
        keys = [key for key, _, _ in commands]
        if "md" not in keys:
            return False
        before, after = set(keys[: keys.index("md")]), keys[-1 - keys[::-1].index("md") :]
        return before.isdisjoint({*RECORD, "pg", "qx", *LABELS.intersection(after)})

    def _add_pieces(self, line: FileLine, commands: list[Command]) -> None:
        *pieces, last = line.text.split("|")
        if pieces and not self._open:
            pieces[0] = self._first_key(pieces[0].strip())
        for piece in pieces:
            if self._open:
                self._open[1].append(piece)
                commands.append(self._closed())
            elif _KEY.fullmatch(piece.strip()):
                self._open = piece.strip().lower(), [], line
            elif piece.strip():
                commands.append((STRAY, piece, line))
        self._stub = ""
        if self._open:
            self._open[1].append(last)
        elif len(last.strip()) <= 2:
            self._stub = last.strip()

    def _first_key(self, piece: str) -> str:
        if _KEY.fullmatch(self._stub + piece):
            return self._stub + piece
        return match[1] if (match := _KEY_AFTER_TITLE.search(piece)) else piece

    def _closed(self) -> Command:
        assert self._open
        (key, lines, line), self._open = self._open, None
        return key, ("\n" if key in TEXTS else "").join(lines), line

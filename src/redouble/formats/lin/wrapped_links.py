"""Joins a link that e-mail has wrapped onto several lines."""

import re
from collections.abc import Iterator

from redouble.formats.lin.commands import has_key
from redouble.formats.lin.link_spotting import LINK
from redouble.formats.text import FileLine

_QUOTING = "> \t"
_CLOSED = re.compile(r'["<>]|\]\(|\s\|(?!\w)')
_ENCODED = re.compile(r"%(?:7C|2C|20)|&(?:amp;)?(?:\w\w?|lin|bbo|tbt)=", re.IGNORECASE)
_RUN_OF_CARDS = re.compile(r"[0-9shdctjqka,]{12}", re.IGNORECASE)
_ENDS_IN_A_BAR = re.compile(r"(?<!\s)\|[>).]*+\s*+\Z")
_HAS_DEAL = re.compile(r"[|=]md\|", re.IGNORECASE)
_SPELLED_OUT = re.compile(r"(?:^|[&;])[nesw]=", re.IGNORECASE)
_OPENS_A_BOARD = re.compile(r"(?:qx|vg|pn|mn)\||(?:\w\w\|[^|]*+\|)*md\|", re.IGNORECASE)
_IN_A_NOTE = re.compile(r"\|(?:an|nt|at)\|[^|]++\Z", re.IGNORECASE)
_CARDS_OR_CALLS = re.compile(r"(?:[0-9shdctjqka]++|[1-7shdcnprx!]++)[>).]*", re.IGNORECASE)
# The most of a line's end that is needed to know a mark that the break has cut, as in "&amp;lin=".
_SEAM = 8


class _Wrapped:
    """The lines of a link so far."""

    def __init__(self, text: str) -> None:
        *_, start = LINK.finditer(text)
        self.pieces = [text[: start.end()]]
        self._widths = [0, len(text)]
        self._seam = self._last = ""
        # Only a link that was never encoded has bars, and its notes may have spaces.
        self._is_raw = self._is_lin = self._is_spelled_out = self._has_deal = False
        self._take(text[start.end() :])

    @property
    def reaches_the_lines_end(self) -> bool:
        if _CLOSED.search(self._last):
            return False
        return self._is_raw or self._is_in_brackets or " " not in self._last.rstrip()

    @property
    def _is_in_brackets(self) -> bool:
        return sum(map(self._last.count, "({")) > sum(map(self._last.count, ")}"))

    def goes_on_with(self, piece: str) -> bool:
        word, seam = "".join(piece.split(maxsplit=1)[:1]), self._seam
        if not word or "://" in word or LINK.search(piece):
            return False
        if self._has_deal and _OPENS_A_BOARD.match(piece):
            return False
        if any(mark.end() > len(seam) for mark in _ENCODED.finditer(seam + word)):
            return True
        if "|" in piece:
            may_be_raw = self._is_raw or not (self._is_spelled_out or "%" in self._last)
            shows_lin = has_key(piece) or has_key(seam[-3:] + piece) or _ENDS_IN_A_BAR.search(piece)
            return may_be_raw and bool(shows_lin)
        return word == piece.rstrip() and not word.isdigit() and bool(_RUN_OF_CARDS.match(word))

    def may_go_on_with(self, piece: str) -> bool:
        """LIN ends in a bar, so its last line is never in doubt."""
        if self._is_lin or len(piece.split()) != 1 or "://" in piece or "|" in piece:
            return False
        is_full = 0 < self._widths[0] <= self._widths[1]
        is_open = self._is_in_brackets or self._seam.endswith(("=", "&", "%"))
        return is_full or is_open or bool(_CARDS_OR_CALLS.fullmatch(piece.rstrip()))

    def add(self, piece: str, width: int) -> None:
        # Lines of unequal widths were broken at a space, which is lost.
        is_at_a_space = self._widths[1] not in (self._widths[0], width)
        self.pieces[-1] = self.pieces[-1].rstrip()
        if is_at_a_space and self._is_raw and _IN_A_NOTE.search(self._last):
            self.pieces.append(" ")
        self._widths = [self._widths[1], width]
        self._take(piece)

    def _take(self, piece: str) -> None:
        self.pieces.append(piece)
        text = self._seam + piece
        self._is_raw |= "|" in piece
        self._is_lin |= "lin=" in text
        self._is_spelled_out |= bool(_SPELLED_OUT.search(text))
        self._has_deal |= bool(_HAS_DEAL.search(text))
        self._last, self._seam = piece, text.rstrip()[-_SEAM:]


def unwrapped(first: FileLine, lines: Iterator[FileLine]) -> tuple[FileLine, FileLine | None]:
    """`first` has a link. Gives it with the rest of that link, and the line after them.

    A line is joined only if it shows that it is part of a link. One that may be is warned of.
    """
    line = next(lines, None)
    if line is None or not line.text or LINK.search(line.text):
        return first, line
    link = _Wrapped(first.text)
    while line and link.reaches_the_lines_end:
        piece = line.text.lstrip(_QUOTING)
        if not link.goes_on_with(piece):
            if link.may_go_on_with(piece):
                line.warn(f"{line.quoted} is not read. If it ends the link above, join it to that")
            break
        link.add(piece, len(line.text))
        line = next(lines, None)
    return first._replace(text="".join(link.pieces)), line

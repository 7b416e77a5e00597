"""What the writers of HTML and PDF share: which parts of a board a handout shows."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import BinaryIO

from redouble.bridge.annotations import NO_ANNOTATIONS, Annotations
from redouble.bridge.boards import Board, says_passed_out, tag_text
from redouble.bridge.cards import SEATS, Seat
from redouble.bridge.errors import IllegalError
from redouble.formats.handouts.commentary import comments, with_symbols
from redouble.formats.handouts.drawing import Page
from redouble.formats.handouts.pages import Pages, SetOutline
from redouble.formats.handouts.stories import has_story
from redouble.formats.handouts.typesetting import Typesetter
from redouble.formats.parts import Part, has_tables
from redouble.formats.writing import Style, Writer

# ReportLab keeps every page in memory, and nobody prints more.
MOST_BOARDS = 5000
LONGEST_HEADING = 300
# In characters. The commentary is all of one board's comments and notes.
LONGEST_TAG, LONGEST_COMMENTARY = 10_000, 100_000
_NAME_TAGS = ("Room", *(seat.label for seat in SEATS))
_ON_ALL_SHEETS = frozenset((Part.NUMBER, Part.DEALER, Part.VULNERABILITY, Part.TITLE))
_ON_RECORDS = frozenset(
    (Part.AUCTION, Part.CONTRACT, Part.PLAY, Part.RESULT, Part.PLAYERS, Part.NOTES, Part.COMMENTS)
)
# Selectors that ask for an emoji or for none, and hints on breaking lines.
_HINTS = re.compile("[\ufe0e\ufe0f\xad\u200b\ufeff]")
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# Normalising takes quadratic time in a run of accents, so it is given short pieces.
_PIECE = re.compile(r"\S{1,200}")


class HandoutWriter(Writer):
    """The base of the HTML and PDF writers.

    The layout depends on the whole set, so the boards wait until `finish`.
    """

    takes_endings = takes_partial = True

    def __init__(self, out: BinaryIO, style: Style) -> None:
        super().__init__(out, style)
        self._has_records = "records" in style.sheets
        self.holds = _ON_ALL_SHEETS
        if self._has_records:
            self.holds |= _ON_RECORDS | ({Part.TRICKS} if style.double_dummy else set())
        self._boards: list[Board] = []
        self._title, self._titles_differ, self._titled = "", False, 0
        self._has_stories = self._has_tables = False
        self._longest_kind = self._longest_title = 0
        self._known_seats: set[Seat] = set()
        # Thousands of boards may share a text.
        self._printed = lru_cache(maxsize=32)(self._printed_and_lost)

    def measure(self, text: str, bold: bool) -> float:
        """Its width at size 1."""
        raise NotImplementedError

    def write_pages(self, title: str, pages: Iterable[Page]) -> None:
        raise NotImplementedError

    def stand_in(self, character: str) -> str:
        """The character itself, if the format can draw it."""
        return character

    def printable(self, text: str) -> str:
        """As one line, with suit symbols. What cannot be shown is replaced, and reported."""
        printed, lost = self._printed(text)
        self._lost.update(lost)
        return printed

    def _printed_and_lost(self, text: str) -> tuple[str, list[str]]:
        text, count = _NOT_TEXT.subn("?", with_symbols(" ".join(_HINTS.sub("", text).split())))
        lost = ["control characters, which become ?"] if count else []
        if text.isascii():
            return text, lost
        text = _PIECE.sub(lambda piece: unicodedata.normalize("NFC", piece[0]), text)
        drawn = text.translate({ord(each): self.stand_in(each) for each in dict.fromkeys(text)})
        if drawn != text:
            lost.append(
                "characters that no font here can draw, which lose their accents or become ?"
            )
        return drawn, lost

    def lost_parts(self, board: Board, place: int) -> set[str]:
        # Records show the kind, and the other sheets are meant to hide it.
        lost = super().lost_parts(board, place) - {"the tag Description"}
        if not self._has_records:
            if "double-dummy tables" in lost:
                lost ^= {"double-dummy tables", "double-dummy tables without --sheets records"}
            return lost
        if says_passed_out(board):
            lost.discard("the tag Contract")
        lost.discard("the tag Room")
        lost.update(_unshown(board.annotations))
        if board.tricks and not self.style.double_dummy:
            lost.discard("double-dummy tables")
            lost.add("double-dummy tables without --double-dummy")
        return lost

    def check_count(self, count: int) -> None:
        if count > MOST_BOARDS:
            raise IllegalError(
                f"a handout holds at most {MOST_BOARDS:,} boards: write fewer, or write the whole "
                "set in another format, such as PBN"
            )

    def check(self, board: Board) -> None:
        self.check_count(self.count + 1)
        for name in ("Event", "Description", *_NAME_TAGS) if self._has_records else ("Event",):
            _check_length(board, f"tag {name}", len(board.tags.get(name, "")), LONGEST_TAG)
        if self._has_records and board.annotations is not NO_ANNOTATIONS:
            texts = (*board.notes.values(), *(text for _, text in comments(board)))
            _check_length(board, "commentary", sum(map(len, texts)), LONGEST_COMMENTARY)

    def write(self, board: Board) -> None:
        self._boards.append(board)
        self._known_seats.update(board.deal.known_seats)
        if title := self.printable(tag_text(board, "Event")):
            self._title = self._title or title
            self._titles_differ |= title != self._title
            self._titled += 1
            self._longest_title = max(self._longest_title, len(title))
        if not self._has_records:
            return
        kind = self.printable(tag_text(board, "Description"))
        self._longest_kind = max(self._longest_kind, len(kind))
        self._has_tables |= self.style.double_dummy and board.tricks is not None
        remarks = [] if board.annotations is NO_ANNOTATIONS else comments(board)
        if remarks or has_story(board):
            self._has_stories = True
            # Losses are counted now, board by board.
            names = (tag_text(board, name) for name in _NAME_TAGS)
            for text in (*board.notes.values(), *names, *(text for _, text in remarks)):
                self.printable(text)

    def finish(self) -> None:
        title, caption = self._title, self._longest_kind
        if self._titles_differ or len(title) > LONGEST_HEADING:
            # Hand records then show each board's title with the board.
            title, caption = "", caption + self._longest_title + (len(" · ") if caption else 0)
            if not self._has_records:
                too_long = f"a title of over {LONGEST_HEADING} characters"
                what = "titles that differ" if self._titles_differ else too_long
                self.losses[what] = self._titled
        self._lost = set()
        self.printable(self.style.origin)
        self.losses.update(dict.fromkeys(self._lost - set(self.losses), self.count))
        unknown = frozenset(
            seat.letter for seat in SEATS if seat not in (self._known_seats or SEATS)
        )
        for sheet in filter(unknown.issuperset, self.style.sheets):
            self.losses[f"any card on the sheet {sheet}, since none is known"] = self.count
        outline = SetOutline(title, self._has_stories, self._has_tables, caption, unknown)
        setter = Typesetter(self.measure, self.printable)
        pages = Pages(self._boards, outline, self.style, setter)
        self.write_pages(title or "Bridge hands", self._until_stopped(pages))

    def _until_stopped(self, pages: Iterable[Page]) -> Iterator[Page]:
        for done, page in enumerate(pages):
            if done and self.is_stopped():
                self.shortfall = f"Ctrl-C ended it at page {done:,}, so it lacks the later boards"
                return
            yield page


def _check_length(board: Board, what: str, length: int, limit: int) -> None:
    if length > limit:
        raise IllegalError(
            f"board {board.number}'s {what} has {length:,} characters, "
            f"and the limit in a handout is {limit:,}"
        )


def _unshown(annotations: Annotations) -> Iterator[str]:
    if any(each.glyphs for each in (*annotations.calls.values(), *annotations.cards.values())):
        yield "verdicts on calls and cards"
    if has_tables(annotations):
        yield "tables under tags"
    if annotations.before or annotations.after:
        yield "text between boards"

"""Puts a set of boards on pages: hand records, and sheets for bidding practice."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from redouble.bridge.boards import Board, tag_text
from redouble.bridge.cards import SEATS, Seat
from redouble.formats.handouts.commentary import has_columns, paragraphs
from redouble.formats.handouts.drawing import (
    BLACK,
    GREY,
    GUTTER,
    MARGIN,
    PAPER_SIZES,
    RULE,
    TINT,
    Box,
    Mark,
    Page,
    Panel,
    Text,
    rule,
)
from redouble.formats.handouts.pieces import (
    BAND,
    BIDDING_ORDER,
    INSET,
    PADDING,
    board_frame,
    hand,
    record,
)
from redouble.formats.handouts.stories import STORY_MARGINS, play_lines, story_lines, story_panels
from redouble.formats.handouts.typesetting import TextRow, Typesetter, height_of, prose, stacked
from redouble.formats.writing import Style

Row = list[Panel]
# Rows that stay on one page.
Block = list[Row]
# Columns and rows.
Grid = tuple[int, int]

_FOOTER_HEIGHT = 12
# How many characters a record's corner holds, with three boards abreast and with two.
_NARROW_CORNER, _WIDE_CORNER = 12, 56
# Under this height a hand record's type would be too small.
_LOWEST_RECORD = 155
# A longer paragraph may be split between pages.
_LINES_KEPT_TOGETHER = 20
_DIVIDER = TextRow(6, [], is_underlined=True)
_GROUPS = {"seats": ("N", "E", "S", "W"), "partnerships": ("NS", "EW")}
_SIDES = {"NS": (Seat.NORTH, Seat.SOUTH), "EW": (Seat.WEST, Seat.EAST)}
_NAMES = {
    "records": "Hand records",
    "NS": "North-South",
    "EW": "East-West",
    **{seat.letter: seat.label for seat in SEATS},
}

_HANDWRITING = 19


class SetOutline(NamedTuple):
    """What the layout needs to know of the whole set. `title` is empty if the titles differ."""

    title: str
    has_stories: bool
    has_tables: bool
    longest_caption: int
    # The letters of the seats whose hand no board has.
    unknown_seats: frozenset[str]


class Pages:
    """Lays out a handout, and yields its pages one at a time."""

    def __init__(
        self, boards: list[Board], outline: SetOutline, style: Style, setter: Typesetter
    ) -> None:
        self._boards, self._outline, self._style, self._setter = boards, outline, style, setter
        self._width, self._height = (side - 2 * MARGIN for side in PAPER_SIZES[style.paper])

    def __iter__(self) -> Iterator[Page]:
        sections = (each for sheet in self._style.sheets for each in self._sections(sheet))
        number = 0
        for section in dict.fromkeys(sections):
            heading = self._heading(section)
            room = self._height - heading.height - _FOOTER_HEIGHT - 2 * GUTTER
            for rows in _filled(self._blocks(section, room), room):
                number += 1
                yield Page(heading, rows, self._footer(section, number))

    def _sections(self, sheet: str) -> list[str]:
        """A group leaves out the sheets that would have no card on them."""
        if sheet not in _GROUPS:
            return [sheet]
        return [each for each in _GROUPS[sheet] if not self._outline.unknown_seats.issuperset(each)]

    def _heading(self, section: str) -> Panel:
        """A player's sheet says above all whose it is."""
        setter, width, title = self._setter, self._width, self._outline.title
        name = Text(width, 14, _NAMES[section], 15, bold=True, anchor=1)
        if section == "records" and title:
            name = name._replace(size=11, bold=False)
        elif section == "records":
            name = name._replace(x=0, anchor=0)
        room = width - setter.width(name) - 18
        lines = list(setter.wrapped(Text(0, 14, title, 15, bold=True), room))
        if len(lines) > 1:
            lines = setter.paragraph(Text(0, 3, title, 12, bold=True), room, 62)
        height = max(line.y for line in [name, *lines]) + 7
        return Panel(width, height, [*lines, name, rule(0, height - 1, width, height - 1, BLACK)])

    def _footer(self, section: str, number: int) -> Panel:
        page = Text(self._width, 9, f"Page {number}", 8, anchor=1)
        origin = self._setter.printable(self._style.origin)
        if section == "records" and self._outline.has_tables:
            origin = "Tables: declarer's tricks, double dummy" + (origin and f" · {origin}")
        note = self._setter.fitted(Text(0, 9, origin, 7, colour=GREY), self._width - 70)
        return Panel(self._width, _FOOTER_HEIGHT, [note, page] if origin else [page])

    def _blocks(self, section: str, room: float) -> Iterator[Block]:
        setter, outline = self._setter, self._outline
        if section in _SIDES:
            seats = _SIDES[section]
            return self._grid(
                lambda board, *size: _two_hands(setter, board, seats, *size), room, (2, 4), (2, 3)
            )
        if section != "records":
            seat = Seat.parse(section)
            return self._grid(
                lambda board, *size: _one_hand(setter, board, seat, *size),
                room,
                (2, 8),
                (2, 6),
                (2, 4),
            )
        if outline.has_stories:
            return self._with_stories(room)
        if outline.longest_caption > _WIDE_CORNER:
            return self._captioned_below(room)
        grids = [(3, 4), (2, 4), (2, 3)]
        if outline.has_tables or outline.longest_caption > _NARROW_CORNER:
            del grids[0]
        return self._grid(partial(self._record, is_captioned=True), room, *grids)

    def _grid(
        self, draw: Callable[[Board, float, float], Panel], room: float, *grids: Grid
    ) -> Iterator[Block]:
        columns, rows = _best_grid(len(self._boards), grids)
        width, height = _share(self._width, columns), _share(room, rows)
        panels = (draw(board, width, height) for board in self._boards)
        while row := list(islice(panels, columns)):
            yield [row]

    def _captioned_below(self, room: float) -> Iterator[Block]:
        """Every record gives up the room that the longest caption needs."""
        inner = _share(self._width, 2) - 2 * PADDING

        def caption(board: Board) -> list[TextRow]:
            return prose(self._setter, self._caption(board), 8, inner)

        def draw(board: Board, width: float, height: float) -> Panel:
            diagram = self._record(board, width, height - strip, is_captioned=False)
            foot = Box(0.3, diagram.height - 0.3, width - 0.6, strip).shape(stroke=GREY)
            words = stacked(caption(board), PADDING, diagram.height + 1.5, inner)
            return Panel(width, height, [*diagram.marks, foot, *words])

        strip = max(height_of(caption(board)) for board in self._boards) + 3
        grids = [(2, rows) for rows in (4, 3) if _share(room, rows) - strip >= _LOWEST_RECORD]
        return self._grid(draw, room, *grids) if grids else self._with_stories(room)

    def _with_stories(self, room: float) -> Iterator[Block]:
        for board in self._boards:
            yield from self._story(board, room)

    def _story(self, board: Board, room: float) -> Iterator[Block]:
        """A row as high as the story needs. A long play and long comments go under it."""
        setter, width = self._setter, _share(self._width, 2)
        lowest, inner = _share(room, 4), width - 2 * INSET
        lines = list(story_lines(setter, board, self._caption(board), inner))
        play = list(play_lines(board, inner))
        remarks = [
            line for each in paragraphs(setter, board, inner) for line in (TextRow(4, []), *each)
        ]
        if play and STORY_MARGINS + height_of([*lines, _DIVIDER, *play]) <= lowest:
            lines, play = [*lines, _DIVIDER, *play], []
        fits = STORY_MARGINS + height_of(lines + remarks) <= _share(room, 3)
        if fits and not has_columns(board):
            lines, remarks = lines + remarks, []
        first, *more = story_panels(setter, board, lines, width, lowest, room)
        diagram = self._record(board, width, min(first.height, room * 0.4), is_captioned=False)
        has_words = any(isinstance(mark, Text) for mark in first.marks)
        rows = [[diagram._replace(height=first.height), first] if has_words else [diagram]]
        rows += [[panel] for panel in more]
        if play:
            rows.append([self._play(board)])
        yield from [rows] if _height(rows) <= room else ([row] for row in rows)
        if remarks:
            yield from self._running_text(board)

    def _play(self, board: Board) -> Panel:
        inner = self._width - 2 * INSET
        lines = list(play_lines(board, inner))
        box = Box(0.3, 0.3, self._width - 0.6, height_of(lines) + 4)
        marks = [box.shape(stroke=GREY), *stacked(lines, INSET, 2.5, inner)]
        return Panel(self._width, box.bottom + 0.3, marks)

    def _running_text(self, board: Board) -> Iterator[Block]:
        inner = self._width - 2 * PADDING
        chunks = [
            paragraph[start : start + _LINES_KEPT_TOGETHER]
            for paragraph in paragraphs(self._setter, board, inner)
            for start in range(0, len(paragraph), _LINES_KEPT_TOGETHER)
        ]
        for lines in chunks:
            # The gap shows that the text belongs to the board above it.
            height = height_of(lines) + (10 if lines is chunks[-1] else 0)
            yield [[Panel(self._width, height, stacked(lines, PADDING, 0, inner))]]

    def _record(self, board: Board, width: float, height: float, *, is_captioned: bool) -> Panel:
        caption = self._caption(board) if is_captioned else ""
        return record(self._setter, board, width, height, caption, self._outline.has_tables)

    def _caption(self, board: Board) -> str:
        names = ("Description",) if self._outline.title else ("Event", "Description")
        return " · ".join(filter(None, (self._setter.printable(tag_text(board, n)) for n in names)))


def _share(length: float, parts: int) -> float:
    return (length - GUTTER * (parts - 1)) / parts


def _best_grid(count: int, grids: tuple[Grid, ...]) -> Grid:
    """Of grids from the densest: one that fills its pages if that takes at most one page more,
    or else the roomiest that takes no more."""

    def pages(grid: Grid) -> int:
        return -(-count // (grid[0] * grid[1]))

    fewest = pages(grids[0])
    for grid in grids:
        if count % (grid[0] * grid[1]) == 0 and pages(grid) <= fewest + 1:
            return grid
    return [grid for grid in grids if pages(grid) == fewest][-1]


def _height(rows: list[Row]) -> float:
    return sum(row[0].height + GUTTER for row in rows) - GUTTER


def _filled(blocks: Iterable[Block], room: float) -> Iterator[list[Row]]:
    """There is one page even with no rows."""
    page: list[Row] = []
    for block in blocks:
        if page and _height(page + block) > room + 0.01:
            yield page
            page = []
        page += block
    yield page


def _one_hand(setter: Typesetter, board: Board, seat: Seat, width: float, height: float) -> Panel:
    """With lines to write on beside the hand, and under it if there is room."""
    inner = height - BAND - 5
    box = Box(INSET, BAND + 2.5, width * 0.55 - INSET, min(inner, 84))
    marks = board_frame(setter, board, width, height)
    marks += hand(setter, board.deal.hands[seat], box, min(box.height / 4 * 0.88, 15))
    count = max(int((inner - 4) // _HANDWRITING), 3)
    for place in range(1, count + 1):
        y = BAND + place * (inner - 4) / count
        is_clear = y - _HANDWRITING * 0.7 > box.bottom
        marks.append(rule(INSET if is_clear else box.right + 4, y, width - INSET, y))
    return Panel(width, height, marks)


def _two_hands(
    setter: Typesetter, board: Board, seats: tuple[Seat, ...], width: float, height: float
) -> Panel:
    half, tall = width / 2, min(height * 0.31, 66)
    marks = board_frame(setter, board, width, height)
    for place, seat in enumerate(seats):
        box = Box(INSET + place * (half - 3), BAND + 13, half - INSET - 6, tall)
        marks.append(Text(box.x, BAND + 10.5, seat.label, 8.5, bold=True))
        marks += hand(setter, board.deal.hands[seat], box, min(tall / 4 * 0.9, 13.5))
    top = BAND + 16 + tall
    marks += _bidding_grid(
        Box(INSET, top, width - 2 * INSET, height - top - PADDING), board.dealer, seats
    )
    return Panel(width, height, marks)


def _bidding_grid(box: Box, dealer: Seat, seats: tuple[Seat, ...]) -> Iterator[Mark]:
    """The turns before the dealer's are shaded."""
    column, top = box.width / 4, box.y + 11
    count = max(int((box.bottom - top) // 13.5), 5)
    step = (box.bottom - top) / count
    if skipped := BIDDING_ORDER.index(dealer):
        yield Box(box.x, top, skipped * column, step).shape(fill=TINT)
    for turn, seat in enumerate(BIDDING_ORDER):
        x = box.x + turn * column
        yield Text(x + column / 2, top - 2.8, seat.label, 8, seat in seats, GREY, anchor=0.5)
        if turn:
            yield rule(x, box.y, x, box.bottom)
    for place in range(count):
        yield rule(box.x, top + place * step, box.right, top + place * step)
    yield box.shape(stroke=RULE)

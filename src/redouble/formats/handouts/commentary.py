"""A board's comments as paragraphs. Prose is broken anew, and what was typed in columns is not."""

import re
from collections.abc import Iterator
from itertools import pairwise

from redouble.bridge.boards import Board
from redouble.bridge.cards import SUIT_SYMBOLS
from redouble.formats.handouts.drawing import Text
from redouble.formats.handouts.pieces import call_words, card_words
from redouble.formats.handouts.typesetting import TextRow, Typesetter, prose

_SIZE = 9
# Of a typed column, as a share of the type's size.
_PITCH = 0.62
_SMALLEST_COLUMNS = 6.5
# In characters. A line this long was probably broken only because it was full.
_FULL_LINE = 40
# BBO's !S and PBN's \S, alone or before cards.
_SUIT_CODE = re.compile(r"(?:![shdc]|[!\\][SHDC])(?=[AKQJTx\d]*s?\b)")
_WIDE_GAP = re.compile(r"\S {3,}\S")
_CELL = re.compile(r"\S+(?: \S+)*")
_TYPED_RULE = re.compile(r"\s*[-=_*]{8,}\s*")


def with_symbols(text: str) -> str:
    return _SUIT_CODE.sub(lambda code: SUIT_SYMBOLS["SHDC".index(code[0][1].upper())], text)


def comments(board: Board) -> list[tuple[str, str]]:
    """In the order of events, each after the call or card that it is about, if any."""
    notes = board.annotations
    opening, middle, closing = notes.comments_by_stage()
    found = [("", text) for text in opening]
    for place, call in enumerate(board.auction):
        if remark := notes.calls.get(place):
            subject = f"{board.dealer.after(place).label}'s {call_words(call)}"
            found.append((subject, "\n\n".join(remark.comments)))
    found += [("", text) for text in middle]
    for place, card in enumerate(board.play):
        if remark := notes.cards.get(place):
            subject = f"Trick {place // 4 + 1}, {card_words(card)}"
            found.append((subject, "\n\n".join((remark.note, *remark.comments))))
    found += [("", text) for text in closing]
    return [(subject, text) for subject, text in found if text.strip()]


def paragraphs(setter: Typesetter, board: Board, room: float) -> Iterator[list[TextRow]]:
    for subject, text in comments(board):
        heading = [TextRow(_SIZE + 2.5, [Text(0, 0, subject, _SIZE, bold=True)])] if subject else []
        for block in re.split(r"\n\s*\n", "\n".join(text.expandtabs().splitlines())):
            typed = [line.rstrip() for line in block.split("\n") if line.strip()]
            if lines := _paragraph(setter, typed, room):
                yield heading + lines
                heading = []


def has_columns(board: Board) -> bool:
    return any(_WIDE_GAP.search(text.expandtabs()) for _, text in comments(board))


def _paragraph(setter: Typesetter, typed: list[str], room: float) -> list[TextRow]:
    if len(typed) > 1 and any(map(_WIDE_GAP.search, typed)):
        size = min(_SIZE, room / _PITCH / max(map(len, typed)))
        if size >= _SMALLEST_COLUMNS:
            return [_in_columns(setter, line, size, room) for line in typed]
    lines: list[TextRow] = []
    for text in _rejoined(typed):
        if _TYPED_RULE.fullmatch(text):
            lines.append(TextRow(5, [], is_underlined=True))
        else:
            lines += prose(setter, setter.printable(text), _SIZE, room)
    return lines


def _in_columns(setter: Typesetter, typed: str, size: float, room: float) -> TextRow:
    if _TYPED_RULE.fullmatch(typed):
        return TextRow(5, [], is_underlined=True)
    cells = list(_CELL.finditer(typed))
    starts = [cell.start() * _PITCH * size for cell in cells]
    texts = [
        setter.fitted(Text(x, 0, setter.printable(cell[0]), size), end - x)
        for cell, x, end in zip(cells, starts, [*(x - 3 for x in starts[1:]), room], strict=True)
    ]
    return TextRow(size + 2.5, texts)


def _rejoined(typed: list[str]) -> list[str]:
    """A break is kept after a sentence or a short line, where the writer may have meant it."""
    runs = [[line] for line in typed[:1]]
    for last, line in pairwise(typed):
        is_finished = len(last) < _FULL_LINE or last.endswith((".", ":", "!", "?"))
        has_rule = _TYPED_RULE.fullmatch(last) or _TYPED_RULE.fullmatch(line)
        if has_rule or (is_finished and not line[0].islower()):
            runs.append([])
        runs[-1].append(line)
    return [" ".join(run) for run in runs]

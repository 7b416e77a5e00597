"""Holds the texts of boards and scripts to their limits, before any work copies them.

A short request can stand for a great deal of text: PBN's boards inherit tags, and every board that
is dealt has the script's title.
"""

from collections.abc import Iterable, Iterator

from redouble.bridge.annotations import Passage
from redouble.bridge.boards import Board
from redouble.bridge.errors import InputError
from redouble.services.scripts import Script
from redouble.web.limits import MAX_COMMENT_CHARACTERS, MAX_SET_CHARACTERS, MAX_TEXT_CHARACTERS

# What a text is, the text, and its limit.
_Text = tuple[str, str, int]


def check_script(script: Script) -> None:
    _check("the title", script.title, MAX_TEXT_CHARACTERS)
    for measure in script.measures:
        _check("a label", measure.label or "", MAX_TEXT_CHARACTERS)


def checked_boards(boards: Iterable[Board]) -> Iterator[Board]:
    """One at a time, so that a refusal comes before the rest are read."""
    total = 0
    for count, board in enumerate(boards, 1):
        for what, text, most in _texts_of(board):
            _check(f"{what} of board {board.number}", text, most)
            # An empty text takes room too.
            total += len(text) + 1
        if total > MAX_SET_CHARACTERS:
            raise InputError(
                f"the limit is {MAX_SET_CHARACTERS:,} characters in the boards' tags, notes and "
                f"comments together, and the first {count:,} boards pass it. "
                "A title or an inherited tag counts on every board"
            )
        yield board


def _check(what: str, text: str, most: int) -> None:
    if len(text) > most:
        raise InputError(f"the limit is {most:,} characters, and {what} has {len(text):,}")


def _texts_of(board: Board) -> Iterator[_Text]:
    around = board.annotations
    own = Passage(board.tags, around.comments, around.sections)
    for passage in (*around.before, own, *around.after):
        for name, value in passage.tags.items():
            yield "a tag's name", name, MAX_TEXT_CHARACTERS
            yield f"the {name[:40]} tag", value, MAX_TEXT_CHARACTERS
        for name, rows in passage.sections.items():
            yield from ((f"a row in the {name[:40]}", row, MAX_COMMENT_CHARACTERS) for row in rows)
        for comments in passage.comments.values():
            yield from _comments(comments)
    for remark in (*around.calls.values(), *around.cards.values()):
        yield "a note", remark.note, MAX_TEXT_CHARACTERS
        yield from _comments(remark.comments)
    yield from _comments(around.escapes)


def _comments(texts: Iterable[str]) -> Iterator[_Text]:
    return (("a comment", text, MAX_COMMENT_CHARACTERS) for text in texts)

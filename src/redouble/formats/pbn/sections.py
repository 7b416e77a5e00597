"""What the Auction and Play sections share: entries, each with its annotations."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from redouble.bridge.annotations import Remark
from redouble.formats.pbn.spelling import comment_text, pieces, tag_value

_TOKEN = re.compile(r"=(\d{1,9})=|\$(\d{1,9})|([!?]{1,2})|\^[A-Za-z]|[^\s=$!?^*+]+|\S")
_SUFFIXES = ("!", "?", "!!", "??", "!?", "?!")
_REFERENCES = {f"={number}=": number for number in range(1, 33)}
_ALERT = "Alert"
_NO_REMARK = Remark()
# Past these, marks and comments stay in the section's text, and are not given to their words.
_MOST_TOKENS, _LONGEST_JOINED_NOTE = 3000, 2000


class Fault(NamedTuple):
    """What is wrong in a section. `entry` is the place of the word at fault."""

    entry: int
    cause: str


@dataclass(slots=True)
class Section:
    """An Auction or Play section, parted into words and annotations.

    `words` are the calls, cards, dashes and marks of irregularity, up to any `*`.

    `remarks` are by the place of a word. `opening` and `closing` are the comments around them all.
    """

    words: list[str] = field(default_factory=list)
    is_closed: bool = False
    remarks: dict[int, Remark] = field(default_factory=dict)
    opening: list[str] = field(default_factory=list)
    closing: list[str] = field(default_factory=list)
    notes_used: list[int] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)
    # Something has no place in the fields above.
    has_strays: bool = False

    @property
    def has_entries(self) -> bool:
        return any(word.strip("-+") for word in self.words)


def read_section(trailer: str, notes: Mapping[int, str], first_glyph: int) -> Section:
    """`first_glyph` is the number that `!` stands for."""
    return _simple_section(trailer, notes) or _any_section(trailer, notes, first_glyph)


def word_offsets(trailer: str) -> list[int]:
    return _any_section(trailer, {}, 0).offsets


def _simple_section(trailer: str, notes: Mapping[int, str]) -> Section | None:
    """The quick way, for words with at most a note each."""
    section = Section()
    words = section.words
    for word in trailer.split():
        if word.isalnum():
            words.append(word)
        elif (number := _REFERENCES.get(word)) and words and len(words) - 1 not in section.remarks:
            section.remarks[len(words) - 1] = _noted(notes.get(number, ""))
            section.notes_used.append(number)
        else:
            return None
    return section


def _any_section(trailer: str, notes: Mapping[int, str], first_glyph: int) -> Section:
    section, last, below, count = Section(), None, 0, 0
    words, remarks = section.words, section.remarks
    for start, text, is_comment in pieces(trailer):
        if is_comment:
            section.closing.append(text)
            continue
        for token in _TOKEN.finditer(text):
            word, count = token[0], count + 1
            if count > _MOST_TOKENS:
                section.has_strays, last = True, None
            if section.closing and not section.is_closed:
                _move_comments(section, last, len(section.closing))
            if section.is_closed or (token.lastindex and last is None):
                section.has_strays = True
            elif token.lastindex and last is not None:
                remarks[last] = _marked(section, remarks.get(last), token, notes, first_glyph)
            elif word == "*":
                section.is_closed = True
            else:
                last = last if word in "-+" or word[0] == "^" else len(words)
                words.append(word)
                section.offsets.append(start + token.start())
            below = start + token.end()
    if section.closing and not section.is_closed:
        # Those on the last word's own line are about that word.
        own = len(section.closing) if last is None else _on_first_line(trailer[below:])
        _move_comments(section, last, own)
    return section


def _on_first_line(text: str) -> int:
    """A rest-of-line comment breaks the line, which goes on after one space."""
    count = 0
    for _, piece, is_comment in pieces(text):
        if not is_comment and "\n" in piece and not (count and piece == "\n "):
            break
        count += is_comment
    return count


def _move_comments(section: Section, word: int | None, count: int) -> None:
    comments, section.closing = section.closing[:count], section.closing[count:]
    if word is None:
        section.opening += comments
    elif comments:
        remark = section.remarks.get(word, _NO_REMARK)
        section.remarks[word] = remark._replace(comments=(*remark.comments, *comments))


def _marked(
    section: Section,
    remark: Remark | None,
    token: re.Match[str],
    notes: Mapping[int, str],
    first_glyph: int,
) -> Remark:
    note, alert, glyphs, comments = remark or _NO_REMARK
    if not token[1]:
        glyph = int(token[2]) if token[2] else first_glyph + _SUFFIXES.index(token[3])
        return Remark(note, alert, tuple(sorted({*glyphs, glyph})), comments)
    section.notes_used.append(int(token[1]))
    more = _noted(notes.get(int(token[1]), ""))
    if note and len(note) + len(more.note) > _LONGEST_JOINED_NOTE:
        section.has_strays = True
        return Remark(note, alert, glyphs, comments)
    return Remark("; ".join(filter(None, (note, more.note))), alert or more.alert, glyphs, comments)


# A bidding system gives the same notes on board after board.
@lru_cache(maxsize=512)
def _noted(text: str) -> Remark:
    """A reference without its note is still an alert."""
    if text in ("", _ALERT) or text.startswith(_ALERT + ": "):
        return Remark(text[len(_ALERT) + 2 :], alert=True)
    return Remark(text)


def section_lines(words: Sequence[str], remarks: Mapping[int, Remark], end: str) -> list[str]:
    """Four words to a line, the mark that ends them if there is one, and then their notes."""
    notes: dict[str, int] = {}
    if remarks:
        words = [
            word + _marks(remarks[place], notes) if place in remarks else word
            for place, word in enumerate(words)
        ]
    lines = [" ".join(words[start : start + 4]) for start in range(0, len(words), 4)]
    if remarks:
        lines = [line.removesuffix("\n") for line in lines]
    tags = [note_tag(f"{number}:{text}") for text, number in notes.items()]
    return [*lines, *([end] if end else []), *tags]


@lru_cache(maxsize=2048)
def note_tag(value: str) -> str:
    return f'[Note "{tag_value(value, has_codes=True)}"]'


def _marks(remark: Remark, notes: dict[str, int]) -> str:
    """PBN has no alert but the note, whose first word therefore says that it was one."""
    text, alert, glyphs, comments = remark
    if alert:
        text = f"{_ALERT}: {text}" if text else _ALERT
    marks = f" ={notes.setdefault(text, len(notes) + 1)}=" if text else ""
    if glyphs or comments:
        marks += "".join(f" ${glyph}" for glyph in sorted(glyphs))
        marks += "".join(f" {comment_text(comment)}" for comment in comments)
    return marks

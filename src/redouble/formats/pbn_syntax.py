"""Splits PBN 2.1's import format into games, tags, sections and comments, without their meaning."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from redouble.formats.text import Line

# Programs leave quotes unescaped in names, so a value runs to the quote before the bracket.
_TAG = re.compile(r'\[\s*(\w+)\s*"((?:[^\\"]|\\.|"(?!\s*\]))*\\?)"\s*\]')
_UNFINISHED_TAG = re.compile(r'\[\s*(\w+\s*("(?:[^\\"]|\\.)*"\s*)?)?')
_SECTION_TEXT = re.compile(r'(?:[^\[{;"]|"[^"]*"?)+')
_ESCAPE = re.compile(r'\\([\\"])')


@dataclass(slots=True)
class Tag:
    """`section` is the text between this tag and the next, and `comments` those among it."""

    name: str
    value: str
    line: Line
    section: list[Line] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Game:
    """`comments` and `loose_text` stand before the first tag."""

    tags: list[Tag] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    loose_text: list[Line] = field(default_factory=list)

    def add_comment(self, text: str) -> None:
        (self.tags[-1] if self.tags else self).comments.append(text)

    def add_text(self, line: Line) -> None:
        (self.tags[-1].section if self.tags else self.loose_text).append(line)


def games(lines: Iterable[Line]) -> Iterator[Game]:
    """Whatever stands between empty lines is a game, even if it has no tags."""
    game = Game()
    remaining = iter(lines)
    for line in remaining:
        if line.text.strip():
            if not line.text.startswith("%"):
                _scan(line, remaining, game)
        elif game.tags or game.comments or game.loose_text:
            yield game
            game = Game()
    if game.tags or game.comments or game.loose_text:
        yield game


def _scan(line: Line, following: Iterator[Line], game: Game) -> None:
    """Takes more lines while a comment or a tag is open."""
    rest = line.text
    while rest := rest.lstrip():
        if rest[0] == "[":
            line, rest = _scan_tag(line, rest, following, game)
        elif rest[0] == "{":
            line, rest = _scan_comment(line, rest[1:], following, game)
        elif text := _SECTION_TEXT.match(rest):
            game.add_text(line._replace(text=text[0]))
            rest = rest[text.end() :]
        else:
            game.add_comment(rest[1:])
            return


def _scan_tag(start: Line, rest: str, following: Iterator[Line], game: Game) -> tuple[Line, str]:
    line = start
    while not (tag := _TAG.match(rest)):
        more = next(following, None) if _UNFINISHED_TAG.fullmatch(rest) else None
        if more is None:
            raise start.error(f'{start.quoted} is not a tag such as [Dealer "N"]')
        line, rest = more, f"{rest} {more.text}"
    value = _ESCAPE.sub(r"\1", tag[2]) if "\\" in tag[2] else tag[2]
    game.tags.append(Tag(tag[1], value, start))
    return line, rest[tag.end() :]


def _scan_comment(
    start: Line, rest: str, following: Iterator[Line], game: Game
) -> tuple[Line, str]:
    line, parts = start, []
    while "}" not in rest:
        parts.append(rest)
        more = next(following, None)
        if more is None:
            raise start.error("the comment that starts here has no closing }")
        line, rest = more, more.text
    last, _, rest = rest.partition("}")
    game.add_comment("\n".join([*parts, last]))
    return line, rest

"""Fits text into the room that it has, and stacks its lines in a panel."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from redouble.formats.handouts.drawing import TIGHTENING, Box, Mark, Text, rule

# Text is narrowed this far before it is made smaller, or broken.
NARROWEST = 0.75
LEADING = 1.25
# Where a name or a condition without spaces is best broken.
_JOINT = re.compile(r"(?<=[_,/(&|-])(?![_&|-])")


class Typesetter:
    """Measures, squeezes and wraps text.

    `measure` gives a text's width at size 1, bold or not. `printable` mends users' text.
    """

    def __init__(
        self, measure: Callable[[str, bool], float], printable: Callable[[str], str]
    ) -> None:
        self._measure = lru_cache(maxsize=1 << 14)(measure)
        self.printable = printable
        # Thousands of boards may share a text.
        self.wrapped = lru_cache(maxsize=32)(self._wrapped)

    def width(self, text: Text) -> float:
        saved = TIGHTENING * text.text.count(" ") if text.tight else 0
        return text.width or (self._measure(text.text, text.bold) - saved) * text.size

    def fitted(self, text: Text, room: float) -> Text:
        width = self.width(text)
        if width <= room:
            return text
        return text._replace(size=text.size * min(1, room / width / NARROWEST), width=room)

    def _wrapped(self, text: Text, room: float) -> tuple[Text, ...]:
        """Its lines, all in the same place."""
        lines: list[str] = []
        limit, space, used = room / text.size, self._measure(" ", text.bold), 0.0
        for word in text.text.split():
            width = self._measure(word, text.bold)
            if lines and used + space + width <= limit:
                lines[-1] += f" {word}"
                used += space + width
            else:
                is_whole = width * NARROWEST <= limit
                lines += [word] if is_whole else self._broken(word, text.bold, limit)
                used = self._measure(lines[-1], text.bold)
        return tuple([self.fitted(text._replace(text=line), room) for line in lines])

    def paragraph(self, text: Text, room: float, height: float) -> list[Text]:
        """Downwards from `text.y`, in type that is small enough."""
        while len(lines := self.wrapped(text, room)) * text.size * LEADING > height:
            text = text._replace(size=text.size * 0.92)
        return [
            line._replace(y=text.y + text.size * (0.9 + place * LEADING))
            for place, line in enumerate(lines)
        ]

    def in_box(self, text: str, size: float, box: Box) -> list[Text]:
        return self.paragraph(Text(box.x, box.y, text, size), box.width, box.height)

    def _broken(self, word: str, bold: bool, limit: float) -> Iterator[str]:
        line, used = "", 0.0
        for part in _JOINT.split(word):
            for piece in (part,) if self._measure(part, bold) <= limit else part:
                width = self._measure(piece, bold)
                if line and used + width > limit:
                    yield line
                    line, used = "", 0
                line, used = line + piece, used + width
        yield line


class TextRow(NamedTuple):
    """A line in a panel. Its texts' `x` is from its start, and their `y` from its baseline."""

    height: float
    texts: list[Text]
    is_underlined: bool = False

    def placed(self, left: float, top: float, room: float) -> list[Mark]:
        y = top + self.height
        marks: list[Mark] = [
            each._replace(x=left + each.x, y=y - 3 + each.y) for each in self.texts
        ]
        return [*marks, rule(left, y - 1, left + room, y - 1)] if self.is_underlined else marks


def prose(
    setter: Typesetter, text: str, size: float, room: float, indent: float = 0
) -> list[TextRow]:
    lines = setter.wrapped(Text(indent, 0, text, size), room - indent)
    return [TextRow(size + 2.5, [line]) for line in lines]


def height_of(lines: Iterable[TextRow]) -> float:
    return sum(line.height for line in lines)


def stacked(lines: Iterable[TextRow], left: float, top: float, room: float) -> list[Mark]:
    marks: list[Mark] = []
    for line in lines:
        marks += line.placed(left, top, room)
        top += line.height
    return marks

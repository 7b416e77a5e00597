"""Lines of text that are stacked in a panel."""

from collections.abc import Iterable
from typing import NamedTuple

from redouble.formats.handouts.drawing import Mark, Text, rule
from redouble.formats.handouts.typesetting import Typesetter


class TextRow(NamedTuple):
    """Its texts' `x` is from the start of the line, and their `y` from its baseline."""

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

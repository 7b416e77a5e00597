"""What the readers of the line layouts share."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.bridge.tables import TrickTable
from redouble.formats.lines.hand_spotting import without_colours
from redouble.formats.text import FileLine


class Found(NamedTuple):
    """A deal that a reader has found, and what its layout says with it.

    `moves` are a GIB hand record's calls and cards. `fault` says why stored tricks were left out.
    """

    layout: str
    deal: Deal
    number: int | None = None
    dealer: Seat | None = None
    vulnerability: Vulnerability | None = None
    tricks: TrickTable | None = None
    moves: Sequence[FileLine] = ()
    fault: FileLine | None = None


class Damaged(NamedTuple):
    """A damaged board that states its number."""

    error: InputError
    number: int


# An error stands for one damaged board.
Finds: TypeAlias = Iterator[Found | Damaged | InputError]


class LineStream:
    """The lines that are neither empty nor comments.

    A reader looks at lines before it takes them, so a damaged board leaves its neighbour's alone.
    """

    def __init__(self, lines: Iterable[FileLine]) -> None:
        self._source = _significant(lines)
        self._seen: list[FileLine] = []

    def peek(self, ahead: int = 0) -> FileLine | None:
        while len(self._seen) <= ahead:
            if (line := next(self._source, None)) is None:
                return None
            self._seen.append(line)
        return self._seen[ahead]

    def take(self, count: int = 1) -> None:
        del self._seen[:count]


def _significant(lines: Iterable[FileLine]) -> Iterator[FileLine]:
    for raw in lines:
        line = raw._replace(text=without_colours(raw.text)) if "\x1b" in raw.text else raw
        if line.text.lstrip()[:1] not in ("", "%", "#", ";"):
            yield line

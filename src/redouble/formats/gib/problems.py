"""GIB's double-dummy format: four hands, the leader and the strain, then any cards played."""

import re
from collections.abc import Callable, Iterable

from redouble.bridge.cards import SEATS, Seat
from redouble.bridge.deals import Deal
from redouble.bridge.positions import Position
from redouble.bridge.scoring import Strain
from redouble.formats.text import FileLine

_WORD = re.compile(r"[\s,:]*([^\s,:]*)[\s,:]*")
_HAND = re.compile(r"\s*(north|east|south|west|[nesw])[\s,:]+\S*\.", re.IGNORECASE)
_EXAMPLE = "such as 'n AK2.Q3.J8754.T92'"


class ProblemReader:
    """Reads problems, and no further than it must, since commands may follow in the stream."""

    def __init__(self, lines: Iterable[FileLine]) -> None:
        self._lines = iter(lines)
        self._unread: FileLine | None = None

    def line(self) -> FileLine | None:
        """The next line, or what is left of one."""
        line, self._unread = self._unread, None
        return line or next(self._lines, None)

    def peek(self) -> FileLine | None:
        """What comes next, past empty lines and comments."""
        while (line := self.line()) and _is_idle(line.text):
            pass
        self._unread = line
        return line

    def problem(self, ends_play: Callable[[str], bool]) -> Position | None:
        """Its play ends at a dot, at the next problem, or before a line that `ends_play`."""
        while (first := self.peek()) and first.text.strip() == ".":
            self.line()
        if first is None:
            return None
        deal = self._deal(first)
        word = self._word(first, "the leader and the strain, such as 'w s'")
        if re.fullmatch("[nesw]([shdc]|nt?)", word.text, re.IGNORECASE):
            leader, strain = word._replace(text=word.text[0]), word._replace(text=word.text[1:])
        else:
            leader, strain = word, self._word(word, "the strain")
        with leader.blamed():
            seat = Seat.parse(leader.text)
        with strain.blamed():
            position = Position(deal, Strain.parse(strain.text), seat)
        return self._after_play(position, ends_play)

    def _deal(self, first: FileLine) -> Deal:
        hands: dict[Seat, str] = {}
        while lacking := [seat.label for seat in SEATS if seat not in hands]:
            wanted = f"a hand for {' or '.join(lacking)}"
            if (line := self.peek()) and not _HAND.match(line.text):
                raise line.error(f"expected {wanted}, {_EXAMPLE}, but found {line.quoted}")
            label = self._word(first, wanted)
            seat = Seat.parse(label.text)
            if seat in hands:
                raise label.error(f"expected {wanted}, but found a second for {seat.label}")
            hands[seat] = self._word(first, wanted).text
        with first.blamed():
            return Deal.parse(" ".join(hands[seat] for seat in SEATS))

    def _after_play(self, position: Position, ends_play: Callable[[str], bool]) -> Position:
        while line := self.line():
            if _HAND.match(line.text) or ends_play(line.text.strip()):
                self._unread = line if line.text.strip() else None
                break
            if _is_idle(line.text):
                continue
            word = self._first_word(line)
            if word.text == ".":
                break
            with word.blamed():
                position = position.play(word.text)
        return position

    def _word(self, problem: FileLine, wanted: str) -> FileLine:
        self.peek()
        line = self.line()
        if line is None:
            raise problem.error(f"the input ends before this problem has {wanted}")
        return self._first_word(line)

    def _first_word(self, line: FileLine) -> FileLine:
        match = _WORD.match(line.text)
        assert match is not None
        if rest := line.text[match.end() :]:
            self._unread = line._replace(text=rest)
        return line._replace(text=match[1])


def _is_idle(text: str) -> bool:
    return text.strip()[:1] in ("", "#", "%", ";")

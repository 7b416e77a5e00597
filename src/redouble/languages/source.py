"""A script's text, and messages that point into it."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from redouble.bridge.errors import InputError

_LONGEST_EXCERPT = 110
_MAX_WARNINGS = 50


class Span(NamedTuple):
    """A stretch of a text, by the places of its characters."""

    start: int
    end: int


class Complaint(NamedTuple):
    """An error or a warning, for an editor to mark. `places` are all those to blame."""

    places: tuple[tuple["ScriptText", Span], ...]
    message: str
    hint: str


class ScriptError(InputError):
    """A mistake in a script. Its message starts with the file, line and column."""

    complaint: Complaint | None = None

    def report(self) -> str:
        return str(self)


class ScriptText:
    """A user's text under the name that messages give it. It makes the errors that point into it,
    and collects the warnings. `encoding` is that of the file it was read from."""

    def __init__(self, name: str, text: str, encoding: str = "utf-8") -> None:
        self.name, self.text, self.encoding = name, text, encoding
        self.warnings: list[str] = []
        self.complaints: list[Complaint] = []

    def error(self, span: Span, message: str, hint: str = "") -> ScriptError:
        error = ScriptError(self._report("error", span, message, hint))
        error.complaint = Complaint(((self, span),), message, hint)
        return error

    def warning(self, span: Span, message: str, hint: str = "") -> str:
        return self._report("warning", span, message, hint)

    def warn(self, span: Span, message: str, hint: str = "") -> None:
        """Keeps the warning once, however often the text is parsed."""
        if len(self.warnings) < _MAX_WARNINGS:
            warning = self.warning(span, message, hint)
            if warning not in self.warnings:
                self.warnings.append(warning)
                self.complaints.append(Complaint(((self, span),), message, hint))

    def line_of(self, position: int) -> int:
        return bisect_right(self._line_starts, position)

    def column_of(self, position: int) -> int:
        return position - self._line_starts[self.line_of(position) - 1] + 1

    def quote(self, span: Span) -> str:
        """The text on one line, shortened if long."""
        text = " ".join(self.text[span.start : min(span.end, span.start + 1000)].split())
        return text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "..."

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))

    def _report(self, kind: str, span: Span, message: str, hint: str) -> str:
        number = self.line_of(span.start)
        line = self.text[self._line_starts[number - 1] : self._line_starts[number] - 1]
        column = self.column_of(span.start) - 1
        first = max(column - _LONGEST_EXCERPT // 2, 0) if len(line) > _LONGEST_EXCERPT else 0
        shown = "".join(c if c.isprintable() else " " for c in line[first:][:_LONGEST_EXCERPT])
        marks = "^" * max(min(span.end - span.start, len(shown) - (column - first)), 1)
        report = [
            f"{self.name}:{number}:{column + 1}: {kind}: {message}",
            f"  {number} | {shown}",
            f"  {' ' * len(str(number))} | {' ' * (column - first)}{marks}",
        ]
        return "\n".join([*report, f"  {hint}"] if hint else report)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    word = word.lower()[:100]
    # Swapped letters score badly in a short word, so they are looked for first.
    close = [choice for choice in by_lower_case if sorted(choice) == sorted(word)]
    close = close or get_close_matches(word, by_lower_case, n=1, cutoff=0.65)
    return f"Did you mean '{by_lower_case[close[0]]}'?" if close else ""

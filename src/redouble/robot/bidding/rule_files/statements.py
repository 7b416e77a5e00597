"""Cuts a rule file into statements, by its indentation."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redouble.languages.source import ScriptText, Span

# A low quote opens no text if another follows, or each of a long row would be tried to its end.
QUOTED = re.compile(r'(?:["“”]|„(?![^"“„”\n]*„))([^"“”\n]*)["“”]')

_COMMENT = re.compile(rf"{QUOTED.pattern}|(?P<comment>(?:#|//).*|/\*[\s\S]*?\*/)|(?P<open>/\*)")
_LINE = re.compile(r"^([^\S\n]*)(\S(?:.*\S)?)", re.MULTILINE)
_WORD = re.compile(r"\S+")
# Pasted text brings these along, and no editor shows them.
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")


class Statement(NamedTuple):
    span: Span
    is_indented: bool


class IndentedText:
    """`text` has spaces for the comments, so that its positions are those of the source."""

    def __init__(self, source: ScriptText) -> None:
        self.source = source
        self.text = _COMMENT.sub(self._without_comment, _INVISIBLE.sub(" ", source.text))

    def _without_comment(self, match: re.Match[str]) -> str:
        if match["open"]:
            raise self.source.error(
                Span(*match.span()), "this comment is never closed", "Add '*/'."
            )
        return re.sub(".", " ", match[0]) if match["comment"] else match[0]

    def statements(self) -> Iterator[Statement]:
        """A line continues the statement above if it is indented further, unless it is a rule
        under a heading. A heading continues after a comma."""
        start = end = indent = 0
        takes_rules = False
        for line in _LINE.finditer(self.text):
            depth = len(line[1].expandtabs()) if end else 0
            after_comma = takes_rules and self.text[end - 1] == ","
            if not (end and (after_comma or (depth > indent and not takes_rules))):
                if end:
                    yield Statement(Span(start, end), indent > 0)
                start, indent = line.start(2), depth
                takes_rules = not depth and line[2].split()[0].lower() != "define"
            end = line.end()
        if end:
            yield Statement(Span(start, end), indent > 0)

    def later_lines(self, span: Span) -> list[Span]:
        """All of a statement's lines but the first."""
        first_end = self.text.find("\n", *span)
        lines = _LINE.finditer(self.text, first_end, span.end) if first_end >= 0 else ()
        return [Span(*line.span(2)) for line in lines]

    def first_word(self, span: Span) -> tuple[str, Span, Span]:
        """With its span, and that of the rest. Empty if there is none."""
        match = _WORD.search(self.text, *span)
        if match is None:
            return "", Span(span.end, span.end), Span(span.end, span.end)
        return match[0], Span(*match.span()), Span(match.end(), span.end)

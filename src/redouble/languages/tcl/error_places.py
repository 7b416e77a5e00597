"""Finds the line of the user's script that a Tcl error came from.

Tcl's trace gives the commands that were running, and lines that count from the start of some
body. So each body is looked for in the scripts' text, and each command in its body.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from redouble.languages.source import ScriptText, Span
from redouble.languages.tcl.interpreter import Interpreter, TclError

_STEP = re.compile(r'\n    (?:while executing|invoked from within)\n"')
_BODY = re.compile(r'\n    \((?:(file|procedure) "(.*)"|(main)) line (\d+)\)')
_NAMES_A_COMMAND = re.compile(r'(?:invalid command name|invoked) "(.+?)"')
_CONTINUED = r"(?:\\\n[ \t]*)"
_MAX_CALLERS = 5


class Place(NamedTuple):
    """A place in one of the user's scripts."""

    source: ScriptText
    span: Span

    def __str__(self) -> str:
        return f"{self.source.name}:{self.source.line_of(self.span.start)}"


def located(error: TclError, sources: Mapping[str, ScriptText], tcl: Interpreter) -> Exception:
    places = list(_Finder(sources, tcl).places(error.trace)) or _only_mention(str(error), sources)
    if not places:
        return error
    *callers, (source, span) = places
    shown = dict.fromkeys(
        f"called from {place}: {place.source.quote(place.span)}" for place in reversed(callers)
    )
    return source.error(span, str(error), "\n  ".join(list(shown)[:_MAX_CALLERS]))


def _only_mention(message: str, sources: Mapping[str, ScriptText]) -> list[Place]:
    """For a command that fails outside any script, such as the class that smartstack is given."""
    if not (named := _NAMES_A_COMMAND.match(message)):
        return []
    word = re.compile(rf"(?<![\w$]){re.escape(named[1])}(?!\w)")
    found = [
        Place(source, Span(*match.span()))
        for source in sources.values()
        for match in word.finditer(source.text)
    ]
    unindented = [each for each in found if each.source.text[: each.span.start][-1:] in "\n"]
    return next((places for places in (found, unindented) if len(places) == 1), [])


class _Finder:
    def __init__(self, sources: Mapping[str, ScriptText], tcl: Interpreter) -> None:
        self._sources, self._tcl = sources, tcl

    def places(self, trace: str) -> Iterator[Place]:
        """The innermost command in each body of the user's, from the outermost body in."""
        within: Place | None = None
        innermost: Place | None = None
        for step in reversed(_STEP.split(trace)[1:]):
            command = re.split(r'"(?:\n    \(|$)', step)[0]
            command = command.removesuffix("...").split("\n")[0]
            if bodies := _BODY.findall(step):
                kind, name, is_main, line = bodies[0]
                if body := self._body(kind or is_main, name):
                    yield from [innermost] if innermost else []
                    innermost = None
                within = body and _from_line(body, int(line), counts_every_line=kind == "file")
            elif not within:
                # Such as `deal_finished`, which has no name in the trace.
                within = self._body("finale", "") if '("uplevel" body' in step else None
            if within and (found := _search(command, within)):
                innermost = found
                within = Place(found.source, Span(found.span.start + 1, within.span.end))
            elif within and bodies and not innermost:
                # The command is ours, round an expression of the user's.
                innermost = within
        yield from [innermost] if innermost else []

    def _body(self, kind: str, name: str) -> Place | None:
        if kind == "file":
            source = self._sources.get(name)
            return Place(source, Span(0, len(source.text))) if source else None
        try:
            if kind == "procedure":
                body = self._tcl.call("::redouble::body_of", name)
            else:
                body = self._tcl.call("set", f"::redouble::{kind}")
        except TclError:
            return None
        return _place_of_body(body, re.sub(r".*::|#\d+$", "", name) or kind, self._sources)


def _place_of_body(body: str, name: str, sources: Mapping[str, ScriptText]) -> Place | None:
    """The last definition is the one that holds."""
    # A shapecond's body is its expression, inside a command of ours.
    wrapped = re.fullmatch(r"(?:expr|if) \{(.*)\}(?: \{return 1\} \{return 0\})?", body, re.S)
    for text in filter(str.strip, [body, wrapped[1] if wrapped else ""]):
        found = [place for source in sources.values() for place in _every_place(text, source)]
        # Two procedures may have the same body.
        heading = re.compile(
            rf"(?<!\w){re.escape(name)}\s+(?:\{{[^\n]*\}}\s+|[^\s{{]+\s+)?[{{\"]?$"
        )
        named = [
            each for each in found if heading.search(each.source.text[: each.span.start][-500:])
        ]
        if found:
            return (named or found)[-1]
    return None


def _every_place(text: str, source: ScriptText) -> Iterator[Place]:
    start = 0
    while found := _search(text, Place(source, Span(start, len(source.text)))):
        yield found
        start = found.span.end


def _search(text: str, within: Place) -> Place | None:
    """In braces, Tcl has made one space of each backslash and line break."""
    pattern = re.escape(text).replace(r"\ ", f"(?: |{_CONTINUED})")
    found = re.compile(pattern).search(within.source.text, *within.span) if text else None
    return found and Place(within.source, Span(*found.span()))


def _from_line(body: Place, line: int, *, counts_every_line: bool) -> Place:
    breaks = re.compile(r"\n" if counts_every_line else r"(?<!\\)\n")
    starts = [body.span.start, *(m.end() for m in breaks.finditer(body.source.text, *body.span))]
    return Place(body.source, Span(starts[min(max(line, 1), len(starts)) - 1], body.span.end))

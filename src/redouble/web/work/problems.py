"""Errors and warnings, with the places in a script that they blame."""

from redouble.bridge.errors import RedoubleError
from redouble.languages.source import Complaint, ScriptError, Source, Span
from redouble.web.schemas.common import Mark, Problem

# The name of the request's own script. Only places in it are marked.
SCRIPT = "<script>"
# These hints name a command's options.
_NOT_FOR_THE_WEB = {"Give one: --param": "Write its value into the script."}


def problem_of(error: RedoubleError) -> Problem:
    if isinstance(error, ScriptError) and error.complaint:
        return marked(error.complaint)
    return Problem(message=str(error))


def marked(complaint: Complaint) -> Problem:
    places, message, hint = complaint
    hint = next((own for start, own in _NOT_FOR_THE_WEB.items() if hint.startswith(start)), hint)
    marks = [_mark(source, span) for source, span in places if source.name == SCRIPT]
    if not marks:
        source, span = places[0]
        at = f", at '{quoted}'" if (quoted := source.quote(span)) else ""
        message = f"{source.name.strip('<>')}{at}: {message}"
    return Problem(message=message, hint=hint, marks=marks)


def _mark(source: Source, span: Span) -> Mark:
    start, end = (min(position, len(source.text)) for position in span)
    return Mark(
        line=source.line_of(start),
        column=source.column_of(start),
        end_line=source.line_of(end),
        end_column=source.column_of(end),
    )

"""Errors and warnings, with the places in a script that they blame."""

import re

from redouble.bridge.errors import RedoubleError
from redouble.services.scripts import Complaint, ScriptError, ScriptText
from redouble.web.schemas.common import Mark, Problem

# The name of the request's own script. Only places in it are marked.
SCRIPT = "<script>"
# The toolkit's advice names the commands' options.
_FOR_THE_PAGES = {
    r"Give one: --param \d=VALUE": "Write its value into the script.",
    r"with --where \(in Python, where=\)": "under 'Also known' (in the API, where)",
    r"Leave out --exact \(in Python, exact=\)": "Do not read the calls exactly (in the API, exact)",
    r"Rotate the set \(--rotate\)": (
        "In the generator, deal with 'Turn the hands' set to 'Round the table' "
        "(in the API, rotation)"
    ),
    r"Leave 'vulnerable' out of the script": (
        "In the generator, deal with 'Vulnerable' set to 'By board number', "
        "or with no 'vulnerable' in the script"
    ),
    r"'redouble bid --conventions' lists": "GET /api/conventions lists",
    r"without --sheets records": "except in hand records",
    r"without --double-dummy": "unless they are asked for",
    r"and --double-dummy solves": "and asking for tables solves",
}


def reworded(text: str) -> str:
    for option, words in _FOR_THE_PAGES.items():
        text = re.sub(option, words, text)
    return text


def problem_of(error: RedoubleError) -> Problem:
    if isinstance(error, ScriptError) and error.complaint:
        return marked(error.complaint)
    return Problem(message=reworded(str(error)))


def marked(complaint: Complaint) -> Problem:
    places, message, hint = complaint
    marks = [_mark(source, span) for source, span in places if source.name == SCRIPT]
    if not marks:
        source, span = places[0]
        at = f", at '{quoted}'" if (quoted := source.quote(span)) else ""
        message = f"{source.name.strip('<>')}{at}: {message}"
    return Problem(message=message, hint=reworded(hint), marks=marks)


def _mark(source: ScriptText, span: tuple[int, int]) -> Mark:
    start, end = (min(position, len(source.text)) for position in span)
    return Mark(
        line=source.line_of(start),
        column=source.column_of(start),
        end_line=source.line_of(end),
        end_column=source.column_of(end),
    )

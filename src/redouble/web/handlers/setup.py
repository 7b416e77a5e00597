"""Parses a request's set-up or script, and words its faults for the page."""

from collections.abc import Iterator
from contextlib import contextmanager

from redouble.bridge.errors import IllegalError
from redouble.services.scripts import Script, ScriptError, ScriptText, parse
from redouble.web.handlers.errors import SCRIPT, marked
from redouble.web.handlers.setup_scripts import script_of
from redouble.web.handlers.texts import check_script
from redouble.web.schemas.common import Problem
from redouble.web.schemas.setups import Setup, Subject


def parsed(subject: Subject) -> Script:
    if subject.setup is None:
        text = (subject.script or "").replace("\r\n", "\n").replace("\r", "\n")
        check_script(script := parse(ScriptText(SCRIPT, text)))
        return script
    script = parse(ScriptText(SCRIPT, script_of(subject.setup).text))
    script.title = " ".join(subject.setup.title.split())
    return script


def warnings_of(scripts: list[Script]) -> list[Problem]:
    sources = dict.fromkeys(text.source for script in scripts for text in script.texts)
    return [marked(complaint) for source in sources for complaint in source.complaints]


@contextmanager
def in_the_setups_words(setup: Setup | None) -> Iterator[None]:
    """Tells of a clash without the script, which the user has not seen."""
    try:
        yield
    except ScriptError as error:
        places = error.complaint.places if error.complaint else ()
        if setup is None or all(source.name != SCRIPT for source, _ in places):
            raise
        words = script_of(setup).words
        reasons = dict.fromkeys(
            words.get(source.line_of(span.start), "its other entries")
            if source.name == SCRIPT
            else f"{source.quote(span)}, in {source.name.strip('<>')}"
            for source, span in places
        )
        heading = "This is never true" if len(reasons) == 1 else "These clash"
        raise IllegalError(f"no deal fits the set-up. {heading}: {'; '.join(reasons)}") from None

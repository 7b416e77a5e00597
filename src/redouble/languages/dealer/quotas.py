"""One kind of deal in a mix: a script, narrowed by a further condition."""

import re
from collections.abc import Mapping
from dataclasses import replace

from redouble.bridge.errors import InputError
from redouble.conditions.logic import TRUE, all_of
from redouble.languages.dealer.parser import parse_script
from redouble.languages.dealer.script import Script
from redouble.languages.source import ScriptText

_LABELLED = re.compile(r'\s*"([^"]*)"(.*)', re.DOTALL)


def narrowed_by_quota(
    script: Script, written: ScriptText, parameters: Mapping[str, str]
) -> tuple[Script, str]:
    """The kind's script and its name. A label in double quotes may come before the condition."""
    match = _LABELLED.fullmatch(written.text)
    label, text = match.groups() if match else ("", written.text)
    quota = parse_script(ScriptText(written.name, text), parameters, earlier=script)
    if quota.condition is TRUE and not quota.predeal_span.end:
        what = written.name.strip("<>")
        raise InputError(f"{what} needs a condition or a predeal, and '{text}' has neither")
    condition = all_of([script.condition, quota.condition])
    text = re.sub(r"\$(\d)", lambda found: parameters.get(found[1], found[0]), text)
    name = " ".join(label.split()) or in_words(text)
    return replace(script, condition=condition, predeal=quota.predeal, addition=quota), name


def in_words(text: str) -> str:
    """For a caption, where short_clubs is better as two words."""
    text = " ".join(text.split())
    return (text.replace("_", " ").strip() or text) if text.isidentifier() else text

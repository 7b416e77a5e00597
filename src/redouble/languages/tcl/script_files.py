"""Finds the file that `source` means, and remembers the scripts that were read."""

import os
from collections.abc import Iterator
from pathlib import Path

from redouble.bridge.errors import InputError
from redouble.formats.file_claims import claim_input
from redouble.formats.text import decode
from redouble.languages.source import ScriptText

LIBRARY = Path(__file__).parent / "library"
_INSTALLED = "/usr/share/deal/"
# Debian installs Deal's ex/NAME.tcl in here, as ex/NAME.txt.
_INSTALLED_MANUAL = Path("/usr/share/doc/deal/html")
# Deal's own would run GIB, or put its input formats in the place of ours.
_ALWAYS_OURS = ("lib/gib.tcl", "lib/features.tcl")
_TCL_ENCODINGS = {"utf-8": "utf-8", "cp1252": "cp1252", "latin-1": "iso8859-1"}
_DEAL_FOLDERS = ("format/", "input/", "lib/", "ex/")


class ScriptFiles:
    """The scripts that a run has read, by name."""

    def __init__(self) -> None:
        # The user's, and not ours, by the name that Tcl was given.
        self.sources: dict[str, ScriptText] = {}

    def prepare(self, name: str, sourced_from: str) -> tuple[str, str, str]:
        """The path, and its encoding for Tcl's `source`. If Tcl cannot read it, its text."""
        path = _found(name, sourced_from)
        if path.is_relative_to(LIBRARY):
            return path.as_posix(), "utf-8", ""
        shown = name if path == Path(name) else path.as_posix()
        claim_input(path, shown)
        try:
            data = path.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {shown}: {error.strerror}") from None
        text, encoding = decode(data, shown)
        text = text.partition("\x1a")[0]
        self.sources[shown] = ScriptText(shown, text)
        # UTF-16 has zero bytes, and a pipe gives its text only once.
        if b"\0" in data or not path.is_file():
            return shown, "", text
        return shown, _TCL_ENCODINGS[encoding], ""


def _found(name: str, sourced_from: str) -> Path:
    for path in _candidates(name, sourced_from):
        # Not Path.exists, which raises an error for a name that is too long.
        if os.path.exists(path):  # noqa: PTH110
            return path
    inside = name.removeprefix(_INSTALLED)
    hint = (
        ". If it is a file of Deal's, set DEAL_HOME to the folder that Deal is in"
        if inside.startswith(_DEAL_FOLDERS)
        else ""
    )
    raise InputError(f"cannot read {name}: there is no such file{hint}")


def _candidates(name: str, sourced_from: str) -> Iterator[Path]:
    given = Path(os.path.expanduser(name))  # noqa: PTH111
    inside = name.replace("\\", "/").removeprefix(_INSTALLED).removeprefix("./")
    is_deals = inside.startswith(_DEAL_FOLDERS) and ".." not in inside
    if inside in _ALWAYS_OURS or (is_deals and name.startswith(_INSTALLED)):
        yield LIBRARY / inside
    yield given
    if is_deals:
        yield LIBRARY / inside
    elif given.is_absolute():
        return
    yield Path(inside)
    if home := os.environ.get("DEAL_HOME"):
        yield Path(home, inside)
    if sourced_from and not Path(sourced_from).is_relative_to(LIBRARY):
        yield Path(sourced_from).parent / inside
    yield Path(_INSTALLED, inside)
    if inside.startswith("ex/") and inside.endswith(".tcl"):
        yield (_INSTALLED_MANUAL / inside).with_suffix(".txt")

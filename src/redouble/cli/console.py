"""Sets up standard output and standard error, once for every command."""

import codecs
import io
import os
import sys
from typing import TextIO

from redouble.formats.atomic import NamedFile

_PLAIN_SPELLING = "redouble-plain"
_PLAIN = {"♠": "S", "♥": "H", "♦": "D", "♣": "C", "−": "-", "–": "-", "×": "x", "±": "+/-"}


def take_over_streams() -> None:
    sys.stdout = _own(sys.stdout, "standard output")
    sys.stderr = _own(sys.stderr, "standard error")


def _own(stream: TextIO | None, name: str) -> TextIO:
    # A stream that was closed, or that a windowed program never had.
    if stream is None:
        return open(os.devnull, "w")  # noqa: PTH123
    if stream.isatty() or not isinstance(stream, io.TextIOWrapper):
        return stream
    file = NamedFile(stream.fileno(), "w", closefd=False)
    file.shown_name, file.is_for_messages = name, stream is sys.stderr
    return io.TextIOWrapper(
        file if stream.write_through else io.BufferedWriter(file),
        stream.encoding,
        line_buffering=stream.line_buffering,
        write_through=stream.write_through,
    )


def spell_plainly() -> None:
    """Where the encoding lacks a character, a suit becomes its letter, and most others `?`."""
    codecs.register_error(_PLAIN_SPELLING, _plain)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_PLAIN_SPELLING)


def encode_output_as(encoding: str | None, errors: str) -> None:
    """For a command that must write what another program would. None keeps the encoding."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=encoding, errors=errors)


def _plain(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_PLAIN.get(c, "?") for c in error.object[error.start : error.end]), error.end

"""Dealer's text inside Python: its warnings, its errors, and what it leaves to the run."""

import sys
import warnings
import zlib
from functools import partial
from types import FrameType

from redouble.bridge.cards import Seat
from redouble.bridge.errors import IllegalError, InputError
from redouble.conditions.expressions import Expression, ParScore, Random, rewritten
from redouble.conditions.shapes import ShapeSet
from redouble.formats.text import decode
from redouble.languages.dealer.lexer import tokenize
from redouble.languages.dealer.parser import parse_script
from redouble.languages.dealer.reader import Reader
from redouble.languages.dealer.running import Origin, search_for
from redouble.languages.dealer.script import Script
from redouble.languages.dealer.shape_lists import parse_shape_list
from redouble.languages.source import ScriptText

_NAME = "<text>"
_STREAMS = 2**30


def read_script(text: str) -> Script:
    script = parse_script(source := _source(text))
    warn(*source.warnings)
    return script


def read_shapes(text: str) -> ShapeSet:
    source = _source(text)
    reader = Reader(source, tokenize(source, {}))
    shapes = parse_shape_list(reader)
    if reader.peek().kind != "end":
        raise reader.unexpected("'+' or '-', and another shape")
    warn(*source.warnings)
    return shapes


def standing_alone(script: Script) -> Expression:
    """The script's condition, made to mean the same beside any other."""
    search = search_for(script)
    # Every script numbers its draws from 0, and two texts must not share them.
    first_stream = zlib.crc32(script.source.text.encode(errors="replace"))

    def settled(node: Expression) -> Expression:
        if isinstance(node, Random):
            return Random(node.operands[0], (first_stream + node.stream) % _STREAMS)
        if isinstance(node, ParScore) and search.dealer is not Seat.NORTH:
            raise InputError("in Python, par is with North dealing: drop the script's 'dealer'")
        if isinstance(node, ParScore) and node.column == ParScore.at(None).column:
            return ParScore.at(search.vulnerability)
        return node

    return rewritten(script.condition, settled, lambda node: node.is_random or node.needs_solver)


def origin_in_python(text: str) -> Origin:
    return partial(_python_error, text)


def _python_error(text: str, message: str, _: str) -> InputError:
    return IllegalError(f"{text}: {message}. Test the divisor first: (n != 0) & (total // n > 2)")


def _source(text: str) -> ScriptText:
    if not isinstance(text, str):
        raise TypeError(f"this takes text in Dealer's language, not {type(text).__name__}")
    return ScriptText(_NAME, decode(text.encode(errors="replace"), _NAME).text)


def warn(*messages: str) -> None:
    """As from the caller's own line, however deep in the package this is."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith(("redouble.", "contextlib")):
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, stacklevel=level)

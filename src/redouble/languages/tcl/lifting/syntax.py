"""Scripts and expressions as trees, from Tcl's own parser, so that both read them alike."""

import ctypes
from collections import deque
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from redouble.languages.tcl.interpreter import Interpreter

# Their numbers in the table of stubs, and the types of token, from tcl.decls and tcl.h.
_FREE_PARSE, _PARSE_COMMAND, _PARSE_EXPRESSION = 358, 361, 362
_TEXT, _BACKSLASH, _COMMAND, _VARIABLE, _OPERATOR, _EXPANDED_WORD = 4, 8, 16, 32, 128, 256


class CannotLiftError(Exception):
    """What comes next may have an effect, or may fail, or is beyond the lifter."""


class Variable(NamedTuple):
    """`$name` or `$name(key)`."""

    name: str
    key: "Word | None"


class Substitution(NamedTuple):
    """A script in square brackets."""

    script: str


class Word(NamedTuple):
    """One word of a command, as the parts that are joined to make it."""

    parts: tuple[str | Variable | Substitution, ...]
    is_expanded: bool = False


class Command(NamedTuple):
    """One command of a script. `rest` is the script's text from this command on."""

    words: tuple[Word, ...]
    text: str
    rest: str


class Operator(NamedTuple):
    """An operator or a function in an expression, with its operands."""

    name: str
    operands: tuple["Formula", ...]


Formula: TypeAlias = Operator | Word


class _Token(NamedTuple):
    type: int
    text: str
    inner: list["_Token"]


class Parser:
    """Parses scripts and expressions with Tcl's own parser."""

    def __init__(self, tcl: Interpreter) -> None:
        self._tcl = tcl
        size = ctypes.c_int if tcl.call("info", "tclversion") < "9" else ctypes.c_ssize_t
        self._parse_type = _parse_type(size)
        pointer, address = ctypes.c_void_p, tcl.session.function_address
        self._free = ctypes.CFUNCTYPE(None, pointer)(address(_FREE_PARSE))
        self._command = ctypes.CFUNCTYPE(
            ctypes.c_int, pointer, pointer, size, ctypes.c_int, pointer
        )(address(_PARSE_COMMAND))
        self._expression = ctypes.CFUNCTYPE(ctypes.c_int, pointer, pointer, size, pointer)(
            address(_PARSE_EXPRESSION)
        )
        self.script = cache(self._script)
        self.formula = cache(self._formula)

    def _script(self, text: str) -> tuple[Command, ...]:
        """A command that Tcl cannot parse is the last, and has no words."""
        data = _encoded(text)
        buffer, at = ctypes.create_string_buffer(data), 0
        commands: list[Command] = []
        base = ctypes.addressof(buffer)
        while at < len(data):
            parse = self._parse_type()
            if self._command(None, base + at, len(data) - at, 0, ctypes.byref(parse)):
                return (*commands, Command((), "", data[at:].decode()))
            start = (parse.command_start or base + len(data)) - base
            at = start + parse.command_size
            if words := tuple(map(self._word, self._tokens(parse))):
                shown = data[start:at].decode().rstrip("; \t\n")
                commands.append(Command(words, shown, data[start:].decode()))
        return tuple(commands)

    def _formula(self, text: str) -> Formula:
        data = _encoded(text)
        buffer, parse = ctypes.create_string_buffer(data), self._parse_type()
        if self._expression(None, buffer, len(data), ctypes.byref(parse)):
            raise CannotLiftError
        return self._tree(self._tokens(parse)[0])

    def _tokens(self, parse: Any) -> list[_Token]:
        flat = deque(
            (each.type, ctypes.string_at(each.start, each.size).decode(), each.inner_count)
            for each in parse.tokens[: parse.token_count]
        )
        self._free(ctypes.byref(parse))
        return list(_nested(flat, 0))

    def _tree(self, token: _Token) -> Formula:
        first, *operands = token.inner
        if first.type == _OPERATOR:
            return Operator(first.text, tuple(map(self._tree, operands)))
        return self._word(token)

    def _word(self, token: _Token) -> Word:
        return Word(tuple(self._parts(token.inner)), token.type == _EXPANDED_WORD)

    def _parts(self, tokens: list[_Token]) -> Iterator[str | Variable | Substitution]:
        for token in tokens:
            if token.type == _TEXT:
                yield token.text
            elif token.type == _BACKSLASH:
                yield self._tcl.call("::redouble::unescaped", token.text)
            elif token.type == _COMMAND:
                yield Substitution(token.text[1:-1])
            elif token.type == _VARIABLE:
                name, *key = token.inner
                yield Variable(name.text, Word(tuple(self._parts(key))) if key else None)
            else:
                yield from self._parts(token.inner)


def _encoded(text: str) -> bytes:
    """Tcl has a form of its own for a zero, and for what is no character."""
    if "\0" in text or text.encode(errors="replace").decode() != text:
        raise CannotLiftError
    return text.encode()


def _nested(flat: deque[tuple[int, str, int]], left_after: int) -> Iterator[_Token]:
    """Each token is followed by all those inside it."""
    while len(flat) > left_after:
        kind, text, inner_count = flat.popleft()
        yield _Token(kind, text, list(_nested(flat, len(flat) - inner_count)))


def _parse_type(size: Any) -> Any:
    pointer = ctypes.c_void_p

    class Token(ctypes.Structure):
        _fields_ = (
            ("type", ctypes.c_int),
            ("start", pointer),
            ("size", size),
            ("inner_count", size),
        )

    class Parse(ctypes.Structure):
        _fields_ = (
            ("comment_start", pointer),
            ("comment_size", size),
            ("command_start", pointer),
            ("command_size", size),
            ("word_count", size),
            ("tokens", ctypes.POINTER(Token)),
            ("token_count", size),
            ("private", ctypes.c_char * 2048),
        )

    return Parse

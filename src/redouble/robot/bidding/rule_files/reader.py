"""Reads a system's files, statement by statement. Conditions are left as text."""

import os
import re
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from redouble.bridge.errors import InputError
from redouble.formats.file_claims import claim_input
from redouble.formats.text import decode
from redouble.languages.dealer.limits import MAX_SCRIPT_BYTES
from redouble.languages.source import ScriptError, ScriptText, Span, did_you_mean
from redouble.robot.bidding.patterns import VARIABLES
from redouble.robot.bidding.rule_files.limits import (
    MAX_FILES,
    MAX_PARAMETERS,
    MAX_STATEMENTS,
    MAX_SYSTEM_BYTES,
)
from redouble.robot.bidding.rule_files.rules import Definition, RawExpression, RuleBlock, RuleFile
from redouble.robot.bidding.rule_files.syntax import (
    DEFAULT_PRIORITY,
    QUOTED,
    IndentedText,
    call_form,
    read_heading,
    read_rule,
    starts_rule,
)
from redouble.robot.bidding.rule_files.terms import is_taken

# A bundled system's name, or the path of a file of rules. None is the standard system.
SystemName: TypeAlias = str | os.PathLike[str] | None

FORMAT_VERSION = 1
STANDARD = "standard"
BUNDLED = Path(__file__).parent.with_name("systems")
# Each is read from NAME.rules in that folder.
BUNDLED_SYSTEMS = (STANDARD,)
MAX_ERRORS = 100

_HEADINGS = ("opening", "after", "general")
_STATEMENTS = ("system", "extends", "include", "define", *_HEADINGS)
_DEFINITION = re.compile(r"\s*([A-Za-z_]\w*)\s*(?:\(([\w\s,]*)\)\s*)?=(?!=)", re.ASCII)


def bundled_name(name: SystemName) -> str | None:
    """The bundled system that a user means, or None if the name is a file's path.

    Every option, argument and `extends` line that names a system is settled here.
    """
    if name is None:
        return STANDARD
    return str(name) if name in BUNDLED_SYSTEMS else None


def read_rule_file(name: SystemName, errors: list[ScriptError] | None = None) -> RuleFile:
    """Raises InputError, but given `errors`, it adds to them and leaves the statement out wherever
    the rest can still be read."""
    return _Loader(errors).system(name, Path())


class _Loader:
    def __init__(self, errors: list[ScriptError] | None) -> None:
        self._errors = errors
        self._open: list[Path] = []
        self._count = self._bytes = 0
        self.statements = 0

    def system(self, name: SystemName, folder: Path) -> RuleFile:
        bundled = bundled_name(name)
        file = RuleFile(is_bundled=bundled is not None)
        self.read(BUNDLED / f"{bundled}.rules" if bundled else folder / (name or ""), file)
        return file

    def read(self, path: Path, file: RuleFile) -> None:
        name = f"{STANDARD}/{path.name}" if path.is_relative_to(BUNDLED) else str(path)
        claim_input(path, name)
        try:
            with path.open("rb") as stream:
                data = stream.read(MAX_SCRIPT_BYTES + 1)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read {name}: {getattr(error, 'strerror', error)}") from None
        if len(data) > MAX_SCRIPT_BYTES:
            raise InputError(f"{name} is too long: a rule file may have {MAX_SCRIPT_BYTES:,} bytes")
        if path.resolve() in self._open:
            raise InputError(f"{name} includes or extends itself")
        self._count += 1
        if self._count > MAX_FILES:
            raise InputError(f"a system may have {MAX_FILES} files")
        self._bytes += len(data)
        if self._bytes > MAX_SYSTEM_BYTES:
            raise InputError(f"a system's files may have {MAX_SYSTEM_BYTES:,} bytes in all")
        self._open.append(path.resolve())
        _FileReader(ScriptText(name, decode(data, name).text), path.parent, file, self).read()
        self._open.pop()

    def recover(self, error: ScriptError) -> None:
        if self._errors is None or len(self._errors) >= MAX_ERRORS:
            raise error
        self._errors.append(error)


class _FileReader:
    def __init__(self, source: ScriptText, folder: Path, file: RuleFile, loader: _Loader) -> None:
        self._source, self._folder, self._file, self._loader = source, folder, file, loader
        self._is_included = bool(file.sources)
        self._indented = IndentedText(source)
        self._block: RuleBlock | None = None
        file.sources.append(source)

    def read(self) -> None:
        room = MAX_STATEMENTS - self._loader.statements
        statements = list(islice(self._indented.statements(), room + 1))
        if len(statements) > room:
            message = f"a system may have {MAX_STATEMENTS:,} rules, headings and definitions"
            raise self._source.error(statements[-1].span, message)
        self._loader.statements += len(statements)
        self._check_version(statements[0].span if statements else Span(0, 0))
        for span, is_indented in statements[1:]:
            word, _, rest = self._indented.first_word(span)
            # Without the other file, all that it defines would be reported as unknown.
            if not is_indented and word.lower() in ("extends", "include"):
                self._read_other(word.lower(), span, rest)
                continue
            try:
                if is_indented:
                    self._rule(span)
                else:
                    self._statement(span)
            except ScriptError as error:
                self._loader.recover(error)

    def _check_version(self, span: Span) -> None:
        match = re.fullmatch(r"(?i)system\s+([0-9]{1,9})", self._indented.text[slice(*span)])
        if not match:
            message = f"a rule file starts with the line 'system {FORMAT_VERSION}'"
            raise self._source.error(span, message, "The number is the version of the format.")
        if int(match[1]) != FORMAT_VERSION:
            message = (
                f"this is version {match[1]} of the format; this release reads {FORMAT_VERSION}"
            )
            raise self._source.error(span, message)

    def _statement(self, span: Span) -> None:
        word, word_span, rest = self._indented.first_word(span)
        keyword = word.lower()
        if keyword == "define":
            self._block = None
            self._check_later_lines(span)
            self._define(rest)
        elif keyword in _HEADINGS:
            try:
                self._start(read_heading(self._indented, span))
            except ScriptError:
                self._start_without_auction(span)
                raise
        elif keyword == "system":
            raise self._source.error(span, "'system' stands once, on the first line")
        else:
            self._start_without_auction(span)
            hint = did_you_mean(word, _STATEMENTS)
            if starts_rule(self._indented.text[slice(*span)]):
                hint = "Indent a rule under its heading."
            elif call_form(re.split("[-:]", word)[0].strip("()")):
                hint = "A heading starts with 'after', and a rule is indented under it."
            message = f"'{self._source.quote(word_span)}' is not a statement"
            raise self._source.error(word_span, message, hint)

    def _start(self, block: RuleBlock) -> None:
        self._block = block
        self._file.blocks.append(block)

    def _start_without_auction(self, span: Span) -> None:
        """So that the rules after a fault are checked too."""
        self._start(RuleBlock(self._source, span, [], None, DEFAULT_PRIORITY, is_general=False))

    def _rule(self, span: Span) -> None:
        self._check_not_statement(span)
        if self._block is None:
            self._start_without_auction(span)
            hint = "Put a line such as 'opening' or 'after 1NT' above it."
            raise self._source.error(span, "this rule belongs to no auction", hint)
        self._check_later_lines(span)
        self._block.rules.append(read_rule(self._indented, span, self._block.priority))

    def _check_not_statement(self, span: Span) -> None:
        word, word_span, _ = self._indented.first_word(span)
        is_name = word in self._file.definitions
        if word.lower() in _STATEMENTS and not is_name:
            message = f"'{word}' must start at the left margin"
            raise self._source.error(word_span, message, "Only rules are indented.")

    def _check_later_lines(self, span: Span) -> None:
        for line in self._indented.later_lines(span):
            if starts_rule(self._indented.text[slice(*line)]):
                message = "this rule is indented further, so it would continue the line above"
                hint = "Indent a heading's rules alike. Replies need a heading of their own."
                raise self._source.error(line, message, hint)

    def _read_other(self, keyword: str, span: Span, rest: Span) -> None:
        self._block = None
        written = self._indented.text[slice(*rest)].strip()
        name = quoted[1] if (quoted := QUOTED.fullmatch(written)) else written
        if not name:
            raise self._source.error(span, f"'{keyword}' needs a file's name")
        if keyword == "extends" and (self._file.base or self._is_included):
            raise self._source.error(span, "a system extends one other, named in its main file")
        try:
            if keyword == "include":
                self._loader.read(self._folder / name, self._file)
            else:
                self._file.base = self._loader.system(name, self._folder)
        except ScriptError:
            raise
        except InputError as error:
            is_standard = name.lower().removesuffix(".rules") == STANDARD
            hint = f"For the bundled system, write: extends {STANDARD}" if is_standard else ""
            raise self._source.error(span, str(error), hint) from None

    def _define(self, span: Span) -> None:
        match = _DEFINITION.match(self._indented.text, *span)
        if not match:
            hint = "For example: define long(s) = s >= 6"
            raise self._source.error(span, "expected a name, any parameters, and '='", hint)
        name, name_span = match[1], Span(*match.span(1))
        parameters = tuple(match[2].replace(",", " ").split()) if match[2] else ()
        if is_taken(name) or name in VARIABLES:
            raise self._source.error(name_span, f"'{name}' is a reserved word", "Choose another.")
        if first := self._file.definitions.get(name):
            raise self._source.error(name_span, f"'{name}' is already defined at {first.place}")
        if len(parameters) > MAX_PARAMETERS:
            raise self._source.error(
                name_span, f"a definition may have {MAX_PARAMETERS} parameters"
            )
        for place, parameter in enumerate(parameters):
            if is_taken(parameter) or parameter[0].isdigit() or parameter in parameters[:place]:
                message = f"'{parameter}' cannot name this parameter"
                raise self._source.error(Span(*match.span(2)), message, "Choose another name.")
        body = RawExpression(self._source, Span(match.end(), span.end))
        self._file.definitions[name] = Definition(name, parameters, body, name_span)

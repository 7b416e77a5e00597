"""Reads a system's files, statement by statement. Conditions are left as text."""

import os
import re
from itertools import islice
from pathlib import Path

from redouble.bridge.errors import InputError
from redouble.formats.file_claims import claim_input
from redouble.formats.text import decode
from redouble.languages.dealer.limits import MAX_SCRIPT_BYTES
from redouble.languages.source import ScriptError, ScriptText, Span, did_you_mean
from redouble.robot.bidding.patterns import VARIABLES
from redouble.robot.bidding.rule_files.cards import (
    Choices,
    ConventionHead,
    SettledCard,
    Switch,
    convention_name,
    notrump_range,
    settled_card,
    unknown_convention,
)
from redouble.robot.bidding.rule_files.limits import (
    MAX_FILES,
    MAX_PARAMETERS,
    MAX_STATEMENTS,
    MAX_SYSTEM_BYTES,
)
from redouble.robot.bidding.rule_files.names import (
    BUNDLED,
    BUNDLED_SYSTEMS,
    COMMON,
    CONVENTIONS,
    NamedCard,
    SystemName,
    bundled_name,
    convention_names,
)
from redouble.robot.bidding.rule_files.rules import (
    BundledText,
    Definition,
    RawExpression,
    RuleBlock,
    RuleFile,
)
from redouble.robot.bidding.rule_files.syntax import (
    CARD_LINES,
    CONVENTION_LINES,
    DEFAULT_PRIORITY,
    DEFINITIONS,
    QUOTED,
    IndentedText,
    call_form,
    read_heading,
    read_rule,
    starts_rule,
)
from redouble.robot.bidding.rule_files.terms import is_taken

FORMAT_VERSION = 1
MAX_ERRORS = 100

_HEADINGS = ("opening", "after", "general")
_STATEMENTS = ("system", "extends", "include", *DEFINITIONS, *CARD_LINES, *_HEADINGS)
_LISTED = re.compile(r"[^,\s](?:[^,\n]*[^,\s])?")
_DEFINITION = re.compile(r"\s*([A-Za-z_]\w*)\s*(?:\(([\w\s,]*)\)\s*)?=(?!=)", re.ASCII)


def read_rule_file(name: SystemName, errors: list[ScriptError] | None = None) -> RuleFile:
    """Raises InputError, but given `errors`, it adds to them and leaves the statement out wherever
    the rest can still be read."""
    loader = _Loader(errors)
    return loader.with_conventions(loader.system(name, Path()))


def read_bundled_cards() -> tuple[list[SettledCard], list[ConventionHead]]:
    """Each bundled system's own card, and all the conventions."""
    loader = _Loader(None)
    cards = [loader.card(loader.system(NamedCard(name), BUNDLED)) for name in BUNDLED_SYSTEMS]
    return cards, [loader.convention(Switch(name, is_on=True)) for name in convention_names()]


class _Loader:
    def __init__(self, errors: list[ScriptError] | None) -> None:
        self._errors = errors
        self._open: list[Path] = []
        self._count = self._bytes = 0
        self.statements = 0
        self.bundled_system = ""
        self._names = convention_names()
        self._conventions: dict[str, RuleFile] = {}

    def system(self, name: SystemName, folder: Path) -> RuleFile:
        if card := bundled_name(name, folder):
            self.bundled_system = card.system
            file = self.bundled(card.system)
            # It has no rules, so the conventions can go beneath it.
            for choices in card.choices or [Choices()]:
                file = RuleFile(base=file, is_bundled=True, choices=choices)
            return file
        assert isinstance(name, str | os.PathLike)
        self.read(folder / name, file := RuleFile())
        return file

    def bundled(self, name: str, convention: ConventionHead | None = None) -> RuleFile:
        file = RuleFile(is_bundled=True, convention=convention)
        self.read(BUNDLED / f"{name}.rules", file)
        return file

    def convention(self, switch: Switch) -> ConventionHead:
        name = switch.name
        if name not in self._names:
            raise switch.error(*unknown_convention(name, self._names))
        if name not in self._conventions:
            self._conventions[name] = self.bundled(f"{CONVENTIONS}/{name}", ConventionHead(name))
        convention = self._conventions[name].convention
        assert convention is not None
        return convention

    def card(self, first: RuleFile) -> SettledCard:
        choices = [file.choices for file in reversed(first.chain) if file.choices != Choices()]
        return settled_card(self.bundled_system, choices, self.convention)

    def with_conventions(self, first: RuleFile) -> RuleFile:
        """Settles the card, and puts its conventions between the user's files and the system's.
        They share a layer, except that each comes before those that it needs."""
        files = first.chain
        for layer, file in enumerate(files):
            file.layer = layer
        if not self.bundled_system:
            return first
        card = first.card = self.card(first)
        depths = {name: card.depth(name) for name in card.conventions}
        deepest = max(depths.values(), default=0)
        above = next(file for file in files if file.is_bundled)
        top = above.layer
        for file in above.chain[1:]:
            file.layer += deepest + 1
        for name in sorted(depths, key=lambda name: -depths[name]):
            file = self._conventions[name]
            file.layer, file.base = top + 1 + deepest - depths[name], above.base
            above.base = file
            above = file
        return first

    def read(self, path: Path, file: RuleFile) -> None:
        name = Path(os.path.relpath(path, BUNDLED)).as_posix() if file.is_bundled else str(path)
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
        if not file.is_bundled:
            self._count_file(len(data))
        self._open.append(path.resolve())
        source = (BundledText if file.is_bundled else ScriptText)(name, decode(data, name).text)
        _FileReader(source, path.parent, file, self).read()
        self._open.pop()

    def _count_file(self, size: int) -> None:
        self._count += 1
        if self._count > MAX_FILES:
            raise InputError(f"a system may have {MAX_FILES} files")
        self._bytes += size
        if self._bytes > MAX_SYSTEM_BYTES:
            raise InputError(f"a system's files may have {MAX_SYSTEM_BYTES:,} bytes in all")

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
        room = MAX_STATEMENTS - (0 if self._file.is_bundled else self._loader.statements)
        statements = list(islice(self._indented.statements(), room + 1))
        if len(statements) > room:
            message = f"a system may have {MAX_STATEMENTS:,} rules, headings and definitions"
            raise self._source.error(statements[-1].span, message)
        self._loader.statements += 0 if self._file.is_bundled else len(statements)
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
        if keyword in DEFINITIONS:
            self._block = None
            self._check_later_lines(span)
            self._define(rest, is_private=keyword == "let")
        elif keyword in CARD_LINES:
            self._block = None
            self._check_later_lines(span)
            self._card_line(keyword, span, rest)
        elif keyword in CONVENTION_LINES and self._file.convention:
            self._describe(self._file.convention, keyword, rest)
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

    def _card_line(self, keyword: str, span: Span, rest: Span) -> None:
        if self._is_included or not self._loader.bundled_system:
            message = f"'{keyword}' stands in the main file, after it extends a bundled system"
            raise self._source.error(span, message, "For example: extends standard")
        choices = self._file.choices
        if keyword != "notrump":
            switches = [
                Switch(name, keyword == "use", (self._source, place))
                for name, place in self._names_in(rest)
            ]
            for switch in switches:
                self._loader.convention(switch)
            self._file.choices = choices._replace(switches=(*choices.switches, *switches))
            return
        if choices.notrump:
            raise self._source.error(span, "a card has one notrump range")
        try:
            notrump = notrump_range(self._indented.text[slice(*rest)])
        except InputError as error:
            raise self._source.error(span, str(error)) from None
        self._file.choices = choices._replace(notrump=notrump)

    def _names_in(self, span: Span) -> list[tuple[str, Span]]:
        found = _LISTED.finditer(self._indented.text, *span)
        if not (names := [(convention_name(each[0]), Span(*each.span())) for each in found]):
            hint = "Put commas between them, as in: use multi, landy"
            raise self._source.error(span, "expected the names of conventions", hint)
        return names

    def _describe(self, convention: ConventionHead, keyword: str, span: Span) -> None:
        """One of the lines at the head of a convention's file."""
        text = self._indented.text[slice(*span)]
        quoted = [" ".join(each.split()) for each in QUOTED.findall(text)]
        refusal = re.match(r'\s*for\s([^"]+)"', text)
        systems = refusal[1].replace(",", " ").split() if refusal else []
        if keyword == "replaces":
            convention.replaces += [name for name, _ in self._names_in(span)]
        elif keyword == "needs":
            convention.needs += [name.split("-or-") for name, _ in self._names_in(span)]
        elif keyword == "convention" and len(quoted) == 2:
            convention.title, convention.summary = quoted[0], quoted[1].rstrip(".") + "."
        elif len(quoted) == 1 and systems and BUNDLED_SYSTEMS.keys() >= set(systems):
            convention.refusals |= dict.fromkeys(systems, quoted[0])
        else:
            message = 'expected: convention "TITLE" "SUMMARY", or: not for SYSTEM "REASON"'
            raise self._source.error(span, message)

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
            elif self._file.is_bundled and name == COMMON:
                self._file.base = self._loader.bundled(COMMON)
            elif self._file.is_bundled:
                raise InputError(f"a bundled system extends {COMMON}")
            else:
                self._file.base = self._loader.system(name, self._folder)
        except ScriptError:
            raise
        except InputError as error:
            system = name.lower().removesuffix(".rules")
            is_bundled = system in BUNDLED_SYSTEMS
            hint = f"For the bundled system, write: extends {system}" if is_bundled else ""
            raise self._source.error(span, str(error), hint) from None

    def _define(self, span: Span, *, is_private: bool) -> None:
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
        self._file.definitions[name] = Definition(name, parameters, body, name_span, is_private)

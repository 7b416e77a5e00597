"""Proves which globals some code can read, by going through every command that it can run.

A command that is not listed here or in `harmless_commands`, and any code or name that is put
together from unknown text, raises CannotLiftError. So nothing that is proved defines a command.
The order of commands is ignored: a variable may hold whatever is put in it anywhere.

What is known of a word, in code that has not run yet, is a set of texts. In these, PLAIN and ANY
stand for parts that are not known. A PLAIN part, such as a number or a holding, has no character
with which `expr` could run code or read a variable.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias

from redouble.languages.tcl.interpreter import Interpreter, TclError
from redouble.languages.tcl.lifting.formulas import FUNCTIONS
from redouble.languages.tcl.lifting.syntax import (
    CannotLiftError,
    Command,
    Formula,
    Parser,
    Substitution,
    Variable,
    Word,
)

Texts: TypeAlias = frozenset[str]

PLAIN, ANY = "\ue000", "\ue001"
SOME_PLAIN, SOME_TEXT = frozenset([PLAIN]), frozenset([ANY])
_MAX_TEXTS = 32
_NOT_PLAIN = re.compile(rf"[\[$(\\{ANY}]")

PURE_ON_DICTS = frozenset(("create", "exists", "get", "keys", "size", "values"))
SWITCH_OPTIONS = frozenset(("-exact", "-glob", "-regexp", "-nocase", "--"))
RANDOM_FUNCTIONS = ("rand", "srand")
WITHOUT_A_SEAT = ("hand", "holding", "eval", "shape", "list")
_STATISTICS = {"average", "correlate", "count", "max", "min", "rms", "sdev", "weight"}
# They only rearrange their arguments.
ON_LISTS = {
    *("concat", "join", "lindex", "linsert", "list", "llength", "lrange", "lrepeat", "lreplace"),
    *("lreverse", "lsearch", "split"),
}
_MAX_COMMANDS = 200_000
_RESULT = "(result)"
_FUNCTION = re.compile(rf"([\w:{PLAIN}]+)\s*\(")
# Those of Python's commands that run no Tcl.
_IN_PYTHON = {
    *("exit", "tricks", "dds", "dds_reset"),
    *(f"::redouble::{name}" for name in ("score", "imps", "par", "best_leads")),
}


def made_from(*sources: Iterable[str]) -> Texts:
    """What cutting, joining and quoting them can give."""
    return SOME_TEXT if any(_NOT_PLAIN.search(t) for each in sources for t in each) else SOME_PLAIN


def either(*choices: Iterable[str]) -> Texts:
    texts = frozenset().union(*choices)
    is_vague = len(texts) > _MAX_TEXTS or PLAIN in texts or ANY in texts
    return made_from(texts) if is_vague else texts


def joined(parts: list[Texts]) -> Texts:
    if prod(map(len, parts)) > _MAX_TEXTS:
        parts = [part if len(part) == 1 else made_from(part) for part in parts]
    return frozenset(map("".join, product(*parts)))


def is_known(text: str) -> bool:
    return PLAIN not in text and ANY not in text


def known(texts: Texts) -> Texts:
    if not all(map(is_known, texts)):
        raise CannotLiftError
    return texts


def only(texts: Texts) -> str:
    if len(known(texts)) != 1:
        raise CannotLiftError
    return next(iter(texts))


class Footprint(NamedTuple):
    """The globals that some code can read.

    `reads` has arrays by their own names. Pure code touches no global, deal or channel.
    """

    reads: frozenset[str]
    is_pure: bool


def state_of(tcl: Interpreter, evaluator: str) -> tuple[str, ...]:
    """Its procedure. Then the holdings that it has met, or whether it has met the shapes."""
    return tcl.split(tcl.call(evaluator, "redouble::state"))


class Prover:
    """Finds the footprint of some code.

    Globals hold what they hold now, or what is `assigned` to them by code that is not shown.
    `builtins` goes through one of Tcl's own commands, and gives its result.
    """

    def __init__(
        self,
        tcl: Interpreter,
        parser: Parser,
        assigned: Mapping[str, Texts],
        builtins: Callable[["Prover", str, Sequence[Texts], bool], Texts],
    ) -> None:
        self._tcl, self._parser, self._builtins = tcl, parser, builtins
        self._ask = cache(lambda *words: tcl.call(f"::redouble::{words[0]}", *words[1:]))
        self._held_now = cache(lambda name: either(tcl.split(self._ask("texts_in", name))))
        # By procedure and name. A global has no procedure, and its full name.
        self._values = {("", name): texts for name, texts in assigned.items()}
        self._values |= {("", name): SOME_TEXT for name in ("::errorInfo", "::errorCode")}
        self._links: dict[tuple[str, str], frozenset[str]] = {}
        self._procedure, self.namespace = "", ""
        self._met: set[str] = set()
        self._reads: set[str] = set()
        self.is_pure = True
        self._commands_left = _MAX_COMMANDS

    def footprint(self, walk: Callable[[], object]) -> Footprint:
        """Walks again until no variable has gained a value."""
        while True:
            before = dict(self._values), dict(self._links)
            self._met, self._reads, self.is_pure = set(), set(), True
            try:
                walk()
            except (TclError, RecursionError):
                raise CannotLiftError from None
            if before == (self._values, self._links):
                return Footprint(frozenset(self._reads), self.is_pure)

    def run(self, scripts: Texts) -> Texts:
        results = []
        for script in known(scripts):
            result = frozenset([""])
            for command in self._parser.script(script):
                result = self._command(command)
            results.append(result)
        return either(*results)

    def calculate(self, formulas: Texts) -> Texts:
        results = []
        for text in formulas:
            if is_known(text):
                results.append(self._formula(self._parser.formula(text)))
                continue
            # Unbraced, with values pasted in.
            if re.search(rf"[\[$\\{ANY}]", text):
                raise CannotLiftError
            for name in _FUNCTION.findall(text):
                results.append(self.call(FUNCTIONS[2:] + name, [made_from([text])], is_spread=True))
            results.append(SOME_PLAIN if '"' not in text and "{" not in text else made_from([text]))
        return either(*results)

    def split(self, text: str) -> tuple[str, ...]:
        return self._tcl.split(text)

    def read(self, names: Texts) -> Texts:
        values = []
        for procedure, name in self._places(names):
            values.append(self._values.get((procedure, name), frozenset()))
            if not procedure:
                self._reads.add(name)
                values.append(self._held_now(name))
        return either(*values)

    def write(self, names: Texts, texts: Texts) -> Texts:
        for place in self._places(names):
            self._add(place, texts)
        return texts

    def give_back(self, texts: Texts) -> Texts:
        self._add((self._procedure, _RESULT), texts)
        return texts

    def link(self, name: str, outer_names: Texts) -> None:
        """A procedure's name for one of those globals."""
        if not self._procedure or "::" in name or "(" in name:
            raise CannotLiftError
        place = self._procedure, name
        full_names = {_full_name(_without_key(each)) for each in outer_names}
        self._links[place] = self._links.get(place, frozenset()) | full_names

    @property
    def is_in_procedure(self) -> bool:
        return bool(self._procedure)

    def call(self, name: str, words: Sequence[Texts], *, is_spread: bool = False) -> Texts:
        """If it `is_spread`, there may be any number of arguments, each one like the only word."""
        command = self._ask("command_named", name, self.namespace or "::")
        if not command or not is_known(name):
            raise CannotLiftError
        role = self._tcl.session.role_of(command)
        if not role.startswith("at "):
            return self._call_deals(command, role.split(), words)
        if self._tcl.first_roles.get(command) == role:
            if command.startswith(FUNCTIONS):
                self.is_pure &= not command.endswith(RANDOM_FUNCTIONS)
                return made_from(*words)
            return self._builtins(self, command.removeprefix("::"), words, is_spread)
        if int(self._ask("is_our_tricks", command)):
            solvers = known(self.read(frozenset(["::deal::tricksCmd"])))
            self.write(frozenset(["::deal::metadata"]), SOME_TEXT)
            self.read(frozenset(["::deal::metadata"]))
            for solver in solvers:
                self.call(_full_name(solver), [SOME_TEXT], is_spread=True)
            return SOME_TEXT
        if self._ask("procedure_named", command):
            return self._call_procedure(command, words, is_spread)
        self.is_pure = False
        if self._ask("python_function", command) in _IN_PYTHON:
            return SOME_TEXT
        if not self._is_sum_or_box(command, role) or (words and "subbox" in known(words[0])):
            raise CannotLiftError
        return SOME_PLAIN if words and words[0] <= _STATISTICS else SOME_TEXT

    def _is_sum_or_box(self, command: str, role: str) -> bool:
        """The core's commands share one function, and it makes no others after the start."""
        roles = self._tcl.first_roles
        is_cores = role.split()[1] == roles["::rand"].split()[1]
        return is_cores and role not in roles.values() and not command.startswith("::redouble::")

    def _call_deals(self, command: str, role: list[str], words: Sequence[Texts]) -> Texts:
        if role[0] == "verdict":
            for test in words[1:]:
                self.calculate(test)
            if words and not words[0] <= {"if", "unless"}:
                raise CannotLiftError
            return self.give_back(SOME_PLAIN)
        if role[0] != "pure":
            is_evaluator = role[0] in ("holdings", "shapes", "length")
            self.is_pure &= is_evaluator and bool(words) and words[0] <= set(WITHOUT_A_SEAT)
        if role[0] in ("holdings", "shapes"):
            procedure = state_of(self._tcl, command)[0]
            return made_from(self.call(procedure, [SOME_PLAIN], is_spread=True))
        requests = words[0] if role[0] == "seat" and words else ()
        if any(text in ("is", "gets") or not is_known(text) for text in requests):
            for stacker in ("::stack_hand", "::stack_cards"):
                self.call(stacker, [SOME_TEXT], is_spread=True)
        return made_from(*words)

    def _call_procedure(self, command: str, words: Sequence[Texts], is_spread: bool) -> Texts:
        namespace, parameters, body = self.split(self._ask("procedure_named", command))
        for place, (name, *default) in enumerate(map(self.split, self.split(parameters))):
            given = words[:1] if is_spread else words[place : place + 1]
            if name == "args":
                given = [made_from(*words)]
            self._add((command, name), either(*given, default if is_spread or not given else ()))
        if command not in self._met:
            self._met.add(command)
            outer = self._procedure, self.namespace
            self._procedure, self.namespace = command, namespace
            self.give_back(self.run(frozenset([body])))
            self._procedure, self.namespace = outer
        return self._values.get((command, _RESULT), frozenset())

    def _command(self, command: Command) -> Texts:
        self._commands_left -= 1
        if not command.words or command.words[0].is_expanded or self._commands_left < 0:
            raise CannotLiftError
        names, *words = map(self._word, command.words)
        if is_spread := any(word.is_expanded for word in command.words):
            words = [made_from(*words)]
        return either(*(self.call(name, words, is_spread=is_spread) for name in names))

    def _word(self, word: Word) -> Texts:
        return joined([self._part(part) for part in word.parts])

    def _part(self, part: str | Variable | Substitution) -> Texts:
        if isinstance(part, str):
            return frozenset([part])
        if isinstance(part, Substitution):
            return self.run(frozenset([part.script]))
        if part.key is not None:
            self._word(part.key)
        return self.read(frozenset([part.name]))

    def _formula(self, formula: Formula) -> Texts:
        if isinstance(formula, Word):
            texts = self._word(formula)
            # A number comes back in its plain form.
            return either(texts, [PLAIN for text in texts if re.search(r"\d", text)])
        name, operands = formula.name, [self._formula(each) for each in formula.operands]
        if name == "?":
            return either(*operands[1:])
        if re.match(r"\w", name) and name not in ("eq", "ne", "in", "ni", "lt", "le", "gt", "ge"):
            return self.call(FUNCTIONS[2:] + name, operands)
        return SOME_PLAIN

    def _places(self, names: Texts) -> list[tuple[str, str]]:
        places = []
        for name in map(_without_key, names):
            if self._procedure and "::" not in name:
                places.append((self._procedure, name))
                full_names = set(self._links.get((self._procedure, name), ()))
            else:
                home = "" if name.startswith("::") else self.namespace
                full_names = {_full_name(name), _full_name(f"{home}::{name}")}
            if any(int(self._ask("is_link", each)) for each in full_names):
                raise CannotLiftError
            self.is_pure &= not full_names
            places += [("", each) for each in full_names]
        return places

    def _add(self, place: tuple[str, str], texts: Texts) -> None:
        self._values[place] = either(self._values.get(place, ()), texts)


def _without_key(name: str) -> str:
    base = name.partition("(")[0] if name.endswith(")") else name
    if not is_known(base) or "(" in base:
        raise CannotLiftError
    return base


def _full_name(name: str) -> str:
    return re.sub("::+", "::", f"::{name}")

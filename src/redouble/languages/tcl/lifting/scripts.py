"""Follows a script's commands, its variables, and the procedures that it calls."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from inspect import signature
from typing import NoReturn

from redouble.conditions.expressions import Constant, Expression, Op, Operation
from redouble.conditions.logic import FALSE
from redouble.languages.tcl.interpreter import Interpreter, TclError
from redouble.languages.tcl.lifting import numbers
from redouble.languages.tcl.lifting.footprints import (
    ON_LISTS,
    PURE_ON_DICTS,
    RANDOM_FUNCTIONS,
    WITHOUT_A_SEAT,
)
from redouble.languages.tcl.lifting.formulas import FUNCTIONS, Formulas, Oracle, known
from redouble.languages.tcl.lifting.hands import Hands
from redouble.languages.tcl.lifting.numbers import Number
from redouble.languages.tcl.lifting.paths import Fate, Paths, Step, Upvar
from redouble.languages.tcl.lifting.syntax import (
    CannotLiftError,
    Command,
    Parser,
    Substitution,
    Variable,
    Word,
)
from redouble.languages.tcl.lifting.values import Value, as_choice, combinations, spliced

_PURE = ON_LISTS - {"lrepeat"} | {"dict", "format", "lsort", "string"}
_MAX_CASES = 32
_MAX_COMMANDS = 20_000
_MAX_DEPTH = 20
_signature = cache(signature)


class Variables:
    """A script's variables.

    The globals that are `changing` have no known value, and the `watched` may not be set.

    Globals go by their full names, and each element of an array is a variable by itself.
    `namespace` is that of the procedure being followed, if any.
    """

    def __init__(
        self, tcl: Interpreter, paths: Paths, changing: Collection[str], watched: Collection[str]
    ) -> None:
        self._tcl, self._paths = tcl, paths
        self._changing, self._watched = changing, watched
        self.namespace: str | None = None
        self.constants: set[str] = set()
        self.assigned: dict[str, list[Value]] = {}

    def read(self, name: str, key: str | None = None) -> Value:
        name = name if key is None else f"{name}({key})"
        state = self._paths.state
        if not (full_name := self._full_name(name)):
            return known(state.of_procedure.get(name))
        if full_name in state.of_main:
            return known(state.of_main[full_name])
        if full_name in self._changing or self._is_link(full_name):
            raise CannotLiftError
        self.constants.add(full_name)
        try:
            return self._tcl.call("set", full_name)
        except TclError:
            raise CannotLiftError from None

    def is_unset(self, name: str) -> bool:
        """Surely, which is known only of a procedure's own."""
        return not self._full_name(name) and name not in self._paths.state.of_procedure

    def write(self, name: str, value: Value) -> Value:
        state = self._paths.state
        if not (full_name := self._full_name(name)):
            _check_kind(name, state.of_procedure)
            self._paths.state = replace(state, of_procedure={**state.of_procedure, name: value})
            return value
        if self.namespace is not None or full_name in self._watched or self._is_link(full_name):
            raise CannotLiftError
        if full_name not in self.assigned:
            _check_kind(full_name, self.assigned)
            array, element = _split(full_name)
            is_array = bool(int(self._tcl.call("array", "exists", array)))
            exists = int(self._tcl.call("info", "exists", array))
            if "::" in array[2:] or array == "::env" or (exists and is_array != bool(element)):
                raise CannotLiftError
        self.assigned.setdefault(full_name, []).append(value)
        self._paths.state = replace(state, of_main={**state.of_main, full_name: value})
        return value

    def link(self, name: str, namespace: str) -> None:
        """For `global` and `variable`."""
        state = self._paths.state
        own = {_split(each)[0] for each in state.of_procedure}
        if "(" in name or "::" in name or name in own or self.namespace is None:
            raise CannotLiftError
        link = Upvar(f"{namespace}::{name}")
        self._paths.state = replace(state, links={**state.links, name: link})

    def _full_name(self, name: str) -> str | None:
        name, element = _split(name)
        if ":::" in name or (self.namespace and "::" in name and not name.startswith("::")):
            raise CannotLiftError
        if self.namespace is None or "::" in name:
            return "::" + name.removeprefix("::") + element
        if name not in (links := self._paths.state.links):
            return None
        if not (link := links[name]):
            raise CannotLiftError
        return link.full_name + element

    def _is_link(self, full_name: str) -> bool:
        return bool(int(self._tcl.call("::redouble::is_link", _split(full_name)[0])))


def _split(name: str) -> tuple[str, str]:
    """The variable, and any element of it in its brackets."""
    array, bracket, key = name.partition("(") if name.endswith(")") else (name, "", "")
    return array, bracket + key


def _check_kind(name: str, others: Iterable[str]) -> None:
    """Tcl fails if a variable is used both as an array and as a scalar."""
    array, element = _split(name)
    if any(each == array and bool(key) != bool(element) for each, key in map(_split, others)):
        raise CannotLiftError


def texts(words: Sequence[Value]) -> list[str]:
    if not all(isinstance(word, str) for word in words):
        raise CannotLiftError
    return [str(word) for word in words]


class Follower:
    """Runs a script on every path at once.

    `control` has Tcl's commands for variables and control. `lookups` are the commands that it has
    met, each with the namespace of its use.
    """

    def __init__(
        self,
        tcl: Interpreter,
        parser: Parser,
        hands: Hands,
        changing: Collection[str],
        watched: Collection[str],
        control: Mapping[str, Callable[..., Value | None]],
    ) -> None:
        self._tcl, self._parser, self._hands, self._control = tcl, parser, hands, control
        self.paths = Paths()
        self.oracle = Oracle(tcl, self.paths)
        self.formulas = Formulas(self, parser, self.paths, self.oracle)
        self.variables = Variables(tcl, self.paths, changing, watched)
        self.lookups: set[tuple[str, str]] = set()
        self._commands_left, self._depth = _MAX_COMMANDS, 0

    def follow_main(self, body: str) -> None:
        def statements() -> str:
            for command in self._parser.script(body):
                self.paths.statement = command
                self._run_command(command)
            return ""

        # Deal rejects at the end of `main`, and at a `break` or `continue` outside any loop.
        self.paths.follow(statements)

    def run(self, script: str) -> Value | None:
        result: Value | None = ""
        for command in self._parser.script(script):
            result = self._run_command(command)
        return result

    def test(self, word: Value) -> Expression:
        return self.formulas.test(self.formulas.parsed(word))

    def split(self, text: str) -> tuple[str, ...]:
        try:
            return self._tcl.split(text)
        except TclError:
            raise CannotLiftError from None

    def give_back(self, value: Value) -> NoReturn:
        """`return`. From `main`, a positive integer accepts the deal."""
        if self._depth:
            self.paths.jump("return", value)
        if isinstance(value, Number) and value.is_double is False:
            accepts = self.oracle.compare(Op.GREATER, value, numbers.constant(0))
        else:
            accepts = self.oracle.truth(self.oracle.result("::redouble::accepts", value))
        self.paths.leave(accepts, Fate.ACCEPTED)
        self.paths.end(Fate.REJECTED)

    def for_each_text(
        self, values: Sequence[Value], step: Callable[[Sequence[str]], Value | None]
    ) -> Value | None:
        """A path for each of the texts that the values may have."""
        place, rows = combinations(values)
        if len(rows) == 1:
            return step(rows[0])
        if len(rows) > _MAX_CASES:
            raise CannotLiftError
        return self.paths.cases(
            [
                (Operation(Op.EQUAL, place, Constant(at)), partial(step, row))
                for at, row in enumerate(rows)
            ]
        )

    def value_of(self, word: Word) -> Value:
        return spliced([self._value_of_part(part) for part in word.parts])

    def call(self, words: Sequence[Value]) -> Value | None:
        if not words or (left := self._commands_left - 1) < 0:
            raise CannotLiftError
        self._commands_left = left
        return self.for_each_text(words[:1], lambda name: self._call(name[0], words[1:]))

    def _value_of_part(self, part: str | Variable | Substitution) -> Value:
        if isinstance(part, str):
            return part
        if isinstance(part, Substitution):
            return known(self.run(part.script))
        if part.key is None:
            return self.variables.read(part.name)
        key = self.value_of(part.key)
        return known(self.for_each_text([key], lambda text: self.variables.read(part.name, *text)))

    def _run_command(self, command: Command) -> Value | None:
        words: list[Value] = []
        for word in command.words:
            value = self.value_of(word)
            words += self._elements(value) if word.is_expanded else [value]
        return self.call(words)

    def _elements(self, value: Value) -> list[Value]:
        (size,) = texts([self.oracle.result("::llength", value)])
        return [self.oracle.result("::lindex", value, str(place)) for place in range(int(size))]

    def _call(self, name: str, words: Sequence[Value]) -> Value | None:
        home = self.variables.namespace or "::"
        command = self._tcl.call("::redouble::command_named", name, home)
        if not command:
            raise CannotLiftError
        self.lookups.add((name, home))
        role = self._tcl.session.role_of(command)
        if not role.startswith("at "):
            return self._call_deals(command, tuple(role.split()), words)
        if self._tcl.first_roles.get(command) == role:
            return self._call_tcls(command, words)
        return self._call_procedure(command, words)

    def _call_deals(
        self, command: str, role: tuple[str, ...], words: Sequence[Value]
    ) -> Value | None:
        if role[0] == "verdict":
            return self._verdict(role[1] == "1", words)
        is_evaluator = role[0] in ("holdings", "shapes", "length")
        if is_evaluator and len(words) > 1 and words[0] == "hand":
            words = [seat, *words[2:]] if (seat := self._hands.seat_of(words[1])) else words
        if role[0] == "pure" or (is_evaluator and words[:1] and words[0] in WITHOUT_A_SEAT):
            if is_evaluator and not self._hands.answers_freely(command, role):
                raise CannotLiftError
            return self.oracle.result(command, *words)

        def value(row: Sequence[str]) -> Value:
            known = self._hands.value(command, role, tuple(row))
            self.paths.leave(self._hands.unknown(command, role, tuple(row)))
            return known

        return self.for_each_text(words, value)

    def _verdict(self, is_accept: bool, words: Sequence[Value]) -> Value | None:
        """`accept` and `reject`."""
        returned, otherwise = ("1", "0") if is_accept else ("0", "1")
        if not words:
            return self.give_back(returned)
        how, *tests = words
        if how not in ("if", "unless"):
            raise CannotLiftError
        holds: Expression = FALSE
        for test in tests:
            holds = self.formulas.joined(False, holds, partial(self.test, test))
        steps: list[Step] = [partial(self.give_back, returned), lambda: otherwise]
        return self.paths.either(holds, *(steps if how == "if" else steps[::-1]))

    def _call_tcls(self, command: str, words: Sequence[Value]) -> Value | None:
        name = command.removeprefix("::")
        if name in self._control:
            try:
                _signature(self._control[name]).bind(self, *words)
            except TypeError:
                raise CannotLiftError from None
            return self._control[name](self, *words)
        if command.startswith(FUNCTIONS) and not command.endswith(RANDOM_FUNCTIONS):
            return self.formulas.function(command.removeprefix(FUNCTIONS), words)
        if name == "regexp" and len(words) == 2 + (words[:1] in (["--"], ["-nocase"])):
            return self.oracle.result(command, *words)
        if name not in _PURE or (name == "dict" and not PURE_ON_DICTS.intersection(words[:1])):
            raise CannotLiftError
        # `lsort -command` runs a command, and `string is -failindex` sets a variable.
        if name in ("lsort", "string") and any(
            text.startswith(("-c", "-f")) for word in words for text in as_choice(word).texts
        ):
            raise CannotLiftError
        return self.oracle.result(command, *words)

    def _call_procedure(self, command: str, words: Sequence[Value]) -> Value | None:
        described = self.split(self._tcl.call("::redouble::procedure_named", command))
        if not described or self._depth == _MAX_DEPTH:
            raise CannotLiftError
        namespace, parameters, body = described
        own = self._bound(list(map(self.split, self.split(parameters))), words)
        outer, outer_namespace = self.paths.state, self.variables.namespace
        self.paths.state = replace(outer, of_procedure=own, links={})
        self.variables.namespace, self._depth = namespace, self._depth + 1
        try:
            return self.paths.catching("return", partial(self.run, body), alone=True)
        finally:
            self.variables.namespace, self._depth = outer_namespace, self._depth - 1
            inner = self.paths.state
            self.paths.state = replace(inner, of_procedure=outer.of_procedure, links=outer.links)

    def _bound(self, parameters: list[tuple[str, ...]], words: Sequence[Value]) -> dict[str, Value]:
        """A parameter is its name, and perhaps its default."""
        own: dict[str, Value] = {}
        if parameters[-1:] and parameters[-1][0] == "args":
            parameters = parameters[:-1]
            own["args"] = self.oracle.result("::list", *words[len(parameters) :])
        elif len(words) > len(parameters):
            raise CannotLiftError
        for place, (name, *default) in enumerate(parameters):
            if name in own or not (given := [*words[place : place + 1], *default]):
                raise CannotLiftError
            own[name] = given[0]
        return own

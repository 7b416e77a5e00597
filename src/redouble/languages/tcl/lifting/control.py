"""Tcl's commands for variables and control, on every path at once.

Each is given words that are known texts, except where a value of the deal's makes sense. Its
parameters say how many it takes.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import NoReturn

from redouble.languages.tcl.lifting.footprints import SWITCH_OPTIONS
from redouble.languages.tcl.lifting.scripts import Follower, texts
from redouble.languages.tcl.lifting.syntax import CannotLiftError
from redouble.languages.tcl.lifting.values import Value, as_choice, spliced

_MAX_ROUNDS = 64


def _set(script: Follower, variable: Value, value: Value | None = None) -> Value:
    (name,) = texts([variable])
    return script.variables.read(name) if value is None else script.variables.write(name, value)


def _incr(script: Follower, variable: Value, step: Value = "1") -> Value:
    (name,) = texts([variable])
    parts = "0" if script.variables.is_unset(name) else script.variables.read(name), step
    if any(script.oracle.number(part).is_double is not False for part in parts):
        raise CannotLiftError
    return script.variables.write(name, script.formulas.operation("+", *parts))


def _growing(command: str, script: Follower, variable: Value, first: Value, *more: Value) -> Value:
    """`append` and `lappend`."""
    (name,) = texts([variable])
    before = "" if script.variables.is_unset(name) else script.variables.read(name)
    function = f"{{value args}} {{::{command} value {{*}}$args}}"
    grown = script.oracle.result("::apply", function, before, first, *more)
    return script.variables.write(name, grown)


def _lassign(script: Follower, values: Value, *names: Value) -> Value:
    for place, name in enumerate(texts(names)):
        script.variables.write(name, script.oracle.result("::lindex", values, str(place)))
    return script.oracle.result("::lrange", values, str(len(names)), "end")


def _global(script: Follower, *words: Value) -> Value:
    for name in texts(words) if script.variables.namespace is not None else ():
        script.variables.link(name, "")
    return ""


def _variable(script: Follower, name: Value) -> Value:
    script.variables.link(texts([name])[0], script.variables.namespace or "")
    return ""


def _expr(script: Follower, *words: Value) -> Value:
    spaced = [part for word in words for part in (" ", word)]
    return script.formulas.result(script.formulas.parsed(spliced(spaced[1:])))


def _eval(script: Follower, first: Value, *more: Value) -> Value | None:
    code = script.oracle.result("::concat", first, *more)
    return script.for_each_text([code], lambda text: script.run(*text))


def _if(script: Follower, *words: Value) -> Value | None:
    clauses: list[tuple[Value, Value]] = []
    rest = ["elseif", *words]
    while rest[:1] == ["elseif"]:
        body_at = 3 if rest[2:3] == ["then"] else 2
        if len(rest) <= body_at:
            raise CannotLiftError
        clauses.append((rest[1], rest[body_at]))
        rest = rest[body_at + 1 :]
    if rest and len(rest) != (2 if rest[0] == "else" else 1):
        raise CannotLiftError

    def from_clause(at: int) -> Value | None:
        if at == len(clauses):
            return script.run(*texts(rest[-1:])) if rest else ""
        test, body = clauses[at]
        steps = partial(script.run, *texts([body])), partial(from_clause, at + 1)
        return script.paths.either(script.test(test), *steps)

    return from_clause(0)


def _switch(script: Follower, *words: Value) -> Value | None:
    """Tcl's own `switch` says which body each text leads to."""
    options = list(takewhile(SWITCH_OPTIONS.__contains__, words[:-2]))
    if len(words) < 2 or "--" in options[:-1]:
        raise CannotLiftError
    subject, *rest = words[len(options) :]
    arms: Sequence[str] = texts(rest)
    if len(arms) == 1:
        arms = script.split(arms[0])
    elif "--" not in options and any(text.startswith("-") for text in as_choice(subject).texts):
        raise CannotLiftError
    numbered = [f"::list {at}" if at % 2 and arm != "-" else arm for at, arm in enumerate(arms)]
    chosen = script.oracle.result(
        "::switch", *options, subject, script.oracle.result("::list", *numbered)
    )
    return script.for_each_text([chosen], lambda at: script.run(arms[int(at[0])] if at[0] else ""))


def _foreach(script: Follower, *words: Value) -> Value:
    if len(words) < 3 or len(words) % 2 == 0:
        raise CannotLiftError
    (body,) = texts(words[-1:])
    names = [script.split(text) for text in texts(words[:-1:2])]
    lists = words[1::2]
    if not all(names):
        raise CannotLiftError

    def rounds(lengths: Sequence[str]) -> Value:
        count = max(-(-int(size) // len(each)) for size, each in zip(lengths, names, strict=True))
        for number in range(count):
            for values, each in zip(lists, names, strict=True):
                for place, name in enumerate(each, number * len(each)):
                    script.variables.write(
                        name, script.oracle.result("::lindex", values, str(place))
                    )
            script.paths.catching("continue", partial(script.run, body))
        return ""

    lengths = [script.oracle.result("::llength", each) for each in lists]
    script.paths.catching("break", lambda: script.for_each_text(lengths, rounds))
    return ""


def _for(script: Follower, start: Value, test: Value, step: Value, body: Value) -> Value:
    start, test, step, body = texts([start, test, step, body])
    script.run(start)

    def rounds() -> NoReturn:
        for _ in range(_MAX_ROUNDS):
            script.paths.either(script.test(test), str, partial(script.paths.jump, "break"))
            script.paths.catching("continue", partial(script.run, body))
            script.run(step)
        raise CannotLiftError

    script.paths.catching("break", rounds)
    return ""


COMMANDS: dict[str, Callable[..., Value | None]] = {
    "append": partial(_growing, "append"),
    "break": lambda script: script.paths.jump("break"),
    "continue": lambda script: script.paths.jump("continue"),
    "eval": _eval,
    "expr": _expr,
    "for": _for,
    "foreach": _foreach,
    "global": _global,
    "if": _if,
    "incr": _incr,
    "lappend": partial(_growing, "lappend"),
    "lassign": _lassign,
    "return": lambda script, value="": script.give_back(value),
    "set": _set,
    "switch": _switch,
    "variable": _variable,
    "while": lambda script, test, body: _for(script, "", test, "", body),
}

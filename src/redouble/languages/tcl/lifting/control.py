"""Tcl's commands for variables and control, on every path at once.

Each is given words that are known texts, except where a value of the deal's makes sense.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import NoReturn

from redouble.languages.tcl.lifting.footprints import SWITCH_OPTIONS
from redouble.languages.tcl.lifting.scripts import Follower, texts
from redouble.languages.tcl.lifting.syntax import CannotLiftError
from redouble.languages.tcl.lifting.values import Value, as_choice, spliced

Words = Sequence[Value]
_MAX_ROUNDS = 64


def _set(script: Follower, words: Words) -> Value:
    if len(words) not in (1, 2):
        raise CannotLiftError
    (name,) = texts(words[:1])
    return script.variables.write(name, words[1]) if words[1:] else script.variables.read(name)


def _incr(script: Follower, words: Words) -> Value:
    if len(words) not in (1, 2):
        raise CannotLiftError
    (name,) = texts(words[:1])
    before = "0" if script.variables.is_unset(name) else script.variables.read(name)
    parts = before, words[1] if words[1:] else "1"
    if any(script.oracle.number(part).is_double is not False for part in parts):
        raise CannotLiftError
    return script.variables.write(name, script.formulas.operation("+", *parts))


def _growing(command: str, script: Follower, words: Words) -> Value:
    """`append` and `lappend`."""
    if len(words) < 2:
        raise CannotLiftError
    (name,) = texts(words[:1])
    before = "" if script.variables.is_unset(name) else script.variables.read(name)
    function = f"{{value args}} {{::{command} value {{*}}$args}}"
    return script.variables.write(
        name, script.oracle.result("::apply", function, before, *words[1:])
    )


def _lassign(script: Follower, words: Words) -> Value:
    if not words:
        raise CannotLiftError
    for place, name in enumerate(texts(words[1:])):
        script.variables.write(name, script.oracle.result("::lindex", words[0], str(place)))
    return script.oracle.result("::lrange", words[0], str(len(words) - 1), "end")


def _global(script: Follower, words: Words) -> Value:
    for name in texts(words) if script.variables.namespace is not None else ():
        script.variables.link(name, "")
    return ""


def _variable(script: Follower, words: Words) -> Value:
    if len(words) != 1:
        raise CannotLiftError
    script.variables.link(texts(words)[0], script.variables.namespace or "")
    return ""


def _expr(script: Follower, words: Words) -> Value:
    spaced = [part for word in words for part in (" ", word)]
    return script.formulas.result(script.formulas.parsed(spliced(spaced[1:])))


def _eval(script: Follower, words: Words) -> Value | None:
    if not words:
        raise CannotLiftError
    return script.for_each_text(
        [script.oracle.result("::concat", *words)], lambda text: script.run(*text)
    )


def _return(script: Follower, words: Words) -> NoReturn:
    if len(words) > 1:
        raise CannotLiftError
    script.give_back(words[0] if words else "")


def _jump(kind: str, script: Follower, words: Words) -> NoReturn:
    if words:
        raise CannotLiftError
    script.paths.jump(kind)


def _if(script: Follower, words: Words) -> Value | None:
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


def _switch(script: Follower, words: Words) -> Value | None:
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


def _foreach(script: Follower, words: Words) -> Value:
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


def _for(script: Follower, words: Words) -> Value:
    if len(words) != 4:
        raise CannotLiftError
    start, test, step, body = texts(words)
    script.run(start)

    def rounds() -> NoReturn:
        for _ in range(_MAX_ROUNDS):
            script.paths.either(script.test(test), str, partial(script.paths.jump, "break"))
            script.paths.catching("continue", partial(script.run, body))
            script.run(step)
        raise CannotLiftError

    script.paths.catching("break", rounds)
    return ""


def _while(script: Follower, words: Words) -> Value:
    if len(words) != 2:
        raise CannotLiftError
    return _for(script, ["", words[0], "", words[1]])


COMMANDS: dict[str, Callable[[Follower, Words], Value | None]] = {
    "append": partial(_growing, "append"),
    "break": partial(_jump, "break"),
    "continue": partial(_jump, "continue"),
    "eval": _eval,
    "expr": _expr,
    "for": _for,
    "foreach": _foreach,
    "global": _global,
    "if": _if,
    "incr": _incr,
    "lappend": partial(_growing, "lappend"),
    "lassign": _lassign,
    "return": _return,
    "set": _set,
    "switch": _switch,
    "variable": _variable,
    "while": _while,
}

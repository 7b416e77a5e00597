"""The built-in commands of which it is known what code they run and what variables they use."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile

from redouble.languages.tcl.interpreter import Interpreter
from redouble.languages.tcl.lifting.footprints import (
    ON_LISTS,
    PURE_ON_DICTS,
    SOME_PLAIN,
    SOME_TEXT,
    SWITCH_OPTIONS,
    Prover,
    Texts,
    either,
    is_known,
    joined,
    known,
    made_from,
    only,
)
from redouble.languages.tcl.lifting.syntax import CannotLiftError, Parser

Words = Sequence[Texts]

_ON_THE_DECK = {
    *("deck_stack_cards", "deck_stack_hand", "format_deal_compact", "rand", "reset_deck"),
    *("rotatedeal", "stack_cards", "stack_hand", "stacked"),
}
_ON_CHANNELS = {"close", "flush", "open", "puts"}


def is_pure(tcl: Interpreter, parser: Parser, evaluator: str) -> bool:
    """Whether it may be asked about cases that no deal has brought up."""
    prover = Prover(tcl, parser, {}, walk)
    try:
        return prover.footprint(lambda: prover.call(evaluator, [frozenset(["holding"])])).is_pure
    except CannotLiftError:
        return False


def walk(prover: Prover, name: str, words: Words, is_spread: bool) -> Texts:
    """Gives the command's result."""
    if name in ON_LISTS or name in ("break", "continue", "error"):
        return made_from(*words)
    if name == "format":
        is_plain = words and all(is_known(text) and "c" not in text for text in words[0])
        return made_from(*words) if is_plain else SOME_TEXT
    if name in _ON_THE_DECK or name in _ON_CHANNELS:
        prover.is_pure = False
        return SOME_PLAIN if name in _ON_THE_DECK else SOME_TEXT
    if name not in _COMMANDS or is_spread:
        raise CannotLiftError
    try:
        return _COMMANDS[name](prover, *words)
    except TypeError:
        # Tcl will refuse that number of words too.
        raise CannotLiftError from None


def _begin(words: Words, *texts: str) -> bool:
    return list(words[: len(texts)]) == [frozenset([text]) for text in texts]


def _set(prover: Prover, name: Texts, value: Texts | None = None) -> Texts:
    return prover.read(name) if value is None else prover.write(name, value)


def _change(prover: Prover, name: Texts, *words: Texts) -> Texts:
    return prover.write(name, made_from(prover.read(name), *words))


def _unset(prover: Prover, *names: Texts) -> Texts:
    return made_from(*map(prover.read, names))


def _elements(prover: Prover, lists: Texts) -> Texts:
    return either(*(prover.split(text) if is_known(text) else made_from([text]) for text in lists))


def _lassign(prover: Prover, values: Texts, *names: Texts) -> Texts:
    for name in names:
        prover.write(name, either(_elements(prover, values), [""]))
    return made_from(values)


def _foreach(prover: Prover, *words: Texts) -> Texts:
    if len(words) < 3 or len(words) % 2 == 0:
        raise CannotLiftError
    for listed, values in zip(words[:-1:2], words[1::2], strict=True):
        names = prover.split(only(listed))
        # Where one list runs out before another, its variables are empty.
        padding = [""] if len(words) > 3 or len(names) > 1 else []
        prover.write(frozenset(names), either(_elements(prover, values), padding))
    return made_from(prover.run(words[-1]))


def _if(prover: Prover, test: Texts, *words: Texts) -> Texts:
    prover.calculate(test)
    rest = list(words[1:] if _begin(words, "then") else words)
    if not rest:
        raise CannotLiftError
    result = prover.run(frozenset([only(rest.pop(0))]))
    if _begin(rest, "elseif"):
        return either(result, _if(prover, *rest[1:]))
    if len(rest) > 1 and rest[:-1] != [{"else"}]:
        raise CannotLiftError
    return either(result, prover.run(rest[-1]) if rest else [""])


def _switch(prover: Prover, *words: Texts) -> Texts:
    options = list(takewhile(SWITCH_OPTIONS.issuperset, words[:-2]))
    subject, arms = words[len(options) : len(options) + 1], words[len(options) + 1 :]
    if len(arms) == 1:
        arms = tuple(frozenset([text]) for text in prover.split(only(arms[0])))
    elif not subject or (options[-1:] != [{"--"}] and _may_be_option(subject[0])):
        raise CannotLiftError
    return either([""], *(prover.run(body - {"-"}) for body in arms[1::2]))


def _may_be_option(texts: Texts) -> bool:
    return any(text.startswith("-") or not is_known(text[:1]) for text in texts)


def _for(prover: Prover, start: Texts, test: Texts, step: Texts, body: Texts) -> Texts:
    prover.run(start | step)
    return _while(prover, test, body)


def _while(prover: Prover, test: Texts, body: Texts) -> Texts:
    prover.calculate(test)
    prover.run(body)
    return SOME_PLAIN


def _catch(prover: Prover, script: Texts, *names: Texts) -> Texts:
    prover.run(script)
    prover.write(frozenset().union(*names), SOME_TEXT)
    return SOME_PLAIN


def _return(prover: Prover, *words: Texts) -> Texts:
    if len(words) > 1 and not (_begin(words, "-code", "error") and len(words) == 3):
        raise CannotLiftError
    return prover.give_back(words[-1] if words else frozenset([""]))


def _spaced(words: Words) -> Texts:
    return joined([part for word in words for part in (frozenset(" "), word)][1:])


def _link(is_in_namespace: bool, prover: Prover, *names: Texts) -> Texts:
    """`variable` and `global`."""
    if is_in_namespace and len(names) != 1:
        raise CannotLiftError
    home = prover.namespace if is_in_namespace else ""
    for name in map(only, names if prover.is_in_procedure else ()):
        prover.link(name, frozenset([f"{home}::{name}"]))
    return SOME_PLAIN


def _upvar(prover: Prover, level: Texts, outer_name: Texts, name: Texts) -> Texts:
    if level != {"#0"}:
        raise CannotLiftError
    prover.link(only(name), outer_name)
    return SOME_PLAIN


def _match(operands: int, prover: Prover, *words: Texts) -> Texts:
    """`regexp`, `regsub` and `scan`, which set the variables that follow their operands."""
    options = list(takewhile({"-all", "-indices", "-inline", "-line", "-nocase"}.issuperset, words))
    rest = words[len(options) :]
    if _begin(rest, "--"):
        rest = rest[1:]
    elif operands == 3 and (not rest or _may_be_option(rest[0])):
        # Tcl 9 has `regsub -command`.
        raise CannotLiftError
    prover.write(frozenset().union(*rest[operands:]), made_from(*words))
    return made_from(*words)


def _lsort(prover: Prover, *words: Texts) -> Texts:
    if any(text.startswith("-c") for option in words[:-1] for text in known(option)):
        raise CannotLiftError
    return made_from(*words)


def _string(prover: Prover, request: Texts, *words: Texts) -> Texts:
    # `string is -failindex` sets a variable.
    if only(request) == "is" and any(option != {"-strict"} for option in words[1:-1]):
        raise CannotLiftError
    return SOME_PLAIN if only(request) in ("is", "length", "match") else made_from(*words)


def _dict(prover: Prover, request: Texts, *words: Texts) -> Texts:
    if only(request) in PURE_ON_DICTS:
        return made_from(*words)
    if only(request) in ("append", "incr", "lappend", "set", "unset"):
        return _change(prover, *words)
    if only(request) != "for":
        raise CannotLiftError
    return _foreach(prover, *words)


def _array(prover: Prover, request: Texts, name: Texts, *words: Texts) -> Texts:
    if only(request) == "set":
        return _change(prover, name, *words)
    if only(request) not in ("exists", "get", "names", "size", "unset"):
        raise CannotLiftError
    prover.read(name)
    return SOME_TEXT


def _info(prover: Prover, request: Texts, name: Texts) -> Texts:
    if request != {"exists"}:
        raise CannotLiftError
    prover.read(name)
    return SOME_PLAIN


def _outside(requests: set[str], prover: Prover, request: Texts, *words: Texts) -> Texts:
    if not request <= requests:
        raise CannotLiftError
    prover.is_pure = False
    return SOME_PLAIN


def _sleep(prover: Prover, milliseconds: Texts) -> Texts:
    """With one word, `after` runs no events."""
    prover.is_pure = False
    return SOME_TEXT


_COMMANDS: dict[str, Callable[..., Texts]] = {
    "after": _sleep,
    "append": _change,
    "array": _array,
    "catch": _catch,
    "clock": partial(_outside, {"clicks", "microseconds", "milliseconds", "seconds"}),
    "dict": _dict,
    "eval": lambda prover, script: prover.run(script),
    "expr": lambda prover, *words: prover.calculate(_spaced(words)),
    "file": partial(_outside, {"exists"}),
    "for": _for,
    "foreach": _foreach,
    "global": partial(_link, False),
    "if": _if,
    "incr": _change,
    "info": _info,
    "lappend": _change,
    "lassign": _lassign,
    "lmap": _foreach,
    "lset": _change,
    "lsort": _lsort,
    "regexp": partial(_match, 2),
    "regsub": partial(_match, 3),
    "return": _return,
    "scan": partial(_match, 2),
    "set": _set,
    "string": _string,
    "switch": _switch,
    "unset": _unset,
    "upvar": _upvar,
    "variable": partial(_link, True),
    "while": _while,
}

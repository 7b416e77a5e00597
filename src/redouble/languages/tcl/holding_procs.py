"""`holdingProc`: what its parameters' names mean, and so which holdings look alike to it."""

import re
from collections.abc import Sequence

from redouble.bridge.cards import RANKS
from redouble.bridge.errors import InputError
from redouble.bridge.parameters import LENGTH, TEXT
from redouble.languages.tcl.interpreter import Interpreter

KINDS = ("-integer", "-double", "-boolean", "-string")
_BY_INITIAL = {letter: RANKS.index(letter) for letter in "AKQJT"} | {"L": LENGTH, "S": TEXT}
_SPOT = re.compile(r"X0*(1[0-3]|[2-9])(?!\d)")


def install(tcl: Interpreter) -> None:
    def read(*words: str) -> tuple[object, ...]:
        """The words from which the core makes the evaluator."""
        kind, name, parameters, body = _parts(words)
        names = ["".join(tcl.split(each)[:1]) for each in tcl.split(parameters)]
        views = _views(name, names)
        ranks = _ranks(views)
        procedure = tcl.call("::redouble::body_procedure", name, parameters, body)
        role = f"holdings {kind} {ranks} {int(max(views, default=0) >= LENGTH)}"
        return name, kind, procedure, tuple(views), ranks, role

    tcl.define("::redouble::read_holding_proc", read)


def _parts(words: Sequence[str]) -> Sequence[str]:
    if len(words) == 3 and words[0] not in KINDS:
        return KINDS[0], *words
    if len(words) != 4:
        raise InputError('wrong # args: should be "holdingProc ?type? name parameters body"')
    if words[0] not in KINDS:
        raise InputError(f'"{words[0]}" is not a type: -integer, -double, -boolean or -string')
    return words


def _views(procedure: str, parameters: Sequence[str]) -> list[int]:
    named: dict[int, str] = {}
    for parameter in parameters:
        spot = _SPOT.match(parameter.upper())
        view = int(spot[1]) - 2 if spot else _BY_INITIAL.get(parameter[:1].upper())
        if view is None:
            raise InputError(
                f'{procedure} has the parameter "{parameter}", which means nothing to a holding '
                "procedure. A name starts with A, K, Q, J or T for that card, is x2 to x10 for a "
                "spot, or starts with L for the length or S for the holding as a string"
            )
        if view in named:
            raise InputError(
                f'the parameters "{named[view]}" and "{parameter}" of {procedure} mean the same'
            )
        named[view] = parameter
    return list(named)


def _ranks(views: Sequence[int]) -> int:
    """The cards that it can tell from others. A string shows all down to the lowest named."""
    named = [view for view in views if view < LENGTH]
    if TEXT in views and named:
        named = list(range(min(named), len(RANKS)))
    return sum(1 << rank for rank in named)

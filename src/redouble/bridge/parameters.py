"""Reads what a Python function sees of a suit or a shape from the names of its parameters."""

import inspect
from collections.abc import Callable, Mapping
from typing import NamedTuple

from redouble.bridge.cards import RANKS, Suit
from redouble.bridge.results import ResultType

# A function of a holding may see these two, and ranks by their bits, 0 to 12.
LENGTH, TEXT = 13, 14


class AdaptedFunction(NamedTuple):
    """A holding or shape function, in whatever language it was written, and what it sees."""

    name: str
    sees: tuple[int, ...]
    call: Callable[..., object]
    kind: ResultType | None = None


class Vocabulary(NamedTuple):
    """The names that a function's parameters may have, and what each means."""

    subject: str
    meanings: Mapping[str, int]
    summary: str


_RANK_WORDS = "two three four five six seven eight nine ten jack queen king ace"
HOLDING_WORDS = Vocabulary(
    "holding",
    {word: bit for bit, word in enumerate(_RANK_WORDS.split())}
    | {letter: RANKS.index(letter.upper()) for letter in "akqjt"}
    | {f"x{bit + 2}": bit for bit in range(9)}
    | dict.fromkeys(("length", "len", "l"), LENGTH)
    | dict.fromkeys(("holding", "text", "string"), TEXT),
    "ace, king, queen, jack, ten (or a, k, q, j, t), nine to two (or x10 to x2), "
    "length (or len, l) and holding (or text, string)",
)
SHAPE_WORDS = Vocabulary(
    "shape",
    {word: suit for suit in Suit for word in (suit.label, suit.label[0])},
    "spades, hearts, diamonds and clubs (or s, h, d, c)",
)
_KINDS = {
    "bool": ResultType.BOOLEAN,
    "int": ResultType.INTEGER,
    "float": ResultType.FLOAT,
    "str": ResultType.TEXT,
}


def read(function: Callable[..., object], words: Vocabulary) -> AdaptedFunction:
    if not callable(function):
        raise TypeError(
            f"a {words.subject} function is made from a function, not {type(function).__name__}"
        )
    name = getattr(function, "__name__", None) or repr(function)
    try:
        signature = inspect.signature(function)
    except ValueError:
        raise TypeError(f"{name} does not say what its parameters are called") from None
    filled = [each for each in signature.parameters.values() if _is_filled(each, name, words)]
    # Under `from __future__ import annotations` it is already a name.
    annotation = getattr(signature.return_annotation, "__name__", signature.return_annotation)
    return AdaptedFunction(
        name,
        tuple(words.meanings[each.name.lower()] for each in filled),
        _by_position(function, signature, [each.name for each in filled]),
        _KINDS.get(str(annotation)),
    )


def _is_filled(parameter: inspect.Parameter, name: str, words: Vocabulary) -> bool:
    is_known = parameter.name.lower() in words.meanings
    has_default = parameter.default is not parameter.empty
    is_variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    if is_variadic or not (is_known or has_default):
        bare = parameter.replace(annotation=parameter.empty)
        raise TypeError(
            f"{name} has the parameter '{bare}', which means nothing to a {words.subject} "
            f"function. The names are {words.summary}"
        )
    # In `lambda ace, k=k: ...` the k is a loop's variable, not the king.
    if is_known and has_default:
        raise TypeError(
            f"{name} gives '{parameter.name}' a default, but a {words.subject} function fills "
            f"in that name itself: rename the parameter, or drop the default"
        )
    return is_known


def _by_position(
    function: Callable[..., object], signature: inspect.Signature, names: list[str]
) -> Callable[..., object]:
    leading = list(signature.parameters.values())[: len(names)]
    if [each.name for each in leading if each.kind != each.KEYWORD_ONLY] == names:
        return function

    def call(*values: object) -> object:
        bound = signature.bind_partial()
        bound.arguments.update(zip(names, values, strict=True))
        bound.apply_defaults()
        return function(*bound.args, **bound.kwargs)

    return call

"""The words that a player's question adds to Dealer's language: `me`, `partner`, `flat(me)` and
`balanced(me)`, and a class of hands such as `any flat nine`."""

import re
from collections.abc import Iterable

from redouble.bridge.cards import Seat
from redouble.bridge.errors import MalformedError

_SHAPES = {"flat": "any 4333", "balanced": "any 4333 + any 4432 + any 5332"}
_NUMBERS = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
    "twenty",
]  # fmt: skip
_CLASS = re.compile(rf"^\s*(?:any|{'|'.join(_SHAPES)})\b|\(|\bme\b|\bpredeal\b", re.I)
_CONDITION = re.compile(r"\(|\bpredeal\b", re.I)
_PHRASE = re.compile(
    rf"(?:any )?(?:({'|'.join(_SHAPES)}|\d{{4}}) ?)?(?:hand ?)?(?:(?:with |of )?"
    r"(\d\d?)(?:(?: ?- ?| to )(\d\d?)|(\+))?(?:[ -]?(?:points?|hcp|count))?)?"
)


def with_own_words(text: str, seat: Seat, names: Iterable[str] = ()) -> str:
    """In Dealer's own words, but for any that the text or the earlier `names` define."""
    defined = {name.lower() for name in (*names, *re.findall(r"(\w+)\s*=(?!=)", text))}
    for word, own in (("me", seat), ("partner", seat.partner)):
        if word not in defined:
            text = re.sub(rf"\b{word}\b", own.label.lower(), text, flags=re.I)
    for word, shapes in _SHAPES.items():
        if word not in defined:
            call = rf"\b{word}\s*\(\s*(\w+)\s*\)"
            text = re.sub(call, rf"shape(\1, {shapes})", text, flags=re.I)
    return text


def is_class(text: str) -> bool:
    """Whether the text is meant as a class of hands, and not as one hand."""
    return bool(_CLASS.search(text))


def class_condition(text: str) -> str:
    """The condition on `me` that a phrase stands for. A condition stands for itself."""
    if _CONDITION.search(text):
        return text
    words = (str(_NUMBERS.index(w)) if w in _NUMBERS else w for w in re.split(r"\b", text.lower()))
    match = _PHRASE.fullmatch(" ".join("".join(words).split()))
    if not match or not any(match.groups()):
        raise MalformedError(
            f"'{text.strip():.60}' is not a class of hands such as 'any flat 9', "
            "'any balanced 15-17' or 'hcp(me) == 9 and spades(me) >= 5'"
        )
    shape, low, high, is_open = match.groups()
    tests = [
        shape and f"shape(me, {_SHAPES.get(shape, f'any {shape}')})",
        low and f"hcp(me) >= {low}",
        "" if is_open else low and f"hcp(me) <= {high or low}",
    ]
    return " and ".join(filter(None, tests))

"""The shapes of Dealer's preprocessor, as in `shape{north, 5+M(3+2+2+):s>h}`."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from redouble.bridge.errors import MalformedError
from redouble.conditions.evaluators import length
from redouble.conditions.expressions import Expression, ShapeValue
from redouble.conditions.logic import FALSE, all_of, any_of, negation
from redouble.conditions.shapes import ANY_LENGTH, shapes_with
from redouble.languages.dealer.vocabulary import SEATS

# Parses text in which the given names stand for expressions.
ConditionParser = Callable[[str, dict[str, Expression]], Expression]

_LENGTH = re.compile(r"([0-9]|\[[-0-9]+\]|x)([-+]?)([shdcSHDCMm]?)([-+]?)")
_SUITS = {"s": [0], "h": [1], "d": [2], "c": [3], "M": [0, 1], "m": [2, 3]}
_MAX_PATTERNS = 600


class _Pattern(NamedTuple):
    """Four sets of lengths. The first `in_order` have a suit letter, or an empty one."""

    lengths: list[Collection[int]]
    letters: list[str]
    in_order: int


def parse_brace_shape(text: str, parse_condition: ConditionParser) -> Expression:
    name, comma, items = text.strip("{}").partition(",")
    if not comma or name.strip().lower() not in SEATS:
        raise MalformedError("shape{...} starts with north, east, south or west, and a comma")
    seat = SEATS[name.strip().lower()]
    result: Expression = FALSE
    for sign, pattern, condition in _items(items):
        listed = any_of(_placings(seat, pattern, condition, parse_condition))
        result = any_of([result, listed]) if sign == "+" else all_of([result, negation(listed)])
    return result


def _items(text: str) -> list[tuple[str, _Pattern, str]]:
    """A sign with spaces round it parts the items, unless it is a sum within a condition."""
    pieces = ["+", *re.split(r" ([-+]) ", " ".join(text.split()))]
    if len(pieces) > 2 * _MAX_PATTERNS:
        raise MalformedError(f"shape{{...}} may list at most {_MAX_PATTERNS} shapes")
    items: list[tuple[str, _Pattern, str]] = []
    for sign, piece in zip(pieces[::2], pieces[1::2], strict=True):
        shape, _, condition = piece.partition(":")
        if pattern := _pattern(shape.replace(" ", "")):
            items.append((sign, pattern, condition))
        elif items and items[-1][2]:
            items[-1] = (*items[-1][:2], f"{items[-1][2]} {sign} {piece}")
        else:
            raise MalformedError(
                f"'{shape.strip()[:40]}' is not four suit lengths such as 5+xx4-, (4432) or 5M(332)"
            )
    return items


def _pattern(text: str) -> _Pattern | None:
    parts = re.fullmatch(r"([^()]*)(?:\(([^()]+)\))?", text)
    if parts is None or any(_LENGTH.sub("", part) for part in parts.groups("")):
        return None
    ordered, permuted = (_LENGTH.findall(part) for part in parts.groups(""))
    if len(ordered) + len(permuted) != 4 or any(letter for _, _, letter, _ in permuted):
        return None
    lengths = [_lengths(count, before or after) for count, before, _, after in ordered + permuted]
    letters = [letter if letter == "M" else letter.lower() for _, _, letter, _ in ordered]
    return _Pattern(lengths, letters, len(ordered))


def _lengths(count: str, modifier: str) -> Collection[int]:
    if count == "x":
        return ANY_LENGTH
    if count.isdigit():
        return range(
            0 if modifier == "-" else int(count), 14 if modifier == "+" else int(count) + 1
        )
    ranges = re.findall("([0-9])(?:-([0-9]))?", count)
    return {each for low, high in ranges for each in range(int(low), int(high or low) + 1)}


def _placings(
    seat: int, pattern: _Pattern, condition: str, parse_condition: ConditionParser
) -> Iterator[Expression]:
    """One test for each suit that `M` and `m` can stand for."""
    possible = False
    for named in product(*(_SUITS[letter] for letter in pattern.letters if letter)):
        if len(set(named)) < len(named):
            continue
        named_suits, other_suits = iter(named), (suit for suit in range(4) if suit not in named)
        suits = [next(named_suits if letter else other_suits) for letter in pattern.letters]
        shapes = shapes_with(pattern.lengths, [*suits, *other_suits], pattern.in_order)
        possible = possible or bool(shapes.any())
        test = ShapeValue(seat, shapes.astype(np.int32))
        if not condition.strip():
            yield test
            continue
        bound = _SUITS | {
            letter: [suit] for letter, suit in zip(pattern.letters, suits, strict=True)
        }
        letters = [letter for letter in _SUITS if letter in condition]
        for choice in product(*(bound[letter] for letter in letters)):
            names = {
                letter: length(seat, suit) for letter, suit in zip(letters, choice, strict=True)
            }
            yield all_of([test, parse_condition(condition.replace(",", " and "), names)])
    if not possible:
        raise MalformedError("a shape here names a suit twice, or cannot come to 13 cards")

"""Parses the two ways to list shapes.

Dealer's own is `shape(north, any 4333 + 54xx - any 0xxx)`, and its preprocessor's is
`shape{north, 5+M(3+2+2+):s>h}`.
"""

import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from redouble.bridge.errors import MalformedError
from redouble.conditions.evaluators import length
from redouble.conditions.expressions import Expression, ShapeValue
from redouble.conditions.logic import FALSE, all_of, any_of, negation
from redouble.conditions.shapes import ANY_LENGTH, SHAPES, ShapeSet, shapes_with
from redouble.languages.dealer.reader import Reader
from redouble.languages.dealer.vocabulary import SEATS

_PATTERN = re.compile("[0-9x]{4}")
_HINT = "A shape is four lengths from spades to clubs, with x for any length: 5332, 54xx."
# Parses text in which the given names stand for expressions.
ConditionParser = Callable[[str, dict[str, Expression]], Expression]

_LENGTH = re.compile(r"([0-9]|\[[-0-9]+\]|x)([-+]?)([shdcSHDCMm]?)([-+]?)")
_SUITS = {"s": [0], "h": [1], "d": [2], "c": [3], "M": [0, 1], "m": [2, 3]}
_MAX_PATTERNS = 600


def parse_shape_list(reader: Reader) -> ShapeSet:
    """Adds and removes shapes from left to right."""
    shapes = np.zeros(len(SHAPES), dtype=np.bool_)
    after_any = ""
    while True:
        removing = reader.key() == "-"
        if reader.key() in ("+", "-", ","):
            reader.take()
        if any_order := reader.peek().text.lower() == "any":
            reader.take()
        pattern = _pattern(reader)
        if after_any and not (any_order or removing) and _reads_like(pattern, after_any):
            reader.source.warn(
                reader.previous.span,
                f"'any' covers only the shape after it, so {pattern} is in the order "
                "spades, hearts, diamonds, clubs",
                f"For these lengths in any order, write 'any {pattern}'.",
            )
        else:
            after_any = pattern if any_order and not removing else ""
        listed = _shapes(pattern, any_order)
        shapes = shapes & ~listed if removing else shapes | listed
        following = reader.peek().text.lower()
        if following not in ("+", "-", ",", "any") and not _PATTERN.fullmatch(following):
            return shapes


def _pattern(reader: Reader) -> str:
    pattern = reader.peek().text.lower()
    if reader.peek().kind == "string" or not _PATTERN.fullmatch(pattern):
        raise reader.unexpected("a shape", _HINT)
    token = reader.take()
    cards = sum(map(int, pattern.replace("x", "")))
    if cards > 13 or (cards < 13 and "x" not in pattern):
        raise reader.source.error(
            token.span, f"the shape {pattern} has {cards} cards, not 13", _HINT
        )
    return pattern


def _reads_like(pattern: str, earlier: str) -> bool:
    """Written longest first, as shapes in any order are, and as loosely as the earlier one."""
    digits = pattern.rstrip("x")
    descending = digits.isdigit() and list(digits) == sorted(digits, reverse=True)
    return descending and (pattern.isdigit() or not earlier.isdigit())


@lru_cache(maxsize=4096)
def _shapes(pattern: str, any_order: bool) -> ShapeSet:
    lengths = [ANY_LENGTH if digit == "x" else [int(digit)] for digit in pattern]
    return shapes_with(lengths, in_order=0 if any_order else 4)


class _BracePattern(NamedTuple):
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


def _items(text: str) -> list[tuple[str, _BracePattern, str]]:
    """A sign with spaces round it parts the items, unless it is a sum within a condition."""
    pieces = ["+", *re.split(r" ([-+]) ", " ".join(text.split()))]
    if len(pieces) > 2 * _MAX_PATTERNS:
        raise MalformedError(f"shape{{...}} may list at most {_MAX_PATTERNS} shapes")
    items: list[tuple[str, _BracePattern, str]] = []
    for sign, piece in zip(pieces[::2], pieces[1::2], strict=True):
        shape, _, condition = piece.partition(":")
        if pattern := _brace_pattern(shape.replace(" ", "")):
            items.append((sign, pattern, condition))
        elif items and items[-1][2]:
            items[-1] = (*items[-1][:2], f"{items[-1][2]} {sign} {piece}")
        else:
            raise MalformedError(
                f"'{shape.strip()[:40]}' is not four suit lengths such as 5+xx4-, (4432) or 5M(332)"
            )
    return items


def _brace_pattern(text: str) -> _BracePattern | None:
    parts = re.fullmatch(r"([^()]*)(?:\(([^()]+)\))?", text)
    if parts is None or any(_LENGTH.sub("", part) for part in parts.groups("")):
        return None
    ordered, permuted = (_LENGTH.findall(part) for part in parts.groups(""))
    if len(ordered) + len(permuted) != 4 or any(letter for _, _, letter, _ in permuted):
        return None
    lengths = [_lengths(count, before or after) for count, before, _, after in ordered + permuted]
    letters = [letter if letter == "M" else letter.lower() for _, _, letter, _ in ordered]
    return _BracePattern(lengths, letters, len(ordered))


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
    seat: int, pattern: _BracePattern, condition: str, parse_condition: ConditionParser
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

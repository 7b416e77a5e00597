"""Dealer's shape lists, as in `shape(north, any 4333 + 54xx - any 0xxx)`."""

import re
from functools import lru_cache

import numpy as np

from redouble.conditions.shapes import ANY_LENGTH, SHAPES, ShapeSet, shapes_with
from redouble.languages.dealer.reader import Reader

_PATTERN = re.compile("[0-9x]{4}")
_HINT = "A shape is four lengths from spades to clubs, with x for any length: 5332, 54xx."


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

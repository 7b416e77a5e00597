"""What is known of the text of a word, in code that has not run yet.

It is a set of texts, in which PLAIN and ANY stand for parts that are not known. A PLAIN part, such
as a number or a holding, has no character with which `expr` could run code or read a variable.
"""

import re
from collections.abc import Iterable
from itertools import product
from math import prod
from typing import TypeAlias

from redouble.languages.tcl.lifting.syntax import CannotLiftError

Texts: TypeAlias = frozenset[str]

PLAIN, ANY = "\ue000", "\ue001"
SOME_PLAIN, SOME_TEXT = frozenset([PLAIN]), frozenset([ANY])
_MAX_TEXTS = 32
_NOT_PLAIN = re.compile(rf"[\[$(\\{ANY}]")


def made_from(*sources: Iterable[str]) -> Texts:
    """What cutting, joining and quoting them can give."""
    return SOME_TEXT if any(_NOT_PLAIN.search(t) for each in sources for t in each) else SOME_PLAIN


def either(*choices: Iterable[str]) -> Texts:
    texts = frozenset().union(*choices)
    is_vague = len(texts) > _MAX_TEXTS or PLAIN in texts or ANY in texts
    return made_from(texts) if is_vague else texts


def joined(parts: list[Texts]) -> Texts:
    if prod(map(len, parts)) > _MAX_TEXTS:
        parts = [part if len(part) == 1 else made_from(part) for part in parts]
    return frozenset(map("".join, product(*parts)))


def is_known(text: str) -> bool:
    return PLAIN not in text and ANY not in text


def known(texts: Texts) -> Texts:
    if not all(map(is_known, texts)):
        raise CannotLiftError
    return texts


def only(texts: Texts) -> str:
    if len(known(texts)) != 1:
        raise CannotLiftError
    return next(iter(texts))

"""The words of GIB's default and hand-record formats: hands, seats, calls, cards and commands."""

import re
from difflib import get_close_matches

from redouble.bridge.auctions import CALL_SPELLINGS
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Card, Seat, plain
from redouble.bridge.errors import InputError, MalformedError
from redouble.formats.text import FileLine

_ASIDE = re.compile(r"\([^()]*\)|#.*|^\s*[%;].*")
_RANKS = r"(?:[2-9TJQKAX]|10)*"
_HOLDING = re.compile(f"[SHDC]?(?:{_RANKS}|[-–—])")
_NAMES = (*Seat.__members__, "NONE", "LOVE", "NEITHER", "ALL", "BOTH")
_LONG_CALLS = ("QUIT", *(call for call in CALL_SPELLINGS if len(call) > 2))
_SIDES = {"S": Vulnerability.NORTH_SOUTH, "W": Vulnerability.EAST_WEST}


def words_of(line: FileLine, *, warns: bool = True) -> list[FileLine]:
    """Without comments, meanings in brackets, and any remark in prose after the answers."""
    words = re.findall(r"[^\s,;]+", _ASIDE.sub(" ", line.text))
    end = _start_of_remark(words)
    if warns and any(map(_is_call_or_card, words[end:])):
        line.warn(f"this is taken as a remark: {' '.join(words[end:])[:80]}")
    return [line._replace(text=word) for word in words[:end]]


def _start_of_remark(words: list[str]) -> int:
    start = next((n for n, word in enumerate(words) if n and _is_prose(word)), len(words))
    # As in "s south is the dealer" and "sq W leads".
    while 1 < start < len(words) and (
        plain(words[start - 1]) in (*_NAMES, "IS")
        or (is_seat(words[start - 1]) and _is_call_or_card(words[start - 2]))
    ):
        start -= 1
    return start


def _is_prose(word: str) -> bool:
    """A slip such as "pas" is not, since it must be asked for again."""
    text = plain(word)
    if text in _NAMES or re.fullmatch(f"[SHDC]{{0,2}}{_RANKS}", text):
        return False
    is_word = re.fullmatch(r"[^\W\d_](?:[^\W\d_]|['’]){2,}[.:!]?", text)
    return bool(is_word) and not get_close_matches(text, _LONG_CALLS, cutoff=0.7)


def _is_call_or_card(word: str) -> bool:
    try:
        return plain(word) in CALL_SPELLINGS or bool(Card.parse(word))
    except InputError:
        return False


def is_hand(word: str) -> bool:
    """Whether it is meant as one, with whatever cards."""
    holdings = plain(word).split(".")
    return len(holdings) == 4 and len(word) > 8 and sum(map(_is_holding, holdings)) >= 3


def _is_holding(text: str) -> bool:
    return bool(_HOLDING.fullmatch(text))


def is_seat(word: str) -> bool:
    return any(plain(word) in (seat.letter, seat.name) for seat in Seat)


def parse_vulnerability(word: str) -> Vulnerability:
    """Any seat stands for its side."""
    try:
        return _SIDES.get(plain(word)) or Vulnerability.parse(word)
    except MalformedError:
        raise MalformedError(f"'{word[:40]}' is not a vulnerability: -, N, E or B") from None

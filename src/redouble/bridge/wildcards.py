"""A hand described by named cards and wildcards."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from redouble.bridge.cards import HAND_SIZE, RANKS, WHOLE_SUIT, Suit, holding_in, parse_holding
from redouble.bridge.errors import IllegalError, MalformedError

HONOURS = parse_holding("AKQJT")
SMALL_CARDS = WHOLE_SUIT - HONOURS

_SUIT_MARKS = dict(zip("SHDC♠♥♦♣♤♡♢♧", [*Suit] * 3, strict=True))
_WORD = re.compile(r"[♠♥♦♣♤♡♢♧]\s*[^\s,;♠♥♦♣♤♡♢♧]*|[^\s,;♠♥♦♣♤♡♢♧]+")
_PLAIN = str.maketrans("–—", "--", "\ufe0e\ufe0f")
_HINT = "Each word is a suit, or * for any, then its cards with no spaces: SAK?? HHx *H"


class Wanted(NamedTuple):
    """The cards wanted of one suit, or of any. `named` is a holding; the rest are wildcards."""

    named: int = 0
    honours: int = 0
    small: int = 0
    any: int = 0
    is_void: bool = False

    @property
    def size(self) -> int:
        return self.named.bit_count() + self.honours + self.small + self.any


@dataclass(frozen=True)
class Wildcards:
    """A described hand. One fits if it has the cards named, and another card for each wildcard."""

    suits: tuple[Wanted, ...]
    anywhere: Wanted

    @classmethod
    def parse(cls, text: str) -> "Wildcards":
        """`SAK?? HHx *H`, or `AK??.Hx.. *H`: `?` is any card, `H` an honour and `x` a small one."""
        marks: dict[Suit | None, list[str]] = {suit: [] for suit in (*Suit, None)}
        for word in _WORD.findall(text.translate(_PLAIN).upper().replace("10", "T")):
            for suit, cards in _groups("".join(word.split())):
                marks[suit] += cards
        if not any(marks.values()):
            raise MalformedError(f"no card is named. {_HINT}")
        *suits, anywhere = (_wanted(cards, suit) for suit, cards in marks.items())
        if (hand := cls(tuple(suits), anywhere)).size > HAND_SIZE:
            raise IllegalError(f"'{text[:80]}' asks for {hand.size} cards, and a hand has 13")
        return hand

    @property
    def size(self) -> int:
        return sum(each.size for each in (*self.suits, self.anywhere))

    def matches(self, cards: int) -> bool:
        holdings = [holding_in(cards, suit) for suit in Suit]
        honours, small = map(sum, zip(*map(spares, self.suits, holdings), strict=True))
        return (
            all(map(fits, self.suits, holdings))
            and honours >= self.anywhere.honours
            and small >= self.anywhere.small
            and cards.bit_count() >= self.size
        )


def fits(wanted: Wanted, holding: int) -> bool:
    if wanted.is_void:
        return not holding
    return holding & wanted.named == wanted.named and min(spares(wanted, holding)) >= 0


def spares(wanted: Wanted, holding: int) -> tuple[int, int]:
    """The most honours, and the most small cards, that the suit can give to wildcards of any suit.

    By Hall's theorem, a hand that has enough cards in all can meet both needs at once if it can
    meet each alone.
    """
    unnamed = holding & ~wanted.named
    honours = (unnamed & HONOURS).bit_count() - wanted.honours
    small = (unnamed & SMALL_CARDS).bit_count() - wanted.small
    cards = honours + small - wanted.any
    return min(honours, cards), min(small, cards)


def _groups(word: str) -> Iterator[tuple[Suit | None, str]]:
    if "." in word:
        if word.count(".") != 3:
            raise MalformedError(f"'{word[:40]}' is not four suits with dots between")
        yield from zip(Suit, word.split("."), strict=True)
    elif len(word) == 2 and word[0] in RANKS and word[1] in _SUIT_MARKS:
        yield _SUIT_MARKS[word[1]], word[0]
    elif word[0] not in (*_SUIT_MARKS, "*") or len(word) == 1:
        raise MalformedError(f"'{word[:40]}' is not a suit and its cards. {_HINT}")
    elif word[0] in "SHDC" and re.search(f"H[{RANKS}]|[SDC]", word[1:]):
        raise MalformedError(
            f"put a space before each suit of '{word[:40]}': inside a word, H is an honour"
        )
    else:
        yield _SUIT_MARKS.get(word[0]), word[1:]


def _wanted(marks: list[str], suit: Suit | None) -> Wanted:
    counts = Counter(marks)
    ranks = "".join(mark for mark in marks if mark not in "HX?-")
    if strange := next((mark for mark in ranks if mark not in RANKS), None):
        raise MalformedError(f"'{strange}' is not a rank or a wildcard: ?, H or x")
    if suit is None and (ranks or counts["-"]):
        raise MalformedError(f"'{ranks[:1] or '-'}' needs a suit. {_HINT}")
    if suit is not None and (twice := next((rank for rank in ranks if counts[rank] > 1), None)):
        raise IllegalError(f"the card {suit.letter}{twice} is named twice")
    wanted = Wanted(parse_holding(ranks), counts["H"], counts["X"], counts["?"], "-" in counts)
    if suit is not None:
        _check_suit(wanted, suit)
    return wanted


def _check_suit(wanted: Wanted, suit: Suit) -> None:
    if wanted.is_void and wanted.size:
        raise IllegalError(f"the hand cannot both hold {suit.label} and be void in them")
    for kind, cards, count in (
        ("honours", HONOURS, wanted.honours),
        ("small cards", SMALL_CARDS, wanted.small),
    ):
        if (wanted.named & cards).bit_count() + count > cards.bit_count():
            raise IllegalError(f"there are only {cards.bit_count()} {kind} in {suit.label}")

"""Reads and writes one hand as text, such as AKQ2.J93.T84.Q76."""

import re
from functools import lru_cache

from redouble.bridge.cards import Suit, cards_of, holding_text, parse_holding, plain
from redouble.bridge.errors import IllegalError, MalformedError

VOIDS = ("", "-", "–", "—")
# Gives SAK2, HQ and C43 for SAK2HQC43. What stands before the first letter is a part too.
split_at_suit_letters = re.compile("[SHDC][^SHDC]*|[^SHDC]+").findall


def hand_text(cards: int) -> str:
    return (
        f"{holding_text(cards & 0xFFFF)}.{holding_text(cards >> 16 & 0xFFFF)}."
        f"{holding_text(cards >> 32 & 0xFFFF)}.{holding_text(cards >> 48)}"
    )


def parse_hand(text: str, whose: str) -> int:
    """Any number of cards. An error calls the hand `whose`, such as "North's hand"."""
    if text in VOIDS:
        return 0
    holdings = text.split(".") if "." in text else _by_suit_letters(plain(text))
    if len(holdings) != 4:
        raise MalformedError(f"{whose} '{text[:40]}' is not four suits with dots between")
    try:
        return sum(map(_parse_suit, holdings, range(4)))
    except (MalformedError, IllegalError) as error:
        raise type(error)(f"{whose}: {error}") from None


def _by_suit_letters(text: str) -> list[str]:
    """The four holdings, if the suits are in order. Otherwise too many words would be hands."""
    suits = {part[0]: part for part in split_at_suit_letters(text)}
    parts = [suits.get(suit.letter, "") for suit in Suit]
    return [part[1:] for part in parts] if "".join(parts) == text else []


@lru_cache(maxsize=1 << 15)
def _parse_suit(text: str, suit: int) -> int:
    letter = Suit(suit).letter
    ranks = plain(text).removeprefix(letter)
    if ranks in VOIDS:
        return 0
    try:
        return cards_of(parse_holding(ranks), suit)
    except IllegalError:
        ranks = ranks.replace("10", "T")
        twice = next(rank for place, rank in enumerate(ranks) if rank in ranks[:place])
        raise IllegalError(f"the card {letter}{twice} is there twice") from None

"""Counts, chances and lists as they stand in a sentence."""

from collections.abc import Iterable

_TO_TEN = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# By a count of cards or tricks, and by a card's rank.
NUMBERS = (*_TO_TEN, "eleven", "twelve", "thirteen")
RANK_NAMES = (*_TO_TEN, "jack", "queen", "king", "ace")


def plural(count: float, noun: str) -> str:
    """`trick` or `tricks`."""
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str) -> str:
    """`1 deal` or `2,000 deals`."""
    return f"{count:,} {plural(count, noun)}"


def percent(share: float, places: int = 1) -> str:
    """Only a certainty shows as 100 or 0."""
    least = 1 / 10**places
    shown = min(max(100 * share, least), 100 - least) if 0 < share < 1 else 100 * share
    return f"{shown:.{places}f} %"


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """`a, b and c`."""
    words = [str(item) for item in items]
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def in_words(text: str) -> str:
    """For a caption, where short_clubs is better as two words."""
    text = " ".join(text.split())
    return (text.replace("_", " ").strip() or text) if text.isidentifier() else text

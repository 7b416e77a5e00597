"""Counts and lists as they stand in a sentence."""

from collections.abc import Iterable


def plural(count: float, noun: str) -> str:
    """`trick` or `tricks`."""
    return noun if count == 1 else f"{noun}s"


def counted(count: int, noun: str) -> str:
    """`1 deal` or `2,000 deals`."""
    return f"{count:,} {plural(count, noun)}"


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """`a, b and c`."""
    words = [str(item) for item in items]
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def in_words(text: str) -> str:
    """For a caption, where short_clubs is better as two words."""
    text = " ".join(text.split())
    return (text.replace("_", " ").strip() or text) if text.isidentifier() else text

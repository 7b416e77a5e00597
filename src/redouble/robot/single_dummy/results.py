"""A line of play, as it is told to the user."""

from typing import NamedTuple

from redouble.bridge.cards import Card


class Target(NamedTuple):
    """Layouts on which a line works, by the hand on declarer's left as it was dealt.

    `notation` is like "35C 35D 11H 44S + C9 SJ ST - CK CQ": the least and most cards of each suit,
    then cards held and cards not held. `words` is like "West has 2-3 spades and the ♣9".
    """

    notation: str
    words: str


class DeclarerPlan(NamedTuple):
    """A line that starts with `card` and aims at `tricks` for the whole deal.

    It was chosen on `samples` layouts. `chance` and its 95 % `interval` are measured on
    `fresh_samples` others, or are exact if every possible layout was counted. `coverage` is the
    share of that chance that lies in the `targets`. Unless `is_exhaustive`, the allowance cut the
    search short, and a better line may exist.
    """

    card: Card
    tricks: int
    chance: float
    interval: tuple[float, float]
    samples: int
    fresh_samples: int
    nodes: int
    targets: tuple[Target, ...]
    is_exhaustive: bool
    coverage: float = 1.0

"""What a player might say of the defenders' hands as dealt, and the layouts of which it is true."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from redouble.bridge.cards import WHOLE_PACK, Card, Suit, cards_in
from redouble.bridge.positions import SUITS
from redouble.bridge.views import PlayerView
from redouble.bridge.wording import NUMBERS
from redouble.robot.play.holdings import LENGTH, Hands, Numbers, holdings_of
from redouble.robot.single_dummy.searches import Verdicts
from redouble.robot.single_dummy.words.phrases import card_name

_NINE, _TEN = 9, 10


class LayoutFact(NamedTuple):
    """One that `is_plain` is told in preference to another that fits a little better."""

    words: str
    holds: Verdicts
    is_plain: bool = True


def facts_of(view: PlayerView, wests: Hands) -> Iterator[LayoutFact]:
    """The plainest first."""
    easts = wests ^ np.uint64(WHOLE_PACK ^ view.hand ^ view.dummy)
    hands = {view.declarer.after().label: wests, view.declarer.after(3).label: easts}
    lengths = {name: LENGTH[holdings_of(held)] for name, held in hands.items()}
    west, east = lengths.values()
    honours = [card for card in cards_in(view.unseen) if _matters(view, card)]
    for card in honours:
        for name, held in hands.items():
            yield LayoutFact(f"{name} has the {card_name(card)}", held & _bits(card) > 0)
    for suit in Suit:
        yield from _breaks("trumps" if suit == view.trump else suit.label, west[suit], east[suit])
    for card in honours:
        yield from _guards(card, np.where(wests & _bits(card), west[card.suit], east[card.suit]))
    for high, low in (pair for pair in pairwise(honours) if pair[0].suit == pair[1].suit):
        both = _bits(high) | _bits(low)
        for name, held in hands.items():
            start = f"{name} has the {card_name(high)}"
            yield LayoutFact(f"{start} or {card_name(low)}", held & both > 0, is_plain=False)
            yield LayoutFact(f"{start} and {card_name(low)}", held & both == both, is_plain=False)
    for name, by_suit in lengths.items():
        for suit in Suit:
            yield from _lengths(name, suit, by_suit[suit])


def _bits(card: Card) -> np.uint64:
    return np.uint64(1 << card.bit)


def _matters(view: PlayerView, card: Card) -> bool:
    """Whether it is an honour that beats a useful card. Any other would stand in for a length."""
    ours = (view.held(view.declarer) | view.held(view.dummy_seat)) & SUITS[card.suit]
    return card.rank >= _TEN and any(_NINE <= own.rank < card.rank for own in cards_in(ours))


def _breaks(name: str, west: Numbers, east: Numbers) -> Iterator[LayoutFact]:
    out, longer = int(west[0] + east[0]), np.maximum(west, east)
    for most in range((out + 1) // 2, out):
        verb = "break" if 2 * most <= out + 1 else "are no worse than"
        yield LayoutFact(f"{name} {verb} {most}-{out - most}", longer <= most)
        worse = " or worse" if most + 1 < out else ""
        yield LayoutFact(f"{name} break {most + 1}-{out - most - 1}{worse}", longer > most)


def _guards(card: Card, lengths: Numbers) -> Iterator[LayoutFact]:
    """`lengths` are those of whoever holds the card."""
    start = f"the {card_name(card)} is"
    yield LayoutFact(f"{start} singleton", lengths == 1, is_plain=False)
    yield LayoutFact(f"{start} singleton or doubleton", lengths <= 2, is_plain=False)
    yield LayoutFact(f"{start} in a holding of three or fewer", lengths <= 3, is_plain=False)
    for least in (3, 4):
        words = f"{start} in a holding of {NUMBERS[least]} or more"
        yield LayoutFact(words, lengths >= least, is_plain=False)


def _lengths(name: str, suit: Suit, lengths: Numbers) -> Iterator[LayoutFact]:
    yield LayoutFact(f"{name} is void in {suit.label}", lengths == 0)
    yield LayoutFact(f"{name} has at most one {suit.label[:-1]}", lengths <= 1)
    for least in range(2, int(lengths.max()) + 1):
        words = f"{name} has at least {NUMBERS[least]} {suit.label}"
        yield LayoutFact(words, lengths >= least, is_plain=False)

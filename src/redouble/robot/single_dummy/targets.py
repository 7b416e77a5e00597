"""Describes the layouts on which a line works, by suit lengths and key cards."""

from collections.abc import Iterator
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

import numpy as np

from redouble.bridge.cards import RANKS, SUIT_SYMBOLS, Suit, cards_in
from redouble.bridge.positions import SUITS
from redouble.bridge.wording import listed
from redouble.robot.play.holdings import Hands, Numbers
from redouble.robot.play.results import Target
from redouble.robot.single_dummy.searches import Kinds, Verdicts, singles

_MOST_TARGETS, _STARTS = 8, 6
# Once there is a target, another must add this share of the line's chance.
_LEAST_SHARE = 0.002


class _Clause(NamedTuple):
    """West holds from `least` to `most` of these cards. A key card is a clause of its own."""

    cards: int
    least: int
    most: int

    def holds(self, wests: Hands) -> Verdicts:
        counts = np.bitwise_count(wests & np.uint64(self.cards))
        verdicts: Verdicts = (counts >= self.least) & (counts <= self.most)
        return verdicts


class Outcomes(NamedTuple):
    """Layouts by the hand on declarer's left, with their weights, and whether a line `wins`."""

    wests: Hands
    weights: Numbers
    wins: Verdicts


def targets_of(kinds: Kinds, known: Outcomes, sample: Outcomes) -> tuple[tuple[Target, ...], float]:
    """The line wins on every `known` layout of each target: one of each kind, or those tried. Also
    the share of its wins in the sample that the targets cover."""
    left = np.where(sample.wins, sample.weights, 0)
    if not (whole := int(left.sum())):
        west = int(known.wests[known.wins][0])
        return (_described(kinds, known, next(_boxes(kinds, known, west))),), 0.0
    targets: list[Target] = []
    while left.any() and len(targets) < _MOST_TARGETS:
        starts = sample.wests[left > 0][:_STARTS].tolist()
        boxes = [box for west in starts for box in _boxes(kinds, known, west)]
        inside = [_inside(box, sample.wests) for box in boxes]
        gains = [int(left[each].sum()) for each in inside]
        best = gains.index(max(gains))
        if targets and gains[best] < _LEAST_SHARE * whole:
            break
        targets.append(_described(kinds, known, boxes[best]))
        left = np.where(inside[best], 0, left)
    return tuple(targets), 1 - int(left.sum()) / whole


def _inside(box: list[_Clause], wests: Hands) -> Verdicts:
    return reduce(np.logical_and, (each.holds(wests) for each in box), np.ones(len(wests), bool))


def _boxes(kinds: Kinds, known: Outcomes, west: int) -> Iterator[list[_Clause]]:
    """Sets of clauses that are true of this hand and of no layout that is known to be lost."""
    lost = known.wests[~known.wins]
    keys, lengths, next_named = [], [], dict[_Clause, _Clause]()
    for group in kinds.groups:
        # So many named cards say that West has at least, or at most, so many of the group.
        held, lacked = singles(group & west)[::-1], singles(group & ~west)[::-1]
        for count, card in enumerate(held, 1):
            keys.append((_Clause(card, 1, 1), _Clause(group, count, 13)))
        for count, card in enumerate(lacked, 1):
            keys.append((_Clause(card, 0, 0), _Clause(group, 0, len(held) + len(lacked) - count)))
        next_named.update(pairwise(_Clause(card, 1, 1) for card in held))
        next_named.update(pairwise(_Clause(card, 0, 0) for card in lacked))
    for suit in SUITS:
        length = (west & suit).bit_count()
        bounds = [_Clause(suit, least, 13) for least in range(1, length + 1)]
        bounds += [_Clause(suit, 0, most) for most in range(length, 13)]
        lengths += [(bound, bound) for bound in bounds]
    keys.sort(key=lambda pair: (pair[0].cards.bit_length() - 1) % 16)
    lengths.sort(key=lambda pair: int(pair[0].holds(known.wests) @ known.weights))
    ruled_out = {
        said: int.from_bytes(np.packbits(~implied.holds(lost)).tobytes())
        for said, implied in keys + lengths
    }
    every = reduce(or_, ruled_out.values(), 0)
    spots = [pair for pair in keys if (pair[0].cards.bit_length() - 1) % 16 < RANKS.index("T")]
    for order in (keys + lengths, spots + lengths + keys[len(spots) :]):
        box = [said for said, _ in order]
        for clause in list(box):
            # Only a group's lowest named card may go, or those that stay would not add up.
            if next_named.get(clause) in box:
                continue
            if reduce(or_, (ruled_out[each] for each in box if each != clause), 0) == every:
                box.remove(clause)
        yield box


def _described(kinds: Kinds, known: Outcomes, box: list[_Clause]) -> Target:
    held = sum(each.cards for each in box if each.cards not in SUITS and each.least)
    lacked = sum(each.cards for each in box if each.cards not in SUITS and not each.most)
    bounds = [each for each in box if each.cards in SUITS]
    room = [
        _Clause(group, (group & held).bit_count(), (group & ~lacked).bit_count())
        for group in kinds.groups
    ]
    wests = known.wests[_inside(bounds + room, known.wests)]
    ranges, phrases = [], []
    for suit in Suit:
        lengths = np.bitwise_count(wests & np.uint64(SUITS[suit]))
        least, most = int(lengths.min()), int(lengths.max())
        ranges.append(f"{least}{'-' if most > 9 else ''}{most}{suit.letter}")
        if any(each.cards == SUITS[suit] for each in bounds):
            phrases.append(_length_in_words(least, most, suit))
    notation = ranges[::-1]
    for sign, cards in (("+", held), ("-", lacked)):
        if cards:
            notation += [sign, *map(str, sorted(cards_in(cards), key=lambda card: -card.suit))]
    west, east = (kinds.view.declarer.after(places).label for places in (1, 3))
    claims = [(west, phrases + _cards_in_words(held)), (east, _cards_in_words(lacked))]
    words = ", and ".join(f"{seat} has {listed(things)}" for seat, things in claims if things)
    return Target(" ".join(notation), words or "the cards lie in any way")


def _length_in_words(least: int, most: int, suit: Suit) -> str:
    if least != most:
        return f"{least}-{most} {suit.label}"
    return f"1 {suit.label[:-1]}" if most == 1 else f"{most or 'no'} {suit.label}"


def _cards_in_words(cards: int) -> list[str]:
    return [
        f"the {SUIT_SYMBOLS[suit]}{ranks}"
        for suit in Suit
        if (ranks := "".join(RANKS[card.rank - 2] for card in cards_in(cards & SUITS[suit])))
    ]

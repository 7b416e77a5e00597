"""Sorts the possible layouts into kinds, within which a line cannot tell them apart."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import comb

import numpy as np
from numpy.typing import NDArray

from redouble import _native
from redouble.bridge.cards import HAND_SIZE
from redouble.bridge.positions import SUITS
from redouble.bridge.views import PlayerView
from redouble.robot.play.holdings import Hands, Numbers

Verdicts = NDArray[np.bool_]


def singles(cards: int) -> list[int]:
    """Each card as a set of its own, lowest first."""
    return [1 << bit for bit in range(cards.bit_length()) if cards >> bit & 1]


@dataclass(frozen=True)
class Kinds:
    """The possible layouts, sorted into kinds that the search need not tell apart.

    The defenders' cards fall into groups, with no card of declarer's side between those of a
    group. A kind is how many of each group West holds, West being whoever is on declarer's left.

    `demoted` are declarer's and dummy's cards that count as lower than all the defenders', which
    joins groups. If `is_exact`, each card is a group and each layout a kind.
    """

    view: PlayerView
    demoted: int = 0
    is_exact: bool = False

    @cached_property
    def native(self) -> _native.PlayView:
        view = self.view
        leader, needed = (view.trick_leader - view.declarer) % 4, view.tricks_needed
        demoted = self.demoted & sum(suit for suit in SUITS if suit & self._theirs) & ~self._gone
        native = _native.PlayView(
            self._own, self._theirs, demoted, self.is_exact, view.trump, leader, needed
        )
        for card in view.trick:
            native = native.after(card.bit)
        return native

    @cached_property
    def known(self) -> int:
        """West's cards as dealt that are the same in every layout."""
        view, voids = self.view, self.view.history.voids
        return view.seen[view.declarer.after()] | view.unseen & voids[view.declarer.after(3)]

    @cached_property
    def groups(self) -> list[int]:
        """Only their cards that either defender may hold. Within a suit, lowest first."""
        view, voids = self.view, self.view.history.voids
        free = view.unseen & ~(voids[view.declarer.after()] | voids[view.declarer.after(3)])
        if self.is_exact:
            return singles(free)
        return [run & free for suit in SUITS for run in self._runs(suit) if run & free]

    @cached_property
    def count(self) -> int:
        ways = [1]
        for group in self.groups:
            ways = np.convolve(ways, [1] * (group.bit_count() + 1)).tolist()
        return ways[self._room]

    @cached_property
    def wests(self) -> Hands:
        """One of each kind, as dealt, in rising order."""
        hands, later = np.zeros(1, np.uint64), sum(self.groups).bit_count()
        for group in self.groups:
            later -= group.bit_count()
            hands = (hands[:, None] | _lowest_cards(group)).ravel()
            wanting = self._room - np.bitwise_count(hands).astype(np.int64)
            hands = hands[(wanting >= 0) & (wanting <= later)]
        return np.sort(hands | np.uint64(self.known))

    @cached_property
    def sizes(self) -> Numbers:
        """How many layouts there are of each kind."""
        sizes = np.ones(self.count, np.int64)
        for group in self.groups:
            ways = np.array([comb(group.bit_count(), n) for n in range(group.bit_count() + 1)])
            sizes *= ways[np.bitwise_count(self.wests & np.uint64(group))]
        return sizes

    def numbers(self, wests: Hands) -> Numbers:
        """Each hand's kind, as a place in `wests`."""
        forms = np.full(len(wests), self.known, np.uint64)
        for group in self.groups:
            forms |= _lowest_cards(group)[np.bitwise_count(wests & np.uint64(group))]
        return np.searchsorted(self.wests, forms)

    def coarser(self, suit: int) -> "Kinds | None":
        """With the two lowest groups of the suit joined, if it has two."""
        runs = self._runs(suit)
        if len(runs) < 2:
            return None
        between = sum(self._own) & suit & (runs[1] & -runs[1]) - 1 & -(runs[0] & -runs[0])
        return replace(self, demoted=self.demoted | between)

    @property
    def _room(self) -> int:
        return HAND_SIZE - self.known.bit_count()

    @cached_property
    def _own(self) -> tuple[int, int]:
        """Declarer's and dummy's cards as the trick began."""
        return self.view.hand & ~self._gone, self.view.dummy & ~self._gone

    @cached_property
    def _theirs(self) -> int:
        return sum(SUITS) & ~(self._gone | sum(self._own))

    @cached_property
    def _gone(self) -> int:
        return sum(self.view.history.spent) - sum(1 << card.bit for card in self.view.trick)

    def _runs(self, suit: int) -> list[int]:
        runs = [0]
        for card in singles(suit & ~(self._gone | self.demoted)):
            if card & self._theirs:
                runs[-1] |= card
            else:
                runs.append(0)
        return [run for run in runs if run]


def _lowest_cards(group: int) -> Hands:
    """By their number."""
    return np.cumsum(np.array([0, *singles(group)], np.uint64))

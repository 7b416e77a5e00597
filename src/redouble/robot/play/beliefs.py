"""The layouts that fit all that a player has seen, and how likely each is."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from redouble.bridge.annotations import Remark
from redouble.bridge.cards import Seat, holding_in
from redouble.bridge.views import PlayerView
from redouble.generator.seeds import derived_seed
from redouble.robot.bidding.book import SystemPair
from redouble.robot.play.evidence import CallEvidence, CardEvidence, call_evidence, card_evidence
from redouble.robot.play.holdings import (
    LENGTH,
    MOST_POINTS,
    POINTS,
    SHAPES,
    Hands,
    Numbers,
    Weights,
    hands_of,
    holdings_of,
    parts_of,
    shape_numbers,
    shapes_of,
    total,
)
from redouble.robot.play.settings import PlaySettings
from redouble.robot.sampling import WeightedRandom, effective_size

# Layouts are chosen from a pool, which grows until it is worth several equal draws for each.
_POOL, _POOL_A_LAYOUT, _WORTH_A_LAYOUT, _MOST_POOLS = 2048, 4, 3, 8
# Before dummy is seen, this many quick tries stand behind each layout of the pool.
_TRIES_A_BLIND_LAYOUT = 8
_HEAVIEST = 2**20


class Layouts(NamedTuple):
    """A weighted sample of the ways that the cards may lie.

    `hands` are by layout and seat, as dealt. No two are alike, and they come in random order.
    `weights` are whole numbers above 0. If `is_complete`, no other layout is possible.
    """

    hands: Hands
    weights: Numbers
    is_complete: bool


class Beliefs:
    """Draws layouts, each weighted by the chance of the others' calls and cards, were it true."""

    def __init__(
        self,
        view: PlayerView,
        systems: SystemPair,
        settings: PlaySettings,
        notes: tuple[Remark, ...] = (),
    ) -> None:
        self.view, self._systems, self._settings, self._notes = view, systems, settings, notes

    def rng(self, purpose: str) -> WeightedRandom:
        view = self.view
        name = f"play/{view.seat:d}/{view.hand}/{len(view.played)}/{purpose}"
        return WeightedRandom(derived_seed(self._settings.seed, name))

    def draw(self, count: int, purpose: str = "") -> Layouts:
        """From 1 to `count` layouts. Each `purpose` has its own, independent of the others'."""
        rng, size = self.rng(purpose), max(_POOL, _POOL_A_LAYOUT * count)
        is_listed = bool(self.view.dummy) and self._splits.size <= 2 * size
        if is_listed:
            hands = self._layouts(self._splits.every())
            weights = self.weights(hands)
        else:
            hands, weights = self._pool(size, _WORTH_A_LAYOUT * count, rng)
        hands, weights = self._merged(hands, weights)
        is_complete = is_listed and len(hands) <= count
        kept, weights = rng.thinned(weights, count)
        whole = np.maximum(np.rint(weights / weights.max() * _HEAVIEST), 1).astype(np.int64)
        order = rng.order(len(kept))
        return Layouts(hands[kept[order]], whole[order] // np.gcd.reduce(whole), is_complete)

    def weights(self, hands: Hands) -> Weights:
        """Of possible layouts, by layout and seat. Only the ratios mean anything."""
        weights = np.ones(len(hands))
        for seat, calls in self._calls.items():
            hand = hands[:, seat]
            weights *= calls.rough_weights(hand) * calls.corrections(hand)
            holdings = holdings_of(hand)
            for card in self._cards:
                if card.seat == seat:
                    weights *= card.weights(holdings)
        return weights

    @cached_property
    def _calls(self) -> dict[Seat, CallEvidence]:
        view, trust = self.view, self._settings.bidding_trust
        auction = self._systems, view.dealer, view.vulnerability, view.calls
        return {
            seat: call_evidence(*auction, seat, None if seat.side == view.seat.side else trust)
            for seat in view.hidden_seats
        }

    @cached_property
    def _cards(self) -> list[CardEvidence]:
        settings = self._settings
        is_read = settings.reads_cards and self.view.dummy
        return card_evidence(self.view, settings.signal_weight) if is_read else []

    @cached_property
    def _splits(self) -> "Splits":
        return Splits(self.view)

    def _layouts(self, splits: Numbers) -> Hands:
        first, second = self.view.hidden_seats
        hands = np.tile(np.array(self.view.seen, np.uint64), (splits.shape[1], 1))
        hands[:, first], hands[:, second] = hands_of(splits), hands_of(self._splits.pack ^ splits)
        return hands

    def _pool(self, size: int, worth: int, rng: WeightedRandom) -> tuple[Hands, Weights]:
        propose = self._proposed_splits if self.view.dummy else self._proposed_deals
        hands, weights = np.empty((0, 4), np.uint64), np.empty(0)
        for _ in range(_MOST_POOLS):
            more, chances = propose(size, rng)
            hands = np.concatenate([hands, more])
            weights = np.concatenate([weights, self.weights(more) / chances])
            if effective_size(weights) >= worth:
                break
        return hands, weights

    def _proposed_splits(self, count: int, rng: WeightedRandom) -> tuple[Hands, Weights]:
        """Layouts, and in proportion to what they were drawn."""
        splits, chances = self._splits.drawn(self._by_holding, self._by_shape, count, rng)
        return self._layouts(splits), chances

    @cached_property
    def _by_holding(self) -> list[Weights]:
        splits, first = self._splits, self.view.hidden_seats[0]
        weights = [np.ones(len(each)) for each in splits.holdings]
        for card in self._cards:
            holdings = splits.holdings[card.suit]
            held = holdings if card.seat == first else splits.pack[card.suit] ^ holdings
            weights[card.suit] *= card.rough_weights(held)
        return weights

    @cached_property
    def _by_shape(self) -> Weights:
        splits, (first, second) = self._splits, self._calls.values()
        in_all = int(POINTS[splits.pack].sum())
        points = np.arange(max(in_all - MOST_POINTS, 0), min(in_all, MOST_POINTS) + 1)
        own, other = splits.shapes.T, np.bitwise_count(splits.pack) - splits.shapes.T
        both = first.rough[shape_numbers(own)[:, None], points]
        both = both * second.rough[shape_numbers(other)[:, None], in_all - points]
        weights: Weights = np.cumsum(both * splits.ways_by_points()[points], axis=1)[:, -1]
        return weights

    def _proposed_deals(self, count: int, rng: WeightedRandom) -> tuple[Hands, Weights]:
        """As `_proposed_splits`, for three hidden hands. The most telling is dealt first."""
        unseen, tries = np.uint64(self.view.unseen), count * _TRIES_A_BLIND_LAYOUT
        firsts = rng.hands(np.full(tries, unseen))
        roughs = {seat: calls.rough_weights(firsts) for seat, calls in self._calls.items()}
        first, second, third = sorted(roughs, key=lambda seat: effective_size(roughs[seat]))
        places = rng.spread(roughs[first], tries)
        hands = np.tile(np.array(self.view.seen, np.uint64), (tries, 1))
        hands[:, first] = firsts[places]
        hands[:, second] = rng.hands(unseen ^ hands[:, first])
        hands[:, third] = unseen ^ hands[:, first] ^ hands[:, second]
        others = self._calls[second].rough_weights(hands[:, second])
        others *= self._calls[third].rough_weights(hands[:, third])
        kept = rng.spread(others, count)
        return hands[kept], (roughs[first][places] * others)[kept]

    def _merged(self, hands: Hands, weights: Weights) -> tuple[Hands, Weights]:
        """Each layout once, in order of shape, so that thinning keeps every shape's share."""
        first, second = (hands[:, seat] for seat in self.view.hidden_seats[:2])
        order = np.lexsort((second, first, shapes_of(first)))
        hands = hands[order]
        is_new = np.append(True, (hands[1:] != hands[:-1]).any(axis=1))
        sums = np.bincount(np.cumsum(is_new) - 1, weights[order])
        return hands[is_new], sums.astype(np.float64)


class Splits:
    """The ways to split the unseen cards between two hidden hands.

    A split is the first hidden hand as dealt, by suit. `holdings` has those that it may have in
    each suit, shortest first, and `shapes` those of its shapes that can be made from them.
    """

    def __init__(self, view: PlayerView) -> None:
        first, second = view.hidden_seats
        voids, unseen = view.history.voids, view.unseen
        known = view.seen[first] | unseen & voids[second]
        free = unseen & ~(voids[first] | voids[second])
        self.holdings: list[Numbers] = []
        for suit in range(4):
            parts = parts_of(holding_in(free, suit)) | holding_in(known, suit)
            self.holdings.append(parts[np.argsort(LENGTH[parts], kind="stable")])
        both = view.seen[first] | view.seen[second] | unseen
        self.pack = np.array([[holding_in(both, suit)] for suit in range(4)])
        self._counts = np.array([np.bincount(LENGTH[each], None, 14) for each in self.holdings])
        self._starts = np.cumsum(self._counts, axis=1) - self._counts
        sizes = self._counts[range(4), SHAPES].prod(axis=1)
        self.shapes, self._sizes = SHAPES[sizes > 0], sizes[sizes > 0]
        self.size = int(sizes.sum())

    def every(self) -> Numbers:
        shapes = np.repeat(self.shapes, self._sizes, axis=0)
        number = np.arange(self.size) - np.repeat(np.cumsum(self._sizes) - self._sizes, self._sizes)
        found = []
        for suit, lengths in enumerate(shapes.T):
            number, place = np.divmod(number, self._counts[suit, lengths])
            found.append(self.holdings[suit][self._starts[suit, lengths] + place])
        return np.array(found)

    def ways_by_points(self) -> Numbers:
        """Roughly, how many splits give the first hand each number of points. None is 0."""
        ways = np.ones(1, np.int64)
        for holdings in self.holdings:
            ways = np.convolve(ways, np.bincount(POINTS[holdings], None, 11))
        return ways + 1

    def drawn(
        self, by_holding: list[Weights], by_shape: Weights, count: int, rng: WeightedRandom
    ) -> tuple[Numbers, Weights]:
        """Each split in proportion to the product of its weights, which it comes with. They are
        parallel to `holdings` and `shapes`, and above 0."""
        shares, chances = [], by_shape
        for suit, weights in enumerate(by_holding):
            lengths = LENGTH[self.holdings[suit]]
            sums = np.bincount(lengths, weights, 14)
            shares.append(weights / sums[lengths])
            chances = chances * sums[self.shapes[:, suit]]
        shapes = rng.choices(chances / total(chances), count)
        found, products = [], by_shape[shapes]
        for suit, lengths in enumerate(self.shapes[shapes].T):
            # Each length's shares add up to 1.
            ends = np.cumsum(shares[suit]) + LENGTH[self.holdings[suit][0]]
            places = np.searchsorted(ends, lengths + rng.fractions(count), side="right")
            start = self._starts[suit, lengths]
            places = np.clip(places, start, start + self._counts[suit, lengths] - 1)
            found.append(self.holdings[suit][places])
            products = products * by_holding[suit][places]
        return np.array(found), products

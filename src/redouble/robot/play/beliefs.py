"""The layouts that fit all that a player has seen, and how likely each is."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from redouble.bridge.annotations import Remark
from redouble.bridge.auctions import Call
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat, holding_in
from redouble.bridge.views import PlayerView
from redouble.generator.seeds import derived_seed
from redouble.robot.bidding.book import SystemPair
from redouble.robot.play.evidence import CardEvidence, card_evidence
from redouble.robot.play.holdings import (
    LENGTH,
    SHAPES,
    Hands,
    Numbers,
    Weights,
    hands_of,
    holdings_of,
    parts_of,
    shapes_of,
    total,
)
from redouble.robot.play.settings import PlaySettings
from redouble.robot.reading.auction_reading import USUAL_TRUST, AuctionReading
from redouble.robot.sampling import WeightedRandom, effective_size

# Layouts are chosen from a pool, which doubles until it is worth several equal draws for each.
_POOL, _POOL_A_LAYOUT, _WORTH_A_LAYOUT, _MOST_POOLS = 2048, 4, 3, 6
# So many splits of each shape say roughly how well it fits the auction. They may all miss the few
# that do, so every shape keeps a share of the best's chance.
_TRIES_A_SHAPE, _LEAST_SHARE = 24, 0.002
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
        elif not self.view.dummy:
            hands, weights = (
                self._reading.layouts(self.view.seen, count, rng.word()),
                np.ones(count),
            )
        else:
            hands, weights, _ = self._pool(size, _WORTH_A_LAYOUT * count, rng)
        hands, weights = self._merged(hands, weights)
        is_complete = is_listed and len(hands) <= count
        kept, weights = rng.thinned(weights, count)
        whole = np.maximum(np.rint(weights / weights.max() * _HEAVIEST), 1).astype(np.int64)
        order = rng.order(len(kept))
        return Layouts(hands[kept[order]], whole[order] // np.gcd.reduce(whole), is_complete)

    def pool(self, size: int, purpose: str) -> tuple[Hands, Weights, Weights]:
        """Once dummy is down: layouts, with their weights as believed and as dealt at random."""
        return self._pool(size, 0, self.rng(purpose))

    def weights(self, hands: Hands) -> Weights:
        """Of possible layouts, by layout and seat. Only the ratios mean anything."""
        weights = self._reading.likelihoods(hands, self.view.hidden_seats)
        for seat in self.view.hidden_seats:
            holdings = holdings_of(hands[:, seat])
            for card in self._cards:
                if card.seat == seat:
                    weights *= card.weights(holdings)
        return weights

    @cached_property
    def _reading(self) -> AuctionReading:
        view, trust = self.view, self._settings.bidding_trust
        by_side = (trust, USUAL_TRUST) if view.seat.side else (USUAL_TRUST, trust)
        return _kept_reading(
            self._systems, view.dealer, view.vulnerability, view.calls, self._notes, by_side
        )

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

    def _pool(self, size: int, worth: int, rng: WeightedRandom) -> tuple[Hands, Weights, Weights]:
        hands, chances = np.empty((0, 4), np.uint64), np.empty(0)
        for _ in range(_MOST_POOLS):
            splits, more = self._splits.drawn(self._by_holding, self._by_shape, size, rng)
            hands, chances = (
                np.concatenate([hands, self._layouts(splits)]),
                np.append(chances, more),
            )
            weights = self.weights(hands) / chances
            if effective_size(weights) >= worth:
                break
            size = len(hands)
        return hands, weights, 1 / chances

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
        shapes = np.repeat(np.arange(len(self._splits.shapes)), _TRIES_A_SHAPE)
        splits, _ = self._splits.of_shapes(shapes, self._by_holding, self.rng("shapes"))
        fits = self._reading.likelihoods(self._layouts(splits), self.view.hidden_seats)
        weights: Weights = np.cumsum(fits.reshape(-1, _TRIES_A_SHAPE), axis=1)[:, -1]
        return weights + _LEAST_SHARE * float(weights.max())

    def _merged(self, hands: Hands, weights: Weights) -> tuple[Hands, Weights]:
        """Each layout once, in order of shape, so that thinning keeps every shape's share."""
        first, second = (hands[:, seat] for seat in self.view.hidden_seats[:2])
        order = np.lexsort((second, first, shapes_of(first)))
        hands = hands[order]
        is_new = np.append(True, (hands[1:] != hands[:-1]).any(axis=1))
        sums = np.bincount(np.cumsum(is_new) - 1, weights[order])
        return hands[is_new], sums.astype(np.float64)


@lru_cache(maxsize=16)
def _kept_reading(
    systems: SystemPair,
    dealer: Seat,
    vulnerability: Vulnerability,
    calls: tuple[Call, ...],
    notes: tuple[Remark, ...],
    trust: tuple[float, float],
) -> AuctionReading:
    return AuctionReading(systems.state(dealer, vulnerability, calls), notes, trust)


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

    def drawn(
        self, by_holding: list[Weights], by_shape: Weights, count: int, rng: WeightedRandom
    ) -> tuple[Numbers, Weights]:
        """Each split in proportion to the product of its weights, which it comes with. They are
        parallel to `holdings` and `shapes`, and above 0."""
        chances = by_shape
        for suit, weights in enumerate(by_holding):
            sums = np.bincount(LENGTH[self.holdings[suit]], weights, 14)
            chances = chances * sums[self.shapes[:, suit]]
        shapes = rng.choices(chances / total(chances), count)
        splits, products = self.of_shapes(shapes, by_holding, rng)
        return splits, products * by_shape[shapes]

    def of_shapes(
        self, shapes: Numbers, by_holding: list[Weights], rng: WeightedRandom
    ) -> tuple[Numbers, Weights]:
        """A split for each of those places in `shapes`, and its holdings' weights' product."""
        found, products = [], np.ones(len(shapes))
        for suit, lengths in enumerate(self.shapes[shapes].T):
            weights, own = by_holding[suit], LENGTH[self.holdings[suit]]
            # Each length's shares add up to 1.
            ends = np.cumsum(weights / np.bincount(own, weights, 14)[own]) + own[0]
            places = np.searchsorted(ends, lengths + rng.fractions(len(shapes)), side="right")
            start = self._starts[suit, lengths]
            places = np.clip(places, start, start + self._counts[suit, lengths] - 1)
            found.append(self.holdings[suit][places])
            products = products * weights[places]
        return np.array(found), products

"""Plays lines out on layouts, with a declarer who cannot see them and defenders who can."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble import _native
from redouble._code_path import code_path
from redouble.bridge.cards import WHOLE_SUIT, Card, card_at
from redouble.conditions.holdings import HOLDINGS
from redouble.robot.play.beliefs import Beliefs
from redouble.robot.play.holdings import (
    LENGTH,
    POINTS,
    Hands,
    Numbers,
    Weights,
    holdings_of,
    total,
)
from redouble.robot.play.settings import PlaySettings
from redouble.robot.single_dummy.searches import Kinds, Verdicts

# Rows of `Playout` in native/single_dummy/playouts.hpp, which says what the fields mean.
Results = NDArray[np.void]
_PLAYOUT = np.dtype(
    {
        "names": ["keys", "cards", "ceiling", "tricks", "settled"],
        "formats": [("u8", 52), ("u1", 52), "u1", "u1", "u1"],
    },
    align=True,
)
_NO_CARD = 64
_WHOLE_WEIGHT = 4096
_MEMORY = 200 << 20
_PRIOR_LAYOUTS, _PRIOR_PASSES = 4000, 4
# In layouts: keeps a value that is seldom drawn from getting a wild weight.
_SLACK = 0.25
_POINTS_IN_THE_PACK = 40
# By holding: its cards from the ten up.
_HONOURS = HOLDINGS.astype(np.int64) >> 8


@dataclass(frozen=True)
class DeclarerStrategy:
    """A line as the playouts follow it. Monte Carlo play chooses each card that it leaves open.

    `start` has declarer's and dummy's first cards, and `directions` a card's bit number for some
    courses of the play, by their keys. A `proven` line of the exact search follows the start.
    """

    start: tuple[Card, ...] = ()
    directions: Mapping[int, int] = field(default_factory=dict)
    proven: _native.PlayLine | None = None

    def directing(self, key: int, card: Card) -> "DeclarerStrategy":
        return replace(self, directions={**self.directions, key: card.bit})

    @cached_property
    def native(self) -> _native.Directions:
        bits = [card.bit for card in self.start]
        return _native.Directions(bits, dict(self.directions), self.proven)


class Trials(NamedTuple):
    """Layouts to play a line on, by the hand on declarer's left as dealt. The `weights` have a mean
    of 1. `are_deceptive` says how each is defended. If `is_complete`, there are no others."""

    wests: Hands
    weights: Weights
    are_deceptive: Verdicts
    is_complete: bool

    @classmethod
    def drawn(cls, beliefs: Beliefs, count: int, purpose: str) -> "Trials":
        """In random order, and every other one against deceptive defenders."""
        hands, whole, is_complete = beliefs.draw(count, purpose)
        wests, weights = hands[:, beliefs.view.declarer.after()], whole * (len(whole) / whole.sum())
        return cls(wests.copy(), weights, np.arange(len(wests)) % 2 == 1, is_complete)

    @property
    def size(self) -> int:
        return len(self.wests)

    def at(self, places: slice | Numbers) -> "Trials":
        wests = self.wests[places]
        is_complete = self.is_complete and len(wests) == self.size
        return Trials(wests, self.weights[places], self.are_deceptive[places], is_complete)

    def first(self, count: int) -> "Trials":
        return self.at(slice(count))

    @property
    def whole_weights(self) -> Numbers:
        """Sums of these are the same on every machine, in any order."""
        whole: Numbers = np.rint(self.weights * _WHOLE_WEIGHT).astype(np.int64) + 1
        return whole

    def batches(self, first: int) -> Iterator["Trials"]:
        """Each is a quarter of those before it, so that stopping after one overshoots little."""
        start = 0
        while start < self.size:
            end = start + max(first, start // 4)
            yield self.at(slice(start, end))
            start = end

    def defended(self, *, deceptively: bool) -> "Trials":
        return self._replace(are_deceptive=np.full(self.size, deceptively))

    def mean(self, values: Numbers | Verdicts | Weights) -> float:
        return total(self.weights * values) / total(self.weights)


class Playouts:
    """From declarer's or dummy's turn. Unless he `wants_overtricks`, he plays for the contract."""

    def __init__(
        self, beliefs: Beliefs, settings: PlaySettings, deadline: float, *, wants_overtricks: bool
    ) -> None:
        view = self.view = beliefs.view
        self.wants_overtricks, self.deadline = wants_overtricks, deadline
        self._while_thinking = partial(settings.while_thinking, view)
        history, seats = view.history, (view.declarer.after(), view.declarer.after(3))
        self._native = _native.Playouts(
            Kinds(view, is_exact=True).native,
            [history.spent[seat] for seat in seats],
            [history.voids[seat] for seat in seats],
            *_prior(beliefs),
            wants_overtricks,
            beliefs.rng("playouts").word(),
            _MEMORY,
            code_path(),
            self._while_thinking,
        )

    @property
    def work(self) -> int:
        """So far. It is the same on any machine, and roughly in proportion to time."""
        return self._native.work

    def has_time(self, limit: float) -> bool:
        """Whether neither the work has reached the limit, nor the clock its deadline."""
        return self.work < limit and time.monotonic() < self.deadline

    def play(self, strategy: DeclarerStrategy, trials: Trials, traffic: int = 1) -> Results:
        """With more `traffic`, Monte Carlo play takes more samples, as if for more trials."""
        self._while_thinking()
        rows = self._native.play(trials.wests, trials.are_deceptive, strategy.native, traffic)
        return np.frombuffer(rows, _PLAYOUT).copy()

    def makes(self, wests: Hands) -> Verdicts:
        """Whether the contract makes double dummy."""
        return self._native.makes(wests)

    def card(self, strategy: DeclarerStrategy, played: Sequence[Card] = ()) -> Card:
        """The line's next, after these cards of all four hands."""
        return card_at(self._native.card([card.bit for card in played], strategy.native))

    def options(self, played: Sequence[Card] = ()) -> list[Card]:
        """Those that a player would think of there, most natural first."""
        return list(map(card_at, self._native.options([card.bit for card in played])))


def cards_of(result: np.void) -> list[Card]:
    return [card_at(bit) for bit in result["cards"].tolist() if bit != _NO_CARD]


def _prior(beliefs: Beliefs) -> tuple[Weights, Weights]:
    """The beliefs in a form that is quick to draw from: weights for West's holding in each suit,
    and for his points. They are raked until lengths, honours and points have their right shares."""
    hands, believed, fitted = beliefs.pool(_PRIOR_LAYOUTS, "prior")
    believed, fitted = (each * (len(each) / total(each)) for each in (believed, fitted))
    holdings = holdings_of(hands[:, beliefs.view.declarer.after()])

    def rake(values: Numbers) -> Weights:
        nonlocal fitted
        wanted, found = (
            np.bincount(values, each, _POINTS_IN_THE_PACK + 1) + _SLACK
            for each in (believed, fitted)
        )
        ratios: Weights = wanted / found
        fitted = fitted * ratios[values]
        return ratios

    by_holding, by_points = np.ones((4, WHOLE_SUIT + 1)), np.ones(_POINTS_IN_THE_PACK + 1)
    for _ in range(_PRIOR_PASSES):
        for suit in range(4):
            for feature in (LENGTH, _HONOURS):
                by_holding[suit] *= rake(feature[holdings[suit]])[feature]
        by_points *= rake(POINTS[holdings].sum(axis=0))
    return by_holding.ravel(), by_points / by_points.max()

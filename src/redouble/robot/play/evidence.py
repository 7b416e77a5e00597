"""How well each hand that a hidden seat may hold fits its calls, when it may not keep to the book,
and the cards that it chose."""

from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble._native import ShownHands
from redouble.bridge.auctions import PASS, Call
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import WHOLE_SUIT, Seat, holding_in
from redouble.bridge.views import PlayerView, controller
from redouble.robot.bidding.book import EXACT, Step, SystemPair
from redouble.robot.play.carding import (
    NOTRUMP,
    Options,
    Role,
    SuitContexts,
    contexts_of,
    options_in,
    standard_cards,
)
from redouble.robot.play.holdings import (
    LENGTH,
    MOST_POINTS,
    POINTS,
    SHAPES,
    Hands,
    Numbers,
    Weights,
    by_suit,
    holdings_of,
    parts_of,
    shape_numbers,
    total,
)
from redouble.robot.play.policy import features, logits, odds

# A call is by the book, or near it in points and lengths, or misread. These are the shares of the
# first and the last. A convention, or a call that the book never makes, is misread more often.
_BY_THE_BOOK = 0.35
_MISREAD_PASS, _MISREAD_CALL, _MISREAD_CONVENTION = 0.03, 0.1, 0.3
# What is left of a hand's weight for each point, and each card of a suit, that it is away.
_A_POINT_AWAY, _A_CARD_AWAY = 0.45, 0.3
# A misread bid of a suit still tends to have length there.
_NATURAL = np.array([0.1, 0.1, 0.15, 0.3, 1, 2.5, 6, *[10] * 7])
_HANDS_A_CALL, _RAREST_CALL, _RAREST_VALUE = 384, 0.01, 0.002
_USUAL_TRUST, _MOST_TRUST = 0.5, 0.98

# How many times likelier the standard card is than all the others of its kind.
_PARTNERS_SIGNAL, _OPPONENTS_SIGNAL, _STANDARD_LEAD = 10.0, 3.0, 10.0
# Any card may be false or a slip, so that no layout is ever ruled out.
_SLIP = 0.02


class _CallWeights(NamedTuple):
    """How many times likelier one call makes a hand. `near` and `misread` are by shape and
    points, and `exact` is for the hands that fit."""

    shown: ShownHands
    exact: float
    near: Weights
    misread: Weights
    is_exact: float


class CallEvidence:
    """Weighs hands by one seat's calls. No weight is 0. `rough` is by shape and points."""

    def __init__(self, steps: list[Step], trust: float) -> None:
        befores = [ShownHands(), *(step.shown for step in steps)]
        self._calls = [_read(*pair, trust) for pair in zip(steps, befores, strict=False)]
        self._roughs = [call.near + call.misread for call in self._calls]
        self.rough: Weights = np.ones((len(SHAPES), MOST_POINTS + 1))
        for rough in self._roughs:
            # Only the ratios matter, and a long auction must not underflow.
            self.rough *= rough / rough.max()
            self.rough /= self.rough.max()

    def rough_weights(self, hands: Hands) -> Weights:
        return self.rough.take(_cells(hands))

    def corrections(self, hands: Hands) -> Weights:
        """What the rules themselves add to `rough_weights`. It is the slower part."""
        weights, cells, hands = np.ones(len(hands)), _cells(hands), np.ascontiguousarray(hands)
        for call, rough in zip(self._calls, self._roughs, strict=True):
            fits = np.isin(hands, call.shown.fitting(hands, False))
            loose = (1 - call.is_exact) * call.near.take(cells) + call.misread.take(cells)
            weights *= (loose + call.exact * fits) / rough.take(cells)
        return weights


@lru_cache(maxsize=16)
def call_evidence(
    systems: SystemPair,
    dealer: Seat,
    vulnerability: Vulnerability,
    calls: tuple[Call, ...],
    seat: Seat,
    trust: float | None,
) -> CallEvidence:
    trust = _USUAL_TRUST if trust is None else trust
    steps = systems.state(dealer, vulnerability, calls if trust else ()).steps
    return CallEvidence([step for step in steps if step.seat == seat], trust)


def _cells(hands: Hands) -> Numbers:
    holdings = holdings_of(hands)
    points: Numbers = POINTS[holdings].sum(axis=0)
    return shape_numbers(LENGTH[holdings]) * (MOST_POINTS + 1) + points


def _read(step: Step, before: ShownHands, trust: float) -> _CallWeights:
    earlier, later = before.first(_HANDS_A_CALL), step.shown.first(_HANDS_A_CALL)
    cells = _cells(earlier)

    def scaled(weights: Weights) -> Weights:
        weights = np.broadcast_to(weights, (len(SHAPES), MOST_POINTS + 1))
        return weights * (len(cells) / total(weights.take(cells)))

    is_doubtful = step.obligation.artificial or step.shown.reading != EXACT
    misread = _MISREAD_CONVENTION if is_doubtful else _MISREAD_CALL
    misread = _MISREAD_PASS if step.call == PASS else misread
    more = max(trust / _USUAL_TRUST - 1, 0) * _MOST_TRUST
    ignored = max(1 - trust / _USUAL_TRUST, 0)
    misread, exact = misread * (1 - more), _BY_THE_BOOK + (1 - _BY_THE_BOOK) * more
    understood = (1 - misread) * (1 - ignored)
    suit = step.call.strain.trump if step.call.strain else NOTRUMP
    natural = scaled(np.ones(1) if suit == NOTRUMP else _NATURAL[SHAPES[:, suit, None]])
    share = len(step.shown.fitting(np.ascontiguousarray(earlier), False)) / len(earlier)
    return _CallWeights(
        step.shown,
        understood * exact / max(share, _RAREST_CALL),
        understood * scaled(_nearness(earlier, later)),
        misread * (1 - ignored) * natural + ignored,
        exact,
    )


def _nearness(earlier: Hands, later: Hands) -> Weights:
    """By shape and points: how much commoner the call has made each, once blurred."""
    both = holdings_of(earlier), holdings_of(later)
    points = [_blurred(POINTS[each].sum(axis=0), MOST_POINTS + 1, _A_POINT_AWAY) for each in both]
    weights: Weights = (points[1] / points[0])[None, :]
    for suit in range(4):
        before, after = (_blurred(LENGTH[each[suit]], 14, _A_CARD_AWAY) for each in both)
        weights = weights * (after / before)[SHAPES[:, suit, None]]
    return weights


def _blurred(values: Numbers, size: int, decay: float) -> Weights:
    shares = np.bincount(values, minlength=size) / len(values)
    blurred: Weights = np.cumsum(shares[:, None] * _spread(size, decay), axis=0)[-1]
    return blurred + _RAREST_VALUE


@cache
def _spread(size: int, decay: float) -> Weights:
    powers = np.cumprod([1.0, *[decay] * (size - 1)])
    weights = powers[abs(np.arange(size)[:, None] - np.arange(size))]
    shares: Weights = weights / np.cumsum(weights, axis=1)[:, -1:]
    return shares


class CardEvidence(NamedTuple):
    """Weighs the hands that `seat` may have by one card that it chose.

    The arrays are by dealt holding: `chosen` has the odds of the card that was played, and `rivals`
    the odds of all the cards of each suit that could have been.
    """

    seat: Seat
    suit: int
    chosen: Weights
    rivals: dict[int, Weights]
    slip: float

    def weights(self, holdings: Numbers) -> Weights:
        """`holdings` are by suit and hand."""
        rivals = sum(table[holdings[suit]] for suit, table in self.rivals.items())
        chances: Weights = self.chosen[holdings[self.suit]] / rivals
        return chances + self.slip

    def rough_weights(self, holdings: Numbers) -> Weights:
        """From holdings of the card's own suit, beside a typical one of each other."""
        others = [table[table > 0] for suit, table in self.rivals.items() if suit != self.suit]
        typical = sum(np.sort(each)[len(each) // 2] for each in others if len(each))
        return self.chosen[holdings] / (self.rivals[self.suit][holdings] + typical) + self.slip


def card_evidence(view: PlayerView, signal_weight: float | None) -> list[CardEvidence]:
    """Of each card that somebody else chose. Dummy's tell of declarer's hand."""
    return [
        _evidence(replace(view, played=view.played[: place + 1]), signal_weight)
        for place, player in enumerate(view.history.players)
        if controller(player, view.declarer) != view.seat
    ]


# A deal's three players ask for about a hundred of these, again and again.
@lru_cache(maxsize=128)
def _evidence(view: PlayerView, signal_weight: float | None) -> CardEvidence:
    """Of the view's last card."""
    before, card = replace(view, played=view.played[:-1]), view.played[-1]
    player, follows = before.turn, bool(before.trick) and before.trick[0].suit == card.suit
    seat, bit = controller(player, view.declarer), 1 << card.rank - 2
    suits = [int(card.suit)] if follows else list(range(4))
    parts = [
        parts_of(holding_in(view.unseen & ~view.history.voids[seat], suit))
        | holding_in(view.seen[seat], suit)
        for suit in suits
    ]
    dealt, suit_of = np.concatenate(parts), np.repeat(suits, list(map(len, parts)))
    hidden = dealt & ~by_suit(before.history.spent[seat])[suit_of]
    beside = by_suit(before.held(view.dummy_seat) if before.played else 0)[suit_of]
    held, beside = (hidden, beside) if player == seat else (beside, hidden)

    contexts = contexts_of(before).at(suit_of)
    options = options_in(contexts, held)
    rows, contexts = options.rows, contexts.at(options.rows)
    chances = odds(logits(features(contexts, held[rows], beside[rows], options)))
    is_chosen = (suit_of[rows] == card.suit) & (options.cards & bit > 0)
    trust = _PARTNERS_SIGNAL if player.side == view.seat.side else _OPPONENTS_SIGNAL
    trust = (signal_weight or trust) if before.trick else _STANDARD_LEAD
    shares = _shares(contexts, held[rows], options, bit, trust)

    def table(mask: NDArray[np.bool_], values: Weights) -> Weights:
        return np.bincount(dealt[rows[mask]], values[mask], WHOLE_SUIT + 1).astype(np.float64)

    rivals = {suit: table(suit_of[rows] == suit, chances) for suit in suits}
    choices = 3 if follows else view.tricks_left + 1
    return CardEvidence(
        seat, card.suit, table(is_chosen, chances * shares), rivals, _SLIP / choices
    )


def _shares(
    contexts: SuitContexts, holdings: Numbers, options: Options, bit: int, trust: float
) -> Weights:
    """The chance of that card, given its option. Among equals it is restricted choice."""
    standard = standard_cards(contexts, holdings, options)
    standard = np.where(contexts.role == Role.DUMMY, options.cards, standard)
    others = options.cards ^ standard
    share = np.where(others > 0, np.where(standard & bit, trust, 1) / (trust + 1), 1)
    shares: Weights = share / np.maximum(LENGTH[np.where(standard & bit, standard, others)], 1)
    return shares

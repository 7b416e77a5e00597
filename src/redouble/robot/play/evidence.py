"""How well each hand that a hidden seat may hold fits the cards that it chose."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.cards import WHOLE_SUIT, Seat, holding_in
from redouble.bridge.views import PlayerView, controller
from redouble.robot.play.carding import (
    Options,
    Role,
    SuitContexts,
    contexts_of,
    options_in,
    standard_cards,
)
from redouble.robot.play.holdings import (
    LENGTH,
    Numbers,
    Weights,
    by_suit,
    parts_of,
)
from redouble.robot.play.policy import features, logits, odds

# How many times likelier the standard card is than all the others of its kind.
_PARTNERS_SIGNAL, _OPPONENTS_SIGNAL, _STANDARD_LEAD = 10.0, 3.0, 10.0
# Any card may be false or a slip, so that no layout is ever ruled out.
_SLIP = 0.02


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

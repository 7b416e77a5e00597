"""How natural a card is, from its own suit alone: a small network, fitted to double-dummy play.

It is in whole numbers, so every machine agrees. `tools/policy_training.py` fits it.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.robot.play.carding import Options, SuitContexts
from redouble.robot.play.holdings import LENGTH, RANK, TOP, Numbers, Weights

WEIGHTS_FILE = "policy.npy"
# Weights are in these parts of 1, and a logit in these parts of a factor of e.
WEIGHT_UNIT, LOGIT_UNIT = 512, 16
_WIDEST_LOGIT = 12 * LOGIT_UNIT
# The 16th root of e. The platform's `exp` may round in its own way.
_ODDS_A_STEP = 1.0644944589178593
_ODDS: Weights = np.cumprod([1.0, *[_ODDS_A_STEP] * (2 * _WIDEST_LOGIT)], dtype=np.float64)
_ROWS_AT_ONCE = 1024


class Features(NamedTuple):
    """The network's input: by option and feature, which of its `size` inputs is on."""

    places: NDArray[np.int16]
    size: int


def features(
    contexts: SuitContexts, holdings: Numbers, beside: Numbers, options: Options
) -> Features:
    """`beside` is the other holding that the player sees: dummy's, or for dummy declarer's.
    Arguments are by option."""
    cards, live, in_trick = options.cards, contexts.live, contexts.in_trick
    top, low = TOP[cards], cards & -cards
    above, below = -2 * top, low - 1
    unseen = live & ~(holdings | beside | in_trick)
    wins = top & contexts.winning > 0
    win_kind = wins * (1 + (holdings & below & contexts.winning > 0))
    act = contexts.act * 2 + contexts.role % 2

    def pattern(cards: Numbers, count: int) -> Numbers:
        """Who holds the highest of these: the player, the other open hand, or neither."""
        code = np.zeros_like(cards)
        for _ in range(count):
            card = TOP[cards]
            code, cards = 3 * code + (card & holdings > 0) + 2 * (card & beside > 0), cards ^ card
        return code

    def capped(cards: Numbers, most: int) -> Numbers:
        return np.minimum(LENGTH[cards], most)

    columns = (
        ((contexts.role * 4 + contexts.place) * 3 + win_kind, 48),
        (act * 3 + contexts.kind, 30),
        ((act * 2 + options.are_spots) * 2 + (holdings & below > 0), 40),
        (contexts.trick, 13),
        (contexts.level, 8),
        ((contexts.holder * 2 + contexts.is_held_by_master) * 3 + win_kind, 30),
        (np.minimum(contexts.rounds, 2) * 5 + contexts.opener, 15),
        (contexts.has_played, 2),
        (contexts.bidders, 16),
        (contexts.voids, 16),
        (np.minimum(contexts.dummy_trumps, 4), 5),
        (contexts.live_trumps // 2, 7),
        (RANK[top], 14),
        (capped(cards, 4), 5),
        (capped(holdings, 7), 8),
        (capped(beside, 6), 7),
        (capped(unseen, 9), 10),
        (np.clip(LENGTH[holdings] - LENGTH[beside], -2, 2) + 2, 5),
        (capped(holdings & above, 3) * 4 + capped(holdings & below, 3), 16),
        (capped(unseen & above, 4) * 3 + capped(beside & above, 2), 15),
        (capped(unseen & contexts.winning, 3) * 3 + capped(beside & contexts.winning, 2), 12),
        (np.where(in_trick > 0, 1 + capped(live & -2 * TOP[in_trick], 6), 0), 8),
        (pattern(live & ~in_trick, 3), 27),
        (pattern(_without_top(live & ~in_trick, 3), 2), 9),
        (pattern(live & ~in_trick & below, 2), 9),
    )
    starts = np.cumsum([0, *(size for _, size in columns)])
    places = np.stack([values for values, _ in columns], axis=1) + starts[:-1]
    return Features(places.astype(np.int16), int(starts[-1]))


def _without_top(cards: Numbers, count: int) -> Numbers:
    for _ in range(count):
        cards = cards ^ TOP[cards]
    return cards


@cache
def _network() -> NDArray[np.int16]:
    """A row for each input, and last the row that sums the hidden layer."""
    with files(__package__).joinpath(WEIGHTS_FILE).open("rb") as file:
        weights: NDArray[np.int16] = np.load(file)
    return weights


def logits(inputs: Features, network: NDArray[np.int16] | None = None) -> Numbers:
    """The logarithm of each option's odds."""
    network, sums = _network() if network is None else network, [np.zeros(0, np.int64)]
    for start in range(0, len(inputs.places), _ROWS_AT_ONCE):
        rows = network.take(inputs.places[start : start + _ROWS_AT_ONCE].T, axis=0)
        hidden = np.maximum(rows.sum(axis=0, dtype=np.int16), 0)
        sums.append(hidden.astype(np.int64) @ network[-1].astype(np.int64))
    steps = np.concatenate(sums) * LOGIT_UNIT // WEIGHT_UNIT**2
    return np.clip(steps, -_WIDEST_LOGIT, _WIDEST_LOGIT)


def odds(logit: Numbers) -> Weights:
    return _ODDS[logit + _WIDEST_LOGIT]

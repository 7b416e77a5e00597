"""How natural a card is, from its own suit alone: a small network, fitted to double-dummy play.

It is in whole numbers, so every machine agrees. `tools/instinct_training.py` fits it.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redouble.robot.play.carding import Options
from redouble.robot.play.holdings import LENGTH, RANK, TOP, Numbers, Weights
from redouble.robot.play.scenes import Scenes

WEIGHTS_FILE = "policy.npy"
# Weights are in these parts of 1, and an appeal in these parts of a factor of e.
WEIGHT_UNIT, APPEAL_UNIT = 512, 16
_WIDEST_APPEAL = 12 * APPEAL_UNIT
# The 16th root of e. The platform's `exp` may round in its own way.
_ODDS_A_STEP = 1.0644944589178593
_ODDS: Weights = np.cumprod([1.0, *[_ODDS_A_STEP] * (2 * _WIDEST_APPEAL)], dtype=np.float64)
_ROWS_AT_ONCE = 1024


class Features(NamedTuple):
    """By option and feature, a place among the network's `size` inputs."""

    places: NDArray[np.int16]
    size: int


def features(scenes: Scenes, holdings: Numbers, beside: Numbers, options: Options) -> Features:
    """`beside` is the other holding that the player sees: dummy's, or for dummy declarer's.
    Arguments are by option."""
    cards, live, tabled = options.cards, scenes.live, scenes.tabled
    top, low = TOP[cards], cards & -cards
    above, below = -2 * top, low - 1
    unseen = live & ~(holdings | beside | tabled)
    wins = top & scenes.winning > 0
    win_kind = wins * (1 + (holdings & below & scenes.winning > 0))
    act = scenes.act * 2 + scenes.role % 2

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
        ((scenes.role * 4 + scenes.place) * 3 + win_kind, 48),
        (act * 3 + scenes.kind, 30),
        ((act * 2 + options.are_spots) * 2 + (holdings & below > 0), 40),
        (scenes.trick, 13),
        (scenes.level, 8),
        ((scenes.holder * 2 + scenes.is_held_by_master) * 3 + win_kind, 30),
        (np.minimum(scenes.rounds, 2) * 5 + scenes.opener, 15),
        (scenes.has_played, 2),
        (scenes.bidders, 16),
        (scenes.voids, 16),
        (np.minimum(scenes.dummy_trumps, 4), 5),
        (scenes.live_trumps // 2, 7),
        (RANK[top], 14),
        (capped(cards, 4), 5),
        (capped(holdings, 7), 8),
        (capped(beside, 6), 7),
        (capped(unseen, 9), 10),
        (np.clip(LENGTH[holdings] - LENGTH[beside], -2, 2) + 2, 5),
        (capped(holdings & above, 3) * 4 + capped(holdings & below, 3), 16),
        (capped(unseen & above, 4) * 3 + capped(beside & above, 2), 15),
        (capped(unseen & scenes.winning, 3) * 3 + capped(beside & scenes.winning, 2), 12),
        (np.where(tabled > 0, 1 + capped(live & -2 * TOP[tabled], 6), 0), 8),
        (pattern(live & ~tabled, 3), 27),
        (pattern(_without_top(live & ~tabled, 3), 2), 9),
        (pattern(live & ~tabled & below, 2), 9),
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


def appeals(inputs: Features, network: NDArray[np.int16] | None = None) -> Numbers:
    """The logarithm of each option's odds."""
    network, sums = _network() if network is None else network, [np.zeros(0, np.int64)]
    for start in range(0, len(inputs.places), _ROWS_AT_ONCE):
        rows = network.take(inputs.places[start : start + _ROWS_AT_ONCE].T, axis=0)
        hidden = np.maximum(rows.sum(axis=0, dtype=np.int16), 0)
        sums.append(hidden.astype(np.int64) @ network[-1].astype(np.int64))
    steps = np.concatenate(sums) * APPEAL_UNIT // WEIGHT_UNIT**2
    return np.clip(steps, -_WIDEST_APPEAL, _WIDEST_APPEAL)


def odds(appeal: Numbers) -> Weights:
    return _ODDS[appeal + _WIDEST_APPEAL]

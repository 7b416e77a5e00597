"""Estimates declarer's double-dummy tricks from the four hands, some hundred times as fast as they
are solved. tools/reading_training fits the network."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.auctions import Outcome
from redouble.conditions.holdings import HOLDINGS
from redouble.robot.layers import LAYER_UNIT, SCORE_UNIT, Layers, likelihoods
from redouble.robot.play.carding import NOTRUMP
from redouble.robot.play.holdings import LENGTH, POINTS, Hands, Numbers, Weights, holdings_of
from redouble.robot.sampling import WeightedRandom

LAYERS = Layers("redouble.robot.bidding.networks", "likely_tricks.npz")
# Each deal counts as so many, whose tricks are spread evenly over the estimate's chances.
DRAWS = 8
# By holding: whether it has each card down to the eight, each length, and each of some strengths.
HOLDING_INPUTS: NDArray[np.bool_] = np.stack(
    [
        *(HOLDINGS >> bit & 1 > 0 for bit in range(6, 13)),
        *(length < LENGTH for length in range(8)),
        *(points <= POINTS for points in (3, 5, 7)),
    ],
    axis=1,
)
INPUTS = 4 * HOLDING_INPUTS.shape[1]
# For each strain, the suits with trumps first.
SUIT_ORDERS = np.array([[0, 1, 2, 3], [1, 0, 2, 3], [2, 0, 1, 3], [3, 0, 1, 2], [0, 1, 2, 3]])


def drawn_tricks(
    deals: Hands, outcomes: Sequence[Outcome], ends: Numbers, random: WeightedRandom
) -> Numbers:
    """By option, deal and draw. `ends` are places in `outcomes`, by option and deal.

    A side has the same luck in a strain whatever its level, so that 4S makes only where 3S does.
    """
    plays = np.array([4 * c.strain.trump + (seat or 0) if c else 0 for c, seat in outcomes])
    # A deal on which all the options end alike needs no estimate.
    rows = np.flatnonzero((ends != ends[0]).any(axis=0))
    wanted, places = np.unique(plays[ends[:, rows]] * len(deals) + rows, return_inverse=True)
    play, row = np.divmod(wanted, len(deals))
    strains, declarers = np.divmod(play, 4)
    at_most = np.cumsum(chances_of_tricks(deals[row], strains, declarers), axis=1)
    starts = random.fractions(len(deals) * 10).reshape(-1, 5, 2)[row, strains, declarers % 2]
    luck = (starts[:, None] + np.arange(DRAWS) / DRAWS) % 1 * at_most[:, -1:]
    tricks = np.zeros((*ends.shape, DRAWS), np.int64)
    drawn = (at_most[:, None, :-1] <= luck[:, :, None]).sum(axis=2)
    tricks[:, rows] = drawn[places.reshape(len(ends), -1)]
    return tricks


def arranged(deals: Hands, strains: Numbers, declarers: Numbers) -> Numbers:
    """Holdings by deal, suit and seat: trumps first, and from declarer clockwise."""
    rows = np.arange(len(deals))[:, None]
    holdings = holdings_of(deals[rows, (declarers[:, None] + np.arange(4)) % 4].ravel())
    by_suit: Numbers = holdings.reshape(4, -1, 4)[SUIT_ORDERS[strains], rows]
    return by_suit


def chances_of_tricks(deals: Hands, strains: Numbers, declarers: Numbers) -> Weights:
    """By deal and number of tricks, in proportion. Each deal has its own strain and declarer."""
    holdings, chances = arranged(deals, strains, declarers), np.empty((len(deals), 14))
    inputs = HOLDING_INPUTS[holdings].reshape(len(deals), 4, INPUTS) * float(LAYER_UNIT)
    for name, rows in (("notrump", strains == NOTRUMP), ("suit", strains != NOTRUMP)):
        if rows.any():
            chances[rows] = likelihoods(_scores(name, inputs[rows]))
    return chances


def _scores(name: str, inputs: Weights) -> Numbers:
    def layer(part: str, values: Weights) -> Weights:
        return LAYERS(f"{name}.{part}", values).clip(0)

    # The side suits share their layers, and their order does not matter.
    sides = layer("side_second", layer("side", inputs[:, name == "suit" :]))
    parts = [sides.sum(axis=1), sides.max(axis=1)]
    if name == "suit":
        parts.append(layer("trumps", inputs[:, 0]))
    hidden = layer("first", np.concatenate(parts, axis=1))
    hidden += layer("second", hidden)
    return LAYERS(f"{name}.tricks", hidden).astype(np.int64) // (LAYER_UNIT // SCORE_UNIT)

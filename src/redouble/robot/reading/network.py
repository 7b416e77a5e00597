"""The network that turns an auction into each seat's terms: what each count adds to a hand's score.

A seat has a few sets of terms, one for each kind of hand that its calls may show, such as either
major after a Multi. tools/reading_training fits it.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from redouble.robot.layers import LAYER_UNIT, SCORE_UNIT, Layers
from redouble.robot.play.holdings import Numbers, Weights
from redouble.robot.reading.counts import COUNTS, CURVE_UNIT, VALUES
from redouble.robot.reading.inputs import ONE, Inputs

LAYERS = Layers("redouble.robot.reading", "reading.npz")
KINDS = 4
# For each seat: itself, and the others clockwise.
ROUND_THE_TABLE = (np.arange(4)[:, None] + np.arange(4)) % 4


@cache
def _curves() -> Weights:
    """By curve, and by count and value. The first raises a whole kind of hand."""
    curves = np.zeros((1 + sum(len(count.curves) for count in COUNTS), len(COUNTS), VALUES))
    curves[0, 0], start = CURVE_UNIT, 1
    for place, count in enumerate(COUNTS):
        curves[start : (start := start + len(count.curves)), place] = count.curves
    return curves.reshape(len(curves), -1)


def terms_of(inputs: Inputs) -> NDArray[np.int32]:
    """By seat, count, value and kind of hand."""
    seen = inputs[ROUND_THE_TABLE].astype(np.float64) * (LAYER_UNIT // ONE)
    hidden = LAYERS("first", seen.reshape(4, -1)).clip(0)
    hidden += LAYERS("second", hidden).clip(0)
    # The suits share their layers, since a raise or a rebid means much the same in each.
    own = LAYERS("suit_inputs", seen[:, :, :4].transpose(0, 2, 1, 3).reshape(4, 4, -1))
    suits = (own + LAYERS("to_suits", hidden).reshape(own.shape)).clip(0)
    suits += LAYERS("suit_second", suits).clip(0)
    by_suit = LAYERS("suit_curves", suits).reshape(4, -1, KINDS)
    whole = LAYERS("curves", hidden).reshape(4, -1, KINDS)
    curves = np.concatenate([whole[:, :1], by_suit, whole[:, 1:]], axis=1)
    terms: Numbers = (_curves().T @ curves).astype(np.int64)
    terms //= CURVE_UNIT * LAYER_UNIT // SCORE_UNIT
    return terms.astype(np.int32).reshape(4, len(COUNTS), VALUES, KINDS)

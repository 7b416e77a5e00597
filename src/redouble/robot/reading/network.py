"""The network that turns an auction into each seat's terms: what each count adds to a hand's score.

A seat has a few sets of terms, one for each kind of hand that its calls may show, such as either
major after a Multi. Its weights and layers are whole numbers, which floating point multiplies and
adds exactly, so every machine gets the same terms. tools/reading_training fits it.
"""

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from redouble.robot.play.holdings import Numbers, Weights
from redouble.robot.reading.counts import CURVE_UNIT, COUNTS, VALUES
from redouble.robot.reading.inputs import ONE, Inputs

WEIGHTS_FILE = "reading.npz"
KINDS = 4
# A weight, a unit of a layer and a score of 1 are stored as these. A score is a natural logarithm.
WEIGHT_UNIT, _LAYER_UNIT, SCORE_UNIT = 512, 1024, 64
# For each seat: itself, and the others clockwise.
ROUND_THE_TABLE = (np.arange(4)[:, None] + np.arange(4)) % 4


@cache
def _weights() -> dict[str, Weights]:
    with files(__package__).joinpath(WEIGHTS_FILE).open("rb") as file, np.load(file) as stored:
        return {name: each.astype(np.float64) for name, each in stored.items()}


@cache
def _curves() -> Weights:
    """By curve, and by count and value. The first raises a whole kind of hand."""
    curves = np.zeros((1 + sum(len(count.curves) for count in COUNTS), len(COUNTS), VALUES))
    curves[0, 0], start = CURVE_UNIT, 1
    for place, count in enumerate(COUNTS):
        curves[start : (start := start + len(count.curves)), place] = count.curves
    return curves.reshape(len(curves), -1)


def _layer(name: str, values: Weights) -> Weights:
    weights = _weights()
    sums = values @ weights[f"{name}.weight"].T + _LAYER_UNIT * weights[f"{name}.bias"]
    rounded: Weights = np.rint(sums / WEIGHT_UNIT)
    return rounded


def terms_of(inputs: Inputs) -> NDArray[np.int32]:
    """By seat, count, value and kind of hand."""
    seen = inputs[ROUND_THE_TABLE].astype(np.float64) * (_LAYER_UNIT // ONE)
    hidden = _layer("first", seen.reshape(4, -1)).clip(0)
    hidden += _layer("second", hidden).clip(0)
    # The suits share their layers, since a raise or a rebid means much the same in each.
    own = _layer("suit_inputs", seen[:, :, :4].transpose(0, 2, 1, 3).reshape(4, 4, -1))
    suits = (own + _layer("to_suits", hidden).reshape(own.shape)).clip(0)
    suits += _layer("suit_second", suits).clip(0)
    by_suit = _layer("suit_curves", suits).reshape(4, -1, KINDS)
    whole = _layer("curves", hidden).reshape(4, -1, KINDS)
    curves = np.concatenate([whole[:, :1], by_suit, whole[:, 1:]], axis=1)
    terms: Numbers = (_curves().T @ curves).astype(np.int64)
    terms //= CURVE_UNIT * _LAYER_UNIT // SCORE_UNIT
    return terms.astype(np.int32).reshape(4, len(COUNTS), VALUES, KINDS)

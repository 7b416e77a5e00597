"""The layers of a stored network, in whole numbers, which floating point multiplies and adds
exactly. So every machine gets the same result, at the speed of its own linear algebra."""

from functools import cached_property
from importlib.resources import files

import numpy as np

from redouble.robot.play.holdings import Numbers, Weights

# A weight, a unit of a layer and a score of 1 are stored as these. A score is a natural logarithm.
WEIGHT_UNIT, LAYER_UNIT, SCORE_UNIT = 512, 1024, 64
# What is left of a likelihood at each lower score. Products round alike everywhere, and `exp` not.
ODDS: Weights = np.cumprod([1, *[0.9844964370054085] * (100 * SCORE_UNIT)], dtype=np.float64)


class Layers:
    """A package's file of weights, which is read when it is first needed."""

    def __init__(self, package: str, name: str) -> None:
        self.path = files(package).joinpath(name)

    @cached_property
    def _weights(self) -> dict[str, Weights]:
        with self.path.open("rb") as file, np.load(file) as stored:
            return {name: each.T.astype(np.float64, order="C") for name, each in stored.items()}

    def __call__(self, name: str, values: Weights) -> Weights:
        """Along the last axis, before any activation."""
        sums: Weights = values.reshape(-1, values.shape[-1]) @ self._weights[f"{name}.weight"]
        sums += LAYER_UNIT * self._weights[f"{name}.bias"]
        sums *= 1 / WEIGHT_UNIT
        np.rint(sums, out=sums)
        shaped: Weights = sums.reshape(*values.shape[:-1], -1)
        return shaped


def likelihoods(scores: Numbers) -> Weights:
    """Along the last axis, beside the highest. None is 0."""
    highest = scores.max(axis=-1, keepdims=True, initial=np.iinfo(np.int32).min)
    ratios: Weights = ODDS.take(highest - scores, mode="clip")
    return ratios

"""What one option gains over another on a deal, in each form of scoring."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from redouble.bridge.scoring import IMP_STEPS

Numbers: TypeAlias = NDArray[np.float64]


def _imps(differences: Numbers) -> Numbers:
    won: Numbers = np.sign(differences) * np.searchsorted(IMP_STEPS, abs(differences), "right")
    return won


def _matchpoints(differences: Numbers) -> Numbers:
    """Beyond the half that a tie gets, against one other table."""
    return np.sign(differences) / 2


class Scale(NamedTuple):
    """`gain` is odd and never falls. A mean gain below `trifle` is not worth more solving."""

    gain: Callable[[Numbers], Numbers]
    trifle: float


SCALES = {
    "imps": Scale(_imps, 0.25),
    "matchpoints": Scale(_matchpoints, 0.01),
    "total": Scale(np.positive, 10),
    "defeats": Scale(np.positive, 0.02),
    "tricks": Scale(np.positive, 0.1),
}


class Measure(NamedTuple):
    """`worths` is by option and outcome, and holds every outcome that the option could have."""

    worths: Sequence[Numbers]
    scale: Scale

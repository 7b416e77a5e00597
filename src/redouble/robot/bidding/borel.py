"""Moved to simulation.borel. This stays only until its users have moved."""

from redouble.bridge.game import Scoring
from redouble.robot.bidding.simulation.borel import (
    DEFAULT_SAMPLES,
    MAX_SAMPLES,
    Judge,
    Verdict,
)

__all__ = ["DEFAULT_SAMPLES", "MAX_SAMPLES", "Judge", "Scoring", "Verdict"]

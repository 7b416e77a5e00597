"""Moved to inference.hidden_hands. This stays only until its users have moved."""

from redouble.robot.bidding.inference.hidden_hands import Clue, clues

__all__ = ["Clue", "clues"]

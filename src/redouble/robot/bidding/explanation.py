"""Moved to inference.explanation. This stays only until its users have moved."""

from redouble.robot.bidding.inference.explanation import Explanation, explain, meaning_of

__all__ = ["Explanation", "explain", "meaning_of"]

"""Moved to simulation.alternatives. This stays only until its users have moved."""

from redouble.robot.bidding.simulation.alternatives import alternatives, wide_alternatives

__all__ = ["alternatives", "wide_alternatives"]

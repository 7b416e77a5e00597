"""Moved to simulation.layouts. This stays only until its users have moved."""

from redouble.robot.bidding.simulation.layouts import Shuffler

__all__ = ["Shuffler"]

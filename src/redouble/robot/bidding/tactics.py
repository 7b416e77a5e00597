"""Moved to simulation.alternatives. This stays only until its users have moved."""

from redouble.robot.bidding.simulation.alternatives import chance_of_going_on, psyche

__all__ = ["chance_of_going_on", "psyche"]

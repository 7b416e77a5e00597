"""Moved to book. This stays only until its users have moved."""

from redouble.robot.bidding.book import EXACT, AuctionState, BookCall, Step, SystemPair

__all__ = ["EXACT", "AuctionState", "BookCall", "Step", "SystemPair"]

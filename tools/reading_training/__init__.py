"""Trains the network that reads auctions. docs/internals/robot.md says how to run it."""

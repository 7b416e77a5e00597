"""Reads a bidding system's files of rules."""

"""Trains the bidder's networks on solved deals, and ranks the book's decisions by their cost."""

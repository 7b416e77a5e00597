"""Finds a fast and fair way to draw the deals that meet a condition."""

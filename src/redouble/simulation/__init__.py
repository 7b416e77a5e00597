"""Runs: deals from a source, over all cores, into statistics."""

"""Confidence intervals and stopping rules."""

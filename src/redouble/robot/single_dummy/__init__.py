"""Declarer's single-dummy planner."""

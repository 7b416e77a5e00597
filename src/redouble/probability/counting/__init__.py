"""Counts deals exactly, the majors against the minors."""
